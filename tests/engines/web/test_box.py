"""What a browser game can reach. Every address here is a server of the test's own, on loopback."""

import gzip
import json
import socket
import threading
from contextlib import ExitStack, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import APIRequestContext, sync_playwright

from playgoblin import read_run
from playgoblin.config import WebSettings
from playgoblin.engines.web import reach
from playgoblin.engines.web.box import LARGE_BYTES
from playgoblin.engines.web.browser import launch
from playgoblin.engines.web.options import Options
from playgoblin.engines.web.recorder import Recorder
from playgoblin.engines.web.tab import Tab
from playgoblin.engines.web.trouble import MAX_REFUSALS_A_FRAME
from playgoblin.engines.web.trouble_log import MAX_BLOCKED_FRAMES, TroubleLog
from playgoblin.project.web.spelled import Spelled
from playgoblin.protocol.events import PROTOCOL, CallBlocked, Error, RequestFailed, RunStart
from playgoblin.protocol.log import RunLog
from tests.helpers import GAMES
from tests.playing import play

TYPES = {"js": "text/javascript", "css": "text/css", "svg": "image/svg+xml", "html": "text/html"}


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        self.server.heard.append(f"{self.headers.get('Upgrade', self.command)} {self.path}")
        self.server.headers[self.path] = self.headers
        path = self.path.partition("?")[0]
        self.send_response(302 if path in self.server.moved else 200)
        if path in self.server.moved:
            self.send_header("Location", self.server.moved[path])
        self.send_header("Content-Type", TYPES.get(path.rpartition(".")[2], "text/plain"))
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Access-Control-Allow-Origin", "*")
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(gzip.compress(self.server.files.get(path, "").encode()))

    do_GET = do_POST = do_PUT = do_OPTIONS = answer

    def log_message(self, *args):
        pass


class Site(ThreadingHTTPServer):
    """Notes each connection, request and datagram that reaches its port."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"
        self.udp = socket.socket(type=socket.SOCK_DGRAM)
        self.udp.bind(self.server_address)
        self.udp.setblocking(False)
        self.forget()

    def forget(self):
        self.files, self.moved, self.headers, self.heard, self.connections = {}, {}, {}, [], 0

    def verify_request(self, request, client_address):
        self.connections += 1
        return True

    def has_datagram(self):
        with suppress(BlockingIOError):
            return bool(self.udp.recv(2000))
        return False


@contextmanager
def running_site():
    with Site() as site, site.udp:
        threading.Thread(target=site.serve_forever, args=(0.02,), daemon=True).start()
        yield site
        site.shutdown()


class Player:
    """One browser, for a game on a site of its own."""

    def __init__(self, playwright, home, folder, *flags):
        self.home, self.folders = home, (folder / str(number) for number in count())
        self.options = Options.parse(["", "--playgoblin-draw=none", *flags])
        self.box = launch(playwright, f"{home.url}/index.html", self.options)

    def play(self, html, frames=10, until=lambda tab: True):
        self.home.files["/index.html"] = html
        tab, folder = Tab(self.box, self.options), next(self.folders)
        game = Recorder(tab, RunLog(folder, RunStart(PROTOCOL, "web", "run")), self.options, "")
        game.run_until(frames)
        while not until(tab):
            assert game.frame < 2000
            tab.page.wait_for_timeout(20)
            game.run_until(game.frame + 1)
        game.end("completed")
        self.got = tab.page.evaluate("window.got")
        tab.page.goto("about:blank")
        tab.page.wait_for_timeout(100)
        tab.close()
        return read_run(folder)


@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="module")
def shared_player(playwright, tmp_path_factory):
    with running_site() as home:
        yield Player(playwright, home, tmp_path_factory.mktemp("runs"))


@pytest.fixture
def boxed(shared_player):
    shared_player.home.forget()
    return shared_player


@pytest.fixture
def new_player(playwright, tmp_path):
    with ExitStack() as stack:

        def started(*flags):
            player = Player(playwright, stack.enter_context(running_site()), tmp_path, *flags)
            stack.callback(player.box.browser.close)
            return player

        yield started


@pytest.fixture
def other():
    with running_site() as site:
        yield site


def sender(host):
    return """<body><link rel=preconnect href=http://HOST><link rel=prefetch href=http://HOST/prefetch.png>
