"""The sweep: has the engine load every scene, resource and script, and lists what the project has."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from playgoblin.analysis.derived.met import LastNight
from playgoblin.engines.godot.game import GodotGame
from playgoblin.engines.godot.longer_texts import LongerTexts, texts_in
from playgoblin.engines.godot.writer import IN_THE_COPY
from playgoblin.engines.launch import RunPlan, launched
from playgoblin.project.godot.reach.code_map import code_map_of
from playgoblin.project.godot.reach.reachability import Reachability, callback_like_names
from playgoblin.project.godot.sweep.calls import undefined_methods
from playgoblin.project.godot.sweep.code import SweptCode
from playgoblin.project.godot.sweep.inventory import inventory
from playgoblin.project.godot.sweep.keys import lone_keys
from playgoblin.project.godot.sweep.references import broken_references
from playgoblin.project.godot.sweep.texts import SavedTexts
from playgoblin.project.swept import Outgrown, Swept
from playgoblin.protocol.events import Error, Event
from playgoblin.protocol.messages import EngineNames, GetNames, Inspect, Inspection, Link
from playgoblin.protocol.project import Texts
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.start import Start

MAX_LAUNCHES = 4
"""A file that ends the engine is passed over, in a new launch."""


@dataclass
class _Loading:
    game: GodotGame
    starts: list[str]
    old_texts: Texts
    outgrown: list[Outgrown] = field(default_factory=list)
    inspections: dict[str, Inspection] = field(default_factory=dict)
    names: EngineNames = field(default_factory=EngineNames)
    fatal: list[str] = field(default_factory=list)
    is_done: bool = False
    no_callbacks: Sequence[str] = ()
    """Private functions that the engine never calls by itself."""

    @cached_property
    def code(self) -> SweptCode:
        return SweptCode(Reachability(self.game.model, self.starts, self.no_callbacks))

    @cached_property
    def files(self) -> list[str]:
        loadable = self.code.own_files(".gd", ".tres", ".res", ".tscn", ".scn")
        return [name for name in loadable if name in self.code.used and name not in self.game.left_out]

    def go_on(self, link: Link) -> None:
        self.no_callbacks = link.ask(GetNames(list(callback_like_names(self.game.model)))).unknown_methods
        self.names = link.ask(GetNames(list(undefined_methods(self.code))))
        for file in [name for name in self.files if name not in self.inspections and name not in self.fatal]:
            self.fatal.append(file)
            self.inspections[file] = link.ask(Inspect(file))
            self.fatal.pop()
        saved = SavedTexts(self.code, self.inspections)
        self.outgrown += LongerTexts(saved, self.inspections, self.old_texts).outgrown(link)
        self.is_done = True

    @property
    def shortfall(self) -> str:
        """Why the engine did not load it all, if it did not."""
        if self.fatal:
            return f"Godot ended while it loaded {self.fatal[0]}"
        return "" if self.is_done else "Godot did not get through the project"


def sweep(like: RunPlan, should_stop: Callable[[], bool], last: LastNight | None) -> Swept | None:
    """None for a game that is no Godot project."""
    if not isinstance(game := like.game, GodotGame) or not game.has_sources:
        return None
    starts = [level.scene for level in game.levels] + [listed.scene for listed in like.config.start]
    starts.append(like.config.pilot.start_scene)
    loading = _Loading(game, starts, last.project.texts if last else {})
    errors: list[Event[Error]] = []
    start = Start(scene=f"res://{IN_THE_COPY}sense/empty.tscn", args=like.config.run.args)
    for launch in range(MAX_LAUNCHES):
        folder, fatal = game.scratch / f"sweep-{like.folder.name}-{launch}", len(loading.fatal)
        plan = RunPlan(
            game, folder, like.config, "none", seed=like.seed, start=start, flags={"purpose": "replay"}
        )
        with launched(plan, should_stop) as running, running.blaming_the_bot():
            loading.go_on(running.link)
        errors += read_run(folder).of(Error)
        if loading.is_done or should_stop() or len(loading.fatal) == fatal:
            break
    code = loading.code
    broken = broken_references(code, loading.inspections, loading.names, errors, game.left_out)
    project = inventory(code, game.source, loading.inspections, loading.names)
    project.commit, project.unswept = game.commit, loading.shortfall
    project.texts = texts_in(loading.inspections)
    if game.code:
        project.code_map = code_map_of(code.reachability, game.code.sources)
    project.keys, lone = lone_keys(code)
    return Swept(project, broken + lone, loading.outgrown)
