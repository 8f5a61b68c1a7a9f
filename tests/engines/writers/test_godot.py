import json
import os

import pytest

from tests.helpers import GAMES, goblin
from tests.playing import godot


@pytest.mark.long
def test_it_conforms_in_german(german, tmp_path):
    flags = ("--json", "--headless", "--godot", godot(), "--config", GAMES / "keep" / "clean.toml")
    done = goblin("conform", GAMES / "keep", *flags, cwd=tmp_path, env=os.environ | german)
    assert [trial["reason"] for trial in json.loads(done.stdout)["trials"]] == [""] * 6
