"""How a variable's name is spelled. Writers spell it in the same way, as docs/PROTOCOL.md says."""

import json
import re
from typing import NamedTuple

SIZE = "size()"
"""The last step of the name under which the length of a list or a dictionary is recorded."""
IS_DICTIONARY = "is_dictionary()"
"""The last step of a name that is true for a dictionary. One with the keys 0, 1, 2 looks like a list."""
FACTS = (SIZE, IS_DICTIONARY)
"""The steps that tell of a collection itself, and are no keys of it."""
SCREEN = "screen"
"""The holder of the numbers on screen."""
CLASS = "class"
"""The holder of a class's static variables answers to this root too."""

Key = str | int

_WORD = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_LENGTH = re.compile(r"\b(?:length|size)$")
_STEP = re.compile(r'\.?(\w+(?:\(\))?)|\[(-?\d+|"(?:[^"\\]|\\.)*")\]')


class Name(NamedTuple):
    """`Party.members[0].gold` has the root `Party` and the path `members[0].gold`. A path may be empty."""

    root: str
    path: str = ""

    def __str__(self) -> str:
        return joined(self.root, self.path)

    def within(self, key: Key) -> "Name":
        """The name of what this one holds under a key or at an index."""
        return Name(self.root, joined(self.path, spelled(key)))

    @property
    def size(self) -> "Name":
        return Name(self.root, joined(self.path, SIZE))


def split_name(name: str) -> Name:
    root = name.partition(".")[0].partition("[")[0]
    return Name(root, name.removeprefix(root).removeprefix("."))


def spelled(key: Key) -> str:
    """One step of a path: a word as it is, and any other key as JSON in brackets."""
    if isinstance(key, str) and _WORD.fullmatch(key):
        return key
    return f"[{json.dumps(key, ensure_ascii=False)}]"


def joined(start: str, rest: str) -> str:
    if not start or not rest or rest.startswith("["):
        return start + rest
    return f"{start}.{rest}"


def keys_of(path: str) -> list[Key]:
    """The steps of a path, unspelled."""
    return [word or json.loads(bracketed, strict=False) for word, bracketed in _STEP.findall(path)]


def as_size(path: str) -> str:
    """Respells JavaScript's `items.length` and `seen.size` as they are recorded."""
    return _LENGTH.sub(SIZE, path)


def is_within(path: str, outer: str) -> bool:
    """Whether it is that path, or leads on from it."""
    return not outer or path == outer or path.startswith((f"{outer}.", f"{outer}["))


def root_of(holder: str) -> str:
    """The name that all holders of a kind share: `Enemy` for `Enemy#2`."""
    return holder.partition("#")[0]
