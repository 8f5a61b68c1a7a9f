"""The code that ran, as an LCOV tracefile. A count is of the runs that met a line."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from playgoblin.analysis.derived.words import printable
from playgoblin.protocol.code import Code

LCOV = "lcov.info"


def lcov_lines(code: Code, ran: Counter[int]) -> Iterator[str]:
    for script, grouped in groupby(code.functions, lambda function: function.script):
        if "::" in script:  # It is built into a scene, so its lines are not those of a file.
            continue
        lines: dict[int, int] = {}
        functions: dict[str, tuple[int, int]] = {}
        for function in grouped:
            first, name = function.statements[0], printable(function.name)
            functions[f"{name}@{first.line}" if name in functions else name] = first.line, ran[first.block]
            for statement in function.statements:
                lines.setdefault(statement.line, ran[statement.block])
        yield f"SF:{printable(script.removeprefix('res://'))}"
        yield from (f"FN:{line},{name}" for name, (line, _) in functions.items())
        yield from (f"FNDA:{runs},{name}" for name, (_, runs) in functions.items())
        yield f"FNF:{len(functions)}"
        yield f"FNH:{sum(runs > 0 for _, runs in functions.values())}"
        yield from (f"DA:{line},{runs}" for line, runs in sorted(lines.items()))
        yield f"LF:{len(lines)}"
        yield f"LH:{sum(runs > 0 for runs in lines.values())}"
        yield "end_of_record"
