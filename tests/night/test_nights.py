"""Small games that must not pass, and a few like them that must."""

import json
import shutil
from xml.etree import ElementTree

import pytest

from playgoblin.mcp.findings import of_new_report
from tests.helpers import GAMES, goblin
from tests.playing import godot, play

NIGHTS = GAMES / "nights"


def short(game, folder, *flags, **options):
    return play(NIGHTS / game, folder, *flags, **{"minutes": 0.1} | options)


def changed(game, folder, old, new, file="main.gd"):
    copy = shutil.copytree(NIGHTS / game, folder / "changed")
    source = (copy / file).read_text()
    assert old in source
    (copy / file).write_text(source.replace(old, new))
    return copy


@pytest.mark.parametrize(
    ("game", "cause"),
    [
        ("start-disabled", "The button “Start” is disabled"),
        ("quits-at-once", "The game quit by itself within 0.5 s in every run"),
        ("web-never-loads", "It still showed “Loading"),
    ],
)
def test_a_night_that_proves_nothing_leads_with_the_cause_and_the_last_picture(tmp_path, game, cause):
    out = tmp_path / "out"
    done = goblin("run", NIGHTS / game, "--runs", 1, "--minutes", 0.1, "--proof-minutes", 0, "--out", out)
    assert done.returncode == 3
    headline, said, picture = done.stdout.splitlines()[:3]
    assert headline.startswith("The game was not played")
    assert cause in said
    assert picture == f"The last picture: {out}/proof/stills/last-picture.jpg"
    header = (out / "report.html").read_text(encoding="utf-8").partition("</header>")[0]
    assert cause in header
    assert '<img src="proof/stills/last-picture.jpg"' in header
    cases = ElementTree.parse(out / "junit.xml").findall(".//testcase")
    assert cause in cases[0].find("error").get("message")
    assert [case.get("name") for case in cases if len(case) == 0] == []
    reply = of_new_report(json.loads((out / "findings.json").read_text()), str(out))
    assert cause in next(iter(json.loads(reply.content[0].text).values()))
    assert reply.content[2].type == "image"


def test_a_working_options_button_does_not_make_up_for_start(tmp_path):
    options = "\tvar options := CheckButton.new()\n\toptions.position.y = 90\n\tadd_child(options)\n"
    game = changed("start-disabled", tmp_path, "\tadd_child(start)\n", f"\tadd_child(start)\n{options}")
    night = short(game, tmp_path, "--headless", code=3)
    assert night.report["unplayed"]["cause"] == "The button “Start” is disabled"


def test_a_working_game_of_one_screen_passes(tmp_path):
    assert short("one-screen", tmp_path, "--headless", minutes=2).report["unplayed"] is None


def test_a_screen_that_moves_by_itself_has_not_answered(tmp_path):
    game = changed("one-screen", tmp_path, 'roundi(Input.get_axis("ui_left", "ui_right"))', "randi() % 3")
    night = short(game, tmp_path, "--headless", minutes=2, code=3)
    assert night.report["unplayed"]["cause"].startswith("Nothing that the bot pressed")


def test_two_builds_that_cannot_be_played_are_not_comparable(tmp_path):
    game, flags = NIGHTS / "start-disabled", ["--runs", 1, "--seconds", 4, "--headless", "--godot", godot()]
    done = goblin("ab", game, game, *flags, cwd=tmp_path)
    assert done.returncode == 3
    assert "The button “Start” is disabled" in done.stdout


def test_a_kill_that_the_replays_repeat_is_a_confirmed_crash(tmp_path):
    night = short("killed", tmp_path, "--headless", "--fail-on", "critical", code=1, proof=True)
    assert [finding["type"] for finding in night.confirmed()] == ["crash"]
    once = goblin("report", night.out / "runs", "--out", tmp_path / "without replays", "--json")
    assert [finding["confirmed"] for finding in json.loads(once.stdout)["findings"]] == [False]


@pytest.mark.parametrize("mute", ["", "Engine.print_error_messages = false; "])
def test_a_muted_error_is_caught(tmp_path, mute):
    game = changed("errors-muted", tmp_path, "missing.queue_free()", f"{mute}missing.queue_free()")
    (finding,) = short(game, tmp_path, "--headless", code=3).confirmed()
    assert finding["stack"] == ["_ready (res://main.gd:9)"]


def test_every_launch_is_a_first_launch(tmp_path):
    night = short("saves-in-project", tmp_path, "--headless", "--jobs", 1, runs=2, code=3, proof=True)
    (finding,) = night.confirmed("placeholder_text")
    assert len(finding["runs"]) == 2
    assert finding["replay"]["happened"] == 3
    assert finding["replay"]["tries"] == 3


def test_a_run_folder_carries_its_rules(tmp_path):
    flags = ["--runs", 1, "--minutes", 0.1, "--headless", "--proof-minutes", 0, "--out", tmp_path / "shard"]
    goblin("run", NIGHTS / "has-rules", *flags)
    (tmp_path / "playgoblin.toml").write_text("# Those of another game.")
    done = goblin("report", "shard", "--fail-on", "critical", "--json", cwd=tmp_path)
    assert done.returncode == 1
    assert [finding["title"] for finding in json.loads(done.stdout)["findings"]] == [
        "Expected no player_died"
    ]


@pytest.fixture(scope="module")
def opponent(tmp_path_factory):
    night = short(
        "opponent-throws", tmp_path_factory.mktemp("opponent"), "--headless", minutes=0.2, proof=True
    )
    assert [finding["type"] for finding in night.confirmed()] == ["exception"]
    return night


@pytest.mark.parametrize(
    ("old", "new", "result", "reason"),
    [
        ("_opponent_turn", "_their_move", "still_there", "now in _their_move"),
        ("3.0", "90.0", "still_there", "it happened"),
        ("3.0", "9000.0", "not_reached", "the code that failed did not run: res://main.gd:22"),
        ("deal.pressed.connect(_deal.bind(deal))", "pass", "not_reached", "“Deal” no longer does anything"),
        ("opponent.queue_free()", "opponent.hide()", "not_reached", "now throws"),
        ("opponent.queue_free()", "opponent.(", "not_reached", "res://main.gd does not compile"),
        ("opponent.queue_free()", "if opponent:\n\t\topponent.queue_free()", "fixed", "5 replays"),
    ],
)
def test_fixed_means_fixed(opponent, tmp_path, old, new, result, reason):
    game = changed("opponent-throws", tmp_path, old, new)
    (found,) = json.loads(goblin("verify", opponent.out, "--game", game, "--json").stdout)["findings"]
    assert found["result"] == result
    assert reason in found["reason"]
