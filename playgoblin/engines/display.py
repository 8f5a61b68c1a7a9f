"""A virtual display, so that a game can draw and capture the mouse without touching the real one."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Literal

from playgoblin.errors import GoblinError

Display = Literal["virtual", "real", "own", "none"]
"""A browser draws with no screen, on a display of its own."""


def best_display() -> Display:
    if sys.platform.startswith("linux") and shutil.which("Xvfb"):
        return "virtual"
    return "real" if has_screen() else "none"


def has_screen() -> bool:
    return not sys.platform.startswith("linux") or bool(
        os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    )


@contextmanager
def virtual_display(env: Mapping[str, str] | None = None) -> Iterator[str]:
    """Yields the value for DISPLAY. Each game gets its own, since they would fight over focus."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "2560x1440x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(
        command,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as server:
        try:
            number = server.stdout.readline().strip().decode() if server.stdout else ""
            if not number:
                raise GoblinError("Xvfb did not start; pass --headless to play without pictures")
            yield f":{number}"
        finally:
            server.terminate()
