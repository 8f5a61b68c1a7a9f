"""Where an error's value came from, on source texts. A `# name` marks a line that a test speaks of."""

import pytest

from playgoblin import read_run
from playgoblin.project.godot.model import GodotProject
from playgoblin.project.godot.tracing.tracer import traces_of
from tests.helpers import event

MAIN = "res://main.gd"
ON_NULL = "Invalid call. Nonexistent function 'hide' in base 'Nil'."


def place(source, mark):
    line = source.partition(f"# {mark}")[0].count("\n") + 1
    return f"{MAIN}:{line}"


@pytest.fixture
def trace(run):
    def of(source, *marks, message=ON_NULL, kind="exception", files=None, before=()):
        stack = [f"f ({place(source, mark)})" for mark in marks or ["fails"]]
        folder = run([*before, event(1, "error", message, kind=kind, file=MAIN, stack=stack)])
        traces = traces_of(GodotProject({MAIN: source, **(files or {})}), read_run(folder))
        return traces[max(traces)]

    return of


@pytest.mark.parametrize(
    "body",
    [
        "var foe = make()\n\tfoe.hide() # fails",
        "var foe = (make() as Node)\n\tfoe.hide() # fails",
        "var foes = {}\n\tfoes['bat'] = make()\n\tfoes.get('bat').hide() # fails",
        "var foes = []\n\tfoes.append(make())\n\tfor foe in foes.duplicate():\n\t\tfoe.hide() # fails",
        "var foe = make()\n\tif true:\n\t\tfoe = 1\n\tfoe.hide() # fails",
        "var foe = make()\n\tvar later = func():\n\t\tfoe.hide() # fails",
    ],
)
def test_a_value_is_followed_into_the_function_that_gave_it(trace, body):
    source = f"func make():\n\treturn load('res://gone.tscn') # origin\nfunc use():\n\t{body}\n"
    assert place(source, "origin") in trace(source).needs


@pytest.mark.parametrize(
    "body",
    [
        "var foe = make()\n\tfoe = null\n\tfoe.hide() # fails",
        "var foes = {}\n\tfoes['bat'] = make()\n\tfoes['wolf'].hide() # fails",
        "if true:\n\t\tvar foe = make()\n\tfoe.hide() # fails",
        "var foe = make()\n\tvar later = func(foe):\n\t\tfoe.hide() # fails",
    ],
)
def test_another_value_of_the_same_name_is_not(trace, body):
    source = f"func make():\n\treturn load('res://gone.tscn') # origin\nfunc use():\n\t{body}\n"
    assert place(source, "origin") not in trace(source).needs


def test_a_value_from_before_a_wait_is_a_kept_one(trace):
    source = "func use():\n\tvar foe = $Foe # origin\n\tvar ok = await ready # wait\n\tfoe.hide() # fails\n"
    assert [place(source, "wait"), place(source, "origin")] in trace(source).kept


def test_a_member_is_followed_into_a_base_class(trace):
    source = 'extends "base.gd"\nfunc use():\n\tbar.hide() # fails\n'
    found = trace(source, files={"res://base.gd": "@onready var bar = $Bar\n"})
    assert ["res://base.gd:1"] * 2 in found.kept
    assert "bar of res://base.gd" in found.spoils


def test_a_member_that_is_assigned_later_may_be_null_for_many_reasons(trace):
    source = "var bar\nfunc aim(at):\n\tbar = at\nfunc use():\n\tbar.hide() # fails\n"
    assert trace(source).spoils == [place(source, "fails")]


def test_an_error_skips_neither_another_branch_nor_what_follows_its_lambda(trace):
    source = """func use(foe):
	var later = func():
		if foe:
			foe.hide() # fails
			var a = 1 # skipped
		else:
			var b = 2
	var c = 3
"""
    assert trace(source).skips == [place(source, "skipped")]


@pytest.mark.parametrize(("declared", "is_called"), [("", True), (": Node", True), (": Timer", False)])
def test_a_method_of_the_engine_is_not_taken_for_a_scripts(trace, declared, is_called):
    source = f"var clock{declared}\nfunc use(foe):\n\tfoe.hide() # fails\n\tclock.start()\n"
    race = {"res://race.gd": "extends Node2D\nvar laps\nfunc start():\n\tlaps = []\n"}
    assert ("res://race.gd:4" in trace(source, files=race).uncalled) == is_called


@pytest.mark.parametrize(
    ("test", "is_absent"),
    [
        ("not icon", True),
        ("icon == null", True),
        ("null == icon", True),
        ("not (icon != null)", True),
        ("ready && !is_instance_valid(icon)", True),
        ("'big' not in icon", True),
        ("icon", False),
        ("icon != null", False),
        ("not icon.is_empty()", False),
        ("not icon > 3", False),
    ],
)
def test_a_complaint_is_about_what_its_test_found_absent(trace, test, is_absent):
    source = f"func use():\n\tvar icon = load('a') # origin\n\tif {test}:\n\t\tpush_error('No') # fails\n"
    found = trace(source, message="No", kind="error")
    assert found.is_report
    assert (place(source, "origin") in found.needs) == is_absent


@pytest.mark.parametrize(
    ("body", "message", "wrappers"),
    [
        ("push_error('[game] %s' % what) # fails", "[game] The shop is empty", 1),
        ("if not what: push_error('A check failed') # fails", "A check failed", 1),
        ("if what not in stock: push_error('No such item') # fails", "No such item", 0),
        ("assert(what) # fails\n\tstock = what", "Assertion failed", 0),
    ],
)
def test_a_wrapper_only_passes_on_what_it_is_told(trace, body, message, wrappers):
    source = f"var stock\nfunc tell(what):\n\t{body}\nfunc shop():\n\ttell('The shop is empty') # caller\n"
    assert trace(source, "fails", "caller", message=message, kind="error").wrappers == wrappers


SCENE = """[gd_scene format=3]
[ext_resource type="Script" path="res://main.gd" id="1"]
[ext_resource type="Resource" path="res://look.tres" id="2"]
[node name="Main" type="Node"]
script = ExtResource("1")
look = ExtResource("2")
[connection signal="request_completed" from="." to="." method="_on_answer"]
"""


@pytest.mark.parametrize(("used", "on_network"), [("table", True), ("look", False)])
def test_only_what_an_answer_would_have_stored_rests_on_the_network(trace, used, on_network):
    source = "var table\nvar look\nfunc _on_answer(body):\n\ttable = body\n"
    source += f"func use():\n\t{used}.hide() # fails\n"
    blocked = event(0.5, "call_blocked", "HTTPRequest.request")
    assert trace(source, files={"res://main.tscn": SCENE}, before=[blocked]).on_network == on_network


def test_an_exported_variable_names_the_file_that_its_scene_lacks(trace):
    source = "@export var look: Resource\nfunc use():\n\tlook.hide() # fails\n"
    lack = "res://main.tscn:6 - Parse Error: "
    lack += "[ext_resource] referenced non-existent resource at: res://look.tres."
    found = trace(source, files={"res://main.tscn": SCENE}, before=[event(0.5, "error", lack)])
    assert found.missing_file == "res://look.tres"
