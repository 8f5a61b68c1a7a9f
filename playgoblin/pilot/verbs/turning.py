"""Turns a 3D view with the mouse, and watches the camera to see how far."""

import math
from collections.abc import Callable

from playgoblin.errors import StepError
from playgoblin.pilot.verbs.aiming import point_on
from playgoblin.pilot.verbs.giving import give
from playgoblin.protocol.messages import Match, Pose
from playgoblin.session.looking import bearing
from playgoblin.session.session import Session

TRIAL_COUNTS = 20
STROKE_S = 0.1
"""After each motion of the mouse, for a camera that follows smoothly."""
TURNED_RAD = 0.002
"""A camera that turns less has only swayed."""
ON_TARGET_RAD = 0.01
LONGEST_STROKE_RAD = 1.0
MAX_STROKES = 30
SEARCHING_TILTS = (0.7,) * 4 + (-0.7,) * 5
"""In radians, for a thing that is above or below the view: all the way up, and then all the way down."""
HALF_VIEW_RAD = 0.6
"""About the angle from the middle of a usual view to its top. Later strokes make up for the error."""


class Turning:
    def __init__(self, game: Session) -> None:
        self._game = game
        self._rad_per_count = 0.0

    def turn(self, right_rad: float, up_rad: float) -> None:
        for _ in range(MAX_STROKES):
            if abs(right_rad) < ON_TARGET_RAD and self._rad_per_count:
                break
            right_rad -= self._stroke(right_rad, 0)
        if up_rad:
            self._stroke(0, up_rad)

    def face(self, where: Callable[[], Match]) -> None:
        """Turns until the thing is in the middle of the view, or as near to that as the view goes."""
        tilts, last_off = list(SEARCHING_TILTS), None
        for _ in range(MAX_STROKES):
            thing, camera = where(), self._camera()
            assert thing.pos
            right, up = bearing(self._game, camera.pos, thing.pos), 0.0
            if thing.rect:
                middle = self._game.screen().size[1] / 2
                up = HALF_VIEW_RAD * (middle - point_on(thing)[1]) / middle
                if max(abs(right), abs(up)) < ON_TARGET_RAD or (right, up) == last_off:
                    return
            elif abs(right) < HALF_VIEW_RAD and tilts:
                # No state tells how the camera is tilted, so it looks the likelier way first.
                up = tilts.pop(0) if thing.pos[1] > camera.pos[1] else -tilts.pop(0)
            elif abs(right) < ON_TARGET_RAD:
                return  # The view does not tilt so far.
            last_off = right, up
            self._stroke(right, up)

    def _stroke(self, right_rad: float, up_rad: float) -> float:
        """Moves the mouse once, and returns how far the view has turned right. The first is a trial."""
        if self._rad_per_count:
            right_rad = max(-LONGEST_STROKE_RAD, min(LONGEST_STROKE_RAD, right_rad))
            return self._move(right_rad / self._rad_per_count, -up_rad / abs(self._rad_per_count))
        turned = self._move(TRIAL_COUNTS, 0)
        if abs(turned) < TURNED_RAD:
            why = "" if self._game.state.captured else ", and the game does not hold the mouse"
            raise StepError(f"moving the mouse does not turn the view{why}")
        self._rad_per_count = turned / TRIAL_COUNTS
        return turned

    def _move(self, right_counts: float, down_counts: float) -> float:
        before = self._camera().heading
        give(self._game, (), STROKE_S, look=(round(right_counts), round(down_counts)))
        turned = math.remainder(self._camera().heading - before, math.tau)
        return -turned if self._game.state.left_handed else turned

    def _camera(self) -> Pose:
        if self._game.state.camera is None:
            raise StepError("there is no 3D camera to turn")
        return self._game.state.camera
