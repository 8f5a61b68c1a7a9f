"""Reads an expression in a running game, and says why if it has no value."""

from collections.abc import Iterable

from playgoblin.errors import StepError
from playgoblin.protocol.messages import GetVariables
from playgoblin.session.looking import hint_for, listed
from playgoblin.session.session import Session
from playgoblin.variables.expression import Expression, Outcome
from playgoblin.variables.names import Name, joined, keys_of, root_of, spelled
from playgoblin.variables.values import NoValueError, Values

MAX_SHOWN_HOLDERS = 5


def values_for(game: Session, expression: Expression) -> Values:
    if not game.supports("variables"):
        raise StepError("this engine's writer cannot read variables")
    return game.values(expression.names) if expression.names else Values()


def read(game: Session, expression: Expression) -> object:
    values = values_for(game, expression)
    outcomes = list(expression.outcomes(values))
    if not outcomes:
        raise StepError(why_no_value(game, expression, values))
    if len(outcomes) > 1:
        text = expression.text
        raise StepError(
            f"“{text}” has {len(outcomes)} values, since several things answer to its name: "
            f"{what_was_read(outcomes)}. Choose with each({text}), min(...), max(...), sum(...) or count(...)"
        )
    return outcomes[0].value


def what_was_read(outcomes: Iterable[Outcome]) -> str:
    read = (f"{name} is {value!r}" for outcome in outcomes for name, value in outcome.read.items())
    return listed(read, MAX_SHOWN_HOLDERS)


def why_no_value(game: Session, expression: Expression, values: Values) -> str:
    for name in expression.names:
        if not is_there(values, name):
            return _not_there(game, name)
    read = (
        f"{name} is {values.get(holder, name)!r}"
        for name in expression.names
        for holder in values.holders(name.root)
        if _holds(values, holder, name)
    )
    where = listed(read, MAX_SHOWN_HOLDERS)
    return f"“{expression.text}” has no value now" + (f", where {where}" if where else "")


def is_there(values: Values, name: Name) -> bool:
    """Whether some holder has it. A bare root needs only a holder."""
    return any(not name.path or _holds(values, holder, name) for holder in values.holders(name.root))


def _holds(values: Values, holder: str, name: Name) -> bool:
    try:
        values.get(holder, name)
    except NoValueError:
        return False
    return True


def _not_there(game: Session, name: Name) -> str:
    answer = game.ask(GetVariables([str(name)])).variables
    if answer and (cause := answer.left_out.get(str(name))):
        return f"{name} cannot be read: {cause}"
    missing = f"the game has no {name} now."
    of_its_root = game.values([Name(name.root)])
    if holders := of_its_root.holders(name.root):
        paths = [path for holder in holders for path in of_its_root.held[holder]]
        hint = hint_for(str(name), (joined(name.root, path) for path in paths))
        members = listed(spelled(key) for path in paths for key in keys_of(path)[:1])
        return f"{missing}{hint} {name.root} has {members or 'no variables'}"
    values = game.values()
    roots = listed(map(root_of, values.held))
    return f"{missing}{hint_for(str(name), values.names())} It has {roots or 'no variables'}"
