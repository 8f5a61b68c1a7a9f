"""What a night learns from a project's files before it plays: what is broken, and what has changed."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from playgoblin.analysis.derived.met import LastNight
from playgoblin.engines.ending import append_event, append_events
from playgoblin.errors import GoblinError
from playgoblin.night.archive import Archive
from playgoblin.night.change import LAST_NIGHT, change_since
from playgoblin.night.losses import Losses
from playgoblin.night.planning import NightPlan
from playgoblin.night.renamed_keys import without_sound_keys
from playgoblin.night.stored_ways import load_ways
from playgoblin.project.swept import Broken, Outgrown
from playgoblin.protocol.code import Code
from playgoblin.protocol.events import SetupError, Text, TextCut
from playgoblin.protocol.project import Keys, Project, write_project
from playgoblin.protocol.reader import read_run


@dataclass(frozen=True)
class Survey:
    project: Project
    broken: list[Broken]
    outgrown: list[Outgrown]
    last_archive: Archive
    """As the last night left it."""
    losses: Losses | None
    """None where tonight cannot be held against the last night."""
    code: Code | None = None
    """The outline of all its scripts."""

    @classmethod
    def of(cls, plan: NightPlan, last: LastNight | None, should_stop: Callable[[], bool]) -> "Survey | None":
        """Sweeps the project. None for a game that has no files to sweep."""
        target, game, ref = plan.target, plan.like.game, plan.changed_since
        if (swept := target.sweep(plan.like, should_stop, last)) is None:
            if ref:
                raise GoblinError("--changed needs a Godot project, or the folder of a browser game")
            return None
        project, last_archive = swept.project, Archive(plan.archive.listed, set(plan.archive.saved))
        load_ways(last_archive, plan.last_report)
        losses, code = None, swept.code or game.code
        if last and code and not project.unswept:
            losses = Losses(last, project, code.functions)
        project.only_the_change = bool(ref)
        project.change = change = change_since(ref, target, game, swept, last)
        if change and losses:
            change.retired = losses.retired()
        keys_before = last.project.keys if last else Keys()
        if change and ref and ref != LAST_NIGHT:
            keys_before = target.keys_at(ref, change.changed)
        broken = without_sound_keys(swept.broken, project.keys, keys_before)
        return cls(project, broken, swept.outgrown, last_archive, losses, code)

    def record_in(self, folders: Sequence[Path]) -> None:
        """Writes what it found into the first of the night's runs."""
        whole = _texts_seen_whole(folders) if self.outgrown else set()
        outgrown = [(text, facts) for text, facts in self.outgrown if text.strip() not in whole]
        for _, facts in outgrown:
            self.project.texts[facts.file][facts.path] = facts.was  # So that the next night finds it again.
        write_project(folder := folders[0], self.project)
        append_events(folder, [*self.broken, *outgrown])
        if self.project.unswept:
            append_event(
                folder, SetupError(fatal=False), f"{self.project.unswept}, so it was not all checked.", None
            )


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
