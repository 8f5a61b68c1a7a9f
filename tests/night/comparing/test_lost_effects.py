"""Which inputs of a toy game are found to have lost their effect, and which are rightly not."""

from dataclasses import replace
from typing import NamedTuple

import pytest

from playgoblin import analyze, read_run
from playgoblin.config import Config
from playgoblin.engines.launch import RunPlan, never
from playgoblin.night.comparing.comparer import Comparer
from playgoblin.proof.lost_effect import retest
from playgoblin.protocol import messages as link
from playgoblin.protocol.events import Input, LostEffect
from playgoblin.protocol.tape import Cue, Tape
from playgoblin.protocol.validate import validate_run
from tests.night.comparing.painted_stall import Launches, PaintedStall
from tests.night.comparing.stall import BUY, builds_of, edit_of, pressing

DROPPED = replace(edit_of(BUY, "pass", "buy"), old_text="Stats.gold -= price")
CLICKS = replace(pressing(""), tape=Tape({60: Cue(Input(60, ["mouse:left"])), 66: Cue(Input(66))}, 180))


class Shop(PaintedStall):
    """B is the action “buy”. The pointer lies on a button that does the same, and takes the focus."""

    supports = PaintedStall.supports | {"bindings"}
    keys, button, has_focus = ("key:B",), "/root/Town/Buy", False

    def things(self):
        return {"/root/Town/Buy": {"focused": self.has_focus, "pressed": "mouse:left" in self.held}}

    def step(self, step):
        if "mouse:left" in step.hold and "mouse:left" not in self.held:
            self.has_focus = True
            self.ran.add(BUY)
            self.buy()
        return super().step(step)

    def ask(self, request):
        match request:
            case link.GetBindings():
                return link.Bindings([link.Binding("buy", list(self.keys))])
            case link.GetScreen():
                buttons = [link.Button(self.button, self.button.rpartition("/")[2], (0, 0))]
                return link.Screen(buttons=buttons if self.button else [], aimed_at=self.button)
        return super().ask(request)


class OnlyRings(Shop):
    def buy(self):
        self.sounds.append(link.Sound("res://coin.wav"))


class Outcome(NamedTuple):
    findings: list
    folders: list
    builds: object


@pytest.fixture
def compare(monkeypatch, tmp_path):
    for module in ("night.comparing.pair", "proof.lost_effect"):
        monkeypatch.setattr(f"playgoblin.{module}.open_session", Launches())

    def compare(new, edit=DROPPED, *, route=None, old=Shop):
        comparer = Comparer(builds := builds_of(old, new, edit, scratch=tmp_path), "HEAD")
        comparer.take_routes([route or pressing("HDBH")], never)
        folders = comparer.find_lost_effects(tmp_path / "out", never)
        assert comparer.finish(tmp_path / "out", never).differences
        return Outcome(analyze(map(read_run, folders)).findings, folders, builds)

    return compare


def test_a_key_that_only_makes_its_sound_is_a_confirmed_finding_with_its_variable_and_steps(compare):
    (finding,), (folder,), _ = compare(OnlyRings)
    assert (finding.type, finding.confirmed) == ("lost_behaviour", True)
    assert finding.title == "The action “buy” no longer does anything"
    assert "pressing B made Stats.gold 90. Now it is 100" in finding.detail
    assert "Changed: shop.gd:1." in finding.detail
    assert finding.replay.steps == ["Press B"]
    assert list(validate_run(folder)) == []


def test_the_focus_and_a_pressed_look_are_no_effect_of_a_button(compare):
    (finding,) = compare(OnlyRings, route=CLICKS).findings
    assert finding.title == "The button “Buy” no longer does anything"
    assert finding.confirmed


def test_the_key_is_found_though_another_was_pressed_with_it(compare):
    cues = {60: Cue(Input(60, ["key:H", "key:B"])), 70: Cue(Input(70))}
    (finding,) = compare(OnlyRings, route=replace(CLICKS, tape=Tape(cues, 180))).findings
    assert "“buy”" in finding.title


