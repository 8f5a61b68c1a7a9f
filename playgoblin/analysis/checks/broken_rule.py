"""A run breaks a rule on the game's variables: an [[expect]] with `always` or `after`."""

from collections.abc import Iterator
from dataclasses import replace

from playgoblin.analysis.checks.base import TAPE_SLACK_S, Check, ReplayPolicy, Sighting, where_it_showed
from playgoblin.analysis.derived.aim import Aim, approach_to
from playgoblin.analysis.derived.rules.judging import rulings
from playgoblin.analysis.derived.rules.ruling import Ruling
from playgoblin.analysis.derived.rules.telling import rule_in_words
from playgoblin.analysis.derived.words import one_line
from playgoblin.config import Config, Expect
from playgoblin.protocol.events import Click
from playgoblin.protocol.run import Run

MAX_TITLE_LETTERS = 160
LIKE_PLAY_SHARE = 0.5
"""Of the changes that led up to the fault. A replay with fewer has not been through the same play."""


def find(run: Run, config: Config) -> Iterator[Sighting]:
    for rule, ruling in rulings(config.variable_rules, run).items():
        if breach := ruling.breach:
            yield Sighting(
                severity=rule.severity,
                title=one_line(breach.told, MAX_TITLE_LETTERS),
                detail=f"That breaks the rule: {rule_in_words(rule)}.{_advice(rule, len(breach.events) > 1)}",
                events=breach.events,
                position=run.position_at(breach.t),
                began=breach.t,
                tested=(breach.replayed_until, breach.shows_by) if rule.after else None,
                scene=breach.scene,
                key=rule_in_words(rule),
                proven=True,
            )


def _advice(rule: Expect, has_changed: bool) -> str:
    if not rule.after or has_changed:
        return ""
    return (
        f" Nothing changed in {rule.patience_s:g} s. If the game may rightly do nothing then, narrow the rule"
        " with `when`. If it takes longer, give `within`."
    )


def _aim(run: Run, sighting: Sighting) -> Aim:
    aim, t, trigger = where_it_showed(run, sighting), sighting.moment, sighting.events[0].data
    if sighting.tested is None:
        return aim
    if isinstance(trigger, Click):
        aim = replace(aim, probe="button", subject=trigger.path)
    approach = approach_to(run, t, sighting.position)
    return replace(
        aim, t=t, approach=approach, tape_end=sighting.tested[0], sure_until=t - TAPE_SLACK_S, is_tested=True
    )


def _why_untested(key: str, faulty: Run, replay: Run, config: Config) -> str:
    """Says why a replay that did not break the rule is no sign of a fix."""
    rules = [rule for rule in config.variable_rules if rule_in_words(rule) == key][:1]
    rule, was, now = (
        rules[0],
        rulings(rules, faulty)[rules[0]],
        rulings(rules, replay).get(rules[0], Ruling()),
    )
    if now.failure:
        return now.failure
    if rule.after and now.chances < was.chances:
        happened = f"only {now.chances} of {was.chances} times" if now.chances else "no more"
        return now.why_not or f"“{rule.trigger}” happened {happened}"
    if not now.held or (rule.after and now.last_held < was.chances):
        return now.why_not or "the rule never applied"
    if now.chances < LIKE_PLAY_SHARE * (was.chances - 1):
        return f"its variables changed {now.chances} times, and {was.chances} times before the fault"
    return ""


CHECK = Check(
    "broken_rule",
    "Rules",
    find,
    is_wanted=lambda config: bool(config.variable_rules),
    replay=ReplayPolicy(aim=_aim, needs_variables=True, why_untested=_why_untested),
)
