"""The night's own launches in a game's other languages."""

import shutil

from playgoblin.protocol.events import Click
from tests.helpers import GAMES
from tests.playing import play


def test_the_start_steps_are_taken_in_every_language(tmp_path):
    game = shutil.copytree(GAMES / "inn", tmp_path / "game")
    for language, start in (("de", "Los"), ("en", "Start")):
        entries = f'msgid ""\nmsgstr "Language: {language}\\n"\n\nmsgid "Start"\nmsgstr "{start}"\n'
        (game / f"{language}.po").write_text(entries)
    with (game / "project.godot").open("a") as project:
        project.write(
            '[internationalization]\nlocale/translations=PackedStringArray("res://de.po", "res://en.po")\n'
        )
    night = play(game, tmp_path, "--headless", minutes=0.4, more='[pilot]\nstart_steps = ["click Start"]')
    first_clicks = {run.start.started_from.language: run.of(Click)[0].detail for run in night.runs}
    assert first_clicks == {"": "Start", "de": "Los", "en": "Start"}
    assert [finding["title"] for finding in night.report["findings"]] == []
