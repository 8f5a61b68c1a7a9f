"""Designs that look like faults, each beside the fault that it resembles."""

import re

import pytest

from playgoblin.protocol.events import Click, Escape, TextCut
from tests.night.rates import MOST_SEEDS, SEEDS, seeds_that_met
from tests.playing import play

ROOM_MINUTES = 4
"""For every locked room alike. The pilot waits two minutes for one to open."""


def quoted(findings):
    return sorted(re.search("“(.*)”", finding["title"])[1] for finding in findings)


def test_a_button_that_is_there_for_hovering_is_not_dead(tmp_path):
    night = play("healthy/hover-help", tmp_path, "--headless", minutes=1)
    clicked = {click.detail for click in night.runs[0].of(Click)}
    assert clicked >= {"?", "Strength: 5", "Rules", "Weather", "Legend", "Dangers"}
    assert night.confirmed() == []
    assert {"?", "Strength: 5"}.isdisjoint(quoted(night.report["findings"]))


def test_an_unwired_button_is_dead_though_it_answers_the_pointer(tmp_path):
    night = play("healthy/hover-help", tmp_path, "--headless", faults="unwired", minutes=1)
    assert quoted(night.confirmed()) == ["Cook", "Swim", "Zz 1"]


def test_a_tooltip_under_the_pointer_spoils_no_click(tmp_path):
    night = play("healthy/instant-tooltip", tmp_path, "--headless", minutes=0.5)
    assert night.report["findings"] == []
    clicks = night.runs[0].of(Click)
    for label in ("Worker", "Tank", "Drone"):
        assert {"setting Main._built" in click.data.changes for click in clicks if click.detail == label} == {
            True
        }
    assert next(click for click in clicks if click.detail == "Turret").data.behind_dialog


def test_a_ticker_that_rests_before_it_scrolls_is_not_clipped(tmp_path):
    night = play("healthy/marquee", tmp_path, "--headless", minutes=0.3)
    assert night.report["findings"] == []
    assert night.runs[0].of(TextCut)[0].data.hidden > 0.5


def test_text_that_comes_into_view_in_any_way_is_not_clipped(tmp_path):
    night = play("healthy/moving-text", tmp_path, "--headless", minutes=0.2)
    assert night.report["findings"] == []
    cut = {event.detail.split()[0] for event in night.runs[0].of(TextCut) if event.data.hidden}
    assert cut >= {"Slow", "Jump", "Letters", "Story", "Thanks", "Grow", "Slide", "Wide", "Echo"}


def test_text_that_stays_cut_is_clipped_though_it_moves_or_goes(tmp_path):
    night = play("healthy/moving-text", tmp_path, "--headless", faults="stuck", minutes=0.2)
    assert [text.split()[0] for text in quoted(night.confirmed())] == ["Late", "Short", "Still", "Toast"]


def locked_room(folder, opened_by, **night):
    return play("healthy/locked-room", folder, "--headless", faults=opened_by, **night)


def test_the_pilot_gets_out_of_a_room_that_a_hidden_plate_opens(tmp_path):
    night = locked_room(tmp_path, "hidden-plate", minutes=ROOM_MINUTES)
    assert night.report["findings"] == []
    assert night.runs[0].named("opened")
    assert night.runs[0].of(Escape)[-1].data.escaped


@pytest.mark.long
@pytest.mark.parametrize("opened_by", ["plate", "hidden-plate", "lever", "timer", "wave"])
def test_a_room_that_a_mechanism_opens_is_no_trap_on_any_seed(tmp_path, opened_by):
    night = locked_room(tmp_path, opened_by, runs=SEEDS, minutes=ROOM_MINUTES)
    assert night.report["findings"] == []
    assert len({run.start.seed for run in night.runs if run.named("opened")}) >= MOST_SEEDS


@pytest.mark.parametrize(("opened_by", "is_trap"), [("outside", False), ("cage", True)])
def test_a_room_that_stays_shut_is_a_trap_only_if_nothing_could_open_it(tmp_path, opened_by, is_trap):
    findings = locked_room(tmp_path, opened_by, minutes=ROOM_MINUTES).report["findings"]
    assert {finding["type"] for finding in findings} == {"trapped"}
    assert {finding["confirmed"] for finding in findings} == {is_trap}


@pytest.mark.long
@pytest.mark.parametrize(("opened_by", "is_trap"), [("outside", False), ("crank", False), ("cage", True)])
def test_a_room_that_stays_shut_is_judged_alike_on_most_seeds(tmp_path, opened_by, is_trap):
    night = locked_room(tmp_path, opened_by, runs=SEEDS, minutes=ROOM_MINUTES)
    findings = night.report["findings"]
    assert {finding["type"] for finding in findings} == {"trapped"}
    assert bool(night.confirmed()) == is_trap
    judged_rightly = [finding for finding in findings if finding["confirmed"] == is_trap]
    assert len(seeds_that_met(judged_rightly, night)) >= MOST_SEEDS
