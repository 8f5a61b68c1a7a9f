"""Keeps with each run what only the game's files can say, while they are still those that were played."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from playgoblin.engines.playable import Playable
from playgoblin.engines.target import GameTarget
from playgoblin.errors import GoblinError
from playgoblin.night.excerpting import keep_excerpts
from playgoblin.protocol.build import write_build
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.traces import write_traces


def annotate(target: GameTarget, game: Playable, folders: Sequence[Path]) -> None:
    """Keeps where each error's value came from, and the lines of source around it."""
    if trace := target.tracer(game):
        for folder in folders:
            with suppress(GoblinError):
                if traces := trace(read_run(folder)):
                    write_traces(folder, traces)
    keep_excerpts(target.folder, folders)  # After the traces, which may move an error to a caller.


def name_build(target: GameTarget, folders: Sequence[Path], out: Path) -> None:
    """Keeps a hash of the game's code, by which a later night knows whether it is the same build."""
    if not (files := target.build_files(out)):
        return
    whole = hashlib.sha256()
    for path in files:
        with suppress(OSError), path.open("rb") as file:
            whole.update(hashlib.file_digest(file, "sha256").digest())
    for folder in folders:
        write_build(folder, whole.hexdigest()[:16])
