"""What git knows of a game's folder. Without git, each answer is empty."""

import re
import subprocess
from collections.abc import Collection
from pathlib import Path

DIRTY = "-dirty"
MAX_SUBJECT_CHARACTERS = 120
MAX_COMMITS = 30


def commit_of(folder: Path, leave_out: Collection[Path] = ()) -> str:
    """With -dirty added if files of the folder differ from it. Our own folders do not count."""
    if not (commit := revision(folder, "HEAD")):
        return ""
    others = (folder / name for name in _untracked(folder) if not name.startswith((".", "playgoblin-")))
    has_more = any(not any(map(path.is_relative_to, leave_out)) for path in others)
    is_dirty = has_more or _git(folder, "diff", "--name-only", "HEAD", "--", ".")
    return commit + DIRTY if is_dirty else commit


def revision(folder: Path, name: str) -> str:
    return _git(
        folder, "rev-parse", "--verify", "--short=12", "--end-of-options", f"{name}^{{commit}}"
    ).strip()


def commits_between(folder: Path, old: str, new: str) -> list[str]:
    """The latest first. Where the history is not there, as in a shallow clone, only the range is named."""
    first, last = (name.removesuffix(DIRTY) for name in (old, new))
    if not (first.isalnum() and last):
        return []
    logged = _git(
        folder, "log", f"--max-count={MAX_COMMITS}", "--format=%h %s", f"{first}..{last}", "--", "."
    )
    commits = [line[:MAX_SUBJECT_CHARACTERS] for line in logged.splitlines()]
    if not commits and not revision(folder, first):
        commits = [f"{first}..{last}"]
    return ["Changes that are not committed", *commits] if new.endswith(DIRTY) else commits


def changed_since(folder: Path, commit: str) -> dict[str, str]:
    """A, D or M, by path inside the folder."""
    fields = _git(folder, "diff", "-z", "--name-status", "--no-renames", "--relative", commit, "--").split(
        "\0"
    )
    return dict.fromkeys(_untracked(folder), "A") | dict(zip(fields[1::2], fields[::2], strict=False))


def text_at(folder: Path, commit: str, path: str) -> str:
    return _git(folder, "show", f"{commit}:./{path}").removeprefix("\ufeff")


def root_of(folder: Path) -> Path | None:
    found = _git(folder, "rev-parse", "--show-toplevel").rstrip("\r\n")
    return Path(found).resolve() if found else None


def origin_of(folder: Path) -> str:
    return _git(folder, "remote", "get-url", "origin").strip()


def pushed_commit(folder: Path) -> str:
    """The whole name of HEAD, if origin is known to have it and no file differs from it."""
    is_pushed = _git(folder, "for-each-ref", "--contains", "HEAD", "refs/remotes/origin")
    if not is_pushed or _git(folder, "status", "--porcelain"):
        return ""
    return _git(folder, "rev-parse", "HEAD").strip()


def committed_place(file: Path) -> tuple[str, str, str]:
    """Its path in the repository and the commit, if it is as committed; and the remote, as owner/name."""
    folder, name = file.parent, f":(literal){file.name}"
    remote = re.search(r"([\w.-]+/[\w.-]+?)(\.git)?/?$", origin_of(folder))
    path = _git(folder, "ls-files", "-z", "--full-name", "--", name).rstrip("\0")
    is_committed = path and not _git(folder, "status", "--porcelain", "--", name)
    commit = _git(folder, "rev-parse", "HEAD").strip() if is_committed else ""
    return path if commit else "", commit, remote[1] if remote else ""


def _untracked(folder: Path) -> list[str]:
    return _git(folder, "ls-files", "-z", "--others", "--exclude-standard").split("\0")[:-1]


def _git(folder: Path, *words: str) -> str:
    command = ["git", "--no-optional-locks", "-C", str(folder), *words]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=60, check=True)
    except (OSError, subprocess.SubprocessError):
        return ""
    return done.stdout.decode("utf-8", "replace")
