"""A file of the project names a file, node, signal, action, animation, method or key that is not there."""

from collections.abc import Iterator

from playgoblin.analysis.checks.base import Check, Need, ReplayPolicy, Sighting
from playgoblin.analysis.derived.words import one_line, short_name
from playgoblin.config import Config
from playgoblin.protocol.events import BrokenReference, Event, ReferenceKind
from playgoblin.protocol.excerpts import read_excerpts
from playgoblin.protocol.run import Run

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
_CASE = "The file is {real}. That works in the editor on Windows and macOS, but not on Linux or in an export."
_FILTER = "It is in the project. Add it to the preset's filter for non-resource files, or to its resources."
_OF_A_FILE = ("file", "not_exported", "letter_case")


def find(run: Run, config: Config) -> Iterator[Sighting]:
    same: dict[str, list[Event[BrokenReference]]] = {}
    for event in sorted(run.of(BrokenReference), key=lambda event: bool(event.data.doubt)):
        same.setdefault(key_of(event.detail, event.data), []).append(event)
    excerpts = read_excerpts(run.folder) if same else {}
    for key, events in same.items():
        name, first = events[0].detail, events[0].data
        places = list(dict.fromkeys(_place(event.data) for event in events))
        others = f"Also at {', '.join(places[1:6])}." * (len(places) > 1)
        note = {"letter_case": _CASE.format(real=first.note), "not_exported": _FILTER}.get(
            first.kind, first.note
        )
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
            cause=name if first.kind in _OF_A_FILE else places[0] * (first.line > 0),
        )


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
    (Need("a sweep of the project", lambda run: run.project is not None),),
    is_wanted=lambda config: False,
    replay=ReplayPolicy(is_retested=True),
    is_once_a_night=True,
)
