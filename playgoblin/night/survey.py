"""What a night does with a project's files: it sweeps them, aims at their change, and tries what was lost."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs

from playgoblin.analysis.derived.game_events import VARIED_START
from playgoblin.analysis.derived.met import LastNight
from playgoblin.engines.ending import append_event, append_events
from playgoblin.engines.launch import RunPlan
from playgoblin.engines.target import Target
from playgoblin.errors import GoblinError
from playgoblin.night.archive import Archive
from playgoblin.night.change import LAST_NIGHT, change_since, ways_through
from playgoblin.night.dealing import Dealer
from playgoblin.night.losses import Losses
from playgoblin.night.old_ways import OldWays
from playgoblin.night.playing import play_run
from playgoblin.night.renamed_keys import without_sound_keys
from playgoblin.night.request import NightRequest
from playgoblin.night.stored_ways import load_ways
from playgoblin.pilot.memory import Memory
from playgoblin.project.swept import Broken, Outgrown
from playgoblin.protocol.events import SetupError, Text, TextCut
from playgoblin.protocol.project import Keys, Project, write_project
from playgoblin.protocol.reader import read_run

MAX_LANGUAGES = 6
"""A night. They take turns by the seed."""
VARIED_S = 60.0


@dataclass(frozen=True)
class Survey:
    like: RunPlan
    project: Project
    broken: list[Broken]
    outgrown: list[Outgrown]
    old_ways: OldWays | None

    @classmethod
    def before_play(
        cls,
        request: NightRequest,
        target: Target,
        like: RunPlan,
        dealer: Dealer,
        last: LastNight | None,
        stop: Callable[[], bool],
    ) -> "Survey | None":
        if (swept := target.sweep(like, stop, last)) is None:
            if request.changed:
                raise GoblinError("--changed needs a Godot project")
            return None
        project, code, stored = swept.project, like.game.code, Archive(dealer.archive.listed)
        project.only_the_change = bool(request.changed)
        load_ways(stored, request.since or request.out)
        old_ways = (
            OldWays(Losses(last, project, code.functions), stored.ways)
            if last and code and not project.unswept
            else None
        )
        if change := change_since(request.changed, target, like.game, project, last):
            project.change, change.retired = change, old_ways.losses.retired() if old_ways else []
            ways = ways_through(change, project, code, stored if request.changed else dealer.archive)
            dealer.aim(ways, {*change.added, *change.changed}, is_all=bool(request.changed))
        before = last.project.keys if last else Keys()
        if change and request.changed and request.changed != LAST_NIGHT:
            before = target.keys_at(request.changed, change.changed)
        broken = without_sound_keys(swept.broken, project.keys, before)
        return cls(like, project, broken, swept.outgrown, old_ways)

    def record_in(self, folders: Sequence[Path]) -> None:
        """In the first of the night's runs."""
        whole = _texts_seen_whole(folders) if self.outgrown else set()
        outgrown = [(text, own) for text, own in self.outgrown if text.strip() not in whole]
        for _, own in outgrown:
            self.project.texts[own.file][own.path] = own.was  # So that the next night finds it again.
        write_project(folder := folders[0], self.project)
        append_events(folder, [*self.broken, *outgrown])
        if self.project.unswept:
            append_event(
                folder, SetupError(fatal=False), f"{self.project.unswept}, so it was not all checked.", None
            )

    def after_play(
        self, folders: Sequence[Path], archive: Archive, stop: Callable[[], bool]
    ) -> Iterator[Path]:
        """Yields the runs that it adds."""
        if self.old_ways:
            yield from self.old_ways.try_lost(self.like, folders, archive, stop)
        if not self.project.only_the_change:
            yield from self._varied(archive, stop)

    def _varied(self, archive: Archive, stop: Callable[[], bool]) -> Iterator[Path]:
        """A short launch in each language and shape of window, for text that no longer fits."""
        like, languages = self.like, self.project.languages if len(self.project.languages) > 1 else []
        turn, usual = (
            like.seed % max(1, len(languages)),
            replace(archive.listed[0], name=VARIED_START),
        )
        starts = [
            replace(usual, language=own) for own in (languages[turn:] + languages[:turn])[:MAX_LANGUAGES]
        ]
        starts += [replace(usual, window=own) for own in self.project.windows]
        # All is new to these launches, but for the buttons of the start steps, which have other labels there.
        memory = Memory(first_clicks=archive.memory.first_clicks)
        # Labels that warn the pilot off may be in no language that it knows.
        settings = like.config.pilot
        never_click = (*settings.never_click, *sorted(archive.memory.kept_off))
        config = structs.replace(like.config, pilot=structs.replace(settings, never_click=never_click))
        seconds = min(VARIED_S, like.seconds)
        for number, start in enumerate(starts, 1):
            if not stop():
                folder = like.beside(f"varied{number}")
                play_run(
                    replace(like, folder=folder, config=config, seconds=seconds, start=start),
                    stop,
                    memory=memory,
                )
                yield folder


def _texts_seen_whole(folders: Sequence[Path]) -> set[str]:
    """Play knows better than a layout with no scripts."""
    seen: set[str] = set()
    for folder in folders:
        with suppress(GoblinError):
            run = read_run(folder)
            seen.update(
                {event.detail for event in run.of(Text)} - {event.detail for event in run.of(TextCut)}
            )
    return seen
