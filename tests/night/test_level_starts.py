"""Which unreached levels get a launch."""

from playgoblin.analysis.derived.features import Feature
from playgoblin.night.level_starts import LAUNCHES_A_RUN, LevelStarts
from playgoblin.protocol.start import Level, Start


def scenes(runs):
    return [[start.scene for start in run] for run in runs]


def test_each_is_begun_in_once_unless_play_has_reached_it_or_it_has_nothing_to_show():
    levels = [Level(name, frozenset(), is_walkable=name != "credits") for name in ("a", "b", "c", "credits")]
    starts = LevelStarts(levels)
    (dealt,) = scenes(starts.deal(2, Start(), {Feature("scene", "a")}))
    assert sorted(dealt) == ["b", "c"]
    assert starts.deal(2, Start(), set()) == []


def test_those_that_do_not_fit_wait_for_the_next_wave():
    starts = LevelStarts([Level(str(n), frozenset(), True) for n in range(2 * LAUNCHES_A_RUN + 1)])
    first, second = (starts.deal(2, Start(args=("--easy",)), set()) for _ in range(2))
    assert [len(run) for run in first + second] == [LAUNCHES_A_RUN, LAUNCHES_A_RUN, 1]
    assert second[0][0].args == ("--easy",)
