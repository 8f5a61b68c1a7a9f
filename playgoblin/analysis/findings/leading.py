"""Gives their changed variables to the occurrences that may come to lead a finding."""

from collections.abc import Iterable

from playgoblin.analysis.derived.variable_changes import changes_before
from playgoblin.analysis.findings.occurrence import Occurrence, Precedence
from playgoblin.protocol.events import SAMPLE_S, Variables
from playgoblin.protocol.run import Run


class Leaders:
    """A finding shows the variables of its first occurrence alone, and every run may have the same error."""

    def __init__(self) -> None:
        self._best: dict[tuple[str, str, str], Precedence] = {}

    def add_variables(self, occurrences: Iterable[Occurrence], run: Run) -> None:
        for seen in occurrences if run.variables else ():
            if self._may_lead(seen) and seen.sighting.is_at_a_moment:
                # What the game did since it was last read is only in the next reading.
                was_just_read = seen.sighting.events[0].type == Variables.TYPE
                late_s = 0 if was_just_read else SAMPLE_S
                seen.variables = changes_before(run.variables, seen.sighting.moment, late_s)

    def _may_lead(self, seen: Occurrence) -> bool:
        if (key := seen.merge_key) is None:
            return True
        self._best[key] = min(seen.precedence, self._best.get(key, seen.precedence))
        return self._best[key] == seen.precedence
