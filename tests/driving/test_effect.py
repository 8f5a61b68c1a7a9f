"""The order in which an effect tells what changed."""

from playgoblin.driving.effect import Fact, Moment, Restlessness, effect_between


def test_a_holders_variable_comes_before_a_deeper_copy_of_it():
    names = ["Save.defaults.goods.wood", "Save.goods.wood", "Tween.loops"]
    before, after = (Moment(t, "camp", 1, {Fact("variable", name): t for name in names}) for t in (1, 2))
    effect = effect_between("click Chop", before, after, Restlessness(), [])
    assert list(effect.variables) == ["Save.goods.wood", "Save.defaults.goods.wood", "Tween.loops"]
