"""The event types of protocol 2. The reader, the validator and the JSON Schema all come from here."""

from typing import Annotated, Any, ClassVar, Generic, Literal, TypeVar

from msgspec import Meta, Struct

from playgoblin.variables.scalars import Scalar

PROTOCOL = 2
MAX_COORDINATE_M = 1e6
MAX_SECONDS = 1e9
SAMPLE_S = 0.25
"""Writers log a position this often."""
CLICK = "mouse:left"
CLICK_S = 0.75
"""Writers log a click this long after its press, with what has changed by then."""

Vec = tuple[float, float, float]
Coordinate = Annotated[float, Meta(ge=-MAX_COORDINATE_M, le=MAX_COORDINATE_M)]
Position = tuple[Coordinate, Coordinate, Coordinate]
Seconds = Annotated[float, Meta(ge=-MAX_SECONDS, le=MAX_SECONDS)]
Amount = Annotated[float, Meta(ge=0, le=1e9)]
Extent = Annotated[float, Meta(gt=0, le=1e9)]
Count = Annotated[int, Meta(ge=0, le=2**53)]
Role = Literal["way", "confirm", "verify"]
Side = Literal["base", "candidate"]
Space = Literal["3d", "2d"]
LossCause = Literal["", "unbound", "disconnected"]
ReferenceKind = Literal[
    "file",
    "not_exported",
    "letter_case",
    "script",
    "node",
    "signal",
    "action",
    "animation",
    "method",
    "key_read",
    "key_written",
]

DATA_TYPES: dict[str, type["Data"]] = {}


class Data(Struct, kw_only=True, omit_defaults=True, gc=False):
    """The `data` of one event type."""

    TYPE: ClassVar[str]
    NEEDS_POS: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        DATA_TYPES[cls.TYPE] = cls


D_co = TypeVar("D_co", covariant=True)


class Event(Struct, Generic[D_co], gc=False):
    """One line of events.jsonl, with the scene that it happened in."""

    seq: int
    t: float
    type: str
    detail: str
    pos: Vec | None
    data: D_co
    scene: str = ""


class Origin(Struct, omit_defaults=True):
    """Where a run started from."""

    name: str = ""
    scene: str = ""
    args: list[str] = []
    tape: str = ""
    language: str = ""
    window: str = ""
    """Such as 1512x648, where it is not the project's own."""


class RunStart(Data, omit_defaults=False):
    """The first line of every run."""

    TYPE = "run_start"
    protocol: int
    engine: str
    run_id: str = ""
    engine_version: str = ""
    made_with: str = ""
    """The engine's version that the game was made with, if that is older than the one that played it."""
    writer_version: str = ""
    game: str = ""
    build: str = ""
    commit: str = ""
    seed: int = 0
    scene: str = ""
    space: Space = "3d"
    px_per_m: Annotated[float, Meta(ge=0.001, le=1e6)] | None = None
    purpose: Literal["explore", "replay", "timing"] = "explore"
    source: Literal["pilot", "tape", "wander", "person", "game"] = "game"
    started_from: Origin | None = None
    drawn: Literal["all", "pictures", "none"] = "all"
    window_px: tuple[Count, Count] | None = None
    """The size that the window really had. The same game may have another with a display than without."""
    fast_forward: bool = False
    fixed_fps: Count = 0
    machine: dict[str, Any] = {}
    display: dict[str, Any] = {}
    records: list[str] = []
    scenario: str = ""
    method: str = ""
    sampled: bool = False


class RunEnd(Data):
    """The writer finished in good order. `detail` says why."""

    TYPE = "run_end"
    frame: Count = 0


class ProcessExit(Data):
    """Appended by the launcher once the process is gone."""

    TYPE = "process_exit"
    cause: Literal["completed", "quit", "crash", "hang", "interrupted", "failed_start"]
    code: int | None = None
    silent_seconds: Amount = 0
    log: list[str] = []
    offline: bool = False
    box_gap: str = ""
    """How the launch was less boxed than usual, in words for the report."""


class Replay(Data):
    """Appended to a run that was played to try one finding. `detail` is its id, and `pos` its place."""

    TYPE = "replay"
    role: Role
    finding_type: str
    scene: str = ""
    fingerprint: str = ""
    variant: str = ""
    steerable: bool = False
    verbatim: bool = False


class Timing(Data):
    """Appended to a run that was played for a comparison."""

    TYPE = "timing"
    side: Side
    scenario: str = ""
    comparison: str = ""
    unplayed: str = ""
    look: Count = 0
    """Which round of a comparison that goes on until it can tell. With 0, there is only one."""
    pinned: bool = False
    box_gap: str = ""
    """As in `process_exit`, which a build that is a command may lack."""


