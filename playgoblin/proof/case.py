"""Turns a finding, and a run that shows it, into a tape and an errand."""

import math
from dataclasses import dataclass
from typing import Any

from playgoblin.analysis.checks.base import ReplayPolicy, Sighting, Twin
from playgoblin.analysis.derived.aim import Approach, approach_to
from playgoblin.analysis.findings.identity import Identity
from playgoblin.analysis.findings.replays import policy_of, sighting_of
from playgoblin.config import Config
from playgoblin.pilot.errand import Errand
from playgoblin.protocol.events import CLICK_S, SAMPLE_S, Click, Event, Input, Learned, PlayerFound
from playgoblin.protocol.messages import Follow
from playgoblin.protocol.run import Run
from playgoblin.protocol.tape import Tape


@dataclass(frozen=True)
class Case:
    identity: Identity
    policy: ReplayPolicy
    run: Run
    event: Event[Any]
    """The first of its evidence."""
    key: str
    proven: bool
    tape: Tape
    errand: Errand
    told_until: float
    """The steps are those up to then."""
    twin: Twin | None = None

    @classmethod
    def of(cls, identity: Identity, run: Run, config: Config, *, verbatim: bool = False) -> "Case | None":
        """None if the run does not show the finding. With `verbatim`, the tape goes on through its test."""
        seen = sighting_of(identity, run, config)
        if seen is None or (policy := policy_of(seen.type)) is None:
            return None
        aim, event = policy.aim(run, seen.sighting), seen.sighting.events[0]
        verbatim, clicks = (
            verbatim and aim.logs_verdict,
            reversed(run.between(Click, 0, aim.t + CLICK_S + 0.1)),
        )
        errand = Errand(
            scene=run.scene_at(aim.t) if aim.subject else event.scene,
            aim=aim,
            doors=_doors(run, aim.t),
            buttons=tuple(
                dict.fromkeys(c.data.path for c in clicks if c.data.changes and c.data.path != aim.subject)
            ),
            players={e.scene: Follow(e.detail, e.data.gravity, e.data.guessed) for e in run.of(PlayerFound)},
            controls=_controls(run, event.scene),
            linger_s=policy.linger_s + _time_to_show(seen.sighting),
            result=event if verbatim else None,
        )
        end = (
            min(math.ceil(event.t / SAMPLE_S), run.seconds // SAMPLE_S) * SAMPLE_S
            if verbatim
            else aim.tape_end
        )
        tape = Tape.of(run, end, aim.sure_until, with_test=verbatim)
        sighting = seen.sighting
        return cls(
            identity,
            policy,
            run,
            event,
            sighting.key,
            sighting.proven,
            tape,
            errand,
            min(sighting.moment + sighting.told_on_s, end),
            sighting.twin,
        )

    @property
    def moment(self) -> float:
        return self.errand.aim.t

    @property
    def is_of_the_whole_run(self) -> bool:
        """It only means something against the rest of its run, so the way to it cannot be cut."""
        return self.policy.shorten == "never" and not self.errand.aim.is_tested

    @property
    def verbatim(self) -> bool:
        return self.errand.result is not None

    @property
    def rest_frame(self) -> int | None:
        """The first moment in the finding's scene with nothing held, where a wait changes no path."""
        arrived = self.run.visits[self.run.visit_at(self.moment)].t
        later = [event for event in self.run.of(Input) if arrived < event.t <= self.moment]
        held = [event.data.hold for event in self.run.latest(Input, arrived, 1)] or [[]]
        holds = [*held, *(event.data.hold for event in later)]
        return next((event.data.frame for event, was in zip(later, holds, strict=False) if not was), None)


def _time_to_show(sighting: Sighting) -> float:
    return sighting.tested[1] - sighting.moment if sighting.tested else 0


def _doors(run: Run, moment: float) -> dict[str, Approach]:
    """The last way out of each scene, so that following them makes no detour."""
    doors = {}
    for visit, following in zip(run.visits, run.visits[1 : run.visit_at(moment) + 1], strict=False):
        left = following.t - 0.01
        if visit.scene != following.scene and (door := approach_to(run, left, run.position_at(left))):
            doors[visit.scene] = door
    return doors


def _controls(run: Run, scene: str) -> Learned | None:
    known = [event for event in run.of(Learned) if event.scene == scene] or run.of(Learned)
    return max(
        (event.data for event in known), key=lambda learned: (learned.jump_m, learned.speed), default=None
    )
