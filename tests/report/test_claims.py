"""The report's numbers and claims, against the runs and against each other."""

import random
import re
from xml.etree import ElementTree

import pytest

from playgoblin.analysis.derived.met import Share
from playgoblin.analysis.derived.words import duration
from playgoblin.analysis.findings.model import Verification
from playgoblin.analysis.findings.stored import add_verifications
from playgoblin.protocol.project import Project, Scene, write_project
from playgoblin.report.junit import report_as_junit
from playgoblin.report.verdict import Verdict
from tests.helpers import RECORDINGS, analysis_of, event, goblin, walk, write_run
from tests.report.menu_game import SHOP, click, in_order, write_menu_game

ERROR = event(1, "error", "No gold", kind="exception", file="res://shop.gd", line=3)


@pytest.fixture
def report(tmp_path):
    """The text of each form of the report."""

    def written(*folders):
        printed = goblin("report", *folders, "--out", tmp_path / "out").stdout
        page, markdown = ((tmp_path / "out" / f"report.{end}").read_text("utf-8") for end in ("html", "md"))
        return {"terminal": printed, "page": page, "markdown": markdown}

    return written


def test_the_sample_has_the_three_screens_that_it_draws(report):
    forms = report(RECORDINGS / "keep")
    for text in forms.values():
        assert "2 scenes and 3 screens" in text
    kinds = re.findall(r'class="hint">([\w ]+), in 1 run', forms["page"])
    assert sorted(kinds) == ["Scene", "Scene and screen", "Screen", "Screen"]


def test_screens_with_and_without_a_file_are_counted_together(tmp_path):
    folder = write_menu_game(tmp_path)
    assert analysis_of(folder).met.screens == Share(3, None)
    write_project(folder, Project(scenes=[Scene(SHOP, True), Scene("res://credits.tscn", True)]))
    assert analysis_of(folder).met.screens == Share(3, 4)


def test_a_pause_menu_in_every_level_is_one_screen(run):
    events = []
    for number in range(3):
        t, menu = 20 * number, f"/root/Level{number}/Pause"
        events += [event(t + 1, "scene_change", f"level {number}"), *walk(t + 2, t + 9)]
        events += [*click(t + 4, "Help", f"/root/Level{number}/Help")]
        events += [event(t + 10, "text", "Resume", path=f"{menu}/Resume")]
        events += click(t + 11, "Resume", f"{menu}/Resume")
    assert analysis_of(run(in_order(*events))).met.screens.met == 1


def test_the_rows_of_a_menu_are_not_screens_but_what_it_opens_later_is(run):
    menu = "/root/Title/NewGame"
    shown = {f"{menu}/Back": 3, f"{menu}/Seed/Random": 3, f"{menu}/Level/Harder": 3, f"{menu}/Sure/Yes": 15}
    events = [event(t, "text", path, path=path) for path, t in shown.items()]
    for number, path in enumerate(shown, 1):
        events += click(4 * number, path, path)
    analysis = analysis_of(run(in_order(*events)))
    assert [place.panel for place in analysis.overview.places] == ["", menu, f"{menu}/Sure"]
    assert analysis.met.screens.met == 2


def test_a_screen_is_not_a_scene_too_where_the_project_is_unknown(run):
    met = analysis_of(run([event(2, "scene_met", SHOP, is_screen=True)])).met
    assert met.scenes.met == 1
    assert met.screens.met == 1


def test_meeting_every_file_is_not_meeting_every_screen(report, run):
    dead = [each for t in (2, 4) for each in click(t, "Credits", "/root/Title/Credits", changes=())]
    folder = run(dead, scene="res://title.tscn")
    write_project(folder, Project(scenes=[Scene("res://title.tscn")]))
    said = re.sub("<.*?>", "", re.search('id="unknown-screens">(.*)', report(folder)["page"])[1])
    assert said == (
        "Each of the project\u2019s scene files was met. A screen with no file of its own is known only once"
        " it opens, so the game may have more, for instance behind a button that does nothing."
    )


def test_the_count_of_checks_is_that_of_their_list(report):
    page = report(RECORDINGS / "keep")["page"]
    outcomes = re.findall(r"<tr><td>[^<]*<td>([^<]*)", page.partition('id="checks"')[2])
    skipped, unused = (
        sum(outcome.startswith(word) for outcome in outcomes) for word in ("Skipped", "Not used")
    )
    ran = len(outcomes) - skipped - unused
    assert f">{ran} of {len(outcomes)} checks ran<" in page
    assert f"All {len(outcomes)} checks: {ran} ran, {skipped} could not run, {unused} not used" in page


def test_a_check_whose_finding_is_intended_did_not_find_nothing(run):
    analysis = analysis_of(run([ERROR]), intended=[{"type": "exception", "reason": "A joke."}])
    assert "exception" not in [check.id for check in Verdict.of(analysis).passed]


def test_a_check_that_broke_is_an_error_in_junit_whatever_else_it_found(run):
    analysis = analysis_of(run([ERROR]))
    [index] = [at for at, check in enumerate(analysis.checks) if check.id == "exception"]
    check = analysis.checks[index]
    analysis.checks[index] = type(check)(check.id, check.name, "failed", "on run two: KeyError")
    errors = ElementTree.fromstring(report_as_junit(analysis, "")).iter("error")
    assert "on run two: KeyError" in [error.get("message") for error in errors]


def test_runs_are_counted_alike_everywhere(report, tmp_path):
    names = [f"20260304-021500-{end}" for end in ("s1", "s1-2", "s1-varied1", "s1-screen1", "s2")]
    forms = report(
        *(
            write_run(tmp_path / "runs" / name, ([ERROR] if "s1" in name else []) + walk(2, 9))
            for name in names
        )
    )
    for claim in (
        "of play in 2 runs",
        "4 times, in 1 of 2 runs",
        "Scene, in 2 runs",
        "2 runs, in 5 launches",
    ):
        assert claim in forms["page"]
    assert "4 times in 1 run " in forms["markdown"]


def test_later_nights_keep_the_severities(report, run):
    report(run([ERROR]))
    for text in report(run([ERROR, event(9, "error", "No sword", file="res://a.gd", line=1)])).values():
        assert "1 new, 1 known. 2 confirmed findings: 1 critical, 1 high" in text


def test_what_verify_found_still_there_is_no_good_news(report, run, tmp_path):
    first = run([ERROR])
    report(first)
    name = analysis_of(first).findings[0].id
    add_verifications(tmp_path / "out", [Verification(name, "", True, "still_there", "", 1)])
    forms = report(run(walk(0, 9)))
    assert 'id="verdict" class="unsure"' in forms["page"]
    assert "it is still there" in forms["page"]
    assert "it is still there" in forms["markdown"]


@pytest.mark.parametrize(
    ("minutes", "said"),
    [(0.01, "0.6 s"), (1, "60 s"), (1.5, "1.5 min"), (1.75, "1.75 min"), (4.003, "4 min"), (135, "2.25 h")],
)
def test_a_length_is_said_as_it_was_asked_for(minutes, said):
    assert duration(minutes * 60) == said


def test_no_length_is_off_by_more_than_a_twentieth():
    rng = random.Random(1)
    for seconds in (10 ** rng.uniform(0, 7) for _ in range(2000)):
        amount, unit = duration(seconds).replace(",", "").split()
        assert float(amount) * {"s": 1, "min": 60, "h": 3600}[unit] == pytest.approx(seconds, rel=0.05)
