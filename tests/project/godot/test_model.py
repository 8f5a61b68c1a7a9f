"""The model reads GDScript and scenes as Godot does."""

import pickle
import random

import pytest

from playgoblin.project.godot import syntax
from playgoblin.project.godot.mentions import Mentions
from playgoblin.project.godot.model import GodotProject
from playgoblin.project.godot.names import Names
from playgoblin.project.godot.outline import outline
from playgoblin.project.godot.parsing.scripts import parse_script
from playgoblin.project.godot.script_facts import script_facts
from playgoblin.project.godot.signals import code_connections, emitted_by, scene_connections
from playgoblin.project.godot.usages import Usages
from playgoblin.protocol.scripts import ANY_LAMBDA, ScriptFacts
from tests.helpers import ROOT


def parsed(source):
    return parse_script("res://a.gd", source)


def project_of(**texts):
    return GodotProject({f"res://{name.replace('_', '.')}": text for name, text in texts.items()})


def bracketed(expression, script):
    match expression:
        case syntax.Binary(operator=operator, left=left, right=right):
            return f"({bracketed(left, script)} {operator} {bracketed(right, script)})"
        case syntax.Unary(operator=operator, operand=operand):
            return f"({operator} {bracketed(operand, script)})"
        case syntax.Conditional():
            return "({} if {} else {})".format(*(bracketed(part, script) for part in expression.parts()))
    return script.source_of(expression)


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        ("a + b.c(1).d * -e.f[0]", "(a + (b.c(1).d * (- e.f[0])))"),
        ("not a.b == c && !d", "((not (a.b == c)) and (not d))"),
        ("a not in b or c is not D.E", "((not (a in b)) or (not (c is D.E)))"),
        ("not a is B", "(not (a is B))"),
        ("await a.b + 1", "((await a.b) + 1)"),
        ("a if b else c if d else e", "(a if b else (c if d else e))"),
        ("a + b as int", "((a + b) as int)"),
        ("-2 ** 2 - (a + b).c", "((- (2 ** 2)) - (a + b).c)"),
        ("a %b + %B/%C.d", "((a % b) + %B/%C.d)"),
    ],
)
def test_operators_bind_as_in_godot(source, wanted):
    script = parsed(f"var x = {source}")
    assert bracketed(script.top.variables["x"].value, script) == wanted


@pytest.mark.parametrize(
    "source",
    [
        "var items: Array[ Item ] = []",
        "@onready var map = $%Map",
        'var parts = {"Head" = 60.0, legs = 2}',
        "func f(): master.mover.go(remote)",
        "func f(): var größe = &'é'.length()",
        '@warning_ignore("unused_signal") signal freeing',
        "func f(): if not a: for b in c: if b: d = b",
        "func f():\n\ta(); if b:\n\t\tc()",
        "func f():\n\tmatch a:\n\t\t1: if b: c()\n\t\t[var d, ..] when d: pass\n\t\t{'k': _, 'j'}: pass",
        "func f():\n\tif a:\n\t\tb()\n# out here\n\telse:\n\t\tc()",
        "func f():\r\n\ta = b \\\r\n\t\t# why\r\n\t\t.c()\r\n",
        'func f():\n\ta = "two\nlines"\n"""A comment."""\n',
        "class A:\n\t# Nothing yet.\n\tvar b\n\n\tfunc _init(c := 0x1F, ...d): pass",
        "@abstract class_name A extends Node\n@abstract func f() -> void",
        "@abstract class A:\n\t@abstract func f();",
        "@tool @icon('a.svg') extends Node",
        "@warning_ignore(\n'unused_signal') signal a",
        "func f():\n\t@warning_ignore('integer_division') return 1 / 2",
        "func f():\n\t@warning_ignore('unused_variable') for a in 2:\n\t\tb()",
        "extends Node; var a: int = 1; func f(): a = 2",
        "signal a; enum B {C};",
        "enum State {}",
        "func f(): a(); if b: c()",
        "func f():\n\ta.connect(func(): b({1: 2}); if c: d())",
        "func f():\n\tmatch a:\n\t\tpass",
        'var a = $B/"c d"/E',
    ],
)
def test_what_godot_accepts_is_read(source):
    assert parsed(source).unread == []


