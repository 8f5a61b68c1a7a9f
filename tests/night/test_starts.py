"""Which start each run of a wave is dealt."""

import sys
from dataclasses import replace

from playgoblin.analysis.derived.features import Feature
from playgoblin.analysis.derived.game_events import CONTINUED_START
from playgoblin.night import starts
from playgoblin.night.archive import Archive, Way
from playgoblin.night.playing import Launched
from playgoblin.night.starts.dealer import Dealer
from playgoblin.night.starts.levels import LAUNCHES_A_RUN, LevelStarts
from playgoblin.night.starts.source import Wave
from playgoblin.night.survey import Survey
from playgoblin.protocol.project import Change, Project
from playgoblin.protocol.start import Level, Start
from tests.helpers import event
from tests.night.planned import night_plan

FIRST_WAVE, SECOND_WAVE, THIRD_WAVE = range(1, 5), range(5, 9), range(9, 13)
NEW_SOURCE = """
from playgoblin.night.starts.source import Deal, StartSource
from playgoblin.protocol.start import Start

class SOURCE(StartSource):
    TURN = 25

    def deal(self, wave):
        return [Deal([Start("new")])]
"""


def walkable(*names):
    return [Level(str(name), frozenset(), is_walkable=True) for name in names]


def test_each_level_is_begun_in_once_unless_play_has_reached_it_or_it_has_nothing_to_show():
    archive = Archive([Start()])
    archive.memory.features.add(Feature("scene", "a"))
    levels = [*walkable("a", "b", "c"), Level("credits", frozenset(), is_walkable=False)]
    source = LevelStarts(night_plan(archive, levels=levels), None)
    (deal,) = source.deal(Wave(4))
    assert sorted(start.scene for start in deal.starts) == ["b", "c"]
    assert source.deal(Wave(4)) == []


def test_levels_that_do_not_fit_wait_for_the_next_wave():
    plan = night_plan(Archive([Start(args=("--easy",))]), levels=walkable(*range(2 * LAUNCHES_A_RUN + 1)))
    source = LevelStarts(plan, None)
    first, second = source.deal(Wave(4)), source.deal(Wave(4))
    assert [len(deal.starts) for deal in first + second] == [LAUNCHES_A_RUN, LAUNCHES_A_RUN, 1]
    assert second[0].starts[0].args == ("--easy",)


def test_levels_take_the_last_seeds_of_later_waves_and_have_a_spare():
    dealer = Dealer(night_plan(Archive([Start()]), levels=walkable("cave")), None)
    assert [hand.starts[0].scene for hand in dealer.deal(FIRST_WAVE)] == ["", "", "", ""]
    hands = dealer.deal(SECOND_WAVE)
    assert [hand.starts[0].scene for hand in hands] == ["", "", "", "cave"]
    assert [hand.spare for hand in hands] == [None, None, None, Start()]
    assert hands[-1].plan.folder.name == "night-s8"


def test_named_scenarios_take_turns_across_waves():
    plan = night_plan(Archive([Start(name) for name in "abc"]), takes_turns=True, finds_starts=False)
    dealer = Dealer(plan, None)
    hands = dealer.deal(FIRST_WAVE) + dealer.deal(SECOND_WAVE)
    assert "".join(hand.starts[0].name for hand in hands) == "abcabcab"


def test_every_other_wave_begins_from_the_save_of_the_run_that_got_furthest(tmp_path, run):
    plan = night_plan(Archive([Start()]), scratch=tmp_path)
    dealer = Dealer(plan, None)

    def play(*scenes):
        folder = run([event(t, "scene_change", scene) for t, scene in enumerate(scenes, 1)])
        (plan.saves / folder.name).mkdir(parents=True)
        dealer.learn([Launched(folder, Start(), "completed")])
        return plan.saves / folder.name

    dealer.deal(FIRST_WAVE)
    play("hall")
    furthest = play("hall", "cellar")
    assert dealer.deal(SECOND_WAVE)[0].starts == [Start(CONTINUED_START, save=furthest)]
    assert list(plan.saves.iterdir()) == [furthest]
    play("hall", "cellar", "boss")
    assert dealer.deal(THIRD_WAVE)[0].starts == [Start()]


def test_a_change_gets_the_ways_and_levels_that_lead_through_it(tmp_path):
    last_archive = Archive([Start()])
    to_shop = Start(tape=tmp_path / "tape", tape_frames=600)
    last_archive.offer(Feature("scene", "shop"), Way(to_shop))
    last_archive.offer(Feature("scene", "hall"), Way(replace(to_shop, tape_frames=900)))
    project = Project(change=Change("HEAD", changed=["shop", "cave"]), only_the_change=True)
    plan = night_plan(Archive([Start()]), levels=walkable("cave", "tower"))
    hands = Dealer(plan, Survey(project, [], [], last_archive, None)).deal(FIRST_WAVE)
    assert [hand.starts for hand in hands[:3]] == [[Start()], [Start()], [to_shop]]
    assert [start.scene for start in hands[3].starts] == ["cave"]


def test_one_new_file_is_a_new_source(tmp_path, monkeypatch):
    (tmp_path / "new.py").write_text(NEW_SOURCE)
    monkeypatch.setattr(starts, "__path__", [*starts.__path__, str(tmp_path)])
    hands = Dealer(night_plan(Archive([Start()])), None).deal(FIRST_WAVE)
    del sys.modules["playgoblin.night.starts.new"]
    assert [hand.starts[0].name for hand in hands] == ["", "", "", "new"]
