"""Keeps a game off the network by the system's own means, where those need no rights."""

import re
import socket
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

HAS_ISOLATION = sys.platform in ("linux", "darwin")


@contextmanager
def dead_proxy() -> Iterator[dict[str, str]]:
    """For where the system has no such means. Most HTTP libraries obey these variables."""
    with socket.socket() as never_listens:
        never_listens.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{never_listens.getsockname()[1]}"
        settings = dict.fromkeys(("http_proxy", "https_proxy", "all_proxy"), address) | {"no_proxy": ""}
        yield settings | {name.upper(): value for name, value in settings.items()}


def isolated(command: Sequence[str], port: int = 0, channel: int = -1) -> list[str]:
    """The command, changed so that it can reach the pilot's port and nothing else."""
    if sys.platform == "darwin":
        pilot = f'(allow network-outbound (remote tcp "localhost:{port}"))' if port else ""
        profile = f"(version 1)(allow default)(deny network-outbound (remote ip)){pilot}"
        return ["/usr/bin/sandbox-exec", "-p", profile, *command]
    script = Path(__file__).with_name("namespace.py")
    return [sys.executable, "-I", "-S", str(script), str(channel), str(port), *command]


@cache
def can_isolate() -> bool:
    """Whether a program starts in isolation. Containers and some systems forbid namespaces."""
    if not HAS_ISOLATION:
        return False
    try:
        command = isolated([sys.executable, "-I", "-S", "-c", ""])
        subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=60, check=True)
    except (OSError, subprocess.SubprocessError):
        return False
    return True


def keeps_its_display(env: Mapping[str, str]) -> bool:
    """From another network namespace, an X server is only reached through its socket's file."""
    if sys.platform != "linux" or not env.get("DISPLAY"):
        return True
    local = re.fullmatch(r"(?:unix)?:(\d+)(?:\.\d+)?", env["DISPLAY"])
    return local is not None and Path(f"/tmp/.X11-unix/X{local[1]}").exists()
