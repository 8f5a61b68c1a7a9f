"""Keeps with each run what only the game's files can say, while they are still those that were played."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from playgoblin.analysis.findings.stored import FINDINGS
from playgoblin.engines.targets import Target
from playgoblin.engines.web.game import is_address
from playgoblin.errors import GoblinError
from playgoblin.night.excerpting import keep_excerpts
from playgoblin.night.script_wrappers import wrappers_in
from playgoblin.project.godot.tracing import Tracing
from playgoblin.protocol.build import write_build
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.traces import write_traces

_CODE = (".dll", ".so", ".dylib", ".exe", ".wasm", ".js", ".mjs", ".html", ".cs", ".cpp", ".h")
_NOT_THE_BUILD = ("node_modules", "Intermediate", "Saved", "DerivedDataCache")


def annotate(target: Target, folders: Sequence[Path]) -> None:
    is_gdscript = target.engine == "godot" and not target.is_pack
    has_scripts = is_gdscript or (target.engine == "web" and not is_address(target.address))
    tracing = Tracing(target.folder)
    for folder in folders if has_scripts else ():
        with suppress(GoblinError):
            run = read_run(folder)
            if traces := wrappers_in(target.folder, run) | (tracing.of(run) if is_gdscript else {}):
                write_traces(folder, traces)
    keep_excerpts(target.folder, folders)  # After the traces, which may move an error to a caller.


def name_build(target: Target, folders: Sequence[Path], out: Path) -> None:
    """A Godot project needs none, since its sweep has a hash of every file."""
    if is_address(target.address) or (target.engine == "godot" and not target.is_pack):
        return
    whole, program = hashlib.sha256(), Path(target.address)
    # A program of an unknown kind may lie anywhere, among files that are not its own.
    has_folder = target.engine in ("unity", "unreal", "web")
    for path in [program, *(_code_files(target.folder, out.resolve()) if has_folder else ())]:
        with suppress(OSError), path.open("rb") as file:
            whole.update(hashlib.file_digest(file, "sha256").digest())
    for folder in folders:
        write_build(folder, whole.hexdigest()[:16])


def _code_files(home: Path, out: Path) -> list[Path]:
    found: list[Path] = []
    for folder, folders, names in os.walk(home):
        is_a_report = FINDINGS in names or Path(folder).resolve() == out
        own = (name for name in folders if not name.startswith(".") and name not in _NOT_THE_BUILD)
        folders[:] = [] if is_a_report else list(own)
        found += [] if is_a_report else [Path(folder, name) for name in names if name.endswith(_CODE)]
    return sorted(filter(Path.is_file, found))
