"""A packaged Unreal game or a .uproject, and the command that plays it."""

import json
import os
import re
import time
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from playgoblin.engines.box.isolation import can_isolate
from playgoblin.engines.playable import FLAG, Launch, Playable
from playgoblin.engines.programs import find_program
from playgoblin.engines.target import GameTarget
from playgoblin.errors import GoblinError
from playgoblin.project.unreal.files import engine_version, find_writer, is_writer_off
from playgoblin.protocol.files import copy_plain_files

EDITOR = "UNREAL_EDITOR"
_INSTALLED = (
    "C:/Program Files/Epic Games/UE_{}/Engine/Binaries/Win64/UnrealEditor.exe",
    "/Users/Shared/Epic Games/UE_{}/Engine/Binaries/Mac/UnrealEditor.app/Contents/MacOS/UnrealEditor",
)
_QUIET = ("-unattended", "-nosplash", "-stdout", "-FullStdOutLogOutput", "-seconds=0")
"""The engine takes the first `seconds=` as a time limit, even from inside one of our flags."""
_OFFLINE = {"open": (), "isolated": ("-nosteam",), "cut": ("-nosteam", "-httpproxy=blocked..invalid:1")}
"""Steam posts for the game, from outside any isolation. The proxy holds before the plugin has loaded."""
_INVITATION = "playgoblin-invitation.json"
_INVITATION_LASTS_S = 24 * 3600
"""The writer ignores an invitation that is a few seconds old, and an editor may take hours to start."""
_WRITERS_FLAG = re.compile(r"-(-|no)?playgoblin", re.IGNORECASE)


def find_editor(project: Path) -> str:
    if not (plugin := find_writer(project)):
        raise GoblinError(f"{project} does not have the writer: `goblin install` it, and build the project")
    if is_writer_off(project, plugin):
        raise GoblinError(f"{project} does not enable the writer: `goblin install` it, and build the project")
    version = engine_version(project)
    usual = [place.format(version) for place in _INSTALLED] if version else []
    named = os.environ.get(EDITOR)
    if found := next(filter(None, map(find_program, [named] if named else [*usual, "UnrealEditor"])), None):
        return found
    raise GoblinError(
        f"{EDITOR} names {named}, which is not a program"
        if named
        else f"UnrealEditor was not found: name it with {EDITOR}, or put it on the path"
    )


@dataclass(frozen=True, kw_only=True)
class UnrealGame(Playable):
    project: Path | None = None
    """The .uproject, where the program is the editor."""

    def command(self, launch: Launch) -> list[str]:
        if launch.save:
            copy_plain_files(launch.save, launch.home / "Saved" / "SaveGames")
        # The project and the map must come before any switch.
        first = filter(None, (str(self.project), launch.scene, "-game") if self.project else (launch.scene,))
        screen = ["-nullrhi"] if launch.display == "none" else ["-windowed", "-ResX=1280", "-ResY=720"]
        sound = [] if launch.sound else ["-nosound"]
        engine = [*first, *_QUIET, *screen, *sound, f"-UserDir={launch.home}"]
        return [self.program, *engine, *_OFFLINE[launch.network], *self.writer_flags(launch), *launch.args]

    def writer_flags(self, launch: Launch) -> list[str]:
        """Puts them in a file, since the engine may find its own `Port=` or `FPS=` inside one of them."""
        flags = super().writer_flags(launch)
        # A writer that finds any of its options on the command line reads no invitation.
        if any(map(_WRITERS_FLAG.match, launch.args)):
            return flags
        options = dict(flag.removeprefix(f"{FLAG}-").split("=", 1) for flag in flags if flag != FLAG)
        launch.home.mkdir(parents=True, exist_ok=True)
        (path := launch.home / _INVITATION).write_text(json.dumps(options), encoding="utf-8")
        os.utime(path, (until := time.time() + _INVITATION_LASTS_S, until))
        return [FLAG]

    def environment(self, home: Path) -> dict[str, str]:
        return super().environment(home) | {"PLAYGOBLIN_INVITATION": str(home.absolute() / _INVITATION)}


class UnrealTarget(GameTarget):
    engine = "unreal"
    HAS_ITS_OWN_FOLDER = True

    def _open(self, scratch: Path, leave_out: Collection[Path]) -> Playable:
        path = Path(self.address)
        project = path if path.suffix == ".uproject" else None
        return UnrealGame(**self._facts(scratch, leave_out), project=project, can_be_isolated=can_isolate())
