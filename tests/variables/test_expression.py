import math

import pytest

from playgoblin.protocol.events import Variables
from playgoblin.variables.expression import Expression
from playgoblin.variables.parsing import ExpressionError
from playgoblin.variables.values import Values

GAME = Variables(
    frame=0,
    came={"Slime": ["Enemy"], "Slime#2": ["Enemy", "Boss"], "Door": []},
    set={
        "Stats": {"gold": 90, "speed": "NaN", "boss_dead": False, "weapon": None},
        "Bag": {"items.size()": 2, "items.key": 1, 'items["Big sword"]': 3, "empty.size()": 0},
        "Party": {"members.size()": 2, "members[0]": "<Hero>", "members[0].hp": 7, "members[1]": None},
        "Slime": {"health": 4},
        "Slime#2": {"health": -1},
        "score": {"": 12},
    },
)


def values_of(text, now=None, before=None):
    return [outcome.value for outcome in Expression(text).outcomes(now or Values(GAME), before)]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("0 <= Stats.gold <= 100", [True]),
        ("Stats.boss_dead == false and Stats.weapon == null", [True]),
        ("score + 1", [13]),
        ("Enemy.health", [4, -1]),
        ("Boss.health", [-1]),
        ("Enemy.health == Enemy.health", [True, True]),
        ("count(Enemy) + count(Door) + count(Ghost)", [3]),
        ("count(Enemy.health > 0)", [1]),
        ("min(Enemy.health)", [-1]),
        ("min(Stats.gold, 5)", [5]),
        ("each(Enemy.health)", [[4, -1]]),
        ("sum(Bag.items)", [4]),
        ("Bag.items", [{"key": 1, "Big sword": 3}]),
        ("Bag.items['key'] + Bag.items['Big sword']", [4]),
        ("'key' in Bag.items and 'gem' not in Bag.items", [True]),
        ("len(Bag.empty) + Party.members.size()", [2]),
        ("Party.members[0].hp", [7]),
        ("Party.members[-1]", [None]),
        ("Stats.weapon == null or Stats.weapon.ammo > 0", [True]),
    ],
)
def test_an_expression_is_worked_out_for_each_holder(text, values):
    assert values_of(text) == values


@pytest.mark.parametrize(
    "text",
    ["Ghost.health > 0", "Stats.glod > 0", "Stats.weapon > 0", "min(Ghost.health)", "1 / (score - 12)"],
)
def test_it_does_not_apply_while_a_variable_is_missing_or_unset(text):
    assert values_of(text) == []


def test_a_number_that_json_lacks_is_a_number():
    assert math.isnan(values_of("Stats.speed")[0])


def test_before_reads_the_earlier_moment_and_says_what_went_in():
    before = Values(GAME)
    now = before.copy()
    now.apply(Variables(frame=1, set={"Stats": {"gold": 110}}, gone=["Slime"], unset={"Bag": ["items.key"]}))
    [outcome] = Expression("Stats.gold < before(Stats.gold)").outcomes(now, before)
    assert outcome.value is False
    assert outcome.read == {"Stats.gold": 110, "before(Stats.gold)": 90}
    assert values_of("before(count(Enemy)) - count(Enemy)", now, before) == [1]
    assert values_of("'key' in Bag.items", now) == [False]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a > 0 && b > 0", "write `and` for `&&`"),
        ("!Stats.dead", "write `not` for `!`"),
        ("Stats.gold = 3", "write `==` for `=`"),
        ("Shop.buy()", "none of the game's code is run"),
        ("__import__('os').system('true')", "none of the game's code is run"),
        ("[x for x in Bag.items]", "cannot have"),
        ("(1).__class__", "cannot have"),
        ("before(a, b)", "one argument"),
        ("1+" * 600 + "1", "1000 characters"),
    ],
)
def test_what_is_no_expression_is_refused_with_its_cause(text, cause):
    with pytest.raises(ExpressionError) as refusal:
        Expression(text)
    assert cause in str(refusal.value)


@pytest.mark.parametrize("text", ["Stats.gold > 'ten'", "9 ** 9 ** 9", "before(score)"])
def test_what_cannot_be_worked_out_says_so(text):
    with pytest.raises(ExpressionError, match="cannot be worked out"):
        values_of(text)
