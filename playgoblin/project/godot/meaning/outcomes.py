"""What the outcome of a test rests on: the moment, the presence of something, or nothing at all."""

from collections.abc import Collection, Iterator, Set

from playgoblin.project.godot.names import local
from playgoblin.project.godot.scripts import Function, Statement, Variable
from playgoblin.project.godot.senses import uses_of
from playgoblin.project.godot.syntax import (
    Binary,
    Call,
    Constant,
    Expression,
    Name,
    Unary,
    dotted_name,
)
from playgoblin.project.godot.tracing.conditions import parts_of, presence_asked_by
from playgoblin.project.godot.tracing.program import Program
from playgoblin.project.godot.tracing.values import operands
from playgoblin.protocol.code import key_of

OUT_OF_REACH = 10_000
SMALLEST_IN_REACH = 0.0001
"""A game's amounts, distances and chances seldom lie beyond these."""

_ORDERINGS = ("<", ">", "<=", ">=")
_COMPARISONS = (*_ORDERINGS, "==", "!=")
_COUNTS = ("size", "length", "len")


def asks_for_presence(test: Statement, program: Program) -> bool:
    """Whether it is a bare variable, or asks for a value or an item, by itself or through a function."""
    parts = [part for part, _ in parts_of(test.value)]
    if test.kind != "for" and len(parts) == 1 and dotted_name(parts[0]):
        return True
    waiting, entered = [test], set[Function]()
    while waiting:
        statement = waiting.pop()
        for part in statement.expressions:
            callee = program.callee(part, statement) if isinstance(part, Call) else None
            if callee is None and _is_a_question_of_presence(part):
                return True
            if callee and callee not in entered and _is_taken_as_an_answer(part, statement):
                entered.add(callee)
                returns = [inner for inner in callee.statements() if inner.kind == "return"]
                if any(outer.kind == "for" for found in returns for outer in found.around()):
                    return True  # It searches.
                waiting += returns
    return False


def _is_taken_as_an_answer(call: Expression, statement: Statement) -> bool:
    return any(part is call for part, _ in parts_of(statement.value))


def _is_a_question_of_presence(part: Expression) -> bool:
    """The engine's classes ask by methods such as has_node, has_method and file_exists."""
    if isinstance(part, Call) and (part.name.startswith("has_") or part.name.endswith("exists")):
        return True
    is_about_a_class = isinstance(part, Binary) and part.operator == "is"
    return presence_asked_by(part) is not None and not is_about_a_class


def is_of_the_moment(part: Expression, test: Statement) -> bool:
    """Whether it depends on time, chance, input or an amount, also by way of a local variable."""
    waiting, followed = [(inner, test) for inner in part.walk()], set[Statement]()
    while waiting:
        inner, statement = waiting.pop()
        if _is_chance(inner) or (isinstance(inner, Binary) and inner.operator in _ORDERINGS):
            return True
        match local(inner.name, statement) if isinstance(inner, Name) else None:
            case None if dotted_name(inner) in ("Input", "Time"):
                return True
            case (Variable() as parameter, _, Function() as function) if _is_an_event(parameter, function):
                return True
            case (_, _, Statement() as declaration) if declaration not in followed:
                followed.add(declaration)
                waiting += [(source, declaration) for source in declaration.expressions]
    return False


def _is_an_event(parameter: Variable, function: Function) -> bool:
    """Godot's callbacks for input end in these words, as do the handlers that its editor makes."""
    if parameter.type:
        return parameter.type.startswith("InputEvent")
    return function.name.endswith(("_input", "_input_event")) or "input" in uses_of(function)


def _is_chance(part: Expression) -> bool:
    return isinstance(part, Call) and (part.name.startswith("rand") or part.name == "pick_random")


def parts_added_to(test: Statement, old_keys: Collection[str]) -> Iterator[Expression]:
    """What `and` and `or` join in its condition, without a start or an end that was all of an old test's."""
    if test.kind not in ("if", "elif", "while") or test.value is None:
        return
    joints = [part for part in test.expressions if _is_a_joint(part)]
    sides = (joint.parts() for joint in joints)
    spans = (
        span
        for left, right in sides
        for span in ((test.value.start, left.end), (right.start, test.value.end))
    )
    start, end = next((span for span in spans if _was_a_test(test, *span, old_keys)), (0, 0))
    parts = {part: None for root in (test.value, *joints) for part, _ in parts_of(root)}
    yield from (part for part in parts if not start <= part.start < end)


def _was_a_test(test: Statement, start: int, end: int, old_keys: Collection[str]) -> bool:
    """The span may cut through brackets, which the old test may have had or not."""
    words = test.script.words_between(start, end)
    spellings = (
        words,
        f"( {words} )",
        f"{words} )",
        f"( {words}",
        words.removeprefix("( "),
        words.removesuffix(" )"),
    )
    return any(key_of(f"{test.kind} {spelling} :") in old_keys for spelling in spellings)


def _is_a_joint(part: Expression) -> bool:
    return isinstance(part, Binary) and part.operator in ("and", "or")


def is_foregone(part: Expression, test: Statement, guarded_names: Set[str], program: Program) -> bool:
    """Whether a part of a test comes out the same whatever the game does, or does so but for luck."""
    if isinstance(part, Name):
        return part.name not in guarded_names and not _may_change(part, test, program)
    if not any(operands(part)):
        return True
    return any(
        _is_chance(inner) or _is_out_of_reach(inner) or _compares_in_vain(inner, test)
        for inner in part.walk()
    )


def _may_change(flag: Name, test: Statement, program: Program) -> bool:
    definition = local(flag.name, test)
    if (
        definition
        and isinstance(definition.declared_in, Statement)
        and any(operands(definition.declared_in.value))
    ):
        return True
    return bool(program.usages.of(flag.name, "write"))


def _is_out_of_reach(part: Expression) -> bool:
    if not isinstance(part, Constant) or not part.value:
        return False
    return not SMALLEST_IN_REACH <= part.value < OUT_OF_REACH


def _compares_in_vain(part: Expression, test: Statement) -> bool:
    """A value with itself, or a count with a number that it is never below."""
    if not (isinstance(part, Binary) and part.operator in _COMPARISONS):
        return False
    left, right = (test.script.words_between(side.start, side.end) for side in part.parts())
    if left == right:
        return True
    if not (isinstance(part.left, Call) and part.left.name in _COUNTS):
        return False
    match part.right:
        case Unary(operator="-", operand=Constant()):
            return True
        case Constant(value=0):
            return part.operator in (">=", "<")
    return False
