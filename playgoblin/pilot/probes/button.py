"""Clicks each new button, twice if nothing changes, so that a dead one shows."""

from collections.abc import Iterator

from playgoblin.pilot.probe import Probe
from playgoblin.pilot.skill import Offer, Priority
from playgoblin.pilot.visit import Visit
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.screen_graph import buttons_of, name_of, signature_of
from playgoblin.pilot.world.trail import wordings
from playgoblin.pilot.world.vocabulary import RESUMES, Leads, leads, words
from playgoblin.pilot.world.world import Answer, World
from playgoblin.protocol.messages import Button

EAGER_S = 20.0


class ButtonProbe(Probe):
    AT_A_PLACE = False

    def offers(self, seen: Observation) -> Iterator[Offer]:
        if self.world.screens.untried(seen.signature):
            yield Offer("button", lambda until: test_an_untried_button(self.world), priority=Priority.SOON)

    def is_ready(self, visit: Visit) -> bool:
        return self._subject(visit) is not None and not self.game.state.captured

    def repeat(self, visit: Visit) -> bool:
        """A tape has clicked it already."""
        button = self._subject(visit)
        return (not visit.is_steered or bool(button and _test(self.world, button))) and self.finish(visit)

    def _subject(self, visit: Visit) -> Button | None:
        return next((own for own in self.game.screen().buttons if own.path == visit.errand.aim.subject), None)


def test_an_untried_button(world: World) -> bool:
    """Those that leave the screen come last. Returns whether there was one."""
    world.game.screen()
    seen = world.observe()
    buttons, names = buttons_of(seen.screen), world.screens.untried(seen.signature)
    if seen.signature == world.screens.pause_menu:
        # It can be opened again after Resume, but perhaps not after the others.
        names = [name for name in names if RESUMES.intersection(words(buttons[name].label))] or names
    if world.is_eager and not world.has_played and world.game.t < EAGER_S:
        names = [name for name in names if leads(buttons[name]) == Leads.INTO_PLAY][::-1] or names
    name = min(
        names,
        key=lambda name: (leads(buttons[name]), world.pointer.presses[name], world.memory.clicks[name]),
        default=None,
    )
    if name and _test(world, buttons[name]):
        world.screens.tried.add(name)
    return name is not None


def _test(world: World, button: Button) -> bool:
    game = world.game
    world.pointer.working.discard(name_of(button.path, button.label))  # It is judged anew, in full.

    def shown() -> tuple[int, str, set[str]]:
        return game.state.loads, signature_of(game.state, game.screen()), wordings(game.screen())

    twice = world.is_hasty and leads(button) == Leads.INTO_PLAY
    before, is_reached = shown(), world.pointer.click(button, twice=twice)
    if is_reached and shown() != before:
        world.last_answer = Answer(loads=before[0], wordings=before[2])
        world.pointer.working.add(name_of(button.path, button.label))
    # Twice tells a dead button from a missed click, and puts a toggle back.
    if is_reached and (shown() == before or button.toggle):
        world.pointer.click(button)
    return is_reached


PROBE = ButtonProbe
