"""How a look names what a game shows."""

import pytest

from playgoblin.protocol.messages import Button, GetScreen, GetTargets, Screen, Target, Targets
from playgoblin.session.locating import find
from playgoblin.session.looking import Look, look
from playgoblin.session.session import Session
from tests.pilot.toy import Toy


class Showing(Toy):
    def __init__(self, *, buttons=(), texts=(), targets=()):
        super().__init__()
        self.answers = {GetScreen: Screen(buttons=buttons, texts=texts), GetTargets: Targets(targets)}

    def ask(self, request):
        return self.answers.get(type(request)) or super().ask(request)


@pytest.mark.parametrize("level", ["/root/World", "/root/Game/View/World"])
def test_a_level_at_any_depth_shows_its_things_without_their_parts(level):
    targets = [
        Target(f"{level}/Floor", "res://world.tscn:Floor", "body", pos=(0, 0, 0)),
        Target(f"{level}/Slime", "res://slime.tscn", "body", pos=(9, 0, 0)),
        Target(f"{level}/Slime/Hurtbox", "res://hurtbox.tscn", "area", pos=(9, 1, 0)),
        Target(f"{level}/Chest/Lid", "res://chest.tscn:Lid", "area", pos=(2, 0, 0)),
    ]
    things = look(Session(Showing(targets=targets))).things
    assert {thing.name for thing in things} == {"Floor", "Slime", "Chest"}


def test_a_copy_that_the_engine_has_named_is_one_thing():
    tower = "/root/World/@Node3D@12"
    parts = [Target(f"{tower}/{part}", f"res://tower.tscn:{part}", "area", pos=(0, 0, 0)) for part in "AB"]
    assert [thing.path for thing in look(Session(Showing(targets=parts))).things] == [tower]


def test_buttons_with_one_name_are_told_apart_in_words_that_find_them():
    flags = [Button(f"/root/Menu/{language}/Button", "Button", (0, 0)) for language in ("English", "Thai")]
    offers = [Button(f"/root/Menu/{ware}/Offer", "Buy", (0, 0)) for ware in ("Sword", "Bow")]
    game = Session(Showing(buttons=flags + offers, texts=["Button", "Button", "Buy", "Buy"]))
    assert look(game).buttons == ["English/Button", "Thai/Button", "Buy", "Buy"]
    assert [match.path for match in find(game, "Thai/Button").matches] == ["/root/Menu/Thai/Button"]


def test_things_with_one_name_are_told_apart_by_whose_they_are():
    paths = [f"/root/Town/{who}/Talk" for who in ("Smith", "Monk")]
    talks = [Target(path, "res://talk.tscn", "area", pos=(0, 0, 0)) for path in paths]
    game = Session(Showing(targets=talks))
    assert [thing.name for thing in look(game).things] == ["Smith/Talk", "Monk/Talk"]
    assert [match.path for match in find(game, "Monk/Talk").matches] == paths[1:]


def test_a_look_lists_all_of_a_busy_screen():
    assert "“Upgrade 49”" in str(Look("shop", [], [f"Upgrade {number}" for number in range(50)], []))
