"""A Godot game sends nothing out, touches no file of the user's, and leaves no secret in the report."""

import os
import select
import socket
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import replace

import psutil
import pytest

from playgoblin import analyze, read_run
from playgoblin.config import Config, RunSettings
from playgoblin.engines.box.isolation import can_isolate
from playgoblin.engines.launch import RunPlan
from playgoblin.engines.targets import find_target
from playgoblin.night.playing import play_run
from playgoblin.protocol.start import Start
from tests.helpers import GAMES, goblin
from tests.playing import godot, is_gone, wait_for

NIGHTS = GAMES / "nights"


@pytest.fixture
def servers():
    """For HTTP, a WebSocket and UDP. Each can be read once something has come."""
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(2)]
        sockets.append(stack.enter_context(socket.socket(type=socket.SOCK_DGRAM)))
        sockets[-1].bind(("127.0.0.1", 0))
        yield sockets


def reached(servers):
    return [server in select.select(servers, [], [], 0)[0] for server in servers]


@pytest.fixture(scope="module")
def online():
    with find_target(NIGHTS / "online", godot()).opened() as game:
        yield game


def play_online(game, folder, servers, config):
    start = Start(args=tuple(str(server.getsockname()[1]) for server in servers))
    play_run(RunPlan(game, folder, config, "none", seconds=6, start=start))
    return analyze([read_run(folder)], config).findings


@pytest.mark.parametrize("by_the_system", [True, False])
def test_nothing_goes_out_and_what_follows_is_not_confirmed(online, tmp_path, servers, by_the_system):
    assert online.can_be_isolated == can_isolate()
    game = replace(online, can_be_isolated=by_the_system and can_isolate())
    findings = play_online(game, tmp_path / "run", servers, Config())
    assert reached(servers) == [False, False, False]
    assert [finding.title for finding in findings if finding.confirmed] == ["The shop has no prices"]
    assert {"Score perdu", "Le salon est fermé"} <= {finding.title for finding in findings}


def test_an_online_game_can_be_let_out(online, tmp_path, servers):
    play_online(online, tmp_path / "run", servers, Config(run=RunSettings(network=True)))
    assert reached(servers) == [True, True, True]


def test_a_careless_game_leaks_nothing(tmp_path, servers):
    home, secret = tmp_path / "people" / "wilhelmina", "tangerine-4471-velvet"
    (home / "studio").mkdir(parents=True)
    (home / "careless.sav").write_text("mine")
    (home / "studio" / "settings.toml").write_text(f'[run]\nargs = ["--login", "{secret}", "{home}/notes"]')
    env = os.environ | {"HOME": str(home), "SHOP_SECRET_KEY": secret}
    env["SCORE_URL"] = f"http://127.0.0.1:{servers[0].getsockname()[1]}/"
    out, piped = home / "studio" / "qa", tmp_path / "piped"
    flags = ["--runs", 1, "--minutes", 0.05, "--out", out, "--summary", f"tee {piped}", "--headless"]
    done = goblin("run", NIGHTS / "careless", *flags, "--config", home / "studio" / "settings.toml", env=env)
    assert "login failed with [hidden], see ~/studio/login.cfg" in done.stdout
    assert goblin("verify", out, env=env).returncode == 1
    assert (home / "careless.sav").read_text() == "mine"
    assert reached(servers[:1]) == [False]
    written = [piped, *(path for path in out.rglob("*") if path.is_file())]
    assert {"engine.log", "report.html", "game.json", "verify.json"} <= {path.name for path in written}
    leaks = [
        (path, word)
        for path in written
        for word in (secret, "/home/dev", "wilhelmina")
        if word.encode() in path.read_bytes()
    ]
    assert leaks == []


def test_the_next_command_clears_what_a_killed_one_left(tmp_path):
    (temporary := tmp_path / "tmp").mkdir()
    env = os.environ | {"TMPDIR": str(temporary)}
    command = [
        sys.executable,
        "-m",
        "playgoblin",
        "run",
        NIGHTS / "one-screen",
        "--minutes",
        "600",
        "--runs",
        "1",
    ]
    with psutil.Popen(command, env=env, cwd=tmp_path, stderr=subprocess.DEVNULL) as night:
        wait_for(lambda: any(tmp_path.glob("playgoblin-report/runs/*/events.jsonl")))
        second = goblin("report", GAMES.parent / "runs" / "keep", cwd=tmp_path)
        assert second.returncode == 2
        assert "another goblin command is using" in second.stderr
        processes = [night, *night.children(recursive=True)]
        for python in [process for process in processes if "python" in process.name()]:
            python.kill()
    assert any(temporary.glob("playgoblin-*/launch-*"))
    goblin("check", NIGHTS / "quits-at-once", "--headless", env=env, cwd=tmp_path)
    assert list(temporary.glob("playgoblin-*")) == []
    wait_for(lambda: all(map(is_gone, processes)))
