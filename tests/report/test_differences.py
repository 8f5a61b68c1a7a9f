"""A night's differences in findings.json, the page, the terminal, the comment and MCP."""

import asyncio
import json

import pytest
from mcp import Client
from msgspec.structs import replace
from PIL import Image
from playwright.sync_api import expect

from playgoblin.analysis.findings.stored import read_report
from playgoblin.caller import Caller
from playgoblin.github.comments import comment_on
from playgoblin.mcp.server import server
from playgoblin.night.reporting import ReportRequest, report_folders
from playgoblin.protocol.differences import (
    Cause,
    Compared,
    Difference,
    RulesToCopy,
    kept_run_name,
    write_differences,
)
from playgoblin.protocol.files import COPIES, STILL
from tests.helpers import event, goblin, walk, write_run

PAYS = Difference(
    id="0123456789",
    sentence="`Stats.gold` went from 100 to 90; now it goes to 110.",
    steps=["Click “New game”", "Click “Buy”"],
    kind="variable",
    name="Stats.gold",
    before=100,
    old=90,
    new=110,
    surprise="reversed",
    cause=Cause("res://shop.gd", 41, "buy"),
    scene="res://town.tscn",
    t=4,
    rules=RulesToCopy('[[expect]]\nalways = "Stats.gold <= 100"', '[[expect]]\nalways = "Stats.gold >= 100"'),
    folder=kept_run_name("0123456789"),
)
HOSTILE = replace(
    PAYS,
    id="abcdefabcd",
    sentence="`Sign` read “<script>alert(1)</script>”; now it reads “@maker [x](http://x.test) \x1b[2J”.",
    surprise="plain",
    cause=Cause("res://town.tscn", 7),
    folder="../elsewhere",
)


def night(out, name="a", **account):
    """A report's folder, as a night leaves it just before the report is written."""
    presses = [event(t, "input", frame=t * 60, hold=["key:D"]) for t in range(1, 20)]
    run = write_run(out / "runs" / name, sorted([*walk(0, 20), *presses], key=lambda one: one["t"]))
    if account:
        write_differences(run, Compared(**{"against": "HEAD", "tapes": 2, "seconds": 30} | account))
    if any(one.id == PAYS.id for one in account.get("differences", ())):
        kept = write_run(out / PAYS.folder, [event(1, "note", f"of {name}")])
        (kept.parent / COPIES).touch()
        Image.new("RGB", (96, 18), "teal").save(kept / STILL)
    return run


def reported(out, *runs, **flags):
    code = report_folders(list(runs), ReportRequest(out=out, **flags), Caller(print)).exit_code
    return code, json.loads((out / "findings.json").read_bytes())


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    out = tmp_path_factory.mktemp("report")
    done = goblin("report", night(out, differences=[PAYS, HOSTILE]), "--out", out, "--fail-on", "low")
    return out, done


@pytest.mark.parametrize(
    ("account", "differences", "code"),
    [
        ({"differences": []}, 0, 0),
        ({"differences": [PAYS], "lines_not_run": [("res://boss.gd", 3)]}, 1, 1),
        ({"lines_not_run": [("res://boss.gd", 3)]}, 0, 3),
        ({"not_compared": "the old build does not start"}, None, 3),
        ({}, None, 3),
    ],
)
def test_differences_fail_nothing_unless_the_same_was_expected(tmp_path, account, differences, code):
    run = night(tmp_path, **account)
    plain_code, stored = reported(tmp_path, run, fail_on="low")
    assert plain_code == 0
    assert (None if stored["differences"] is None else len(stored["differences"])) == differences
    assert (stored["compared"] or {}).get("not_compared", "") == account.get("not_compared", "")
    assert reported(tmp_path, run, expect_same=True)[0] == code


def test_the_terminal_tells_each_with_its_cause_and_steps(report):
    _, done = report
    said = " ".join((done.stdout + done.stderr).split())
    assert done.returncode == 0
    assert "2 differences from HEAD." in said
    assert f"{PAYS.sentence} Changed: shop.gd:41. Click “New game”. Click “Buy”." in said
    assert "\x1b[2J" not in said


def test_the_markdown_and_the_comment_lead_with_them_and_bring_no_game_text_to_life(report):
    kind, comment = comment_on(report[0])
    assert kind == "changed"
    assert comment.startswith("## What changed")
    for text in (comment, (report[0] / "report.md").read_text(encoding="utf-8")):
        assert f"### {PAYS.sentence}" in text
        assert "Changed: `shop.gd:41`" in text
        for alive in ("<script>", "@maker", "](http"):
            assert alive not in text


def test_an_agent_is_told_them_first_and_can_ask_for_one(report):
    async def ask(**more):
        async with Client(server) as client:
            return await client.call_tool("playgoblin_findings", {"report_dir": str(report[0]), **more})

    every = json.loads(asyncio.run(ask()).content[0].text)
    assert list(every)[:2] == ["compared", "differences"]
    assert every["differences"][0]["changed"] == "shop.gd:41"
    assert [block.type for block in asyncio.run(ask(id=PAYS.id)).content] == ["text", "image"]


def test_a_folder_outside_the_report_is_never_named(report):
    assert [one.folder for one in read_report(report[0]).differences] == [PAYS.folder, ""]


def test_a_report_that_is_written_again_or_elsewhere_keeps_them(tmp_path):
    night(out := tmp_path / "night", differences=[PAYS])
    for folder in (out, out, tmp_path / "other"):
        (difference,) = reported(folder, out)[1]["differences"]
        assert (folder / difference["picture"]).is_file()


def test_shards_tell_each_cause_once_with_the_run_of_the_shard_that_tells_it(tmp_path):
    never_ran = [("res://boss.gd", 3), ("res://door.gd", 9)]
    runs = [
        night(tmp_path / "1", "a", differences=[PAYS], lines_not_run=never_ran),
        night(tmp_path / "2", "b", differences=[replace(PAYS, t=50), HOSTILE], lines_not_run=never_ran[1:]),
        night(tmp_path / "3", "c", not_compared="there was no time left"),
    ]
    _, stored = reported(tmp_path / "all", *runs)
    assert [(one["id"], one["t"]) for one in stored["differences"]] == [(PAYS.id, 4), (HOSTILE.id, 4)]
    assert "of a" in (tmp_path / "all" / PAYS.folder / "events.jsonl").read_text()
    assert stored["compared"]["lines_not_run"] == ["res://door.gd:9"]


def test_a_report_from_before_there_were_differences_opens(tmp_path):
    _, stored = reported(tmp_path, night(tmp_path))
    del stored["differences"], stored["compared"]
    (tmp_path / "findings.json").write_text(json.dumps(stored))
    assert read_report(tmp_path).differences is None


def test_the_page_shows_them_as_text_with_their_pictures_and_rules(report, new_page):
    with new_page() as page:
        page.goto((report[0] / "report.html").as_uri())
        first = page.locator(f"#difference-{PAYS.id}")
        expect(first.locator(".title code")).to_have_text("Stats.gold")
        expect(first.locator("img")).to_have_js_property("naturalWidth", 96)
        expect(first).to_contain_text("Stats.gold <= 100")
        expect(page.locator(f"#difference-{HOSTILE.id} .title")).to_contain_text("<script>alert(1)</script>")