class SceneChange(Data):
    """A scene was loaded, or loaded again. `detail` names it."""

    TYPE = "scene_change"
    outer_scene: str = ""
    """The one that the game has loaded it into, as a level."""


class PlayerFound(Data):
    """From here on, positions are this body's. `detail` names it."""

    TYPE = "player_found"
    frame: Count = 0
    space: Space | None = None
    gravity: bool = True
    feet: Position = (0, 0, 0)
    size: Position | None = None
    guessed: bool = False


class PlayerLost(Data):
    """The body that was followed is gone."""

    TYPE = "player_lost"


class Pos(Data):
    """Where the player is."""

    TYPE = "pos"
    NEEDS_POS = True
    grounded: bool


class Input(Data):
    """Everything that is held from this frame on."""

    TYPE = "input"
    frame: Count
    hold: list[str] = []
    look: tuple[float, float] | None = None
    pointer: tuple[float, float] | None = None
    queued: bool = False
    skipped: Count = 0
    """Frames that were cut from the tape here. Random events go on as if they had been played."""


class Contact(Data):
    """The player began to touch a collider. `detail` names it."""

    TYPE = "contact"


class Frames(Data):
    """Times of the frames since the last batch, in milliseconds, and counters at its end."""

    TYPE = "frames"
    ms: list[Amount]
    update_ms: list[Amount] = []
    physics_ms: list[Amount] = []
    counters: dict[str, float] = {}
    render_ms: list[Amount] = []
    gpu_ms: list[Amount] = []
    draw_calls: list[Amount] = []


class FrameWork(Data):
    """Something that can cause a hitch was done in one frame. `detail` names what was spawned."""

    TYPE = "frame_work"
    frame: Count
    spawned: Count = 0
    loaded: Count = 0
    compiled: Count = 0


class FrameSummary(Data):
    """Figures for a whole run, from a writer that keeps no single frames."""

    TYPE = "frame_summary"
    frames: Count
    metrics: dict[str, Amount] = {}


class Picture(Data):
    """A picture was saved into frames/. `detail` is its file name."""

    TYPE = "picture"
    frame: Count = 0
    screen: str = ""
    nothing_to_draw: bool = False
    """The picture is flat, and the game holds nothing but buttons that could show in it."""


class RequestFailed(Data):
    """A file that the game asked for did not come. `detail` is its address."""

    TYPE = "missing_asset"
    reason: str = "failed"
    own: bool = True


class CallBlocked(Data):
    """The game was told that a network call failed, because the bot stopped it. `detail` names the host."""

    TYPE = "call_blocked"
    address: str = ""
    """What was asked for, without its query. The report lists it."""


class CodeReached(Data):
    """Blocks of the game's code ran for the first time. They are numbered in the run's code.json."""

    TYPE = "code_reached"
    blocks: list[Count]


class CodeCounted(Data):
    """How often a block that a replay watches has run so far, and the last frame in which it did."""

    TYPE = "code_counted"
    block: Count
    times: Count
    frame: Count


class Variables(Data):
    """The game's variables that have changed, as they are at the start of a frame and before its input."""

    TYPE = "variables_changed"
    frame: Count
    gone: list[str] = []
    """Holders, with all that they held."""
    came: dict[str, list[str]] = {}
    """New holders, each with the other roots that it answers to."""
    unset: dict[str, list[str]] = {}
    set: dict[str, dict[str, Scalar]] = {}
    """By holder, and then by path."""
    watched: list[str] = []
    """The names that are read at every frame, and never left out."""
    left_out: dict[str, str] = {}
    """Why the record of a name, and of all within it, is not whole from here on."""


class Trigger(Data):
    """Something that a rule waits for has happened. `detail` is the rule's words, such as "press jump"."""

    TYPE = "rule_trigger"
    frame: Count
    """In which it happened, so that frame's variables are from before it."""
    paused: bool = False
    """The game was paused, so a press may rightly have done nothing."""


class RuleNeared(Data):
    """The pilot came nearer than before to trying, breaking or meeting a rule. `detail` hashes that goal."""

    TYPE = "rule_neared"
    rank: Count = 0
    """The higher, the nearer."""


class KeptOff(Data):
    """The pilot saw a button and would not click it. `detail` is its label."""

    path: str = ""

    TYPE = "kept_off"


