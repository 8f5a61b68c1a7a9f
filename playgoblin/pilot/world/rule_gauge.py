"""Measures how near the game is to meeting or breaking each rule. Coming nearer than ever is novelty."""

import math
from contextlib import suppress
from dataclasses import dataclass, field

from playgoblin.analysis.derived.features import Feature
from playgoblin.config import Config, Expect
from playgoblin.pilot.novelty import Novelty
from playgoblin.protocol.code import key_of
from playgoblin.protocol.events import RuleNeared
from playgoblin.session.session import Session
from playgoblin.variables.distance import Subgoal, subgoals
from playgoblin.variables.expression import Expression
from playgoblin.variables.parsing import ExpressionError
from playgoblin.variables.values import Values

TOP_RANK = 1000
RANKS_A_HALVING = 8
"""A goal's feature rises by so many ranks each time that its distance halves."""


@dataclass(eq=False)
class RuleReading:
    """What this run knows of one rule."""

    rule: Expect
    claim: Expression
    goals: list[Subgoal]
    distances: dict[Subgoal, float] = field(default_factory=dict)
    best: dict[Subgoal, float] = field(default_factory=dict)
    state: str = ""
    """What the claim's variables hold, as text."""
    applies: bool = True
    """Whether its `when` is true."""
    has_changed: bool = False
    has_neared: bool = False
    """Each since the reading before."""
    records: int = 0
    """How often a distance has been less than ever."""
    is_done: bool = False
    """It has been met, or cannot be worked out."""

    @classmethod
    def of(cls, rule: Expect) -> "RuleReading":
        goals = subgoals(rule.when, wanted=True) if rule.when else []
        if not rule.after:
            goals += subgoals(rule.claim, wanted=bool(rule.sometimes))
        return cls(rule, Expression(rule.claim, only_if="" if rule.after else rule.when), goals)


class RuleGauge:
    def __init__(self, game: Session, config: Config, novelty: Novelty) -> None:
        self.readings = [RuleReading.of(rule) for rule in config.variable_rules]
        self.values = Values()
        self._game = game
        self._novelty = novelty
        self._names = list(dict.fromkeys(name for rule in config.variable_rules for name in rule.names))

    def read(self) -> None:
        self.values = self._game.values(self._names)
        for reading in self.readings:
            reading.has_changed = reading.has_neared = False
            if not reading.is_done:
                try:
                    self._measure(reading)
                except ExpressionError:  # The report tells of it.
                    reading.is_done = True

    def note_goal(self, goal: str, distance: float = 0) -> None:
        """Makes a feature of having come so near, and logs it, so that the archive keeps the way there."""
        rank = max(0, TOP_RANK - round(RANKS_A_HALVING * math.log2(1 + distance)))
        if self._novelty.note([Feature("rule", key_of(goal), rank=rank)]):
            self._game.log(RuleNeared(rank), key_of(goal))

    def is_true(self, text: str, before: Values | None = None) -> bool:
        """Whether it is so for some holder, at the last reading."""
        with suppress(ExpressionError):
            return any(outcome.value for outcome in Expression(text).outcomes(self.values, before))
        return False

    def _measure(self, reading: RuleReading) -> None:
        outcomes = list(reading.claim.outcomes(self.values, self.values))
        state = repr([outcome.read for outcome in outcomes])
        reading.has_changed, reading.state = bool(reading.state) and state != reading.state, state
        if reading.rule.after and reading.rule.when:
            reading.applies = self.is_true(reading.rule.when)
        for goal in reading.goals:
            distance, last = goal.distance(self.values), reading.distances.get(goal)
            reading.distances[goal] = distance
            if last is not None and distance < last:
                reading.has_neared = True
            # What is so from the start, before the game has set it up, is no record to beat.
            if distance < reading.best.get(goal, math.inf) and last is not None and distance != last:
                reading.best[goal] = distance
                reading.records += 1
                self.note_goal(goal.words, distance)
        is_met = reading.rule.sometimes and any(outcome.value for outcome in outcomes)
        reading.is_done = bool(is_met and reading.has_neared)
