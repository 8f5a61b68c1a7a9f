"""excerpts.json: the lines of source around each place at which a run met a fault."""

from functools import lru_cache
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from playgoblin.protocol.files import read_own_json
from playgoblin.protocol.secrets import Scrubber

EXCERPTS = "excerpts.json"


class Excerpt(Struct, frozen=True, omit_defaults=True):
    line: int
    first_line: int
    lines: tuple[str, ...]
    path: str = ""
    """Inside the git repository, if the file is as `commit` has it."""
    commit: str = ""
    repository: str = ""
    """As owner/name, if its remote says."""

    def numbered(self) -> list[str]:
        numbers = range(self.first_line, self.first_line + len(self.lines))
        return [
            f"{'>' if number == self.line else ' '} {number:{len(str(numbers.stop))}}  {text}".rstrip()
            for number, text in zip(numbers, self.lines, strict=True)
        ]


def read_excerpts(folder: Path) -> dict[str, Excerpt]:
    """Reads excerpts by file:line. They are scrubbed again, since the folder may be foreign or old."""
    stored = read_own_json(folder, EXCERPTS, dict[str, Excerpt]) or {}
    return {place: replace(excerpt, lines=_scrubbed(excerpt.lines)) for place, excerpt in stored.items()}


@lru_cache(1024)
def _scrubbed(lines: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(Scrubber().source("\n".join(lines)).split("\n")) if lines else ()


def write_excerpts(folder: Path, excerpts: dict[str, Excerpt]) -> None:
    (folder / EXCERPTS).write_bytes(msgspec.json.encode(excerpts))
