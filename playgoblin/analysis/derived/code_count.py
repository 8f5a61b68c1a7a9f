"""Counts the blocks that a night ran, out of those that can run and out of all."""

from collections import Counter
from collections.abc import Collection

from msgspec import Struct

from playgoblin.protocol.code import Code
from playgoblin.protocol.code_map import CodeMap, Obstacle

_JUDGED_BY_THE_WHOLE_PROJECT: tuple[Obstacle, ...] = ("unused_script", "never_called", "overridden")


class CodeCount(Struct, frozen=True):
    met: int
    of: int
    """All blocks, with those that were not read."""
    can_run: int
    cannot_run: dict[Obstacle, int]
    not_read: int
    """An estimate of the blocks in the scripts that were not read."""


def set_apart(code: Code, code_map: CodeMap, ran: Collection[int]) -> dict[int, Obstacle]:
    """The blocks that cannot run, each with its reason.

    The runs know better than the files. Where a block ran that nothing seemed to lead to, there is a way
    into its script that the files do not show, so none of the script's functions is said to be uncalled.
    """
    claimed = {block: obstacle for obstacle, blocks in code_map.cannot_run.items() for block in blocks}
    scripts = {
        statement.block: function.script
        for function in (code.functions if claimed else ())
        for statement in function.statements
        if statement.block in claimed
    }
    misjudged = {script for block, script in scripts.items() if block in ran}
    return {
        block: claimed[block]
        for block, script in scripts.items()
        if block not in ran and not (script in misjudged and claimed[block] in _JUDGED_BY_THE_WHOLE_PROJECT)
    }


def count_code(code: Code, cannot_run: dict[int, Obstacle], ran: Collection[int]) -> CodeCount:
    by_reason = dict(Counter(sorted(cannot_run.values())))
    not_read = _blocks_not_read(code)
    in_all = code.blocks + not_read
    return CodeCount(len(ran), in_all, in_all - len(cannot_run), by_reason, not_read)


def _blocks_not_read(code: Code) -> int:
    """Where the outline gives no estimate, each such script counts as one of the usual size."""
    if not code.unknown:
        return 0
    usual = code.blocks // max(1, len({function.script for function in code.functions}))
    return max(len(code.unknown), code.unknown_blocks or usual * len(code.unknown))
