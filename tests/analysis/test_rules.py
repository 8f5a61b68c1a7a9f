"""Softlocks, design rules, balance, approved screens and the user's own checks, on a simulation."""

import json
import os
import random

import pytest
from PIL import Image

from playgoblin import GoblinError, RunWriter, analyze, load_config, read_run
from playgoblin.analysis.derived.balance import Attempts
from tests.helpers import event, goblin, write_run

RISING, DIPPED = (0.15, 0.4, 0.65), (0.15, 0.6, 0.25)


def simulate(folder, seed, dangers, *, locks=False):
    """Three levels of ten rooms. With `locks`, a door of the second sometimes never opens."""
    rng, t = random.Random(seed), 0
    with RunWriter(folder / f"s{seed}", scene="level1", seed=seed, space="2d") as run:
        run.event(0, "player_found", data={"gravity": False})
        for level, danger in enumerate(dangers, 1):
            if level > 1:
                run.event(t, "scene_change", f"level{level}")
            dies_in = rng.randrange(10) if rng.random() < danger else None
            for room in range(10):
                is_locked = locks and level == 2 and room == 7 and seed % 10 == 3
                t += rng.uniform(2, 6) + (45 if is_locked else 0)
                run.position(t, (4 * room, rng.uniform(0, 6)))
                run.event(t, "score", data={"value": 10 * room})
                if room == dies_in:
                    run.event(t, "death")
            run.event(t, "level_complete")
    return run.folder


def config(folder, text):
    (folder / "playgoblin.toml").write_text(text)
    return load_config(folder / "playgoblin.toml")


@pytest.mark.parametrize("is_broken", [True, False])
def test_a_dip_and_a_softlock_show_and_not_on_the_twin(tmp_path, is_broken):
    for seed in range(100):
        simulate(tmp_path / "runs", seed, DIPPED if is_broken else RISING, locks=is_broken)
    config(tmp_path, '[checks]\nprogress_events = ["score"]')
    report = json.loads(goblin("report", "runs", "--json", cwd=tmp_path).stdout)
    levels = report["balance"]
    assert [(level["scene"], level["attempts"]) for level in levels] == [
        (f"level{n}", 100) for n in (1, 2, 3)
    ]
    assert [level["easier"] for level in levels] == [False, False, is_broken]
    for level, danger in zip(levels, DIPPED if is_broken else RISING, strict=True):
        assert level["difficulty"]["low"] < danger < level["difficulty"]["high"]
        assert level["score"]["value"] == 90
    assert levels[0]["seconds_to_finish"]["low"] < 40 < levels[0]["seconds_to_finish"]["high"]
    found = [(f["type"], f["scene"], f["occurrences"], f["confirmed"]) for f in report["findings"]]
    assert found == ([("softlock", "level2", 10, True)] if is_broken else [])
    out = tmp_path / "playgoblin-report"
    assert ("easier than the one before" in (out / "report.html").read_text(encoding="utf-8")) == is_broken
    assert b'"deaths":[{"x"' in (out / "report-files" / "maps.js").read_bytes()


def test_equally_hard_levels_are_seldom_marked(tmp_path):
    runs = [read_run(simulate(tmp_path, seed, (0.4, 0.4, 0.4))) for seed in range(300)]
    rng, marks = random.Random(1), 0
    for _ in range(200):
        attempts = Attempts(load_config(None))
        for run in rng.sample(runs, 30):
            attempts.add(run)
        marks += any(level.easier for level in attempts.levels())
    assert marks <= 6


def story(folder, seed=1, seconds=90, reward=8, death=70, level=5, tick=4.0, **options):
    with RunWriter(folder / f"s{seed}", scene="one", seed=seed, **options) as run:
        events = [(reward, "reward", None), (death, "death", None), (40, "level", {"level": level})]
        events += [(30, "frames", {"ms": [1.0] * 90 + [tick] * 10}), (seconds, "idle", None)]
        for t, kind, data in sorted((e for e in events if e[0] <= seconds), key=lambda e: e[0]):
            run.event(t, kind, data=data)
    return read_run(run.folder)


