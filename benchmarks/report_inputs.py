"""Seeded inputs for the report's benchmark. Each is 80 hours of play, and stresses one part of the report.

A writer takes a `share` of the full size, which scales the hours and what is stressed alike, and a `night`,
which gives other runs of the same game. The play itself is positions only: the least that a run can hold.
"""

import json
import math
import random
import shutil
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec

from benchmarks.report_variables import changing_variables
from playgoblin.protocol.events import SAMPLE_S
from playgoblin.protocol.files import CODE, EVENTS

HOURS = 80
RUNS = 1_000
RUN_S = HOURS * 3600 / RUNS
SPEED_M_PER_S = 4

Line = dict[str, Any]
Writer = Callable[[Path, float, int], None]
Extras = Callable[[random.Random, Path, int, int], Iterable[Line]]
"""What a run holds beside its walk, from its folder, its number and the number of runs."""


def walk(rng: random.Random, reach_m: float, step_m: float, hills_m: float = 0) -> Iterator[list[float]]:
    x = z = heading = 0.0
    while True:
        heading += rng.gauss(0, 0.5)
        x = min(reach_m, max(-reach_m, x + step_m * math.cos(heading)))
        z = min(reach_m, max(-reach_m, z + step_m * math.sin(heading)))
        yield [round(x, 3), round(0.08 + hills_m * math.sin(x / 50) * math.cos(z / 70), 3), round(z, 3)]


def write_lines(folder: Path, lines: Iterable[Line]) -> None:
    with (folder / EVENTS).open("wb") as file:
        file.writelines(
            msgspec.json.encode({"seq": seq, **line}) + b"\n" for seq, line in enumerate(lines, 1)
        )


def write_protocol_1(
    target: Path, share: float, night: int, *, side_m: float, stuck: int, hills_m: float = 0
) -> None:
    """Writes a run of 600,000 events in Unity's dialect: a walk at 2 Hz, with waypoints and stuck events."""
    rng, folder = random.Random(night), target / "long"
    folder.mkdir(parents=True)
    (folder / "run.json").write_text('{"run_id":"long","unity":"6000.0.1f1","scene":"Level"}')
    counts = {"stuck": stuck, "waypoint": 23_998 - stuck, "pos": HOURS * 7200}
    kinds = [kind for kind, count in counts.items() for _ in range(round(count * share))]
    rng.shuffle(kinds)
    data = {
        "run_start": {"run_id": "long", "seed": str(night), "scene": "Level", "unity": "6000.0.1f1"},
        "stuck": {"dest": "1,0,2", "node": "3/17", "blocked_by": "Crate @0.12m", "repeat": "false"},
    }

    def lines() -> Iterator[Line]:
        places = walk(rng, side_m * math.sqrt(share) / 2, SPEED_M_PER_S / 2, hills_m)
        t, place = 0.0, [0, 0.08, 0]
        for kind in ("run_start", *kinds, "run_end"):
            if kind == "pos":
                t, place = t + 0.5, next(places)
            line: Line = {"t": t, "type": kind, "pos": place}
            if kind == "stuck":
                line["detail"] = "no progress for 5s"
            if kind in data:
                line["data"] = data[kind]
            yield line

    write_lines(folder, lines())


def write_protocol_2(target: Path, share: float, night: int, *, extras: Extras) -> None:
    """Writes a thousand runs, each a walk at 4 Hz with its extras spread evenly over it."""
    rng, runs = random.Random(night), round(RUNS * share)
    for number in range(runs):
        folder = target / f"night-{night}-{number:04d}"
        folder.mkdir(parents=True)
        start = {"protocol": 2, "engine": "godot", "run_id": folder.name, "scene": "res://level.tscn"}
        places = islice(walk(rng, 100, SPEED_M_PER_S * SAMPLE_S), round(RUN_S / SAMPLE_S))
        lines: list[Line] = [
            {"t": index * SAMPLE_S, "type": "pos", "pos": place, "data": {"grounded": True}}
            for index, place in enumerate(places)
        ]
        added = list(extras(rng, folder, number, runs))
        lines += [
            {"t": round(RUN_S * (index + 0.5) / len(added), 3), **line} for index, line in enumerate(added)
        ]
        lines.sort(key=lambda line: line["t"])
        first, last = {"t": 0, "type": "run_start", "data": start}, {"t": RUN_S, "type": "run_end"}
        write_lines(folder, [first, *lines, last])


def ground_with_gaps(rng: random.Random, folder: Path, number: int, runs: int) -> Iterator[Line]:
    """Yields 400 more cells of one square for each run. A fifth of the square is missing at random."""
    side = math.isqrt(500 * runs)
    places = (divmod(500 * number + index, side) for index in sorted(rng.sample(range(500), 400)))
    centres = [part for u, v in places for part in (u - side // 2 + 0.5, 0.0, v - side // 2 + 0.5)]
    yield {"type": "ground", "data": {"cell_m": 1.0, "walkable": centres}}


def one_error_from_many_lines(rng: random.Random, folder: Path, number: int, runs: int) -> Iterator[Line]:
    """Yields the error from three more lines a run.

    A few are missed each night, so that two nights do not pair off in order.
    """
    for line in range(3 * number + 1, 3 * number + 4):
        if rng.random() > 0.02:
            place = {"file": "res://items.gd", "line": line, "function": "_load"}
            data = {**place, "stack": [f"_load (res://items.gd:{line})"]}
            yield {"type": "error", "detail": "The item has no icon.", "data": data}


def web_code(rng: random.Random, folder: Path, number: int, runs: int) -> Iterator[Line]:
    """Gives a run a part of the outline: the page's main script, and one that only this run loads."""
    functions = [
        {
            "script": script,
            "name": f"function{index}",
            "statements": [[4 * index + line, f"{index}-{line}", first + index, -1] for line in (1, 2, 3)],
        }
        for script, first, count in (("main.js", 0, 40), (f"level{number}.js", 40 + 10 * number, 10))
        for index in range(count)
    ]
    code = {"blocks": 50, "functions": functions, "unknown": [], "sources": "web", "is_whole": False}
    (folder / CODE).write_bytes(msgspec.json.encode(code))
    yield {"type": "code_reached", "data": {"blocks": [*rng.sample(range(40), 20), 40 + 10 * number]}}


def copy_runs(target: Path, share: float, night: int, *, sources: list[Path]) -> None:
    """Writes a thousand copies of recorded runs, with their pictures."""
    for number in range(round(RUNS * share)):
        folder = target / f"night-{night}-{number:04d}"
        shutil.copytree(sources[number % len(sources)], folder)
        first, _, rest = (folder / EVENTS).read_bytes().partition(b"\n")
        start = json.loads(first)
        start["data"] |= {"run_id": folder.name, "seed": night * RUNS + number}
        (folder / EVENTS).write_bytes(json.dumps(start).encode() + b"\n" + rest)


GENERATED: dict[str, Writer] = {
    "stuck": partial(write_protocol_1, side_m=200, stuck=5_000),
    "ragged": partial(write_protocol_1, side_m=2_000, stuck=0, hills_m=4),
    "gaps": partial(write_protocol_2, extras=ground_with_gaps),
    "one-error": partial(write_protocol_2, extras=one_error_from_many_lines),
    "web-code": partial(write_protocol_2, extras=web_code),
    "variables": partial(write_protocol_2, extras=partial(changing_variables, seconds=RUN_S)),
}
