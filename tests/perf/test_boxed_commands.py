"""A build that `goblin ab` is given as a command touches no save, and reaches no server."""

import json
import os
import select
import shlex
import socket
import sys

import pytest

from playgoblin.config import Config
from playgoblin.engines.box.isolation import can_isolate
from playgoblin.night.timing import builds
from playgoblin.protocol.start import Start
from tests.helpers import ROOT, goblin

GAME = """
import contextlib, pathlib, sys, urllib.request
sys.path.insert(0, {root!r})
from tests import timed_runs as t
(pathlib.Path.home() / "game.sav").write_text("the bot's")
with contextlib.suppress(OSError):
    urllib.request.urlopen("http://127.0.0.1:{port}/score", timeout=0.2)
print("logging in with", sys.argv[3])
out = pathlib.Path(sys.argv[1])
(t.write_run(out / "run", t.timed_events(10), **t.START) / "events.jsonl").rename(out / "events.jsonl")
"""


@pytest.fixture
def server():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        yield listening


@pytest.fixture
def command(tmp_path, server, monkeypatch):
    (tmp_path / "game.py").write_text(GAME.format(root=str(ROOT), port=server.getsockname()[1]))
    (tmp_path / "game.sav").write_text("mine")
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    return f"{shlex.join([sys.executable, str(tmp_path / 'game.py')])} {{out}} --password tangerine"


def is_reached(server):
    return bool(select.select([server], [], [], 0)[0])


@pytest.mark.parametrize("by_the_system", [True, False])
def test_a_command_is_boxed(tmp_path, server, command, monkeypatch, by_the_system):
    is_isolated = by_the_system and can_isolate()
    monkeypatch.setattr(builds, "can_isolate", lambda: is_isolated)
    build = builds.CommandBuild(command, Config())
    build.play(builds.Scenario("tour", Start(), 1), tmp_path / "run", lambda: False)
    assert (tmp_path / "game.sav").read_text() == "mine"
    assert not is_reached(server)
    assert "logging in with [hidden]" in (tmp_path / "run" / "engine.log").read_text()
    assert bool(build.box_gap) != is_isolated


def test_a_command_can_be_let_out_and_the_comparison_says_so(tmp_path, server, command):
    (tmp_path / "playgoblin.toml").write_text("[run]\nnetwork = true")
    done = goblin("ab", command, command, "--runs", 1, "--more-runs", 0, "--json", cwd=tmp_path)
    assert is_reached(server)
    assert (tmp_path / "game.sav").read_text() == "mine"
    assert builds.LET_OUT in json.loads(done.stdout)["scenarios"][0]["notes"]
