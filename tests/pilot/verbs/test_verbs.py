"""The verbs in the toy world, whose writer cannot be asked to find."""

import math
from functools import cache

import pytest

from playgoblin.config import Config
from playgoblin.errors import StepError
from playgoblin.pilot.memory import Memory
from playgoblin.pilot.opening import take_steps
from playgoblin.pilot.verbs.verbs import Verbs
from playgoblin.pilot.world.world import World
from playgoblin.session.looking import look
from playgoblin.session.session import Session
from playgoblin.steps import parse_step
from tests.pilot.toy import VILLAGER, Pedestal, Toy


def do(toy, *steps):
    game = Session(toy)
    verbs = Verbs(game, cache(lambda: World(game, Config(), 1, Memory())))
    for step in steps:
        verbs.do(parse_step(step))
    return game


def test_a_miss_waits_as_long_as_asked_and_says_what_was_there():
    toy = Toy()
    with pytest.raises(StepError, match=r"no “New game” in title.*buttons “Start”, “Options”, “Quit”"):
        do(toy, "click New game within 2")
    assert toy.frame == pytest.approx(120, abs=15)


def test_a_part_of_a_text_gives_way_to_a_button_that_comes_late():
    class Late(Toy):
        def buttons(self):
            start, options, _ = super().buttons()
            options.label = "Start options"
            return [start, options] if self.frame > 30 else [options]

        def press(self, name):
            self.clicks.append(self.aimed_at().label)

    toy = Late()
    do(toy, "click Start")
    assert toy.clicks == ["Start"]


def test_a_card_is_dragged_onto_a_thing():
    toy = Toy(screen="table")
    do(toy, "drag card to ogre")
    assert toy.drops == {"ogre": 1}


@pytest.mark.parametrize("flat", [False, True])
def test_a_walk_presses_only_moves(flat):
    toy = Toy(screen="play", flat=flat)
    do(toy, "walk to (416, -96)" if flat else "walk to (13, 0, 3)")
    assert math.dist((toy.x, toy.z), (13, 3)) < 0.5
    assert toy.pressed == {"key:A", "key:D", "key:W", "key:S"}


def test_a_walk_ends_near_enough_to_talk():
    toy = Toy("villager", screen="play")
    game = do(toy, "walk to Ann", "press interact")
    assert toy.has_talked
    assert look(game).things[0].distance == pytest.approx(math.dist(toy.pos, VILLAGER), abs=0.1)


def test_a_walk_into_a_door_has_arrived():
    toy = Toy(screen="play")
    do(toy, "walk to (14.5, 0, 7)")
    assert toy.scene == "cellar"


def test_a_walk_with_no_way_says_how_near_it_came():
    with pytest.raises(StepError, match=r"found no way there. The player came within 1[23]\.\d m"):
        do(Toy(screen="play"), "walk to (5, 0, -10)")


def test_a_walk_says_that_the_player_cannot_jump():
    with pytest.raises(StepError, match="no way there, and no key that jumps"):
        do(Pedestal(), "walk to (96, -320)")


def test_a_walk_to_what_is_not_there_gives_up_as_soon_as_a_click():
    toy = Toy(screen="play")
    with pytest.raises(StepError, match="no “Stairs”"):
        do(toy, "walk to Stairs")
    assert toy.frame == pytest.approx(20 * 60, abs=15)


def test_a_look_tells_how_far_and_which_way():
    assert "Ann (10 m right)" in str(look(Session(Toy("villager", screen="play"))))


def test_start_steps_take_every_verb():
    toy = Toy("villager")
    steps = ["click Start", *["press Enter"] * 3, "walk to Ann", "press interact"]
    assert take_steps(World(Session(toy), Config(), 1, Memory()), steps)
    assert toy.has_talked


def test_a_part_of_a_name_is_not_taken_to_show():
    with pytest.raises(StepError, match="there is no “An”"):
        do(Toy("villager", screen="play"), "wait for Ann", "wait for An within 1")
