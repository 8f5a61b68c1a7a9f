"""Which files a game can reach from its settings, which code can run, and what leads to each function."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from playgoblin.project.godot.dead_ends import with_obstacles
from playgoblin.project.godot.guesses import BINARY_RESOURCES, WORD, Guesses, are_related
from playgoblin.project.godot.mentions import Mentions
from playgoblin.project.godot.model import RESOURCES, SETTINGS, GodotProject
from playgoblin.project.godot.names import Names, local
from playgoblin.project.godot.scripts import Function, Script, ScriptClass, Statement
from playgoblin.project.godot.signals import SceneConnection, scene_connections
from playgoblin.project.godot.syntax import Binary, Expression, Member, Name, Text
from playgoblin.protocol.code import Obstacle

Cause = Statement | SceneConnection | str
"""What names a function: a statement, a connection in a scene, or the address of another file."""
_Grounds = Literal["plain", "guess", "editor"]

_EDITORS_CALLBACKS = ("_get_configuration_warnings", "_get_accessibility_configuration_warnings")
_CALLED_ON_EACH_BASE = (
    *("_init", "_static_init", "_notification", "_get", "_set", "_get_property_list"),
    *("_validate_property", "_property_can_revert", "_property_get_revert"),
)
"""The engine calls these on every class of an object, also where one overrides another."""


class _Naming(NamedTuple):
    cause: Cause
    on: ScriptClass | None = None
    """The class that the object is known to be, or to derive from."""
    is_super: bool = False


class Reachability:
    """Walks from the settings in three rounds: by what is plainly named, by guesses, and as the editor.

    What none of the first two finds cannot run. `starts` are further scenes in which runs begin.
    """

    def __init__(self, project: GodotProject, starts: Iterable[str] = ()) -> None:
        self.project = project
        self.names = Names(project)
        self.mentions = Mentions(project)
        self._guesses = Guesses(project, self.names)
        self._grounds: _Grounds = "plain"
        self._files: dict[str, _Grounds] = {}
        self._functions: dict[Function, _Grounds] = {}
        self._obstacles: dict[Statement, Obstacle] = {}
        self._made: set[ScriptClass] = set()
        self._dispatched: set[Function] = set()
        """Those that a class which is made has, and does not override."""
        self._swapped_in: set[ScriptClass] = set()
        """Classes that may stand where the files show another."""
        self._swaps_scripts = False
        self._namings: dict[str, list[_Naming]] = defaultdict(list)
        self._waiting: dict[str, list[Function]] = defaultdict(list)
        self._for_the_editor: list[Statement] = []
        self._queue: list[str | Function] = []

        self._load(SETTINGS)
        self._follow()
        self._grounds = "guess"
        for start in starts:
            self._load(project.resolve(start))
        self._follow_guesses()
        self._grounds = "editor"
        self._follow_the_editor()

    @property
    def used(self) -> list[str]:
        """The files and built-in scripts that the settings plainly lead to, by paths and by class names."""
        return [address for address, grounds in self._files.items() if grounds == "plain"]

    def is_used(self, address: str) -> bool:
        return self._files.get(address) == "plain"

    def may_be_used(self, address: str) -> bool:
        """Whether the game may load a script, scene or resource, if only by a path that it puts together."""
        return self._files.get(address) in ("plain", "guess")

    def is_called(self, function: Function) -> bool:
        """Whether the engine, or something that is itself plainly called, names it."""
        return self._functions.get(function.outermost) == "plain"

    def obstacle(self, statement: Statement) -> Obstacle | None:
        """Why it cannot run in play. None if it may."""
        function = statement.function.outermost
        grounds = self._functions.get(function)
        if grounds in ("plain", "guess"):
            return self._obstacles.get(statement)
        if grounds == "editor" or self._is_editors(function.owner):
            return "editor"
        if not self.may_be_used(statement.script.address):
            return "unused_script"
        return "overridden" if function in self._overridden else "never_called"

    def causes(self, function: Function) -> list[Cause]:
        """What names it and can run itself. Nothing does, for one that only the engine calls."""
        namings = (naming for naming in self._namings.get(function.name, ()) if self._means(naming, function))
        causes = dict.fromkeys(naming.cause for naming in namings)
        return [cause for cause in causes if not (isinstance(cause, Statement) and self.obstacle(cause))]

    def _follow(self) -> None:
        while self._queue:
            item = self._queue.pop()
            if isinstance(item, Function):
                self._read_function(item)
            else:
                self._read_file(item)

    def _follow_guesses(self) -> None:
        self._guesses.note_data_files()
        while True:
            self._follow()
            known = len(self._made)
            for address in sorted(self._guesses.new_files()):
                self._load(address)
            for name, named in self.names.classes.items():
                if self._guesses.may_name_class(name):
                    self._load(named.script.address)
            for function in self._all_waiting():
                is_named = self._guesses.may_call(function) or self._is_named(function, anywhere=True)
                if is_named and self._can_be_called(function):
                    self._call(function)
            if not self._queue and len(self._made) == known:
                break
        hidden = (
            base.functions.get(function.name)
            for function in self._functions
            for base in self.names.family(function.owner)[1:]
        )
        self._overridden = set(hidden)

    def _follow_the_editor(self) -> None:
        for script in self.project.own_scripts():
            if self._is_editors(script.top):
                self._load(script.address)
        for function in self._all_waiting():
            if function.name in _EDITORS_CALLBACKS:
                self._call(function)
        for statement in self._for_the_editor:
            self._read_statement(statement)
        self._follow()

    def _all_waiting(self) -> list[Function]:
        return [function for functions in self._waiting.values() for function in functions]

    def _load(self, address: str, *, is_made: bool = True) -> None:
        if address not in self._files:
            self._files[address] = self._grounds
            self._queue.append(address)
        if is_made and (script := self.project.script(address)):
            self._make(script.top)

    def _make(self, made: ScriptClass) -> None:
        if made in self._made or (self._is_editors(made) and self._grounds != "editor"):
            return
        self._made.add(made)
        inherited = {
            name: function
            for base in reversed(self.names.family(made))
            for name, function in base.functions.items()
        }
        self._dispatched.update(inherited.values())
        for name in inherited:
            self._wake(name)

    def _call(self, function: Function) -> None:
        self._waiting[function.name].remove(function)
        self._functions[function] = self._grounds
        self._queue.append(function)

    def _name(self, name: str, naming: _Naming) -> None:
        self._namings[name].append(naming)
        for function in list(self._waiting.get(name, ())):
            if self._means(naming, function) and (naming.is_super or self._can_be_called(function)):
                self._call(function)

    def _wake(self, name: str) -> None:
        for function in list(self._waiting.get(name, ())):
            if self._runs(function):
                self._call(function)

    def _runs(self, function: Function) -> bool:
        if function.kind != "method" or function.name in _CALLED_ON_EACH_BASE or function.owner.script.unread:
            return self._grounds == "editor" or function.is_static or not self._is_editors(function.owner)
        if any(naming.is_super and self._means(naming, function) for naming in self._namings[function.name]):
            return True
        return self._can_be_called(function) and (self._is_engines(function) or self._is_named(function))

    def _can_be_called(self, function: Function) -> bool:
        return function.is_static or function in self._dispatched

    def _is_named(self, function: Function, *, anywhere: bool = False) -> bool:
        """With `anywhere`, also on another class that the function's own may have been put in place of."""
        namings = self._namings[function.name]
        if anywhere and self._swaps_scripts and any(isinstance(n.cause, SceneConnection) for n in namings):
            return True
        if anywhere and any(are_related(self.names, other, function.owner) for other in self._swapped_in):
            return bool(namings)
        return any(self._means(naming, function) for naming in namings)

    def _means(self, naming: _Naming, function: Function) -> bool:
        if naming.on is None:
            return True
        if naming.is_super:
            inherited = self.names.member(naming.on, function.name)
            return inherited is not None and inherited.member is function
        return are_related(self.names, naming.on, function.owner)

    def _is_engines(self, function: Function) -> bool:
        """Whether the engine may call it. All its callbacks begin with _, but only OpenXR's with _on_."""
        if function.name.startswith("_on_") and not self._engine_class(function.owner).startswith("OpenXR"):
            return "rpc" in function.annotations
        is_callback = function.name.startswith("_") and function.name not in _EDITORS_CALLBACKS
        return is_callback or "rpc" in function.annotations

    def _engine_class(self, derived: ScriptClass) -> str:
        return self.names.family(derived)[-1].extends

    def _is_editors(self, derived: ScriptClass) -> bool:
        """Only the editor can make an object of such a class."""
        engine_class = self._engine_class(derived)
        return engine_class.startswith("Editor") and engine_class.isidentifier()

    def _read_file(self, address: str) -> None:
        script = self.project.script(address)
        bases = {each.extends for each in script.classes} if script else ()
        for mention in self.mentions.within(address):
            is_a_base = bool(bases) and mention.text is None and not (script and script.unread)
            for meant in self.mentions.meant_by(mention):
                self._load(meant, is_made=not is_a_base)
        if script:
            self._read_script(script)
        elif address == SETTINGS or address.endswith(RESOURCES):
            self._read_resource(address)
        elif address.endswith(BINARY_RESOURCES) and address in self.project.files:
            self._guesses.note_binary(address)
        elif address.endswith((".cs", ".dialogue", ".dtl")):
            self._read_words(self.project.texts.get(address, ""), address)

    def _read_script(self, script: Script) -> None:
        words = set(WORD.findall(script.words_between(0, len(script.source))))
        for word in sorted(words.intersection(self.names.classes)):
            self._load(self.names.classes[word].script.address, is_made=False)
        # The names of an enum's values, among others. A game may turn them into those of functions.
        self._guesses.note_words(word for word in words if word[0].isupper())
        for function in script.functions:
            self._waiting[function.name].append(function)
        for each in script.classes:
            if each.outer or script.unread:
                self._make(each)
            if not self.names.base(each) and not (each.extends or "RefCounted").isidentifier():
                self._swapped_in.add(each)
            for variable in each.variables.values():
                for accessor in filter(None, (variable.setter, variable.getter)):
                    self._name(accessor, _Naming(script.address, each))
        for function in script.functions:
            self._wake(function.name)
        if script.unread:
            self._read_words(script.source, script.address)
            self._guesses.note_unread(script.source)

    def _read_words(self, text: str, address: str) -> None:
        """Of code that the model does not hold. Each word may name a function or a class."""
        for word in sorted(set(WORD.findall(text))):
            self._name(word, _Naming(address))
            if named := self.names.classes.get(word):
                self._load(named.script.address)

    def _read_resource(self, address: str) -> None:
        resource = self.project.resource(address)
        for built_in in resource.built_in_scripts():
            self._load(f"{address}::{built_in.id}")
        for connection in scene_connections(self.project, address):
            self._name(connection.method, _Naming(connection, self.names.class_at(connection.script)))
        for section in resource.sections:
            self._guesses.note_words([section.attribute("name"), *WORD.findall(section.attribute("groups"))])
            is_swapped = "script" in section.properties and "type" not in section.attributes
            if is_swapped and section.tag == "node":
                swapped_in = self.names.class_at(self.project.script_on(resource, section))
                self._swapped_in.update(filter(None, [swapped_in]))
            for key, value in section.properties.items():
                is_read = key != "script/source" and not value.written.startswith("PackedByteArray")
                for text, _ in value.strings() if is_read else ():
                    self._guesses.note_literal(text)
                    if text.isidentifier():
                        self._name(text, _Naming(address))

    def _read_function(self, function: Function) -> None:
        for statement, obstacle in self._statements_of(function):
            if obstacle and self._grounds != "editor":
                self._obstacles[statement] = obstacle
                if obstacle == "editor":
                    self._for_the_editor.append(statement)
            else:
                self._read_statement(statement)
        for default in _defaults_of(function):
            self._read_statement(default)

    def _statements_of(self, function: Function) -> Iterator[tuple[Statement, Obstacle | None]]:
        if function.kind != "declarations":
            yield from with_obstacles(function.body, self.names)
            return
        for declaration in function.body:
            obstacle: Obstacle | None = "editor" if self._is_tool_button(declaration) else None
            yield from with_obstacles([declaration], self.names, obstacle)

    def _is_tool_button(self, declaration: Statement) -> bool:
        """A button in the editor's inspector, whose variable no code names."""
        variable = declaration.variable
        if not variable or "export_tool_button" not in variable.annotations:
            return False
        sources = (source for source in self.project.script_sources.values() if variable.name in source)
        return sum(WORD.findall(source).count(variable.name) for source in sources) == 1

    def _read_statement(self, statement: Statement) -> None:
        self._guesses.note_statement(statement)
        within = statement.function.owner
        not_made: set[Expression] = set()
        for expression in statement.expressions:
            match expression:
                case Text(value=text) if text.isidentifier():
                    self._name(text, _Naming(statement))
                case Binary(operator="is" | "as", right=type_name):
                    not_made.add(type_name)
                case Member(owner=Name(name="super") as owner, name=name):
                    not_made.add(owner)
                    self._name(name, _Naming(statement, self.names.base(within), is_super=True))
                case Member(owner=owner, name=name):
                    if name not in ("new", "call", "callv", "duplicate"):
                        not_made.add(owner)
                    self._swaps_scripts |= name in ("set_script", "script")
                    self._name(name, _Naming(statement, self._class_with(name, owner, statement)))
                case Name(name="super") if expression not in not_made:
                    name = statement.function.outermost.name
                    self._name(name, _Naming(statement, self.names.base(within), is_super=True))
                case Name(name=name):
                    self._read_name(name, statement, is_made=expression not in not_made)

    def _read_name(self, name: str, statement: Statement, *, is_made: bool) -> None:
        within = statement.function.owner
        self._swaps_scripts |= name == "set_script"
        if name == "new":
            self._make(within)
        elif is_made and name in self.names.classes:
            self._make(self.names.classes[name])
        is_called = any(call.name == name for call in statement.calls()) if local(name, statement) else True
        if is_called:
            self._name(name, _Naming(statement, None if within.outer else within))

    def _class_with(self, member: str, owner: Expression, statement: Statement) -> ScriptClass | None:
        """The declared class of what stands before a dot, if it has that member."""
        declared = self.names.class_of(owner, statement)
        return declared if declared and self.names.member(declared, member) else None


def _defaults_of(function: Function) -> Iterator[Statement]:
    """Its parameters' default values, as statements, with those of the lambdas in them."""
    for parameter in function.parameters:
        if value := parameter.value:
            default = Statement("expression", function, value.start, value.end, value.start, value=value)
            yield default
            yield from default.inner()
