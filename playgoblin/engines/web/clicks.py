"""Works out which button each click was aimed at, and what changed afterwards."""

from collections.abc import Callable
from typing import Any

from playgoblin.protocol.events import CLICK_S, Click
from playgoblin.protocol.tape import to_frame

SETTLE_FRAMES = to_frame(CLICK_S)
HOVER_FRAMES = 3
MAX_CHANGES = 8

Snapshot = dict[str, Any]


class Clicks:
    def __init__(self, snapshot: Callable[[], Snapshot], write: Callable[[Click, str], None]) -> None:
        self.hover_frame = self.due_frame = -1
        self._snapshot = snapshot
        self._write = write
        self._hovering: Snapshot = {}
        self._before: Snapshot = {}
        self._restless: set[str] = set()
        self._aim: dict[str, Any] | None = None

    def tick(self, frame: int) -> None:
        if frame == self.due_frame:
            self._finish()
        if frame == self.hover_frame:
            self._hovering = self._snapshot()

    def on_pointing(self, frame: int) -> None:
        """Puts off the snapshot, so that what hovering changes is not held against the click."""
        self.hover_frame = frame + HOVER_FRAMES

    def on_pressing(self, frame: int, aim: dict[str, Any] | None) -> None:
        self._finish()
        if aim:
            self._aim, self._before, self.due_frame = aim, self._snapshot(), frame + SETTLE_FRAMES
            self._restless = _differences(self._hovering or self._before, self._before)

    def _finish(self) -> None:
        if aim := self._aim:
            self._aim, self._hovering = None, self._snapshot()
            changes = sorted(_differences(self._before, self._hovering) - self._restless)[:MAX_CHANGES]
            facts = {key: aim[key] for key in ("path", "wired", "taken_by", "behind_dialog")}
            self._write(
                Click(source=aim["path"] if aim["path"].startswith("#") else "", changes=changes, **facts),
                aim["label"],
            )


def _differences(before: Snapshot, after: Snapshot) -> set[str]:
    return {key for key in before.keys() | after.keys() if before.get(key) != after.get(key)}
