"""Moves an error from where it was logged to the line of the game that is at fault."""

import re
from collections.abc import Iterable
from functools import lru_cache

from msgspec.structs import replace

from playgoblin.protocol.events import Error, Event
from playgoblin.protocol.run import Run
from playgoblin.protocol.traces import Frame, read_traces

MAX_STACK = 30
WRAPPERS_DEEP = 6

_COPY = re.compile(r"^.*/playgoblin-[^/]+/(?:game|mirror-\d+)/")
_THROWN_FRAME = re.compile(r"\s+at ([^(]+)\(.*?\)(?:\+\S+\(\))?(?: in (.+):line (\d{1,9}))?\s*")
_NOT_THE_GAMES = re.compile(r"(Godot|GodotPlugins|System|Microsoft)\.")
_MADE_BY_THE_COMPILER = re.compile(r"(?:[.+]<>c\w*)?[.+]<+([\w.]+)>.*")


def placed_errors(run: Run) -> list[Event[Error]]:
    errors = run.of(Error)
    if not errors or run.start.engine not in ("godot", "web"):
        return errors
    traces, callers = read_traces(run.folder), dict[tuple[str, ...], Frame | None]()

    def placed(event: Event[Error]) -> Event[Error]:
        message, error = from_c_sharp(event.detail, event.data)
        if traces:
            if (trace := traces.get(event.seq)) and 0 < trace.wrappers < len(error.stack):
                callers[message, *error.stack] = Frame.parse(error.stack[trace.wrappers])
            if caller := callers.get((message, *error.stack)):
                error = _placed(error, caller)
        return event if error is event.data else replace(event, detail=message, data=error)

    return list(map(placed, errors))


def from_c_sharp(message: str, error: Error) -> tuple[str, Error]:
    """Gives a C# error its place in the game's code.

    Godot logs an exception as its text, stack and all, from the place in its own code that caught it.
    """
    words, thrown = _split(message) if "\n" in message else (message, ())
    if thrown:
        stack = _games_own(thrown) or list(thrown)
        return words, replace(_placed(error, stack[0]), kind="exception", stack=list(map(str, stack)))
    if "Godot." not in error.function:
        return message, error
    logged = (_tidied(*frame) for text in error.stack if (frame := Frame.parse(text)))
    if stack := _games_own(logged):
        return message, replace(_placed(error, stack[0]), stack=list(map(str, stack)))
    return message, error


@lru_cache(256)
def _split(message: str) -> tuple[str, tuple[Frame, ...]]:
    """The words of an exception, and its frames. Those of an inner exception come first."""
    words, frames = [], []
    for line in message.removeprefix("Unhandled exception\n").splitlines():
        if found := _THROWN_FRAME.fullmatch(line[:1000]):
            frames.append(_tidied(found[1], found[2] or "", int(found[3] or 0)))
        elif not frames:
            words.append(line)
    is_exception = bool(words) and re.match(r"[\w.+`]*Exception\b", words[0])
    return "\n".join(words), tuple(frames) if is_exception else ()


def _tidied(function: str, file: str, line: int) -> Frame:
    """Makes a frame without what differs from build to build: the copy's folder, and lambdas' numbers."""
    name = function.partition("(")[0].rpartition(" ")[2]
    return Frame(_MADE_BY_THE_COMPILER.sub(r".\1", name), _COPY.sub("res://", file.replace("\\", "/")), line)


def _games_own(frames: Iterable[Frame]) -> list[Frame]:
    return [
        frame
        for frame in frames
        if not _NOT_THE_GAMES.match(frame.function) and not frame.file.endswith(".generated.cs")
    ][:MAX_STACK]


def _placed(error: Error, frame: Frame) -> Error:
    return replace(error, function=frame.function, file=frame.file, line=frame.line)
