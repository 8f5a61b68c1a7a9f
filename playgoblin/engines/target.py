"""The interface behind which each engine stands: a game that has been found, and is not yet opened."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from playgoblin.engines.box.isolation import can_isolate
from playgoblin.engines.box.scratch import scratch_folder
from playgoblin.engines.game_files import Files, own_files
from playgoblin.engines.git import commit_of
from playgoblin.engines.launch import RunPlan
from playgoblin.engines.playable import Playable
from playgoblin.errors import GoblinError, NoOldBuildError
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

    def opened_beside(self, other: Playable) -> AbstractContextManager[Playable]:
        """As `opened`, while another build of the game is open, whose work need not be done again."""
        return self.opened()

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

    @property
    def entry(self) -> Path:
        """The file that every build of it has."""
        return Path(self.address)

    def check_can_be_copied(self) -> None:
        if is_address(self.address):
            reason = "An address gives only the build that is there now"
        elif not (self.HAS_ITS_OWN_FOLDER or self.IS_PACK):
            reason = f"It is not known which files belong to {self.entry.name}"
        else:
            return
        raise NoOldBuildError(f"{reason}. Name two builds to `goblin ab`.")

    def own_files(self, leave_out: Collection[Path]) -> Files:
        """What a copy of this build needs. Installed packages count only if a page names their folder."""
        self.check_can_be_copied()
        if self.IS_PACK:
            return {self.entry.name: self.entry}
        unused = [name for name in _NOT_THE_BUILD if name not in (self._page() or "")]
        homes = (self.folder, *self.folder.glob("*/"))
        return own_files(self.folder, [*leave_out, *(home / name for home in homes for name in unused)])

    def needed_code(self) -> list[Path]:
        """The files of code that it is sure to load. They may have been built from other files."""
        code, page = files_of_build(self.folder, _CODE) if self.HAS_ITS_OWN_FOLDER else [], self._page()
        return [file for file in code if page is None or file.relative_to(self.folder).as_posix() in page]

    def moved_to(self, folder: Path) -> "GameTarget":
        """Another build of it, whose files are in that folder."""
        address = str(folder / Path(self.address).relative_to(self.folder))
        program = address if self.program == self.address else self.program
        return replace(self, address=address, folder=folder, program=program)

    def _page(self) -> str | None:
        is_page = self.entry.suffix.lower() in (".html", ".htm")
        return self.entry.read_text(encoding="utf-8", errors="replace") if is_page else None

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
