"""Which game a test gets, and how: by its own words, its markers, the command line, and pytest's settings."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import pytest

from playgoblin.engines.target import is_address
from playgoblin.errors import GoblinError
from playgoblin.pytest_plugin.finding_the_game import game_near

USUAL_OUT = "playgoblin-tests"
_PATHS = ("game", "config", "out")


class LaunchChoices(NamedTuple):
    game: str
    config: str | None = None
    seed: int = 1
    start: str | None = None
    headless: bool = True


def choices_for(test: pytest.Item, given: Mapping[str, Any]) -> LaunchChoices:
    chosen = _of_the_session(test.config, LaunchChoices._fields)
    for words, folder in reversed([(given, test.path.parent), *_markers(test)]):
        if unknown := set(words) - set(LaunchChoices._fields):
            raise GoblinError(f"goblin takes {', '.join(LaunchChoices._fields)}, and not {min(unknown)}")
        chosen |= _anchored(words, folder)
    if isinstance(seed := chosen.get("seed"), str) and seed.isdecimal():
        chosen["seed"] = int(seed)
    if "game" not in chosen:
        chosen["game"] = str(game_near(test.path, test.config.rootpath))
    return LaunchChoices(**chosen)


def out_of(config: pytest.Config) -> Path:
    """The folder for what failed tests leave."""
    return Path(_of_the_session(config, ("out",)).get("out", config.rootpath / USUAL_OUT))


def _of_the_session(config: pytest.Config, names: tuple[str, ...]) -> dict[str, Any]:
    settings = {name: config.getini(f"goblin_{name}") for name in names}
    options = {name: config.getoption(f"goblin_{name}") for name in names}
    beside_settings = config.inipath.parent if config.inipath else config.rootpath
    return _anchored(settings, beside_settings) | _anchored(options, config.invocation_params.dir)


def _markers(test: pytest.Item) -> Iterator[tuple[dict[str, Any], Path]]:
    """Yields each marker's arguments with the folder of its file, the nearest first."""
    for node, marker in test.iter_markers_with_node("goblin"):
        if len(marker.args) > 1:
            raise GoblinError("the goblin marker takes only the game without a keyword")
        yield dict(zip(["game"], marker.args, strict=False)) | dict(marker.kwargs), node.path.parent


def _anchored(words: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """Leaves out what is not given, and takes paths to be relative to the folder."""
    return {
        name: str((folder / value).resolve()) if name in _PATHS and not is_address(value) else value
        for name, value in words.items()
        if value not in (None, "")
    }
