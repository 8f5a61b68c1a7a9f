"""The readings by which two builds of a browser game are compared."""

import wave

import pytest

from playgoblin.night.comparing.view import View
from playgoblin.protocol.events import Input
from playgoblin.protocol.messages import Sound, State
from tests.engines.web.test_frameworks import built
from tests.engines.web.test_variables import box, press, site, start  # noqa: F401

# ruff: noqa: F811

COMPARED = "--playgoblin-compared=true"

STALL = """<div><p id="purse">Gold: 100</p></div><p id="sold" hidden>Sold</p><canvas></canvas>
<script>
let gold = 100, bell, x = 0;
const rolls = [Math.random()], audio = new AudioContext();
const pen = document.querySelector("canvas").getContext("2d");
window.gameState = () => ({ isLucky: Math.random() < 2 });
fetch("bell.wav").then((got) => got.arrayBuffer())
  .then((bytes) => audio.decodeAudioData(bytes)).then((got) => (bell = got));
function buy() {
  purse.textContent = `Gold: ${(gold -= 10)}`;
  sold.hidden = !sold.hidden;
  rolls.push(Math.random());
  x++;
  const [ring, loudness] = [new AudioBufferSourceNode(audio, { buffer: bell }), audio.createGain()];
  ring.connect(loudness).connect(audio.destination);
  ring.start();
  loudness.gain.setValueAtTime(0.1, audio.currentTime);
  Object.assign(new Audio("bell.wav"), { playbackRate: 2 }).play().catch(() => {});
}
setInterval(() => {
  pen.clearRect(0, 0, 300, 150);
  pen.fillRect(x, 0, 1, 1);
  pen.fillText("Stock: 3", 20, 40);
}, 16);
addEventListener("keydown", ({ key }) => (key === "b" ? buy() : location.assign("other.html")));
</script>"""


@pytest.fixture
def stall(start, site):
    with wave.open(str(site / "bell.wav"), "wb") as bell:
        bell.setparams((1, 2, 8000, 0, "NONE", ""))
        bell.writeframes(bytes(800))
    (site / "other.html").write_text("<p>Goodbye</p>")

    def started(*flags):
        game = start(STALL, *flags)
        game.tab.page.wait_for_function("bell", polling=20)
        return game

    return started


def read(game, view, frame):
    game.run_until(frame)
    view.take(view.state, changes := game.read_changes())
    return changes


def in_view(view):
    return {thing.path: view.facts[number] for number, thing in view.things.items()}


def new_view():
    return View(State(0, 0, "", 1))


def test_a_reading_has_what_changed_of_variables_elements_canvases_and_sounds(stall):
    game, view = stall(COMPARED), new_view()
    read(game, view, 5)
    assert sorted(in_view(view)) == ["#purse", "body/canvas", "body/canvas/Stock"]
    assert in_view(view)["body/canvas/Stock"]["position"] == (20, 40)
    idle = read(game, view, 10)
    assert (idle.scenery.set, idle.variables.set, idle.sounds) == ({}, {}, [])
    pixels = in_view(view)["body/canvas"]["image"]
    press(game, "B", 10)
    bought = read(game, view, 15)
    assert bought.variables.set["gold"] == {"": 90}
    assert in_view(view)["#purse"]["text"] == "Gold: 90"
    assert in_view(view)["#sold"]["text"] == "Sold"
    assert in_view(view)["body/canvas"]["image"] != pixels
    assert bought.sounds == [Sound("bell.wav", "", pytest.approx(-20), 1), Sound("bell.wav", "", 0, 2)]
    press(game, "B", 15)
    read(game, view, 20)
    assert "#sold" not in in_view(view)
    press(game, "L", 20)
    game.tab.page.wait_for_url("**/other.html")
    read(game, view, 25)
    assert [facts["text"] for facts in in_view(view).values()] == ["Goodbye"]
    assert view.holders == []


@pytest.mark.long
def test_reading_changes_no_play_and_extra_draws_change_the_numbers_from_their_frame_on(stall):
    def played(frames, *flags):
        game, view, ran = stall(*flags), new_view(), []
        for frame in (5, 10, 15):
            if frame in frames:
                ran.append(read(game, view, frame).ran)
            if frame != 10:
                press(game, "B", frame)
        if frames:
            ran.append(read(game, view, 20).ran)
        return game.tab.page.evaluate("rolls"), view, ran, game

    rolls, _, _, plain = played(())
    (buy,) = (function for function in plain.tab.scripts.code.functions if function.name == "buy")
    block = buy.statements[0].block
    often_rolls, often, ran, _ = played((5, 10, 15), COMPARED, f"--playgoblin-watch={block}")
    assert often_rolls == rolls
    assert ran == [[], [block], [], [block]]
    _, seldom, _, _ = played((15,), COMPARED)
    assert (in_view(seldom), seldom.draws) == (in_view(often), often.draws)
    shifted, *_ = played((), COMPARED, "--playgoblin-extra-draws=1", "--playgoblin-extra-draws-from=15")
    assert shifted[:2] == rolls[:2]
    assert shifted[2] != rolls[2]


@pytest.mark.long
@pytest.mark.parametrize(
    ("framework", "path", "colour"),
    [("phaser", "Rectangle", "#ffcc00"), ("pixi", "hero", "#ffffff"), ("three", "hero", "#ffd700")],
)
def test_a_frameworks_objects_are_things(start, site, framework, path, colour):
    built(framework, site, "--sourcemap")
    game, view = start("", COMPARED), new_view()
    read(game, view, 30)
    # What can be clicked in three.js is known only after a click.
    point = (400, 250) if framework == "three" else tuple(game.tab.ask("buttons")[0]["point"])
    for frame, hold in ((32, []), (34, ["mouse:left"]), (40, [])):
        game.apply(Input(0, hold, pointer=point))
        game.run_until(frame)
    read(game, view, 40)
    (hero,) = (facts for name, facts in in_view(view).items() if name.endswith(path))
    assert hero["colour"] == colour
    was = hero["position"]
    game.apply(Input(0, ["key:Right"]))
    moved = read(game, view, 45)
    assert [list(facts) for facts in moved.scenery.set.values()] == [["position"]]
    assert hero["position"][0] > was[0]
    assert hero["position"][1:] == was[1:]
