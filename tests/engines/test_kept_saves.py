"""Which of a launch's files a later launch continues from."""

from playgoblin.engines.box.saves import MAX_BYTES, keep_saves, saves_in
from playgoblin.protocol.secrets import Scrubber


def kept(tmp_path, files):
    for name, text in files.items():
        (path := tmp_path / "user" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    keep_saves(saves_in(tmp_path / "user"), tmp_path / "kept", Scrubber())
    return sorted(path.name for path in tmp_path.glob("kept/**/*.*"))


def test_the_games_own_and_not_the_engines(tmp_path):
    assert kept(tmp_path, {"slots/1.sav": "gold=3", "logs/godot.log": ""}) == ["1.sav"]


def test_none_if_one_holds_a_secret(tmp_path, monkeypatch):
    monkeypatch.setenv("SCORES_TOKEN", "c0ffee-c0ffee-c0ffee")
    assert kept(tmp_path, {"1.sav": "gold=3", "login.cfg": "token=c0ffee-c0ffee-c0ffee"}) == []


def test_none_past_the_limit(tmp_path):
    assert kept(tmp_path, {"1.sav": "x" * MAX_BYTES, "2.sav": "x"}) == []
