"""What the checks of the laws share: their needs, and how their tests are replayed."""

from collections.abc import Callable
from dataclasses import replace

from playgoblin.analysis.checks.base import Need, ReplayPolicy, Sighting, where_it_showed
from playgoblin.analysis.derived.aim import Aim
from playgoblin.analysis.derived.laws.readings import tests_of
from playgoblin.config import Config
from playgoblin.protocol.events import LawTested
from playgoblin.protocol.run import Run

SHOWN_BEFORE_THE_END_S = 2.0
"""A clip is of a test's last seconds."""


def was_tested(law: str, chance: str) -> Need:
    """`chance` is what the pilot must have met to test that law."""
    return Need(chance, lambda run: bool(tests_of(run, law)))


def by_probe(name: str | Callable[[LawTested], str], *, may_stray: bool = False) -> ReplayPolicy:
    """Plays the tape up to the test, which the probe of that name then repeats.

    A law with several probes gives a function, which names the one that made a test.

    With `may_stray`, a fix changes the player's path before the test, and the probe knows its moment itself.
    """

    def aim(run: Run, sighting: Sighting) -> Aim:
        event = sighting.events[0]
        began = event.data.times[0] if isinstance(event.data, LawTested) else event.data.since
        t = max(began, event.t - SHOWN_BEFORE_THE_END_S)
        return Aim(
            probe=name if isinstance(name, str) else name(event.data),
            t=t,
            approach=None,
            tape_end=began,
            sure_until=0 if may_stray else began,
            is_tested=True,
            test=event.data,
        )

    return ReplayPolicy(aim=aim)


def by_its_tape(linger_s: float, why_untested: Callable[[str, Run, Run, Config], str]) -> ReplayPolicy:
    """For a law that is judged on the record of variables, where the tape itself is the test."""

    def aim(run: Run, sighting: Sighting) -> Aim:
        return replace(where_it_showed(run, sighting), approach=None, probe="wait", is_tested=True)

    return ReplayPolicy(aim=aim, linger_s=linger_s, needs_variables=True, why_untested=why_untested)
