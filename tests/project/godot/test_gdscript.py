"""Marks and rerouted calls change a script's lines and meaning in no other way."""

import random
import re

import pytest

from playgoblin.bundled import GODOT_ADDON
from playgoblin.engines.godot import stand_ins
from playgoblin.engines.godot.calls import Rerouter, rerouted_files
from playgoblin.engines.godot.marks import mark_scripts, with_marks
from playgoblin.project.godot.gdscript import outline
from tests.helpers import ROOT

MARK = re.compile(r"assert\(preload\([^)]*\)\.get_bit\((\d+), 0\) or [^;]*\); ")


def marked(source):
    return MARK.sub(r"<\1>", with_marks(source, outline("res://a.gd", source, 0).starts, 0))


def rerouted(source, *others):
    return by_name(Rerouter([source, *others]).script(source))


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
        found = outline("res://a.gd", source, 5)
        result = with_marks(source, found.starts, 5)
        assert MARK.sub("", result) == source
        assert sorted(map(int, MARK.findall(result))) == list(range(5, 5 + len(found.starts)))


def test_a_script_that_cannot_be_read_is_unknown_and_left_alone(tmp_path):
    (game := tmp_path / "game").mkdir()
    (game / "good.gd").write_bytes("\ufefffunc f():\n\tpass\n".encode())
    (game / "bad.gd").write_text("func f(:\n")
    code = mark_scripts(game, tmp_path / "marked")
    assert (code.blocks, code.unknown) == (1, ("res://bad.gd",))
    assert [path.name for path in (tmp_path / "marked").glob("*.gd")] == ["good.gd"]


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        ("peer.connect_to_host(hosts[f(1, 2)], 80)", "peer.connect_to_host(BOX.address(hosts[f(1, 2)]), 80)"),
        ("ws.connect_to_url(\n\t'a,)' # )\n)", "ws.connect_to_url(BOX.address(\n\t'a,)' # )\n))"),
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


def test_a_script_that_is_built_into_a_scene_is_rerouted_too():
    scene = 'text = "seed(1)"\nscript/source = "print(\\"seed(\\\\\\\\\\")\n{}(1)\n"\n'
    changed = rerouted_files({"a.tscn": scene.format("seed").encode()})["a.tscn"].decode()
    assert by_name(changed) == scene.format("CHANCE.set_seed")


def test_every_stand_in_is_in_the_writer():
    tables = (stand_ins.REPLACED, stand_ins.REPLACED_METHODS, stand_ins.WRAPPED, stand_ins.WRAPPED_METHODS)
    calls = " ".join([stand_ins.WAIT, *(call for table in tables for call in table.values())])
    named = set(re.findall(r'(stand_ins/\w+\.gd)"\)\.(\w+)', calls))
    assert len(named) > 40
    for script, function in named:
        assert f"static func {function}(" in (GODOT_ADDON / script).read_text()
