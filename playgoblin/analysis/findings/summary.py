"""A run in the few facts that findings.json keeps of it."""

import hashlib

import msgspec

from playgoblin.analysis.derived.game_events import start_name
from playgoblin.analysis.findings.model import RunSummary
from playgoblin.protocol.events import Frames, KeptOff, ProcessExit, RunEnd
from playgoblin.protocol.run import Run


def summary_of(run: Run) -> RunSummary:
    causes = [event.data.cause for event in run.of(ProcessExit) if event.data.cause != "completed"]
    ends = [*causes, *(event.detail or "completed" for event in run.of(RunEnd)), "abrupt"]
    start = run.start
    return RunSummary(
        id=run.id,
        game=start.game,
        engine=start.engine,
        engine_version=start.engine_version,
        build=start.build,
        commit=start.commit,
        protocol=start.protocol,
        seed=start.seed,
        purpose=start.purpose,
        source=start.source,
        game_seconds=round(run.seconds, 3),
        end=ends[0],
        scenes=list(dict.fromkeys(visit.scene for visit in run.visits)),
        problems=run.problems,
        digest=_digest(run),
        start=start_name(run),
        kept_off=list(dict.fromkeys(event.detail for event in run.of(KeptOff))),
    )


def _digest(run: Run) -> str:
    """Hashes what happened in a run.

    A launch that repeats another, seed for seed and event for event, is the same run by another name.
    """
    start = run.start
    name = "" if run.has_tape and run.of(ProcessExit) else run.id
    events = [event for event in run.events if event.type != Frames.TYPE]
    times = _reprs([event.t for event in events])
    listed = ", ".join([f"({t}, {e.type!r}, {e.detail!r})" for t, e in zip(times, events, strict=True)])
    facts = repr((name, start.game, start.build, start.commit, start.seed, run.seconds))
    facts = f"{facts[:-1]}, [{listed}])"  # Stored reports hold the hash of this very spelling.
    digest = hashlib.sha256(facts.encode())
    digest.update(run.track.xyz.ravel().data)
    return digest.hexdigest()[:16]


def _reprs(numbers: list[float]) -> list[str]:
    """Returns each number's `repr`.

    JSON spells them as `repr` does, and much faster, unless they are tiny, huge or no plain floats.
    """
    if set(map(type, numbers)) == {float}:
        text = msgspec.json.encode(numbers).decode()
        if not any(sign in text for sign in ("e", "0.0000", "null")):
            return text[1:-1].split(",")
    return list(map(repr, numbers))
