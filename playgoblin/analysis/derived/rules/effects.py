"""Judges `after` and `then`. Wherever something else may explain a missing effect, it does not judge."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from playgoblin.analysis.derived.game_events import is_in_scene
from playgoblin.analysis.derived.rules.firings import ANSWER_S, Firing
from playgoblin.analysis.derived.rules.record import Changes, narrowed
from playgoblin.analysis.derived.rules.ruling import Breach, Ruling
from playgoblin.analysis.derived.rules.telling import after_trigger, values_in_words
from playgoblin.config import Expect
from playgoblin.protocol.events import CLICK_S, Event, Variables
from playgoblin.protocol.run import Run
from playgoblin.variables.expression import Expression, Outcome
from playgoblin.variables.triggers import parse_trigger
from playgoblin.variables.values import Values, holders_in

AT_REST_S = 0.2
"""Variables that have changed, and then stood still for so long, have given their answer."""


class _UndecidedError(Exception):
    """One firing says nothing of the rule. The message says why."""


class _Cursor:
    """The variables at one point of the record."""

    def __init__(self, changes: Changes) -> None:
        self.changes = changes
        self.values = Values()
        self.index = 0

    def go_up_to(self, firing: Firing) -> None:
        while self.index < len(self.changes) and firing.comes_after(self.changes[self.index]):
            self.values.apply(self.changes[self.index].data)
            self.index += 1


class _Window:
    """The time that one firing has for its effect."""

    def __init__(self, claim: Expression, start: _Cursor, chosen: Sequence[Mapping[str, str]]) -> None:
        self.before = start.values
        self.last_change: Event[Variables] | None = None
        self.gone: set[str] = set()
        self._now, self._previous = start.values.copy(), start.values.copy()
        self._claim, self._chosen = claim, chosen
        self._changes, self._index = start.changes, start.index

    def outcomes(self) -> list[Outcome]:
        return self._of_the_chosen(self._claim.outcomes(self._now, self.before))

    def comes_true_by(self, t: float) -> bool:
        """Goes on to that time, and says whether a change on the way made the claim true.

        A change is also held against the state just before it, since a clock or an earlier input may have
        moved the variable since the trigger.
        """
        while self._index < len(self._changes) and (event := self._changes[self._index]).t <= t:
            self._index, self.last_change = self._index + 1, event
            self.gone.update(event.data.gone)
            self._now.apply(event.data)
            for before in (self.before, self._previous):
                outcomes = self._claim.outcomes(self._now, before, holders_in(event.data))
                if any(outcome.value for outcome in self._of_the_chosen(outcomes)):
                    return True
            self._previous.apply(event.data)
        return False

    def _of_the_chosen(self, outcomes: Iterable[Outcome]) -> list[Outcome]:
        return [
            outcome
            for outcome in outcomes
            if any(holders.items() <= outcome.holders.items() for holders in self._chosen)
        ]


class EffectJudge:
    def __init__(self, rule: Expect, run: Run, changes: Changes, until: float) -> None:
        self._rule, self._run, self._until = rule, run, min(until, run.seconds)
        self._trigger = parse_trigger(rule.after)
        self._claim = Expression(rule.then)
        self._condition = Expression(rule.when) if rule.when else None
        self._of_claim = _Cursor(narrowed(changes, self._claim.names))
        self._of_condition = _Cursor(narrowed(changes, self._condition.names) if self._condition else [])

    def judge(self, firings: Sequence[Firing]) -> Ruling:
        ruling = Ruling()
        for firing in firings:
            if self._rule.scene and not is_in_scene(self._run, firing.t, self._rule.scene):
                continue
            if not (chosen := self._chosen(firing)):
                ruling.why_not = ruling.why_not or f"`when` was not true at any “{self._trigger}”"
                continue
            ruling.chances += 1
            try:
                ruling.breach = self._breach(firing, chosen)
            except _UndecidedError as doubt:
                ruling.why_not = f"“{self._trigger}” happened, but {doubt}"
                continue
            if ruling.breach:
                break
            ruling.held, ruling.last_held = ruling.held + 1, ruling.chances
        return ruling

    def _chosen(self, firing: Firing) -> list[Mapping[str, str]]:
        """The holders for which `when` is true, where it chooses among several of the claim's."""
        if self._condition is None:
            return [{}]
        self._of_condition.go_up_to(firing)
        values = self._of_condition.values
        roots = [root for root in self._claim.parsed.free_roots if len(values.holders(root)) > 1]
        return [
            {root: holder for root, holder in outcome.holders.items() if root in roots}
            for outcome in self._condition.outcomes(values)
            if outcome.value
        ]

    def _breach(self, firing: Firing, chosen: Sequence[Mapping[str, str]]) -> Breach | None:
        """None if the rule held."""
        self._of_claim.go_up_to(firing)
        window, end = _Window(self._claim, self._of_claim, chosen), firing.acted_t + self._rule.patience_s
        quiet_until = min(firing.interrupted_t, end)
        if window.comes_true_by(min(firing.acted_t, quiet_until)):
            return None
        # What is true with no change, like `gold <= before(gold)`, holds only if it is still so at the end.
        if not self._claim.parsed.looks_back and any(outcome.value for outcome in window.outcomes()):
            return None
        if window.comes_true_by(quiet_until):
            return None
        outcomes, answer = window.outcomes(), window.last_change
        is_true = any(outcome.value for outcome in outcomes)
        if not is_true and window.comes_true_by(end):
            return None
        self._check_time(firing, end, answer)
        if is_true:
            return None
        self._check_circumstances(firing, end, window, outcomes)
        outcome = outcomes[0]
        told = values_in_words(
            outcome.read, self._claim.read_from(window.before, outcome.holders), "stayed at"
        )
        events: list[Event[Any]] = [firing.event, answer] if answer else [firing.event]
        return Breach(
            told=f"{after_trigger(self._trigger)}, {told}",
            events=events,
            t=firing.acted_t,
            scene=self._run.scene_at(firing.t),
            replayed_until=quiet_until,
            shows_by=end,
        )

    def _check_time(self, firing: Firing, end: float, answer: Event[Variables] | None) -> None:
        """Raises unless the trigger was left alone for long enough."""
        if end > self._until:
            raise _UndecidedError("the record ended before its time was up")
        if firing.interrupted_t >= end:
            return
        if answer:
            has_answered = firing.interrupted_t - answer.t >= AT_REST_S
        else:
            # The pilot cannot wait after what it did not know that it would cause.
            has_answered = self._trigger.verb == "call" and firing.interrupted_t - firing.t >= CLICK_S
        if self._rule.within or not has_answered:
            raise _UndecidedError("another input came before its time was up")

    def _check_circumstances(
        self, firing: Firing, end: float, window: _Window, outcomes: list[Outcome]
    ) -> None:
        """Raises if something besides the trigger may be why the claim is false."""
        if not outcomes:
            raise _UndecidedError("its variables had no value then")
        if firing.may_be_ignored:
            raise _UndecidedError("the game was paused")
        visits = self._run.visits
        loads = visits[
            self._run.visit_at(firing.t) + 1 : bisect_right(visits, end, key=lambda visit: visit.t)
        ]
        # A button often fades out first.
        caused_by = firing.interrupted_t if self._trigger.verb == "click" else firing.acted_t + ANSWER_S
        if len(loads) > 1 or (loads and loads[0].t > caused_by):
            raise _UndecidedError("the scene changed before its time was up")
        holders = (holder for root in self._claim.parsed.free_roots for holder in window.before.holders(root))
        if not (loads or self._trigger.verb == "enter" or window.gone.isdisjoint(holders)):
            raise _UndecidedError("what held its variables went before its time was up")
