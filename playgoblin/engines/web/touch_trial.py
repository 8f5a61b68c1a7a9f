"""Finds a game that only a keyboard can play.

Time and chance are ours, so the same seconds can be played three times: untouched, with keys, and with
fingers. If the keys change what is seen and no finger does, a phone's owner can only watch.
"""

import re
from collections.abc import Callable
from itertools import product

from playgoblin.engines.web.hands import Hands
from playgoblin.engines.web.tab import Tab

KEYS = ("Right", "Down", "Left", "Up", "D", "S", "A", "W", "Space")
MAX_MENUS = 3
MAX_BUTTONS = 8
BEAT_FRAMES = 8
TAP_PLACES = (0.3, 1, 1.7)
"""Near each edge and in the middle, in half screens."""

_ONWARD = re.compile(r"\b(start|play|new game|begin|continue)\b", re.IGNORECASE)

Point = tuple[float, float]


class _ShortPlay:
    def __init__(self, tab: Tab) -> None:
        self.tab, self.hands, self._frame = tab, Hands(tab), 0
        self.middle = (tab.size["width"] / 2, tab.size["height"] / 2)
        self.wait(60)
        clicked: set[str] = set()
        for _ in range(MAX_MENUS):
            safe = [b for b in tab.ask("buttons") if not b["harm"] and b["path"] not in clicked]
            button = next((b for b in safe if _ONWARD.search(b["label"])), None)
            clicked |= {button["path"]} if button else set()
            point = button["point"] if button else self.middle
            self.stroke(point, point)
            self.wait(30)

    def wait(self, frames: int) -> None:
        end = self._frame + frames
        while self._frame < end:
            self._frame += len(self.tab.step(self._frame, end - self._frame).frames)

    def stroke(self, start: Point, end: Point) -> object:
        self.hands.move(*start)
        self.hands.hold(["mouse:left"])
        self.wait(BEAT_FRAMES // 2)
        if end != start:
            self.hands.move((start[0] + end[0]) / 2, (start[1] + end[1]) / 2)
            self.hands.move(*end)
        return self.press("mouse:left", BEAT_FRAMES // 2)

    def press(self, name: str = "", frames: int = BEAT_FRAMES) -> object:
        """Returns what is seen afterwards."""
        self.hands.hold([name] if name else [])
        self.wait(frames)
        self.hands.hold([])
        self.wait(BEAT_FRAMES)
        seen = self.tab.ask("snapshot")
        return [value for key, value in seen.items() if key.startswith("control")], self.tab.ask("sample")

    def strokes(self) -> list[tuple[Point, Point]]:
        (x, y), shares = self.middle, TAP_PLACES
        swipes = [((x, y), (x + dx, y + dy)) for dx, dy in ((120, 0), (0, 120), (-120, 0), (0, -120))]
        taps = [(x * across, y * down) for across, down in product(shares, shares)]
        buttons = [tuple(b["point"]) for b in self.tab.ask("buttons") if not b["harm"]][:MAX_BUTTONS]
        return [*swipes, *((point, point) for point in taps), *((point, point) for point in buttons)]


def needs_a_keyboard(open_tab: Callable[[], Tab]) -> bool:
    def play(act: Callable[[_ShortPlay], list[object]]) -> list[object]:
        tab = open_tab()
        try:
            return act(_ShortPlay(tab))
        finally:
            tab.close()

    touched = play(lambda game: [game.stroke(*stroke) for stroke in game.strokes()])
    # An untouched game that comes out the same also shows that the game repeats itself.
    idle = play(lambda game: [game.press() for _ in touched])
    return (
        touched == idle and play(lambda game: [game.press(f"key:{key}") for key in KEYS]) != idle[: len(KEYS)]
    )
