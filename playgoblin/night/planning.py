"""From a request to the runs that are to be played."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from playgoblin.analysis.derived.game_events import TAPED_START
from playgoblin.config import Config
from playgoblin.engines.launch import RunPlan
from playgoblin.engines.starts import listed_starts, scenario_start
from playgoblin.engines.target import Target
from playgoblin.errors import GoblinError
from playgoblin.night.archive import Archive
from playgoblin.night.dealing import Dealer
from playgoblin.night.request import NightRequest
from playgoblin.night.stored_ways import load_ways
from playgoblin.night.tapes import find_tape, read_tape, tape_length
from playgoblin.night.waves import Waves
from playgoblin.protocol.events import Replay, Timing
from playgoblin.protocol.files import RUNS, find_run_folders, free_stamp
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.start import Start

TIME_TO_READ_S = 3


@contextmanager
def planned(
    request: NightRequest, target: Target, config: Config, seeds: Sequence[int], say: Callable[[str], None]
) -> Iterator[Waves]:
    """The game stays open for as long as the block."""
    project, runs, seconds = target.folder, request.out / RUNS, request.seconds
    if taped := request.tape and read_tape(request.tape):
        archive, seconds, seeds = Archive([Start.from_tape(taped)]), max(taped.seconds, 1), [taped.start.seed]
    elif request.opening:
        opening = read_tape(find_tape(request.opening, project))
        archive = Archive(
            [replace(Start.from_tape(opening, tape_length(opening)), name=TAPED_START + opening.id)]
        )
    elif request.scenario:
        archive = Archive([_scenario(name, config, project) for name in request.scenario], in_turn=True)
    else:
        archive = Archive(listed_starts(config, project))
    # The same command with --seed gives the same runs, whatever its own folder holds.
    for folder in filter(None, (request.since, request.out if request.seed is None else None)):
        load_ways(archive, folder)
    if request.resume and not _resume(request.resume, archive, say):
        raise GoblinError("--resume needs the --out folder of an earlier night")
    is_undrawn = request.headless or (taped and taped.start.drawn == "none")
    wander = request.wander or (target.TAKES_WEB_SETTINGS and config.web.autoplay and not taped)
    say(target.opening)
    with target.opened([request.out, runs]) as game:
        display = "none" if is_undrawn else game.best_display()
        jobs, stamp = request.jobs or os.cpu_count() or 1, free_stamp(runs)
        if display == "none" and not request.headless and not taped:
            say("There is no display, so there will be no pictures and no mouse look. Install Xvfb for both.")
        if display == "real" and game.captures_mouse():
            say("The game may capture the mouse, and has no virtual display: one run at a time. F8 stops.")
            time.sleep(TIME_TO_READ_S)
            jobs = 1
        plans = [
            RunPlan(
                game, runs / f"{stamp}-s{seed}", config, display, seed=seed, seconds=seconds, wander=wander
            )
            for seed in seeds
        ]
        dealer = Dealer(plans[0], archive, finds_starts=request.is_free_play and not wander)
        yield Waves(plans, jobs, dealer, request.players)


def _scenario(name: str, config: Config, project: Path) -> Start:
    listed = next((own for own in config.scenario if own.name == name), None)
    if listed is None:
        known = ", ".join(own.name for own in config.scenario) or "none"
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
