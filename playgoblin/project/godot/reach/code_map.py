"""Writes down, for the report, which blocks cannot run and what leads to the others."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from playgoblin.project.godot.outline import outline_of
from playgoblin.project.godot.parsing.respelling import COMMENT_OR_STRING
from playgoblin.project.godot.reach.namings import Cause
from playgoblin.project.godot.reach.reachability import Reachability
from playgoblin.project.godot.scripts import Function, Statement
from playgoblin.project.godot.signals import CodeConnection, SceneConnection, code_connections, emitted_by
from playgoblin.project.godot.syntax import Member, Name
from playgoblin.project.godot.usages import Usages
from playgoblin.protocol.code_map import NO_BLOCK, CodeMap, Entrance, Hurdle, HurdleKind, Obstacle
from playgoblin.protocol.secrets import Scrubber

MAX_ENTRANCES = 12
"""Of one function, scene or signal. A page names one of them."""
LONGEST_TEXT = 140
"""In letters: two lines of a table's cell."""

_COMMENT_OR_STRING = re.compile(COMMENT_OR_STRING)
_CLEAREST_FIRST = ("signal", "call", "name")


def code_map_of(reachability: Reachability, sources: str) -> CodeMap:
    """`sources` names the build, as in its outline."""
    return _Mapping(reachability).code_map(sources)


