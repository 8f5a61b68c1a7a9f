"""playgoblin.toml: every setting, and reading the file."""

import difflib
import hashlib
import re
import tomllib
from os import PathLike
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct, field
from msgspec.structs import replace

from playgoblin.errors import GoblinError
from playgoblin.steps import parse_step
from playgoblin.variables.names import Name as VariableName
from playgoblin.variables.parsing import parse
from playgoblin.variables.triggers import TriggerWords, parse_trigger

FILE_NAME = "playgoblin.toml"
USUAL_PERCENTILE = 99
USUAL_WITHIN_S = 2.0
"""What a trigger has for its effect: time for a fade or an animation."""

Positive = Annotated[float, Meta(gt=0, le=1e6)]
Margin = Annotated[float, Meta(ge=0, le=1e6)]
Name = Annotated[str, Meta(min_length=1)]
Severity = Literal["critical", "high", "medium", "low"]
Action = Literal["fail", "warn", "off"]


class SettingsTable(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class Thresholds(SettingsTable, frozen=True):
    merge_radius_m: Annotated[float, Meta(ge=0.01, le=1e6)] = 2.0
    stuck_min_occurrences: Annotated[int, Meta(ge=1)] = 2
    stuck_radius_m: Positive = 2.0
    stuck_seconds: Positive = 15.0
    fall_seconds: Positive = 15.0
    blank_seconds: Positive = 3.0
    blank_frame_skip_seconds: Annotated[float, Meta(ge=0, le=1e6)] = 2.0
    pink_area_percent: Annotated[float, Meta(gt=0, le=100)] = 0.5
    fps_budget_ms: Positive | None = None
    placeholder_words: tuple[Name, ...] = ()
    progress_events: tuple[Name, ...] = ()
    softlock_seconds: Positive = 30.0
    files: tuple[Name, ...] = ()
    """Python files that each define a CHECK."""
    approved_screens: Name = "playgoblin-screens"
    changed_pixels: Annotated[int, Meta(ge=0)] = 100


class Ignore(SettingsTable, frozen=True):
    messages: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for pattern in self.messages:
            try:
                re.compile(pattern)
            except re.error as error:
                raise ValueError(f"{pattern!r} is not a regular expression: {error}") from None


class Intended(SettingsTable, frozen=True):
    """Matches the findings for which every given key holds."""

    id: str | None = None
    type: str | None = None
    scene: str | None = None
    text: str | None = None
    near: Annotated[tuple[float, ...], Meta(min_length=2, max_length=3)] | None = None
    radius_m: Positive = 3.0
    reason: str = ""

    def __post_init__(self) -> None:
        if not (self.id or self.type or self.scene or self.text or self.near):
            raise ValueError("give at least one of id, type, scene, text and near")


class RunSettings(SettingsTable, frozen=True):
    hang_seconds: Positive = 30.0
    picture_seconds: Positive = 30.0
    args: tuple[str, ...] = ()
    proof_minutes: Annotated[float, Meta(ge=0, le=1e6)] | None = None
    network: bool = False
    variables: bool = True
    """Whether to record those that no rule names."""
    differences: bool = True
    """Whether to compare the build with the old one."""


class LawSettings(SettingsTable, frozen=True):
    runs: bool = True
    """Whether a night adds runs that put the laws to their tests."""
    meant: tuple[Name, ...] = ()
    """The variables and things that no law holds for."""


class PilotSettings(SettingsTable, frozen=True):
    start_scene: str = ""
    start_steps: tuple[str, ...] = ()
    level_starts: bool = True
    player: str | None = None
    never_press: tuple[str, ...] = ()
    never_click: tuple[str, ...] = ()
    reaction_ms: Annotated[float, Meta(ge=0, le=2000)] = 0

    def __post_init__(self) -> None:
        for step in self.start_steps:
            parse_step(step)


class ListedStart(SettingsTable, frozen=True):
    """One more place for runs to begin. The save is a folder, relative to the game's."""

    scene: str = ""
    save: str = ""
    args: tuple[str, ...] = ()
    steps: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not (self.scene or self.save or self.args or self.steps):
            raise ValueError("give at least one of scene, save, args and steps")
        for step in self.steps:
            parse_step(step)


class MetricSettings(SettingsTable, frozen=True):
    percent: Margin | None = None
    amount: Margin | None = None
    action: Action | None = None


class PerfSettings(SettingsTable, frozen=True):
    budget_ms: Positive = 1000 / 60
    warmup_seconds: Margin | None = None
    min_frames: Annotated[int, Meta(ge=1)] = 100
    death_event: str = "death"
    completion_event: str = "level_complete"
    metrics: dict[str, MetricSettings] = {}


class ListedScenario(SettingsTable, frozen=True, kw_only=False):
    """One stretch of play to time: a recorded tape, or the pilot's from some scene."""

    name: Name
    tape: str = ""
    scene: str = ""
    args: tuple[str, ...] = ()
    seconds: Positive | None = None

    def __post_init__(self) -> None:
        if self.tape and (self.scene or self.seconds):
            raise ValueError("a tape has its own scene and length")


class Expect(SettingsTable, frozen=True):
    """One rule on the game's variables, or one design rule about an event, a scene or the cost of a tick."""

    always: str = ""
    after: str = ""
    then: str = ""
    sometimes: str = ""
    when: str = ""
    event: str = ""
    value: float | None = None
    """Only events whose value is at least this count."""
    reach: str = ""
    within: Positive | None = None
    not_before: Positive | None = None
    never: bool = False
    tick_ms: Positive | None = None
    percentile: Annotated[float, Meta(gt=0, le=100)] = USUAL_PERCENTILE
    scene: str = ""
    scenario: str = ""
    share: Annotated[float, Meta(gt=0, le=1)] = 1
    severity: Severity = "medium"

    def __post_init__(self) -> None:
        if bool(self.after) != bool(self.then):
            raise ValueError('after and then go together, as in after = "click Buy", then = "Bag.swords > 0"')
        subjects = (self.always, self.after, self.sometimes, self.event, self.reach, self.tick_ms)
        if len([given for given in subjects if given]) != 1:
            raise ValueError("give one of always, after, sometimes, event, reach and tick_ms")
        if self.value is not None and not self.event:
            raise ValueError("value goes with event")
        if self.claim:
            self._check_rule_on_variables()
        else:
            self._check_design_rule()

    @property
    def claim(self) -> str:
        """The expression that is to be true. A design rule has none."""
        return self.always or self.then or self.sometimes

    @property
    def patience_s(self) -> float:
        return self.within or USUAL_WITHIN_S

    @property
    def trigger(self) -> TriggerWords | None:
        return parse_trigger(self.after) if self.after else None

    @property
    def names(self) -> list[VariableName]:
        """The variables that it reads."""
        texts = filter(None, (self.claim, self.when))
        return list(dict.fromkeys(name for text in texts for name in parse(text).names))

    def _check_design_rule(self) -> None:
        timings = [given for given in (self.within, self.not_before, self.never) if given]
        if len(timings) > (0 if self.tick_ms else 1):
            raise ValueError("give at most one of within, not_before and never, and none with tick_ms")
        if self.when:
            raise ValueError("when goes with always, after or sometimes")

    def _check_rule_on_variables(self) -> None:
        if self.never or self.not_before or self.share < 1 or self.percentile != USUAL_PERCENTILE:
            raise ValueError("never, not_before, share and percentile go with event, reach or tick_ms")
        if self.within and not self.after:
            raise ValueError("within goes with after, event or reach")
        for text in filter(None, (self.claim, self.when)):
            if not parse(text).names:
                raise ValueError(f"“{text}” names none of the game's variables")
        if self.trigger and self.when and parse(self.when).looks_back:
            raise ValueError("when is read before the trigger, so it needs no before(...)")


class BalanceSettings(SettingsTable, frozen=True):
    levels: tuple[Name, ...] = ()
    score_event: Name = "score"


class ListedScreen(SettingsTable, frozen=True):
    """A screen to photograph, and the way to it from the game's start."""

    name: Name
    scene: str = ""
    args: tuple[str, ...] = ()
    steps: tuple[str, ...] = ()
    changed_pixels: Annotated[int, Meta(ge=0)] | None = None

    def __post_init__(self) -> None:
        for step in self.steps:
            parse_step(step)


class WebSettings(SettingsTable, frozen=True):
    phone: bool = False
    autoplay: bool = False
    real_time: bool = False
    offline: bool = False
    px_per_m: Annotated[float, Meta(ge=0.001, le=1e6)] = 32
    allow_hosts: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for host in self.allow_hosts:
            if not re.fullmatch(r"(\*\.)?[\w-]+(\.[\w-]+)*(:\d{1,5})?", host, re.ASCII):
                examples = "cdn.example.com, *.example.com or localhost:9000"
                raise ValueError(f"{host!r} in allow_hosts is no host; write it like {examples}")


class Config(SettingsTable, frozen=True):
    checks: Thresholds = field(default_factory=Thresholds)
    ignore: Ignore = field(default_factory=Ignore)
    intended: tuple[Intended, ...] = ()
    run: RunSettings = field(default_factory=RunSettings)
    pilot: PilotSettings = field(default_factory=PilotSettings)
    laws: LawSettings = field(default_factory=LawSettings)
    start: tuple[ListedStart, ...] = ()
    perf: PerfSettings = field(default_factory=PerfSettings)
    scenario: tuple[ListedScenario, ...] = ()
    expect: tuple[Expect, ...] = ()
    balance: BalanceSettings = field(default_factory=BalanceSettings)
    screen: tuple[ListedScreen, ...] = ()
    web: WebSettings = field(default_factory=WebSettings)
    read_from: str = ""
    """No setting: a hash of the names of the file and its folder, by which a later edition is known."""
    checks_left_behind: tuple[str, ...] = ()
    """No setting: the `[checks] files` that a run folder names. It may come from anyone, so none is run."""

    def __post_init__(self) -> None:
        for key, entries in (("scenario", self.scenario), ("screen", self.screen)):
            if len({entry.name for entry in entries}) < len(entries):
                raise ValueError(f"two of [[{key}]] have the same name")

    @property
    def variable_rules(self) -> list[Expect]:
        return [rule for rule in self.expect if rule.claim]

    @property
    def design_rules(self) -> list[Expect]:
        return [rule for rule in self.expect if not rule.claim]


def find_config(given: Path | None, game: Path | None = None) -> Path | None:
    """The given file, else the game's own, else the one in the current folder."""
    usual = [folder / FILE_NAME for folder in (game, Path()) if folder is not None]
    return given or next((path for path in usual if path.is_file()), None)


def load_config(path: str | PathLike[str] | None) -> Config:
    """Reads a playgoblin.toml, for `analyze`. The files that it names are taken to be beside it."""
    if path is None:
        return Config()
    config, folder = _read(Path(path)), Path(path).absolute().parent
    files = tuple(str(folder / name) for name in config.checks.files)
    screens = str(folder / config.checks.approved_screens)
    checks = replace(config.checks, files=files, approved_screens=screens)
    name = f"{folder.resolve().name}/{Path(path).name}".encode("utf-8", "replace")
    return replace(config, checks=checks, read_from=hashlib.sha256(name).hexdigest()[:10])


def _read(path: Path) -> Config:
    try:
        return msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8-sig")), Config)
    except OSError as error:
        raise GoblinError(f"cannot read the settings file {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise GoblinError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise GoblinError(f"{path} is not valid TOML: {error}") from None
    except msgspec.ValidationError as error:
        raise GoblinError(f"{path}: {_explain(str(error))}") from None


def _explain(message: str) -> str:
    message = message.replace("`$.", "`").replace("Object contains unknown field", "unknown key")
    unknown = re.match(r"unknown key `(.*?)`", message)
    if not unknown:
        return message
    keys = [key for section in SettingsTable.__subclasses__() for key in section.__struct_fields__]
    if unknown[1] in keys:
        return f"{message}; that key belongs in another section"
    close = difflib.get_close_matches(unknown[1], keys, n=1)
    return f"{message}; did you mean `{close[0]}`?" if close else message
