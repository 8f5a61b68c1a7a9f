"""Where a launch is less boxed than usual, the bot keeps off Buy and Delete, and the report says so."""

import shutil
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from playgoblin import analyze, read_run
from playgoblin.config import Config, WebSettings
from playgoblin.engines.box import home
from playgoblin.engines.box.gaps import gaps_of
from playgoblin.engines.launch import RunPlan
from playgoblin.engines.playable import Playable
from playgoblin.engines.targets import find_target
from playgoblin.engines.web.game import WebGame
from playgoblin.night.playing import play_run
from playgoblin.project.godot.model import GodotProject
from playgoblin.project.godot.ways_out import ways_out
from playgoblin.protocol.events import Click
from playgoblin.report.verdict import Verdict
from tests.helpers import GAMES
from tests.playing import godot

BUILT_IN = '[sub_resource type="GDScript" id="1"]\nscript/source = "extends Node\nvar peer = {}.new()"'


@pytest.mark.parametrize(
    ("name", "text", "way"),
    [
        ("Shop.cs", "", "C#"),
        ("addons/steam/steam.gdextension", "", "a native extension"),
        ("shop.gdc", "", "compiled scripts"),
        ("shop.gd", 'func f(): OS.execute("curl", [])', "OS.execute"),
        ("shop.gd", "var start := OS.create_process.bind(path)", "OS.create_process"),
        ("shop.gd", "func f(): OS.execute_with_pipe(path, [])", "OS.execute_with_pipe"),
        ("shop.gd", "extends WebSocketPeer", "extends WebSocketPeer"),
        ("shop.gd", "func f(): ProjectSettings.load_resource_pack(mod)", "load_resource_pack"),
        ("shop.scn", BUILT_IN.format("StreamPeerTCP"), "StreamPeerTCP"),
        ("shop.tscn", BUILT_IN.format("UPNP"), "UPNP"),
        ("shop.gd", "func f(:\n\tStreamPeerTCP.new()", "StreamPeerTCP"),
        ("shop.tscn", BUILT_IN.format("Timer"), ""),
        ("shop.gd", "var peer := StreamPeerTCP.new()", ""),
        ("shop.gd", '# OS.execute("curl")\nfunc f(): print("OS.execute")', ""),
        ("plugin.gd", '@tool\nextends EditorPlugin\nfunc f(): OS.execute("git", [])', ""),
        ("addons/playgoblin/starter.gd", "OS.create_process(path, [])", ""),
    ],
)
def test_what_the_add_on_cannot_cut(name, text, way):
    project = GodotProject({f"res://{name}": text})
    assert ways_out(project, project.texts, lambda _: text.encode()) == ((f"{way} ({name})",) if way else ())


def test_the_add_ons_own_calls_are_enough_for_a_plain_online_game():
    project = GodotProject.read(GAMES / "nights" / "online")
    assert ways_out(project, project.files, lambda address: project.files[address].read_bytes()) == ()


@pytest.mark.parametrize(
    ("network", "ways", "is_known", "is_boxed", "says"),
    [
        ("isolated", ["C#"], True, True, ""),
        ("isolated", [], False, False, ""),
        ("cut", [], True, True, "cut inside the engine."),
        ("cut", ["C#"], True, False, "through C#. The bot kept off"),
        ("cut", [], False, False, "through its own code. The bot kept off"),
        ("open", [], True, False, "[run] network. The bot kept off"),
    ],
)
def test_which_launches_are_boxed(network, ways, is_known, is_boxed, says):
    facts = {"engine": "godot", "program": "", "name": "", "source": Path(), "scratch": Path()}
    gaps = gaps_of(Playable(**facts, reaches_only_the_network=is_known, ways_out=ways), network, Config())
    assert gaps.is_boxed == is_boxed
    assert says in gaps.note(is_piloted=True)
    assert bool(gaps.cause) == bool(says)
    assert "kept off" not in gaps.note(is_piloted=False)


def test_a_web_game_that_may_ask_other_hosts_is_not_boxed():
    facts = {"engine": "web", "program": "", "name": "", "source": Path(), "scratch": Path()}
    game = WebGame(**facts, reaches_only_the_network=True)
    assert gaps_of(game, "cut", Config()) == (True, "")
    gaps = gaps_of(game, "cut", Config(web=WebSettings(allow_hosts=("cdn.invalid",))))
    assert not gaps.is_boxed
    assert "cdn.invalid" in gaps.cause


def test_a_game_that_starts_programs_is_not_made_to_buy_where_the_system_cannot_isolate_it(tmp_path):
    project = shutil.copytree(GAMES / "nights" / "shop-starts-program", tmp_path / "game")
    with find_target(project, godot()).opened() as opened:
        loose = replace(opened, can_be_isolated=False)
        for name, game in (("loose", loose), ("plain", replace(loose, ways_out=()))):
            play_run(RunPlan(game, tmp_path / name, Config(), "none", seconds=15))
    runs = [read_run(tmp_path / name) for name in ("loose", "plain")]
    assert [{click.detail for click in run.of(Click)} for run in runs] == [
        {"Look"},
        {"Look", "Buy sword", "Delete save"},
    ]
    verdict = Verdict.of(analyze(runs[:1], Config()))
    assert any("through OS.execute (main.gd). The bot kept off" in note for note in verdict.notes)
    assert verdict.bots == []


def test_on_windows_the_home_has_the_folders_that_the_system_looks_for(tmp_path, monkeypatch):
    monkeypatch.setattr(home, "sys", SimpleNamespace(platform="win32"))
    profile = Path(home.throwaway_home(tmp_path / "home")["USERPROFILE"])
    assert profile == tmp_path / "home"
    assert {path.name for path in (profile / "AppData").iterdir()} == {"Local", "LocalLow", "Roaming"}
