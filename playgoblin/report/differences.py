"""What every form of the report says of the differences from the old build."""

import re
from dataclasses import dataclass

from playgoblin.analysis.derived.words import duration, plural
from playgoblin.analysis.findings.differences import HowCompared
from playgoblin.protocol.differences import Difference, Surprise

SURPRISE_WORDS: dict[Surprise, str] = {
    "reversed": "reversed",
    "vanished": "vanished",
    "far": "indirect",
    "near": "changed",
    "plain": "as edited",
}
MAX_LINES_NAMED = 10

_CODE = re.compile(r"`([^`]+)`")


@dataclass(frozen=True)
class DifferencesTold:
    headline: str
    listed: list[Difference]
    notes: list[str]
    """What the comparison leaves open."""
    extent: str
    """How much play was compared."""

    @classmethod
    def of(cls, differences: list[Difference] | None, how: HowCompared | None) -> "DifferencesTold | None":
        """None where there was no old build."""
        if how is None:
            return None
        extent = f"Both builds played {plural(how.tapes, 'tape')}, for {duration(how.seconds)}."
        return cls(_headline(differences, how), differences or [], _notes(how), extent if how.tapes else "")


def cause_in_words(difference: Difference) -> str:
    """Such as shop.gd:41, as an editor or a terminal opens it from the game's folder."""
    if (cause := difference.cause) is None:
        return ""
    file = _in_the_project(cause.file)
    return f"{file}:{cause.line}" if cause.line else file


def steps_in_words(difference: Difference) -> str:
    return "".join(f"{step}. " for step in difference.steps).rstrip()


def prose_and_code(sentence: str) -> list[str]:
    """Splits a sentence at its backticks. Every second part is a name from the game's code."""
    return _CODE.split(sentence)


def _headline(differences: list[Difference] | None, how: HowCompared) -> str:
    if differences is None:
        return f"Nothing could be compared with {how.against}: {how.not_compared.rstrip('.')}."
    if differences:
        return f"{plural(len(differences) + how.left_out, 'difference')} from {how.against}."
    if not how.tapes:
        return f"No difference from {how.against}: no edit changes what the game runs or loads."
    return f"No difference from {how.against}{', in the code that ran' if how.lines_not_run else ''}."


def _notes(how: HowCompared) -> list[str]:
    notes = []
    if lines := how.lines_not_run:
        more = f", and {len(lines) - MAX_LINES_NAMED:,} more" if len(lines) > MAX_LINES_NAMED else ""
        named = ", ".join(map(_in_the_project, lines[:MAX_LINES_NAMED]))
        notes.append(f"Changed, and never ran while the builds were compared: {named}{more}.")
    if how.unrepeated and not how.not_compared:
        notes.append(f"Left out: {plural(how.unrepeated, 'tape')} that did not play the same twice.")
    if how.left_out:
        notes.append(f"Not listed: the least surprising {plural(how.left_out, 'difference')}.")
    return notes


def _in_the_project(file: str) -> str:
    return file.removeprefix("res://")
