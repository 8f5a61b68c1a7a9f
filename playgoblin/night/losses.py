"""Which of the last night's behaviours tonight's runs lack, though the project still has them."""

import math
from dataclasses import dataclass, field
from functools import cached_property

from msgspec.structs import replace

from playgoblin.analysis.derived.behaviours import behaviours, button_feature, is_beyond_chance, is_cut_off
from playgoblin.analysis.derived.met import LastNight
from playgoblin.analysis.derived.words import short_name
from playgoblin.protocol.code import Function
from playgoblin.protocol.events import Click, LossCause, OldWay
from playgoblin.protocol.project import Connection, Project
from playgoblin.protocol.run import Run

REACHED = ("scene:", "screen:")


@dataclass
class Tonight:
    met: set[str] = field(default_factory=set)
    clicked: set[str] = field(default_factory=set)
    seconds: list[float] = field(default_factory=list)
    """Of each fresh run."""

    def add(self, run: Run) -> None:
        self.met.update(behaviours(run))
        self.clicked.update(button_feature(own) for own in run.of(Click) if not own.data.behind_dialog)
        self.seconds.append(run.seconds)


@dataclass(frozen=True)
class Losses:
    last: LastNight
    project: Project
    functions: tuple[Function, ...]

    def retired(self) -> list[str]:
        names = {name for run in self.last.runs for name in run if name.startswith((*REACHED, "action:"))}
        return sorted({label_of(name) for name in names if not self._is_still_there(name)})

    def suspects(self, tonight: Tonight) -> dict[str, OldWay]:
        """The earliest first. What was only met after one of them is listed with that one."""
        causes, runs = self._causes(), self.last.runs
        missing = (name for name in set[str]().union(*runs) - tonight.met if not name.startswith("function:"))
        lost = {
            name for name in missing if self._may_be_lost(name, tonight) and self._is_no_luck(name, tonight)
        }
        # An action that is still being asked for is lost by itself, whatever came before it.
        running = (own for own in self.functions if f"function:{own.script}:{own.name}" in tonight.met)
        apart = {*causes, *(f"action:{own.script}:{action}" for own in running for action, _ in own.actions)}
        suspects: dict[str, OldWay] = {}
        for name in sorted(
            lost | (causes.keys() - tonight.met), key=lambda own: (own not in causes, self._usual_t(own), own)
        ):
            label = label_of(name)
            before = next(
                (suspects[own] for own in suspects if name not in apart and self._is_behind(name, own)), None
            )
            if before is None:
                counts = sum(name in run for run in runs), len(runs), self._chances(name, tonight)
                cause, source = causes.get(name, ""), self._cut_signals.get(name, "")
                doubt = "" if cause else self._sign_of_intent(name)
                suspects[name] = OldWay(label, *counts, cause=cause, doubt=doubt, behind=[], source=source)
            elif label not in (before.label, *before.behind):
                before.behind.append(label)
        for name, old in self.last.lost.items():
            is_mended = old.cause and not is_cut_off(name, old.cause, self.project)
            if name not in tonight.met and self._may_be_lost(name, tonight) and not is_mended:
                suspects[name] = replace(old, fresh_runs=len(tonight.seconds), tried=True)
        return suspects

    def _sign_of_intent(self, name: str) -> str:
        """An edit that moves a thing to another place or time, where the bot may no longer get to it."""
        path = name.partition(":")[2]
        if self.project.mentions.get(path, 0) < self.last.project.mentions.get(path, 0):
            return "A file that led to it no longer names it, which may be meant."
        before = _branches_of_readers(name, self.last.code.functions if self.last.code else ())
        now = _branches_of_readers(name, self.functions)
        has_new_test = any(count > before.get(function, count) for function, count in now.items())
        return "The function that reads it has a new condition, which may be meant." * has_new_test

    def _may_be_lost(self, name: str, tonight: Tonight) -> bool:
        """A button that is no longer shown has been taken away."""
        return name in tonight.clicked if name.startswith("button:") else self._is_still_there(name)

    def _is_no_luck(self, name: str, tonight: Tonight) -> bool:
        """Runs that played one tape are no separate chances, so those with no tape must all have met it."""
        runs, has_changed = self.last.runs, self.project.files != self.last.project.files
        is_usual = all(name in run for number, run in enumerate(runs) if number not in self.last.taped)
        count = sum(name in run for run in runs)
        return has_changed and is_usual and is_beyond_chance(count, len(runs), self._chances(name, tonight))

    def _chances(self, name: str, tonight: Tonight) -> int:
        """The runs that were well long enough to meet it."""
        return sum(seconds > 1.25 * self._usual_t(name) for seconds in tonight.seconds)

    def _causes(self) -> dict[str, LossCause]:
        """What the project's files alone show to be cut off."""
        now, then = self.project, self.last.project
        readers = {action: own.script for own in reversed(self.functions) for action, _ in own.actions}
        causes: dict[str, LossCause] = {
            f"action:{readers.get(action, '')}:{action}": "unbound"
            for action in now.unbound
            if action in then.actions
        }
        return causes | dict.fromkeys(self._cut_signals, "disconnected")

    @cached_property
    def _cut_signals(self) -> dict[str, str]:
        """The node of each, by its handler."""
        now, then = set(self.project.connections), set(self.last.project.connections)
        rewired = {(own.scene, own.node) for own in now - then}
        return {
            f"function:{old.script}:{old.method}": f"{old.scene}:{old.node}"
            for old in self.last.project.connections
            if old not in now and (old.scene, old.node) not in rewired and self._is_cut(old)
        }

    def _is_cut(self, old: Connection) -> bool:
        """Its node and its handler are as they were, and nothing else calls that."""
        is_unchanged = self.project.files.get(old.script) == self.last.project.files.get(old.script)
        is_idle = f"{old.script}:{old.method}" in self._unused and old.script not in self._unused
        return is_unchanged and is_idle and (old.scene, old.node) in self._nodes

    @cached_property
    def _unused(self) -> set[str]:
        return set(self.project.unused)

    @cached_property
    def _nodes(self) -> set[tuple[str, str]]:
        return {(scene.path, node) for scene in self.project.scenes for node in scene.nodes}

    @cached_property
    def _in_code(self) -> set[str]:
        used = [own for own in self.functions if own.script not in self._unused]
        called = (own for own in used if f"{own.script}:{own.name}" not in self._unused)
        actions = {f"action:{own.script}:{action}" for own in called for action, _ in own.actions}
        unbound = {f"action::{action}" for action in self.project.unbound}
        return actions | unbound | {f"function:{own.script}:{own.name}" for own in used}

    def _is_still_there(self, name: str) -> bool:
        path = name.partition(":")[2]
        is_used = path in self.project.files and path not in self._unused
        return is_used if name.startswith(REACHED) else name in self._in_code

    def _usual_t(self, name: str) -> float:
        times = [run[name] for run in self.last.runs if name in run]
        return sum(times) / max(1, len(times))

    def _is_behind(self, name: str, other: str) -> bool:
        return all(run.get(other, math.inf) <= run[name] + 1 for run in self.last.runs if name in run)


def _branches_of_readers(name: str, functions: tuple[Function, ...]) -> dict[str, int]:
    """The number of blocks in each function that reads the action of this name."""
    return {
        own.name: len({statement.block for statement in own.statements})
        for own in functions
        if any(name == f"action:{own.script}:{action}" for action, _ in own.actions)
    }


def label_of(name: str) -> str:
    kind, _, rest = name.partition(":")
    place, _, own = rest.rpartition(":")
    if kind in ("scene", "screen"):
        return short_name(rest)
    return f"“{short_name(own)}”" + f" of {short_name(place)}" * bool(place)
