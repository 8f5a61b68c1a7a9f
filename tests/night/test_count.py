"""A night counts every script of a real game."""

import shutil

from benchmarks.cannot_run import judge
from tests.helpers import GAMES
from tests.playing import play


def test_a_script_with_an_if_in_a_one_line_lambda_is_counted(tmp_path):
    game = shutil.copytree(GAMES / "nights" / "one-line-lambda", tmp_path / "game")
    source = (game / "main.gd").read_text()
    (game / "main.gd").write_text(source.replace("hp -= damage)", "if damage > 0: hp -= damage)"))
    night = play(game, tmp_path, "--headless", minutes=0.05)
    assert night.report["met"]["code"] == {
        "met": 2,
        "of": 6,
        "can_run": 4,
        "cannot_run": {"never_called": 2},
        "not_read": 0,
    }
    assert "FNDA:0,boss_fight" in (night.out / "report-files" / "lcov.info").read_text()
    assert "boss_fight" in (night.out / "report-files" / "never-met.html").read_text(encoding="utf-8")
    assert judge(game, night.out)
