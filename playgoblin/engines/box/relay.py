"""Carries what a game writes from a passing folder into its run folder, scrubbed on the way."""

import shutil
import threading
from collections.abc import Sequence
from pathlib import Path

from playgoblin.protocol.files import CODE, ENGINE_LOG, EVENTS, SUMMARY, copy_plain_files, is_own_file
from playgoblin.protocol.lines import MAX_LINE_BYTES
from playgoblin.protocol.secrets import Scrubber

MAX_LOG_BYTES = 5 << 20
LEAST_FREE_BYTES = 1 << 20
DRAWING = ".drawing"
"""A writer keeps this file in its folder while it draws a picture."""


class Relay:
    def __init__(self, raw: Path, folder: Path, scrubber: Scrubber) -> None:
        self.raw = raw
        """The writer's `out`."""
        self.folder = folder
        self._scrubber = scrubber
        self._read_bytes = self._logged_bytes = 0
        self._torn_line = b""
        self._passing_on = threading.Lock()

    @property
    def is_drawing(self) -> bool:
        return (self.raw / DRAWING).exists()

    @property
    def is_out_of_room(self) -> bool:
        """A game on a full disk writes nothing, or fails to save, and neither is its fault."""
        return shutil.disk_usage(self.raw.parent).free < LEAST_FREE_BYTES

    def pass_events_on(self) -> bool:
        """Returns whether the writer has written since the last call. A line waits until it is whole."""
        with self._passing_on:  # Both the launch's watcher and whoever drives the game ask for this.
            return self._pass_events_on()

    def _pass_events_on(self) -> bool:
        if not is_own_file(self.raw, EVENTS) or (self.raw / EVENTS).stat().st_size <= self._read_bytes:
            return False
        with (self.raw / EVENTS).open("rb") as source, (self.folder / EVENTS).open("ab") as target:
            source.seek(self._read_bytes)
            while chunk := source.read(MAX_LINE_BYTES):
                *lines, self._torn_line = (self._torn_line + chunk).split(b"\n")
                target.writelines(self._scrubber.event(line) + b"\n" for line in lines)
            self._read_bytes = source.tell()
        return True

    def log(self, lines: Sequence[bytes]) -> list[str]:
        """Keeps lines of the process's output, and returns them as they were kept."""
        texts = [self._scrubber.text(line.decode("utf-8", "replace")) for line in lines]
        if texts and self._logged_bytes < MAX_LOG_BYTES:
            with (self.folder / ENGINE_LOG).open("ab") as log:
                self._logged_bytes += log.write("".join(texts).encode())
        return texts

    def finish(self) -> None:
        """Once the writer is gone. Its pictures come as they are."""
        self.pass_events_on()
        for path in self.raw.iterdir() if self.raw.is_dir() else ():
            if path.is_dir() and not path.is_symlink():
                copy_plain_files(path, self.folder / path.name)
        for name in (SUMMARY, CODE):
            if is_own_file(self.raw, name):
                (self.folder / name).write_bytes(self._scrubber.data("", (self.raw / name).read_bytes()))
