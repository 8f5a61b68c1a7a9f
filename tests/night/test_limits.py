from playgoblin.protocol.validate import validate_run
from tests.helpers import GAMES, goblin
from tests.playing import godot, play


def test_a_folder_that_earlier_nights_filled_is_named_as_the_cause(tmp_path):
    (tmp_path / "old").write_bytes(bytes(1_000_000))
    done = goblin("run", GAMES / "caves", "--godot", godot(), "--out", tmp_path, "--max-disk", "1MB")
    assert done.returncode == 2
    assert "holds 1 MB already" in done.stderr


def test_a_baseline_that_could_not_be_compared_is_in_the_report(tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old" / "project.godot").write_text("config_version=5")
    night = play("caves", tmp_path, "--headless", "--baseline", tmp_path / "old", faults="", minutes=0.2)
    (finding,) = night.report["findings"]
    assert finding["fault"] == "bot"
    assert "baseline was not compared" in finding["title"]
    assert list(validate_run(night.runs[0].folder)) == []
