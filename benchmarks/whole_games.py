"""Compares how much of each game's code a default night runs with what a random masher runs.

--reach names the counter, which marks a copy of the game's scripts and has each player play it headless. The
masher's result is kept in --work and used again. "Level at" is the share of the night after which the
pilot has run as many blocks as the masher does in all of it. CPU is per second of game time, tapes included.

With --nights, the pilot plays that many default nights in one folder instead, with proof.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from benchmarks.nights import confirmed_in, play_night
from playgoblin.night.request import USUAL_MINUTES, USUAL_RUNS
from playgoblin.night.stored_ways import ARCHIVE
from playgoblin.protocol.events import Input, Replay
from playgoblin.protocol.files import RUNS
from playgoblin.protocol.reader import read_run

NIGHT_S = USUAL_RUNS * USUAL_MINUTES * 60


class Result(NamedTuple):
    share: float
    mashers_share: float
    level_at: float
    cpu_ratio: float
    missed_errors: list[str]


def count(reach: Path, game: Path, work: Path, player: str, seed: int) -> dict[str, Any]:
    night = ["--runs", str(USUAL_RUNS), "--minutes", str(USUAL_MINUTES), "--seed", str(seed)]
    command = [sys.executable, str(reach), str(game), str(work), "--players", player, *night]
    return dict(json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout))


def blocks_of(run: Path) -> set[str]:
    return set(re.findall(r"^jb\d+$", (run / "engine.log").read_text(errors="replace"), re.M))


def in_order(runs: Path) -> list[Path]:
    return sorted(runs.iterdir(), key=lambda run: [int(part) for part in re.findall(r"\d+", run.name)])


def compare(reach: Path, game: Path, work: Path, seed: int) -> Result:
    if not (kept := work / "masher.json").is_file():
        kept.write_text(json.dumps(count(reach, game, work, "masher", seed)))
    masher, counted = json.loads(kept.read_text())["masher"], count(reach, game, work, "goblin", seed)
    blocks, seconds, level_at, ours = set[str](), 0.0, float("inf"), counted["goblin"]
    for run in in_order(work / "goblin" / "report" / RUNS):
        blocks |= blocks_of(run)
        seconds += read_run(run).seconds
        if len(blocks) >= masher["ran"]:
            level_at = min(level_at, seconds / NIGHT_S)
    return Result(
        ours["ran"] / counted["blocks"],
        masher["ran"] / counted["blocks"],
        level_at,
        ours["cpu_s"] / seconds / (max(1, masher["cpu_s"]) / NIGHT_S),
        sorted(set(masher["errors"]) - set(ours["errors"])),
    )


def play_nights(work: Path, nights: int) -> None:
    """On the copy that the counter has marked."""
    out, total, so_far = work / "nights", len(json.loads((work / "blocks.json").read_text())), set[str]()
    shutil.rmtree(out, ignore_errors=True)
    for night in range(1, nights + 1):
        before = set(out.glob(f"{RUNS}/*"))
        report = play_night(work / "game", out, "--headless")
        runs = [run for run in map(read_run, set(out.glob(f"{RUNS}/*")) - before) if not run.of(Replay)]
        tonight = {block for run in runs for block in blocks_of(run.folder)}
        so_far |= tonight
        inputs = sum(len(run.of(Input)) for run in runs)
        archive = sum(path.stat().st_size for path in out.glob(f"{ARCHIVE}/**/*.*"))
        print(
            f"{work.name}, night {night}: {len(tonight) / total:.1%}; so far {len(so_far) / total:.1%}; "
            f"{1000 * report['own_cpu_s'] / max(1, inputs):.1f} ms an input; "
            f"archive {archive / 2**20:.1f} MiB",
            flush=True,
        )
        for finding in (found for found in confirmed_in(report) if found["status"] in (None, "new")):
            proof = finding["replay"] or {"happened": 0, "tries": 0}
            print(f"  {finding['title']}; replayed {proof['happened']} of {proof['tries']} times")
    print(f"  scenes and screens of the last night: {report['met']['scenes']}, {report['met']['screens']}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="+", type=Path)
    parser.add_argument("--reach", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--nights", type=int)
    args, results = parser.parse_args(), []
    for game in args.games:
        (work := args.work / game.name).mkdir(parents=True, exist_ok=True)
        if args.nights:
            count(args.reach, game, work, "idle", args.seed)
            play_nights(work, args.nights)
            continue
        results.append(result := compare(args.reach, game, work, args.seed))
        print(
            f"{game.name}: {result.share:.1%}, masher {result.mashers_share:.1%}; "
            f"level at {result.level_at:.2f}; CPU {result.cpu_ratio:.2f} times; "
            f"its errors missed: {', '.join(result.missed_errors) or 'none'}",
            flush=True,
        )
    if len(results) > 1:
        share, mashers, level_at, cpu = (median(column) for column in list(zip(*results, strict=True))[:4])
        print(f"Medians: {share:.1%}, masher {mashers:.1%}; level at {level_at:.2f}; CPU {cpu:.2f} times")


if __name__ == "__main__":
    main()
