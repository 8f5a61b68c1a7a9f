"""Reads the files of code that a game names in its errors, and cuts out the lines around a place."""

import textwrap
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from playgoblin.protocol.excerpts import Excerpt
from playgoblin.protocol.secrets import Scrubber

LINES_AROUND = 3
LETTERS_SHOWN = 200
"""Of each line."""
LONGEST_LINE = 400
"""A longer one is minified, and tells a reader nothing."""
MAX_FILE_BYTES = 2 << 20
_CODE = (".gd", ".gdshader", ".cs", ".cpp", ".js", ".mjs", ".jsx", ".ts", ".tsx", ".html")


def code_file(project: Path, named: str) -> Path | None:
    """The file that a game names, if it is code and lies in the project. A web build's is one folder up."""
    project = project.resolve()
    for home in [project] if named.startswith(("res://", "/")) else [project, project.parent]:
        with suppress(OSError, ValueError):
            path = (home / named.removeprefix("res://").lstrip("/")).resolve()
            is_code = path.suffix in _CODE and path.is_relative_to(home)
            if is_code and path.is_file() and path.stat().st_size <= MAX_FILE_BYTES:
                return path
    return None


def text_of(path: Path) -> str:
    """Empty for a file that cannot be read."""
    with suppress(OSError):
        return path.read_text(encoding="utf-8-sig", errors="replace")
    return ""


def scrubbed_lines(path: Path) -> list[str]:
    """The whole file without its secrets, since the name of one may stand above the lines that are shown."""
    return Scrubber().source(text_of(path), is_gdscript=path.suffix == ".gd").split("\n")


def excerpt_of(lines: Sequence[str], line: int) -> Excerpt | None:
    if not 0 < line <= len(lines) or len(lines[line - 1]) > LONGEST_LINE:
        return None
    first = max(1, line - LINES_AROUND)
    around = textwrap.dedent("\n".join(lines[first - 1 : line + LINES_AROUND]).expandtabs(4)).rstrip()
    return Excerpt(line, first, tuple(text[:LETTERS_SHOWN] for text in around.split("\n")))
