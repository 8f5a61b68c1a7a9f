"""The game's own events, and the stretches of a run that rules about them apply to."""

import math
from typing import Any

from playgoblin.analysis.derived.words import short_name
from playgoblin.protocol.events import Event, Learned, PlayerFound
from playgoblin.protocol.messages import State
from playgoblin.protocol.run import Run, Visit

LISTED_START, TAPED_START, SCREEN_START, LEVEL_START = "start #", "from tape ", "to screen ", "in level "
"""How the names of those starts begin that are no scenario."""
CONTINUED_START = f"{LISTED_START}saved"
"""From what the game saved in an earlier run."""
VARIED_START = f"{LISTED_START}varied"
"""In another language or window."""
LAW_START = f"{LISTED_START}laws"
"""Of a short run that puts the laws to their tests."""


def is_fresh(run: Run) -> bool:
    """Whether the run was free play, in a part of the game that the bot had really got to."""
    is_aimed = start_name(run).startswith((LEVEL_START, VARIED_START, LAW_START))
    return run.start.purpose == "explore" and not is_aimed


def value_of(event: Event[Any]) -> float | None:
    """Returns an event's number: its data, its field `value`, the one named like it, or its only one."""
    fields = event.data if isinstance(event.data, dict) else {"value": event.data}
    numbers = {
        name: float(value)
        for name, value in fields.items()
        if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e15
    }
    only = next(iter(numbers.values())) if len(numbers) == 1 else None
    return numbers.get("value", numbers.get(event.type, only))


def is_scene(scene: str, wanted: str) -> bool:
    short = short_name(scene)
    return wanted in (scene, short, short.rpartition(".")[0])


def scene_called(wanted: str, moment: Visit | State) -> str:
    """Gives the scene that has that name, or nothing. A game is in its level, and in the scene around it."""
    return next((scene for scene in (moment.scene, moment.outer_scene) if is_scene(scene, wanted)), "")


def is_entered(wanted: str, before: Visit | State, after: Visit | State) -> bool:
    """Whether that scene has followed another. Loading it again, as after a death, does not count."""
    return scene_called(wanted, after) not in ("", scene_called(wanted, before))


def is_in_scene(run: Run, t: float, wanted: str) -> bool:
    return bool(scene_called(wanted, run.visits[run.visit_at(t)]))


def scenario_name(run: Run) -> str:
    name = start_name(run)
    is_no_scenario = name.startswith((LISTED_START, TAPED_START, SCREEN_START, LEVEL_START))
    return run.start.scenario or ("" if is_no_scenario else name)


def is_level_start(run: Run) -> bool:
    """Whether the run began in a scene that the bot chose, without what the game sets up on the way."""
    return start_name(run).startswith(LEVEL_START)


def start_name(run: Run) -> str:
    return run.start.started_from.name if run.start.started_from else ""


def own_play_began(run: Run) -> float:
    """Returns when the run's opening tape ended. Many runs play that tape, so it is no separate sample."""
    origin = run.start.started_from
    return next((event.t for event in run.of(Learned)), 0) if origin and origin.tape else 0


def play_began(run: Run) -> float:
    """When the first scene with a player loaded, so that time in menus counts for nothing."""
    found = run.of(PlayerFound)
    return run.visits[run.visit_at(found[0].t)].t if found else 0


def stays(run: Run) -> list[tuple[str, float, float]]:
    """Each scene in turn, from when to when. Loading the same scene again is no new stay."""
    visits = [v for i, v in enumerate(run.visits) if not i or v.scene != run.visits[i - 1].scene]
    ends = [*(visit.t for visit in visits[1:]), math.inf]
    return [(visit.scene, visit.t, min(end, run.seconds)) for visit, end in zip(visits, ends, strict=True)]


def event_from(run: Run, t: float) -> Event[Any]:
    """Returns the first event at or after that moment, as evidence that the run went on."""
    row = int(run.track.t.searchsorted(t))
    later = [event for event in run.events if event.t >= t][:1] + (
        [run.sample(row)] if row < len(run.track) else []
    )
    return min(later, key=lambda event: event.t, default=run.last_event)
