"""Tries every input on a game that has stopped answering, so that a softlock shows."""

from collections.abc import Iterator
from itertools import cycle

from playgoblin.analysis.derived.endings import sounds_like_an_ending
from playgoblin.analysis.derived.features import wording
from playgoblin.pilot.probe import Probe
from playgoblin.pilot.skill import Offer, Priority
from playgoblin.pilot.trip import Trip
from playgoblin.pilot.world.avatar import Avatar
from playgoblin.pilot.world.choosing import somewhere
from playgoblin.pilot.world.keymap import Keymap
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.rescue import Rescue
from playgoblin.pilot.world.sight import Eyes
from playgoblin.pilot.world.trail import TEXT_LEAD_S, LastAnswer, Trail
from playgoblin.protocol.events import CLICK, NO_ANSWER_TEST_S, NoAnswer

DULL_S = 40.0
"""With no player, a screen is tested once it has brought nothing for so long."""
PRESS_S, LOOK_EVERY_S = 0.25, 1.0
MAX_TEXTS, MAX_FAMILIAR = 5, 50
AIMED_CHANCE = 0.7
"""Of pointing at something, and not just anywhere."""


class FreezeProbe(Probe):
    AT_A_PLACE = False

    avatar: Avatar
    eyes: Eyes
    keymap: Keymap
    rescue: Rescue
    trail: Trail

    def __post_init__(self) -> None:
        self._tested: set[tuple[int, str, bool]] = set()
        self._moved_t = 0.0

    def offers(self, seen: Observation) -> Iterator[Offer]:
        page, progress = (seen.loads, seen.sight.signature, seen.sight.says_paused), seen.progress
        is_still = seen.is_bare and seen.dull_s > DULL_S
        was_alive = progress.has_been_answered or progress.has_seen_its_text_go
        if is_still and was_alive and not progress.has_driven and page not in self._tested:
            self._tested.add(page)
            yield Offer("freeze", lambda until: self._test(seen.t - seen.dull_s), priority=Priority.URGENT)

    def prepare(self) -> None:
        """Reads the screen during the tape, or all that it says would be news."""
        self.game.observers.append(self._follow_the_tape)

    def _follow_the_tape(self) -> None:
        if any(self.game.velocity):
            self._moved_t = self.game.t
        self.trail.look(max_age_s=LOOK_EVERY_S)

    def repeat(self, trip: Trip) -> bool:
        approach = trip.errand.aim.approach
        if trip.recall_player() and approach and trip.is_steered:
            if not trip.is_at(approach.start):
                return False
            trip.cross(approach, 0)
        self.trail.last_answer = LastAnswer(self.game.state.loads)
        aim, stood_s = trip.errand.aim, 0.0
        if isinstance(test := aim.test, NoAnswer):
            stood_s = 0 if trip.is_steered else aim.tape_end - test.since
            self.eyes.passed.update((self.game.state.loads, wording(text)) for text in test.familiar)
        # The test leaves buttons alone, and so would take a screen that waits for a click for frozen.
        if trip.tests and (self.avatar.in_control or not self.game.screen().buttons):
            self.answers_again(max(self._moved_t, self.game.t - stood_s))
        return trip.has_been

    def answers_again(self, since: float) -> bool:
        """Tries every input, and logs it if none is answered. A pause menu opens over a softlock too."""
        game, trail, tries = self.game, self.trail, 0
        trail.look()
        answer = trail.last_answer
        answered_on = (answer and answer.wordings) or ()
        texts = [text for text in trail.texts_since(since - TEXT_LEAD_S) if wording(text) not in answered_on]
        if self._is_blind() or any(map(sounds_like_an_ending, texts)):
            return False
        has_buttons = bool(game.screen().buttons)
        shown = [] if has_buttons else game.screen().texts
        familiar = [text for text in shown if (game.state.loads, wording(text)) in self.eyes.passed]
        texts = [text for text in texts if text not in familiar]
        before, moved_t, until, names = (
            self._shown(),
            trail.moved_t,
            game.t + NO_ANSWER_TEST_S,
            cycle(self._inputs()),
        )
        with game.overtime(NO_ANSWER_TEST_S + 1):
            while game.t < until:
                name, place = (
                    next(names),
                    somewhere(game.targets(), AIMED_CHANCE, game.screen().size, self.rng),
                )
                game.hold((), PRESS_S, pointer=None if game.state.captured else place)
                self._press([] if name == CLICK and game.hovered else [name])
                tries += 1
                if trail.moved_t > moved_t or self._shown() != before:
                    return True
            game.picture()
        is_where_it_answered = answer and answer.holds_for(game.state.loads, self.eyes.look().wordings)
        had_answered = self.avatar.in_control or bool(is_where_it_answered or familiar)
        test = NoAnswer(
            round(since, 2),
            tries,
            texts[:MAX_TEXTS],
            had_answered,
            familiar[:MAX_FAMILIAR],
            has_buttons,
            game.state.paused,
        )
        game.log(test, pos=game.player_position())
        return False

    def _press(self, names: list[str]) -> None:
        """Presses again what turns out to pause, since no name may have said so."""
        before = self.eyes.look()
        self.game.hold(names, PRESS_S)
        if self.eyes.look().has_come_to_say_paused(before):
            self.game.hold((), PRESS_S)
            self.game.hold(names, PRESS_S)

    def _test(self, since: float) -> None:
        if not (self._is_blind() or self.answers_again(since) or self.rescue.restart()):
            self.rescue.give_up()

    def _is_blind(self) -> bool:
        return not (self.avatar.in_control or self.game.screen(with_look=True).look)

    def _shown(self) -> object:
        sight = self.eyes.look(with_look=not self.avatar.in_control)
        return self.game.state.loads, sight.signature, sight.wordings, sight.screen.look

    def _inputs(self) -> list[str]:
        """Lists every key, with a click after every second one."""
        actions, inputs = self.keymap.actions, []
        keys = dict.fromkeys(
            [*actions.everything, *actions.moves, *(action.input for action in actions.accept)]
        )
        for number, key in enumerate(keys):
            inputs += [key, CLICK] if number % 2 else [key]
        return inputs or [CLICK]


PROBE = FreezeProbe
