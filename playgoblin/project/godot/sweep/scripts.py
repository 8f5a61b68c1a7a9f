"""The names that a script's text uses: of nodes, animations, input actions, methods and keys."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from playgoblin.project.godot.gdscript import COMMENT_OR_STRING

_NODE = r"""[$%](?:"[^"\n]+"|'[^'\n]+'|%?\w+(?:/%?\w+)*)|(?<![\w.])get_node\(\^?"[^"\n]+"\)"""
_NODE_OR_STRING = re.compile(rf"(?P<node>{_NODE})|{COMMENT_OR_STRING}")
_ENDS_A_VALUE = re.compile(r"""(\b(?!(return|in|and|or|not|if|elif|else|await)\b)\w+|[)\]}"'])\s*$""")
_NAMED_NODE = re.compile(rf"^@onready var (\w+)[^=\n]*=\s*({_NODE})(?: as \w+)?\s*$", re.M)
_PLAYS = re.compile(
    rf"""(?<![\w.])({_NODE}|\w+)\.(?:play|play_backwards|queue)\(\s*&?["']([^"']+)["']\s*[,)]"""
)
_READS_INPUT = re.compile(
    r"(?:\.is_action(?:_just)?_(?:pressed|released)|event\.is_action"
    r"|\bInput\.get_(?:action\w*strength|axis|vector))\(([^()]*)\)"
)
_ASKS = re.compile(r"""\b(?:has_node|get_node_or_null|has_animation|has_action)\(\s*[&^]?["']([^"']+)""")
_WHOLE_STRING = re.compile(r"""\s*&?["']([^"']+)["']\s*""")
_CALL = re.compile(rf"{COMMENT_OR_STRING}|\.(?P<method>[a-z_]\w*)\(")
_NAME = r"""&?["'][A-Za-z_]\w{1,39}["']"""
_KEY = re.compile(
    rf"(?<=[\w)\]}}])\[(?P<index>{_NAME})\](?P<assigned>\s*=(?!=))?"
    rf"|\.(?:get|has|get_meta|has_meta)\((?P<asked>{_NAME})\s*[,)]"
    rf"|\.get_value\([^,()]+,\s*(?P<loaded>{_NAME})\s*[,)]"
    rf"|(?:\.set_value\([^,()]+,\s*|\.set_meta\()(?P<stored>{_NAME})\s*,"
    rf"|(?:^|[{{,])\s*(?P<listed>{_NAME})\s*:(?=\s*\S)"
)
_FUNCTION = re.compile(r"\s*(?:@\w+ +)?(?:static )?func (\w+)")


Access = Literal["writes", "asks", "requires"]
"""To ask for a key allows for its absence, and to require it does not."""


class Use(NamedTuple):
    name: str
    line: int
    function: str
    """Empty outside any, as in an @onready variable."""
    is_certain: bool
    """It runs whenever the node enters the tree."""
    node: str = ""
    """For an animation, the path of its player."""


class Script:
    def __init__(self, text: str) -> None:
        """`text` is without comments."""
        self.text = text
        self._asked = set(_ASKS.findall(text))
        text = re.sub(COMMENT_OR_STRING, _without_lines, text)
        self._named = {name: _path_in(node) for name, node in _NAMED_NODE.findall(text)}
        self._lines: list[tuple[str, Use]] = []
        function, is_inner, may_have_left = "", False, False
        for number, line in enumerate(text.split("\n"), 1):
            depth = len(line) - len(line.lstrip())
            if line.strip() and not depth:
                function, is_inner, may_have_left = "", line.startswith("class "), False
            function = found[1] if (found := _FUNCTION.match(line)) else function
            is_first_level = line[:depth] in ("\t", "    ") and not may_have_left
            is_certain = " if " not in line and (
                line.startswith("@onready") or (function == "_ready" and is_first_level)
            )
            may_have_left |= bool(re.search(r"\b(return|await|add_child)\b", line))
            if not is_inner:
                self._lines.append((line, Use("", number, function, is_certain)))

    def nodes(self) -> Iterator[Use]:
        """Without those that it looks for first."""
        for (last, _), (line, place) in zip([("", None), *self._lines], self._lines, strict=False):
            continued = last[:-1] if last.endswith("\\") else ""
            for found in _NODE_OR_STRING.finditer(line) if re.search(r"[$%]|get_node", line) else ():
                before = continued + line[: found.start()]
                is_modulo = found[0].startswith("%") and _ENDS_A_VALUE.search(before)
                if found["node"] and not is_modulo and not self._asks_for(path := _path_in(found[0])):
                    yield place._replace(name=path)

    def animations(self) -> Iterator[Use]:
        for line, place in self._lines:
            for player, animation in ((found[1], found[2]) for found in _PLAYS.finditer(line)):
                node = self._named.get(player) if player.isidentifier() else _path_in(player)
                if node and not self._asks_for(animation):
                    yield place._replace(name=animation, node=node)

    def actions(self) -> Iterator[Use]:
        for line, place in self._lines:
            arguments = (own for found in _READS_INPUT.findall(line) for own in found.split(","))
            names = (found[1] for found in map(_WHOLE_STRING.fullmatch, arguments) if found)
            yield from (place._replace(name=name) for name in names if not self._asks_for(name))

    def methods(self) -> Iterator[Use]:
        for line, place in self._lines:
            names = (found["method"] for found in _CALL.finditer(line) if found["method"])
            yield from (place._replace(name=name) for name in names)

    def key_uses(self) -> Iterator[tuple[Use, Access]]:
        """Of dictionaries, metadata and config files."""
        for line, place in self._lines:
            for found in _KEY.finditer(line):
                asked = found["asked"] or found["loaded"]
                name = found["index"] or asked or found["stored"] or found["listed"]
                is_required = found["index"] and not found["assigned"]
                access: Access = "requires" if is_required else "asks" if asked else "writes"
                yield place._replace(name=name.strip("&\"'")), access

    def function_at(self, line: int) -> str:
        return next((place.function for _, place in self._lines if place.line == line), "")

    def _asks_for(self, name: str) -> bool:
        parts = name.split("/")
        return any("/".join(parts[:end]) in self._asked for end in range(1, len(parts) + 1))


def _without_lines(string: re.Match[str]) -> str:
    """A string of many lines becomes an empty one, and each line keeps its number."""
    return "\n" * string[0].count("\n") + '\t\t""' if "\n" in string[0] else string[0]


def _path_in(node: str) -> str:
    return "%" * node.startswith("%") + re.sub(r"""^(get_node\(\^?|[$%])["']?|["']\)?$""", "", node)
