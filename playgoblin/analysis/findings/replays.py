"""What the replays of a finding say about it: how often it came back, and the way to it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import median

from msgspec.structs import replace

from playgoblin.analysis.checks import all_checks, built_in_checks
from playgoblin.analysis.checks.base import Check, ReplayPolicy, Sighting
from playgoblin.analysis.checks.broken_reference import CHECK as BROKEN_REFERENCE
from playgoblin.analysis.checks.outgrown_text import CHECK as OUTGROWN_TEXT
from playgoblin.analysis.derived.steps import steps_until
from playgoblin.analysis.findings import timing
from playgoblin.analysis.findings.identity import Identity, digest, family_of, pair_up
from playgoblin.analysis.findings.model import Finding, Proof
from playgoblin.analysis.findings.occurrence import Occurrence
from playgoblin.analysis.findings.stored import PROOF, Report
from playgoblin.config import Config
from playgoblin.errors import GoblinError
from playgoblin.protocol.events import Replay
from playgoblin.protocol.run import Run

REPEATS_TO_CONFIRM = 2


class CheckFailedError(GoblinError):
    """A check raised on a run, which so says nothing of the finding."""


@cache
def policy_of(finding_type: str) -> ReplayPolicy | None:
    """Returns how a type of finding is replayed. The user's checks get the usual policy."""
    policies = {check.id: check.replay for check in built_in_checks()} | {timing.TYPE: None}
    return policies.get(finding_type, ReplayPolicy())


def is_retested(finding_type: str) -> bool:
    return bool((policy := policy_of(finding_type)) and policy.is_retested)


def checks_for(identity: Identity, config: Config) -> list[Check]:
    return [check for check in all_checks(config) if family_of(check.id) == identity.family]


def sighting_of(identity: Identity, run: Run, config: Config) -> Occurrence | None:
    """The finding as this run shows it, if it does."""

    def alike() -> Iterator[Occurrence]:
        for check in checks_for(identity, config):
            for seen in Occurrence.each_of(check.id, _find(check, run, config), run):
                # Only the night's own runs know their wrappers, so a replay may place an error elsewhere.
                elsewhere = (digest(f"{seen.type}|{key}") for key in seen.sighting.other_keys)
                radius_m = max(config.checks.merge_radius_m, seen.sighting.radius_m)
                if seen.identity.is_like(identity, radius_m) or identity.fingerprint in elsewhere:
                    yield seen

    return min(
        alike(),
        key=lambda o: (o.sighting.variant != identity.variant, not o.sighting.proven, o.t),
        default=None,
    )


def _find(check: Check, run: Run, config: Config) -> list[Sighting]:
    try:
        return list(check.find(run, config)) if all(need.is_met(run) for need in check.needs) else []
    except Exception as error:
        raise CheckFailedError(f"the check {check.id} failed: {type(error).__name__}: {error}") from error


@dataclass(frozen=True)
class _Try:
    run: str
    folder: Path
    label: Replay
    happened: bool
    seconds: float
    steps: list[str]
    has_clip: bool


class Replays:
    def __init__(self, config: Config) -> None:
        self.folders: dict[str, Path] = {}
        """The run folder behind each `Proof.folder`."""
        self._config = config
        self._tries: dict[Identity, list[_Try]] = {}
        self._tapes: dict[str, Path] = {}

    def offer(self, run: Run) -> None:
        """Keeps a run's tape as a way to its findings, though perhaps a long one."""
        if run.has_tape:
            self._tapes[run.id] = run.folder

    def add(self, run: Run) -> None:
        event = run.of(Replay)[0]
        label = event.data
        if label.role == "verify":
            return  # It may be of another build than these runs.
        identity = Identity(label.finding_type, label.fingerprint, label.variant, label.scene, event.pos)
        try:
            seen = sighting_of(identity, run, self._config)
        except CheckFailedError:
            return
        way = seen.sighting if seen and label.role == "way" else None
        steps = steps_until(run, way.moment + way.told_on_s) if way else []
        tried = _Try(run.id, run.folder, label, seen is not None, run.seconds, steps, run.has_clip)
        self._tries.setdefault(identity, []).append(tried)

    def apply(self, findings: list[Finding], before: Report | None, *, again: bool) -> list[Finding]:
        """Gives each finding its proof.

        With `again`, these runs were reported on before, and what its replays showed still holds.
        """
        identities = sorted(self._tries, key=repr)
        replayed = pair_up(
            [[Identity.of(f)] for f in findings] if identities else [],
            identities,
            self._config.checks.merge_radius_m,
        )
        earlier = {
            (f.id, f.fingerprint): f.replay
            for f in (before.everything if before else ())
            if f.replay and (f.replay.happened or (again and f.replay.tries))
        }
        return [
            _judged(
                finding,
                self._proof(finding, self._tries[identities[replayed[index]]])
                if index in replayed
                else earlier.get((finding.id, finding.fingerprint)) or self._whole_run(finding),
            )
            for index, finding in enumerate(findings)
        ]

    def _whole_run(self, finding: Finding) -> Proof | None:
        run = finding.evidence[0].run
        is_in_the_files = finding.type in (BROKEN_REFERENCE.id, OUTGROWN_TEXT.id)
        if run not in self._tapes or not policy_of(finding.type) or is_in_the_files:
            return None
        self.folders[folder := f"{PROOF}/run-{digest(run)}"] = self._tapes[run]
        return Proof(folder=folder)

    def _proof(self, finding: Finding, tries: list[_Try]) -> Proof | None:
        proof = self._whole_run(finding)
        ways = [tried for tried in tries if tried.label.role == "way" and tried.happened]
        if way := max(ways, key=lambda tried: tried.run, default=None):
            self.folders[folder := f"{PROOF}/{finding.id}"] = way.folder
            proof = Proof(folder=folder, steps=way.steps, clip=way.has_clip, steerable=way.label.steerable)
        counted = [tried for tried in tries if tried.label.role == "confirm"]
        if proof is None or not counted:
            return proof
        happened = sum(tried.happened for tried in counted)
        seconds = round(median(tried.seconds for tried in counted), 1)
        return replace(proof, happened=happened, tries=len(counted), seconds=seconds)


def _judged(finding: Finding, proof: Proof | None) -> Finding:
    if proof is None or not proof.tries:
        return replace(finding, replay=proof)
    # Coming back seldom confirms: a replay repeats a wrong judgement as faithfully as a right one.
    policy = policy_of(finding.type)
    holds = finding.confirmed and bool(proof.happened or (policy and policy.stands_on_its_log))
    is_repeated = finding.proven_by_replays and proof.happened >= REPEATS_TO_CONFIRM
    return replace(finding, confirmed=holds or is_repeated, replay=proof)
