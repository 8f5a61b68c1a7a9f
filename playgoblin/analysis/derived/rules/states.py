"""Judges `always` and `sometimes`, which are about each state that the game is in."""

import math
from bisect import bisect_right
from collections.abc import Collection, Iterator
from typing import NamedTuple

from playgoblin.analysis.derived.game_events import event_from, is_in_scene
from playgoblin.analysis.derived.rules.firings import TWO_FRAMES_S
from playgoblin.analysis.derived.rules.record import Changes
from playgoblin.analysis.derived.rules.ruling import Breach, Ruling
from playgoblin.analysis.derived.rules.telling import values_in_words
from playgoblin.config import Expect
from playgoblin.protocol.events import Event, Variables
from playgoblin.protocol.run import Run
from playgoblin.variables.distance import subgoals
from playgoblin.variables.expression import Expression, Outcome
from playgoblin.variables.values import Values, holders_in

SET_UP_S = 0.5
"""A scene or a holder that has just come has so long to give its variables their values."""
BLANKS: tuple[object, ...] = (0, -1, "", None, [], {})
"""What variables hold before the game has set them."""


class _Moment(NamedTuple):
    t: float
    event: Event[Variables] | None
    """None for a second look, once something has had time to set itself up."""
    holders: Collection[str] | None
    """Those to look at, or None for all."""


class _States:
    """Goes through the states of a run, and works the rule out wherever it may have changed."""

    def __init__(self, rule: Expect, run: Run, changes: Changes, until: float) -> None:
        self.now, self.previous = Values(), Values()
        self.claim = Expression(rule.claim, only_if=rule.when)
        self._rule, self._run, self._changes, self._until = rule, run, changes, min(until, run.seconds)
        self._came_t: dict[str, float] = {}
        self._has_been_otherwise: set[tuple[str, ...]] = set()

    def each(self) -> Iterator[tuple[_Moment, list[Outcome]]]:
        for moment in self._moments():
            if moment.event:
                self.now.apply(moment.event.data)
                self._came_t |= dict.fromkeys(moment.event.data.came, moment.t)
            if not self._rule.scene or is_in_scene(self._run, moment.t, self._rule.scene):
                yield moment, list(self.claim.outcomes(self.now, self.previous, moment.holders))
            if moment.event:
                self.previous.apply(moment.event.data)

    def is_being_set_up(self, outcome: Outcome, t: float) -> bool:
        loaded_t = self._run.visits[self._run.visit_at(t)].t
        return t < max([loaded_t, *(self._came_t[holder] for holder in outcome.holders.values())]) + SET_UP_S

    def is_catching_up(self, outcome: Outcome, t: float) -> bool:
        """Whether one holder only follows another a frame late, as a label does that shows the score."""
        if self.claim.parsed.looks_back or len({name.root for name in self.claim.names}) < 2:
            return False
        if t + TWO_FRAMES_S > self._until:
            return True
        first, last = (
            bisect_right(self._changes, end, key=lambda event: event.t) for end in (t, t + TWO_FRAMES_S)
        )
        for follower in outcome.holders.values():
            values = self.now.copy()
            for event in self._changes[first:last]:
                values.apply(_part_of(event.data, follower))
                again = self.claim.outcomes(values, None, [follower])
                if all(other.value for other in again if other.holders == outcome.holders):
                    return True
        return False

    def note_otherwise(self, outcome: Outcome) -> None:
        """Notes that these holders have been on the usual side of the rule, and so are set up."""
        self._has_been_otherwise.add(tuple(outcome.holders.values()))

    def may_be_unset(self, outcome: Outcome) -> bool:
        """Whether it may only be so because play has not begun, like `lives > 0` on a title screen."""
        if self._rule.when or self._rule.scene or tuple(outcome.holders.values()) in self._has_been_otherwise:
            return False
        return any(value in BLANKS for value in outcome.read.values())

    def _moments(self) -> list[_Moment]:
        moments = [_Moment(event.t, event, holders_in(event.data)) for event in self._changes]
        if not self.claim.parsed.looks_back:
            moments += [_Moment(visit.t + SET_UP_S, None, None) for visit in self._run.visits]
            comings = (event for event in self._changes if event.data.came)
            moments += [_Moment(event.t + SET_UP_S, None, event.data.came) for event in comings]
        return sorted((moment for moment in moments if moment.t <= self._until), key=lambda moment: moment.t)


def _part_of(change: Variables, holder: str) -> Variables:
    if holder in change.gone:
        return Variables(change.frame, gone=[holder])
    unset, values = change.unset.get(holder, []), change.set.get(holder, {})
    return Variables(change.frame, unset={holder: unset}, set={holder: values})


def judge_always(rule: Expect, run: Run, changes: Changes, until: float) -> Ruling:
    states, ruling = _States(rule, run, changes, until), Ruling()
    for moment, outcomes in states.each():
        if moment.event and outcomes:
            ruling.chances += 1
        for outcome in outcomes:
            if outcome.value:
                states.note_otherwise(outcome)
            elif states.may_be_unset(outcome):
                told = values_in_words(outcome.read, {})
                ruling.why_not = f"it was false from the start, as before a game is set up: {told}"
            elif not (states.is_being_set_up(outcome, moment.t) or states.is_catching_up(outcome, moment.t)):
                ruling.breach = _breach(run, states, moment, outcome)
                return ruling
        if any(outcome.value for outcome in outcomes):
            ruling.held, ruling.last_held = ruling.held + 1, ruling.chances
    return ruling


def judge_sometimes(rule: Expect, run: Run, changes: Changes, until: float) -> Ruling:
    states, ruling, goals = _States(rule, run, changes, until), Ruling(), subgoals(rule.claim, wanted=True)
    for _, outcomes in states.each():
        for outcome in outcomes:
            if not outcome.value:
                states.note_otherwise(outcome)
            elif not states.may_be_unset(outcome):
                return Ruling(chances=1, held=1)
        if len(outcomes) == 1 and not outcomes[0].value:
            distance = sum(goal.distance(states.now) for goal in goals)
            if distance < (ruling.nearest[0] if ruling.nearest else math.inf):
                ruling.nearest = distance, values_in_words(outcomes[0].read, {})
        ruling.chances += len(outcomes)
    return ruling


def _breach(run: Run, states: _States, moment: _Moment, outcome: Outcome) -> Breach:
    earlier = states.claim.read_from(states.previous, outcome.holders)
    return Breach(
        told=values_in_words(outcome.read, earlier),
        events=[moment.event or event_from(run, moment.t)],
        t=moment.t,
        scene=run.scene_at(moment.t),
        replayed_until=moment.t,
        shows_by=moment.t,
    )
