"""Which getters the writer is told that it may run."""

import pytest

from playgoblin.project.godot.model import GodotProject
from playgoblin.project.godot.script_facts import script_facts
from playgoblin.protocol.scripts import GetterNeeds

HERO = """class_name Hero
const MAX := 9
static var born := 0
static var rank: int:
\tget: return randi()
var hp := 1
var stats
var bag := []
var value:
\tget:
\t\t{body}
func half():
\treturn hp * 0.5
func hurt():
\thp -= 1
func forever():
\treturn forever()
"""
SETTINGS = '[autoload]\nStats="*res://stats.gd"\n'


def facts_of(body, **more):
    texts = {"res://hero.gd": HERO.format(body=body), "res://project.godot": SETTINGS}
    return script_facts(GodotProject(texts | {f"res://{name}.gd": text for name, text in more.items()}))


@pytest.mark.parametrize(
    ("body", "needs"),
    [
        ("return value", GetterNeeds()),
        ("return Vector2.ZERO if hp <= Hero.born else Vector2(PI, 1)", GetterNeeds(("hp",))),
        ("return clampi(self.hp, 0, MAX)", GetterNeeds(("hp", "MAX"))),
        ('return stats.bonus["big luck"][0]', GetterNeeds(('stats.bonus["big luck"][0]',))),
        ("return Stats.gold % 2", GetterNeeds(("/Stats.gold",))),
        ("return hp / float(stats.most)", GetterNeeds(("hp",), divides_by=("stats.most",))),
        ("return bag.is_empty()", GetterNeeds(calls_on=("bag",))),
        ("var twice = half() * 4\n\t\treturn twice", GetterNeeds(("hp",))),
    ],
)
def test_a_harmless_getter_lists_what_it_needs(body, needs):
    assert facts_of(body)["res://hero.gd"].getters[""]["value"] == needs


@pytest.mark.parametrize(
    "body",
    [
        "hp += 1\n\t\treturn hp",
        "print(hp)\n\t\treturn hp",
        "return hurt()",
        "return forever()",
        "return randi()",
        "return Hero.rank",
        "return Time.get_ticks_msec()",
        "return bag.pop_back()",
        "return bag[hp]",
        "return str(stats)",
        'return "%s" % stats',
        "return $Sprite.visible",
        "return 1 / (hp - 1)",
        "var other = stats\n\t\treturn other.hp",
        "while hp: pass",
    ],
)
def test_any_other_getter_may_do_harm(body):
    assert facts_of(body)["res://hero.gd"].getters[""]["value"] is None


def test_a_subclass_can_make_an_inherited_getter_harmful():
    facts = facts_of("return half()", knight="extends Hero\nfunc half():\n\treturn randf()\n")
    assert facts["res://hero.gd"].getters[""]["value"] is not None
    assert facts["res://knight.gd"].getters[""]["value"] is None
