"""`playgoblin.launch`: from a game's path to a game that waits to be driven."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from itertools import count
from os import PathLike
from pathlib import Path
from time import gmtime, strftime
from typing import TYPE_CHECKING

from playgoblin.config import Config
from playgoblin.engines.box.scratch import scratch_folder
from playgoblin.engines.display import Display, has_screen
from playgoblin.engines.launch import MAX_SEED, RunPlan
from playgoblin.engines.playable import Playable
from playgoblin.engines.starts import checked, listed_starts
from playgoblin.engines.target import GameTarget
from playgoblin.engines.targets import find_project
from playgoblin.errors import GoblinError
from playgoblin.project.game_names import GameNames
from playgoblin.protocol.files import RUNS
from playgoblin.protocol.start import Start

if TYPE_CHECKING:
    from playgoblin.driving.game import Game

NO_PICTURES_UNASKED = {"picture-seconds": 0}
"""Flags for the writer. A picture costs a software renderer seconds."""


@dataclass(frozen=True)
class OpenedGame:
    """A game that is ready to be launched, any number of times."""

    target: GameTarget
    playable: Playable
    config: Config
    has_other_settings: bool
    """They are not the game's own."""

    @cached_property
    def names(self) -> GameNames:
        return self.target.names()

    def launch(
        self,
        *,
        seed: int = 1,
        headless: bool = True,
        start: str | Start | None = None,
        out: str | PathLike[str] | None = None,
        vouched: bool = True,
    ) -> "Game":
        """As `playgoblin.launch`."""
        from playgoblin.driving.game import Game

        if not isinstance(seed, int) or not 0 <= seed < MAX_SEED:
            raise GoblinError(f"a seed is a whole number from 0 to {MAX_SEED - 1}, and {seed!r} is not")
        with ExitStack() as keeping:
            home = Path(out).absolute() if out else keeping.enter_context(scratch_folder())
            display, folder = _display(self.playable, headless=headless), _free_folder(home / RUNS, seed)
            plan = RunPlan(self.playable, folder, self.config, display, seed=seed, flags=NO_PICTURES_UNASKED)
            plan = replace(plan, start=_start(start, plan))
            game = Game(self, plan, is_watched=not headless and has_screen(), is_vouched_for=vouched)
            game.with_this_object.push(keeping.pop_all())
        return game


@contextmanager
def open_game(
    path: str | PathLike[str],
    *,
    config: str | PathLike[str] | None = None,
    leave_out: Collection[Path] = (),
) -> Iterator[OpenedGame]:
    """Copies and imports a game once, for all launches within the block. `leave_out` is no part of it."""
    target, settings = find_project(str(path), None, Path(config) if config else None)
    import_module("playgoblin.driving.game")  # Now, while the engine is asked for its version.
    with target.opened(leave_out) as playable:
        yield OpenedGame(target, playable, settings, has_other_settings=config is not None)


def launch(
    path: str | PathLike[str],
    *,
    seed: int = 1,
    headless: bool = True,
    start: str | Start | None = None,
    out: str | PathLike[str] | None = None,
    config: str | PathLike[str] | None = None,
    vouched: bool = True,
) -> "Game":
    """Starts a game in its box, and gives it at its first frame. Use it in a `with` block.

    `path` is whatever `goblin run` takes. The same `seed` and the same calls give the same game.
    Without `headless`, the game plays in a window, at its real speed. `start` is a saved start or a scene.
    The run folder is kept only below an `out`. `config` is a settings file other than the game's own.
    Without `vouched`, as for an agent's steps, the pilot's safety gate judges each input.
    """
    leave_out = [Path(out), Path(out, RUNS)] if out else []
    with ExitStack() as opening:
        opened = opening.enter_context(open_game(path, config=config, leave_out=leave_out))
        game = opened.launch(seed=seed, headless=headless, start=start, out=out, vouched=vouched)
        game.with_the_game.push(opening.pop_all())
    return game


def _start(start: str | Start | None, like: RunPlan) -> Start:
    if isinstance(start, Start):
        return start
    project = like.game.source
    usual = listed_starts(like.config, project)[0]
    if not start:
        return usual
    from playgoblin.driving.saving import names_a_tape, start_named

    if names_a_tape(start, like.game):
        return start_named(start, like)
    return checked(Start(scene=start, args=usual.args), project)


def _display(game: Playable, *, headless: bool) -> Display:
    """A headless game gets a display that nobody sees if it may need one, to capture the mouse."""
    best = game.best_display()
    if not headless:
        return "real" if has_screen() else best
    return best if best == "virtual" and game.captures_mouse() else "none"


def _free_folder(runs: Path, seed: int) -> Path:
    name = f"{strftime('%Y%m%d-%H%M%S', gmtime())}-s{seed}"
    folders = (runs / (f"{name}-{number}" if number > 1 else name) for number in count(1))
    return next(folder for folder in folders if not folder.exists())
