"""Appends to a run's log what only the launcher knows: how the process ended."""

from pathlib import Path
from typing import Any

import msgspec

from playgoblin.engines.process import GameProcess
from playgoblin.protocol.events import Data, ProcessExit, RunStart, SetupError, Vec
from playgoblin.protocol.files import EVENTS
from playgoblin.protocol.lines import Line, LineReader
from playgoblin.protocol.problems import Problems
from playgoblin.protocol.secrets import scrub


def close_log(
    folder: Path,
    process: GameProcess,
    start: RunStart,
    bot_failure: str,
    *,
    offline: bool = False,
    box_gap: str = "",
) -> str:
    """Returns why the run ended. `start` is written if the game died before its writer could."""
    path = folder / EVENTS
    path.touch()
    last = _last_line(path)
    ended = last.detail if last and last.type == "run_end" else ""
    added: list[tuple[Data, str]] = [] if last else [(start, "")]
    if bot_failure:
        added.append((SetupError(), bot_failure))
    record = _exit(process, ended, last=last, bot_failed=bool(bot_failure))
    record.offline, record.box_gap = offline, scrub(box_gap)
    _append(path, last, [(data, detail, None) for data, detail in [*added, (record, "")]])
    return ended or record.cause


def append_event(folder: Path, data: Data, detail: str, pos: Vec | None) -> None:
    """To a log that is closed already."""
    _append(folder / EVENTS, _last_line(folder / EVENTS), [(data, detail, pos)])


def append_events(folder: Path, events: list[tuple[str, Data]]) -> None:
    """Each is a detail and its data."""
    _append(folder / EVENTS, _last_line(folder / EVENTS), [(data, detail, None) for detail, data in events])


def _last_line(path: Path) -> Line | None:
    last: Line | None = None
    for lines in LineReader(path, Problems()).batches():
        last = lines[-1] if lines else last
    return last


def _append(path: Path, last: Line | None, events: list[tuple[Data, str, Vec | None]]) -> None:
    with path.open("ab") as file:
        for seq, (data, detail, pos) in enumerate(events, last.seq + 1 if last else 1):
            line: dict[str, Any] = {"seq": seq, "t": last.t if last else 0, "type": data.TYPE}
            line |= {key: value for key, value in (("detail", scrub(detail)), ("pos", pos)) if value}
            file.write(msgspec.json.encode(line | {"data": data}) + b"\n")


def _exit(process: GameProcess, ended: str, *, last: Line | None, bot_failed: bool) -> ProcessExit:
    played = last is not None and last.t > 0
    # A game that gives up exits with 0 or 1. One that dies while its first scene loads has crashed.
    has_run = played or (last is not None and not ended and process.code not in (0, 1))
    record = ProcessExit(cause="completed", code=process.code)
    if ended and (played or ended != "quit"):
        # Whatever the process did after the writer's last line was shutdown, not play.
        record.cause = "quit" if ended == "quit" else "completed"
    elif process.interrupted or bot_failed:
        record.cause = "interrupted"
    else:
        record.cause = "failed_start" if not has_run else "hang" if process.hung_for else "crash"
        record.silent_seconds = round(process.hung_for, 1)
        record.log = list(process.tail)
    return record
