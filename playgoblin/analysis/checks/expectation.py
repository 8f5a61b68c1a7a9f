"""A run breaks a design rule: an [[expect]] about an event, a scene or the cost of a tick."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from playgoblin.analysis.checks._shared import (
    AS_A_WHOLE,
)
from playgoblin.analysis.checks.base import Check, Sighting
from playgoblin.analysis.derived.frame_times import batches
from playgoblin.analysis.derived.game_events import (
    LEVEL_START,
    LISTED_START,
    SCREEN_START,
    event_from,
    is_scene,
    own_play_began,
    play_began,
    scenario_name,
    start_name,
    stays,
    value_of,
)
from playgoblin.config import Config, Expect
from playgoblin.protocol.events import Event, RunEnd, SetupError
from playgoblin.protocol.run import Run

Spans = list[tuple[float, float]]


class RuleResult(NamedTuple):
    breach: str = ""
    evidence: Event[Any] | None = None
    is_open: bool = False
    """The run ended too soon to tell."""


def in_words(rule: Expect) -> str:
    value = "" if rule.value is None else f" of {rule.value:g} or more"
    what = f"{rule.event}{value}" if rule.event else f"reaching {rule.reach}"
    when = (
        f" within {rule.within:g} s"
        if rule.within
        else f" before {rule.not_before:g} s"
        if rule.not_before
        else ""
    )
    claim = f"no {what}{when}" if rule.never or rule.not_before else f"{what}{when}"
    if rule.tick_ms:
        claim = f"at most {rule.tick_ms:g} ms a tick at p{rule.percentile:g}"
    if rule.scene:
        claim += f" in {rule.scene}"
    if rule.scenario:
        claim += f" under {rule.scenario}"
    if rule.share < 1:
        claim += f", in {100 * rule.share:g}% of runs"
    return claim


def judge(rule: Expect, run: Run) -> RuleResult | None:
    """Holds a run against a design rule. Returns None where the rule is not about this run."""
    spans = [(start, end) for scene, start, end in stays(run) if _is_within(run, scene, start, rule.scene)]
    name = start_name(run)
    if (
        (rule.scene and not spans)
        or rule.scenario not in ("", scenario_name(run))
        or name.startswith((SCREEN_START, LEVEL_START))
    ):
        return None
    if rule.tick_ms:
        return _ticks(rule, rule.tick_ms, run)
    if name.startswith(LISTED_START) and not rule.scene and not rule.never:
        return None  # It began in the middle of the game.
    if rule.reach or not rule.scene:
        spans = [(spans[0][0] if rule.scene else play_began(run), run.seconds)]
    first = _first(rule, run, spans[0][0])
    limit = rule.within or rule.not_before or math.inf
    if min(first.t if first else run.seconds, _when(spans, limit)) < own_play_began(run):
        return None
    took = _spent(spans, first.t) if first else math.inf
    if not (rule.never or rule.not_before):
        return RuleResult() if first and took <= limit else _missed(run, spans, limit, took)
    if took < limit:
        return RuleResult(f"It came after {took:.1f} s.", first)
    return RuleResult(is_open=_spent(spans) < (rule.not_before or 0))


def _is_within(run: Run, scene: str, t: float, wanted: str) -> bool:
    """Whether that is the wanted scene, or at that time a level within it."""
    return is_scene(scene, wanted) or is_scene(run.visits[run.visit_at(t)].outer_scene, wanted)


def _missed(run: Run, spans: Spans, limit: float, took: float) -> RuleResult:
    spent = _spent(spans)
    if took == math.inf and run.of(SetupError):
        return RuleResult(is_open=True)  # The bot's trouble is as likely a cause.
    endings = [ending.detail for ending in run.of(RunEnd)]
    if "stopped" in endings:
        return RuleResult(is_open=True)  # A test or an agent went its own way, or the user broke off.
    if spent >= limit:
        late = f"It did not come in {spent:.0f} s." if took == math.inf else f"It came after {took:.1f} s."
        return RuleResult(late, event_from(run, _when(spans, limit)))
    if endings and (limit == math.inf or _is_simulation(run)):
        return RuleResult(
            f"It had not come when play ended, after {spent:.0f} s.", event_from(run, spans[-1][1])
        )
    return RuleResult(is_open=True)


def _is_simulation(run: Run) -> bool:
    """Whether the run is a simulation, which ends when it is over and not when its time is up."""
    return run.start.source == "game" and not run.start.fixed_fps


def _spent(spans: Spans, until: float = math.inf) -> float:
    return sum(max(0.0, min(end, until) - start) for start, end in spans)


def _when(spans: Spans, spent: float) -> float:
    for start, end in spans:
        if spent <= end - start:
            return start + spent
        spent -= end - start
    return spans[-1][1]


def _first(rule: Expect, run: Run, start: float) -> Event[Any] | None:
    def counts(event: Event[Any]) -> bool:
        if rule.reach:
            return _is_within(run, event.scene, event.t, rule.reach)
        if event.type != rule.event or (rule.scene and not _is_within(run, event.scene, event.t, rule.scene)):
            return False
        return rule.value is None or ((value := value_of(event)) is not None and value >= rule.value)

    return next((event for event in run.events if event.t >= start and counts(event)), None)


def _ticks(rule: Expect, most_ms: float, run: Run) -> RuleResult | None:
    in_scope = [
        batch for batch in batches(run) if not rule.scene or _is_within(run, batch.scene, batch.t, rule.scene)
    ]
    if not in_scope:
        return None
    ms = float(np.percentile([ms for batch in in_scope for ms in batch.data.ms], rule.percentile))
    worst = max(in_scope, key=lambda batch: sum(tick > most_ms for tick in batch.data.ms))
    return RuleResult(f"It was {ms:.2f} ms.", worst) if ms > most_ms else RuleResult()


def find(run: Run, config: Config) -> Iterator[Sighting]:
    for rule in config.design_rules:
        outcome = judge(rule, run)
        if outcome and outcome.evidence:
            yield Sighting(
                severity=rule.severity,
                title=f"Expected {in_words(rule)}",
                detail=f"Seed {run.start.seed}: {outcome.breach}",
                events=[outcome.evidence],
                position=run.position_at(outcome.evidence.t),
                key=in_words(rule),
                proven=True,
            )


CHECK = Check(
    "expectation", "Design rules", find, is_wanted=lambda config: bool(config.design_rules), replay=AS_A_WHOLE
)
