"""The night's own launches in a game's other languages."""

import shutil

import pytest

from playgoblin.protocol.events import Click
from tests.helpers import GAMES
from tests.playing import play


@pytest.mark.long
def test_the_start_steps_are_taken_in_every_language(tmp_path):
    game = translated_inn(tmp_path)
    night = play(game, tmp_path, "--headless", minutes=0.4, more='[pilot]\nstart_steps = ["click Start"]')
    first_clicks = {run.start.started_from.language: run.of(Click)[0].detail for run in night.runs}
    assert first_clicks == {"": "Start", "de": "Los", "en": "Start"}
    assert [finding["title"] for finding in night.report["findings"]] == []


def test_a_button_that_is_never_clicked_is_left_alone_under_another_label(tmp_path):
    game = translated_inn(tmp_path)
    for scene in game.glob("*.tscn"):
        scene.write_text(
            scene.read_text().replace('name="Start"', 'name="First"').replace('"Start" to=', '"First" to=')
        )
    night = play(game, tmp_path, "--headless", minutes=0.2, more='[pilot]\nnever_click = ["Start"]')
    clicked = {click.detail for run in night.runs for click in run.of(Click)}
    assert "de" in {run.start.started_from.language for run in night.runs}
    assert clicked and not clicked & {"Start", "Los"}


def translated_inn(folder):
    game = shutil.copytree(GAMES / "inn", folder / "game")
    for language, start in (("de", "Los"), ("en", "Start")):
        entries = f'msgid ""\nmsgstr "Language: {language}\\n"\n\nmsgid "Start"\nmsgstr "{start}"\n'
        (game / f"{language}.po").write_text(entries)
    with (game / "project.godot").open("a") as project:
        project.write(
            '[internationalization]\nlocale/translations=PackedStringArray("res://de.po", "res://en.po")\n'
        )
    return game
