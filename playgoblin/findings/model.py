"""The contents of findings.json."""

from typing import Literal

from msgspec import Struct

from playgoblin.checks.base import Severity
from playgoblin.runfolder.events import Vec

SCHEMA = 1


class Evidence(Struct, frozen=True, omit_defaults=True):
    kind: Literal["event", "picture", "log"]
    run: str
    t: float
    text: str
    """The event in short, the picture's path inside its run folder, or the line of the log."""
    seq: int | None = None


class Finding(Struct, frozen=True, kw_only=True):
    id: str
    type: str
    severity: Severity
    confirmed: bool
    fault: Literal["game", "bot"]
    title: str
    detail: str
    scene: str
    position: Vec | None
    engine_position: tuple[float, ...] | None
    engine_unit: str
    occurrences: int
    runs: list[str]
    inputs_before: list[str]
    stack: list[str]
    evidence: list[Evidence]

    @property
    def place(self) -> str:
        """The position as its engine's editor shows it, or nothing."""
        if self.engine_position is None:
            return ""
        return f"({', '.join(f'{part:.10g}' for part in self.engine_position)}) {self.engine_unit}"


class IntendedFinding(Struct, frozen=True):
    reason: str
    finding: Finding


class CheckResult(Struct, frozen=True):
    id: str
    name: str
    status: Literal["ran", "skipped", "failed"]
    reason: str


class RunSummary(Struct, frozen=True, kw_only=True):
    id: str
    game: str
    engine: str
    engine_version: str
    build: str
    commit: str
    protocol: int
    seed: int
    purpose: str
    source: str
    game_seconds: float
    end: str
    scenes: list[str]
    problems: list[str]
