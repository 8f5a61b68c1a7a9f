"""Tries every input on a game that has stopped answering, so that a softlock shows."""

from collections.abc import Iterator
from itertools import cycle

from playgoblin.analysis.derived.endings import sounds_like_an_ending
from playgoblin.analysis.derived.features import wording
from playgoblin.pilot.probe import Probe
from playgoblin.pilot.skill import Offer, Priority
from playgoblin.pilot.visit import Visit
from playgoblin.pilot.world.choosing import anywhere, point_in
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.rescue import give_up, restart
from playgoblin.pilot.world.screen_graph import signature_of
from playgoblin.pilot.world.trail import TEXT_LEAD_S, wordings
from playgoblin.pilot.world.world import Answer, World
from playgoblin.protocol.events import CLICK, NoAnswer

DULL_S = 40.0
"""With no player, a screen is tested once it has brought nothing for so long."""
TEST_S = 30.0
PRESS_S = 0.25
MAX_TEXTS = 5
AIMED_CHANCE = 0.7


class FreezeProbe(Probe):
    AT_A_PLACE = False

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._tested: set[tuple[int, str]] = set()

    def offers(self, seen: Observation) -> Iterator[Offer]:
        dull_s, place = (
            self.world.screens.dull_s.get(seen.signature, 0),
            (self.game.state.loads, seen.signature),
        )
        is_bare = not (seen.in_control or seen.screen.buttons) and self.world.last_answer is not None
        if is_bare and dull_s > DULL_S and place not in self._tested and not self.world.has_driven:
            self._tested.add(place)
            yield Offer("freeze", lambda _: self._test(seen.t - dull_s), priority=Priority.URGENT)

    def _test(self, since: float) -> None:
        world = self.world
        if not (_is_blind(world) or answers_again(world, since) or restart(world)):
            give_up(world)

    def repeat(self, visit: Visit) -> bool:
        approach, world = visit.errand.aim.approach, self.world
        if visit.recall_player() and approach and visit.is_steered:
            if not visit.is_at(approach.start):
                return False
            visit.cross(approach, 0)
        world.last_answer = Answer(self.game.state.loads)
        if visit.tests:
            answers_again(world, self.game.t)
        return visit.has_been


def _is_blind(world: World) -> bool:
    return not (world.in_control or world.game.screen(with_look=True).look)


def answers_again(world: World, since: float) -> bool:
    """Logs that it does not. Pausing is no answer, since a pause menu opens over a softlock too."""
    game, actions, tries = world.game, world.actions, 0
    world.trail.look()
    answer = world.last_answer
    texts = world.trail.texts_since(since - TEXT_LEAD_S)
    texts = [text for text in texts if not (answer and wording(text) in (answer.wordings or ()))]
    if _is_blind(world) or any(map(sounds_like_an_ending, texts)):
        return False

    def shown() -> object:
        screen = game.screen(with_look=not world.in_control)
        return game.state.loads, signature_of(game.state, screen), wordings(screen), screen.look

    before, moved_t, until = shown(), world.trail.moved_t, game.t + TEST_S
    moves = [own.input for pair in actions.pairs for own in (pair.first, pair.second)]
    keys = dict.fromkeys([*actions.everything, *moves, *(own.input for own in actions.accept)])
    names = cycle(
        [name for number, key in enumerate(keys) for name in (key, CLICK)[: 1 + number % 2]] or [CLICK]
    )
    with game.overtime(TEST_S + 1):
        while game.t < until:
            name, targets = next(names), [own for own in game.targets() if own.rect]
            is_aimed = targets and world.rng.random() < AIMED_CHANCE
            place = (
                point_in(world.rng.choice(targets), world.rng)
                if is_aimed
                else anywhere(game.screen().size, world.rng)
            )
            game.hold((), PRESS_S, pointer=None if game.state.captured else place)
            game.hold([name] * (name != CLICK or not game.hovered), PRESS_S)
            tries += 1
            if world.trail.moved_t > moved_t or shown() != before:
                return True
        game.picture()
    had_answered = world.in_control or bool(
        answer and answer.holds_for(game.state.loads, wordings(game.screen()))
    )
    game.log(NoAnswer(round(since, 2), tries, texts[:MAX_TEXTS], had_answered), pos=game.player_position())
    return False


PROBE = FreezeProbe
