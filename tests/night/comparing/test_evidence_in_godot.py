"""Pictures and films of two builds of the shop, in real Godot."""

import shutil
from contextlib import contextmanager

import pytest
from PIL import Image

from playgoblin import read_run
from playgoblin.analysis.derived.steps import steps_until
from playgoblin.config import Config
from playgoblin.engines.launch import never
from playgoblin.engines.targets import find_target
from playgoblin.night.comparing.builds import Builds, OpenBuild
from playgoblin.night.comparing.diffing import edits_between
from playgoblin.night.comparing.filming import film
from playgoblin.night.comparing.picturing import picture_partings
from playgoblin.night.comparing.route import Route
from playgoblin.night.comparing.search import Search
from playgoblin.night.comparing.shortening import shortened
from playgoblin.protocol.files import CLIP, STILL
from tests.helpers import GAMES
from tests.playing import godot, play

pytestmark = pytest.mark.long

DIAL = """extends Node2D
func _draw() -> void:
\tdraw_circle(Vector2(560, 60), 14, Color.WHITE)
\t# Another in each launch.
\tdraw_circle(Vector2(40 + Crypto.new().generate_random_bytes(1)[0], 300), 6, Color.RED)
"""


def shop(folder, file="dial.gd", old="", new=""):
    shutil.copytree(GAMES / "shop", folder)
    (folder / "dial.gd").write_text(DIAL)
    room = (folder / "room.tscn").read_text()
    script = '[ext_resource type="Script" path="res://dial.gd" id="dial"]\n'
    node = '\n[node name="Dial" type="Node2D" parent="."]\nscript = ExtResource("dial")\n'
    (folder / "room.tscn").write_text(room.replace("[ext_resource", script + "[ext_resource", 1) + node)
    text = (folder / file).read_text()
    assert old in text
    (folder / file).write_text(text.replace(old, new))
    return folder


@pytest.fixture(scope="module")
def route(tmp_path_factory):
    return Route.of(play("shop", tmp_path_factory.mktemp("night"), "--headless").runs[0])


@contextmanager
def builds_with(folder, *edit):
    old, new = (
        find_target(str(game), godot()) for game in (shop(folder / "old"), shop(folder / "new", *edit))
    )
    with old.opened() as old_game, new.opened() as new_game:
        pair = OpenBuild(old, old_game), OpenBuild(new, new_game)
        yield Builds(*pair, edits_between(*pair), Config(), new_game.best_display())


def test_a_shop_that_pays_is_shortened_and_filmed(route, tmp_path):
    with builds_with(tmp_path, "shop.gd", "else -PRICE", "else PRICE") as builds:
        (search := Search(builds)).try_routes([route])
        (parting,) = search.partings.values()
        short = shortened(builds, parting, never)
        steps = steps_until(read_run(short.folder), short.frame / 60)
        film(builds, short, tmp_path, never)
    assert (short.mismatch.before, short.mismatch.old, short.mismatch.new) == (100, 90, 110)
    assert (steps[0], steps[-1]) == ("Click “New game”", "Click “Buy”")
    assert len(steps) <= 8
    with Image.open(tmp_path / CLIP) as clip, Image.open(tmp_path / STILL) as still:
        assert clip.n_frames > 10
        assert still.width > clip.width


@pytest.mark.parametrize(("radius", "places"), [("22", ["top right"]), ("2 * 7", [])])
def test_what_a_script_draws_differs_only_if_it_looks_otherwise(route, tmp_path, radius, places):
    with builds_with(tmp_path, "dial.gd", "14", radius) as builds:
        partings = picture_partings(builds, [route], (), (), never).values()
    assert [parting.mismatch.subject.aspect for parting in partings] == places
    assert all(parting.edit.function == "_draw" for parting in partings)
