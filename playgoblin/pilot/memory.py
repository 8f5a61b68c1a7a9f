"""What earlier runs teach the next: where they have been, and what ended them."""

from collections import Counter
from dataclasses import dataclass, field

from playgoblin.analysis.derived import cells
from playgoblin.analysis.derived.coverage import visited_tiles
from playgoblin.analysis.derived.falls import long_falls
from playgoblin.analysis.derived.features import Feature, block_features
from playgoblin.analysis.derived.first_seen import first_seen
from playgoblin.analysis.derived.space import Axes, to_map
from playgoblin.pilot.first_clicks import INPUTS_A_CLICK, FirstClicks, first_clicks
from playgoblin.pilot.navigation.terrain import Tile
from playgoblin.pilot.world.sight import name_of
from playgoblin.protocol.code import Code
from playgoblin.protocol.events import (
    CLICK,
    Click,
    Escape,
    Input,
    KeptOff,
    OutOfWorld,
    ProcessExit,
    RunEnd,
    Vec,
)
from playgoblin.protocol.run import Run

LAST_WORDS_S = 1.0
"""An input this close before a game's end may have ended it."""
INPUTS_A_PRESS = 2
"""A press, and its release."""
MAX_FATAL_PRESSES = 2
"""A key in more use than this is not what ended a game."""
ENDLESS_S = 10.0
"""A fall this long has no ground under it."""


@dataclass
class SceneMemory:
    visited: set[Tile] = field(default_factory=set)
    hazards: list[Vec] = field(default_factory=list)
    """Where a run was lost, in map coordinates."""
    traps: list[Vec] = field(default_factory=list)
    holes: list[Vec] = field(default_factory=list)
    falls_are_endless: bool = False


@dataclass
class Memory:
    scenes: dict[str, SceneMemory] = field(default_factory=dict)
    features: set[Feature] = field(default_factory=set)
    blocks: dict[int, Feature] = field(default_factory=dict)
    """The name of each block of code, by the number that a writer of tonight's build reports."""
    clicks: Counter[str] = field(default_factory=Counter)
    first_clicks: FirstClicks = field(default_factory=dict)
    kept_off: set[str] = field(default_factory=set)
    """The paths of the buttons that the pilot would not click."""
    gives_focus: bool = False
    """Whether several scripts do. One alone may be that of a text field."""
    fatal_inputs: set[str] = field(default_factory=set)
    fatal_points: set[tuple[str, float, float]] = field(default_factory=set)
    """Scene and pointer of the clicks that ended a game."""

    def scene(self, name: str) -> SceneMemory:
        return self.scenes.setdefault(name, SceneMemory())

    def learn_code(self, code: Code | None) -> None:
        self.blocks |= block_features(code)
        self.gives_focus |= code is not None and len(code.scripts_that_use("focus")) > 1

    def learn_ground(self, run: Run) -> None:
        """Learns where it stood. An earlier night teaches no more: its faults are to be met again."""
        for name, tiles in visited_tiles(run).items():
            rows = cells.indexes(tiles).tolist()
            self.scene(name).visited.update((u, v, h + dh) for u, v, h in rows for dh in (-1, 0, 1))

    def learn(self, run: Run) -> None:
        self.learn_ground(run)
        self.learn_code(run.code)
        self.features.update(first_seen(run))
        self.clicks.update(name_of(click.data.path, click.detail) for click in run.of(Click))
        self.kept_off.update(event.data.path for event in run.of(KeptOff) if event.data.path)
        self.first_clicks = first_clicks(run) | self.first_clicks
        for fall in long_falls(run):
            if fall.seconds >= ENDLESS_S:
                takeoff = run.sample(fall.edge)
                self._lost_at(run, takeoff.scene, takeoff.pos)
                self.scene(takeoff.scene).falls_are_endless = True
        for escape in run.of(Escape):
            if escape.data.exhausted and not escape.data.escaped:
                self._lost_at(run, escape.scene, escape.pos)
                self.scene(escape.scene).traps += self.scene(escape.scene).hazards[-1:]
        for left in run.of(OutOfWorld):
            if left.pos:
                self._lost_at(run, left.scene, left.pos)
                self.scene(left.scene).holes.append(to_map(Axes.of(run, left.scene).view, left.pos))
        self._learn_ending(run)

    def _learn_ending(self, run: Run) -> None:
        if any(end.detail == "game_over" for end in run.of(RunEnd)):
            self._lost_at(run, run.scene_at(run.seconds), run.position_at(run.seconds))
        died = any(end.data.cause in ("crash", "hang") for end in run.of(ProcessExit))
        if not died and not any(end.detail == "quit" for end in run.of(RunEnd)):
            return
        scene = run.scene_at(run.seconds)
        last = [event for event in run.latest(Input, run.seconds, INPUTS_A_PRESS) if event.data.hold][-1:]
        held = last[0].data.hold if last and run.seconds - last[0].t < LAST_WORDS_S else []
        inputs = run.latest(Input, run.seconds, INPUTS_A_CLICK)
        pointers = [event.data.pointer for event in inputs if event.data.pointer]
        if held == [CLICK] and pointers:
            self.fatal_points.add((scene, *pointers[-1]))
        elif (
            len(held) == 1 and sum(held[0] in event.data.hold for event in run.of(Input)) <= MAX_FATAL_PRESSES
        ):
            self.fatal_inputs.add(held[0])
        else:
            self._lost_at(run, scene, run.position_at(run.seconds))

    def _lost_at(self, run: Run, scene: str, position: Vec | None) -> None:
        if position:
            (x, y, z), (dx, dy, dz) = position, run.player_in(scene).feet
            self.scene(scene).hazards.append(to_map(Axes.of(run, scene).view, (x + dx, y + dy, z + dz)))
