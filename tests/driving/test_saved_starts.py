"""`save_as`, and what later launches and nights make of a saved start, in the toy program."""

import json
import shutil

import pytest

import playgoblin
from playgoblin.errors import GoblinError, StepError
from playgoblin.protocol.saved_start import SavedStart, check_name, check_start_name
from tests.toy_program.commands import answer, build, night_of


@pytest.fixture(scope="module")
def cellar(tmp_path_factory):
    """The folder of a start that leads to the cellar."""
    with playgoblin.launch(build(tmp_path_factory.mktemp("saved") / "game"), seed=7) as game:
        game.click("Start")
        game.hold("right", 1.8)
        game.hold("down", 1.7)
        assert game.scene == "cellar"
        return game.save_as("cellar")


def game_with(saved, folder, words="", steps=None):
    copy = shutil.copytree(saved, folder / "game" / "playgoblin-tapes" / saved.name)
    if steps:
        stored = json.loads((copy / "start.json").read_text())
        (copy / "start.json").write_text(json.dumps(stored | {"steps": steps}))
    return build(folder / "game", words)


def starts_of(night):
    return [run["start"] for run in night.report["runs"]]


def test_it_is_small_and_says_nothing_of_this_machine(cellar):
    files = {path.name: path.read_text() for path in cellar.iterdir()}
    assert sorted(files) == ["events.jsonl", "start.json"]
    assert len("".join(files.values())) < 3000
    assert str(cellar.parents[3]) not in "".join(files.values())
    assert SavedStart.read(cellar).steps == ("click Start", "hold right 1.8", "hold down 1.7")


def test_a_launch_begins_there_and_can_be_saved_over_its_own_start(cellar, tmp_path):
    with playgoblin.launch(game_with(cellar, tmp_path), start="cellar") as game:
        assert game.scene == "cellar"
        game.save_as("cellar")
        game.wait(1)
        folder = game.do("save as cellar").value
    assert SavedStart.read(folder).steps == (*SavedStart.read(cellar).steps, "wait 1")
    assert sorted(path.name for path in folder.parent.iterdir()) == [".gdignore", "cellar"]


def test_the_steps_keep_the_time_and_the_keys_of_those_that_failed(tmp_path):
    with playgoblin.launch(build(tmp_path / "game")) as game:
        game.click("Start")
        with pytest.raises(StepError):
            game.wait_for("Victory", within=3)
        game.wait(1)
        with pytest.raises(StepError):
            game.walk_to((900, 0, 900), within=1)
        steps = SavedStart.read(game.save_as("astray")).steps
    assert steps[:3] == ("click Start", "wait 3", "wait 1")
    assert any(step.startswith(("hold", "press")) for step in steps[3:])


def test_a_night_begins_some_runs_there_and_its_findings_verify(cellar, tmp_path):
    game_with(cellar, tmp_path)
    night = night_of("sign", tmp_path, runs=2, minutes=0.05, proof=True)
    assert starts_of(night) == ["", "from tape cellar"]
    assert night.runs[1].start.started_from.tape == "cellar"
    (finding,) = night.confirmed()
    assert finding["scene"] == "cellar"
    shutil.rmtree(tmp_path / "game" / "playgoblin-tapes")
    assert answer("verify", night.out, "--headless", code=1)["still_there"] == 1


def test_a_stale_tape_is_made_anew_from_the_steps(cellar, tmp_path):
    game_with(cellar, tmp_path, steps=["click Start", "hold down 1.8", "hold right 1.7"])
    night = night_of("walled", tmp_path, "--from", "cellar", minutes=0.05)
    assert night.runs[0].scene_at(night.runs[0].seconds) == "cellar"
    assert night.report["findings"] == []


def test_one_that_leads_elsewhere_is_the_bots_trouble_and_takes_no_run(cellar, tmp_path):
    program = game_with(cellar, tmp_path)
    night = night_of("walled", tmp_path, runs=2, minutes=0.05)
    (finding,) = night.report["findings"]
    assert finding["fault"] == "bot"
    assert finding["title"] == "The saved start “cellar” no longer leads where it did."
    assert "the game is in yard, and not in cellar" in finding["detail"]
    assert starts_of(night) == ["", ""]
    with pytest.raises(GoblinError, match="no longer leads where it did"):
        playgoblin.launch(program, start="cellar")


def test_a_damaged_one_does_not_stop_the_night(cellar, tmp_path):
    game_with(cellar, tmp_path, steps=["dance"])
    (finding,) = night_of("", tmp_path, minutes=0.05).report["findings"]
    assert finding["title"] == "The saved start “cellar” cannot be used."
    assert "'dance' is not like" in finding["detail"]


@pytest.mark.parametrize(
    "name", ["", "../out", "a/b", "a\\b", ".hidden", "end.", "end ", "NUL", "com1.x", "x" * 62]
)
def test_a_name_that_some_system_cannot_hold_is_refused(name):
    with pytest.raises(GoblinError, match="cannot be a folder's name"):
        check_start_name(name)


@pytest.mark.parametrize("name", ["v1.", "aux"])
def test_only_a_saved_start_needs_a_name_that_suits_windows(name):
    check_name(name)
    with pytest.raises(GoblinError, match="on Windows"):
        check_start_name(name)


def test_what_is_unfit_is_not_saved_and_the_game_goes_on(cellar, tmp_path, monkeypatch):
    monkeypatch.setenv("ACCOUNT_PASSWORD", "c0ffee-c0ffee")
    program, tapes = game_with(cellar, tmp_path), tmp_path / "game" / "playgoblin-tapes"
    (tapes / "mine").mkdir()
    with playgoblin.launch(program) as game:
        with pytest.raises(GoblinError, match="is no saved start, so it is not replaced"):
            game.save_as("mine")
        with pytest.raises(GoblinError, match="only in letter case"):
            game.save_as("Cellar")
        game.type("c0ffee-c0ffee")
        with pytest.raises(GoblinError, match="step 1 has a secret"):
            game.save_as("in")
        assert game.click("Start").scene == "yard"
    assert sorted(path.name for path in tapes.iterdir()) == ["cellar", "mine"]


def test_the_steps_of_a_listed_start_replace_the_start_steps(tmp_path):
    settings = '[pilot]\nstart_steps = ["click Credits"]\n'
    settings += '[[start]]\nsteps = ["click Start", "wait for Dragon within 1"]'
    night = night_of("", tmp_path, settings=settings, runs=2, minutes=0.08)
    assert starts_of(night) == ["", "start #1"]
    first_clicks = [next(e.detail for e in run.events if e.type == "click") for run in night.runs]
    assert first_clicks == ["Credits", "Start"]
    (finding,) = night.report["findings"]
    assert finding["fault"] == "bot"
    assert finding["title"].startswith("The start step “wait for Dragon within 1” failed")


@pytest.mark.long
def test_a_replay_that_has_to_steer_takes_the_steps_again(tmp_path):
    settings = '[[start]]\nsteps = ["click Start", "walk to (3, 0, 13)", "walk to (13, 0, 2.5)"]'
    night = night_of("chest primed", tmp_path, settings=settings, runs=2, minutes=0.4, proof=True)
    (finding,) = night.confirmed()
    build(tmp_path / "game", "chest primed moved")
    (verified,) = answer("verify", night.out, "--headless", code=1)["findings"]
    assert verified["id"] == finding["id"]
    assert "by steering" in verified["reason"]
