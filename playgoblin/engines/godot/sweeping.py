"""The sweep: has the engine load every scene, resource and script, and lists what the project has."""

from collections.abc import Callable
from dataclasses import dataclass, field

from playgoblin.analysis.derived.met import LastNight
from playgoblin.engines.godot.game import GodotGame
from playgoblin.engines.godot.longer_texts import LongerTexts, texts_in
from playgoblin.engines.godot.writer import IN_THE_COPY
from playgoblin.engines.launch import RunPlan, launched
from playgoblin.project.godot.code_map import code_map_of
from playgoblin.project.godot.reachability import Reachability, callback_like_names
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
    code: SweptCode
    files: list[str]
    old_texts: Texts
    outgrown: list[Outgrown] = field(default_factory=list)
    inspections: dict[str, Inspection] = field(default_factory=dict)
    names: EngineNames = field(default_factory=EngineNames)
    fatal: list[str] = field(default_factory=list)
    is_done: bool = False

    def go_on(self, link: Link) -> None:
        self.names = link.ask(
            GetNames([*undefined_methods(self.code), *callback_like_names(self.code.model)])
        )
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
    code = SweptCode(Reachability(game.model, starts))
    loadable = code.own_files(".gd", ".tres", ".res", ".tscn", ".scn")
    files = [name for name in loadable if name in code.used and name not in game.left_out]
    loading = _Loading(code, files, last.project.texts if last else {})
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
    broken = broken_references(code, loading.inspections, loading.names, errors, game.left_out)
    project = inventory(code, game.source, loading.inspections, loading.names)
    project.commit, project.unswept = game.commit, loading.shortfall
    project.texts = texts_in(loading.inspections)
    if game.code:
        reachability = Reachability(game.model, starts, loading.names.unknown_methods)
        project.code_map = code_map_of(reachability, game.code.sources)
    project.keys, lone = lone_keys(code)
    return Swept(project, broken + lone, loading.outgrown)
