"""The part of the sweep that reads text, and needs no engine."""

import pytest

from playgoblin.project.godot.sweep.inventory import inventory
from playgoblin.protocol.messages import EngineNames, Wire
from tests.project.godot.sweep.projects import MAIN, code_of, confirmed, faults_in


@pytest.mark.parametrize("encode", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")])
def test_a_file_saved_on_windows_gives_the_same_faults(tmp_path, encode):
    script = '@onready var gate = $Gate\nfunc _ready():\n\tload("res://gone.tscn")\n'
    faults = faults_in(code_of(tmp_path, script, encode))
    assert [(name, fault.line, fault.doubt) for name, fault in faults] == [
        ("res://gone.tscn", 3, ""),
        ("Gate", 1, ""),
    ]


@pytest.mark.parametrize(
    "line",
    [
        '# load("res://gone.tscn")',
        'load("res://level%d.tscn" % 2)',
        'load("res://level" + name + ".tscn")',
        'if ResourceLoader.exists("res://gone.tscn"): pass',
        'print("costs $Gate or %Gate")',
        "var rest = count %limit",
        "var rest = count \\\n\t\t%limit",
        'print("""Score:\n%d\nCost: $5\n""")',
        'if has_node(^"Gun"): $Gun/Muzzle.show()',
        'made.name = &"Clock"\n\t$Clock.start()',
        'made.name = "Slot%d" % 0\n\t$Slot0.show()',
        'Saves.write("res://scores.json")',
        'var path = "res://shot.png"\n\timage.save_png(path)',
        'skills.is_action_unlocked("dash")',
        'settings.get_vector("spawn")',
        'if has_node("Gate"): $Gate.open()',
        "$Door/../Door.open()",
        'get_node("/root/Gate").open()',
        'get_node("../Gate").open()',
        'other.get_node("Gate").open()',
        'Input.is_action_pressed("jump")',
        'Input.is_action_pressed("slot_" + number)',
    ],
)
def test_what_is_no_reference_or_is_guarded_is_not_confirmed(tmp_path, line):
    assert confirmed(code_of(tmp_path, f"func _ready():\n\t{line}\n")) == []


def test_a_moved_file_is_still_found_by_its_uid(tmp_path):
    moved = MAIN + '[ext_resource type="Script" uid="uid://abc" path="res://old/pet.gd" id="2"]\n'
    code = code_of(tmp_path, "", main_tscn=moved, pet_gd="", pet_gd_uid="uid://abc\n")
    assert confirmed(code) == []
    assert "res://pet.gd" in code.used


def test_a_class_is_used_by_its_name_and_a_folder_by_its_path(tmp_path):
    others = {"pet_gd": "class_name Pet\n", "level1_tscn": "", "draft_gd": "class_name Draft\n"}
    used = code_of(tmp_path, 'var pet: Pet\nvar next = "res://level%d.tscn"\n', **others).used
    assert {"res://pet.gd", "res://level1.tscn"} <= used
    assert "res://draft.gd" not in used


@pytest.mark.parametrize(("function", "faults"), [("_on_door_opened", 0), ("_on_door_enterd", 1)])
def test_a_connection_that_is_only_left_over_is_not_confirmed(tmp_path, function, faults):
    wires = [
        Wire("Door", "entered", "res://main.gd", "_on_door_entered", "method", True),
        Wire("Door", "closed", "res://main.gd", "queue_free", "", True),
    ]
    assert len(confirmed(code_of(tmp_path, f"func {function}():\n\tpass\n"), wires)) == faults


def test_a_folder_that_only_has_a_colour_in_the_editor_is_not_used(tmp_path):
    (tmp_path / "old").mkdir()
    colours = '[file_customization]\nfolder_colors={\n"res://old/": "red"\n}\n[application]\n'
    files = {
        "project_godot": f'{colours}run/main_scene="res://main.tscn"\n',
        "old/a_gd": 'preload("res://b.png")',
    }
    code = code_of(tmp_path, "", **files)
    assert confirmed(code) == []
    assert "res://main.gd" in code.used


@pytest.mark.parametrize(("must_be_started", "faults"), [(False, 1), (True, 0)])
def test_a_timer_that_nothing_starts_misses_no_method(tmp_path, must_be_started, faults):
    wire = Wire("Door", "timeout", "res://main.gd", "_on_timeout", "method", True, must_be_started)
    assert len(confirmed(code_of(tmp_path, ""), [wire])) == faults


def test_a_path_in_a_built_in_script_ends_before_its_escaped_quote(tmp_path):
    scene = (
        MAIN
        + '[sub_resource type="GDScript" id="a"]\nscript/source = "func _ready():\n\tload(\\"res://main.gd\\")\n\tload(\\"res://gone.tscn\\")\n"\n'
    )
    ((name, fault),) = faults_in(code_of(tmp_path, "", main_tscn=scene))
    assert name == "res://gone.tscn"
    assert fault.file == "res://main.tscn"
    assert fault.line == 11
    assert not fault.doubt


def test_a_handler_is_unused_though_another_script_connects_its_own_of_that_name(tmp_path):
    handler = "func _on_pressed():\n\tpass\n"
    script = 'const PET = preload("pet.gd")\nfunc _ready():\n\tready.connect(Callable(self, "_on_pressed"))\n'
    code = code_of(tmp_path, script + handler, pet_gd=handler)
    assert inventory(code, tmp_path, {}, EngineNames()).unused == ["res://pet.gd:_on_pressed"]