@pytest.mark.parametrize(
    ("rule", "breaking", "detail"),
    [
        ('event = "reward"\nwithin = 10', {"reward": 12}, "It came after 12.0 s."),
        ('event = "reward"\nwithin = 10', {"reward": 999}, "It did not come in 90 s."),
        ('event = "death"\nnot_before = 60', {"death": 59}, "It came after 59.0 s."),
        ('event = "level"\nvalue = 5', {"level": 4}, "It had not come when play ended, after 90 s."),
        ('event = "level"\nvalue = 6\nnever = true', {"level": 6}, "It came after 40.0 s."),
        ("tick_ms = 6", {"tick": 7.0}, "It was 7.00 ms."),
    ],
)
def test_a_rule_holds_or_gives_a_finding(tmp_path, rule, breaking, detail):
    settings, good, bad = (
        config(tmp_path, f"[[expect]]\n{rule}"),
        story(tmp_path),
        story(tmp_path, 2, **breaking),
    )
    assert analyze([good], settings).findings == []
    (finding,) = analyze([good, bad], settings).findings
    assert finding.type == "expectation"
    assert finding.confirmed is True
    assert finding.evidence[0].run == "s2"
    assert finding.detail == f"It held in 1 of 2 runs. Seed 2: {detail}"


def test_a_rule_about_a_share_of_seeds(tmp_path):
    settings = config(tmp_path, '[[expect]]\nevent = "death"\nnot_before = 60\nshare = 0.7')
    runs = [story(tmp_path, seed, death=10 if seed < 4 else 70) for seed in range(11)]
    assert analyze(runs[1:], settings).findings == []
    assert [f.title for f in analyze(runs, settings).findings] == [
        "Expected no death before 60 s, in 70% of runs"
    ]


def test_a_rule_that_no_run_could_decide_is_not_passed(tmp_path):
    settings = config(
        tmp_path, '[[expect]]\nevent = "death"\nnot_before = 60\n[[expect]]\nreach = "two"\nscenario = "x"'
    )
    analysis = analyze([story(tmp_path, seconds=20)], settings)
    skipped = [
        check.name for check in analysis.checks if check.id == "expectation" and check.status == "skipped"
    ]
    assert analysis.findings == []
    assert skipped == ["Expected no death before 60 s", "Expected reaching two under x"]


@pytest.mark.parametrize("more", ["within = 10", "", "value = 3", "within = 10\nshare = 0.5", "never = true"])
def test_a_rule_about_an_event_that_no_run_has_is_not_checked(tmp_path, more):
    analysis = analyze([story(tmp_path)], config(tmp_path, f'[[expect]]\nevent = "vicotry"\n{more}'))
    (check,) = (check for check in analysis.checks if check.id == "expectation")
    assert analysis.findings == []
    assert check.status == "skipped"
    assert "a misspelt name would look the same" in check.reason


def told(folder, events, **start):
    """A run of (t, type, detail or data) in which the scene `hub` comes first."""
    lines = [
        {"t": t, "type": kind, **({"detail": content} if isinstance(content, str) else {"data": content})}
        for t, kind, content in events
    ]
    return read_run(write_run(folder, lines, scene="hub", **{"source": "game"} | start))


LAUNCHED = {"source": "pilot", "fixed_fps": 60}
WON_ELSEWHERE = [(5, "scene_change", "cave"), (20, "win", {})]
AWAY_AND_BACK = [(5, "scene_change", "cave"), (50, "scene_change", "hub"), (54, "win", {})]


