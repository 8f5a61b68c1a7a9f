"""Every check, with what came of it."""

from collections import Counter
from typing import NamedTuple

from playgoblin.analysis.checks import built_in_checks
from playgoblin.analysis.derived.words import plural
from playgoblin.analysis.findings.analysis import Analysis
from playgoblin.analysis.findings.rulings_tally import ONE_RULE

_UNUSED = "Not used: neither these runs nor the settings call for it"


class CheckRow(NamedTuple):
    name: str
    outcome: str
    found: str = ""
    """The type of its findings, if it has any."""


def check_rows(analysis: Analysis) -> list[CheckRow]:
    found = Counter(finding.type for finding in analysis.findings)
    intended = Counter(item.finding.type for item in analysis.intended if not item.finding.absent_for)
    rows = []
    for check in analysis.checks:
        if check.status != "ran":
            rows.append(CheckRow(check.name, f"{check.status.capitalize()}: {check.reason}"))
            continue
        if check.id == ONE_RULE:
            rows.append(CheckRow(check.name, check.reason[:1].upper() + check.reason[1:]))
            continue
        counts = [plural(found[check.id], "finding")] if check.id in found else []
        if check.id in intended:
            counts.append(f"{intended[check.id]:,} marked as intended")
        nothing = "No evidence: the game was not played" if analysis.unplayed else "Found nothing"
        outcome = ", ".join(counts) or nothing
        if check.reason:
            outcome += f" ({check.reason})"
        rows.append(CheckRow(check.name, outcome, check.id if check.id in found else ""))
    listed = {check.id for check in analysis.checks}
    rows.sort(key=lambda row: not row.found)
    return rows + [CheckRow(check.name, _UNUSED) for check in built_in_checks() if check.id not in listed]
