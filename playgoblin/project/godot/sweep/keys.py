"""The dictionary keys that scripts name, and those that only one side of the project knows."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from playgoblin.project.godot.scripts import Script, Statement
from playgoblin.project.godot.sweep.code import SweptCode
from playgoblin.project.godot.sweep.values import Located
from playgoblin.project.godot.syntax import (
    Call,
    DictionaryLiteral,
    Expression,
    Index,
    Member,
    Name,
    StringLiteral,
)
from playgoblin.project.swept import Broken
from playgoblin.protocol.events import BrokenReference
from playgoblin.protocol.project import Keys

KeyAccess = Literal["writes", "asks", "requires"]
"""To ask for a key allows for its absence, and to require it does not."""

KEY_LENGTHS = range(2, 41)
"""In letters. A shorter or longer text is seldom a name."""

_TAKE_A_KEY: dict[str, tuple[int, KeyAccess]] = {
    **dict.fromkeys(("get", "has", "get_meta", "has_meta"), (0, "asks")),
    "get_value": (1, "asks"),
    "set_value": (1, "writes"),
    "set_meta": (0, "writes"),
}
"""The methods of dictionaries, objects and config files, with the position of the key."""
_WORD = re.compile(r"\b[^\W\d]\w+")


class KeyUse(NamedTuple):
    name: str
    access: KeyAccess
    at: Located


def keys_by_function(scripts: Iterable[Script]) -> dict[str, list[str]]:
    """In the order of the source, under script:function."""
    keys: dict[str, list[str]] = {}
    for script in scripts:
        for use in _key_uses(script):
            function = use.at.statement.function.outermost
            name = function.name if function.kind == "method" else ""
            keys.setdefault(f"{script.address}:{name}", []).append(use.name)
    return keys


def lone_keys(code: SweptCode) -> tuple[Keys, list[Broken]]:
    """With each use of a key that is only read, or only written. Most are sound: the engine's, say."""
    uses = [use for script in code.scripts for use in _key_uses(script)]
    on_one_side = Counter((use.name, use.access == "writes") for use in uses)
    everywhere = _count_names(code)
    lone = [use for use in uses if on_one_side[use.name, use.access == "writes"] >= everywhere[use.name]]
    names = {use.name for use in lone}
    optional = {use.name for use in lone if use.access != "requires"}
    keys = Keys(keys_by_function(code.scripts), sorted(names), sorted(names - optional))
    return keys, [(use.name, _as_broken(code, use)) for use in lone]


def _as_broken(code: SweptCode, use: KeyUse) -> BrokenReference:
    file, doubt = use.at.statement.script.file, code.doubt_at(use.at)
    return BrokenReference(
        "key_written" if use.access == "writes" else "key_read", file, use.at.line, "", doubt
    )


def _count_names(code: SweptCode) -> Counter[str]:
    """How often each stands in the game's code, or as a word in its texts and in any other file."""
    own_scripts = {script.address for script in code.scripts}
    texts = [text for name, text in code.model.texts.items() if name not in own_scripts]
    counts: Counter[str] = Counter()
    for script in code.scripts:
        counts.update(name for each in script.classes for name in (*each.variables, *each.functions))
        texts += (script.source[start:end] for start, end in script.unread)
        for expression in script.expressions():
            if isinstance(expression, Name | Member):
                counts[expression.name] += 1
            elif isinstance(expression, StringLiteral):
                texts.append(expression.value)
    return counts + Counter(word for text in texts for word in _WORD.findall(text))


def _key_uses(script: Script) -> list[KeyUse]:
    uses = (
        KeyUse(key.value, access, Located(key, statement))
        for statement in script.statements
        for key, access in _keys_in(statement)
        if isinstance(key, StringLiteral) and key.value.isidentifier() and len(key.value) in KEY_LENGTHS
    )
    return sorted(uses, key=lambda use: use.at.expression.start)


def _keys_in(statement: Statement) -> Iterator[tuple[Expression, KeyAccess]]:
    for expression in statement.expressions:
        match expression:
            case Index(keys=(key,)):
                is_assigned = expression is statement.target and statement.operator == "="
                yield key, "writes" if is_assigned else "requires"
            case DictionaryLiteral(pairs=pairs):
                yield from ((key, "writes") for key, _ in pairs)
            case Call(name=name, owner=Expression(), arguments=arguments) if name in _TAKE_A_KEY:
                position, access = _TAKE_A_KEY[name]
                yield from ((key, access) for key in arguments[position : position + 1])
