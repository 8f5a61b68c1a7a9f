"""A browser game: a folder, a page or an address. Its writer is a program of ours."""

import os
import sys
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import msgspec

from playgoblin.engines.display import Display
from playgoblin.engines.playable import FLAG, Launch, Playable
from playgoblin.engines.target import GameTarget, Tracer, files_of_build, is_address
from playgoblin.errors import GoblinError
from playgoblin.project.game_names import GameNames
from playgoblin.project.script_wrappers import wrappers_in
from playgoblin.project.web.names import SUFFIXES, WebNames


def find_page(given: Path) -> Path | None:
    page = given if given.suffix.lower() in (".html", ".htm") else given / "index.html"
    return page if page.is_file() else None


def check_playwright() -> None:
    if not all(map(find_spec, ("playwright", "tree_sitter", "tree_sitter_javascript"))):
        raise GoblinError("browser games need the web extra: in PlayGoblin's folder, pip install '.[web]'")


@dataclass(frozen=True, kw_only=True)
class WebGame(Playable):
    FETCHES_THROUGH_ITS_WRITER = True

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

    def tracer(self, game: Playable) -> Tracer | None:
        return None if is_address(self.address) else partial(wrappers_in, self.folder)

    def names(self) -> GameNames:
        if is_address(self.address):
            return GameNames()
        return WebNames(self.folder, files_of_build(self.folder, SUFFIXES))

    def build_files(self, out: Path) -> list[Path]:
        return [] if is_address(self.address) else super().build_files(out)

    def _open(self, scratch: Path, leave_out: Collection[Path]) -> Playable:
        # A page may fetch its scripts from other hosts, so its writer keeps it in, and not the system.
        return WebGame(
            **self._facts(scratch, leave_out), reaches_only_the_network=not is_address(self.address)
        )
