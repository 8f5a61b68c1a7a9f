"""Says why a block, a function or a scene was never met. Code stands between backticks."""

import re
from collections import defaultdict, deque
from typing import NamedTuple

from playgoblin.analysis.derived.met import Meetings
from playgoblin.analysis.derived.words import short_name
from playgoblin.protocol.code import NO_OPENER, OutlinedFunction, OutlinedStatement
from playgoblin.protocol.code_map import NO_BLOCK, Entrance, HurdleKind
from playgoblin.protocol.project import Project, Scene

_HURDLES: dict[HurdleKind, str] = {
    "true": "{} was never true",
    "false": "{} was never false",
    "branch": "the branch {} was never taken",
    "loop": "{} never had anything to go through",
    "wait": "the wait in {} never ended",
    "exit": "play never got past {}",
    "lambda": "the function in {} was never called",
}
_ACCESSORS = {"property_custom_setter": "(setter)", "property_custom_getter": "(getter)"}


class _Explanation(NamedTuple):
    cause: str
    """A clause that names what first kept play from it."""
    origin: int = NO_BLOCK
    """The first block of the function in which that lies."""
    entrance: Entrance | None = None
    before: int = NO_BLOCK
    """The block that never ran, and that would have led in by that entrance."""


class Reasons:
    """A function is known here by its first block."""

    def __init__(self, meetings: Meetings) -> None:
        self._meetings, self._ran, self._map = meetings, meetings.blocks, meetings.code_map
        self._project = meetings.project or Project()
        self._unused, self._scenes_met = set(self._project.unused), meetings.scenes_met()
        self._kept_off = set(map(_folded, meetings.kept_off)) - {""}
        self._locked = set(map(_folded, meetings.locked)) - {""}
        self._homes: dict[str, list[str]] = defaultdict(list)
        for scene in self._project.scenes:
            for script in scene.scripts:
                self._homes[script].append(scene.path)
        self._wired = {
            (wire.script, wire.method): [Entrance("signal", source=short_name(wire.node), signal=wire.signal)]
            for wire in self._project.connections
        }
        functions = meetings.code.functions if meetings.code else ()
        self._functions = {function.statements[0].block: function for function in functions}
        entered = [function for first, function in self._functions.items() if first in self._ran]
        self._scripts_run = {function.script for function in entered}
        self._names_run = {function.name for function in entered}
        self._function_of: dict[int, int] = {}
        self._openers: dict[int, OutlinedStatement] = {}
        self.frontier: dict[int, int] = {}
        """For each block that never ran, the outermost one around it that never did either."""
        for first, function in self._functions.items():
            self._add(first, function)
        self._explanations = self._explain_uncalled()
        self._triggers = self._trace_triggers()

    def name_of(self, first: int) -> str:
        name = self._functions[first].name
        return (
            f"{self._map.accessors.get(first, '')} {_ACCESSORS[name]}".strip() if name in _ACCESSORS else name
        )

    def line_of(self, statement: OutlinedStatement) -> int:
        """That of what decides whether its block runs."""
        decider = self._map.hurdles.get(statement.block) or self._openers.get(statement.block) or statement
        return decider.line

    def of_block(self, block: int) -> str:
        """For one of the frontier."""
        first = self._function_of[block]
        if block == first:
            return self._in_words(
                self._explanations[first], self._entrances(first), self._functions[first].script
            )
        return _sentence(self._hurdle(block))

    def way_to(self, first: int) -> str:
        """A sentence on what leads to a function that ran, if that is known."""
        return f"One way here is {self._triggers[first]}." if first in self._triggers else ""

    def of_scene(self, scene: Scene) -> str:
        entrances = self._map.scene_entrances.get(scene.path, [])
        for entrance in entrances:
            if entrance.block in self.frontier:
                return self._in_words(self._through(entrance, entrance.block), entrances, scene.path)
        if scene.path in self._unused:
            return "Nothing in the game leads to it."
        holders = [entrance.source for entrance in entrances]
        if holders and all(holder.endswith("scn") and holder not in self._scenes_met for holder in holders):
            return f"It is named in {_code(short_name(holders[0]))}, which was never met."
        return "It was never opened." if scene.is_screen else "Play never got to it."

    def _add(self, first: int, function: OutlinedFunction) -> None:
        for statement in function.statements:
            if (block := statement.block) in self._function_of:
                continue
            self._function_of[block] = first
            if statement.opener != NO_OPENER:
                self._openers[block] = function.statements[statement.opener]
            if block not in self._ran and block not in self._meetings.cannot_run:
                around = self._openers[block].block if block in self._openers else NO_BLOCK
                self.frontier[block] = self.frontier.get(around, block)

    def _entrances(self, first: int) -> list[Entrance]:
        function = self._functions[first]
        return self._map.entrances.get(first) or self._wired.get((function.script, function.name), [])

    def _hurdle(self, block: int, *, with_place: bool = False) -> str:
        function = self._functions[self._function_of[block]]
        hurdle = self._map.hurdles.get(block)
        line = (hurdle or self._openers.get(block) or function.statements[0]).line
        place = f"{short_name(function.script)}:{line}"
        if hurdle is None:
            return f"play got to {place}, and never went on this way"
        clause = _HURDLES[hurdle.kind].format(_code(hurdle.text) + (f" ({place})" if with_place else ""))
        for action, pressed in function.actions:
            if pressed == block and action in self._project.unbound:
                return f"{clause}: the action {_code(action)} has no key or button"
        return clause

    def _explain_uncalled(self) -> dict[int, _Explanation]:
        """Each function takes its explanation from the nearest that has one of its own."""
        uncalled = [first for first in self._functions if first in self.frontier]
        self._explanations = found = dict[int, _Explanation]()
        callees: dict[int, list[tuple[int, Entrance, int]]] = defaultdict(list)
        for first in uncalled:
            if cause := self._plain_cause(first):
                found[first] = _Explanation(cause, first)
                continue
            for entrance in self._entrances(first):
                for block in self._missed_before(entrance):
                    callees[self._function_of[block]].append((first, entrance, block))

        def hand_on(callers: list[int]) -> None:
            queue = deque(callers)
            while queue:
                for callee, entrance, block in callees.pop(queue.popleft(), ()):
                    if callee not in found:
                        found[callee] = self._through(entrance, block)
                        queue.append(callee)

        hand_on([*found, *(first for first in callees if first not in self.frontier)])
        led_to = {callee for ways in callees.values() for callee, _, _ in ways}
        for first in sorted(uncalled, key=lambda first: first in led_to):
            if first not in found:
                found[first] = _Explanation(self._likely_cause(first), first)
                hand_on([first])
        return found

    def _missed_before(self, entrance: Entrance) -> list[int]:
        """The blocks that never ran, and that would have led in by it."""
        if entrance.block in self.frontier:
            return [entrance.block]
        return [block for block in self._map.emitters.get(entrance.signal, ()) if block in self.frontier]

    def _through(self, entrance: Entrance, block: int) -> _Explanation:
        caller = self._function_of[block]
        if self.frontier[block] == caller:
            return self._explanations[caller]._replace(entrance=entrance, before=block)
        return _Explanation(self._hurdle(self.frontier[block], with_place=True), caller, entrance, block)

    def _plain_cause(self, first: int) -> str:
        if first in self._map.hurdles:
            return self._hurdle(first)
        script = self._functions[first].script
        homes = self._homes.get(script)
        if homes and script not in self._scripts_run and self._scenes_met.isdisjoint(homes):
            return f"the scene {_code(short_name(homes[0]))} was never met"
        for entrance in self._entrances(first):
            if entrance.kind == "signal" and not self._missed_before(entrance):
                return self._silent(entrance)
        # Its callers may well have run, on objects of other classes. One that did not would mislead.
        if script not in self._scripts_run and self._functions[first].name in self._names_run:
            return f"the script {_code(short_name(script))} never ran at all"
        return ""

    def _silent(self, signal: Entrance) -> str:
        sender = re.split(r"[./]", signal.source)[-1].strip("$%\"')")
        if _folded(sender) in self._locked:
            return f"the {sender} button was locked"
        if _folded(sender) in self._kept_off:
            return f"the bot kept off the {sender} button"
        if signal.signal in self._map.emitters:
            return f"the signal {_code(signal.signal)} was emitted, but never to this function"
        return f"the signal {_signal(signal)} never came"

    def _likely_cause(self, first: int) -> str:
        function, entrances = self._functions[first], self._entrances(first)
        name, script = _code(self.name_of(first)), _code(short_name(function.script))
        if function.script in self._unused:
            return f"no file names {script} by its path or its class"
        if function.script not in self._scripts_run:
            return f"the script {script} never ran at all"
        for entrance in entrances:
            if entrance.block in self._ran and entrance.block in self._function_of:
                caller = _code(self.name_of(self._function_of[entrance.block]))
                if entrance.kind == "call":
                    return f"the call of {name} in {caller} was skipped, or went to another object"
                return f"{caller} names {name}, but it was never called"
            if entrance.source and entrance.kind == "name":
                return f"{name} is named in {_code(short_name(entrance.source))}, but was never called"
        if f"{function.script}:{function.name}" in self._unused:
            return f"no code calls {name} by its name"
        return f"neither the engine nor the game called {name}"

    def _in_words(self, explanation: _Explanation, entrances: list[Entrance], script: str) -> str:
        cause, origin, entrance, before = explanation
        if entrance is None:
            return _sentence(cause)
        caller = self._function_of[before]
        name = self._named_apart(caller, script)
        if entrance.kind == "signal" and entrance.block != before:
            lead = f"{name} emits its signal {_code(entrance.signal)}"
        else:
            verb = {"call": "calls", "signal": "connects", "name": "names"}[entrance.kind]
            is_alone = all(self._function_of.get(other.block) == caller for other in entrances)
            lead = f"Only {name} {verb} it" if is_alone else f"{name}, among others, {verb} it"
        if origin != caller:
            lead += f". The way there is through {self._named_apart(origin, script)}"
        return f"{lead}, and {cause}."

    def _named_apart(self, first: int, beside: str) -> str:
        """With its script, unless that is the one which is spoken of."""
        name, script = _code(self.name_of(first)), self._functions[first].script
        return name if script == beside else f"{name} in {short_name(script).replace('`', '')}"

    def _trace_triggers(self) -> dict[int, str]:
        """For each function that ran, the nearest signal or input action that leads to it."""
        actions = {block: action for each in self._functions.values() for action, block in each.actions}
        triggers: dict[int, str] = {}
        callees: dict[int, list[int]] = defaultdict(list)
        for first in filter(self._ran.__contains__, self._functions):
            for entrance in self._entrances(first):
                has_run = entrance.block in self._ran and entrance.block in self._function_of
                if entrance.kind == "signal" and (has_run or entrance.block == NO_BLOCK):
                    triggers.setdefault(first, f"the signal {_signal(entrance)}")
                elif entrance.kind == "call" and has_run and entrance.block in actions:
                    triggers.setdefault(first, f"the action {_code(actions[entrance.block])}")
                elif entrance.kind == "call" and has_run:
                    callees[self._function_of[entrance.block]].append(first)
        queue = deque(triggers)
        while queue:
            for callee in callees[caller := queue.popleft()]:
                if callee not in triggers:
                    triggers[callee] = triggers[caller]
                    queue.append(callee)
        return triggers


def _signal(entrance: Entrance) -> str:
    return _code(entrance.signal) + (f" of {_code(entrance.source)}" if entrance.source else "")


def _code(text: str) -> str:
    return "`" + text.replace("`", "'") + "`"


def _sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."


def _folded(name: str) -> str:
    """The same for the node LeaveButton, the variable leave_button and the label Leave."""
    return re.sub(r"[\W_]|button|btn", "", name.casefold())
