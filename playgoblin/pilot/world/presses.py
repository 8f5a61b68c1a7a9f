"""Notices each press, whichever skill makes it, and makes one again."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from playgoblin.pilot.world.avatar import Avatar
from playgoblin.pilot.world.pointer import PRESS_S, QUICK_HOVER_S, QUICK_S, Pointer
from playgoblin.pilot.world.sight import Eyes, name_of
from playgoblin.protocol.events import CLICK, Vec
from playgoblin.protocol.messages import Flat, Link, Reply, Request, Step, Steps, WrappedLink
from playgoblin.session.lockstep import TAP_S, Hold
from playgoblin.session.session import Session

NEAR_M = 1.0
"""A key is pressed again from no further than this from where it was pressed."""
STRIDE_S = 0.5
"""For which a key that moves the player is held."""


class Press(NamedTuple):
    inputs: tuple[str, ...]
    button: str = ""
    """The name of the one that was clicked."""
    point: Flat | None = None
    """Where anything else was clicked."""


class NoticingLink(WrappedLink):
    """Tells of the inputs that a step is about to press.

    It also tells where the pointer rests, unless that step moves it.
    """

    def __init__(self, link: Link, tell: Callable[[Sequence[str], Flat | None], None]) -> None:
        super().__init__(link)
        self._tell = tell
        self._held: Sequence[str] = ()
        self._pointer: Flat | None = None

    def ask(self, request: Request[Reply]) -> Reply:
        steps = (
            request.steps if isinstance(request, Steps) else [request] if isinstance(request, Step) else []
        )
        for step in steps:
            resting = self._pointer if step.pointer in (None, self._pointer) else None
            if pressed := [name for name in step.hold if name not in self._held]:
                self._tell(pressed, resting)
            self._held, self._pointer = step.hold, step.pointer or self._pointer
        return super().ask(request)


class Presser:
    def __init__(self, game: Session, avatar: Avatar, eyes: Eyes, pointer: Pointer) -> None:
        self._game = game
        self._avatar = avatar
        self._eyes = eyes
        self._pointer = pointer

    def describe(self, inputs: Sequence[str], point: Flat | None) -> Press:
        """Names a press that is about to be made, so that it can be made again."""
        if CLICK not in inputs or point is None or self._game.state.captured:
            return Press(tuple(inputs))
        screen = self._game.screen()
        aimed = next((button for button in screen.buttons if button.path == screen.aimed_at), None)
        return Press((CLICK,), name_of(aimed.path, aimed.label)) if aimed else Press((CLICK,), point=point)

    def make(self, press: Press, *, at: Vec | None = None, is_a_move: bool = False) -> bool:
        """Makes the press with nothing else held, after walking to that place. Returns whether it could."""
        game = self._game
        if press.button:
            buttons = self._pointer.clickable(self._eyes.look()).values()
            button = next((each for each in buttons if name_of(each.path, each.label) == press.button), None)
            return button is not None and self._pointer.click(button)
        if at and not self._walk_to(at):
            return False
        game.hold((), QUICK_HOVER_S, pointer=press.point)
        held_s = STRIDE_S if is_a_move else PRESS_S if press.point else TAP_S
        game.hold_in_turn(Hold(press.inputs, held_s), Hold((), QUICK_S))
        return True

    def _walk_to(self, place: Vec) -> bool:
        if not self._avatar.in_control:
            return False
        if math.dist(self._game.pos, place) <= NEAR_M:
            return True
        route = self._avatar.walker.route_to(place)
        return route is not None and self._avatar.walker.head_for(place, route)
