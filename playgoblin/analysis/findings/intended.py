"""Sets aside the findings that playgoblin.toml marks as intended."""

import math
from collections.abc import Sequence

from playgoblin.analysis.checks import all_checks
from playgoblin.analysis.derived.words import short_name
from playgoblin.analysis.findings import timing
from playgoblin.analysis.findings.model import Finding, IntendedFinding
from playgoblin.config import Config, Intended
from playgoblin.errors import GoblinError


def check_rules(config: Config) -> None:
    types = sorted([*(check.id for check in all_checks(config)), timing.TYPE])
    for rule in config.intended:
        if rule.type and rule.type not in types and not config.checks_left_behind:
            raise GoblinError(f"[[intended]] names the type {rule.type!r}; the types are {', '.join(types)}")


def set_aside(
    findings: list[Finding], rules: Sequence[Intended], scales: dict[str, float]
) -> tuple[list[Finding], list[IntendedFinding]]:
    """Parts the findings from those that a rule marks as intended.

    `scales` has how many of each engine unit make a metre.
    """
    kept, intended = [], []
    for finding in findings:
        if rule := next(
            (rule for rule in rules if _matches(rule, finding, scales.get(finding.engine_unit, 1))), None
        ):
            intended.append(IntendedFinding(rule.reason, finding))
        else:
            kept.append(finding)
    return kept, intended


def _matches(rule: Intended, finding: Finding, scale: float) -> bool:
    if rule.near:
        place = finding.engine_position or ()
        if len(place) != len(rule.near) or math.dist(place, rule.near) > rule.radius_m * scale:
            return False
    return (
        rule.id in (None, finding.id)
        and rule.type in (None, finding.type)
        and rule.scene in (None, finding.scene, short_name(finding.scene))
        and (rule.text or "").casefold() in f"{finding.title}\n{finding.detail}".casefold()
    )
