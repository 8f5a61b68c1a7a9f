"""What an input changed, judged against what the game changes by itself."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import cast

from playgoblin.driving.live_run import LoggedError
from playgoblin.driving.moment import MOVED, PICTURE, TURNED, Fact, FactKind, Moment
from playgoblin.driving.restlessness import Restlessness
from playgoblin.session.looking import listed, quoted
from playgoblin.steps import WAITS
from playgoblin.variables.names import SCREEN, Name, is_within, root_of
from playgoblin.variables.scalars import Scalar, decoded

MAX_SHOWN_CHANGES = 12
LARGE_NUMBER = 10_000
"""From here on, six digits would hide a change of a cent."""


@dataclass(frozen=True)
class Effect:
    """What changed during a step. It is false if nothing did."""

    step: str
    t: float
    """The game time at which it ended."""
    seconds: float = 0
    """Of game time, for which the game was watched."""
    scene: str | None = None
    """The one that was loaded, if one was."""
    new_texts: Sequence[str] = ()
    gone_texts: Sequence[str] = ()
    new_buttons: Sequence[str] = ()
    gone_buttons: Sequence[str] = ()
    variables: Mapping[str, tuple[Scalar, Scalar]] = field(default_factory=dict)
    """By name, the value before and after. None stands for one that was not there."""
    came: Sequence[str] = ()
    """The holders of variables that have come, such as `Slime#2`."""
    went: Sequence[str] = ()
    errors: Sequence[LoggedError] = ()
    others: Sequence[str] = ()
    """Such as "the player moved" and "the game paused"."""
    value: object = None
    """What a "read" step has read."""

    def __bool__(self) -> bool:
        return bool(self.changes())

    def __str__(self) -> str:
        if self.step.startswith("read "):
            return f"{self.step}: {self.value!r}"
        nothing = "nothing changed" if self.step.startswith(WAITS) else f"no effect within {self.seconds:g} s"
        return f"{self.step}: {'; '.join(self.changes()) or nothing}"

    def changes(self, most: int = MAX_SHOWN_CHANGES) -> list[str]:
        """Says each kind of change in a few words, with so many examples."""
        buttons = {*self.new_buttons, *self.gone_buttons}
        kinds = {
            "errors": map(str, self.errors),
            "scene": [self.scene] if self.scene is not None else [],
            "new buttons": map(quoted, self.new_buttons),
            "buttons gone": map(quoted, self.gone_buttons),
            "new texts": (quoted(text) for text in self.new_texts if text not in buttons),
            "texts gone": (quoted(text) for text in self.gone_texts if text not in buttons),
            "variables": (
                f"{name} {_short(old)} -> {_short(new)}" for name, (old, new) in self.variables.items()
            ),
            "came": self.came,
            "went": self.went,
        }
        lists = {kind: listed(names, most) for kind, names in kinds.items()}
        return [f"{kind} {names}" for kind, names in lists.items() if names] + list(self.others)


def effect_between(
    step: str,
    before: Moment,
    after: Moment,
    restlessness: Restlessness,
    errors: Sequence[LoggedError],
    rule_names: Sequence[Name] = (),
) -> Effect:
    changed = [fact for fact in after.changed_since(before) if not restlessness.explains(fact, before, after)]

    def only_in(moment: Moment, other: Moment, kind: FactKind) -> list[str]:
        texts = []
        for fact in (fact for fact in changed if fact.kind == kind):
            these, those = _texts(moment, fact), _texts(other, fact)
            texts += [text for text in these if these.count(text) > those.count(text)]
        return list(dict.fromkeys(texts))

    variables = _changed_variables(changed, before, after, rule_names)
    holders = [fact.name for fact in changed if fact.kind == "holder"]
    others = [fact for fact in changed if fact.kind == "other" and fact in after.facts]
    # The player and the view of a new scene have not moved.
    others = [fact for fact in others if fact.name not in (MOVED, TURNED) or _is_in_both(fact, before, after)]
    return Effect(
        step,
        after.t,
        round(after.t - before.t, 2),
        after.scene if (after.scene, after.loads) != (before.scene, before.loads) else None,
        only_in(after, before, "text"),
        only_in(before, after, "text"),
        only_in(after, before, "button"),
        only_in(before, after, "button"),
        variables,
        [holder for holder in holders if Fact("holder", holder) in after.facts],
        [holder for holder in holders if Fact("holder", holder) in before.facts],
        errors,
        [fact.name for fact in others if fact != PICTURE or changed == [PICTURE]],
    )


def _changed_variables(
    changed: Sequence[Fact], before: Moment, after: Moment, rule_names: Sequence[Name]
) -> dict[str, tuple[Scalar, Scalar]]:
    """Puts the most telling first, and leaves out the variables of holders that came or went."""

    def is_of_a_lasting_holder(fact: Fact) -> bool:
        holder = Fact("holder", _parts_of(fact)[0])
        return (holder in before.facts) == (holder in after.facts)

    def rank(fact: Fact) -> tuple[bool, bool, bool, bool, int, int]:
        holder, *keys = _parts_of(fact)
        is_private = "._" in fact.name
        name = root_of(holder) + fact.name.removeprefix(holder)
        is_in_a_rule = any(is_within(name, str(rule_name)) for rule_name in rule_names)
        is_new = not _is_in_both(fact, before, after)
        return not is_in_a_rule, is_new, is_private, holder == SCREEN, places[holder], len(keys)

    variables = [fact for fact in changed if fact.kind == "variable" and is_of_a_lasting_holder(fact)]
    variables = [fact for fact in variables if before.facts.get(fact) != after.facts.get(fact)]
    holders = dict.fromkeys(_parts_of(fact)[0] for fact in variables)
    places = {holder: place for place, holder in enumerate(holders)}
    return {fact.name: (_value(before, fact), _value(after, fact)) for fact in sorted(variables, key=rank)}


def _value(moment: Moment, variable: Fact) -> Scalar:
    return decoded(cast(Scalar, moment.facts.get(variable)))


def _parts_of(variable: Fact) -> list[str]:
    """Splits its name into the holder and the keys."""
    return re.split(r"[.\[]", variable.name)


def _is_in_both(fact: Fact, before: Moment, after: Moment) -> bool:
    return fact in before.facts and fact in after.facts


def _short(value: Scalar) -> str:
    if isinstance(value, float):
        return f"{value:g}" if abs(value) < LARGE_NUMBER else f"{round(value, 2):.15g}"
    return quoted(value) if isinstance(value, str) else str(value)


def _texts(moment: Moment, fact: Fact) -> list[str]:
    texts = moment.facts.get(fact)
    return texts if isinstance(texts, list) else []
