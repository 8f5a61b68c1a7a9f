"""A mend may stop a wrong branch from running. Hiding does so too, and must not pass for one."""

import json
import shutil

import msgspec
import pytest

from playgoblin import read_run
from playgoblin.project.godot.meaning.statements import meanings_in
from playgoblin.project.godot.model import GodotProject
from playgoblin.project.godot.outline import outline_of
from playgoblin.proof.code_evidence import CodeTrail
from playgoblin.protocol.events import Error
from tests.helpers import GAMES, event, goblin
from tests.playing import play

GAME = """extends Node2D
var gold = 5
var slot = 0
var debts = []
var items = [1, 2]
const IS_ON = false

func _physics_process(_delta):
	if Engine.get_physics_frames() == 30:
		earn(10)
		use()

func earn(pay):
	gold -= pay
	if gold < 0:
		borrow()

func borrow():
	slot = 3

func use():
	print(items[slot])

func audit():
	if gold > 0:
		print(debts[0])

func warn():
	if gold < 0:
		push_error("In debt")

func gamble():
	if randf() < 0.5:
		print(debts[1])
"""
FIRST = ["gold -= pay", "gold += pay", "if gold"]
USE = ("print(items[slot])", ["if Engine", "earn(10)", *FIRST, "borrow()", "slot = 3"])
AUDIT = ("print(debts[0])", ["if Engine", "earn(10)", *FIRST])
WARN = ('push_error("In debt")', ["if Engine", "earn(10)", *FIRST])
UNRELATED = ("\t\tuse()", "\t\tprint(1)\n\t\tuse()")


def reached(blocks, starts):
    """The blocks that begin with one of these."""
    starts = tuple(start.replace(" ", "") for start in starts)
    numbers = [n for n, first in enumerate(blocks) if first.text.replace(" ", "").startswith(starts)]
    return event(0.5, "code_reached", blocks=numbers)


def is_accepted(run, fault, edits, now_runs):
    (statement, lead_up), source = fault, GAME
    for old, new in edits:
        assert old in source
        source = source.replace(old, new, 1)
    old, old_blocks = outline_of(GodotProject({"res://main.gd": GAME}), "old")
    edited = GodotProject({"res://main.gd": source})
    new, new_blocks = outline_of(edited, "new")
    line = GAME[: GAME.index(statement)].count("\n") + 1
    error = event(
        0.5, "error", "It failed", file="res://main.gd", line=line, stack=[f"f (res://main.gd:{line})"]
    )
    folder = run([reached(old_blocks, [*lead_up, statement]), error])
    (folder / "code.json").write_bytes(msgspec.json.encode(old))
    before, now = (
        read_run(folder),
        read_run(run([reached(new_blocks, ["if Engine", "earn(10)", *FIRST, *now_runs])])),
    )
    verdict = CodeTrail(before, before.of(Error)[0], new, meanings_in(edited)).judge(now, steered=False)
    return not (verdict.obstacle or verdict.missed)


@pytest.mark.parametrize("more", [[], [UNRELATED]])
@pytest.mark.parametrize(
    ("fault", "old", "new"),
    [
        (USE, "gold -= pay", "gold += pay"),
        (USE, "earn(10)", "earn(-10)"),
        (USE, "if gold < 0", "if gold > 0"),
        (USE, "if gold < 0", "if slot < 0"),
        (AUDIT, "if gold > 0", "if gold < 0"),
        (AUDIT, "if gold > 0", "if not gold > 0"),
        (WARN, "gold -= pay", "gold += pay"),
    ],
)
def test_a_slip_that_is_put_right_is_accepted(run, fault, old, new, more):
    assert is_accepted(run, fault, [(old, new), *more], ["print(items", "earn(", "if not gold", "if slot"])


@pytest.mark.parametrize("more", [[], [("== 30", ">= 30")]])
@pytest.mark.parametrize(
    ("fault", "old", "new", "now_runs"),
    [
        (USE, "if gold < 0", "if false and gold < 0", ["print(items"]),
        (USE, "if gold < 0", "if gold < -9000", ["print(items"]),
        (USE, "\t\tborrow()", "\t\tpass", ["print(items", "pass"]),
        (USE, "\tslot = 3", "\treturn\n\tslot = 3", ["print(items", "borrow()", "return"]),
        *(
            (USE, "\tprint(items", f"\t{guard}\n\tprint(items", [guard[:6], "return", "borrow()", "slot = 3"])
            for guard in (
                "return",
                "if true: return",
                "if not IS_ON: return",
                "if items.size() >= 0: return",
                "if items == null or true: return",
                "if items == null or randf() > 0.001: return",
                "if items == items: return",
                "if items_are_off: return",
            )
        ),
        (AUDIT, "if gold > 0", "if gold > 0 and false", []),
        (AUDIT, "if gold > 0", "if gold > 9000", []),
        (AUDIT, "if gold > 0", "if IS_ON and debts != null", ["if IS_ON"]),
        (WARN, "\tif gold < 0:\n\t\tpush", "\tif gold < 0 and false:\n\t\tpush", []),
        (WARN, "\t\tpush_error", "\t\tif slot == 0: return\n\t\tpush_error", ["if slot", "return"]),
    ],
)
def test_code_that_is_turned_off_is_not(run, fault, old, new, now_runs, more):
    assert not is_accepted(run, fault, [(old, new), *more], now_runs)


def test_a_guard_that_is_added_to_a_test_of_chance_is_accepted(run):
    fault = ("print(debts[1])", ["if randf"])
    assert is_accepted(run, fault, [("randf() < 0.5", "randf() < 0.5 and debts.size() > 1")], ["if randf"])
    assert not is_accepted(run, fault, [("randf() < 0.5", "randf() < 0.01 and debts != null")], ["if randf"])


@pytest.mark.long
def test_a_flipped_sign_that_is_put_back_is_fixed_in_the_engine(tmp_path):
    game = shutil.copytree(GAMES / "nights" / "new-bug", tmp_path / "game")
    (game / "main.gd").write_text(GAME)
    night = play(game, tmp_path, "--headless", minutes=0.1, proof=True)
    results = []
    for old, new in (("gold -= pay", "gold += pay"), ("if gold < 0", "if IS_ON and gold < 0")):
        (game / "main.gd").write_text(GAME.replace(old, new, 1))
        (finding,) = json.loads(goblin("verify", night.out, "--json").stdout)["findings"]
        results.append(finding["result"])
    assert results == ["fixed", "not_reached"]
