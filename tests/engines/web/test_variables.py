"""The variables that the web writer reads in a page."""

import itertools

import msgspec
import pytest
from playwright.sync_api import sync_playwright

from playgoblin import read_run
from playgoblin.engines.web.browser import launch
from playgoblin.engines.web.options import Options
from playgoblin.engines.web.recorder import Recorder
from playgoblin.engines.web.server import served
from playgoblin.engines.web.tab import Tab
from playgoblin.protocol.events import PROTOCOL, Input, RunStart, Trigger, Variables
from playgoblin.protocol.log import RunLog
from playgoblin.protocol.watched import Watched
from playgoblin.variables.expression import Expression
from playgoblin.variables.values import Values
from tests.engines.web.test_frameworks import built

FLAGS = ["", '--playgoblin-web={"offline": true}', "--playgoblin-draw=none"]

SHOP = """<div id="purse"></div><p>Day 3 of 1,200</p><canvas></canvas>
<script>
let lives = 3;
class Counter { static made = 7 }
window.gameState = () => ({ luck: Math.random() >= 0, player: { hp: 9 } });
(function () {
  var ticks = 0;
  setInterval(function () { ticks++; }, 95);
})();
</script>
<script type="module">
let gold = 100, frame = 0;
window.touched = 0;
window.rolls = [];
class Enemy { static most = 8; hp = 4; hit() { this.hp--; } }
class Slime extends Enemy {}
class Bat extends Enemy {}
class Shop {
  #stock = 5;
  seen = new Set(["a", "b"]);
  prices = new Map([["Big sword", 10]]);
  deep = { a: { b: { c: { d: { e: { f: NaN } } } } } };
  trap = new Proxy({ inside: 1 }, { get: () => touched++, ownKeys: () => (touched++, []) });
  enemies = [];
  constructor() {
    Object.defineProperty(this, "own", { enumerable: true, get: () => touched++ });
    addEventListener("keydown", ({ key }) => (key === "b" ? this.buy() : this.enemies.shift().hit()));
  }
  get stock() { return this.#stock; }
  get next() { return touched++; }
  buy() { gold -= 10; this.enemies.push(new Slime(), new Bat()); }
}
new Shop();
const pen = document.querySelector("canvas").getContext("2d");
addEventListener("keydown", () => rolls.push(Math.random()));
(function loop() {
  requestAnimationFrame(loop);
  frame++;
  purse.textContent = `Gold: ${gold}`;
  pen.clearRect(0, 0, 300, 150);
  pen.fillText(`Lives: ${lives}`, 10, 20);
})();
</script>"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return tmp_path_factory.mktemp("site")


@pytest.fixture(scope="module")
def box(site):
    with served(str(site / "index.html")) as home, sync_playwright() as playwright:
        yield launch(playwright, home, Options.parse(FLAGS))


@pytest.fixture
def start(box, site, tmp_path):
    numbers = itertools.count()

    def started(html, *flags, **watched):
        if html:
            (site / "index.html").write_text(html)
        (tmp_path / "watched.json").write_bytes(msgspec.json.encode(Watched(**watched)))
        options = Options.parse([*FLAGS, *flags, f"--playgoblin-watched={tmp_path / 'watched.json'}"])
        log = RunLog(tmp_path / str(next(numbers)), RunStart(PROTOCOL, "web", "run", scene="one"))
        return Recorder(Tab(box, options), log, options, "one")

    yield started
    for context in box.browser.contexts:
        context.close()


def press(game, key, frame):
    game.run_until(frame)
    game.apply(Input(0, [f"key:{key}"]))
    game.run_until(frame + 1)
    game.apply(Input(0))


def ended(game, frame):
    game.run_until(frame)
    game.end("completed")
    return read_run(game.log.folder)


def read(game, text):
    expression = Expression(text)
    values = Values(game.read_variables(list(map(str, expression.names))))
    return [outcome.value for outcome in expression.outcomes(values)]


def test_it_reads_hooks_scripts_modules_closures_classes_and_the_screen_and_runs_no_getter(start):
    game = start(SHOP)
    press(game, "B", 5)
    game.run_until(60)
    asked = {
        "Shop.deep.a.b.c.d.e.f != Shop.deep.a.b.c.d.e.f": [True],
        "Shop.enemies.length + Shop.seen.size + Shop.prices.size": [5],
        "Shop.enemies[1].hp": [4],
        "Shop.stock": [5],
        "Shop.next": [],
        "count(Enemy)": [2],
        "Enemy.hp < Enemy.most": [True, True],
        "'b' in Shop.seen": [True],
    }
    assert {text: read(game, text) for text in asked} == asked
    assert game.tab.page.evaluate("touched") == 0
    run = ended(game, 60)
    expected = {
        "player.hp": 9,
        "lives": 3,
        "Counter.made": 7,
        "ticks": 10,
        "gold": 90,
        'Shop.prices["Big sword"]': 10,
        "Shop.trap.inside": 1,
        "Shop.enemies.size()": 2,
        "Shop.enemies[0]": "<Slime>",
        "Slime.hp": 4,
        "screen.purse": 90,
        "screen.Day": 3,
        "screen.of": 1200,
        "screen.Lives": 3,
    }
    recorded = run.variables.at(1)
    assert {name: recorded.get(name) for name in expected} == expected
    assert "Shop" in run.of(Variables)[0].data.left_out


def test_a_board_keeps_its_holes_and_its_repeated_pieces_and_a_cycle_ends(start):
    game = start("""<script>
    const red = { colour: "red", cells: [1, 2] }, board = [], ring = { next: [] };
    board[1] = [];
    board[1][1] = board[1][2] = red;
    ring.next.push(ring, ring.next);
    let chosen;
    </script>""")
    game.run_until(1)
    red = {"colour": "red", "cells": [1, 2]}
    asked = {
        "board": [[None, [None, red, red]]],
        "count(board[1])": [2],
        "board[1][0] == null": [True],
        "board[1][2].colour": ["red"],
        "board[2]": [],
        "ring": [{"next": ["<Object>", "<Array>"]}],
        "not chosen": [True],
        "not never_declared": [],
    }
    assert {text: read(game, text) for text in asked} == asked


def test_watched_names_and_calls_are_told_in_their_own_frame_and_play_stays_as_it_was(start):
    calls = {"call Shop.buy": [], "call Slime.hit": []}
    watching = start(SHOP, names=["gold", "Enemy.hp", "luck"], blocks=calls)
    plain = start(SHOP, "--playgoblin-no-variables")
    for game in (watching, plain):
        for key, frame in (("B", 5), ("H", 9), ("H", 12)):
            press(game, key, frame)
    assert watching.tab.page.evaluate("rolls") == plain.tab.page.evaluate("rolls")
    assert ended(plain, 20).of(Variables) == []
    run = ended(watching, 20)
    triggers = [(event.data.frame, event.detail) for event in run.of(Trigger)]
    assert triggers == [(5, "call Shop.buy"), (9, "call Slime.hit")]
    first, bought, *later = (event.data for event in run.of(Variables))
    assert first.watched == ["gold", "Enemy.hp", "luck"]
    assert bought.frame == 6
    assert bought.set == {"gold": {"": 90}, "Slime": {"hp": 4}, "Bat": {"hp": 4}}
    assert bought.came == {"Slime": ["Enemy"], "Bat": ["Enemy"]}
    assert [(change.frame, change.gone) for change in later] == [(10, ["Slime"]), (13, ["Bat"])]


def test_a_request_leaves_no_trace_in_the_record(start):
    asked, left_alone = start(SHOP), start(SHOP)
    for game in (asked, left_alone):
        press(game, "B", 5)
        if game is asked:
            game.read_variables([])
        press(game, "H", 9)
        press(game, "B", 12)
    assert ended(asked, 60).variables.changes == ended(left_alone, 60).variables.changes


@pytest.mark.long
def test_what_changes_too_often_is_left_out_and_the_rest_stays(start):
    game = start("""<script>
    const dust = Array.from({ length: 16 }, () => Array(8).fill(0)), mist = structuredClone(dust);
    let seconds = 0;
    const stir = (row) => row.forEach((_, i) => (row[i] = Math.random()));
    setInterval(() => [...dust, ...mist].forEach(stir), 500);
    setInterval(() => seconds++, 10000);
    </script>""")
    run = ended(game, 100 * 60)
    reasons = {why for change in run.variables.changes for why in change.left_out.values()}
    assert reasons == {"it changes too often"}
    assert run.variables.at(95)["seconds"] == 9
    assert sum(len(msgspec.json.encode(change)) for change in run.variables.changes) < 450_000


def test_the_frame_after_a_new_error_is_read(start):
    game = start("<script>let tries = 0; onkeydown = () => { tries++; missing(); }</script>")
    press(game, "R", 5)
    press(game, "R", 8)
    assert [change.frame for change in ended(game, 20).variables.changes] == [0, 6]


def test_all_that_an_earlier_page_held_is_gone(start):
    game = start("<script>let lives = 3; onkeydown = () => location.reload()</script>")
    press(game, "R", 5)
    game.tab.wait_for_loads(quiet_s=0.3)
    assert ended(game, 30).variables.at(1) == {"lives#2": 3}


@pytest.mark.long
def test_a_minified_bundle_has_its_sources_names_and_none_of_phasers(start, site):
    built("phaser", site, "--sourcemap")
    game = start("")
    game.run_until(30)
    (play,) = game.tab.ask("buttons")
    game.apply(Input(0, ["mouse:left"], pointer=tuple(play["point"])))
    game.run_until(33)
    game.apply(Input(0))
    assert ended(game, 60).variables.at(1) == {
        "game.isOn": True,
        "held.size()": 0,
        "Yard.player": "<Rectangle>",
        "Yard.player.x": 200,
        "Yard.player.y": 150,
    }


def test_a_code_on_screen_gives_no_numbers_and_a_text_is_no_number(start):
    page = """<p id="who">Level7 hunter2-Zx81Qw93Lm, password: 48151623 1920x1080</p>
        <script>window.gameState = () => ({ shown: "NaN", most: Infinity })</script>"""
    values = ended(start(page), 5).variables.at(1)
    assert [value for name, value in values.items() if name.startswith("screen.")] == [7, 1920, 1080]
    assert values["shown"] == "NaN"
    assert values["most"] == float("inf")
