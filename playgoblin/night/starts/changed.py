"""Begins runs with the stored tapes that pass through what has changed since an earlier build."""

from collections import Counter

from playgoblin.night.archive import Archive
from playgoblin.night.planning import NightPlan
from playgoblin.night.starts.source import Deal, StartSource, Wave
from playgoblin.night.survey import Survey
from playgoblin.protocol.code import Code
from playgoblin.protocol.project import Change, Project
from playgoblin.protocol.start import Start


class ChangedStarts(StartSource):
    TURN = 20

    def __init__(self, plan: NightPlan, survey: Survey | None) -> None:
        super().__init__(plan, survey)
        self._waiting: list[Start] = []
        if survey and (change := survey.project.change):
            archive = survey.last_archive if survey.project.only_the_change else plan.archive
            self._waiting = _ways_through(change, survey.project, survey.code, archive)

    def deal(self, wave: Wave) -> list[Deal]:
        """Takes up to half of a wave, or all but one run where only the change is played."""
        room = wave.free - 1
        if not (self.survey and self.survey.project.only_the_change):
            room = min(room, wave.runs // 2)
        starts, self._waiting = self._waiting[:room], self._waiting[room:]
        return [Deal([start]) for start in starts]


def _ways_through(change: Change, project: Project, code: Code | None, archive: Archive) -> list[Start]:
    """The fewest stored tapes that pass through the changed functions, scripts and scenes."""
    touched = {*change.added, *change.changed}
    functions = _changed_functions(change, project, code)
    passes = Counter(
        way.start
        for feature, way in sorted(archive.ways.items())
        if feature.name in touched or (feature.kind == "code" and (feature.file, feature.name) in functions)
    )
    starts: list[Start] = []
    for start in sorted(passes, key=lambda start: (-passes[start], _length(start))):
        # A longer cut of the same tape passes through all that a shorter one does.
        if not any(start.tape == chosen.tape and _length(start) <= _length(chosen) for chosen in starts):
            starts.append(start)
    return starts


def _changed_functions(change: Change, project: Project, code: Code | None) -> set[tuple[str, str]]:
    """Those with a new line, and all of a script that changed elsewhere, or whose scene did."""
    blocks, touched = {block for _, _, block in change.lines}, {*change.added, *change.changed}
    functions = code.functions if code else ()
    edited = {
        (function.script, function.name)
        for function in functions
        if any(statement.block in blocks for statement in function.statements)
    }
    scripts = (touched - {script for script, _ in edited}).union(
        *(scene.scripts for scene in project.scenes if scene.path in touched)
    )
    return edited | {(function.script, function.name) for function in functions if function.script in scripts}


def _length(start: Start) -> int:
    return start.tape_frames or 0


SOURCE = ChangedStarts
