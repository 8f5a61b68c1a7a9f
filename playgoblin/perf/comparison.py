"""`compare`: the pure function from two sets of runs to a verdict."""

import dataclasses
import math
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from playgoblin.analysis.derived.played import why_unplayed
from playgoblin.analysis.derived.words import plural, short_name
from playgoblin.config import Config
from playgoblin.perf import evidence
from playgoblin.perf.judge import Judged, alarm_share, judge, unchecked
from playgoblin.perf.metrics import METRICS, Metric, configured
from playgoblin.perf.new_faults import new_errors, new_leaks, outcomes
from playgoblin.perf.places import Hitch, Zone, new_hitches, zones
from playgoblin.perf.regressions import Regression, gather
from playgoblin.perf.samples import Samples
from playgoblin.protocol.box_notes import box_notes
from playgoblin.protocol.events import ProcessExit, Timing
from playgoblin.protocol.run import Run

Verdict = Literal["pass", "inconclusive", "not_comparable", "fail"]
VERDICTS: tuple[Verdict, ...] = ("pass", "inconclusive", "not_comparable", "fail")

LEVEL_WIDEN = 2
LEAST_SHARE_COMPARED = 0.5
PARTED = "The runs' paths part after"


class RunFigures(Struct, frozen=True):
    id: str
    game: str
    frames: int
    metrics: dict[str, float]


class ScenarioResult(Struct, kw_only=True):
    scenario: str
    verdict: Verdict = "not_comparable"
    reasons: list[str] = []
    """Why it is not comparable."""
    notes: list[str] = []
    noise_measured: bool = False
    parted_early: bool = False
    """Too little was played alike for a pass, however many runs there are."""
    base: list[RunFigures] = []
    candidate: list[RunFigures] = []
    metrics: list[Judged] = []
    levels: dict[str, list[Judged]] = {}
    zones: list[Zone] = []
    hitches: list[Hitch] = []
    regressions: list[Regression] = []
    new_faults: list[Regression] = []
    """Errors, crashes and leaks that the base does not have."""


class Comparison(Struct, frozen=True):
    verdict: Verdict
    scenarios: list[ScenarioResult]


def compare(
    base: Sequence[Run], candidate: Sequence[Run], config: Config, *, despite_mismatch: bool = False
) -> Comparison:
    names = sorted({evidence.scenario_of(run) for run in (*base, *candidate)})
    results = [
        _compare_scenario(
            name,
            *([run for run in side if evidence.scenario_of(run) == name] for side in (base, candidate)),
            config=config,
            despite_mismatch=despite_mismatch,
        )
        for name in names
    ]
    return Comparison(max((result.verdict for result in results), key=VERDICTS.index), results)


def _compare_scenario(name: str, *sides: list[Run], config: Config, despite_mismatch: bool) -> ScenarioResult:
    (base, candidate), runs, result = sides, [*sides[0], *sides[1]], ScenarioResult(scenario=name)
    if not base or not candidate:
        result.reasons.append(
            f"only the {'base' if base else 'candidate'} played the scenario {name or 'without a name'}"
        )
        return result
    share = alarm_share(max((label.data.look for run in candidate for label in run.of(Timing)), default=0))
    metrics = {
        name: dataclasses.replace(metric, alarm_share=share)
        for name, metric in configured(config.perf).items()
    }
    aligned = evidence.is_same_play(runs)
    until = evidence.parting_time(runs) if aligned else math.inf
    before, after = ([Samples.of(run, config.perf, until) for run in side] for side in sides)
    result.base, result.candidate = ([_figures(samples) for samples in side] for side in (before, after))
    result.noise_measured = len(runs) > 2
    differences = list(evidence.mismatches(runs))
    (result.notes if despite_mismatch else result.reasons).extend(differences)
    result.notes += _notes(runs, until, aligned=aligned, noise_measured=result.noise_measured)
    if result.reasons:
        return result
    result.reasons += too_little(before + after, config)
    if aligned and not why_unplayed(base) and (unplayed := why_unplayed(candidate)):
        result.reasons.append(f"the candidate was not played. {unplayed.cause.rstrip('.')}")
    if not result.reasons:
        _judge_timing(result, before, after, metrics, aligned=aligned)
    result.metrics += _judge_faults(result, base, candidate, metrics, config)
    result.verdict = _verdict(result, metrics)
    result.parted_early = until < LEAST_SHARE_COMPARED * max(run.seconds for run in runs)
    if result.verdict == "pass" and result.parted_early:
        result.verdict = "inconclusive"
    return result


def _figures(samples: Samples) -> RunFigures:
    run = samples.run
    return RunFigures(
        run.id,
        run.start.game,
        samples.frames,
        {name: round(value, 4) for name, value in samples.metrics().items()},
    )


def _notes(runs: list[Run], until: float, *, aligned: bool, noise_measured: bool) -> Iterator[str]:
    if not noise_measured:
        yield "With one run a side, noise was not measured: the margins alone decide."
    if until < math.inf:
        yield f"{PARTED} {until:.1f} s, so they are compared only up to there."
    if not aligned and any(len(run.track) for run in runs):
        yield "The runs did not play the same inputs, so a change may come from where they went."
    if any(run.start.drawn != "all" for run in runs):
        yield "Nothing was drawn, so frame times are those of scripts and physics alone."
    yield from dict.fromkeys(
        note for run in runs for note in box_notes([*run.of(ProcessExit), *run.of(Timing)])
    )


