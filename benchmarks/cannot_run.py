"""Holds what is said to be unable to run against what a night ran. It fails if any such block ran.

Each game plays a default night in a folder of its name under --work, unless runs are there already. Those
may be of an earlier version: blocks are matched by their script, function, line and text.
"""

import argparse
from collections import Counter
from pathlib import Path

from benchmarks.nights import play_night
from playgoblin.project.godot.files import is_games_own
from playgoblin.project.godot.levels import find_levels
from playgoblin.project.godot.model import GodotProject
from playgoblin.project.godot.outline import outline_of
from playgoblin.project.godot.reach.reachability import Reachability
from playgoblin.protocol.code import Code
from playgoblin.protocol.events import CodeReached
from playgoblin.protocol.files import EVENTS, RUNS
from playgoblin.protocol.reader import read_run

StatementKey = tuple[str, str, int, str]


def blocks_by_key(code: Code) -> dict[StatementKey, int]:
    """The first statement of each block. Two that share a line and a text cannot be told apart, and go."""
    keys: dict[int, StatementKey] = {}
    for function in code.functions:
        for statement in function.statements:
            keys.setdefault(statement.block, (function.script, function.name, statement.line, statement.key))
    times = Counter(keys.values())
    return {key: block for block, key in keys.items() if times[key] == 1}


def keys_run(night: Path) -> set[StatementKey]:
    ran: set[StatementKey] = set()
    for events in (night / RUNS).glob(f"*/{EVENTS}"):
        if (run := read_run(events.parent)).code:
            blocks = {block for event in run.of(CodeReached) for block in event.data.blocks}
            ran.update(key for key, block in blocks_by_key(run.code).items() if block in blocks)
    return ran


def refuted_claims(night: Path) -> set[StatementKey]:
    """The blocks that ran, though the night's own sweep set them apart. It has also asked the engine."""
    claimed: set[StatementKey] = set()
    for events in (night / RUNS).glob(f"*/{EVENTS}"):
        run = read_run(events.parent)
        if run.code and run.project and run.project.code_map:
            apart = {block for blocks in run.project.code_map.cannot_run.values() for block in blocks}
            claimed.update(key for key, block in blocks_by_key(run.code).items() if block in apart)
    return claimed & keys_run(night)


def judge(game: Path, night: Path) -> bool:
    """Prints the game's figures, and says whether no block that cannot run ran."""
    project = GodotProject.read(game)
    code, firsts = outline_of(project, "")
    reachability = Reachability(project, (level.scene for level in find_levels(project, code)))
    obstacles = [reachability.obstacle(first) for first in firsts]
    blocks = blocks_by_key(code)
    ran = sorted(keys_run(night).intersection(blocks))
    scripts = sum(map(is_games_own, [*project.script_sources, *project.addresses(".cs")]))
    apart = ", ".join(f"{count} {why}" for why, count in Counter(filter(None, obstacles)).most_common())
    print(
        f"{game.name}: {scripts - len(code.unknown)} of {scripts} scripts counted; "
        f"{len(ran)} of {code.blocks} blocks ran; set apart: {apart or 'none'}"
    )
    for script in code.unknown:
        print(f"  not counted: {script}")
    wrong = [(key, why) for key in ran if (why := obstacles[blocks[key]])]
    refuted = [(key, "set apart that night") for key in sorted(refuted_claims(night))]
    for (script, function, line, _), reason in [*wrong, *refuted]:
        print(f"  RAN, though {reason}: {script}:{line} in {function}")
    return not (wrong or refuted)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="+", type=Path)
    parser.add_argument("--work", type=Path, required=True)
    arguments, results = parser.parse_args(), []
    for game in arguments.games:
        night = arguments.work / game.resolve().name
        if not (night / RUNS).is_dir():
            play_night(game, night, "--headless", "--proof-minutes", 0)
        results.append(judge(game.resolve(), night))
    raise SystemExit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
