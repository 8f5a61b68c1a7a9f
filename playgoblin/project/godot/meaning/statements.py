"""The meaning of each statement in a Godot project's outline."""

import re
from collections.abc import Collection, Hashable, Iterator
from functools import cache, cached_property

from playgoblin.project.godot.meaning import outcomes, slips
from playgoblin.project.godot.model import GodotProject
from playgoblin.project.godot.names import local
from playgoblin.project.godot.scripts import Statement
from playgoblin.project.godot.syntax import Index, Member, Name, NodeLookup, StringLiteral, dotted_name
from playgoblin.project.godot.tracing.conditions import parts_of, statements_before
from playgoblin.project.godot.tracing.program import Program
from playgoblin.project.godot.tracing.values import holders
from playgoblin.project.godot.tracing.wrappers import only_reports
from playgoblin.project.meaning import Meaning, Meanings
from playgoblin.protocol import code
from playgoblin.protocol.code import key_of

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_SAY_NOTHING = "and as at call deferred for get has if in is new not of on or set the to"
"""Words of a name that do not tell what it is about."""
_ARGUMENTS = "arguments"


def meanings_in(project: GodotProject) -> Meanings:
    program = Program(project)

    @cache
    def meaning(address: str, outlined: code.OutlinedStatement) -> Meaning:
        script = project.script(address)
        for statement in script.statements_at(outlined.line) if script else ():
            if key_of(statement.text) == outlined.key:
                return GodotMeaning(statement, program)
        raise LookupError(f"the outline's statement at {address}:{outlined.line} is not this project's")

    return meaning


class GodotMeaning:
    """See `Meaning`."""

    def __init__(self, statement: Statement, program: Program) -> None:
        self._statement = statement
        self._program = program
        self.is_test = statement.kind in ("if", "elif", "while", "for", "match")
        self.is_wait = statement.waits

    @cached_property
    def is_report(self) -> bool:
        return only_reports(self._statement, self._program)

    @cached_property
    def tests_presence(self) -> bool:
        return outcomes.asks_for_presence(self._statement, self._program)

    @cached_property
    def may_be_a_switch(self) -> bool:
        test = self._statement
        return not all(outcomes.is_of_the_moment(part, test) for part, _ in parts_of(test.value))

    @cached_property
    def names(self) -> set[str]:
        return _names_in(self._statement)

    @cached_property
    def names_behind(self) -> set[str]:
        return self.names.union(*map(_names_in, self._sources))

    @cached_property
    def words(self) -> set[str]:
        return _words_in(self._statement)

    @cached_property
    def words_behind(self) -> set[str]:
        return self.words.union(*map(_words_in, self._sources))

    @cached_property
    def reads(self) -> set[Hashable]:
        named = (part for part in self._statement.expressions if isinstance(part, Name | Member))
        return {(_ARGUMENTS, self._statement.function.outermost.name), *map(self._holder_named_by, named)}

    @cached_property
    def gives(self) -> set[Hashable]:
        statement = self._statement
        if statement.kind == "return":
            return {statement.function.outermost.name}
        if statement.variable:
            return {statement.variable}
        if statement.target:
            named = (holder for holder, _ in holders(statement.target) if not isinstance(holder, Index))
            variable = next(named, None)
            return {self._holder_named_by(variable)} if isinstance(variable, Name | Member) else set()
        calls = (call for call in statement.calls() if call.start == statement.start and call.arguments)
        return {(_ARGUMENTS, call.name) for call in calls}

    def turns_off(self, guarded: Meaning, old_keys: Collection[str]) -> bool:
        test = self._statement
        added = outcomes.parts_added_to(test, old_keys)
        return any(outcomes.is_foregone(part, test, guarded.names_behind, self._program) for part in added)

    def keys_with_a_wrong_operator(self) -> Iterator[str]:
        return map(key_of, slips.with_a_wrong_operator(self._statement))

    def keys_with_a_wrong_operand(self) -> Iterator[str]:
        """A name must be used in the script's other code, so that a flag that was made up does not count."""
        others = (
            other
            for other in self._statement.script.statements
            if other is not self._statement and other.function.kind != "declarations"
        )
        names = {name for other in others for name in _names_in(other)}
        return map(key_of, slips.with_a_wrong_operand(self._statement, names))

    @cached_property
    def _sources(self) -> list[Statement]:
        """The earlier statements of its function that made its variables."""
        return [earlier for earlier in statements_before(self._statement) if _made_by(earlier) in self.names]

    def _holder_named_by(self, expression: Name | Member) -> Hashable:
        """A local variable is itself. A member or a function is known by its name, whoever has it."""
        definition = local(expression.name, self._statement) if isinstance(expression, Name) else None
        return definition.member if definition else expression.name


def _made_by(statement: Statement) -> str:
    """The variable that it declares, or assigns as a whole."""
    if statement.variable:
        return statement.variable.name
    return dotted_name(statement.target) if statement.operator == "=" else ""


def _names_in(statement: Statement) -> set[str]:
    names = {part.name for part in statement.expressions if isinstance(part, Name | Member)}
    if statement.variable:
        names.add(statement.variable.name)
    return names - {"self"}


def _words_in(statement: Statement) -> set[str]:
    spelt = [*_names_in(statement), statement.variable.type if statement.variable else ""]
    spelt += [part.value for part in statement.expressions if isinstance(part, StringLiteral)]
    spelt += [part.path for part in statement.expressions if isinstance(part, NodeLookup)]
    words = {word.lower() for word in _WORD.findall(" ".join(spelt))}
    return {word.removesuffix("s") for word in words.difference(_SAY_NOTHING.split())}
