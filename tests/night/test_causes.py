"""One cause is one finding, and two causes are two. All cases are played in one game."""

import json
import re
import shutil

import pytest

from tests.helpers import GAMES, goblin
from tests.playing import play

LOG = """extends Node
var said := {}
var theme
func note(text):
    _write("E", text)
func _write(level, text):
    if said.has(text):
        return
    said[text] = true
    var line = "[%s] %s" % [level, text]
    push_error(line)
func demand(ok, why = "A check failed"):
    if not ok:
        push_error(why)
func insist(ok):
    assert(ok)
"""

CASES = {
    "a_name_that_two_layers_spell_differently": (
        [["Animation not found", "later"]],
        """
func later():
    var player = AnimationPlayer.new()
    add_child(player)
    player.get_animation(name + "heal"); player.play(name + "heal")
""",
    ),
    "one_statement_that_the_engine_refuses_for_two_nodes": (
        [["already has a parent", "later"]],
        """
func later():
    for title in ["Splat", "Smoke"]:
        var node = Node.new()
        node.name = title
        add_child(node)
        add_child(node)
""",
    ),
    "a_missing_file_and_the_games_own_complaint": (
        [["Cannot open file", "_ready"], ["res://main.tscn", "later"]],
        """
var path := "res://" + "absent.tscn"
var scene
func _ready():
    scene = ResourceLoader.load(path)
func later():
    push_error("Failed to load the resource %s" % path)
    push_error("Nothing is wrong with res://main.tscn")
""",
    ),
    "a_missing_file_and_its_nulls": (
        [["Cannot open file", "_spawn"]],
        """
var foes := {}
func _ready():
    for kind in ["Wolf", "Bat"]:
        _spawn(kind)
func _spawn(kind):
    foes[kind] = null
    var scene = load("res://gone/" + kind + ".tscn")
    foes[kind] = scene.instantiate()
    add_child(foes[kind])
func later():
    _chase()
    _strike()
func _chase():
    foes.Bat.position.x += 1
func _strike():
    for foe in foes.values():
        foe.hide()
""",
    ),
    "a_missing_node_in_a_declaration": (
        [["Node not found", "@implicit_ready"], ["'size'", "other"]],
        """
@onready var bar = get_node("B" + "ar")
var unset
func later():
    show_it()
    other()
    bar.value = 3
func show_it():
    var shown = bar
    shown.show()
func other():
    print(bar, unset.size)
""",
    ),
    "callers_of_an_aborted_function": (
        [["'sword'", "make"]],
        """
var prices := {}
var held
func make():
    var node = Node2D.new()
    node.position.x = prices["sword"]
    return node
func pass_on():
    return make()
func _ready():
    held = pass_on()
    place(held)
    add_child(held)
func place(thing):
    thing.position.y = 2
func later():
    held.hide()
""",
    ),
    "what_an_aborted_function_left_undone": (
        [["index '7'", "_ready"], ["'kings'", "count"]],
        """
var timer
var cards = []
var names = {}
var scores = {}
func _ready():
    print(cards[7])
    timer = Timer.new()
    _fill()
func _fill():
    names["hero"] = "Ann"
func later():
    start()
    greet()
    count()
func start():
    timer.start()
func greet():
    print(names["hero"])
func count():
    print(scores["kings"])
""",
    ),
    "a_function_that_complains_and_gives_up": (
        [["No such item: axe", "find"]],
        """
var items := {}
func find(id):
    if not items.has(id):
        push_error("No such item: %s" % id)
        return null
    return items[id]
func later():
    print(find("axe").weight)
""",
    ),
    "a_load_that_the_game_complains_of_too": (
        [["icon_9.png", "picture"]],
        """
func picture(number):
    var found = load("res://icon_%d.png" % number)
    if found == null:
        Log.note("The picture did not load")
        return null
    return found
func later():
    var icon = picture(9)
    print(icon.get_width())
""",
    ),
    "a_silent_lookup": (
        [["'health'", "one"]],
        """
var hero
func _ready():
    hero = get_tree().get_first_node_in_group("heros")
func later():
    one()
    two()
func one():
    print(hero.health)
func two():
    hero.heal()
""",
    ),
    "two_guards_that_are_missing": (
        [["'health'", "one"], ["'heal'", "two"]],
        """
var target
func aim(at):
    target = at
func later():
    one()
    two()
func one():
    print(target.health)
func two():
    target.heal()
""",
    ),
    "two_faults_in_one_frame": (
        [["Node not found", "later"], ["'hide'", "later"]],
        """
func later():
    var door = get_node("Do" + "or")
    var key = get_node_or_null("Key")
    print(door)
    key.hide()
""",
    ),
    "a_value_that_was_cleared_since": (
        [["Node not found", "_ready"], ["'hide'", "later"]],
        """
var boss
func _ready():
    boss = get_node("Bo" + "ss")
func later():
    boss = Node2D.new()
    boss.free()
    boss = null
    boss.hide()
""",
    ),
    "a_node_that_is_named_on_several_lines": (
        [["Node not found", "one"]],
        """
func later():
    one()
    two()
func one():
    $Gone.hide()
func two():
    $Gone.visible = true
""",
    ),
    "a_value_of_an_autoload": (
        [["theme_3", "_ready"]],
        """
func _ready():
    Log.theme = load("res://theme_%d.tres" % 3)
func later():
    if get_child_count() == 0: print(Log.theme.default_font)
""",
    ),
    "through_a_signal_and_a_wait": (
        [["foe_2", "later"]],
        """
signal made(scene)
func _ready():
    made.connect(_on_made)
func later():
    var scene: PackedScene = load(
        "res://foe_%d.tscn" % 2
    )
    made.emit(scene)
    await get_tree().create_timer(1.0).timeout
    print(scene.get_state())
func _on_made(scene):
    scene.instantiate()
""",
    ),
    "handed_to_a_setter": (
        [["art_5", "_ready"]],
        """
var art
func _ready():
    dress(load("res://art_%d.png" % 5))
func dress(with):
    art = with
func later():
    print(art.get_size())
""",
    ),
    "two_missing_files": (
        [["one_1", "_ready"], ["two_2", "_ready"]],
        """
var one
var two
func _ready():
    one = load("res://one_%d.tres" % 1)
    two = load("res://two_%d.tres" % 2)
func later():
    use_one()
    two.get_size()
func use_one():
    one.get_size()
""",
    ),
    "two_complaints_from_one_loop": (
        [["No roof", "later"], ["The door is stuck", "later"]],
        """
func later():
    for fault in ["No roof", "The door is stuck"]:
        push_error(fault)
""",
    ),
    "one_engine_call_that_logs_three_errors": (
        [["Error constructing", "later"]],
        """
const Part = preload("res://part.gd")
const Whole = preload("res://whole.gd")
func later():
    var whole = Whole.new()
    whole.parts["a"] = Part.new(1)
    whole.duplicate(true)
""",
    ),
    "wrappers": (
        [
            ["The shop is empty", "shop"],
            ["The map is torn", "map"],
            ["A check failed", "bag"],
            ["Assertion", "purse"],
        ],
        """
func later():
    shop()
    map()
    bag()
    purse()
func shop():
    Log.note("The shop is empty")
func map():
    var why = "The map is torn"
    Log.note(why)
func bag():
    Log.demand(1 > 2)
func purse():
    Log.insist(1 > 2)
""",
    ),
    "no_wrapper_whatever_its_name": (
        [["Assertion", "log_error"], ["Too much damage", "assert_hit"]],
        """
var health = 0
func log_error(value):
    assert(value >= 0)
    health = value
func assert_hit(amount):
    if amount > health:
        push_error("Too much damage: %d" % amount)
func later():
    log_error(-1)
    assert_hit(5)
""",
    ),
    "an_exported_file_that_is_missing": (
        [],
        "@export var look: Resource\nfunc later():\n    look.get_width()\n",
    ),
}
ONLINE = """
var request := HTTPRequest.new()
var table
var is_online := true
var rates := {}
func _ready():
    request.request_completed.connect(_on_answer)
    add_child(request)
    request.request("http://127.0.0.1:9/")
    print(rates["offline"])
func _on_answer(result, _code, _headers, body):
    if result != HTTPRequest.RESULT_SUCCESS:
        is_online = false
        Log.note("Pas de classement")
    table = JSON.parse_string(body.get_string_from_utf8())
    print(rates["network"])
func _process(_delta):
    if is_online:
        OS.delay_msec(2)  # The network does not fast-forward.
func later():
    if not is_online:
        push_error("Rien ne va")
    if rates.is_empty():
        push_error("The network of roads has no socket")
    print(table.best)
"""
MAIN = """extends Node
func _ready():
    await get_tree().create_timer(2.0).timeout
    for child in get_children():
        child.later()
"""


