"""Which names in a rule a Godot project refuses."""

from pathlib import Path

import pytest

from playgoblin.project.godot.holder_classes import HolderClasses
from playgoblin.project.godot.model import GodotProject
from playgoblin.project.godot.outline import first_blocks, outline_of
from playgoblin.project.godot.rule_names import EngineVocabulary, GodotNames
from playgoblin.variables.parsing import parse
from playgoblin.variables.triggers import parse_trigger

FILES = {
    "res://project.godot": '[autoload]\nParty="*res://party.gd"\n[input]\njump={}\n',
    "res://party.gd": "extends Node\nvar gold: int\nvar leader: Hero\nvar heroes: Array[Hero]\nvar bag\n",
    "res://hero.gd": "class_name Hero\nextends Resource\nvar health: int\nfunc heal():\n\thealth += 1\n",
    "res://mage.gd": "class_name Mage\nextends Hero\nvar mana: int\nfunc heal():\n\tmana -= 1\n",
    "res://bat.gd": "enum Mood {\n\tCALM, # At first.\n\tANGRY = 4,\n}\nvar nest: Vector2\nvar bites := 0\n",
    "res://thief.gd": "class_name Thief\nextends Hero\n",
    "res://knight.gd": "class_name Knight\nextends Hero\n",
    "res://boss_door.gd": 'extends Node2D\nvar locked: bool\nfunc _ready():\n\t$A.name = "Slot%d" % 1\n',
    "res://level.tscn": (
        '[gd_scene format=3]\n[ext_resource type="Script" path="res://boss_door.gd" id="1"]\n'
        '[node name="Level" type="Node2D"]\n[node name="Big Gate" type="Node2D" parent="."]\n'
        'script = ExtResource("1")\n[node name="Lamp" type="Node2D" parent="Big Gate"]\n'
    ),
}
ENGINE = EngineVocabulary(
    parents={"Object": "", "Node": "Object", "Node2D": "Node", "Resource": "Object"},
    properties={"Node2D": ["position", "is_visible_in_tree"]},
    keys=["Space"],
)


def names_of(files=FILES):
    return GodotNames(GodotProject(files, {name: Path(name) for name in files}), lambda: ENGINE)


@pytest.mark.parametrize(
    "name",
    [
        *("Party.gold", "Party.leader.health", "Party.leader.mana", "Party.heroes[0].health"),
        *("Party.heroes.size()", "Party.bag.any.thing", "Mage.health", "screen.Gold", "Slot1.visible"),
        *("BossDoor.locked", "BigGate.locked", "BigGate.position.x", "BigGate.Lamp.visible", "Lamp.visible"),
        *("BigGate.is_visible_in_tree()", "Bat.Mood.ANGRY", "Bat.Mood.size()", "Bat.nest.y"),
    ],
)
def test_a_name_that_can_be_read_is_accepted(name):
    assert names_of().why_no_variable(parse(name).names[0]) == ""


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("Party.glod", "no variable `Party.glod`; did you mean `Party.gold`?"),
        ("Prty.gold", "no autoload, node or class `Prty`; did you mean `Party.gold`"),
        ("gold", "did you mean `Party.gold`"),
        ("Hero.gold", "did you mean `Party.gold`"),
        ("Party.heroes[1].helth", "did you mean `Party.heroes[1].health`"),
        ("Hero.position", "no variable `Hero.position`"),
        ("Party.gold.x", "`Party.gold` is of the type int"),
        ("Hero.heal", "is a function"),
        ("Bat.Mood.ANGY", "did you mean `Bat.Mood.ANGRY`"),
        ("Bat.nest.z", "no variable `Bat.nest.z`"),
        ("Bat.bites.x", "has nothing within it"),
    ],
)
def test_a_name_that_the_game_lacks_is_refused_with_the_nearest(name, said):
    assert said in names_of().why_no_variable(parse(name).names[0])


def test_a_game_with_c_sharp_may_have_any_name():
    assert names_of(FILES | {"res://Shop.cs": ""}).why_no_variable(parse("Shop.gold").names[0]) == ""


def test_triggers_are_held_against_the_files():
    names = names_of()
    assert names.why_no_input("jump") == names.why_no_input("space") == ""
    assert "did you mean `jump`" in names.why_no_input("jmp")
    assert names.why_no_scene("level") == ""
    assert "did you mean `level.tscn`" in names.why_no_scene("levl.tscn")
    assert "did you mean `Hero.heal`" in names.why_no_function(parse_trigger("call Hero.hael"))
    assert "write `call Hero.heal`" in names.why_no_function(parse_trigger("call Thief.heal"))


@pytest.mark.parametrize(
    ("call", "scripts"),
    [
        ("Hero.heal", ["hero", "mage"]),
        ("Mage.heal()", ["mage"]),
        ("mage.gd.heal", ["mage"]),
        ("heal", ["hero", "mage"]),
    ],
)
def test_a_call_is_the_first_block_of_the_function_and_of_its_overrides(call, scripts):
    project = GodotProject(FILES)
    code, statements = outline_of(project, "")
    blocks = first_blocks(HolderClasses(project).functions(parse_trigger(f"call {call}")), code)
    assert [statements[block].script.address for block in blocks] == [f"res://{name}.gd" for name in scripts]
