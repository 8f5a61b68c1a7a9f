"""Finds the program that a path or a name stands for, and asks one a question."""

import os
import subprocess
import sys
from pathlib import Path

_USUAL_ENDINGS = ".com;.exe;.bat;.cmd"


def find_program(name: str, *, windows: bool = sys.platform == "win32") -> str | None:
    """The file to start. A name without a folder is looked for on PATH.

    On Windows, `shutil.which` will not do. Before Python 3.12 it adds no ending to a path, and later it
    refuses a program that has no ending, which Windows starts and chickensoft-games/setup-godot makes.
    """
    listed = (os.environ.get("PATHEXT") or _USUAL_ENDINGS).lower().split(";")
    endings = tuple(filter(None, listed)) if windows else ()
    if Path(name).name != name:
        folders = [""]
    else:
        folders = [os.curdir, *os.get_exec_path()] if windows else os.get_exec_path()
    names = [name] if name.lower().endswith(endings) else [*(name + ending for ending in endings), name]
    for path in (Path(folder, candidate).absolute() for folder in folders for candidate in names):
        if _can_start(path, endings):
            return str(path)
    return None


def output_of(command: list[str]) -> str:
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=60, check=True)
    except (OSError, subprocess.SubprocessError):
        return ""
    return done.stdout.decode("utf-8", "replace").strip()


def _can_start(path: Path, windows_endings: tuple[str, ...]) -> bool:
    try:
        if not (path.is_file() and os.access(path, os.X_OK)):
            return False
        if not windows_endings or path.name.lower().endswith(windows_endings):
            return True
        with path.open("rb") as file:
            return file.read(2) == b"MZ"
    except OSError:
        return False
