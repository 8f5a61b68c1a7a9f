"""Real key, mouse and touch input for a page."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from playwright.sync_api import Error

from playgoblin.engines.web.tab import Tab

WHEEL_PX = 120
_KEYS = {"Left": "ArrowLeft", "Right": "ArrowRight", "Up": "ArrowUp", "Down": "ArrowDown", "Ctrl": "Control"}
_BUTTONS: dict[str, Literal["left", "right", "middle"]] = {
    "left": "left",
    "right": "right",
    "middle": "middle",
}


class Hands:
    """On a phone, the left button is a finger."""

    def __init__(self, tab: Tab) -> None:
        self.held: Sequence[str] = ()
        self.pointer: tuple[float, float] = (0, 0)
        self._tab = tab

    def move(self, x: float, y: float) -> None:
        self.pointer = (x, y)
        if not self._tab.is_phone:
            self._tab.page.mouse.move(x, y)
        elif "mouse:left" in self.held:
            self._touch("touchMove")

    def hold(self, inputs: Sequence[str]) -> None:
        for name in (name for name in self.held if name not in inputs):
            self._switch(name, down=False)
        for name in (name for name in inputs if name not in self.held):
            self._switch(name, down=True)
        self.held = inputs

    def _switch(self, name: str, *, down: bool) -> None:
        device, _, which = name.partition(":")
        keyboard, mouse = self._tab.page.keyboard, self._tab.page.mouse
        if device == "char":
            if down:
                keyboard.type(which)
        elif device == "key":
            which = which.rpartition("+")[2] or which  # Its modifiers are held as keys of their own.
            key = _KEYS.get(which, which.lower() if len(which) == 1 else which)
            with suppress(Error):  # A key that the browser does not have.
                (keyboard.down if down else keyboard.up)(key)
        elif self._tab.is_phone and name == "mouse:left":
            self._touch("touchStart" if down else "touchEnd")
        elif name == "mouse:double":
            (mouse.down if down else mouse.up)(click_count=2)
        elif device == "mouse" and which in _BUTTONS:
            (mouse.down if down else mouse.up)(button=_BUTTONS[which])
        elif down and which.startswith("wheel"):
            mouse.wheel(0, WHEEL_PX if which == "wheel_down" else -WHEEL_PX)
            self._tab.ask("waitForScrolling")

    def _touch(self, kind: str) -> None:
        points = [] if kind == "touchEnd" else [{"x": self.pointer[0], "y": self.pointer[1]}]
        self._tab.devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