def test_an_action_that_has_lost_all_its_keys_is_lost(compare):
    class Unbound(OnlyRings):
        keys = ()

    assert [finding.confirmed for finding in compare(Unbound).findings] == [True]


class HealsInstead(Shop):
    def buy(self):
        self.heal()


class AsksFirst(Shop):
    asks = False

    def buy(self):
        self.asks = True

    def things(self):
        return super().things() | ({"/root/Town/Question": {"text": "Sure?"}} if self.asks else {})


class OpensLater(Shop):
    def buy(self):
        if self.frame > 240:
            super().buy()


class Rebound(OnlyRings):
    keys = ("key:K",)


class NoButton(OnlyRings):
    button = ""


class OtherButton(OnlyRings):
    button = "/root/Town/Help"


@pytest.mark.parametrize(
    ("new", "route"),
    [
        (HealsInstead, None),
        (AsksFirst, CLICKS),
        (OpensLater, None),
        (Rebound, None),
        (NoButton, CLICKS),
        (OtherButton, CLICKS),
    ],
)
def test_an_input_that_does_something_else_or_was_taken_away_is_only_a_difference(compare, new, route):
    assert compare(new, route=route).findings == []


def test_a_variable_that_changed_by_itself_is_not_put_down_to_a_press(compare):
    class Deaf(Shop):
        def buy(self): ...

    class Rots(Deaf):
        def step(self, step):
            if self.frame <= 182 < self.frame + step.frames:
                self.holders["Stats"]["health"] -= 1
            return super().step(step)

    assert compare(Deaf, old=Rots).findings == []


@pytest.mark.parametrize(
    ("old_text", "new_text", "doubt"),
    [
        ("if is_open:", "if is_open and has_licence:", "a new condition"),
        ("if gold >= 10:", "if gold >= 500:", "Only a number"),
        ("if event.keycode == KEY_B:", "if event.keycode == KEY_K:", "another input"),
    ],
)
def test_an_edit_that_may_be_meant_leaves_it_unconfirmed(compare, old_text, new_text, doubt):
    (finding,) = compare(OnlyRings, replace(DROPPED, old_text=old_text, new_text=new_text)).findings
    assert not finding.confirmed
    assert doubt in finding.detail


def test_it_is_unconfirmed_where_the_state_differed_before_the_press(compare):
    class Unlucky(OnlyRings):
        def __init__(self, flags):
            super().__init__(flags)
            self.holders["Stats"]["luck"] = 0

    (finding,) = compare(Unlucky).findings
    assert not finding.confirmed
    assert "already differed in Stats.luck" in finding.detail


def test_a_secret_that_the_input_used_to_set_is_not_stored(compare):
    class Forgets(Shop):
        def __init__(self, flags):
            super().__init__(flags)
            self.holders["Stats"]["password"] = ""

        def buy(self): ...

    class LogsIn(Forgets):
        def buy(self):
            self.holders["Stats"]["password"] = "open sesame"

    (finding,), (folder,), _ = compare(Forgets, old=LogsIn)
    assert "Stats.password" in finding.detail
    assert "sesame" not in (folder / "events.jsonl").read_text(encoding="utf-8")


class NoGold(OnlyRings):
    def __init__(self, flags):
        super().__init__(flags)
        del self.holders["Stats"]["gold"]


class Quits(Shop):
    def step(self, step):
        raise link.LinkClosedError


@pytest.mark.parametrize(
    ("build", "result"),
    [(OnlyRings, "still_there"), (Shop, "fixed"), (NoGold, "not_reached"), (Quits, "not_reached")],
)
def test_it_is_verified_without_the_old_build(compare, tmp_path, build, result):
    _, (folder,), builds = compare(OnlyRings)
    run = read_run(folder)
    plan = RunPlan(replace(builds.new.game, kind=build), tmp_path / "retest", Config(), "none")
    assert retest(run.of(LostEffect)[0].data, run, plan, never)[0] == result
