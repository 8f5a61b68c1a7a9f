"""Reads whatever the user names as a run: a run folder, a folder of them, or a capture file."""

import json
import re
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from playgoblin.errors import GoblinError
from playgoblin.perf.captures import capframex, capframex_linux, glitchless, mangohud, presentmon, unreal_csv
from playgoblin.protocol import reader
from playgoblin.protocol.files import EVENTS, SUMMARY, find_run_folders, is_own_file
from playgoblin.protocol.run import Run
from playgoblin.protocol.secrets import Scrubber

MAX_BYTES = 256 << 20
FORMATS = (
    "a run folder; the CSV of PresentMon 1 or 2, FrameView, OCAT, CapFrameX, MangoHud or Unreal's CSV "
    "profiler; CapFrameX's JSON; or a log with a Glitchless measure line"
)

_READERS = (
    presentmon.read,
    mangohud.read,
    unreal_csv.read,
    capframex.read,
    capframex_linux.read,
    glitchless.read,
)


def find_sources(paths: Iterable[Path]) -> list[Path]:
    """Finds run folders and captures.

    A folder with no run in it stands for its CSV and JSON files, but for the tools' own summaries.
    """
    sources = []
    for found in find_run_folders(paths):
        is_plain_folder = found.is_dir() and not any((found / name).exists() for name in (EVENTS, SUMMARY))
        files = (
            sorted(path for path in found.iterdir() if is_own_file(found, path.name))
            if is_plain_folder
            else []
        )
        captures = [
            path
            for path in files
            if path.suffix.lower() in (".csv", ".json") and "summary" not in path.stem.lower()
        ]
        sources += captures or [found]
    # A shell's * names a description too.
    return [path for path in sources if not capframex_linux.is_description(path)] or sources


def read_source(path: Path, process: str | None = None, scrubber: Scrubber | None = None) -> list[Run]:
    if not path.is_file():
        return [reader.read_run(path, scrubber)]
    try:
        if path.stat().st_size > MAX_BYTES:
            raise GoblinError(f"{path} is larger than 256 MiB; capture a shorter stretch")
        data = path.read_bytes()
    except OSError as error:
        raise GoblinError(f"cannot read {path}: {error.strerror}") from None
    # PresentMon's output is UTF-16 when PowerShell redirects it.
    lines = re.split(r"\r*\n|\r", data.decode(json.detect_encoding(data), "replace").strip())
    captures = next((found for read in _READERS if (found := read(path, lines, process)) is not None), None)
    if captures is None:
        raise GoblinError(f"{path} is in no format that PlayGoblin reads. It reads {FORMATS}")
    if not captures:
        raise GoblinError(f"{path} holds no run")
    name = path.name.encode("utf-8", "replace").decode()
    return [
        capture.as_run(path, f"{name} #{number}" if len(captures) > 1 else name)
        for number, capture in enumerate(captures, 1)
    ]


def read_run(folder: str | PathLike[str]) -> Run:
    """Reads a run folder of any protocol, or a capture file. Raises GoblinError if nothing can be used."""
    first, *others = read_source(Path(folder))
    if others:
        raise GoblinError(
            f"{folder} holds {len(others) + 1} runs; `goblin compare` and `goblin report` read them all"
        )
    return first