class _Mapping:
    def __init__(self, reachability: Reachability) -> None:
        self._reachability, self._scrubber = reachability, Scrubber()
        self._scripts = list(reachability.project.own_scripts())
        self._firsts = outline_of(reachability.project, "")[1]
        self._blocks = {first: number for number, first in enumerate(self._firsts)}
        self._connections: dict[Statement, list[CodeConnection]] = defaultdict(list)
        for script in self._scripts:
            for statement in script.statements:
                if (before := statement.previous or statement.parent) and before in self._blocks:
                    self._blocks.setdefault(statement, self._blocks[before])
            for connection in code_connections(script):
                self._connections[connection.statement].append(connection)

    def code_map(self, sources: str) -> CodeMap:
        cannot_run: dict[Obstacle, list[int]] = defaultdict(list)
        hurdles, entrances, accessors = {}, {}, {}
        for number, first in enumerate(self._firsts):
            function = first.function
            if function.kind in ("setter", "getter") and first is function.body[0]:
                accessors[number] = function.name.removeprefix("@").rpartition("_")[0]
            if obstacle := self._reachability.obstacle(first):
                cannot_run[obstacle].append(number)
            if hurdle := self._hurdle_before(first):
                hurdles[number] = hurdle
            elif ways_in := _clearest(self._entrances_of(function)):
                entrances[number] = ways_in
        scenes, emitters = self._scene_entrances(), self._emitters()
        return CodeMap(sources, dict(cannot_run), hurdles, entrances, scenes, emitters, accessors)

    def _hurdle_before(self, first: Statement) -> Hurdle | None:
        """None for a block that begins a function."""
        if first.previous:
            *_, leaving = (first.previous, *first.previous.earlier_branches())
            if leaving.waits:
                return self._hurdle("wait", leaving)
            is_a_guard = leaving is first.previous and leaving.kind == "if" and leaving.always_leaves
            return self._hurdle("false" if is_a_guard else "exit", leaving)
        match branch := first.parent:
            case None:
                return self._hurdle("lambda", holder) if (holder := first.function.made_in) else None
            case Statement(kind="else", previous=Statement(kind="if") as test):
                return self._hurdle("false", test)
            case Statement(kind="if" | "while"):
                return self._hurdle("true", branch)
            case Statement(kind="for"):
                return self._hurdle("loop", branch)
            case (
                Statement(kind="case", parent=Statement() as before)
                | Statement(kind="else", previous=Statement() as before)
            ):
                between = ": " if branch.kind == "case" else ": … "
                return Hurdle("branch", branch.line, self._shown(between.join(map(_head, (before, branch)))))
        return self._hurdle("branch", branch)

    def _hurdle(self, kind: HurdleKind, statement: Statement) -> Hurdle:
        return Hurdle(kind, statement.line, self._shown(_head(statement)))

    def _shown(self, source: str) -> str:
        """It is cut only after it is scrubbed, since half a secret may not look like one."""
        line = " ".join(self._scrubber.source(source, is_gdscript=True).replace("\\\n", " ").split())
        line = line.encode("utf-8", "replace").decode()
        return line if len(line) <= LONGEST_TEXT else f"{line[: LONGEST_TEXT - 1]}…"

    def _entrances_of(self, function: Function) -> Iterator[Entrance]:
        for cause in self._reachability.causes(function):
            if not (isinstance(cause, Statement) and cause.function.outermost is function):
                yield self._entrance(cause, function)

    def _entrance(self, cause: Cause, function: Function) -> Entrance:
        if isinstance(cause, str):
            return Entrance("name", source=cause)
        if isinstance(cause, SceneConnection):
            root = self._reachability.project.resource(cause.scene).nodes.get(".")
            sender = root.attribute("name") if root and cause.sender == "." else cause.sender
            return Entrance("signal", source=sender.rpartition("/")[2], signal=cause.signal)
        block = self._blocks.get(cause, NO_BLOCK)
        for _, signal, given_by, handler in self._connections.get(cause, ()):
            if isinstance(handler, Name | Member) and handler.name == function.name:
                sender = self._shown(cause.script.source_of(given_by)) if given_by else ""
                return Entrance("signal", block, sender, signal)
        is_call = function.kind == "setter" or any(call.name == function.name for call in cause.calls())
        return Entrance("call", block) if is_call and block != NO_BLOCK else self._named_by(cause)

    def _named_by(self, statement: Statement) -> Entrance:
        if statement in self._blocks:
            return Entrance("name", self._blocks[statement])
        return Entrance("name", source=statement.script.address)

    def _scene_entrances(self) -> dict[str, list[Entrance]]:
        mentions, usages = self._reachability.mentions, Usages(self._reachability.project)
        found: dict[str, list[Entrance]] = defaultdict(list)
        for address in self._reachability.used:
            for mention in mentions.within(address):
                if mention.is_part or not mention.address.endswith((".tscn", ".scn")):
                    continue
                ways_in = [self._named_by(user) for user in self._users(mention.statement, usages)]
                found[mention.address] += ways_in or [Entrance("name", source=address)]
        return {scene: _clearest(ways_in) for scene, ways_in in sorted(found.items())}

    def _users(self, statement: Statement | None, usages: Usages) -> list[Statement]:
        """The statement itself or, if it declares a member, those that use the member and can run."""
        if statement is None or statement in self._blocks or not statement.variable:
            return [statement] if statement else []
        users = []
        for usage in usages.of(statement.variable.name, "read"):
            meant = self._reachability.names.definition(usage.expression, usage.statement)
            if (
                meant
                and meant.member is statement.variable
                and not self._reachability.obstacle(usage.statement)
            ):
                users.append(usage.statement)
        return users

    def _emitters(self) -> dict[str, list[int]]:
        declared = {name for script in self._scripts for each in script.classes for name in each.signals}
        found: dict[str, set[int]] = defaultdict(set)
        for statement, block in self._blocks.items():
            for signal in declared.intersection(emitted_by(statement)):
                found[signal].add(block)
        return {signal: sorted(blocks)[:MAX_ENTRANCES] for signal, blocks in sorted(found.items())}


def _clearest(entrances: Iterable[Entrance]) -> list[Entrance]:
    ordered = sorted(dict.fromkeys(entrances), key=lambda entrance: _CLEAREST_FIRST.index(entrance.kind))
    return ordered[:MAX_ENTRANCES]


def _head(statement: Statement) -> str:
    """Its source up to the first statement inside it, without comments and the last colon."""
    inner = next(statement.inner(), None)
    source = statement.script.source[statement.start : inner.annotated_start if inner else statement.end]
    source = _COMMENT_OR_STRING.sub(lambda found: "" if found[0].startswith("#") else found[0], source)
    return source.rstrip().removesuffix(":")
