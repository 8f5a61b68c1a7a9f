from pathlib import Path

import pytest

from playgoblin.engines.target import GameTarget
from playgoblin.night.comparing.builds import OpenBuild
from playgoblin.night.comparing.diffing import MAX_EDITS, edits_between, edits_of_sources
from playgoblin.project.godot.build_sources import GodotSources
from playgoblin.project.godot.model import GodotProject
from playgoblin.project.godot.outline import outline_of

SHOP = """class_name Shop
extends Node

enum Mood { CALM, ANGRY = 4 }
signal bought(what)
const PRICES = {
	"sword": 10,
	"shield": 25,
}
@export var gold := 100:
	set(value):
		gold = maxi(value, 0)
var swords := 0


func buy(count := 1):
	gold -= PRICES.sword * count
	if gold < 10:
		$Sprite.play("run")
		return
	# It is paid for.
	swords += count
	bought.emit("sword")


func later():
	create_tween().tween_callback(func(): swords = 0).set_delay(2)
	add_to_group("shops")
"""
BUY, POOR, PAID, LATER, LAMBDA = ({block} for block in range(1, 6))
TOWN = """[gd_scene load_steps=4 format=3 uid="uid://town"]

[ext_resource type="Script" path="res://shop.gd" id="1_a"]
[ext_resource type="Texture2D" path="res://art/hero.png" id="2_b"]

[sub_resource type="RectangleShape2D" id="Shape_x"]
size = Vector2(8, 8)

[sub_resource type="SpriteFrames" id="Frames_y"]
animations = [{
"name": &"run",
"speed": 5.0
}, {
"name": &"idle",
"speed": 2.0
}]

[sub_resource type="GDScript" id="Script_z"]
script/source = "extends Node
func _ready():
	print(\\"one\\")
"

[node name="Town" type="Node2D"]
script = ExtResource("1_a")

[node name="Sprite" type="AnimatedSprite2D" parent="." groups=["heroes"]]
position = Vector2(1, 2)
z_index = 1
sprite_frames = SubResource("Frames_y")

[node name="Old Wall" type="CollisionShape2D" parent="."]
shape = SubResource("Shape_x")
script = SubResource("Script_z")

[node name="Face" type="Sprite2D" parent="Old Wall"]
texture = ExtResource("2_b")
"""
GAME = {
    "project.godot": '[application]\nrun/main_scene="res://town.tscn"\n\n[physics]\n2d/default_gravity=980\n',
    "shop.gd": SHOP,
    "town.tscn": TOWN,
    "levels.gd": 'func read(n):\n\treturn FileAccess.open("res://levels/%d.txt" % n, 1)\n',
    "levels/1.txt": "####\n#  #\n# @#\n####\n",
    "glow.gdshader": "shader_type canvas_item;\n// Glows.\nvoid fragment() {\n\tCOLOR.a = 0.5;\n}\n",
    "art/hero.png": "\0hero",
    "art/hero.png.import": '[remap]\nimporter="texture"\nuid="uid://hero"\n[params]\ncompress/mode=0\n',
    "README.md": "A shop.",
    "docs/shot.png": "\0shot",
    "docs/shot.png.import": '[remap]\nimporter="texture"\n',
    "tests/test_shop.gd": "func test():\n\tassert(1)\n",
}


