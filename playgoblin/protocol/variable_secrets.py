"""Takes secrets and home paths out of a game's variables: out of their values, and out of their names."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache, reduce
from typing import Any, NamedTuple

import msgspec

from playgoblin.protocol.events import Variables
from playgoblin.protocol.secret_names import HIDDEN, Secrecy, is_secret, names_a_count, secrecy_of_variable
from playgoblin.protocol.variable_labels import HeldAt, Labels, secrecy_by_labels
from playgoblin.variables.names import FACTS, SIZE, Key, joined, keys_of, spelled, split_name

_REMEMBERED_NAMES = 1 << 15
_NUMBERS, _SEQUENCES = (float, int), (list, tuple)
_MAX_DIGITS = 20
"""Of a whole number that an engine can hold."""
_HIDDEN_ROOT = "hidden"
"""A root has to be a word."""
_LEAST_SECRET_NUMBER = {Secrecy.CERTAIN: 1_000, Secrecy.LIKELY: 10_000_000}
"""A PIN has four digits, and a token eight. A smaller number is a count, such as that of `secrets` found."""
_TELLING_DIGITS = re.compile(r"[1-9]\d{5,}")
"""A game does not meet so many digits of a secret by chance."""


class _ScrubbedName(NamedTuple):
    text: str
    secrecy: Secrecy
    """That of its most secret step, its holder included."""
    is_count: bool = False


class VariableScrubber:
    """Scrubs variables. Each `Scrubber` has one, as its `variables`."""

    def __init__(self, scrub: Callable[[Any], Any], known_secrets: Iterable[str]) -> None:
        """`scrub` takes the known secrets out of any JSON value, and others by their shape."""
        self._scrub = scrub
        digits = [run for secret in known_secrets for run in _TELLING_DIGITS.findall(secret)]
        self._secret_numbers = {sign * float(run) for run in digits for sign in (1, -1)}
        self._secret_numbers |= {sign * int(run[:_MAX_DIGITS]) for run in digits for sign in (1, -1)}
        self._path = lru_cache(_REMEMBERED_NAMES)(self._scrub_path)
        self._name = lru_cache(_REMEMBERED_NAMES)(self._scrub_name)
        self._holder = lru_cache(_REMEMBERED_NAMES)(self._scrub_holder)

    def shown(self, name: str, value: Any, held_at: HeldAt) -> tuple[str, Any]:
        """Returns a variable's name and value as they may be shown or stored.

        The value may also be a list of values that it took, or a dictionary.
        """
        scrubbed = self._name(name)
        by_labels = secrecy_by_labels(split_name(name).path, held_at)
        return scrubbed.text, self._named_value(value, scrubbed, by_labels)

    def name(self, name: str) -> str:
        return self._name(name).text

    def holder(self, holder: str) -> str:
        return self._holder(holder).text

    def change(self, change: Variables, labels: Labels) -> Variables:
        """Scrubs the data of a run's next event, or a writer's reply to the `variables` request."""
        return Variables(**self.data(msgspec.structs.asdict(change), labels))

    def data(self, data: Any, labels: Labels) -> Any:
        """Scrubs the data of an event as plain JSON, whatever its shape."""
        if not isinstance(data, dict):
            return self._scrub(data)
        return {self._scrub(field): self._field(field, content, labels) for field, content in data.items()}

    def _field(self, field: str, content: Any, labels: Labels) -> Any:
        match field, content:
            case "set" | "values", dict():
                return {self.holder(name): self._held(name, held, labels) for name, held in content.items()}
            case "gone" | "watched", list():
                return self._names(content)
            case "came" | "unset" | "left_out", dict():
                return {self.name(name): self._about(name, field, rest) for name, rest in content.items()}
        return self._value(content, Secrecy.NONE)

    def _held(self, holder_name: str, held: Any, labels: Labels) -> Any:
        holder = self._holder(holder_name)
        if not isinstance(held, dict):
            return self._value(held, holder.secrecy)
        scrubbed, labelled = {}, labels.labelled_in(holder_name, held)
        for written, value in held.items():
            path = self._path(written, holder.secrecy)
            if path.secrecy or labelled or not isinstance(value, _NUMBERS) or value in self._secret_numbers:
                scrubbed[path.text] = self._named_value(value, path, labelled.get(written, Secrecy.NONE))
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

    def _named_value(self, value: Any, name: _ScrubbedName, by_labels: Secrecy) -> Any:
        return self._value(value, max(name.secrecy, by_labels), is_count=name.is_count)

    def _value(self, value: Any, secrecy: Secrecy, *, is_count: bool = False) -> Any:
        if isinstance(value, str):
            return HIDDEN if is_secret(value, secrecy) else self._scrub(value)
        if isinstance(value, _SEQUENCES):
            harmless = () if secrecy or self._secret_numbers else (float, int, bool)
            return [
                item if type(item) in harmless else self._value(item, secrecy, is_count=is_count)
                for item in value
            ]
        if isinstance(value, dict):
            return {
                self._key(key, secrecy): self._value(item, max(secrecy, secrecy_of_variable(str(key))))
                for key, item in value.items()
            }
        if not isinstance(value, _NUMBERS):
            return value
        least = None if is_count else _LEAST_SECRET_NUMBER.get(secrecy)
        is_hidden = value in self._secret_numbers or (least and value >= least and value % 1 == 0)
        return HIDDEN if is_hidden else value

    def _scrub_name(self, name: str) -> _ScrubbedName:
        written = split_name(name)
        holder = self._holder(written.root)
        path = self._path(written.path, holder.secrecy)
        return path._replace(text=joined(holder.text, path.text))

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
        is_count = bool(keys) and (keys[-1] == SIZE or names_a_count(str(keys[-1])))
        return _ScrubbedName(self._scrub(path), secrecy, is_count)

    def _key(self, key: Key, secrecy: Secrecy) -> Any:
        """Scrubs a dictionary's key. Under a secret's name, one that looks made by a machine is hidden."""
        if not isinstance(key, str):
            return key
        is_random = secrecy and is_secret(key, Secrecy.POSSIBLE)
        return HIDDEN if is_random else self._scrub(key)
