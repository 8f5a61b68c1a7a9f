"""Which differences are found between two builds of a toy game, and which are rightly not."""

import random
from itertools import count

import pytest

from playgoblin.engines.launch import never
from playgoblin.night.comparing.comparer import Comparer
from playgoblin.night.comparing.edits import Edit
from playgoblin.night.comparing.mismatch import Subject
from playgoblin.night.comparing.search import Search
from playgoblin.protocol.messages import LinkClosedError, Sound
from tests.night.comparing.stall import BUY, HEAL, ROLL, WALK, Stall, builds_of, edit_of, open_stall, pressing

PAYS = edit_of(BUY, "Stats.gold += price", "buy")
HEALS_MORE = edit_of(HEAL, "Stats.health += 2", "heal")
RUNS = edit_of(WALK, "velocity = direction * 2", "walk")
GOLD, HEALTH = Subject("variable", "Stats", "gold"), Subject("variable", "Stats", "health")


@pytest.fixture
def search(monkeypatch, tmp_path):
    monkeypatch.setattr("playgoblin.night.comparing.pair.open_session", open_stall)

    def search(new, *edits, tapes=("HBB",), old=Stall, **known):
        searching = Search(builds_of(old, new, *edits, scratch=tmp_path, **known))
        searching.try_routes(map(pressing, tapes))
        return searching

    return search


def told(searching):
    return {parting.mismatch.subject: parting.edit for parting in searching.partings.values()}


class Pays(Stall):
    def buy(self):
        super().buy()
        self.holders["Stats"]["gold"] += 20


class HealsMore(Stall):
    def heal(self):
        self.holders["Stats"]["health"] += 2


class Runs(Stall):
    def walk(self):
        self.x += 0.2


def test_a_shop_that_pays_is_one_difference_with_its_values_and_its_edit(search):
    (parting,) = search(Pays, PAYS, edit_of(HEAL, "var amount = 1", "heal")).partings.values()
    assert parting.mismatch.subject == GOLD
    assert (parting.mismatch.before, parting.mismatch.old, parting.mismatch.new) == (100, 90, 110)
    assert parting.edit == PAYS
    assert parting.last_frame <= 120 < parting.frame
    assert [one.mismatch.new for one in parting.blames[1:]] == ["Gold: 110"]


def test_two_edits_on_one_tape_are_two_differences(search):
    class Both(Pays, HealsMore): ...

    assert told(search(Both, PAYS, HEALS_MORE)) == {GOLD: PAYS, HEALTH: HEALS_MORE}


def test_nothing_is_believed_once_the_players_are_apart_so_another_tape_must_show_it(search):
    class Both(Pays, Runs): ...

    drifted = search(Both, PAYS, RUNS, tapes=["DB"])
    assert list(told(drifted).values()) == [RUNS]
    assert drifted.ran == {RUNS}
    assert list(told(search(Both, PAYS, RUNS, tapes=["DB", "BD"])).values()) == [RUNS, PAYS]


def test_what_follows_from_a_difference_is_not_blamed_on_a_harmless_edit_that_runs_later(search):
    class HealsByGold(Stall):
        def heal(self):
            self.holders["Stats"]["health"] = self.holders["Stats"]["gold"]

    class Both(Pays, HealsByGold): ...

    harmless = edit_of(HEAL, "var amount := purse()", "heal")
    assert told(search(Both, PAYS, harmless, old=HealsByGold, tapes=["BH"])) == {GOLD: PAYS}


def test_a_number_that_differs_from_the_start_hides_no_later_difference(search):
    class Lucky(Pays):
        def __init__(self, flags):
            super().__init__(flags)
            self.holders["Stats"]["luck"] = 7

    luck = Edit(file="res://stats.gd", line=3, old_text="var luck = 3", new_text="var luck = 7")
    assert told(search(Lucky, luck, PAYS)) == {Subject("variable", "Stats", "luck"): luck, GOLD: PAYS}


def test_renamed_and_added_variables_holders_and_things_are_no_difference(search):
    class Renamed(Stall):
        def __init__(self, flags):
            super().__init__(flags)
            self.holders["Stats"] |= {"fortune": self.holders["Stats"].pop("luck"), "unused": 1}
            self.holders |= {"Spare": {"gold": 1}, "Hero": {"state": "<Strolling>", "last": "@Node@9"}}

        def things(self):
            return {path.replace("Town/", "Town/Hud/My"): facts for path, facts in super().things().items()}

    class Old(Stall):
        def __init__(self, flags):
            super().__init__(flags)
            self.holders["Player"] = {"state": "<Walking>", "last": "@Node@8"}

    searching = search(Renamed, PAYS, old=Old, renames={"Walking": "Strolling", "Player": "Hero"})
    assert told(searching) == {}
    assert searching.frames == pressing("HBB").tape.frames
    assert searching.ran == {PAYS}


def test_a_renamed_holder_is_still_compared(search):
    class Renamed(Pays):
        def changes(self):
            changes = super().changes()
            changes.variables.set = {"Purse": changes.variables.set.get("Stats", {})}
            return changes

    assert told(search(Renamed, PAYS)) == {Subject("variable", "Purse", "gold"): PAYS}


