"""Takes secrets and home paths out of a game's variables: out of their values, and out of their names."""

from collections.abc import Callable
from functools import lru_cache, reduce
from typing import Any, NamedTuple

import msgspec

from playgoblin.protocol.events import Variables
from playgoblin.protocol.secret_names import HIDDEN, Secrecy, is_secret, secrecy_of_variable
from playgoblin.variables.names import FACTS, SIZE, Key, Name, joined, keys_of, spelled

_REMEMBERED_NAMES = 1 << 15
_NUMBERS, _SEQUENCES = (float, int), (list, tuple)
_HIDDEN_ROOT = "hidden"
"""A root has to be a word."""
_LEAST_SECRET_NUMBER = {Secrecy.CERTAIN: 1_000, Secrecy.LIKELY: 10_000_000}
"""A PIN has four digits, and a token eight. A smaller number is a count, such as that of `secrets` found."""


class _ScrubbedName(NamedTuple):
    text: str
    secrecy: Secrecy
    """That of its most secret step, its holder included."""


def split_name(name: str) -> Name:
    root = name.partition(".")[0].partition("[")[0]
    return Name(root, name.removeprefix(root).removeprefix("."))


class VariableScrubber:
    """Scrubs variables. Each `Scrubber` has one, as its `variables`."""

    def __init__(self, scrub: Callable[[Any], Any]) -> None:
        """`scrub` takes the secrets out of any JSON value, by their shape alone."""
        self._scrub = scrub
        self._path = lru_cache(_REMEMBERED_NAMES)(self._scrub_path)
        self._name = lru_cache(_REMEMBERED_NAMES)(self._scrub_name)
        self._holder = lru_cache(_REMEMBERED_NAMES)(self._scrub_holder)

    def shown(self, name: str, value: Any) -> tuple[str, Any]:
        """Returns a variable's name and value as they may be shown or stored.

        The value may also be a list or a dictionary, as `Values.get` puts them together.
        """
        scrubbed = self._name(name)
        return scrubbed.text, self._value(value, scrubbed.secrecy)

    def name(self, name: str) -> str:
        return self._name(name).text

    def holder(self, holder: str) -> str:
        return self._holder(holder).text

    def change(self, change: Variables) -> Variables:
        """Scrubs the data of an event, or a writer's reply to the `variables` request."""
        return Variables(**self.data(msgspec.structs.asdict(change)))

    def data(self, data: Any) -> Any:
        """Scrubs the data of an event as plain JSON, whatever its shape."""
        if not isinstance(data, dict):
            return self._scrub(data)
        return {self._scrub(field): self._field(field, content) for field, content in data.items()}

    def _field(self, field: str, content: Any) -> Any:
        match field, content:
            case "set", dict():
                return {self.holder(name): self._held(name, held) for name, held in content.items()}
            case "gone" | "watched", list():
                return self._names(content)
            case "came" | "unset" | "left_out", dict():
                return {self.name(name): self._about(name, field, rest) for name, rest in content.items()}
        return self._value(content, Secrecy.NONE)

    def _held(self, holder_name: str, held: Any) -> Any:
        holder = self._holder(holder_name)
        if not isinstance(held, dict):
            return self._value(held, holder.secrecy)
        scrubbed = {}
        for written, value in held.items():
            path = self._path(written, holder.secrecy)
            if path.secrecy or not isinstance(value, _NUMBERS):
                scrubbed[path.text] = self._value(value, path.secrecy)
            else:
                scrubbed[path.text] = value
        return scrubbed

    def _about(self, holder_name: str, field: str, rest: Any) -> Any:
        if not isinstance(rest, list):
            return self._scrub(rest)
        if field != "unset":
            return self._names(rest)
        secrecy = self._holder(holder_name).secrecy
        return [self._path(path, secrecy).text for path in rest if isinstance(path, str)]

    def _names(self, names: list[Any]) -> list[Any]:
        return [self.name(name) if isinstance(name, str) else self._scrub(name) for name in names]

    def _value(self, value: Any, secrecy: Secrecy) -> Any:
        if isinstance(value, str):
            return HIDDEN if is_secret(value, secrecy) else self._scrub(value)
        if isinstance(value, _SEQUENCES):
            harmless = () if secrecy else (float, int, bool)
            return [item if type(item) in harmless else self._value(item, secrecy) for item in value]
        if isinstance(value, dict):
            return {
                self._key(key, secrecy): self._value(item, max(secrecy, secrecy_of_variable(str(key))))
                for key, item in value.items()
            }
        least = _LEAST_SECRET_NUMBER.get(secrecy)
        if least and isinstance(value, _NUMBERS) and value >= least and value % 1 == 0:
            return HIDDEN
        return value

    def _scrub_name(self, name: str) -> _ScrubbedName:
        written = split_name(name)
        holder = self._holder(written.root)
        path = self._path(written.path, holder.secrecy)
        return _ScrubbedName(joined(holder.text, path.text), path.secrecy)

    def _scrub_holder(self, holder: str) -> _ScrubbedName:
        root, mark, number = holder.partition("#")
        if self._scrub(holder) != holder:
            holder = _HIDDEN_ROOT + (mark + number if number.isdecimal() else "")
        return _ScrubbedName(holder, secrecy_of_variable(root))

    def _scrub_path(self, path: str, secrecy: Secrecy) -> _ScrubbedName:
        try:
            keys = keys_of(path)
        except ValueError:
            keys = [path]
        scrubbed = []
        for key in keys:
            scrubbed.append(self._key(key, secrecy))
            secrecy = max(secrecy, secrecy_of_variable(str(key)))
        if scrubbed != keys:
            path = reduce(joined, (key if key in FACTS else spelled(key) for key in scrubbed), "")
            path = path.encode("utf-8", "replace").decode()
        return _ScrubbedName(self._scrub(path), Secrecy.NONE if path.endswith(SIZE) else secrecy)

    def _key(self, key: Key, secrecy: Secrecy) -> Any:
        """Scrubs a dictionary's key. Under a secret's name, one that looks made by a machine is hidden."""
        if not isinstance(key, str):
            return key
        is_random = secrecy and is_secret(key, Secrecy.POSSIBLE)
        return HIDDEN if is_random else self._scrub(key)
