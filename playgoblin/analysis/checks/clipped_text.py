"""Text, or a button's label, stays cut off."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from playgoblin.analysis.checks.base import Check, ReplayPolicy, Sighting, recorded, where_it_showed
from playgoblin.analysis.derived.aim import Aim
from playgoblin.analysis.derived.words import one_line, without_instance_ids
from playgoblin.config import Config
from playgoblin.protocol.events import Event, Input, TextCut
from playgoblin.protocol.messages import CUT_WATCH_S
from playgoblin.protocol.run import Run

SURE_SHARE = 0.08
"""Less than this may be a design that just touches an edge."""
PUT_AWAY_SHARE = 0.85
"""A parent that hides more than this may be meant to."""


class _Cut(NamedTuple):
    event: Event[TextCut]
    stays: bool


def find(run: Run, config: Config) -> Iterator[Sighting]:
    # A drawer that opens, or a ticker that scrolls, is whole at another time.
    whole = {(without_instance_ids(e.data.path), e.detail) for e in run.of(TextCut) if not e.data.hidden}
    histories: dict[tuple[str, str], list[Event[TextCut]]] = {}
    for event in run.of(TextCut):
        if (without_instance_ids(event.data.path), event.detail) not in whole:
            histories.setdefault((event.data.path, event.detail), []).append(event)
    groups: dict[str, list[_Cut]] = {}
    for history in histories.values():
        least = min(history, key=lambda event: event.data.hidden)
        group = without_instance_ids(least.data.group or f"{least.scene}|{least.data.path}")
        groups.setdefault(group, []).append(_Cut(least, _stays(run, least, history)))
    for key, cuts in groups.items():
        # The longest text is the likeliest to have pushed the others out.
        worst, stays = max(
            cuts, key=lambda each: (each.event.data.hidden >= SURE_SHARE, each.stays, len(each.event.detail))
        )
        cut, others = worst.data, len({each.event.data.path for each in cuts}) - 1
        what = "A button" if cut.is_button else "Text"
        detail = f"{cut.hidden:.0%} of {cut.path} lies outside {cut.by}."
        if others:
            detail += f" {others} more in its container are cut off too."
        if not stays:
            detail += " The bot moved on too soon to see whether it comes into view."
        is_put_away = cut.by.startswith("/") and cut.hidden > PUT_AWAY_SHARE
        yield Sighting(
            severity="high" if cut.is_button and cut.hidden == 1 else "medium",
            title=f"{what} is cut off{_setting(run)}: “{one_line(worst.detail, 60)}”",
            detail=detail,
            events=[worst],
            key=key,
            cause=f"cut|{key}",
            proven=stays and cut.hidden >= SURE_SHARE and not is_put_away,
        )


def _stays(run: Run, cut: Event[TextCut], history: list[Event[TextCut]]) -> bool:
    """Whether it had time to move: it was still cut much later, or nothing was pressed until then."""
    end = cut.t + CUT_WATCH_S
    is_left_alone = not any(given.data.hold for given in run.between(Input, cut.t, end))
    return history[-1].t >= end or (is_left_alone and run.events[-1].t >= end)


def _aim(run: Run, sighting: Sighting) -> Aim:
    """Aims a replay at the cut text. The tape ends before any click that took the text away."""
    aim = where_it_showed(run, sighting, run_on_s=0)
    return replace(aim, probe="cut_text_after_click" if aim.subject else "cut_text")


def _setting(run: Run) -> str:
    origin = run.start.started_from
    language, window = (origin.language, origin.window) if origin else ("", "")
    if language:
        return f" in the language {language[:12]}"
    return f" at {window[:12]}" if window else ""


CHECK = Check(
    "clipped_text",
    "Clipped text",
    find,
    (recorded("where text lies on screen", TextCut),),
    is_wanted=lambda config: False,
    replay=ReplayPolicy(aim=_aim),
)
