"""Runs Godot's editor for one job, and ends it if it deadlocks, as it can when an import fails."""

import subprocess
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import psutil

from playgoblin.errors import GoblinError

IMPORT_SECONDS = 3600
IDLE_SECONDS = 60.0
LEAST_WORK_S = 0.5
"""An editor that uses less processor time than this in `IDLE_SECONDS` is waiting for ever."""


def run_editor(command: list[str], project: Path, env: Mapping[str, str]) -> subprocess.CompletedProcess[str]:
    deadline, worked = time.monotonic() + IMPORT_SECONDS, -LEAST_WORK_S
    with subprocess.Popen(
        command,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as editor:
        try:
            while time.monotonic() < deadline:
                with suppress(subprocess.TimeoutExpired):
                    said, _ = editor.communicate(timeout=IDLE_SECONDS)
                    return subprocess.CompletedProcess(command, editor.returncode, said)
                before, worked = worked, _processor_seconds(editor.pid)
                if worked - before < LEAST_WORK_S:
                    editor.kill()
                    return subprocess.CompletedProcess(command, editor.wait(), "")
        finally:
            editor.kill()
    raise GoblinError(f"Godot did not finish with {project} within an hour")


def _processor_seconds(pid: int) -> float:
    """With the programs that it has started, such as Blender."""
    seconds = 0.0
    with suppress(psutil.Error):
        editor = psutil.Process(pid)
        for process in (editor, *editor.children(recursive=True)):
            times = process.cpu_times()
            seconds += times.user + times.system + times.children_user + times.children_system
    return seconds
