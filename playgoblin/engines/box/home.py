"""A throwaway home, so that a game never sees the user's saves and settings, nor opens their browser."""

import os
import site
import sys
from pathlib import Path

LINK_OPENERS = ("xdg-open", "gio", "gvfs-open", "kde-open", "kde-open5")
_WINDOWS_FOLDERS = ("USERPROFILE", "APPDATA", "LOCALAPPDATA")
_KNOWN_TO_WINDOWS = ("AppData/Local", "AppData/LocalLow", "AppData/Roaming", "Documents", "Saved Games")
"""SHGetKnownFolderPath looks for these under USERPROFILE, and fails where one is missing."""
_XDG_FOLDERS = ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME")


def throwaway_home(home: Path) -> dict[str, str]:
    """Makes the folder, and returns the environment that leads a program to it."""
    home.mkdir(parents=True, exist_ok=True)
    # On macOS, the system's own libraries heed the second and not the first.
    moved = ("HOME", "CFFIXED_USER_HOME", *(_WINDOWS_FOLDERS if sys.platform == "win32" else _XDG_FOLDERS))
    env = _still_needed() | dict(os.environ) | dict.fromkeys(moved, str(home))
    if sys.platform == "win32":
        for name in _KNOWN_TO_WINDOWS:
            (home / name).mkdir(parents=True, exist_ok=True)
    if sys.platform == "linux":
        (home / "bin").mkdir(exist_ok=True)
        for name in LINK_OPENERS:
            (home / "bin" / name).write_text("#!/bin/sh\n")
            (home / "bin" / name).chmod(0o755)
        env["PATH"] = f"{home / 'bin'}{os.pathsep}{env.get('PATH', '')}"
    return env


def _still_needed() -> dict[str, str]:
    """What a program finds through the real home, and needs in order to start or to draw quickly."""
    real = Path.home()
    needed = {"PYTHONUSERBASE": site.getuserbase()}
    if sys.platform == "linux":
        needed["MESA_SHADER_CACHE_DIR"] = os.environ.get("XDG_CACHE_HOME") or str(real / ".cache")
        if (real / ".Xauthority").is_file():
            needed["XAUTHORITY"] = str(real / ".Xauthority")
    return needed
