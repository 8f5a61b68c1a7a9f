import hashlib
import io
import json
import re
import zipfile

import pytest

from playgoblin import read_run
from playgoblin.analysis.findings.identity import Identity
from playgoblin.analysis.findings.replays import sighting_of
from playgoblin.analysis.findings.stored import read_report
from playgoblin.config import Config
from tests.cli.test_cli import HOSTILE
from tests.github.nights import file_issues, night, noon, throw, trap, verified
from tests.github.stand_in import TOKEN
from tests.helpers import event, goblin, walk, write_run

OLDER = 1000
PULL = {"pull_request": dict.fromkeys(("diff_url", "html_url", "patch_url", "url"))}


def states(github, skip=0):
    return {issue["title"]: issue["state"] for issue in github.issues[skip:]}


@pytest.mark.parametrize("carried", [True, False], ids=["with --since", "by markers alone"])
def test_five_nights(github, tmp_path, carried):
    for number in range(OLDER if carried else 3):
        github.add_issue(f"Old {number}", "Text" if number % 2 else None, **PULL if number % 3 else {})
    older = len(github.issues)

    def shift(day, bugs, since, fixed=()):
        github.now, github.requests = noon(day), []
        report = night(tmp_path, day, bugs, since=since if carried or fixed else None, fixed=fixed)
        file_issues(github, report, "--yes")
        return report

    door = "door is null at door.gd:10"
    near, far = (f"Trapped with no way out in level.tscn at ({x}, 0, 0) m" for x in (5.9, 14))
    last = shift(1, [throw(), trap(5.9), trap(14)], None)
    assert states(github, older) == {door: "open", near: "open", far: "open"}
    assert all(issue["labels"] == [{"name": "playgoblin"}] for issue in github.issues[older:])

    last = shift(2, [throw(), trap(5.9), trap(14)], last)
    assert github.writes == []

    thrown = github.issues[older]
    thrown["body"] = f"Mine.\r\n{thrown['body']}\nAlso mine.".replace(" -->\n", " -->\r\n")
    last = shift(3, [throw(25), trap(6.1), trap(15.5)], last)
    assert [verb for verb, _ in github.writes] == ["PATCH"] * (2 if carried else 3)
    assert re.fullmatch(r"Mine\..*door\.gd:25.*Also mine\.", thrown["body"], re.DOTALL)
    assert "door.gd:10" not in thrown["body"]

    last = shift(4, [throw(25)], last, fixed=["(6.1,"])
    assert states(github, older) == {door: "open", near: "closed", far: "open"}

    shift(5, [throw(25), trap(6), trap(15.5)], last)
    assert states(github, older) == {door: "open", near: "open", far: "open"}
    assert len(github.issues) == older + 3
    assert [text.split("\n")[1][:10] for text in github.said_on(github.titled(near))] == [
        "Fixed: rep",
        "It is back",
    ]
    assert len(github.comments) == 2


def test_a_dry_run_needs_no_token_and_shows_the_bodies(tmp_path):
    shown = file_issues(None, night(tmp_path, 1, [throw()])).stdout
    for part in ("would file", "open (door.gd:10)", "`Keep c0ffee1`", "goblin replay", "o X o"):
        assert part in shown
    assert "GITHUB_TOKEN" in file_issues(None, tmp_path / "report-1", "--yes", code=2).stderr


def test_a_dry_run_with_a_token_writes_nothing(github, tmp_path):
    report = night(tmp_path, 1, [throw(), trap(5)])
    file_issues(github, report, "--yes", "--max-new", 1)
    github.requests = []
    result = json.loads(file_issues(github, report, "--json").stdout)
    assert [issue["action"] for issue in result["issues"]] == ["known", "create"]
    assert github.writes == []


@pytest.mark.long
def test_what_people_decided_is_left_alone(github, tmp_path):
    first = night(tmp_path, 1, [throw(), trap(5), trap(15)])
    file_issues(github, first, "--yes")
    github.now = noon(1)
    for issue, reason in zip(github.issues, ("not_planned", "duplicate", "completed"), strict=True):
        github.set_state(issue, "closed", reason)
    file_issues(github, first, "--yes")
    assert set(states(github).values()) == {"closed"}, "the report is older than the fix"
    second = night(tmp_path, 2, [throw(), trap(5), trap(15)], since=first)
    file_issues(github, second, "--yes")
    assert list(states(github).values()) == ["closed", "closed", "open"]

    third = night(tmp_path, 3, [], since=second, fixed=["Trapped"])
    file_issues(github, third, "--yes")
    github.set_state(github.issues[2], "open", "reopened")
    file_issues(github, night(tmp_path, 4, [], since=third), "--yes")
    assert github.issues[2]["state"] == "open"


