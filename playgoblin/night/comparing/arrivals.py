"""Makes routes of runs, with the frames in which those came to the edits."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from playgoblin.night.comparing.builds import Builds
from playgoblin.night.comparing.route import Route
from playgoblin.protocol.code import Code
from playgoblin.protocol.events import CodeReached, SceneMet
from playgoblin.protocol.run import Run
from playgoblin.protocol.tape import to_frame

_Statement = tuple[str, str, str]
"""Its script, function and key, which outlast the numbers of lines and blocks."""


def route_of_tonight(run: Run) -> Route:
    first_ran = {block: to_frame(event.t) for event in run.of(CodeReached) for block in event.data.blocks}
    met = [(to_frame(event.t), event.detail) for event in run.of(SceneMet)]
    met += [(to_frame(visit.t), visit.scene) for visit in run.visits]
    met += [
        (first_ran[block], script) for block, (script, _, _) in _statements(run.code) if block in first_ran
    ]
    first_met = {file: frame for frame, file in sorted(met, reverse=True)}
    return replace(Route.of(run), first_ran=first_ran, first_met=first_met)


def route_of_an_earlier_night(run: Run, builds: Builds) -> Route:
    """Where that run came to an edit's old lines, the new build will come to the new ones."""
    route = route_of_tonight(run)
    ran = _as_in(builds.old.game.code, run.code, route.first_ran)
    first_ran = {
        block: min(frames)
        for edit in builds.edits.listed
        if (frames := [ran[old] for old in edit.old_blocks if old in ran])
        for block in edit.new_blocks
    }
    return replace(route, first_ran=first_ran)


def _as_in(code: Code | None, played: Code | None, first_ran: Mapping[int, int]) -> Mapping[int, int]:
    """Numbers the blocks as `code` does. One has run once each statement that both outlines have has run."""
    if code is None or played is None or not code.is_whole or code.sources == played.sources:
        return first_ran
    known, frames = set[_Statement](), defaultdict(list)
    for block, statement in _statements(played):
        known.add(statement)
        if block in first_ran:
            frames[statement].append(first_ran[block])
    by_block = defaultdict(list)
    for block, statement in _statements(code):
        if statement in known:
            by_block[block].append(frames[statement])
    return {block: max(map(min, each)) for block, each in by_block.items() if all(each)}


def _statements(code: Code | None) -> Iterator[tuple[int, _Statement]]:
    for function in code.functions if code else ():
        for statement in function.statements:
            yield statement.block, (function.script, function.name, statement.key)
