"""What earlier runs have reached, and the shortest ways there, from which later runs set out."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from playgoblin.analysis.derived.features import Feature, FeatureKind
from playgoblin.analysis.derived.first_seen import first_seen
from playgoblin.analysis.derived.game_events import CONTINUED_START, is_level_start, stays
from playgoblin.pilot.memory import Memory
from playgoblin.protocol.events import Escape, Learned, NoAnswer, OutOfWorld, PlayerFound, ProcessExit
from playgoblin.protocol.run import TAPE_FPS, Run
from playgoblin.protocol.start import Start
from playgoblin.protocol.tape import to_frame

MAX_TAPE_S = 1200
"""No way is longer, since each run that takes it plays it first."""
SETTLE_FRAMES = 20
"""A way goes on for so long after its feature, for what is fading in."""
STRETCH_FRAMES = 10 * TAPE_FPS
"""Features that a run met within so long of each other share a way."""
DEEP_S = 120.0
"""A shorter way is worth less, since a run from the game's start soon gets as far."""
WORTH: dict[FeatureKind, float] = {
    "scene": 10,
    "rule": 10,
    "code": 1,
    "screen": 1,
    "layout": 0.3,
    "text": 0.3,
    "number": 0.3,
    "button": 0.1,
    "action": 0.1,
}
"""The kinds that ways are kept to, by how much that is new is likely to lie beyond one."""
LOST_WITHIN_S = 30.0
"""No way ends this close before the player was lost."""


class Way(NamedTuple):
    start: Start
    """A tape, cut just after the feature."""
    is_on_foot: bool = False
    """It ends in a scene where a body was steered."""

    @property
    def cost(self) -> tuple[bool, int]:
        return not self.is_on_foot, self.start.tape_frames or 0


@dataclass
class Archive:
    listed: Sequence[Start]
    """The game's own start, then the user's."""
    saved: set[str] = field(default_factory=set)
    """The names of the runs' starts that are saved starts. Ways that go on from those are kept as well."""
    memory: Memory = field(default_factory=Memory)
    ways: dict[Feature, Way] = field(default_factory=dict)
    runs_with: Counter[Feature] = field(default_factory=Counter)
    """Halved from night to night, so that what has become easy stops being rare."""
    walkable_levels: dict[str, Start] = field(default_factory=dict)
    """Tonight's level starts in which a body could be steered, by their scenes."""
    seconds_in: Counter[str] = field(default_factory=Counter)
    """How long each scene has been played."""
    first_scene: dict[str, str] = field(default_factory=dict)
    """Where play begins, by the name of the start."""
    _best: dict[Feature, Feature] = field(default_factory=dict)
    """Of the features that differ only in rank, the one that a way was last kept to."""

    def learn(self, run: Run, start: Start | None = None) -> None:
        """Takes in a run and the start that it was dealt. An earlier night's run has none."""
        if start:
            self.memory.learn(run)
        else:
            self.memory.learn_ground(run)
        seen, origin = first_seen(run), run.start.started_from
        if not is_level_start(run):
            self.runs_with.update(seen.keys())
        elif start and run.of(Learned):
            self.walkable_levels[start.scene] = start
        for scene, arrived, left in stays(run):
            self.seconds_in[scene] += round(left - arrived)
        if start and start.tape:  # A way that no longer leads there is forgotten.
            self.ways = {goal: way for goal, way in self.ways.items() if way.start != start or goal in seen}
        on_foot = {
            Feature("scene", found.scene): found.t
            for found in reversed(run.of(PlayerFound))
            if not found.data.guessed
        }
        if origin is None or not run.has_tape or run.start.source != "pilot":
            return
        first = min(on_foot, key=on_foot.__getitem__).name if on_foot else run.scene_at(run.seconds)
        self.first_scene.setdefault(origin.name, first)
        if self.takes(Start.from_tape(run)):
            self._add_ways(run, seen | on_foot, set(on_foot))

    def offer(self, feature: Feature, way: Way) -> None:
        """Keeps the better way: to the higher rank, then one that ends on foot, and then the shorter."""
        best = self._best.get(feature.unranked(), feature)
        if kept := self.ways.get(best):
            if (-best.rank, kept.cost) <= (-feature.rank, way.cost):
                return
            del self.ways[best]
        self.ways[feature] = way
        self._best[feature.unranked()] = feature

    def takes(self, start: Start) -> bool:
        """Whether the game still has the start that a tape began from."""
        if start.name in self.saved:
            return True
        name = self.listed[0].name if start.name == CONTINUED_START else start.name
        return any(listed.name == name and listed.has_the_args_of(start) for listed in self.listed)

    def forget(self, name: str) -> None:
        """Drops the ways that go on from the saved start of that name."""
        self.saved.discard(name)
        self.ways = {goal: way for goal, way in self.ways.items() if way.start.name != name}

    def promises(self) -> dict[Start, float]:
        """How much each way is worth setting out from: rare features, and the deeper the better."""
        promises: dict[Start, float] = {}
        for feature, way in sorted(self.ways.items()):
            depth = min(1, (way.start.tape_frames or 0) / TAPE_FPS / DEEP_S)
            worth = WORTH[feature.kind] * depth / max(1, self.runs_with[feature]) ** 2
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
        for feature, t in seen.items():
            is_on_foot = feature in on_foot
            frames = SETTLE_FRAMES + (to_frame(t) if is_on_foot else ends[to_frame(t) // STRETCH_FRAMES])
            end = frames / TAPE_FPS
            is_sound = end + 1 < min(run.seconds, MAX_TAPE_S, frozen_t - LOST_WITHIN_S) and not any(
                0 <= lost - end < LOST_WITHIN_S for lost in losses
            )
            stayed = not is_on_foot or run.scene_at(end + 1) == feature.name
            if is_sound and stayed:
                self.offer(feature, Way(replace(whole, tape_frames=frames), is_on_foot))
