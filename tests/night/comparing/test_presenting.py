"""From the partings of a toy game to differences with their steps, rules and runs."""

import tomllib
from dataclasses import replace
from itertools import count

import msgspec
import pytest

from playgoblin import read_run
from playgoblin.analysis.derived.steps import steps_until
from playgoblin.engines.launch import never
from playgoblin.night.comparing.pair import opened_pair
from playgoblin.night.comparing.presenting import UNTRIED, present
from playgoblin.protocol.differences import Cause
from tests.helpers import analysis_of, event
from tests.night.comparing.painted_stall import Launches, PaintedStall, searched
from tests.night.comparing.stall import BUY, HEAL, edit_of, pressing

PAYS = edit_of(BUY, "Stats.gold += price", "buy")
HEALS_MORE = edit_of(HEAL, "Stats.health += 3", "heal")


class Recorded(PaintedStall):
    """Its run has its variables at every frame, as a rule needs them."""

    def __init__(self, flags):
        super().__init__(flags)
        self.logged = {}

    def things(self):
        return {"/root/Town/Gold": {"text": f"Gold: {self.holders['Stats']['gold']}"}}

    def tick(self): ...

    def step(self, step):
        for _ in range(step.frames):
            if (values := self.holders["Stats"]) != self.logged:
                self.logged, watched = dict(values), [f"Stats.{name}" for name in values]
                data = {"frame": self.frame, "set": {"Stats": self.logged}, "watched": watched}
                self.inputs.append(event(self.frame / 60, "variables_changed", **data))
            super().step(msgspec.structs.replace(step, frames=1))
            self.tick()
        return self.first_state()


class Pays(Recorded):
    def buy(self):
        super().buy()
        self.holders["Stats"]["gold"] += 20


class PaysAndHealsMore(Pays):
    def heal(self):
        self.holders["Stats"]["health"] += 3


class Free(Recorded):
    def buy(self):
        super().buy()
        self.holders["Stats"]["gold"] += 10


class ChargesLate(Free):
    due = -1

    def buy(self):
        super().buy()
        self.due = self.frame + 60

    def tick(self):
        if self.frame == self.due:
            self.holders["Stats"]["gold"] -= 10


@pytest.fixture
def launches(monkeypatch):
    monkeypatch.setattr("playgoblin.night.comparing.pair.open_session", launches := Launches())
    return launches


@pytest.fixture
def told(launches, tmp_path):
    numbers = count()

    def told(new, *edits, keys="HRDBH", old=Recorded, display="none", is_time_up=never):
        scratch = tmp_path / str(next(numbers))
        search = searched(old, new, *edits, route=pressing(keys), scratch=scratch, display=display)
        told.builds = search.builds
        launches.clear()
        return present(search.builds, list(search.partings.values()), (), tmp_path / "out", is_time_up)

    return told


def test_a_shop_that_pays_is_told_with_its_step_its_cause_and_a_run_to_replay(told, tmp_path):
    (difference,) = told(Pays, PAYS, display="virtual")
    assert difference.sentence == "`Stats.gold` went from 100 to 90; now it goes to 110."
    assert difference.steps == ["Press B"]
    assert difference.cause == Cause("res://shop.gd", 1, "buy")
    assert difference.then == ["`Gold` read “Gold: 90”; now it reads “Gold: 110”."]
    assert steps_until(read_run(tmp_path / "out" / difference.folder), difference.t) == ["Press B"]
    assert (tmp_path / "out" / difference.clip).is_file()
    assert (tmp_path / "out" / difference.picture).is_file()


def test_a_reversed_effect_comes_before_a_number_that_was_plainly_set(told):
    differences = told(PaysAndHealsMore, HEALS_MORE, PAYS)
    assert [(one.name, one.surprise) for one in differences] == [
        ("Stats.gold", "reversed"),
        ("Stats.health", "plain"),
    ]
    assert [one.clip for one in differences] == ["", ""]


def test_an_id_outlasts_another_tape_and_a_moved_line(told):
    first, other = told(PaysAndHealsMore, HEALS_MORE, PAYS)
    (again,) = told(Pays, replace(PAYS, line=70), keys="BB")
    assert again.id == first.id
    assert other.id != first.id


def test_an_effect_that_only_comes_later_has_not_vanished(told):
    (gone,), (late,) = told(Free, PAYS), told(ChargesLate, PAYS)
    assert (gone.surprise, late.surprise) == ("vanished", "near")
    assert gone.sentence == "`Stats.gold` went from 100 to 90; now it stays at 100."
    assert late.sentence == "`Stats.gold` went from 100 to 90; now that comes about 1 s later."


@pytest.mark.parametrize("new", [Pays, Free, ChargesLate])
def test_the_old_rule_holds_on_the_old_build_and_breaks_on_the_new(told, new):
    (difference,) = told(new, PAYS)
    with opened_pair(told.builds, pressing("HB")) as pair:
        pair.read_at(600)

    def verdict(rule, side):
        analysis = analysis_of(side.plan.folder, **tomllib.loads(rule))
        if any(finding.type == "broken_rule" for finding in analysis.findings):
            return "broken"
        return (
            next(check.reason for check in analysis.checks if "Stats.gold" in check.name).split()[0].lower()
        )

    assert verdict(difference.rules.old, pair.old) == "held"
    assert verdict(difference.rules.old, pair.new) == "broken"
    assert verdict(difference.rules.new, pair.new) == "held"
    assert verdict(difference.rules.new, pair.old) == "broken"


def test_with_no_time_left_nothing_is_launched_and_the_long_way_is_told(told, launches):
    (difference,) = told(Pays, PAYS, display="virtual", is_time_up=lambda: True)
    assert launches == []
    assert difference.steps == ["Press H", "Press R", "Press D", "Press B"]
    assert difference.folder
    assert difference.rules.old.startswith(UNTRIED)


@pytest.mark.parametrize("variable", ["api_token", "greeting"])
def test_no_secret_is_told(told, monkeypatch, variable):
    secret = "s3cr3tV4lu3Xq9Zk2"
    if variable == "greeting":
        monkeypatch.setenv("SHOP_TOKEN", secret)

    class SignsIn(Recorded):
        word = "none of that"

        def buy(self):
            self.holders["Stats"][variable] = self.word

    class Leaks(SignsIn):
        word = secret

    (difference,) = told(Leaks, PAYS, old=SignsIn)
    assert difference.name == f"Stats.{variable}"
    assert secret[:8].encode() not in msgspec.json.encode(difference)
