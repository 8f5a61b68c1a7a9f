"""Runs a game's process and watches it: its output, its progress and its end."""

import errno
import math
import os
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import count, takewhile
from typing import TYPE_CHECKING, Self

from playgoblin.engines.box.relay import Relay
from playgoblin.engines.link import Listener
from playgoblin.errors import GoblinError

if TYPE_CHECKING:
    import psutil

START_UP_FACTOR = 6
"""Loading and drawing in software may take this many times the hang limit."""
POLL_S = 0.1
POLLS_A_CENSUS = 10
"""Listing a game's child processes is slow, so it is done once a second."""
MAX_OUTPUT_LINE_BYTES = 64 << 10
MAX_TAIL_LETTERS = 4096
GATHER_OUTPUT_S = 0.01
TRICKLE_BYTES = 0 if sys.platform == "win32" else 8 << 10
"""Less output than this is left to gather, since waking for each line costs more than many a game's frame.

A pipe on Windows holds so little that the game would have to wait.
"""


class GameProcess:
    def __init__(
        self,
        command: Sequence[str],
        env: Mapping[str, str],
        relay: Relay,
        *,
        hang_seconds: float,
        should_stop: Callable[[], bool],
        link: Listener | None = None,
        pass_fds: Sequence[int] = (),
    ) -> None:
        """Leaving the block ends the game, and raises OSError if its run could not be written."""
        self.hung_for = 0.0
        self.interrupted = False
        self.tail: deque[str] = deque(maxlen=40)
        self._children: set[psutil.Process] = set()
        self._relay = relay
        self._link = link
        self._failure: OSError | None = None
        self._is_over = threading.Event()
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
                pass_fds=pass_fds,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            raise GoblinError(f"cannot start {command[0]}: {error.strerror}") from None
        self._threads = [
            threading.Thread(target=self._guarded, args=[work], daemon=True)
            for work in (self._copy_output, self._watch)
        ]
        for thread in self._threads:
            thread.start()

    def is_running(self) -> bool:
        return self._process.poll() is None

    @property
    def code(self) -> int | None:
        return self._process.returncode

    def wait(self, seconds: float | None = None) -> None:
        """In short waits, since Windows holds Ctrl-C back until one ends."""
        deadline = time.monotonic() + (math.inf if seconds is None else seconds)
        copying, _ = self._threads
        while self.is_running() and time.monotonic() < deadline:
            if copying.is_alive():  # Its output ends with it. Popen's own wait sleeps for up to 50 ms.
                copying.join(POLL_S)
            else:
                with suppress(subprocess.TimeoutExpired):
                    self._process.wait(POLL_S)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._kill()
        self._process.wait()
        self._is_over.set()
        copying, watching = self._threads
        copying.join(2)  # A child that escaped may hold the output open.
        watching.join()
        if self._failure:
            raise self._failure
        self._check_room()
        self._relay.finish()

    def _kill(self) -> None:
        import psutil

        self._note_children()
        self._process.kill()
        for child in list(self._children):
            with suppress(psutil.Error):
                child.kill()

    def _note_children(self) -> None:
        """Once the game has died, nothing tells which processes it had started."""
        import psutil  # It is loaded while the game starts, and not before.

        if self.is_running():
            with suppress(psutil.Error):
                self._children.update(psutil.Process(self._process.pid).children(recursive=True))

    def _guarded(self, work: Callable[[], None]) -> None:
        try:
            work()
        except OSError as error:
            self._failure = error
            self._kill()

    def _copy_output(self) -> None:
        assert self._process.stdout
        with self._process.stdout as output:
            torn_line = b""
            while chunk := os.read(output.fileno(), MAX_OUTPUT_LINE_BYTES):
                *whole, torn_line = (torn_line + chunk).split(b"\n")
                lines = [line + b"\n" for line in whole]
                if len(torn_line) >= MAX_OUTPUT_LINE_BYTES:
                    lines, torn_line = [*lines, torn_line], b""
                self._keep_output(lines)
                if len(chunk) < TRICKLE_BYTES:
                    time.sleep(GATHER_OUTPUT_S)
            self._keep_output([torn_line] if torn_line else [])

    def _keep_output(self, lines: list[bytes]) -> None:
        texts = map(str.rstrip, self._relay.log(lines))
        self.tail.extend(text[:MAX_TAIL_LETTERS] for text in texts if text)

    def _watch(self) -> None:
        """Ends a game that has hung. Only the time in which it owes an answer counts, where it has a link.

        A writer flushes twice a game-second, so a log that stops growing is a game that stopped.
        """
        growths, silent = 0, 0.0
        last_awaited: int | None = 0
        for poll in takewhile(lambda _: not self._is_over.wait(POLL_S), count()):
            if poll % POLLS_A_CENSUS == 0:
                self._note_children()
            # Counted in polls, so that a laptop's sleep is not taken for a hang.
            silent += POLL_S
            if self._relay.pass_events_on():
                growths, silent = growths + 1, 0.0
            awaited = self._link.awaited if self._link else 0
            if awaited is None or awaited != last_awaited:
                silent = 0.0
            last_awaited = awaited
            self._check_room()
            is_slow_by_right = growths < 2 or self._relay.is_drawing
            if not self.is_running():
                return
            if self._should_stop():
                self.interrupted = True
                self._kill()
            elif silent > self._hang_seconds * (START_UP_FACTOR if is_slow_by_right else 1):
                self.hung_for = silent
                self._kill()

    def _check_room(self) -> None:
        if self._relay.is_out_of_room:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(self._relay.raw.parent))
        if self.code == -getattr(signal, "SIGXFSZ", math.inf):
            raise OSError(errno.EFBIG, os.strerror(errno.EFBIG), str(self._relay.raw))
