"""What a later lap of a level goes back to first."""

from types import SimpleNamespace

from playgoblin.pilot.memory import SceneMemory
from playgoblin.pilot.navigation.level import KnownLevel


def test_ground_that_was_only_crossed_is_remembered_until_it_has_had_its_share():
    game = SimpleNamespace(view="plan", width=1, pos=(0, 0, 0), body=SimpleNamespace(size=None))
    level = KnownLevel(game, SimpleNamespace(speed=5, diagonals=True), SceneMemory(), (0, 0))

    def lap(*places):
        for u in places:
            level.stand((u, 1, 0))
        level.begin_lap()
        return {u for u, _, _ in level.glanced}

    assert lap(1, 1, 3, 5) == {1, 2}
    assert lap(1, 3, 3, 5) == {2}
