"""The order in which an effect tells what changed."""

from playgoblin.driving.effect import effect_between
from playgoblin.driving.moment import Fact, Moment
from playgoblin.driving.restlessness import Restlessness
from playgoblin.variables.names import Name


def test_a_holders_variable_comes_before_a_deeper_copy_of_it():
    names = ["Save.defaults.goods.wood", "Save.goods.wood", "Tween.loops"]
    before, after = (Moment(t, "camp", 1, {Fact("variable", name): t for name in names}) for t in (1, 2))
    effect = effect_between("click Chop", before, after, Restlessness(), [])
    assert list(effect.variables) == ["Save.goods.wood", "Save.defaults.goods.wood", "Tween.loops"]


def test_the_variables_of_a_rule_come_first():
    names = ["Card.target.x", "Card#2.is_held", "Score._points"]
    before, after = (Moment(t, "desk", 1, {Fact("variable", name): t for name in names}) for t in (1, 2))
    in_rules = [Name("Score", "_points"), Name("Card", "is_held")]
    effect = effect_between("wait 1", before, after, Restlessness(), [], in_rules)
    assert list(effect.variables) == ["Card#2.is_held", "Score._points", "Card.target.x"]
