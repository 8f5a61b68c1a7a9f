"""Godot's text files: scenes, resources and project.godot. Each is a row of sections with properties."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from playgoblin.project.godot.parsing.escapes import unescaped

_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"'
_STRINGS = re.compile(_STRING, re.DOTALL)
_ENTRY = re.compile(
    rf"^[ \t]*(?:\[(?P<tag>[^\s\]]+)|(?P<key>{_STRING}|[^\s=;\[][^=\n]*?)[ \t]*=[ \t]*)", re.MULTILINE
)
_ATTRIBUTE = re.compile(r"\s*(\w+)\s*=\s*")
_NESTING = re.compile(rf"{_STRING}|[()\[\]{{}}\n;]", re.DOTALL)
_NESTING_IN_A_HEADER = re.compile(rf"{_STRING}|[()\[\]{{}}\s]", re.DOTALL)
_REFERENCE = re.compile(r'(Ext|Sub)Resource\(\s*"?([^"()\s]+)"?\s*\)')
_NODE_NAME = re.compile(rf"\n\[node name=({_STRING})")
_ESCAPED_IN_SOURCE = re.compile(r'\\([\\"])')


class Value(NamedTuple):
    written: str
    start: int
    """Its offset in the file."""

    def strings(self) -> Iterator[tuple[str, int]]:
        """Each text within it, with the offset of its opening quote."""
        for found in _STRINGS.finditer(self.written):
            yield unescaped(found[0][1:-1]), self.start + found.start()

    @property
    def text(self) -> str:
        """A string without its quotes. Any other value as it is written."""
        is_string = _STRINGS.fullmatch(quoted := self.written.lstrip("&^"))
        return unescaped(quoted[1:-1]) if is_string else self.written

    def references(self, kind: str = "Ext") -> list[str]:
        """The ids of the ExtResources within it, or of the SubResources."""
        return [name for found_kind, name in _REFERENCE.findall(self.written) if found_kind == kind]


NO_VALUE = Value("", 0)


@dataclass(eq=False)
class Section:
    tag: str
    """Such as node or ext_resource. In project.godot, the group of settings."""
    start: int
    attributes: dict[str, Value] = field(default_factory=dict)
    """Those within its square brackets."""
    properties: dict[str, Value] = field(default_factory=dict)

    def attribute(self, name: str) -> str:
        return self.attributes.get(name, NO_VALUE).text

    def value(self, name: str) -> Value:
        return self.properties.get(name, NO_VALUE)

    def key_at(self, offset: int) -> str:
        """That of the property whose value holds an offset in the file."""
        return next((key for key, value in reversed(self.properties.items()) if value.start <= offset), "")

    @property
    def node_path(self) -> str:
        """A node's, from the root of its scene, which is a dot."""
        parent, name = self.attribute("parent"), self.attribute("name")
        if not parent:
            return "."
        return name if parent == "." else f"{parent}/{name}"


class BuiltInScript(NamedTuple):
    id: str
    source: str
    value: Value


class TextResource:
    def __init__(self, address: str, source: str) -> None:
        self.address = address
        self.source = source
        self.sections = _sections(source)

    def tagged(self, tag: str) -> list[Section]:
        return [section for section in self.sections if section.tag == tag]

    @cached_property
    def nodes(self) -> dict[str, Section]:
        """A scene's, by their paths."""
        return {node.node_path: node for node in self.tagged("node")}

    @cached_property
    def external(self) -> dict[str, Section]:
        return {section.attribute("id"): section for section in self.tagged("ext_resource")}

    def setting(self, name: str) -> str:
        """Of project.godot, such as application/config/name."""
        group, _, key = name.partition("/")
        sections = self.tagged(group) if key else self.sections[:1]
        return next((text for each in reversed(sections) if (text := each.value(key or name).text)), "")

    def built_in_scripts(self) -> Iterator[BuiltInScript]:
        for section in self.sections:
            value = section.value("script/source")
            if value.written.startswith('"') and section.attribute("type") in ("GDScript", ""):
                yield BuiltInScript(
                    section.attribute("id"), _ESCAPED_IN_SOURCE.sub(r"\1", value.written[1:-1]), value
                )


def root_name_in(scene: str) -> str:
    """Finds the name of a scene's root, without parsing the scene."""
    first_node = _NODE_NAME.search(scene)
    return Value(first_node[1], 0).text if first_node else ""


def as_built_in(source: str) -> str:
    """The value that holds a script within a scene."""
    return '"' + source.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _sections(source: str) -> list[Section]:
    sections, offset = [Section("", 0)], 0
    while entry := _ENTRY.search(source, offset):
        offset = entry.end()
        if entry["key"]:
            value = _value_at(source, offset, _NESTING)
            sections[-1].properties[Value(entry["key"], 0).text] = value
            offset += len(value.written)
            continue
        sections.append(Section(entry["tag"], entry.start()))
        while attribute := _ATTRIBUTE.match(source, offset):
            value = _value_at(source, attribute.end(), _NESTING_IN_A_HEADER)
            sections[-1].attributes[attribute[1]] = value
            offset = attribute.end() + len(value.written)
    return sections


def _value_at(source: str, start: int, marks: re.Pattern[str]) -> Value:
    """It ends at the first of the marks that lies outside its own strings and brackets."""
    depth, end = 0, len(source)
    for found in marks.finditer(source, start):
        mark = source[found.start()]
        if mark in "([{":
            depth += 1
        elif mark in ")]}" and depth:
            depth -= 1
        elif mark != '"' and not depth:
            end = found.start()
            break
    return Value(source[start:end].rstrip(), start)
