"""Each command that compares two builds, on the shop in real Godot."""

import json
import shutil

import pytest

from tests.helpers import GAMES, goblin
from tests.night.test_slips import commit, slip
from tests.playing import godot, play

PAYING = 'Stats.gold += PRICE if Stats.has_fault("pays") else -PRICE'
WAY_IN = '[pilot]\nstart_steps = ["click New game", "walk to Merchant", "press interact", "click Buy"]'
SHORT = {"minutes": 0.5, "more": WAY_IN}


@pytest.fixture
def game(tmp_path):
    return shutil.copytree(GAMES / "shop", tmp_path / "game")


def assert_the_shop_pays(differences):
    (difference,) = differences
    assert difference["sentence"] == "`Stats.gold` went from 100 to 90; now it goes to 110."
    assert difference["surprise"] == "reversed"
    assert (difference["cause"]["file"], difference["cause"]["line"]) == ("res://shop.gd", 22)
    assert difference["steps"][-1] == "Click “Buy”"


def test_changed_needs_only_git_and_a_difference_fails_nothing(game, tmp_path):
    commit(game, "Open the shop")
    slip(game, "shop.gd", PAYING, "Stats.gold += PRICE")
    report = play(game, tmp_path, "--headless", "--changed", "HEAD", **SHORT).report
    assert_the_shop_pays(report["differences"])
    assert report["differences"][0]["then"] == ["`Gold` read “Gold: 90”; now it reads “Gold: 110”."]
    assert report["findings"] == []


@pytest.mark.long
def test_a_night_compares_with_the_last_one_without_git(game, tmp_path):
    assert play(game, tmp_path, "--headless", **SHORT).report["differences"] is None
    assert play(game, tmp_path, "--headless", **SHORT).report["differences"] == []
    slip(game, "shop.gd", PAYING, "Stats.gold += PRICE")
    assert_the_shop_pays(play(game, tmp_path, "--headless", **SHORT).report["differences"])
    assert play(game, tmp_path, "--headless", **SHORT).report["differences"] == []


@pytest.mark.long
@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("Stats.gold = Stats.gold - PRICE", 0),
        ("Stats.gold -= PRICE + 1", 1),
        ("Stats.gold -= PRICE\n\tif Stats.gold < -500:\n\t\tStats.gold = 0", 3),
    ],
)
def test_expect_same_fails_a_difference_and_lines_that_never_ran(game, tmp_path, line, code):
    commit(game, "Open the shop")
    slip(game, "shop.gd", PAYING, line)
    night = play(game, tmp_path, "--headless", "--changed", "HEAD", "--expect-same", code=code, **SHORT)
    assert bool(night.report["differences"]) == (code == 1)
    assert bool(night.report["compared"]["lines_not_run"]) == (code == 3)


@pytest.mark.long
def test_a_button_that_no_longer_changes_anything_is_lost_behaviour(game, tmp_path):
    commit(game, "Open the shop")
    slip(game, "shop.gd", f"\t{PAYING}\n\tStats.swords += 1\n", "")
    night = play(game, tmp_path, "--headless", "--changed", "HEAD", proof=True, **SHORT)
    (lost,) = night.confirmed()
    assert (lost["type"], lost["title"]) == ("lost_behaviour", "The button “Buy” no longer does anything")
    assert "Stats.gold" in lost["detail"]


@pytest.mark.long
def test_ab_tells_the_differences_between_two_folders(game, tmp_path):
    new = shutil.copytree(game, tmp_path / "new")
    slip(new, "shop.gd", PAYING, "Stats.gold += PRICE")
    flags = ["--runs", 1, "--more-runs", 0, "--seconds", 2, "--headless", "--godot", godot()]
    done = goblin("ab", game, new, "--json", "--expect-same", "--out", tmp_path / "out", *flags)
    assert done.returncode == 1, done.stderr
    assert_the_shop_pays(json.loads(done.stdout)["differences"])


@pytest.mark.long
def test_changed_takes_the_last_nights_way_to_a_line_though_that_was_another_build(game, tmp_path):
    play(game, tmp_path, "--headless", **SHORT)
    shutil.rmtree(tmp_path / "out" / "playgoblin-archive")
    with (game / "boss.gd").open("a") as script:
        script.write("\n\nfunc renumber_the_blocks() -> void:\n\tpass\n")
    commit(game, "Open the shop")
    slip(game, "shop.gd", PAYING, "Stats.gold += PRICE")
    report = play(game, tmp_path, "--headless", "--changed", "HEAD", minutes=0.05).report
    assert report["met"]["change"]["lines_run"] == []
    assert_the_shop_pays(report["differences"])