def game_of(folder, scripts):
    game = shutil.copytree(GAMES / "nights" / "new-bug", folder / "game")
    parts = {
        "log.gd": LOG,
        "main.gd": MAIN,
        "part.gd": "extends Resource\nfunc _init(_size):\n    pass\n",
        "whole.gd": 'extends Resource\nconst Part = preload("res://part.gd")\n'
        "@export var parts: Dictionary[String, Part] = {}\n",
    }
    for name, text in (
        parts | {f"{name}.gd": f"extends Node\n{text}" for name, text in scripts.items()}
    ).items():
        (game / name).write_text(text)
    files = [
        f'[ext_resource type="Script" path="res://{name}.gd" id="{name}"]' for name in ["main", *scripts]
    ]
    nodes = ['[node name="Main" type="Node"]\nscript = ExtResource("main")']
    for name in scripts:
        nodes.append(f'[node name="{name}" type="Node" parent="."]\nscript = ExtResource("{name}")')
        if "@export var look" in scripts[name]:
            files.append('[ext_resource type="Resource" path="res://look.tres" id="look"]')
            nodes.append('look = ExtResource("look")')
    (game / "main.tscn").write_text("\n".join(["[gd_scene format=3]", *files, *nodes, ""]))
    with (game / "project.godot").open("a") as project:
        project.write('\n[autoload]\nLog="*res://log.gd"\n')
    return game