def test_an_else_belongs_to_the_last_if_of_its_line():
    script = parsed("func f():\n\tif a: if b:\n\t\tc()\n\telse:\n\t\td()\n")
    conditions = script.statements[-1].conditions()
    assert [(test.text, holds) for test, holds in conditions] == [("if b :", False), ("if a :", True)]


def test_a_body_on_its_headers_line_takes_the_rest_of_the_line():
    script = parsed("func f():\n\tif a: var b: int = 1; if c: d()\n")
    assert [test.text for test, _ in script.statements[-1].conditions()] == ["if c :", "if a :"]


def test_a_pass_among_the_branches_of_a_match_is_no_branch():
    script = parsed("func f():\n\tmatch a:\n\t\t1:\n\t\t\tpass\n\n\t\tpass\n\tpass\n")
    assert [statement.kind for statement in script.statements] == ["match", "case", "pass", "pass"]


def test_conditions_are_the_branches_around_and_the_ways_out_before():
    script = parsed(
        "func f():\n\tif gone: return\n\tif loud: shout()\n\telif far: return\n"
        "\tfor foe in foes:\n\t\tif foe.dead: continue\n\t\tif a: pass\n\t\telif b: hit()\n"
    )
    assert [(test.text, holds) for test, holds in script.statements[-1].conditions()] == [
        ("elif b :", True),
        ("if a :", False),
        ("if foe . dead :", False),
        ("for foe in foes :", True),
        ("if gone :", False),
    ]


def test_an_action_leads_to_the_block_that_runs_when_it_is_pressed():
    source = "func f(event):\n\tif not event.is_action_pressed('talk'): return\n\ttalk()\n"
    assert outline(parsed(source)).functions[0].actions == (("talk", 2),)


def test_a_damaged_script_never_raises_and_keeps_its_other_functions():
    rng = random.Random(1)
    scripts = sorted(ROOT.glob("fixtures/games/**/*.gd"))
    for path in rng.sample(scripts, 60):
        source = path.read_text()
        at = rng.randrange(len(source))
        damaged = (
            source[:at] + rng.choice(["(", ":", "\n\t\t\t", "func ", "]", "$", "\0", "\\"]) + source[at:]
        )
        script = parsed(damaged + "\nfunc last():\n\tpass\n")
        assert "last" in script.top.functions
        assert all(damaged[statement.start :].strip() for statement in script.statements[:-1])


@pytest.mark.parametrize(
    "body",
    [
        "\tx = " + "(" * 3000 + "1" + ")" * 3000,
        "".join(f"{' ' * depth}if a:\n" for depth in range(1, 150)) + " " * 150 + "pass",
    ],
    ids=["brackets", "blocks"],
)
def test_what_nests_too_deeply_is_unread(body):
    script = parsed(f"func f():\n{body}\nfunc g(): pass\n")
    assert len(script.unread) == 1
    assert list(script.top.functions) == ["g"]


def test_a_long_sum_is_read():
    assert len(parsed("func f(): return " + " + ".join(["a"] * 3000)).statements[0].expressions) == 5999


SHOP = """extends "base.gd"
const Purse = preload("purse.gd")
var purse := Purse.new()
var anything = Purse.new()
func buy(gold):
    purse.gold -= gold
    Stats.bag.items[0] = anything.gold
    for purse in []: print(purse)
    greet()
"""


