"""Keeps with each run the lines of source at which it met a fault, while the source is still that build's."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from playgoblin.analysis.derived.error_places import placed_errors
from playgoblin.engines.git import committed_place
from playgoblin.errors import GoblinError
from playgoblin.project.excerpts import code_file, excerpt_of, scrubbed_lines
from playgoblin.protocol.events import BrokenReference, Error
from playgoblin.protocol.excerpts import Excerpt, write_excerpts
from playgoblin.protocol.run import Run

MAX_PLACES_A_RUN = 200


def keep_excerpts(source: Path, runs: Iterable[Run]) -> None:
    lines_of, place_in_git = cache(scrubbed_lines), cache(committed_place)

    @cache
    def excerpt_at(file: str, line: int) -> Excerpt | None:
        path = code_file(source, file)
        if not (path and (excerpt := excerpt_of(lines_of(path), line))):
            return None
        inside, commit, repository = place_in_git(path)
        return replace(excerpt, path=inside, commit=commit, repository=repository)

    for run in runs:
        with suppress(GoblinError):
            excerpts = {f"{file}:{line}": excerpt_at(file, line) for file, line in _places(run)}
            if found := {place: excerpt for place, excerpt in excerpts.items() if excerpt}:
                write_excerpts(run.folder, found)


def _places(run: Run) -> list[tuple[str, int]]:
    faults: list[Error | BrokenReference] = [event.data for event in placed_errors(run)]
    faults += [event.data for event in run.of(BrokenReference)]
    return list(dict.fromkeys((fault.file, fault.line) for fault in faults))[:MAX_PLACES_A_RUN]
