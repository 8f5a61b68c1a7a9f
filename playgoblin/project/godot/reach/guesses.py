"""What a game may load or call without naming it plainly. When in doubt, it may."""

import mimetypes
import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from playgoblin.project.godot.files import ignored_folders
from playgoblin.project.godot.model import RESOURCES, SETTINGS, GodotProject, decoded
from playgoblin.project.godot.names import Names, local
from playgoblin.project.godot.reach.binary_resources import texts_of_binary
from playgoblin.project.godot.reach.built_texts import (
    ANYTHING,
    is_built,
    is_put_together,
    may_become,
    template_of,
)
from playgoblin.project.godot.reach.namings import are_related, declared_class, texts_in
from playgoblin.project.godot.resources import TextResource
from playgoblin.project.godot.scripts import Function, Script, ScriptClass, Statement, Variable
from playgoblin.project.godot.syntax import Call, Expression, Lambda, Member, Name, StringLiteral

BINARY_RESOURCES = (".scn", ".res")
HOLDS_CODE = (".gd", *RESOURCES, *BINARY_RESOURCES)
WORD = re.compile(r"[^\W\d]\w*")

_NAME_AT = {
    **dict.fromkeys(("call", "callv", "call_deferred", "call_thread_safe", "call_deferred_thread_group"), 0),
    **dict.fromkeys(("rpc", "propagate_call", "call_recursive", "has_method"), 0),
    **dict.fromkeys(("Callable", "rpc_id", "call_group"), 1),
    "call_group_flags": 2,
}
"""The engine's functions that take a method by its name, and which argument that is."""
_ON_ITS_OWNER = ("call", "callv", "call_deferred", "call_thread_safe", "rpc", "rpc_id")
_LOADS = ("load", "load_threaded_request", "change_scene_to_file")
_CALLS_ANYTHING = ("get_method_list", "get_script_method_list", "source_code")
_ALSO_OF_CALLABLES = ("call", "callv", "call_deferred", "rpc", "rpc_id")
"""On a Callable, their arguments are no names."""
_LOADS_ANYTHING = ("get_global_class_list", "load_resource_pack")
_OWN_PATHS = ("scene_file_path", "resource_path")
_EDITS_A_PATH = (
    "get_base_dir",
    "get_basename",
    "replace",
    "left",
    "substr",
    "trim_suffix",
    "split",
    "rsplit",
)
_TAKES_A_PATH_APART = ("begins_with", "trim_prefix", "contains")
_LISTS_A_FOLDER = ("DirAccess", "list_directory")
_PATH_PART = re.compile(r"[\w./:-]+")
_UNKNOWN_PATH = re.compile(rf"(?:res://addons|res:)?[/{ANYTHING}]+(?:\.\w+)?")
_MEDIA = ("image", "audio", "video", "font", "model")
_NOT_FOR_THE_GAME = (
    *(".md", "/LICENSE", "/LICENSE.txt"),
    *(".uid", "/export_presets.cfg", "/project.godot", "/plugin.cfg"),
)
_HEAD_BYTES = 1024
"""A file with no zero among them is text."""
_LONGEST_PATH = 300
"""In letters. What is longer is data, such as Base64."""


