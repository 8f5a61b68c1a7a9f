"""Holds each name that a project's files use against what the project and the engine have."""

import re
from collections.abc import Iterator, Mapping, Set

from playgoblin.analysis.derived.errors import compile_errors_in, without_echoes
from playgoblin.project.godot.sweep.calls import missing_actions, missing_methods
from playgoblin.project.godot.sweep.code import SweptCode
from playgoblin.project.godot.sweep.connections import broken_connections
from playgoblin.project.godot.sweep.files import MissingFiles
from playgoblin.project.godot.sweep.nodes import MissingNodes
from playgoblin.project.godot.sweep.trees import Trees
from playgoblin.project.swept import Broken
from playgoblin.protocol.events import BrokenReference, Error, Event
from playgoblin.protocol.messages import EngineNames, Inspection

_MAY_ECHO_A_MISSING_FILE = re.compile("preload|super ?class|parser error|depended", re.IGNORECASE)
"""In the compiler's message."""


def broken_references(
    code: SweptCode,
    inspections: Mapping[str, Inspection],
    names: EngineNames,
    errors: list[Event[Error]],
    left_out: Set[str],
) -> list[Broken]:
    """The inspections, names and errors are what the engine gave when it loaded the files."""
    files = list(MissingFiles(code, left_out).broken())
    broken = [*files, *_uncompiled(code, errors, are_files_missing=bool(files))]
    # A scene that lacks a script, or whose script does not compile, seems to lack much more.
    spoilt = {fault.file for _, fault in files if not fault.file.endswith(".gd")}
    spoilt |= {event.data.file for event in compile_errors_in(errors)}
    nodes = MissingNodes(code, Trees(inspections))
    for scene, inspection in inspections.items():
        named = (mention.address for mention in code.mentions.within(scene))
        if inspection.nodes and spoilt.isdisjoint([scene, *named]):
            broken += broken_connections(code, scene, inspection, spoilt)
            broken += nodes.in_scene(scene, inspection)
    broken += [*nodes.in_scripts(), *nodes.animations()]
    if names.actions:
        broken += missing_actions(code, names.actions.keys())
    return [*broken, *missing_methods(code, set(names.unknown_methods))]


def _uncompiled(code: SweptCode, errors: list[Event[Error]], *, are_files_missing: bool) -> Iterator[Broken]:
    scripts = set(code.own_files(".gd"))
    for event in compile_errors_in(without_echoes(errors)):
        file = event.data.file
        if file in scripts and not (are_files_missing and _MAY_ECHO_A_MISSING_FILE.search(event.detail)):
            yield event.detail, BrokenReference("script", file, event.data.line, "", code.doubt_of_file(file))
