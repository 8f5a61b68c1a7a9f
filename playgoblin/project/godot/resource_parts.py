"""Divides a scene, a resource or the settings into the parts by which they are compared with another build's.

Ids and uids give way to what they stand for, so that a file which was only saved again is the same.
"""

import re
from collections import Counter, deque
from collections.abc import Callable, Iterator

from playgoblin.project.build_sources import Part, Passage
from playgoblin.project.godot.model import SETTINGS, GodotProject
from playgoblin.project.godot.resources import Section, TextResource, Value

_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"'
_REWRITTEN = re.compile(
    rf'(?:(?P<label>{_STRING}):\s*)?(?P<kind>Ext|Sub)Resource\(\s*"?(?P<id>[^"()\s]+)"?\s*\)'
    rf'|"(?P<star>\*?)(?P<uid>uid://\w+)"|&?(?P<string>{_STRING})|&(?=")|(?<=\d)\.0\b',
    re.DOTALL,
)
_FOR_THE_EDITOR = re.compile(r"metadata/_(edit_\w+|custom_type_script|tab_index)|editor_description")
_EDITOR_SETTINGS = re.compile(
    r"(editor|editor_plugins|file_customization|filesystem|importer_defaults|dotnet)/.*|/config_version"
    r"|debug/gdscript/warnings/.*|application/config/(features|description|tags|icon)|layer_names/.*"
)
_NODE_FACTS = ("name", "type", "instance", "instance_placeholder", "index")
_CONNECTION_ENDS = ("from", "signal", "to", "method")
_CONNECTION_FACTS = (*_CONNECTION_ENDS, "flags", "binds", "unbinds")
_FRAMES_NAME = re.compile(r'^"name": &?"([^"]+)"', re.MULTILINE)
_LIBRARY_NAME = re.compile(r'"([^"\n]+)": (?:Ext|Sub)Resource')

ScriptParts = Callable[[str], list[Part]]
"""Those of the built-in script at an address."""


def parts_of_resource(project: GodotProject, address: str, script_parts: ScriptParts) -> list[Part]:
    """One for each property, connection and list of children."""
    return list(_Divider(project, project.resource(address), script_parts).parts())


def names_in_resource(resource: TextResource) -> set[str]:
    """Its nodes, groups and animations. Of the settings: autoloads, groups and actions."""
    names: set[str] = set()
    for section in resource.sections:
        if section.tag in ("autoload", "global_group", "input"):
            names.update(section.properties)
        elif section.tag == "node":
            names.add(section.attribute("name"))
            groups = section.attributes.get("groups")
            names.update(name for name, _ in (groups.strings() if groups else ()))
        names.update(_FRAMES_NAME.findall(section.value("animations").written))
        names.update(_LIBRARY_NAME.findall(section.value("_data").written))
    return names - {""}


