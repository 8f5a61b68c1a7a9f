"""What differs from an earlier build."""

from collections.abc import Iterable
from difflib import SequenceMatcher

from playgoblin.analysis.derived.met import LastNight
from playgoblin.engines import git
from playgoblin.engines.playable import Playable
from playgoblin.engines.target import GameTarget
from playgoblin.errors import GoblinError
from playgoblin.protocol.code import Code, OutlinedFunction
from playgoblin.protocol.project import Change, Project
from playgoblin.protocol.secrets import scrub

LAST_NIGHT = "last-night"


def change_since(
    ref: str | None, target: GameTarget, game: Playable, project: Project, last: LastNight | None
) -> Change | None:
    """From a commit, or else from the last night's build, which needs no git."""
    if ref in (None, LAST_NIGHT):
        if last is None and ref:
            raise GoblinError(f"--changed {LAST_NIGHT} needs a night's report, in --out or named by --since")
        return _from_last_night(game, project, last) if last else None
    if not (commit := git.revision(game.source, ref)):
        raise GoblinError(
            f"--changed names {ref}, which is no commit of {game.source}; is its history fetched?"
        )
    states = {
        target.address_of(name): state for name, state in git.changed_since(game.source, commit).items()
    }
    states = {name: state for name, state in states.items() if name in project.files or state == "D"}
    change = Change(ref, list(map(scrub, git.commits_between(game.source, commit, game.commit))))
    for name, state in sorted(states.items()):
        {"A": change.added, "D": change.removed}.get(state, change.changed).append(name)
    return _with_lines(change, target.functions_at(commit, change.changed), game.code)


def _from_last_night(game: Playable, project: Project, last: LastNight) -> Change:
    old, new = last.project.files, project.files
    change = Change(
        "the last night",
        list(map(scrub, git.commits_between(game.source, last.project.commit, game.commit))),
        added=sorted(new.keys() - old.keys()),
        removed=sorted(old.keys() - new.keys()),
        changed=sorted(name for name in new.keys() & old.keys() if new[name] != old[name]),
    )
    return _with_lines(change, last.code.functions if last.code else (), game.code)


def _with_lines(change: Change, old: Iterable[OutlinedFunction], code: Code | None) -> Change:
    """Adds the statements that are new."""
    before = {(function.script, function.name): function.statements for function in old}
    touched = {*change.added, *change.changed}
    for function in code.functions if code else ():
        if function.script not in touched:
            continue
        old_keys = [statement.key for statement in before.get((function.script, function.name), ())]
        keys = [statement.key for statement in function.statements]
        for kind, _, _, first, end in SequenceMatcher(None, old_keys, keys, autojunk=False).get_opcodes():
            if kind != "equal":
                new = function.statements[first:end]
                change.lines += [(function.script, statement.line, statement.block) for statement in new]
    return change
