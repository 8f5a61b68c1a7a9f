"""Verifies the findings that no tape shows: by sweeping the project, or by looking for what was lost."""

import threading
from dataclasses import replace

from msgspec.structs import replace as with_fields

from playgoblin.analysis.checks import outgrown_text
from playgoblin.analysis.checks.broken_reference import key_of
from playgoblin.analysis.checks.lost_behaviour import CHECK as LOST_BEHAVIOUR
from playgoblin.analysis.derived.behaviours import behaviours, is_cut_off
from playgoblin.analysis.findings.identity import digest
from playgoblin.analysis.findings.model import Finding, Result
from playgoblin.analysis.findings.stored import Report, last_night_of
from playgoblin.engines.launch import AS_REPLAY, RunPlan
from playgoblin.engines.target import GameTarget
from playgoblin.pilot.mission import Mission, play
from playgoblin.project.swept import Swept
from playgoblin.proof import lost_effect
from playgoblin.proof.attempt import Replayer
from playgoblin.protocol.events import LostEffect, OldWay
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.start import Start
from playgoblin.protocol.tape import to_frame
from playgoblin.session.launching import open_session

FRESH_TRY_S = 60.0

Retested = tuple[Result, str, int]
"""With the reason, and the number of tries."""


class Retests:
    def __init__(self, target: GameTarget, replayer: Replayer, report: Report) -> None:
        self._target, self._replayer, self._report = target, replayer, report
        self._lock = threading.Lock()
        self._swept: list[Swept | None] = []

    def __call__(self, finding: Finding) -> Retested:
        if finding.type == LOST_BEHAVIOUR.id:
            return self._lost(finding)
        if (swept := self._sweep()) is None or swept.project.unswept:
            return "not_reached", swept.project.unswept if swept else "only a Godot project can be swept", 1
        return _outgrown(finding, swept) or _reference(finding, swept)

    def _plan(self, name: str) -> RunPlan:
        game = self._replayer.game
        return RunPlan(game, game.scratch / f"retest-{name}", self._replayer.config, "none", flags=AS_REPLAY)

    def _sweep(self) -> Swept | None:
        with self._lock:
            if not self._swept:
                last = last_night_of(self._report)
                self._swept = [self._target.sweep(self._plan("sweep"), self._replayer.should_stop, last)]
            return self._swept[0]

    def _lost(self, finding: Finding) -> Retested:
        tape = self._report.tapes.get(finding.replay.folder) if finding.replay else None
        if tape is None:
            return "not_reached", "its run is missing from the report's folder", 0
        old = read_run(tape)
        display = "none" if old.start.drawn == "none" else self._replayer.display
        plan = replace(self._plan(finding.id), display=display)
        for effect in old.of(LostEffect):
            return *lost_effect.retest(effect.data, old, plan, self._replayer.should_stop), 1
        lost = next(
            (way for way in old.of(OldWay) if digest(f"{finding.type}|{way.detail}") == finding.fingerprint),
            None,
        )
        if lost is None:
            return "not_reached", f"the run in {tape.name} does not show it", 0
        if (cause := lost.data.cause) and (swept := self._sweep()) and not swept.project.unswept:
            if is_cut_off(lost.detail, cause, swept.project):
                return "still_there", f"it is still {cause}", 1
            return "fixed", f"it is no longer {cause}, or the game no longer has it", 1
        plan = replace(plan, start=Start.from_tape(old, to_frame(old.seconds)))
        with open_session(plan, self._replayer.should_stop, supervised=True) as game:
            play(game, Mission(plan.seed, FRESH_TRY_S, plan.config, is_boxed=game.is_boxed))
        if lost.detail in behaviours(now := read_run(plan.folder)):
            return "fixed", "it works again, by its tape", 1
        if lost.data.tried and now.seconds >= old.seconds:
            return "still_there", "neither its tape nor play from there brings it about", 1
        return "not_reached", "it was not met", 1


def _outgrown(finding: Finding, swept: Swept) -> Retested | None:
    keys = (f"{finding.type}|{outgrown_text.key_of(grown)}" for _, grown in swept.outgrown)
    return ("still_there", "it is still cut off", 1) if finding.fingerprint in map(digest, keys) else None


def _reference(finding: Finding, swept: Swept) -> Retested:
    fingerprints = {finding.fingerprint, *finding.other_fingerprints}
    for name, facts in swept.broken:
        # A missing file that comes back in another letter case is missing still.
        forms = (facts, with_fields(facts, kind="file")) if facts.kind == "letter_case" else (facts,)
        if any(digest(f"{finding.type}|{key_of(name, form)}") in fingerprints for form in forms):
            return "still_there", f"{facts.file} still names it", 1
    scenes = swept.project.scenes
    near = {finding.scene}.union(*(scene.scripts for scene in scenes if scene.path == finding.scene))
    for name, facts in swept.broken:
        if facts.file in near and (
            facts.kind == "script" or (facts.kind == "file" and facts.file.endswith(".tscn"))
        ):
            return "not_reached", f"{facts.file} does not load, which may hide it: {name}", 1
    return "fixed", "a sweep of the project no longer finds it", 1
