"""Keeps the builds that nights have played and git does not have. They share the files that are the same."""

import hashlib
import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
from filelock import FileLock

from playgoblin.engines.cache import LEAST_FREE_BYTES, cache_folder
from playgoblin.engines.game_files import Files, copy_file
from playgoblin.engines.listing import settled_stamp
from playgoblin.protocol.files import write_whole

MAX_OF_A_GAME, MAX_BUILDS, MAX_BYTES = 4, 24, 5 << 30
MAX_RUNS = 200
"""The latest, by which reports find a build."""
WAIT_SECONDS = 120


class _File(NamedTuple):
    digest: str
    """Empty for a folder with nothing in it."""
    size: int
    stamp: str
    """The original's. While it holds, that need not be read again."""


class _Build(msgspec.Struct):
    """Its file's time says when it was last used."""

    game: str
    files: dict[str, _File]
    runs: list[str] = []


def keep_build(game: str, files: Files) -> str:
    """Returns its name, or nothing where there is no room. Trouble with the cache ends no night."""
    with suppress(OSError, NotImplementedError, UnicodeEncodeError), _locked() as home:
        builds = _builds(home)
        known = next((build.files for build in builds.values() if build.game == game), {})
        stamps = {name: settled_stamp(path) for name, path in files.items()}
        same = {
            name: file
            for name, file in known.items()
            if file.stamp and stamps.get(name) == file.stamp and (home / "files" / file.digest).exists()
        }
        new_size = sum(path.stat().st_size for name, path in files.items() if name not in same)
        size = new_size + sum(file.size for file in same.values())
        if size > MAX_BYTES or new_size > shutil.disk_usage(home).free - LEAST_FREE_BYTES:
            return ""
        kept = {name: same.get(name) or _stored(home, files[name], stamps[name]) for name in sorted(files)}
        content = msgspec.json.encode([game, {name: file.digest for name, file in kept.items()}])
        name = hashlib.sha256(content).hexdigest()[:32]
        _write(home, name, _Build(game, kept, builds[name].runs if name in builds else []))
        _drop_oldest(home)
        return name
    return ""


def note_runs(name: str, runs: Collection[str]) -> None:
    """Says which runs were played on the build of that name."""
    with suppress(OSError, NotImplementedError), _locked() as home:
        if build := _builds(home).get(name):
            build.runs = [*build.runs, *sorted(runs, reverse=True)][-MAX_RUNS:]
            _write(home, name, build)


def runs_of(name: str) -> set[str]:
    with suppress(OSError, NotImplementedError), _locked() as home:
        if build := _builds(home).get(name):
            return set(build.runs)
    return set()


@contextmanager
def kept_files(game: str, runs: Collection[str]) -> Iterator[Files | None]:
    """Those of the build that any of the runs was played on, if it is kept, until the block ends."""
    with _locked() as home:
        builds = [(name, build) for name, build in _builds(home).items() if build.game == game]
        for name, build in builds:
            files = {path: home / "files" / (file.digest or "empty") for path, file in build.files.items()}
            if not set(runs).isdisjoint(build.runs) and all(map(Path.exists, files.values())):
                os.utime(home / "lists" / name)
                yield files
                return
        yield None


@contextmanager
def _locked() -> Iterator[Path]:
    home = cache_folder().resolve() / "builds"
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(home / "lock", timeout=WAIT_SECONDS):
        for folder in ("lists", "files/empty"):
            (home / folder).mkdir(parents=True, exist_ok=True)
        yield home


def _builds(home: Path) -> dict[str, _Build]:
    """The one that was used last comes first."""
    builds = {}
    for path in sorted((home / "lists").iterdir(), key=lambda path: -path.stat().st_mtime_ns):
        try:
            builds[path.name] = msgspec.json.decode(path.read_bytes(), type=_Build)
        except msgspec.DecodeError:
            path.unlink()
    return builds


def _write(home: Path, name: str, build: _Build) -> None:
    write_whole(home / "lists" / name, msgspec.json.encode(build))


def _stored(home: Path, path: Path, stamp: str) -> _File:
    if path.is_dir():
        return _File("", 0, "")
    if not (home / "files" / (digest := _digest(path))).is_file():
        copy_file(path, fresh := home / "files" / "new")
        # The original may have been saved again meanwhile.
        fresh.replace(home / "files" / (digest := _digest(fresh)))
    return _File(digest, (home / "files" / digest).stat().st_size, stamp)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def _drop_oldest(home: Path) -> None:
    """Also the builds of games that are gone, and the files that no build has any more."""
    sizes: dict[str, int] = {}
    games: list[str] = []
    for name, build in _builds(home).items():
        with_it = sizes | {file.digest: file.size for file in build.files.values()}
        has_a_place = len(games) < MAX_BUILDS and games.count(build.game) < MAX_OF_A_GAME
        if has_a_place and sum(with_it.values()) <= MAX_BYTES and Path(build.game).exists():
            sizes = with_it
            games.append(build.game)
        else:
            (home / "lists" / name).unlink()
    for path in (home / "files").iterdir():
        if path.name not in sizes and path.is_file():
            path.unlink()
