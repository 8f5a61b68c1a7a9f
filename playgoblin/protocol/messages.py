"""The link's requests, each with the type of its answer. docs/PROTOCOL.md says what each does."""

from functools import cache
from types import NoneType
from typing import Any, Generic, Literal, Protocol, TypeVar, Union, get_args

import msgspec
from msgspec import Struct

from playgoblin.protocol.events import PlayerFound, Space, Variables, Vec
from playgoblin.protocol.scripts import ScriptFacts
from playgoblin.variables.scalars import Scalar

Reply = TypeVar("Reply")
Flat = tuple[float, float]
Face = tuple[float, int, int, bool | None]
"""Height, shape, paint, and whether it collides."""
PLAYER_HINTS = frozenset({"reads_input", "named", "camera"})
"""Those of a body that suggest that it is the player."""


class LinkClosedError(Exception):
    """The game is gone: it quit, crashed or was ended."""


class Hello(Struct):
    token: str
    supports: frozenset[str] = frozenset()
    link: int = 1
    project: str = ""
    """Its project's folder, where the writer wants to be told of the scripts."""


class Pose(Struct):
    pos: Vec
    heading: float = 0
    grounded: bool = True


class State(Struct):
    frame: int
    t: float
    scene: str = ""
    loads: int = 0
    paused: bool = False
    captured: bool = False
    left_handed: bool = False
    focus: str = ""
    player: Pose | None = None
    camera: Pose | None = None
    hovered: str | None = None
    """The path of the button under the pointer, from a writer that knows it cheaply."""
    blocks: list[int] = []
    """Of code, which have first run since the last state."""
    outer_scene: str = ""
    """The one that the game has loaded `scene` into, as a level."""


class Binding(Struct):
    action: str
    inputs: list[str]
    built_in: bool = False
    shortcuts: list[str] = []
    """Its keys with modifiers, such as "key:Shift+Period". Only a step or a rule has them pressed."""

    @property
    def all_inputs(self) -> list[str]:
        return self.inputs + self.shortcuts


class Bindings(Struct):
    bindings: list[Binding] = []


class Body(Struct):
    path: str
    space: Space
    pos: Vec
    heading: float = 0
    hints: list[str] = []


class Bodies(Struct):
    bodies: list[Body] = []


class Followed(Struct):
    body: PlayerFound | None = None
    state: State | None = None


class Hits(Struct):
    distance: list[float] = []
    up: list[float] = []
    moving: list[int] = []


class Faces(Struct):
    faces: list[list[Face]] = []


class Wall(Struct):
    """A piece of scenery, as a box that is square to the axes."""

    path: str
    look: int
    """Equal for those that are drawn alike."""
    pos: Vec
    size: Vec
    collides: bool | None = None
    """None where only rays can tell."""


class Walls(Struct):
    walls: list[Wall] = []


class Bounds(Struct):
    bounds: list[float] = []


class Button(Struct):
    path: str
    label: str
    point: Flat
    toggle: bool = False
    harm: str = ""


CUT_WATCH_S = 10.0
"""Cut text that has not begun to move after so long is taken to stay cut."""


class CutText(Struct):
    """Text that is cut off now, and may yet come into view."""

    path: str
    point: Flat | None = None
    """On the part that can be seen."""


class Screen(Struct):
    size: Flat = (0, 0)
    buttons: list[Button] = []
    cards: list[Button] = []
    texts: list[str] = []
    painted: list[str] = []
    """Words that the game paints itself, with no control. The pilot does not read them."""
    aimed_at: str = ""
    look: str = ""
    cut: list[CutText] = []


class Target(Struct):
    """Something besides a button that is worth pointing at, or walking up to."""

    path: str
    kind: str
    role: Literal["card", "slider", "list", "text", "body", "area"]
    rect: tuple[float, float, float, float] | None = None
    pos: Vec | None = None
    holders: list[str] = []
    """Those that it and its children are, if that was asked for."""


class Targets(Struct):
    targets: list[Target] = []


class Match(Struct):
    """Something that a person could mean by a word."""

    path: str
    role: Literal["button", "field", "card", "text", "other"] = "other"
    text: str = ""
    names: list[str] = []
    """Besides the last part of its path: its class, its scene, its groups, its tooltip or placeholder."""
    rect: tuple[float, float, float, float] | None = None
    pos: Vec | None = None
    is_disabled: bool = False
    is_reached: bool = False
    """Whether a click would get to it, where the pointer is now."""
    scroll: tuple[float, float, Literal["wheel_up", "wheel_down"]] | None = None
    """Where to turn the wheel, and which way, to bring it into view."""


class Matches(Struct):
    matches: list[Match] = []
    under: str = ""
    """The path of the control under the pointer."""
    field: Match | None = None
    """The text field that has the focus."""


class TreeNode(Struct):
    path: str
    scene: str = ""
    """The file that it was saved in, or is the root of."""
    scripts: list[str] = []
    """Its script, and those that this extends."""
    unique_in: str | None = None
    """The path of the node in whose scene its name is unique."""
    owner: str = "."
    animations: list[str] | None = None
    text: str = ""
    is_hidden: bool = False


class Wire(Struct, array_like=True):
    node: str
    signal: str
    script: str
    method: str
    lacks: Literal["", "node", "signal", "method"]
    is_visible: bool
    must_be_started: bool = False
    """A timer that only a script can start."""


class Inspection(Struct):
    loaded: bool = False
    is_screen: bool = False
    base: str = ""
    nodes: list[TreeNode] = []
    wires: list[Wire] = []
    node_paths: list[tuple[str, str, str]] = []
    """A node, its exported property or animation, and the path that this names."""


