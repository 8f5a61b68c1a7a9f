"""The presses that may have led to a parting, and the tape that tries one of them."""

from typing import NamedTuple

from playgoblin.night.comparing.scanning import LEAST_GAP_FRAMES, Parting
from playgoblin.protocol.events import Input
from playgoblin.protocol.run import TAPE_FPS
from playgoblin.protocol.tape import Cue, Tape

EFFECT_WITHIN_FRAMES = 2 * TAPE_FPS
WATCHED_FRAMES = 3 * TAPE_FPS
"""After each of the two presses."""


class Press(NamedTuple):
    input: str
    frame: int
    released: int


def presses_before(parting: Parting) -> list[Press]:
    """Gives one of each input, the latest first and the moves last.

    Of those since the reading before the parting it is the first, since the others follow the difference.
    """
    down: dict[str, int] = {}
    presses: dict[str, Press] = {}
    for frame, given in [*_inputs(parting.route.tape, parting.frame), (parting.frame, Input(0))]:
        for name in [name for name in down if name not in given.hold]:
            began = down.pop(name)
            is_recent = frame >= parting.last_frame - EFFECT_WITHIN_FRAMES
            if is_recent and not (name in presses and presses[name].released >= parting.last_frame):
                presses[name] = Press(name, began, frame)
        down |= {name: frame for name in given.hold if name not in down}
    moves = {name for learned in parting.route.controls for name in learned.data.moves.values()}
    return sorted(presses.values(), key=lambda press: (press.input in moves, -press.frame))


def repeated(tape: Tape, press: Press, end: int) -> Tape:
    """Follows the tape up to `end`, waits, and presses again, with the same other inputs and pointer.

    The second press tells an input that is lost from one that has to wait longer than it did.
    """
    inputs = [given for _, given in _inputs(tape, press.frame + 1)]
    others = [name for name in inputs[-1].hold if name != press.input]
    pointer = next((given.pointer for given in reversed(inputs) if given.pointer), None)
    again = end + WATCHED_FRAMES
    released = again + max(LEAST_GAP_FRAMES, press.released - press.frame)
    added = Input(end, others, pointer=pointer), Input(again, [*others, press.input]), Input(released, others)
    cues = tape.until(end).cues | {given.frame: Cue(given) for given in added}
    return Tape(cues, released + WATCHED_FRAMES)


def _inputs(tape: Tape, end: int) -> list[tuple[int, Input]]:
    return [(frame, cue.input) for frame, cue in sorted(tape.cues.items()) if cue.input and frame < end]
