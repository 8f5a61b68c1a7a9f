"""Ends what a killed server leaves behind, such as a display or a game that has hung, and removes its files.

A game ends by itself when its link closes. The rest takes a process that outlives the server.
"""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

GRACE_S = 1.0
"""For the system to release the dead server's locks, and for its games to end in good order."""


@contextmanager
def cleared_after_a_kill() -> Iterator[None]:
    """Keeps a watcher for the block. Its input closes when this process ends, however that comes about."""
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # Clients end a server's whole process group.
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    ) as watcher:
        try:
            yield
        finally:
            watcher.kill()


def _clear_when_the_server_is_gone() -> None:
    sys.stdin.buffer.read()
    time.sleep(GRACE_S)
    from playgoblin.engines.box.scratch import clear_abandoned

    clear_abandoned()


if __name__ == "__main__":
    _clear_when_the_server_is_gone()
