"""The temporary folder of one command, and clearing away those that killed commands left."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

OWNER = "PLAYGOBLIN_SCRATCH"
"""Each game and display has this variable, which names the folder that it belongs to."""
_PREFIX = "playgoblin-"
_LOCK = "playgoblin.lock"
_IN_USE = "playgoblin.in-use"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    clear_abandoned()
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX)).resolve()
    try:
        with FileLock(folder / _LOCK):
            (folder / _IN_USE).touch()
            yield folder
    finally:
        _remove(folder)


def clear_abandoned() -> None:
    """Removes the folders of commands that were killed, and ends the processes that they left."""
    for sign in Path(tempfile.gettempdir()).resolve().glob(f"{_PREFIX}*/{_IN_USE}"):
        with suppress(OSError):  # It is in use, or another user's.
            with FileLock(sign.with_name(_LOCK), timeout=0):
                _end_processes_of(sign.parent)
            _remove(sign.parent)


def _end_processes_of(folder: Path) -> None:
    import psutil  # A launch seldom needs it, and does not wait for it.

    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.environ().get(OWNER) == str(folder):
                process.kill()


def _remove(folder: Path) -> None:
    """The sign goes last, so that a removal which is cut short is finished by the next command."""
    with suppress(OSError):
        for child in folder.iterdir():
            if child.is_dir():
                shutil.rmtree(child, ignore_errors=True)
    shutil.rmtree(folder, ignore_errors=True)
