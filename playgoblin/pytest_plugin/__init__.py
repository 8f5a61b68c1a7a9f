"""The pytest plugin. pytest loads it for every project, so it imports the rest only when a test asks."""

from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING, Any

import pytest

from playgoblin.errors import GoblinError

if TYPE_CHECKING:
    from playgoblin.driving.game import Game
    from playgoblin.pytest_plugin.launcher import Launcher, OpenedGames

_LAUNCHER = pytest.StashKey["Launcher"]()
_SETTINGS = {
    "game": "The game. Default: the one that a test lies in or beside.",
    "config": "PlayGoblin's settings. Default: the game's playgoblin.toml.",
    "seed": "Default: 1.",
    "start": "A saved start or a scene to begin in.",
    "out": "The folder for what failed tests leave. Default: playgoblin-tests.",
}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("playgoblin")
    for name, meaning in _SETTINGS.items():
        group.addoption(f"--goblin-{name}", metavar=name.upper(), help=meaning)
        parser.addini(f"goblin_{name}", meaning)
    group.addoption(
        "--goblin-headed",
        action="store_false",
        dest="goblin_headless",
        default=None,
        help="Show the game in a window, at its real speed.",
    )
    parser.addini("goblin_headless", "False shows the game in a window.", type="bool", default=True)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "goblin(game, config, seed, start, headless): how the goblin fixture launches its game"
    )


@pytest.fixture
def goblin(launch_goblin: "Launcher") -> "Game":
    """The launched game. The test fails if it logs an error, crashes or breaks a rule."""
    try:
        return launch_goblin()
    except GoblinError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None


@pytest.fixture
def launch_goblin(request: pytest.FixtureRequest, _opened_games: "OpenedGames") -> "Iterator[Launcher]":
    """Launches a game each time it is called, with the marker's arguments. Each is judged as `goblin` is."""
    from playgoblin.pytest_plugin.launcher import Launcher

    with Launcher(request.node, _opened_games) as launcher:
        request.node.stash[_LAUNCHER] = launcher
        yield launcher
    del request.node.stash[_LAUNCHER]


@pytest.fixture(scope="session")
def _opened_games() -> "Iterator[OpenedGames]":
    from playgoblin.pytest_plugin.launcher import OpenedGames

    with OpenedGames() as games:
        yield games


@pytest.hookimpl(trylast=True)
def pytest_runtest_call(item: pytest.Item) -> None:
    """Judges the games once the test's body has passed. At teardown, a fault could not fail the test."""
    if (launcher := item.stash.get(_LAUNCHER, None)) and (faults := launcher.faults()):
        pytest.fail(faults, pytrace=False)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)  # The newer kind of wrapper would break an old pytest 7.
def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
    launcher = item.stash.get(_LAUNCHER, None)
    if launcher and call.excinfo:
        from playgoblin.pytest_plugin.tracebacks import end_at_the_test

        end_at_the_test(call.excinfo.value)
    report = (yield).get_result()
    if launcher and report.failed and call.when != "teardown" and (told := launcher.keep_evidence()):
        if add_section := getattr(report.longrepr, "addsection", None):
            add_section("PlayGoblin", told)  # As a part of the failure, it gets into JUnit files too.
        else:
            report.sections.append(("PlayGoblin", told))
