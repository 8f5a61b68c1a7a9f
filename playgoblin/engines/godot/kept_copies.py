"""Keeps a project's prepared copy from one command or test to the next, for as long as nothing changes.

The cache has a fixed number of slots. Whoever opens a game locks one until it is done, so two that play the
same project at once each have a copy, and a crash frees its slot. A slot's record is written last and
removed first: without one, whatever is in the slot is thrown away.
"""

import os
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from filelock import FileLock

from playgoblin.bundled import GODOT_ADDON, PACKAGE
from playgoblin.engines.cache import LEAST_FREE_BYTES, MAX_BYTES, MAX_KEPT, cache_folder
from playgoblin.engines.game_files import files_of_game
from playgoblin.engines.godot.game import GodotGame
from playgoblin.engines.godot.locate import version_of
from playgoblin.engines.godot.mirrors import Stamp, stamps_below
from playgoblin.engines.listing import FileState, changed_paths, entries_below, states_of
from playgoblin.project.godot.edits import encoded
from playgoblin.project.godot.model import GodotProject
from playgoblin.protocol.files import write_whole

GROWTH = 4
"""About how many times a project's size a slot takes: the copy, its import, and a mirror of both."""
_OUR_SOURCES = (GODOT_ADDON, *(PACKAGE / part for part in ("engines", "project", "protocol", "variables")))
"""What a copy is made with. A version's number would not tell two checkouts apart."""
_KEPT_PARTS = ("game", "marked", "mirror-1")
_LOCK, _LABEL, _RECORD = "lock", "label.json", "record.msgpack"


class _Record(msgspec.Struct):
    godot_version: str
    sources: dict[str, FileState]
    """The project's files and ours, as they were before the copy was made."""
    made: list[dict[str, Stamp]]
    """The files of the copy, and the marked scripts."""
    game: msgspec.Raw


class _Label(msgspec.Struct):
    """What others need to know of a slot. Its file's time says when the slot was last used."""

    project: str = ""
    folder: str = ""
    """Each copy has a new one, in which no editor or game of a killed command can still be writing."""
    size: int = 0


class EarlierCopy(NamedTuple):
    game: GodotGame
    changed: set[str]
    """The paths of the files that have come, gone or changed since, the project's and ours."""


Prepare = Callable[[Path, EarlierCopy | None], GodotGame]
"""Makes the game in a folder. It is given the project's earlier copy, if there is one."""


@contextmanager
def kept_copy(
    project: Path, leave_out: Collection[Path], godot: str, prepare: Prepare
) -> Iterator[GodotGame | None]:
    """Gives the game that `prepare` makes in a folder, or has made there before with the same Godot.

    None where the cache has no place for it. Trouble with the cache only costs time.
    """
    slots = _slots()
    with_its_copy = [slot for slot in reversed(slots) if slot.label.project == str(project)]
    with ExitStack() as stack:
        if not (slot := next((slot for slot in (*with_its_copy, *slots) if slot.take(stack)), None)):
            yield None
            return
        try:
            yield slot.game(project, leave_out, godot, prepare)
        except OSError:  # The game may have left its mirror beyond repair.
            slot.forget()
            raise
        finally:
            slot.tidy()


