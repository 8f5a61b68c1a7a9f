import json
import random

import pytest

from playgoblin.analysis.derived.behaviours import CHANCE, is_beyond_chance
from playgoblin.report.verdict import Verdict
from tests.helpers import analysis_of, event


def test_an_engine_that_counts_no_code_says_what_it_did_count(run):
    events = [
        event(1, "click", "Start", path="/Menu/Start", changes=["scene"]),
        event(2, "scene_change", "two"),
    ]
    assert Verdict.of(analysis_of(run(events))).met == "2 scenes and 1 screen (code was not counted)"


@pytest.mark.parametrize(("left_at", "scenes"), [(0.5, 1), (20, 2)])
def test_a_start_that_was_left_at_once_is_not_met(run, left_at, scenes):
    events = [event(left_at, "scene_change", "res://title.tscn"), event(30, "text", "Start")]
    folder = run(
        events, scene="res://boss.tscn", started_from={"name": "start #1", "scene": "res://boss.tscn"}
    )
    assert analysis_of(folder).met.scenes.met == scenes


@pytest.mark.parametrize("share", [0.2, 0.4, 0.6, 0.9])
def test_luck_alone_seldom_makes_a_thing_seem_lost(share):
    rng = random.Random(1)
    nights = [[sum(rng.random() < share for _ in range(8)) for _ in range(2)] for _ in range(4000)]
    lost = sum(not tonight and is_beyond_chance(before, 8, 8) for before, tonight in nights)
    assert lost / len(nights) < CHANCE
    assert is_beyond_chance(6, 8, 8)


def test_the_scripts_that_each_run_loaded_add_up(run):
    folders = []
    for number, scripts in enumerate(([1, 3], [1, 2], [4], [1])):
        folders.append(run([event(1, "code_reached", blocks=scripts[-1:])]))
        functions = [
            {"script": f"{script}.js", "name": "f", "statements": [[1, "", script, -1]]} for script in scripts
        ]
        code = {
            "blocks": len(scripts),
            "functions": functions,
            "unknown": [f"{number % 2}.wasm"],
            "sources": "",
        }
        (folders[-1] / "code.json").write_text(json.dumps(code | {"is_whole": False}))
    analysis = analysis_of(*folders)
    assert [function.script for function in analysis.meetings.code.functions] == [
        "1.js",
        "2.js",
        "3.js",
        "4.js",
    ]
    assert analysis.meetings.code.unknown == ("0.wasm", "1.wasm")
    assert analysis.met.code.met == 4
    assert analysis.met.code.not_read == 2
    assert analysis.met.code.of == 6
