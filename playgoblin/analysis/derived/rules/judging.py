"""Holds every rule on variables against one run."""

from collections.abc import Sequence
from functools import cached_property
from weakref import WeakKeyDictionary

from playgoblin.analysis.derived.game_events import (
    LEVEL_START,
    SCREEN_START,
    scenario_name,
    scene_called,
    start_name,
)
from playgoblin.analysis.derived.rules.effects import EffectJudge
from playgoblin.analysis.derived.rules.firings import Firings
from playgoblin.analysis.derived.rules.record import Changes, Wholeness, narrowed
from playgoblin.analysis.derived.rules.ruling import Ruling
from playgoblin.analysis.derived.rules.states import judge_always, judge_sometimes
from playgoblin.config import Expect
from playgoblin.protocol.events import Variables
from playgoblin.protocol.run import Run
from playgoblin.protocol.variable_record import VariableRecord
from playgoblin.variables.names import Name
from playgoblin.variables.parsing import ExpressionError, parse

_KNOWN: WeakKeyDictionary[VariableRecord, dict[Expect, Ruling]] = WeakKeyDictionary()
"""The check, the tally and a replay each ask about the same run."""


def rulings(rules: Sequence[Expect], run: Run) -> dict[Expect, Ruling]:
    """Leaves out the rules that are not about this run."""
    rules = [rule for rule in rules if _is_about(rule, run)]
    known = _KNOWN.setdefault(run.variables, {})
    if unjudged := [rule for rule in rules if rule not in known]:
        judge = _RunJudge(run, unjudged)
        known |= {rule: judge.ruling(rule) for rule in unjudged}
    return {rule: known[rule] for rule in rules}


def _is_about(rule: Expect, run: Run) -> bool:
    start = start_name(run)
    # A scene that the bot began in lacks what the game sets up on the way there.
    if start.startswith(SCREEN_START) or (start.startswith(LEVEL_START) and not rule.scene):
        return False
    if rule.scene and not any(scene_called(rule.scene, visit) for visit in run.visits):
        return False
    return run.records(Variables) and rule.scenario in ("", scenario_name(run))


class _RunJudge:
    def __init__(self, run: Run, rules: Sequence[Expect]) -> None:
        self._run = run
        self._wholeness = Wholeness(run.of(Variables))
        self._changes = narrowed(run.of(Variables), [name for rule in rules for name in rule.names])

    def ruling(self, rule: Expect) -> Ruling:
        unwatched = [name for name in rule.names if not self._wholeness.is_watched(name)]
        if unwatched and _needs_every_frame(rule):
            why = "as in runs from before the rule was written; play again"
            return Ruling(why_not=f"`{unwatched[0]}` was not read at every frame, {why}")
        until, gap = self._wholeness.until(rule.names)
        try:
            ruling = self._judged(rule, until)
        except ExpressionError as error:
            return Ruling(failure=str(error))
        ruling.why_not = gap or ruling.why_not
        return ruling

    def _judged(self, rule: Expect, until: float) -> Ruling:
        changes = narrowed((change for change in self._changes if change.t < until), rule.names)
        if missing := _pooled_in_vain(rule, changes):
            return Ruling(why_not=f"no {missing.root} had `{missing.path}`")
        if trigger := rule.trigger:
            return EffectJudge(rule, self._run, changes, until).judge(self._firings.of(trigger))
        return (judge_always if rule.always else judge_sometimes)(rule, self._run, changes, until)

    @cached_property
    def _firings(self) -> Firings:
        return Firings(self._run)


def _pooled_in_vain(rule: Expect, changes: Changes) -> Name | None:
    """Finds a name that none of its holders ever had. `sum` would make 0 of it, and `all` true."""
    for name in parse(rule.claim).pooled_names:
        of_name = narrowed(changes, [name])
        if name.path and of_name and not any(change.data.set for change in of_name):
            return name
    return None


def _needs_every_frame(rule: Expect) -> bool:
    """Other variables are read now and then, and each holder at a time of its own."""
    texts = [parse(text) for text in (rule.claim, rule.when) if text]
    if rule.after or any(text.looks_back for text in texts):
        return True
    takes_in_several = any(text.pooled_roots for text in texts) or len({name.root for name in rule.names}) > 1
    return bool(rule.always) and takes_in_several
