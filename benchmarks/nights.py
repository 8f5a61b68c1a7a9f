"""Plays a night as a user does, for the benchmarks that read its report."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil


def play_night(game: Path, out: Path, *flags: object) -> dict[str, Any]:
    """Plays a night and returns its report. `own_cpu_s` is what the command used, without the game."""
    command = [sys.executable, "-m", "playgoblin", "run", str(game), "--json", "--out", str(out)]
    with subprocess.Popen(
        [*command, *map(str, flags)], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as night:
        while True:
            own_cpu_s = sum(psutil.Process(night.pid).cpu_times()[:2])
            with suppress(subprocess.TimeoutExpired):
                report, said = night.communicate(timeout=0.5)
                break
    if not report:
        raise SystemExit(said.decode())
    return {**json.loads(report), "own_cpu_s": own_cpu_s}


def children_cpu_s() -> float:
    times = os.times()
    return times.children_user + times.children_system


def confirmed_in(report: dict[str, Any]) -> list[dict[str, Any]]:
    return [finding for finding in report["findings"] if finding["confirmed"] and finding["fault"] == "game"]


def report_in(out: Path) -> dict[str, Any]:
    report: dict[str, Any] = json.loads((out / "findings.json").read_bytes())
    return report
