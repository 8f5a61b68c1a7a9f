"""The sweep of a game that makes its nodes and actions as it runs, in real Godot."""

import shutil

from tests.helpers import GAMES
from tests.playing import play

GAME = GAMES / "healthy" / "made-at-run-time"
NAMED_OUT_OF_SIGHT = """

func _enter_tree() -> void:
	var made: Node = Node.new()
	made.set("na" + "me", "Purse")
	add_child(made)
	$Purse.set_process(false)
"""


def edited(folder, edits):
    script = shutil.copytree(GAME, folder / "game") / "main.gd"
    source = script.read_text()
    for old, new in edits.items():
        assert old in source
        source = source.replace(old, new)
    script.write_text(source)
    return script.parent


def test_what_is_made_or_asked_for_first_gives_no_finding(tmp_path):
    """Only play shows that the purse is there."""
    game = edited(tmp_path, {"child.on_saved()\n": f"child.on_saved()\n{NAMED_OUT_OF_SIGHT}"})
    night = play(game, tmp_path, "--headless", minutes=0.1)
    assert night.report["findings"] == []
    assert '"Purse"' in (night.runs[0].folder / "events.jsonl").read_text()


def test_its_broken_twins_are_confirmed_whether_or_not_they_run(tmp_path):
    never = "position.x > 0"
    edits = {
        '["Head", "Body"]': '["Neck", "Body"]',
        "Timer.new(), true": "Timer.new()",
        "reparent($Player)": "reparent($UI)",
        "ResourceLoader.exists(DLC)": never,
        "has_node(SHIELD)": never,
        '"on_level_start" in child': never,
        "child.has_method(HOOK)": never,
        'add_action("dash")': 'add_action("roll")',
    }
    night = play(edited(tmp_path, edits), tmp_path, "--headless", minutes=0.1)
    told = "\n".join(f"{finding['title']} {finding['detail']}" for finding in night.confirmed())
    for name in (
        "Head",
        "Timer",
        "Player/Sword",
        "bonus.tscn",
        "Shield",
        "on_level_start",
        "on_paused",
        "dash",
    ):
        assert name in told
