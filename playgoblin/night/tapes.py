"""Named tapes: recording a person's play, and finding it again."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from playgoblin.config import Config
from playgoblin.engines.display import has_screen
from playgoblin.engines.launch import AS_REPLAY, RunPlan, run_alone
from playgoblin.engines.starts import listed_starts
from playgoblin.engines.target import GameTarget
from playgoblin.errors import GoblinError
from playgoblin.protocol.events import Input, RunEnd
from playgoblin.protocol.files import EVENTS
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.replacing import patiently
from playgoblin.protocol.run import Run
from playgoblin.protocol.saved_start import TAPES, check_name, make_tapes_folder
from playgoblin.protocol.start import Start
from playgoblin.protocol.tape import to_frame
from playgoblin.session.tape import DRIFT_M


@dataclass(frozen=True)
class Recording:
    folder: Path
    seconds: float
    scene: str
    parts_at: float | None
    """When a replay first strayed from the person's path, if it did."""


def find_tape(name: str, project: Path) -> Path:
    places = [Path(TAPES, name), project / TAPES / name, Path(name)]
    if found := next((place for place in places if (place / EVENTS).is_file()), None):
        return found
    known = sorted(
        {path.parent.name for place in (Path(), project) for path in place.glob(f"{TAPES}/*/{EVENTS}")}
    )
    advice = f"there are {', '.join(known)}" if known else "make one with `goblin record` or `save_as`"
    raise GoblinError(f"there is no tape named {name} in {TAPES}/, here or in the game; {advice}")


def read_tape(folder: Path) -> Run:
    run = read_run(folder)
    if not run.has_tape:
        raise GoblinError(
            f"{folder} was not played by `goblin run`, so its inputs cannot be played frame for frame"
        )
    return run


def tape_length(run: Run) -> int:
    """In frames, without the presses with which a person left the game."""
    end = to_frame(run.seconds) - 1
    last = [event for event in run.between(Input, run.seconds - 0.5, run.seconds) if event.data.hold]
    if any(ending.detail == "quit" for ending in run.of(RunEnd)) and last:
        end = last[0].data.frame
    return max(1, end)


def record(target: GameTarget, config: Config, name: str, home: Path) -> Recording:
    check_name(name)
    if not target.RECORDS_A_PERSON:
        raise GoblinError("only the Godot writer records a person; --from also takes any run's folder")
    if (folder := home / name).exists():
        raise GoblinError(f"{folder} exists already; delete it, or choose another name")
    if not has_screen():
        raise GoblinError("recording needs a screen to play on, and DISPLAY is not set")
    start = listed_starts(config, target.folder)[0]
    make_tapes_folder(home)
    with target.opened([home]) as game:
        plan = RunPlan(
            game, folder, config, "real", start=start, flags={"record": "true", **AS_REPLAY}, attended=True
        )
        try:
            run_alone(plan)
        except KeyboardInterrupt:
            if not (folder / EVENTS).is_file():
                raise
        played = read_run(folder)
        if not played.of(Input):
            patiently(shutil.rmtree, folder)
            raise GoblinError(
                "nothing was pressed, so no tape was kept" if played.seconds else "the game did not start"
            )
        again = game.scratch / "again"
        run_alone(RunPlan(game, again, config, game.best_display(), start=Start.from_tape(played)))
        return Recording(
            folder, played.seconds, played.scene_at(played.seconds), _parting(played, read_run(again))
        )


def _parting(played: Run, again: Run) -> float | None:
    for row in np.flatnonzero(played.track.t % 0.25 == 0).tolist():
        t = float(played.track.t[row])
        there = again.position_at(t)
        if there is None or np.linalg.norm(np.subtract(played.position_at(t) or there, there)) > DRIFT_M:
            return t
    return None if played.scene_at(played.seconds) == again.scene_at(played.seconds) else played.seconds
