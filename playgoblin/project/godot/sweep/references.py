"""Holds each name that a project's files use against what the project and the engine have."""

import difflib
import posixpath
import re
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass
from functools import cached_property

from playgoblin.analysis.derived.errors import compile_errors_in, without_echoes
from playgoblin.project.godot.sweep.files import MissingFiles
from playgoblin.project.godot.sweep.scripts import Script, Use
from playgoblin.project.godot.sweep.sources import Sources
from playgoblin.project.godot.sweep.trees import Outcome, Trees
from playgoblin.project.swept import Broken
from playgoblin.protocol.events import BrokenReference, Error, Event, ReferenceKind
from playgoblin.protocol.messages import Inspection, Names, Wire

_LEFT_OVER = "The connection may only be left over."
ALIKE = 0.85
_OF_OTHER_SYSTEMS = re.compile(r"JavaScriptBridge|get_singleton\(|JavaClassWrapper|ClassDB\.instantiate")


@dataclass(frozen=True)
class References:
    sources: Sources
    scripts: Mapping[str, Script]
    inspections: Mapping[str, Inspection]
    names: Names
    errors: list[Event[Error]]

    def broken(self, left_out: Set[str]) -> list[Broken]:
        files = list(MissingFiles(self.sources, self.scripts, left_out).broken())
        # A scene that lacks a script, or whose script does not compile, seems to lack much more.
        spoilt = {own.file for _, own in files if own.file not in self.scripts} | {
            event.data.file for event in compile_errors_in(self.errors)
        }
        return [
            *files,
            *self._uncompiled({own.file for _, own in files}),
            *self._wires(spoilt),
            *self._exported_paths(spoilt),
            *self._nodes(),
            *self._animations(),
            *self._actions(),
            *self._methods(),
        ]

    @cached_property
    def _trees(self) -> Trees:
        return Trees({name: own for name, own in self.inspections.items() if name in self.sources.used})

    def _at(self, kind: ReferenceKind, file: str, use: Use, note: str = "", doubt: str = "") -> Broken:
        return use.name, BrokenReference(
            kind, file, use.line, note, self.sources.doubt(file, use.function) or doubt
        )

    def _uncompiled(self, lacking_files: set[str]) -> Iterator[Broken]:
        for event in compile_errors_in(without_echoes(self.errors)):
            file, is_echo = (
                event.data.file,
                re.search("preload|super ?class|parser error|depended", event.detail, re.I),
            )
            if file in self.scripts and not (is_echo and lacking_files):
                yield (
                    event.detail,
                    BrokenReference("script", file, event.data.line, "", self.sources.doubt(file)),
                )

    def _is_sound(self, scene: str, spoilt: set[str]) -> bool:
        return scene not in spoilt and spoilt.isdisjoint(
            own.address for own in self.sources.mentions.get(scene, ())
        )

    def _wires(self, spoilt: set[str]) -> Iterator[Broken]:
        for scene, inspection in self.inspections.items():
            for wire in inspection.wires if self._is_sound(scene, spoilt) else ():
                name = {"node": wire.node, "signal": wire.signal, "method": wire.method}.get(wire.lacks)
                if name and wire.script not in spoilt:
                    note = f"{wire.signal} of {wire.node} is connected to {wire.method}"
                    note = f"The signal {note}, but the {wire.lacks} is not there."
                    doubt = "" if self._is_missed(wire, inspection) else _LEFT_OVER
                    yield name, BrokenReference("signal", scene, 0, note, self.sources.doubt(scene) or doubt)

    def _is_missed(self, wire: Wire, inspection: Inspection) -> bool:
        """Godot ignores a connection to a method that is gone, and most games have some left over."""
        if wire.lacks != "method" or not wire.is_visible:
            return False
        defined = re.findall(r"\bfunc (\w+)", self.sources.texts.get(wire.script, ""))
        orphans = [name for name in defined if not self.sources.is_called(name)]
        has_other_work = any(own.node == wire.node and not own.lacks for own in inspection.wires)
        is_idle = not (
            has_other_work or wire.node == "." or self.sources.code_words[posixpath.basename(wire.node)]
        )
        is_idle &= not wire.must_be_started
        return is_idle or bool(difflib.get_close_matches(wire.method, orphans, cutoff=ALIKE))

    def _exported_paths(self, spoilt: set[str]) -> Iterator[Broken]:
        for scene, tree in self._trees.by_scene.items():
            told: set[str] = set()
            for node, holder, path in (
                self.inspections[scene].node_paths if self._is_sound(scene, spoilt) else ()
            ):
                if (missing := tree.follow(tree.nodes[node], path).missing) and missing not in told:
                    told.add(missing)
                    is_track = holder.startswith("animation ")
                    doubt = "Godot skips such a track." if is_track else ""
                    doubt = doubt or f"Nothing uses {holder}." * (self.sources.code_words[holder] < 2)
                    yield (
                        missing,
                        BrokenReference("node", scene, 0, f"The {holder} of {node} names {path}.", doubt),
                    )

    def _outcomes(self, file: str, use: Use, path: str) -> Iterator[tuple[str, list[Outcome]]]:
        def replaces_it(heir: str) -> bool:
            text = self.sources.texts.get(heir, "")
            return f"func {use.function}(" in text and "super" not in text

        return self._trees.outcomes(file, path, replaces_it)

    def _nodes(self) -> Iterator[Broken]:
        roots = {
            found[1]
            for text in self.sources.texts.values()
            if (found := re.search(r'^\[node name="(.+?)"', text, re.M))
        }
        naming = re.findall(r"""\b(?:name *= *|set_name\()&?["']([^"'%{]+)""", self.sources.all_code)
        named_later = tuple(set(naming))
        for file in filter(self.scripts.__contains__, self._trees.scripts()):
            for use in self.scripts[file].nodes():
                homes = dict(self._outcomes(file, use, use.name))
                lacking = [
                    home
                    for home, own in homes.items()
                    if not any(o.node for o in own) and any(o.missing for o in own)
                ]
                if lacking and (use.is_certain or len(lacking) == len(homes)):
                    missing = next(own.missing for own in homes[lacking[0]] if own.missing)
                    may_be_spawned = missing in roots and self.sources.code_words["add_child"] > 0
                    is_own_child = use.is_certain and not use.name.startswith("..")
                    is_added = missing.startswith(named_later) or (may_be_spawned and not is_own_child)
                    doubt = "A script may add a node of that name." * is_added
                    yield self._at("node", file, use, f"{lacking[0]} has no node {missing} there.", doubt)

    def _animations(self) -> Iterator[Broken]:
        adds_some = re.search(r"add_animation|sprite_frames *=|set_sprite_frames", self.sources.all_code)
        for file in filter(self.scripts.__contains__, self._trees.scripts()):
            for use in self.scripts[file].animations():
                players = [o.node for _, own in self._outcomes(file, use, use.node) for o in own if o.node]
                if players and all(
                    own.animations is not None and use.name not in own.animations for own in players
                ):
                    note = f"{use.node} has {', '.join((players[0].animations or ['none'])[:12])}."
                    yield self._at("animation", file, use, note, "A script may add it." * bool(adds_some))

    def _actions(self) -> Iterator[Broken]:
        doubt = "A script may add it." * ("add_action(" in self.sources.all_code)
        for file, script in self.scripts.items():
            for use in script.actions():
                if self.names.actions and use.name not in self.names.actions:
                    yield self._at("action", file, use, "", doubt)

    def _methods(self) -> Iterator[Broken]:
        unknown = set(self.names.unknown_methods)
        for file, script in self.scripts.items():
            for use in script.methods() if unknown else ():
                if use.name in unknown and not re.search(rf"""has_method\(&?["']{use.name}\b""", script.text):
                    is_foreign = _OF_OTHER_SYSTEMS.search(script.text)
                    yield self._at("method", file, use, "", "It may be another system's." * bool(is_foreign))


def undefined_methods(sources: Sources, scripts: Mapping[str, Script]) -> list[str]:
    """Those that are called, and that no script defines. The engine may have them."""
    built_in = "\n".join(text for name, text in sources.texts.items() if name.endswith((".tscn", ".tres")))
    defined = set(re.findall(r"\bfunc\s+(\w+)", sources.all_code + built_in)) | {"new", "free"}
    defined.update(
        word
        for name, text in sources.texts.items()
        if name.endswith(".cs")
        for word in re.findall(r"\w+", text)
    )
    called = {use.name for script in scripts.values() for use in script.methods()}
    return sorted(name for name in called - defined if not name.startswith("_"))
