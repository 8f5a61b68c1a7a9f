"""Joins the page's answers to `changes` into one series, across the pages that a game may load."""

from msgspec import Struct

from playgoblin.engines.web.variables import HolderNames, PageChange
from playgoblin.protocol.messages import Changes, Fact, Scenery, Sound, Thing


class PageScenery(Struct):
    gone: list[int]
    came: dict[int, tuple[str, str, str]]
    """The path and kind of each, and the page's key for its holder."""
    set: dict[int, dict[str, Fact]]
    is_whole: bool


class PageReading(Struct):
    variables: PageChange
    scenery: PageScenery
    sounds: list[Sound]
    draws: str
    work: int


class ChangeSeries:
    def __init__(self) -> None:
        self._holders = HolderNames()
        self._in_view: set[int] = set()
        self._highest_number = self._numbers_before = 0
        """Each page numbers its things from 1."""
        self._draws = self._draws_before = ""

    def next(self, frame: int, reading: PageReading, ran: list[int]) -> Changes:
        is_new_page = reading.variables.is_first
        if is_new_page:
            self._numbers_before, self._draws_before = self._highest_number, self._draws
        self._draws = f"{self._draws_before};{reading.draws}"
        variables = self._holders.event(frame, reading.variables)
        scenery = self._scenery(reading.scenery, is_new_page=is_new_page)
        return Changes(variables, scenery, reading.sounds, ran, self._draws, reading.work)

    def _scenery(self, change: PageScenery, *, is_new_page: bool) -> Scenery:
        before = self._numbers_before
        gone = sorted(self._in_view) if is_new_page else [before + number for number in change.gone]
        came = {
            before + number: Thing(path, kind, holder=self._holders.name_of(holder))
            for number, (path, kind, holder) in change.came.items()
        }
        self._in_view.difference_update(gone)
        self._in_view.update(came)
        self._highest_number = max([self._highest_number, *came])
        facts = {before + number: facts for number, facts in change.set.items()}
        return Scenery(gone, came, facts, change.is_whole)
