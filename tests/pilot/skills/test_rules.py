"""The pilot's work on rules, in a toy whose shop sells swords, and whose options count a button's clicks."""

import msgspec
import pytest

from playgoblin import analyze
from playgoblin.analysis.derived.features import Feature
from playgoblin.config import Config
from playgoblin.night.archive import Archive
from playgoblin.protocol import messages as link
from playgoblin.protocol.events import Variables
from playgoblin.protocol.start import Start
from tests.pilot.toy import Toy, played

SEEDS = (1, 2, 3)
PAYS = {"after": "click Sword", "then": "Stats.gold < before(Stats.gold)"}


class Counting(Toy):
    """The sword with the number `slips_at` pays its buyer."""

    supports = Toy.supports | {"variables"}

    def __init__(self, slips_at=0, **options):
        self.slips_at, self.told = slips_at, None
        super().__init__(**options)

    def stats(self):
        swords = self.clicks.count("Sword")
        gold = 1000 - 10 * swords + (20 if 0 < self.slips_at <= swords else 0)
        return {"gold": gold, "swords": swords, "volume": self.clicks.count("Sound")}

    def ask(self, request):
        if isinstance(request, link.GetVariables):
            return link.Reading(Variables(self.frame, set={"Stats": self.stats()}))
        return super().ask(request)

    def tick(self):
        super().tick()
        if self.told != self.stats():
            self.told = self.stats()
            watched = [f"Stats.{name}" for name in self.told]
            self.log("variables_changed", frame=self.frame, set={"Stats": self.told}, watched=watched)


def config_of(*rules):
    return msgspec.convert({"expect": rules}, Config)


@pytest.mark.parametrize("seed", SEEDS)
def test_it_meets_a_goal_that_plain_play_does_not(seed):
    config = config_of({"sometimes": "Stats.swords >= 40"})
    assert played(Counting(screen="play"), 90, seed).stats()["swords"] < 40
    assert played(Counting(screen="play"), 90, seed, config).stats()["swords"] >= 40


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("rule", "title"),
    [
        (PAYS, "After clicking Sword, Stats.gold went from 760 to 770"),
        ({"always": "Stats.gold >= 700"}, "Stats.gold went from 700 to 690"),
    ],
)
def test_it_breaks_a_rule_that_takes_many_tries(run_of, seed, rule, title):
    config = config_of(rule)

    def titles(played_under):
        run = run_of(played(Counting(25, screen="play"), 90, seed, played_under))
        return [finding.title for finding in analyze([run], config).findings]

    assert titles(Config()) == []
    assert titles(config) == [title]


def test_an_honest_shop_is_tried_often_and_the_rest_is_still_played(run_of):
    config = config_of(PAYS)
    run = run_of(played(toy := Counting(screen="play"), 120, 1, config))
    assert analyze([run], config).findings == []
    assert toy.stats()["swords"] > 25
    assert "cellar" in {visit.scene for visit in run.visits}


def test_it_goes_back_to_the_screen_of_a_trigger():
    config = config_of({"after": "click Sound", "then": "Stats.volume > before(Stats.volume)"})
    assert (
        played(Counting(), 30, 1, config).stats()["volume"] > 2 * played(Counting(), 30, 1).stats()["volume"]
    )


def test_it_first_tries_a_button_that_is_named_like_the_trigger():
    config = config_of({"after": "call Game.start_run", "then": "Stats.gold > 0"})
    assert played(Counting(), 5).clicks[0] == "Options"
    assert played(Counting(), 5, config=config).clicks[0] == "Start"


def test_it_waits_in_a_scene_for_a_rule_on_entering_it(run_of):
    config = config_of({"after": "enter cellar", "then": "Stats.gold > before(Stats.gold)", "within": 5})
    [finding] = analyze([run_of(played(Counting(screen="play"), 90, 1, config))], config).findings
    assert finding.title.startswith("After entering cellar, Stats.gold stayed at")


def test_the_archive_keeps_the_way_to_the_nearest_state(run_of):
    run = run_of(played(Counting(screen="play"), 60, 1, config_of({"sometimes": "Stats.swords >= 500"})))
    archive = Archive([Start()])
    archive.learn(run, Start())
    ranks = [event.data.rank for event in run.events if event.type == "rule_neared"]
    [kept] = (feature for feature in archive.ways if feature.kind == "rule")
    assert ranks == sorted(ranks)
    assert kept.rank > ranks[0]
    assert Feature.from_key(kept.key) == kept


def test_a_game_with_no_rules_is_played_as_if_it_had_no_variables():
    def inputs(toy):
        return [event for event in played(toy, 40).events if event["type"] == "input"]

    assert inputs(Counting()) == inputs(Toy())
