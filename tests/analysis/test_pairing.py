"""The quick ways of pairing and merging, against plain ones that try every pair."""

import math
import random
from itertools import product

import pytest

from playgoblin.analysis.findings.identity import Identity, pair_up
from playgoblin.analysis.findings.nearby import Nearby, Vicinity
from playgoblin.analysis.findings.nearest_lines import nearest_lines


def nearest_first(offers):
    pairs = {}
    for _, new, old in sorted(offers):
        if new not in pairs and old not in pairs.values():
            pairs[new] = old
    return pairs


def some_place(rng):
    """On a grid, so that many are exactly a radius apart."""
    return Vicinity(
        tuple(float(rng.randrange(reach)) for reach in (14, 4, 9)), rng.choice([0, 0, 2, 3, 5, 12])
    )


def test_lines_pair_off_nearest_first():
    rng = random.Random(1)
    for _ in range(300):
        span = rng.choice([3, 12, 60])
        news, olds = ([(rng.randrange(span), index) for index in range(rng.randrange(15))] for _ in range(2))
        plain = nearest_first((abs(now - was), new, old) for (now, new), (was, old) in product(news, olds))
        assert sorted(nearest_lines(news, olds)) == sorted(plain.items())


@pytest.mark.parametrize("against_others", [False, True])
def test_no_place_within_reach_is_missed(against_others):
    rng = random.Random(2)
    for _ in range(30):
        places = [some_place(rng) for _ in range(rng.randrange(1, 20))]
        others = [some_place(rng) for _ in range(10)] if against_others else None
        nearby = Nearby(places, others)
        for (index, one), (number, other) in product(enumerate(places), enumerate(others or places)):
            if math.dist(one.position, other.position) <= max(one.radius_m, other.radius_m):
                assert number in nearby.of(index)


def test_one_wide_place_does_not_widen_the_search_for_the_others():
    places = [Vicinity((10.0 * step, 0, 0), 2) for step in range(100)]
    assert Nearby([*places, Vicinity((0, 0, 5000), 1000)]).of(50) == [50]


def test_places_pair_off_nearest_first():
    rng = random.Random(3)

    def identity():
        return Identity(
            rng.choice(["stuck", "trapped", "fps_drop"]), "", "", rng.choice("ab"), *some_place(rng)
        )

    for _ in range(40):
        groups = [[identity() for _ in range(rng.randint(1, 3))] for _ in range(rng.randrange(12))]
        earlier, radius_m = [identity() for _ in range(rng.randrange(12))], rng.choice([1, 4])
        plain = nearest_first(
            (math.dist(group[0].position, was.position), new, old)
            for (new, group), (old, was) in product(enumerate(groups), enumerate(earlier))
            if any(identity.is_like(was, radius_m) for identity in group)
        )
        assert pair_up(groups, earlier, radius_m) == plain
