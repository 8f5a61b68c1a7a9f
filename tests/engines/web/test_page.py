"""What the web writer does inside a page."""

import gzip
import math
import re
from statistics import median

import pytest
from playwright.sync_api import sync_playwright

from playgoblin import read_run
from playgoblin.engines.box.relay import DRAWING
from playgoblin.engines.web.browser import launch
from playgoblin.engines.web.options import Options
from playgoblin.engines.web.recorder import Recorder
from playgoblin.engines.web.server import served
from playgoblin.engines.web.tab import Tab
from playgoblin.protocol.events import (
    PROTOCOL,
    CallBlocked,
    CodeReached,
    Error,
    Frames,
    Input,
    RunStart,
    Text,
)
from playgoblin.protocol.log import RunLog
from tests.helpers import ROOT

OPTIONS = Options.parse(["", '--playgoblin-web={"offline": true}', "--playgoblin-draw=none"])

WEBGL = """<canvas></canvas><script>
const gl = document.querySelector("canvas").getContext("webgl");
let frame = 0, drawn = 0;
(function loop() {
  requestAnimationFrame(loop);
  gl.clearColor(frame++ / 255, 0, 0, 1);
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.drawArrays(gl.POINTS, 0, 0);
  if (window.reads) gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  drawn += gl.getError() === gl.INVALID_OPERATION;  // There is no program, so each real draw fails.
})();
</script>"""


@pytest.fixture(scope="module")
def page_file(tmp_path_factory):
    return tmp_path_factory.mktemp("site") / "index.html"


@pytest.fixture(scope="module")
def box(page_file):
    with served(str(page_file)) as home, sync_playwright() as playwright:
        yield launch(playwright, home, OPTIONS)


@pytest.fixture
def open_page(box, page_file):
    def opened(html):
        page_file.write_text(html)
        return Tab(box, OPTIONS)

    yield opened
    for context in box.browser.contexts:
        context.close()


def recorded(tab, folder, frames):
    game = Recorder(tab, RunLog(folder, RunStart(PROTOCOL, "web", "run", scene="one")), OPTIONS, "one")
    game.run_until(frames)
    game.end("completed")
    return read_run(folder)


@pytest.mark.parametrize(("reads", "drawn"), [(False, 1), (True, 20)])
def test_webgl_draws_only_what_can_be_seen_and_counts_it_all(open_page, reads, drawn):
    tab = open_page(WEBGL)
    tab.page.evaluate("(reads) => window.reads = reads", reads)
    tab.step(0, 60)
    tab.page.evaluate("drawn = 0")
    assert [frame.draw_calls for frame in tab.step(60, 20).frames] == [1] * 20
    assert tab.page.evaluate("drawn") == drawn
    assert tab.ask("snapshot")["control body/canvas"].startswith("80,0,0,255")


@pytest.mark.parametrize("script", ["location.href = elsewhere", "window['open'](elsewhere).focus()"])
def test_a_button_cannot_lead_to_another_site_and_still_counts_as_alive(open_page, script):
    tab = open_page(
        "<button>Go</button><script>const elsewhere = location.href.replace('127.0.0.1', 'localhost');"
        f"document.querySelector('button').addEventListener('click', () => {script})</script>"
    )
    asked, before = [], tab.ask("snapshot")
    tab.page.context.on("request", lambda request: asked.append(request.url))
    tab.page.click("button")
    tab.step(0, 5)
    assert tab.ask("snapshot")["setting window"] != before["setting window"]
    assert [url for url in asked if "localhost" in url] == []
    assert all(isinstance(data, CallBlocked) for data, _ in tab.trouble.news)


def test_what_only_listens_to_touch_is_no_button_for_a_mouse(open_page):
    tab = open_page(
        '<span id="a">A</span> <span id="b">B</span>'
        "<script>a.addEventListener('touchstart', alert); b.addEventListener('click', alert)</script>"
    )
    assert [button["path"] for button in tab.ask("buttons")] == ["#b"]


@pytest.mark.parametrize(
    ("cover", "point"),
    [("width:20px", [40, 20]), ("width:20px;background:red", [100, 50]), ("left:0;width:200px", [100, 50])],
)
def test_a_button_is_aimed_at_beside_an_unseen_strip(open_page, cover, point):
    tab = open_page(
        "<style>body * {position:fixed;top:0;height:100px}</style>"
        f'<button style="left:0;width:200px">Go</button><div style="left:90px;{cover}"></div>'
    )
    assert [button["point"] for button in tab.ask("buttons")] == [point]


