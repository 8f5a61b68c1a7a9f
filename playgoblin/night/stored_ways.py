"""Keeps the archive's best ways in the report's folder, from night to night."""

import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import msgspec

from playgoblin.analysis.derived.features import Feature
from playgoblin.errors import GoblinError
from playgoblin.night.archive import MAX_TAPE_S, WORTH, Archive, Way
from playgoblin.protocol.events import Input, Picture, PlayerFound, RunStart
from playgoblin.protocol.files import COPIES, EVENTS, SAVE, copy_plain_files, write_whole
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.run import TAPE_FPS
from playgoblin.protocol.start import Start

ARCHIVE = "playgoblin-archive"
WAYS = "ways.json"
MAX_TAPES = 24
MAX_FEATURES = 20_000
_TYPE_WITHIN_BYTES = 80
_TAPE_LINES = tuple(f'"type":"{kind.TYPE}"'.encode() for kind in (RunStart, Input, PlayerFound, Picture))


class _StoredWay(msgspec.Struct, array_like=True):
    tape: str
    frames: Annotated[int, msgspec.Meta(gt=0, le=MAX_TAPE_S * TAPE_FPS)]
    is_on_foot: bool
    runs_with: int


def load_ways(archive: Archive, report: Path) -> None:
    for feature, way, runs_with in _stored(report / ARCHIVE):
        if archive.takes(way.start):
            archive.ways.pop(feature, None)  # The stored tape outlasts the run that it was cut from.
            archive.offer(feature, way)
            archive.runs_with[feature] = (runs_with + 1) // 2


def merge_ways(shards: Sequence[Path], report: Path) -> None:
    """Carries the shortest of the shards' ways into the folder of their joint report."""
    archive = Archive([])
    homes = sorted(home for shard in shards for depth in ("", "*/") for home in shard.glob(depth + ARCHIVE))
    for home in homes:
        for feature, way, runs_with in _stored(home):
            archive.offer(feature, way)
            archive.runs_with[feature] += runs_with
    save_ways(archive, report)


def _stored(home: Path) -> Iterator[tuple[Feature, Way, int]]:
    """Yields the stored ways. One that cannot be read is done without: it only saves time."""
    with suppress(OSError, ValueError, msgspec.DecodeError):
        stored = msgspec.json.decode((home / WAYS).read_text("utf-8-sig"), type=dict[str, _StoredWay])
        starts = {}
        for folder in home.iterdir():
            with suppress(GoblinError):
                starts[folder.name] = Start.from_tape(read_run(folder))
        for key, way in stored.items():
            feature, start = Feature.from_key(key), starts.get(way.tape)
            if feature and feature.kind in WORTH and start:
                yield feature, Way(replace(start, tape_frames=way.frames), way.is_on_foot), way.runs_with


def save_ways(archive: Archive, report: Path) -> None:
    """Stores the best ways. The tapes come first, so that a kill leaves no way without one."""
    worth: Counter[Path] = Counter()
    for start, promise in archive.promises().items():
        worth[start.tape or Path()] += promise  # type: ignore[assignment]
    tapes, home = {tape for tape, _ in worth.most_common(MAX_TAPES)}, report / ARCHIVE
    if not tapes:
        return
    home.mkdir(exist_ok=True)
    (home / COPIES).touch()
    for tape in tapes:
        if not ((copy := home / tape.parent.name) / EVENTS).exists():
            copy.mkdir(exist_ok=True)
            if (tape.parent / SAVE).is_dir():
                copy_plain_files(tape.parent / SAVE, copy / SAVE)
            lines = tape.read_bytes().splitlines(keepends=True)
            write_whole(copy / EVENTS, b"".join(line for line in lines if _is_part_of_a_tape(line)))
    rarest = sorted(archive.ways.items(), key=lambda item: (archive.runs_with[item[0]], item[0]))
    stored = {
        feature.key: _StoredWay(
            way.start.tape.parent.name, way.start.tape_frames or 0, way.is_on_foot, archive.runs_with[feature]
        )
        for feature, way in rarest[:MAX_FEATURES]
        if way.start.tape and way.start.tape in tapes
    }
    write_whole(home / WAYS, msgspec.json.encode(stored))
    for folder in set(home.glob("*/")) - {home / tape.parent.name for tape in tapes}:
        shutil.rmtree(folder, ignore_errors=True)


def _is_part_of_a_tape(line: bytes) -> bool:
    head = line[:_TYPE_WITHIN_BYTES].replace(b" ", b"")
    return any(kind in head for kind in _TAPE_LINES)
