"""What fails a test besides its own asserts."""

from typing import TYPE_CHECKING, NamedTuple

from playgoblin.analysis.derived.words import printable
from playgoblin.driving.game import Game

if TYPE_CHECKING:
    from playgoblin.analysis.findings.model import Finding

FAILING_TYPES = ("exception", "missing_asset", "crash", "hang", "broken_rule", "expectation")
"""Any other finding fails only a test that asked for every check, by exploring."""
MAX_FRAMES = 5


class Fault(NamedTuple):
    finding: "Finding"
    t: float
    """The game time at which it first showed."""
    told: str


def faults_of(game: Game) -> list[Fault]:
    """Gives those of a game that has been closed, the earliest first."""
    has_explored = any(step.startswith("explore ") for step in game.steps)
    failing = [
        finding
        for finding in game.findings()
        if finding.confirmed and finding.fault == "game" and (has_explored or finding.type in FAILING_TYPES)
    ]
    return sorted((_fault(game, finding) for finding in failing), key=lambda fault: fault.t)


def _fault(game: Game, finding: "Finding") -> Fault:
    t = min((evidence.t for evidence in finding.evidence), default=game.time)
    lines = [
        *finding.detail.splitlines(),
        *(f"  {frame}" for frame in finding.stack[:MAX_FRAMES]),
        *map(str, finding.variables_before),
        f"It came at {t:.1f} s, {_step_at(game, t)}.",
        f'If it is meant, add [[intended]] with id = "{finding.id}" to playgoblin.toml.',
    ]
    told = "\n  ".join(map(printable, [f"{finding.type}: {finding.title}", *lines]))
    return Fault(finding, t, told)


def _step_at(game: Game, t: float) -> str:
    if t == 0 or not game.history:
        return "before any step was done"
    for number, effect in enumerate(game.history, 1):
        if t < effect.t:
            return f"in step {number}: {effect.step}"
    return f"after step {len(game.history)}: {game.history[-1].step}"