def test_an_event_belongs_to_the_scene_that_it_was_logged_in(open_page, tmp_path):
    tab = open_page(
        "<script>let scene = 'one'; gameState = () => ({scene});"
        "setTimeout(() => { playgoblin.log('death'); scene = 'over'; playgoblin.log('hello') }, 99)</script>"
    )
    scenes = {event.type: event.scene for event in recorded(tab, tmp_path / "run", 20).events}
    assert scenes["death"] == "one"
    assert scenes["hello"] == "over"


FAULTS = """<script>
function tick() { null.x }
async function load() { throw new RangeError("late") }
function save() { console.error("not saved", 7) }
setTimeout(tick, 90); setTimeout(load, 190); setTimeout(save, 290);
</script><script>throw new Error("early")</script>"""

MUTES = {
    "nothing": "",
    "onerror": "onerror = (...args) => handled.push(args[4].name) > 0; console.error = () => {}",
    "preventDefault": """for (const type of ["error", "unhandledrejection"]) addEventListener(type, (e) => {
        handled.push(e.defaultPrevented); e.preventDefault(); e.stopImmediatePropagation() }, true);
        window.console = { error() {} }""",
    "a logger": """const own = console.error;
        console.error = (...args) => own("[game]", handled.push(args.length));
        onerror = (message) => { console.error(message); return true }""",
}


@pytest.mark.parametrize(
    ("mute", "handled"),
    [
        ("nothing", []),
        ("onerror", ["Error", "TypeError"]),
        ("preventDefault", [False] * 3),
        ("a logger", [1, 1, 2]),
    ],
)
def test_a_muted_error_is_reported_once_as_if_it_were_not(open_page, tmp_path, mute, handled):
    tab = open_page(f"<script>var handled = []; {' '.join(MUTES[mute].split())}</script>{FAULTS}")
    errors = recorded(tab, tmp_path / "run", 90).of(Error)
    assert sorted((e.data.line, e.data.function, e.data.kind, e.detail) for e in errors) == [
        (2, "tick", "exception", "TypeError: Cannot read properties of null (reading 'x')"),
        (3, "load", "exception", "RangeError: late"),
        (4, "", "error", "not saved 7"),
        (6, "", "exception", "Error: early"),
    ]
    assert all(e.data.file == "/index.html" and e.data.stack and e.data.count == 1 for e in errors)
    assert tab.page.evaluate("handled") == handled


def test_a_muted_error_without_a_stack_keeps_its_place(open_page):
    tab = open_page("<script>onerror = () => true</script>\n<script>throw 'no'</script>\n<script>(]</script>")
    assert [(data.file, data.line, detail) for data, detail in tab.trouble.news] == [
        ("/index.html", 2, "no"),
        ("/index.html", 3, "SyntaxError: Unexpected token ']'"),
    ]


def test_the_label_of_a_disabled_button_says_so_until_it_is_enabled(open_page, tmp_path):
    tab = open_page(
        "<p>Title</p><button id=go disabled><b>Start</b></button><button>Help</button>"
        "<input type=button value=Load disabled><div role=button aria-disabled=true>Shop</div>"
        "<script>setTimeout(() => go.disabled = false, 1200)</script>"
    )
    texts = [(text.detail, text.data.disabled) for text in recorded(tab, tmp_path / "run", 120).of(Text)]
    assert dict(texts[:-1]) == {"Title": False, "Start": True, "Help": False, "Load": True, "Shop": True}
    assert texts[-1] == ("Start", False)


def test_f8_ends_a_persons_turn(open_page):
    tab = open_page("<p>Hello")
    tab.page.evaluate("void __goblin.handOver().then(() => window.isOver = true)")
    over = [tab.page.keyboard.press(key) or tab.page.evaluate("window.isOver") for key in ("a", "F8")]
    assert over == [None, True]


@pytest.mark.parametrize(
    "script",
    [
        "const t = performance.now(); while (performance.now() - t < 4); done()",
        "const t = Date.now(); while (Date.now() - t < 50); done()",
        'navigator.serviceWorker.register("sw.js").then((own) => own.scope.endsWith("/") && done())',
        'navigator.serviceWorker.ready.then((own) => done(own.active.postMessage("hello")))',
        "if (crossOriginIsolated && new SharedArrayBuffer(8)) done()",
        'console.error("WARNING: A"); console.error("   at: push_warning (core/a.cpp:1)"); done()',
    ],
)
def test_what_healthy_pages_do_works_from_before_the_first_frame(open_page, tmp_path, script):
    run = recorded(
        open_page(f'<script>const done = () => playgoblin.log("done"); {script}</script>'), tmp_path, 3
    )
    assert [event.type for event in run.events if event.type in ("done", "error")] == ["done"]


