"""Judges whether anything could get out of one launch's box, and puts that into words for the report."""

import sys
from typing import NamedTuple

from playgoblin.config import Config
from playgoblin.engines.playable import NetworkAccess, Playable

MAX_WAYS_NAMED = 4
LET_OUT = "The game was let onto the network, by [run] network."
NOT_ISOLATED = "The system could not keep the game off the network"


class Gaps(NamedTuple):
    is_boxed: bool
    """Nothing that the game buys, deletes or sends is real."""
    cause: str = ""
    """How the launch is less boxed than usual, if it is."""

    def note(self, *, is_piloted: bool) -> str:
        if self.cause and is_piloted and not self.is_boxed:
            return f"{self.cause} The bot kept off buttons that buy, delete or send."
        return self.cause


def network_of(game: Playable, config: Config, *, keeps_display: bool) -> NetworkAccess:
    if config.run.network:
        return "open"
    return "isolated" if game.can_be_isolated and keeps_display else "cut"


def gaps_of(game: Playable, network: NetworkAccess, config: Config) -> Gaps:
    if network == "open":
        return Gaps(False, LET_OUT)
    if game.FETCHES_THROUGH_ITS_WRITER and config.web.allow_hosts and not config.web.offline:
        return Gaps(
            False,
            f"The game could ask {', '.join(config.web.allow_hosts)} for any address, by [web] allow_hosts.",
        )
    if network == "isolated" or game.FETCHES_THROUGH_ITS_WRITER:
        return Gaps(game.reaches_only_the_network)
    if game.ways_out or not game.reaches_only_the_network:
        ways = ", ".join(game.ways_out[:MAX_WAYS_NAMED]) or "its own code"
        return Gaps(False, f"{NOT_ISOLATED}, so it could have got out through {ways}.")
    # On Windows that is the usual box.
    return Gaps(
        True, "" if sys.platform == "win32" else f"{NOT_ISOLATED}, so its calls were cut inside the engine."
    )
