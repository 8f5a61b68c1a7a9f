"""Works on the rules: brings their triggers about, and repeats what has moved their variables the right way.

Where the screen has no lever, it goes back to one that has, by the presses that led there before. In a game
with no rules on variables, it offers nothing.
"""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from playgoblin.analysis.derived.vocabulary import leads, words
from playgoblin.pilot import shares
from playgoblin.pilot.skill import Offer, Priority, Skill
from playgoblin.pilot.world.levers import READ_EVERY_S, Deed, Lever, LeverFinder
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.presses import Press, Presser
from playgoblin.pilot.world.rule_gauge import RuleGauge, RuleReading
from playgoblin.pilot.world.screen_graph import MAX_ALIKE
from playgoblin.pilot.world.sight import family_of, name_of
from playgoblin.protocol.events import CLICK
from playgoblin.variables.triggers import answers_to
from playgoblin.variables.values import Values

SPARE_S = 0.25
"""Waited beyond a rule's time, which counts from when the game has had the trigger."""
HEAD_START_S, URGENT_SHARE = 20.0, 0.25
"""Levers that are new or still paying go ahead of other play for so long, and then for this share of it."""
COMMON_SHARE = 0.8
"""A word that this share of a screen's buttons have, such as "button", tells nothing."""
MAX_MISSES = 4
"""After so many, a lever that is no trigger is given up: the variables moved for another reason."""


