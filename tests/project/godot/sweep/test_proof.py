"""What the sweep confirms: each harmless idiom stands beside a twin that is broken."""

import pytest

from tests.project.godot.sweep.projects import MAIN, code_of, confirmed, faults_in

GONE = "res://gone.tscn"
MEMBERS = f"""const LEVEL = "{GONE}"
const FOLDER = "res://"
const HAT = ^"Hat"
const HOOK = &"wave"
const DEBUG = false
const PET = preload("res://pet.tscn")
"""
PET = '[gd_scene format=3]\n[node name="Pet" type="Node2D"]\n'

# The harmless code, the edit that breaks it, and what is then confirmed.
TWINS = {
    "guard": ('if has_node("Hat"): $Hat.show()', '"Hat"', '"Cap"', "Hat"),
    "guard on a parent": ('if has_node(^"Hat"): $Hat/Plume.show()', '"Hat"', '"Door"', "Hat/Plume"),
    "guard by a constant": ("if has_node(HAT): $Hat.show()", "has_node", "not has_node", "Hat"),
    "path in a constant": ('if has_node("Hat"): get_node(HAT).show()', 'has_node("Hat")', "visible", "Hat"),
    "path in a local": (
        'var at = "Hat"; if has_node(at): get_node(at).show()',
        "has_node",
        "has_meta",
        "Hat",
    ),
    "answer in a local": ('var has = has_node("Hat"); if has: $Hat.show()', "if has", "if !has", "Hat"),
    "early return": ('if not has_node("Hat"): return; $Hat.show()', "not ", "", "Hat"),
    "null test": ('if get_node_or_null("Hat") != null: $Hat.show()', "!=", "==", "Hat"),
    "and": ('print(has_node("Hat") and $Hat.visible)', " and ", " or ", "Hat"),
    "or": ('print(not has_node("Hat") or $Hat.visible)', "not ", "", "Hat"),
    "conditional": ('print($Hat if has_node("Hat") else null)', "if ", "if not ", "Hat"),
    "use after the branch": ('if has_node("Hat"): $Hat.show(); pass', "pass", "$Hat.hide()", "Hat"),
    "guard around a lambda": (
        'if has_node("Hat"): ready.connect(func(): $Hat.show())',
        '"Hat"',
        '"X"',
        "Hat",
    ),
    "named": (
        'var made = Node.new(); made.name = "Hat"; add_child(made); $Hat.show()',
        '"Hat"',
        '"X"',
        "Hat",
    ),
    "named by a form": (
        'var n = Node.new(); n.name = "Hat%d" % 1; add_child(n); $Hat1.show()',
        "$Hat",
        "$X",
        "X1",
    ),
    "added elsewhere": (
        'var n = Node.new(); n.name = "Hat"; add_child(n); $Hat.show()',
        " add",
        " $Door.add",
        "Hat",
    ),
    "never added": (
        'var n = Node.new(); n.name = "Hat"; add_child(n); $Hat.show()',
        "add_child",
        "print",
        "Hat",
    ),
    "deferred": (
        'var n = Node.new(); n.set_name("Hat"); add_child.call_deferred(n); $Hat.show()',
        '"H',
        '"C',
        "Hat",
    ),
    "readable name": ("add_child(Timer.new(), true); $Timer.start()", ", true", "", "Timer"),
    "instanced": ("add_child(PET.instantiate()); $Pet.show()", "$Pet", "$Cat", "Cat"),
    "sibling": ("$Door.add_sibling(PET.instantiate()); $Pet.show()", "sibling", "child", "Pet"),
    "reparented": ("$Sword.reparent($Door); $Door/Sword.show()", "($Door)", "($Moves)", "Door/Sword"),
    "taken and added": (
        "var s = $Sword; remove_child(s); $Door.add_child(s); $Door/Sword.show()",
        "= $Sword",
        "= $Moves",
        "Door/Sword",
    ),
    "renamed": ('$Door.name = "Gate"; $Gate.show()', '"Gate"', '"Port"', "Gate"),
    "through a variable": ('var door = $Door; door.get_node("../Sword").show()', "../", "", "Door/Sword"),
    "switched off": ("if DEBUG: $Hat.show()", "DEBUG", "not DEBUG", "Hat"),
    "in the editor": ("if Engine.is_editor_hint(): $Hat.show()", "if ", "if not ", "Hat"),
    "file": (
        "if ResourceLoader.exists(LEVEL): load(LEVEL)",
        "exists(LEVEL)",
        'exists("res://pet.tscn")',
        GONE,
    ),
    "file in a list": (
        "for at in [LEVEL]: if FileAccess.file_exists(at): load(at)",
        "FileAccess.file_exists",
        "len",
        GONE,
    ),
    "joined path": ('load(FOLDER + "pet.tscn")', "pet.", "cat.", "res://cat.tscn"),
    "compared": ("print(scene_file_path == LEVEL)", "scene_file_path == LEVEL", "load(LEVEL)", GONE),
    "written": (
        "ResourceSaver.save(PackedScene.new(), LEVEL); load(LEVEL)",
        "(), LEVEL",
        '(), "user://a"',
        GONE,
    ),
    "written by a form": (
        'shot.save_png("res://s%d.png" % 1); load("res://s1.png")',
        "s%d",
        "t%d",
        "res://s1.png",
    ),
    "opened": (
        'FileAccess.open("res://a.tres", FileAccess.WRITE); load("res://a.tres")',
        "WRITE",
        "READ",
        "res://a.tres",
    ),
    "has_method": ("if $Door.has_method(HOOK): $Door.wave()", "HOOK", '"bow"', "wave"),
    "in": ('if "wave" in $Door: $Door.wave()', " in ", " not in ", "wave"),
    "added action": (
        'InputMap.add_action("dash"); Input.is_action_pressed("dash")',
        'add_action("d',
        'add_action("b',
        "dash",
    ),
    "asked action": ("if InputMap.has_action(HOOK): Input.is_action_pressed(HOOK)", "if ", "if not ", "wave"),
    "animation": (
        "if $Moves.has_animation(HOOK): $Moves.play(HOOK)",
        "has_animation(HOOK)",
        "active",
        "wave",
    ),
}


