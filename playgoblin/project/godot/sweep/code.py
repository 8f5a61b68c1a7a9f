"""The game's own code, as each part of the sweep asks it."""

from collections.abc import Collection, Iterator
from functools import cached_property

from playgoblin.project.godot.files import is_games_own
from playgoblin.project.godot.model import RESOURCES
from playgoblin.project.godot.names import Definition
from playgoblin.project.godot.reach.built_texts import may_become
from playgoblin.project.godot.reach.reachability import Reachability
from playgoblin.project.godot.scripts import Script, Variable
from playgoblin.project.godot.sweep.defaults import ReplacedDefaults
from playgoblin.project.godot.sweep.guards import (
    Premise,
    is_always_evaluated,
    is_looked_for,
    premises,
    protection,
)
from playgoblin.project.godot.sweep.values import Located, ValueFinder
from playgoblin.project.godot.syntax import Call, Constant, Member, Name, NodeLookup, StringLiteral
from playgoblin.project.godot.usages import Usages
from playgoblin.project.swept import Broken
from playgoblin.protocol.code_map import Obstacle
from playgoblin.protocol.events import BrokenReference, ReferenceKind

GUARDED_ELSEWHERE = "The code asks elsewhere whether it is there."
_OBSTACLES: dict[Obstacle | None, str] = {
    "editor": "It only runs in the editor.",
    "switched_off": "A test or a return before it never lets it run.",
}


class SweptCode:
    def __init__(self, reachability: Reachability) -> None:
        self.reachability = reachability
        self.model = reachability.project
        self.used = set(reachability.used)
        self.mentions = reachability.mentions
        self.names = reachability.names
        self.usages = Usages(self.model)
        self.values = ValueFinder(self.names, self.usages)
        self._defaults = ReplacedDefaults(reachability)

    def own_files(self, *suffixes: str) -> list[str]:
        """The game's own files of these kinds, without add-ons and tests."""
        return sorted(name for name in self.model.files if name.endswith(suffixes) and is_games_own(name))

    @cached_property
    def scripts(self) -> list[Script]:
        """The game's own script files."""
        return [script for name in self.own_files(".gd") if (script := self.model.script(name))]

    @cached_property
    def calls(self) -> list[tuple[Call, Located]]:
        """All those of the game's own script files."""
        statements = (statement for script in self.scripts for statement in script.statements)
        return [(call, Located(call, statement)) for statement in statements for call in statement.calls()]

    def names_node(self, name: str) -> bool:
        """Whether code that is used may name a node so."""
        return name in self._node_names or self.is_in_unparsed_code(name)

    def is_in_unparsed_code(self, word: str) -> bool:
        """Whether C#, or a part of a script that does not parse, holds the word."""
        return word in self._unparsed_code

    def arguments(self, *functions: str, position: int = 0) -> Iterator[tuple[set[str], Located]]:
        """Each call of those functions, after the spellings of its argument."""
        for call, located in self.values.calls(*functions):
            if position < len(call.arguments):
                yield self.values.spellings(located.at(call.arguments[position])), located

    def calls_with(self, text: str, *functions: str) -> set[Located]:
        """The calls of those functions whose first argument may be that text."""
        calls = self.arguments(*functions)
        return {
            call for spellings, call in calls if any(may_become(spelling, text) for spelling in spellings)
        }

    def questions(self, text: str, *functions: str) -> set[Located]:
        """The calls of those functions whose first argument is known to be that text, at least at times."""
        return {call for spellings, call in self.arguments(*functions) if text in spellings}

    def doubt_of_file(self, file: str) -> str:
        """Why a fault in that file may do no harm."""
        if file not in self.used:
            return "Nothing in the game leads to this file."
        return (
            "Only a default that the game replaces leads to this file."
            if self._defaults.cut_off(file)
            else ""
        )

    def doubt_at(self, use: Located) -> str:
        """Why that code may never run."""
        statement, function = use.statement, use.statement.function.outermost
        if doubt := self.doubt_of_file(statement.script.file):
            return doubt
        if (obstacle := self.reachability.obstacle(statement)) in _OBSTACLES:
            return _OBSTACLES[obstacle]
        if any(map(self._is_never_met, premises(self.values, use))):
            return "It waits for a flag that nothing sets."
        return (
            ""
            if self.reachability.is_called(function)
            else f"Nothing calls {function.name.removeprefix('@')}."
        )

    def unless_guarded(
        self,
        kind: ReferenceKind,
        name: str,
        use: Located,
        questions: Collection[Located],
        *,
        note: str = "",
        doubt: str = "",
        is_always_missing: bool = True,
    ) -> Iterator[Broken]:
        """The fault of using what is missing, unless the code has asked one of the questions first."""
        protected = protection(self.values, use, questions)
        if protected == "guarded" or is_looked_for(self.values, use, name):
            return
        doubt = self.doubt_at(use) or doubt or (GUARDED_ELSEWHERE if protected == "perhaps" else "")
        always_fails = is_always_missing and is_always_evaluated(use)
        yield name, BrokenReference(kind, use.statement.script.file, use.line, note, doubt, always_fails)

    def _is_never_met(self, premise: Premise) -> bool:
        """Whether it tests an exported flag that begins as false, and that no script or scene changes."""
        others = [each.expression for each in self.values.origins(premise.test) if each != premise.test]
        match self.values.variable_at(premise.test), others:
            case Definition(member=Variable(is_exported=True, name=name)), [] | [Constant(value=False)]:
                return premise.holds and not self._may_be_set_from_outside(name)
        return False

    def _may_be_set_from_outside(self, variable: str) -> bool:
        """By a scene, a resource or an animation, by its name as a text, or by code that is not parsed."""
        files = (file for file in self.model.addresses(*RESOURCES) if variable in self.model.texts[file])
        is_stored = any(
            key == variable or any(text.endswith(f":{variable}") for text, _ in value.strings())
            for file in files
            for section in self.model.resource(file).sections
            for key, value in section.properties.items()
        )
        return is_stored or bool(self.usages.of(variable, "text")) or self.is_in_unparsed_code(variable)

    @cached_property
    def _node_names(self) -> set[str]:
        names = set()
        scripts = filter(None, map(self.model.script, self.used))
        for expression in (each for script in scripts for each in script.expressions()):
            match expression:
                case NodeLookup(path=path) | StringLiteral(value=path) | Name(name=path) | Member(name=path):
                    names.update(path.replace("%", "").split("/"))
        return names

    @cached_property
    def _unparsed_code(self) -> str:
        c_sharp = (self.model.texts[name] for name in self.model.addresses(".cs"))
        unread = (script.source[start:end] for script in self.scripts for start, end in script.unread)
        return "\n".join([*c_sharp, *unread])
