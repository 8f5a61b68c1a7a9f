"""Nights on which a true error must not pass."""

import shutil

from tests.helpers import GAMES
from tests.playing import play

NIGHTS = GAMES / "nights"


def test_a_word_of_the_network_excuses_nothing(tmp_path):
    night = play(NIGHTS / "word-offline", tmp_path, "--headless", "--fail-on", "high", minutes=0.12, code=1)
    assert len(night.confirmed("exception")) == 3


def test_a_new_bug_fails_its_retry_too_and_keeps_its_id_under_another_name(tmp_path):
    game = shutil.copytree(NIGHTS / "new-bug", tmp_path / "game")
    broken = (game / "main.gd").read_text()

    def night(source, code):
        (game / "main.gd").write_text(source)
        played = play(game, tmp_path, "--headless", "--only-new", "--fail-on", "high", minutes=0.3, code=code)
        return [
            (finding["id"], finding["status"]) for finding in played.confirmed() + played.report["absent"]
        ]

    assert night(broken.replace("items[3]", "items"), 0) == []
    ((name, _),) = night(broken, 1)
    assert night(broken, 1) == [(name, "new")]
    assert night(broken.replace("use_item", "consume"), 0) == [(name, "known")]
