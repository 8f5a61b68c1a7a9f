"""Keeps with each run what only the game's files can say, while they are still those that were played."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from playgoblin.engines.playable import Playable
from playgoblin.engines.target import GameTarget, Tracer
from playgoblin.errors import GoblinError
from playgoblin.night.excerpting import keep_excerpts
from playgoblin.protocol.build import write_build
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.run import Run
from playgoblin.protocol.traces import write_traces


def annotate(target: GameTarget, game: Playable, folders: Sequence[Path]) -> None:
    """Keeps where each error's value came from, and the lines of source around it."""
    keep_excerpts(target.folder, _traced(folders, target.tracer(game)))


def _traced(folders: Sequence[Path], trace: Tracer | None) -> Iterator[Run]:
    """Yields each run once its traces are kept, since they may move an error to a caller."""
    for folder in folders:
        try:
            run = read_run(folder)
        except GoblinError:
            continue
        with suppress(GoblinError):
            if trace and (traces := trace(run)):
                write_traces(folder, traces)
        yield run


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
