"""Follows a value backwards through the source, to the statements that it may have come from."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from playgoblin.project.godot.scripts import Function, ScriptClass, Statement, Variable
from playgoblin.project.godot.syntax import Call, Expression, Name, NodeLookup
from playgoblin.project.godot.tracing.conditions import absent_in, reasons_for, statements_before
from playgoblin.project.godot.tracing.program import Program, Stack, calls_of
from playgoblin.project.godot.tracing.values import Keys, Suspect, holders, keys_beyond, operands, store_in

MAX_HOPS = 10
"""A value is followed through so many variables and calls."""
MAX_VISITS = 400

Route = dict[Statement, None]
"""The statements that a value went through, in the order in which they were found."""


@dataclass(frozen=True)
class _Search:
    """How far the search for one value has come."""

    callers: Stack
    route: Route
    hops_left: int


@dataclass
class Origins:
    program: Program
    is_wide: bool = False
    """Also follows whatever had a say in the value: arguments, and the tests around each statement."""
    passing: Route = field(default_factory=dict)
    """Within the same call."""
    kept: dict[Statement, Route] = field(default_factory=dict)
    """By the statement that stored it."""
    given: list[Statement] = field(default_factory=list)
    """The statements that read it from a parameter of their function."""
    _seen: set[tuple[Suspect, int]] = field(default_factory=set)

    @property
    def statements(self) -> list[Statement]:
        return [*self.passing, *(statement for route in self.kept.values() for statement in route)]

    def follow(self, suspect: Suspect, callers: Stack) -> None:
        self._follow(suspect, _Search(callers, self.passing, MAX_HOPS))

    def _follow(self, suspect: Suspect, search: _Search) -> None:
        visit = (suspect, id(search.route))
        if not search.hops_left or visit in self._seen or len(self._seen) > MAX_VISITS:
            return
        self._seen.add(visit)
        statement, search = suspect.statement, replace(search, hops_left=search.hops_left - 1)
        taken_from = list(holders(suspect.expression, suspect.keys))
        root, keys = taken_from[-1]
        if isinstance(root, Call | NodeLookup):
            self._result(Suspect(statement, root, keys), search)
        elif not isinstance(root, Name):
            self._value(statement, root, keys, search)
        for holder, keys in reversed(taken_from):
            self._variable(Suspect(statement, holder, keys), search)
        if self.is_wide and isinstance(root, Call) and root.owner:
            self._follow(Suspect(statement, root.owner), search)
        if self.is_wide and len(taken_from) > 1:
            self._follow(Suspect(statement, taken_from[1][0]), search)

    def _value(self, statement: Statement, value: Expression | None, keys: Keys, search: _Search) -> None:
        """Follows what a statement stores, returns or passes on. `keys` are then taken from that."""
        if not keys or self.is_wide:
            search.route[statement] = None
        parts = list(operands(value, nested=self.is_wide))
        for part in parts:
            self._follow(Suspect(statement, part, keys), search)
        reasons = reasons_for(statement)
        for test, _ in reasons if self.is_wide else ():
            search.route[test] = None
            for part in operands(test.value, nested=True):
                self._follow(Suspect(test, part), search)
        if statement.kind == "return" and not parts and reasons:  # It gives up, for the lack of something.
            test, holds = reasons[0]
            for absent in absent_in(test, test.value, holds=holds):
                self._follow(absent, search)

    def _result(self, suspect: Suspect, search: _Search) -> None:
        statement, call, keys = suspect
        if not keys:
            search.route[statement] = None
        callee = self.program.callee(call, statement) if isinstance(call, Call) else None
        within = replace(search, callers=(statement, *search.callers))
        for inner in callee.statements() if callee else ():
            if inner.kind == "return" and inner.function is callee:
                self._value(inner, inner.value, keys, within)

    def _variable(self, suspect: Suspect, search: _Search) -> None:
        definition = self.program.definition(suspect.expression, suspect.statement)
        if definition is None or not isinstance(definition.member, Variable):
            return
        if definition.declared_in:
            self._local(definition.member, definition.declared_in, suspect, search)
        else:
            self._member(definition.member, definition.owner, suspect.keys, search)

    def _local(
        self, variable: Variable, declared_in: Statement | Function, suspect: Suspect, search: _Search
    ) -> None:
        always_passed = {None, *suspect.statement.around()}
        for earlier in statements_before(suspect.statement):
            if isinstance(declared_in, Function) and earlier is declared_in.made_in:
                search.route[earlier] = None
                break
            stored = self.program.keys_stored(earlier, variable)
            if stored is not None:
                self._stored(earlier, keys_beyond(stored, suspect.keys), search)
            if stored == () and next(earlier.around(), None) in always_passed:
                return
            if earlier.waits and search.route is self.passing:  # What came before it was in an earlier frame.
                search = replace(search, route=self.kept.setdefault(earlier, {}))
        if isinstance(declared_in, Function):
            self.given.append(suspect.statement)
            for caller, argument in self._arguments(variable, declared_in, search.callers):
                self._value(caller, argument, suspect.keys, replace(search, callers=search.callers[1:]))

    def _arguments(
        self, parameter: Variable, function: Function, callers: Stack
    ) -> Iterator[tuple[Statement, Expression]]:
        """What the caller gave for a parameter. Where no stack names the caller, what any does."""
        index = function.parameters.index(parameter)
        for caller in callers[:1] or self.program.callers(function):
            for call in calls_of(function, caller):
                if index < len(call.arguments):
                    yield caller, call.arguments[index]

    def _member(self, member: Variable, owner: ScriptClass, keys: Keys, search: _Search) -> None:
        for writer in self.program.writers(member, owner):
            stored = self.program.keys_stored(writer, member)
            if stored is not None and (rest := keys_beyond(stored, keys)) is not None:
                route = self.kept.setdefault(writer, {}) if search.route is self.passing else search.route
                self._stored(writer, rest, _Search((), route, search.hops_left))

    def _stored(self, writer: Statement, keys: Keys | None, search: _Search) -> None:
        if keys is not None and (store := store_in(writer)):
            if not keys:
                search.route[writer] = None
            self._value(writer, store.value, (*store.out_of, *keys), search)
