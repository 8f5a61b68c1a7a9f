"""Writes steps as the source of a pytest test. Whatever the game says gets into it only as a literal."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence

from playgoblin.protocol.saved_start import Destination
from playgoblin.steps import CLICKS, ParsedStep, point_in, unquoted

MAX_CHECKED_VARIABLES = 4
"""More would make the test fail for changes that it is not about."""


def source_of_test(
    name: str, marker: Mapping[str, object], steps: Sequence[ParsedStep], leads_to: Destination
) -> str:
    """`marker` holds the arguments that say how the `goblin` fixture launches the game."""
    words = re.sub(r"\W+", "_", name.lower(), flags=re.ASCII).strip("_") or "recorded_play"
    body = "".join(f"    {line}\n" for line in (*map(_call, steps), *_checks(leads_to)))
    return (
        f"import pytest\n\n\n@pytest.mark.goblin({_arguments([], marker)})\ndef test_{words}(goblin):\n{body}"
    )


def _call(step: ParsedStep) -> str:
    verb, given = step.verb, [_thing(step.what)]
    named: dict[str, object] = {} if step.rest is None else {"rest": step.rest}
    if verb in CLICKS and CLICKS[verb] != "left":
        verb, named = "click", {"button": CLICKS[verb]}
    elif verb == "drag":
        given.append(_thing(step.to))
    elif verb == "hold":
        given = [step.what, step.amount]
    elif verb == "wait":
        given = [step.amount]
    return f"goblin.{verb}({_arguments(given, named)})"


def _thing(words: str) -> object:
    point = point_in(words)
    return tuple(map(round, point)) if point else unquoted(words)


def _checks(leads_to: Destination) -> Iterator[str]:
    yield f"assert goblin.scene == {_literal(leads_to.scene)}"
    for name, variable in list(leads_to.variables.items())[:MAX_CHECKED_VARIABLES]:
        operator = "is" if variable.now is None or isinstance(variable.now, bool) else "=="
        yield f"assert goblin.read({_literal(name)}) {operator} {_literal(variable.now)}"
    if leads_to.texts and not leads_to.variables:
        yield f"assert goblin.shows({_literal(leads_to.texts[0])})"


def _arguments(given: Sequence[object], named: Mapping[str, object]) -> str:
    return ", ".join([*map(_literal, given), *(f"{key}={_literal(value)}" for key, value in named.items())])


def _literal(value: object) -> str:
    if isinstance(value, str) and value.isprintable():
        return json.dumps(value, ensure_ascii=False)  # For its double quotes.
    return repr(int(value) if isinstance(value, float) and value.is_integer() else value)
