"""From a request to the runs that are to be played."""

import os
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from playgoblin.analysis.derived.game_events import TAPED_START
from playgoblin.analysis.findings.stored import Report
from playgoblin.config import Config
from playgoblin.engines.launch import MAX_SEED, RunPlan
from playgoblin.engines.starts import listed_starts, saved_starts, scenario_start
from playgoblin.engines.target import GameTarget
from playgoblin.errors import GoblinError
from playgoblin.night.archive import Archive
from playgoblin.night.request import NightRequest
from playgoblin.night.stored_ways import load_ways
from playgoblin.night.tapes import find_tape, read_tape, tape_length
from playgoblin.protocol.events import Replay, Timing
from playgoblin.protocol.files import RUNS, find_run_folders, free_stamp
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.start import Start

TIME_TO_READ_S = 3
"""Before a game takes the mouse away."""


@dataclass(frozen=True, kw_only=True)
class NightPlan:
    """What a night is to play. Nothing after the planning needs the request."""

    target: GameTarget
    like: RunPlan
    """The first run's plan, but for its start. All other launches are made from it."""
    seeds: Sequence[int]
    archive: Archive
    last_report: Path
    jobs: int = 1
    players: int = 1
    """So many runs meet in one game."""
    takes_turns: bool = False
    """Each listed start gets the same number of runs, and no other start gets any."""
    finds_starts: bool = True
    """Runs may also begin in unreached levels, from the game's saves, and where the project has changed."""
    changed_since: str | None = None
    """Only what differs from this commit or night is played."""
    has_broken_laws: bool = False
    """The last night confirmed a finding of a law."""

    @property
    def saves(self) -> Path | None:
        """Where the launches leave what the game saved, if a later one may begin from that."""
        return self.like.game.scratch / "saves" if self.finds_starts else None

    def run_with(self, seed: int) -> RunPlan:
        stamp = self.like.folder.name.removesuffix(f"-s{self.like.seed}")
        return replace(self.like, seed=seed, folder=self.like.folder.with_name(f"{stamp}-s{seed}"))


@contextmanager
def planned(
    request: NightRequest,
    target: GameTarget,
    config: Config,
    seeds: Sequence[int],
    say: Callable[[str], None],
) -> Iterator[NightPlan]:
    """Opens the game, which stays open for as long as the block."""
    runs, seconds = request.out / RUNS, request.seconds
    if taped := read_tape(request.tape) if request.tape else None:
        archive, seconds, seeds = Archive([Start.from_tape(taped)]), max(taped.seconds, 1), [taped.start.seed]
    else:
        saved = saved_starts(target.folder) if request.is_free_play else ()
        archive = Archive(_starts(request, config, target.folder), set(saved))
    # The same command with --seed gives the same runs, whatever its own folder holds.
    for folder in filter(None, (request.since, request.out if request.seed is None else None)):
        load_ways(archive, folder)
    if request.resume and not _resume(request.resume, archive, say):
        raise GoblinError("--resume needs the --out folder of an earlier night")
    is_undrawn = request.headless or (taped and taped.start.drawn == "none")
    wander = request.wander or (target.TAKES_WEB_SETTINGS and config.web.autoplay and not taped)
    say(target.opening)
    with target.opened([request.out, runs]) as game:
        archive.memory.learn_code(game.code)
        display = "none" if is_undrawn else game.best_display()
        jobs = request.jobs or os.cpu_count() or 1
        if display == "none" and not request.headless and not taped:
            say("There is no display, so there will be no pictures and no mouse look. Install Xvfb for both.")
        if display == "real" and game.captures_mouse():
            say("The game may capture the mouse, and has no virtual display: one run at a time. F8 stops.")
            time.sleep(TIME_TO_READ_S)
            jobs = 1
        folder = runs / f"{free_stamp(runs)}-s{seeds[0]}"
        yield NightPlan(
            target=target,
            like=RunPlan(game, folder, config, display, seed=seeds[0], seconds=seconds, wander=wander),
            seeds=seeds,
            archive=archive,
            last_report=request.since or request.out,
            jobs=request.players if request.players > 1 else jobs,
            players=request.players,
            takes_turns=bool(request.scenario) and not (request.tape or request.opening),
            finds_starts=request.is_free_play and not wander,
            changed_since=request.changed,
        )


def seeds_for(runs: int, shard: str, first: int | None, out: Path, report: Report | None) -> range:
    """Chooses a night's seeds. With no `first`, they follow all that the folder has had."""
    match = re.fullmatch(r"(\d{1,6})/(\d{1,6})", shard)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise GoblinError(f"--shard takes i/n, from 1/n to n/n, not {shard!r}")
    number, shards = int(match[1]), int(match[2])
    if shards > runs:
        raise GoblinError(f"{runs} runs do not go round {shards} shards; raise --runs")
    if first is None:
        # In whole rounds, so that shards with folders of their own never come to share a seed.
        first = -(-_highest_seed(out, report) // shards) * shards + 1
    return range(first, first + runs)[number - 1 :: shards]


def _highest_seed(out: Path, report: Report | None) -> int:
    named = (re.search(r"-s(\d{1,10})(-\d+)?$", folder.name) for folder in out.glob(f"{RUNS}/*"))
    seeds = [
        *(int(found[1]) for found in named if found),
        *(run.seed for run in (report.runs if report else ())),
    ]
    return max((seed for seed in seeds if 0 <= seed < MAX_SEED), default=0)


def _starts(request: NightRequest, config: Config, project: Path) -> list[Start]:
    if request.opening:
        opening = read_tape(find_tape(request.opening, project))
        return [replace(Start.from_tape(opening, tape_length(opening)), name=TAPED_START + opening.id)]
    if request.scenario:
        return [_scenario(name, config, project) for name in request.scenario]
    return listed_starts(config, project)


def _scenario(name: str, config: Config, project: Path) -> Start:
    listed = next((scenario for scenario in config.scenario if scenario.name == name), None)
    if listed is None:
        known = ", ".join(scenario.name for scenario in config.scenario) or "none"
        raise GoblinError(f"no [[scenario]] is named {name!r}; there are {known}")
    if not listed.tape:
        return replace(scenario_start(listed, config, project), name=name)
    opening = read_tape(find_tape(listed.tape, project))
    start = Start.from_tape(opening, tape_length(opening))
    return replace(start, name=name, args=start.args + listed.args)


def _resume(earlier: Sequence[Path], archive: Archive, say: Callable[[str], None]) -> bool:
    has_learned = False
    for folder in find_run_folders(earlier):
        try:
            if not (run := read_run(folder)).of(Replay) and not run.of(Timing):
                archive.learn(run)
                has_learned = True
        except GoblinError as error:
            say(f"Not resumed: {error}")
    return has_learned
