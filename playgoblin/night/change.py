"""What differs from an earlier build, and which starts lead through it."""

from collections.abc import Iterable
from difflib import SequenceMatcher

from playgoblin.analysis.derived.features import Feature
from playgoblin.analysis.derived.met import LastNight
from playgoblin.engines import git
from playgoblin.engines.playable import Playable
from playgoblin.engines.target import Target
from playgoblin.errors import GoblinError
from playgoblin.night.archive import Archive
from playgoblin.protocol.code import Code, Function
from playgoblin.protocol.project import Change, Project
from playgoblin.protocol.secrets import scrub
from playgoblin.protocol.start import Start

LAST_NIGHT = "last-night"


def change_since(
    ref: str | None, target: Target, game: Playable, project: Project, last: LastNight | None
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


def _with_lines(change: Change, old: Iterable[Function], code: Code | None) -> Change:
    before, touched = {(own.script, own.name): own for own in old}, {*change.added, *change.changed}
    for function in (own for own in (code.functions if code else ()) if own.script in touched):
        was = before.get((function.script, function.name))
        keys = [[own.key for own in side.statements] if side else [] for side in (was, function)]
        for kind, _, _, first, end in SequenceMatcher(None, keys[0], keys[1], autojunk=False).get_opcodes():
            new = function.statements[first:end] if kind != "equal" else ()
            change.lines += [(function.script, own.line, own.block) for own in new]
    return change


def ways_through(change: Change, project: Project, code: Code | None, archive: Archive) -> list[Start]:
    """The fewest stored tapes that pass through the changed functions, scripts and scenes."""
    blocks, touched = {block for _, _, block in change.lines}, {*change.added, *change.changed}
    functions = code.functions if code else ()
    edited = {
        (own.script, own.name) for own in functions if any(line.block in blocks for line in own.statements)
    }
    scripts = (touched - {script for script, _ in edited}).union(
        *(scene.scripts for scene in project.scenes if scene.path in touched)
    )
    wanted = edited | {(own.script, own.name) for own in functions if own.script in scripts}
    passes: dict[Start, set[Feature]] = {}
    for feature, way in sorted(archive.ways.items()):
        if feature.name in touched or (feature.kind == "code" and (feature.file, feature.name) in wanted):
            passes.setdefault(way.start, set()).add(feature)
    starts = []
    while passes:
        starts.append(best := max(passes, key=lambda own: (len(passes[own]), -(own.tape_frames or 0))))
        # A longer cut of the same tape passes through all that a shorter one does.
        passes = {
            own: names
            for own, names in passes.items()
            if own.tape != best.tape or (own.tape_frames or 0) > (best.tape_frames or 0)
        }
    return starts
