"""Plants one fault at a time in the given games, and counts how many the pilot finds.

The kinds take turns, and each trial's seed picks the game and the place. A fault is found when a finding
is confirmed, of the right type and within 3 m, inside 30 game-minutes. Headless, in runs of five minutes.
"""

import argparse
import copy
import json
import math
import random
import re
import shutil
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.games import imported
from playgoblin import Finding, Run, analyze, read_run
from playgoblin.config import Config
from playgoblin.engines.godot.game import GodotGame
from playgoblin.engines.launch import RunPlan
from playgoblin.night.playing import play_run
from playgoblin.night.waves import waves
from playgoblin.pilot.memory import Memory
from playgoblin.project.godot.files import PROJECT_FILE
from playgoblin.protocol.events import Learned
from playgoblin.protocol.start import Start

RIGHT_TYPES = {
    "floor removed": ("out_of_world",),
    "trap": ("trapped", "stuck"),
    "button unwired": ("dead_button",),
    "button covered": ("dead_button",),
    "move ignored": ("dead_input",),
    "trigger throws": ("exception",),
    "filler text": ("placeholder_text",),
}
BUDGET_S = 1800
RUN_S = 300
WITHIN_M = 3.0
VIEWS = {"side-scroller": "side", "top-down": "top"}


@dataclass(frozen=True)
class Subject:
    game: GodotGame
    player: dict[str, Any]
    """What the planter needs to know, from a look at the unchanged game."""


@dataclass(frozen=True)
class Hunted:
    finding: Finding | None
    remark: str
    folders: list[Path]


def with_planter(game: GodotGame) -> Subject:
    folder = game.scratch / "glance"
    play_run(RunPlan(game, folder, Config(), "none", seconds=150), glance=True)
    learned = next(iter(read_run(folder).of(Learned)), None)
    copy = shutil.copytree(game.project, game.scratch / "planted" / "game")  # Its own is kept for others.
    shutil.copytree(Path(__file__).with_name("planter"), copy / "planter")
    settings = copy / PROJECT_FILE
    planter = rb'\g<0>\nPlanter="*res://planter/planter.gd"'
    settings.write_bytes(re.sub(rb'PlayGoblin=".*"', planter, settings.read_bytes()))
    game = replace(game, project=copy, mirrors=replace(game.mirrors, copy=copy), asks_for_the_bot=True)
    if learned is None:
        return Subject(game, {})
    view = VIEWS.get(learned.data.genre, "plan")
    return Subject(game, {"player": learned.detail, "view": view, "moves": list(learned.data.moves)})


def is_the_fault(finding: Finding, kind: str, planted: dict[str, Any]) -> bool:
    if not finding.confirmed or finding.type not in RIGHT_TYPES[kind]:
        return False
    if "words" in planted:
        return bool(planted["words"] in finding.title + finding.detail)
    if kind == "filler text":
        return True  # Text on the screen has no place in the level.
    is_own = kind != "trigger throws" or "planter.gd" in finding.detail
    return is_own and finding.position is not None and math.dist(finding.position, planted["at"]) <= WITHIN_M


def hunt(subject: Subject, kind: str, seed: int, budget_s: float = BUDGET_S) -> Hunted | None:
    """Plants a fault and plays to find it. Returns None where this game has no place for it."""
    order = {"kind": kind, "seed": seed, "player": "", **subject.player}
    start, memory = Start(args=(f"--plant={json.dumps(order)}",)), Memory()
    runs: list[Run] = []
    for wave in waves(BUDGET_S):
        for number in wave:
            seconds = min(RUN_S, budget_s - sum(run.seconds for run in runs))
            folder = subject.game.scratch / f"trial-{seed}-{number}"
            plan = RunPlan(
                subject.game, folder, Config(), "none", seed=seed * 100 + number, seconds=seconds, start=start
            )
            play_run(plan, memory=copy.deepcopy(memory))
            runs.append(read_run(folder))
            planted = next((event.data for event in runs[0].events if event.type == "planted"), None)
            if not planted:
                return None
            played, findings = sum(run.seconds for run in runs), analyze(runs).findings
            found = next((f for f in findings if played <= budget_s and is_the_fault(f, kind, planted)), None)
            if found or played >= budget_s - 1:
                others = "" if found else f"; saw {[f'{f.title} {f.position}' for f in findings][:4]}"
                remark = f"{subject.game.name}, {planted}, after {played / 60:.0f} min{others}"
                return Hunted(found, remark, [run.folder for run in runs])
        for run in runs[wave.start :]:
            memory.learn(run)
    raise AssertionError("every run lasts a second")


def trial(subjects: list[Subject], seed: int) -> tuple[str, bool]:
    kind = list(RIGHT_TYPES)[seed % len(RIGHT_TYPES)]
    for subject in random.Random(seed).sample(subjects, len(subjects)):
        if (subject.player or kind.startswith("button")) and (outcome := hunt(subject, kind, seed)):
            print(f"{seed} {'found ' if outcome.finding else 'MISSED'} {kind}: {outcome.remark}", flush=True)
            return kind, outcome.finding is not None
    raise SystemExit(f"none of the games has a place for: {kind}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="+", type=Path)
    parser.add_argument("--first-seed", type=int, required=True)
    parser.add_argument("--trials", type=int, default=60)
    args = parser.parse_args()
    with ExitStack() as stack, ProcessPoolExecutor() as pool:
        subjects = list(
            pool.map(with_planter, [stack.enter_context(imported(folder)) for folder in args.games])
        )
        outcomes = list(
            pool.map(partial(trial, subjects), range(args.first_seed, args.first_seed + args.trials))
        )
    found = Counter(kind for kind, was_found in outcomes if was_found)
    for kind, trials in Counter(kind for kind, _ in outcomes).items():
        print(f"{kind}: {found[kind]} of {trials}")
    print(f"found {found.total()} of {len(outcomes)}")


if __name__ == "__main__":
    main()