def too_little(everything: list[Samples], config: Config) -> Iterator[str]:
    for samples in everything:
        if cause := next((label.data.unplayed for label in samples.run.of(Timing)), ""):
            yield f"the game was not played. {cause.rstrip('.')}"
            return
        if not evidence.is_finished(samples.run):
            yield f"{samples.run.id} did not finish"
        elif samples.frames < config.perf.min_frames:
            frames = plural(samples.frames, "frame")
            yield f"{samples.run.id} has {frames} to compare, and {config.perf.min_frames} are needed"


def _judge_timing(
    result: ScenarioResult,
    before: list[Samples],
    after: list[Samples],
    metrics: dict[str, Metric],
    *,
    aligned: bool,
) -> None:
    everything = before + after
    excuses = {metric.id: why for metric in METRICS if (why := _excuse(metric, [s.run for s in everything]))}
    usable = {metric.id: metrics[metric.id] for metric in METRICS if metric.id not in excuses}

    def judged(scene: str | None, tests: int) -> Iterator[Judged]:
        values = [
            s.metrics(scene) | outcome
            for s, outcome in zip(
                everything, outcomes([s.run for s in everything], before[0].settings, scene), strict=True
            )
        ]
        for metric in (metrics[usual.id] for usual in METRICS):
            known = [of_run[metric.id] for of_run in values if metric.id in of_run]
            if metric.id in usable and len(known) == len(values):
                yield judge(
                    metric,
                    known[: len(before)],
                    known[len(before) :],
                    widen=LEVEL_WIDEN if scene and metric.id == "frame_mean" else 1,
                    tests=tests,
                )
            elif scene is None:
                yield unchecked(
                    metric, excuses.get(metric.id) or ("not in every run" if known else "not recorded")
                )

    result.metrics += judged(None, 1)
    scenes = list(dict.fromkeys(visit.scene for samples in everything for visit in samples.run.visits))
    shared = [
        s
        for s in scenes
        if all((timed.playing & timed.in_scene(s)).sum() >= timed.settings.min_frames for timed in everything)
    ]
    if len(scenes) > 1:
        result.levels = {scene: list(judged(scene, len(shared))) for scene in shared}
    reached = [{visit.scene for samples in side for visit in samples.run.visits} for side in (before, after)]
    result.notes += [
        f"The candidate no longer reaches {short_name(scene)}." for scene in sorted(reached[0] - reached[1])
    ]
    result.zones = zones(before, after, usable, aligned=aligned)
    hitching = metrics["new_hitches"]
    if aligned:
        result.hitches = list(new_hitches(before, after))
        # In one run, a stall of the machine looks the same.
        row = _counted(hitching, len(result.hitches))
        result.metrics.append(replace(row, status="warn") if row.status == "fail" and len(after) < 2 else row)
    else:
        result.metrics.append(unchecked(hitching, "needs one tape on both builds"))
    failing = result.hitches if result.metrics[-1].status == "fail" else []
    result.regressions = list(
        gather(result.metrics[:-1], result.levels, result.zones, failing, after[0].run.visits[-1].scene)
    )


def _excuse(metric: Metric, runs: list[Run]) -> str:
    if metric.needs_every_frame and any(run.start.sampled for run in runs):
        return "the log holds samples, not every frame"
    if metric.needs_one_writer and len({run.start.writer_version for run in runs}) > 1:
        return "the runs were timed by different versions of the writer"
    return next(filter(None, map(evidence.says_nothing_of_drawing, runs)), "") if metric.needs_drawing else ""


def _judge_faults(
    result: ScenarioResult, base: list[Run], candidate: list[Run], metrics: dict[str, Metric], config: Config
) -> Iterator[Judged]:
    crashed = [sum(map(evidence.has_crashed, side)) / len(side) for side in (base, candidate)]
    crashes = [
        Regression(
            "crashes",
            "The game crashed or froze",
            f"In run {run.id}.",
            run.scene_at(run.seconds),
            run.position_at(run.seconds),
            run.seconds,
        )
        for run in candidate
        if evidence.has_crashed(run) and crashed[1] > crashed[0]
    ]
    for name, found in (
        ("new_errors", new_errors(base, candidate, config)),
        ("crashes", crashes),
        ("leaks", new_leaks(base, candidate, config)),
    ):
        if isinstance(found, str):
            yield unchecked(metrics[name], found)
        else:
            result.new_faults += found if metrics[name].action != "off" else []
            yield _counted(metrics[name], len(found))


def _counted(metric: Metric, count: int) -> Judged:
    return replace(judge(metric, [0], [count]), detectable=None)


def _verdict(result: ScenarioResult, metrics: dict[str, Metric]) -> Verdict:
    parts = [
        judged
        for rows in (*result.levels.values(), *(zone.metrics for zone in result.zones))
        for judged in rows
    ]
    if any(judged.status == "fail" for judged in (*result.metrics, *parts)):
        return "fail"
    if result.reasons:
        return "not_comparable"
    # A part is far noisier than the whole, so it casts doubt only where it did move past its margin.
    suspects = [
        j
        for j in parts
        if j.status == "inconclusive" and (j.candidate or 0) - (j.base or 0) >= (j.margin or 0)
    ]
    doubted = (
        j
        for j in (*result.metrics, *suspects)
        if j.status == "inconclusive" and metrics[j.metric].action == "fail"
    )
    return "inconclusive" if next(doubted, None) else "pass"
