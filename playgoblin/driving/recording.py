"""`goblin record --test`: makes a pytest test of a tape, and runs it once."""

import os
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from playgoblin.config import Config
from playgoblin.driving.pytest_source import source_of_test
from playgoblin.driving.saving import save_start
from playgoblin.driving.transcribing import TapeNotes, steps_of_tape
from playgoblin.engines.launch import RunPlan
from playgoblin.engines.playable import Playable
from playgoblin.engines.target import GameTarget, is_address
from playgoblin.errors import GoblinError
from playgoblin.night.saved_starts import trial_plan
from playgoblin.night.tapes import tape_length
from playgoblin.protocol.messages import GetBindings, LinkClosedError
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.run import TAPE_FPS, Run
from playgoblin.protocol.saved_start import TAPES, Destination, check_start_name, is_saved_start
from playgoblin.protocol.secrets import Scrubber
from playgoblin.protocol.start import Start
from playgoblin.protocol.tape import Tape
from playgoblin.session.destination import destination_of
from playgoblin.session.launching import open_session
from playgoblin.steps import ParsedStep

START_SUFFIX = "-start"
"""Of a saved start whose name a person's tape has taken."""


@dataclass(frozen=True)
class WrittenTest:
    file: Path
    passed: bool
    saved_start: Path | None
    """What it begins with, where readable steps did not repeat the play."""
    output: str
    """That of pytest, if it failed."""


@dataclass(frozen=True)
class _Replayed:
    """What a tape does on today's build."""

    run: Run
    frames: int
    steps: list[ParsedStep]
    leads_to: Destination


def check_may_write(file: Path, name: str) -> None:
    """Refuses before anybody has played, so that no play is lost."""
    check_start_name(name + START_SUFFIX)
    if file.suffix != ".py":
        raise GoblinError(f"--test takes a Python file to write, such as tests/test_shop.py, and not {file}")
    if file.exists():
        raise GoblinError(f"{file} exists already; delete it, or name another file")
    if not find_spec("pytest"):
        raise GoblinError("the test is run once with pytest, which is not installed: pip install pytest")


def write_test(
    target: GameTarget, config: Config, tape: Run, name: str, file: Path, *, settings_file: Path | None
) -> WrittenTest:
    """Writes readable steps. If they fail, the test begins with the tape, as a saved start, instead."""
    paths = {"game": target.address, "config": settings_file}
    marker: dict[str, object] = {key: _as_seen_from(file, path) for key, path in paths.items() if path}
    with target.opened() as game:
        played = _replay(game, config, tape)
        steps = tuple(map(str, played.steps))
        if any(Scrubber().text(step) != step for step in steps):
            raise GoblinError("a secret was typed in that play, so no test is written of it")
        origin = Start.from_tape(tape)
        beginning: dict[str, object] = {"seed": origin.tape_seed}
        if origin.scene not in ("", config.pilot.start_scene):
            beginning["start"] = origin.scene
        source = source_of_test(name, marker | beginning, played.steps, played.leads_to)
        if not _write_and_run(file, source, target):
            return WrittenTest(file, True, None, "")
        taken = target.folder / TAPES / name
        start_name = name + START_SUFFIX if taken.exists() and not is_saved_start(taken) else name
        saved = save_start(target.folder, start_name, played.run, steps, played.frames, played.leads_to)
    source = source_of_test(name, marker | {"start": start_name}, [], played.leads_to)
    failure = _write_and_run(file, source, target)
    return WrittenTest(file, not failure, saved, failure)


def _replay(game: Playable, config: Config, tape: Run) -> _Replayed:
    display = "none" if tape.start.drawn == "none" else game.best_display()
    start, frames = Start.from_tape(tape), tape_length(tape)
    plan = trial_plan(RunPlan(game, tape.folder, config, display), start.without_tape(), seed=start.tape_seed)
    with suppress(LinkClosedError), open_session(plan) as session:
        notes = TapeNotes()
        session.observers.append(lambda: notes.take(session))
        if not session.play(Tape.of(tape, frames / TAPE_FPS)):
            raise GoblinError(
                f"the tape no longer fits the game: after {session.t:.1f} s, a click would miss"
            )
        session.wait(1 / TAPE_FPS)  # As in a launch that begins with this tape.
        session.catch_up()
        run, notes.bindings = read_run(plan.folder), session.ask(GetBindings()).bindings
        return _Replayed(run, frames, steps_of_tape(run, frames, notes), destination_of(session, run))
    raise GoblinError(
        "the game quit or crashed while the tape was played again, so there is nothing to check"
    )


def _as_seen_from(file: Path, path: str | Path) -> str:
    if is_address(path):
        return str(path)
    try:
        return Path(os.path.relpath(Path(path).resolve(), file.resolve().parent)).as_posix()
    except ValueError:  # On another drive.
        return Path(path).resolve().as_posix()


def _write_and_run(file: Path, source: str, target: GameTarget) -> str:
    """Returns what pytest said, if the test failed."""
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(source, encoding="utf-8")
    except OSError as error:
        raise GoblinError(f"cannot write {file}: {error.strerror}") from None
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": "1", "PYTHONIOENCODING": "utf-8"}
    if target.engine == "godot":
        env["GODOT"] = target.program
    with TemporaryDirectory(prefix="playgoblin-test-") as out:
        options = ["-q", "--tb=short", "-p", "no:cacheprovider", "-p", "playgoblin.pytest_plugin"]
        done = subprocess.run(
            [sys.executable, "-m", "pytest", str(file.absolute()), *options, f"--goblin-out={out}"],
            env=env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
    return f"{done.stdout}{done.stderr}pytest exited with {done.returncode}" if done.returncode else ""
