"""Passes over the edits that Godot does not compile. A page's edits keep its syntax by themselves."""

import re
import subprocess
from collections.abc import Iterable, Iterator
from functools import partial

from benchmarks.clones import Clone
from benchmarks.editing.change import AnyChange, Change
from benchmarks.journal import Journal, Result
from playgoblin.engines.box.home import throwaway_home
from playgoblin.engines.box.isolation import can_isolate, isolated
from playgoblin.engines.targets import find_target
from playgoblin.project.godot.files import PROJECT_FILE

PATIENCE_S = 600
_LOADER = """extends SceneTree

func _initialize() -> void:
    for file: String in OS.get_cmdline_user_args():
        load(file)
    quit()
"""


def that_compile(
    clone: Clone, changes: Iterable[AnyChange], seed: int, journal: Journal
) -> Iterator[tuple[Clone, str, AnyChange]]:
    """Each with the name of its trial."""
    # In a clone of its own, so that `--changed` finds nothing imported.
    bare = Clone(str(clone.game), clone.home.parent, (), "bare")
    for number, change in enumerate(changes, 1):
        trial = f"{clone.name}-{seed}-{number}"
        if (
            not (clone.game / PROJECT_FILE).is_file()
            or not journal.result_of(f"{trial} compiled", partial(_new_errors, bare, change))["errors"]
        ):
            yield clone, trial, change


def _new_errors(bare: Clone, change: Change) -> Result:
    if not (bare.check_out() / ".godot").is_dir():
        _errors_of(bare, "--import")
    (loader := bare.home / "loader.gd").write_text(_LOADER)
    words = ("--script", str(loader), "--", *change.files)
    change.apply(bare.check_out())
    if errors := _errors_of(bare, *words):
        bare.check_out()
        errors -= _errors_of(bare, *words)
    return {"what": change.what, "errors": sorted(errors)}


def _errors_of(bare: Clone, *words: str) -> set[str]:
    command = [find_target(bare.folder, None).program, "--headless", "--path", str(bare.folder), *words]
    done = subprocess.run(
        isolated(command) if can_isolate() else command,
        env=throwaway_home(bare.home / "home"),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=PATIENCE_S,
        check=False,
    )
    return set(re.findall(r"(?:Parse|Compile) Error: .*", done.stderr))
