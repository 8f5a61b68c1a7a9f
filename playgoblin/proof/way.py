"""What the passes that shorten a tape need to know, whatever it is a way to."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from playgoblin.analysis.derived.game_events import own_play_began
from playgoblin.protocol.run import Run
from playgoblin.protocol.tape import Tape, to_frame


class Way(Protocol):
    """A run that shows something, such as a finding or a difference, and the tape that leads there."""

    @property
    def run(self) -> Run: ...

    @property
    def tape(self) -> Tape: ...

    @property
    def moment(self) -> float: ...

    @property
    def told_until(self) -> float:
        """The steps are those up to then."""


SomeWay = TypeVar("SomeWay", bound=Way)

Attempt = Callable[[SomeWay, Tape], SomeWay | None]
"""Plays another tape in place of a way's own. Gives the way that it is, if it still shows the same."""


def entered_frame(run: Run, moment: float) -> int:
    """From when the run's own pilot played in that moment's scene. Before may lie a door or a puzzle."""
    return to_frame(min(moment, max(run.visits[run.visit_at(moment)].t + 0.5, own_play_began(run))))
