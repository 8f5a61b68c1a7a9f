"""Where a run begins: a scene, a save, arguments, and a tape to play first."""

from dataclasses import dataclass, replace
from pathlib import Path

from playgoblin.protocol.files import EVENTS, SAVE
from playgoblin.protocol.run import Run
from playgoblin.protocol.secrets import stored_args


@dataclass(frozen=True)
class Level:
    """A scene of the project in which a run may be able to begin."""

    scene: str
    scripts: frozenset[str]
    is_walkable: bool


@dataclass(frozen=True)
class Start:
    name: str = ""
    scene: str = ""
    save: Path | None = None
    args: tuple[str, ...] = ()
    tape: Path | None = None
    """An events.jsonl, whose inputs are played first."""
    tape_frames: int | None = None
    """None plays the whole tape, and nothing after it."""
    tape_seed: int = 0
    tape_window_px: tuple[int, int] | None = None
    """The size of the window that the pointer's places were recorded in."""
    language: str = ""
    window: str = ""
    steps: tuple[str, ...] = ()
    """What its tape does, where that is known."""

    def without_tape(self) -> "Start":
        return replace(self, tape=None, tape_frames=None)

    def has_the_args_of(self, other: "Start") -> bool:
        """Whether both starts have the same arguments. A start from a tape has them without their secrets."""
        return self.args == other.args or stored_args(self.args) == stored_args(other.args)

    @classmethod
    def from_tape(cls, run: Run, frames: int | None = None) -> "Start":
        origin, save = run.start.started_from, run.folder / SAVE
        start = cls(tape=run.folder / EVENTS, tape_frames=frames, tape_seed=run.start.seed)
        start = replace(start, tape_window_px=run.start.window_px)
        if origin is None:
            return start
        own_save = save if save.is_dir() and not save.is_symlink() else None
        # A run folder may come from anyone, and must not give the writer its flags.
        args = tuple(arg for arg in origin.args if not arg.startswith("--playgoblin"))
        start = replace(start, language=origin.language, window=origin.window)
        return replace(start, name=origin.name, scene=origin.scene, save=own_save, args=args)