class EngineNames(Struct):
    unknown_methods: list[str] = []
    actions: dict[str, int] = {}
    """With how many inputs each has."""
    languages: list[str] = []


class Cut(Struct, array_like=True):
    path: str
    group: str
    """The path of the outermost container that lays it out."""
    source: str
    """That container, by the file that it is saved in."""
    hidden: float
    by: str


class CutTexts(Struct):
    cuts: list[Cut] = []


class Reading(Struct):
    variables: Variables | None = None
    """As an event that nothing came before."""


Fact = Scalar | tuple[float, ...]


class Thing(Struct, array_like=True, frozen=True):
    """Something that is drawn, or decides what is seen."""

    path: str
    kind: str = ""
    """The engine's class."""
    files: tuple[str, ...] = ()
    """The scenes that it is saved in or is part of, and the script of its holder."""
    holder: str = ""
    """The one that it is, or else the nearest above it."""


class Scenery(Struct):
    """What has changed among the things in view, each under a number of its own."""

    gone: list[int] = []
    came: dict[int, Thing] = {}
    set: dict[int, dict[str, Fact]] = {}
    is_whole: bool = True


class Sound(Struct, array_like=True, frozen=True):
    """One that has begun to play."""

    file: str
    path: str = ""
    """Of what plays it."""
    volume_db: float = 0
    pitch: float = 1


class Changes(Struct):
    """All that has changed since the last such answer, with nothing thinned out."""

    variables: Variables | None = None
    scenery: Scenery | None = None
    sounds: list[Sound] = []
    ran: list[int] = []
    """The watched blocks that have run."""
    draws: str = ""
    """Any text that is the same in two plays for as long as they have drawn equally many random numbers."""
    work: int = 0
    """About how many microseconds such a reading takes. It is counted, and not timed."""


class Contacts(Struct):
    touching: list[str] = []
    urged: str = ""
    """Any text that changes with the direction in which the game tries to move the player."""


class Saved(Struct):
    file: str = ""


class Done(Struct, omit_defaults=True):
    error: str = ""


class Request(Struct, Generic[Reply], tag_field="do", omit_defaults=True):
    @property
    def name(self) -> str:
        return str(self.__struct_config__.tag)

    def answer_from(self, line: bytes) -> Reply:
        reply: Reply = msgspec.json.decode(line, type=_reply_type(type(self)))
        return reply

    @property
    def is_answered(self) -> bool:
        return _reply_type(type(self)) is not NoneType


@cache
def _reply_type(kind: Any) -> Any:
    return get_args(kind.__orig_bases__[0])[0]


class Step(Request[State], tag="step"):
    frames: int
    hold: list[str]
    look: Flat | None = None
    pointer: Flat | None = None
    queued: bool = False
    skipped: int = 0

    def continued(self, frames: int) -> "Step":
        """The same keys for longer. All else happens once."""
        return Step(frames, self.hold)


class Steps(Request[State], tag="steps"):
    steps: list[Step]

    @property
    def frames(self) -> int:
        return sum(step.frames for step in self.steps)


class End(Request[None], tag="end"):
    reason: str


class HandOver(Request[None], tag="hand_over"): ...


class TellScripts(Request[Done], tag="scripts"):
    facts: dict[str, ScriptFacts]


class GetBindings(Request[Bindings], tag="bindings"): ...


class GetBodies(Request[Bodies], tag="bodies"): ...


class GetBounds(Request[Bounds], tag="bounds"): ...


class GetContacts(Request[Contacts], tag="contacts"): ...


class GetWalls(Request[Walls], tag="walls"): ...


class GetTargets(Request[Targets], tag="targets"):
    holders: bool = False


class GetVariables(Request[Reading], tag="variables"):
    names: list[str]
    """With none, all that the writer would record."""


class GetChanges(Request[Changes], tag="changes"): ...


class Find(Request[Matches], tag="find"):
    word: str


class Flush(Request[Done], tag="flush"): ...


class GetScreen(Request[Screen], tag="screen"):
    look: bool


class GetFaces(Request[Faces], tag="faces"):
    columns: list[Flat]


class CastRays(Request[Hits], tag="rays"):
    rays: list[float]
    from_inside: bool


class Follow(Request[Followed], tag="follow"):
    path: str
    gravity: bool
    guessed: bool


class Inspect(Request[Inspection], tag="inspect"):
    path: str


class GetNames(Request[EngineNames], tag="names"):
    methods: list[str]


class LayOut(Request[Done], tag="lay_out"):
    path: str
    texts: dict[str, str]


class GetCutTexts(Request[CutTexts], tag="cut_texts"): ...


class TakePicture(Request[Saved], tag="picture"): ...


class FilmFrame(Request[Done], tag="film"): ...


class Show(Request[Done], tag="show"): ...


class LogEvent(Request[Done], tag="event"):
    type: str
    detail: str
    pos: list[float]
    data: str
    """As JSON."""


_REQUESTS: Any = Union[tuple(Request.__subclasses__())]  # noqa: UP007


def read_request(line: bytes) -> Request[Any] | None:
    """For a writer. None is a request that is not known."""
    try:
        request: Request[Any] = msgspec.json.decode(line, type=_REQUESTS)
    except msgspec.ValidationError:
        return None
    return request


class Link(Protocol):
    supports: frozenset[str]

    def first_state(self) -> State:
        """Called once, before any request."""

    def ask(self, request: Request[Reply]) -> Reply: ...


class WrappedLink:
    """Passes everything on to another link. A subclass adds to `ask`."""

    def __init__(self, link: Link) -> None:
        self.supports = link.supports
        self._link = link

    def first_state(self) -> State:
        return self._link.first_state()

    def ask(self, request: Request[Reply]) -> Reply:
        return self._link.ask(request)