<script type=speculationrules>{"prefetch": [{"urls": ["http://HOST/next"]}]}</script>
<iframe name=sink></iframe><form method=post action=http://HOST/form target=sink></form>
<iframe src=http://HOST/frame></iframe>
<iframe srcdoc="<script>new WebSocket('ws://HOST/frame-socket').onclose = () => top.got++</script>"></iframe>
<script>
var got = 0;
const done = () => got++, url = "http://HOST";
fetch(url + "/post", {method: "POST", body: "5"}).then(done, done);
fetch(url + "/put", {method: "PUT"}).then(done, done);
fetch(url + "/api?score=5").then(done, done);
navigator.sendBeacon(url + "/beacon", "5");
new Image().src = url + "/pixel.gif?score=5";
document.head.append(Object.assign(document.createElement("script"), {src: url + "/jsonp?callback=f"}));
new EventSource(url + "/events").onerror = done;
new WebSocket("ws://HOST/socket").onclose = done;
new Worker(URL.createObjectURL(new Blob([`
  new WebSocket("ws://HOST/worker-socket").onclose = () => postMessage(0);
  fetch("${url}/worker-post", {method: "POST"}).catch(() => {}).then(() => postMessage(0))
`]))).onmessage = done;
document.forms[0].submit();
sink.open(url + "/popup");
addEventListener("pagehide", () => {
  navigator.sendBeacon(url + "/last-beacon");
  fetch(url + "/last-fetch", {method: "POST", keepalive: true});
});
const peer = new RTCPeerConnection({iceServers: [
  {urls: "stun:HOST"}, {urls: "turn:HOST?transport=tcp", username: "a", credential: "b"}]});