class ScreenRead(Data):
    """The pilot saw a layout, a text or a size of number for the first time. `detail` hashes the layout."""

    TYPE = "screen_read"
    texts: list[str] = []


class InputTrial(Data):
    """Appended to a run whose game was compared with and without input, in a second play or step by step."""

    TYPE = "input_trial"
    answered: bool


class Error(Data):
    """The game or the engine logged an error. `detail` is the message."""

    TYPE = "error"
    kind: Literal["exception", "error"] = "error"
    file: str = ""
    line: int = 0
    function: str = ""
    stack: list[str] = []
    count: Count = 1
    hash: str = ""


class Text(Data):
    """Text became visible. `detail` is the text."""

    TYPE = "text"
    path: str = ""
    disabled: bool = False
    like_key: str = ""
    """A key of the game's translations that it resembles, if it has no translation itself."""
    no_glyph: str = ""


class TextCut(Data):
    """Text stands still on screen, and part of it cannot be seen. `detail` is the text."""

    TYPE = "text_cut"
    path: str
    hidden: Annotated[float, Meta(ge=0, le=1)]
    """With 0, text that was cut before is now whole."""
    group: str = ""
    by: str = ""
    is_button: bool = False


class OptionValue(Data):
    """A check box, slider or drop-down came into view or changed. `detail` is its label."""

    TYPE = "option_value"
    path: str
    value: float
    """From 0 to 1."""
    change: Literal["shown", "by_player", "by_game"]
    source: str = ""


class SceneMet(Data):
    """A scene file was first used: as a level, as a thing in one, or on screen. `detail` names it."""

    TYPE = "scene_met"
    is_screen: bool = False


class Click(Data):
    """A click was aimed at a button. `detail` is its label."""

    TYPE = "click"
    path: str
    source: str = ""
    changes: list[str] = []
    wired: bool | None = None
    taken_by: str = ""
    paused: bool = False
    behind_dialog: bool = False


class PrototypeLook(Data):
    """Something is drawn with the engine's stand-in look. `detail` names it."""

    TYPE = "prototype_look"
    reason: str = ""
    total: Count = 0
    drawn: Count = 0


class InputProbed(Data):
    """One action was tried by itself. `detail` names it."""

    TYPE = "probe"
    expected: Literal["move", "jump", "look"]
    worked: bool
    hold: list[str] = []
    clear: bool = False
    others_worked: bool = False


class Learned(Data, omit_defaults=False):
    """What the pilot found out about the controls. `detail` names the player."""

    TYPE = "controls"
    genre: str = ""
    moves: dict[str, str] = {}
    jump: str = ""
    jump_m: Amount = 0
    double_jump: bool = False
    mouse_look: bool = False
    directions: dict[str, tuple[float, float]] = {}
    turns: dict[str, int] = {}
    speed: Amount = 0
    arcs: list[tuple[Extent, Amount, Amount]] = []
    rad_per_count: float = 0


class Escape(Data):
    """The player seemed unable to leave, and ways out were tried."""

    TYPE = "escape"
    NEEDS_POS = True
    escaped: bool
    tries: Count
    exhausted: bool = False
    room_m: Amount = 0
    since: Seconds | None = None
    touching: list[str] = []


NO_ANSWER_TEST_S = 30.0
"""For so long before a `no_answer`, the pilot has tried every input."""


class NoAnswer(Data):
    """Every input was tried for a long time, and none changed anything."""

    TYPE = "no_answer"
    since: Seconds
    tries: Count
    texts: list[str] = []
    """What came on screen about then, and stayed."""
    had_answered: bool = True
    """Since its scene was loaded."""
    familiar: list[str] = []
    """Other texts on screen. The same words had come and gone before, so they tell of no ending."""
    has_buttons: bool = False
    """The test leaves them alone, so the game may only be waiting for a click."""
    paused: bool = False


class LawTested(Data):
    """The pilot put a law to its test, and read the game at each step. `detail` names the law.

    Each list has one entry a step. Only what was not the same throughout is given.
    """

    TYPE = "law_tested"
    steps: list[str]
    times: list[Seconds]
    subject: str = ""
    """The input, or the path of the button or field."""
    label: str = ""
    """The words on screen that the test is about."""
    values: dict[str, dict[str, list[Scalar]]] = {}
    """Numbers, by holder and then by path."""
    player: list[Position | None] = []
    places: dict[str, list[Position | None]] = {}
    """Of other bodies and areas, by path."""
    counts: dict[str, list[Count]] = {}
    """Of the things of each kind. The kind "" is the texts on screen."""

    def __post_init__(self) -> None:
        rows: list[list[Any]] = [row for paths in self.values.values() for row in paths.values()]
        rows += (self.times, *self.places.values(), *self.counts.values(), self.player or self.steps)
        if not self.steps or any(len(row) != len(self.steps) for row in rows):
            raise ValueError("each list takes one entry for each of its steps")


