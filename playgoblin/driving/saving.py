"""`game.save_as`: keeps what has been played as a start. And `launch(start=...)`, which begins with one."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from playgoblin.analysis.derived.game_events import TAPED_START
from playgoblin.driving.transcribing import TapeNotes, steps_of_tape
from playgoblin.engines.box.saves import plain_files, why_not_kept
from playgoblin.engines.launch import RunPlan
from playgoblin.engines.playable import Playable
from playgoblin.errors import GoblinError
from playgoblin.night.saved_starts import working_start
from playgoblin.night.tapes import find_tape, read_tape, tape_length
from playgoblin.pilot.verbs.reaching import is_scene_file
from playgoblin.protocol.files import SAVE
from playgoblin.protocol.run import Run
from playgoblin.protocol.saved_start import TAPES, Destination, SavedStart, check_start_name, is_saved_start
from playgoblin.protocol.secrets import Scrubber
from playgoblin.protocol.start import Start
from playgoblin.session.destination import destination_of

if TYPE_CHECKING:
    from playgoblin.driving.game import Game


def save_as(game: "Game", name: str) -> Path:
    with game.driving(f"save as {name}"):
        run = game.run_so_far()
        leads_to = destination_of(game.session, run)
    steps = (*game.plan.start.steps, *_steps_with_failures(game, run))
    return save_start(game.target.folder, name, run, steps, game.session.state.frame, leads_to)


def _steps_with_failures(game: "Game", run: Run) -> list[str]:
    """Gives the steps, and what the failed ones did all the same: they have waited, or walked half-way."""
    steps = game.steps
    for taken, frames in reversed(game.failed_frames.items()):
        if frames:
            steps[taken:taken] = map(str, steps_of_tape(run, frames.stop, TapeNotes(), first=frames.start))
    return steps


def save_start(
    project: Path, name: str, run: Run, steps: tuple[str, ...], frames: int, leads_to: Destination
) -> Path:
    """Stores that much of a run among the game's tapes, unless it is unfit to be committed."""
    check_start_name(name)
    if not run.has_tape:
        raise GoblinError("this game does not play at a fixed frame rate, so its play cannot be saved")
    scrubber = Scrubber()
    for number, step in enumerate(steps, 1):
        if scrubber.text(step) != step:  # Hiding it would not do, since the tape spells it key by key.
            raise GoblinError(f"“{name}” was not saved: step {number} has a secret or a path of this machine")
    if fault := why_not_kept(plain_files(run.folder / SAVE), scrubber):
        raise GoblinError(f"“{name}” was not saved, because of the save that the game began from: {fault}")
    saved = SavedStart(project / TAPES / name, steps, frames, leads_to)
    saved.write(run)
    return saved.folder


def names_a_tape(name: str, game: Playable) -> bool:
    """Whether a start is meant as a tape, and not as a scene. Some engines name scenes by a bare word."""
    with suppress(GoblinError):
        return bool(find_tape(name, game.source))
    return game.engine in ("godot", "web") and not is_scene_file(name) and "/" not in name


def start_named(name: str, like: RunPlan) -> Start:
    """Gives the start of a saved start, of a recorded tape or of a run folder."""
    folder = find_tape(name, like.game.source)
    if is_saved_start(folder):
        return working_start(SavedStart.read(folder), like)
    run = read_tape(folder)
    frames = tape_length(run)
    steps = tuple(map(str, steps_of_tape(run, frames, TapeNotes())))
    return replace(Start.from_tape(run, frames), name=TAPED_START + run.id, steps=steps)
