"""Saved starts: stretches of play that are kept beside a game's settings, for later runs to begin with.

Each is a folder among the named tapes. Besides the tape it has the steps, for when the tape has gone stale,
and a note of where both should lead.
"""

import json
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from playgoblin.errors import GoblinError
from playgoblin.protocol.events import Data, Input, PlayerFound, RunEnd, RunStart, Vec
from playgoblin.protocol.files import EVENTS, SAVE, copy_plain_files
from playgoblin.protocol.replacing import patiently
from playgoblin.protocol.run import TAPE_FPS, Run
from playgoblin.steps import parse_step
from playgoblin.variables.scalars import Scalar

TAPES = "playgoblin-tapes"
START_FILE = "start.json"

_NAME = re.compile(r"\w[\w .-]{0,60}")
_UNFIT_FOR_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?|.*[ .]", re.IGNORECASE)


class ChangedVariable(Struct, frozen=True):
    was: Scalar
    """When the game first had it."""
    now: Scalar
    lasting: bool = False
    """It never went back to what it was, as a puzzle's `solved` does not."""


class Destination(Struct, frozen=True, omit_defaults=True):
    """What a game showed and held at the end of a stretch of play."""

    scene: str
    player: Vec | None = None
    buttons: dict[str, str] = {}
    """Their labels, by their paths."""
    texts: list[str] = []
    variables: dict[str, ChangedVariable] = {}


class _StartFile(Struct):
    steps: list[str]
    frames: Annotated[int, Meta(gt=0)]
    leads_to: Destination

    def __post_init__(self) -> None:
        for step in self.steps:
            parse_step(step)


@dataclass(frozen=True)
class SavedStart:
    folder: Path
    steps: tuple[str, ...]
    frames: int
    """Of its tape."""
    leads_to: Destination

    @property
    def name(self) -> str:
        return self.folder.name

    @classmethod
    def read(cls, folder: Path) -> "SavedStart":
        try:
            stored = msgspec.json.decode((folder / START_FILE).read_text("utf-8-sig"), type=_StartFile)
        except (OSError, ValueError, RecursionError, msgspec.DecodeError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            raise GoblinError(f"{TAPES}/{folder.name}/{START_FILE} cannot be read: {reason}") from None
        return cls(folder, tuple(stored.steps), stored.frames, stored.leads_to)

    def write(self, run: Run) -> None:
        """Stores it with the tape and the save of that run. An older one stays until the new one is whole."""
        check_may_save(self.folder)
        home = make_tapes_folder(self.folder.parent)
        try:
            with TemporaryDirectory(prefix=".saving-", dir=home, ignore_cleanup_errors=True) as passing:
                (fresh := Path(passing, "new")).mkdir()
                self._fill(fresh, run)
                _swap(fresh, self.folder, aside=Path(passing, "old"))
        except OSError as error:
            raise GoblinError(f"cannot write {self.folder}: {error.strerror or error}") from None

    def _fill(self, folder: Path, run: Run) -> None:
        stored = msgspec.json.encode(_StartFile(list(self.steps), self.frames, self.leads_to))
        (folder / START_FILE).write_bytes(msgspec.json.format(stored, indent=1) + b"\n")
        lines = (json.dumps({"seq": seq} | line) for seq, line in enumerate(self._tape_of(run), 1))
        (folder / EVENTS).write_bytes("".join(f"{line}\n" for line in lines).encode())
        if (run.folder / SAVE).is_dir():
            copy_plain_files(run.folder / SAVE, folder / SAVE, shutil.copyfile)

    def _tape_of(self, run: Run) -> list[dict[str, Any]]:
        """Only what a replay needs, so that the same play is saved as the same bytes on any machine."""
        origin = run.start.started_from
        start = RunStart(
            run.start.protocol,
            run.start.engine,
            self.name,
            seed=run.start.seed,
            scene=run.start.scene,
            started_from=origin and msgspec.structs.replace(origin, name="", tape=""),
            drawn=run.start.drawn,
            window_px=run.start.window_px,
            fixed_fps=TAPE_FPS,
            records=[Input.TYPE],
        )
        cues = [event for event in run.named(Input.TYPE, PlayerFound.TYPE) if event.data.frame <= self.frames]
        events: Sequence[tuple[float, str, Any]] = [
            (0, "", start),
            *((cue.t, cue.detail, cue.data) for cue in cues),
            (round(self.frames / TAPE_FPS, 4), "completed", RunEnd(self.frames)),
        ]
        return [
            {"t": t, "type": data.TYPE, "detail": detail, "data": _fields_of(data)}
            for t, detail, data in events
        ]


def _fields_of(data: Data) -> dict[str, Any]:
    """Also those that have their defaults, as in the tapes that writers make and read."""
    fields = msgspec.to_builtins(msgspec.structs.asdict(data))
    return {name: value for name, value in fields.items() if value not in (None, "")}


def saved_start_folders(project: Path) -> list[Path]:
    return sorted(file.parent for file in (project / TAPES).glob(f"*/{START_FILE}"))


def is_saved_start(folder: Path) -> bool:
    return (folder / START_FILE).is_file()


def check_name(name: str) -> None:
    """Refuses what cannot be the name of a tape's or a baseline's folder."""
    if not _NAME.fullmatch(name):
        raise GoblinError(
            f"{name!r} cannot be a folder's name: use up to 61 letters, digits, spaces, dots and dashes"
        )


def check_start_name(name: str) -> None:
    """Refuses also what Windows cannot check out, since a saved start is there to be committed."""
    check_name(name)
    if _UNFIT_FOR_WINDOWS.fullmatch(name):
        raise GoblinError(f"{name!r} cannot be a folder's name on Windows; choose another")


def check_may_save(folder: Path) -> None:
    """Refuses to replace what is no saved start, such as a person's tape, which nobody could make again."""
    check_start_name(folder.name)
    for other in folder.parent.glob("*"):
        if other.name.casefold() != folder.name.casefold():
            continue
        if other.name != folder.name:
            raise GoblinError(f"{other} differs from {folder.name!r} only in letter case; use that spelling")
        if not is_saved_start(other):
            raise GoblinError(f"{other} is no saved start, so it is not replaced; choose another name")


def make_tapes_folder(home: Path) -> Path:
    try:
        home.mkdir(parents=True, exist_ok=True)
        (home / ".gdignore").touch()
    except OSError as error:
        raise GoblinError(f"cannot write into {home}: {error.strerror}") from None
    return home


def _swap(fresh: Path, target: Path, *, aside: Path) -> None:
    if target.exists():
        patiently(Path.rename, target, aside)
    try:
        patiently(Path.rename, fresh, target)
    except BaseException:
        if aside.exists():
            aside.rename(target)
        raise
