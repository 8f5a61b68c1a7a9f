"""What a game's variables hold at one moment."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Protocol

from playgoblin.variables.names import (
    CLASS,
    FACTS,
    IS_DICTIONARY,
    Key,
    Name,
    as_size,
    joined,
    keys_of,
    root_of,
    spelled,
)
from playgoblin.variables.scalars import Scalar, decoded


class NoValueError(Exception):
    """The game has no such variable at this moment."""

    def __init__(self, name: Name) -> None:
        super().__init__(str(name))
        self.name = name


class Delta(Protocol):
    """The fields of a `variables_changed` event that say what has changed."""

    @property
    def gone(self) -> Sequence[str]: ...
    @property
    def came(self) -> Mapping[str, Sequence[str]]: ...
    @property
    def unset(self) -> Mapping[str, Sequence[str]]: ...
    @property
    def set(self) -> Mapping[str, Mapping[str, Scalar]]: ...


def holders_in(change: Delta) -> Collection[str]:
    return dict.fromkeys([*change.gone, *change.came, *change.unset, *change.set])


class Values:
    """A holder is one autoload, node or class. Several may answer to one root, as enemies do to `Enemy`."""

    def __init__(self, *changes: Delta) -> None:
        self.held: dict[str, dict[str, Scalar]] = {}
        """By holder, and then by path, as JSON has them."""
        self._roots: dict[str, Sequence[str]] = {}
        self._holders: dict[str, dict[str, None]] = {}
        for change in changes:
            self.apply(change)

    def apply(self, change: Delta) -> None:
        for holder in change.gone:
            self._remove(holder)
        for holder, other_roots in change.came.items():
            self._add(holder, other_roots)
        for holder, paths in change.unset.items():
            for path in paths:
                self.held.get(holder, {}).pop(path, None)
        for holder, values in change.set.items():
            if holder not in self.held:
                self._add(holder, ())
            self.held[holder].update(values)

    def copy(self) -> "Values":
        copy = Values()
        for holder, values in self.held.items():
            copy._add(holder, self._roots[holder])
            copy.held[holder].update(values)
        return copy

    def holders(self, root: str) -> list[str]:
        """Those that answer to the root, the oldest first. A class counts only while it has no object."""
        answering = self._holders.get(root, {})
        if len(answering) > 1 and (classes := self._holders.get(CLASS)):
            return [holder for holder in answering if holder not in classes] or list(answering)
        return list(answering)

    def count(self, root: str) -> int:
        return len(self._holders.get(root, {}).keys() - self._holders.get(CLASS, {}).keys())

    def stand_in(self, root: str, holder: str) -> str:
        """That holder if it is here, and else the only one of its root, like the player of the last scene."""
        others = [] if holder in self.held else self.holders(root)
        return others[0] if len(others) == 1 else holder

    def items(self) -> Iterator[tuple[str, Scalar]]:
        """Each variable, by its holder and path."""
        for holder, values in self.held.items():
            for path, value in values.items():
                yield joined(holder, path), value

    def names(self) -> Iterator[str]:
        """Each variable, under each root that its holder answers to."""
        for holder, values in self.held.items():
            yield from (joined(root, path) for root in self._roots[holder] for path in values)

    def roots_of(self, holder: str) -> Sequence[str]:
        return self._roots.get(holder, ())

    def get(self, holder: str, name: Name) -> object:
        """Gives that holder's variable. A list or a dictionary is put together from what it contains."""
        values = self.held.get(holder, {})
        if name.path in values:
            return decoded(values[name.path])
        if not (keys := _keys_within(values, name.path)) and name.size.path not in values:
            if (size := as_size(name.path)) in values:
                return values[size]
            return self._static(holder, name)
        if not keys and self.has_only_size(holder, name):
            raise NoValueError(name)
        contents = {key: self.get(holder, name.within(key)) for key in keys}
        if contents.keys() == set(range(len(contents))) and joined(name.path, IS_DICTIONARY) not in values:
            return [contents[index] for index in range(len(contents))]
        return contents

    def has_only_size(self, holder: str, name: Name) -> bool:
        """Whether it is a collection whose entries were not read. That must not pass for an empty one."""
        values = self.held.get(holder, {})
        is_filled = name.path not in values and bool(values.get(name.size.path))
        return is_filled and not _keys_within(values, name.path)

    def _static(self, holder: str, name: Name) -> object:
        """Gives the variable of the holder's class, since the holder has none."""
        roots = self.roots_of(holder)
        for owner in self._holders.get(CLASS, ()) if CLASS not in roots else ():
            if root_of(owner) in roots:
                with suppress(NoValueError):
                    return self.get(owner, name)
        raise NoValueError(name)

    def _add(self, holder: str, other_roots: Sequence[str]) -> None:
        self.held.setdefault(holder, {})
        self._roots[holder] = list(
            dict.fromkeys([root_of(holder), *self._roots.get(holder, ()), *other_roots])
        )
        for root in self._roots[holder]:
            self._holders.setdefault(root, {})[holder] = None

    def _remove(self, holder: str) -> None:
        self.held.pop(holder, None)
        for root in self._roots.pop(holder, ()):
            del self._holders[root][holder]


def _keys_within(values: Mapping[str, Scalar], path: str) -> list[Key]:
    starts = (f"{path}.", f"{path}[") if path else ("",)
    keys: dict[Key, None] = {}
    for other in values:
        if other.startswith(starts):
            for key in keys_of(other[len(path) :])[:1]:
                if key not in FACTS and other.startswith(joined(path, spelled(key))):
                    keys[key] = None
    return list(keys)
