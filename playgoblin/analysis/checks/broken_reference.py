"""A file of the project names a file, node, signal, action, animation, method or key that is not there."""

from collections.abc import Iterator

from playgoblin.analysis.checks.base import Check, Need, ReplayPolicy, Sighting
from playgoblin.analysis.derived.letter_case import WHY_IT_MATTERS, WrongCase
from playgoblin.analysis.derived.lines_run import LinesRun
from playgoblin.analysis.derived.words import one_line, short_name
from playgoblin.config import Config
from playgoblin.protocol.code import Code
from playgoblin.protocol.events import BrokenReference, Event, ReferenceKind
from playgoblin.protocol.excerpts import read_excerpts
from playgoblin.protocol.run import Run
from playgoblin.protocol.traces import Frame

_TITLES: dict[ReferenceKind, str] = {
    "file": "The file {name} is missing",
    "not_exported": "The export leaves out {name}",
    "letter_case": "The path {name} has the wrong letter case",
    "script": "{file} does not compile: {name}",
    "node": "{file} names a node that is not there: {name}",
    "signal": "{file} has a broken connection: {name} is not there",
    "action": "{file} reads an input action that does not exist: {name}",
    "animation": "{file} plays an animation that does not exist: {name}",
    "method": "{file} calls a method that does not exist: {name}",
    "key_read": "{file} reads a key that nothing writes: {name}",
    "key_written": "{file} writes a key that nothing reads: {name}",
}
_FILTER = "It is in the project. Add it to the preset's filter for non-resource files, or to its resources."
_OF_A_FILE = ("file", "not_exported", "letter_case")

_Scripts = dict[tuple[str, str], str]
"""By scene and connected method."""


def find(run: Run, config: Config) -> Iterator[Sighting]:
    same: dict[str, list[Event[BrokenReference]]] = {}
    for event in sorted(run.of(BrokenReference), key=lambda event: bool(event.data.doubt)):
        same.setdefault(key_of(event.detail, event.data), []).append(event)
    excerpts = read_excerpts(run.folder) if same else {}
    wires = run.project.connections if same and run.project else ()
    scripts = {(wire.scene, wire.method): wire.script for wire in wires}
    for key, events in same.items():
        name, first = events[0].detail, events[0].data
        places = list(dict.fromkeys(_place(event.data) for event in events))
        others = f"Also at {', '.join(places[1:6])}." if len(places) > 1 else ""
        note = _note(first)
        yield Sighting(
            severity="low" if first.doubt else "high",
            title=_TITLES[first.kind].format(
                name=one_line(name, 90), file=one_line(short_name(first.file), 50)
            ),
            detail=" ".join(filter(None, (f"At {places[0]}.", note, others, first.doubt))),
            events=events[:3],
            key=key,
            proven=not first.doubt,
            scene=first.file,
            source=excerpts.get(places[0]),
            is_at_a_moment=False,
            cause=_cause(name, first, scripts),
            follows_from=[_connection(name, first, scripts)] if first.kind == "signal" else [],
            other_causes=_other_causes(name, first, places),
            place=Frame("", first.file, first.line),
        )


class Disproofs:
    """Gathers a night's runs, since one holds the sweep and any may run a line that it suspects."""

    def __init__(self) -> None:
        self._lines = LinesRun()
        self._suspects: list[tuple[Code, Event[BrokenReference]]] = []

    def add(self, run: Run) -> None:
        self._lines.add(run)
        if code := run.code:
            self._suspects += [(code, event) for event in run.of(BrokenReference) if event.data.always_fails]

    def withdrawn_keys(self) -> set[str]:
        """Those of the sightings with a line that ran, and did not fail as it should have."""
        return {
            key_of(event.detail, event.data)
            for code, event in self._suspects
            if self._lines.ran_without_error(code, event.data.file, event.data.line)
        }


def _note(broken: BrokenReference) -> str:
    if broken.kind == "letter_case":
        return f"The file is {broken.note}. {WHY_IT_MATTERS}"
    if broken.kind == "file" and broken.note:
        return f"The project has nothing in {broken.note}."
    return _FILTER if broken.kind == "not_exported" else broken.note


def _cause(name: str, broken: BrokenReference, scripts: _Scripts) -> str:
    if broken.kind == "letter_case":
        return WrongCase(name, broken.note).first_wrong_part
    if broken.kind in _OF_A_FILE:
        return broken.note or name  # A folder that is missing is one fault.
    if broken.kind == "signal":
        # A leftover goes with each copy of its node, whatever script the new scene has.
        return f"left over|{name}" if broken.doubt else _connection(name, broken, scripts)
    return _place(broken) if broken.line else ""


def _other_causes(name: str, broken: BrokenReference, places: list[str]) -> list[str]:
    if broken.kind in _OF_A_FILE:
        return [name]
    return places[1:] if broken.line else []


def _connection(name: str, broken: BrokenReference, scripts: _Scripts) -> str:
    """A method that a script lacks is one fault, however many scenes connect to it."""
    return f"connection|{scripts.get((broken.file, name)) or broken.file}|{name}"


def key_of(name: str, broken: BrokenReference) -> str:
    """A file, action or method that is missing is one fault, however many files name it."""
    is_global = broken.kind in (*_OF_A_FILE, "action", "method")
    return f"{broken.kind}|{'' if is_global else broken.file}|{name}"


def _place(broken: BrokenReference) -> str:
    return f"{broken.file}:{broken.line}" if broken.line else broken.file


CHECK = Check(
    "broken_reference",
    "References",
    find,
    (Need("a sweep of the project", lambda run: bool(run.project and not run.project.is_only_listed)),),
    is_wanted=lambda config: False,
    replay=ReplayPolicy(is_retested=True),
    is_once_a_night=True,
)
