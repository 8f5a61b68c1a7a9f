"""Finds edits that keep a Godot game's behaviour. Wherever the files leave doubt, there is no edit."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from benchmarks.editing.change import Change, Splice, line_end, line_start, unused_name
from benchmarks.editing.sources import GodotSources
from playgoblin.project.godot.files import is_games_own
from playgoblin.project.godot.model import RESOURCES
from playgoblin.project.godot.names import Names, local
from playgoblin.project.godot.parsing.respelling import COMMENT_OR_STRING
from playgoblin.project.godot.scripts import Function, Script, Statement, Variable
from playgoblin.project.godot.syntax import Constant, Member, Name, NodeLookup, StringLiteral

_LISTS_PROPERTIES = re.compile(r"get_(script_)?(property|method)_list|inst_to_dict|var_to_(str|bytes)")
_BINARY_SCENES = (".scn", ".res", ".glb", ".gltf", ".blend", ".fbx")
_SHOWS_NAMES = ("TabContainer", "MenuBar")
_LEAVES = ("Sprite2D", "AnimatedSprite2D", "CollisionShape2D", "Label", "Timer", "AudioStreamPlayer")
_NODE_PATH = re.compile(r'(?:\[node name=| parent=| from=| to=|\[editable path=|NodePath\()"([^":\n]*)')
_WORD = re.compile(r"\w+")


def harmless_godot_edits(sources: GodotSources) -> Iterator[Change]:
    words = _Words(sources)
    yield from words.renamed_members()
    yield from words.renamed_nodes()
    for script in sources.scripts:
        yield from _reordered(script, may_move_variables=not words.are_listed)
        for function in script.top.functions.values():
            yield from _extracted(function, sources)
            yield from _commented(function)
    yield from _unused_nodes(sources)


class _Words:
    """A name is changed only if each time that any file spells it is known to stand for the renamed thing."""

    def __init__(self, sources: GodotSources) -> None:
        self._sources, self._project = sources, sources.project
        self._spelled = Counter[str]()
        self._members: dict[str, set[tuple[str, int]]] = {}
        self._nodes: dict[str, set[tuple[str, int]]] = {}
        self._strings: set[str] = set()
        self._binary = [path for name, path in self._project.files.items() if name.endswith(_BINARY_SCENES)]
        for file, text in self._project.texts.items():
            self._spelled.update(_WORD.findall(_without_comments(text) if file.endswith(".gd") else text))
        own = [script for script in self._project.own_scripts() if script.address == script.file]
        self.are_listed = any(_LISTS_PROPERTIES.search(script.source) for script in own)
        names = Names(self._project)
        for script in own:
            self._read_script(script, names)
        for file in filter(is_games_own, self._project.addresses(*RESOURCES)):
            self._read_resource(file, names)

    def renamed_members(self) -> Iterator[Change]:
        found: dict[str, str] = {}
        for script in [] if self.are_listed else self._sources.scripts:
            for name, variable in script.top.variables.items():
                if not (variable.is_exported and self._binary):
                    found[name] = "variable renamed"
            for name, function in script.top.functions.items():
                # The engine calls some of the functions that begin with an underscore.
                if function.kind == "method" and (name.startswith("_on_") or not name.startswith("_")):
                    found[name] = "function renamed"
        pieces = {
            piece for text in self._strings for piece in re.split(r"%\w|\{\w*\}", text) if len(piece) > 2
        }
        starts = tuple(piece for piece in pieces if piece.endswith("_"))
        ends = tuple(piece for piece in pieces if piece.startswith("_"))
        for name, kind in found.items():
            if not (name.startswith(starts) or name.endswith(ends)):
                yield from self._renamed(kind, name, self._members.get(name, set()))

    def renamed_nodes(self) -> Iterator[Change]:
        found, doubted = set[str](), set[str]()
        for scene in map(self._project.resource, self._project.addresses(".tscn")):
            scripts = (self._project.script_on(scene, node) for node in scene.nodes.values())
            reads_names = any(
                re.search(r"\bname\b", self._project.script_sources.get(one, "")) for one in scripts
            )
            for node in scene.nodes.values():
                parent = scene.nodes.get(node.attribute("parent"))
                is_own = "type" in node.attributes or "instance" in node.attributes
                if reads_names or not is_own or (parent and parent.attribute("type") in _SHOWS_NAMES):
                    doubted.add(node.attribute("name"))
                elif parent and scene in self._sources.scenes:
                    found.add(node.attribute("name"))
        # A script may build a name, or look for a part of one.
        words = (text.lower() for text in self._strings if " " not in text and "://" not in text)
        pieces = tuple({piece for text in words for piece in re.findall("[a-z]{3,}", text)})
        binary = b"".join(path.read_bytes() for path in self._binary)
        for name in sorted(filter(str.isalpha, found - doubted)):
            if not (any(piece in name.lower() for piece in pieces) or name.encode() in binary):
                yield from self._renamed("node renamed", name, self._nodes.get(name, set()))

    def _renamed(self, kind: str, name: str, places: set[tuple[str, int]]) -> Iterator[Change]:
        if len(places) == self._spelled[name] > 1:
            new = unused_name(name, self._project.texts)
            splices = (Splice(file, start, start + len(name), new) for file, start in sorted(places))
            yield Change(kind, f"{name} -> {new}", tuple(splices))

    def _read_script(self, script: Script, names: Names) -> None:
        code = _without_comments(script.source)
        for found in re.finditer(r"^(?:@[^\n]*? )?(?:static )?(?:var|const|func) (\w+)", code, re.MULTILINE):
            self._members.setdefault(found[1], set()).add((script.file, found.start(1)))
        for statement in script.statements:
            for part in statement.expressions:
                if isinstance(part, StringLiteral):
                    self._strings.add(part.value)
                elif isinstance(part, NodeLookup):
                    self._note_path(script.file, script.source_of(part), part.start)
                elif isinstance(part, Name | Member):
                    known = names.definition(part, statement)
                    if known and known.declared_in is None and known.owner is known.owner.script.top:
                        self._members.setdefault(part.name, set()).add(
                            (script.file, part.end - len(part.name))
                        )

    def _read_resource(self, file: str, names: Names) -> None:
        resource = self._project.resource(file)
        for found in _NODE_PATH.finditer(resource.source):
            self._note_path(file, found[1], found.start(1))
        for section in resource.sections:
            if section.tag == "connection":
                script = self._project.script_at(file, section.attribute("to"))
                uses = {section.attribute("method"): section.attributes["method"].start + 1}
            else:
                script = self._project.script_on(resource, section)
                uses = {
                    key: line_start(resource.source, value.start) for key, value in section.properties.items()
                }
            owner = names.class_at(script)
            for name, start in uses.items():
                if owner and names.member(owner, name):
                    self._members.setdefault(name, set()).add((file, start))

    def _note_path(self, file: str, path: str, start: int) -> None:
        for word in _WORD.finditer(path):
            self._nodes.setdefault(word[0], set()).add((file, start + word.start()))


def _without_comments(source: str) -> str:
    return re.sub(
        COMMENT_OR_STRING, lambda found: " " * len(found[0]) if found[0][0] == "#" else found[0], source
    )


def _lines_of(function: Function) -> tuple[int, int] | None:
    """Of a plain function, without the last line's end. None if anything stands before or beside it."""
    source = function.owner.script.source
    if function.kind != "method" or function.annotations or not function.body:
        return None
    first = function.body[0].start
    if source[line_start(source, first) : first].strip():
        return None
    start = sum(len(line) + 1 for line in source.split("\n")[: function.line - 1])
    end = line_end(source, len(source[: function.body[-1].end].rstrip()) - 1)
    return start, len(source[:end].rstrip())


