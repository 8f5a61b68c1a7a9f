"""What recording variables costs: each game's night with them and without, and a scene of 20,000 nodes.

Headless. The processor time is that of the whole command, with the games, the checks and the report.
"""

import argparse
import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.games import imported
from benchmarks.nights import play_night
from playgoblin.config import Config
from playgoblin.engines.launch import RunPlan, run_alone
from playgoblin.protocol.events import Input, Variables
from playgoblin.protocol.files import RUNS, events_file
from playgoblin.protocol.lines import read_blocks
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.run import Run

FIVE_MINUTES_S = 300
BYTES_PER_MB = 1e6
CROWD_NODES = 20_000
CROWD = f"""extends Node2D
## Of its units, a hundred change in each frame, and one is replaced.
var turn := 0
var units: Array[Unit] = []
func _ready() -> void:
	for number in {CROWD_NODES}:
		if number % 100 == 0:
			add_child(Node2D.new())
		units.append(Unit.new())
		get_child(-1).add_child(units[-1])
func _process(delta: float) -> void:
	for change in 100:
		turn += 1
		units[turn % {CROWD_NODES}].health -= 1
		units[turn % {CROWD_NODES}].cooldown += delta
	units[-1].free()
	units[-1] = Unit.new()
	get_child(-1).add_child(units[-1])
"""
UNIT = """class_name Unit
extends Node2D
var health := 100
var cooldown := 0.0
var heading := Vector2.UP
var orders := ["wait"]
"""
CROWD_FILES = {
    "project.godot": 'config_version=5\n[application]\nrun/main_scene="res://crowd.tscn"\n',
    "crowd.tscn": '[gd_scene format=3]\n[ext_resource type="Script" path="res://crowd.gd" id="1"]\n'
    '[node name="Crowd" type="Node2D"]\nscript = ExtResource("1")\n',
    "crowd.gd": CROWD,
    "unit.gd": UNIT,
}


class NightCost(NamedTuple):
    cpu_ratio: float
    mb_a_run: float


def cpu_s_of(work: Callable[..., object], *arguments: object) -> float:
    before = sum(os.times()[:4])
    work(*arguments)
    return sum(os.times()[:4]) - before


def mb_in_five_minutes(runs: list[Run]) -> float:
    """Shorter runs overstate it, since the first reading of each is the largest."""
    blocks = (block for run in runs for _, block in read_blocks(events_file(run.folder)) if block)
    lines = (line for block in blocks for line in block.split(b"\n"))
    size = sum(len(line) + 1 for line in lines if f'"type":"{Variables.TYPE}"'.encode() in line)
    return size / BYTES_PER_MB * FIVE_MINUTES_S / sum(run.seconds for run in runs)


def runs_in(report: Path) -> list[Run]:
    runs = (read_run(folder) for folder in sorted((report / RUNS).iterdir()))
    return [run for run in runs if run.of(Input)]


def measure_night(game: Path, work: Path, flags: list[object]) -> NightCost:
    (work / "without.toml").write_text("[run]\nvariables = false\n")
    (work / "with.toml").write_text("")
    with imported(game):
        pass  # So that neither night pays for the import.
    cpu_s = {
        name: cpu_s_of(play_night, game, work / name, "--config", work / f"{name}.toml", "--headless", *flags)
        for name in ("without", "with")
    }
    plain, recorded = runs_in(work / "without"), runs_in(work / "with")
    cost = NightCost(cpu_s["with"] / cpu_s["without"], mb_in_five_minutes(recorded))
    play_night(game, work / "again", "--headless", "--proof-minutes", 0, "--tape", recorded[0].folder)
    repeats = _data(recorded[0], Variables) == _data(runs_in(work / "again")[0], Variables)
    same_play = [_data(run, Input) for run in plain] == [_data(run, Input) for run in recorded]
    print(
        f"{game.name}: CPU {cost.cpu_ratio:.2f} times "
        f"({cpu_s['with']:.1f} s against {cpu_s['without']:.1f}); "
        f"{cost.mb_a_run:.2f} MB in five minutes; "
        f"{'the same' if same_play else 'OTHER'} inputs; "
        f"{'the same' if repeats else 'ANOTHER'} record in a replay",
        flush=True,
    )
    return cost


def _data(run: Run, kind: type[Input] | type[Variables]) -> list[object]:
    return [event.data for event in run.of(kind)]


def measure_crowd(work: Path, seconds: float) -> None:
    """Runs of two lengths tell the cost of the start from the cost of play."""
    (project := work / "crowd").mkdir()
    for name, text in CROWD_FILES.items():
        (project / name).write_text(text)
    extra_s = {}
    with imported(project) as game:
        for length_s in (1, 1 + seconds):
            plan = RunPlan(game, work / f"crowd-{length_s}", Config(), "none", seconds=length_s, wander=True)
            plain = replace(plan, folder=plan.beside("plain"), flags={"no-variables": True})
            extra_s[length_s] = cpu_s_of(run_alone, plan) - cpu_s_of(run_alone, plain)
    print(
        f"{CROWD_NODES:,} scripted nodes: {extra_s[1]:.2f} s more to start, "
        f"{1000 * (extra_s[1 + seconds] - extra_s[1]) / seconds:.1f} ms more a game-second, "
        f"{mb_in_five_minutes([read_run(plan.folder)]):.2f} MB in five minutes"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", type=Path)
    parser.add_argument("--runs", type=int, help="of a night; by default, as many as `goblin run` plays")
    parser.add_argument("--minutes", type=float, help="of a run")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--proof-minutes", type=float, default=0)
    parser.add_argument("--crowd-seconds", type=float, default=FIVE_MINUTES_S, help="0 leaves the scene out")
    args = parser.parse_args()
    given = {
        "runs": args.runs,
        "minutes": args.minutes,
        "jobs": args.jobs,
        "proof-minutes": args.proof_minutes,
    }
    flags: list[object] = [f"--{name}={value}" for name, value in given.items() if value is not None]
    costs = []
    for game in args.games:
        with TemporaryDirectory() as work:
            costs.append(measure_night(game, Path(work), flags))
    if costs:
        cpu_ratio, mb_a_run = map(median, zip(*costs, strict=True))
        print(f"Medians of {len(costs)}: CPU {cpu_ratio:.2f} times; {mb_a_run:.2f} MB in five minutes")
    if args.crowd_seconds:
        with TemporaryDirectory() as work:
            measure_crowd(Path(work), args.crowd_seconds)


if __name__ == "__main__":
    main()
