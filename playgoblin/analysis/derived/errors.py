"""Tells the game's errors from the engine's chatter and from the bot's own."""

import re
from functools import lru_cache
from typing import Literal

from playgoblin.analysis.derived.error_places import placed_errors
from playgoblin.protocol.events import Error, Event, SceneChange
from playgoblin.protocol.run import Run
from playgoblin.protocol.secrets import scrub_by_shape, scrubbed_pattern

Source = Literal["game", "engine", "bot"]
ONE_FRAME_S = 0.04

_VARYING = re.compile(r"0x[0-9a-f]+|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|-?\d+(?:[.,]\d+)?", re.I)
_WRITER_FOLDER = "res://addons/playgoblin/"
_NOISY_MESSAGES = re.compile(
    r"(still in use|leaked|never freed) at exit|\bALSA\b|PulseAudio|Couldn't (find|load) .{0,40}driver", re.I
)
# With no display, Godot's stand-in renderer knows none of a shader's built-in samplers.
_NEEDS_A_DISPLAY = re.compile(r"supported by this display server|!actions\.custom_samplers\.has\(")
_ICON_LOADERS = ("core/io/resource_uid.cpp", "core/io/image_loader.cpp")
_GDSCRIPT_COMPILER = "GDScript::reload"
_BLAMES_ANOTHER = re.compile(
    r"because of a parser error|Failed to compile depended scripts|resolve external class member"
)
_LOAD_FAILED = re.compile(r"^Failed loading (resource|scene): |\] referenced non-existent resource at: ")
_MISSING_FILE = re.compile(
    r"(?:not found|Cannot open file|Failed loading resource|No loader found for resource|Preload file"
    r"|Attempt to open script|non-existent resource at):? ['\"]?(res://.+?\.\w+)(?:['\"]|\.?$|\.? )"
)
_NAMING_FILE = re.compile(r"(res://.+?):\d+ - Parse Error: ")
_IMPORTED_FILE = re.compile(r"res://\.godot/imported/([^/]+)-[0-9a-f]{32}\.")
_ON_ENTERING = re.compile(r"(_ready|_enter_tree|_init|@implicit_\w+|Awake|OnEnable|Start)\b")
_NOISY_ENGINE_FILES = re.compile(r"(\./)?(drivers|platform|servers/rendering/dummy)/")


@lru_cache(1024)
def normalise(message: str) -> str:
    """The message without what differs from one throw or machine to the next, or in a published tape."""
    return " ".join(_VARYING.sub("#", scrub_by_shape(message[:2000])[:1000]).split())


def errors_from(run: Run, source: Source, ignored: tuple[str, ...]) -> list[Event[Error]]:
    errors = placed_errors(run)
    start_up = _unreal_python_start_up(run, errors)
    return [
        event
        for event in errors
        if ("engine" if event.seq in start_up else source_of(event)) == source
        and not is_ignored(event.detail, ignored)
    ]


def is_ignored(message: str, patterns: tuple[str, ...]) -> bool:
    return any(re.search(form, message) for pattern in patterns for form in _forms(pattern))


@lru_cache(1024)
def _forms(pattern: str) -> set[str]:
    return {pattern, scrubbed_pattern(pattern)}


def compile_errors(run: Run) -> set[str]:
    """The scripts that did not compile."""
    return {event.data.file for event in compile_errors_in(run.of(Error))}


def compile_errors_in(errors: list[Event[Error]]) -> list[Event[Error]]:
    return [event for event in errors if event.data.function == _GDSCRIPT_COMPILER]


def games_own_frames(stack: list[str]) -> list[str]:
    """Drops the writer's frames, through which the input came."""
    return [frame for frame in stack if f"({_WRITER_FOLDER}" not in frame]


def missing_file(event: Event[Error]) -> str:
    found = _MISSING_FILE.search(event.detail)
    return found[1] if found else ""


def folders_of(address: str) -> list[str]:
    """Returns the folders on a `res://` path, from the highest down."""
    parts = address.removeprefix("res://").split("/")[:-1] if address.startswith("res://") else []
    return [f"res://{'/'.join(parts[:end])}/" for end in range(1, len(parts) + 1)]


