"""Finds the signal connections of a scene that lack their node, their signal or their method."""

import difflib
import posixpath
from collections.abc import Iterator, Set

from playgoblin.project.godot.sweep.code import SweptCode
from playgoblin.project.swept import Broken
from playgoblin.protocol.events import BrokenReference
from playgoblin.protocol.messages import Inspection, Wire

ALIKE = 0.85
"""By difflib's ratio, a name with a slip of two or three letters is still this like the right one."""


def broken_connections(
    code: SweptCode, scene: str, inspection: Inspection, spoilt: Set[str]
) -> Iterator[Broken]:
    for wire in inspection.wires:
        name = {"node": wire.node, "signal": wire.signal, "method": wire.method}.get(wire.lacks)
        if name and wire.script not in spoilt:
            note = f"The signal {wire.signal} of {wire.node} is connected to {wire.method}"
            note += f", but the {wire.lacks} is not there."
            doubt = "" if _is_missed(code, wire, inspection) else "The connection may only be left over."
            yield name, BrokenReference("signal", scene, 0, note, code.doubt_of_file(scene) or doubt)


def _is_missed(code: SweptCode, wire: Wire, inspection: Inspection) -> bool:
    """Godot ignores a connection to a method that is gone, and most games have some left over."""
    if wire.lacks != "method" or not wire.is_visible:
        return False
    has_other_work = (
        any(other.node == wire.node and not other.lacks for other in inspection.wires)
        or wire.node == "."
        or code.names_node(posixpath.basename(wire.node))
    )
    if not (has_other_work or wire.must_be_started):
        return True
    script = code.model.script(wire.script)
    uncalled = [
        function.name
        for function in (script.functions if script else ())
        if not code.reachability.is_called(function)
    ]
    return bool(difflib.get_close_matches(wire.method, uncalled, cutoff=ALIKE))
