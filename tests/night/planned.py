"""A night's plan for a game that is never launched, to see what the sources of starts deal."""

from pathlib import Path

from playgoblin.config import Config
from playgoblin.engines.launch import RunPlan
from playgoblin.engines.playable import Playable
from playgoblin.engines.target import GameTarget
from playgoblin.night.planning import NightPlan
from playgoblin.night.starts.dealer import Dealer


def night_plan(archive, *, seconds=100, levels=(), scratch=Path("no-such-folder"), **fields):
    game = Playable(engine="toy", program="", name="Toy", source=scratch, scratch=scratch, levels=levels)
    like = RunPlan(game, scratch / "runs" / "night-s1", Config(), "none", seconds=seconds)
    target = GameTarget("toy", scratch, "")
    return NightPlan(
        target=target, like=like, seeds=range(1, 99), archive=archive, last_report=scratch, **fields
    )


def first_wave(archive, runs, seconds):
    """The start of each run."""
    hands = Dealer(night_plan(archive, seconds=seconds), None).deal(range(1, runs + 1))
    return [hand.starts[0] for hand in hands]
