"""What the writer is told of each script, since it reads no source: its input, its harms and its getters."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from playgoblin.project.godot.getters import getters_of
from playgoblin.project.godot.model import GodotProject
from playgoblin.project.godot.names import Names
from playgoblin.project.godot.resources import root_name_in
from playgoblin.project.godot.scripts import Script, ScriptClass
from playgoblin.project.godot.syntax import Member, Name
from playgoblin.protocol.scripts import ANY_LAMBDA, GetterNeeds, ScriptFacts

_HARMS = {
    "shell_open": "opens_link",
    "shell_show_in_file_manager": "opens_link",
    "quit": "quits",
    "NOTIFICATION_WM_CLOSE_REQUEST": "quits",
    "remove_absolute": "deletes",
    "move_to_trash": "deletes",
}
"""By the engine's name, the worst first."""
_KEY = re.compile(r"KEY_([A-Z0-9]|TAB|SHIFT)")


def script_facts(project: GodotProject) -> dict[str, ScriptFacts]:
    """By address, without the scripts of which there is nothing to tell."""
    own_facts = {script: _facts(script) for script in project.scripts(naming=["Input", "KEY_", *_HARMS])}
    facts = {script.address: found for script, found in own_facts.items()}
    names = Names(project)
    for script in project.own_scripts():
        harms: dict[str, str] = {}
        for each in reversed(names.family(script.top)):
            harms |= own_facts[each.script].harms if each.script in own_facts else {}
        found = facts.get(script.address, ScriptFacts())
        facts[script.address] = ScriptFacts(found.reads_input, found.keys, harms)
    for script in project.scripts():
        facts[script.address] = replace(
            facts.get(script.address, ScriptFacts()),
            getters=dict(_getters_in(names, script.top, "")),
            has_statics=any(variable.is_static for variable in script.top.variables.values()),
        )
    for address in project.addresses(".tscn"):
        facts[address] = ScriptFacts(root_name=root_name_in(project.texts[address]))
    for address in project.addresses(".cs"):
        facts[address] = ScriptFacts(any(word in project.texts[address] for word in ("Input.", "InputEvent")))
    return {address: found for address, found in facts.items() if found != ScriptFacts()}


def _facts(script: Script) -> ScriptFacts:
    words = [part.name for part in script.expressions() if isinstance(part, Name | Member)]
    words += [parameter.type for function in script.functions for parameter in function.parameters]
    words += [word for start, end in script.unread for word in re.findall(r"\w+", script.source[start:end])]
    reads_input = any(word == "Input" or word.startswith("InputEvent") for word in words)
    keys = dict.fromkeys(found[1].capitalize() for found in map(_KEY.fullmatch, words) if found)
    return ScriptFacts(reads_input, tuple(keys), _harms_in(script))


def _getters_in(
    names: Names, owner: ScriptClass, name: str
) -> Iterator[tuple[str, dict[str, GetterNeeds | None]]]:
    if getters := getters_of(names, owner):
        yield name, getters
    for inner in owner.classes.values():
        yield from _getters_in(names, inner, f"{name}.{inner.name}".removeprefix("."))


def _harms_in(script: Script) -> dict[str, str]:
    words: dict[str, list[str]] = {}
    for statement in script.statements:
        named = [part.name for part in statement.expressions if isinstance(part, Name | Member)]
        words.setdefault(statement.function.outermost.name, []).extend(named)
        if statement.function.kind == "lambda":
            # The engine does not say which lambda a handler is, and only a link is never worth the risk.
            links = [word for word in named if _HARMS.get(word) == "opens_link"]
            words.setdefault(statement.function.name or ANY_LAMBDA, []).extend(links)
    for start, end in script.unread:
        unread = re.findall(r"\w+", script.source[start:end])
        if "func" in unread[:-1]:
            words[unread[unread.index("func") + 1]] = unread
    return {function: harm for function, named in words.items() if (harm := _worst(named))}


def _worst(words: Iterable[str]) -> str:
    named = set(words)
    return next((harm for word, harm in _HARMS.items() if word in named), "")
