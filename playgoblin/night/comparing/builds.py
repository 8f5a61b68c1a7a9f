"""The two builds that are compared."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import NamedTuple

from playgoblin.config import Config
from playgoblin.engines.display import Display
from playgoblin.engines.launch import never
from playgoblin.engines.playable import Playable
from playgoblin.engines.target import GameTarget
from playgoblin.night.comparing.edits import Edits


class OpenBuild(NamedTuple):
    target: GameTarget
    game: Playable


@dataclass(frozen=True)
class Builds:
    old: OpenBuild
    new: OpenBuild
    edits: Edits
    config: Config
    display: Display
    """The best that there is. Most plays draw nothing."""
    should_stop: Callable[[], bool] = never
    _numbers: Iterator[int] = field(default_factory=lambda: count(1))

    def next_folder(self) -> Path:
        """For a launch. It lasts as long as the new build is open."""
        return self.new.game.scratch / "compared" / f"c{next(self._numbers):04}"
