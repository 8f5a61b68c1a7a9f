"""A caller holds a real game: who is waited for, and who is blamed."""

import threading
import time
from dataclasses import replace

import pytest

from playgoblin import GoblinError, read_run
from playgoblin.config import Config, RunSettings
from playgoblin.engines.launch import RunPlan
from playgoblin.engines.targets import find_target
from playgoblin.protocol.events import ProcessExit, RunEnd, SetupError
from playgoblin.protocol.messages import GetBodies, LinkClosedError
from playgoblin.protocol.start import Start
from playgoblin.protocol.validate import validate_run
from playgoblin.session import supervision
from playgoblin.session.launching import open_session
from tests.playing import godot, with_autoload

HANG_S = 4
IMPATIENT = Config(run=RunSettings(hang_seconds=HANG_S))
HANGS_ON_H = """extends Node
func _init() -> void:
\tif "--dies" in OS.get_cmdline_user_args():
\t\tOS.kill(OS.get_process_id())
func _process(_delta: float) -> void:
\twhile Input.is_key_pressed(KEY_H):
\t\tOS.delay_msec(10)
"""


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    project = with_autoload("nights/one-screen", tmp_path_factory.mktemp("session"), HANGS_ON_H)
    with find_target(project, godot()).opened() as game:
        yield game


@pytest.fixture
def plan(opened, tmp_path):
    return RunPlan(opened, tmp_path / "run", IMPATIENT, "none")


def get_going(game):
    """A game that has only just started is given more time, until its log has grown twice."""
    for _ in range(3):
        game.wait(1)
        time.sleep(0.3)


def think_and_play_on(plan):
    with open_session(plan) as game:
        get_going(game)
        time.sleep(1.5 * HANG_S)
        game.wait(1)
    assert game.ending == "completed"
    assert read_run(plan.folder).seconds == pytest.approx(4, abs=0.1)
    assert not list(validate_run(plan.folder))


def cause_of_exit(plan):
    return read_run(plan.folder).of(ProcessExit)[-1].data.cause


def test_godot_waits_for_as_long_as_its_caller_thinks(plan):
    think_and_play_on(plan)


def test_a_page_waits_for_as_long_as_its_caller_thinks(tmp_path):
    (tmp_path / "page").mkdir()
    (tmp_path / "page" / "index.html").write_text("<title>Page</title><button>Go</button>")
    with find_target(tmp_path / "page", None).opened() as page:
        think_and_play_on(RunPlan(page, tmp_path / "run", IMPATIENT, "none"))


def test_a_game_that_owes_an_answer_is_caught_hanging(plan):
    with pytest.raises(LinkClosedError), open_session(plan) as game:
        get_going(game)
        game.hold(["key:H"], 1)
    assert cause_of_exit(plan) == "hang"


def test_the_callers_exception_comes_out_and_the_folder_is_finished(plan):
    with pytest.raises(FileNotFoundError), open_session(plan) as game:
        game.wait(1)
        raise FileNotFoundError
    run = read_run(plan.folder)
    assert [end.detail for end in run.of(RunEnd)] == ["stopped"]
    assert not run.of(SetupError)
    assert not list(validate_run(plan.folder))


def test_ctrl_c_finishes_the_folder(plan):
    with pytest.raises(KeyboardInterrupt), open_session(plan) as game:
        game.wait(1)
        raise KeyboardInterrupt
    assert cause_of_exit(plan) == "interrupted"


def test_the_bots_exception_is_logged_as_its_fault(plan):
    with open_session(plan, supervised=True) as game:
        game.wait(1)
        raise ValueError("a slip")
    (failure,) = read_run(plan.folder).of(SetupError)
    assert failure.detail.startswith("The pilot failed: ValueError: a slip\nAt test_launching.py:")
    assert game.ending == "interrupted"


@pytest.mark.parametrize("asks", [False, True])
def test_a_bot_in_an_endless_loop_is_stopped_in_any_thread(plan, monkeypatch, asks):
    monkeypatch.setattr(supervision, "LEAST_PATIENCE_S", 0)

    def loop():
        with open_session(plan, supervised=True) as game:
            while True:
                time.sleep(0.01)
                if asks:
                    game.ask(GetBodies())

    thread = threading.Thread(target=loop, daemon=True)
    thread.start()
    thread.join(120)
    assert not thread.is_alive()
    (failure,) = read_run(plan.folder).of(SetupError)
    assert "kept the game waiting" in failure.detail


def test_a_game_that_does_not_start_is_an_error_for_a_caller(plan):
    with (
        pytest.raises(GoblinError, match="did not start"),
        open_session(replace(plan, start=Start(args=("--dies",)))),
    ):
        pytest.fail("there is no game to hold")
    assert cause_of_exit(plan) == "failed_start"


def test_a_game_that_does_not_start_is_no_fault_of_the_bot(plan):
    with open_session(replace(plan, start=Start(args=("--dies",))), supervised=True) as game:
        game.wait(1)
    assert game.ending == "failed_start"
    assert not read_run(plan.folder).of(SetupError)
