"""What the add-on records of a game's variables, and answers when it is asked for some."""

import math
import shutil
import subprocess
from dataclasses import dataclass, replace

import msgspec
import pytest

from benchmarks.variables_cost import CROWD_FILES, CROWD_NODES, mb_in_five_minutes
from playgoblin import launch, read_run
from playgoblin.config import Config
from playgoblin.engines.launch import RunPlan, run_alone
from playgoblin.engines.targets import find_target
from playgoblin.protocol.events import Error, Input, Trigger, Variables
from playgoblin.protocol.messages import GetVariables
from playgoblin.protocol.run import Run
from playgoblin.protocol.start import Start
from playgoblin.protocol.validate import validate_run
from playgoblin.protocol.watched import Watched
from playgoblin.session.launching import open_session
from playgoblin.variables.expression import Expression
from playgoblin.variables.names import root_of
from playgoblin.variables.values import Values
from tests.helpers import GAMES
from tests.playing import godot

WATCHED = ["Enemy", "Stats.members", "Stats.player.health", "Stats.ticket", "Prices.SWORD", "Ammo.text"]
ASKED = {
    "Stats.player.health": 9,
    "Stats.table[4999]": 4999,
    "Stats.table[-1]": 4999,
    "len(Stats.table)": 5000,
    "Stats.items['(1, 2)']": "wall",
    "Stats.by_kind": {0: "wood", 1: "stone"},
    "Stats.leader.friend.friend.hp": 10,
    "Stats.player_health": 9,
    "Player.MAX_HP": 9,
    "Player.State.DEAD": 1,
    "PlayerController.position.x": 40,
    "SirRobin.velocity.y": 0,
    "Player.is_on_floor": False,
    "Prices.SWORD": 10,
    "Secret.visible": False,
    "Main.Hud.Ammo.text": "30/1,200",
    "round(Countdown.time_left)": 99,
    "screen.Ammo[1]": 1200,
    "sum(Enemy.health)": 12,
    "count(Slime)": 3,
}
UNREADABLE = ["Stats.ticket", "Stats.stamp", "Stats.pouch.counted"]
ABSENT = ["Stats.per_intrusion", "Stats.leader.mana", "Stats.table[5000]", "Stats.gold.x", "Nobody.health"]
COMPILING_PRESET = """[preset.0]
name="Compiled"
platform="Linux"
export_filter="all_resources"
include_filter=""
exclude_filter=""
script_export_mode=2
[preset.0.options]
binary_format/embed_pck=false
"""


@dataclass
class Play:
    plan: RunPlan
    run: Run
    replies: dict[str, Variables]

    def values_at(self, frame):
        return Values(*(event.data for event in self.run.of(Variables) if event.data.frame <= frame))

    def frame_of(self, key):
        return next(event.data.frame for event in self.run.of(Input) if event.data.hold == [f"key:{key}"])

    @property
    def left_out(self):
        return {name: why for event in self.run.of(Variables) for name, why in event.data.left_out.items()}


def value_of(text, values):
    (outcome,) = Expression(text).outcomes(values)
    return outcome.value


def first_block_of(name, code):
    return next(function.statements[0].block for function in code.functions if function.name == name)


@pytest.fixture(scope="module")
def play(tmp_path_factory):
    folder = tmp_path_factory.mktemp("variables")
    with find_target(GAMES / "ledger", godot()).opened() as opened:
        block = first_block_of("_look_at_price", opened.code)
        watched = Watched(WATCHED, {"press buy": "buy", "press fly": "fly"}, {"call Main.look": [block]})
        (folder / "watched.json").write_bytes(msgspec.json.encode(watched))
        plan = RunPlan(opened, folder / "run", Config(), "none", flags={"watched": folder / "watched.json"})
        with open_session(plan) as game:
            game.wait(1)
            replies = {
                text: game.ask(GetVariables([str(name) for name in Expression(text).names])).variables
                for text in (*ASKED, *UNREADABLE, *ABSENT, "Player")
            }
            replies[""] = game.ask(GetVariables([])).variables
            for key in "BKMEB":
                game.tap(f"key:{key}", then_wait=0.7)
            game.wait(10)
        yield Play(plan, read_run(plan.folder), replies)


