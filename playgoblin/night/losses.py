"""Which of the last night's behaviours tonight's runs lack, though the project still has them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from msgspec.structs import replace

from playgoblin.analysis.derived.behaviours import behaviours_shown, is_beyond_chance, is_cut_off
from playgoblin.analysis.derived.features import Feature, button_feature
from playgoblin.analysis.derived.met import LastNight
from playgoblin.analysis.derived.words import short_name
from playgoblin.protocol.code import OutlinedFunction, key_of
from playgoblin.protocol.events import Click, LossCause, OldWay
from playgoblin.protocol.project import Connection, Project
from playgoblin.protocol.run import Run

T = TypeVar("T")

REACHED = ("scene", "screen")
"""The kinds of behaviour that are named by a file."""
WELL_LONG_ENOUGH = 1.25
"""A run had its chance if it lasted so many times the usual time to a behaviour."""
AT_ONCE_S = 1.0
"""What showed within so long of each other has no order."""


@dataclass
class Tonight:
    met: set[Feature] = field(default_factory=set)
    clicked: set[Feature] = field(default_factory=set)
    seconds: list[float] = field(default_factory=list)
    """Of each fresh run."""

    def add(self, run: Run) -> None:
        self.met.update(feature for feature, _ in behaviours_shown(run))
        self.clicked.update(button_feature(click) for click in run.of(Click) if not click.data.behind_dialog)
        self.seconds.append(run.seconds)


@dataclass(frozen=True)
class Losses:
    last: LastNight
    project: Project
    functions: tuple[OutlinedFunction, ...]

    def retired(self) -> list[str]:
        met = {feature for run in self._runs for feature in run if feature.kind in (*REACHED, "action")}
        return sorted({label_of(feature) for feature in met if not self._is_still_there(feature)})

    def suspects(self, tonight: Tonight) -> dict[Feature, OldWay]:
        """Lists what may be lost, the earliest first. What was only met after one is listed with that one."""
        causes, runs = self._causes(), self._runs
        candidates = causes.keys() - tonight.met
        for missing in set[Feature]().union(*runs) - tonight.met:
            may_be_lost = missing.kind != "function" and self._may_be_lost(missing, tonight)
            if may_be_lost and self._is_no_luck(missing, tonight):
                candidates.add(missing)
        # An action that is still being asked for is lost by itself, whatever came before it.
        apart = set(causes)
        for function in self.functions:
            if _feature_of(function) in tonight.met:
                apart.update(_actions_of(function))
        suspects: dict[Feature, OldWay] = {}
        for lost in sorted(candidates, key=lambda lost: (lost not in causes, self._usual_t(lost), lost.key)):
            label = label_of(lost)
            earlier = (way for other, way in suspects.items() if self._is_behind(lost, other))
            before = None if lost in apart else next(earlier, None)
            if before is None:
                counts = sum(lost in run for run in runs), len(runs), self._chances(lost, tonight)
                cause, source = causes.get(lost, ""), self._cut_signals.get(lost, "")
                doubt = "" if cause else self._sign_of_intent(lost)
                suspects[lost] = OldWay(label, *counts, cause=cause, doubt=doubt, behind=[], source=source)
            elif label not in (before.label, *before.behind):
                before.behind.append(label)
        for lost, old in _by_feature(self.last.lost).items():
            is_mended = old.cause and not is_cut_off(lost.key, old.cause, self.project)
            if lost not in tonight.met and self._may_be_lost(lost, tonight) and not is_mended:
                suspects[lost] = replace(old, fresh_runs=len(tonight.seconds), tried=True)
        return suspects

    def is_new(self, place: Feature) -> bool:
        """Whether the last night's build did not have that scene or screen."""
        if self.project.is_only_listed:
            return not any(place in run for run in self._runs)
        return place.name not in self.last.project.files

    def came_before(self, place: Feature, lost: Feature) -> bool:
        """Whether each of the last night's runs passed that place on its way to what is lost."""
        met_it = [run for run in self._runs if lost in run]
        return bool(met_it) and all(run.get(place, math.inf) < run[lost] for run in met_it)

    @cached_property
    def _runs(self) -> list[dict[Feature, float]]:
        return [_by_feature(run) for run in self.last.runs]

    def _sign_of_intent(self, lost: Feature) -> str:
        """Describes an edit that moves a thing to another place or time, where the bot may not get to it."""
        now, then = _mentions(lost, self.project), _mentions(lost, self.last.project)
        if lost.kind in REACHED and now < then:
            return "A file that led to it no longer names it, which may be meant."
        if lost.kind in REACHED and self.project.is_only_listed and not now:
            return "No script spells its name out, so it may have been removed."
        before = _branches_of_readers(lost, self.last.code.functions if self.last.code else ())
        after = _branches_of_readers(lost, self.functions)
        if any(count > before.get(function, count) for function, count in after.items()):
            return "The function that reads it has a new condition, which may be meant."
        return ""

    def _may_be_lost(self, feature: Feature, tonight: Tonight) -> bool:
        """Whether the game still has it. A button that is no longer shown has been taken away."""
        return feature in tonight.clicked if feature.kind == "button" else self._is_still_there(feature)

    def _is_no_luck(self, feature: Feature, tonight: Tonight) -> bool:
        """Whether it was met too often to be missed. Runs that played one tape are no separate chances."""
        runs, has_changed = self._runs, self.project.files != self.last.project.files
        is_usual = all(feature in run for number, run in enumerate(runs) if number not in self.last.taped)
        count, chances = sum(feature in run for run in runs), self._chances(feature, tonight)
        return has_changed and is_usual and is_beyond_chance(count, len(runs), chances)

    def _chances(self, feature: Feature, tonight: Tonight) -> int:
        """Counts the runs that were well long enough to meet it."""
        return sum(seconds > WELL_LONG_ENOUGH * self._usual_t(feature) for seconds in tonight.seconds)

    def _causes(self) -> dict[Feature, LossCause]:
        """Finds what the project's files alone show to be cut off."""
        readers = {read.name: read for function in reversed(self.functions) for read in _actions_of(function)}
        causes: dict[Feature, LossCause] = {
            readers.get(action, Feature("action", action)): "unbound"
            for action in self.project.unbound
            if action in self.last.project.actions
        }
        return causes | dict.fromkeys(self._cut_signals, "disconnected")

    @cached_property
    def _cut_signals(self) -> dict[Feature, str]:
        """The node of each, by its handler."""
        now, then = set(self.project.connections), set(self.last.project.connections)
        rewired = {(new.scene, new.node) for new in now - then}
        return {
            Feature("function", old.method, old.script): f"{old.scene}:{old.node}"
            for old in self.last.project.connections
            if old not in now and (old.scene, old.node) not in rewired and self._is_cut(old)
        }

    def _is_cut(self, old: Connection) -> bool:
        """Whether its node and its handler are as they were, and nothing else calls that."""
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
    def _in_code(self) -> set[Feature]:
        features = {Feature("action", action) for action in self.project.unbound}
        for function in self.functions:
            if function.script not in self._unused:
                features.add(_feature_of(function))
                if f"{function.script}:{function.name}" not in self._unused:
                    features.update(_actions_of(function))
        return features

    def _is_still_there(self, feature: Feature) -> bool:
        if feature.kind in REACHED and self.project.is_only_listed:
            if (page := feature.name.lstrip("/")) in self.last.project.files:
                return page in self.project.files
            return bool(_mentions(feature, self.project) or not _mentions(feature, self.last.project))
        if feature.kind in REACHED:
            return feature.name in self.project.files and feature.name not in self._unused
        return feature in self._in_code

    def _usual_t(self, feature: Feature) -> float:
        times = [run[feature] for run in self._runs if feature in run]
        return sum(times) / max(1, len(times))

    def _is_behind(self, feature: Feature, other: Feature) -> bool:
        met_it = (run for run in self._runs if feature in run)
        return all(run.get(other, math.inf) <= run[feature] + AT_ONCE_S for run in met_it)


def _mentions(place: Feature, project: Project) -> int:
    if project.is_only_listed:
        return project.quoted.get(key_of(place.name.rpartition("/")[2]), 0)
    return project.mentions.get(place.name, 0)


def _by_feature(stored: Mapping[str, T]) -> dict[Feature, T]:
    return {feature: value for key, value in stored.items() if (feature := Feature.from_key(key))}


def _feature_of(function: OutlinedFunction) -> Feature:
    return Feature("function", function.name, function.script)


def _actions_of(function: OutlinedFunction) -> list[Feature]:
    return [Feature("action", action, function.script) for action, _ in function.actions]


def _branches_of_readers(action: Feature, functions: tuple[OutlinedFunction, ...]) -> dict[str, int]:
    """Counts the blocks in each function that reads the action."""
    return {
        function.name: len({statement.block for statement in function.statements})
        for function in functions
        if action in _actions_of(function)
    }


def label_of(feature: Feature) -> str:
    if feature.kind in REACHED:
        return short_name(feature.name)
    file, name = feature.file, feature.name
    if feature.kind == "button":  # The protocol gives a button's source as file:node.
        file, _, name = name.rpartition(":")
    label = f"“{short_name(name)}”"
    return f"{label} of {short_name(file)}" if file else label
