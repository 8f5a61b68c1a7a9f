"""A built Unity player, and putting the writer into a Unity project."""

import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from playgoblin.bundled import UNITY_PACKAGE
from playgoblin.engines.box.isolation import can_isolate
from playgoblin.engines.playable import Launch, Playable
from playgoblin.engines.target import GameTarget
from playgoblin.engines.unity.aside import HOME_FLAG, prefs_aside
from playgoblin.engines.unity.prefs import stores_of
from playgoblin.project.unity.files import data_folder, names_of
from playgoblin.protocol.files import copy_plain_files

WINDOW = ("-screen-fullscreen", "0", "-screen-width", "1280", "-screen-height", "720")
_USER_FOLDERS = ("AppData/Local", "AppData/LocalLow", "AppData/Roaming", "Library/Application Support")
"""Windows gives no path for one that is missing."""


def install(project: Path) -> Path:
    """As an embedded package, which needs no line in the manifest."""
    target = project / "Packages" / "com.playgoblin.writer"
    shutil.copytree(UNITY_PACKAGE, target, dirs_exist_ok=True, copy_function=shutil.copyfile)
    return target


@dataclass(frozen=True, kw_only=True)
class UnityGame(Playable):
    flags: tuple[str, ...] = ()
    """For the writer, about this one launch."""

    @contextmanager
    def readied(self, launch: Launch) -> Iterator[Playable]:
        player = Path(self.program)
        if not (stores := stores_of(player, data_folder(player))):
            # The writer copies the save in as well, but too late for PlayerPrefs, which are a file here.
            if launch.save:
                copy_plain_files(launch.save, launch.home.joinpath("unity3d", *names_of(data_folder(player))))
            yield self
            return
        for name in _USER_FOLDERS:
            (launch.home / name).mkdir(parents=True, exist_ok=True)
        with prefs_aside(player, stores, launch.home):
            yield replace(self, flags=(f"{HOME_FLAG}{launch.home}",))

    def command(self, launch: Launch) -> list[str]:
        screen = ("-batchmode", "-nographics") if launch.display == "none" else WINDOW
        return [self.program, "-logFile", "-", *screen, *self.writer_flags(launch), *self.flags, *launch.args]


class UnityTarget(GameTarget):
    engine = "unity"
    HAS_ITS_OWN_FOLDER = True

    def _open(self, scratch: Path, leave_out: Collection[Path]) -> Playable:
        return UnityGame(**self._facts(scratch, leave_out), can_be_isolated=can_isolate())