def sources(folder: Path, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    project = GodotProject.read(folder)
    # The blocks of shop.gd count from 0, whatever comes before it.
    shop = GodotProject({name: text for name, text in project.texts.items() if name != "res://levels.gd"})
    return GodotSources(project, outline_of(shop, "")[0])


@pytest.fixture
def edits_to(tmp_path):
    return lambda new, old=GAME: edits_of_sources(
        sources(tmp_path / "old", old), sources(tmp_path / "new", new)
    )


def replaced(*pairs):
    files = GAME
    for old, new in pairs:
        assert any(old in text for text in files.values())
        files = {name: text.replace(old, new) for name, text in files.items()}
    return files


@pytest.mark.parametrize(
    ("old", "new", "line", "function", "blocks"),
    [
        ("gold -= ", "gold += ", 17, "buy", BUY),
        ("gold < 10", "gold > 10", 18, "buy", BUY),
        ('play("run")', 'play("idle")', 19, "buy", POOR),
        ("count := 1", "count := 2", 16, "buy", BUY),
        ("swords += count", "pass", 22, "buy", PAID),
        ("\tswords += count\n", "", 22, "buy", None),
        ('\t\t$Sprite.play("run")\n', "", 19, "buy", None),
        ("swords = 0)", "swords = 1)", 27, "later", LAMBDA),
        ("set_delay(2)", "set_delay(3)", 27, "later", LATER),
        ("maxi(", "mini(", 12, "@gold_setter", {0}),
        ('"shield": 25', '"shield": 52', 8, "", set()),
        ("ANGRY = 4", "ANGRY = 5", 4, "", set()),
        ("gold := 100", "gold := 10", 10, "", set()),
    ],
)
def test_a_changed_script_gives_the_line_the_function_and_the_blocks(
    edits_to, old, new, line, function, blocks
):
    edits = edits_to(replaced((old, new)))
    (edit,) = edits.listed
    assert (edit.file, edit.line, edit.function) == ("res://shop.gd", line, function)
    assert blocks is None or edit.old_blocks == edit.new_blocks == blocks
    assert edits.renames == {}


def test_a_dropped_statement_has_the_block_around_its_place(edits_to):
    (edit,) = edits_to(replaced(('\tbought.emit("sword")\n', ""))).listed
    assert (edit.line, edit.old_text, edit.new_text) == (23, 'bought.emit("sword")', "")
    assert edit.old_blocks == edit.new_blocks == PAID


def test_an_added_branch_has_not_run_because_its_test_has(edits_to):
    test, body = edits_to(
        replaced(("\tswords += count\n", "\tswords += count\n\tif gold:\n\t\tqueue_free()\n"))
    ).listed
    assert (test.line, test.old_blocks, test.new_blocks) == (23, PAID, PAID)
    assert (body.line, body.old_blocks, body.new_blocks) == (24, set(), {4})


def test_a_statement_that_leaves_its_branch_is_an_edit(edits_to):
    (edit,) = edits_to(replaced(("\t\treturn\n", "\treturn\n"))).listed
    assert (edit.line, edit.old_blocks) == (20, POOR)


def test_a_long_value_is_cut_to_its_name_and_what_changed(edits_to):
    (edit,) = edits_to(replaced(('"shield": 25', '"shield": 52'))).listed
    assert edit.old_text == 'const PRICES = { ... "shield": 25,'


def test_a_script_that_does_not_parse_is_compared_by_lines(edits_to):
    old, new = ({"bad.gd": f"func a():\n\tvar = = (\n\tx = {number}\n"} for number in (1, 2))
    assert [edit.line for edit in edits_to(new, old).listed] == [3]


@pytest.mark.parametrize(
    "pairs",
    [
        [("# It is paid for.", "# Paid.\n\n"), ("// Glows.", "/* It\nglows. */")],
        [("\n", "\r\n")],
        [("gold -= PRICES.sword * count", "gold-=PRICES.sword*\\\n\t\tcount; # Pay.")],
        [('emit("sword")', "emit(\n\t\t'sword',\n\t)"), ("25,\n}", "25}")],
        [("class_name Shop\nextends Node", "class_name Shop extends Node")],
        [("var swords := 0\n", ""), ("enum Mood", '@export_group("Arms")\nvar swords := 0\nenum Mood')],
        [("func later():\n", 'func later():\n\t"""Waits."""\n\tpass\n')],
        [("1_a", "7_q"), ("Shape_x", "Shape_k"), ("Script_z", "Script_1"), ("load_steps=4 ", "")],
        [('path="res://art', 'uid="uid://hero" path="res://art'), ('name="Town"', 'name="Town" unique_id=7')],
        [("Vector2(1, 2)\nz_index = 1", "Vector2(1.0, 2.0)\nmetadata/_edit_lock_ = true\nz_index = 1")],
        [('main_scene="res://town.tscn"', 'main_scene="uid://town"\nconfig/features=["4.6"]')],
        [("A shop.", "Buy!"), ("\0shot", "\0other"), ("assert(1)", "assert(2)"), ("uid://hero", "uid://new")],
        [("{\n\tCOLOR.a = 0.5;\n}", "\n{ COLOR.a =\n0.5; }")],
    ],
)
def test_what_changes_nothing_is_no_edit(edits_to, pairs):
    assert edits_to(replaced(*pairs)).listed == []


def test_reordered_functions_are_no_edit(edits_to):
    top, buy, later = SHOP.split("\n\n\n")
    assert edits_to(GAME | {"shop.gd": f"{top}\n{later}\n{buy}"}).listed == []


@pytest.mark.parametrize(
    ("old", "new", "file", "line", "node"),
    [
        ("z_index = 1", "z_index = -1", "town.tscn", 29, "Sprite"),
        ("z_index = 1\n", "", "town.tscn", 29, "Sprite"),
        ("Vector2(8, 8)", "Vector2(8, 9)", "town.tscn", 7, "Old Wall"),
        ('"speed": 2.0', '"speed": 2.5', "town.tscn", 15, "Sprite"),
        ("one", "two", "town.tscn", 21, ""),
        ("gravity=980", "gravity=98", "project.godot", 5, "physics"),
        ("COLOR.a = 0.5", "COLOR.a = 0.7", "glow.gdshader", 4, ""),
        ("# @#", "#@ #", "levels/1.txt", 3, ""),
        ("\0hero", "\0Hero", "art/hero.png", None, ""),
        ("compress/mode=0", "compress/mode=1", "art/hero.png", None, ""),
    ],
)
def test_other_files_give_an_edit_for_each_property_hunk_or_asset(edits_to, old, new, file, line, node):
    (edit,) = edits_to(replaced((old, new))).listed
    assert (edit.file, edit.line, edit.node) == (f"res://{file}", line, node)


def test_the_order_of_siblings_counts(edits_to):
    *rest, sprite, wall, face = TOWN.split("\n\n")
    edits = edits_to(GAME | {"town.tscn": "\n\n".join([*rest, wall, face, sprite])})
    assert {edit.node for edit in edits.listed} in ({"Sprite"}, {"Old Wall"})


def test_a_node_with_another_parent_keeps_its_properties(edits_to):
    edits = edits_to(replaced(('parent="Old Wall"', 'parent="Sprite"')))
    assert {edit.node for edit in edits.listed} == {"Old Wall/Face", "Sprite/Face"}
    assert all("texture" not in edit.old_text + edit.new_text for edit in edits.listed)


def test_renames_are_found_and_their_lines_stay_edits(edits_to):
    renames = {"gold": "coins", "swords": "arms", "later": "soon", "heroes": "friends", "shops": "stalls"}
    renames |= {"Old Wall": "Wall", "idle": "rest", "ANGRY": "CROSS"}
    edits = edits_to(replaced(*renames.items()))
    assert edits.renames == renames
    assert all(edit.is_only_renamed for edit in edits.listed)
    assert {edit.line for edit in edits.listed if edit.function == "buy"} == {17, 18, 22}
    assert edits.renamed("Town/Old Wall.gold golden") == "Town/Wall.coins golden"


def test_a_slip_among_renames_stands_out(edits_to):
    edits = edits_to(replaced(("gold -=", "gold +="), ("gold", "coins")))
    assert edits.renames == {"gold": "coins"}
    assert [edit.line for edit in edits.listed if not edit.is_only_renamed] == [17]


def test_moved_files_are_found_by_their_content(edits_to):
    moves = {"shop.gd": "town/stall.gd", "art/hero.png": "art/knight.png"}
    names = moves | {"art/hero.png.import": "art/knight.png.import"}
    files = replaced(*moves.items(), ("gold -=", "gold +="))
    edits = edits_to({names.get(name, name): text for name, text in files.items()})
    assert edits.renames == {f"res://{old}": f"res://{new}" for old, new in moves.items()}
    real = [(edit.file, edit.line) for edit in edits.listed if not edit.is_only_renamed]
    assert real == [("res://town/stall.gd", 17)]


def test_a_scene_that_was_moved_and_rewritten_is_found_by_its_uid(edits_to):
    village = '[gd_scene format=3 uid="uid://town"]\n\n[node name="Village" type="Node3D"]\n'
    files = {name: text for name, text in GAME.items() if name != "town.tscn"} | {"village.tscn": village}
    assert edits_to(files).renames["res://town.tscn"] == "res://village.tscn"


@pytest.mark.parametrize(("kept", "before"), [("var gold", ""), ("", "var coins")])
def test_a_name_that_both_builds_declare_is_not_renamed(edits_to, kept, before):
    other = {"other.gd": kept + before}
    assert edits_to(replaced(("gold", "coins")) | other, GAME | other).renames == {}


def test_a_variable_that_takes_only_the_line_of_another_is_no_rename(edits_to):
    new = replaced(("var swords", "var visits"), ("\tswords += count\n", ""), ("swords = 0)", "hide())"))
    assert edits_to(new).renames == {}


def test_a_new_script_gives_its_functions(edits_to):
    edits = edits_to(GAME | {"well.gd": "var depth = 3\nfunc drink():\n\tdepth -= 1\n"})
    assert [(edit.line, edit.function, edit.is_code) for edit in edits.listed] == [
        (None, "", False),
        (2, "drink", True),
    ]


def test_a_commit_of_many_files_gives_a_bounded_list(edits_to):
    def game(number):
        body = "".join(f"\tprint({line}, {number})\n" for line in range(20))
        return {f"script_{index}.gd": f"func act():\n{body}" for index in range(100)}

    edits = edits_to(game(1), game(2))
    assert len(edits.listed) == 100 < MAX_EDITS
    assert all(edit.is_code for edit in edits.listed)


def test_builds_without_sources_have_unknown_edits(tmp_path):
    build = OpenBuild(GameTarget.of_program(tmp_path / "game"), None)
    assert not edits_between(build, build).are_known


def test_an_id_that_stands_for_another_file_is_an_edit_of_the_line_that_says_so(edits_to):
    def scene(file):
        header = f'[gd_scene format=3]\n\n[ext_resource type="AudioStream" path="res://{file}" id="1"]\n\n'
        node = '[node name="Bell" type="AudioStreamPlayer"]\nstream = ExtResource("1")\n'
        return GAME | {"town.tscn": header + node, "ring.ogg": "\0ring", "thud.ogg": "\0thud"}

    (edit,) = edits_to(scene("thud.ogg"), scene("ring.ogg")).listed
    assert (edit.file, edit.line, edit.node) == ("res://town.tscn", 3, ".")
