"""A browser game: a folder, a page or an address. Its writer is a program of ours."""

import os
import sys
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from playgoblin.engines import git
from playgoblin.engines.display import Display
from playgoblin.engines.launch import RunPlan
from playgoblin.engines.playable import FLAG, Launch, Playable
from playgoblin.engines.target import GameTarget, Tracer, files_of_build, is_address
from playgoblin.errors import GoblinError
from playgoblin.project.game_names import GameNames
from playgoblin.project.script_wrappers import wrappers_in
from playgoblin.project.swept import Swept
from playgoblin.project.web.names import SUFFIXES, WebNames
from playgoblin.protocol.code import OutlinedFunction

if TYPE_CHECKING:
    from playgoblin.analysis.derived.met import LastNight
    from playgoblin.project.build_sources import BuildSources
    from playgoblin.project.web.folder import WebFolder


def find_page(given: Path) -> Path | None:
    page = given if given.suffix.lower() in (".html", ".htm") else given / "index.html"
    return page if page.is_file() else None


def check_playwright() -> None:
    if not all(map(find_spec, ("playwright", "tree_sitter", "tree_sitter_javascript"))):
        raise GoblinError("browser games need the web extra: in PlayGoblin's folder, pip install '.[web]'")


@dataclass(frozen=True, kw_only=True)
class WebGame(Playable):
    FETCHES_THROUGH_ITS_WRITER = True

    left_out: Collection[Path] = ()
    """Folders of ours, which may lie in the game's."""

    def command(self, launch: Launch) -> list[str]:
        if launch.save:
            raise GoblinError("a browser game cannot start from a save; give it args, which become its query")
        flags = [f"{FLAG}-web={msgspec.json.encode(launch.web).decode()}", f"{FLAG}-cache={self.scratch}"]
        if launch.display == "real":
            flags.append(f"{FLAG}-window=true")
        elif launch.display == "none":
            flags.append(f"{FLAG}-draw=none")
        writer = [sys.executable, "-m", "playgoblin.engines.web", self.program]
        return [*writer, *self.writer_flags(launch), *flags, *launch.args]

    def environment(self, home: Path) -> dict[str, str]:
        """Each run has a browser profile of its own anyway."""
        return dict(os.environ)

    def best_display(self) -> Display:
        return "own"

    def captures_mouse(self) -> bool:
        return False


class WebTarget(GameTarget):
    engine = "web"
    HAS_ITS_OWN_FOLDER = True
    TAKES_WEB_SETTINGS = True

    def sweep(self, like: RunPlan, should_stop: Callable[[], bool], last: "LastNight | None") -> Swept | None:
        """Lists and outlines a folder's files. Nothing in them is checked."""
        if is_address(self.address):
            return None
        folder = self._read_folder(like.game)
        project = folder.project()
        project.commit = like.game.commit
        return Swept(project, [], [], folder.code(), self._homes_of(folder.sources.keys() - folder.files))

    def sources(self, game: Playable) -> "BuildSources | None":
        from playgoblin.project.web.sources import WebSources

        return None if is_address(self.address) else WebSources(self._read_folder(game))

    def functions_at(self, commit: str, files: Iterable[str]) -> list[OutlinedFunction]:
        folder = self._read_folder()
        homes = self._homes_of(name for name in files if name in folder.texts or name in folder.sources)
        texts = {name: git.text_at(home, commit, name) for name, home in homes.items()}
        return [function for name, text in texts.items() for function in folder.functions_in(name, text)]

    def tracer(self, game: Playable) -> Tracer | None:
        return None if is_address(self.address) else partial(wrappers_in, self.folder)

    def names(self) -> GameNames:
        if is_address(self.address):
            return GameNames()
        return WebNames(self.folder, files_of_build(self.folder, SUFFIXES))

    def build_files(self, out: Path) -> list[Path]:
        return [] if is_address(self.address) else super().build_files(out)

    def _read_folder(self, game: Playable | None = None) -> "WebFolder":
        from playgoblin.project.web.folder import LOADED, WebFolder  # Its parser is of the web extra.

        ours = game.left_out if isinstance(game, WebGame) else ()
        files = files_of_build(home := self.folder.resolve(), LOADED)
        return WebFolder(home, (file for file in files if not any(map(file.is_relative_to, ours))))

    def _homes_of(self, names: Iterable[str]) -> dict[str, Path]:
        """A source map names a file from some folder at or above the build's, within its repository."""
        own, root = self.folder.resolve(), git.root_of(self.folder)
        above = [own, *(home for home in own.parents if root and home.is_relative_to(root))]
        return {name: home for name in names for home in reversed(above) if (home / name).is_file()}

    def _open(self, scratch: Path, leave_out: Collection[Path]) -> Playable:
        # A page may fetch its scripts from other hosts, so its writer keeps it in, and not the system.
        return WebGame(
            **self._facts(scratch, leave_out),
            left_out=tuple(leave_out),
            reaches_only_the_network=not is_address(self.address),
        )