@pytest.mark.parametrize(
    ("name", "value"),
    {
        "Stats.gold": 100,
        "Stats.ratio": 0.1 + 0.2,
        "Stats.odd_numbers[2]": -math.inf,
        "Stats.odd_texts.NaN": "NaN",
        "Stats.odd_texts.marked": "\\Infinity",
        "Stats.launches": 1,
        "Stats.spawn.x": 1.5,
        "Stats.items['Big sword'].damage": 7,
        "Stats.items[3]": True,
        "Stats.leader": "<Hero>",
        "Stats.leader.hp": 10,
        "Stats.members[0].hp": 10,
        "Stats.ring.left.size()": 2,
        "Stats.table.size()": 5000,
        "Stats.pouch.coins": 3,
        "Stats.doubled": 200,
        "Stats.own_id": "<id>",
        "Stats.described": "<Node#>",
        "max(Enemy.beaten)": 0,
        "Player.state": 0,
        "screen.Gold": 100,
        "screen.Ammo": [30, 1200],
        "screen.HealthBar": 75,
        "screen.Debt": -15.5,
        "screen.Account": [7, 1920, 1080],
    }.items(),
)
def test_it_records_each_kind_of_variable(play, name, value):
    assert value_of(name, play.values_at(0)) == value
    assert value_of(name, Values(play.replies[""])) == value


@pytest.mark.parametrize(("text", "value"), ASKED.items())
def test_a_name_that_is_asked_for_goes_further(play, text, value):
    assert value_of(text, Values(play.replies[text])) == value


def test_a_bare_root_shows_its_variables(play):
    assert value_of("Player", Values(play.replies["Player"])) == {"health": 9, "state": 0}


def test_holders_have_the_same_names_in_a_reply_and_in_the_log(play):
    assert Values(play.replies["count(Slime)"]).holders("Slime") == ["Slime", "Slime#2", "Slime#3"]
    assert set(play.replies[""].came) <= set(play.values_at(0).held)


@pytest.mark.parametrize("name", UNREADABLE)
def test_a_getter_that_may_do_harm_is_left_out(play, name):
    assert "getter" in play.replies[name].left_out[name]
    assert not play.replies[name].set


@pytest.mark.parametrize("name", ABSENT)
def test_a_name_that_leads_nowhere_has_no_value(play, name):
    assert not play.replies[name].set


def test_the_game_cannot_tell(play):
    at_the_end = play.values_at(math.inf)
    assert value_of("Stats.intrusions", at_the_end) == 0
    assert value_of("Main.wallet_is_freed", play.values_at(play.frame_of("K"))) is True
    assert [error.detail for error in play.run.of(Error)] == ["The leader has less than no health"]
    reached = {number for event in play.run.named("code_reached") for number in event.data.blocks}
    assert first_block_of("_health_of_player", play.run.code) not in reached


def test_it_says_what_is_left_out(play):
    assert set(play.left_out) == {"Stats.table", "Stats.by_id", "Stats.seconds", "Stats.ticket"}
    assert value_of("Stats.seconds", play.values_at(math.inf)) == pytest.approx(play.run.seconds, abs=0.05)


def test_it_reads_before_a_press_and_soon_after(play):
    frame = play.frame_of("B")
    assert value_of("Stats.gold", play.values_at(frame)) == 100
    assert value_of("Stats.gold", play.values_at(frame + 10)) == 90


def test_it_reads_what_an_errors_frame_did(play):
    frame = round(play.run.of(Error)[0].t * 60)
    assert value_of("Stats.leader.hp", play.values_at(frame + 1)) == -1


def test_watched_names_are_read_at_every_frame(play):
    assert play.run.of(Variables)[0].data.watched == WATCHED
    assert value_of("Prices.SWORD + len(Ammo.text) + Stats.player.health", play.values_at(0)) == 27
    for key, text, before in (("K", "count(Slime)", 3), ("M", "len(Stats.members)", 2)):
        assert value_of(text, play.values_at(play.frame_of(key))) == before
        assert value_of(text, play.values_at(play.frame_of(key) + 1)) == before - 1