def findings_of(folder, scripts):
    night = play(game_of(folder, scripts), folder, "--headless", "--fail-on", "high", minutes=0.06, code=1)
    return night.report["findings"]


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    return findings_of(tmp_path_factory.mktemp("causes"), {name: text for name, (_, text) in CASES.items()})


@pytest.mark.parametrize("name", CASES)
def test_each_cause_is_one_finding_at_its_own_line(findings, name):
    in_case = [f for f in findings if f["site"] and f["site"]["file"] == f"res://{name}.gd"]
    told = [(finding["title"], finding["site"]["function"]) for finding in in_case]
    assert len(told) == len(CASES[name][0]), told
    for words, function in CASES[name][0]:
        assert any(words in title and function == place for title, place in told), told
    assert all(finding["confirmed"] for finding in in_case)


def test_the_effects_are_listed_and_give_their_severity(findings):
    (load,) = (finding for finding in findings if "res://gone/" in finding["title"])
    (look,) = (finding for finding in findings if "look.tres" in finding["title"])
    assert load["severity"] == "critical"
    assert len(re.findall(r"\(a_missing_file_and_its_nulls\.gd:\d+\)", load["detail"])) == 4
    assert "get_width" in look["detail"]


def test_only_what_rests_on_a_blocked_call_is_excused(tmp_path):
    findings = [f for f in findings_of(tmp_path, {"online": ONLINE}) if f["type"] == "exception"]
    confirmed = " ".join(finding["title"] for finding in findings if finding["confirmed"])
    excused = " ".join(
        finding["title"] + finding["detail"] for finding in findings if not finding["confirmed"]
    )
    assert sum(finding["confirmed"] for finding in findings) == 3, confirmed
    assert all(words in confirmed for words in ("'offline'", "'network'", "roads"))
    assert all(words in excused for words in ("classement", "Rien ne va", "'best'"))


@pytest.mark.long
def test_an_error_in_a_wrapper_is_replayed_and_verified(tmp_path):
    source = 'var stock = 0\nfunc later():\n    if stock < 1:\n        Log.note("The shop is empty")\n'
    game = game_of(tmp_path, {"shop": source})
    night = play(game, tmp_path, "--headless", minutes=0.06, proof=True, code=3)
    (finding,) = night.confirmed()
    assert finding["site"]["file"] == "res://shop.gd"
    assert finding["replay"]["happened"] == 3
    for stock, result in (("0", "still_there"), ("1", "fixed")):
        (game / "shop.gd").write_text("extends Node\n" + source.replace("= 0", f"= {stock}"))
        assert json.loads(goblin("verify", night.out, "--json").stdout)["findings"][0]["result"] == result
