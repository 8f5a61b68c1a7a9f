"""The contents of findings.json."""

from typing import Literal

from msgspec import Struct

from playgoblin.analysis.derived.variable_changes import VariableChange
from playgoblin.analysis.derived.words import coordinates
from playgoblin.config import Severity
from playgoblin.protocol.events import Vec
from playgoblin.protocol.excerpts import Excerpt

SCHEMA = 1

Status = Literal["new", "known", "back", "not_seen", "fixed"]
Result = Literal["still_there", "fixed", "not_reached"]


class Evidence(Struct, frozen=True, omit_defaults=True):
    kind: Literal["event", "picture", "log"]
    run: str
    t: float
    text: str
    """The event in short, the picture's path inside its run folder, or the line of the log."""
    seq: int | None = None


class Proof(Struct, frozen=True, kw_only=True):
    """How a finding is made to happen again."""

    folder: str
    """Inside the report's folder: the run that shows the way, with its clip and picture."""
    happened: int = 0
    tries: int = 0
    seconds: float | None = None
    """The game time that a replay takes."""
    steps: list[str] = []
    clip: bool = False
    steerable: bool = False
    """Whether steering to the place was seen to bring it about, with no tape."""


class Site(Struct, frozen=True, omit_defaults=True):
    """A finding's place in the code, by which it is known again when that has moved."""

    file: str
    function: str
    line: int
    statement: str = ""
    """A hash of its text."""
    twins: list[str] = []
    """The other functions that had the same statement, as script:name."""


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
    variables_before: list[VariableChange] = []
    """Those that changed just before its first evidence, the most telling first."""
    stack: list[str]
    evidence: list[Evidence]
    fingerprint: str = ""
    """What it is about, as a hash. Empty where its place alone tells it from others."""
    variant: str = ""
    radius_m: float = 0
    """How far its place reaches, where that is more than the merge radius."""
    original_fingerprints: list[str] = []
    other_fingerprints: list[str] = []
    """Of what else its cause has given. Which of them a night meets is up to chance."""
    proven_by_replays: bool = False
    """Replays that repeat it confirm it."""
    status: Status | None = None
    """Against the previous report, where there is one."""
    last_status: Status | None = None
    confirmed_before: bool = False
    absent_for: int = 0
    """In how many reports in a row it has not been seen."""
    still_there: bool = False
    """It is absent from the runs, but `verify` of the previous report brought it about."""
    replay: Proof | None = None
    commits: list[str] = []
    """Those between the last night without it and the first with it."""
    source: Excerpt | None = None
    """The lines of code around its place."""
    site: Site | None = None
    news_in: str = ""
    """A hash of the build in which it was new, or back after a fix. It stays so on that build."""
    came_back: bool = False
    """That news was its return."""

    @property
    def ever_confirmed(self) -> bool:
        return self.confirmed or self.confirmed_before

    @property
    def is_news(self) -> bool:
        """Whether it is new, or back after a fix. Missing one night is the luck of the walk, and no news."""
        return self.status in (None, "new") or self.last_status == "fixed"

    @property
    def place(self) -> str:
        """The position as its engine's editor shows it, or nothing."""
        if self.engine_position is None:
            return ""
        return f"{coordinates(self.engine_position)} {self.engine_unit}"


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
    digest: str = ""
    """A hash of what happened, by which a report knows the same runs again."""
    start: str = ""
    """The name of where it began. Empty for the game's own beginning."""
    kept_off: list[str] = []
    """The labels of the buttons that the pilot saw and would not click."""


class TrendPoint(Struct, frozen=True):
    """One report, in the few figures that the trend draws."""

    label: str
    confirmed: int
    new: int
    fixed: int
    covered_percent: float | None
    game_seconds: float


class Verification(Struct, frozen=True):
    id: str
    title: str
    confirmed: bool
    result: Result
    reason: str
    tries: int
