"""Timed runs that are kept under a name, with their tapes."""

import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from secrets import token_hex

from playgoblin.config import Config
from playgoblin.errors import GoblinError
from playgoblin.perf.comparison import too_little
from playgoblin.perf.samples import Samples
from playgoblin.protocol.files import copy_plain_files
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.replacing import patiently
from playgoblin.protocol.saved_start import check_name

BASELINES = Path("playgoblin-baselines")
_DISCARDED = ".discarded."


def find_baseline(name: str) -> Path | None:
    """A folder or file of that name comes first."""
    saved = set(BASELINES.iterdir()) if BASELINES.is_dir() and not Path(name).exists() else set()
    return next((path for path in (_waiting(name), BASELINES / name) if path in saved), None)


def _waiting(name: str) -> Path:
    """Where a new baseline is until the older one has gone, which a kill or an open file may put off."""
    return BASELINES / f".{name}-next"


def save_baseline(name: str, folders: Sequence[Path], config: Config) -> Path:
    """An older one of that name is replaced, once the new one is whole."""
    check_name(name)
    if flaw := next(
        too_little([Samples.of(read_run(folder), config.perf) for folder in folders], config), ""
    ):
        raise GoblinError(f"the baseline {name} was not saved: {flaw}")
    fresh = BASELINES / f".{name}-new"
    try:
        _discard(fresh)
        for folder in folders:
            copy_plain_files(folder, fresh / folder.name)
        (BASELINES / ".gdignore").touch()
        _discard(_waiting(name))
        patiently(Path.rename, fresh, _waiting(name))
        with suppress(PermissionError):
            _discard(BASELINES / name)
            patiently(Path.rename, _waiting(name), BASELINES / name)
    except OSError as error:
        raise GoblinError(f"cannot save the baseline into {BASELINES}: {error}") from None
    finally:
        for spare in (fresh, *BASELINES.glob(f"{_DISCARDED}*")):
            shutil.rmtree(spare, ignore_errors=True)
    return _waiting(name) if _waiting(name).exists() else BASELINES / name


def _discard(folder: Path) -> None:
    """By a rename, so that no baseline is ever left with only some of its runs."""
    if folder.exists():
        patiently(Path.rename, folder, BASELINES / f"{_DISCARDED}{token_hex(4)}")
