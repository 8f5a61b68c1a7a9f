"""What the add-on answers to the request `changes`, in a launch that is compared with another."""

from copy import deepcopy
from dataclasses import dataclass

import pytest

from playgoblin.config import Config
from playgoblin.engines.launch import RunPlan
from playgoblin.engines.targets import find_target
from playgoblin.night.comparing.view import View
from playgoblin.protocol.messages import Changes, GetChanges
from playgoblin.protocol.run import TAPE_FPS
from playgoblin.session.launching import open_session
from tests.helpers import GAMES
from tests.playing import godot

ACTS = 37
ACT_FRAMES = 12
ACT_S = ACT_FRAMES / TAPE_FPS
CAST = ("Hero", "Rival", "Extra")
CHANGED_FACTS = {
    "pay": {},
    "move": {"Extra": {"position": (-400, 100)}},
    "mirror": {"Extra": {"scale": (-1, 1)}},
    "flip": {"Hero": {"flipped": True}},
    "reorder apart": {},
    "reorder": {"Hero": {"covers": 1}, "Rival": {"covers": 0}},
    "add unused": {},
    "tint": {name: {"colour": (1, 0, 0, 1)} for name in CAST},
    "raise": {name: {"order": 3} for name in CAST},
    "sort": {name: {"y_sorted": True} for name in CAST} | {"Hero": {"y_sorted": True, "covers": 0}},
    "comment in shader": {},
    "dance": {"Director": {"animation": "Dance"}},
    "lay again": {},
    "zoom": {"Eye": {"zoom": (2, 2)}},
    "style": {"Buy": {"style.normal": "StyleBoxFlat(bg_color=[0.0, 0.0, 1.0, 1.0])"}},
    "font": {"Buy": {"theme.font_size": 20}},
    "disable": {"Buy": {"disabled": True}},
    "speak": {"Line": {"text": "or not"}},
    "turn": {"Box": {"rotation": (0, -1, 0)}},
    "dim": {"Sun": {"energy": 0.5}},
    "slow": {"root": {"time_scale": 0.5}},
}


@dataclass
class Act:
    changes: Changes
    values: dict
    facts: dict
    """By the names of the things' nodes."""


def act_once(game):
    game.hold(["key:N"], ACT_S / 2)
    game.wait(ACT_S / 2)


def play_acts(game, *, reads_every=1):
    view, acts = View(game.state), {}
    game.wait(ACT_S)
    for number in range(ACTS + 1):
        if number:
            act_once(game)
        if number % reads_every == 0:
            view.take(game.state, changes := game.ask(GetChanges()))
            facts = {view.things[one].path.rpartition("/")[2]: dict(view.facts[one]) for one in view.things}
            values = deepcopy(view.values.held["Main"])
            acts[values["act"]] = Act(changes, values, facts)
    return acts


@pytest.fixture(scope="module")
def theatre():
    with find_target(GAMES / "theatre", godot()).opened() as opened:
        yield opened


@pytest.fixture(scope="module")
def roll_block(theatre):
    return next(one.statements[0].block for one in theatre.code.functions if one.name == "_roll")


@pytest.fixture(scope="module")
def launch(theatre, tmp_path_factory):
    return lambda flags: open_session(
        RunPlan(theatre, tmp_path_factory.mktemp("changes") / "run", Config(), "none", flags=flags)
    )


@pytest.fixture(scope="module")
def acts(launch, roll_block):
    with launch({"compared": "true", "watch": roll_block}) as game:
        return play_acts(game)


def changed_by(acts, name):
    before, after = list(acts.values())[list(acts).index(name) - 1].facts, acts[name].facts
    changed = {
        thing: {fact: value for fact, value in facts.items() if before.get(thing, {}).get(fact) != value}
        for thing, facts in after.items()
    }
    return {thing: facts for thing, facts in changed.items() if facts}


def rolls_in(values):
    return [values[f"rolls[{index}]"] for index in range(3)]


