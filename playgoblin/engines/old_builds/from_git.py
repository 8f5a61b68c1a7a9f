"""A build's files as a commit has them: today's, with what git knows to have changed put back.

So the old build also has what git ignores and the game needs, and most of its files need not be fetched.
"""

import os
import shutil
import subprocess
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from tempfile import mkdtemp
from typing import NamedTuple

from playgoblin.engines import git
from playgoblin.engines.game_files import Files, is_lfs_pointer, own_files
from playgoblin.engines.target import GameTarget
from playgoblin.errors import NoOldBuildError

GIT_SECONDS = 300
MAX_LINKS = 200
"""Those of a commit may lead round in a circle."""
_ABSENT, _LINK, _SUBMODULE = "000000", "120000", "160000"
_INSTEAD = "Compare with a night that was played on this machine, or name both builds to `goblin ab`."


class _Old(NamedTuple):
    """What a commit has at a path that is different now."""

    mode: str
    object: str = ""


def files_at(target: GameTarget, commit: str, leave_out: Collection[Path], scratch: Path) -> Files:
    """Those that differ from today's are put in `scratch`."""
    check_is_in_git(target, commit)
    changes = _Changes(git.root_of(target.folder) or target.folder, commit, scratch)
    files, links = target.own_files(leave_out), [("", target.folder)]
    places = sorted({str(place) for name in files for place in (name, *PurePosixPath(name).parents[:-1])})
    links += [(name, path.resolve()) for name in places if (path := target.folder / name).is_symlink()]
    added: Files = {}
    undone: set[str] = set()
    for number, (prefix, real) in enumerate(links):
        if number > len(places) + MAX_LINKS or prefix in undone:
            continue
        wanted = {}
        for path, old in changes.within(real):
            name = PurePosixPath(prefix, path.relative_to(real)).as_posix()
            if any(map(path.is_relative_to, leave_out)) or (old.mode == _ABSENT and _is_hidden(name)):
                continue
            if name in files:
                added[name] = files.pop(name)
            if path.is_dir():
                files = {other: file for other, file in files.items() if not other.startswith(f"{name}/")}
            if path.is_symlink():
                undone.update(place for place, _ in links if PurePosixPath(place).is_relative_to(name))
            if old.mode == _LINK:
                aim = changes.aim_of(path)
                if not path.parent.is_relative_to(aim):
                    files |= _files_through(name, aim, leave_out)
                    links.append((f"{name}/", aim))
            elif old.mode != _ABSENT:
                wanted[name] = path
        files |= changes.fetched(wanted)
    # An engine makes such files as `hero.png.import` for itself, and they are not always committed.
    beside = {name: file for name, file in added.items() if _described_by(name) in files}
    return beside | files


def check_is_in_git(target: GameTarget, commit: str) -> None:
    """A build that git ignores would be the same on both sides, and seem not to have changed."""
    folder, entry = target.folder, target.entry
    if not _git(folder, "ls-tree", commit, "--", entry.relative_to(folder).as_posix()):
        raise NoOldBuildError(f"Commit {commit} has no {entry}, so git cannot give that build. {_INSTEAD}")
    built = b"\0".join(os.fsencode(file.relative_to(folder)) for file in target.needed_code())
    if ignored := _git(folder, "check-ignore", "-z", "--stdin", given=built, may_fail=True):
        name = os.fsdecode(ignored.partition(b"\0")[0])
        raise NoOldBuildError(f"Git ignores {folder / name}, so it cannot give it as it was. {_INSTEAD}")


