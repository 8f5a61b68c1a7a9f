"""What earlier runs have reached, and the shortest ways there, from which later runs set out."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from playgoblin.analysis.derived.features import Feature, first_seen, scene_feature
from playgoblin.analysis.derived.game_events import SAVED_START, is_level_start, stays
from playgoblin.pilot.memory import Memory
from playgoblin.protocol.events import Escape, Learned, NoAnswer, OutOfWorld, PlayerFound, ProcessExit
from playgoblin.protocol.run import TAPE_FPS, Run
from playgoblin.protocol.start import Start
from playgoblin.protocol.tape import to_frame

MAX_TAPE_S = 1200
SETTLE_FRAMES = 20
STRETCH_FRAMES = 10 * TAPE_FPS
"""Features that a run met within so long of each other share a way."""
DEEP_S = 120.0
WORTH = {"scene": 10, "code": 1, "text": 0.3, "screen": 1, "button": 0.1, "action": 0.1}
LOST_WITHIN_S = 30.0
"""No way ends this close before the player was lost."""


class Way(NamedTuple):
    start: Start
    """A tape, cut just after the feature."""
    is_on_foot: bool = False
    """It ends in a scene where a body was steered."""


@dataclass
class Archive:
    listed: Sequence[Start]
    """The game's own start, then the user's."""
    in_turn: bool = False
    """Deals each the same number of runs, and no others."""
    memory: Memory = field(default_factory=Memory)
    ways: dict[Feature, Way] = field(default_factory=dict)
    runs_with: Counter[Feature] = field(default_factory=Counter)
    """Halved from night to night, so that what has become easy stops being rare."""
    saved: Start | None = None
    """From the saves of the last wave's run that got furthest."""
    _level_starts: dict[str, Start] = field(default_factory=dict)
    """Those in which a body could be steered."""
    _dealt: Counter[Start] = field(default_factory=Counter)
    _seconds: Counter[str] = field(default_factory=Counter)
    _first_scene: dict[str, str] = field(default_factory=dict)

    def learn(self, run: Run, start: Start | None = None) -> None:
        """`start` is what it was dealt tonight. An earlier night's run has none, and teaches no fault."""
        (self.memory.learn if start else self.memory.learn_ground)(run)
        seen, origin = first_seen(run), run.start.started_from
        if not is_level_start(run):
            self.runs_with.update(seen.keys())
        elif start and run.of(Learned):
            self._level_starts[start.scene] = start
        for scene, arrived, left in stays(run):
            self._seconds[scene] += round(left - arrived)
        if start and start.tape:  # A way that no longer leads there is forgotten.
            self.ways = {name: way for name, way in self.ways.items() if way.start != start or name in seen}
        found = {e.scene: e for e in reversed(run.of(PlayerFound)) if not e.data.guessed}
        if origin is None or not run.has_tape or run.start.source != "pilot":
            return
        self._first_scene.setdefault(
            origin.name, min(found.values(), key=lambda e: e.t).scene if found else run.scene_at(run.seconds)
        )
        if self.takes(Start.from_tape(run)):
            seen |= {scene_feature(scene): event.t for scene, event in found.items()}
            self._add_ways(run, seen, {scene_feature(scene) for scene in found})

    def offer(self, name: Feature, way: Way) -> None:
        """Keeps the better way: one that ends on foot, and then the shorter."""
        ways = filter(None, (self.ways.get(name), way))
        self.ways[name] = min(ways, key=lambda own: (not own.is_on_foot, own.start.tape_frames or 0))

    def takes(self, start: Start) -> bool:
        """Whether the settings still list the start that a tape began from."""
        name = self.listed[0].name if start.name == SAVED_START else start.name
        return any(own.name == name and own.has_the_args_of(start) for own in self.listed)

    def deal(self, runs: int, seconds: float) -> list[Start]:
        """One from the beginning, or a save. The others go by turns to rare features and neglected scenes."""
        spent, dealt = self._seconds.copy(), []
        scenes = [(self._first_scene.get(start.name, f"?{start.name}"), start) for start in self.listed]
        reached = {scene for scene, _ in scenes}
        levels = (
            (name.partition(":")[2], way.start) for name, way in sorted(self.ways.items()) if way.is_on_foot
        )
        scenes += [own for own in (self._level_starts | dict(levels)).items() if own[0] not in reached]
        for index in range(runs):
            scene, start = (
                min(scenes, key=lambda own: (spent[own[0]], self._dealt[own[1]])) if index else scenes[0]
            )
            is_played_out = start == self.listed[0] or spent[scene] >= seconds
            if self.in_turn:
                start = self.listed[self._dealt.total() % len(self.listed)]
            elif self.saved and not index:
                start = self.saved
            elif (
                index and (promises := self.promises()) and is_played_out and (index % 2 or len(scenes) == 1)
            ):
                start = max(promises, key=lambda own: promises[own] / (1 + self._dealt[own]) ** 2)
            else:
                spent[scene] += round(seconds)
            self._dealt[start] += 1
            dealt.append(start)
        return dealt

    def promises(self) -> dict[Start, float]:
        """How much each way is worth setting out from: rare features, and the deeper the better."""
        promises: dict[Start, float] = {}
        for name, way in sorted(self.ways.items()):
            depth = min(1, (way.start.tape_frames or 0) / TAPE_FPS / DEEP_S)
            worth = WORTH[name.partition(":")[0]] * depth / max(1, self.runs_with[name]) ** 2
            promises[way.start] = promises.get(way.start, 0) + worth
        return promises

    def _add_ways(self, run: Run, seen: dict[Feature, float], on_foot: set[Feature]) -> None:
        losses = [event.t for event in run.of(Escape) if not event.data.escaped]
        losses += [
            event.t
            for event in (*run.of(OutOfWorld), *run.of(ProcessExit))
            if getattr(event.data, "cause", "") != "completed"
        ]
        frozen_t = min((event.data.since for event in run.of(NoAnswer)), default=math.inf)
        ends: dict[int, int] = {}
        for frame in sorted(map(to_frame, seen.values())):
            ends[frame // STRETCH_FRAMES] = frame
        whole = Start.from_tape(run)
        for name, t in seen.items():
            frames = SETTLE_FRAMES + (to_frame(t) if name in on_foot else ends[to_frame(t) // STRETCH_FRAMES])
            end = frames / TAPE_FPS
            is_sound = end + 1 < min(run.seconds, MAX_TAPE_S, frozen_t - LOST_WITHIN_S) and not any(
                0 <= lost - end < LOST_WITHIN_S for lost in losses
            )
            stayed = name not in on_foot or scene_feature(run.scene_at(end + 1)) == name
            if is_sound and stayed:
                self.offer(name, Way(replace(whole, tape_frames=frames), name in on_foot))
