"""The fixture web game in real Chromium."""

import json
import socket
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from playgoblin.protocol.validate import validate_run
from tests.helpers import ROOT, goblin
from tests.playing import path_of, play, verify

ORCHARD = ROOT / "fixtures" / "web"


def run(folder, query, *flags, game=ORCHARD, more="", minutes=0.4, **options):
    folder.mkdir(exist_ok=True)
    return play(
        game, folder, *flags, more=f"args = {json.dumps(query.split())}\n{more}", minutes=minutes, **options
    )


def types(night):
    return sorted(finding["type"] for finding in night.confirmed())


@pytest.mark.long
def test_with_hooks_the_pilot_steers_and_a_finding_replays(tmp_path):
    night = run(tmp_path / "broken", "faults=throws", minutes=1.2, proof=True)
    (error,) = night.confirmed()
    assert error["detail"] == "At /orchard.js:26, in enterThePond."
    assert error["scene"] == "orchard"
    assert 325 < error["engine_position"][0] < 345
    assert error["replay"]["happened"] == 3
    assert error["replay"]["clip"] is True
    assert night.report["coverage"][0]["visited"] > 40
    assert list(validate_run(night.runs[0].folder)) == []
    assert [result["result"] for result in verify(night.out, tmp_path, None, code=1).values()] == [
        "still_there"
    ]


@pytest.mark.long
def test_without_hooks_it_plays_blindly_and_the_tape_repeats(tmp_path):
    night = run(tmp_path / "broken", "hooks=0", minutes=0.6)
    assert types(night) == ["dead_button", "dead_button", "exception", "missing_asset"]
    assert any("#sheet, which draws nothing" in finding["detail"] for finding in night.confirmed())
    (first,) = night.runs
    (again,) = play(ORCHARD, tmp_path / "again", "--tape", first.folder).runs
    told = [
        [(e.t, e.type) for e in played.events if e.type in ("reward", "error")] for played in (first, again)
    ]
    assert told[0] == told[1]


@pytest.mark.parametrize("hooks", ["hooks=1", pytest.param("hooks=0", marks=pytest.mark.long)])
def test_the_clean_twin_gives_nothing(tmp_path, hooks):
    night = run(tmp_path, f"faults= {hooks}", more="[pilot]\nreaction_ms = 200")
    assert night.report["findings"] == []
    assert {event.detail for event in night.runs[0].events if event.type == "click"} >= {"Start", "Help"}


def test_a_black_canvas_and_a_growing_heap_under_the_games_own_bot(tmp_path):
    night = run(tmp_path, "faults=black,leak goal=99", "--autoplay", minutes=1)
    assert types(night) == ["blank_frame", "memory_leak"]
    assert night.runs[0].start.source == "game"


@pytest.mark.long
def test_a_phone_finds_a_game_that_needs_keys(tmp_path):
    nights = [
        run(tmp_path / name, f"faults={name} hooks=0", "--phone", minutes=0.1)
        for name in ("keyboard", "none")
    ]
    assert [types(night) for night in nights] == [["dead_input"], []]


@pytest.mark.long
def test_several_players_at_an_address_that_answers_everything_with_its_page(tmp_path):
    class OnePage(SimpleHTTPRequestHandler):
        def translate_path(self, path):
            return str(ORCHARD / ("orchard.js" if "orchard.js" in path else "index.html"))

    with ThreadingHTTPServer(("127.0.0.1", 0), OnePage) as server:
        threading.Thread(target=partial(server.serve_forever, 0.05), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/"
        night = run(tmp_path, "faults=asset goal=1", "--autoplay", "--players", 2, game=address)
        server.shutdown()
    (asset,) = night.confirmed()
    assert "answered with an HTML page" in asset["detail"]
    assert (len(asset["runs"])) == 2
    first, second = night.runs
    assert path_of(first) != path_of(second)
    assert max(first.seconds, second.seconds) < 10, "each ends when the game's bot is done"


@pytest.mark.long
def test_a_named_screen_is_photographed_and_compared(tmp_path):
    screen = '[[screen]]\nname = "help"\nsteps = ["click Help"]'
    assert types(run(tmp_path, "faults=", "--approve", more=screen, minutes=0.1)) == []
    assert types(run(tmp_path, "faults=restyled", more=screen, minutes=0.1)) == ["visual_change"]


def test_an_address_with_no_server_is_the_bots_trouble(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        done = goblin(
            "run", f"http://127.0.0.1:{deaf.getsockname()[1]}/", "--runs", 1, "--json", cwd=tmp_path
        )
    (finding,) = json.loads(done.stdout)["findings"]
    assert done.returncode == 3
    assert finding["fault"] == "bot"
    assert "the page did not open" in finding["evidence"][-1]["text"]


@pytest.mark.long
def test_it_conforms(tmp_path):
    done = goblin("conform", ORCHARD, "--json", cwd=tmp_path)
    assert [trial["reason"] for trial in json.loads(done.stdout)["trials"]] == [""] * 6
