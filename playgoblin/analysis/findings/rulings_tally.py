"""Rules on variables over all runs: which held, which were met, and why the others were not checked."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from playgoblin.analysis.checks.broken_rule import CHECK
from playgoblin.analysis.derived.rules.judging import rulings
from playgoblin.analysis.derived.rules.ruling import Ruling
from playgoblin.analysis.derived.rules.telling import rule_in_words
from playgoblin.analysis.derived.words import one_line, plural
from playgoblin.analysis.findings.model import CheckResult
from playgoblin.config import Expect
from playgoblin.protocol.events import Click, Variables
from playgoblin.protocol.run import Run
from playgoblin.variables.names import Name, as_size, is_within, joined, root_of
from playgoblin.variables.nearest import did_you_mean

ONE_RULE = "rule"
"""The id under which each rule is listed among the checks."""
MAX_KNOWN_NAMES = 20_000


class RulingsTally:
    def __init__(self, rules: Sequence[Expect]) -> None:
        self._rules = list(dict.fromkeys(rules))
        self._rulings: dict[Expect, list[Ruling]] = defaultdict(list)
        self._broken: set[Expect] = set()
        self._paths: dict[str, set[str]] = defaultdict(set)
        """By root. They are gathered only while some rule has never applied."""
        self._buttons: set[str] = set()

    def add(self, run: Run) -> None:
        if not self._rules:
            return
        for rule, ruling in rulings(self._rules, run).items():
            if ruling.breach:
                self._broken.add(rule)
            else:
                self._rulings[rule].append(ruling)
        if not all(map(self._was_judged, self._rules)):
            self._note_names(run)

    def with_each_rule(self, checks: list[CheckResult]) -> list[CheckResult]:
        """Lists each rule that is not broken by itself. Their common check stands for the broken ones."""
        kept = [check for check in checks if check.id != CHECK.id or check.status == "failed" or self._broken]
        return kept + [self._result(rule) for rule in self._rules if rule not in self._broken]

    def _was_judged(self, rule: Expect) -> bool:
        return rule in self._broken or any(ruling.held or ruling.nearest for ruling in self._rulings[rule])

    def _note_names(self, run: Run) -> None:
        self._buttons.update(one_line(click.detail, 40) for click in run.of(Click) if click.detail)
        if sum(map(len, self._paths.values())) > MAX_KNOWN_NAMES:
            return
        other_roots: dict[str, list[str]] = {}
        for event in run.of(Variables):
            other_roots |= event.data.came
            for holder in [*event.data.came, *event.data.set]:
                for root in (root_of(holder), *other_roots.get(holder, ())):
                    self._paths[root].update(event.data.set.get(holder, ()))

    def _result(self, rule: Expect) -> CheckResult:
        name, runs = f"Expected {rule_in_words(rule)}", self._rulings[rule]
        held = [ruling.held for ruling in runs if ruling.held]
        if failures := [ruling.failure for ruling in runs if ruling.failure]:
            return CheckResult(ONE_RULE, name, "failed", min(failures))
        if held and rule.sometimes:
            return CheckResult(ONE_RULE, name, "ran", f"met in {len(held)} of {plural(len(runs), 'run')}")
        if held:
            times = f" {plural(sum(held), 'time')}," if rule.after else ""
            return CheckResult(ONE_RULE, name, "ran", f"held{times} in {plural(len(held), 'run')}")
        if rule.sometimes and any(ruling.chances for ruling in runs):
            nearest = min((ruling.nearest for ruling in runs if ruling.nearest), default=None)
            how_near = f"; at the nearest, {nearest[1]}" if nearest else ""
            return CheckResult(
                ONE_RULE, name, "skipped", f"not reached in {plural(len(runs), 'run')}{how_near}"
            )
        return CheckResult(ONE_RULE, name, "skipped", f"not checked: {self._why_not(rule)}")

    def _why_not(self, rule: Expect) -> str:
        if not (runs := self._rulings[rule]):
            narrowing = " in its scene and scenario" if rule.scene or rule.scenario else ""
            return f"needs a run that records variables{narrowing}"
        reasons = Counter(ruling.why_not for ruling in runs if ruling.why_not)
        reason = min(reasons, key=lambda why: (-reasons[why], why), default="")
        missing = next((name for name in rule.names if not self._has_come_up(name)), None)
        if missing and f"`{missing}`" not in reason:
            known = (joined(root, path) for root, paths in self._paths.items() for path in paths)
            return f"no run had `{missing}`{did_you_mean(str(missing), known)}"
        if reason:
            return reason
        if trigger := rule.trigger:
            nearest = did_you_mean(trigger.subject, self._buttons) if trigger.verb == "click" else ""
            return f"“{trigger}” never happened{nearest}"
        return "`when` was never true" if rule.when else "its variables never had values at the same time"

    def _has_come_up(self, name: Name) -> bool:
        if name.root not in self._paths:
            return False
        paths = self._paths[name.root]
        return (
            not name.path or as_size(name.path) in paths or any(is_within(path, name.path) for path in paths)
        )
