"""What a replay in which a fault did not show must hold before it counts towards "fixed"."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from playgoblin.analysis.derived.error_places import placed_errors
from playgoblin.analysis.derived.errors import compile_errors, errors_from, normalise
from playgoblin.analysis.derived.played import had_effect
from playgoblin.analysis.derived.words import one_line, short_name
from playgoblin.analysis.findings.model import Site
from playgoblin.config import Config
from playgoblin.engines.playable import Playable
from playgoblin.proof.case import Case
from playgoblin.proof.code_evidence import CodeTrail, CodeVerdict
from playgoblin.protocol.events import DATA_TYPES, Click, Error, Event, Input, ProcessExit, SceneChange
from playgoblin.protocol.run import Run
from playgoblin.protocol.traces import Frame

PROMPTED_WITHIN_S = 2.0
"""A fault that came this soon after a step was that step's doing. A later one waited for something."""
MOVED_M = 0.5
"""A player who went this far was walking, and may have walked into the fault."""
IN_ITS_PLACE_S = 3.0
"""Another fault this near to the moment of the old one has taken its place."""


class Judgement(NamedTuple):
    recurrence: str = ""
    """Where the same error now comes from, if it came under another name."""
    obstacle: str = ""
    missed: tuple[str, ...] = ()
    """Code that ran before the fault and did not now. Chance plays a part, so one replay must run each."""


class FixEvidence:
    def __init__(self, case: Case, game: Playable, config: Config, site: Site | None = None) -> None:
        self._case = case
        self._config = config
        self._error = case.event.data if isinstance(case.event.data, Error) else None
        self.is_awaited = not case.errand.aim.is_tested and case.policy.shorten != "never"
        """The fault is something that happens, where others are put to a test or judged on a whole run."""
        self._trail: CodeTrail | None = None
        if self.is_awaited and game.code and (meanings := game.meanings()):
            self._trail = CodeTrail(case.run, case.event, game.code, meanings, site)

    @property
    def flags(self) -> dict[str, object]:
        """For the writer: which blocks to count."""
        functions = self._trail.successors if self._trail else []
        blocks = sorted({statement.block for function in functions for statement in function.statements})
        return {"watch": ",".join(map(str, blocks))} if blocks else {}

    @property
    def uncompiled_script(self) -> str:
        error = self._error
        return error.file if error and error.file in compile_errors(self._case.run) else ""

    def judge(self, run: Run, *, steered: bool) -> Judgement:
        known = set(map(_as_logged, placed_errors(self._case.run)))
        errors = errors_from(run, "game", self._config.ignore.messages) if self.is_awaited else []
        new = [event for event in errors if _as_logged(event) not in known]
        if again := next(filter(self._is_the_same_error, new), None):
            return Judgement(recurrence=f"{again.data.function} ({again.data.file}:{again.data.line})")
        verdict = self._trail.judge(run, steered=steered) if self._trail else CodeVerdict()
        obstacles = (
            *self._in_its_place(run, new, steered=steered),
            *self._steps_without_effect(run),
            self._case.policy.why_untested(self._case.key, self._case.run, run, self._config),
            verdict.obstacle,
            *self._unknowable(run),
        )
        return Judgement(obstacle=next(filter(None, obstacles), ""), missed=verdict.missed)

    def _is_the_same_error(self, event: Event[Error]) -> bool:
        if self._error is None or normalise(event.detail) != normalise(self._case.event.detail):
            return False
        if self._trail and self._trail.knows_the_place:
            return self._is_in_the_failing_code(event)
        return event.data.file == self._error.file

    def _is_in_the_failing_code(self, event: Event[Error]) -> bool:
        places = {(heir.script, heir.name) for heir in (self._trail.successors if self._trail else ())}
        if self._error and self._error.file:
            places.add((self._error.file, self._error.function))
        frames = (f"{name} ({script}:" for script, name in places)
        return (event.data.file, event.data.function) in places or any(
            line.startswith(frame) for frame in frames for line in event.data.stack
        )

    def _in_its_place(self, run: Run, new: list[Event[Error]], *, steered: bool) -> Iterator[str]:
        def is_about_then(t: float) -> bool:
            return not steered and abs(t - self._case.moment) <= IN_ITS_PLACE_S

        for event in new:
            if self._is_in_the_failing_code(event):
                yield f"the code that failed now throws “{one_line(event.detail, 100)}”"
            elif is_about_then(event.t):
                yield f"another error came in its place: “{one_line(event.detail, 100)}”"
        for end in run.of(ProcessExit):
            if end.data.cause in ("crash", "hang") and (is_about_then(end.t) or steered):
                yield f"a {end.data.cause} came in its place"

    def _steps_without_effect(self, run: Run) -> Iterator[str]:
        case = self._case
        now = {click.data.path: False for click in run.of(Click)}
        now |= {c.data.path: True for c in run.of(Click) if had_effect(c.data) and c.data.wired is not False}
        for click in case.run.between(Click, 0, case.event.t + 1):
            worked = had_effect(click.data) and click.data.wired is not False
            is_subject = case.errand.aim.is_tested and click.data.path == case.errand.aim.subject
            if worked and not is_subject and not now.get(click.data.path, True):
                yield f"the button “{one_line(click.detail, 40)}” no longer does anything"
        scene = case.run.scene_at(case.moment)
        if all(visit.scene != scene for visit in run.visits):
            yield f"{short_name(scene)} was not reached"

    def _unknowable(self, run: Run) -> Iterator[str]:
        """Where no code says what ran, only what the fault followed can be looked for."""
        trail, case = self._trail, self._case
        if (
            not self.is_awaited
            or self.uncompiled_script
            or (trail and (trail.knows_the_place or trail.has_lead_up))
        ):
            return
        since = case.moment - PROMPTED_WITHIN_S
        just_before = (event for event in case.run.events if since <= event.t <= case.event.t)
        games_events = {event.type for event in just_before if event.type not in DATA_TYPES}
        yield from (
            f"the game did not log {name}, as it had just before"
            for name in sorted(games_events - _types(run))
        )
        if (
            self._error
            and self._error.stack
            and trail
            and case.run.code is None
            and "/addons/" not in self._error.file
        ):
            yield f"{self._error.function} is no longer at {self._error.file}:{self._error.line}"
        elif not games_events and not _is_prompted(case.run, since, case.moment):
            yield "it came after a wait, and nothing in this game shows whether the code that failed has run"


def _as_logged(event: Event[Error]) -> tuple[str, str, str]:
    """By the top of its stack, since only some runs know which frames are wrappers."""
    place = next(filter(None, map(Frame.parse, event.data.stack[:1])), event.data)
    return normalise(event.detail), place.file, place.function


def _types(run: Run) -> set[str]:
    return {event.type for event in run.events}


def _is_prompted(run: Run, since: float, until: float) -> bool:
    points = run.track.xyz[run.track.span(since, until)]
    return (
        since <= 0
        or any(given.data.hold for given in run.between(Input, since, until))
        or bool(run.between(SceneChange, since, until))
        or (len(points) > 0 and float(np.ptp(points, axis=0).max()) >= MOVED_M)
    )
