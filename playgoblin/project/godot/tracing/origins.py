"""Follows a value backwards through the source, to the statements that it may have come from."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise

from playgoblin.project.godot.tracing.conditions import absent_in
from playgoblin.project.godot.tracing.expressions import ANY, Chain, Step, Words, as_items, chains
from playgoblin.project.godot.tracing.scripts import Function, Line, Scripts, lambda_parameters

MAX_HOPS = 10
MAX_VISITS = 400

Stack = tuple[Line, ...]
"""The innermost first."""


class Program:
    """The scripts, with what one run's stacks have shown of them."""

    def __init__(self, scripts: Scripts, stacks: Iterable[Stack]) -> None:
        self.scripts = scripts
        self._called: dict[tuple[str, str], Function] = {}
        self._involved: dict[str, None] = {}
        for stack in stacks:
            self._involved |= dict.fromkeys(line.function.script for line in stack)
            for callee, caller in pairwise(stack):
                self._called[caller.place, callee.function.name] = callee.function
        self.mentioning = cache(self._mentioning)

    def _mentioning(self, name: str, home: str) -> list[Line]:
        """Only a script that had an error can lead to one, so the others need not be parsed."""
        homes = dict.fromkeys([home, *self._involved])
        return [line for script in homes for line in self.scripts.lines(script) if name in line.words]

    def callee(self, line: Line, chain: Chain) -> Function | None:
        name = chain[-1].name
        if seen := self._called.get((line.place, name)):
            return seen
        owner = self.owner(line, chain)
        return (
            next((own for own in self.scripts.functions(owner) if own.name == name), None) if owner else None
        )

    def owner(self, line: Line, chain: Chain) -> str | None:
        """The script that defines the last member of the chain."""
        if chain[-1].is_index or (len(chain) == 1 and is_local(line, chain[0].name)):
            return None
        if len(chain) == 1:
            return self.scripts.owner(line.function.script, chain[0].name)
        type_name = self.type_of(line, chain[:-1])
        if (
            type_name.isidentifier()
            and type_name not in self.scripts.named
            and chain[-1].arguments is not None
        ):
            return None  # One of the engine's methods.
        return self.scripts.owner(self.scripts.named.get(type_name), chain[-1].name)

    def type_of(self, line: Line, chain: Chain) -> str:
        name = chain[-1].name
        if len(chain) == 1 and name in self.scripts.named:
            return name
        if len(chain) == 1 and name in line.function.parameters:
            return line.function.parameters[name]
        if len(chain) == 1 and is_local(line, name):
            lines = line.function.lines[: line.index]
        else:
            owner = self.owner(line, chain)
            functions = self.scripts.functions(owner) if owner else ()
            lines = [own for function in functions if function.is_of_declarations for own in function.lines]
        declared = (own.assigned for own in reversed(lines) if own.assigned and own.assigned.declares)
        return next((own.type for own in declared if own.target[0].name == name), "")


def is_local(line: Line, name: str) -> bool:
    function = line.function
    return not function.is_of_declarations and (
        name in function.parameters
        or any(name in lambda_parameters(parent) for parent in line.around())
        or any(
            own.assigned and own.assigned.declares and own.assigned.target[0].name == name
            for own in function.lines[: line.index]
        )
    )


