"""What holds for every skill and probe."""

from dataclasses import fields

import pytest

from playgoblin.config import Config
from playgoblin.pilot.loop import all_skills
from playgoblin.pilot.memory import Memory
from playgoblin.pilot.seek import Seek
from playgoblin.pilot.skill import Skill
from playgoblin.pilot.world.pointer import Pointer
from playgoblin.pilot.world.world import World
from playgoblin.session.session import Session
from tests.pilot.skills.test_drive import Track
from tests.pilot.toy import Toy, played


class OutOfReach:
    """Stands in for the link, or for a part that skills share."""

    def __getattr__(self, name):
        raise AssertionError(f"making an offer used `{name}` of the game or of a shared part")


def world_of(toy):
    return World(Session(toy, 60), Config(), 1, Memory())


@pytest.fixture
def offered(monkeypatch):
    """Cuts each skill off from its parts and from the link while it makes offers, and gives their names."""
    names = set()

    def cut_off(offers):
        def guarded(skill, seen):
            with monkeypatch.context() as patch:
                patch.setattr(skill.game, "link", OutOfReach())
                for part in fields(skill):
                    if part.type is not bool:
                        patch.setattr(skill, part.name, OutOfReach())
                made = list(offers(skill, seen))
            names.update(offer.name for offer in made)
            return made

        return guarded

    for kind in (Seek, *map(type, all_skills(world_of(Toy())).values())):
        if "offers" in vars(kind):
            monkeypatch.setattr(kind, "offers", cut_off(kind.offers))
    return names


@pytest.mark.parametrize(
    ("toy", "expected"),
    [
        (lambda: Toy("villager"), {"button", "dialogue", "menus onward", "approach", "explore", "pause"}),
        (lambda: Toy("pit", screen="play"), {"escape", "rub", "act", "mash"}),
        (lambda: Toy(screen="table"), {"point"}),
        (lambda: Track("key:W", (-40, 0, 30)), {"drive trial", "drive"}),
    ],
    ids=["from the title", "into a pit", "at a table", "in a car"],
)
def test_offers_come_from_the_observation_alone(offered, toy, expected):
    played(toy(), 120, seed=2)
    assert offered >= expected


def test_an_errands_offers_come_from_the_observation_alone(offered, case_in, replay):
    _, case = case_in(Toy("throws"), "exception")
    replay(case, Toy("throws"), by_tape=False)
    assert offered >= {"seek button", "seek play", "seek place"}


def test_a_skill_gets_the_parts_that_it_names_and_no_others():
    class Clicker(Skill):
        pointer: Pointer

    world = world_of(Toy())
    assert world.get(Clicker).pointer is world.get(Pointer)
    assert vars(world.get(Clicker)).keys() == {"game", "rng", "pointer"}
