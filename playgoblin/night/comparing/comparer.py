"""Compares two builds on the tapes of the runs that it is given, and sums up what came of it."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from playgoblin.config import Config
from playgoblin.engines.display import Display
from playgoblin.errors import GoblinError
from playgoblin.night.comparing.arrivals import route_of_an_earlier_night, route_of_tonight
from playgoblin.night.comparing.builds import Builds, OpenBuild
from playgoblin.night.comparing.diffing import edits_between
from playgoblin.night.comparing.lost_effects import LostEffects
from playgoblin.night.comparing.picturing import picture_partings
from playgoblin.night.comparing.presenting import present
from playgoblin.night.comparing.route import Route
from playgoblin.night.comparing.scanning import Parting
from playgoblin.night.comparing.search import Search
from playgoblin.protocol.differences import MAX_DIFFERENCES, Compared
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.run import TAPE_FPS, Run


class Comparer:
    def __init__(self, builds: Builds, against: str) -> None:
        self._builds, self._against = builds, against
        self._search = Search(builds)

    @classmethod
    def of(
        cls,
        old: OpenBuild,
        new: OpenBuild,
        config: Config,
        display: Display,
        against: str,
        should_stop: Callable[[], bool],
    ) -> "Comparer":
        return cls(Builds(old, new, edits_between(old, new), config, display, should_stop), against)

    @property
    def has_enough(self) -> bool:
        """Whether more play is unlikely to show more: something has differed, and every edit has run."""
        search = self._search
        if search.failure and not search.tapes:
            return True
        has_all_run = all(edit in search.ran for edit in search.unexplained if edit.is_code)
        return self._is_unchanged or (bool(search.partings) and has_all_run)

    def take(
        self, folders: Iterable[Path], is_time_up: Callable[[], bool], earlier: Iterable[Path] = ()
    ) -> None:
        """Tries the tapes of runs that the new build has played, and of `earlier` ones that met an edit."""
        if self._is_unchanged:
            return
        old_routes = (route_of_an_earlier_night(run, self._builds) for run in _explored(earlier))
        files = {edit.file for edit in self._builds.edits.listed if not edit.is_code}
        routes = [route for route in old_routes if route.first_ran or files & route.first_met.keys()]
        self._search.try_routes([*map(route_of_tonight, _explored(folders)), *routes], is_time_up)

    def take_routes(self, routes: Iterable[Route], is_time_up: Callable[[], bool]) -> None:
        self._search.try_routes(routes, is_time_up)

    def find_lost_effects(self, out: Path, is_time_up: Callable[[], bool]) -> list[Path]:
        """Gives the runs, in `out`, that show an input to have lost its effect."""
        search = self._search
        lost = LostEffects(self._builds, search.noise, is_time_up)
        search.partings = {cause: lost.look_at(parting) for cause, parting in search.partings.items()}
        return lost.keep(out)

    def finish(self, out: Path, is_time_up: Callable[[], bool]) -> Compared:
        """Shortens and films the differences for as long as there is time, and keeps their runs in `out`."""
        search, edits = self._search, self._builds.edits.listed
        search.partings |= picture_partings(
            self._builds, search.routes, search.partings, search.noise, is_time_up
        )
        partings = _each_effect_once(search.partings.values())
        differences = present(self._builds, partings, search.noise, out, is_time_up)
        unrun = (edit for edit in edits if edit.is_code and edit not in search.ran)
        return Compared(
            against=self._against,
            differences=differences[:MAX_DIFFERENCES],
            left_out=max(0, len(partings) - MAX_DIFFERENCES),
            not_compared="" if differences else self._obstacle(),
            tapes=search.tapes,
            seconds=round(search.frames / TAPE_FPS, 1),
            unrepeated=search.unrepeated,
            lines_not_run=sorted({(edit.file, edit.line or 0) for edit in unrun}),
        )

    @property
    def _is_unchanged(self) -> bool:
        return self._builds.edits.are_known and not self._builds.edits.listed

    def _obstacle(self) -> str:
        search = self._search
        if search.tapes or self._is_unchanged:
            return ""
        if search.unrepeated:
            return "the same tape does not play the same twice on one build"
        if search.failure:
            return search.failure
        return "no run came to a changed line" if search.passed_over else "there was no time left"


def _each_effect_once(partings: Iterable[Parting]) -> list[Parting]:
    """Several edits may have one effect, and each frame of an animation is a file of its own."""
    earliest: dict[Hashable, Parting] = {}
    for parting in sorted(partings, key=lambda one: one.frame):
        mismatch, is_an_asset = parting.mismatch, parting.edit is not None and parting.edit.line is None
        values = () if is_an_asset and mismatch.subject.kind == "look" else (mismatch.old, mismatch.new)
        earliest.setdefault((mismatch.subject.sort, values), parting)
    return list(earliest.values())


def _explored(folders: Iterable[Path]) -> Iterator[Run]:
    for folder in folders:
        with suppress(GoblinError):
            if (run := read_run(folder)).has_tape and run.start.purpose == "explore":
                yield run
