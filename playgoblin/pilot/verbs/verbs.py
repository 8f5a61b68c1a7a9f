"""The verbs. Each waits by itself, in game time, and raises StepError where it cannot be done."""

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from playgoblin.errors import StepError
from playgoblin.pilot.verbs import reading
from playgoblin.pilot.verbs.aiming import BEAT_S, LOOK_AGAIN_S, Aiming, Wanted, is_on_screen, point_on
from playgoblin.pilot.verbs.giving import FRAME_S, give
from playgoblin.pilot.verbs.keys import as_shortcut, inputs_for_letter, inputs_named
from playgoblin.pilot.verbs.turning import Turning
from playgoblin.protocol.events import CLICK
from playgoblin.protocol.messages import Flat, GetBindings, Match
from playgoblin.session.looking import look
from playgoblin.session.session import Session
from playgoblin.steps import CLICKS, PRESS_S, ParsedStep, point_in, unquoted
from playgoblin.variables.expression import Expression

if TYPE_CHECKING:
    from playgoblin.pilot.world.world import World

Where = Wanted | tuple[float, ...]
"""A thing, or a point."""

WITHIN_S, WALK_WITHIN_S = 20.0, 120.0
"""The game time for which a verb waits or walks, unless it is told otherwise."""
REACH_WITHIN_S = 300.0
"""The game time for which the pilot explores in search of a place."""
BEFORE_THE_FIRST_INPUT_S = 0.12
"""About so long passes in a driven game, while it is watched for what changes by itself."""
REST_S = 0.2
"""After an input, for the game to answer it."""
CLICK_DOWN_S = 0.05
LETTER_S = 2 * FRAME_S
DRAG_MOVES = 10
DRAG_BEGINS_PX = 16
"""Engines take a shorter way for a click that slipped."""
READ_AGAIN_S = 0.05
WAYS = {"right": (1, 0), "left": (-1, 0), "up": (0, 1), "down": (0, -1)}


class Onlooker:
    """Is told what the verbs are about to do. This one lets all happen, and notes nothing."""

    def before_input(self, inputs: Sequence[str]) -> None:
        """May raise StepError, to refuse them."""

    def rest(self, game: Session, seconds: float) -> None:
        """Lets that time pass with nothing held."""
        give(game, (), seconds)


