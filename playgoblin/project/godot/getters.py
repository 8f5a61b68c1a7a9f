"""Says which getters the writer may run: those that change nothing, and need only what it can check."""

from playgoblin.project.godot.names import Names, local
from playgoblin.project.godot.scripts import Function, ScriptClass, Statement, Variable
from playgoblin.project.godot.syntax import (
    Binary,
    Call,
    Constant,
    Expression,
    Index,
    Lambda,
    Member,
    Name,
    NodeLookup,
    StringLiteral,
    Unary,
)
from playgoblin.protocol.scripts import GetterNeeds
from playgoblin.variables.names import Key, joined, spelled

_BRANCHES_AND_RETURNS = ("return", "if", "elif", "else", "match", "case", "var", "pass")
_ARITHMETIC = frozenset(
    name + suffix
    for name in ("abs", "ceil", "clamp", "floor", "lerp", "max", "min", "round", "sign", "snapped", "wrap")
    for suffix in ("", "f", "i")
) | {"pow", "sqrt", "exp", "log", "sin", "cos", "remap", "inverse_lerp", "deg_to_rad", "rad_to_deg"}
_PURE_FUNCTIONS = _ARITHMETIC | {
    *("bool", "int", "float", "len", "is_instance_valid", "is_equal_approx", "is_zero_approx"),
    *("Vector2", "Vector2i", "Vector3", "Vector3i", "Color", "Rect2"),
}
"""The engine's. `str` is not among them, since it would call an object's `_to_string`."""
_PURE_METHODS = frozenset(
    ("size", "is_empty", "has", "count", "get", "keys", "values", "duplicate", "length", "normalized")
)
"""Of the engine's lists, dictionaries, texts and vectors."""


class _HarmError(Exception):
    """The code may change something, or may fail."""


def getters_of(names: Names, owner: ScriptClass) -> dict[str, GetterNeeds | None]:
    """By each variable that has a getter, inherited ones too: its needs, or None if it may do harm."""
    variables = (variable for each in names.family(owner) for variable in each.variables.values())
    return {variable.name: _needs(names, owner, variable) for variable in variables if variable.getter}


def _needs(names: Names, owner: ScriptClass, variable: Variable) -> GetterNeeds | None:
    inspection = _Inspection(names, owner, variable)
    try:
        inspection.method(variable.getter)
    except _HarmError:
        return None
    return GetterNeeds(tuple(inspection.reads), tuple(inspection.calls_on), tuple(inspection.divides_by))


class _Inspection:
    """Goes through one getter, and the methods of its object that it calls."""

    def __init__(self, names: Names, owner: ScriptClass, variable: Variable) -> None:
        self.reads: dict[str, None] = {}
        self.calls_on: dict[str, None] = {}
        self.divides_by: dict[str, None] = {}
        self._names, self._owner, self._variable = names, owner, variable
        self._entered: list[Function] = []

    def method(self, name: str) -> None:
        """Goes by the object's own class, which may override the method."""
        found = self._names.member(self._owner, name)
        function = found.member if found else None
        if not isinstance(function, Function) or function in self._entered or function.owner.script.unread:
            raise _HarmError
        self._entered.append(function)
        for statement in function.statements():
            if statement.kind not in _BRANCHES_AND_RETURNS:
                raise _HarmError
            if statement.value:
                self._expression(statement.value, statement)
        self._entered.pop()

    def _expression(self, expression: Expression, statement: Statement) -> None:
        match expression:
            case Lambda() | NodeLookup() | Unary(operator="await"):
                raise _HarmError
            case Name() | Member() | Index():
                if path := self._path(expression, statement):
                    self.reads[path] = None
            case Call():
                self._call(expression, statement)
            case Binary(operator="is" | "as", left=left):
                self._expression(left, statement)
            case Binary(operator="%", left=StringLiteral()):
                raise _HarmError  # Formatting would call an object's `_to_string`.
            case Binary(operator="/" | "%", left=left, right=right):
                self._expression(left, statement)
                self._divisor(right, statement)
            case _:
                for part in expression.parts():
                    self._expression(part, statement)

    def _call(self, call: Call, statement: Statement) -> None:
        for argument in call.arguments:
            self._expression(argument, statement)
        match call.callee:
            case Name(name=name) | Member(owner=Name(name="self"), name=name) if self._is_member(name):
                self.method(name)
            case Name(name=name) if name in _PURE_FUNCTIONS:
                pass
            case Member(owner=owner, name=name) if name in _PURE_METHODS:
                self.calls_on[self._required_path(owner, statement)] = None
            case _:
                raise _HarmError

    def _divisor(self, divisor: Expression, statement: Statement) -> None:
        match divisor:
            case Constant(value=value) if value:
                pass
            case Call(callee=Name(name="float"), arguments=(number,)):
                self._divisor(number, statement)
            case _:
                self.divides_by[self._required_path(divisor, statement)] = None

    def _required_path(self, expression: Expression, statement: Statement) -> str:
        if not (path := self._path(expression, statement)):
            raise _HarmError
        return path

    def _path(self, expression: Expression, statement: Statement) -> str:
        """The way to a value from the object, or from an autoload. It is empty where none is needed."""
        first, keys = _steps(expression)
        if first == "self" and keys and isinstance(keys[0], str):
            first, keys = keys[0], keys[1:]
        elif first == "self" or local(first, statement):
            return self._nothing_within(keys)
        if first == self._variable.name and len(self._entered) == 1:
            return self._nothing_within(keys)  # Within its own getter, a variable is its stored value.
        if first in self._names.project.autoloads and not self._is_member(first):
            first = f"/{first}"
        elif first[0].isupper() and not self._is_member(first):
            return self._of_a_class(expression, statement)
        for key in keys:
            first = joined(first, spelled(key))
        return first

    def _of_a_class(self, expression: Expression, statement: Statement) -> str:
        """A constant of the engine or of another class, or a static variable with no getter."""
        for part in expression.walk():
            found = self._names.definition(part, statement)
            if not (found and isinstance(found.member, Variable)) or found.member.is_constant:
                continue
            if found.member.getter or part is not expression:
                raise _HarmError
        return ""

    def _is_member(self, name: str) -> bool:
        return self._names.member(self._owner, name) is not None

    @staticmethod
    def _nothing_within(keys: list[Key]) -> str:
        """The writer cannot look into such a value beforehand."""
        if keys:
            raise _HarmError
        return ""


def _steps(expression: Expression) -> tuple[str, list[Key]]:
    """The first name of `stats.bonuses["luck"]`, and the keys after it."""
    key: Key
    match expression:
        case Name(name=name):
            return name, []
        case Member(owner=owner, name=key) | Index(owner=owner, keys=(StringLiteral(value=key),)):
            pass
        case Index(owner=owner, keys=(Constant(value=int() | float() as number),)):
            key = int(number)
        case _:
            raise _HarmError
    first, keys = _steps(owner)
    return first, [*keys, key]
