"""The pilot with no configuration: does it find the player, how much ground does it cover, and how fast?

Coverage counts the distinct cells (2 m cubes, or 64 px squares) stood in, sampled twice a game-second.
Where a game ends with no way back into play, it is launched again for the time left, as a night would do.
A game that logs a `floor_plan` event is also measured against that plan, over the first 300 seconds.
"""

import argparse
import copy
import statistics
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks.games import imported
from playgoblin.config import Config
from playgoblin.engines.display import Display, best_display
from playgoblin.engines.godot.game import GodotGame
from playgoblin.engines.launch import RunPlan
from playgoblin.engines.link import Listener
from playgoblin.night.playing import play_run
from playgoblin.pilot.memory import Memory
from playgoblin.protocol.events import Frames, Learned
from playgoblin.protocol.messages import Request, Step, Steps
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.run import Run
from playgoblin.protocol.start import Start

PLAN_SECONDS = 300
LEAST_LAUNCH_S = 45


def cells_stood_in(launches: list[Run], seconds: float) -> int:
    stood = set()
    for run in launches:
        track = run.track
        sampled = track.grounded & (track.t % 0.5 == 0) & (track.t <= seconds)
        cells = np.floor(track.xyz[sampled] / 2).astype(int).tolist()
        stood |= {(run.visits[v].scene, *cell) for v, cell in zip(track.visit[sampled], cells, strict=True)}
        seconds -= run.seconds
    return len(stood)


def play_for(game: GodotGame, seconds: float, seed: int, display: Display, start: Start) -> list[Run]:
    launches: list[Run] = []
    memory = Memory()
    while (left := seconds - sum(max(run.seconds, 1) for run in launches)) > LEAST_LAUNCH_S:
        folder = game.scratch / f"s{seed}-{len(launches)}"
        plan = RunPlan(
            game, folder, Config(), display, seed=seed + 100 * len(launches), seconds=left, start=start
        )
        play_run(plan, memory=copy.deepcopy(memory))
        launches.append(read_run(folder))
        memory.learn(launches[-1])
    return launches


def share_of_plan(run: Run) -> float | None:
    squares = next((event.data for event in run.events if event.type == "floor_plan"), None)
    if not squares:
        return None
    track = run.track
    feet = (
        track.xyz[track.grounded & (track.t <= PLAN_SECONDS)] + run.player_in(run.of(Learned)[0].scene).feet
    )
    plan = np.floor(feet[:, [0, 2]] / 2)
    stood = [((plan == (x, z)).all(axis=1) & (abs(feet[:, 1] - y) < 1.2)).any() for x, z, y in squares]
    return float(np.mean(stood))


@dataclass
class Thinking:
    decisions: int = 0
    seconds: float = 0.0


@contextmanager
def thinking_time() -> Iterator[Thinking]:
    """The wall time from each step's answer to the next step: the pilot, the link and the writer's rays."""
    thinking, ask = Thinking(), Listener.ask
    answered: dict[Listener, float] = {}

    def timed(link: Listener, request: Request[Any]) -> Any:
        if not isinstance(request, Step | Steps):
            return ask(link, request)
        if link in answered:
            thinking.decisions += 1
            thinking.seconds += time.perf_counter() - answered[link]
        state = ask(link, request)
        answered[link] = time.perf_counter()
        return state

    with patch.object(Listener, "ask", timed):
        yield thinking


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="+", type=Path)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--headless", action="store_true", help="for timing: no picture is drawn")
    parser.add_argument("--game-arg", action="append", default=[])
    args = parser.parse_args()
    display = "none" if args.headless else best_display()
    for folder in args.games:
        with imported(folder) as game, thinking_time() as thinking:
            start = Start(args=tuple(args.game_arg))
            played = [play_for(game, args.seconds, seed, display, start) for seed in args.seeds]
        runs = [launches[0] for launches in played]
        players = [run.of(Learned)[0] if run.of(Learned) else None for run in runs]
        names = {f"{found.detail} ({found.data.genre})" if found else "no player" for found in players}
        print(f"{game.name}: {', '.join(names)}")
        counts = [cells_stood_in(launches, args.seconds) for launches in played]
        firsts = [cells_stood_in([run], args.seconds) for run in runs]
        print(f"  cells: median {statistics.median(counts):g} of {counts}; in the first launch {firsts}")
        if shares := [f"{share:.1%}" for run in runs if (share := share_of_plan(run)) is not None]:
            print(f"  share of the floor plan in {PLAN_SECONDS} s: {', '.join(shares)}")
        batches = [batch for launches in played for run in launches for batch in run.of(Frames)]
        own_ms = sum(sum(batch.data.ms) for batch in batches) / thinking.decisions
        ms = 1000 * thinking.seconds / thinking.decisions
        print(
            f"  a decision: {ms:.2f} ms, {ms / own_ms:.2f} times the game's own {own_ms:.2f} ms", flush=True
        )


if __name__ == "__main__":
    main()
