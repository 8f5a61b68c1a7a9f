"""Which files a game can reach from its settings, which code can run, and what leads to each function."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal

from playgoblin.project.godot.mentions import Mentions
from playgoblin.project.godot.model import RESOURCES, SETTINGS, GodotProject
from playgoblin.project.godot.names import Names
from playgoblin.project.godot.parsing.respelling import COMMENT_OR_STRING
from playgoblin.project.godot.reach.dead_ends import obstacles_in
from playgoblin.project.godot.reach.guesses import BINARY_RESOURCES, WORD, Guesses
from playgoblin.project.godot.reach.namings import (
    Cause,
    Naming,
    classes_made_by,
    namings_in_resource,
    namings_in_statement,
)
from playgoblin.project.godot.scripts import Function, Script, ScriptClass, Statement
from playgoblin.project.godot.signals import SceneConnection
from playgoblin.protocol.code_map import Obstacle

_Round = Literal["plain", "guess", "editor"]

_EDITORS_CALLBACKS = ("_get_configuration_warnings", "_get_accessibility_configuration_warnings")
_CALLED_ON_EACH_BASE = (
    *("_init", "_static_init", "_notification", "_get", "_set", "_get_property_list"),
    *("_validate_property", "_property_can_revert", "_property_get_revert"),
)
"""The engine calls these on every class of an object, also where one overrides another."""
_IMPORTERS = ("EditorImportPlugin", "EditorScenePostImport", "EditorSceneFormatImporter")
"""They run in the editor, but what they make is played, with whatever scripts they gave it."""
_MADE_BY_THE_ENGINE = ("ResourceFormatLoader", "ResourceFormatSaver", *_IMPORTERS)
_LOADED_BY_THE_ENGINE = "res://default_bus_layout.tres"
_STRING_OR_COMMENT = re.compile(COMMENT_OR_STRING)
_UNPARSED_CODE = (".cs", ".dialogue", ".dtl")


def callback_like_names(project: GodotProject) -> list[str]:
    """The names of the game's functions that begin with _. Only the engine knows which it calls."""
    functions = (function for script in project.own_scripts() for function in script.functions)
    return sorted({function.name for function in functions if function.name.startswith("_")})


