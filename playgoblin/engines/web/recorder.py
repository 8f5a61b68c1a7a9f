"""Runs the page frame by frame, and writes down what it did and what was done to it."""

import re
import time
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

from playgoblin.engines.web.changes import ChangeSeries
from playgoblin.engines.web.clicks import Clicks
from playgoblin.engines.web.hands import Hands
from playgoblin.engines.web.options import Options
from playgoblin.engines.web.patience import slow_by_right
from playgoblin.engines.web.pictures import Photographer
from playgoblin.engines.web.player import Player
from playgoblin.engines.web.tab import Sample, Stepped, Tab
from playgoblin.engines.web.trouble_log import TroubleLog
from playgoblin.engines.web.variables import HolderNames
from playgoblin.protocol.code import Code
from playgoblin.protocol.events import (
    DATA_TYPES,
    CodeReached,
    Data,
    Error,
    Frames,
    Input,
    Picture,
    SceneChange,
    Text,
    Trigger,
    Variables,
    Vec,
)
from playgoblin.protocol.files import CODE, write_whole
from playgoblin.protocol.log import RunLog
from playgoblin.protocol.messages import Changes
from playgoblin.protocol.run import TAPE_FPS

SCAN_FRAMES = 30
WARM_UP_FRAMES = 120
"""Shaders are compiled in these, which in software can take a minute."""
SLOW_STEP_S = 3.0
MAX_DETAIL = 4000
MAX_TEXTS = 5000
MOST_CATCH_UP_S = 0.25
"""Real-time play that lags by more does not race to make up for it."""