@dataclass(frozen=True)
class _Slot:
    folder: Path

    @property
    def label(self) -> _Label:
        """Empty unless it keeps a copy."""
        try:
            return msgspec.json.decode((self.folder / _LABEL).read_bytes(), type=_Label)
        except (OSError, msgspec.DecodeError):
            return _Label()

    @property
    def used_at(self) -> float:
        with suppress(OSError):
            return (self.folder / _LABEL).stat().st_mtime
        return 0.0

    def take(self, stack: ExitStack) -> bool:
        """Locks it until the stack is closed. Returns False if it is in use, or cannot be written."""
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            stack.enter_context(FileLock(self.folder / _LOCK, timeout=0, thread_local=False))
        except (OSError, NotImplementedError):  # Some file systems have no locks.
            return False
        return True

    def game(
        self, project: Path, leave_out: Collection[Path], godot: str, prepare: Prepare
    ) -> GodotGame | None:
        try:
            sources = [*files_of_game(project, leave_out).values(), *_our_sources()]
            earlier = self._kept_game(project, sources, godot)
            if earlier and not earlier.changed:
                return earlier.game
            self.forget()
            if earlier is None:
                self.tidy()
            if not self._has_room_for(sources):
                return None
            states, folder = states_of(sources), Path(tempfile.mkdtemp(prefix="", dir=self.folder))
        except OSError:
            return None
        game = prepare(folder, earlier)
        if game.is_fully_imported:
            with suppress(OSError, UnicodeEncodeError):  # A file's name may be no text.
                self._keep(game, states, godot)
                _drop_oldest()
        return game

    def forget(self) -> None:
        for name in (_RECORD, _LABEL):
            with suppress(OSError):
                (self.folder / name).unlink()

    def tidy(self) -> None:
        """Removes what the next launch has no use for: a forgotten copy, or a night's other mirrors."""
        kept = self.label.folder
        unused = [folder for folder in self.folder.glob("*/") if folder.name != kept]
        if kept:
            unused += [folder for folder in (self.folder / kept).glob("*/") if folder.name not in _KEPT_PARTS]
        for folder in unused:
            shutil.rmtree(folder, ignore_errors=True)

    def _kept_game(self, project: Path, sources: list[os.DirEntry[str]], godot: str) -> EarlierCopy | None:
        """The kept game, if it is of this project and nothing has touched it."""
        if self.label.project != str(project):
            return None
        with suppress(OSError, msgspec.DecodeError):
            record = msgspec.msgpack.decode((self.folder / _RECORD).read_bytes(), type=_Record)
            changed = changed_paths(sources, record.sources)
            game = msgspec.msgpack.decode(record.game, type=GodotGame, dec_hook=_decoded)
            is_in_place = game.scratch == self.folder / self.label.folder
            if is_in_place and game.mirrors.are_free() and _made(game) == record.made:
                os.utime(self.folder / _LABEL)
                # Last, since Godot may still be answering.
                return EarlierCopy(game, changed) if version_of(godot) == record.godot_version else None
        return None

    def _has_room_for(self, sources: list[os.DirEntry[str]]) -> bool:
        size = GROWTH * sum(entry.stat().st_size for entry in sources)
        return size <= min(MAX_BYTES, shutil.disk_usage(self.folder).free - LEAST_FREE_BYTES)

    def _keep(self, game: GodotGame, sources: dict[str, FileState], godot: str) -> None:
        packed, made = msgspec.Raw(msgspec.msgpack.encode(game, enc_hook=_encodable)), _made(game)
        record = msgspec.msgpack.encode(_Record(version_of(godot), sources, made, packed))
        sizes = [(name, size) for stamps in made for name, (size, _) in stamps.items()]
        mirrored = sum(size for name, size in sizes if name not in game.mirrors.shared)
        label = _Label(str(game.source), game.scratch.name, sum(size for _, size in sizes) + mirrored)
        write_whole(self.folder / _LABEL, msgspec.json.encode(label))
        write_whole(self.folder / _RECORD, record)


def _slots() -> list[_Slot]:
    """The empty ones first, and then the one that was used longest ago."""
    home = cache_folder().resolve() / "copies"
    return sorted((_Slot(home / str(number)) for number in range(MAX_KEPT)), key=lambda slot: slot.used_at)


def _drop_oldest() -> None:
    """Empties the slots that exceed the cache's size, and those whose projects are gone."""
    size = 0
    for slot in reversed(_slots()):
        label = slot.label
        is_unwanted = size + label.size > MAX_BYTES or not Path(label.project).is_dir()
        with ExitStack() as stack:
            if label.project and is_unwanted and slot.take(stack):
                slot.forget()
                slot.tidy()
            else:
                size += label.size


def _our_sources() -> Iterator[os.DirEntry[str]]:
    for folder in _OUR_SOURCES:
        yield from entries_below(folder, lambda entry: entry.name != "__pycache__").values()


def _made(game: GodotGame) -> list[dict[str, Stamp]]:
    return [stamps_below(folder) for folder in (game.project, game.marks) if folder]


def _encodable(value: object) -> object:
    if isinstance(value, GodotProject):
        return {address: encoded(text) for address, text in value.texts.items()}, value.files
    if isinstance(value, Path):
        return str(value)
    raise NotImplementedError(type(value))


def _decoded(kind: type, value: Any) -> object:
    if kind is GodotProject:
        texts, files = value
        return GodotProject(
            {address: text.decode("utf-8", "surrogateescape") for address, text in texts.items()},
            {address: Path(path) for address, path in files.items()},
        )
    return kind(value)