def test_the_first_answer_has_all_that_is_in_view_and_nothing_that_draws_nothing(acts):
    first = acts[""]
    assert set(first.facts) == {*CAST, "root", "Floor", "Eye", "Director", "Buy", "Line", "Box", "Sun"}
    assert first.facts["Hero"]["position"] == (110, 100)
    assert first.facts["root"]["mouse_mode"] == "visible"
    hero = next(thing for thing in first.changes.scenery.came.values() if thing.path.endswith("Hero"))
    assert (hero.kind, hero.holder, hero.files) == ("Sprite2D", "Main", ("res://main.tscn", "res://main.gd"))


@pytest.mark.parametrize("name", CHANGED_FACTS)
def test_an_act_changes_these_facts_and_no_others(acts, name):
    assert changed_by(acts, name) == CHANGED_FACTS[name]


@pytest.mark.parametrize(
    ("name", "thing", "fact", "part"),
    [
        ("bow", "Rival", "animation", "bow"),
        ("crop", "Hero", "image", "region=[32.0, 0.0, 32.0, 64.0]"),
        ("glow", "Hero", "material", "2.0"),
        ("edit shader", "Hero", "material", "Shader("),
        ("paint", "Box", "mesh", "albedo_color=[0.0, 1.0, 0.0, 1.0]"),
        ("curtain", "Curtain", "animation", "rise"),
        ("tile", "Floor", "tiles", "2 tiles"),
    ],
)
def test_resources_and_animations_are_told_by_what_they_hold(acts, name, thing, fact, part):
    assert part in changed_by(acts, name)[thing][fact]


def test_an_answer_has_only_what_has_changed(acts):
    changes = acts["pay"].changes
    assert changes.variables.set == {"Main": {"act": "pay", "purse.gold": 90, "_played": 1}}
    assert not (changes.scenery.set or changes.scenery.came or changes.sounds or changes.ran)


def test_a_hidden_thing_goes_and_comes_again_under_its_number(acts):
    assert "Line" not in acts["hide"].facts
    assert list(acts["show"].changes.scenery.came) == acts["hide"].changes.scenery.gone
    assert acts["show"].facts["Line"] == acts["speak"].facts["Line"]


def test_sounds_are_heard_though_they_end_or_are_freed_between_two_answers(acts):
    heard = {name: [sound.volume_db for sound in act.changes.sounds] for name, act in acts.items()}
    assert {name: volumes for name, volumes in heard.items() if volumes} == {
        "ring": [0],
        "ring again": [0],
        "ring and go": [-6],
    }


def test_a_watched_block_is_told_of_each_time(acts, roll_block):
    ran = {name: act.changes.ran for name, act in acts.items() if act.changes.ran}
    assert ran == {name: [roll_block] for name in ("", "roll", "roll seeded", "roll again")}


def test_the_game_plays_the_same_when_it_is_not_compared(acts, launch):
    with launch({}) as game:
        game.wait(ACT_S)
        for name, act in acts.items():
            assert game.values().held["Main"] == act.values, name
            act_once(game)


def test_answers_do_not_depend_on_how_often_they_are_asked_for(acts, launch):
    with launch({"compared": "true"}) as game:
        seldom = play_acts(game, reads_every=ACTS)["slow"]
    assert seldom.values == acts["slow"].values
    assert seldom.facts == acts["slow"].facts
    assert seldom.changes.draws == acts["slow"].changes.draws
    assert len(seldom.changes.sounds) == 3


@pytest.mark.parametrize("name", ["roll", "roll seeded"])
def test_draws_tell_of_one_more_random_number(acts, launch, name):
    with launch({"compared": "true"}) as game:
        game.wait(ACT_S)
        for _ in range(list(acts).index(name) - 1):
            act_once(game)
        game.hold(["key:N", "key:R"], ACT_S / 2)
        game.wait(ACT_S / 2)
        assert game.ask(GetChanges()).draws != acts[name].changes.draws


@pytest.mark.parametrize("begins_at", [0, 5 * ACT_FRAMES])
def test_extra_draws_give_every_generator_other_numbers_from_their_frame_on(acts, launch, begins_at):
    with launch({"compared": "true", "extra-draws": 1, "extra-draws-from": begins_at}) as game:
        shifted = play_acts(game)
    for name in ("", "roll", "roll seeded"):
        pairs = zip(rolls_in(acts[name].values), rolls_in(shifted[name].values), strict=True)
        is_before = name == "" and begins_at > 0
        assert [usual == other for usual, other in pairs] == [is_before] * 3, name
