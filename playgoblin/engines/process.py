"""Runs a game's process and watches it: its output, its progress and its end."""

import subprocess
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import count, takewhile
from pathlib import Path
from typing import Self

import psutil

from playgoblin.errors import GoblinError
from playgoblin.runfolder.files import ENGINE_LOG, EVENTS

MAX_LOG_BYTES = 5 << 20
START_UP_FACTOR = 6
"""Loading and drawing in software may take this many times the hang limit."""
POLL_S = 0.1
DRAWING = ".drawing"
"""A writer keeps this file in its run folder while it draws a picture."""


class GameProcess:
    def __init__(
        self,
        command: Sequence[str],
        env: Mapping[str, str],
        folder: Path,
        *,
        hang_seconds: float,
        should_stop: Callable[[], bool],
    ) -> None:
        self.hung_for = 0.0
        self.interrupted = False
        self.tail: deque[str] = deque(maxlen=40)
        self._children: set[psutil.Process] = set()
        self._folder = folder
        self._hang_seconds = hang_seconds
        self._should_stop = should_stop
        try:
            # Its own session keeps the terminal's Ctrl-C away: that would look like a crash.
            self._process = subprocess.Popen(
                command,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            raise GoblinError(f"cannot start {command[0]}: {error.strerror}") from None
        self._threads = [
            threading.Thread(target=work, daemon=True) for work in (self._copy_output, self._watch)
        ]
        for thread in self._threads:
            thread.start()

    def is_running(self) -> bool:
        return self._process.poll() is None

    @property
    def code(self) -> int | None:
        return self._process.returncode

    def wait(self, seconds: float | None = None) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._kill()
        self._process.wait()
        for thread in self._threads:
            thread.join(2)

    def _kill(self) -> None:
        self._note_children()
        self._process.kill()
        for child in list(self._children):
            with suppress(psutil.Error):
                child.kill()

    def _note_children(self) -> None:
        """Once the game has died, nothing tells which processes it had started."""
        if self.is_running():
            with suppress(psutil.Error):
                self._children.update(psutil.Process(self._process.pid).children(recursive=True))

    def _copy_output(self) -> None:
        assert self._process.stdout
        with self._process.stdout as output, (self._folder / ENGINE_LOG).open("wb") as log:
            while line := output.readline(4096):
                if line.strip():
                    self.tail.append(line.decode("utf-8", "replace").rstrip())
                if log.tell() < MAX_LOG_BYTES:
                    log.write(line)

    def _watch(self) -> None:
        """A writer flushes twice a game-second, so a log that stops growing is a game that stopped."""
        events = self._folder / EVENTS
        size, growths, silent = 0, 0, 0.0
        for poll in takewhile(lambda _: self.is_running(), count()):
            time.sleep(POLL_S)
            if poll % 10 == 0:
                self._note_children()
            # Counted in polls, so that a laptop's sleep is not taken for a hang.
            silent += POLL_S
            if events.exists() and events.stat().st_size != size:
                size, growths, silent = events.stat().st_size, growths + 1, 0.0
            is_slow_by_right = growths < 2 or (self._folder / DRAWING).exists()
            if self._should_stop():
                self.interrupted = True
                self._kill()
            elif silent > self._hang_seconds * (START_UP_FACTOR if is_slow_by_right else 1):
                self.hung_for = silent
                self._kill()
