"""The Unity and Unreal cores, each inside its simulated level."""

import json
import math
import os
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest

from playgoblin.protocol.events import Error, Learned, SceneChange, SetupError
from playgoblin.protocol.tape import to_frame
from playgoblin.protocol.validate import validate_run
from tests.engines.writers.starting import BRIEFLY, is_unity, run_in, start
from tests.helpers import found, goblin
from tests.night.test_timing import UNTIMED
from tests.playing import play, settings, verify


def test_it_conforms_in_german(game, german, tmp_path):
    done = goblin("conform", game.parent, "--json", cwd=tmp_path, env=os.environ | german)
    *trials, changes = json.loads(done.stdout)["trials"]
    assert [trial["reason"] for trial in trials] == [""] * 5
    assert (changes["passed"], changes["skipped"]) == (True, True)
    logs = [log.read_text() for log in tmp_path.rglob("engine.log")]
    assert all(log.startswith("One and a half is 1,5 here.") and "Sanitizer" not in log for log in logs)


def test_the_suite_fails_a_writer_that_is_wrong(game, tmp_path):
    config = settings(tmp_path, "deaf,no_menu")
    done = goblin("conform", game, "--upto", "events", "--headless", "--config", config, cwd=tmp_path)
    assert done.returncode == 1
    assert "FAIL" in done.stdout
    assert "does not reach" in done.stdout


@pytest.mark.parametrize("game", [pytest.param("unity", marks=pytest.mark.long), "unreal"], indirect=True)
def test_the_pilot_finds_the_faults_and_replays_them(game, tmp_path):
    night = play(game, tmp_path / "broken", "--headless", runs=5, minutes=1, proof=True)
    findings = {finding["type"]: finding for finding in night.confirmed()}
    assert sorted(findings) == ["dead_button", "out_of_world", "trapped"]
    assert len(night.confirmed()) == 3
    assert all(f["replay"]["happened"] == f["replay"]["tries"] == 3 for f in findings.values())
    assert findings["dead_button"]["detail"].endswith("Nothing is wired to it.")
    hole, shown = findings["out_of_world"], (14, 0, 6) if is_unity(game) else (1400, 600, 0)
    assert math.dist(hole["position"], (14, 0, 6)) < 3
    assert math.dist(hole["engine_position"], shown) < (3 if is_unity(game) else 300)
    assert math.dist(findings["trapped"]["position"], (6, -3, 18)) < 3
    assert {
        result["result"] for result in verify(night.out, tmp_path, "", "--headless", code=0).values()
    } == {"fixed"}


def test_the_clean_twin_is_covered_while_looking_ahead(game, tmp_path):
    night = play(game.parent, tmp_path, faults="", minutes=1.2)
    (run,), (coverage,) = night.runs, night.report["coverage"]
    assert night.report["findings"] == []
    assert coverage["percent"] > 90
    assert run.pictures
    learned = run.of(Learned)[0]
    assert (learned.data.genre, learned.data.mouse_look) == ("first person", True)
    assert sorted(learned.data.moves.values()) == ["key:A", "key:D", "key:S", "key:W"]
    frames = {"key:W": 0, "key:S": 0}
    inputs = [event for event in run.events if event.type == "input" and event.t > learned.t]
    for event, following in zip(inputs, inputs[1:], strict=False):  # noqa: RUF007
        for key in frames.keys() & event.data.hold:
            frames[key] += to_frame(following.t - event.t)
    assert frames["key:W"] > 2 * frames["key:S"]


def test_the_gate_works_unchanged(game, tmp_path):
    heavier = tmp_path / "heavier"
    heavier.write_text(f"#!/bin/sh\nexec '{game}' --faults=draws \"$@\" --faults=draws\n")
    heavier.chmod(0o755)
    config = settings(tmp_path, "", UNTIMED.replace("25", "8"))
    done = goblin("ab", game, heavier, "--runs", 1, "--json", "--config", config, cwd=tmp_path)
    (scenario,) = json.loads(done.stdout)["scenarios"]
    assert (scenario["verdict"], scenario["regressions"][0]["title"][:15]) == ("fail", "More draw calls")


def test_scenarios_take_turns_and_a_broken_rule_replays(game, tmp_path):
    more = """[[scenario]]\nname = "calm"\n[[scenario]]\nname = "direct"\nargs = ["--faults=no_menu"]
[[expect]]\nevent = "game_click"\nvalue = 1\nwithin = 5\nscenario = "direct\""""
    flags = ("--headless", "--scenario", "calm", "--scenario", "direct")
    night = play(game, tmp_path, *flags, faults="", more=more, runs=2, minutes=0.3, proof=True)
    assert [cost["scenario"] for cost in night.report["ticks"]] == ["calm", "direct"]
    (broken,) = night.confirmed()
    assert (broken["type"], len(broken["runs"]), broken["replay"]["happened"]) == ("expectation", 1, 3)


def test_with_no_flag_it_does_nothing(game, tmp_path):
    assert "The game goes on" in start(game, tmp_path).stdout
    assert list(tmp_path.rglob("events.jsonl")) == []


def test_the_flag_alone_wanders_and_keeps_the_games_events(game, tmp_path):
    flag = "-playgoblin-run" if is_unity(game) else "-playgoblin"
    done = start(game, tmp_path, flag, "--faults=no_menu,throws")
    assert done.returncode == 0, done.stderr
    assert "The game goes on" in done.stdout
    run = run_in(tmp_path / "PlayGoblinRuns")
    assert (run.start.source, run.seconds, list(validate_run(run.folder))) == ("wander", 300, [])
    assert len(set(run.track.xyz[:, 0])) > 10
    (logged,) = [event.data for event in run.events if event.type == "game_click"]
    assert logged == {"price": -1.5, "name": 'a"\\\n€', "odds": None}
    (storm,) = found("exception", run.folder)
    assert storm.occurrences == pytest.approx(18_000, abs=2)
    assert ("Assets/Door.cs:12" if is_unity(game) else "/Game/Door.Door_C") in storm.detail