def test_what_differs_between_two_plays_of_one_build_is_left_out(search):
    launches = count()

    class Noisy(Stall):
        def __init__(self, flags):
            super().__init__(flags)
            self.holders["Stats"]["session"] = next(launches)

    class NoisyAndPays(Noisy, Pays): ...

    assert told(search(Noisy, PAYS, old=Noisy)) == {}
    assert told(search(NoisyAndPays, PAYS, old=Noisy)) == {GOLD: PAYS}


def test_a_tape_that_never_repeats_compares_nothing(search):
    launches = count(1)

    class Unsteady(Stall):
        def __init__(self, flags):
            super().__init__(flags)
            self.stride = next(launches)

        def walk(self):
            self.x += self.stride

    searching = search(Unsteady, PAYS, old=Unsteady, tapes=["DB"])
    assert told(searching) == {}
    assert (searching.tapes, searching.unrepeated) == (0, 1)


def test_one_more_random_draw_is_no_difference_but_a_roll_that_is_dropped_is(search):
    class DrawsTwice(Stall):
        def roll(self):
            self.draw()
            super().roll()

    class NeverRolls(Stall):
        def roll(self): ...

    edit = edit_of(ROLL, "Stats.die = randi()", "roll")
    assert told(search(DrawsTwice, edit, tapes=["R"])) == {}
    assert told(search(NeverRolls, edit, tapes=["R"])) == {Subject("variable", "Stats", "die"): edit}


def test_a_sound_that_chance_chooses_differs_only_if_one_build_is_silent(search):
    class Rattles(Stall):
        def roll(self):
            self.sounds.append(Sound(f"res://dice_{self.draw()}.wav"))

    class DrawsFirst(Rattles):
        def roll(self):
            self.draw()
            super().roll()

    class Silent(Stall):
        def roll(self): ...

    edit = edit_of(ROLL, "rattle()", "roll")
    assert told(search(DrawsFirst, edit, tapes=["R"], old=Rattles)) == {}
    assert [subject.kind for subject in told(search(Silent, edit, tapes=["R"], old=Rattles))] == ["sound"]


def test_sounds_looks_and_things_that_only_one_build_shows_are_differences(search):
    class Quiet(Stall):
        def buy(self):
            super().buy()
            self.sounds = [Sound("res://coin.wav", volume_db=-20)]

    class InFront(Stall):
        def things(self):
            return super().things() | {"/root/Town/Sign": {"order": 5}}

    class Bare(Stall):
        def things(self):
            return {path: facts for path, facts in super().things().items() if "text" in facts}

    assert list(told(search(Quiet, PAYS))) == [Subject("sound", "res://coin.wav", "volume_db")]
    assert list(told(search(InFront, are_known=False))) == [Subject("look", "/root/Town/Sign", "order")]
    assert list(told(search(Bare, are_known=False))) == [Subject("presence", "/root/Town/Sign")]


def test_a_game_that_ends_in_one_build_only_is_a_difference(search):
    class Quits(Stall):
        def buy(self):
            raise LinkClosedError

    assert list(told(search(Quits, PAYS))) == [Subject("ending")]


def test_a_writer_with_only_variables_and_a_screen_is_compared_too(search):
    class Plain(Stall):
        supports = frozenset({"variables", "screen"})

    class PlainAndPays(Plain, Pays): ...

    assert told(search(Plain, old=Plain, are_known=False)) == {}
    assert told(search(PlainAndPays, old=Plain, are_known=False)) == {GOLD: None}


def test_a_writer_with_no_variables_cannot_be_compared(search):
    class Blind(Stall):
        supports = frozenset({"screen"})

    searching = search(Blind, old=Blind, are_known=False)
    assert searching.tapes == 0
    assert "variables" in searching.failure


@pytest.mark.parametrize("seed", range(20))
def test_an_edit_shows_on_any_tape_that_runs_it_and_on_no_other(search, seed):
    keys = "".join(random.Random(seed).choices("BHDR", k=4))
    assert told(search(Pays, PAYS, tapes=[keys])) == ({GOLD: PAYS} if "B" in keys else {})


def test_what_a_thing_covers_counts_only_where_nothing_has_come_or_moved(search):
    class Plain(Stall):
        covers, extra = 0, ()

        def things(self):
            return {"/root/Town/Sign": {"covers": self.covers}} | {path: {} for path in self.extra}

    class Reordered(Plain):
        covers = 1

    class WithAHat(Reordered):
        extra = ("/root/Town/Hat",)

    def aspects(new):
        (parting,) = search(new, PAYS, old=Plain).partings.values()
        return [blamed.mismatch.subject.aspect for blamed in parting.blames]

    assert aspects(Reordered) == ["covers"]
    assert aspects(WithAHat) == [""]


def test_two_edits_with_one_effect_are_one_difference(monkeypatch, tmp_path):
    class Shows(Stall):
        price = "10 gold"

        def things(self):
            return {"/root/Town/Sign": {"text": self.price if self.ran else ""}}

    class ShowsLess(Shows):
        price = "10"

    monkeypatch.setattr("playgoblin.night.comparing.pair.open_session", open_stall)
    edits = edit_of(BUY, "Sign.text = price", "buy"), edit_of(HEAL, "Sign.text = price", "heal")
    comparer = Comparer(builds_of(Shows, ShowsLess, *edits, scratch=tmp_path), "HEAD")
    comparer.take_routes([pressing("B"), pressing("H")], never)
    compared = comparer.finish(tmp_path / "out", never)
    assert (len(compared.differences), compared.lines_not_run, compared.left_out) == (1, [], 0)
