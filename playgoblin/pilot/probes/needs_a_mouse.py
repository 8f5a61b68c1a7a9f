"""Tries a page of buttons with the keys alone, in a game whose other pages take them."""

from collections.abc import Callable
from functools import partial

from playgoblin.analysis.derived.vocabulary import Leads, leads
from playgoblin.pilot.laws.law_probe import LawProbe
from playgoblin.pilot.laws.readings import WALK_S
from playgoblin.pilot.memory import Memory
from playgoblin.pilot.world.keymap import Keymap
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.pointer import SETTLE_S
from playgoblin.pilot.world.sight import Eyes
from playgoblin.protocol.events import Data, PageTested
from playgoblin.protocol.messages import PLAYER_HINTS

ARROWS = ("key:Down",) * 8 + ("key:Up", "key:Right", "key:Left")
"""A slider may have the focus, with a few more between it and a button."""
ACCEPTING, LEAVING = ("key:Enter", "key:Space", "pad:0"), ("pad:1", "key:Escape")
MAX_PAGES, MAX_MOVES = 12, 4


class PageProbe(LawProbe):
    eyes: Eyes
    keymap: Keymap
    memory: Memory

    def __post_init__(self) -> None:
        self._gives_focus = self.memory.gives_focus
        self._with_focus: set[str] = set()
        self._within_reach: set[str] = set()
        """The buttons of those pages."""
        self._tested: set[str] = set()

    def due_test(self, seen: Observation) -> Callable[[], object] | None:
        page, buttons = seen.sight.signature, seen.menu.clickable
        # A click gives the focus too.
        if any(button.path == seen.focus and not seen.menu.presses[name] for name, button in buttons.items()):
            self._with_focus.add(page)
            self._within_reach.update(buttons)
        # Buttons that lead nowhere may be the game itself, played with the mouse.
        is_a_menu = any(leads(button) != Leads.NOWHERE for button in buttons.values())
        is_new = page not in self._tested and len(self._tested) < MAX_PAGES
        takes_keys = bool(self._with_focus) or self._gives_focus
        is_for_the_mouse = seen.menu.opened_by and self._within_reach.isdisjoint(seen.menu.opened_by)
        is_due = takes_keys and is_a_menu and is_new and not is_for_the_mouse
        return partial(self._try, page) if is_due else None

    def test_again(self, test: Data) -> bool:
        if not isinstance(test, PageTested):
            return False
        is_there = not {button.path for button in self.game.screen().buttons}.isdisjoint(test.buttons)
        return is_there and self._test(test.pages_with_focus)

    def _try(self, page: str) -> None:
        self._tested.add(page)
        self._test(len(self._with_focus - {page}))

    def _test(self, pages_with_focus: int) -> bool:
        game, since, first = self.game, self.game.t, self.eyes.look()
        game.wait(SETTLE_S)  # A page may give the focus once it has slid in.
        if (sight := self.eyes.look()).signature != first.signature:
            return False
        paths = [button.path for button in sight.screen.buttons]
        takes_keys = bool(game.state.focus) or sight.signature in self._with_focus
        if not takes_keys and self._is_beside_play():
            return False
        takes_keys = takes_keys or any(self._is_answered(key, 0) for key in ARROWS)
        own = [binding for binding in self.keymap.bindings if not binding.built_in]
        accepting = [*ACCEPTING, *(action.input for action in self.keymap.actions.accept)]
        takes_keys = takes_keys or any(self._is_answered(key, SETTLE_S) for key in dict.fromkeys(accepting))
        others = [action.input for action in (*self.keymap.actions.pause, *self.keymap.actions.others)]
        leaving = [key for key in dict.fromkeys([*LEAVING, *others]) if not key.startswith("mouse:")]
        test = PageTested(
            since=round(since, 3),
            buttons=paths,
            takes_keys=takes_keys,
            can_be_left=takes_keys or any(self._is_answered(key, SETTLE_S) for key in leaving),
            pages_with_focus=pages_with_focus,
            devices=sorted({name.partition(":")[0] for binding in own for name in binding.inputs}),
        )
        game.log(test, next(iter(sight.screen.texts), ""))
        return True

    def _is_beside_play(self) -> bool:
        """Whether a key that moves does move something: a body, or a cursor of the game's own."""
        game, still = self.game, self._places()
        game.wait(WALK_S)
        if self._places() != still:
            return not game.state.paused and any(
                PLAYER_HINTS.intersection(body.hints) for body in game.bodies()
            )
        for key in self.keymap.actions.moves[:MAX_MOVES]:
            game.hold([key], WALK_S)
            if self._places() != still:
                return not game.state.focus
        return False

    def _places(self) -> object:
        return [body.pos for body in self.game.bodies()], self.game.screen(with_look=True).look

    def _is_answered(self, key: str, wait_s: float) -> bool:
        before = self.eyes.look()
        self.game.tap(key, wait_s)
        after = self.eyes.look()
        return bool(self.game.state.focus) or (before.signature, before.wordings) != (
            after.signature,
            after.wordings,
        )


PROBE = PageProbe
