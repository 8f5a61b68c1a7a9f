"""A comparison as a terminal table, and as compare.html, compare.md and compare.json."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import msgspec
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from playgoblin.analysis.derived.words import plural, printable
from playgoblin.analysis.findings.differences import MergedDifferences
from playgoblin.config import Config
from playgoblin.perf.comparison import Comparison, ScenarioResult
from playgoblin.perf.judge import Judged
from playgoblin.perf.regressions import amount
from playgoblin.protocol.run import Run
from playgoblin.report.differences import DifferencesTold
from playgoblin.report.folder import JUNIT, replacing_files
from playgoblin.report.gate_drawings import Drawings
from playgoblin.report.heading import builds_of, when_played
from playgoblin.report.junit import comparison_as_junit
from playgoblin.report.render import tape_command, templates, without_home
from playgoblin.report.terminal import differences_lines
from playgoblin.version import __version__

SCHEMA = 1
MAX_PRINTED = 12
"""Regressions of one scenario. The page has them all."""
HEADINGS = ("Metric", "Base", "Candidate", "Change", "Could show", "Result")

_HEADLINES = {
    "pass": "Pass: no slower than the base",
    "fail": "Fail: worse than the base",
    "inconclusive": "Inconclusive: these runs do not settle it",
    "not_comparable": "Not comparable",
}
_LESS_NOISE = "More runs (`goblin ab --more-runs 5`), a quieter machine or `--calibrate` can settle it."
_SAME_PATH = "A shorter tape, or one that both builds follow, can settle it."
_STYLES = {"pass": "green", "better": "green", "fail": "bold red", "off": "dim"}


def as_json(comparison: Comparison, differences: MergedDifferences) -> dict[str, object]:
    behaviour = {"differences": differences.differences, "compared": differences.compared}
    return {"schema": SCHEMA, **msgspec.to_builtins(comparison), **msgspec.to_builtins(behaviour)}


def cells(judged: Judged) -> tuple[str, ...]:
    change = "" if judged.change_percent is None else f"{judged.change_percent:+.1f}%"
    figures = (amount(value, judged.unit) for value in (judged.base, judged.candidate))
    return judged.name, *figures, change, amount(judged.detectable, judged.unit), judged.status


def checked(rows: list[Judged]) -> list[Judged]:
    return [judged for judged in rows if judged.status != "unchecked"]


def remarks(result: ScenarioResult) -> list[str]:
    by_reason: dict[str, list[str]] = {}
    for judged in result.metrics:
        if judged.status == "unchecked":
            by_reason.setdefault(judged.note, []).append(judged.name)
    sentences = [
        *(f"Not comparable: {reason}." for reason in result.reasons),
        *result.notes,
        *(f"Unchecked ({reason}): {'; '.join(names)}." for reason, names in by_reason.items()),
    ]
    if result.verdict == "inconclusive":
        sentences.append(_SAME_PATH if result.parted_early else _LESS_NOISE)
    return sentences


def heading(result: ScenarioResult) -> str:
    runs = f"{plural(len(result.base), 'run')} of the base and {len(result.candidate)} of the candidate"
    return f"{result.scenario}: {runs}" if result.scenario else runs


def for_terminal(
    comparison: Comparison, drawings: dict[str, Drawings], differences: MergedDifferences
) -> RenderableType:
    told = DifferencesTold.of(differences.differences, differences.compared)
    parts: list[RenderableType] = [*differences_lines(told)] if told else []
    for result in comparison.scenarios:
        parts.append(Text(printable(heading(result)), "bold"))
        table = Table(box=None, pad_edge=False)
        for index, name in enumerate(HEADINGS):
            table.add_column(name, justify="right" if 0 < index < len(HEADINGS) - 1 else "left")
        for judged in checked(result.metrics):
            *figures, status = cells(judged)
            table.add_row(*figures, Text(status, _STYLES.get(status, "yellow")))
        if table.rows:
            parts.append(table)
        for regression in [*result.regressions, *result.new_faults][:MAX_PRINTED]:
            place = drawings[result.scenario].place(regression)
            parts.append(
                Text(printable(f"  {regression.title} {place}".rstrip() + f". {regression.detail}"), "red")
            )
        parts += [Text(printable(remark), "dim") for remark in remarks(result)]
    return Group(
        *parts, Text(_HEADLINES[comparison.verdict], f"bold {_STYLES.get(comparison.verdict, 'yellow')}")
    )


def draw(
    comparison: Comparison, base: Sequence[Run], candidate: Sequence[Run], config: Config
) -> dict[str, Drawings]:
    return {
        result.scenario: Drawings(result, base, candidate, config.perf) for result in comparison.scenarios
    }


def _played(drawings: dict[str, Drawings]) -> str:
    base, candidate = (
        [run for drawn in drawings.values() for run in drawn.runs[side]] for side in ("base", "candidate")
    )
    builds = [
        f"{name}: {builds_of(run.start for run in runs)}"
        for name, runs in (("Base", base), ("Candidate", candidate))
        if runs
    ]
    return " · ".join([when_played(run.id for run in candidate), *builds])


def write_comparison(
    comparison: Comparison, drawings: dict[str, Drawings], differences: MergedDifferences, out: Path
) -> dict[str, Path]:
    paths = {kind: out / f"compare.{kind}" for kind in ("html", "md", "json")} | {"junit": out / JUNIT}
    helpers = {
        "cells": cells,
        "checked": checked,
        "remarks": remarks,
        "heading": heading,
        "headings": HEADINGS,
    }
    context = {
        "comparison": comparison,
        "headline": _HEADLINES[comparison.verdict],
        "played": _played(drawings),
        "drawings": drawings,
        "differences": DifferencesTold.of(differences.differences, differences.compared),
        "tape_command": partial(tape_command, without_home(out)),
        "with_pictures": False,
        "version": __version__,
    }
    with replacing_files(out) as fresh:
        document = (
            msgspec.json.format(msgspec.json.encode(as_json(comparison, differences)), indent=1) + b"\n"
        )
        (fresh / "compare.json").write_bytes(document)
        (fresh / JUNIT).write_bytes(comparison_as_junit(comparison))
        for name in ("compare.html", "compare.md"):
            text = templates().get_template(name).render(context | helpers)
            (fresh / name).write_text(text, encoding="utf-8", newline="\n")
    return paths
