"""Puts a rule, and the values that broke it, into a tester's words."""

import re
from collections.abc import Mapping

from playgoblin.analysis.derived.variable_changes import spelled_value
from playgoblin.analysis.derived.words import one_line
from playgoblin.config import Expect
from playgoblin.variables.parsing import BEFORE
from playgoblin.variables.triggers import TriggerWords

MAX_TOLD_VALUES = 4
MAX_VALUE_LETTERS = 60
_DOING = {"click": "clicking", "press": "pressing", "call": "a call of", "enter": "entering"}
_HOLDERS_NUMBER = re.compile(r"^(\w+)#\d+")


def rule_in_words(rule: Expect) -> str:
    """A finding's id is made of this, so its wording must not change."""
    claim = " ".join(rule.claim.split())
    words = (
        f"after {rule.trigger}, {claim}"
        if rule.after
        else f"{'always' if rule.always else 'sometimes'} {claim}"
    )
    if rule.within:
        words += f", within {rule.within:g} s"
    if rule.when:
        words += f", when {' '.join(rule.when.split())}"
    if rule.scene:
        words += f", in {rule.scene}"
    if rule.scenario:
        words += f", under {rule.scenario}"
    return words


def after_trigger(trigger: TriggerWords) -> str:
    return f"After {_DOING[trigger.verb]} {trigger.subject}"


def values_in_words(now: Mapping[str, object], earlier: Mapping[str, object], unchanged: str = "was") -> str:
    """Says what an expression read, such as "Stats.gold went from 100 to 110". What changed comes first."""
    was, shown = _by_plain_name(earlier), _by_plain_name(now)
    changed, others = [], []
    for name, value in shown.items():
        if name in was and _spelled(was[name]) != _spelled(value):
            changed.append(f"{name} went from {_spelled(was[name])} to {_spelled(value)}")
        else:
            others.append((name, _spelled(value)))
    verb = "was" if changed else unchanged
    parts = [*changed, *(f"{name} {verb if name in was else 'was'} {value}" for name, value in others)]
    return ", and ".join(parts[:MAX_TOLD_VALUES])


def _by_plain_name(read: Mapping[str, object]) -> dict[str, object]:
    of_now = {name: value for name, value in read.items() if not name.startswith(f"{BEFORE}(")}
    return {_HOLDERS_NUMBER.sub(r"\1", name): value for name, value in (of_now or read).items()}


def _spelled(value: object) -> str:
    if value is None or isinstance(value, bool | int | float | str):
        return one_line(spelled_value(value), MAX_VALUE_LETTERS)
    return one_line(str(value), MAX_VALUE_LETTERS)
