"""A test and a night agree on the errors that a game logs as it goes."""

import pytest

from playgoblin import analyze, launch, read_run
from playgoblin.errors import StepError
from playgoblin.pytest_plugin.faults import faults_of
from tests.driving.one_node_game import write_one_node_game
from tests.helpers import goblin

SCRIPT = """extends Node
func _ready() -> void:
\tget_tree().create_timer({after_s}).timeout.connect(get_tree().quit)
func _exit_tree() -> void:
\tpush_error("Nothing was saved")
"""


def game_that_quits(folder, after_s):
    return write_one_node_game(folder, SCRIPT.format(after_s=after_s))


def errors_of_a_night(game, out):
    flags = ["--runs=1", "--minutes=0.05", "--proof-minutes=0", "--headless"]
    goblin("run", str(game), *flags, f"--out={out}")
    runs = [read_run(folder) for folder in (out / "runs").iterdir()]
    assert runs
    return [finding.title for finding in analyze(runs).findings if finding.type == "exception"]


@pytest.mark.long
def test_an_error_after_the_bot_has_ended_the_game_counts_for_neither(tmp_path):
    folder = game_that_quits(tmp_path / "game", after_s=600)
    with launch(folder) as game:
        game.wait(1)
    assert "Nothing was saved" in (game.folder / "engine.log").read_text()
    assert faults_of(game) == []
    assert errors_of_a_night(folder, tmp_path / "night") == []


@pytest.mark.long
def test_an_error_of_a_game_that_quits_by_itself_counts_for_both(tmp_path):
    folder = game_that_quits(tmp_path / "game", after_s=1)
    with launch(folder) as game, pytest.raises(StepError, match="the game has quit"):
        game.wait(2)
    assert [fault.finding.title for fault in faults_of(game)] == ["Nothing was saved"]
    assert errors_of_a_night(folder, tmp_path / "night") == ["Nothing was saved"]