def file_that_failed(event: Event[Error]) -> str:
    """The scene or resource that names what is missing."""
    found = _NAMING_FILE.match(event.detail)
    return found[1] if found else ""


def scene_being_loaded(run: Run, event: Event[Error]) -> str:
    """Returns the scene that was loading when the error came, if any.

    A writer names a new scene only in the frame after its nodes have been made ready.
    """
    stack = event.data.stack
    if not stack or any(_ON_ENTERING.match(frame) for frame in stack):
        for change in run.between(SceneChange, event.t, event.t + ONE_FRAME_S):
            if change.seq > event.seq:
                return change.detail
    return ""


def without_echoes(errors: list[Event[Error]]) -> list[Event[Error]]:
    return _without_compiler_echoes(_without_loader_echoes(_without_imported_copies(errors)))


def _without_imported_copies(errors: list[Event[Error]]) -> list[Event[Error]]:
    """Drops Godot's failures on its imported copy of a file, where it then names the file itself."""
    copies = {event.seq: found[1] for event in errors if (found := _IMPORTED_FILE.search(event.detail))}
    named = {missing_file(event).rpartition("/")[2] for event in errors if copies}
    return [event for event in errors if copies.get(event.seq) not in named]


def _without_loader_echoes(errors: list[Event[Error]]) -> list[Event[Error]]:
    """Drops the failed loads of all that uses a missing file, which come in the same frame."""
    causes = {event.t for event in errors if _may_fail_a_load(event)}
    echoes = {event.detail for event in errors if event.t in causes and _LOAD_FAILED.search(event.detail)}
    return [event for event in errors if event.detail not in echoes]


def _may_fail_a_load(event: Event[Error]) -> bool:
    is_of_a_file = "res://" in event.detail or event.data.function == _GDSCRIPT_COMPILER
    return (is_of_a_file or not event.data.file.startswith("res://")) and not _LOAD_FAILED.search(
        event.detail
    )


def _without_compiler_echoes(errors: list[Event[Error]]) -> list[Event[Error]]:
    """Keeps one compile error for each script that is at fault itself, and drops the rest."""
    by_script: dict[str, list[Event[Error]]] = {}
    for event in errors:
        if event.data.function == _GDSCRIPT_COMPILER:
            by_script.setdefault(event.data.file, []).append(event)
    at_fault = [
        found[0] for found in by_script.values() if not any(_BLAMES_ANOTHER.search(e.detail) for e in found)
    ]
    causes = {event.seq for event in at_fault or [found[0] for found in by_script.values()]}
    load_failures = tuple(f'Failed to load script "{script}"' for script in by_script)
    return [
        event
        for event in errors
        if event.seq in causes
        or not (event.data.function == _GDSCRIPT_COMPILER or event.detail.startswith(load_failures))
    ]


def source_of(event: Event[Error]) -> Source:
    error = event.data
    if error.file.startswith(_WRITER_FOLDER):
        # The engine also complains while the writer has it draw, and then the writer tops the stack.
        return "bot" if error.kind == "exception" else "engine"
    if any(f"({_WRITER_FOLDER}sense/" in frame for frame in error.stack):
        return "engine"  # The game's own code ran, but only because the writer looked at a node.
    is_engines = not error.file or error.file.endswith((".cpp", ".h", ".mm"))
    chatter = is_engines and bool(
        _NOISY_MESSAGES.search(event.detail) or _NOISY_ENGINE_FILES.match(error.file)
    )
    # A fresh import gives the window's icon a new UID where .import files are not committed.
    chatter = chatter or (event.t == 0 and error.file.endswith(_ICON_LOADERS))
    chatter = chatter or bool(_NEEDS_A_DISPLAY.search(event.detail))
    return "engine" if chatter and error.kind != "exception" else "game"


def _unreal_python_start_up(run: Run, errors: list[Event[Error]]) -> set[int]:
    """Finds the errors of a traceback from Unreal's Python plugins, which arrives as one error a line."""
    if run.start.engine != "unreal":
        return set()
    early = [event for event in errors if event.t <= 1 and event.detail.startswith("LogPython:")]
    from_engine = any("/Engine/Plugins/" in event.detail.replace("\\", "/") for event in early)
    return {event.seq for event in early} if from_engine else set()
