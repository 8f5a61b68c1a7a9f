"""Reads the words of one GDScript statement: what it names, calls and assigns."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from playgoblin.project.godot.gdscript import COMMENT_OR_STRING

Words = tuple[str, ...]
ANY = "*"
"""A key or an index that is only known at run time."""

_WORD = re.compile(rf"{COMMENT_OR_STRING}|\w+|[^\s\\]")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_KEYWORDS = frozenset(
    re.findall(
        r"\w+", "if elif else while for in match not and or await return null true false var const func"
    )
)
_TAKES_AN_ITEM = ("get", "front", "back", "pick_random", "pop_front", "pop_back", "pop_at")
_ADDS_AN_ITEM = ("append", "push_back", "push_front", "insert", "append_array", "assign", "merge")
_SAME_ITEMS = ("values", "duplicate", "filter", "slice")


class Step(NamedTuple):
    name: str
    arguments: tuple[Words, ...] | None = None
    """Those of a call."""
    is_index: bool = False


Chain = tuple[Step, ...]
"""Such as `foes[kind].sprite.play("run")`."""


class Assignment(NamedTuple):
    target: Chain
    value: Words
    declares: bool = False
    type: str = ""


def words_of(text: str) -> Words:
    return tuple(word[0] for word in _WORD.finditer(text) if not word[0].startswith("#"))


def is_text(word: str) -> bool:
    return word[0] in "\"'"


def text_of(word: str) -> str:
    return word.strip("\"'")


def arguments_at(words: Words, opening: int) -> tuple[tuple[Words, ...], int]:
    """What lies between the commas of a bracket, and the index after it. A lambda leaves it open."""
    depth, start, found = 0, opening + 1, []
    for index in range(opening, len(words)):
        depth += (words[index] in _CLOSERS) - (words[index] in _CLOSERS.values())
        if depth == 0 or (depth == 1 and words[index] == ","):
            found.append(words[start:index])
            start = index + 1
        if depth == 0:
            return tuple(filter(None, found)), start
    return tuple(filter(None, (*found, words[start:]))), len(words)


def chains(words: Words, *, nested: bool = False) -> Iterator[Chain]:
    """With `nested`, those in arguments too."""
    index = 0
    while index < len(words):
        word, before = words[index], words[index - 1] if index else ""
        if word == "$" or (word == "%" and before in ("", "=", "(", ",", *_KEYWORDS)):
            index += 2
            while words[index : index + 1] == ("/",):
                index += 2
            chain, index = _rest(words, index, Step("get_node", ()))
        elif word.isidentifier() and word not in _KEYWORDS and before not in ("as", "is"):
            # After a dot, it goes on from a text or a bracket, whose value is not known.
            root = (Step("?", ()),) if before == "." else ()
            chain, index = _rest(words, index + 1, *root, Step(word))
        else:
            index += 1
            continue
        yield chain
        for step in chain if nested else ():
            for argument in step.arguments or ():
                yield from chains(argument, nested=True)


def _rest(words: Words, index: int, *first: Step) -> tuple[Chain, int]:
    steps = list(first)
    while index < len(words):
        if words[index] == "." and index + 1 < len(words):
            steps.append(Step(words[index + 1]))
            index += 2
        elif words[index] == "(":
            arguments, index = arguments_at(words, index)
            steps[-1] = Step(steps[-1].name, arguments)
        elif words[index] == "[":
            arguments, index = arguments_at(words, index)
            steps.append(Step(_key(arguments), is_index=True))
        else:
            break
    return tuple(steps[1:] if len(steps) > 1 and steps[0].name == "self" else steps), index


def _key(arguments: tuple[Words, ...]) -> str:
    first = arguments[0] if arguments else ()
    return text_of(first[0]) if len(first) == 1 and is_text(first[0]) else ANY


def as_items(chain: Chain) -> Chain:
    """With the calls that only take from a collection written as an index."""
    steps = list(chain[:1])
    for step in chain[1:]:
        if step.arguments is None or step.name not in (*_TAKES_AN_ITEM, *_SAME_ITEMS):
            steps.append(step)
        elif step.name in _TAKES_AN_ITEM:
            steps.append(Step(_key(step.arguments), is_index=True))
    return tuple(steps)


def assignment(words: Words) -> Assignment | None:
    if len(words) > 1 and words[0] in ("var", "const", "for"):
        sign = "in" if words[0] == "for" else "="
        value = words[words.index(sign) + 1 :] if sign in words else ()
        if words[0] == "for":
            value = (*value[:-1], "[", "_", "]")
        type_name = words[3] if words[2:3] == (":",) and len(words) > 3 else ""
        return Assignment((Step(words[1]),), value, True, type_name)
    if not words or not words[0].isidentifier() or words[0] in _KEYWORDS:
        return None
    target, end = _rest(words, 1, Step(words[0]))
    if words[end : end + 1] == ("=",):
        return Assignment(target, words[end + 1 :])
    if len(target) > 1 and target[-1].name in _ADDS_AN_ITEM and target[-1].arguments:
        return Assignment((*target[:-1], Step(ANY, is_index=True)), target[-1].arguments[-1])
    return None
