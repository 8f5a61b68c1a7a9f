"""A text in a scene's file has been made longer, and no longer fits where the scene puts it."""

from collections.abc import Iterator

from playgoblin.analysis.checks.base import Check, Need, ReplayPolicy, Sighting
from playgoblin.analysis.derived.words import one_line, short_name
from playgoblin.config import Config
from playgoblin.protocol.events import TextOutgrown
from playgoblin.protocol.run import Run


def find(run: Run, config: Config) -> Iterator[Sighting]:
    for event in run.of(TextOutgrown):
        grown = event.data
        yield Sighting(
            severity="medium",
            title=f"Longer text is cut off in {short_name(grown.file)}: “{one_line(event.detail, 60)}”",
            detail=f"{grown.path} fitted with “{one_line(grown.was, 60)}”. Laid out with its new words, "
            f"{grown.hidden:.0%} of it or of a neighbour lies outside {grown.by}.",
            events=[event],
            key=key_of(grown),
            proven=True,
            scene=grown.file,
            is_at_a_moment=False,
            cause=f"cut|{key_of(grown)}",
        )


def key_of(grown: TextOutgrown) -> str:
    """Returns the finding's key. A container is one fault, however many scenes hold a copy of it."""
    return grown.group or f"{grown.file}|{grown.path}"


CHECK = Check(
    "outgrown_text",
    "Outgrown text",
    find,
    (
        Need(
            "an earlier night",
            lambda run: bool(run.project and run.project.change and not run.project.is_only_listed),
        ),
    ),
    is_wanted=lambda config: False,
    replay=ReplayPolicy(is_retested=True),
    is_once_a_night=True,
)
