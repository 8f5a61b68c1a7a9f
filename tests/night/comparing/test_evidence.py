"""Shortening a difference, filming it, and finding those that only pictures show, on a toy game."""

from itertools import count

import numpy as np
import pytest
from PIL import Image

from playgoblin import read_run
from playgoblin.analysis.derived.steps import steps_until
from playgoblin.engines.launch import never
from playgoblin.night.comparing.edits import Edit
from playgoblin.night.comparing.filming import film
from playgoblin.night.comparing.mismatch import Subject
from playgoblin.night.comparing.picturing import picture_partings
from playgoblin.night.comparing.shortening import shortened
from playgoblin.night.comparing.sittings import MAX_SITTINGS
from playgoblin.protocol.files import CLIP, STILL
from playgoblin.protocol.messages import LinkClosedError
from tests.night.comparing.painted_stall import Launches, PaintedStall, Pays, Repainted, searched
from tests.night.comparing.stall import BUY, HEAL, WALK, edit_of, pressing

PAYS = edit_of(BUY, "Stats.gold += price", "buy")
SIGN_FILE = Edit(file="res://sign.png")
UNUSED_NODE = Edit(file="res://town.tscn", line=9, node="Spare")


@pytest.fixture
def launches(monkeypatch):
    monkeypatch.setattr("playgoblin.night.comparing.pair.open_session", launches := Launches())
    return launches


@pytest.fixture
def search(launches, tmp_path):
    numbers = count()

    def search(new, *edits, keys="HBB", old=PaintedStall, **more):
        searching = searched(
            old, new, *edits, route=pressing(keys), scratch=tmp_path / str(next(numbers)), **more
        )
        launches.clear()
        return searching

    return search


def only_parting(searching):
    (parting,) = searching.partings.values()
    return parting


def steps(parting):
    return steps_until(read_run(parting.folder), parting.frame / 60)


def values(parting):
    return parting.mismatch.before, parting.mismatch.old, parting.mismatch.new


def pictured(searching):
    found = picture_partings(searching.builds, searching.routes, searching.partings, searching.noise, never)
    return list(found.values())


def test_only_the_steps_that_a_difference_needs_are_left_after_few_tries(search, launches):
    searching = search(Pays, PAYS, keys="HRDHRDHRDHRDBH")
    parting = only_parting(searching)
    short = shortened(searching.builds, parting, never)
    assert steps(short) == ["Press B"]
    assert (short.cause, short.mismatch.subject) == (parting.cause, parting.mismatch.subject)
    assert values(short) == (100, 90, 110)
    assert short.frame < 180
    assert len(launches) <= 2 * 10


def test_a_step_that_the_difference_needs_stays(search):
    class PaysTheHealed(PaintedStall):
        def buy(self):
            self.holders["Stats"]["gold"] += 10 if self.holders["Stats"]["health"] > 5 else -10

    class Silent(PaintedStall):
        def buy(self):
            self.holders["Stats"]["gold"] -= 10

    searching = search(PaysTheHealed, PAYS, keys="RDHRDBR", old=Silent)
    assert steps(shortened(searching.builds, only_parting(searching), never)) == ["Press H", "Press B"]


def test_the_values_are_those_of_the_first_frame_that_differs(search):
    class Tires(PaintedStall):
        cost = 1

        def walk(self):
            if self.frame > 61:
                self.holders["Stats"]["health"] -= self.cost

    class TiresSooner(Tires):
        cost = 2

    searching = search(TiresSooner, edit_of(WALK, "health -= 2", "walk"), keys="D", old=Tires)
    assert values(only_parting(searching)) != (5, 4, 3)
    exact = shortened(searching.builds, only_parting(searching), never)
    assert values(exact) == (5, 4, 3)
    assert (exact.last_frame, exact.frame) == (62, 63)


def test_what_follows_is_read_again_on_the_short_tape(search):
    class Labelled(PaintedStall):
        def things(self):
            stats = self.holders["Stats"]
            return {"/root/Hud": {"text": f"{stats['gold']} gold, {stats['health']} health"}}

    class Both(Labelled, Pays): ...

    searching = search(Both, PAYS, keys="HB", old=Labelled)
    short = shortened(searching.builds, only_parting(searching), never)
    assert [blamed.mismatch.new for blamed in short.blames] == [110, "110 gold, 5 health"]


def test_with_no_time_nothing_is_launched(search, launches, tmp_path):
    searching = search(Pays, PAYS)
    parting = only_parting(searching)
    assert shortened(searching.builds, parting, lambda: True) is parting
    film(searching.builds, parting, tmp_path / "film", lambda: True)
    assert launches == []