def test_the_originals_flags_start_the_pilot(game, german, tmp_path):
    flags = (
        "-playgoblin-host -playgoblin-run -playgoblin-seed 9 -playgoblin-minutes 0.25 -playgoblin-quit"
        if is_unity(game)
        else "-playgoblin -PlayGoblinSeed=9 -PlayGoblinSeconds=15 -PlayGoblinOut=there -PlayGoblinExit"
    )
    done = start(game, tmp_path, *flags.split(), path=str(Path(sys.executable).parent), **german)
    assert done.returncode == 0, done.stderr
    assert "The bot quit" in done.stdout
    run = run_in(tmp_path / ("PlayGoblinRuns" if is_unity(game) else "there"))
    assert (run.start.source, run.start.seed, round(run.seconds), bool(run.of(Learned))) == (
        "pilot",
        9,
        15,
        True,
    )


def test_a_waiting_goblin_is_found_by_its_invitation(game, tmp_path):
    flags = {"out": str(tmp_path / "größe"), "minutes": "0.05", "seed": "4"}
    (tmp_path / "invitation.json").write_text(json.dumps(flags))
    flag = "-playgoblin-host" if is_unity(game) else "-playgoblin"
    os.utime(tmp_path / "invitation.json", (4e9, 4e9))  # Fresh however slowly the game starts.
    start(game, tmp_path, flag, PLAYGOBLIN_INVITATION=str(tmp_path / "invitation.json"))
    assert (run_in(tmp_path / "größe").start.seed, run_in(tmp_path).seconds) == (4, 3)


def test_a_crash_keeps_the_error_before_it(game, tmp_path):
    assert start(game, tmp_path, "--playgoblin", "--faults=throws,crash").returncode == -9
    assert [
        finding.title
        for finding in found("exception", run_in(tmp_path).folder)
        if "Door 1 is" in finding.title
    ]


def test_a_log_is_never_overwritten(game, tmp_path):
    (tmp_path / "events.jsonl").write_text("earlier")
    start(game, tmp_path, "--playgoblin", f"--playgoblin-out={tmp_path}")
    assert (tmp_path / "events.jsonl").read_text() == "earlier"


def test_a_game_that_takes_no_keys_gets_menus_and_a_note(game, tmp_path):
    if is_unity(game):
        night = play(game, tmp_path, "--headless", faults="legacy,credits", minutes=1)
        assert [finding["type"] for finding in night.report["findings"] if finding["fault"] == "game"] == [
            "dead_button"
        ]
        assert ["legacy" in note.detail for note in night.runs[0].of(SetupError)] == [True]
    else:
        start(
            game,
            tmp_path,
            "-playgoblin",
            "-PlayGoblinSeconds=9",
            "-NoPlayGoblinMenus",
            path=str(Path(sys.executable).parent),
        )
        assert not {"click", "player_found", "probe"} & {event.type for event in run_in(tmp_path).events}


def test_an_error_during_a_load_belongs_to_the_new_scene(game, tmp_path):
    start(game, tmp_path, *BRIEFLY, "--faults=bad_load")
    (error,), (change,) = run_in(tmp_path).of(Error), run_in(tmp_path).of(SceneChange)
    assert error.scene == change.detail
    assert "Yard" in error.scene


@pytest.mark.parametrize(("faults", "records"), [("", True), ("no_log", False)])
def test_a_build_without_a_log_does_not_claim_to_record_errors(game, tmp_path, faults, records):
    start(game, tmp_path, *BRIEFLY, f"--faults={faults}")
    assert run_in(tmp_path).records(Error) == records


def test_unreal_records_each_ensure_once_whether_or_not_its_handler_is_called(unreal, tmp_path):
    start(unreal, tmp_path, *BRIEFLY, "--faults=ensures")
    errors = [event.data for event in run_in(tmp_path).of(Error)]
    assert [(error.kind, error.file, error.line, error.count) for error in errors] == [
        ("exception", "Yard.cpp", line, 1) for line in range(1, 9)
    ]
    assert [error.stack[-1] for error in errors] == ["Yard!Open()"] * 4 + ["No gate"] * 4


def test_unreal_unmutes_only_what_hides_errors(unreal, tmp_path):
    settings = "Global=off LogScript=Error LogDoor=NoLogging LogNet=Error LogTemp=Verbose junk"
    said = start(unreal, tmp_path, YARD_LOG=settings).stdout
    assert "[log global warning][log logscript warning][log logdoor error][][][]" in said


@pytest.mark.parametrize("network", ["", "cut", "open"])
def test_unity_posts_nothing_while_the_network_is_cut(unity, tmp_path, network):
    posted = []

    class Scores(BaseHTTPRequestHandler):
        def do_GET(self):
            posted.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Scores) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        flags = [f"--playgoblin-network={network}"] if network else []
        env = {"YARD_SCORES": f"http://127.0.0.1:{server.server_port}", "no_proxy": "127.0.0.1"}
        said = start(unity, tmp_path, *BRIEFLY, *flags, https_proxy="mine", **env).stdout
        server.shutdown()
    blocked = [event.detail for event in run_in(tmp_path).events if event.type == "call_blocked"]
    assert posted == (["/during", "/after"] if network == "open" else ["/after"])
    assert blocked == ([] if network == "open" else ["127.0.0.1"])
    assert ("during is [http://blocked..invalid:1]" in said) == (network != "open")
    assert "after is [mine]" in said