def in_ready(folder, steps, more=""):
    lines = []
    for step in steps.split("; "):
        lines += [
            "\t" * depth + part for depth, part in enumerate(step.replace("]: if", "]:\nif").split("\n"), 1)
        ]
    return code_of(folder, f"{MEMBERS}func _ready():\n" + "\n".join(lines) + f"\n{more}", pet_tscn=PET)


@pytest.mark.parametrize("idiom", TWINS)
def test_a_harmless_idiom_is_not_confirmed_and_its_broken_twin_is(tmp_path, idiom):
    steps, old, new, name = TWINS[idiom]
    harmless = in_ready(tmp_path, steps)
    assert not harmless.model.script("res://main.gd").unread
    assert confirmed(harmless) == []
    assert confirmed(in_ready(tmp_path, steps.replace(old, new))) == [name]


@pytest.mark.parametrize(
    ("steps", "more"),
    [
        ('if has_node("Hat"): wear()', "func wear(): $Hat.show()"),
        ("dress(); $Hat.show()", "func dress():\n\tvar n = Node.new()\n\tn.name = pick()\n\tadd_child(n)"),
        (
            "add_child(make()); $Hat.show()",
            'func make():\n\tvar n = Node.new()\n\tn.name = "Hat"\n\treturn n',
        ),
        ("go(LEVEL)", "func go(to):\n\tif ResourceLoader.exists(to): load(to)"),
        ("if ResourceLoader.exists(level()): load(level())", "func level(): return LEVEL"),
        ("pass", "func unused(): $Hat.show()"),
        ("pass", "func unused(): wear()\nfunc wear(): $Hat.show()"),
        ("pass", "var worn:\n\tset(value):\n\t\tworn = $Hat"),
    ],
)
def test_what_another_function_settles_is_not_confirmed(tmp_path, steps, more):
    assert confirmed(in_ready(tmp_path, steps, more)) == []


