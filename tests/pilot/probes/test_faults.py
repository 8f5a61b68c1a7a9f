"""Each probe finds its fault, repeats it by tape and by steering, and sees it gone from a mended game."""

import math

import pytest

from playgoblin import analyze
from playgoblin.config import Config
from playgoblin.pilot.memory import Memory
from playgoblin.pilot.world.rescue import LostError, Rescue
from playgoblin.pilot.world.world import World
from playgoblin.protocol.messages import Follow
from playgoblin.session.session import Session
from tests.pilot.toy import SCREENS, Toy, played

PLANTED_AT = (11, 9)
FAULTS = [
    ("pit", "trapped", "escape"),
    ("hole", "out_of_world", "hole"),
    ("gap", "out_of_world", "edge"),
    ("throws", "exception", "wait"),
    ("dead button", "dead_button", "button"),
    ("dead key", "dead_input", "controls"),
]


@pytest.mark.parametrize(("fault", "kind", "probe"), FAULTS)
def test_a_fault_is_found_replayed_and_seen_gone(case_in, replay, monkeypatch, fault, kind, probe):
    if fault == "throws":  # An error just after a click in the shop beside it is put down to that.
        monkeypatch.setattr("tests.pilot.toy.SHOP_REACH_M", 0)
    flat = fault == "gap"
    finding, case = case_in(Toy(fault, flat=flat), kind)
    assert finding.confirmed
    assert case.errand.aim.probe in (probe, "fall" if fault == "hole" else "")
    if fault in ("pit", "hole"):
        assert math.dist(finding.position[::2], PLANTED_AT) < 2.5
    for by_tape in (True, False):
        assert replay(case, Toy(fault, flat=flat), by_tape=by_tape) == "still there"
        assert replay(case, Toy(flat=flat), by_tape=by_tape) == "gone"


@pytest.mark.parametrize("flat", [False, True])
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_healthy_game_gives_no_finding(run_of, flat, seed):
    analysis = analyze([run_of(played(Toy(flat=flat), 200, seed))])
    assert analysis.findings == []
    assert analysis.unplayed is None


def test_a_place_that_cannot_be_got_to_is_not_reached(case_in, replay):
    _, case = case_in(Toy("throws"), "exception")
    walled = Toy()
    walled.move = lambda: None
    assert replay(case, walled, by_tape=True) == "not reached"


def test_a_trapped_player_is_brought_back_by_a_restart_button_on_screen(monkeypatch):
    monkeypatch.setattr("tests.pilot.toy.OTHERS", {})
    toy = Toy("pit", screen="play")
    rescue = World(game := Session(toy, 60), Config(), 1, Memory()).get(Rescue)
    game.follow(Follow("/Hero", True, False))
    with pytest.raises(LostError):
        rescue.bring_back("trapped")
    monkeypatch.setitem(SCREENS, "play", {"Restart": "restart"})
    game.wait(0.1)
    rescue.bring_back("trapped")
    assert toy.clicks == ["Restart"]


class StaysPaused(Toy):
    """One of its pause menu's buttons forgets to unpause. Restart then waits for a fade that never runs."""

    is_left_paused = False

    def go(self, screen):
        if self.screen == "pause" and self.clicks[-1] in self.faults:
            self.is_left_paused = True
            screen = "pause" if screen == "restart" else screen
        super().go(screen)

    def press(self, name):
        if not (self.is_left_paused and name == "key:E"):
            super().press(name)

    def first_state(self):
        state = super().first_state()
        state.paused |= self.is_left_paused
        return state


@pytest.mark.parametrize("label", ["Resume", "Restart"])
def test_a_button_that_leaves_the_game_paused_is_found_replayed_and_seen_gone(case_in, replay, label):
    finding, case = case_in(StaysPaused(label), "softlock")
    assert finding.title == f"“{label}” leaves the game paused in {finding.scene}"
    assert finding.confirmed
    assert replay(case, StaysPaused(label), by_tape=True) == "still there"
    assert replay(case, StaysPaused(), by_tape=True) == "gone"
