from itertools import pairwise

from playgoblin.protocol.events import Input
from tests.pilot.toy import Toy, played


def test_menus_are_tried_before_the_one_that_leads_into_play():
    clicks = played(Toy(), 30).clicks
    assert clicks[:2] == ["Options", "Sound"]
    assert clicks.index("Start") > clicks.index("Back")


def test_every_fourth_run_goes_into_play_first():
    assert played(Toy(), 5, seed=3).clicks[0] == "Start"


def test_a_run_from_a_save_continues_it_before_it_tries_what_may_throw_it_away():
    for seed in range(1, 5):
        assert played(Toy(screen="saved title"), 5, seed, has_a_save=True).clicks[0] == "Continue"
    assert played(Toy(screen="saved title"), 5).clicks[0] == "Give up"


def test_every_other_run_clicks_twice_on_what_leads_on(run_of):
    def shortest_gap(seed):
        presses = [
            given.t
            for given in run_of(played(Toy(), 12, seed)).of(Input)
            if given.data.hold == ["mouse:left"]
        ]
        return min(later - earlier for earlier, later in pairwise(presses))

    assert shortest_gap(2) < 0.2 < shortest_gap(1)
