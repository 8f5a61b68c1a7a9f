import pytest

from playgoblin.protocol.messages import Pose, State
from playgoblin.session.session import Session


class CountingLink:
    """A game that notes what is held in each frame."""

    supports = frozenset({"step"})

    def __init__(self, player=None):
        self.held, self.player = [], player

    def first_state(self):
        return State(len(self.held), len(self.held) / 60, player=self.player)

    def ask(self, step):
        self.held += ["".join(step.hold)] * step.frames
        return self.first_state()


def test_a_reaction_time_delays_moves_and_drops_none():
    game = Session(link := CountingLink(), 60)
    for key in "ABCD":
        with game.reacting_after(0.2):
            game.hold([key], 0.1)
    game.hold(["E"], 0.1)
    assert link.held == [""] * 12 + ["A"] * 6 + ["B"] * 6 + ["E"] * 6


def test_a_writer_whose_clock_stands_still_ends_the_run():
    link = CountingLink()
    link.ask = lambda step: link.first_state()
    game = Session(link, 60)
    with pytest.raises(RuntimeError, match="clock stands still"):
        while True:
            game.wait(1)


def frames_observed(link, play):
    game, frames = Session(link), []
    game.observers.append(lambda: frames.append(game.state.frame))
    play(game)
    return frames


def test_a_hold_stops_at_each_logged_position_only_where_there_is_a_player():
    assert frames_observed(CountingLink(), lambda game: game.wait(1.5)) == [60, 90]
    assert frames_observed(CountingLink(Pose((0, 0, 0))), lambda game: game.wait(0.6)) == [15, 30, 36]


def test_steps_on_a_beat_fall_in_with_the_logged_positions():
    def play(game):
        game.wait(2 / 60)
        for _ in range(200):
            game.hold_to_the_beat(["A"], 5 / 60)

    assert frames_observed(CountingLink(Pose((0, 0, 0))), play) == [2, *range(5, 1001, 5)]
