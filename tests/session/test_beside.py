from playgoblin.protocol.messages import Match
from playgoblin.session.beside import the_one_beside


def at(path, x, y):
    return Match(path, rect=(x, y, 40, 20))


def test_in_a_grid_the_same_row_counts_before_what_is_nearer():
    above, own = at("/Grid/Add", 0, 0), at("/Grid/Add2", 300, 22)
    assert the_one_beside([above, own], [at("/Grid/Name2", 0, 22)]) == own


def test_a_card_has_the_button_within_it_though_another_is_nearer():
    others, own = at("/Shop/Axe/Buy", 0, 0), at("/Shop/Sword/Buy", 0, 200)
    assert the_one_beside([others, own], [at("/Shop/Sword/Name", 0, 30)]) == own


def test_a_row_without_the_button_does_not_get_that_of_another():
    assert the_one_beside([at("/Shop/Axe/Buy", 100, 0)], [at("/Shop/Sword/Name", 0, 22)]) is None


def test_its_own_button_may_be_scrolled_out_of_view():
    own = Match("/Shop/Sword/Buy", scroll=(5, 5, "wheel_down"))
    assert the_one_beside([at("/Shop/Axe/Buy", 0, 0), own], [at("/Shop/Sword/Name", 0, 30)]) == own
