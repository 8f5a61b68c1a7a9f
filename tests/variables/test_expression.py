import math
import random
from contextlib import suppress

import pytest

from playgoblin.protocol.events import Variables
from playgoblin.variables.distance import subgoals
from playgoblin.variables.expression import Expression
from playgoblin.variables.names import Name, keys_of
from playgoblin.variables.parsing import ExpressionError
from playgoblin.variables.values import Values, holders_in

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
        ("Party.members.length", [2]),
        ("0.1 + 0.2 + Stats.gold == 90.3 and Stats.gold <= 89.99999", [True]),
        ("Party.members[-1]", [None]),
        ("Bag.items.has('key') and not Bag.items.includes('gem')", [True]),
        ("[Bag.empty.is_empty(), Bag.items.is_empty()]", [[True, False]]),
        ("50_000_000.0 - 0.01 < 50_000_000.0 and 5000.10009765625 == 5000.1", [True]),
        ("1e30 * 0.1 * 3 == 3e29 and 1e999 > 5.0", [True]),
        ("[round(2.5), round(-0.5), round(2.4), round(0.125, 2), round(2**60)]", [[3, -1, 2, 0.13, 2**60]]),
        ("[Bag.items.get('key', 0), Bag.items.get('gem', 0), Bag.items.get('gem')]", [[1, 0, None]]),
        ("Bag.items.get('pouch', {}).get('gem', Stats.gold)", [90]),
        ("Bag.empty.get('gem', 0)", [0]),
        ("Bag.items.get('gem', Enemy.health)", [4, -1]),
        ("Bag.items.get('Slime#2', 0)  # A comment, on Slime #2.", [0]),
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


def test_get_counts_from_before_a_key_is_there():
    empty = {"stock.size()": 0, "stock.is_dictionary()": True, "unset": None, "unread.size()": 99}
    before = Values(Variables(frame=0, set={"Save": empty}))
    now = before.copy()
    now.apply(Variables(frame=1, set={"Save": {"stock.size()": 1, "stock.wood": 3}}))
    wood = "Save.stock.get('wood', 0)"
    [outcome] = Expression(f"{wood} - before({wood})").outcomes(now, before)
    assert outcome.value == 3
    assert outcome.read == {wood: 3, f"before({wood})": 0}
    assert [goal.distance(before) for goal in subgoals(f"{wood} >= 5", wanted=True)] == [6]
    assert values_of("Save.unset.get('wood', 0)", now) == []
    assert values_of("Save.unread.get('wood', 0)", now) == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a > 0 && b > 0", "write `and` for `&&`"),
        ("!Stats.dead", "write `not` for `!`"),
        ("Stats.gold = 3", "write `==` for `=`"),
        ("Stats.gold\u00a0> 3", "it has a no-break space"),
        ("Stats.name == “Ada”", "it has a left double quotation mark"),
        ("Stats.cry == 'Go!' and", "it is written as in Python"),
        ("Shop.buy()", "none of the game's code is run"),
        ("__import__('os').system('true')", "none of the game's code is run"),
        ("[x for x in Bag.items]", "cannot have"),
        ("(1).__class__", "cannot have"),
        ("Slime#2.health > 0", "cannot name Slime#2"),
        ("'a' in Bag.items and Slime#2.health > 0 and 'b' in Bag.items", "cannot name Slime#2"),
        ("before(a, b)", "one argument"),
        ("1+" * 600 + "1", "1000 characters"),
    ],
)
def test_what_is_no_expression_is_refused_with_its_cause(text, cause):
    with pytest.raises(ExpressionError) as refusal:
        Expression(text)
    assert cause in str(refusal.value)


@pytest.mark.parametrize("text", ["Stats.gold > 'ten'", "9 ** 9 ** 9", "before(score)", "score.get(1)"])
def test_what_cannot_be_worked_out_says_so(text):
    with pytest.raises(ExpressionError, match="cannot be worked out"):
        values_of(text)