def test_a_game_that_ends_is_shortened_and_filmed(search, tmp_path):
    class Quits(PaintedStall):
        def buy(self):
            raise LinkClosedError

    searching = search(Quits, PAYS, keys="HRB")
    short = shortened(searching.builds, only_parting(searching), never)
    assert steps(short) == ["Press B"]
    film(searching.builds, short, tmp_path / "film", never)
    assert (tmp_path / "film" / CLIP).is_file()


def test_the_film_has_both_builds_and_the_picture_marks_only_what_came_to_differ(search, tmp_path):
    class Both(Pays, Repainted): ...

    searching = search(Both, PAYS)
    film(searching.builds, only_parting(searching), tmp_path / "film", never)
    with Image.open(tmp_path / "film" / CLIP) as clip:
        clip.seek(clip.n_frames - 1)
        row = np.asarray(clip.convert("L"))[24 + 210] > 200
    assert (row[:480].sum(), row[486:].sum()) == pytest.approx((80 * 1.5, 120 * 1.5), abs=4)
    with Image.open(tmp_path / "film" / STILL) as still:
        red, green, _ = np.asarray(still)[:, 2 * 486 :].transpose(2, 0, 1)
    columns = np.flatnonzero(((red > 180) & (green < 70)).any(axis=0))
    assert (columns[0], columns[-1]) == pytest.approx((110 * 1.5, 130 * 1.5), abs=8)


def test_with_no_display_nothing_is_drawn(search, launches, tmp_path):
    class Both(Pays, Repainted): ...

    searching = search(Both, PAYS, SIGN_FILE, display="none")
    film(searching.builds, only_parting(searching), tmp_path / "film", never)
    assert pictured(searching) == []
    assert launches == []


def test_a_changed_image_is_a_difference_on_its_thing(search):
    searching = search(Repainted, UNUSED_NODE, SIGN_FILE)
    (parting,) = pictured(searching)
    assert parting.mismatch.subject == Subject("picture", "/root/Town/Sign", "top right")
    assert parting.edit == SIGN_FILE
    assert parting.mismatch.text in ("2%", "3%")
    assert steps(parting) == ["Start the game"]


def test_what_code_draws_is_found_once_it_has_run_and_is_shortened(search):
    class Glows(PaintedStall):
        def paint(self, draw):
            super().paint(draw)
            if self.holders["Stats"]["health"] > 5:
                draw.circle((160, 90), 10, "green")

    searching = search(Glows, edit := edit_of(HEAL, "glow()", "heal"), keys="RBRH")
    (parting,) = pictured(searching)
    assert (parting.edit, parting.mismatch.subject.aspect) == (edit, "middle")
    assert steps(shortened(searching.builds, parting, never)) == ["Press H"]


def test_builds_with_no_sources_are_compared_in_each_scene(search):
    (parting,) = pictured(search(Repainted, are_known=False))
    assert (parting.edit, parting.mismatch.subject.owner) == (None, "town")


def test_harmless_edits_give_no_picture_and_cost_one_play_of_few_frames(search, launches):
    assert pictured(search(PaintedStall, UNUSED_NODE, SIGN_FILE, PAYS, keys="HB" * 20)) == []
    assert len(launches) == 2
    assert 0 < len(launches[0].shots) <= MAX_SITTINGS


def test_with_no_edit_left_to_explain_nothing_is_launched(search, launches):
    assert pictured(search(Pays, PAYS)) == []
    assert launches == []


def test_what_is_drawn_otherwise_in_each_play_is_left_out(search):
    numbers = count()

    class Sparks(PaintedStall):
        def paint(self, draw):
            super().paint(draw)
            spark = next(numbers)
            draw.circle((40 + spark * 7 % 90, 20 + spark * 13 % 50), 4, "orange")

    class Both(Sparks, Repainted): ...

    assert pictured(search(Sparks, SIGN_FILE, old=Sparks)) == []
    (parting,) = pictured(search(Both, SIGN_FILE, old=Sparks))
    assert parting.mismatch.subject.aspect == "top right"


def test_a_picture_that_differs_because_a_variable_does_is_not_blamed_on_another_edit(search):
    harmless = edit_of(HEAL, "var amount = 1", "heal")
    assert pictured(search(Pays, PAYS, harmless, SIGN_FILE, UNUSED_NODE, keys="BH")) == []


def test_a_changed_image_is_still_found_where_a_variable_differs_from_the_start(search):
    class Richer(Repainted):
        def __init__(self, flags):
            super().__init__(flags)
            self.holders["Stats"]["gold"] = 150

    richer = Edit(file="res://stats.gd", line=1, old_text="var gold = 100", new_text="var gold = 150")
    (parting,) = pictured(search(Richer, richer, SIGN_FILE))
    assert (parting.edit, parting.mismatch.subject.aspect) == (SIGN_FILE, "top right")
