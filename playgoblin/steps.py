"""The steps that settings and agents write, such as "click Start"."""

import re

PRESS_S = 0.1
"""How long a step holds what it clicks or presses."""


def parse_step(step: str) -> tuple[str, str, float]:
    """A start step's verb, its button or keys, and its seconds."""
    seconds = r"(?P<seconds>\d{1,4}(?:\.\d+)?)"
    for form in ("(click) (.+)", "(press) (.+)", f"(hold) (.+) {seconds}", f"(wait) (){seconds}"):
        if match := re.fullmatch(form, step.strip()):
            return match[1], match[2], float(match.groupdict().get("seconds", PRESS_S))
    raise ValueError(f'{step!r} is not like "click Start", "press Enter", "hold D+Space 1.5" or "wait 2"')
