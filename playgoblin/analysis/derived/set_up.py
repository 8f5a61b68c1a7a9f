"""Tells what may follow from how the bot ran a Godot game: with another renderer, or in a newer engine."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

from playgoblin.analysis.derived.errors import compile_errors_in
from playgoblin.analysis.derived.words import one_line
from playgoblin.protocol.events import BrokenReference, Error, Event
from playgoblin.protocol.run import Run

_COMPATIBILITY = "gl_compatibility"
_ABOUT_THE_RENDERER = re.compile(
    r"Forward\+|\b(Mobile|Compatibility) render|RenderingDevice|Shader compilation failed"
    r"|method '(get_device\w+|\w+_create(_\w+)?|compute_list\w+|buffer_\w+|free_rid|limit_get)' on a null",
    re.IGNORECASE,
)
# What the compiler says when the engine has gained a name, changed a function, or grown stricter.
_ABOUT_THE_ENGINE = re.compile(
    r"(hides|shadows) a (native class|built-in type)|in native class|from native class|as a builtin type"
    r"|signature doesn't match|Too (few|many) arguments|Invalid argument for|Cannot infer the type"
    r"|treated as error|Cannot (assign|return) (a )?value|Not all code paths|GDScriptNativeClass|abstract"
)
_OLD_FORMAT = re.compile(
    r"(older|previous|old) (surface )?(format|version)|deprecated|Cannot get class", re.I
)


class Doubt(NamedTuple):
    why: str
    is_bots_fault: bool = False


class SetUp:
    def __init__(self, run: Run) -> None:
        self._run = run

    def doubt(self, evidence: Event[Any], *, rests_on_pictures: bool) -> Doubt | None:
        if self._lacks_its_renderer and (rests_on_pictures or self._needs_the_renderer(evidence)):
            had = "no display" if self._run.start.drawn == "none" else "the Compatibility renderer"
            why = f"The bot played with {had} in place of the project's own renderer, which may be the cause."
            return Doubt(why, is_bots_fault=True)
        return self._in_a_newer_engine(evidence) if self._run.start.made_with else None

    @cached_property
    def _lacks_its_renderer(self) -> bool:
        start = self._run.start
        had = _COMPATIBILITY if start.drawn == "none" else start.display.get("renderer")
        return had == _COMPATIBILITY != start.display.get("own_renderer", _COMPATIBILITY)

    @cached_property
    def _gpu_scripts(self) -> set[str]:
        code = self._run.code
        return code.scripts_that_use("gpu") if code else set()

    def _needs_the_renderer(self, event: Event[Any]) -> bool:
        return isinstance(error := event.data, Error) and (
            error.file in self._gpu_scripts or bool(_ABOUT_THE_RENDERER.search(event.detail[:500]))
        )

    @cached_property
    def _first_uncompiled(self) -> Event[Any] | None:
        return _first_about_the_engine(compile_errors_in(self._run.of(Error)))

    @cached_property
    def _first_unswept(self) -> Event[Any] | None:
        return _first_about_the_engine(
            broken for broken in self._run.of(BrokenReference) if broken.data.kind == "script"
        )

    def _in_a_newer_engine(self, event: Event[Any]) -> Doubt | None:
        start, data = self._run.start, event.data
        if isinstance(data, BrokenReference):
            cause = self._first_unswept if data.kind in ("script", "method", "signal") else None
        elif isinstance(data, Error) and (
            data.file.endswith(".gdshader") or _OLD_FORMAT.search(event.detail)
        ):
            cause = event
        else:  # With a script missing, anything may go wrong.
            cause = self._first_uncompiled
            cause = cause if cause and cause.t <= event.t else None
        if cause is None:
            return None
        is_own = cause.detail == event.detail
        what = "this" if is_own else f"an earlier error: {one_line(cause.detail, 100)}"
        return Doubt(
            f"The game was made with Godot {start.made_with}, and played in {start.engine_version}. "
            f"The newer engine may be the cause of {what.rstrip('.')}."
        )


def _first_about_the_engine(events: Iterable[Event[Any]]) -> Event[Any] | None:
    return next((event for event in events if _ABOUT_THE_ENGINE.search(event.detail[:500])), None)