class Verbs:
    """`world` gives the pilot's parts, which are slow to import, when a verb first needs them."""

    def __init__(
        self,
        game: Session,
        world: "Callable[[], World]",
        onlooker: Onlooker | None = None,
        *,
        knows_all_keys: bool = True,
    ) -> None:
        self._game = game
        self._world = world
        self._onlooker = onlooker or Onlooker()
        self._knows_all_keys = knows_all_keys
        self._turning = Turning(game)

    def do(self, step: ParsedStep) -> object:
        """Takes a step. Only "read" returns anything."""
        verb, what, where, amount = step.verb, step.what, where_in(step.what), step.amount or 0
        within_s = WITHIN_S if step.within is None else step.within
        rest_s = REST_S if step.rest is None else step.rest
        match verb:
            case "read":
                return reading.read(self._game, Expression(what))
            case "hover":
                self.hover(where, within_s)
            case "press":
                self.hold(what, PRESS_S, max(rest_s, FRAME_S))
            case "hold":
                self.hold(what, amount, rest_s)
            case "type":
                self.type(unquoted(what), where_in(step.to) if step.to else None, within_s)
            case "drag":
                self.drag(where, where_in(step.to), within_s)
            case "turn":
                right, up = WAYS[what]
                self.turn(right * amount, up * amount)
            case "face":
                self.face(Wanted(what), within_s)
            case "walk to":
                self.walk_to(where, within_s, WALK_WITHIN_S if step.within is None else step.within)
            case "wait":
                self._rest(amount)
            case "wait for":
                self.wait_for(Wanted(what), within_s)
            case "wait until":
                self.wait_until(Expression(what), within_s)
            case "reach":
                self.reach(what, REACH_WITHIN_S if step.within is None else step.within)
            case "save as":
                raise StepError("only a test or an agent can save a start")
            case "explore":
                self.explore(amount)
            case _:
                self.click(where, within_s, CLICKS[verb], twice=verb == "double-click")
        return None

    def hover(self, where: Where, within_s: float) -> None:
        self._onlooker.before_input(())
        self._point_at(where, within_s)
        self._rest()

    def click(self, where: Where, within_s: float, button: str = "left", *, twice: bool = False) -> None:
        game, down = self._game, f"mouse:{button}"
        self._point_at(where, within_s)
        self._onlooker.before_input([down])
        give(game, [down], CLICK_DOWN_S)
        if twice:
            give(game, (), CLICK_DOWN_S)
            give(game, ["mouse:double" if down == CLICK and game.supports("typing") else down], CLICK_DOWN_S)
        self._rest()

    def hold(self, chord: str, seconds: float, rest_s: float) -> None:
        """With no `rest_s`, the inputs are still down when the next verb begins."""
        game = self._game
        inputs = inputs_named(chord, game.ask(GetBindings()).bindings, knows_all_keys=self._knows_all_keys)
        given = as_shortcut(inputs) if game.supports("typing") else inputs
        self._onlooker.before_input(list(dict.fromkeys(inputs + given)))
        give(game, given, seconds)
        if rest_s:
            self._rest(rest_s)

    def type(self, text: str, into: Where | None, within_s: float) -> None:
        game = self._game
        letters = [inputs_for_letter(letter, has_characters=game.supports("typing")) for letter in text]
        if into is not None:
            self.click(into, within_s)
        self._onlooker.before_input([name for inputs in letters for name in inputs])
        for inputs in letters:
            give(game, inputs, LETTER_S)
            give(game, (), FRAME_S)
        self._rest()

    def drag(self, source: Where, to: Where, within_s: float) -> None:
        """Looks for where to drop only once the drag has begun, since that may show only then."""
        game = self._game
        x, y = self._point_at(source, within_s)
        self._onlooker.before_input([CLICK])
        give(game, [CLICK], CLICK_DOWN_S)
        try:
            if isinstance(to, Wanted):
                if not to.find(game, is_on_screen).matches:
                    give(game, [CLICK], BEAT_S, pointer=(x, y := y - DRAG_BEGINS_PX))
                thing = self._await(to, is_on_screen, "is not in sight", within_s, held=[CLICK])
                if thing.scroll:
                    thing = Aiming(game, to, [CLICK]).reach(within_s)
                end_x, end_y = point_on(thing)
            else:
                end_x, end_y = self._in_window(to)
            for move in range(1, DRAG_MOVES + 1):
                share = move / DRAG_MOVES
                on_the_way = round(x + share * (end_x - x)), round(y + share * (end_y - y))
                give(game, [CLICK], 2 * FRAME_S, pointer=on_the_way)
            give(game, [CLICK], PRESS_S)
        except StepError:
            give(game, (), FRAME_S)
            raise
        self._rest()

    def turn(self, right_degrees: float, up_degrees: float) -> None:
        self._onlooker.before_input(())
        self._turning.turn(math.radians(right_degrees), math.radians(up_degrees))
        self._rest()

    def face(self, wanted: Wanted, within_s: float) -> None:
        def found(among: Wanted) -> Match:
            return self._await(among, lambda match: match.pos, "has no place in the world", within_s)

        chosen = Wanted(found(wanted).path)
        self._onlooker.before_input(())
        self._turning.face(lambda: found(chosen))
        self._rest()

    def walk_to(self, where: Where, find_within_s: float, within_s: float) -> None:
        from playgoblin.pilot.verbs.walking import Walk

        goal = where if isinstance(where, Wanted) else self._game.units.from_engine(where)
        self._onlooker.before_input(())
        try:
            Walk(self._world(), goal, within_s).run(find_within_s)
        except StepError:
            give(self._game, (), FRAME_S)
            raise
        self._rest()

    def reach(self, place: str, within_s: float) -> None:
        from playgoblin.pilot.memory import Memory
        from playgoblin.pilot.verbs.exploring import explore
        from playgoblin.pilot.verbs.reaching import objective_in, play_until

        world = self._world()
        self._onlooker.before_input(())
        play_until(
            self._game, objective_in(place, world.get(Memory).blocks), lambda: explore(world, within_s)
        )

    def explore(self, minutes: float) -> None:
        from playgoblin.pilot.verbs.exploring import explore

        self._onlooker.before_input(())
        explore(self._world(), minutes * 60)

    def wait_for(self, wanted: Wanted, within_s: float) -> None:
        deadline = self._game.t + within_s
        while not wanted.is_shown(self._game):
            if self._game.t >= deadline:
                raise look(self._game).miss(unquoted(wanted.words))
            give(self._game, (), LOOK_AGAIN_S)

    def wait_until(self, expression: Expression, within_s: float) -> None:
        """Where several things answer to a name, it must hold for all. `before` is when the wait began."""
        game, deadline = self._game, self._game.t + within_s
        before = values = reading.values_for(game, expression)
        while True:
            outcomes = list(expression.outcomes(values, before))
            failing = [outcome for outcome in outcomes if not outcome.value]
            if outcomes and not failing:
                return
            if game.t >= deadline:
                why = (
                    reading.what_was_read(failing)
                    if failing
                    else reading.why_no_value(game, expression, values)
                )
                raise StepError(f"it is not so after {within_s:g} s: {why or 'it names no variable'}")
            give(game, (), READ_AGAIN_S)
            values = reading.values_for(game, expression)

    def _rest(self, seconds: float = REST_S) -> None:
        self._onlooker.rest(self._game, seconds)

    def _point_at(self, where: Where, within_s: float) -> Flat:
        """Returns where the pointer then is."""
        if isinstance(where, Wanted):
            Aiming(self._game, where).reach(within_s)
        else:
            give(self._game, (), BEAT_S, pointer=self._in_window(where))
        return self._game.pointer

    def _in_window(self, point: tuple[float, ...]) -> Flat:
        width, height = self._game.screen().size
        if len(point) != 2 or (width and not (0 <= point[0] < width and 0 <= point[1] < height)):
            raise StepError(f"{point} is no point in the window, which has {width:g} by {height:g} pixels")
        return round(point[0]), round(point[1])

    def _await(
        self,
        wanted: Wanted,
        suits: Callable[[Match], object],
        unsuitable: str,
        within_s: float,
        *,
        held: Sequence[str] = (),
    ) -> Match:
        game, deadline = self._game, self._game.t + within_s
        while not (found := wanted.find(game, suits)).matches or found.is_ambiguous:
            if game.t >= deadline:
                raise wanted.miss(game, suits, unsuitable)
            give(game, held, LOOK_AGAIN_S)
        return found.matches[0]


def where_in(words: str) -> Where:
    return point_in(words) or Wanted(words)
