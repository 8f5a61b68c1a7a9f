import pytest

from playgoblin.protocol.messages import State
from playgoblin.session.session import Session


class CountingLink:
    """A game that notes what is held in each frame."""

    supports = frozenset({"step"})

    def __init__(self):
        self.held = []

    def first_state(self):
        return State(len(self.held), len(self.held) / 60)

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
