"""Designs that look like faults, each beside the fault that it resembles."""

import re

from playgoblin.protocol.events import Click
from tests.playing import play


def quoted(findings):
    return sorted(re.search("“(.*)”", finding["title"])[1] for finding in findings)


def test_a_button_that_is_there_for_hovering_is_not_dead(tmp_path):
    night = play("healthy/hover-help", tmp_path, "--headless", "--seed", 1, minutes=1)
    clicked = {click.detail for click in night.runs[0].of(Click)}
    assert clicked >= {"?", "Strength: 5", "Rules", "Weather", "Legend", "Dangers"}
    assert night.confirmed() == []
    assert {"?", "Strength: 5"}.isdisjoint(quoted(night.report["findings"]))


def test_an_unwired_button_is_dead_though_it_answers_the_pointer(tmp_path):
    night = play("healthy/hover-help", tmp_path, "--headless", "--seed", 1, faults="unwired", minutes=0.5)
    assert quoted(night.confirmed()) == ["Cook", "Swim", "Zz 1"]


def test_a_tooltip_under_the_pointer_spoils_no_click(tmp_path):
    night = play("healthy/instant-tooltip", tmp_path, "--headless", "--seed", 1, minutes=0.5)
    assert night.report["findings"] == []
    clicks = night.runs[0].of(Click)
    for label in ("Worker", "Tank", "Drone"):
        assert {"setting Main._built" in own.data.changes for own in clicks if own.detail == label} == {True}
    assert next(own for own in clicks if own.detail == "Turret").data.behind_dialog