class _Divider:
    def __init__(self, project: GodotProject, resource: TextResource, script_parts: ScriptParts) -> None:
        self._project, self._resource, self._script_parts = project, resource, script_parts
        self._inner = {section.attribute("id"): section for section in resource.tagged("sub_resource")}
        self._keys: dict[str, str] = {}
        """Each sub-resource goes by the property that holds it first."""
        self._waiting: deque[tuple[Section, str, str]] = deque()
        self._lines = _lines_at(resource)

    def parts(self) -> Iterator[Part]:
        for section in self._resource.sections:
            if self._resource.address == SETTINGS:
                yield from self._settings(section)
            elif section.tag == "node":
                yield from self._node(section)
            elif section.tag == "connection":
                key = " ".join(map(section.attribute, _CONNECTION_ENDS))
                header = self._header(section, _CONNECTION_FACTS, key, section.attribute("from"))
                yield Part(f"connection {key}", [header])
            elif section.tag == "gd_resource":
                yield Part("type", [self._header(section, ("type",), "", "resource")])
            elif section.tag == "resource":
                yield from self._properties(section, "", "resource")
            while self._waiting:
                yield from self._properties(*self._waiting.popleft())

    def _settings(self, section: Section) -> Iterator[Part]:
        for name, value in section.properties.items():
            if not _EDITOR_SETTINGS.fullmatch(key := f"{section.tag}/{name}"):
                # Autoloads start in their order.
                part = section.tag if section.tag == "autoload" else key
                yield Part(part, [self._property(name, value, key, section.tag)])

    def _node(self, section: Section) -> Iterator[Part]:
        """Its place among its siblings counts, since they are drawn in that order."""
        path = section.node_path
        yield Part(
            f"children {section.attribute('parent')}", [self._header(section, _NODE_FACTS, path, path)]
        )
        if groups := section.attributes.get("groups"):
            for name, _ in groups.strings():
                passage = Passage(f'groups=["{name}"]', self._lines[section.start], node=path)
                yield Part(f"group {path} {name}", [passage])
        yield from self._properties(section, path, path)

    def _header(self, section: Section, facts: tuple[str, ...], key: str, node: str) -> Passage:
        given = ((name, section.attributes[name].written) for name in facts if name in section.attributes)
        text = " ".join(f"{name}={self._plain(written, key, node)}" for name, written in given)
        return Passage(f"[{section.tag} {text}]", self._lines[section.start], node=node)

    def _properties(self, section: Section, owner: str, node: str) -> Iterator[Part]:
        for name, value in sorted(section.properties.items()):
            if name == "script/source":
                yield from self._built_in_script(section, owner, self._lines[value.start] - 1)
            elif not _FOR_THE_EDITOR.fullmatch(name):
                yield Part(key := f"{owner}:{name}", [self._property(name, value, key, node)])

    def _built_in_script(self, section: Section, owner: str, lines_before: int) -> Iterator[Part]:
        for part in self._script_parts(f"{self._resource.address}::{section.attribute('id')}"):
            passages = [passage._replace(line=passage.line + lines_before) for passage in part.passages]
            yield Part(f"{owner} {part.key}", passages, part.function)

    def _property(self, name: str, value: Value, key: str, node: str) -> Passage:
        text = f"{name} = {self._plain(value.written, key, node)}"
        resource = self._resource
        references = tuple(
            (each, self._project.file_of(resource, external), self._lines[external.start])
            for each in value.references()
            if (external := resource.external.get(each))
        )
        return Passage(text, self._lines[value.start], node=node, references=references)

    def _plain(self, written: str, key: str, node: str) -> str:
        """The value as it would be after any saving."""
        labels: Counter[str] = Counter()

        def rewritten(found: re.Match[str]) -> str:
            if found["uid"]:
                return f'"{found["star"]}{self._project.resolve(found["uid"])}"'
            if not found["kind"]:
                return found["string"] or ""
            label = f"{found['label']}: " if found["label"] else ""
            if found["kind"] == "Ext":
                external = self._resource.external.get(found["id"])
                return f'{label}"{self._project.file_of(self._resource, external) if external else ""}"'
            labels[label] += 1
            return label + self._held(found["id"], f"{key}[{label}{labels[label]}]", node)

        # A key's & goes first, since the key may be a reference's label.
        return _REWRITTEN.sub(rewritten, written.replace('\n&"', '\n"'))

    def _held(self, name: str, key: str, node: str) -> str:
        if name in self._keys:
            return f"shared_with({self._keys[name]})"
        if not (section := self._inner.get(name)):
            return "null"
        self._keys[name] = key
        self._waiting.append((section, key, node))
        return f"{section.attribute('type')}()"


def _lines_at(resource: TextResource) -> dict[int, int]:
    """The line of each section and of each property, by its offset."""
    lines, line, done = {}, 1, 0
    for section in resource.sections:
        for offset in (section.start, *sorted(value.start for value in section.properties.values())):
            line += resource.source.count("\n", done, offset)
            lines[done := offset] = line
    return lines
