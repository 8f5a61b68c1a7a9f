"""Looks for differences with one route after another, and keeps the shortest way to each cause."""

from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress

from playgoblin.engines.launch import never
from playgoblin.errors import GoblinError, StoppedError
from playgoblin.night.comparing.builds import Builds
from playgoblin.night.comparing.confirming import beyond_chance, confirm
from playgoblin.night.comparing.edits import Edit
from playgoblin.night.comparing.mismatch import Subject
from playgoblin.night.comparing.route import Route
from playgoblin.night.comparing.scanning import Parting, first_frame_to_read, scan

MAX_SCANS_OF_A_ROUTE = 3
"""A tape that shows new noise so many times does not repeat."""


class Search:
    def __init__(self, builds: Builds) -> None:
        self.builds = builds
        self.partings: dict[Hashable, Parting] = {}
        """By their causes."""
        self.noise: set[Subject] = set()
        self.routes: list[Route] = []
        self.ran: set[Edit] = set()
        self.tapes = self.frames = self.unrepeated = 0
        self.passed_over = 0
        """The routes on which no edit runs."""
        self.failure = ""
        """Why a build could not be played, if it could not."""

    @property
    def unexplained(self) -> list[Edit]:
        return [edit for edit in self.builds.edits.listed if edit.place not in self.partings]

    @property
    def is_complete(self) -> bool:
        """Whether each edit has shown a difference."""
        return bool(self.partings) and self.builds.edits.are_known and not self.unexplained

    def try_routes(self, routes: Iterable[Route], is_time_up: Callable[[], bool] = never) -> None:
        """Begins with those that come soonest to an edit. What is found in time is still confirmed."""
        waiting = list(routes)
        self.routes += waiting
        with suppress(StoppedError):
            while waiting and not (self.is_complete or is_time_up()):
                route = min(waiting, key=self._cost)
                waiting.remove(route)
                if first_frame_to_read(route, self.builds.edits) < route.tape.frames:
                    self._try(route, is_time_up)
                else:
                    self.passed_over += 1

    def _cost(self, route: Route) -> tuple[int, float]:
        """Edits that have not run yet count first, and then the time until one that has not shown."""
        reached = {edit: frame for edit in self.unexplained if (frame := route.arrival_at(edit)) is not None}
        return -len(reached.keys() - self.ran), min(reached.values(), default=route.tape.frames)

    def _try(self, route: Route, is_time_up: Callable[[], bool]) -> None:
        try:
            self._scan_until_sure(route, is_time_up)
        except GoblinError as error:
            if self.builds.should_stop():
                raise StoppedError from error
            self.failure = str(error)

    def _scan_until_sure(self, route: Route, is_time_up: Callable[[], bool]) -> None:
        for _ in range(MAX_SCANS_OF_A_ROUTE):
            scanned = scan(self.builds, route, self.noise, self.partings, is_time_up)
            fresh = [parting for parting in scanned.partings if parting.cause not in self.partings]
            confirmed = confirm(self.builds, fresh)
            for parting in confirmed.partings:
                if kept := beyond_chance(self.builds, parting):
                    self.partings.setdefault(kept.cause, kept)
            if any(subject.is_the_course for subject in confirmed.noise):
                break
            self.noise |= confirmed.noise
            if len(confirmed.partings) == len(fresh):
                self.tapes, self.frames = self.tapes + 1, self.frames + scanned.frames
                self.ran |= scanned.ran
                return
            if is_time_up():
                return
        self.unrepeated += 1
