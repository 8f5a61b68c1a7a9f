"""Gives the input that a step names. It goes round the pilot's gate, as a tape does."""

from collections.abc import Sequence

from playgoblin.protocol.events import Input
from playgoblin.protocol.messages import Flat
from playgoblin.protocol.run import TAPE_FPS
from playgoblin.protocol.tape import to_frame
from playgoblin.session.session import Session

FRAME_S = 1 / TAPE_FPS


def give(
    game: Session,
    inputs: Sequence[str],
    seconds: float,
    *,
    pointer: Flat | None = None,
    look: Flat | None = None,
) -> None:
    """Holds these inputs and no others, for one frame at least."""
    game.repeat(Input(0, list(inputs), look, pointer), max(1, to_frame(seconds)))
