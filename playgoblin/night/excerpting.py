"""Keeps with each run the lines of source at which it met a fault, while the source is still that build's."""

import textwrap
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from playgoblin.analysis.derived.error_places import placed_errors
from playgoblin.engines.git import committed_place
from playgoblin.errors import GoblinError
from playgoblin.protocol.events import BrokenReference, Error
from playgoblin.protocol.excerpts import Excerpt, write_excerpts
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.secrets import Scrubber

LINES_AROUND = 3
LONGEST_LINE = 200
MAX_PLACES_A_RUN = 200
MAX_FILE_BYTES = 2 << 20
_CODE = (".gd", ".gdshader", ".cs", ".cpp", ".js", ".mjs", ".jsx", ".ts", ".tsx", ".html")


def keep_excerpts(source: Path, folders: Iterable[Path]) -> None:
    excerpt_at = cache(partial(_excerpt, source.resolve(), cache(_scrubbed_lines), cache(committed_place)))
    for folder in folders:
        with suppress(GoblinError):
            run = read_run(folder)
            faults: list[Error | BrokenReference] = [
                *(own.data for own in placed_errors(run)),
                *(own.data for own in run.of(BrokenReference)),
            ]
            places = list(dict.fromkeys((own.file, own.line) for own in faults))[:MAX_PLACES_A_RUN]
            if found := {f"{file}:{line}": own for file, line in places if (own := excerpt_at(file, line))}:
                write_excerpts(folder, found)


def _excerpt(
    source: Path,
    lines_of: Callable[[Path], list[str]],
    in_git: Callable[[Path], tuple[str, str, str]],
    file: str,
    line: int,
) -> Excerpt | None:
    if (path := _file_in(source, file)) is None:
        return None
    lines = lines_of(path)
    if not 0 < line <= len(lines) or len(lines[line - 1]) > 2 * LONGEST_LINE:  # A minified script.
        return None
    first = max(1, line - LINES_AROUND)
    around = textwrap.dedent("\n".join(lines[first - 1 : line + LINES_AROUND]).expandtabs(4)).rstrip()
    shown = tuple(own[:LONGEST_LINE] for own in around.split("\n"))
    return Excerpt(line, first, shown, *in_git(path))


def _scrubbed_lines(path: Path) -> list[str]:
    """The whole file, since the name of a secret may stand above the lines that are shown."""
    code = path.read_text(encoding="utf-8-sig", errors="replace")
    return Scrubber().source(code, is_gdscript=path.suffix == ".gd").split("\n")


def _file_in(source: Path, file: str) -> Path | None:
    """The game names the file, so it must be code, and lie in the project. A web build's is one folder up."""
    for home in [source] if file.startswith(("res://", "/")) else [source, source.parent]:
        with suppress(OSError, ValueError):
            path = (home / file.removeprefix("res://").lstrip("/")).resolve()
            is_code = path.suffix in _CODE and path.is_relative_to(home)
            if is_code and path.is_file() and path.stat().st_size <= MAX_FILE_BYTES:
                return path
    return None
