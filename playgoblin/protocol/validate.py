"""The strict validator, for people who write an engine writer."""

import re
from collections.abc import Iterator
from functools import reduce
from pathlib import Path
from typing import Any

import msgspec

from playgoblin.protocol.differences import Compared
from playgoblin.protocol.events import DATA_TYPES, PROTOCOL, Variables
from playgoblin.protocol.files import (
    DIFFERENCES,
    EVENTS,
    MAX_JSON_BYTES,
    PICTURES,
    SUMMARY,
    events_file,
    is_own_file,
)
from playgoblin.protocol.lines import MAX_LINE_BYTES, MAX_NESTING, read_blocks, too_deep
from playgoblin.protocol.pictures import PictureError, list_pictures, measure
from playgoblin.protocol.problems import Problems
from playgoblin.protocol.schema import StrictLine
from playgoblin.variables.names import FACTS, joined, keys_of, spelled

MAX_POS_GAP_S = 0.5
_FRAME_SLACK_S = 0.1
_ROOT = re.compile(r"\w+")
_HOLDER = re.compile(r"\w+(#\d+)?")
_AFTER_THE_END = ("process_exit", "replay", "timing", "setup_error", "input_trial", "lost_effect")
"""What PlayGoblin adds to a run once the game has gone."""


def validate_run(folder: Path) -> Iterator[str]:
    """Every way in which the folder breaks its protocol."""
    log = _Log(folder)
    for first_number, block in read_blocks(events_file(folder)):
        if block is None:
            yield f"{EVENTS}:{first_number}: longer than 1 MiB"
            continue
        for number, text in enumerate(block.split(b"\n"), first_number):
            yield from (f"{EVENTS}:{number}: {fault}" for fault in log.check(text))
    if log.previous is None:
        yield f"{EVENTS}: holds no event"
    elif not log.ended:
        yield f"{EVENTS}: stops without run_end or process_exit"
    yield from _check_document(folder, SUMMARY, _Summary, MAX_LINE_BYTES)
    yield from _check_document(folder, DIFFERENCES, Compared, MAX_JSON_BYTES)
    yield from _check_pictures(folder)


class _Log:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.previous: StrictLine | None = None
        self.protocol = PROTOCOL
        self.ended = False
        self.last_pos_t: float | None = None
        self.last_frame = 0
        self.variables = _Variables()

    def check(self, text: bytes) -> Iterator[str]:
        if text.startswith(b"\xef\xbb\xbf"):
            yield "starts with a byte-order mark"
            text = text[3:]
        if too_deep(text):
            yield f"nested more than {MAX_NESTING} deep"
            return
        try:
            line = msgspec.json.decode(text, type=StrictLine)
        except (ValueError, msgspec.DecodeError) as error:
            yield str(error) if text.strip() else "is empty"
            return
        if line.type == "run_start" and isinstance(line.data, dict):
            self.protocol = line.data.get("protocol", 1)
            if self.protocol not in (1, PROTOCOL):
                yield f"protocol {self.protocol!r} is not known; the newest is {PROTOCOL}"
        yield from self._check_order(line)
        yield from self._check_strings(line) if self.protocol == 1 else self._check_data(line)
        self.previous = line
        self.ended |= line.type in ("run_end", "process_exit")

    def _check_order(self, line: StrictLine) -> Iterator[str]:
        previous = self.previous
        if (line.type == "run_start") != (previous is None):
            yield "run_start must be the first event, and only the first"
        if previous and line.seq <= previous.seq:
            yield f"seq {line.seq} does not rise from {previous.seq}"
        if previous and line.t < previous.t and self.protocol != 1:
            yield f"t steps back from {previous.t} to {line.t}"
        if self.ended and line.type not in _AFTER_THE_END:
            yield f"{line.type} comes after the end of the run"

    def _check_strings(self, line: StrictLine) -> Iterator[str]:
        if isinstance(line.data, dict):
            for key, value in line.data.items():
                if not isinstance(value, str | None):
                    yield f"data.{key} is not a string; protocol 2 needs run_start.data.protocol"

    def _check_data(self, line: StrictLine) -> Iterator[str]:
        kind = DATA_TYPES.get(line.type)
        if kind is None:
            return
        if kind.NEEDS_POS and line.pos is msgspec.UNSET:
            yield f"{line.type} needs pos"
        try:
            data: Any = msgspec.convert({} if line.data is msgspec.UNSET else line.data, kind)
        except msgspec.ValidationError as error:
            yield f"{line.type}: {str(error).replace('`$', '`data')}"
            return
        if line.type == "run_start" and data.space == "2d" and data.px_per_m is None:
            yield "a 2d run needs data.px_per_m"
        elif line.type == "picture" and not is_own_file(self.folder / PICTURES, Path(line.detail).name):
            yield f"the picture {line.detail!r} is not in {PICTURES}/"
        elif line.type == "input":
            if data.frame < self.last_frame:
                yield f"input frame {data.frame} comes after frame {self.last_frame}"
            self.last_frame = data.frame
        elif line.type == Variables.TYPE:
            yield from self.variables.check(data)
        elif line.type in ("player_lost", "player_found", "scene_change"):
            self.last_pos_t = None
        elif line.type == "pos":
            if self.last_pos_t is not None and line.t - self.last_pos_t > MAX_POS_GAP_S + _FRAME_SLACK_S:
                yield f"no pos for {line.t - self.last_pos_t:.2f} s; write two a game-second"
            self.last_pos_t = line.t


class _Variables:
    """Follows the holders through a run."""

    def __init__(self) -> None:
        self.frame = 0
        self.present: set[str] = set()
        self.paths_seen: set[str] = set()

    def check(self, change: Variables) -> Iterator[str]:
        if change.frame < self.frame:
            yield f"the variables of frame {change.frame} come after those of frame {self.frame}"
        self.frame = change.frame
        yield from (
            f"{holder} is gone, and was not there" for holder in change.gone if holder not in self.present
        )
        self.present.difference_update(change.gone)
        for holder in (*change.came, *change.set):
            if holder not in self.present and not _HOLDER.fullmatch(holder):
                yield f"the holder {holder!r} is not a word, or a word with # and a number"
            self.present.add(holder)
        roots = (root for roots in change.came.values() for root in roots)
        yield from (f"the root {root!r} is not a word" for root in roots if not _ROOT.fullmatch(root))
        for path in {path for values in change.set.values() for path in values} - self.paths_seen:
            if not _is_well_spelled(path):
                yield f"the path {path!r} is not spelled as the protocol says"
            self.paths_seen.add(path)


def _is_well_spelled(path: str) -> bool:
    try:
        steps = [str(key) if key in FACTS else spelled(key) for key in keys_of(path)]
    except ValueError:
        return False
    return reduce(joined, steps, "") == path


class _Summary(msgspec.Struct):
    run_id: str


def _check_document(folder: Path, name: str, shape: type, max_bytes: int) -> Iterator[str]:
    if is_own_file(folder, name):
        with (folder / name).open("rb") as file:
            text = file.read(max_bytes)
        try:
            msgspec.json.decode(text, type=shape)
        except (ValueError, RecursionError, msgspec.DecodeError) as error:
            yield f"{name}: {error}"


def _check_pictures(folder: Path) -> Iterator[str]:
    problems = Problems()
    for name, t in list_pictures(folder, problems):
        try:
            measure(folder / PICTURES, name, t)
        except PictureError as error:
            yield f"{PICTURES}/{name}: {error}"
    yield from (f"{PICTURES}/: {message}" for message in problems.messages())
