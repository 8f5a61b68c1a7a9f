"""What a check is, and what it returns."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from playgoblin.analysis.derived.aim import Aim, approach_to
from playgoblin.config import Config, Severity
from playgoblin.protocol.events import CLICK_S, Click, Data, Event, Vec
from playgoblin.protocol.excerpts import Excerpt
from playgoblin.protocol.run import Run
from playgoblin.protocol.traces import Frame

SEVERITIES: tuple[Severity, ...] = ("critical", "high", "medium", "low")
CLICKED_WITHIN_S = 1.5
TAPE_SLACK_S = 0.25
"""A fault may come this long before or after the sample that shows it."""
CLICK_SLACK_S = 0.1
"""A click may be logged this much later than is usual."""


class Twin(NamedTuple):
    """An earlier moment of the same run, which ought to look the same. It is filmed beside the fault."""

    t: float
    caption: str


class Sighting(Struct, kw_only=True):
    """One fault, seen in one run. Merging makes findings of these.

    Public are `severity`, `title`, `detail`, `events`, `position`, `key` and `proven`.
    """

    severity: Severity
    title: str
    detail: str
    events: Sequence[Event[Any]]
    """The evidence. The first gives the sighting its time and scene."""
    position: Vec | None = None
    began: float | None = None
    """When the player got into it, where that was well before the evidence."""
    tested: tuple[float, float] | None = None
    """Where it is what followed its moment: until when the inputs count, and by when it has shown."""
    told_on_s: float = 0
    """The steps go on for so long after its moment, where a later press may be what does it."""
    twin: Twin | None = None
    key: str = ""
    """Sightings with the same key are one finding. Without a key, those at one place are."""
    variant: str = ""
    """Keeps findings apart like the key, but is no part of their id: a line number, say."""
    radius_m: float = 0
    """How far the place reaches, where that is more than the merge radius."""
    proven: bool = False
    proven_by_repeats: int = 0
    """So many occurrences confirm it. With 0, repeating proves nothing."""
    proven_by_replays: bool = False
    """The only doubt is whether the game caused it, which replays that repeat it settle."""
    count: int = 1
    pictures: Sequence[str] = ()
    stack: Sequence[str] = ()
    source: Excerpt | None = None
    log: Sequence[str] = ()
    bot_fault: bool = False
    scene: str = ""
    """Where that is not the first evidence's."""
    is_at_a_moment: bool = True
    """Otherwise the run's pictures and inputs have nothing to do with it."""
    cause: str = ""
    """Findings with the same cause are one, such as those of one missing file."""
    follows_from: Sequence[str] = ()
    """Causes that it joins if another sighting names them."""
    other_causes: Sequence[str] = ()
    """More names by which others may join it."""
    effect_of: tuple[str, str] | None = None
    """The key and variant of a sighting in the same run that brought it about."""
    place: Frame | None = None
    """In the code, where that is a part of its key."""
    other_keys: Sequence[str] = ()
    """Those that it has if it is placed elsewhere on its stack."""

    def __post_init__(self) -> None:
        if self.severity not in SEVERITIES:
            raise ValueError(f"the severity {self.severity!r} is none of {', '.join(SEVERITIES)}")
        if not self.events:
            raise ValueError("a sighting needs an event as its evidence")

    @property
    def moment(self) -> float:
        return self.events[0].t if self.began is None else self.began


@dataclass(frozen=True)
class Need:
    """An input without which a check could not fail."""

    name: str
    is_met: Callable[[Run], bool]


def where_it_showed(run: Run, sighting: Sighting, run_on_s: float = TAPE_SLACK_S) -> Aim:
    """The usual aim: the place of the first evidence, or the button that was clicked just before."""
    t = sighting.events[0].t
    clicks = run.between(Click, t + CLICK_S - CLICKED_WITHIN_S, t + CLICK_S + CLICK_SLACK_S)
    approach, subject = (
        approach_to(run, t, sighting.position or run.position_at(t)),
        clicks[-1].data.path if clicks else "",
    )
    probe = "button" if clicks else "wait"
    return Aim(
        probe=probe,
        t=t,
        approach=approach,
        tape_end=t + run_on_s,
        sure_until=t - TAPE_SLACK_S,
        subject=subject,
    )


@dataclass(frozen=True, kw_only=True)
class ReplayPolicy:
    """How a check's findings are replayed and verified."""

    aim: Callable[[Run, Sighting], Aim] = where_it_showed
    shorten: Literal["by cuts", "by route", "never"] = "by cuts"
    """Never, for what only means something against the rest of its run."""
    real_speed: bool = False
    """For a fault that rests on waiting, which fast-forward could fake."""
    linger_s: float = 1.0
    needs_pictures: bool = False
    needs_variables: bool = False
    needs_proof_again: bool = False
    """An unproven sighting in a replay does not count as the proven finding."""
    is_retested: bool = False
    """No tape shows it, so `verify` has a test of its own for it, and the night does not replay it."""
    stands_on_its_log: bool = False
    """It stays confirmed though no replay repeats it."""
    why_untested: Callable[[str, Run, Run, Config], str] = lambda key, faulty, replay, config: ""
    """Says why a replay gave the sighting with that key no chance to show, if it gave none."""


@dataclass(frozen=True)
class Check:
    """Finds one type of fault in a run. Public are `id`, `name` and `find`."""

    id: str
    name: str
    find: Callable[[Run, Config], Iterable[Sighting]]
    needs: tuple[Need, ...] = ()
    is_wanted: Callable[[Config], bool] = lambda config: True
    """Where it is not, and no run has what it needs, it is left out and not listed as skipped."""
    is_free_for: Callable[[Run], bool] = lambda run: False
    """Runs that it can judge though it has no needs and is not wanted."""
    is_once_a_night: bool = False
    """One run holds what it needs for all."""
    is_a_law: bool = False
    """One run that meets its needs is enough. It is listed as skipped only if the night tested the laws."""
    replay: ReplayPolicy | None = ReplayPolicy()
    """None where no replay could settle it."""


def recorded(name: str, *kinds: type[Data]) -> Need:
    """Returns a need that a run meets if its writer records any of these event types."""
    return Need(name, lambda run: any(run.records(kind) for kind in kinds))


def positions_or(*kinds: type[Data]) -> Need:
    return Need("player positions", lambda run: len(run.track) > 0 or any(run.of(kind) for kind in kinds))


PICTURES = Need("pictures", lambda run: bool(run.pictures))
