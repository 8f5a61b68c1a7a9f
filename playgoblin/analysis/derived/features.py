"""Features: the things that a game can show for the first time.

Live play, the archive and the comparison of two nights all use this one vocabulary.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, Self, get_args

from msgspec import Struct

from playgoblin.protocol.code import Code
from playgoblin.protocol.events import Click, Event

FeatureKind = Literal[
    "scene", "screen", "layout", "tile", "text", "number", "button", "action", "function", "code", "rule"
]

MAX_LETTERS = 80
"""Of a text, that tell it from others."""
_KINDS: dict[str, FeatureKind] = {kind: kind for kind in get_args(FeatureKind)}
_NUMBER = re.compile(r"\d{1,9}")


class Feature(Struct, frozen=True, order=True, gc=False):
    """One thing that a game can show, by a name that outlasts a build.

    | Kind     | `name`                                | `file` | Also        |
    |----------|---------------------------------------|--------|-------------|
    | scene    | Its file                              |        |             |
    | screen   | The file of a piece of the interface  |        |             |
    | layout   | A hash of the buttons that are shown  |        |             |
    | tile     | Its place on the map                  | Scene  |             |
    | text     | Its wording                           |        |             |
    | number   | The wording around it                 |        | `rank`      |
    | button   | Where it is saved, as in `click`      |        |             |
    | action   | The input action                      | Script |             |
    | function | The function                          | Script |             |
    | code     | The function that holds the block     | Script | `statement` |
    | rule     | A hash of a goal that a rule sets     |        | `rank`      |
    """

    kind: FeatureKind
    name: str
    file: str = ""
    statement: str = ""
    """The hash of a block's first statement."""
    rank: int = 0
    """Of features that differ only in this, the highest is the best."""

    @property
    def key(self) -> str:
        """The spelling that archives, reports and finding ids store, and which therefore never changes."""
        match self.kind:
            case "function" | "action" | "tile":
                return f"{self.kind}:{self.file}:{self.name}"
            case "code":
                return f"code:{self.file}:{self.name}:{self.statement}"
            case "number" | "rule":
                return f"{self.kind}:{self.name}:{self.rank}"
        return f"{self.kind}:{self.name}"

    @classmethod
    def from_key(cls, key: str) -> Self | None:
        """Reads a stored key. One that is damaged, or of a later version's kind, gives None."""
        prefix, *parts = key.split(":")
        match _KINDS.get(prefix), parts:
            case ("function" | "action" | "tile") as kind, [*file, name] if file:
                return cls(kind, name, ":".join(file))
            case "code", [*file, name, statement] if file:
                return cls("code", name, ":".join(file), statement)
            case ("number" | "rule") as kind, [name, rank] if _NUMBER.fullmatch(rank):
                return cls(kind, name, rank=int(rank))
            case ("scene" | "screen" | "layout" | "text" | "button") as kind, [_, *_]:
                return cls(kind, ":".join(parts))
        return None

    def unranked(self) -> "Feature":
        return Feature(self.kind, self.name, self.file, self.statement)

    def __deepcopy__(self, memo: object) -> Self:
        """Shares it, as each run gets a copy of a memory that holds thousands."""
        return self


@lru_cache(4096)
def wording(text: str) -> str:
    """Keeps only the letters, so that a clock or a score is not new text."""
    return "".join(filter(str.isalpha, text[: 4 * MAX_LETTERS]))[:MAX_LETTERS]


def text_features(text: str) -> Iterator[Feature]:
    """Yields its wording and its first number, which rises in rank each time that it doubles."""
    letters = wording(text)
    yield Feature("text", letters)
    if number := _NUMBER.search(text[:MAX_LETTERS]):
        yield Feature("number", letters, rank=int(number[0]).bit_length())


def tile_feature(scene: str, tile: tuple[int, int, int]) -> Feature:
    return Feature("tile", str(tile), scene)


def button_feature(click: Event[Click]) -> Feature:
    return Feature("button", click.data.source or f"{click.scene}:{click.detail}")


def block_features(code: Code | None) -> dict[int, Feature]:
    """Names each block of an outline, by its number in this build."""
    features: dict[int, Feature] = {}
    alike: Counter[Feature] = Counter()
    for function in code.functions if code else ():
        for statement in function.statements:
            if statement.block in features:
                continue
            feature = Feature("code", function.name, function.script, statement.key)
            alike[feature] += 1
            if alike[feature] > 1:  # Two branches may both begin with `return`.
                feature = Feature("code", function.name, function.script, f"{statement.key}#{alike[feature]}")
            features[statement.block] = feature
    return features
