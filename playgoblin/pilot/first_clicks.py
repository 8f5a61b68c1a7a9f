"""The buttons that a run clicked first, by which a later run finds them under another language's labels."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from playgoblin.analysis.derived.words import without_instance_ids
from playgoblin.protocol.events import CLICK_S, Click, Input
from playgoblin.protocol.messages import Button
from playgoblin.protocol.run import Run

MAX_CLICKS = 50
"""The start steps are a run's first clicks."""
INPUTS_A_CLICK = 6
"""The move of the pointer is among so many inputs before a press."""
ROUNDING_S = 0.01
"""Of the times in a log."""


class FirstClick(NamedTuple):
    path: str
    point: tuple[float, float]
    waited_s: float
    """Since the click before, or the start. The button was there within this time."""

    def is_on(self, button: Button) -> bool:
        """Whether it was certainly on that button, which takes a node that the game has named."""
        is_named = "@" not in self.path.rpartition("/")[2]
        return is_named and without_instance_ids(button.path) == without_instance_ids(self.path)

    def likeliest(self, buttons: Sequence[Button]) -> Button | None:
        """Finds the same node, or else the nearest as deep, since a node may be named after its label."""
        alike = (button for button in buttons if button.path.count("/") == self.path.count("/"))
        return min(
            alike,
            key=lambda button: (
                not self.is_on(button),
                button.path != self.path,
                math.dist(button.point, self.point),
            ),
            default=None,
        )


FirstClicks = dict[str, list[FirstClick]]
"""By the label, in lower case."""


def first_clicks(run: Run) -> FirstClicks:
    found: FirstClicks = {}
    last_t = 0.0
    for click in run.of(Click)[:MAX_CLICKS]:
        inputs = run.latest(Input, click.t - CLICK_S + ROUNDING_S, INPUTS_A_CLICK)
        if points := [event.data.pointer for event in inputs if event.data.pointer]:
            found.setdefault(click.detail.casefold(), []).append(
                FirstClick(click.data.path, points[-1], click.t - last_t)
            )
        last_t = click.t
    return found
