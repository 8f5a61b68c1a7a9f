"""The game asked for a file, and did not get it."""

import re
from collections.abc import Iterator

from playgoblin.analysis.checks.base import Check, Sighting, recorded
from playgoblin.analysis.derived.errors import is_ignored
from playgoblin.analysis.derived.words import one_line, short_name
from playgoblin.config import Config
from playgoblin.protocol.events import RequestFailed
from playgoblin.protocol.run import Run


def find(run: Run, config: Config) -> Iterator[Sighting]:
    for event in run.of(RequestFailed):
        if not is_ignored(event.detail, config.ignore.messages):
            is_games_file = event.data.own
            doubt = "" if is_games_file else " It is no file of the game's own site, so that may be harmless."
            host = "".join(f" from {name}" for name in re.findall(r"^\w+://([^/]+)", event.detail))
            yield Sighting(
                severity="high" if is_games_file else "low",
                title=f"{one_line(short_name(event.detail) or event.detail, 80)}{host[:80]} does not load",
                detail=f"The request for {event.detail} {event.data.reason}.{doubt}",
                events=[event],
                key=event.detail,
                proven=is_games_file,
            )


CHECK = Check(
    "missing_asset",
    "Missing files",
    find,
    (recorded("the game's requests", RequestFailed),),
    lambda config: False,
)
