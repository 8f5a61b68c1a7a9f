"""Rules over all runs: which were decided at all, and which design rules hold in their share of seeds."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from playgoblin.analysis.checks.expectation import CHECK, in_words, judge
from playgoblin.analysis.derived.game_events import is_scene, scene_called, value_of
from playgoblin.analysis.derived.words import plural
from playgoblin.analysis.findings.model import CheckResult
from playgoblin.analysis.findings.occurrence import Occurrence
from playgoblin.analysis.findings.rulings_tally import RulingsTally
from playgoblin.config import Expect
from playgoblin.protocol.run import Run


class RuleTally:
    def __init__(self, rules: Sequence[Expect]) -> None:
        self._rules = {in_words(rule): rule for rule in rules if not rule.claim}
        self._on_variables = RulingsTally([rule for rule in rules if rule.claim])
        self._decided: Counter[str] = Counter()
        self._held: Counter[str] = Counter()
        self._open: Counter[str] = Counter()
        self._named: set[str] = set()
        """The rules whose event, with a value if they ask for one, or scene has occurred at all."""
        self._knows_all_scenes = False

    def add(self, run: Run) -> None:
        self._on_variables.add(run)
        self._knows_all_scenes |= bool(self._rules and run.project and run.project.scenes)
        for words, rule in self._rules.items():
            outcome = judge(rule, run)
            if words not in self._named and _occurs(rule, run):
                self._named.add(words)
            if outcome and outcome.is_open:
                self._open[words] += 1
            elif outcome:
                self._decided[words] += 1
                if not outcome.breach:
                    self._held[words] += 1

    def apply(self, occurrences: list[Occurrence]) -> Iterator[Occurrence]:
        """Drops the breaches that a rule's share allows. A run that was too short may yet have held."""
        for seen in occurrences:
            words = seen.sighting.key
            held, decided, short = self._held[words], self._decided[words], self._open[words]
            if seen.type != CHECK.id:
                yield seen
            elif (
                not self._is_unnamed(words)
                and held + short < self._rules[words].share * (decided + short) - 1e-9
            ):
                more = f", and {short} more could not tell" if short else ""
                detail = f"It held in {held} of {plural(decided, 'run')}{more}. {seen.sighting.detail}"
                yield replace(seen, sighting=replace(seen.sighting, detail=detail))

    def with_undecided(self, checks: list[CheckResult]) -> list[CheckResult]:
        """Lists each rule that could not fail as skipped, so that the check passes only by the others."""
        reasons = {words: reason for words in self._rules if (reason := self._why_undecided(words))}
        kept = [
            check
            for check in self._on_variables.with_each_rule(checks)
            if check.id != CHECK.id or check.status != "ran" or len(reasons) < len(self._rules)
        ]
        return kept + [
            CheckResult(CHECK.id, f"Expected {words}", "skipped", why) for words, why in reasons.items()
        ]

    def _why_undecided(self, words: str) -> str:
        rule = self._rules[words]
        if not self._is_decided(words):
            return "needs a run that is long enough, in its scene and scenario"
        if self._is_unnamed(words):
            value = "" if rule.value is None else " with a value"
            what = f"the event {rule.event}{value}" if rule.event else f"the scene {rule.reach}"
            return f"no run has {what} at all, and a misspelt name would look the same"
        return ""

    def _is_unnamed(self, words: str) -> bool:
        """Whether no run shows that the game has the rule's event or scene at all."""
        rule = self._rules[words]
        # Without a list of the scenes, never getting to one is just what such a rule is there to find.
        may_be_unreached = rule.reach and not (rule.never or rule.not_before or self._knows_all_scenes)
        return not (rule.tick_ms or may_be_unreached or words in self._named)

    def _is_decided(self, words: str) -> bool:
        held, decided, short = self._held[words], self._decided[words], self._open[words]
        share = self._rules[words].share - 1e-9
        return decided > 0 and (held >= share * decided or held + short < share * (decided + short))


def _occurs(rule: Expect, run: Run) -> bool:
    if rule.reach:
        listed = run.project.scenes if run.project and not (rule.never or rule.not_before) else ()
        is_visited = any(scene_called(rule.reach, visit) for visit in run.visits)
        return is_visited or any(is_scene(scene.path, rule.reach) for scene in listed)
    named = (event for event in run.events if event.type == rule.event)
    return any(rule.value is None or value_of(event) is not None for event in named)
