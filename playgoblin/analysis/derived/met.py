"""How much of the game a night met: its code, scenes and screens, out of all that the project has."""

from collections import Counter

from msgspec import Struct
from msgspec.structs import replace

from playgoblin.analysis.derived.arrivals import Place, RunPlaces
from playgoblin.analysis.derived.behaviours import behaviours
from playgoblin.analysis.derived.code_count import CodeCount, count_code, set_apart
from playgoblin.analysis.derived.game_events import is_fresh, stays
from playgoblin.analysis.derived.words import short_name, without_instance_ids
from playgoblin.protocol.code import Code, OutlinedFunction
from playgoblin.protocol.code_map import CodeMap, Obstacle
from playgoblin.protocol.events import Click, CodeReached, KeptOff, OldWay, SceneMet, Text
from playgoblin.protocol.project import Project
from playgoblin.protocol.run import Run

AT_ONCE_S = 2.0
"""A scene that is left sooner than this has only sent the game on."""
MAX_RUNS_KEPT = 32
"""Of the runs that the next night is held against."""
_JUST_AFTER_S = 1e-3
"""Less than a frame."""


class Share(Struct, frozen=True):
    met: int
    of: int | None
    """None where it is not known how many the game has."""


class ChangeMet(Struct, frozen=True):
    since: str
    commits: list[str]
    added: list[str]
    removed: list[str]
    changed: list[str]
    lines_run: list[str]
    lines_not_run: list[str]
    scenes_not_met: list[str]
    retired: list[str]


class Met(Struct, frozen=True):
    code: CodeCount | None
    scenes: Share
    screens: Share
    change: ChangeMet | None
    scripts_not_read: tuple[str, ...]


class LastNight(Struct, omit_defaults=True):
    """What the next night holds its own build and runs against."""

    project: Project
    code: Code | None = None
    runs: list[dict[str, float]] = []
    """The behaviours of each fresh run."""
    lost: dict[str, OldWay] = {}
    taped: list[int] = []
    """The numbers of the runs that began with a tape."""


