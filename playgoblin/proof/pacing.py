"""Stands between the pilot and the game, to film the last seconds or play them at real speed."""

import time
from collections.abc import Callable
from typing import Literal, cast

from msgspec.structs import replace

from playgoblin.protocol.messages import FilmFrame, Link, Reply, Request, Show, State, Step
from playgoblin.protocol.run import TAPE_FPS

Mode = Literal["fast", "real_speed", "film", "show"]

FILM_STRIDE = 6
MAX_FILM_FRAMES = 120
MAX_REAL_SPEED_S = 20.0


class PacedLink:
    """A link like the one that it wraps. The pilot's steps are the same whatever the mode."""

    def __init__(self, link: Link, mode: Mode, is_rolling: Callable[[int], bool]) -> None:
        self.supports = link.supports - {"steps"}  # It paces each step by itself.
        self.mode = mode
        self._link = link
        self._is_rolling = is_rolling
        self._state = link.first_state()
        self._filmed = 0
        self._slowed_s = 0.0

    def first_state(self) -> State:
        return self._state

    def ask(self, request: Request[Reply]) -> Reply:
        if not isinstance(request, Step):
            return self._link.ask(request)
        mode, began = self.mode if self._is_rolling(self._state.frame) else "fast", time.monotonic()
        if mode == "show":
            self.show()
        if mode == "film" and self._filmed < MAX_FILM_FRAMES and "film" in self.supports:
            self._film(request)
        else:
            self._state = self._link.ask(request)
        if mode == "real_speed" and self._slowed_s < MAX_REAL_SPEED_S:
            self._slowed_s += request.frames / TAPE_FPS
            time.sleep(max(0.0, began + request.frames / TAPE_FPS - time.monotonic()))
        return cast(Reply, self._state)

    def show(self) -> None:
        """From now on, the writer itself keeps to real time."""
        if self.mode == "show" and "show" in self.supports:
            self._link.ask(Show())
        self.mode = "fast"

    def _film(self, step: Step) -> None:
        while step.frames:
            frames = min(step.frames, FILM_STRIDE - self._state.frame % FILM_STRIDE)
            self._state, step = (
                self._link.ask(replace(step, frames=frames)),
                step.continued(step.frames - frames),
            )
            if self._state.frame % FILM_STRIDE == 0:
                self._filmed += 1
                self._link.ask(FilmFrame())
