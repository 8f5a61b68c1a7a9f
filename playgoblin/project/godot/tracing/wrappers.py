"""Tells a function that only passes on its caller's complaint from one that has found a fault itself."""

import re
from collections.abc import Iterable

from playgoblin.project.godot.tracing.expressions import Step, Words, chains, is_text, text_of
from playgoblin.project.godot.tracing.origins import Stack, calls_of, is_local
from playgoblin.project.godot.tracing.scripts import Line

REPORTS = ("push_error", "assert")
"""The engine's own ways to log an error."""
_WORD = re.compile(r"(?<![%\\{\w])[^\W\d_]{2,}")


def count_wrappers(stack: Stack, message: str) -> int:
    """For an error that the top of the stack logged on purpose."""
    count, call = 0, next(chains(stack[0].words))[-1]
    while count + 1 < len(stack) and _passes_on(stack[count:], call, message):
        calls = calls_of(stack[count].function, stack[count + 1])
        if not calls:
            break
        count, call = count + 1, calls[0][-1]
    return count


def _passes_on(stack: Stack, call: Step, message: str) -> bool:
    line, arguments = stack[0], call.arguments or ()
    condition, said = (arguments[:1], arguments[1:]) if call.name == "assert" else ((), arguments)
    tested = _with_sources(line, [*condition, *(test.words for test in line.tests())])
    told, parameters = _with_sources(line, said), line.function.parameters.keys()
    if not parameters & {*told, *tested}:
        return False
    own = _words_said(told, message)
    if parameters & told:
        callers = (word for caller in stack[1:] for word in _with_sources(caller, [caller.words]))
        theirs = _words_said(callers, message) - own
        looked_at = parameters & told & tested
        if (
            not own
            or len(theirs) > (1 if looked_at else min(1, len(own) - 1))
            or (len(own) == 1 and not looked_at)
        ):
            return True
    return _only_checks(line, [*condition, *(test.words for test in line.tests())] or list(said))


def _only_checks(line: Line, conditions: list[Words]) -> bool:
    """As an assert helper does: it looks at nothing but what it is given, and does nothing else."""
    function = line.function
    looked_at = [chain for words in conditions for chain in chains(words, nested=True)]
    given = [chain for chain in looked_at if chain[0].name in function.parameters]
    if not given or any(len(own) > 1 or own[0].arguments is None for own in looked_at if own not in given):
        return False

    def is_work(other: Line) -> bool:
        if other.assigned:
            return not other.assigned.declares
        if other.words[0] == "return":
            return len(other.words) > 2
        is_its_branch = line.parent is not None and other.parent is line.parent
        return not (other is line or other.is_test or is_its_branch or other.words[0] == "breakpoint")

    return not any(map(is_work, function.lines)) and (
        line.words[0] == "assert" or bool(line.tests()) or not any(map(is_text, line.words))
    )


def _with_sources(line: Line, parts: Iterable[Words]) -> set[str]:
    """Their words, and those of the statements that made their local variables."""
    words = {word for part in parts for word in part}
    for earlier in reversed(line.function.lines[: line.index]):
        name = earlier.words[1 if earlier.words[0] == "var" else 0]
        if name in words and "=" in earlier.words and is_local(line, name):
            words.update(earlier.words)
    return words


def _words_said(words: Iterable[str], message: str) -> set[str]:
    """The words of the message that these texts spell."""
    spelt = {word for text in words if is_text(text) for word in _WORD.findall(text_of(text))}
    return spelt.intersection(_WORD.findall(message))
