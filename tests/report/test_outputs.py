"""--summary, JUnit, and the flags that share out a night."""

import json
import shlex
import sys
from xml.etree import ElementTree

import pytest

from playgoblin import GoblinError
from playgoblin.night.limits import parse_duration, parse_size
from playgoblin.night.planning import seeds_for
from playgoblin.protocol.secrets import scrub
from tests.cli.test_cli import HOSTILE
from tests.helpers import event, goblin, walk
from tests.timed_runs import timed_runs


def python(script):
    return shlex.join([sys.executable, "-c", script])


def test_a_summary_is_labelled_and_changes_no_finding(run, tmp_path):
    folder, out = run([*walk(0, 2), event(2, "error", "Boom")]), tmp_path / "playgoblin-report"
    goblin("report", folder, cwd=tmp_path)
    without = (out / "findings.json").read_bytes()
    script = "import json, sys; print('<b>Mind', json.load(sys.stdin)['findings'][0]['title'])"
    done = goblin("report", folder, "--summary", python(script), cwd=tmp_path)
    assert "Generated summary: <b>Mind Boom" in done.stdout
    assert "it may be wrong: &lt;b&gt;Mind Boom" in (out / "report.html").read_text(encoding="utf-8")
    assert (out / "findings.json").read_bytes() == without


@pytest.mark.parametrize("command", [python("exit('no key')"), "no-such-program"])
def test_a_summary_that_fails_costs_nothing_else(run, tmp_path, command):
    done = goblin("report", run(walk(0, 2)), "--summary", command, "--json", cwd=tmp_path)
    assert done.returncode == 0
    assert json.loads(done.stdout)["summary"] is None
    assert "There is no summary" in done.stderr


def outcomes(path):
    cases = ElementTree.parse(path).iter("testcase")
    return {(case.get("classname"), *(child.tag for child in case)) for case in cases}


def test_junit_tells_failed_from_passed_from_unchecked(run, tmp_path):
    goblin("report", run([*walk(0, 2), event(2, "error", HOSTILE + "\0\uffff")]), cwd=tmp_path)
    found = outcomes(tmp_path / "playgoblin-report" / "junit.xml")
    assert {("exception", "failure"), ("out_of_world",), ("blank_frame", "skipped")} <= found
    assert ("exception",) not in found


def test_junit_for_the_gate(tmp_path):
    old, new = timed_runs(tmp_path / "old"), timed_runs(tmp_path / "new", draws=200)
    goblin("compare", "--base", old, "--candidate", new, cwd=tmp_path)
    suite = ElementTree.parse(tmp_path / "playgoblin-compare" / "junit.xml").find("testsuite")
    assert suite.get("failures") == "2"
    assert suite.get("errors") == "0"


def test_shards_share_out_every_seed_once(tmp_path):
    seeds = [seed for i in range(1, 5) for seed in seeds_for(10, f"{i}/4", 3, tmp_path, None)]
    assert sorted(seeds) == [*range(3, 13)]


def test_times_and_sizes(tmp_path):
    assert [parse_duration(text) for text in ("6h", "1h 30m", "1.5H", "90s")] == [21600, 5400, 5400, 90]
    assert [parse_size(text) for text in ("2GB", "1.5 GiB")] == [2e9, 1.5 * 2**30]
    for parse in (parse_duration, parse_size, lambda text: seeds_for(8, text, 1, tmp_path, None)):
        for text in ("6", "1,5h", "0h", "0MB", "-1h", "0/4", "5/4", "1/9"):
            with pytest.raises(GoblinError):
                parse(text)


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        ("/root/Level/Player res://home/kitchen.tscn user://Users/a", None),
        (r"C:\Users\Ann Lee\game and file:///home/ann/x", r"~\game and file://~/x"),
        ('{"api_key": "0123456789"} Bearer abcdefgh.ij', '{"api_key": "[hidden]"} Bearer [hidden]'),
        ("plain-looking-value, and cut: plain-look…", "[hidden], and cut: [hidden]"),
    ],
)
def test_what_is_scrubbed(monkeypatch, text, clean):
    monkeypatch.setenv("STEAM_PASSWORD", "plain-looking-value")
    assert scrub(text) == (clean or text)
