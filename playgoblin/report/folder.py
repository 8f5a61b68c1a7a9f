"""The --out folder: one command at a time, no file of the user's replaced, and a report changed whole."""

import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from playgoblin.analysis.findings.stored import (
    EARLIER_GROUND,
    FINDINGS,
    GAME,
    GENERATED,
    GROUND,
    PROOF,
    VERIFIED,
)
from playgoblin.errors import GoblinError
from playgoblin.protocol.files import COPIES
from playgoblin.protocol.replacing import patiently, put_in_place

PAGE_FILES = "report-files"
VARIABLES = f"{PAGE_FILES}/variables.json"
JUNIT = "junit.xml"
GLANCE = "check.jpg"
LOCK = ".playgoblin.lock"
WAIT_S = 3
"""For the lock: long enough for a command that is just ending."""
_BEING_WRITTEN, _WRITTEN = ".playgoblin-writing", ".playgoblin-written"
_WANTED, _KEPT = "wanted.txt", ".playgoblin-kept"
_MADE_BY_US = ".gdignore"
_HEAD_BYTES = 64 << 10
_GROUND = rb'\A\W*(\{\s*\}|\{\s*"(\\.|[^"\\])*":\s*\[\s*(\[\s*-?\d+,\s*-?\d+,\s*-?\d+\s*\]|\]))'
_SIGNS = {
    FINDINGS: rb'"schema":\s*\d+,\s*"(runs|unplayed)"|"original_fingerprints"|"covered_percent"',
    "report.html": rb"PlayGoblin</title>",
    "report.md": rb" of play in [\d,]+ runs?; ",
    JUNIT: rb'<testsuite name="playgoblin',
    GAME: rb'"from_report":|\A\W*"game":\s*"(https?://|[A-Za-z]:)',
    VERIFIED: rb'"report":\s*"[0-9a-f]{64}"',
    GROUND: _GROUND,
    EARLIER_GROUND: _GROUND,
    "compare.html": rb"PlayGoblin</title>",
    "compare.md": rb"(?m)^# (Pass: no slower|Fail: worse|Inconclusive: these|Not comparable)",
    "compare.json": rb'"verdict":\s*"\w+",\s*"scenarios"',
    GLANCE: rb"PlayGoblin",
}
"""What each of our files holds near its start, in every release."""
_SIGNS_OF_FOLDERS = {PROOF: COPIES, PAGE_FILES: "maps.js"}

REPORT_FILES = (
    FINDINGS,
    "report.html",
    "report.md",
    JUNIT,
    GAME,
    VERIFIED,
    GROUND,
    EARLIER_GROUND,
    GENERATED,
    PROOF,
    PAGE_FILES,
)
COMPARISON_FILES = ("compare.html", "compare.md", "compare.json", JUNIT, PROOF)


@contextmanager
def claimed(out: Path, names: Iterable[str] = ()) -> Iterator[None]:
    """Keeps other commands out for the block. It is an error if a file of one of these names is not ours."""
    with ExitStack() as stack:
        try:
            out.mkdir(parents=True, exist_ok=True)
            # In a Godot project, this keeps the editor from importing the report's pictures.
            if not any(out.iterdir()):
                (out / _MADE_BY_US).touch()
            stack.enter_context(FileLock(out / LOCK, timeout=WAIT_S))
            shutil.rmtree(out / _BEING_WRITTEN, ignore_errors=True)
            _move_into_place(out)
        except Timeout:
            raise GoblinError(
                f"another goblin command is using {out}; wait for it, or use another folder"
            ) from None
        except OSError as error:
            raise GoblinError(f"cannot write into {out}: {error.strerror}") from None
        if foreign := next((name for name in names if not _is_free_or_ours(out, name)), None):
            raise GoblinError(
                f"{out / foreign} was not made by PlayGoblin, and is in the way; choose another --out"
            )
        yield


@contextmanager
def replacing_files(out: Path) -> Iterator[Path]:
    """Yields a folder to write into, whose files then replace those of `out`.

    Until all are written, nothing changes. After that there is only renaming, which needs no room, and which
    the next command finishes after a kill.
    """
    fresh = out / _BEING_WRITTEN
    try:
        fresh.mkdir()
        (fresh / COPIES).touch()
        yield fresh
        patiently(Path.rename, fresh, out / _WRITTEN)
        _move_into_place(out)
    except OSError as error:
        raise GoblinError(
            f"cannot write into {out}: {error.strerror or error}. What it held is kept"
        ) from None
    finally:
        shutil.rmtree(fresh, ignore_errors=True)


def _move_into_place(out: Path) -> None:
    """Files are added before the pages that name them, and removed after.

    An old picture or tape that another program holds open stays. A page waits for the next command.
    """
    written, wanted = out / _WRITTEN, out / _WRITTEN / _WANTED
    if not written.is_dir():
        return
    files, held = [path.relative_to(written) for path in written.rglob("*") if path.is_file()], []
    for file in sorted(files, key=lambda file: (len(file.parts) == 1, file.name == FINDINGS)):
        if written / file not in (wanted, written / COPIES):
            (out / file).parent.mkdir(parents=True, exist_ok=True)
            if not put_in_place(written / file, out / file) and len(file.parts) == 1:
                held.append(str(out / file))
    if held:
        raise GoblinError(
            f"cannot replace {' or '.join(held)}: read-only, or open in another program. Nothing is lost: "
            "close it, and the next command on this folder puts the new one in place"
        )
    if wanted.is_file():
        _remove_unwanted(out, set(wanted.read_text(encoding="utf-8").split("\n")))
    shutil.rmtree(written, ignore_errors=True)


def keep_the_old(fresh_file: Path) -> None:
    """In place of writing that file: the one that the report's folder has already is not removed."""
    fresh_file.with_name(fresh_file.name + _KEPT).touch()


def keep_only_these(fresh: Path) -> None:
    """For a report: whatever else lies in its own folders will be removed."""
    names = []
    for path in list(fresh.rglob("*")):
        names.append(_name(path.with_suffix("") if path.suffix == _KEPT else path, fresh))
        if path.suffix == _KEPT:
            path.unlink()
    (fresh / _WANTED).write_text("\n".join(names), encoding="utf-8")


def _remove_unwanted(out: Path, wanted: set[str]) -> None:
    inside = [path for folder in _SIGNS_OF_FOLDERS for path in (out / folder).rglob("*")]
    for path in sorted([out / GENERATED, *inside], reverse=True):
        if _name(path, out) not in wanted and (path.exists() or path.is_symlink()):
            with suppress(OSError):  # It is held open, and goes with the next report.
                (Path.rmdir if path.is_dir() and not path.is_symlink() else Path.unlink)(path)


def _name(path: Path, folder: Path) -> str:
    return ascii(path.relative_to(folder).as_posix())


def _is_free_or_ours(out: Path, name: str) -> bool:
    path = out / name
    if path.is_symlink() or not path.exists():
        return not path.is_symlink()
    if name in _SIGNS_OF_FOLDERS:
        return path.is_dir() and ((path / _SIGNS_OF_FOLDERS[name]).exists() or not any(path.iterdir()))
    if not path.is_file():
        return False
    if name == GENERATED:
        return (out / FINDINGS).is_file()
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    return (
        not head or bool(re.search(_SIGNS[name], head)) or (name == GLANCE and (out / _MADE_BY_US).exists())
    )
