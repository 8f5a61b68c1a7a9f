"""What the names in a rule stand for in a Godot project, and which of them it cannot have."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, reduce

from msgspec import Struct

from playgoblin.analysis.derived.game_events import is_scene
from playgoblin.analysis.derived.words import short_name
from playgoblin.project.game_names import GameNames
from playgoblin.project.godot.files import is_games_own
from playgoblin.project.godot.holder_classes import HolderClasses, as_root
from playgoblin.project.godot.model import GodotProject
from playgoblin.project.godot.scripts import Function, ScriptClass, Variable
from playgoblin.project.godot.syntax import Constant, Member, StringLiteral
from playgoblin.project.godot.syntax import Name as Identifier
from playgoblin.variables.names import SCREEN, SIZE, Key, Name, keys_of
from playgoblin.variables.nearest import did_you_mean
from playgoblin.variables.triggers import TriggerWords

_SINGLE_VALUES = ("int", "float", "bool")
_PARTS = {
    **dict.fromkeys(("Vector2", "Vector2i"), ("x", "y")),
    **dict.fromkeys(("Vector3", "Vector3i"), ("x", "y", "z")),
}
_TYPED_ARRAY = re.compile(r"Array\[(.+)\]")


class EngineVocabulary(Struct):
    """The names that the engine itself has. Empty where it did not say."""

    parents: dict[str, str] = {}
    properties: dict[str, list[str]] = {}
    """By class, without those that it inherits. Questions such as is_on_floor are among them."""
    keys: list[str] = []

    def family(self, name: str) -> list[str]:
        """The class, then its bases."""
        return [name, *self.family(self.parents[name])] if name in self.parents else []

    def may_have(self, base: str, wanted: str) -> bool:
        """Whether an object of that class or of a subclass may have the property."""
        owners = (name for name, properties in self.properties.items() if wanted in properties)
        family = self.family(base)
        return not family or any(owner in family or base in self.family(owner) for owner in owners)


class GodotNames(GameNames):
    def __init__(self, project: GodotProject, ask_engine: Callable[[], EngineVocabulary]) -> None:
        """The engine is asked only about a name that no file has, since that takes a launch."""
        self._project = project
        self._ask_engine = ask_engine
        self._classes = HolderClasses(project)

    def why_no_variable(self, name: Name) -> str:
        if name.root == SCREEN or self._has_unread_code:
            return ""
        if classes := self._classes.called(name.root):
            return self._why_not_within(Name(name.root), classes, keys_of(name.path))
        if self._may_be_a_holder(name.root):
            return ""
        known = {*self._classes.roots(), *self._all_variables()}
        return f"the game has no autoload, node or class `{name.root}`{_nearest(name, known)}"

    def why_no_function(self, call: TriggerWords) -> str:
        if functions := self._classes.functions(call):
            return self._why_not_watchable(call, functions)
        if self._has_unread_code:
            return ""
        known = self._all_functions()
        return f"the game's scripts have no function `{call.subject}`{did_you_mean(call.subject, known)}"

    def why_no_input(self, action_or_key: str) -> str:
        actions = [name for group in self._project.settings.tagged("input") for name in group.properties]
        if action_or_key in actions or action_or_key.startswith("ui_") or ":" in action_or_key:
            return ""
        if self._has_unread_code or any(self._project.scripts(naming=["add_action"])):
            return ""
        keys = self._engine.keys
        if not keys or action_or_key.casefold() in map(str.casefold, keys):
            return ""
        nearest = did_you_mean(action_or_key, [*keys, *actions])
        advice = nearest or f"; its actions are {', '.join(actions) or 'only the built-in ones'}"
        return f"the game has no action or key `{action_or_key}`{advice}"

    def scenes(self) -> list[str]:
        return [address for address in self._project.files if address.endswith((".tscn", ".scn"))]

    def why_no_scene(self, scene: str) -> str:
        scenes = self.scenes()
        if any(is_scene(address, scene) for address in scenes):
            return ""
        return f"the game has no scene `{scene}`{did_you_mean(short_name(scene), map(short_name, scenes))}"

    @cached_property
    def _engine(self) -> EngineVocabulary:
        return self._ask_engine()

    @cached_property
    def _has_unread_code(self) -> bool:
        return any(map(is_games_own, self._project.addresses(".cs")))

    def _may_be_a_child(self, name: str) -> bool:
        """Whether a scene or a script gives some node that name."""
        return self._classes.has_node(name) or name.startswith(tuple(self._texts_for_names()))

    def _may_be_a_holder(self, root: str) -> bool:
        """Whether a node with no script, or a class of the engine, may answer to it."""
        if self._may_be_a_child(root):
            return True
        return not self._engine.parents or root in self._engine.parents

    def _texts_for_names(self) -> Iterator[str]:
        """The beginnings of the names that scripts give to nodes, such as `Slot` for "Slot%d"."""
        for statement in (each for script in self._project.own_scripts() for each in script.statements):
            sets_a_name = (
                isinstance(statement.target, Identifier | Member) and statement.target.name == "name"
            )
            if sets_a_name or any(call.name == "set_name" for call in statement.calls()):
                texts = (part.value for part in statement.expressions if isinstance(part, StringLiteral))
                yield from filter(None, (as_root(re.split("[%{]", text)[0]) for text in texts))

    def _why_not_within(self, holder: Name, classes: Sequence[ScriptClass], keys: Sequence[Key]) -> str:
        """Follows a path through objects of those classes, for as long as its types are declared."""
        if not keys or not isinstance(key := keys[0], str):
            return ""
        relatives = self._classes.relatives(classes)
        declared = [(each, each.variables[key]) for each in relatives if key in each.variables]
        if declared:
            faults = [
                self._why_not_in(holder.within(key), *declaration, keys[1:]) for declaration in declared
            ]
            return faults[0] if all(faults) else ""
        if self._may_be_a_child(key) or any(self._may_have_more(each, key) for each in relatives):
            return ""
        wanted = reduce(Name.within, keys, holder)
        if any(key in each.functions for each in relatives):
            return f"`{holder.within(key)}` is a function, and a rule runs none of the game's code"
        known = [str(holder.within(name)) for each in relatives for name in each.variables]
        known += [name for name in self._all_variables() if name.endswith(f".{key}")]
        return f"the game has no variable `{wanted}`{did_you_mean(str(holder.within(key)), known)}"

    def _why_not_in(self, name: Name, owner: ScriptClass, variable: Variable, keys: Sequence[Key]) -> str:
        if not keys:
            return ""
        if variable.type in _SINGLE_VALUES:
            return f"`{name}` is of the type {variable.type}, and has nothing within it"
        if variable.is_inferred and isinstance(variable.value, Constant):
            return f"`{name}` is a number or a flag, and has nothing within it"
        parts = variable.enum_values or _PARTS.get(variable.type)
        if parts and keys[0] not in (*parts, SIZE):
            wanted, known = name.within(keys[0]), (str(name.within(part)) for part in parts)
            return f"the game has no variable `{wanted}`{did_you_mean(str(wanted), known)}"
        type_name = variable.type
        if (array := _TYPED_ARRAY.fullmatch(type_name)) and isinstance(keys[0], int):
            name, type_name, keys = name.within(keys[0]), array[1], keys[1:]
        held = self._classes.names.class_named(type_name, owner) if type_name else None
        return self._why_not_within(name, [held], keys) if held else ""

    def _may_have_more(self, owner: ScriptClass, key: str) -> bool:
        """Whether it may have that property though it declares no such variable."""
        if owner.script.unread or "_get" in owner.functions or key in owner.classes:
            return True
        is_of_the_engine = self._classes.names.base(owner) is None
        return is_of_the_engine and self._engine.may_have(owner.extends or "RefCounted", key)

    def _why_not_watchable(self, call: TriggerWords, functions: Sequence[Function]) -> str:
        if not any(is_games_own(function.owner.script.address) for function in functions):
            return f"`{call.subject}` is in an add-on or a test, whose code is not followed"
        owner, name = call.function
        related = self._classes.relatives(self._classes.owners(owner))
        for function in functions if owner else ():
            heirs = (heir for heir in self._classes.relatives([function.owner]) if heir not in related)
            if any(name not in heir.functions for heir in heirs):
                base = _title(function.owner)
                return (
                    f"`{call.subject}` is inherited, and other classes run it too; write `call {base}.{name}`"
                )
        return ""

    def _all_variables(self) -> Iterator[str]:
        for root, classes in self._classes.by_main_root().items():
            yield from (f"{root}.{name}" for each in classes for name in each.variables)

    def _all_functions(self) -> Iterator[str]:
        for root, classes in self._classes.by_main_root().items():
            yield from (f"{root}.{name}" for each in classes for name in each.functions if "@" not in name)


def _title(owner: ScriptClass) -> str:
    return owner.name or short_name(owner.script.address)


def _nearest(name: Name, known: set[str]) -> str:
    return did_you_mean(str(name), known) or did_you_mean(name.root, known)