@pytest.mark.parametrize(
    ("rule", "events", "start", "breach"),
    [
        ('event = "win"\nwithin = 60', [(20, "death", {})], {}, None),
        ('event = "win"\nwithin = 60\nscene = "hub"', WON_ELSEWHERE, {}, "had not come when play ended"),
        ('event = "win"\nwithin = 60', [(20, "death", {})], LAUNCHED, None),
        ('event = "win"\nwithin = 10\nscene = "hub"', AWAY_AND_BACK, {}, None),
        ('event = "win"\nwithin = 8\nscene = "hub"', AWAY_AND_BACK, {}, "came after 9.0 s"),
        ('event = "win"\nnever = true\nscene = "hub"', AWAY_AND_BACK, {}, "came after 9.0 s"),
        ('event = "gold"\nnever = true', [(3, "gold", 10)], {}, "came after 3.0 s"),
        ('reach = "cave"', [(90, "idle", {})], LAUNCHED, "had not come"),
        ('reach = "cave"', [(90, "setup_error", {"fatal": False})], LAUNCHED, None),
        ('reach = "cave"', [(90, "idle", {})], LAUNCHED | {"started_from": {"name": "start #1"}}, None),
        ('reach = "cave"', [(20, "idle", {})], LAUNCHED | {"started_from": {"name": "to screen x"}}, None),
    ],
)
def test_which_runs_break_a_rule(tmp_path, rule, events, start, breach):
    analysis = analyze([told(tmp_path / "run", events, **start)], config(tmp_path, f"[[expect]]\n{rule}"))
    details = [finding.detail for finding in analysis.findings if finding.type == "expectation"]
    assert [breach in detail for detail in details] == ([True] if breach else [])


def test_runs_that_end_early_and_well_do_not_count_against_a_share(tmp_path):
    runs = [told(tmp_path / str(n), [(45, "win" if n else "death", {})]) for n in range(20)]
    analysis = analyze(runs, config(tmp_path, '[[expect]]\nevent = "death"\nnot_before = 60\nshare = 0.9'))
    assert analysis.findings == []
    assert "skipped" in {check.status for check in analysis.checks if check.id == "expectation"}


def test_what_a_tape_repeats_is_one_attempt(tmp_path):
    events = [(3, "death", {}), (9, "scene_change", "cave"), (12, "controls", {}), (20, "death", {})]
    runs = [told(tmp_path / str(n), events, started_from={"tape": "first" if n else ""}) for n in range(5)]
    assert [(level.scene, level.attempts) for level in analyze(runs).balance] == [("hub", 1), ("cave", 5)]


def test_a_level_that_nobody_finishes_is_not_easier(tmp_path):
    def events(n):
        first = [(3, "death", {})] * (n % 2) + [(9, "level_complete", {}), (9, "scene_change", "cave")]
        return [*first, (60, "idle" if n else "death", {})]

    levels = analyze([told(tmp_path / str(n), events(n)) for n in range(60)]).balance
    assert [level.easier for level in levels] == [False, False]


@pytest.mark.parametrize(
    ("ending", "confirmed"),
    [("idle", [True]), ("level_complete", []), ("scene_change", [False])],
)
def test_a_screen_of_results_is_no_softlock(tmp_path, ending, confirmed):
    run = told(tmp_path / "run", [(1, "score", 10), (5, ending, "victory"), (90, "idle", {})])
    findings = analyze([run], config(tmp_path, '[checks]\nprogress_events = ["score"]')).findings
    assert [finding.confirmed for finding in findings] == confirmed


def test_a_level_is_within_the_scene_that_holds_it(tmp_path):
    events = [event(5, "scene_change", "cave", outer_scene="game"), event(9, "death")]
    rules = '[[expect]]\nreach = "game"\n[[expect]]\nevent = "death"\nnever = true\nscene = "game"'
    analysis = analyze([read_run(write_run(tmp_path / "run", events))], config(tmp_path, rules))
    assert [finding.title for finding in analysis.findings] == ["Expected no death in game"]


def test_reaching_a_scene(tmp_path):
    run = read_run(simulate(tmp_path, 1, RISING))
    settings = config(tmp_path, '[[expect]]\nreach = "level3"\n[[expect]]\nreach = "level5"')
    assert [finding.title for finding in analyze([run], settings).findings] == ["Expected reaching level5"]


@pytest.mark.parametrize(
    "rule", ["within = 3", 'event = "a"\nwithin = 3\nnever = true', "tick_ms = 3\nvalue = 2"]
)
def test_a_rule_that_makes_no_sense_is_refused(tmp_path, rule):
    with pytest.raises(GoblinError, match=r"expect\[0\]"):
        config(tmp_path, f"[[expect]]\n{rule}")