peer.createDataChannel("");
peer.setLocalDescription();
const transport = new WebTransport("https://HOST/transport");
for (const promise of [transport.ready, transport.closed]) promise.catch(() => {});
</script>""".replace("HOST", host)


def has_sent(tab):
    return tab.page.evaluate("got") >= 8


def trouble_of(run):
    return [(e.type, e.detail) for e in run.events if e.type in (Error.TYPE, RequestFailed.TYPE)]


def test_nothing_reaches_another_port_and_that_is_no_error(boxed, other):
    run = boxed.play(sender(other.host), until=has_sent)
    assert other.heard == []
    assert other.connections == 0
    assert other.has_datagram() is False
    assert trouble_of(run) == []
    assert {event.detail for event in run.of(CallBlocked)} == {other.host}


def test_with_the_network_open_all_of_that_arrives(new_player, other):
    run = new_player("--playgoblin-network=open").play(sender(other.host), until=has_sent)
    assert set(other.heard) >= {
        *(f"POST /{name}" for name in ("post", "beacon", "form", "worker-post", "last-beacon", "last-fetch")),
        *(f"GET /{name}" for name in ("api?score=5", "pixel.gif?score=5", "jsonp?callback=f", "events")),
        *(f"GET /{name}" for name in ("frame", "popup", "prefetch.png")),
        *(f"websocket /{name}" for name in ("socket", "frame-socket", "worker-socket")),
        "OPTIONS /put",
    }
    assert other.has_datagram()
    assert not run.of(CallBlocked)


def test_a_game_on_loopback_talks_to_its_own_server(boxed):
    run = boxed.play(
        "<script>fetch('/post', {method: 'POST'}); new WebSocket('/socket').onclose = () => got = 1</script>",
        until=lambda tab: tab.page.evaluate("window.got"),
    )
    assert set(boxed.home.heard) >= {"POST /post", "websocket /socket"}
    assert not run.of(CallBlocked)


def test_files_still_come_from_another_host(boxed, other):
    other.moved = {"/engine": "/v2/engine.js", "/level.json": "/store?signature=abc"}
    other.files = {
        "/v2/engine.js": "import './part.js'",
        "/v2/part.js": "got.module = true",
        "/style.css": "@font-face {font-family: f; src: url(font?kit=1)} p {font-family: f}",
        "/hero.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>',
        "/store": "3",
        "/lib.js": "postMessage(1)",
    }
    run = boxed.play(
        """<script>var got = {}; document.cookie = "player=5"</script>
        <script type=module src=URL/engine></script><link rel=stylesheet href=URL/style.css?family=f><p>Hi</p>
        <img src=URL/hero.svg?v=3 onload="got.width = this.naturalWidth"><script>
        fetch("URL/level.json", {headers: {"X-Score": 5}}).then((r) => r.json()).then((n) => got.level = n);
        new Worker(URL_.createObjectURL(new Blob(["importScripts('URL/lib.js?a=b')"])))
          .onmessage = () => got.worker = true</script>""".replace("URL/", f"{other.url}/").replace(
            "URL_", "URL"
        ),
        until=lambda tab: tab.page.evaluate("got.worker"),
    )
    assert boxed.got == {"module": True, "width": 7, "level": 3, "worker": True}
    assert "GET /font?kit=1" in other.heard
    assert all(request.startswith("GET") for request in other.heard)
    assert not any(name in sent for sent in other.headers.values() for name in ("Cookie", "X-Score"))
    assert trouble_of(run) == []
    assert list(run.of(CallBlocked)) == []


def test_a_remote_game_is_read_from_where_it_redirects_and_sent_nothing(new_player, other, monkeypatch):
    monkeypatch.setattr(reach, "is_loopback", lambda url: False)
    player = new_player()
    player.home.moved["/index.html"] = f"{other.url}/game/index.html"
    other.files["/game/index.html"] = """<form method=post action=form></form><script>
        var got = location.href; document.cookie = "player=5";
        fetch("levels?page=2"); fetch("post", {method: "POST"}).catch(() => {});
        navigator.sendBeacon("beacon"); new WebSocket("socket");
        onpagehide = () => navigator.sendBeacon("last-beacon");
        setTimeout(() => document.forms[0].submit(), 50)</script>"""
    run = player.play("")
    assert player.got == f"{other.url}/game/index.html"
    assert set(other.heard) - {"GET /favicon.ico"} == {"GET /game/index.html", "GET /game/levels?page=2"}
    assert other.headers["/game/levels?page=2"]["Cookie"] == "player=5"
    assert trouble_of(run) == []


@pytest.mark.parametrize(
    ("call", "delay"),
    [
        ("fetch(url, {method: 'POST'}).catch(failed)", 0),
        ("{ const r = new XMLHttpRequest(); r.open('POST', url); r.onerror = failed; r.send() }", 0),
        ("new EventSource(url).onerror = failed", 0),
        ("new (class extends WebSocket {})(url).onclose = failed", 1),
    ],
)
def test_each_blocked_call_is_written_in_its_frame_before_what_follows(boxed, other, call, delay):
    run = boxed.play(
        f"""<script>const url = "{other.url}/score?token=secret";
        function failed() {{
          console.error("at once");
          setTimeout(async () => {{ throw new Error("a frame later") }}, 10);
        }}
        for (const ms of [110, 610]) setTimeout(() => {call}, ms)</script>""",
        frames=70,
    )
    told = [(round(e.t * 60), e.detail) for e in run.events if e.type in (CallBlocked.TYPE, Error.TYPE)]
    assert told == [
        (frame + delay + later, detail)
        for frame in (7, 37)
        for later, detail in ((0, other.host), (0, "at once"), (1, "Error: a frame later"))
    ]


def test_a_workers_blocked_socket_is_written_with_the_error_that_it_causes(boxed, other):
    run = boxed.play(
        f"""<script>const source = "new WebSocket('ws://{other.host}').onerror = () => postMessage(0)";
        setTimeout(() => new Worker(URL.createObjectURL(new Blob([source]))).onmessage = () => {{
          got = 1; throw new Error("no server") }}, 50)</script>""",
        until=lambda tab: tab.page.evaluate("window.got"),
    )
    blocked, error = [e for e in run.events if e.type in (CallBlocked.TYPE, Error.TYPE)]
    assert blocked.detail == other.host
    assert error.detail == "Error: no server"
    assert error.t - blocked.t <= 0.05


def test_a_page_that_leaves_while_it_loads_stays(boxed, other):
    run = boxed.play(f"<script>location.href = '{other.url}/?score=5'</script><script>got = 1</script>")
    assert boxed.got == 1
    assert other.heard == []
    assert [event.detail for event in run.of(CallBlocked)] == [other.host]


def test_a_muted_error_in_another_hosts_game_loop_keeps_its_place(boxed, other):
    other.files["/engine.js"] = "\nrequestAnimationFrame(() => null.x)"
    run = boxed.play(f"<script>onerror = () => true</script><script src={other.url}/engine.js></script>")
    assert [(e.data.file, e.data.line) for e in run.of(Error)] == [(f"{other.url}/engine.js", 2)]


def test_a_game_that_tries_again_at_once_does_not_stop_the_clock(boxed, other):
    boxed.play(
        f"<script>var got = 0; (function poll() {{ fetch('{other.url}/?' + got++).catch(poll) }})()</script>"
    )
    assert boxed.got == MAX_REFUSALS_A_FRAME + 1


@pytest.mark.parametrize("padding", [0, LARGE_BYTES])
def test_a_public_game_gets_its_large_files(playwright, other, tmp_path, monkeypatch, padding):
    public, get = "https://game.invalid", APIRequestContext.get
    monkeypatch.setattr(
        APIRequestContext, "get", lambda self, url, **more: get(self, other.url + urlsplit(url).path, **more)
    )
    other.files["/game.data"] = "x" * 5 * LARGE_BYTES
    player = Player(playwright, SimpleNamespace(url=public, files=other.files), tmp_path)
    run = player.play(
        """<script>const get = (url) => fetch(url).then(async (r) => [r.url, (await r.blob()).size]);
        Promise.all(["game.data", "//cdn.invalid/game.data"].map(get)).catch(String).then((all) => got = all)
        </script>"""
        + " " * padding,
        until=lambda tab: tab.page.evaluate("window.got"),
    )
    player.box.browser.close()
    assert player.got == [[f"{site}/game.data", 5 * LARGE_BYTES] for site in (public, "https://cdn.invalid")]
    assert trouble_of(run) == []


def test_blocked_calls_are_bounded_and_no_error_stands_without_its_cause():
    written = []
    log = TroubleLog(lambda data, detail: written.append(detail), lambda: None)
    for frame in range(2 * MAX_BLOCKED_FRAMES):
        log.add(frame, [(CallBlocked(), "host")] * 3)
    for frame in (3000, 3100):
        log.add(frame, [(CallBlocked(), "host"), (Error(), "failed")])
        log.write_repeats()
    assert written == ["host"] * MAX_BLOCKED_FRAMES + ["host", "failed"]


@pytest.mark.parametrize("network", ["cut", "open"])
def test_offline_fetches_scripts_only_from_this_machines_usual_names(new_player, other, network):
    player = new_player(f"--playgoblin-network={network}", '--playgoblin-web={"offline": true}')
    stranger = f"cdn.localhost:{other.server_port}"
    run = player.play(f"<script src={other.url}/near.js></script><script src=//{stranger}/far.js></script>")
    assert other.heard == ["GET /near.js"]
    assert [event.detail for event in run.of(CallBlocked)] == [stranger]
    assert trouble_of(run) == []


@pytest.mark.parametrize(
    ("kind", "path", "allowed"),
    [
        ("script", "/three?target=es2022", True),
        ("script", "/game.js?cb=123", True),
        ("script", "/scores?jsoncallback=show", False),
        ("xhr", "/atlas.json?v=1.2", True),
        ("xhr", "/game.wasm.br?1700000000", True),
        ("xhr", "/scores.json?v=3&name=bot", False),
        ("xhr", "/scores", False),
        ("image", "/score/5", False),
        ("media", "/theme.ogg", True),
        ("document", "/hero.png", False),
    ],
)
def test_what_counts_as_a_file(kind, path, allowed):
    rules = reach.Reach("http://localhost:1/", is_open=False, offline=False)
    assert not rules.may_download("GET", f"http://localhost:2{path}", kind)
    rules.spelled.read_own("http://localhost:1/", f"load('http://localhost:2{path}')".encode())
    assert rules.may_download("GET", f"http://localhost:2{path}", kind) == allowed


BUILDER = """<body><script>
var got = 0;
const done = () => got++, at = (name) => "URL/" + name, add = (tag, fields) =>
  document.body.append(Object.assign(document.createElement(tag), {onload: done, onerror: done}, fields));
