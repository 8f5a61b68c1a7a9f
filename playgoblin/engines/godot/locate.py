"""Finds Godot on this machine, and reads its version."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import NamedTuple

from playgoblin.bundled import GODOT_INSTALLER
from playgoblin.engines.box.isolation import HAS_ISOLATION, isolated
from playgoblin.engines.programs import find_program, output_of
from playgoblin.errors import GoblinError

OLDEST = (4, 5)
NO_GODOT = (
    "Godot was not found. Name it with --godot or GODOT, or download 4.5 or newer from "
    "https://godotengine.org/download into your Downloads folder"
)
if sys.platform == "linux":
    NO_GODOT += ". On Debian, `goblin demo --get-godot` installs it"

Version = tuple[int, int]

_USUAL_PLACES = {
    "win32": (
        "$ProgramFiles(x86)/Steam/steamapps/common/Godot Engine/godot*.exe",
        "$ProgramFiles/Steam/steamapps/common/Godot Engine/godot*.exe",
        "$ProgramFiles/Godot*/Godot*.exe",
        "$SCOOP/apps/godot*/current/godot*.exe",
        "~/scoop/apps/godot*/current/godot*.exe",
        "$LOCALAPPDATA/Microsoft/WinGet/Packages/GodotEngine.*/Godot*.exe",
        "$LOCALAPPDATA/Microsoft/WinGet/Packages/GodotEngine.*/*/Godot*.exe",
        *(
            f"~/{folder}/{depth}Godot_v*.exe"
            for folder in ("Downloads", "Desktop")
            for depth in ("", "*/", "*/*/")
        ),
    ),
    "darwin": (
        *(
            f"{folder}/Godot*.app/Contents/MacOS/Godot"
            for folder in (
                "/Applications",  # Homebrew's casks go there too.
                "~/Applications",
                "~/Library/Application Support/Steam/steamapps/common/Godot Engine",
                "~/Downloads",
                "~/Desktop",
            )
        ),
    ),
    "linux": (
        "~/.local/share/Steam/steamapps/common/Godot Engine/godot*",
        "~/.steam/steam/steamapps/common/Godot Engine/godot*",
        "$XDG_CACHE_HOME/playgoblin/godot/godot"
        if os.environ.get("XDG_CACHE_HOME")
        else "~/.cache/playgoblin/godot/godot",
        *(
            f"{folder}/{depth}Godot_v*"
            for folder in ("~/Downloads", "~/Desktop", "~/Applications", "~/.local/bin", "/opt")
            for depth in ("", "*/")
        ),
        # The program inside, since Flatpak's own sandbox hides the temporary folder and moves the home.
        "~/.local/share/flatpak/app/org.godotengine.Godot*/current/active/files/bin/godot-bin",
        "/var/lib/flatpak/app/org.godotengine.Godot*/current/active/files/bin/godot-bin",
    ),
}


class EngineAnswer(NamedTuple):
    version: str
    runs_isolated: bool


def find_godot(given: str | None, project: Path | None = None, features: str = "") -> str | None:
    """`--godot`, then GODOT, then the path, then the installed one that is nearest to the `features`."""
    for source, name in (("--godot", given), ("GODOT", os.environ.get("GODOT"))):
        if name:
            bundle = Path(name, "Contents", "MacOS", "Godot")
            # Not through Path, which would turn ./godot into a name to look for on PATH.
            program = str(bundle) if bundle.is_file() else os.path.expanduser(name)  # noqa: PTH111
            if not (found := find_program(program)):
                raise GoblinError(f"{source} names {name}, which is not a program")
            return found
    wanted, ranked = version_for(features), []
    on_the_path = list(filter(None, map(find_program, ("godot", "godot4", "Godot", "godot-mono"))))
    for program in dict.fromkeys([*on_the_path, *filter(None, map(find_program, _installed(project)))]):
        if have := major_minor(version := version_of(program)):
            is_unfit = have < wanted or ('"C#"' in features and "mono" not in version)
            if not is_unfit and (have == wanted or program in on_the_path):
                return program
            ranked.append((is_unfit, tuple(-part for part in have) if is_unfit else have, program))
    # One that is unfit is named all the same, so that the refusal can say why.
    return min(ranked, key=lambda rank: rank[:2])[2] if ranked else None


def install_godot() -> None:
    """Debian's, into the cache folder, where `find_godot` looks."""
    if not find_program("apt-get"):
        raise GoblinError(
            "--get-godot needs Debian's apt; download Godot from https://godotengine.org/download"
        )
    if subprocess.run(["bash", str(GODOT_INSTALLER)], stdout=subprocess.DEVNULL, check=False).returncode:
        raise GoblinError("Godot could not be installed from Debian's packages, for the reason above")


def version_of(godot: str) -> str:
    return ask(godot).result().version


def runs_isolated(godot: str) -> bool:
    """Whether it starts where the system keeps it off the network."""
    return ask(godot).result().runs_isolated


def ask(godot: str) -> Future[EngineAnswer]:
    """Starts Godot for its version, and does not wait. It is asked once, unless its file is replaced."""
    status = Path(godot).stat()
    return _asked(godot, (status.st_size, status.st_mtime_ns, status.st_ino))


@cache
def _asked(godot: str, _stamp: tuple[int, ...]) -> Future[EngineAnswer]:
    worker = ThreadPoolExecutor(1)
    answer = worker.submit(_answer_of, godot)
    worker.shutdown(wait=False)
    return answer


def _answer_of(godot: str) -> EngineAnswer:
    command = [godot, "--headless", "--version"]
    in_isolation = output_of(isolated(command)) if HAS_ISOLATION else ""
    return EngineAnswer((in_isolation or output_of(command)).rpartition("\n")[2], bool(in_isolation))


def version_for(features: str) -> Version:
    """The project's own, or the oldest that the writer runs in."""
    return max(OLDEST, major_minor(features) or OLDEST)


def major_minor(text: str) -> Version | None:
    match = re.search(r"(\d+)\.(\d+)", text)
    return (int(match[1]), int(match[2])) if match else None


def _installed(project: Path | None) -> Iterator[str]:
    if project and (metadata := project / ".godot" / "editor" / "project_metadata.cfg").is_file():
        text = metadata.read_text(encoding="utf-8", errors="replace")
        last_editors = map(Path, re.findall(r'^executable_path="(.+)"', text, re.M))
        # A project that comes from a stranger must not choose a program for us to run outside the box.
        yield from (
            str(editor)
            for editor in last_editors
            if editor.is_absolute()
            and "godot" in editor.name.lower()
            and not editor.resolve().is_relative_to(project)
        )
    for pattern in _USUAL_PLACES.get(sys.platform, ()):
        first, _, rest = pattern.partition("/")
        root = os.environ.get(first[1:]) if first.startswith("$") else Path(first or "/").expanduser()
        found = sorted(map(str, Path(root).glob(rest)), reverse=True) if root else []
        yield from (path for path in found if "console" not in Path(path).name)