def test_a_stress_scenario_shows_its_cost(tmp_path):
    runs = [story(tmp_path, 1, scenario="calm"), story(tmp_path, 2, tick=9.0, scenario="2000 enemies")]
    analysis = analyze(runs, config(tmp_path, '[[expect]]\ntick_ms = 6\nscenario = "calm"'))
    assert [(cost.scenario, cost.p99_ms) for cost in analysis.ticks] == [("2000 enemies", 9), ("calm", 4)]
    assert analysis.findings == []


def test_no_softlock_while_nothing_is_pressed(tmp_path):
    def waits(name, presses):
        with RunWriter(tmp_path / name) as run:
            run.event(1, "score")
            for t in range(2, 50):
                run.event(t, "input", data={"frame": 60 * t, "hold": ["key:W"] if presses and t % 2 else []})
        return read_run(run.folder)

    settings = config(tmp_path, '[checks]\nprogress_events = ["score"]')
    assert [len(analyze([waits(str(on), on)], settings).findings) for on in (False, True)] == [0, 1]


def test_a_screen_is_approved_and_then_held_to_it(tmp_path):
    def report(name, side, *flags):
        picture = Image.linear_gradient("L").convert("RGB")
        picture.paste("red", (16, 16, 16 + side, 16 + side))
        with RunWriter(tmp_path / name) as run:
            run.picture(1, picture, screen="../title")
        done = goblin("report", name, "--json", *flags, cwd=tmp_path)
        return [(f["confirmed"], f["title"]) for f in json.loads(done.stdout)["findings"]]

    assert report("first", 32) == [(False, "The screen “../title” has no approved picture")]
    assert report("second", 32, "--approve") == report("third", 32) == []
    assert report("fourth", 48) == [(True, "The screen “../title” has changed")]
    (difference,) = tmp_path.glob("playgoblin-report/report-files/*-difference.png")
    with Image.open(difference) as shown:
        assert shown.getpixel((56, 56)) == (220, 20, 20)
        assert shown.getpixel((30, 30))[0] != 220
    config(tmp_path, "[checks]\nchanged_pixels = 2000")
    assert report("fifth", 48) == []


OWN_CHECK = """
from playgoblin import Check, Sighting

def find(run, config):
    for event in run.events:
        if event.type == "reward":
            yield Sighting(severity="low", title="Too kind", detail="", events=[event], proven=True)

CHECK = Check("too_kind", "Kindness", find)
"""


@pytest.mark.parametrize("how", ["file", "entry point"])
def test_a_check_of_ones_own(tmp_path, how):
    (tmp_path / "mine.py").write_text(OWN_CHECK)
    if how == "file":
        config(tmp_path, '[checks]\nfiles = ["mine.py"]')
    else:
        (info := tmp_path / "mine-1.dist-info").mkdir()
        (info / "METADATA").write_text("Name: mine\nVersion: 1")
        (info / "entry_points.txt").write_text("[playgoblin.checks]\nkind = mine:CHECK")
    env = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = goblin("report", story(tmp_path).folder, "--json", "--fail-on", "low", cwd=tmp_path, env=env)
    assert done.returncode == 1
    assert [f["type"] for f in json.loads(done.stdout)["findings"]] == ["too_kind"]


@pytest.mark.parametrize("source", ["1 / 0", "", OWN_CHECK.replace("too_kind", "crash")])
def test_a_check_that_cannot_be_used_is_named(tmp_path, source):
    (tmp_path / "mine.py").write_text(source)
    with pytest.raises(GoblinError, match=r"mine\.py|two checks have the id 'crash'"):
        analyze([], config(tmp_path, '[checks]\nfiles = ["mine.py"]'))


def test_a_slip_in_a_check_of_ones_own_costs_only_that_check(tmp_path):
    (tmp_path / "mine.py").write_text(OWN_CHECK.replace('"low"', '"warning"'))
    checks = analyze([story(tmp_path)], config(tmp_path, '[checks]\nfiles = ["mine.py"]')).checks
    (result,) = (check for check in checks if check.id == "too_kind")
    assert result.status == "failed"
    assert "'warning' is none of critical" in result.reason
