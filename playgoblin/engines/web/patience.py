"""Tells the launcher when a long silence is slow drawing or loading, and no hang."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playgoblin.engines.box.relay import DRAWING


@contextmanager
def slow_by_right(folder: Path, is_so: bool = True) -> Iterator[None]:
    """Asks the launcher to wait longer for events. What ends the silence must be logged within the block."""
    if not is_so or (marker := folder / DRAWING).exists():
        yield
        return
    marker.touch()
    try:
        yield
    finally:
        marker.unlink()