def test_a_class_shares_its_static_variables_and_is_not_counted():
    now = Values(GAME, Variables(frame=1, came={"Slime#0": ["class"]}, set={"Slime#0": {"MOST": 3}}))
    assert values_of("Slime.health <= Slime.MOST", now) == [False, True]
    assert values_of("count(Slime)", now) == [2]
    now.apply(Variables(frame=2, gone=["Slime", "Slime#2"]))
    assert values_of("Slime.MOST + count(Slime)", now) == [3]


@pytest.mark.parametrize(
    ("text", "wanted", "distances"),
    [
        ("0 <= Stats.gold <= 100", False, [91, 11]),
        ("Stats.gold >= 100 and Stats.boss_dead", True, [11, 1]),
        ("not (Stats.gold < 50 or Ghost.health > 0)", False, [41, math.inf]),
        ("any(Enemy.health > 9)", True, [6]),
        ("Enemy.health <= 0", True, [0]),
        ("Stats.gold > before(Stats.gold)", True, []),
    ],
)
def test_each_comparison_has_its_own_distance(text, wanted, distances):
    assert [goal.distance(Values(GAME)) for goal in subgoals(text, wanted=wanted)] == distances


def random_change(rng, values, frame):
    gone = [holder for holder in values.held if rng.random() < 0.1]
    kept = [holder for holder in values.held if holder not in gone]
    came = {f"{rng.choice(['Slime', 'Bat', 'Door'])}#{frame}": ["Thing"] for _ in range(rng.randrange(2))}
    changed = [*came, *rng.sample(kept, min(len(kept), 2))]
    return Variables(frame, gone, came, set={holder: {"x": rng.randrange(5)} for holder in changed})


@pytest.mark.parametrize("text", ["Slime.x > Bat.x", "Thing.x < sum(Door.x)", "count(Bat) > Slime.x"])
def test_working_out_only_what_changed_misses_no_change(text):
    rng, values, expression = random.Random(text), Values(), Expression(text)

    def by_holders(changed=None):
        return {
            tuple(each.holders.values()): each.value for each in expression.outcomes(values, None, changed)
        }

    for frame in range(100):
        was, change = by_holders(), random_change(rng, values, frame)
        values.apply(change)
        news = by_holders().items() - was.items()
        assert news <= by_holders(holders_in(change)).items()


@pytest.mark.parametrize("seed", range(5))
def test_any_keys_survive_spelling_and_parsing(seed):
    rng = random.Random(seed)
    for _ in range(50):
        texts = ("".join(rng.choices('ab1 ."[]\\é#', k=rng.randrange(4))) for _ in range(3))
        keys = [rng.choice([text, rng.randrange(9)]) for text in texts]
        name = Name("Bag").within(keys[0]).within(keys[1]).within(keys[2])
        assert keys_of(name.path) == keys
        assert Expression(str(name)).names == [name]
        assert values_of(str(name), Values(Variables(0, set={"Bag": {name.path: 7}}))) == [7]


@pytest.mark.parametrize("seed", range(5))
def test_any_text_is_worked_out_or_refused(seed):
    rng = random.Random(seed)
    words = ["Stats.gold", "Enemy.health", "Bag.items", "Stats.weapon", "Stats.speed"]
    words += ["0", "2.5", "'a'", "null", "[1]", "1e308"]
    joins = ["+", "-", "*", "/", "%", "**", "<", "<=", "==", "in", "and", "or"]

    def text(depth):
        if depth == 0:
            return rng.choice(words)
        function = rng.choice(["", "", "not ", "abs", "int", "round", "len", "sum", "max", "count", "before"])
        return f"{function}({text(depth - 1)} {rng.choice(joins)} {text(rng.randrange(depth))})"

    for _ in range(200):
        with suppress(ExpressionError):
            assert len(values_of(text(3), before=Values(GAME))) <= 2


def test_a_collection_of_which_only_the_size_is_known_is_not_empty():
    values = Values(Variables(frame=0, set={"Map": {"cells.size()": 50_000}}))
    assert values_of("Map.cells.size()", values) == [50_000]
    assert values_of("len(Map.cells)", values) == []
    assert values_of("6 in Map.cells", values) == []
    assert values_of("sum(Map.cells)", values) == []