@dataclass
class Origins:
    program: Program
    is_wide: bool = False
    """Also follows whatever had a say in the value: arguments, and the tests around each statement."""
    passing: dict[Line, None] = field(default_factory=dict)
    """Within the same call."""
    kept: dict[Line, dict[Line, None]] = field(default_factory=dict)
    """By the statement that stored it."""
    given: list[Line] = field(default_factory=list)
    """The statements that read it from a parameter of their function."""
    _seen: set[tuple[Line, Chain, int]] = field(default_factory=set)

    @property
    def lines(self) -> list[Line]:
        return [*self.passing, *(line for route in self.kept.values() for line in route)]

    def follow(self, chain: Chain, stack: Stack) -> None:
        self._chain(chain, stack, self.passing, MAX_HOPS)

    def _chain(self, chain: Chain, stack: Stack, route: dict[Line, None], hops: int) -> None:
        line, chain = stack[0], as_items(chain)
        if not hops or (line, chain, id(route)) in self._seen or len(self._seen) > MAX_VISITS:
            return
        self._seen.add((line, chain, id(route)))
        calls = [number for number, step in enumerate(chain) if step.arguments is not None]
        if calls:
            self._call(chain[: calls[-1] + 1], chain[calls[-1] + 1 :], stack, route, hops - 1)
        elif is_local(line, chain[0].name):
            self._local(chain, stack, route, hops - 1)
        for end in range(calls[-1] + 2 if calls else 1, len(chain) + 1):
            if owner := self.program.owner(line, chain[:end]):
                self._member(owner, chain[end - 1 :], route, hops - 1)
        if self.is_wide and len(chain) > 1:
            self._chain(chain[:-1], stack, route, hops)

    def _value(self, words: Words, rest: Chain, stack: Stack, route: dict[Line, None], hops: int) -> None:
        """`rest` is what is then taken from the value."""
        line = stack[0]
        if not rest or self.is_wide:
            route[line] = None
        for chain in chains(words, nested=self.is_wide):
            self._chain((*chain, *rest), stack, route, hops)
        for test in line.tests() if self.is_wide else ():
            route[test] = None
            for chain in chains(test.words, nested=True):
                self._chain(chain, (test, *stack[1:]), route, hops)
        # It gives up, for the lack of something.
        if line.words[0] == "return" and not any(chains(words)) and (reason := line.reason()):
            for chain in absent_in(reason.test.words, holds=reason.holds):
                self._chain(chain, (reason.test, *stack[1:]), route, hops)

    def _call(self, call: Chain, rest: Chain, stack: Stack, route: dict[Line, None], hops: int) -> None:
        if not rest:
            route[stack[0]] = None
        callee = self.program.callee(stack[0], call)
        for line in callee.lines if callee else ():
            if line.words[0] == "return":
                self._value(line.words[1:], rest, (line, *stack), route, hops)

    def _local(self, chain: Chain, stack: Stack, route: dict[Line, None], hops: int) -> None:
        line, name = stack[0], chain[0].name
        around = [None, *line.around()]
        for earlier in reversed(line.function.lines[: line.index]):
            if "await" in earlier.words[:1] and route is self.passing:
                route = self.kept.setdefault(earlier, {})
            assigned = earlier.assigned
            if earlier in around and name in lambda_parameters(earlier):
                route[earlier] = None
                return
            if assigned and (rest := _beyond(assigned.target, chain)) is not None:
                self._value(assigned.value, rest, (earlier, *stack[1:]), route, hops)
                if len(assigned.target) == 1 and earlier.parent in around:
                    return
        if name in line.function.parameters:
            self.given.append(line)
            for words, callers in self._arguments(name, stack):
                self._value(words, chain[1:], callers, route, hops)

    def _arguments(self, name: str, stack: Stack) -> Iterator[tuple[Words, Stack]]:
        function = stack[0].function
        sites = (
            [stack[1:]]
            if stack[1:]
            else [(own,) for own in self.program.mentioning(function.name, function.script)]
        )
        for callers in sites:
            calls = calls_of(function, callers[0])
            if stack[1:] or any(self.program.callee(callers[0], call) is function for call in calls):
                for call in calls:
                    if words := argument_for(name, function, call[-1]):
                        yield words, callers

    def _member(self, owner: str, chain: Chain, route: dict[Line, None], hops: int) -> None:
        for line, rest in writers(self.program, owner, chain):
            if line.assigned:
                own = self.kept.setdefault(line, {}) if route is self.passing else route
                self._value(line.assigned.value, rest, (line,), own, hops)


def writers(program: Program, owner: str, chain: Chain) -> Iterator[tuple[Line, Chain]]:
    """The statements that assign a member, or a part of it, each with what is left of the chain."""
    for line in program.mentioning(chain[0].name, owner):
        if not line.assigned or (line.assigned.declares and not line.function.is_of_declarations):
            continue
        target = line.assigned.target
        for start in range(len(target)):
            rest = _beyond(target[start:], chain)
            if rest is not None and program.owner(line, target[: start + 1]) == owner:
                yield line, rest


def calls_of(function: Function, caller: Line) -> list[Chain]:
    """In a statement that is known to have called it: by its name, or else through a signal."""
    calls = [
        chain[:end]
        for chain in chains(caller.words, nested=True)
        for end in range(1, len(chain) + 1)
        if chain[end - 1].arguments is not None
    ]
    names = {"_init": "new"}.get(function.name, function.name), "emit"
    return next(filter(None, ([call for call in calls if call[-1].name == name] for name in names)), [])


def argument_for(parameter: str, function: Function, call: Step) -> Words:
    given = dict(zip(function.parameters, call.arguments or (), strict=False))
    return given.get(parameter, ())


def _beyond(target: Chain, chain: Chain) -> Chain | None:
    """What is left of the chain after the target, if the target is a beginning of it."""
    is_start = len(target) <= len(chain) and all(
        ours.name == theirs.name or (number and ANY in (ours.name, theirs.name))
        for number, (ours, theirs) in enumerate(zip(target, chain, strict=False))
    )
    return chain[len(target) :] if is_start else None
