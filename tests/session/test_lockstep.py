import pytest

from playgoblin.protocol.messages import Pose, State, Steps
from playgoblin.session.lockstep import Hold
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


class BatchingLink(CountingLink):
    """Takes batches, and drops what is left of one after so many steps."""

    supports = frozenset({"step", "steps"})

    def __init__(self, most_steps):
        super().__init__()
        self.most_steps, self.requests = most_steps, 0

    def ask(self, request):
        self.requests += 1
        for step in request.steps[: self.most_steps] if isinstance(request, Steps) else [request]:
            super().ask(step)
        return self.first_state()


@pytest.mark.parametrize(("most_steps", "requests"), [(3, 1), (2, 2), (1, 3)])
def test_holds_in_turn_give_the_same_inputs_wherever_the_writer_stops(most_steps, requests):
    game = Session(link := BatchingLink(most_steps))
    game.hold_in_turn(Hold("AB", 0.1), Hold("A", 0.05), Hold("", 0.1))
    assert link.held == ["AB"] * 6 + ["A"] * 3 + [""] * 6
    assert link.requests == requests
    assert game.held == []


@pytest.mark.parametrize(("first", "second"), [("AQ", "Q"), ("A", "AQ")])
def test_no_press_in_a_batch_gets_round_the_gate(first, second):
    game = Session(link := BatchingLink(2))
    game.gate = lambda inputs: [name for name in inputs if name != "Q"]
    game.hold_in_turn(Hold(first, 0.1), Hold(second, 0.1))
    assert "Q" not in "".join(link.held)
