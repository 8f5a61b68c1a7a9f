"""The law that the dead do nothing: input still moves the player or shoots after a defeat."""

from collections.abc import Iterator

from playgoblin.analysis.checks._laws import by_probe, was_tested
from playgoblin.analysis.checks.base import Check, Sighting
from playgoblin.analysis.derived.laws.provisions import if_meant, is_meant
from playgoblin.analysis.derived.laws.readings import PRESSED, WAITED, steered_m, steps_called, tests_of
from playgoblin.analysis.derived.words import one_line
from playgoblin.config import Config
from playgoblin.protocol.events import LawTested
from playgoblin.protocol.run import Run

LAW = "plays_when_dead"
LEAST_SHOTS = 2


def find(run: Run, config: Config) -> Iterator[Sighting]:
    for event in tests_of(run, LAW):
        if act := next((one for one in _acts(event.data) if not is_meant(config, one[0])), None):
            name, told = act
            yield Sighting(
                severity="medium",
                title=f"After “{one_line(event.data.label, 40)}”, input still {told}",
                detail=f"Without input, nothing of the kind happens. {if_meant(name)}",
                events=[event],
                key=name,
                cause=LAW,
                proven=True,
            )


def _acts(test: LawTested) -> Iterator[tuple[str, str]]:
    if steered_m(test):
        yield "player", "moves the player"
    for kind, counts in test.counts.items():

        def rises(step: str, counts: list[int] = counts) -> int:
            return sum(counts[index] > counts[index - 1] for index in steps_called(test, step) if index)

        if kind and rises(PRESSED) >= LEAST_SHOTS and not rises(WAITED):
            yield kind, f"makes a new `{kind}`"


CHECK = Check(
    LAW,
    "Law: the dead do nothing",
    find,
    (was_tested(LAW, "a game over that leaves the game running"),),
    is_a_law=True,
    replay=by_probe(LAW, may_stray=True),
)
