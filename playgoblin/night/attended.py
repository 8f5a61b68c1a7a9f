"""The pilot for a game that somebody else started."""

import time
from collections.abc import Callable
from contextlib import suppress

from playgoblin.config import Config
from playgoblin.engines.link import Listener
from playgoblin.pilot.messages import LinkClosedError
from playgoblin.pilot.pilot import Mission, play

WAIT_S = 30.0


def steer_one_game(config: Config, seed: int, seconds: float, announce: Callable[[int, str], None]) -> None:
    deadline = time.monotonic() + WAIT_S
    with Listener() as link, suppress(LinkClosedError):
        announce(link.port, link.token)
        link.accept(lambda: time.monotonic() < deadline)
        play(link, Mission(seed, seconds, config))
