"""Text, or a button's label, stays cut off."""

from collections.abc import Iterator

from playgoblin.analysis.checks.base import Check, ReplayPolicy, Sighting, recorded
from playgoblin.analysis.derived.words import one_line, without_instance_ids
from playgoblin.config import Config
from playgoblin.protocol.events import Event, TextCut
from playgoblin.protocol.run import Run

SURE_SHARE = 0.08
"""Less than this may be a design that just touches an edge."""
PUT_AWAY_SHARE = 0.85
"""A parent that hides more than this may be meant to."""


def find(run: Run, config: Config) -> Iterator[Sighting]:
    # A drawer that opens, or a banner that slides in, is whole at another time.
    whole = {(event.data.path, event.detail) for event in run.of(TextCut) if not event.data.hidden}
    groups: dict[str, list[Event[TextCut]]] = {}
    for event in run.of(TextCut):
        if (event.data.path, event.detail) not in whole:
            group = event.data.group or f"{event.scene}|{event.data.path}"
            groups.setdefault(without_instance_ids(group), []).append(event)
    for key, events in groups.items():
        # The longest text is the likeliest to have pushed the others out.
        worst = max(events, key=lambda event: (event.data.hidden >= SURE_SHARE, len(event.detail)))
        cut, others = worst.data, len({event.data.path for event in events}) - 1
        what = "A button" if cut.is_button else "Text"
        yield Sighting(
            severity="high" if cut.is_button and cut.hidden == 1 else "medium",
            title=f"{what} is cut off{_setting(run)}: “{one_line(worst.detail, 60)}”",
            detail=f"{cut.hidden:.0%} of {cut.path} lies outside {cut.by}."
            + f" {others} more in its container are cut off too." * (others > 0),
            events=[worst],
            key=key,
            cause=f"cut|{key}",
            proven=cut.hidden >= SURE_SHARE and not (cut.by.startswith("/") and cut.hidden > PUT_AWAY_SHARE),
        )


def _setting(run: Run) -> str:
    origin = run.start.started_from
    language, window = (origin.language, origin.window) if origin else ("", "")
    return f" in the language {language[:12]}" if language else f" at {window[:12]}" * bool(window)


CHECK = Check(
    "clipped_text",
    "Clipped text",
    find,
    (recorded("where text lies on screen", TextCut),),
    is_wanted=lambda config: False,
    replay=ReplayPolicy(linger_s=2),
)
