"""Browser games that are driven from Python."""

import time

import pytest

import playgoblin
from playgoblin.analysis.findings.stored import read_report
from tests.engines.web.test_frameworks import built
from tests.engines.web.test_web import ORCHARD

DESK = """<input placeholder="Your name"> <button disabled>Locked</button>
<div id="coin" style="width: 40px; height: 40px; background: gold"></div>
<div id="jar" style="width: 80px; height: 40px; background: grey"></div>
<canvas style="width: 600px">Your browser is too old</canvas>
<p id="note" style="transition: opacity .5s">Hello</p>
<div style="height: 700px"></div><button id="far">Far away</button>
<script type="module">
const done = [];
let hero = "", held = null;
const note = (what) => () => done.push(what);
document.querySelector("input").oninput = ({ target }) => (hero = target.value);
coin.onpointerdown = () => (held = coin);
coin.ondblclick = note("double");
jar.onpointerup = () => held && done.push("dropped");
far.onclick = note("far");
ontransitionend = note("faded");
onkeydown = ({ key, ctrlKey }) => {
  if (ctrlKey && key === "s") done.push("saved");
  if (key === "Escape") setTimeout(() => (document.querySelector("#note").style.opacity = 0), 990);
};
const canvas = document.querySelector("canvas"), pen = canvas.getContext("2d");
pen.translate(200, 100);
pen.fillText("Begin", 0, 0);
canvas.onclick = ({ offsetX, offsetY }) => offsetX > 400 && offsetY > 180 && done.push("begun");
</script>"""


def test_each_verb_works_on_a_page(tmp_path):
    (tmp_path / "index.html").write_text(DESK)
    with playgoblin.launch(tmp_path) as game:
        game.type("Zoë 1", into="Your name")
        assert game.read("hero") == "Zoë 1"
        assert "Begin" in game.look().texts
        assert not game.shows("Your browser is too old")
        game.click("Begin")
        game.drag("coin", "jar")
        game.click("coin", double=True)
        game.press("Ctrl+S")
        effect = game.click("Far away")
        assert effect.variables["done.size()"] == (4, 5)
        assert game.read("done") == ["begun", "dropped", "double", "saved", "far"]
        with pytest.raises(playgoblin.StepError, match="disabled"):
            game.click("Locked", within=0.2)


@pytest.mark.long
@pytest.mark.parametrize(("key", "is_played"), [("Space", True), ("Q", False)])
def test_a_game_that_only_keys_drove_was_played_if_it_answered(tmp_path, key, is_played):
    (tmp_path / "game").mkdir()
    (tmp_path / "game" / "index.html").write_text(
        "<p>Jump</p><script>let jumps = 0; onkeydown = ({ key }) => (jumps += key === ' ')</script>"
    )
    with playgoblin.launch(tmp_path / "game") as game:
        game.press(key)
    game.report(tmp_path / "report")
    assert (read_report(tmp_path / "report").unplayed is None) == is_played


@pytest.mark.long
def test_a_page_stands_still_between_requests_and_is_not_held_for_hung(tmp_path):
    (tmp_path / "index.html").write_text(DESK)
    (tmp_path / "playgoblin.toml").write_text("[run]\nhang_seconds = 3")
    with playgoblin.launch(tmp_path) as game:
        game.hold("Escape", 1, rest=0)
        time.sleep(8)
        assert game.read("done.length") == 0
        game.wait_until("'faded' in done", within=1)


@pytest.mark.long
def test_it_walks_to_a_place_and_takes_a_picture(tmp_path):
    (tmp_path / "settings.toml").write_text('[run]\nargs = ["faults="]')
    with playgoblin.launch(ORCHARD, config=tmp_path / "settings.toml") as game:
        assert "Start" in game.look().buttons
        game.click("Start")
        game.walk_to(game.read("[apple.x, apple.y]"))
        game.wait_until("score > 0 and screen.hud == score", within=1)
        assert game.picture().stat().st_size


@pytest.mark.long
@pytest.mark.parametrize("framework", ["phaser", "pixi"])
def test_it_clicks_what_a_framework_draws(tmp_path, framework):
    with playgoblin.launch(built(framework, tmp_path, "--sourcemap")) as game:
        assert "In the yard" in game.click("Play").new_texts
        assert game.read("game.isOn") is True
