"""Leaves a failed test's clip, tape and report in a folder, and says how to use them."""

import hashlib
import re
from pathlib import Path

import pytest

from playgoblin.analysis.derived.words import printable
from playgoblin.driving.game import Game
from playgoblin.driving.scrubbing import scrubber_for
from playgoblin.protocol.files import CLIP, RUNS
from playgoblin.pytest_plugin.faults import Fault
from playgoblin.quoting import shell_command

MAX_NAME_LETTERS = 60
"""Windows allows a path 260, and a report's files lie deep."""
HASH_LETTERS = 6
LAST_STEPS = 8


def folder_name(test_id: str) -> str:
    """Names a test's folder. A hash keeps apart those whose ids differ only in what a name cannot have."""
    words = re.sub(r"\W+", "-", test_id.replace(".py::", "::"), flags=re.ASCII)[-MAX_NAME_LETTERS:].strip("-")
    return f"{words}-{hashlib.sha256(test_id.encode(errors='replace')).hexdigest()[:HASH_LETTERS]}"


def keep_evidence(game: Game, faults: list[Fault], folder: Path, test: pytest.Item) -> str:
    """Returns the last steps, and where everything is."""
    folder = _short(folder)
    page, tape = game.report(folder), folder / RUNS / game.folder.name
    _film(game, faults, folder)
    rows = {
        "Report": str(page),
        "Clip": str(folder / CLIP) if (folder / CLIP).is_file() else "none, since nothing could be drawn",
        "Tape": str(tape),
        "Replay": shell_command(_replay_command(game, faults, folder, tape)),
        "Watch": shell_command(["pytest", _address_of(test), "--goblin-headed"]),
    }
    return "\n".join([*_last_steps(game), *(f"{title + ':':8}{row}" for title, row in rows.items())])


def _address_of(test: pytest.Item) -> str:
    return f"{_short(test.path)}::{test.nodeid.partition('::')[2]}"


def _short(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _film(game: Game, faults: list[Fault], folder: Path) -> None:
    """Films the first fault, or else the test's last moment."""
    from playgoblin.proof.film import caption_of, film_moment

    moment, caption = (
        (faults[0].t, caption_of(faults[0].finding)) if faults else (game.time, "The test failed")
    )
    film_moment(game.plan, moment, caption, folder)


def _replay_command(game: Game, faults: list[Fault], folder: Path, tape: Path) -> list[str]:
    if faults and faults[0].finding.replay:
        return ["goblin", "replay", faults[0].finding.id, "--report", str(folder)]
    return ["goblin", "run", game.target.address, "--tape", str(tape), "--out", str(folder / "again")]


def _last_steps(game: Game) -> list[str]:
    numbered = list(enumerate(game.history, 1))[-LAST_STEPS:]
    scrubber = scrubber_for(game.plan)  # A step may type a secret.
    lines = [printable(scrubber.text(f"{number:4}. {effect}")) for number, effect in numbered]
    return [f"The last steps, with seed {game.plan.seed}:", *lines] if lines else []
