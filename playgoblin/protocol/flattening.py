"""Turns a Python simulation's own objects into the paths and values of a `variables_changed` event."""

from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from numbers import Integral, Real

from playgoblin.variables.names import SIZE, joined, spelled
from playgoblin.variables.scalars import Scalar, encoded


def flattened(holder: object) -> dict[str, Scalar]:
    """By path. Of an object it takes the stored attributes, so that no property is run."""
    if _is_scalar(holder):
        return {"": _scalar(holder)}
    return dict(_within(holder, "", (id(holder),)))


def _at(value: object, path: str, way: tuple[int, ...]) -> Iterator[tuple[str, Scalar]]:
    """`way` has the ids of what the value lies in, so that a cycle ends."""
    if _is_scalar(value):
        yield path, _scalar(value)
        return
    if isinstance(value, Mapping | Sequence):
        yield joined(path, SIZE), len(value)
    else:
        yield path, f"<{type(value).__name__}>"
    if id(value) not in way:
        yield from _within(value, path, (*way, id(value)))


def _within(value: object, path: str, way: tuple[int, ...]) -> Iterator[tuple[str, Scalar]]:
    if isinstance(value, Sequence):
        value = dict(enumerate(value))
    for key, inner in (value if isinstance(value, Mapping) else getattr(value, "__dict__", {})).items():
        step = spelled(key if type(key) is int else str(key))
        yield from _at(inner, joined(path, step), way)


def _is_scalar(value: object) -> bool:
    return value is None or isinstance(value, str | Real | Enum)


def _scalar(value: object) -> Scalar:
    match value:
        case Enum():
            return _scalar(value.value)
        case None | bool():
            return value
        case Integral():
            return int(value)
        case Real():
            return encoded(float(value))
    return encoded(str(value))