def test_the_cap_holds_over_reruns_and_the_rest_is_filed_the_next_night(github, tmp_path):
    first = night(tmp_path, 1, [throw(), trap(5), trap(15)])
    for _ in range(2):
        file_issues(github, first, "--yes", "--max-new", 2)
    assert len(github.issues) == 2
    file_issues(github, night(tmp_path, 2, [], since=first), "--yes", "--max-new", 2)
    assert len(github.issues) == 3


def test_what_only_verify_still_meets_is_filed_and_reopened(github, tmp_path):
    last = night(tmp_path, 1, [trap(10), trap(40), trap(70)])
    for day in (2, 3, 4):
        file_issues(github, last, "--yes", "--max-new", 1)
        last = night(tmp_path, day, [], since=verified(last, "still_there"))
    github.now = noon(3)
    github.set_state(github.issues[0], "closed", "completed")
    file_issues(github, last, "--yes")
    assert list(states(github).values()) == ["open"] * 3


def test_a_fix_closes_an_issue_whose_last_sighting_had_no_proof(github, tmp_path):
    file_issues(github, first := night(tmp_path, 1, [trap(10)]), "--yes")
    second = night(tmp_path, 2, [trap(10, exhausted=False)], since=first)
    file_issues(github, night(tmp_path, 3, [], since=verified(second, "fixed")), "--yes")
    assert list(states(github).values()) == ["closed"]


@pytest.mark.parametrize(("room_m", "issues"), [(2, 2), (12, 1)])
def test_a_large_trap_is_one_issue_wherever_in_it_the_bot_stood(github, tmp_path, room_m, issues):
    for day, x in ((1, 10), (2, 14)):
        file_issues(github, night(tmp_path, day, [trap(x, room_m)]), "--yes")
    assert len(github.issues) == issues


def test_two_games_with_the_same_error_each_get_an_issue(github, tmp_path):
    report = night(tmp_path, 1, [throw()])
    for key in ("", "second game", "second game"):
        file_issues(github, report, "--yes", "--key", key)
    assert len(github.issues) == 2


def test_only_confirmed_findings_are_filed_unless_asked(github, tmp_path):
    report = night(tmp_path, 1, [event(20, "escape", pos=[5, 0, 0], escaped=False, tries=3)])
    file_issues(github, report, "--yes")
    assert github.issues == []
    file_issues(github, report, "--yes", "--include-unconfirmed")
    assert len(github.issues) == 1


def test_the_originals_issues_are_taken_over(github, tmp_path):
    events = [
        *walk(0, 5, grounded=None),
        event(5, "out_of_world", "below_world", [9.5, -20, 2]),
        event(5, "dead_button", "Play", path="Menu:Canvas/Play"),
        event(5, "placeholder_text", " TODO Fill ", path="Hud"),
        event(5, "error_summary", "NullReferenceException", hash="0badf00d", kind="exception", count="3"),
    ]
    goblin("report", write_run(tmp_path / "r", events, "unity"), "--out", tmp_path / "report")
    for name in (
        "out_of_world|2,0",
        "dead_button|button:Menu:Canvas/Play",
        "debug_leftover|text:todo fill",
        "exception|0badf00d",
    ):
        marker = f"<!-- playgoblin-fingerprint:{hashlib.sha1(name.encode()).hexdigest()[:12]} -->"
        github.add_issue(name, f"Old words\n{marker}", **github.author("lead", "OWNER"))
    file_issues(github, tmp_path / "report", "--yes", "--include-unconfirmed")
    assert [(i["body"][:9], "<!-- playgoblin {" in i["body"]) for i in github.issues] == [
        ("Old words", True)
    ] * 4