def test_random_numbers_go_on_as_if_skipped_frames_had_been_played(open_page, tmp_path):
    def last_roll(frames, skipped):
        tab = open_page(
            "<script>(function loop() { roll = Math.random(); requestAnimationFrame(loop) })()</script>"
        )
        log = RunLog(tmp_path / f"{frames}-{skipped}", RunStart(PROTOCOL, "web", "run", scene="one"))
        game = Recorder(tab, log, OPTIONS, "one")
        game.apply(Input(0, skipped=skipped))
        game.run_until(frames)
        game.end("completed")
        return tab.page.evaluate("roll")

    assert last_roll(9, 0) == last_roll(4, 5) != last_roll(4, 0)


def test_the_page_answers_every_question_that_the_writer_has(open_page):
    sources = (path.read_text() for path in (ROOT / "playgoblin" / "engines" / "web").glob("*.py"))
    asked = {name for source in sources for name in re.findall(r'\.ask\(\s*"(\w+)"', source)}
    assert {"step", "sample"} <= asked <= set(open_page("<p>Hello").page.evaluate("Object.keys(__goblin)"))


def test_a_timed_loop_with_a_budget_spends_it(box, page_file, tmp_path):
    loop = "const t = performance.now(); while (performance.now() - t < 8); requestAnimationFrame(loop)"
    page_file.write_text(f"<script>requestAnimationFrame(function loop() {{ {loop} }})</script>")
    tab = Tab(box, Options.parse(["", '--playgoblin-web={"offline": true}', "--playgoblin-purpose=timing"]))
    run = recorded(tab, tmp_path, 70)
    tab.page.context.close()
    assert median(ms for event in run.of(Frames) for ms in event.data.ms) >= 7.9


@pytest.mark.parametrize(
    ("stored", "asked", "is_unpacked"),
    [
        ("a.symbols.json.gz", "a.symbols.json.gz", True),
        ("b.wasm.gz", "b.wasm", True),
        ("level.json.gz", "level.json.gz", False),
    ],
)
def test_what_an_engine_compressed_arrives_unpacked(open_page, page_file, stored, asked, is_unpacked):
    page_file.with_name(stored).write_bytes(gzip.compress(b"plain"))
    text = open_page("").page.evaluate("async (name) => (await fetch(name)).text()", asked)
    assert (text == "plain") == is_unpacked


@pytest.mark.parametrize(
    "hook",
    [
        'render_game_to_text = () => JSON.stringify({mode: "cave", score: 3, player: {x: 64, y: 32}})',
        '__GAME__ = {state: "cave", score: 3, player: {sprite: {x: 64, y: 32}}}',
    ],
)
def test_the_hooks_that_coding_agents_add_are_read(open_page, hook):
    (frame,) = open_page(f"<script>window.{hook}</script>").step(0, 1).frames
    assert frame.scene == "cave"
    assert frame.score == 3
    assert frame.pos == [64, 32]


def test_only_the_blocks_that_ran_are_counted(open_page, page_file, tmp_path):
    page_file.with_name("game.js").write_text(
        "// 😀\nfunction turn(n) {\nn++;\nif (n > 5) {\nnever();\n} else {\nlate = () => n;\n}\n}",
        encoding="utf-8",
    )
    html = (
        '<meta charset="utf-8"><script src="game.js"></script>\n<script>\nsetTimeout(() => turn(1))</script>'
    )
    run = recorded(open_page(html), tmp_path, 30)
    ran = {block for event in run.of(CodeReached) for block in event.data.blocks}
    lines = [
        (function.script, s.line, s.block in ran)
        for function in run.code.functions
        for s in function.statements
    ]
    game = [("game.js", *row) for row in ((3, True), (4, True), (5, False), (7, True), (7, False))]
    assert lines == [*game, ("index.html", 3, True)]


@pytest.mark.parametrize(
    ("html", "later"), [(WEBGL, {"waitForDrawing": True, "step": False}), ("", {"step": False})]
)
def test_warming_up_and_waiting_for_the_gpu_are_not_held_for_a_hang(
    open_page, tmp_path, monkeypatch, html, later
):
    tab, asked = open_page(html), []
    ask = tab.ask
    monkeypatch.setattr("playgoblin.engines.web.recorder.SLOW_STEP_S", math.inf)
    tab.ask = lambda question, *more: (
        asked.append((question, (tmp_path / DRAWING).exists())) or ask(question, *more)
    )
    recorded(tab, tmp_path, 180)
    assert asked[:2] == [("firstVariables", True), ("step", True)]
    assert {name: is_excused for name, is_excused in asked if name in later} == later


def test_what_a_page_logs_is_not_kept_alive(open_page):
    tab = open_page("<script>{ const own = {}; window.weak = new WeakRef(own); console.log(own) }</script>")
    tab.step(0, 2)
    assert tab.page.evaluate("gc(), weak.deref() === undefined")
