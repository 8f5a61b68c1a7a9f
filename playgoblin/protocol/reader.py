"""The lenient reader: takes what it can from a run folder, and says what it left out."""

import json
from itertools import compress
from operator import not_
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from playgoblin.errors import GoblinError
from playgoblin.protocol import protocol1
from playgoblin.protocol.box_notes import box_notes
from playgoblin.protocol.events import DATA_TYPES, PROTOCOL, Event, RunStart, Variables
from playgoblin.protocol.files import CLIP, EVENTS, SUMMARY, events_file, is_own_file
from playgoblin.protocol.lines import (
    MAX_LINE_BYTES,
    MAX_NESTING,
    NO_DATA,
    Line,
    LineReader,
    too_deep,
    with_decimal_point,
)
from playgoblin.protocol.pictures import read_pictures
from playgoblin.protocol.problems import Problems
from playgoblin.protocol.run import Run, Track, Visit
from playgoblin.protocol.samples import PositionSamples
from playgoblin.protocol.secrets import WORDLESS_EVENTS, Scrubber
from playgoblin.protocol.timeline import Clock
from playgoblin.protocol.variable_record import VariableRecord

_DECODERS = {name: msgspec.json.Decoder(kind) for name, kind in DATA_TYPES.items()}
_LEVEL_CHANGE_SLACK_S = 2.0


def read_run(folder: str | PathLike[str], scrubber: Scrubber | None = None) -> Run:
    """Reads a run folder of any protocol. Raises GoblinError if nothing in it can be used.

    Runs that share a `scrubber` have the words that they share scrubbed once.
    """
    try:
        return _RunReading(Path(folder), scrubber or Scrubber()).finish()
    except OSError as error:
        raise GoblinError(f"cannot read {error.filename or folder}: {error.strerror}") from None


