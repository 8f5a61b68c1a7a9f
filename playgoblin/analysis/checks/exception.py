"""The game logged an exception or an error."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from playgoblin.analysis.checks.base import Check, ReplayPolicy, Sighting, recorded
from playgoblin.analysis.derived.blocked_calls import following_blocked_calls
from playgoblin.analysis.derived.causes import Thrown, with_causes
from playgoblin.analysis.derived.error_places import WRAPPERS_DEEP
from playgoblin.analysis.derived.errors import (
    errors_from,
    folders_of,
    games_own_frames,
    missing_file,
    normalise,
    scene_being_loaded,
    without_echoes,
)
from playgoblin.analysis.derived.letter_case import WHY_IT_MATTERS, wrong_case
from playgoblin.analysis.derived.words import one_line
from playgoblin.config import Config
from playgoblin.protocol.events import Error, Event, ProcessExit
from playgoblin.protocol.excerpts import read_excerpts
from playgoblin.protocol.run import Run
from playgoblin.protocol.traces import Frame

MAX_PATHS = 6

_ADD_ONS = "res://addons/"
_QUOTED = re.compile(r"'[^']*'")
_NODE_PATH = re.compile(r"""/root/[^\s"')]*""")
_BLOCKED = "It follows a network call that the bot blocked. `[run] network = true` lets the game out."


def find(run: Run, config: Config) -> Iterator[Sighting]:
    errors = without_echoes(errors_from(run, "game", config.ignore.messages))
    if any(end.data.cause == "crash" for end in run.of(ProcessExit)):
        # The crash's own last words are its evidence.
        errors = [event for event in errors if not event.detail.startswith("FATAL: ")]
    excused = following_blocked_calls(run, all_thrown := with_causes(run, errors))
    same: dict[tuple[str, str], list[Thrown]] = {}
    for thrown in all_thrown:
        same.setdefault(_name(thrown), []).append(thrown)
    excerpts = read_excerpts(run.folder) if same else {}
    for (key, variant), group in same.items():
        events = sorted((event for thrown in group for event in thrown.events), key=lambda event: event.seq)
        first, error = events[0], events[0].data
        at = f"{error.file}:{error.line}"
        place = ", in ".join(filter(None, [at if error.file else "", error.function]))
        title = one_line(first.detail.partition("\n")[0]) or "An error with no message"
        detail = [first.detail] if first.detail != title else []
        if place:
            detail.append(f"At {place}.")
        loading, stack = scene_being_loaded(run, first), games_own_frames(error.stack)
        is_proven = not excused.issuperset(group)
        detail += [] if is_proven else [_BLOCKED]
        cause = group[0].cause if all(thrown.cause for thrown in group) else None
        frames = filter(None, map(Frame.parse, stack[:WRAPPERS_DEEP]))
        behind = group[0].trace.missing_file if group[0].trace else ""
        sighting = Sighting(
            severity="critical" if error.kind == "exception" else "high",
            title=title,
            detail="\n".join(detail) or "The log does not say where in the code.",
            events=events[:3],
            position=None if loading else first.pos,
            scene=loading,
            cause=missing_file(first) or _statement(group[0]),
            follows_from=[*folders_of(missing_file(first) or behind), behind, at],
            effect_of=_name(cause) if cause else None,
            key=key,
            variant=variant,
            place=Frame(error.function, error.file, error.line) if error.file else None,
            other_keys=[key_of(first.detail, frame) for frame in frames],
            proven=is_proven,
            count=sum(event.data.count for event in events),
            stack=stack,
            source=excerpts.get(at),
        )
        yield _of_letter_case(sighting, events) if wrong_case(first.detail) else sighting


def _of_letter_case(sighting: Sighting, events: list[Event[Error]]) -> Sighting:
    """Makes one fault of the wrongly cased paths that one statement builds, or that share a folder."""
    paths = list(dict.fromkeys(filter(None, (wrong_case(event.detail) for event in events))))
    others = ", ".join(path.given for path in paths[1:MAX_PATHS])
    detail = [sighting.detail, WHY_IT_MATTERS, f"It also opens {others}." if others else ""]
    return replace(
        sighting,
        detail=" ".join(filter(None, detail)),
        cause=paths[0].first_wrong_part,
        other_causes=[path.first_wrong_part for path in paths],
        follows_from=[],
    )


def key_of(message: str, place: Error | Frame) -> str:
    words = "wrong letter case" if wrong_case(message) else normalise(message)
    return f"{words}|{place.file}|{place.function}"


def _name(thrown: Thrown) -> tuple[str, str]:
    return key_of(thrown.first.detail, thrown.first.data), str(thrown.first.data.line)


def _statement(thrown: Thrown) -> str:
    """Returns what names the failing statement.

    One statement that fails for several keys or nodes is one fault. A logger's line reports many.
    """
    error, message = thrown.first.data, normalise(thrown.first.detail)
    if error.file.startswith(_ADD_ONS) and thrown.is_the_engines:
        # An add-on may do what it is asked in several ways, and the engine refuses each alike.
        asked_at = (frame for frame in games_own_frames(error.stack) if f"({_ADD_ONS}" not in frame)
        if caller := next(asked_at, ""):
            return f"{caller}|{message}"
    if (error.kind == "exception" or thrown.is_the_engines) and error.file.startswith("res://"):
        return f"{error.file}:{error.line}|{_QUOTED.sub('', _NODE_PATH.sub('', message))}"
    without_nodes = _NODE_PATH.sub("", message)
    return f"{error.file}:{error.line}|{without_nodes}" if error.file and without_nodes != message else ""


REPLAY = ReplayPolicy(stands_on_its_log=True)
CHECK = Check(
    "exception", "Exceptions and errors", find, (recorded("the game's error log", Error),), replay=REPLAY
)