def test_names_lead_to_their_definitions():
    project = project_of(
        project_godot='[autoload]\nStats="*res://stats.tscn"\n',
        stats_tscn='[ext_resource path="stats.gd" id="1"]\n[node name="S"]\nscript = ExtResource("1")\n',
        stats_gd="var bag: Bag\nclass Bag:\n\tvar items\n",
        purse_gd="var gold",
        base_gd="func greet(): pass",
        shop_gd=SHOP,
    )
    names, usages = Names(project), Usages(project)

    def found(name):
        definitions = (
            (usage, names.definition(usage.expression, usage.statement)) for usage in usages.of(name)
        )
        return [
            (usage.access, definition and (definition.owner.script.address[6:], definition.member.line))
            for usage, definition in definitions
        ]

    assert found("gold") == [("write", ("purse.gd", 1)), ("read", ("shop.gd", 5)), ("read", None)]
    assert found("purse") == [("change", ("shop.gd", 3)), ("read", ("shop.gd", 8))]
    assert found("items") == [("change", ("stats.gd", 3))]
    assert found("greet") == [("call", ("base.gd", 1))]


def test_classes_that_extend_each_other_end():
    project = project_of(a_gd="class_name A extends B\nconst C = C", b_gd="class_name B extends A")
    names = Names(project)
    assert [each.name for each in names.family(names.classes["A"])] == ["A", "B"]
    assert names.class_named("C", names.classes["A"]) is None


def test_connections_in_scenes_and_in_code():
    project = project_of(
        door_tscn='[ext_resource path="res://door.gd" id="1"]\n[node name="D" type="Node"]\n'
        '[node name="Lock" type="Node" parent="."]\nscript = ExtResource("1")\n',
        hall_tscn='[ext_resource path="res://door.tscn" id="a"]\n[node name="H" type="Node"]\n'
        'text = "two\n[node name=\\"No\\"]"\n[node name="Door" parent="." instance=ExtResource("a")]\n'
        '[connection signal="pressed" from="Key" to="Door/Lock" method="open" binds= [1, "]"]]\n',
        door_gd='func f():\n\t$T.timeout.connect(shut.bind(1))\n\tconnect("hit", Callable(self, "ring"))\n'
        '\thit.emit("x"); emit_signal("rang")\n',
    )
    assert list(project.resource("res://hall.tscn").nodes) == [".", "Door"]
    (connection,) = scene_connections(project, "res://hall.tscn")
    assert connection[1:] == ("pressed", "Key", "Door/Lock", "open", "res://door.gd")
    script = project.script("res://door.gd")
    in_code = [(each.signal, each.handler.name) for each in code_connections(script)]
    assert in_code == [("timeout", "shut"), ("hit", "ring")]
    assert [name for statement in script.statements for name in emitted_by(statement)] == ["hit", "rang"]


def test_mentions_go_by_uid_and_know_a_part_of_a_path():
    project = project_of(
        a_tres='[gd_resource uid="uid://a"]\n[ext_resource uid="uid://b" path="res://old.tres" id="1"]\n',
        b_tres='[gd_resource uid="uid://b"]\n',
        c_gd='# "res://no"\nvar a = ["uid://a", "res://l_%d.tscn" % n, preload("sub/../b.tres")]',
    )
    mentions = Mentions(pickle.loads(pickle.dumps(project)))
    assert [mention.address for mention in mentions.within("res://a.tres")] == ["res://b.tres"]
    assert [(mention.address[6:], mention.is_part) for mention in mentions.within("res://c.gd")] == [
        ("a.tres", False),
        ("l_%d.tscn", True),
        ("b.tres", False),
    ]


def test_the_writer_is_told_of_input_and_harm():
    project = project_of(
        menu_gd="class_name Menu\nfunc leave(): get_tree().quit()\n"
        "func wire(): b.connect(func(): OS.shell_open(a))\nfunc stay(): print('quit()') # quit()\n",
        pause_gd="extends Menu\nfunc _input(event: InputEvent): return event.keycode in [KEY_TAB, KEY_F1]",
        rock_gd="# Input.\nfunc f(): pass",
    )
    harms = {"leave": "quits", "wire": "opens_link", ANY_LAMBDA: "opens_link"}
    assert script_facts(project) == {
        "res://menu.gd": ScriptFacts(harms=harms),
        "res://pause.gd": ScriptFacts(True, ("Tab",), harms),
    }