@pytest.mark.parametrize(
    ("steps", "more", "name"),
    [
        ("wear()", "func wear(): $Hat.show()", "Hat"),
        ("go(LEVEL)", "func go(to): load(to)", GONE),
        ("load(level())", "func level(): return LEVEL", GONE),
        ("Fader.fade_to(LEVEL)", "", GONE),
        ("worn = 1", "var worn:\n\tset(value):\n\t\tworn = $Hat", "Hat"),
        ("add_child(PET.instantiate())", "@onready var pet = $Pet", "Pet"),
        ("$Pet.show(); add_child(PET.instantiate())", "", "Pet"),
        ("name = pick(); $Hat.show()", "", "Hat"),
        ("if DEBUG: preload(LEVEL)", "", GONE),
    ],
)
def test_what_nothing_settles_in_time_is_confirmed(tmp_path, steps, more, name):
    assert confirmed(in_ready(tmp_path, steps, more)) == [name]


@pytest.mark.parametrize(
    ("steps", "always_fails"),
    [
        ("$Hat.show()", True),
        ("load(LEVEL)", True),
        ("print(visible and $Hat.visible)", False),
        ("if visible: pass; elif $Hat.visible: pass", False),
        ("Fader.fade_to(LEVEL)", False),
    ],
)
def test_only_a_line_that_must_fail_can_be_disproved_by_running(tmp_path, steps, always_fails):
    assert any(fault.always_fails for _, fault in faults_in(in_ready(tmp_path, steps))) == always_fails


@pytest.mark.parametrize(("replacement", "faults"), [("", ["Door"]), ('level = "res://main.tscn"\n', [])])
def test_a_scene_that_only_a_replaced_default_leads_to_confirms_nothing(tmp_path, replacement, faults):
    menu = '[ext_resource type="PackedScene" path="res://menu.tscn" id="2"]\n'
    menu += f'[node name="Menu" parent="." instance=ExtResource("2")]\n{replacement}'
    scenes = {
        "main_tscn": MAIN + menu,
        "menu_tscn": '[gd_scene format=3]\n[node name="Menu" type="Node"]\nlevel = "res://trial.tscn"\n',
        "trial_tscn": MAIN.replace("Door", "Gate"),
    }
    assert confirmed(code_of(tmp_path, "@onready var door = $Door\n", **scenes)) == faults


def test_a_scene_that_nothing_uses_may_lack_a_node(tmp_path):
    code = code_of(tmp_path, "@onready var door = $Door\n", trial_tscn=MAIN.replace("Door", "Gate"))
    assert faults_in(code) == []


@pytest.mark.parametrize(("stored", "faults"), [("", []), ("is_armed = true\n", ["Gun"])])
def test_a_part_behind_an_exported_flag_is_only_missed_if_a_scene_sets_that(tmp_path, stored, faults):
    script = "@export var is_armed := false\nfunc _ready():\n\tif is_armed: $Gun.show()\n"
    scene = MAIN.replace('[node name="Door"', f'{stored}[node name="Door"')
    assert confirmed(code_of(tmp_path, script, main_tscn=scene)) == faults


@pytest.mark.parametrize(("test", "faults"), [('get_parent().name == "Arena"', []), ("visible", ["../Boss"])])
def test_a_script_that_looks_at_its_parent_first_may_be_meant_for_another(tmp_path, test, faults):
    scene = MAIN.replace('script = ExtResource("1")\n', "") + 'script = ExtResource("1")\n'
    script = f'func _ready():\n\tif {test}: $"../Boss".show()\n'
    assert confirmed(code_of(tmp_path, script, main_tscn=scene)) == faults
