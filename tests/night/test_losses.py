"""Which behaviours count as lost, from two nights' facts alone."""

import pytest

from playgoblin.analysis.derived.features import Feature
from playgoblin.analysis.derived.met import LastNight
from playgoblin.night.losses import Losses, Tonight
from playgoblin.protocol.code import Code, OutlinedFunction, OutlinedStatement, key_of
from playgoblin.protocol.events import OldWay
from playgoblin.protocol.project import Project

BOSS, SHOP = Feature("scene", "res://boss.tscn"), Feature("button", "res://hall.tscn:Shop")


def suspects(runs, tonight, **facts):
    last = LastNight(Project(files={"res://boss.tscn": "a"}), runs=runs, **facts)
    return list(Losses(last, Project(files={"res://boss.tscn": "b"}), ()).suspects(tonight))


@pytest.mark.parametrize(("seconds", "lost"), [(300, [BOSS]), (90, [])])
def test_runs_that_were_too_short_to_get_there_have_lost_nothing(seconds, lost):
    assert suspects([{BOSS.key: 200}] * 8, Tonight(seconds=[seconds] * 8)) == lost


def test_what_only_tapes_led_to_is_not_lost_when_they_no_longer_fit():
    assert suspects([{}, *[{BOSS.key: 20}] * 7], Tonight(seconds=[300] * 8), taped=list(range(1, 8))) == []


@pytest.mark.parametrize(("clicked", "lost"), [({SHOP}, [SHOP]), (set(), [])])
def test_a_lost_button_stays_lost_until_it_works_or_is_taken_away(clicked, lost):
    carried = {SHOP.key: OldWay("Shop", 8, 8, 8)}
    assert suspects([{}] * 8, Tonight(clicked=clicked, seconds=[300] * 8), lost=carried) == lost


@pytest.mark.parametrize(("mentions", "is_doubted"), [(2, False), (1, True)])
def test_a_scene_that_a_file_no_longer_names_may_have_been_replaced(mentions, is_doubted):
    def build(state, count):
        return Project(files={"res://boss.tscn": state}, mentions={"res://boss.tscn": count})

    losses = Losses(LastNight(build("a", 2), runs=[{BOSS.key: 20}] * 8), build("b", mentions), ())
    assert bool(losses.suspects(Tonight(seconds=[300] * 8))[BOSS].doubt) == is_doubted


@pytest.mark.parametrize(("blocks", "is_doubted"), [(2, False), (4, True)])
def test_an_action_behind_a_new_condition_may_have_been_put_off(blocks, is_doubted):
    def reader(count):
        statements = tuple(OutlinedStatement(at, "", at, 0) for at in range(count))
        return (OutlinedFunction("res://card.gd", "_input", statements, actions=(("sell", count - 1),)),)

    sell, code = Feature("action", "sell", "res://card.gd"), Code(2, reader(2), (), "")
    losses = Losses(
        LastNight(Project(), code, [{sell.key: 20}] * 8), Project(files={"a": "b"}), reader(blocks)
    )
    assert bool(losses.suspects(Tonight(seconds=[300] * 8))[sell].doubt) == is_doubted


@pytest.mark.parametrize(
    ("then", "now", "doubted"), [(2, 2, [False]), (2, 1, [True]), (2, 0, []), (0, 0, [True])]
)
def test_a_browser_games_scene_is_still_there_while_its_scripts_name_it(then, now, doubted):
    def build(state, count):
        return Project(files={"game.js": state}, is_only_listed=True, quoted={key_of("boss"): count})

    losses = Losses(LastNight(build("a", then), runs=[{"scene:boss": 20}] * 8), build("b", now), ())
    assert [bool(way.doubt) for way in losses.suspects(Tonight(seconds=[300] * 8)).values()] == doubted
