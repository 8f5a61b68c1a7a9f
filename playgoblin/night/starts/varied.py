"""Adds a short launch in each language and shape of window, for text that no longer fits."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from playgoblin.analysis.derived.game_events import VARIED_START
from playgoblin.night.playing import play_run
from playgoblin.night.starts.source import StartSource
from playgoblin.pilot.memory import Memory
from playgoblin.protocol.project import Project
from playgoblin.protocol.start import Start

MAX_LANGUAGES = 6
"""A night. They take turns by the seed."""
VARIED_S = 60.0
"""Enough for a game's menus, where most of its text is."""


class VariedStarts(StartSource):
    TURN = 60

    def after_waves(self, folders: Sequence[Path], should_stop: Callable[[], bool]) -> Iterator[Path]:
        if self.survey is None or self.survey.project.only_the_change:
            return
        like, known = self.plan.like, self.plan.archive.memory
        # All is new to these launches, but for the buttons of the start steps, which have other labels there.
        memory = Memory(first_clicks=known.first_clicks)
        # Labels that warn the pilot off may be in no language that it knows.
        never_click = (*like.config.pilot.never_click, *sorted(known.kept_off))
        config = structs.replace(
            like.config, pilot=structs.replace(like.config.pilot, never_click=never_click)
        )
        short = replace(like, config=config, seconds=min(VARIED_S, like.seconds))
        for number, start in enumerate(self._starts(self.survey.project), 1):
            if should_stop():
                return
            plan = replace(short, folder=like.beside(f"varied{number}"), start=start)
            play_run(plan, should_stop, memory=memory)
            yield plan.folder

    def _starts(self, project: Project) -> list[Start]:
        usual = replace(self.plan.archive.listed[0], name=VARIED_START)
        languages = []
        if len(project.languages) > 1:
            turn = self.plan.like.seed % len(project.languages)
            languages = (project.languages[turn:] + project.languages[:turn])[:MAX_LANGUAGES]
        in_languages = [replace(usual, language=language) for language in languages]
        return in_languages + [replace(usual, window=window) for window in project.windows]


SOURCE = VariedStarts
