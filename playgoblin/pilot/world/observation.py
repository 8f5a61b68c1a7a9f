"""What the game shows now, and what is known of that. Skills make their offers from it alone."""

import math
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass

from playgoblin.analysis.derived.features import wording
from playgoblin.pilot.navigation.terrain import Spot
from playgoblin.pilot.world.actions import Actions
from playgoblin.pilot.world.sight import Sight
from playgoblin.protocol.events import Vec
from playgoblin.protocol.messages import Body, Button, Target


@dataclass(frozen=True, kw_only=True)
class Menu:
    """The buttons on screen that may be clicked, and what earlier clicks have shown of them, by name."""

    clickable: Mapping[str, Button]
    untried: Sequence[str]
    opening: Set[str]
    """Those that have opened another screen."""
    presses: Mapping[str, int]
    toward_untried: Button | None
    """The first on the shortest way to another screen that has an untried button."""
    opened_by: Sequence[str]
    """The buttons of other screens that have led here."""
    last_pressed: str
    has_stayed: bool
    """That press was made on this screen."""


@dataclass(frozen=True, kw_only=True)
class Footing:
    """Where the steered body stands, and how far its level has been explored."""

    pos: Vec
    width: float
    height: float
    is_in_flight: bool
    is_out_of_bounds: bool
    to_a_hazard_m: float
    pushed_s: float
    """For how long it has been steered without moving."""
    progress_t: float
    """When it last stood somewhere new to this lap."""
    stood: Sequence[tuple[float, Vec]]
    """When and where, since it was last put somewhere."""
    region: Sequence[Spot] | None
    """All that it can reach, if the last search found nothing new in that."""
    cell_m: float
    is_level_known: bool
    has_ground_left: bool
    rubbing_s: float
    """The time that this lap has spent at walls since its ground was done."""
    overhangs: int
    has_untried_holes: bool


@dataclass(frozen=True, kw_only=True)
class Progress:
    """What the run has come to so far."""

    novelty: float
    has_played: bool
    has_driven: bool
    saw_a_character: bool
    has_a_walker: bool
    has_been_answered: bool
    """Whether the game has been seen to answer any input."""
    has_seen_its_text_go: bool
    """A text on this screen has gone once before, so the game has got past it."""
    has_untried_in_pause_menu: bool


@dataclass(frozen=True, kw_only=True)
class Observation:
    t: float
    scene: str
    loads: int
    paused: bool
    in_play: bool
    """The writer follows a body, and the game is not paused."""
    focus: str
    """The path of the button that has it."""
    sight: Sight
    dull_s: float
    """The time spent on this screen since it last brought anything."""
    shown_since: Mapping[str, float]
    """When each wording on screen came up."""
    menu: Menu
    actions: Actions
    targets: Sequence[Target]
    """Things to touch. While the body is steered, they may be a moment old."""
    listeners: Sequence[Target]
    """What listens to the pointer, besides buttons."""
    bodies: Sequence[Body]
    """The likeliest player first. Listed only while one is sought, or a vehicle may be."""
    seeks_a_player: bool
    may_drive: bool
    """No body is steered, and the one that was tried in this scene did not walk."""
    footing: Footing | None
    """None unless a body whose controls are known is in play."""
    out_of_control_s: float
    progress: Progress

    @property
    def in_control(self) -> bool:
        return self.footing is not None

    @property
    def is_playing(self) -> bool:
        """Whether this looks like play: a body is steered, or a game with none has answered and runs."""
        progress = self.progress
        return self.in_control or (progress.has_been_answered and not (progress.has_played or self.paused))

    @property
    def is_bare(self) -> bool:
        """Whether there is neither a body to steer nor a button."""
        return not (self.in_control or self.sight.buttons)

    @property
    def place(self) -> str:
        """What the scheduler keeps its records by: the scene while in control, and else the screen."""
        return self.scene if self.in_control else self.sight.signature

    def texts_since(self, t: float) -> list[str]:
        return texts_since(self.sight, self.shown_since, t)


def texts_since(sight: Sight, shown_since: Mapping[str, float], t: float) -> list[str]:
    return [text for text in sight.screen.texts if shown_since.get(wording(text), -math.inf) >= t]
