"""A tape to play on both builds, with its start."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from playgoblin.protocol.events import CodeReached, Event, Learned
from playgoblin.protocol.run import TAPE_FPS, Run
from playgoblin.protocol.start import Start
from playgoblin.protocol.tape import Tape, to_frame


@dataclass(frozen=True)
class Route:
    start: Start
    """It has no tape of its own."""
    seed: int
    tape: Tape
    was_drawn: bool = False
    controls: Sequence[Event[Learned]] = ()
    """What the pilot had learned, by which the steps tell a walk from other presses."""
    first_ran: Mapping[int, int] = field(default_factory=dict)
    """The frame in which each block of the new build first ran. Empty if another build played the tape."""

    @classmethod
    def of(cls, run: Run, frames: int | None = None, *, is_of_the_new_build: bool = False) -> "Route":
        reached = run.of(CodeReached) if is_of_the_new_build else ()
        return cls(
            replace(Start.from_tape(run), tape=None),
            run.start.seed,
            Tape.of(run, run.seconds if frames is None else frames / TAPE_FPS),
            run.start.drawn != "none",
            run.of(Learned),
            {block: to_frame(event.t) for event in reached for block in event.data.blocks},
        )

    def with_tape(self, tape: Tape) -> "Route":
        return replace(self, tape=tape, first_ran={})
