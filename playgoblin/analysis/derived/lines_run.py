"""Which lines of the game's scripts ran in some run of a night, and never logged an error."""

import sys

from playgoblin.protocol.code import Code, OutlinedStatement
from playgoblin.protocol.events import CodeReached, Error
from playgoblin.protocol.run import Run
from playgoblin.protocol.traces import Frame


class LinesRun:
    """Gathers runs one at a time. Only those of one build say anything of each other's lines."""

    def __init__(self) -> None:
        self._blocks: dict[str, set[int]] = {}
        """By the hash of a build's sources."""
        self._failed: dict[str, set[int]] = {}
        """By script, the lines that lie on the stack of an error."""

    def add(self, run: Run) -> None:
        if run.code:
            reached = (block for event in run.of(CodeReached) for block in event.data.blocks)
            self._blocks.setdefault(run.code.sources, set()).update(reached)
        errors = [event.data for event in run.of(Error)]
        stacks = filter(None, map(Frame.parse, {frame for error in errors for frame in error.stack}))
        for frame in (*stacks, *(Frame("", error.file, error.line) for error in errors)):
            self._failed.setdefault(frame.file, set()).add(frame.line)

    def ran_without_error(self, code: Code, script: str, line: int) -> bool:
        """Whether the block of the statement on that line ran, and no error may have cut it short."""
        statements = [
            each for function in code.functions if function.script == script for each in function.statements
        ]
        first_line = max((each.line for each in statements if each.line <= line), default=0)
        blocks = {each.block for each in statements if each.line == first_line}
        if not blocks or not blocks <= self._blocks.get(code.sources, set()):
            return False
        lines = _lines_up_to(statements, blocks, line)
        return not any(failed in lines for failed in self._failed.get(script, ()))


def _lines_up_to(statements: list[OutlinedStatement], blocks: set[int], line: int) -> range:
    """From the start of the blocks to the end of the statement on that line, which may take several."""
    start = min(each.line for each in statements if each.block in blocks)
    following = min((each.line for each in statements if each.line > line), default=sys.maxsize)
    return range(start, following)
