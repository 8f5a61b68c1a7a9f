"""Launches the games of one test, and judges them when it ends."""

import shutil
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from typing import Any

import pytest

from playgoblin.driving.game import Game
from playgoblin.driving.launching import OpenedGame, open_game
from playgoblin.errors import GoblinError
from playgoblin.pytest_plugin.choices import choices_for, out_of
from playgoblin.pytest_plugin.evidence import folder_name, keep_evidence
from playgoblin.pytest_plugin.faults import Fault, faults_of


class OpenedGames(ExitStack):
    """Opens each game once a session, since that may copy and import it."""

    def __init__(self) -> None:
        super().__init__()
        self._opened: dict[tuple[str, str | None], OpenedGame] = {}

    def get(self, game: str, config: str | None, out: Path) -> OpenedGame:
        if (game, config) not in self._opened:
            self._opened[game, config] = self.enter_context(open_game(game, config=config, leave_out=[out]))
        return self._opened[game, config]


class Launcher(ExitStack):
    """The `launch_goblin` fixture."""

    def __init__(self, test: pytest.Item, opened: OpenedGames) -> None:
        super().__init__()
        self._test, self._opened = test, opened
        self._out = out_of(test.config)
        self._folder = self._out / folder_name(test.nodeid)
        self._games: list[Game] = []
        self._faults: dict[Game, list[Fault]] = {}
        shutil.rmtree(self._folder, ignore_errors=True)  # What an earlier failure left.

    def __call__(self, game: str | PathLike[str] | None = None, **given: Any) -> Game:
        """Takes `config`, `seed`, `start` and `headless`, as the marker does."""
        choices = choices_for(self._test, {"game": game, **given})
        opened = self._opened.get(choices.game, choices.config, self._out)
        launched = opened.launch(seed=choices.seed, start=choices.start, headless=choices.headless)
        self.enter_context(launched.with_this_object)  # pytest keeps a failed test's fixtures to the end.
        self._games.append(self.enter_context(launched))
        return launched

    def faults(self) -> str:
        """Ends the games, and says what they did wrong."""
        return "\n\n".join(fault.told for game in self._games for fault in self._faults_of(game))

    def keep_evidence(self) -> str:
        """Ends the games, leaves each one's clip, tape and report, and says where."""
        has_told_faults = bool(self._faults)
        parts = []
        for number, game in enumerate(self._games, 1):
            folder = self._folder / f"game-{number}" if len(self._games) > 1 else self._folder
            try:
                faults = self._faults_of(game)
                parts += [] if has_told_faults else [fault.told for fault in faults]
                parts.append(keep_evidence(game, faults, folder, self._test))
            except (GoblinError, OSError) as error:  # It would end the whole session.
                parts.append(f"Nothing could be kept in {folder}: {error}")
        return "\n".join(parts)

    def _faults_of(self, game: Game) -> list[Fault]:
        if game not in self._faults:
            game.close()
            self._faults[game] = faults_of(game)
        return self._faults[game]