def test_only_scripted_nodes_and_the_class_answer_to_a_class_name(play):
    came = (holder for event in play.run.of(Variables) for holder in event.data.came.items())
    enemies = {name: roots for name, roots in came if "Enemy" in (root_of(name), *roots)}
    assert enemies == {"Enemy#0": ["class"], "Slime": ["Enemy"], "Slime#2": ["Enemy"], "Slime#3": ["Enemy"]}


def test_a_trigger_is_written_once_in_its_frame(play):
    frames = [event.data.frame for event in play.run.of(Input) if event.data.hold == ["key:B"]]
    expected = [(words, frame) for frame in frames for words in ("press buy", "call Main.look")]
    assert [(event.detail, event.data.frame) for event in play.run.of(Trigger)] == expected


def test_a_click_ends_though_a_dictionary_holds_itself():
    with launch(GAMES / "ledger") as game:
        game.click("Help")
    assert game.errors == []


def test_a_replay_has_the_same_record(play):
    plan = replace(play.plan, folder=play.plan.beside("again"), start=Start.from_tape(play.run))
    run_alone(plan)
    assert [event.data for event in read_run(plan.folder).of(Variables)] == [
        event.data for event in play.run.of(Variables)
    ]
    assert list(validate_run(plan.folder)) == []


@pytest.mark.parametrize("flags", [{"purpose": "timing"}, {"no-variables": True}])
def test_without_the_record_it_still_answers(play, flags):
    plan = replace(play.plan, folder=play.plan.beside(next(iter(flags))), flags=flags)
    with open_session(plan) as game:
        game.wait(1)
        assert value_of("Player.health", game.values()) == 9
    assert read_run(plan.folder).of(Variables) == []


def test_a_reply_with_everything_is_the_same_whatever_was_asked_before(play):
    def replies(name, *, from_key):
        with open_session(replace(play.plan, folder=play.plan.beside(name))) as game:
            for number, key in enumerate("XXBKMEB"):
                game.tap(f"key:{key}", then_wait=0.7)
                if number >= from_key:
                    yield game.ask(GetVariables([])).variables

    first, _, bought, *_, last = replies("asked-often", from_key=0)
    assert (first.set["Stats"]["gold"], bought.set["Stats"]["gold"]) == (100, 90)
    assert [last] == list(replies("asked-once", from_key=6))


@pytest.mark.long
def test_compiled_scripts_are_read_without_any_getter(tmp_path):
    project = shutil.copytree(GAMES / "ledger", tmp_path / "game")
    (project / "export_presets.cfg").write_text(COMPILING_PRESET)
    export = [godot(), "--headless", "--path", project, "--export-pack", "Compiled", tmp_path / "made.pck"]
    subprocess.run(export, capture_output=True, check=True)
    with find_target(tmp_path / "made.pck", godot()).opened() as opened:
        run_alone(RunPlan(opened, tmp_path / "run", Config(), "none", seconds=2, wander=True))
    run = read_run(tmp_path / "run")
    values = Values(*(event.data for event in run.of(Variables)))
    assert value_of("Stats.launches + Stats.pouch.coins + sum(Enemy.health)", values) == 16
    assert value_of("Stats.intrusions", values) == 0
    assert run.of(Error) == []


@pytest.mark.long
def test_a_crowd_stays_within_bounds_and_can_be_counted(tmp_path):
    (project := tmp_path / "game").mkdir()
    for name, text in CROWD_FILES.items():
        (project / name).write_text(text)
    (tmp_path / "watched.json").write_bytes(msgspec.json.encode(Watched(["Unit"])))
    with find_target(project, godot()).opened() as opened:
        plain = RunPlan(opened, tmp_path / "plain", Config(), "none", seconds=20, wander=True)
        counted = replace(plain, folder=tmp_path / "counted", flags={"watched": tmp_path / "watched.json"})
        run_alone(plain)
        run_alone(counted)
    run = read_run(plain.folder)
    assert mb_in_five_minutes([run]) < 1
    assert any("Unit" in event.data.left_out for event in run.of(Variables))
    changes = [event.data for event in read_run(counted.folder).of(Variables)]
    assert value_of("count(Unit)", Values(*changes)) == CROWD_NODES
    assert list(validate_run(counted.folder)) == []