class PageTested(Data):
    """A page of buttons was tried without the mouse. `detail` is its first text."""

    TYPE = "page_tested"
    since: Seconds
    buttons: list[str]
    """Their paths."""
    takes_keys: bool
    """A button had the focus or could be given it, or the page answered in another way."""
    can_be_left: bool = False
    pages_with_focus: Count = 0
    """The other pages of this run on which the game gave a button the focus."""
    devices: list[str] = []
    """Those that the game's own actions are bound to: key, mouse, pad and axis."""


class WayTested(Data):
    """The player was put back, and something stands across the way that it had come. `pos` is there."""

    TYPE = "way_tested"
    NEEDS_POS = True
    since: Seconds
    """When it was put back."""
    is_open: bool
    doubt: str = ""
    """What a person might do to get through, and the pilot has not."""


class BrokenReference(Data):
    """Appended from a sweep of the project: a file names what is not there. `detail` is that name."""

    TYPE = "broken_reference"
    kind: ReferenceKind
    file: str
    line: Count = 0
    note: str = ""
    doubt: str = ""
    """Why it may do no harm."""
    always_fails: bool = False
    """If the sweep is right, that line logs an error whenever its block runs."""


class TextOutgrown(Data):
    """Appended from a sweep: a scene's text has grown, and is cut off when laid out. `detail` is the text."""

    TYPE = "text_outgrown"
    file: str
    path: str
    was: str
    hidden: Annotated[float, Meta(ge=0, le=1)]
    by: str
    group: str = ""


class OldWay(Data):
    """Appended where no fresh run met something that the last night had. `detail` is that feature."""

    TYPE = "old_way"
    label: str
    met_before: Count
    runs_before: Count
    fresh_runs: Count
    tried: bool = True
    """This run played the tape that had led there."""
    cause: LossCause = ""
    doubt: str = ""
    behind: list[str] = []
    """What else was lost, and had only been met after it."""
    source: str = ""
    """The node whose signal was disconnected, as file:path."""


class LostEffect(Data):
    """Appended where an input changed a variable on an older build, and from the same state changes nothing.

    `detail` names the button, the actions or the input, in a way that outlasts a build.
    """

    TYPE = "lost_effect"
    input: str
    frame: Count
    """Of its first press. This run presses it once more, some seconds later."""
    variable: str
    effect_frame: Count
    """By when the older build had changed it."""
    old: Scalar = None
    new: Scalar = None
    """What it was then, on the older build and on this one."""
    scene: str = ""
    button: str = ""
    """The label of the one that it clicks."""
    actions: list[str] = []
    changed: str = ""
    """The likeliest edit, as file:line."""
    doubt: str = ""


class Ground(Data):
    """Centres of ground cells, as x, y, z one after another."""

    TYPE = "ground"
    cell_m: Annotated[float, Meta(ge=0.05, le=100)]
    walkable: list[Coordinate] = []
    seen: list[Coordinate] = []
    drops: list[Coordinate] = []
    complete: bool = False

    def __post_init__(self) -> None:
        if len(self.walkable) % 3 or len(self.seen) % 3 or len(self.drops) % 3:
            raise ValueError("cells take three numbers each")


class Stuck(Data):
    """A writer that steers by itself made no progress."""

    TYPE = "stuck"
    blocked_by: str = ""


class Trapped(Data):
    """A writer that steers by itself found most of the level out of reach."""

    TYPE = "trapped"


class OutOfWorld(Data):
    """The player left the level. `pos` is the last ground stood on."""

    TYPE = "out_of_world"
    reason: str = ""


class DeadInput(Data):
    """A writer that steers by itself saw an input do nothing."""

    TYPE = "dead_input"
    input: str = ""


class DeadButton(Data):
    """A writer that clicks by itself saw a button do nothing. `detail` is its label."""

    TYPE = "dead_button"
    path: str = ""
    clicks: Count = 1


class FpsDrop(Data):
    """A writer that keeps no frame times saw a slow stretch."""

    TYPE = "fps_drop"
    ms: Amount = 0
    seconds: Amount = 0


class SetupError(Data):
    """The bot could not do its work. `detail` says why."""

    TYPE = "setup_error"
    fatal: bool = True
    may_crash: bool = False
