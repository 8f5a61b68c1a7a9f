"""The seeded edits with which the benchmarks measure `--changed`."""

import shutil
from itertools import islice

import pytest

from benchmarks.editing.change import dealt
from benchmarks.editing.law_faults import law_faults
from benchmarks.editing.silent import silent_slips
from benchmarks.editing.sources import sources_of
from benchmarks.harmless_edits import harmless_edits
from benchmarks.journal import Journal, in_turn
from benchmarks.silent_slips import is_hit

HERO = """extends Node2D

const PRICE = 10
var gold = 100
var level = 1
var saved_key = 2
@export var reach = 3


func _ready():
	print(gold + 1)
	$Torch.show()
	$Body.play("idle")


func buy(count):
	var cost = count * PRICE
	if gold >= cost:
		gold -= cost
	position = Vector2(-cost, max(level, reach))
	$Body.play("walk")


func _on_timeout():
	set("saved_key", 0)

	buy(1)  # Just one.

	get_node("Body").hide()
"""
SCENE = """[gd_scene format=3]

[ext_resource type="Script" path="res://hero.gd" id="1"]
[ext_resource type="AudioStream" uid="uid://coin" path="res://coin.wav" id="2"]

[node name="Hero" type="Node2D"]
script = ExtResource("1")
reach = 4

[node name="Body" type="AnimatedSprite2D" parent="."]
z_index = 2

[node name="Torch" type="Timer" parent="."]

[connection signal="timeout" from="Torch" to="." method="_on_timeout"]
"""
GODOT_GAME = {
    "project.godot": '[application]\nrun/main_scene="res://hero.tscn"\n',
    "hero.gd": HERO,
    "hero.tscn": SCENE,
    "unused.gd": "extends Node\nvar idle_count = 1 + 2\n",
    "coin.wav": "",
    "hurt.wav": "",
}
SCRIPT = """// Blåbär
let highScore = 0, status = "";
function addPoints(points) {
  if (points > 0) highScore += points;
  drawSky();
  drawHero(points, highScore);
}
function drawSky() { status = "sky"; }
function drawHero(x, y) { window.addPoints(x); }
"""
WEB_GAME = {
    "index.html": '<head></head><script src="game.js"></script>\n<script>drawSky(5 - 1)</script>',
    "game.js": SCRIPT,
    "unused.js": "let a = 1 + 2;",
}


def written(folder, files, line_end="\n"):
    folder.mkdir()
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8", newline=line_end)
    return folder


def after(change, game):
    copy = shutil.copytree(game, game.with_name("copy"), dirs_exist_ok=True)
    change.apply(copy)
    return {file.name: file.read_text(encoding="utf-8") for file in copy.iterdir()}


def only(changes, words):
    (found,) = (change for change in changes if words in f"{change.kind}: {change.what}")
    return found


@pytest.fixture(params=["\n", "\r\n"])
def godot_game(tmp_path, request):
    return written(tmp_path / "game", GODOT_GAME, request.param)


@pytest.fixture
def web_game(tmp_path):
    return written(tmp_path / "game", WEB_GAME)


@pytest.mark.parametrize(
    ("kind", "file", "line", "text"),
    [
        ("sign", "hero.gd", 19, "gold += cost"),
        ("sign", "hero.gd", 20, "position = Vector2(cost, max(level, reach))"),
        ("comparison", "hero.gd", 18, "if gold <= cost:"),
        ("constant", "hero.gd", 3, "const PRICE = 20"),
        ("dropped", "hero.gd", 19, "pass"),
        ("arguments", "hero.gd", 20, "position = Vector2(max(level, reach), -cost)"),
        ("animation", "hero.gd", 13, '$Body.play("walk")'),
        ("draw order", "hero.tscn", 11, "z_index = -2"),
        ("sound", "hero.tscn", 4, '[ext_resource type="AudioStream" path="res://hurt.wav" id="2"]'),
    ],
)
def test_a_slip_of_each_kind_is_on_the_line_that_it_names(godot_game, kind, file, line, text):
    slips = [slip for slip in silent_slips(godot_game) if (slip.kind, slip.right_lines) == (kind, (line,))]
    assert text in [after(slip, godot_game)[file].split("\n")[line - 1].strip() for slip in slips]


def test_no_slip_is_where_the_files_show_it_to_be_idle(godot_game):
    slips = list(silent_slips(godot_game))
    assert {file for slip in slips for file in slip.files} == {"res://hero.gd", "res://hero.tscn"}
    for idle in ("print(", "var reach", "max(reach, level)"):
        assert [slip.what for slip in slips if idle in slip.what] == []


