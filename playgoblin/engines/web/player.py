"""Follows the player that a hook tells of, or a body that a framework draws."""

import math
from collections.abc import Callable

import msgspec

from playgoblin.engines.web.tab import FollowedPlace, Tab
from playgoblin.protocol.events import Data, PlayerFound, PlayerLost, Pos, Space, Vec
from playgoblin.protocol.messages import Body, Follow, Target

SAMPLE_FRAMES = 15

Write = Callable[[Data, str, Vec | None], None]


class Player:
    def __init__(self, tab: Tab, write: Write, px_per_m: float) -> None:
        self.pos: Vec | None = None
        self.space: Space = "2d"
        self.grounded = True
        self.found: PlayerFound | None = None
        """How it is followed, or was before it vanished."""
        self._tab, self._write = tab, write
        self._px_per_m = px_per_m
        self._is_announced = False
        self._rise = 0.0

    @property
    def place(self) -> Vec | None:
        return self.pos if self._is_announced else None

    def bodies(self) -> list[Body]:
        """Those that may be the player."""
        found = ((path, self.in_metres(pos), hints) for path, pos, hints in self._tab.ask("bodies"))
        return [Body(path, space, pos, hints=hints) for path, (pos, space), hints in found]

    def others(self) -> list[Target]:
        """The bodies that it could walk up to."""
        found = self._tab.ask("otherBodies") if self.place else []
        return [Target(path, kind, "body", pos=self.in_metres(pos)[0]) for path, kind, pos in found]

    def follow(self, frame: int, request: Follow) -> bool:
        if request.path != self._tab.followed or self.pos is None:
            place = msgspec.convert(self._tab.ask("place", request.path), FollowedPlace)
            if place.pos is None:
                return False
            self._tab.followed, self._is_announced, self.pos = request.path, False, None
            self._read(place)
        self._announce(frame, gravity=request.gravity, guessed=request.guessed)
        return True

    def _announce(self, frame: int, *, gravity: bool, guessed: bool) -> None:
        known = self._is_announced and self.found and (self.found.gravity, self.found.guessed)
        if self.pos and known != (gravity, guessed):
            self.found, self._is_announced = PlayerFound(frame, self.space, gravity, guessed=guessed), True
            self.grounded |= not gravity
            self._write(self.found, self._tab.followed, self.pos)

    def observe(self, frame: int, sample: FollowedPlace, *, is_new_scene: bool) -> None:
        before, was_grounded = self.pos, self.grounded
        self._read(sample)
        if self._is_announced and (self.pos is None or is_new_scene):
            self._is_announced, before = False, None
            self._write(PlayerLost(), "", None)
        if self.found:
            self._announce(frame, gravity=self.found.gravity, guessed=self.found.guessed)
        if self.place and before and was_grounded and not self.grounded:
            self._write(Pos(grounded=True), "", before)  # The last ground is where a fall is reported.
        if self.place and (frame % SAMPLE_FRAMES == 0 or (self.grounded and not was_grounded)):
            self._write(Pos(grounded=self.grounded), "", self.pos)

    def _read(self, sample: FollowedPlace) -> None:
        before = self.pos
        self.pos, self.space = self.in_metres(sample.pos) if sample.pos else (None, self.space)
        rise, self._rise = self._rise, self.pos[1] - before[1] if self.pos and before else 0
        # Where the game does not say, a body stands if it has kept its height for two frames.
        stands = math.hypot(rise, self._rise) < 0.002 if sample.grounded is None else sample.grounded
        self.grounded = stands or (self.found is not None and not self.found.gravity)

    def in_metres(self, pos: list[float]) -> tuple[Vec, Space]:
        """Two numbers are pixels with Y down, and three are metres with Y up."""
        if len(pos) == 2:
            return (round(pos[0] / self._px_per_m, 3), round(-pos[1] / self._px_per_m, 3), 0), "2d"
        return (round(pos[0], 3), round(pos[1], 3), round(pos[2], 3)), "3d"
