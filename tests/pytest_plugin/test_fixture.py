"""Runs pytest as a game's maker would, and reads what it says."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from PIL import Image

from playgoblin.pytest_plugin.evidence import folder_name
from tests.helpers import GAMES, ROOT, goblin
from tests.toy_program.commands import build

TOY_TESTS = """
import pytest

def test_passes(goblin):
    goblin.click("Start")
    assert goblin.plan.seed == 5

@pytest.mark.goblin(seed=7, start="cellar")
def test_marked(goblin, launch_goblin):
    second = launch_goblin(seed=8)
    assert (goblin.plan.seed, second.plan.seed, second.scene) == (7, 8, "cellar")
    assert second.opened is goblin.opened

def test_logs(goblin):
    goblin.click("Start")
    goblin.wait(10)

@pytest.mark.parametrize("config", ["ignore.toml", "intended.toml"])
def test_excused(launch_goblin, config):
    launch_goblin(config=config, start="yard").wait(10)

@pytest.mark.xfail(strict=True)
def test_known(goblin):
    goblin.click("Start")
    goblin.wait(10)

def test_misses(goblin):
    goblin.press("Q")
    goblin.click("Stop", within=1)

@pytest.mark.goblin(sead=1)
def test_misspelt(goblin):
    pass
"""

SHOP_TESTS = """
import pytest

def buy(game):
    for step in ("click New game", "walk to Merchant", "press interact", "click Buy"):
        game.do(step)

def test_passes(goblin):
    buy(goblin)

def test_asserts(goblin):
    buy(goblin)
    assert goblin.read("Stats.gold") == 0

@pytest.mark.goblin(config="../slips.toml")
def test_rule(goblin):
    buy(goblin)
"""


def run_pytest(folder, *flags):
    """Gives each test's outcome and what was said of it."""
    command = [sys.executable, "-m", "pytest", "-p", "playgoblin.pytest_plugin", "--junitxml=junit.xml"]
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run([*command, *flags], cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stdout + done.stderr
    cases = ElementTree.parse(folder / "junit.xml").iter("testcase")
    return {case.get("name"): {result.tag: result.text for result in case} for case in cases}


def row(said, title):
    return re.search(rf"^{title}: +(.+)", said, re.MULTILINE)[1]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("maker")


@pytest.fixture(scope="module")
def results(folder):
    build(folder / "game", "alarm")
    (folder / "pytest.ini").write_text("[pytest]\ngoblin_game = game/yard.sh\ngoblin_seed = 4")
    (folder / "ignore.toml").write_text('[ignore]\nmessages = ["bell"]')
    (folder / "intended.toml").write_text('[[intended]]\ntext = "bell"')
    (folder / "test_toy.py").write_text(TOY_TESTS)
    (folder / "playgoblin-tests" / folder_name("test_toy.py::test_passes")).mkdir(parents=True)
    return run_pytest(folder, "--goblin-seed=5")


def test_options_markers_and_excuses_are_heeded(results):
    for name in ("test_passes", "test_marked", "test_excused[ignore.toml]", "test_excused[intended.toml]"):
        assert results[name] == {}
    assert list(results["test_known"]) == ["skipped"]


def test_a_logged_error_fails_the_test_itself_with_its_place_and_step(results):
    assert list(results["test_logs"]) == ["failure"]
    for words in ("The bell is null", "yard.py:1", "in step 2: wait 10", "1. click Start: scene yard"):
        assert words in results["test_logs"]["failure"]


def test_a_miss_points_at_the_tests_line(results):
    said = results["test_misses"]["failure"]
    assert re.findall(r"^(\S+):\d+:", said, re.MULTILINE) == ["test_toy.py"]
    assert "press Q: no effect" in said


def test_a_wrong_marker_is_told_in_one_line(results):
    assert results["test_misspelt"]["error"].endswith("and not sead")


def test_only_failed_tests_leave_a_folder(results, folder):
    left = {path.name for path in (folder / "playgoblin-tests").iterdir()}
    assert left == {folder_name(f"test_toy.py::{name}") for name in ("test_logs", "test_misses")}


def test_the_clip_tape_and_report_are_where_it_says(results, folder):
    said = results["test_logs"]["failure"]
    assert "The bell is null" in (folder / row(said, "Report")).read_text()
    assert (folder / row(said, "Tape") / "events.jsonl").is_file()
    with Image.open(folder / row(said, "Clip")) as clip:
        assert clip.n_frames > 10


def test_the_printed_command_brings_the_error_about_again(results, folder):
    _, *arguments = shlex.split(row(results["test_logs"]["failure"], "Replay"))
    assert "still there" in goblin(*arguments, "--headless", cwd=folder).stdout


def test_tests_whose_names_are_alike_get_folders_of_their_own():
    assert folder_name("t.py::test[a/b]") != folder_name("t.py::test[a b]")
    assert re.fullmatch(r"[\w-]{1,70}", folder_name("t.py::test[../../" + "é?" * 200 + "]"))


def test_a_project_that_does_not_use_it_imports_next_to_nothing():
    probe = "import sys, playgoblin.pytest_plugin; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", probe], cwd=ROOT, text=True).split()
    assert "numpy" not in loaded
    assert {name.partition(".")[2] for name in loaded if name.startswith("playgoblin.")} == {
        "errors",
        "version",
        "pytest_plugin",
    }


@pytest.mark.long
def test_a_godot_project_needs_no_set_up_and_works_under_xdist(tmp_path):
    game = shutil.copytree(GAMES / "shop", tmp_path / "shop")
    (game / "tests").mkdir()
    (game / "tests" / "test_shop.py").write_text(SHOP_TESTS)
    results = run_pytest(game, "--numprocesses=2")
    assert results["test_passes"] == {}
    assert "Stats.gold 100 -> 90" in results["test_asserts"]["failure"]
    assert (game / row(results["test_asserts"]["failure"], "Clip")).is_file()
    assert "in step 4: click Buy" in results["test_rule"]["failure"]
