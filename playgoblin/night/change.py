"""What differs from an earlier build."""

from collections.abc import Iterable
from difflib import SequenceMatcher

from msgspec.structs import replace

from playgoblin.analysis.derived.met import LastNight
from playgoblin.engines import git
from playgoblin.engines.playable import Playable
from playgoblin.engines.target import GameTarget
from playgoblin.errors import GoblinError
from playgoblin.project.swept import Swept
from playgoblin.protocol.code import Code, OutlinedFunction, OutlinedStatement
from playgoblin.protocol.project import Change, Project
from playgoblin.protocol.secrets import scrub

LAST_NIGHT = "last-night"


def change_since(
    ref: str | None, target: GameTarget, game: Playable, swept: Swept, last: LastNight | None
) -> Change | None:
    """From a commit, or else from the last night's build, which needs no git."""
    project, code = swept.project, swept.code or game.code
    if ref in (None, LAST_NIGHT):
        if last is None and ref:
            raise GoblinError(f"--changed {LAST_NIGHT} needs a night's report, in --out or named by --since")
        return _from_last_night(game, project, code, last) if last else None
    if not (commit := git.revision(game.source, ref)):
        raise GoblinError(
            f"--changed names {ref}, which is no commit of {game.source}; is its history fetched?"
        )
    states = {
        target.address_of(name): state for name, state in git.changed_since(game.source, commit).items()
    }
    for home in set(swept.built_from.values()):
        states |= {
            name: state
            for name, state in git.changed_since(home, commit).items()
            if swept.built_from.get(name) == home
        }
    if not (states or swept.built_from or git.text_at(game.source, commit, "")):
        raise GoblinError(
            f"git ignores {game.source}, so it cannot tell what changed; "
            f"use --changed {LAST_NIGHT}, or build a browser game with source maps"
        )
    states = {name: state for name, state in states.items() if name in project.files or state == "D"}
    change = Change(ref, list(map(scrub, git.commits_between(game.source, commit, game.commit))))
    for name, state in sorted(states.items()):
        {"A": change.added, "D": change.removed}.get(state, change.changed).append(name)
    return _with_lines(change, target.functions_at(commit, change.changed), code)


def _from_last_night(game: Playable, project: Project, code: Code | None, last: LastNight) -> Change:
    old, new = last.project.files, project.files
    change = Change(
        "the last night",
        list(map(scrub, git.commits_between(game.source, last.project.commit, game.commit))),
        added=sorted(new.keys() - old.keys()),
        removed=sorted(old.keys() - new.keys()),
        changed=sorted(name for name in new.keys() & old.keys() if new[name] != old[name]),
    )
    old_functions = last.code.functions if last.code else ()
    if code and not code.is_whole:
        # The last night outlined only the scripts that it loaded, so another's new lines are not known.
        known = {*change.added, *(function.script for function in old_functions)}
        code = replace(code, functions=tuple(one for one in code.functions if one.script in known))
    return _with_lines(change, old_functions, code)


def _with_lines(change: Change, old: Iterable[OutlinedFunction], code: Code | None) -> Change:
    """Adds the statements that are new."""
    before, touched = _statements_by_function(old), {*change.added, *change.changed}
    for (script, name), statements in _statements_by_function(code.functions if code else ()).items():
        if script not in touched:
            continue
        old_keys = [statement.key for statement in before.get((script, name), ())]
        keys = [statement.key for statement in statements]
        for kind, _, _, first, end in SequenceMatcher(None, old_keys, keys, autojunk=False).get_opcodes():
            if kind != "equal":
                change.lines += [(script, new.line, new.block) for new in statements[first:end]]
    return change


def _statements_by_function(
    functions: Iterable[OutlinedFunction],
) -> dict[tuple[str, str], list[OutlinedStatement]]:
    """A script's functions of one name, such as its nameless ones, are taken as one."""
    grouped: dict[tuple[str, str], list[OutlinedStatement]] = {}
    for function in sorted(functions, key=_place_of):
        grouped.setdefault((function.script, function.name), []).extend(function.statements)
    return grouped


def _place_of(function: OutlinedFunction) -> tuple[str, int, str]:
    first = function.statements[0]
    return function.script, first.line, first.key
