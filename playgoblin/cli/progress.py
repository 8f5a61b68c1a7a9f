"""Plays a night with a progress bar, and turns Ctrl-C into an orderly stop."""

import signal
from pathlib import Path

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from playgoblin.cli.output import INTERRUPTED, note
from playgoblin.derived.words import duration, plural
from playgoblin.night.request import NightRequest, open_night
from playgoblin.report.render import make_folder

STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def play_with_progress(request: NightRequest) -> tuple[list[Path], bool]:
    """Returns the run folders, and whether the user cut the night short."""
    make_folder(request.out)
    for number in STOP_SIGNALS:
        signal.signal(number, signal.default_int_handler)
    with open_night(request, note) as night:
        for number in STOP_SIGNALS:
            signal.signal(number, lambda *_: night.stop())
        plans, console = night.plans, Console(stderr=True)
        length = duration(plans[0].mission.seconds)
        note(f"Playing {plural(len(plans), 'run')} of {length}. Ctrl-C stops and reports.")
        columns = (TextColumn("Playing"), BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
        with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
            task = bar.add_task("", total=sum(plan.mission.seconds for plan in plans))
            night.play(lambda seconds: bar.update(task, completed=seconds))
    folders = [plan.folder for plan in plans if plan.folder.is_dir()]
    if not folders:
        note("Stopped before anything was played.")
        raise typer.Exit(INTERRUPTED)
    return folders, night.stopped
