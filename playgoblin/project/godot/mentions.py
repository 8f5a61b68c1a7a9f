"""The files that each file of a project names by a path or a uid."""

import posixpath
import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from playgoblin.project.godot.model import RESOURCES, SETTINGS, WRITER, GodotProject
from playgoblin.project.godot.resources import Section, TextResource
from playgoblin.project.godot.scripts import Script, Statement
from playgoblin.project.godot.syntax import Binary, Call, Expression, StringLiteral

_SCHEMES = ("res://", "uid://")
_QUOTED_ADDRESS = re.compile(r"""(["'])\*?((?:res|uid)://.*?)\\?\1(\s*\+)?""")
_FILLED_IN = re.compile(r"%\d*[ds]|\{\w*\}")
_ADDS_TO_A_PATH = ("format", "path_join")
_FOR_THE_EDITOR = ("file_customization", "editor", "debug", "locale/translations_pot_files")
"""Settings that name files and folders which the game need not use, such as the folders' colours."""


class Mention(NamedTuple):
    address: str
    """A uid is resolved where it is known. No file need have this address."""
    start: int
    """Its offset in the file or script."""
    is_part: bool = False
    """The game adds to it or fills it in, or it is a folder."""
    statement: Statement | None = None
    text: StringLiteral | None = None
    """In a script."""
    section: Section | None = None
    """In a scene, a resource or the settings."""

    @property
    def is_loaded(self) -> bool:
        """Whether it is loaded on the spot, and not only named."""
        if self.section:
            return self.section.tag == "ext_resource"
        calls = self.statement.calls() if self.statement else ()
        loads = (call for call in calls if call.name.endswith("load") and call.arguments)
        return any(call.arguments[0].start == self.start for call in loads)


class Mentions:
    def __init__(self, project: GodotProject) -> None:
        self._project = project
        self._found: dict[str, list[Mention]] = {}

    def within(self, address: str) -> list[Mention]:
        """Of a text file, or of a script that is built into one."""
        if address not in self._found:
            found = self._read(address)
            self._found[address] = [mention for mention in found if not mention.address.startswith(WRITER)]
        return self._found[address]

    def meant_by(self, mention: Mention) -> Iterator[str]:
        """The files that it may lead to, in any letter case. All of `res://` is too many to be meant."""
        if not mention.is_part:
            if real := self.real_address(mention.address):
                yield real
        elif (prefix := _FILLED_IN.split(mention.address)[0]).rstrip("/") != "res:":
            later = (self._sorted[at] for at in range(bisect_left(self._sorted, prefix), len(self._sorted)))
            yield from takewhile(lambda address: address.startswith(prefix), later)

    def real_address(self, address: str) -> str:
        """That of the file which Windows would open. Empty if there is none."""
        return address if address in self._known else self._by_folded_case.get(address.casefold(), "")

    @cached_property
    def _known(self) -> set[str]:
        return {*self._project.files, *self._project.texts}

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self._known)

    @cached_property
    def _by_folded_case(self) -> dict[str, str]:
        return {address.casefold(): address for address in self._sorted}

    def _read(self, address: str) -> Iterator[Mention]:
        if script := self._project.script(address):
            yield from self._in_script(script)
        elif address == SETTINGS or address.endswith(RESOURCES):
            yield from self._in_resource(self._project.resource(address))
        else:
            text = self._project.texts.get(address, "")
            yield from self._in_plain_text(text, 0, len(text))

    def _in_script(self, script: Script) -> Iterator[Mention]:
        for each in script.classes:
            path, suffix, _ = each.extends.partition(".gd")
            if suffix or path.startswith(_SCHEMES):
                address = self._project.resolve(path + suffix, script.address)
                yield Mention(address, script.source.find(path))
        for statement in script.statements:
            yield from self._in_expressions(script, statement.expressions, statement)
        for function in script.functions:
            for parameter in function.parameters:
                if parameter.value:
                    yield from self._in_expressions(script, tuple(parameter.value.walk()), None)
        for unread in script.unread:
            yield from self._in_plain_text(script.source, *unread)

    def _in_expressions(
        self, script: Script, expressions: tuple[Expression, ...], statement: Statement | None
    ) -> Iterator[Mention]:
        continued: set[Expression | None] = set()
        preloaded: set[Expression] = set()
        for expression in expressions:
            match expression:
                case Binary(operator="+" | "%", left=left):
                    continued.add(left)
                case Call(name=name) if name in _ADDS_TO_A_PATH:
                    continued.add(expression.owner)
                case Call(name="preload", arguments=(path,)):
                    preloaded.add(path)
                case StringLiteral(value=written) if written.startswith(_SCHEMES) or expression in preloaded:
                    address = self._project.resolve(written, script.address)
                    mention = self._mention(address, expression.start, is_continued=expression in continued)
                    yield mention._replace(statement=statement, text=expression)

    def _in_resource(self, resource: TextResource) -> Iterator[Mention]:
        for section in resource.sections:
            if section.tag == "ext_resource":
                yield Mention(self._project.file_of(resource, section), section.start, section=section)
            elif section.tag not in _FOR_THE_EDITOR and not section.tag.startswith("gd_"):
                for key, value in (section.attributes | section.properties).items():
                    is_used = key not in (*_FOR_THE_EDITOR, "script/source") and not key.startswith(
                        "metadata/"
                    )
                    for text, start in value.strings() if is_used and "://" in value.written else ():
                        if (written := text.removeprefix("*")).startswith(_SCHEMES):
                            yield self._mention(written, start)._replace(section=section)

    def _in_plain_text(self, text: str, start: int, end: int) -> Iterator[Mention]:
        for found in _QUOTED_ADDRESS.finditer(text, start, end):
            yield self._mention(found[2], found.start(), is_continued=bool(found[3]))

    def _mention(self, written: str, start: int, *, is_continued: bool = False) -> Mention:
        address = self._project.resolve(written).partition("::")[0]
        is_folder = address.startswith("res") and not posixpath.splitext(address)[1]
        return Mention(address, start, is_continued or is_folder or bool(_FILLED_IN.search(address)))


def as_pattern(mention: Mention) -> re.Pattern[str]:
    """Matches the files that a part such as res://levels/level%d.tscn, or res://levels/level_, makes."""
    pieces = _FILLED_IN.split(mention.address)
    return re.compile("[^/]+".join(map(re.escape, pieces if len(pieces) > 1 else [*pieces, ""])))