class Guesses:
    """Gathers the texts of all that can run, and says which files and functions they may stand for."""

    def __init__(self, project: GodotProject, names: Names) -> None:
        self._project, self._names = project, names
        files = (*project.files, *project.texts)
        self._files = {file: file.casefold() for file in files if file.endswith(HOLDS_CODE)}
        """Those that have not been guessed yet."""
        self._words: set[str] = set()
        self._words_in_texts: set[str] = set()
        self._file_names: set[str] = set()
        self._paths: set[str] = set()
        self._tried_paths: set[str] = set()
        self._functions: set[tuple[str, ScriptClass | None]] = set()
        """The template of each name, and the class that it is called on, where that is known."""
        self._swapped_in: set[ScriptClass | None] = set()
        self._sets_scripts = False
        self._add_ons: set[str] = set()
        """Those of which a file is loaded."""
        self._joins_names = False
        """Whether it calls by a name that it makes of parts, none of which is known there."""
        settings = project.files.get(SETTINGS)
        self._ignored_folders = list(ignored_folders(settings.parent)) if settings else []
        self._lists_folders: set[Script] = set()

    def new_files(self, loaded: Iterable[str]) -> list[str]:
        """Those that may be loaded. A path of which nothing is known leads only to add-ons in use."""
        add_ons = {_add_on_of(file) for file in loaded if not file.endswith(_NOT_FOR_THE_GAME)} | {""}
        if added := add_ons - self._add_ons:
            self._add_ons |= added
            self._tried_paths.clear()
            self._note_data_files(added)
        self._note_ignored_folders()
        in_use = {file: folded for file, folded in self._files.items() if _add_on_of(file) in add_ons}
        found = {file for file in self._files if _file_name(file) in self._file_names}
        templates = {path.casefold() for path in self._paths - self._tried_paths}
        found.update(file for file, folded in self._files.items() if folded in templates)
        for template in templates:
            if ANYTHING in template and len(template) <= _LONGEST_PATH:
                files = in_use if _UNKNOWN_PATH.fullmatch(template) else self._files
                found.update(file for file, folded in files.items() if may_become(template, folded))
        self._tried_paths |= self._paths
        self._files = {file: folded for file, folded in self._files.items() if file not in found}
        classes = self._names.classes
        found.update(classes[name].script.address for name in self._words_in_texts.intersection(classes))
        return sorted(found)

    def may_be_swapped_in(self, derived: ScriptClass) -> bool:
        """Whether a node may have the class in place of the one that its own scene gives it."""
        return self._sets_scripts or any(
            are_related(other, derived, self._names) for other in self._swapped_in if other
        )

    def may_call(self, function: Function) -> bool:
        name = function.name.casefold()
        if self._joins_names and _is_made_of(_folded(name), self._words):
            return True
        return _folded(name) in self._words or any(
            may_become(template, name) and (not on or are_related(on, function.owner, self._names))
            for template, on in self._functions
        )

    def note_words(self, words: Iterable[str]) -> None:
        self._words.update(map(_folded, words))

    def _note_text(self, text: str) -> None:
        """Any part of it may be used as a name or a path."""
        words = set(WORD.findall(text)) - self._words_in_texts
        self._words_in_texts |= words
        self.note_words(words)
        for part in set(_PATH_PART.findall(text)):
            if part.startswith("uid://"):
                self._paths.add(self._project.resolve(part))
            elif posixpath.splitext(part)[1]:
                self._file_names.add(_file_name(part))
            elif "/" in part and (folder := part.removeprefix("res://").strip("./")):
                self._paths.add(f"res://{folder}{ANYTHING}")

    def note_extensions(self) -> None:
        """Native code may load or call anything."""
        for address, path in self._project.files.items():
            if address.endswith(".gdextension") and not _is_for_the_editor_alone(path):
                self._note_anything()

    def _note_data_files(self, add_ons: set[str]) -> None:
        """Dialogue, levels of other editors, import settings and the like. Any of them may be read."""
        for address in {**self._project.files, **self._project.texts}:
            if address.endswith((*HOLDS_CODE, *_NOT_FOR_THE_GAME)) or _add_on_of(address) not in add_ons:
                continue
            if address in self._project.texts:
                self.note_unread(self._project.texts[address])
            else:
                self._note_file(self._project.files[address])

    def _note_ignored_folders(self) -> None:
        """The editor passes over a folder with a .gdignore, but a game that names it can load from it."""
        for folder in list(self._ignored_folders):
            if self._words_in_texts.issuperset(WORD.findall(folder.name)):
                self._ignored_folders.remove(folder)
                for file in filter(Path.is_file, folder.rglob("*")):
                    self._note_file(file)

    def _note_file(self, path: Path) -> None:
        """If it holds text. Of the import settings of media, only a model's can name a script."""
        kind = mimetypes.guess_type(path.name.removesuffix(".import"))[0] or ""
        if not kind.startswith(_MEDIA) or (kind.startswith("model") and path.suffix == ".import"):
            with path.open("rb") as file:
                if b"\0" not in (head := file.read(_HEAD_BYTES)):
                    self._note_text((head + file.read()).decode("utf-8", "replace"))

    def note_binary(self, address: str) -> None:
        if (texts := texts_of_binary(self._project.files[address].read_bytes())) is None:
            self._note_anything()
        else:
            self.note_unread("\n".join(texts))

    def note_resource(self, resource: TextResource) -> None:
        for text in texts_in(resource):
            self._note_literal(text)
        for node in resource.nodes.values():
            self.note_words([node.attribute("name"), *WORD.findall(node.attribute("groups"))])
            if "script" in node.properties and "type" not in node.attributes:
                self._swapped_in.add(self._names.class_at(self._project.script_on(resource, node)))

    def note_unread(self, source: str) -> None:
        """Code that the model does not hold. A quoted word may be a part of a name or of a path."""
        self._note_text(source)
        for quoted in re.findall(r'"([\w%{}./:]+)"', source):
            self._note_literal(quoted)

    def note_statement(self, statement: Statement) -> None:
        taken_apart = {
            part for call in statement.calls() if call.name in _TAKES_A_PATH_APART for part in call.arguments
        }
        for expression in statement.expressions:
            match expression:
                case StringLiteral(value=text) if expression not in taken_apart or text != "res://":
                    self._note_literal(text)
                case Name(name=name) if local(name, statement):
                    pass
                case Name(name=name) | Member(name=name):
                    self._note_name(name, statement)
                case Call():
                    self._note_call(expression, statement)
            if is_built(expression):
                self._note_template(template_of(expression, statement, self._names))

    def _note_anything(self) -> None:
        self._paths.add(ANYTHING)
        self._note_function(ANYTHING)

    def _note_function(self, template: str, on: ScriptClass | None = None) -> None:
        self._functions.add((template.casefold(), on))

    def _note_literal(self, text: str) -> None:
        """One text of a script or a scene. Such a one as "on_" or ".tscn" is made to be added to."""
        self._note_text(text)
        template = re.sub(r"%\d*[ds]|\{\w*\}", ANYTHING, text)
        if template.startswith("_") or template in HOLDS_CODE:
            template = ANYTHING + template
        if template.endswith(("_", "/")):
            template += ANYTHING
        self._note_template(template)

    def _note_template(self, template: str) -> None:
        known = template.replace(ANYTHING, "")
        if known != template and "/" in known:
            self._note_text(template.partition(ANYTHING)[0])
        if known == template:
            self._words.add(_folded(template))
            self.note_words(WORD.findall(template))
        if template.startswith("res://") or (template.endswith(HOLDS_CODE) and "://" not in template):
            self._note_path(template)
        elif known != template and re.fullmatch(r"\w+", known) and re.search(r"[^\W\d_]", known):
            self._note_function(template)

    def _note_path(self, template: str) -> None:
        """One with no scheme may be relative to any folder."""
        self._paths.add(template if "://" in template else ANYTHING + template.lstrip("./"))

    def _note_name(self, name: str, statement: Statement) -> None:
        if name in ("set_script", "script"):
            self._sets_scripts = True
        elif name in _CALLS_ANYTHING:
            self._note_function(ANYTHING)
        elif name in _LOADS_ANYTHING or (name in _OWN_PATHS and _edits_a_path(statement.function.outermost)):
            self._paths.add(ANYTHING)
        elif name in _LISTS_A_FOLDER and statement.script not in self._lists_folders:
            self._lists_folders.add(statement.script)
            # A folder that is named by a whole path is known as one anywhere. Here a bare name is too.
            for text in filter(_PATH_PART.fullmatch, _texts_in_script(statement.script)):
                self._paths.add(f"res://{text.removeprefix('res://').strip('./')}/{ANYTHING}")

    def _note_call(self, call: Call, statement: Statement) -> None:
        """A name or a path that is only handed on was written, or put together, somewhere else."""
        if call.name in _LOADS and call.arguments:
            template = template_of(call.arguments[0], statement, self._names)
            if template.strip(ANYTHING + "/"):
                self._note_path(template)
        elif (position := _NAME_AT.get(call.name, len(call.arguments))) < len(call.arguments):
            template = template_of(call.arguments[position], statement, self._names)
            on = self._called_on(call, statement)
            if on or template.strip(ANYTHING):
                self._note_function(template, on)
            if not on and ANYTHING in template and self._may_join_a_name(call, position, statement):
                self._joins_names = True
        elif call.name == "execute" and len(call.arguments) > 1 and self._has_expressions:
            self._note_function(ANYTHING)

    def _may_join_a_name(self, call: Call, position: int, statement: Statement) -> bool:
        if call.name not in _ALSO_OF_CALLABLES:
            return True
        receiver = self._names.definition(call.owner, statement) if call.owner else None
        match receiver.member if receiver else None:
            case Function() | Variable(type="Callable") | Variable(value=Lambda()):
                return False
        return is_put_together(call.arguments[position], statement)

    @cached_property
    def _has_expressions(self) -> bool:
        """An Expression that is given a base object can call whatever a player types."""
        scripts = self._project.scripts(naming=["Expression"])
        parts = (part for script in scripts for part in script.expressions())
        return any(isinstance(part, Name) and part.name == "Expression" for part in parts)

    def _called_on(self, call: Call, statement: Statement) -> ScriptClass | None:
        receiver: Expression | None = call.arguments[0] if call.name == "Callable" else call.owner
        if call.name not in ("Callable", *_ON_ITS_OWNER):
            return None
        return declared_class(receiver, statement, self._names) if receiver else statement.function.owner


