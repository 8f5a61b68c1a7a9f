"""Which of several edits is blamed, and which of several mismatches is told."""

from playgoblin.night.comparing.blame import Suspects, blame
from playgoblin.night.comparing.edits import Edit
from playgoblin.night.comparing.mismatch import Mismatch, Subject

LAYER = Mismatch(Subject("look", "/root/Hero/Halo", "layer"), 0, 1, is_initial=True, files=("hero.tscn",))
GOLD = Mismatch(Subject("variable", "Stats", "gold"), 90, 110)


def test_a_things_own_scene_is_likelier_than_one_that_sets_the_same_property():
    other = Edit(file="pause.tscn", line=7, new_text="layer = 2", node="Pause")
    own = Edit(file="hero.tscn", line=9, new_text='[node type="CanvasLayer"]', node="Hud")
    assert blame([LAYER], Suspects([other, own], [], [], []))[0].edit == own
    assert blame([LAYER], Suspects([other], [], [], []))[0].edit == other


def test_an_asset_that_has_nothing_to_do_with_it_is_blamed_last():
    setting = Edit(file="project.godot", line=4, new_text="buy = B", node="input")
    assert blame([GOLD], Suspects([Edit(file="boom.ogg"), setting], [], [], []))[0].edit == setting


def test_a_line_that_only_follows_a_new_name_is_blamed_last():
    renamed = Edit(file="stats.gd", line=3, new_text="gold = coins", is_only_renamed=True)
    real = Edit(file="shop.gd", line=8, new_text="price = -price")
    assert blame([GOLD], Suspects([], [renamed], [], [real]))[0].edit == real


def test_a_thing_that_is_drawn_is_told_before_what_animates_it():
    animator = Mismatch(Subject("presence", "/root/Slash/Player"), False, True, has_a_place=False)
    sprite = Mismatch(Subject("presence", "/root/Slash/Blade"), False, True)
    assert blame([animator, sprite], Suspects([], [], [], []))[0].mismatch == sprite
