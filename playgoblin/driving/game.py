"""A running game that a test or an agent drives, as Playwright's Page is a page."""

import math
from collections.abc import Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from playgoblin.driving.effect import Effect
from playgoblin.driving.held_game import GameEndedError, HeldGame
from playgoblin.errors import GoblinError
from playgoblin.pilot.verbs.aiming import Wanted
from playgoblin.pilot.verbs.verbs import WAYS
from playgoblin.session.looking import Look, look
from playgoblin.steps import CLICKS, ParsedStep, parse_step, spelled_thing

if TYPE_CHECKING:
    from playgoblin.analysis.findings.model import Finding

__tracebackhide__ = True  # So that pytest shows the line of the test that failed.

Thing = str | Sequence[float]
"""A text, a name or a path; or a point."""


class Game(HeldGame):
    """A game that `playgoblin.launch` has started. Time passes in it only while a method runs.

    Each verb waits by itself for `within` game-seconds, or 20, and raises StepError if it cannot be done.
    Where several things have one name, `nth` chooses: 0 is the first, and -1 the last.
    """

    def click(
        self,
        thing: Thing,
        *,
        nth: int | None = None,
        button: Literal["left", "right", "middle"] = "left",
        double: bool = False,
        within: float | None = None,
    ) -> Effect:
        """Clicks a button, a card, a text or a thing in the world, or a point in the window's pixels.

        It waits until the thing is there, enabled, at rest and under the pointer, and scrolls to it.
        """
        verbs = {("left", False): "click", ("left", True): "double-click"}
        verb = verbs.get((button, double), f"{button}-click")
        if verb not in CLICKS or (double and button != "left"):
            raise GoblinError("a mouse button is left, right or middle, and only the left one clicks double")
        return self.take(ParsedStep(verb, _thing(thing, nth), within=within))

    def hover(self, thing: Thing, *, nth: int | None = None, within: float | None = None) -> Effect:
        """Moves the pointer onto a thing or a point, as `click` does."""
        return self.take(ParsedStep("hover", _thing(thing, nth), within=within))

    def press(self, name: str, *, rest: float | None = None) -> Effect:
        """Taps an action ("jump"), a key ("Enter"), a button ("mouse:right", "pad:a") or a chord ("Ctrl+S").

        The game then has `rest` seconds to answer, or 0.2.
        """
        return self.take(ParsedStep("press", name, rest=rest))

    def hold(self, name: str, seconds: float, *, rest: float | None = None) -> Effect:
        """Holds what `press` would tap. With a `rest` of 0, it is still down when the next verb begins."""
        return self.take(ParsedStep("hold", name, amount=seconds, rest=rest))

    def type(self, text: str, *, into: Thing | None = None, within: float | None = None) -> Effect:
        """Types into the text field that has the focus, or first clicks the one that `into` names."""
        if into is None:
            return self.take(ParsedStep("type", f'"{text}"'))
        return self.take(ParsedStep("type", f'"{text}"', _thing(into), within=within))

    def drag(
        self,
        thing: Thing,
        to: Thing,
        *,
        nth: int | None = None,
        to_nth: int | None = None,
        within: float | None = None,
    ) -> Effect:
        """Drags with the left button, from one thing or point to another."""
        return self.take(ParsedStep("drag", _thing(thing, nth), _thing(to, to_nth), within=within))

    def turn(self, way: Literal["left", "right", "up", "down"], degrees: float) -> Effect:
        """Turns a 3D view with the mouse."""
        if way not in WAYS:
            raise GoblinError(f"a view turns left, right, up or down, and not {way!r}")
        return self.take(ParsedStep("turn", way, amount=degrees))

    def face(self, thing: str, *, nth: int | None = None, within: float | None = None) -> Effect:
        """Turns a first-person view until the thing is in its middle."""
        return self.take(ParsedStep("face", _thing(thing, nth), within=within))

    def walk_to(self, thing: Thing, *, nth: int | None = None, within: float | None = None) -> Effect:
        """Has the pilot walk up to a node, the nearest of a kind, or a position in the engine's units.

        It may take 120 game-seconds. The first walk finds the player, by trying the keys that move it.
        """
        return self.take(ParsedStep("walk to", _thing(thing, nth), within=within))

    def wait(self, seconds: float) -> Effect:
        """Lets so much game time pass."""
        return self.take(ParsedStep("wait", amount=seconds))

    def wait_for(self, thing: str, *, within: float | None = None) -> Effect:
        """Waits until a text, a button or a thing is there."""
        return self.take(ParsedStep("wait for", _thing(thing), within=within))

    def wait_until(self, expression: str, *, within: float | None = None) -> Effect:
        """Waits until an expression is true. `before(...)` in it is the value when the wait began."""
        return self.take(ParsedStep("wait until", expression, within=within))

    def explore(self, minutes: float = 1) -> "list[Finding]":
        """Lets the pilot play, and returns what the checks and the rules find in the run so far.

        Unless the game has crashed or quit meanwhile, it can be driven on afterwards.
        """
        self._check_running()
        with suppress(GameEndedError):
            self.take(ParsedStep("explore", amount=minutes))
        return self.findings()

    def do(self, step: str) -> Effect:
        """Takes a step as settings and agents write it, such as "click Buy" or "hold right 1.5"."""
        try:
            parsed = parse_step(step)
        except ValueError as error:
            raise GoblinError(str(error)) from None
        if parsed.verb == "read":
            return Effect(step, self.time, value=self.read(parsed.what))
        if parsed.verb == "save as":
            folder = self.save_as(parsed.what)
            return Effect(
                step, self.time, others=[f"saved in {folder.parent.name}/{folder.name}"], value=folder
            )
        if parsed.verb == "reach":
            return self.reach(parsed.what, within=parsed.within)
        return self.take(parsed)

    def reach(
        self, place: str, *, within: float | None = None, report: str | PathLike[str] | None = None
    ) -> Effect:
        """Gets to a scene, a text or a button, a [[screen]], or a function such as "Shop.buy".

        Before any input, the game begins anew with a tape that leads there, from the archive in `report` or
        from a saved start. Otherwise the pilot explores, for `within` game-seconds, or 300.
        """
        from playgoblin.driving.reaching import reach

        return reach(self, ParsedStep("reach", place, within=within), Path(report) if report else None)

    def save_as(self, name: str) -> Path:
        """Keeps the play so far as a start for later nights and tests, and returns its folder."""
        from playgoblin.driving.saving import save_as

        return save_as(self, name)

    def read(self, expression: str) -> Any:
        """Gives the value of a variable or an expression, such as "Stats.gold" or "count(Enemy)"."""
        with self.driving(f"read {expression}"):
            return self._do(ParsedStep("read", expression))

    def look(self) -> Look:
        """Gives the scene, the texts, the buttons, the things near by and the player. It prints well."""
        with self.driving("look"):
            return look(self.session)

    def shows(self, thing: str) -> bool:
        """Whether a text, a button or a thing is there now. It does not wait."""
        with self.driving(f"look for {thing}"):
            return Wanted(thing).is_shown(self.session)

    def picture(self, file: str | PathLike[str] | None = None) -> Path:
        """Takes a picture, and returns its file, which is in the run folder unless one is named.

        A headless game is first played again up to here in a twin that draws.
        """
        with self.driving("take a picture"):
            taken = self._photography.take(self.folder / "pictures")
        if file is None:
            return taken
        from PIL import Image

        try:
            Path(file).parent.mkdir(parents=True, exist_ok=True)
            with Image.open(taken) as image:
                image.save(file)
        except (OSError, ValueError) as error:
            raise GoblinError(f"cannot save the picture as {file}: {error}") from None
        return Path(file)


def _thing(thing: Thing, nth: int | None = None) -> str:
    with suppress(TypeError):
        if isinstance(thing, str) or (len(thing) in (2, 3) and all(map(math.isfinite, thing))):
            return spelled_thing(thing, nth)
    raise GoblinError(f"{thing!r} is neither a text, a name or a path, nor a point such as (120, 40)")
