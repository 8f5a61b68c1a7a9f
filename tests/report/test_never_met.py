"""The count is whole, and the page says what kept play from the rest."""

import msgspec
import pytest

from playgoblin.project.godot.model import GodotProject
from playgoblin.project.godot.outline import outline_of
from playgoblin.project.godot.reach.code_map import code_map_of
from playgoblin.project.godot.reach.reachability import Reachability
from playgoblin.protocol.project import Project, Scene, write_project
from playgoblin.report.never_met import NeverMet
from playgoblin.report.render import write_report
from playgoblin.report.terminal import summary
from playgoblin.report.verdict import Verdict
from tests.helpers import analysis_of, event

SCENE = """[gd_scene format=3]
[ext_resource type="Script" path="res://main.gd" id="1"]
[node name="Main" type="Node"]
script = ExtResource("1")
[node name="Leave" type="Button" parent="."]
[connection signal="pressed" from="Leave" to="." method="_on_leave_pressed"]
"""
LEAVING = "func _on_leave_pressed():\n\tsave()\nfunc save():\n\twrite()\nfunc write():\n\tpass\n"
READY = "func _ready():\n\tran()\n"


@pytest.fixture
def night(run):
    def of(source, events=(), files=None, build="one"):
        """Each block that begins with `ran()` has run."""
        texts = {
            "project.godot": '[application]\nrun/main_scene="res://main.tscn"\n',
            "main.tscn": SCENE,
            "main.gd": f"extends Node\n{source}",
        }
        project = GodotProject({f"res://{name}": text for name, text in (texts | (files or {})).items()})
        code, firsts = outline_of(project, "one")
        ran = [block for block, first in enumerate(firsts) if first.text == "ran ( )"]
        folder = run([event(1, "code_reached", blocks=ran), *events])
        (folder / "code.json").write_bytes(msgspec.json.encode(code))
        write_project(
            folder,
            Project(scenes=[Scene("res://shop.tscn")], code_map=code_map_of(Reachability(project), build)),
        )
        return analysis_of(folder)

    return of


def rows(analysis):
    folders = NeverMet.of(analysis.meetings).folders
    return [row for _, scripts in folders for script in scripts for row in script.rows]


def reasons(analysis):
    return {row.function: row.reason for row in rows(analysis)}


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("if hp>100:  # Boss.\n\t\tif b:\n\t\t\tpass", "`if hp>100` was never true."),
        ("if a:\n\t\tran()\n\telse:\n\t\tpass", "`if a` was never false."),
        ("if not key:\n\t\tran()\n\t\treturn\n\topen()", "`if not key` was never false."),
        ("for a in items:\n\t\tpass", "`for a in items` never had anything to go through."),
        ("match state:\n\t\tDEAD:\n\t\t\tpass", "The branch `match state: DEAD` was never taken."),
        ("await door.opened\n\tgo()", "The wait in `await door.opened` never ended."),
        ("hit.connect(func(n): hp -= n)", "The function in `hit.connect(func(n)` was never called."),
    ],
)
def test_a_missed_branch_names_the_nearest_condition_that_was_tested(night, body, reason):
    assert [row.reason for row in rows(night(f"{READY}\t{body}\n"))] == [reason]


def test_a_row_counts_all_the_blocks_behind_its_condition(night):
    [row] = rows(night(f"{READY}\tif a:\n\t\tif b:\n\t\t\tpass\n"))
    assert row.line == 4
    assert row.blocks == 2


def test_a_function_is_traced_to_the_button_that_leads_there(night):
    found = reasons(night(READY + LEAVING, [event(2, "kept_off", "Go home", path="/root/Main/Leave")]))
    assert found["save"] == "Only `_on_leave_pressed` calls it, and the bot kept off the Leave button."
    assert found["write"] == (
        "Only `save` calls it. The way there is through `_on_leave_pressed`, "
        "and the bot kept off the Leave button."
    )


def test_a_handler_is_traced_to_the_condition_before_its_signal(night):
    source = (
        f"signal died\n{READY}\tdied.connect(lose)\n\tif hp <= 0:\n\t\tdied.emit()\nfunc lose():\n\tpass\n"
    )
    assert reasons(night(source))["lose"] == (
        "`_ready` emits its signal `died`, and `if hp <= 0` (main.gd:6) was never true."
    )


def test_a_missed_branch_names_the_action_that_leads_to_its_function(night):
    source = f'{READY}\tif Input.is_action_pressed("fire"):\n\t\tran()\n\t\tshoot()\n'
    found = reasons(night(source + "func shoot():\n\tran()\n\tif jammed:\n\t\tpass\n"))
    assert found["shoot"] == "`if jammed` was never true. One way here is the action `fire`."


def test_a_scene_is_traced_to_the_code_that_uses_its_constant(night):
    scenes = {"scenes.gd": 'class_name Scenes\nconst SHOP = preload("res://shop.tscn")\n'}
    analysis = night(f"{READY}\tif gold:\n\t\tadd_child(Scenes.SHOP.instantiate())\n", files=scenes)
    [shop] = NeverMet.of(analysis.meetings).scenes
    assert shop.reason == "Only `_ready` in main.gd names it, and `if gold` (main.gd:4) was never true."


def test_functions_that_only_call_each_other_are_explained(night):
    found = reasons(night(READY + "func _a():\n\t_b()\nfunc _b():\n\t_a()\n"))
    assert found["_a"] == "Neither the engine nor the game called `_a`."
    assert found["_b"].startswith("Only `_a` calls it")


def test_code_that_cannot_run_is_out_of_the_share(night):
    analysis = night(READY + "func unused():\n\tpass\n")
    assert Verdict.of(analysis).met.startswith("100% of the code that can run (50% of all)")
    assert analysis.met.code.cannot_run == {"never_called": 1}
    assert rows(analysis) == []


def test_a_block_that_ran_is_never_said_to_be_unable_to(night):
    analysis = night(READY + "func unused():\n\tran()\n\tif a:\n\t\tpass\n")
    assert analysis.met.code.cannot_run == {}
    assert reasons(analysis) == {"unused": "`if a` was never true."}


def test_the_map_of_another_build_sets_nothing_apart(night):
    assert night(READY + "func unused():\n\tpass\n", build="two").met.code.cannot_run == {}


@pytest.mark.parametrize(("script", "text"), [("Boss.cs", "class Boss {}"), ("boss.gd", "func fight(:\n")])
def test_a_script_that_was_not_read_counts_as_not_met_and_is_named(night, tmp_path, script, text):
    analysis = night(READY, files={script: text})
    assert Verdict.of(analysis).met.startswith("50% of the code")
    assert analysis.met.scripts_not_read == (f"res://{script}",)
    assert script in summary(analysis, tmp_path, "").plain


def test_a_condition_is_shown_as_text_and_without_secrets(night, tmp_path):
    analysis = night(READY + '\tif a == "<img>`" or password == "hunter2":\n\t\tpass\n')
    (out := tmp_path / "out").mkdir()
    write_report(analysis, out)
    page = (out / "report-files" / "never-met.html").read_text(encoding="utf-8")
    assert "<code>if a ==" in page
    assert "&lt;img&gt;" in page
    assert b"hunter2" not in msgspec.json.encode(analysis.meetings.project)
    assert analysis.last_night.project.code_map is None
