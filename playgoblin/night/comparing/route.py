"""A tape to play on both builds, with its start."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from playgoblin.night.comparing.edits import Edit
from playgoblin.protocol.events import Event, Learned
from playgoblin.protocol.run import Run
from playgoblin.protocol.start import Start
from playgoblin.protocol.tape import Tape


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
    """The frame in which each block of the new build first runs, as far as that is known."""
    first_met: Mapping[str, int] = field(default_factory=dict)
    """The same for each script and scene."""

    @classmethod
    def of(cls, run: Run) -> "Route":
        return cls(
            replace(Start.from_tape(run), tape=None),
            run.start.seed,
            Tape.of(run, run.seconds),
            run.start.drawn != "none",
            run.of(Learned),
        )

    def arrival_at(self, edit: Edit) -> int | None:
        """The frame in which its code first runs, or else its file is first met."""
        if not edit.is_code:
            return self.first_met.get(edit.file)
        return min((self.first_ran[block] for block in edit.new_blocks & self.first_ran.keys()), default=None)

    def with_tape(self, tape: Tape) -> "Route":
        return replace(self, tape=tape, first_ran={}, first_met={})