class _Changes:
    """Those of a repository and its submodules. Git works on indexes of ours, and never on the user's."""

    def __init__(self, root: Path, commit: str, scratch: Path) -> None:
        self._root, self._commit, self._scratch = root, commit, scratch
        self._own = Path(mkdtemp(dir=scratch))
        self._submodules: list[_Changes] = []
        self._olds: dict[Path, _Old] = {}

    def within(self, place: Path) -> Iterator[tuple[Path, _Old]]:
        """Each path at or below that place that differs. What was added comes first."""
        for submodule in self._submodules_around(place):
            yield from submodule.within(place)
            return
        if not place.is_relative_to(self._root):
            return
        olds = self._read(place)
        self._olds |= olds
        for path, old in sorted(olds.items(), key=lambda change: change[1].mode != _ABSENT):
            if old.mode == _SUBMODULE:
                yield from self._submodule(path, old.object).within(path)
            else:
                yield path, old

    def aim_of(self, link: Path) -> Path:
        owner = self._owner_of(link)
        aim = os.fsdecode(_git(owner._root, "cat-file", "blob", owner._olds[link].object))
        return (link.parent / aim).resolve()

    def fetched(self, paths: dict[str, Path]) -> Files:
        """As a checkout would write them, with the user's line ends and Git LFS."""
        by_owner: dict[_Changes, dict[str, Path]] = {}
        for name, path in paths.items():
            by_owner.setdefault(self._owner_of(path), {})[name] = path
        return {name: file for owner, own in by_owner.items() for name, file in owner._check_out(own).items()}

    def _check_out(self, paths: dict[str, Path]) -> Files:
        index, out = self._own / "old-index", self._own / "files"
        inside = {name: path.relative_to(self._root).as_posix() for name, path in paths.items()}
        _git(self._root, "read-tree", self._commit, index=index)
        command = ("checkout-index", "--force", "-z", "--stdin", f"--prefix={out.as_posix()}/")
        _git(self._root, *command, given=b"\0".join(map(os.fsencode, inside.values())), index=index)
        for name, path in paths.items():
            if is_lfs_pointer(out / inside[name]) and not is_lfs_pointer(path):
                raise NoOldBuildError(
                    f"Git LFS has not fetched {path} as it was in {self._commit}. "
                    f"Run `git lfs fetch origin {self._commit}`."
                )
        return {name: out / path for name, path in inside.items()}

    def _read(self, place: Path) -> dict[Path, _Old]:
        index, spec = self._own / "index", place.relative_to(self._root).as_posix()
        with suppress(FileNotFoundError):
            users = os.fsdecode(_git(self._root, "rev-parse", "--git-path", "index").rstrip(b"\r\n"))
            shutil.copy2(self._root / users, index)
        others = _git(self._root, "ls-files", "-z", "--others", "--exclude-standard", "--", spec, index=index)
        # One that ends in a slash is a repository of its own, of which the commit knows nothing.
        names = (name for name in others.split(b"\0") if name and not name.endswith(b"/"))
        olds = {self._root / os.fsdecode(name): _Old(_ABSENT) for name in names}
        plainly = ("--raw", "-z", "--no-renames", "--no-abbrev", "--ignore-submodules=none")
        fields = _git(self._root, "diff", *plainly, self._commit, "--", spec, index=index).split(b"\0")
        for facts, name in zip(fields[::2], fields[1::2], strict=False):
            mode, _, old_object, *_ = facts.decode().removeprefix(":").split()
            olds[self._root / os.fsdecode(name)] = _Old(mode, old_object)
        return olds

    def _submodules_around(self, place: Path) -> Iterator["_Changes"]:
        """The one that a link leads into, if any."""
        inner = (folder for folder in reversed(place.parents) if self._root in folder.parents)
        for folder in (folder for folder in inner if (folder / ".git").exists()):
            spec = folder.relative_to(self._root).as_posix()
            mode, *facts = _git(self._root, "ls-tree", self._commit, "--", spec).split() or [b""]
            if mode.decode() == _SUBMODULE:
                yield self._submodule(folder, facts[1].decode())

    def _submodule(self, folder: Path, commit: str) -> "_Changes":
        if git.root_of(folder) != folder or not git.revision(folder, commit):
            raise NoOldBuildError(
                f"The old build needs commit {commit[:12]} of the submodule {folder}, which is not here. "
                "Fetch it there, or name both builds to `goblin ab`."
            )
        self._submodules.append(_Changes(folder, commit, self._scratch))
        return self._submodules[-1]

    def _owner_of(self, path: Path) -> "_Changes":
        inner = (each for each in reversed(self._submodules) if path.is_relative_to(each._root))
        return submodule._owner_of(path) if (submodule := next(inner, None)) else self


def _files_through(name: str, aim: Path, leave_out: Collection[Path]) -> Files:
    """Today's, where a link of the commit's led."""
    if aim.is_dir():
        return {f"{name}/{inner}": file for inner, file in own_files(aim, leave_out).items()}
    return {name: aim} if aim.is_file() else {}


def _is_hidden(name: str) -> bool:
    """Such files of the user's own do not make a build dirty either."""
    return name.startswith(".")


def _described_by(name: str) -> str:
    asset = name.rpartition(".")[0]
    return asset if PurePosixPath(asset).suffix else ""


def _git(
    folder: Path, *words: str, given: bytes = b"", index: Path | None = None, may_fail: bool = False
) -> bytes:
    settings = ("core.splitIndex=false", "core.fsmonitor=false", f"core.hooksPath={os.devnull}")
    command = ["git", *(word for each in settings for word in ("-c", each)), "-C", str(folder), *words]
    env = {**os.environ, "GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0"}
    env |= {"GIT_INDEX_FILE": str(index), "GIT_LITERAL_PATHSPECS": "1"} if index else {}
    try:
        done = subprocess.run(
            command, input=given, env=env, capture_output=True, timeout=GIT_SECONDS, check=False
        )
    except (OSError, subprocess.SubprocessError) as error:
        raise NoOldBuildError(f"Git could not give the old build: {error}") from None
    if done.returncode and not may_fail:
        said = done.stderr.decode("utf-8", "replace").strip().rpartition("\n")[2][:300]
        raise NoOldBuildError(f"Git could not give the old build: {said}. {_INSTEAD}")
    return done.stdout
