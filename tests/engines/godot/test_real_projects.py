"""Healthy projects whose settings are not the usual ones, and projects of an older Godot."""

import shutil

import pytest

from playgoblin.protocol.events import Click, Error
from tests.helpers import GAMES
from tests.playing import play, with_autoload

HEALTHY = GAMES / "healthy"


@pytest.mark.long
def test_a_game_is_drawn_with_its_own_renderer(tmp_path):
    night = play(HEALTHY / "forward-plus", tmp_path, minutes=0.1, code=3)
    assert night.runs[0].start.display["renderer"] == "forward_plus"
    assert night.runs[0].of(Error) == []
    assert night.runs[0].pictures


@pytest.mark.parametrize("flags", [[], ["--headless"]])
def test_what_follows_from_the_lack_of_it_is_the_bots_fault(tmp_path, monkeypatch, flags):
    monkeypatch.setenv("VK_DRIVER_FILES", str(tmp_path / "none.json"))
    night = play(HEALTHY / "forward-plus", tmp_path, *flags, minutes=0.1, code=3)
    errors = [finding for finding in night.report["findings"] if finding["type"] == "exception"]
    assert {(finding["fault"], finding["confirmed"]) for finding in errors} == {("bot", False)}
    assert ("own renderer did not start" in str(night.report["findings"])) == (not flags)


@pytest.mark.long
def test_windows_and_dialogs_of_the_system_do_not_stop_play(tmp_path):
    night = play(HEALTHY / "native-dialog", tmp_path, minutes=0.5)
    assert {"Continue", "Root", "Sub"} <= {click.detail for click in night.runs[0].of(Click)}
    assert night.confirmed() == []
    assert {"alert", "chosen", "cancelled"} <= {event.type for event in night.runs[0].events}


@pytest.mark.long
def test_a_project_with_nothing_to_show_yet_has_no_confirmed_finding(tmp_path):
    assert play(HEALTHY / "warnings-as-errors", tmp_path, minutes=0.2, code=3).confirmed() == []


def test_warnings_as_errors_spare_the_writer_and_not_the_game(tmp_path):
    game = with_autoload("healthy/warnings-as-errors", tmp_path, "extends Node\nvar untyped = 1\n")
    night = play(game, tmp_path, "--headless", minutes=0.1, code=3)
    assert night.runs[0].seconds > 1
    assert {event.data.file for event in night.runs[0].of(Error) if "Parse" in event.detail} >= {
        "res://added.gd"
    }
    assert "addons/playgoblin" not in (night.runs[0].folder / "engine.log").read_text()


@pytest.mark.parametrize(
    ("made_with", "line", "is_confirmed"),
    [
        ("4.4", "class Logger:\n\tpass", False),
        pytest.param("4.6", "class Logger:\n\tpass", True, marks=pytest.mark.long),
        pytest.param("4.4", "var coins = misspelt", True, marks=pytest.mark.long),
    ],
)
def test_an_error_of_the_newer_engine_is_named_and_not_confirmed(tmp_path, made_with, line, is_confirmed):
    game = shutil.copytree(GAMES / "shipped", tmp_path / "game")
    (game / "project.godot").write_text((game / "project.godot").read_text().replace("4.5", made_with))
    (game / "title.gd").write_text(f"extends VBoxContainer\n{line}\n")
    night = play(game, tmp_path, "--headless", minutes=0.1, code=3)
    (finding,) = (finding for finding in night.report["findings"] if finding["fault"] == "game")
    assert finding["confirmed"] == is_confirmed
    assert ("made with Godot 4.4, and played in 4.6" in finding["detail"]) == (not is_confirmed)
