"""Finds levers: presses that have brought a rule's trigger about, or moved its variables the right way."""

from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from playgoblin.analysis.derived.game_events import is_entered
from playgoblin.pilot.memory import Memory
from playgoblin.pilot.world.avatar import Avatar
from playgoblin.pilot.world.keymap import Keymap
from playgoblin.pilot.world.presses import NoticingLink, Press, Presser
from playgoblin.pilot.world.rule_gauge import RuleGauge, RuleReading
from playgoblin.pilot.world.sight import Eyes
from playgoblin.protocol.events import CLICK, Vec
from playgoblin.protocol.messages import Flat
from playgoblin.session.session import Session
from playgoblin.variables.triggers import TriggerWords, answers_to

READ_EVERY_S = 0.25
SCREEN_AGE_S = 0.5
"""While a body is steered, when the screen seldom changes."""
EFFECT_S = 3.0
"""What happens later than this after a press is not put down to it."""
MAX_LEVERS = 64


class Deed(NamedTuple):
    """A press as it was made."""

    screen: str
    press: Press
    t: float = 0
    at: Vec | None = None
    """Where the player stood, if that may matter."""


@dataclass(eq=False)
class Lever:
    reading: RuleReading
    deed: Deed
    is_a_trigger: bool
    is_paying: bool = True
    """It is untried, or was still getting somewhere when its turn ended."""
    misses: int = 0
    """The turns in a row in which it set no record."""
    tried_in: Counter[str] = field(default_factory=Counter)
    """By what the rule's variables held."""


@dataclass
class LeverBook:
    """What a run has found out."""

    readings: Sequence[RuleReading] = ()
    keys: dict[RuleReading, str] = field(default_factory=dict)
    """The input of each trigger that is a press."""
    levers: dict[tuple[RuleReading, str, Press], Lever] = field(default_factory=dict)
    ways: dict[str, dict[str, Deed]] = field(default_factory=dict)
    """From screen to screen."""
    just_entered: list[RuleReading] = field(default_factory=list)
    """The rules whose scene has been entered, and not yet been waited in."""

    def add(self, reading: RuleReading, deed: Deed, *, is_a_trigger: bool) -> None:
        if (key := (reading, deed.screen, deed.press)) in self.levers:
            return
        if len(self.levers) == MAX_LEVERS:
            del self.levers[max(self.levers, key=lambda other: self.levers[other].misses)]
        self.levers[key] = Lever(reading, deed, is_a_trigger)

    def first_steps(self, start: str) -> dict[str, Deed]:
        """For each other screen that it knows a way to, the first press of the shortest."""
        firsts: dict[str, Deed] = {}
        queue = deque([start])
        while queue:
            here = queue.popleft()
            for there, deed in self.ways.get(here, {}).items():
                if there != start and there not in firsts:
                    firsts[there] = firsts.get(here, deed)
                    queue.append(there)
        return firsts

    def forget_way(self, deed: Deed) -> None:
        ways = self.ways[deed.screen]
        self.ways[deed.screen] = {there: way for there, way in ways.items() if way.press != deed.press}