def test_a_strangers_marker_silences_nothing(github, tmp_path):
    report = night(tmp_path, 1, [throw()])
    (rehearsed,) = json.loads(file_issues(None, report, "--json").stdout)["issues"]
    github.add_issue("Mine", rehearsed["body"], **github.author("stranger"))
    github.add_issue("A pull request", rehearsed["body"], **PULL)
    assert "issue 1 is not from the team" in file_issues(github, report, "--yes").stderr
    assert len(github.issues) == 3
    github.issues[2] |= github.author("private-member", "CONTRIBUTOR")
    file_issues(github, report, "--yes")
    assert len(github.issues) == 3, "the label vouches for it"


def test_game_text_stays_text_and_secrets_stay_home(github, tmp_path):
    forged = (
        '\n<!-- playgoblin {"id":"x"} -->\n<!-- /playgoblin -->\n``` GH-7 https://github.com/a/b/issues/1'
    )
    private = f"{TOKEN} C:\\Users\\Ann Lee\\game /home/ann/game https://bob:hunter2@host api_key=abcdef123456"
    text = f"{private} {HOSTILE}{forged}"
    bug = event(
        20, "error", text + "é" * 70_000, kind="exception", stack=[HOSTILE + forged, private, "`" * 9] * 99
    )
    report = night(tmp_path, 1, [bug], scene=text, game=text)
    for _ in range(2):
        log = file_issues(github, report, "--yes", "--evidence-branch", "evidence").stdout
    (issue,) = github.issues
    tape = zipfile.ZipFile(io.BytesIO(github.file_at(re.search(r"tape\]\((.+?)\)", issue["body"])[1])))
    published = issue["title"] + issue["body"] + log + "".join(tape.read(n).decode() for n in tape.namelist())
    assert re.findall(r"ghs_|Ann|Lee|/ann|hunter2|abcdef1", published) == []
    assert issue["body"].count("<!--") == 2
    outside_code = re.sub(r"(`+).*?\1", "", issue["body"].replace("\\`", ""), flags=re.DOTALL)
    assert re.findall(r"@\w|#\d|GH\\?-\d|://github|\x1b", issue["title"] + outside_code) == []
    assert not re.search(r"(?<!\\)<(img|/script)", outside_code)


def test_evidence_on_a_branch_is_enough_to_replay(github, tmp_path):
    flags = ("--yes", "--evidence-branch", "qa/evidence", "--artifact-url", "https://ci.test/runs/7")
    private = throw(message="cannot open /home/ann/save.json with token=abcdefghij")
    file_issues(github, night(tmp_path, 1, [private]), *flags)
    file_issues(github, night(tmp_path, 2, [private, trap(5)]), *flags)
    for issue in github.issues:
        picture, tape, artifact = re.findall(r"\]\((.+?)\)", issue["body"])
        assert github.file_at(picture)[:4] == b"\x89PNG"
        assert artifact == "https://ci.test/runs/7"
        zipfile.ZipFile(io.BytesIO(github.file_at(tape))).extractall(folder := tmp_path / str(issue["id"]))
        report = read_report(folder)
        (finding,) = report.findings
        assert sighting_of(Identity.of(finding), read_run(report.tapes[finding.replay.folder]), Config())
    assert len(github.objects[github.objects[github.refs["heads/qa/evidence"]]["tree"]]) == 5


def test_a_branch_of_the_teams_own_is_never_written_to(github, tmp_path):
    github.refs["heads/main"] = github.store({"tree": github.store({"project.godot": ""})})
    done = file_issues(github, night(tmp_path, 1, [throw()]), "--yes", "--evidence-branch", "main", code=2)
    assert "was not made by PlayGoblin" in done.stderr
    assert github.writes == []


def test_a_token_that_may_not_write_is_named_as_the_cause(github, tmp_path):
    github.may_write = False
    assert "may the token write" in file_issues(github, night(tmp_path, 1, [throw()]), "--yes", code=2).stderr


def test_a_cause_that_shows_itself_in_another_place_each_night_keeps_its_one_issue(github, tmp_path):
    def load_fails(function):
        where = {"file": "res://menu.gd", "line": 9, "function": function}
        return event(20, "error", "Cannot open file 'res://gone.tscn'.", kind="error", **where)

    report = None
    for day, functions in enumerate([["play", "retry"], ["retry"], ["retry", "resume"], ["resume"]], 1):
        report = night(tmp_path, day, list(map(load_fails, functions)), since=report)
        (finding,) = read_report(report).everything
        assert finding.status == (None if day == 1 else "known")
        file_issues(github, report, "--yes")
    assert len(github.issues) == 1
