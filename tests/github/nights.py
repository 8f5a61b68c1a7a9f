"""Reports of nights with known bugs in them, and filing them."""

import os
from datetime import UTC, datetime

import msgspec

from playgoblin.analysis.findings.folders import History, analyze_folders
from playgoblin.analysis.findings.model import Verification
from playgoblin.analysis.findings.stored import add_verifications, read_report
from playgoblin.config import Config
from playgoblin.report.folder import claimed
from playgoblin.report.render import write_report
from tests.github.stand_in import REPO, TOKEN
from tests.helpers import add_picture, event, goblin, walk, write_run


def trap(x, room_m=2, exhausted=True):
    return event(20, "escape", pos=[x, 0, 0], escaped=False, tries=30, exhausted=exhausted, room_m=room_m)


def verified(report, result):
    findings = read_report(report).everything
    add_verifications(report, [Verification(f.id, f.title, f.confirmed, result, "", 5) for f in findings])
    return report


def throw(line=10, message="door is null"):
    where = {"file": "res://door.gd", "line": line, "function": "open"}
    return event(20, "error", message, [3, 0, 0], kind="exception", stack=[f"open (door.gd:{line})"], **where)


def noon(day):
    return datetime(2030, 1, day, 12, tzinfo=UTC).timestamp()


def night(home, day, bugs, *, since=None, fixed=(), code=None, **start):
    """`fixed` holds words of the titles that a verify of the previous report found to be gone."""
    if fixed:
        gone = [f for f in read_report(since).findings if any(word in f.title + f.place for word in fixed)]
        add_verifications(since, [Verification(f.id, f.title, True, "fixed", "", 5) for f in gone])
    start = {"commit": f"c0ffee{day}", "game": "Keep", "fixed_fps": 60} | start
    run = write_run(home / f"runs-{day}" / f"203001{day:02}-020000-s1", [*walk(0, 20), *bugs], **start)
    add_picture(run, 20)
    if code:
        (run / "code.json").write_bytes(msgspec.json.encode(code))
    with claimed(out := home / f"report-{day}"):
        write_report(analyze_folders([run], Config(), History.of(out, since)), out)
    return out


def environment(github):
    inherited = {
        name: value for name, value in os.environ.items() if name not in ("GITHUB_TOKEN", "GH_TOKEN")
    }
    return inherited | ({"GITHUB_TOKEN": TOKEN, "GITHUB_API_URL": github.url} if github else {})


def file_issues(github, report, *flags, code=0):
    done = goblin("file-issues", report, "--repo", REPO, *flags, env=environment(github))
    assert done.returncode == code, done.stdout + done.stderr
    assert TOKEN not in done.stdout + done.stderr
    return done
