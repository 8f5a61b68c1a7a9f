"""A run folder that is still being written: its errors so far, its findings so far, and how it ended."""

import json
import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from playgoblin.config import Config
from playgoblin.protocol.events import PROTOCOL, Error, Event, ProcessExit, RunEnd, RunStart
from playgoblin.protocol.files import ENGINE_LOG, EVENTS, copy_plain_files
from playgoblin.protocol.lines import Line
from playgoblin.protocol.messages import LinkClosedError
from playgoblin.session.launching import LaunchedSession

if TYPE_CHECKING:
    from playgoblin.analysis.findings.model import Finding

DRIVER_STOPPED = "stopped"
"""The reason for the end of a driven run. It is no whole play, so what it has not met says nothing."""
LAST_LOG_LINES = 15
_ENDINGS = {
    "quit": "the game has quit",
    "crash": "the game has crashed",
    "hang": "the game has hung, and was ended",
    "failed_start": "the game did not start",
}


class LoggedError(NamedTuple):
    """An error that the game or its engine logged."""

    message: str
    file: str
    line: int
    t: float
    """In game seconds."""
    stack: list[str]

    def __str__(self) -> str:
        return f"{self.message} ({self.file}:{self.line})" if self.file else self.message


class LiveRun:
    def __init__(self, folder: Path, config: Config) -> None:
        self.folder = folder
        self.game: LaunchedSession | None = None
        """While it runs."""
        self.start = RunStart(PROTOCOL, "unknown")
        self.errors: list[LoggedError] = []
        """The game's own, but for those that the settings ignore. One that goes on comes twice a second."""
        self._config = config
        self._exit: ProcessExit | None = None
        self._read_bytes = 0
        self._last_seq = 0

    def catch_up(self) -> None:
        """Reads what has been logged since the last call."""
        if self.game:
            with suppress(LinkClosedError):
                self.game.catch_up()
        with suppress(FileNotFoundError), (self.folder / EVENTS).open("rb") as events:
            events.seek(self._read_bytes)
            for text in events:
                if text.endswith(b"\n"):
                    self._read_bytes += len(text)
                    with suppress(msgspec.DecodeError):
                        self._take(msgspec.json.decode(text, type=Line))

    def ending(self) -> str:
        """Says how the game ended, with its last words. The run must be finished."""
        self.catch_up()
        what = _ENDINGS.get(self._exit.cause if self._exit else "", "the game has ended")
        log = self.folder / ENGINE_LOG
        lines = self._exit.log if self._exit else []
        if not lines and log.is_file():
            lines = log.read_text("utf-8", "replace").splitlines()
        last = "".join(f"\n  {line}" for line in lines[-LAST_LOG_LINES:] if line.strip())
        return f"{what}. Its log ends:{last}" if last else what

    def findings(self) -> "list[Finding]":
        """Runs every check. A game that still runs is judged as if it ended now."""
        from playgoblin.analysis.findings.folders import analyze_folders

        self.catch_up()
        if self.game is None:
            return list(analyze_folders([self.folder], self._config).findings)
        with TemporaryDirectory(prefix="so-far-") as scratch:
            copy_plain_files(self.folder, copy := Path(scratch, self.folder.name), shutil.copyfile)
            end = {"seq": self._last_seq + 1, "t": self.game.t, "type": RunEnd.TYPE, "detail": DRIVER_STOPPED}
            with (copy / EVENTS).open("a", encoding="utf-8") as events:
                print(json.dumps(end | {"data": {"frame": self.game.state.frame}}), file=events)
            return list(analyze_folders([copy], self._config).findings)

    def _take(self, line: Line) -> None:
        self._last_seq = line.seq
        if line.type == Error.TYPE:
            self._take_error(line)
        elif line.type == RunStart.TYPE:
            self.start = msgspec.json.decode(line.data, type=RunStart)
        elif line.type == ProcessExit.TYPE:
            self._exit = msgspec.json.decode(line.data, type=ProcessExit)

    def _take_error(self, line: Line) -> None:
        from playgoblin.analysis.derived.errors import games_own_frames, is_ignored, source_of

        error = msgspec.json.decode(line.data, type=Error)
        is_the_games = source_of(Event(line.seq, line.t, line.type, line.detail, line.pos, error)) == "game"
        if is_the_games and not is_ignored(line.detail, self._config.ignore.messages):
            stack = games_own_frames(error.stack)
            self.errors.append(LoggedError(line.detail, error.file, error.line, line.t, stack))
