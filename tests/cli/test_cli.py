import json
import os
import re
import subprocess
import sys

import pytest

from tests.helpers import GAMES, event, goblin, walk

HOSTILE = "</script><img src=x onerror=alert(1)> [a](http://e.test) @team #12 `x` | \x1b[2J\n# {{7*7}} [red]"


def test_help_does_not_load_the_heavy_libraries():
    script = "import sys, playgoblin.cli; print({'numpy', 'shapely', 'PIL', 'jinja2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@pytest.mark.parametrize(("threshold", "code"), [("critical", 0), ("high", 1), ("low", 1)])
def test_only_confirmed_findings_of_the_game_fail_a_build(run, tmp_path, threshold, code):
    folder = run([event(1, "error", "Boom"), event(2, "setup_error", "No pawn")], end=False)
    assert goblin("report", folder, "--fail-on", threshold, cwd=tmp_path).returncode == code
    assert (tmp_path / "playgoblin-report" / "report.html").is_file()


def test_nothing_played_is_not_clean(run, tmp_path):
    done = goblin("report", run([]), cwd=tmp_path)
    assert done.returncode == 3
    assert done.stdout.splitlines()[0] == "Nothing was played"


def test_the_report_is_the_same_byte_for_byte(run, tmp_path):
    folder = run([*walk(0, 30), event(30, "error", "Boom")])
    for out, hash_seed in (("a", "1"), ("b", "2")):
        goblin(
            "report", folder, folder, "--out", tmp_path / out, env=os.environ | {"PYTHONHASHSEED": hash_seed}
        )
    assert (tmp_path / "a" / "findings.json").read_bytes() == (tmp_path / "b" / "findings.json").read_bytes()
    assert len(json.loads((tmp_path / "a" / "findings.json").read_bytes())["runs"]) == 1


def test_game_text_stays_text(run, tmp_path):
    folder = run(
        [*walk(0, 2), event(2, "error", HOSTILE, stack=[HOSTILE])],
        scene=HOSTILE,
        game=HOSTILE,
        run_id=HOSTILE,
    )
    done = goblin("report", folder, "--out", tmp_path / "out")
    html, markdown = ((tmp_path / "out" / name).read_text("utf-8") for name in ("report.html", "report.md"))
    assert "<img src=x" not in html
    assert "&lt;img src=x" in html
    prose = "\n".join(line for line in markdown.splitlines() if not line.startswith("    "))
    assert not re.search(r"(?<!\\)<|(?<!\\)\[a|@team|#12|http://|^# \{", prose, re.MULTILINE)
    assert "\x1b" not in markdown + done.stdout
    assert "onerror" in done.stdout


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["report", "absent"], "absent is not a folder"),
        (["report", "."], "has no events.jsonl"),
        (["report", ".", "--config", "absent.toml"], "absent.toml"),
        (["validate", "absent"], "absent is not a folder"),
        (["run", "absent"], "absent does not exist"),
        (["run", GAMES], "did you mean"),
        (["run", GAMES / "keep", "--godot", "absent"], "--godot names absent"),
        (["run", GAMES / "keep", "--godot", sys.executable], "does not answer --version"),
    ],
)
def test_wrong_usage_is_a_clear_error(tmp_path, args, message):
    done = goblin(*args, cwd=tmp_path)
    assert done.returncode == 2
    assert message in done.stderr


def test_demo_without_godot_says_so_and_reports_on_the_recording(tmp_path):
    places = (
        "HOME",
        "USERPROFILE",
        "LOCALAPPDATA",
        "XDG_CACHE_HOME",
    )  # Where an installed one is looked for.
    env = os.environ | {"GODOT": "", "PATH": ""} | dict.fromkeys(places, str(tmp_path))
    done = goblin("demo", "--json", cwd=tmp_path, env=env)
    assert "nothing was played now" in done.stderr
    types = {finding["type"] for finding in json.loads(done.stdout)["findings"] if finding["confirmed"]}
    assert {"exception", "trapped", "dead_button", "placeholder_text", "missing_material"} <= types
