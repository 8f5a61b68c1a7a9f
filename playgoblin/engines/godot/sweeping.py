"""The sweep: has the engine load every scene, resource and script, and lists what the project has."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from playgoblin.analysis.derived.met import LastNight
from playgoblin.engines.godot.game import GodotGame
from playgoblin.engines.godot.longer_texts import LongerTexts, texts_in
from playgoblin.engines.godot.writer import IN_THE_COPY
from playgoblin.engines.launch import RunPlan, launched
from playgoblin.project.godot.code_map import code_map_of
from playgoblin.project.godot.files import read_settings, setting
from playgoblin.project.godot.reachability import Reachability
from playgoblin.project.godot.sweep.keys import keys_by_function, lone_keys
from playgoblin.project.godot.sweep.references import References, undefined_methods
from playgoblin.project.godot.sweep.scripts import Script
from playgoblin.project.godot.sweep.sources import Sources, without_comments
from playgoblin.project.swept import Outgrown, Swept
from playgoblin.protocol.events import Error, Event
from playgoblin.protocol.messages import GetNames, Inspect, Inspection, Link, Names
from playgoblin.protocol.project import Connection, Keys, Project, Scene, Texts
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.start import Start

MAX_LAUNCHES = 4
"""A file that ends the engine is passed over, in a new launch."""
PHONE, ULTRA_WIDE = 19.5 / 9, 32 / 9
_HASHED_BYTES = 4 << 20


@dataclass
class _Loading:
    sources: Sources
    files: list[str]
    methods: list[str]
    old_texts: Texts
    outgrown: list[Outgrown] = field(default_factory=list)
    inspections: dict[str, Inspection] = field(default_factory=dict)
    names: Names = field(default_factory=Names)
    fatal: list[str] = field(default_factory=list)
    is_done: bool = False

    def go_on(self, link: Link) -> None:
        self.names = link.ask(GetNames(self.methods))
        for file in [own for own in self.files if own not in self.inspections and own not in self.fatal]:
            self.fatal.append(file)
            self.inspections[file] = link.ask(Inspect(file))
            self.fatal.pop()
        self.outgrown += LongerTexts(self.sources, self.inspections, self.old_texts).outgrown(link)
        self.is_done = True


def sweep(like: RunPlan, should_stop: Callable[[], bool], last: LastNight | None) -> Swept | None:
    """None for a game that is no Godot project."""
    if not isinstance(game := like.game, GodotGame) or not game.has_sources:
        return None
    sources = Sources(game.project, game.source)
    scripts = {name: Script(sources.texts[name]) for name in sources.own(".gd")}
    files = [name for name in sources.own(".gd", ".tres", ".res", ".tscn", ".scn") if name in sources.used]
    files = [name for name in files if name not in game.left_out]
    loading = _Loading(
        sources, files, undefined_methods(sources, scripts), last.project.texts if last else {}
    )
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
    broken = References(sources, scripts, loading.inspections, loading.names, errors).broken(game.left_out)
    project = _project(game, sources, scripts, loading)
    starts = [level.scene for level in game.levels] + [listed.scene for listed in like.config.start]
    if game.code:
        project.code_map = code_map_of(Reachability(game.model, starts), game.code.sources)
    project.keys, lone = lone_keys(sources, scripts)
    return Swept(project, broken + lone, loading.outgrown)


def keys_in(texts: Mapping[str, str]) -> Keys:
    """The dictionary keys that these scripts name."""
    return Keys(keys_by_function({name: Script(without_comments(text)) for name, text in texts.items()}))


def _project(game: GodotGame, sources: Sources, scripts: dict[str, Script], loading: _Loading) -> Project:
    functions, inspections = game.code.functions if game.code else (), loading.inspections
    read = {use.name for name, script in scripts.items() if name in sources.used for use in script.actions()}
    originals = {name: game.source / name.removeprefix("res://") for name in sources.paths}
    named = (own.address for name in sources.used for own in sources.mentions.get(name, ()))
    return Project(
        commit=game.commit,
        files={
            name: _hash(path)
            for name, path in originals.items()
            if path.is_file() and path.suffix not in (".uid", ".import")
        },
        unused=[name for name in sources.own(".gd", ".tscn", ".scn") if name not in sources.used]
        + sorted(
            {f"{own.script}:{own.name}" for own in functions if not sources.is_called(own.name)}
            | _idle_handlers(sources, inspections)
        ),
        scenes=[_scene(name, inspections.get(name, Inspection())) for name in sources.own(".tscn", ".scn")],
        mentions=dict(Counter(own for own in named if own.endswith((".tscn", ".scn")))),
        connections=[
            Connection(scene, *(wire.node, wire.signal, wire.script, wire.method))
            for scene, inspection in inspections.items()
            for wire in inspection.wires
        ],
        actions=sorted(name for name in read if loading.names.actions.get(name)),
        unbound=sorted(
            name for name in read if loading.names.actions and not loading.names.actions.get(name)
        ),
        texts=texts_in(inspections),
        languages=sorted(set(loading.names.languages)),
        windows=_windows(read_settings(game.project)),
        unswept=f"Godot ended while it loaded {loading.fatal[0]}"
        if loading.fatal
        else "Godot did not get through the project" * (not loading.is_done),
    )


def _idle_handlers(sources: Sources, inspections: dict[str, Inspection]) -> set[str]:
    """Many scripts have an _on_timer_timeout, so each is looked at by itself."""
    texts = {name: text for name, text in sources.texts.items() if name.endswith(".gd")}
    defined = {name: set(re.findall(r"\bfunc (_on_\w+)", text)) for name, text in texts.items()}
    named = {(name, own) for name, text in texts.items() for own in re.findall(r"(?<!func )\b_on_\w+", text)}
    named |= {(wire.script, wire.method) for own in inspections.values() for wire in own.wires}
    # Named where it is not defined, it may be inherited, or another object's.
    borrowed = {method for name, method in named if method not in defined.get(name, ())}
    return {
        f"{name}:{method}"
        for name, methods in defined.items()
        for method in methods - borrowed
        if (name, method) not in named and name in sources.used
    }


def _scene(name: str, inspection: Inspection) -> Scene:
    scripts = {script for node in inspection.nodes if node.scene == name for script in node.scripts}
    nodes = tuple(node.path for node in inspection.nodes if node.owner == ".")
    return Scene(name, inspection.is_screen, tuple(sorted(scripts)), inspection.base, nodes)


def _hash(path: Path) -> str:
    """Line ends differ between checkouts. A large file is known by its size and its beginning."""
    with path.open("rb") as file:
        head = file.read(_HASHED_BYTES)
    rest = path.stat().st_size - len(head)
    return hashlib.sha256(b"%d " % rest + head.replace(b"\r\n", b"\n")).hexdigest()[:12]


def _windows(settings: str) -> list[str]:
    """A phone's and an ultra-wide's, where the project's layout follows the window's shape."""
    width, height = (
        int(found[0])
        if (found := re.match(r"[1-9]\d*", setting(settings, f"window/size/viewport_{side}")))
        else usual
        for side, usual in (("width", 1152), ("height", 648))
    )
    is_stretched = setting(settings, "window/stretch/mode") not in ("", "disabled")
    follows = is_stretched and setting(settings, "window/stretch/aspect") in (
        "expand",
        "keep_width",
        "keep_height",
    )
    orientation = setting(settings, "window/handheld/orientation")
    if not follows and not (orientation and not is_stretched):
        return []
    is_upright = orientation in ("1", "3", "5", "6") or height > width
    phone = (round(height / PHONE), height) if is_upright else (round(height * PHONE), height)
    is_resizable = setting(settings, "window/size/resizable") != "false"
    sizes = [phone, *[(round(height * ULTRA_WIDE), height)] * is_resizable]
    return [f"{across}x{down}" for across, down in sizes if across != width]