class Recorder:
    def __init__(self, tab: Tab, log: RunLog, options: Options, scene: str) -> None:
        self.tab, self.log, self.scene = tab, log, scene
        self.frame, self.loads, self.status = 0, 1, Stepped([])
        self.keeps_pace = options.web.real_time
        self.hands = Hands(tab)
        self.player = Player(tab, self.write, options.web.px_per_m)
        self.pictures = Photographer(tab, log.folder, options)
        self._clicks = Clicks(self._snapshot, self.write)
        self._is_replay = options.text("purpose") == "replay" or bool(options.text("tape"))
        self._page_loads = tab.page_loads
        self._score: float | None = None
        self._batch: list[Sample] = []
        self._trouble = TroubleLog(self._write_placed, lambda: self.pictures.want(self.t, 1))
        self._texts: set[str] = set()
        self._glimpsed: set[tuple[str, str, bool]] = set()
        self._due_by_the_wall = 0.0
        self._untold_blocks: list[int] = []
        self._stored_code: Code | None = None
        self._is_slow = False
        self._holders = HolderNames()
        self.is_compared = options.is_compared
        self._changes = ChangeSeries()
        with slow_by_right(log.folder):
            self._write_code()
            if first := tab.first_variables():
                variables = self._holders.event(0, first)
                self.write(msgspec.structs.replace(variables, watched=options.watched.names))
        self._write_trouble()

    @property
    def t(self) -> float:
        return self.frame / TAPE_FPS

    def write(self, data: Data, detail: str = "", pos: Vec | None = None) -> None:
        self.write_any(data.TYPE, detail, pos, msgspec.to_builtins(data) or None)

    def write_any(self, kind: str, detail: str, pos: Sequence[float] | None, data: Any) -> None:
        self.log.event(round(self.t, 3), kind, detail[:MAX_DETAIL], pos=pos, data=data)

    def apply(self, given: Input) -> None:
        if given.hold == list(self.hands.held) and not (given.look or given.pointer or given.skipped):
            return
        # Written first: the game may not live through it.
        self.write(Input(self.frame, given.hold, given.look, given.pointer, skipped=given.skipped))
        self.tab.skipped_frames += given.skipped
        if given.pointer:
            self.hands.move(*given.pointer)
            self._clicks.on_pointing(self.frame)
        if given.look:
            self.hands.move(self.hands.pointer[0] + given.look[0], self.hands.pointer[1] + given.look[1])
        if "mouse:left" in given.hold and "mouse:left" not in self.hands.held:
            self._clicks.on_pressing(self.frame, self.aim())
        self.hands.hold(given.hold)
        self.tab.wait_for_what_input_began()
        self._write_trouble()

    def aim(self) -> dict[str, Any] | None:
        return None if self.status.captured else self.tab.ask("aim", list(self.hands.pointer))

    def run_until(self, end: int) -> None:
        while self.frame < end:
            stops = (
                self._clicks.hover_frame,
                self._clicks.due_frame,
                end,
                (self.frame // SCAN_FRAMES + 1) * SCAN_FRAMES,
            )
            goes_slowly = self.keeps_pace or self._trouble.is_aftermath(self.frame + 1)
            until = self.frame + 1 if goes_slowly else min(stop for stop in stops if stop > self.frame)
            with slow_by_right(self.log.folder, self.frame < WARM_UP_FRAMES or self._is_slow):
                self._step(until)
            if self.keeps_pace:
                self._due_by_the_wall = max(
                    self._due_by_the_wall + 1 / TAPE_FPS, time.monotonic() - MOST_CATCH_UP_S
                )
                time.sleep(max(0.0, self._due_by_the_wall - time.monotonic()))

    def _step(self, until: int) -> None:
        began, is_looked_at = time.monotonic(), self._looks_at(until)
        self.status = self.tab.step(self.frame, until - self.frame, is_looked_at=is_looked_at)
        for sample in self.status.frames:
            self.frame += 1
            self._observe(sample)
        # The scripts have returned, so any wait from here on is for the GPU.
        with slow_by_right(
            self.log.folder, has_drawn := any(frame.draw_calls for frame in self.status.frames)
        ):
            if has_drawn and is_looked_at:
                self.tab.ask("waitForDrawing")
            self._write_trouble()
            self._clicks.tick(self.frame)
            if self.frame % SCAN_FRAMES == 0:
                self._scan()
            self._is_slow = time.monotonic() - began > SLOW_STEP_S
            if self._is_slow:
                self._write_batch()

    def _looks_at(self, frame: int) -> bool:
        """Whether that frame's picture may be needed.

        A replay may be filmed or photographed after any step.
        """
        is_wanted = frame in (self._clicks.hover_frame, self._clicks.due_frame) or frame % TAPE_FPS == 0
        return is_wanted or (
            self.pictures.is_possible and (self._is_replay or self.pictures.is_due(frame / TAPE_FPS))
        )

    def take_picture(self) -> str:
        if name := self.pictures.take(self.t):
            self.write(Picture(self.frame), name)
        return name

    def read_variables(self, names: list[str]) -> Variables:
        return self._holders.reading(self.frame, self.tab.read_variables(names))

    def read_changes(self) -> Changes:
        ran: list[int] = []
        if (coverage := self.tab.coverage) and coverage.watched:
            self._write_code()
            ran = coverage.take_watched()
            # The next state would tell of them as if they had run after this reading.
            self._untold_blocks = [block for block in self._untold_blocks if block not in coverage.watched]
        return self._changes.next(self.frame, self.tab.read_changes(), ran)

    def flush(self) -> None:
        """Writes the errors that are still held back. Every other event is in the file at once."""
        self._write_trouble()

    def take_untold_blocks(self) -> list[int]:
        blocks, self._untold_blocks = self._untold_blocks, []
        return blocks

    def end(self, reason: str) -> None:
        self._trouble.write_repeats()
        self._write_batch()
        self.log.end(reason, round(self.t, 3), {"frame": self.frame})

    def _observe(self, sample: Sample) -> None:
        for words in sample.triggers:
            self.write(Trigger(self.frame - 1), words)
        is_new_scene = (sample.scene, self.tab.page_loads) != (self.scene, self._page_loads)
        # A death and the change to the game-over screen often come in one frame.
        left = self.scene if sample.scene != self.scene else None
        self._write_own(event for event in sample.events if event[2] == left)
        if is_new_scene:
            self.scene, self._page_loads, self.loads = sample.scene, self.tab.page_loads, self.loads + 1
            self.write(SceneChange(), self.scene)
        self.player.observe(self.frame, sample, is_new_scene=is_new_scene)
        if sample.score is not None and self._score not in (None, sample.score):
            self.write_any("score", "", self.player.place, {"value": sample.score})
        self._score = sample.score
        self._write_own(event for event in sample.events if event[2] != left)
        if sample.variables:
            self.write(self._holders.event(self.frame, sample.variables))
        self._batch.append(sample)
        if self.frame % TAPE_FPS == 0:
            self._write_batch()

    def _write_own(self, events: Iterable[tuple[str, Any, str]]) -> None:
        for kind, data, _ in events:
            self.write_any(
                f"game_{kind}" if kind in DATA_TYPES else kind or "event", "", self.player.place, data
            )

    def _write_batch(self) -> None:
        batch, self._batch = self._batch, []
        if batch:
            calls = [float(sample.draw_calls) for sample in batch if sample.draw_calls is not None]
            heap = [round(sample.heap_mb, 2) for sample in batch if sample.heap_mb]
            frames = Frames(
                ms=[round(sample.ms, 2) for sample in batch],
                update_ms=[round(sample.update_ms, 2) for sample in batch],
                draw_calls=calls if len(calls) == len(batch) else [],
                counters={"heap_mb": heap[0], "memory_mb": heap[0]} if heap else {},
            )
            self.write(frames)

    def _write_code(self) -> None:
        if self.tab.coverage is None:
            return
        outlined, others = self.tab.coverage.take_new()
        self._untold_blocks += outlined + others
        if (code := self.tab.scripts.code) is not self._stored_code:
            self._stored_code = code
            write_whole(self.log.folder / CODE, msgspec.json.encode(code))
        if outlined:
            self.write(CodeReached(outlined))

    def _write_trouble(self) -> None:
        """Logs the page's errors and failed calls.

        What follows from a blocked call is written in its own frame, so that the two stand together.
        """
        if self.tab.trouble.has_blocked_call() or self._trouble.is_aftermath(self.frame):
            self.tab.catch_up()
        news = self.tab.trouble.take_news()
        self._trouble.add(self.frame, [(self.tab.scripts.at_its_source(data), text) for data, text in news])
        if self._trouble.is_aftermath(self.frame):
            self._trouble.write_repeats()

    def _write_placed(self, data: Data, detail: str) -> None:
        self.write(data, detail, self.player.place if isinstance(data, Error) else None)

    def _scan(self) -> None:
        self._trouble.write_repeats()
        self._write_code()
        shown = {(path, text, disabled) for path, text, disabled in self.tab.ask("texts")}
        # Two scans in a row: filler often shows for a moment before a script sets the text.
        for path, text, disabled in sorted(shown & self._glimpsed):
            key = re.sub(r"\d", "", f"{path}\n{disabled}\n{text}")
            if key not in self._texts and len(self._texts) < MAX_TEXTS:
                self._texts.add(key)
                self.write(Text(path=path, disabled=disabled), text)
                self.pictures.want(self.t, 5)
        self._glimpsed = shown
        if self.pictures.is_due(self.t):
            self.take_picture()

    def _snapshot(self) -> dict[str, Any]:
        return {**self.tab.ask("snapshot"), "scene": self.loads, "score": self._score}
