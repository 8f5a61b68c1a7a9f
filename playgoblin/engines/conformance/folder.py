"""The first two steps of a writer: its run folder, and playing a tape."""

import subprocess
import time
from contextlib import suppress

import psutil

from playgoblin.engines.conformance.bench import SEED, Bench, require
from playgoblin.engines.playable import FLAG, Launch
from playgoblin.protocol.events import Frames, Input, RunEnd, Variables
from playgoblin.protocol.files import EVENTS
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.run import TAPE_FPS, Run
from playgoblin.protocol.start import Start

WANDER_S = 7.5
"""An eighth of a minute, so that the flag has a decimal point to be misread."""


def folder(bench: Bench) -> None:
    began = time.monotonic()
    run = bench.play("folder", WANDER_S, wander=True)
    took_s = time.monotonic() - began
    require(run.start.seed == SEED, f"it was given the seed {SEED}, and recorded {run.start.seed}")
    require([end.detail for end in run.of(RunEnd)] == ["completed"], "it did not end as completed")
    require(abs(run.seconds - WANDER_S) < 0.5, f"it was given {WANDER_S} s, and played {run.seconds:g}")
    timed = sum(len(batch.data.ms) for batch in run.of(Frames))
    if run.records(Frames) and (fps := run.start.fixed_fps):
        require(abs(timed - run.seconds * fps) < 3, f"it timed {timed} frames of {run.seconds * fps:.0f}")
    _inert_without_its_flag(bench, took_s)


def _inert_without_its_flag(bench: Bench, seconds: float) -> None:
    out, home = bench.out / "inert", bench.game.scratch / "inert"
    launch = Launch(display="none", flags={"out": out.absolute()}, home=home, args=bench.start.args)
    command = [word for word in bench.game.command(launch) if word != FLAG]
    quiet = subprocess.DEVNULL
    with psutil.Popen(
        command, env=bench.game.environment(home), stdin=quiet, stdout=quiet, stderr=quiet
    ) as game:
        with suppress(psutil.TimeoutExpired):
            game.wait(seconds)
        with suppress(psutil.Error):
            for process in (*game.children(recursive=True), game):
                process.kill()
    require(not (out / EVENTS).exists(), f"it records without {FLAG}")


def tape(bench: Bench) -> None:
    require((bench.out / "folder" / EVENTS).is_file(), "there is no run to play again")
    first = read_run(bench.out / "folder")
    require(first.has_tape, f"its runs need input events, and fixed_fps {TAPE_FPS}")
    require_the_same_play(bench, first, "tape")


def require_the_same_play(bench: Bench, first: Run, name: str) -> None:
    again = bench.play(name, first.seconds, start=Start.from_tape(first))
    require((again.start.source, again.start.purpose) == ("tape", "replay"), "it does not call it a replay")
    inputs = [[event.data for event in run.of(Input)] for run in (first, again)]
    require(inputs[0] == inputs[1], "the replay's inputs are not the tape's, frame for frame")
    require(again.seconds == first.seconds, f"the replay ends at {again.seconds} s, not {first.seconds}")
    require(again.track.xyz.tolist() == first.track.xyz.tolist(), "the replay takes another path")
    records = [[event.data for event in run.of(Variables)] for run in (first, again)]
    require(records[0] == records[1], "the replay's variables are not the tape's, event for event")
