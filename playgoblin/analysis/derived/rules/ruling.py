"""What one run says about one rule."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from playgoblin.protocol.events import Event


@dataclass(frozen=True, kw_only=True)
class Breach:
    told: str
    """What the variables did, as a tester would say it."""
    events: Sequence[Event[Any]]
    t: float
    scene: str
    replayed_until: float
    """A replay gives the run's inputs up to then."""
    shows_by: float


@dataclass(kw_only=True)
class Ruling:
    breach: Breach | None = None
    """The first. The rest of the run is not judged."""
    chances: int = 0
    """How often the trigger happened, or the variables changed, up to the breach and with it."""
    held: int = 0
    """At how many of those the rule was seen to hold. For `sometimes`, 1 if it was met."""
    last_held: int = 0
    """The number of the last chance at which it held."""
    why_not: str = ""
    """Why it was never judged, if it was not."""
    nearest: tuple[float, str] | None = None
    """For a `sometimes` that was not met, its least distance, and the values then."""
    failure: str = ""
    """Why it cannot be worked out."""
