"""The interface behind which each engine stands: a game that has been found, and is not yet opened."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from playgoblin.engines.box.isolation import can_isolate
from playgoblin.engines.box.scratch import scratch_folder
from playgoblin.engines.git import commit_of
from playgoblin.engines.launch import RunPlan
from playgoblin.engines.playable import Playable
from playgoblin.errors import GoblinError
from playgoblin.project.game_names import GameNames
from playgoblin.project.swept import Swept
from playgoblin.protocol.code import OutlinedFunction
from playgoblin.protocol.project import Keys
from playgoblin.protocol.run import Run
from playgoblin.protocol.traces import Trace

if TYPE_CHECKING:
    from playgoblin.analysis.derived.met import LastNight
    from playgoblin.project.build_sources import BuildSources

Tracer = Callable[[Run], dict[int, Trace]]
"""Says where the errors of a run came from, by the number of each one's event."""

_CODE = (".dll", ".so", ".dylib", ".exe", ".wasm", ".js", ".mjs", ".html", ".cs", ".cpp", ".h")
_NOT_THE_BUILD = ("node_modules", "Intermediate", "Saved", "DerivedDataCache")


def is_address(given: str | Path) -> bool:
    return str(given).startswith(("http://", "https://"))


@dataclass(frozen=True)
class GameTarget:
    """Any program that takes the writer's flags. An engine's subclass adds what that engine can do."""

    engine: ClassVar[str] = ""
    HAS_ITS_OWN_FOLDER: ClassVar[bool] = False
    """A program of an unknown kind may lie anywhere, among files that are not its own."""
    CAN_BE_EXPORTED: ClassVar[bool] = False
    IS_PACK: ClassVar[bool] = False
    """It is an export that somebody else made."""
    RECORDS_A_PERSON: ClassVar[bool] = False
    TAKES_WEB_SETTINGS: ClassVar[bool] = False

    address: str
    """What names it again."""
    folder: Path
    program: str
    preset: str = ""
    """The project is played as this export of it."""

    @classmethod
    def of_program(cls, program: Path) -> "GameTarget":
        folder = program.parents[3] if program.parent.name == "MacOS" else program.parent
        return cls(str(program), folder, str(program))

    @property
    def opening(self) -> str:
        """What to tell the user while it is opened."""
        return f"Opening {Path(self.address).name}..."

    def exported(self, preset: str) -> "GameTarget":
        raise GoblinError("--export needs a Godot project")

    @contextmanager
    def opened(self, leave_out: Collection[Path] = ()) -> Iterator[Playable]:
        """Readies it to be launched, any number of times. `leave_out` is no part of the game."""
        with scratch_folder() as scratch:
            yield self._open(scratch, [path.resolve() for path in (*leave_out, scratch)])

    def sweep(self, like: RunPlan, should_stop: Callable[[], bool], last: "LastNight | None") -> Swept | None:
        """Checks the files of the opened game that `like` plays. None where it has none that can be read."""
        return None

    def tracer(self, game: Playable) -> Tracer | None:
        """None where its scripts cannot be read."""
        return None

    def names(self) -> GameNames:
        """What its files tell of the variables, functions, actions and scenes that it has."""
        return GameNames()

    def sources(self, game: Playable) -> "BuildSources | None":
        """Those of the opened game, to be compared with another build's. None where it has none."""
        return None

    def address_of(self, path: str) -> str:
        """What the engine calls the file at that path within the folder."""
        return path

    def functions_at(self, commit: str, files: Iterable[str]) -> list[OutlinedFunction]:
        """The outline of those files, as a commit has them."""
        return []

    def keys_at(self, ref: str, files: Iterable[str]) -> Keys:
        """The dictionary keys that those files name, as a commit has them."""
        return Keys()

    def build_files(self, out: Path) -> list[Path]:
        """The files that tell this build from another. Reports, such as the one in `out`, are left out."""
        code = files_of_build(self.folder, _CODE, out.resolve()) if self.HAS_ITS_OWN_FOLDER else []
        return [Path(self.address), *code]

    def _open(self, scratch: Path, leave_out: Collection[Path]) -> Playable:
        return Playable(**self._facts(scratch, leave_out), can_be_isolated=can_isolate())

    def _facts(self, scratch: Path, leave_out: Collection[Path]) -> dict[str, Any]:
        """The fields that every built game has."""
        path = Path(self.address)
        return {
            "engine": self.engine or "unknown",
            "program": self.program,
            "name": path.name if path.parent.name == "MacOS" else path.stem,
            "source": self.folder,
            "scratch": scratch,
            "commit": commit_of(self.folder, leave_out),
        }


def files_of_build(home: Path, suffixes: tuple[str, ...], out: Path | None = None) -> list[Path]:
    """The files of those kinds in a folder, without reports and installed packages."""
    from playgoblin.analysis.findings.stored import FINDINGS  # A launch does not wait for the analysis.

    found: list[Path] = []
    for folder, folders, names in os.walk(home):
        if FINDINGS in names or Path(folder).resolve() == out:
            folders.clear()
            continue
        folders[:] = [name for name in folders if not name.startswith(".") and name not in _NOT_THE_BUILD]
        found += [Path(folder, name) for name in names if name.endswith(suffixes)]
    return sorted(filter(Path.is_file, found))
