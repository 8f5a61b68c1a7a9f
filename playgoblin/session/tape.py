"""Plays a tape over the link, and watches whether the path repeats."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

from msgspec.structs import replace

from playgoblin.protocol.events import CLICK, Input, Vec
from playgoblin.protocol.tape import Cue, Tape

if TYPE_CHECKING:
    from playgoblin.session.session import Session

DRIFT_M = 0.75
EXACT_M = 0.1


def play_tape(game: "Session", tape: Tape) -> Iterator[Literal["way", "test"]]:
    """Yields wherever the game has parted from the tape. Ends at a click that would hit something else."""
    held, clicked = Input(0), ""
    for frame in sorted({*tape.cues, *tape.path, *tape.test_path, tape.frames}):
        if frame > tape.frames:
            return
        game.repeat(held, frame - game.state.frame)
        held = Input(frame, held.hold, queued=held.queued)
        cue = tape.cues.get(frame, Cue())
        if cue.follow:
            game.follow(cue.follow)
        if cue.picture:
            game.picture()
        if cue.input:
            held = cue.input
        is_miss = cue.button and not held.pointer and game.screen().aimed_at != cue.button
        if is_miss and tape.skips_misses:
            held = replace(held, hold=[name for name in held.hold if name != CLICK])
        elif is_miss:
            # A last button that is gone after its first click has worked, and that is no drift.
            later = {other.button for at, other in tape.cues.items() if at >= frame and other.button}
            if later != {clicked} or frame <= max(tape.path, default=0):
                yield "way"
            return
        clicked = cue.button or clicked
        if frame in tape.path and not _is_at(game, *tape.path[frame], DRIFT_M):
            yield "way"
        if frame in tape.test_path and not _is_at(game, *tape.test_path[frame], EXACT_M):
            yield "test"


def _is_at(game: "Session", scene: str, place: Vec, within_m: float) -> bool:
    position = game.player_position()
    return game.state.scene == scene and position is not None and math.dist(position, place) <= within_m