class Meetings:
    """Gathers runs one at a time. Code is counted for the build of the latest."""

    def __init__(self) -> None:
        self.project: Project | None = None
        self.scenes: set[str] = set()
        self.screens: dict[Place, set[str]] = {}
        """With the labels that were clicked on each."""
        self._shown_files: set[str] = set()
        self.locked: set[str] = set()
        """The names of buttons that were disabled and never clicked."""
        self.kept_off: set[str] = set()
        """The labels and names of the buttons that the pilot would not click."""
        self.behaviours: set[str] = set()
        self._code: Code | None = None
        self._more_functions: set[OutlinedFunction] = set()
        self._more_unknown: set[str] = set()
        """From runs that each have a part of the outline. Joining sorts it all, so that waits until asked."""
        self._blocks: dict[str, Counter[int]] = {}
        self._cannot_run: dict[int, Obstacle] | None = None
        self._clicked: set[str] = set()
        self._fresh: dict[str, dict[str, float]] = {}
        self._taped: set[str] = set()
        self._old_ways: dict[str, OldWay] = {}
        self._latest = {"code": "", "project": ""}

    @property
    def code(self) -> Code | None:
        if self._code and (self._more_functions or self._more_unknown):
            self._set_code(self._code.joined(self._more_functions, self._more_unknown))
        return self._code

    def _set_code(self, code: Code) -> None:
        self._code, self._more_functions, self._more_unknown = code, set(), set()

    @property
    def blocks(self) -> Counter[int]:
        """In how many runs each ran."""
        return (self._code and self._blocks.get(self._code.sources)) or Counter()

    @property
    def code_map(self) -> CodeMap:
        """An empty one, where the night made none of this build."""
        code_map = self.project.code_map if self.project else None
        is_of_this_build = code_map and self._code and code_map.sources == self._code.sources
        return code_map if code_map and is_of_this_build else CodeMap("")

    @property
    def cannot_run(self) -> dict[int, Obstacle]:
        if self._cannot_run is None:
            self._cannot_run = set_apart(self.code, self.code_map, self.blocks) if self.code else {}
        return self._cannot_run

    def add(self, run: Run) -> None:
        self._cannot_run = None
        since = _settled(run)
        if run.project and run.id >= self._latest["project"]:
            self.project, self._latest["project"] = run.project, run.id
        if run.code:
            reached = (
                block for event in run.of(CodeReached) if event.t >= since for block in event.data.blocks
            )
            self._blocks.setdefault(run.code.sources, Counter()).update(set(reached))
            if self._code and not (self._code.is_whole or run.code.is_whole):
                self._more_functions.update(run.code.functions)
                self._more_unknown.update(run.code.unknown)
            elif run.id >= self._latest["code"]:
                self._set_code(run.code)
                self._latest["code"] = run.id
        self.scenes.update(visit.scene for visit in run.visits if visit.t >= since)
        self.scenes.update(event.detail for event in run.of(SceneMet) if event.t >= since)
        self._shown_files.update(event.detail for event in run.of(SceneMet) if event.data.is_screen)
        for place, labels in RunPlaces(run).screens().items():
            if place.path in self.scenes:
                self.screens.setdefault(place, set()).update(labels)
        clicked = {short_name(click.data.path) for click in run.of(Click)}
        self._clicked |= clicked
        disabled = {
            name for text in run.of(Text) if text.data.disabled for name in text.data.path.split("/")[-2:]
        }
        self.locked -= clicked
        self.locked |= disabled - self._clicked
        for button in run.of(KeptOff):
            self.kept_off.update((button.detail, short_name(button.data.path)))
        self._old_ways |= {event.detail: event.data for event in run.of(OldWay)}
        if is_fresh(run):
            self._fresh[run.id] = behaviours(run)
            if run.start.started_from and run.start.started_from.tape:
                self._taped.add(run.id)
            self.behaviours.update(self._fresh[run.id])
            if len(self._fresh) > MAX_RUNS_KEPT:
                del self._fresh[max(self._fresh)]

    def scenes_met(self) -> set[str]:
        """With those that they inherit."""
        bases, met = (
            {scene.path: scene.base for scene in (self.project.scenes if self.project else ())},
            set[str](),
        )
        for scene in self.scenes:
            while scene and scene not in met:
                met.add(scene)
                scene = bases.get(scene, "")
        return met

    def screen_files(self) -> set[str]:
        """The scene files that count as screens, and so not as scenes."""
        if self.project is None or self.project.is_only_listed:
            return self._shown_files
        return {scene.path for scene in self.project.scenes if scene.is_screen}

    def summary(self) -> Met:
        code = count_code(self.code, self.cannot_run, self.blocks) if self.code and self.code.blocks else None
        not_read = self.code.unknown if self.code else ()
        met, files = self.scenes_met(), self.screen_files()
        others = _count_screens(
            {
                place: labels
                for place, labels in self.screens.items()
                if place.panel or place.path not in files
            }
        )
        shown, missed = len(files & met) + others, len(files - met)
        if self.project is None or self.project.is_only_listed:
            change = self._change(self.project, met) if self.project else None
            return Met(code, Share(len(met - files), None), Share(shown, None), change, not_read)
        scenes = {scene.path for scene in self.project.scenes} - files
        # Screens with no file are known only once they open, so "all of them" is not said of such a game.
        screens = Share(shown, shown + missed if missed or (files and not others) else None)
        return Met(
            code, Share(len(scenes & met), len(scenes)), screens, self._change(self.project, met), not_read
        )

    def for_tomorrow(self) -> LastNight | None:
        if self.project is None or self.project.only_the_change:
            return None
        lost = {name: way for name, way in sorted(self._old_ways.items()) if name not in self.behaviours}
        names = sorted(self._fresh)
        taped = [number for number, name in enumerate(names) if name in self._taped]
        project = replace(self.project, code_map=None)
        return LastNight(project, self.code, [self._fresh[name] for name in names], lost, taped)

    def _change(self, project: Project, met: set[str]) -> ChangeMet | None:
        if (change := project.change) is None:
            return None
        ran = {f"{script}:{line}" for script, line, block in change.lines if block in self.blocks}
        lines = dict.fromkeys(f"{script}:{line}" for script, line, _ in change.lines)
        touched_but_not_met = {*change.added, *change.changed} - met
        return ChangeMet(
            *(change.since, change.commits, change.added, change.removed, change.changed),
            lines_run=[line for line in lines if line in ran],
            lines_not_run=[line for line in lines if line not in ran],
            scenes_not_met=[scene.path for scene in project.scenes if scene.path in touched_but_not_met],
            retired=change.retired,
        )


def _count_screens(screens: dict[Place, set[str]]) -> int:
    """A panel that many scenes have, such as a pause menu, is one: it has the same name and a same button."""
    count, clicked = 0, dict[str, set[str]]()
    for place, labels in sorted(screens.items()):
        name = without_instance_ids(short_name(place.panel)) if place.panel else place.path
        if clicked.setdefault(name, set()).isdisjoint(labels):
            count += 1
        clicked[name] |= labels
    return count


def _settled(run: Run) -> float:
    """From when on a run counts. A start in a scene that it left at once has shown nothing of that scene."""
    origin, (_, _, left) = run.start.started_from, stays(run)[0]
    if not (origin and origin.scene and left < AT_ONCE_S):
        return 0
    return left + _JUST_AFTER_S if left >= run.seconds else left