class _RunReading:
    def __init__(self, folder: Path, scrubber: Scrubber) -> None:
        self.folder = folder
        self.problems = Problems()
        self.clock = Clock()
        self.scrubber = scrubber
        self.events: list[Event[Any]] = []
        self.samples = PositionSamples(self.problems)
        self.variables = VariableRecord(scrubber)
        self.restarts: list[float] = []
        self.written_start: dict[str, Any] = {}
        self.protocol = 0
        self.last: Line | None = None

    def finish(self) -> Run:
        for lines in LineReader(events_file(self.folder), self.problems).batches():
            if lines:
                self._take(lines)
        if self.last is None:
            why = "; ".join(self.problems.messages()) or "it is empty"
            raise GoblinError(f"{self.folder / EVENTS} holds no event as UTF-8 JSON lines ({why})")
        start = self._start()
        if self.protocol == 1:
            upgraded = protocol1.upgrade_events(self.events, start.engine)
            self.events = [event for event in upgraded if self._convert(event)]
        visits, track = self._place(start)
        last = self.last
        return Run(
            id=start.run_id or self.folder.resolve().name.encode("utf-8", "replace").decode(),
            folder=self.folder,
            start=start,
            seconds=self.clock.now,
            events=self.events,
            track=track,
            visits=visits,
            pictures=read_pictures(self.folder, self.clock.offsets, self.problems),
            problems=self.scrubber.value(self.problems.messages()) + box_notes(self.events),
            last_event=Event(last.seq, last.t, last.type, last.detail, last.pos, {}, visits[-1].scene),
            has_clip=is_own_file(self.folder, CLIP),
            variables=self.variables,
        )

    def _take(self, lines: list[Line]) -> None:
        if not self.protocol:
            self._learn_protocol(lines)
        times, restarts = self.clock.straighten(lines)
        self.restarts += [lines[index].t for index in restarts]
        latest = (line for line in reversed(lines) if line.type != Variables.TYPE)
        self.last = next(latest, self.last or lines[-1])
        flags = [line.type == "pos" for line in lines]
        is_sample = np.frombuffer(bytes(flags), bool)
        self.samples.add(list(compress(lines, flags)), times[is_sample], with_grounded=self.protocol > 1)
        decoders = _DECODERS if self.protocol > 1 else {}
        for line in self._take_variables(list(compress(lines, (~is_sample).tobytes()))):
            if line.type not in WORDLESS_EVENTS or self.protocol == 1:
                line.detail = self.scrubber.text(line.detail)
                if line.data is not NO_DATA:
                    line.data = msgspec.Raw(self.scrubber.data(line.type, bytes(line.data)))
            event: Event[Any] = Event(line.seq, line.t, line.type, line.detail, line.pos, None)
            try:
                event.data = decoders[line.type].decode(line.data) if line.type in decoders else None
            except (ValueError, RecursionError, msgspec.DecodeError):
                event.data = None
            if event.data is None:
                event.data = {} if line.data is NO_DATA else self._plain_data(line)
                if self.protocol > 1 and not self._convert(event):
                    continue
            self.events.append(event)

    def _take_variables(self, lines: list[Line]) -> list[Line]:
        """Returns the other lines."""
        if self.protocol == 1:
            return lines
        kind = Variables.TYPE
        flags = [line.type == kind for line in lines]
        self.variables.add(list(compress(lines, flags)), self.problems)
        return list(compress(lines, map(not_, flags)))

    def _learn_protocol(self, lines: list[Line]) -> None:
        first = next((line for line in lines if line.type == "run_start"), None)
        data = self._plain_data(first) if first else None
        self.written_start = self.scrubber.value(data) if isinstance(data, dict) else {}
        if first is None:
            self.problems.add("found no run_start", EVENTS)
        typed = first is None and any(
            line.type == Variables.TYPE or b'"grounded"' in bytes(line.data) for line in lines
        )
        written = str(self.written_start.get("protocol", PROTOCOL if typed else 1)).removesuffix(".0")
        if written not in ("1", str(PROTOCOL)):
            raise GoblinError(
                f"{self.folder} is written in protocol {written[:20]}, and this PlayGoblin reads up to "
                f"{PROTOCOL}: upgrade PlayGoblin"
            )
        self.protocol = int(written)

    def _plain_data(self, line: Line) -> Any:
        raw = bytes(line.data)
        if too_deep(raw):
            self.problems.add(f"ignored data nested more than {MAX_NESTING} deep", f"event {line.seq}")
            return {}
        try:
            return msgspec.json.decode(raw.decode("utf-8", "replace"))
        except msgspec.DecodeError as error:
            self.problems.add("ignored data that cannot be read", f"event {line.seq} ({error})")
            return {}

    def _convert(self, event: Event[Any]) -> bool:
        """Turns plain data into its event's type, dropping the fields that do not fit."""
        kind = DATA_TYPES.get(event.type)
        if kind is None or (event.type == "run_start" and self.protocol == 1):
            return True
        given = event.data if isinstance(event.data, dict) else {}
        fields: dict[str, Any] = {"engine": "unknown"} if kind is RunStart else {}
        for field in _FIELDS[event.type]:
            value = given.get(field.name)
            if value is None:
                continue
            try:
                value = value if field.type is str else with_decimal_point(value)
                fields[field.name] = msgspec.convert(value, field.type, strict=False)
            except msgspec.ValidationError as error:
                self.problems.add(
                    f"ignored a wrong {event.type}.{field.name}", f"event {event.seq} ({error})"
                )
        try:
            event.data = kind(**fields)
        except (TypeError, ValueError) as error:
            self.problems.add(f"skipped an incomplete {event.type} event", f"event {event.seq} ({error})")
            return False
        return True

    def _start(self) -> RunStart:
        if self.protocol == 1:
            return protocol1.upgrade_start(self.written_start, self._summary(), self.events)
        written = (event.data for event in self.events if event.type == "run_start")
        return next(written, RunStart(protocol=PROTOCOL, engine="unknown"))

    def _summary(self) -> dict[str, Any]:
        if not is_own_file(self.folder, SUMMARY):
            return {}
        with (self.folder / SUMMARY).open(encoding="utf-8-sig", errors="replace") as file:
            text = file.read(MAX_LINE_BYTES)
        try:
            return msgspec.convert(json.loads(text), dict[str, Any])
        except (RecursionError, ValueError, msgspec.ValidationError) as error:
            self.problems.add("skipped a summary that cannot be read", f"{SUMMARY} ({error})")
            return {}

    def _place(self, start: RunStart) -> tuple[list[Visit], Track]:
        """Works out which scene each event and position belongs to."""
        changes = [event for event in self.events if event.type == "scene_change"]
        first = start.scene or "unnamed scene"
        marks = [
            (event.t, event.seq, event.detail or "unnamed scene", event.data.outer_scene) for event in changes
        ]
        named = np.array([event.t for event in changes] + [np.inf])
        for number, t in enumerate(self.restarts, 2):
            # Unreal's clock begins again with each level, and nothing else says that one was loaded.
            if named[named.searchsorted(t - _LEVEL_CHANGE_SLACK_S)] > t + _LEVEL_CHANGE_SLACK_S:
                marks.append((t, 0, f"level {number} after {first}", ""))
        marks = [(-np.inf, 0, first, ""), *sorted(marks)]
        visits = [Visit(scene, max(t, 0), outer) for t, _, scene, outer in marks]
        # Complex numbers sort by real part and then imaginary: by time, then by sequence number.
        order = np.array([complex(t, seq) for t, seq, *_ in marks])
        moments = np.empty(len(self.events), complex)
        moments.real, moments.imag = [event.t for event in self.events], [event.seq for event in self.events]
        scenes = ["", *(visit.scene for visit in visits)]
        for event, index in zip(self.events, order.searchsorted(moments, "right").tolist(), strict=True):
            event.scene = scenes[index]
        seq, times, xyz, grounded = self.samples.columns()
        if self.protocol == 1:
            grounded = protocol1.infer_grounded(times, xyz)
        if len(visits) == 1:
            return visits, Track(seq, times, xyz, grounded, np.zeros(len(seq), np.int64))
        return visits, Track(seq, times, xyz, grounded, order.searchsorted(times + 1j * seq, "right") - 1)


_FIELDS = {name: msgspec.structs.fields(kind) for name, kind in DATA_TYPES.items()}
