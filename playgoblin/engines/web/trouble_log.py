"""Writes a page's trouble into the run, and keeps a storm of it short."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable

import msgspec

from playgoblin.protocol.events import CallBlocked, Data, Error

MAX_KINDS_OF_ERROR = 500
MAX_BLOCKED_FRAMES = 1000
MAX_HOSTS_A_FRAME = 5
MAX_ADDRESSES = 50
AFTERMATH_FRAMES = 3
"""The analysis holds a blocked call responsible for the errors of so many frames."""

Key = tuple[str, str, int]


class TroubleLog:
    def __init__(self, write: Callable[[Data, str], None], on_new_error: Callable[[], None]) -> None:
        self._write, self._on_new_error = write, on_new_error
        self._errors: dict[Key, tuple[Error, str]] = {}
        self._repeats: Counter[Key] = Counter()
        self._blocked_frames = 0
        self._last_blocked_frame = -math.inf
        self._hosts: list[str] = []
        """Those of that frame."""
        self._addresses: set[str] = set()

    def is_aftermath(self, frame: int) -> bool:
        return frame - self._last_blocked_frame <= AFTERMATH_FRAMES

    def add(self, frame: int, news: Iterable[tuple[Data, str]]) -> None:
        for data, detail in news:
            if isinstance(data, Error):
                self._add_error(frame, data, detail)
            elif isinstance(data, CallBlocked):
                self._add_blocked(frame, data.address, detail)
            else:
                self._write(data, detail)

    def write_repeats(self) -> None:
        for key, count in self._repeats.items():
            data, detail = self._errors[key]
            self._write(msgspec.structs.replace(data, count=count), detail)
        self._repeats.clear()

    def _add_blocked(self, frame: int, address: str, host: str) -> None:
        if frame != self._last_blocked_frame:
            self._last_blocked_frame, self._hosts = frame, []
            self._blocked_frames += 1
        if is_new_host := host not in self._hosts and len(self._hosts) < MAX_HOSTS_A_FRAME:
            self._hosts.append(host)
        if (
            is_new_address := address
            and address not in self._addresses
            and len(self._addresses) < MAX_ADDRESSES
        ):
            self._addresses.add(address)
        if is_new_address or (is_new_host and self._blocked_frames <= MAX_BLOCKED_FRAMES):
            self.write_repeats()  # They came before it.
            self._write(CallBlocked(address if is_new_address else ""), host)

    def _add_error(self, frame: int, data: Error, detail: str) -> None:
        """Writes a new error at once, and its repeats as counts. None is parted from a blocked call."""
        key = (re.sub(r"\d", "", detail), data.file, data.line)
        has_unwritten_cause = self.is_aftermath(frame) and self._blocked_frames > MAX_BLOCKED_FRAMES
        if key in self._errors:
            if not has_unwritten_cause:
                self._repeats[key] += 1
        elif len(self._errors) < MAX_KINDS_OF_ERROR:
            self._errors[key] = (data, detail)
            if has_unwritten_cause:
                self._write(CallBlocked(), self._hosts[-1])
            self._write(data, detail)
            self._on_new_error()
