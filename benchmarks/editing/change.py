"""An edit of a game's files, and the seeded order in which edits are dealt."""

import codecs
import random
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

from playgoblin.project.godot.model import decoded


class Splice(NamedTuple):
    file: str
    """As the engine names it."""
    start: int
    end: int
    new: str


@dataclass(frozen=True)
class Change:
    kind: str
    what: str
    splices: tuple[Splice, ...]

    @property
    def files(self) -> list[str]:
        return sorted({splice.file for splice in self.splices})

    def apply(self, game: Path) -> None:
        for file in self.files:
            data = (path := game / file.removeprefix("res://")).read_bytes()
            text = decoded(data)
            for _, start, end, new in sorted((one for one in self.splices if one.file == file), reverse=True):
                text = text[:start] + new + text[end:]
            mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
            path.write_bytes(mark + text.encode("utf-8", "surrogateescape"))


AnyChange = TypeVar("AnyChange", bound=Change)


def dealt(changes: Iterable[AnyChange], seed: object) -> Iterator[AnyChange]:
    """Each change once. Every kind that has a place left is as likely to come next."""
    rng, by_kind = random.Random(str(seed)), dict[str, list[AnyChange]]()
    for change in changes:
        by_kind.setdefault(change.kind, []).append(change)
    while left := sorted(kind for kind, places in by_kind.items() if places):
        places = by_kind[rng.choice(left)]
        yield places.pop(rng.randrange(len(places)))


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1


def line_end(text: str, offset: int) -> int:
    """Where the next line begins."""
    return text.find("\n", offset) + 1 or len(text)


def unused_name(old: str, texts: Mapping[str, str]) -> str:
    """A longer name or quite another one, in the same case, that no file has."""
    new = random.Random(old).choice([f"{old}_2", f"own_{old}", "another_name"])
    if old.isupper():
        new = new.upper()
    elif old[0].isupper():
        new = "".join(word[:1].upper() + word[1:] for word in new.split("_"))
    while any(new in text for text in texts.values()):
        new += "_"
    return new