class WorkOnRules(Skill):
    finder: LeverFinder
    gauge: RuleGauge
    presser: Presser

    def __post_init__(self) -> None:
        self._book = self.finder.book
        self._worked_s = 0.0
        self._namesakes_tried: Counter[str] = Counter()

    def offers(self, seen: Observation) -> Iterator[Offer]:
        book, screen = self._book, seen.sight.signature
        if book.just_entered:
            yield Offer("rule wait", self._wait_in_new_scene, priority=Priority.SOON)
        for reading in book.readings:
            for press in self._triggers_in_sight(reading, seen):
                book.add(reading, Deed(screen, press), is_a_trigger=True)
        has_time = self._worked_s < HEAD_START_S + URGENT_SHARE * seen.t
        if has_time and (name := next(self._namesakes(seen), None)):
            yield Offer("rule namesake", partial(self._try_namesake, name), shares.OVERRIDING, Priority.SOON)
        levers = [lever for lever in book.levers.values() if _is_of_use(lever)]
        if lever := max((each for each in levers if each.deed.screen == screen), key=_promise, default=None):
            priority = Priority.SOON if lever.is_paying and has_time else Priority.USUAL
            yield Offer("rule lever", partial(self._work, lever), shares.MAIN * _promise(lever), priority)
        within_reach = book.first_steps(screen)
        if lever := max(
            (each for each in levers if each.deed.screen in within_reach), key=_promise, default=None
        ):
            yield Offer("rule way", partial(self._go_to, lever), shares.USUAL * _promise(lever))

    def _triggers_in_sight(self, reading: RuleReading, seen: Observation) -> Iterator[Press]:
        if (trigger := reading.rule.trigger) and trigger.verb == "click":
            for button in seen.menu.clickable.values():
                if answers_to(trigger.subject, button.label, button.path):
                    yield Press((CLICK,), name_of(button.path, button.label))
            for target in seen.targets:
                if target.rect and answers_to(trigger.subject, "", target.path):
                    x, y, width, height = target.rect
                    yield Press((CLICK,), point=(round(x + width / 2), round(y + height / 2)))
        # In a menu, a key of play rightly does nothing.
        if reading in self._book.keys and (seen.in_control or not (seen.paused or seen.sight.buttons)):
            yield Press((self._book.keys[reading],))

    def _namesakes(self, seen: Observation) -> Iterator[str]:
        """Buttons that share a word with a trigger, and so may lead to it, as Shop may to `Shop.buy`."""
        triggers = [trigger for reading in self._book.readings if (trigger := reading.rule.trigger)]
        if not (
            wanted := {word for each in triggers if each.verb != "press" for word in words(each.subject)}
        ):
            return
        buttons = sorted(seen.menu.clickable.values(), key=leads)
        shared = [wanted.intersection(words(f"{button.label} {button.path}")) for button in buttons]
        telling = {
            word for word in wanted if sum(word in each for each in shared) < COMMON_SHARE * len(shared)
        }
        for button, its_words in zip(buttons, shared, strict=True):
            name = name_of(button.path, button.label)
            is_untried = (
                not self._namesakes_tried[name] and self._namesakes_tried[family_of(name)] < MAX_ALIKE
            )
            if is_untried and its_words & telling:
                yield name

    def _try_namesake(self, name: str, until: float) -> None:
        began = self.game.t
        self._namesakes_tried.update({name, family_of(name)})
        self.presser.make(Press((CLICK,), name))
        self._worked_s += self.game.t - began

    def _work(self, lever: Lever, until: float) -> None:
        """Pulls the lever again and again, for as long as that gets the rule's variables somewhere new."""
        records, began = lever.reading.records, self.game.t
        while True:
            lever.is_paying = self._pull(lever) and self.finder.screen() == lever.deed.screen
            if not lever.is_paying or lever.reading.is_done or self.game.t >= until:
                break
        self._worked_s += self.game.t - began
        lever.misses = 0 if lever.reading.records > records else lever.misses + 1

    def _pull(self, lever: Lever) -> bool:
        """Returns whether that was worth doing again."""
        self.finder.take_stock()
        reading = lever.reading
        before, state, distances = self.gauge.values, reading.state, dict(reading.distances)
        lever.tried_in[state] += 1
        if not self._repeat(lever.deed):
            return False
        if lever.is_a_trigger:
            self._wait_for_effect(reading, before, state)
        self.finder.take_stock()
        if lever.is_a_trigger:
            return not lever.tried_in[reading.state]
        return any(reading.distances[goal] < distance for goal, distance in distances.items())

    def _wait_for_effect(self, reading: RuleReading, before: Values, state: str) -> None:
        """Gives no input until the rule has held or its time is up, so that the check can judge it."""
        end = self.game.t + reading.rule.patience_s + SPARE_S
        while self.game.t < end:
            self.finder.take_stock()
            if reading.state != state and self.gauge.is_true(reading.rule.claim, before):
                return
            self.game.wait(READ_EVERY_S)

    def _wait_in_new_scene(self, until: float) -> None:
        readings, self._book.just_entered = self._book.just_entered, []
        self.game.wait(max(reading.rule.patience_s for reading in readings) + SPARE_S)

    def _go_to(self, lever: Lever, until: float) -> None:
        """Takes the known way to the lever's screen, and works it. It forgets a press that fails."""
        while deed := self._book.first_steps(self.finder.screen()).get(lever.deed.screen):
            self._repeat(deed)
            if self.finder.screen() == deed.screen:
                self._book.forget_way(deed)
            if self.game.t >= until:
                break
        if self.finder.screen() == lever.deed.screen:
            self._work(lever, until)
        else:
            lever.misses += 1

    def _repeat(self, deed: Deed) -> bool:
        return self.presser.make(deed.press, at=deed.at, is_a_move=self.finder.is_a_move(deed.press))


def _is_of_use(lever: Lever) -> bool:
    return not lever.reading.is_done and (lever.is_a_trigger or lever.misses < MAX_MISSES)


def _promise(lever: Lever) -> float:
    """From 0 to 1. It falls with each turn that set no record, and with each try from the same values."""
    promise = 1 / (1 + lever.misses) / (1 + lever.tried_in[lever.reading.state])
    return promise * shares.SMALL if lever.is_a_trigger and not lever.reading.applies else promise


SKILL = WorkOnRules
