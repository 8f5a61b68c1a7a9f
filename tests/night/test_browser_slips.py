"""Slips in a browser game's folder, which `--changed` and the next night have to report."""

import shutil

import pytest

from tests.helpers import ROOT
from tests.night.test_slips import commit, slip, titles
from tests.playing import play

pytestmark = pytest.mark.long

NIGHT = {"runs": 5, "minutes": 0.2, "faults": "none"}


@pytest.fixture
def game(tmp_path):
    commit(game := shutil.copytree(ROOT / "fixtures" / "web", tmp_path / "game"), "Plant the orchard")
    return game


def test_it_says_which_changed_lines_ran(game, tmp_path):
    slip(game, "orchard.js", "`Apples: ${score}`", "`Pears: ${score}`")
    slip(game, "orchard.js", "pond.splash()", "pond.ripple()")
    night = play(game, tmp_path, "--headless", "--changed", "HEAD", faults="none", minutes=0.2)
    change = night.report["met"]["change"]
    assert change["changed"] == ["orchard.js"]
    assert (change["lines_run"], change["lines_not_run"]) == (["orchard.js:43"], ["orchard.js:26"])
    assert night.report["met"]["scenes"]["of"] is None


def test_a_scene_that_a_button_no_longer_leads_to_is_lost(game, tmp_path):
    assert titles(play(game, tmp_path, "--headless", **NIGHT)) == []
    slip(game, "orchard.js", 'byId("menu").hidden = isPlaying = true;', 'byId("note").textContent += "!";')
    night = play(game, tmp_path, "--headless", **NIGHT)
    assert [lost["title"] for lost in night.confirmed("lost_behaviour")] == [
        "orchard can no longer be reached"
    ]
    assert night.report["met"]["change"]["lines_run"] == ["orchard.js:15"]