def _reordered(script: Script, *, may_move_variables: bool) -> Iterator[Change]:
    """Swaps two functions, or two variables whose values depend on nothing."""
    source = script.source
    functions = [(name, span) for name, one in script.top.functions.items() if (span := _lines_of(one))]
    variables = [
        (name, (one.declaration.start, one.declaration.end))
        for name, one in script.top.variables.items()
        if may_move_variables and one.declaration and _is_plain(one)
    ]
    for (name, (start, end)), (other, (other_start, other_end)) in (
        *pairwise(functions),
        *pairwise(variables),
    ):
        splices = (
            Splice(script.file, start, end, source[other_start:other_end]),
            Splice(script.file, other_start, other_end, source[start:end]),
        )
        yield Change("reordered", f"{name} and {other} in {script.file}", splices)


def _is_plain(variable: Variable) -> bool:
    has_more = variable.annotations or variable.setter or variable.getter or variable.is_constant
    return not (has_more or variable.is_static) and isinstance(variable.value, Constant | StringLiteral)


def _extracted(function: Function, sources: GodotSources) -> Iterator[Change]:
    """Moves the second half into a new function. Nothing follows it, so even an error there ends the same."""
    script, tail = function.owner.script, function.body[len(function.body) // 2 :]
    accessors = {name for one in function.owner.variables.values() for name in (one.setter, one.getter)}
    if not (span := _lines_of(function)) or len(function.body) < 2 or function.name in accessors:
        return
    indent = script.source[(start := line_start(script.source, tail[0].start)) : tail[0].start]
    inside = [each for statement in tail for each in (statement, *statement.inner())]
    if indent.strip() or tail[0].kind in ("elif", "else") or function.returns not in ("", "void"):
        return
    if any(statement.waits or (statement.kind == "return" and statement.value) for statement in inside):
        return
    if (needed := _locals_read(inside, tail[0])) is None:
        return
    name = unused_name(f"finish_{function.name.strip('_')}", sources.project.texts)
    call = f"{name}({', '.join(needed)})"
    header = f"{'static ' if function.is_static else ''}func {call} -> void:"
    splice = Splice(
        script.file, start, span[1], f"{indent}{call}\n\n\n{header}\n{script.source[start : span[1]]}"
    )
    yield Change("function extracted", f"{name} from {function.name} in {script.file}", (splice,))


def _locals_read(statements: list[Statement], first: Statement) -> list[str] | None:
    """Those that were declared before `first`. None if one is assigned, or the base class is called."""
    needed: dict[str, None] = {}
    for statement in statements:
        for part in statement.expressions:
            if not isinstance(part, Name):
                continue
            if part.name == "super" or (local(part.name, first) and part is statement.target):
                return None
            if local(part.name, first):
                needed[part.name] = None
    return list(needed)


def _commented(function: Function) -> Iterator[Change]:
    if _lines_of(function):
        script, first = function.owner.script, function.body[0].start
        start = line_start(script.source, first)
        comment = (
            f"{script.source[start:first]}# TODO: tidy this up, as in `if health < 0: queue_free()`.\n\n"
        )
        yield Change(
            "comment", f"in {function.name} of {script.file}", (Splice(script.file, start, start, comment),)
        )


def _unused_nodes(sources: GodotSources) -> Iterator[Change]:
    """Each goes below a plain node that has no children, and whose children no script seems to ask for."""
    walkers = [
        text for text in sources.project.script_sources.values() if re.search("(get|find)_child", text)
    ]
    name = unused_name("Spare", sources.project.texts)
    for scene in sources.scenes:
        parents = {node.attribute("parent") for node in scene.nodes.values()}
        for node, following in pairwise([*scene.sections, None]):
            if not node or node.tag != "node" or node.attribute("type") not in _LEAVES:
                continue
            if (path := node.node_path) in parents | {"."} or "script" in node.properties:
                continue
            if not any(node.attribute("name") in text for text in walkers):
                end = following.start if following else len(scene.source)
                added = f'\n[node name="{name}" type="Node2D" parent="{path}"]\n\n'
                yield Change(
                    "unused node",
                    f"below {path} in {scene.address}",
                    (Splice(scene.address, end, end, added),),
                )
