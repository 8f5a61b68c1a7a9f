"""Shares the time among offers, by their weights and by the novelty that each has lately brought.

This is fair queueing. Each turn puts an offer off, by less the more it weighs and the better it pays. The
one that is due first goes next, so none starves.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from playgoblin.pilot.skill import Offer

TURN_S = 6.0
"""An offer is asked to stop after so long."""
NOVELTY_BONUS = 3.0
"""An offer that always brings novelty gets this many times more time, on top of its usual share."""
MEMORY_S = 10.0
"""Of an offer's own time. Older turns count for ever less."""
FIRST_COST_S, FIRST_PAY = 0.2, 0.5
"""What is assumed of a new offer: a short turn, so that it is soon tried, and even odds."""


@dataclass
class _Account:
    began: float
    """Its last turn, on the clock of its place."""
    cost: float = FIRST_COST_S
    pay: float = FIRST_PAY
    """The recent share of its turns that brought novelty."""


class Scheduler:
    def __init__(self) -> None:
        self._accounts: dict[tuple[str, str], _Account] = {}
        self._now: dict[str, float] = {}

    def choose(self, place: str, offers: Sequence[Offer]) -> Offer:
        first, now = max(offer.priority for offer in offers), self._now.get(place, 0.0)

        def due(offer: Offer) -> float:
            """Says when its turn is, by its weight of now, which may have risen since its last turn."""
            account = self._accounts.setdefault((place, offer.name), _Account(now))
            return account.began + account.cost / offer.weight

        chosen = min((offer for offer in offers if offer.priority == first), key=due)
        began = self._accounts[place, chosen.name].began = max(now, due(chosen))
        if not first:
            self._now[place] = began
        return chosen

    def reward(self, place: str, offer: Offer, seconds: float, novelty: float) -> None:
        """Books a turn. One that found nothing to do counts in full, since its search may have been long."""
        account, seconds = self._accounts[place, offer.name], seconds or TURN_S
        account.pay += (min(1, novelty) - account.pay) * -math.expm1(-max(seconds, 1) / MEMORY_S)
        account.cost = seconds / (1 + NOVELTY_BONUS * account.pay)
