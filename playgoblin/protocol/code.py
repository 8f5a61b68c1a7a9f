"""code.json: an outline of the game's scripts, by which a run's `code_reached` events are read.

A block is a row of statements that run together: it begins a function, a branch or a loop, or follows a
statement that may wait or leave. The outline holds no source, only a hash of each statement.
"""

import hashlib
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from playgoblin.protocol.files import CODE, read_own_json

NO_OPENER = -1

Use = Literal["input", "network", "gpu", "focus"]
Handling = Literal["floored", "signed", "overfilled", "spent", "saved"]
"""What code does with a number: keeps it from going below zero, expects it there or above its maximum,
pays with it, or writes it to a file."""
ANY_NAME = "*"


class OutlinedStatement(Struct, array_like=True, frozen=True, gc=False):
    line: int
    key: str
    """A hash of its text, without the statements inside it, comments and spacing."""
    block: int
    opener: int
    """The index of the statement that decides whether its block runs: a test, a wait or a way out."""


def key_of(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:8]


def key_of_handling(handling: Handling, name: str) -> str:
    return key_of(f"{handling} {name}")


class OutlinedFunction(Struct, omit_defaults=True, frozen=True):
    script: str
    name: str
    statements: tuple[OutlinedStatement, ...]
    uses: tuple[Use, ...] = ()
    actions: tuple[tuple[str, int], ...] = ()
    """Input actions, each with a block that runs when it is pressed."""
    handlings: tuple[str, ...] = ()
    """Each is a `key_of_handling`."""
    waits: tuple[int, ...] = ()
    """The indexes of the statements that wait."""


class Code(Struct, frozen=True):
    blocks: int
    functions: tuple[OutlinedFunction, ...]
    unknown: tuple[str, ...]
    """The scripts that could not be read, or not whole."""
    sources: str
    """A hash of the project's scripts, scenes, resources and settings."""
    is_whole: bool = True
    """False where it has only the scripts that one run loaded. A block's number is then a hash."""
    unknown_blocks: int = 0
    """An estimate of those in what could not be read, where one was made."""

    def scripts_that_use(self, use: Use) -> set[str]:
        return {function.script for function in self.functions if use in function.uses}

    def joined(self, more: Iterable[OutlinedFunction], more_unknown: Iterable[str]) -> "Code":
        functions = sorted(
            {*self.functions, *more},
            key=lambda function: (function.script, function.statements[0].line, function.statements[0].block),
        )
        blocks = {statement.block for function in functions for statement in function.statements}
        unknown = tuple(sorted({*self.unknown, *more_unknown}))
        return replace(self, blocks=len(blocks), functions=tuple(functions), unknown=unknown)


def read_code(folder: Path) -> Code | None:
    """None where the run has no outline that can be used."""
    text = read_own_json(folder, CODE, msgspec.Raw)
    return None if text is None else _decoded(bytes(text))


@lru_cache(1)
def _decoded(text: bytes) -> Code | None:
    """Each run of a night carries the same outline."""
    try:
        code = msgspec.json.decode(text, type=Code)
    except (RecursionError, msgspec.DecodeError):
        return None
    is_sound = all(
        function.statements
        and all(NO_OPENER <= each.opener < at for at, each in enumerate(function.statements))
        for function in code.functions
    )
    return code if is_sound else None