class LeverFinder:
    def __init__(
        self,
        game: Session,
        avatar: Avatar,
        eyes: Eyes,
        gauge: RuleGauge,
        keymap: Keymap,
        memory: Memory,
        presser: Presser,
    ) -> None:
        self.book = LeverBook()
        self._game = game
        self._avatar = avatar
        self._eyes = eyes
        self._gauge = gauge
        self._keymap = keymap
        self._memory = memory
        self._presser = presser
        self._last: Deed | None = None
        self._read_t, self._state = -READ_EVERY_S, game.state

    def begin(self) -> None:
        """Watches all play from now on. A replay does without, since that takes many readings."""
        game, book = self._game, self.book
        if book.readings or not (self._gauge.readings and game.supports("variables")):
            return
        book.readings, self._state = self._gauge.readings, game.state
        for reading in book.readings:
            if (trigger := reading.rule.trigger) and trigger.verb == "press":
                book.keys[reading] = self._input_for(trigger.subject)
        game.link = NoticingLink(game.link, self._before_press)
        game.observers.append(self._observe)

    def screen(self) -> str:
        return self._eyes.look(max_age_s=SCREEN_AGE_S if self._avatar.in_control else 0).signature

    def is_a_move(self, press: Press) -> bool:
        return self._avatar.in_control and set(press.inputs) <= set(self._keymap.actions.moves)

    def take_stock(self) -> None:
        """Reads the variables and the screen, and puts what has changed down to the last press."""
        if self._read_t == self._game.t:
            return
        self._read_t = self._game.t
        self._gauge.read()
        if (last := self._recent_deed()) is None:
            return
        if (screen := self.screen()) != last.screen:
            self.book.ways.setdefault(last.screen, {})[screen] = last
        for reading in self.book.readings:
            if reading.has_neared:
                deed = last._replace(at=None) if self.is_a_move(last.press) else last
                self.book.add(reading, deed, is_a_trigger=False)
            elif reading.has_changed and self._may_be_the_trigger(reading, last):
                self._note_trigger(reading)

    def _input_for(self, action_or_key: str) -> str:
        bound = (
            name for each in self._keymap.bindings if each.action == action_or_key for name in each.all_inputs
        )
        return next(bound, action_or_key if ":" in action_or_key else f"key:{action_or_key.title()}")

    def _before_press(self, inputs: Sequence[str], point: Flat | None) -> None:
        game = self._game
        if game.t - self._read_t >= READ_EVERY_S:
            self.take_stock()
        at = game.pos if self._avatar.in_control and CLICK not in inputs else None
        self._last = Deed(self.screen(), self._presser.describe(inputs, point), game.t, at)

    def _observe(self) -> None:
        game, last = self._game, self._last
        before, self._state = self._state, game.state
        if last and last.at and game.held and self._avatar.in_control and game.state.scene == before.scene:
            # A walk may end at a door, long after its key was pressed.
            self._last = last._replace(press=Press(tuple(game.held)), t=game.t, at=game.pos)
        for reading in self.book.readings:
            match trigger := reading.rule.trigger:
                case TriggerWords("enter", scene) if is_entered(scene, before, game.state):
                    self.book.just_entered.append(reading)
                    self._note_trigger(reading)
                case TriggerWords("call") if game.state.blocks and self._has_first_run(trigger):
                    self._note_trigger(reading)
        if game.t - self._read_t >= READ_EVERY_S:
            self.take_stock()

    def _note_trigger(self, reading: RuleReading) -> None:
        self._gauge.note_goal(reading.rule.after)
        if last := self._recent_deed():
            self.book.add(reading, last, is_a_trigger=True)

    def _has_first_run(self, call: TriggerWords) -> bool:
        """Whether the last step ran that function for the first time. A class is known only by its file."""
        owner, name = call.function
        files = {number: block.file for number, block in self._memory.blocks.items() if block.name == name}
        stem = PurePosixPath(owner).stem
        of_owner = [
            number for number, file in files.items() if answers_to(stem, PurePosixPath(file).stem, "")
        ]
        return not set(of_owner or files).isdisjoint(self._game.state.blocks)

    def _may_be_the_trigger(self, reading: RuleReading, deed: Deed) -> bool:
        """Judges a press after which the rule's variables changed."""
        if (known := self.book.levers.get((reading, deed.screen, deed.press))) is not None:
            return known.is_a_trigger
        if reading in self.book.keys:
            return deed.press.inputs == (self.book.keys[reading],)
        trigger = reading.rule.trigger
        return trigger is not None and trigger.verb == "call" and not self._memory.blocks

    def _recent_deed(self) -> Deed | None:
        return self._last if self._last and self._game.t - self._last.t <= EFFECT_S else None
