"""A driven game from its launch to its end, in the toy program and in the shop."""

import gc
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

import playgoblin
from playgoblin import GoblinError, StepError, read_run
from playgoblin.protocol.events import Input
from tests.helpers import GAMES
from tests.toy_program.commands import build


@pytest.fixture
def program(tmp_path):
    def built(words="", settings=""):
        built_program = build(tmp_path / "game", words)
        (tmp_path / "game" / "playgoblin.toml").write_text(settings)
        return built_program

    return built


def inputs_of(game):
    return [event.data for event in read_run(game.folder).of(Input)]


def test_the_steps_that_it_took_give_the_same_tape_again(program):
    with playgoblin.launch(program()) as first:
        first.click("start", nth=0)
        first.hold("right", 0.5, rest=0)
        first.walk_to((6, 0, 9))
    with playgoblin.launch(program()) as second:
        for step in first.steps:
            second.do(step)
    assert inputs_of(first) == inputs_of(second)


def test_an_effect_says_what_changed_or_that_nothing_did(program):
    with playgoblin.launch(program("deaf")) as game:
        assert game.click("Credits").new_texts == ["Made by us"]
        assert game.click("Start").scene == "yard"
        assert str(game.hold("right", 0.2)) == "hold right 0.2: the player moved"
        assert str(game.press("left")) == "press left: no effect within 0.3 s"


def test_a_failed_assert_tells_of_an_input_that_had_no_effect(program):
    with pytest.raises(AssertionError) as failure, playgoblin.launch(program()) as game:
        game.press("use")
        assert game.scene == "yard"
    assert failure.value.__notes__ == ["Before that, press use: no effect within 0.3 s"]


def test_exploring_gives_findings_and_the_game_goes_on(program):
    with playgoblin.launch(program("alarm"), start="yard") as game:
        game.wait(7.5)
        findings = game.explore(minutes=0.1)
        assert any("The bell is null" in finding.title for finding in findings)
        assert game.time == pytest.approx(13.5, abs=0.5)
        game.wait(1)
    assert game.errors[0].message == "The bell is null"


def test_a_game_that_quits_says_so_from_then_on(program):
    with playgoblin.launch(program("trapdoor"), start="yard") as game:
        with pytest.raises(StepError, match="press use: the game has quit"):
            game.press("use")
        with pytest.raises(StepError, match="the game has quit"):
            game.look()


def test_a_game_that_does_not_start_gives_its_last_words(program):
    (broken := program()).write_text("#!/bin/sh\necho no such library\nexit 1\n")
    with pytest.raises(GoblinError, match=r"did not start. Its log ends:\s+no such library"):
        playgoblin.launch(broken)


def test_a_folder_is_left_only_where_one_is_asked_for(program, tmp_path):
    with playgoblin.launch(program(), out=tmp_path / "out") as kept, playgoblin.launch(program()) as passing:
        folders = kept.folder, passing.folder
    assert folders[1].is_dir()
    del kept, passing
    gc.collect()
    assert [folder.is_dir() for folder in folders] == [True, False]


def test_the_gate_holds_only_those_for_whom_nobody_vouches(program):
    banning = program(settings='[pilot]\nnever_click = ["Credits"]\nnever_press = ["use"]')
    with playgoblin.launch(banning, vouched=False) as game:
        for step in ("click Credits", "click (100, 100)", "press E"):
            with pytest.raises(StepError, match="keeps the bot off"):
                game.do(step)
        assert game.look().texts == []
    with playgoblin.launch(banning) as game:
        assert game.click("Credits")


@pytest.mark.parametrize(
    "call",
    [
        lambda game: game.wait(-1),
        lambda game: game.hold("left", float("nan")),
        lambda game: game.click(None),
        lambda game: game.click("Start", button="fourth"),
        lambda game: game.do("dance"),
        lambda game: game.read("1 +"),
    ],
)
def test_bad_arguments_are_refused_before_any_time_passes(call, idle_game):
    began = idle_game.time
    with pytest.raises(GoblinError):
        call(idle_game)
    assert idle_game.time == began


@pytest.fixture(scope="module")
def idle_game(tmp_path_factory):
    with playgoblin.launch(build(tmp_path_factory.mktemp("game"))) as game:
        yield game


def test_a_game_that_is_never_closed_ends_quietly_with_the_process(program):
    script = f"import playgoblin\ngame = playgoblin.launch({str(program())!r})\nprint(game.folder)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stderr == ""
    assert not Path(done.stdout.strip()).exists()


def test_clicking_imports_neither_the_pilots_skills_nor_the_checks(program):
    script = (
        f"import playgoblin, sys\nwith playgoblin.launch({str(program())!r}) as game: game.click('Start')\n"
        "print(*sys.modules)"
    )
    modules = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    heavy = {"playgoblin.pilot.world.world", "playgoblin.analysis.checks", "playgoblin.report", "scipy"}
    assert heavy & set(modules.split()) == set()


@pytest.mark.long
@pytest.mark.programs
def test_the_shop_that_pays_is_pictured_and_caught_at_its_last_click(tmp_path):
    with playgoblin.launch(GAMES / "shop", config=GAMES / "shop" / "slips.toml") as game:
        game.click("New game")
        game.walk_to("Merchant")
        game.press("interact")
        assert game.click("Buy").variables["Stats.gold"] == (100, 110)
        with Image.open(game.picture(tmp_path / "shop.png")) as picture:
            assert len(picture.getcolors(1 << 24)) > 10
    assert "broken_rule" in [finding.type for finding in game.findings()]
    assert game.report(tmp_path / "report").is_file()
