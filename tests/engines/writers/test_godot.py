import json
import os

from tests.helpers import GAMES, goblin
from tests.playing import godot


def test_it_conforms_in_german(german, tmp_path):
    flags = ("--json", "--headless", "--godot", godot(), "--config", GAMES / "keep" / "clean.toml")
    done = goblin("conform", GAMES / "keep", *flags, cwd=tmp_path, env=os.environ | german)
    assert [trial["reason"] for trial in json.loads(done.stdout)["trials"]] == [""] * 6
