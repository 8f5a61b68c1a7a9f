"""Counts the time of ordinary play, by which the tests of the laws are spaced."""

from collections.abc import Iterator
from contextlib import contextmanager

from playgoblin.pilot.world.observation import Observation
from playgoblin.session.session import Session

LONGEST_TEST_S = 30.0


class PlayTime:
    def __init__(self, game: Session) -> None:
        self._game = game
        self._began_t: float | None = None
        self._tests_s = 0.0

    def seconds(self, seen: Observation) -> float:
        """Since play began, without the tests."""
        if self._began_t is None:
            if not seen.is_playing:
                return 0
            self._began_t, self._tests_s = seen.t, 0.0
        return seen.t - self._began_t - self._tests_s

    @contextmanager
    def testing(self) -> Iterator[None]:
        """A test that has begun is seen through, though the run's time is up."""
        began = self._game.t
        with self._game.overtime(LONGEST_TEST_S):
            yield
        self._tests_s += self._game.t - began
