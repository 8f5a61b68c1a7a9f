"""Analyses folders on disk, so that one bad folder never costs the others."""

import dataclasses
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from playgoblin.analysis.findings.analysis import Analysis, analyze_in_place_of
from playgoblin.analysis.findings.stored import FINDINGS, Report, read_report
from playgoblin.config import Config
from playgoblin.errors import GoblinError
from playgoblin.perf.captures.sources import find_sources, read_source
from playgoblin.protocol.run import Run
from playgoblin.protocol.secrets import Scrubber


class History(NamedTuple):
    """The reports that a new one carries on."""

    replaced: Report | None = None
    """The one in the folder that it is written into."""
    since: Report | None = None
    """Another, which says what is new and what is known."""

    @classmethod
    def of(cls, out: Path, since: Path | None) -> "History":
        replaced = read_report(out) if (out / FINDINGS).is_file() else None
        is_other = since is not None and since.resolve() not in (out.resolve(), out.resolve() / FINDINGS)
        return cls(replaced, read_report(since) if since and is_other else None)


def analyze_folders(
    paths: Iterable[Path], config: Config, history: History | None = None, process: str | None = None
) -> Analysis:
    unreadable: list[str] = []
    history = history or History()
    analysis = analyze_in_place_of(
        history.replaced, readable_runs(paths, process, unreadable), config, history.since
    )
    if not analysis.runs:
        raise GoblinError(
            "\n".join(unreadable) or "these are only replays of findings; name the runs that found them"
        )
    scrub = Scrubber().text
    checks = [replace(check, reason=scrub(check.reason)) for check in analysis.checks]
    return dataclasses.replace(analysis, checks=checks, unreadable=list(map(scrub, unreadable)))


def readable_runs(paths: Iterable[Path], process: str | None, unreadable: list[str]) -> Iterator[Run]:
    scrubber = Scrubber()
    for source in sorted(sources_of_last_night(list(paths))):
        try:
            yield from read_source(source, process, scrubber)
        except GoblinError as error:
            unreadable.append(str(error).encode("utf-8", "replace").decode())


def sources_of_last_night(paths: list[Path]) -> Iterator[Path]:
    """Yields the runs at these paths, but of a report's folder only the last night's.

    A report's folder keeps older runs, of builds whose bugs may be fixed. Names begin with the date.
    """
    named, night_began = {path.resolve() for path in paths}, cache(_night_began)
    is_named = cache(lambda path: path.resolve() in named)
    for source in find_sources(paths):
        home = source.parent
        if is_named(home) or is_named(source) or source.name >= night_began(home.parent):
            yield source


def _night_began(folder: Path) -> str:
    with suppress(GoblinError):
        kept_runs = [run.id for run in read_report(folder).runs if (folder / "runs" / run.id).is_dir()]
        return min((stamp for name in kept_runs for stamp in re.findall(r"^\d{8}-\d{6}", name)), default="")
    return ""