class Reachability:
    """Walks from the settings in three rounds: by what is plainly named, by guesses, and as the editor.

    What neither of the first two finds cannot run. `starts` are further scenes in which runs begin.
    `unknown_methods` are those of `callback_like_names` that the engine has said it does not have.
    """

    def __init__(
        self, project: GodotProject, starts: Iterable[str] = (), unknown_methods: Iterable[str] = ()
    ) -> None:
        self.project = project
        self.names = Names(project)
        self.mentions = Mentions(project)
        self._never_called_by_the_engine = {*unknown_methods, *_EDITORS_CALLBACKS}
        self._guesses = Guesses(project, self.names)
        self._files: dict[str, _Round] = {}
        self._functions: dict[Function, _Round] = {}
        self._obstacles: dict[Statement, Obstacle] = {}
        self._made: set[ScriptClass] = set()
        self._dispatched: set[Function] = set()
        """Those that a class which is made has, and does not override."""
        self._namings: dict[str, list[Naming]] = defaultdict(list)
        self._waiting: dict[str, list[Function]] = defaultdict(list)
        """By their names, the functions of loaded scripts that nothing has called yet."""
        self._queue: list[str | Function] = []

        self._round: _Round = "plain"
        self._load(SETTINGS)
        self._follow()
        self._round = "guess"
        self._follow_guesses(starts)
        self._overridden = {
            base.functions.get(function.name)
            for function in self._functions
            for base in self.names.family(function.owner)[1:]
        }
        self._round = "editor"
        self._follow_the_editor()

    @property
    def used(self) -> list[str]:
        """The files and built-in scripts that the settings plainly lead to, by paths and by class names."""
        return [address for address, found_in in self._files.items() if found_in == "plain"]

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
        found_in = self._functions.get(function)
        is_editors = self._is_editors(function.owner)
        if found_in in ("plain", "guess") and (function.is_static or not is_editors):
            return self._obstacles.get(statement)
        if found_in == "editor" or is_editors:
            return "editor"
        if not self.may_be_used(statement.script.address):
            return "unused_script"
        is_overridden = function in self._overridden and function not in self._dispatched
        return "overridden" if is_overridden else "never_called"

    def causes(self, function: Function) -> list[Cause]:
        """What names it, and can run itself. Nothing does for one that only the engine calls."""
        causes = dict.fromkeys(naming.cause for naming in self._namings_of(function))
        return [cause for cause in causes if not (isinstance(cause, Statement) and self.obstacle(cause))]

    def _follow(self) -> None:
        while self._queue:
            item = self._queue.pop()
            if isinstance(item, Function):
                self._read_function(item)
            else:
                self._read_file(item)

    def _follow_guesses(self, starts: Iterable[str]) -> None:
        for start in (*starts, _LOADED_BY_THE_ENGINE):
            self._load(self.project.resolve(start))
        for script in self.project.scripts(naming=_MADE_BY_THE_ENGINE):
            if self._engine_class(script.top).startswith(_MADE_BY_THE_ENGINE):
                self._load(script.address)
        self._guesses.note_extensions()
        while True:
            self._follow()
            for address in self._guesses.new_files(self._files):
                self._load(address)
            for function in self._all_waiting():
                if function.kind == "setter" or self._may_be_guessed(function):
                    self._call(function)
            if not self._queue:
                break

    def _follow_the_editor(self) -> None:
        for script in self.project.own_scripts():
            if self._is_editors(script.top):
                self._load(script.address)
        for function in self._all_waiting():
            if function.name in _EDITORS_CALLBACKS:
                self._call(function)
        for statement, obstacle in self._obstacles.items():
            if obstacle == "editor":
                self._read_statement(statement)
        self._follow()

    def _all_waiting(self) -> list[Function]:
        return [function for functions in self._waiting.values() for function in functions]

    def _load(self, address: str, *, is_made: bool = True) -> None:
        if address not in self._files:
            self._files[address] = self._round
            self._queue.append(address)
        if is_made and (script := self.project.script(address)):
            self._make(script.top)

    def _make(self, made: ScriptClass) -> None:
        if made in self._made or not self._can_exist(made):
            return
        self._made.add(made)
        bases_first = reversed(self.names.family(made))
        functions = {name: function for each in bases_first for name, function in each.functions.items()}
        self._dispatched.update(functions.values())
        for name in functions:
            for function in list(self._waiting[name]):
                if self._runs(function):
                    self._call(function)

    def _name(self, naming: Naming) -> None:
        self._namings[naming.name].append(naming)
        for function in list(self._waiting.get(naming.name, ())):
            if self._is_called_by(naming, function):
                self._call(function)

    def _call(self, function: Function) -> None:
        self._waiting[function.name].remove(function)
        self._functions[function] = self._round
        self._queue.append(function)

    def _runs(self, function: Function) -> bool:
        comes_with_its_class = (
            function.kind in ("declarations", "getter")
            or function.name in _CALLED_ON_EACH_BASE
            or function.owner.script.unread
        )
        if comes_with_its_class:
            return function.is_static or function.kind == "declarations" or self._can_exist(function.owner)
        if function in self._dispatched and self._is_called_from_outside(function):
            return True
        return any(self._is_called_by(naming, function) for naming in self._namings[function.name])

    def _is_called_by(self, naming: Naming, function: Function) -> bool:
        is_callable = naming.is_super or function.is_static or function in self._dispatched
        return is_callable and naming.may_mean(function, self.names)

    def _namings_of(self, function: Function) -> Iterator[Naming]:
        return (naming for naming in self._namings[function.name] if naming.may_mean(function, self.names))

    def _may_be_guessed(self, function: Function) -> bool:
        if not (function.is_static or function in self._dispatched):
            return False
        if self._guesses.may_call(function) or (
            function.is_static and self._is_called_from_outside(function)
        ):
            return True
        namings = self._namings[function.name]
        if namings and not (self._engine_class(function.owner) or "RefCounted").isidentifier():
            return True  # Its base is not known, so neither is who calls it.
        is_connected = any(isinstance(naming.cause, SceneConnection) for naming in namings)
        return is_connected and self._guesses.may_be_swapped_in(function.owner)

    def _is_called_from_outside(self, function: Function) -> bool:
        """By a peer, or by the engine, whose callbacks all begin with _, though only OpenXR's with _on_."""
        if "rpc" in function.annotations:
            return True
        if function.name.startswith("_on_"):
            return self._engine_class(function.owner).startswith("OpenXR")
        return function.name.startswith("_") and function.name not in self._never_called_by_the_engine

    def _engine_class(self, derived: ScriptClass) -> str:
        return self.names.family(derived)[-1].extends

    def _is_editors(self, derived: ScriptClass) -> bool:
        """Whether only the editor can make an object of the class."""
        engine_class = self._engine_class(derived)
        return engine_class.startswith("Editor") and engine_class.isidentifier()

    def _can_exist(self, derived: ScriptClass) -> bool:
        if self._round == "guess" and self._engine_class(derived).startswith(_IMPORTERS):
            return True
        return self._round == "editor" or not self._is_editors(derived)

    def _read_file(self, address: str) -> None:
        script = self.project.script(address)
        for mention in self.mentions.within(address):
            is_a_base = script is not None and mention.text is None and not script.unread
            for meant in self.mentions.meant_by(mention):
                self._load(meant, is_made=not is_a_base)
        if script:
            self._read_script(script)
        elif address == SETTINGS or address.endswith(RESOURCES):
            resource = self.project.resource(address)
            for built_in in resource.built_in_scripts():
                self._load(f"{address}::{built_in.id}")
            for naming in namings_in_resource(self.project, address, self.names):
                self._name(naming)
            self._guesses.note_resource(resource)
        elif address.endswith(BINARY_RESOURCES) and address in self.project.files:
            self._guesses.note_binary(address)
        elif address.endswith(_UNPARSED_CODE):
            self._read_words(self.project.texts.get(address, ""), address)

    def _read_script(self, script: Script) -> None:
        words = set(WORD.findall(_STRING_OR_COMMENT.sub(" ", script.source)))
        for word in sorted(words.intersection(self.names.classes)):
            self._load(self.names.classes[word].script.address, is_made=False)
        # Such as the values of an enum, which a game may turn into the names of functions.
        self._guesses.note_words(word for word in words if word[0].isupper())
        for each in script.classes:
            if each.outer or script.unread:
                self._make(each)
            for variable in each.variables.values():
                for accessor in (variable.setter, variable.getter):
                    if accessor.isidentifier():
                        self._name(Naming(accessor, script.address, each))
        for function in script.functions:
            self._waiting[function.name].append(function)
            if self._runs(function):
                self._call(function)
        if script.unread:
            self._read_words(script.source, script.address)
            self._guesses.note_unread(script.source)

    def _read_words(self, code: str, address: str) -> None:
        """Of code that the model does not hold. Each word may name a function or a class."""
        for word in sorted(set(WORD.findall(code))):
            self._name(Naming(word, address))
            if named := self.names.classes.get(word):
                self._load(named.script.address)

    def _read_function(self, function: Function) -> None:
        for statement, obstacle in obstacles_in(function, self.names):
            if obstacle and self._round != "editor":
                self._obstacles[statement] = obstacle
            else:
                self._read_statement(statement)

    def _read_statement(self, statement: Statement) -> None:
        self._guesses.note_statement(statement)
        for made in classes_made_by(statement, self.names):
            self._make(made)
        for naming in namings_in_statement(statement, self.names):
            self._name(naming)