fetch(at("fetch.json")).then(done, done);
Object.assign(request = new XMLHttpRequest(), {onloadend: done}).open("GET", at("xhr.json")); request.send();
add("img", {src: at("image.png")});
add("script", {src: at("script.js")});
add("link", {rel: "stylesheet", href: at("style.css")});
add("link", {rel: "preload", as: "script", href: at("preload.js")});
add("link", {rel: "modulepreload", href: at("early.js")});
add("link", {rel: "prefetch", href: at("prefetch.png")});
add("audio", {src: at("sound.ogg")});
import(at("module.js")).then(done, done);
new FontFace("f", `url(${at("font.woff2")})`).load().then(done, done);
new Worker(URL.createObjectURL(new Blob([
  `try { importScripts("${at("worker.js")}") } catch {} postMessage(0)`]))).onmessage = done;
document.body.style.background = `url(${at("background.png")})`;
add("iframe", {srcdoc: `<img src=${at("framed.png")}>`});
</script>"""
BUILT = "fetch.json xhr.json image.png script.js style.css preload.js early.js prefetch.png sound.ogg"
BUILT += " module.js font.woff2 worker.js background.png framed.png"


def has_built(tab):
    return tab.page.evaluate("got") >= 13


def refused(run):
    return {event.data.address for event in run.of(CallBlocked)} - {""}


def test_an_address_that_the_game_puts_together_is_refused_and_listed(boxed, other):
    run = boxed.play(BUILDER.replace("URL/", f"{other.url}/"), until=has_built)
    assert other.heard == []
    assert other.connections == 0
    assert refused(run) == {f"{other.url}/{name}" for name in BUILT.split()}
    assert trouble_of(run) == []
    (note,) = run.problems
    assert f"The box refused {other.url}/background.png, {other.url}/early.js, " in note


def test_a_host_that_the_settings_allow_gets_any_get_and_no_post(new_player, other):
    with running_site() as stranger:
        other.moved["/away.js"] = f"{stranger.url}/away.js"
        player = new_player(f'--playgoblin-web={{"allow_hosts": ["{other.host}"]}}')
        more = "<script>fetch(at('levels?page=2')); navigator.sendBeacon(at('post'));"
        more += "add('script', {src: at('away.js')})"
        run = player.play(BUILDER.replace("URL/", f"{other.url}/") + more + "</script>", until=has_built)
        assert stranger.connections == 0
    assert set(other.heard) == {f"GET /{name}" for name in (*BUILT.split(), "levels?page=2", "away.js")}
    assert refused(run) == {f"{other.url}/post", f"{stranger.url}/away.js"}


def test_a_library_comes_with_its_parts_and_can_send_nothing(boxed, other):
    boxed.home.files = {
        "/main.js": "import 'lib/addons/sky.js'; fetch('assets.json').then((r) => r.json())"
        ".then(([url]) => fetch(url)).then(() => window.got = 1)",
        "/assets.json": json.dumps([f"{other.url}/hero.png"]).replace("/", "\\/"),
    }
    other.files = {
        "/v1/addons/sky.js": f"import {{}} from '../core.js'; new Image().src = '{other.url}/visit.gif'",
        "/v1/core.js": "",
    }
    run = boxed.play(
        f"""<meta name=referrer content=unsafe-url><script>history.replaceState(0, "", "?score=5")</script>
        <script type=importmap>{{"imports": {{"lib/": "{other.url}/v1/"}}}}</script>
        <script type=module src=main.js></script>""",
        until=lambda tab: tab.page.evaluate("window.got"),
    )
    assert set(other.heard) == {"GET /v1/addons/sky.js", "GET /v1/core.js", "GET /hero.png"}
    assert "score" not in "".join(map(str, other.headers.values()))
    assert refused(run) == {f"{other.url}/visit.gif"}


@pytest.mark.parametrize(
    ("text", "path", "is_spelled"),
    [
        ('<link href="https://cdn.invalid/css?family=A+B&amp;x=1">', "/css?family=A+B&x=1", True),
        ("<link href='//CDN.invalid:443/css?family=A B'>", "/css?family=A%20B", True),
        ('<img srcset="https://cdn.invalid/a.png 1x, https://cdn.invalid/b.png 2x">', "/b.png", True),
        ("p{background:url(https://cdn.invalid/x/../a.png#top)}", "/a.png", True),
        ('["https:\\/\\/cdn.invalid\\/a (1).png?v=1\\u0026t=2"]', "/a%20(1).png?v=1&t=2", True),
        ('<base href="https://cdn.invalid/v1/"><script src=game.js>', "/v1/game.js", True),
        ("'https://cdn.invalid/a.png'", "/a.png?5", False),
        ("'https://cdn.invalid/a.png?v=12'", "/a.png?v=1", False),
        ("'https://cdn.invalid/' + 'a.png'", "/a.png", False),
        ("`https://cdn.invalid/${name}.png`", "/a.png", False),
        ("'https://bot@cdn.invalid/a.png'", "/a.png", False),
        ("'https://cdn.invalid:8443/a.png'", "/a.png", False),
        ("'https://[cdn.invalid/a.png' <base href=//[> type=importmap>[1]<", "/a.png", False),
    ],
)
def test_what_is_spelled_out_whole(text, path, is_spelled):
    spelled = Spelled()
    spelled.read_own("http://localhost:1/", text.encode())
    assert (f"https://cdn.invalid{path}" in spelled) == is_spelled


@pytest.mark.parametrize(
    ("host", "allowed"),
    [
        ("cdn.invalid", True),
        ("a.b.files.invalid", True),
        ("cdn.invalid:8443", False),
        ("cdn.invalid.other.invalid", False),
    ],
)
def test_which_hosts_the_settings_allow(host, allowed):
    hosts = WebSettings(allow_hosts=("CDN.invalid", "*.files.invalid")).allow_hosts
    rules = reach.Reach("http://localhost:1/", is_open=False, offline=False, allow_hosts=hosts)
    assert rules.may_download("GET", f"https://{host}/a", "xhr") == allowed
    with pytest.raises(ValueError, match="is no host"):
        WebSettings(allow_hosts=(f"https://{host}/",))


@pytest.mark.long
def test_a_game_that_scores_by_get_sends_nothing_and_the_report_lists_it(tmp_path, other):
    page = (GAMES / "nights" / "web-gets" / "index.html").read_text()
    (tmp_path / "index.html").write_text(page.replace("http://127.0.0.1:9", other.url))
    night = play(tmp_path / "index.html", tmp_path, "--headless", minutes=0.1)
    assert other.connections == 0
    assert night.report["findings"] == []
    for name in ("report.html", "report.md"):
        assert "leaderboard.json" in (night.out / name).read_text()


@pytest.mark.long
@pytest.mark.parametrize(("more", "heard"), [("", set()), ("network = true", {"POST /score"})])
def test_the_setting_reaches_the_writer(tmp_path, other, more, heard):
    page = tmp_path / "index.html"
    page.write_text(f"<p>Hi</p><script>navigator.sendBeacon('{other.url}/score')</script>")
    play(page, tmp_path, "--autoplay", more=more, minutes=0.02)
    assert set(other.heard) == heard
