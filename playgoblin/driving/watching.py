"""Watches a game around each input of a step, and refuses those that nobody vouches for."""

from collections.abc import Callable, Sequence

from playgoblin.driving.effect import Effect, effect_between
from playgoblin.driving.live_run import LiveRun
from playgoblin.driving.moment import Moment
from playgoblin.driving.restlessness import Restlessness
from playgoblin.driving.scrubbing import scrubbed_effect
from playgoblin.pilot.verbs.giving import give
from playgoblin.pilot.verbs.verbs import Onlooker
from playgoblin.protocol.events import CLICK_S
from playgoblin.protocol.secrets import Scrubber
from playgoblin.session.session import Session
from playgoblin.variables.names import Name

GLANCE_S = 0.05
"""The end of a rest, in which whatever still changes may be doing so by itself."""
TICK_S = 1.0
"""The end of a long wait is watched in two pieces of this length, in each of which a clock would tick."""


class Watcher(Onlooker):
    def __init__(self, game: Session, run: LiveRun, rule_names: Sequence[Name], scrubber: Scrubber) -> None:
        self._game = game
        self._run = run
        self._rule_names = rule_names
        self._scrubber = scrubber
        self.check: Callable[[Sequence[str]], None] = lambda inputs: None
        """Raises StepError for inputs that may not be given."""
        self._restlessness = Restlessness()
        self._latest: Moment | None = None
        self._before: Moment | None = None
        self._is_idle = True
        """Nothing has been pressed since the latest moment."""
        self._known_errors = 0
        self._has_clicked = False

    def begin(self, *, only_waits: bool) -> None:
        """Begins a step. One that gives input is compared with the moment before that."""
        self._before = self._now() if only_waits else None
        self._has_clicked = False

    def before_input(self, inputs: Sequence[str]) -> None:
        self.check(inputs)
        if self._latest is None:
            for _ in range(2):
                self._now()
                give(self._game, (), GLANCE_S)
        self._before, self._is_idle = self._now(), False
        self._has_clicked = any(name.startswith("mouse:") for name in inputs)

    def rest(self, game: Session, seconds: float) -> None:
        pieces = [TICK_S, TICK_S] if seconds > 2 * TICK_S else [GLANCE_S] if seconds > 2 * GLANCE_S else []
        for piece in (seconds - sum(pieces), *pieces):
            self._is_idle = self._is_idle and not game.held
            give(game, (), piece)
            self._now()

    def effect(self, step: str) -> Effect:
        """Ends a step. A click that seems to do nothing gets more time, since a screen may fade first."""
        effect = self._effect(step)
        if not effect and self._has_clicked and effect.seconds < CLICK_S:
            self.rest(self._game, CLICK_S - effect.seconds)
            effect = self._effect(step)
        return effect

    def _effect(self, step: str) -> Effect:
        after = self._now()
        self._run.catch_up()
        errors, self._known_errors = self._run.errors[self._known_errors :], len(self._run.errors)
        before = self._before or after
        effect = effect_between(step, before, after, self._restlessness, errors, self._rule_names)
        return scrubbed_effect(effect, self._scrubber, before, after)

    def _now(self) -> Moment:
        if self._latest is None or self._latest.t != self._game.t:
            moment = Moment.of(self._game)
            if self._latest and self._is_idle:
                self._restlessness.learn(self._latest, moment)
            self._latest, self._is_idle = moment, not self._game.held
        return self._latest