def test_a_hit_has_the_right_line_among_the_first_three_in_time(godot_game):
    slip = only(silent_slips(godot_game), "dropped: `buy(1)")

    def result(*lines, wall_s=10):
        causes = [{"cause": {"file": "res://hero.gd", "line": line}} for line in lines]
        return {"differences": causes, "wall_s": wall_s}

    assert slip.right_lines == (25, 27, 28)
    assert is_hit(slip, result(1, 2, 28))
    assert not is_hit(slip, result(1, 2, 3, 28))
    assert not is_hit(slip, result(28, wall_s=181))


def test_a_pages_scripts_get_slips_that_parse(web_game):
    slips = list(silent_slips(web_game))
    assert "drawSky(5 + 1)" in after(only(slips, "sign: `<script>"), web_game)["index.html"]
    assert "highScore);\n  drawSky();" in after(only(slips, "draw order"), web_game)["game.js"]
    assert "if (points > 0) ;" in after(only(slips, "dropped: `if"), web_game)["game.js"]
    for change in (*slips, *harmless_edits(web_game)):
        assert after(change, web_game) != WEB_GAME
        assert sources_of(web_game.with_name("copy")).scripts.keys() == {"index.html", "game.js"}


def test_the_seed_deals_each_slip_once_and_alike(godot_game):
    slips = list(silent_slips(godot_game))
    assert sorted(dealt(slips, 1), key=slips.index) == slips
    assert list(dealt(slips, 1)) == list(dealt(silent_slips(godot_game), 1))
    assert list(dealt(slips, 1)) != list(dealt(slips, 2))


def test_a_name_is_changed_everywhere_or_not_at_all(godot_game):
    renames = {edit.what.split()[0]: edit for edit in harmless_edits(godot_game) if "renamed" in edit.kind}
    assert renames.keys() == {"PRICE", "gold", "level", "reach", "buy", "_on_timeout", "Torch"}
    for old, edit in renames.items():
        new = edit.what.split()[-1]
        assert after(edit, godot_game) == {name: text.replace(old, new) for name, text in GODOT_GAME.items()}


def test_a_pages_name_stays_if_a_property_or_the_browser_may_have_it(web_game):
    renamed = {edit.what.split()[0] for edit in harmless_edits(web_game) if "renamed" in edit.kind}
    assert renamed == {"highScore", "drawSky", "drawHero"}


def test_an_extracted_function_is_given_the_locals_that_it_reads(godot_game):
    edit = only(harmless_edits(godot_game), " from buy ")
    name = edit.what.split()[0]
    assert (
        f"\n\t{name}(cost)\n\n\nfunc {name}(cost) -> void:\n\tposition ="
        in after(edit, godot_game)["hero.gd"]
    )


def test_reordering_keeps_every_line(godot_game):
    edits = [edit for edit in harmless_edits(godot_game) if edit.kind == "reordered"]
    assert len(edits) == 4
    for edit in edits:
        text = after(edit, godot_game)["hero.gd"]
        assert text != HERO
        assert sorted(text.split("\n")) == sorted(HERO.split("\n"))


def test_a_benchmark_takes_the_games_in_turn_and_carries_on(tmp_path):
    assert list(islice(in_turn(["abc", "x"]), 3)) == ["a", "x", "b"]
    Journal(tmp_path / "results.jsonl").result_of("a", lambda: {"hit": True})
    assert Journal(tmp_path / "results.jsonl").result_of("a", lambda: {"hit": False})["hit"]


KEEPER = """extends Node

var score = 0
var health = 3
var is_dead = false


func reset():
	score = 0
	is_dead = false


func load_game(data):
	score = data.score


func save_game():
	pass


func unpause():
	get_tree().paused = false


func heal():
	if is_dead:
		return
	health += 1
	score += 1
	health = mini(health, 3)


func pause():
	get_tree().paused = true
	$Resume.grab_focus()
"""


def test_a_line_is_dropped_for_each_law_that_it_keeps(tmp_path):
    (tmp_path / "project.godot").write_text('[autoload]\nKeeper="*res://keeper.gd"\n')
    dropped = {}
    (script := tmp_path / "keeper.gd").write_text(KEEPER)
    for fault in list(law_faults(tmp_path)):
        script.write_text(KEEPER)
        fault.apply(tmp_path)
        dropped[fault.kind] = [
            line.strip() for line in KEEPER.split("\n") if line not in script.read_text().split("\n")
        ]
    assert dropped == {
        "carried_over": ["score = 0"],
        "lost_in_save": ["score = data.score"],
        "plays_when_dead": ["if is_dead:", "return"],
        "impossible_number": ["health = mini(health, 3)"],
        "pause_leak": ["get_tree().paused = true"],
        "softlock": ["get_tree().paused = false"],
        "needs_a_mouse": ["$Resume.grab_focus()"],
    }