def _add_on_of(address: str) -> str:
    """The name of its folder. Empty for a file of the game, and for C#, whose uses are not followed."""
    is_an_add_ons = address.startswith("res://addons/") and not address.endswith(".cs")
    return address.split("/")[3] if is_an_add_ons else ""


def _is_for_the_editor_alone(extension: Path) -> bool:
    """Whether each of its libraries has the feature tag of the editor."""
    groups = TextResource(extension.name, decoded(extension.read_bytes())).tagged("libraries")
    tags = [key.split(".") for group in groups for key in group.properties]
    return bool(tags) and all("editor" in each for each in tags)


def _is_made_of(name: str, words: set[str]) -> bool:
    ends = [0]
    for end in range(1, len(name) + 1):
        if any(name[start:end] in words for start in ends):
            ends.append(end)
    return ends[-1] == len(name)


def _edits_a_path(function: Function) -> bool:
    return any(
        call.name in _EDITS_A_PATH for statement in function.statements() for call in statement.calls()
    )


def _texts_in_script(script: Script) -> Iterator[str]:
    return (part.value for part in script.expressions() if isinstance(part, StringLiteral))


def _file_name(path: str) -> str:
    """From its last space on, since a space ends a path within a longer text."""
    return posixpath.basename(["", *_PATH_PART.findall(path)][-1]).casefold()


def _folded(word: str) -> str:
    """The same for IDLE_STATE, IdleState and "Idle state", which a game turns into each other."""
    return word.replace("_", "").replace(" ", "").casefold()
