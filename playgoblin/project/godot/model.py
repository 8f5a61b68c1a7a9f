"""The model of one Godot project. Each file is read once, and parsed when it is first asked for."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from playgoblin.project.godot.files import INSTALLED, PROJECT_FILE, address_of, is_games_own, project_files
from playgoblin.project.godot.resources import Section, TextResource, Value

if TYPE_CHECKING:
    from playgoblin.project.godot.scripts import Script

SETTINGS = f"res://{PROJECT_FILE}"
WRITER = f"res://{INSTALLED}"
FEATURES = "application/config/features"
RESOURCES = (".tscn", ".tres")
OTHER_TEXTS = (".cs", ".gdshader", ".json", ".cfg", ".dialogue", ".dtl")
"""Files that the model does not parse, but that may name a path, a class or a function."""

_OWN_UID = re.compile(r'\A(?:\[gd_\w+ [^\n]*uid="|)(uid://\w+)|^uid="(uid://\w+)"', re.MULTILINE)
_HEAD_LETTERS = 500


class GodotProject:
    def __init__(self, texts: Mapping[str, str], files: Mapping[str, Path] | None = None) -> None:
        self.texts = dict(texts)
        """The text files by their addresses, as they were when the model was made."""
        self.files = dict(files or {})
        """Every file that is on disk, by its address."""
        self._scripts: dict[str, Script] = {}
        self._resources: dict[str, TextResource] = {}

    def __reduce__(self) -> tuple[type[GodotProject], tuple[object, ...]]:
        """Another process parses anew what it needs, which costs less than sending the trees."""
        return GodotProject, (self.texts, self.files)

    @classmethod
    def read(cls, folder: Path) -> GodotProject:
        """Without PlayGoblin's own add-on."""
        files = _files_in(folder)
        kinds = (".gd", ".godot", *RESOURCES, *OTHER_TEXTS)
        texts = {name: decoded(path.read_bytes()) for name, path in files.items() if name.endswith(kinds)}
        return cls(texts, files)

    def note_import(self, folder: Path) -> None:
        """An import adds files, such as translations, and gives the others their uids."""
        self.files = _files_in(folder)
        vars(self).pop("by_uid", None)

    def addresses(self, *suffixes: str) -> list[str]:
        return sorted(name for name in self.texts if name.endswith(suffixes))

    def script(self, address: str) -> Script | None:
        if address not in self._scripts and (source := self.script_sources.get(address)) is not None:
            # A launch of a kept copy parses no script, and does not wait for the parser.
            from playgoblin.project.godot.parsing.scripts import parse_script

            self._scripts[address] = parse_script(address, source)
        return self._scripts.get(address)

    def scripts(self, *, naming: Iterable[str] | None = None) -> Iterator[Script]:
        """With those of add-ons. With `naming`, only the scripts that hold one of those words."""
        words = None if naming is None else tuple(naming)
        for address, source in self.script_sources.items():
            if (words is None or any(word in source for word in words)) and (script := self.script(address)):
                yield script

    def own_scripts(self) -> Iterator[Script]:
        """Without add-ons and tests."""
        return filter(None, map(self.script, filter(is_games_own, self.script_sources)))

    @cached_property
    def script_sources(self) -> dict[str, str]:
        """The files first, then the scripts that are built into scenes and resources."""
        sources = {name: text for name, text in self.texts.items() if name.endswith(".gd")}
        for address in self.addresses(*RESOURCES):
            if "script/source" in self.texts[address]:
                built_in = self.resource(address).built_in_scripts()
                sources |= {f"{address}::{script.id}": script.source for script in built_in}
        return sources

    def resource(self, address: str) -> TextResource:
        """An empty one, for a file that is absent or binary."""
        if address not in self._resources:
            is_resource = address.endswith((*RESOURCES, ".godot", ".cfg"))
            self._resources[address] = TextResource(
                address, self.texts.get(address, "") if is_resource else ""
            )
        return self._resources[address]

    @property
    def settings(self) -> TextResource:
        return self.resource(SETTINGS)

    @property
    def main_scene(self) -> str:
        return self.resolve(self.settings.setting("application/run/main_scene"))

    @cached_property
    def autoloads(self) -> dict[str, str]:
        """The script or scene of each."""
        listed = (entry for group in self.settings.tagged("autoload") for entry in group.properties.items())
        return {name: self.resolve(value.text.removeprefix("*")) for name, value in listed}

    def resolve(self, written: str, beside: str = SETTINGS) -> str:
        """The address that a uid or a relative path stands for. The file need not exist."""
        if "://" in written or not written:
            return self.by_uid.get(written, written) if written.startswith("uid://") else written
        folder = posixpath.dirname(beside.partition("::")[0].removeprefix("res://"))
        return f"res://{posixpath.normpath(posixpath.join(folder, written))}"

    def file_of(self, resource: TextResource, external: Section) -> str:
        """Godot goes by an ext_resource's uid, and only falls back on its path."""
        by_uid = self.by_uid.get(external.attribute("uid"))
        return by_uid or self.resolve(external.attribute("path"), resource.address)

    def files_in(self, resource: TextResource, value: Value) -> list[str]:
        """Those that the value's ExtResources stand for."""
        known = (resource.external[name] for name in value.references() if name in resource.external)
        return [self.file_of(resource, external) for external in known]

    def instanced_at(self, scene: TextResource, node: Section) -> str:
        """The scene of which the node is an instance, if it is one."""
        instance = node.attributes.get("instance")
        return next(iter(self.files_in(scene, instance)), "") if instance else ""

    def script_on(self, resource: TextResource, section: Section) -> str:
        """The address of a node's or resource's script, which may come with the scene that it instances."""
        seen = set()
        while resource.address not in seen:
            seen.add(resource.address)
            if value := section.properties.get("script"):
                built_in = [f"{resource.address}::{name}" for name in value.references("Sub")]
                return next(iter(self.files_in(resource, value) + built_in), "")
            resource = self.resource(self.instanced_at(resource, section))
            if "." not in resource.nodes:
                break
            section = resource.nodes["."]
        return ""

    def script_at(self, scene: str, path: str) -> str:
        """The address of the script on a node, which may lie within an instanced or inherited scene."""
        seen = set()
        while (scene, path) not in seen and (resource := self.resource(scene)).nodes:
            seen.add((scene, path))
            if (node := resource.nodes.get(path)) and (
                "script" in node.properties or "type" in node.attributes
            ):
                return self.script_on(resource, node)
            names = [] if path == "." else path.split("/")
            for depth in range(len(names), -1, -1):
                above = resource.nodes.get("/".join(names[:depth]) or ".")
                if above and (instanced := self.instanced_at(resource, above)):
                    scene, path = instanced, "/".join(names[depth:]) or "."
                    break
        return ""

    @cached_property
    def by_uid(self) -> dict[str, str]:
        heads = {name: self.texts[name] for name in self.addresses(*RESOURCES)}
        for name, path in self.files.items():
            if (
                path.suffix in (".uid", ".import")
                and (described := name.removesuffix(path.suffix)) in self.files
            ):
                heads[described] = decoded(path.read_bytes())
        found = ((_OWN_UID.search(head, 0, _HEAD_LETTERS), name) for name, head in heads.items())
        return {uid[1] or uid[2]: name for uid, name in found if uid}


def read_settings(folder: Path) -> TextResource:
    """For whoever needs no more of the project."""
    return TextResource(SETTINGS, decoded((folder / PROJECT_FILE).read_bytes()))


def decoded(data: bytes) -> str:
    """With its own line ends and bytes, so that it can be written back."""
    return data.decode("utf-8-sig", "surrogateescape")


def _files_in(folder: Path) -> dict[str, Path]:
    files = {address_of(folder, path): path for path in project_files(folder) if path.is_file()}
    return {name: path for name, path in files.items() if not name.startswith(WRITER)}
