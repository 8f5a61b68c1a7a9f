"""Marks and rerouted calls change a script's lines and meaning in no other way."""

import random
import re

import pytest

from playgoblin.bundled import GODOT_ADDON
from playgoblin.engines.godot.marks import marks_before
from playgoblin.engines.godot.stand_ins import STAND_INS
from playgoblin.project.godot.edits import edited_files
from playgoblin.project.godot.model import GodotProject
from playgoblin.project.godot.outline import outline_of
from playgoblin.project.godot.rerouting import rerouted_calls
from tests.helpers import ROOT

MARK = re.compile(r"assert\(preload\([^)]*\)\.get_bit\((\d+), 0\) or [^;]*\); ")


def changed(source, address="res://a.gd", *, has_marks):
    project = GodotProject({address: source})
    marks = marks_before(outline_of(project, "")[1]) if has_marks else {}
    return by_name(edited_files(project, marks, rerouted_calls(project, STAND_INS)).get(address, source))


def marked(source, address="res://a.gd"):
    return MARK.sub(r"<\1>", changed(source, address, has_marks=True))


def rerouted(source):
    """Statements are put into a function first."""
    if source.startswith("func "):
        return changed(source, has_marks=False)
    inside = changed("func f():\n " + source.replace("\n", "\n "), has_marks=False)
    return inside.removeprefix("func f():\n ").replace("\n ", "\n")


def by_name(source):
    return re.sub(r'preload\(\\?"res://[^"]*/(\w+)\.gd\\?"\)', lambda found: found[1].upper(), source)


def test_a_block_begins_a_function_a_branch_or_a_loop_and_follows_a_wait_or_a_way_out():
    wanted = """
var speed := 1:
    set(value): <0>speed = value

func move(keys):
    <1>var text = "if this:\\n\\tpass"  # else:
    if keys.is_empty(): <2>return
    <3>for key in keys:
        <4>match key:
            1, 2:
                <5>print(func(): <6>return key)
            _: <7>pass
    await ready
    <8>speed = 0
"""
    assert marked(re.sub(r"<\d>", "", wanted)) == wanted


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_marks_only_add_and_keep_each_line(line_end):
    scripts = sorted(ROOT.glob("fixtures/games/**/*.gd"))
    for script in random.Random(line_end).sample(scripts, 12):
        source = script.read_text().replace("\n", line_end)
        project = GodotProject({"res://a.gd": source})
        code, blocks = outline_of(project, "")
        result = edited_files(project, marks_before(blocks)).get("res://a.gd", source)
        assert MARK.sub("", result) == source
        assert sorted(map(int, MARK.findall(result))) == list(range(code.blocks))


@pytest.mark.parametrize(
    "wanted",
    [
        "func f(): <0>hit.connect(func(n): <1>if n > 0: <2>hp -= n)",
        "func f(): <0>for a in b: <1>if a:\n\t<2>g()",
        "func f():\n\t<0>@warning_ignore('x')\n\tvar é = $%Ünique",
        "func f():\n\t<0>CHANCE.set_seed(1)\n\tif a: <1>WAITS.wait(s)\nvar s: Semaphore",
    ],
)
def test_marks_fit_every_layout(wanted):
    source = (
        re.sub(r"<\d>", "", wanted).replace("CHANCE.set_seed", "seed").replace("WAITS.wait(s)", "s.wait()")
    )
    assert marked(source) == wanted


def test_what_does_not_parse_is_named_and_the_rest_is_marked():
    source = "func f(:\n\tOS.shell_open(a)\nfunc g():\n\tpass\n"
    assert marked(source) == "func f(:\n\tBOX.shell_open(a)\nfunc g():\n\t<0>pass\n"
    assert outline_of(GodotProject({"res://a.gd": source}), "")[0].unknown == ("res://a.gd",)


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        ("peer.connect_to_host(hosts[f(1, 2)], 80)", "peer.connect_to_host(BOX.address(hosts[f(1, 2)]), 80)"),
        ("ws.connect_to_url(\n\t'a,)' # )\n)", "ws.connect_to_url(\n\tBOX.address('a,)') # )\n)"),
        (
            "f(OS.shell_open(a), Engine.print_error_messages)",
            "f(BOX.shell_open(a), BOX.engine().print_error_messages)",
        ),
        ("print('OS.shell_open(') # x.connect_to_url(y)", None),
        ("lobby.create_client()", None),
        ("var now = Time.get_ticks_msec", "var now = CLOCK.get_ticks_msec"),
        ("MyTime.get_ticks_msec() + a.Time.get_ticks_msec() + Time.get_ticks_msec_twice()", None),
        ("seed(f(1, 2)); rng.randomize()", "CHANCE.set_seed(f(1, 2)); rng.set_seed(CHANCE.fresh_seed())"),
        ("func seed(n): field.seed(n); reseed(n)", None),
        ("func randomize(): deck.randomize()", None),
        (
            "c.load(FileAccess.file_exists(a))",
            "c.load(LETTER_CASE.opened(FileAccess.file_exists(LETTER_CASE.asked_for(a))))",
        ),
        ("func load(slots): saves.load([1])", None),
        ("f(preload(a), load(b))", "f(preload(a), load(LETTER_CASE.opened(b)))"),
        ("f(FileAccess.open_compressed(a, 1))", None),
        (
            "x = (rng.randomize()) + load((a) + b)",
            "x = (rng.set_seed(CHANCE.fresh_seed())) + load(LETTER_CASE.opened((a) + b))",
        ),
        ("box.use_native_dialog=true", "box.use_native_dialog=false"),
        ("func f(now = Time.get_ticks_msec()): pass", "func f(now = CLOCK.get_ticks_msec()): pass"),
        ("var s: Semaphore\nif a: self.s.wait()", "var s: Semaphore\nif a: WAITS.wait(self.s)"),
        ("var s: Semaphore\nawait door.wait(); x = door.wait()", None),
    ],
)
def test_calls_are_rerouted(source, wanted):
    assert rerouted(source) == (wanted or source)


def test_only_real_calls_are_rerouted():
    call = "ResourceLoader.load_threaded_request("
    mentions = f'# don\'t {call}\nprint("a \\" {call})")\n'
    stand_in = "LOADS.load_threaded_request(path)\n"
    assert rerouted(f"{mentions}{call}path)\n") == mentions + stand_in


def test_a_script_that_is_built_into_a_scene_is_marked_and_rerouted_too():
    scene = (
        '[sub_resource type="GDScript" id="1"]\nscript/source = "func f():\n\t{}(\\"seed(\\\\\\\\\\")\n"\n'
    )
    scene += '[node name="A"]\ntext = "seed(1)"\n'
    assert marked(scene.format("seed"), "res://a.tscn") == scene.format("<0>CHANCE.set_seed")


def test_every_stand_in_is_in_the_writer():
    calls = str(STAND_INS)
    named = set(re.findall(r'(stand_ins/\w+\.gd)"\)\.(\w+)', calls))
    assert len(named) > 40
    for script, function in named:
        assert f"static func {function}(" in (GODOT_ADDON / script).read_text()
