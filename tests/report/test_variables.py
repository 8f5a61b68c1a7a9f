"""Variables in the report's files, and on its page."""

import json
import random

import pytest
from playwright.sync_api import expect

from playgoblin import read_run
from playgoblin.analysis.findings.stored import read_report
from playgoblin.github.body import Links, essence, section
from playgoblin.protocol.secrets import Scrubber, copy_scrubbed
from playgoblin.report.variable_series import MAX_LINES, MAX_POINTS, series_of
from tests.analysis.test_variables import shop
from tests.helpers import add_picture, found, goblin, write_run
from tests.protocol.test_variables import TOKEN, changed

MARKUP = '<a href="https://example.com">@ada</a> `x`'
ODD_NAME = 'Bag.items["<b>50% off?</b> #1"]'


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("variables")
    bag = ODD_NAME.removeprefix("Bag.")
    first = {"Bag": {bag: "", "password": "hunter2", "note": TOKEN}, "Slime": {"health": 5}}
    more = changed(1, first, came={"Slime": ["Enemy"]}, left_out={"World.tiles": MARKUP})
    add_picture(shop(folder / "runs" / "a", more, changed(9.5, {"Bag": {bag: MARKUP}})), 10)
    crowd = changed(1, {"Crowd": {f"seats[{number}]": number for number in range(300)}})
    write_run(folder / "runs" / "b", [crowd, changed(2, {"Crowd": {"seats[7]": 8}})])
    (folder / "printed").write_text(goblin("report", "runs", "--out", "out", cwd=folder).stdout, "utf-8")
    return folder / "out"


def test_each_output_shows_what_had_changed(report):
    for name in ("report.md", "junit.xml"):
        assert "Stats.gold: 100 → 90, 1 s before" in (report / name).read_text("utf-8")
    stored = read_report(report)
    issue = section(stored.findings[0], stored, Links())
    assert "Stats.gold: 100 → 90, 1 s before" in issue
    assert "@ada" not in issue
    assert "<a href" not in (report / "report.md").read_text("utf-8").replace("\\<", "")


def test_the_terminal_points_to_a_list_that_scripts_can_read(report):
    assert "307 variables to use in rules" in (report.parent / "printed").read_text("utf-8")
    lines = (report / "report-files" / "variables.json").read_text("utf-8").splitlines()
    (gold,) = (json.loads(line.rstrip(",")) for line in lines if "Stats.gold" in line)
    assert gold == {"name": "Stats.gold", "changes": 1, "least": 90, "most": 100}


def test_no_file_of_the_report_holds_a_secret(report):
    for path in filter(lambda path: path.is_file(), report.rglob("*")):
        assert b"hunter2" not in path.read_bytes(), path
        assert TOKEN.encode() not in path.read_bytes(), path


def test_other_variables_are_no_reason_to_edit_an_issue(tmp_path):
    (first,) = found("exception", shop(tmp_path / "a"))
    (second,) = found("exception", shop(tmp_path / "b", changed(9.5, {"Stats": {"lives": 0}})))
    assert first.variables_before != second.variables_before
    assert essence(first) == essence(second)


def test_a_tape_can_be_copied_without_its_variables(tmp_path):
    (tmp_path / "copy").mkdir()
    source = shop(tmp_path / "run")
    copy_scrubbed(
        source / "events.jsonl", tmp_path / "copy" / "events.jsonl", Scrubber(), with_variables=False
    )
    assert not read_run(tmp_path / "copy").variables
    assert read_run(tmp_path / "copy").events == read_run(source).events


@pytest.mark.parametrize("seed", range(4))
def test_a_thinned_line_keeps_its_spikes(tmp_path, seed):
    rng = random.Random(seed)
    numbers = [rng.random() for _ in range(rng.randint(MAX_POINTS + 1, 3000))]
    words = [rng.choice(["idle", "run"]) for _ in numbers]
    high, low, odd = rng.sample(range(len(numbers)), 3)
    numbers[high], numbers[low], words[odd] = 50, -50, "dead"
    if seed % 2:
        numbers[odd] = "NaN"
    events = [
        changed(t, {"A": {"n": n, "w": w}}) for t, (n, w) in enumerate(zip(numbers, words, strict=True))
    ]
    series = series_of(read_run(write_run(tmp_path / "run", events)).variables)
    for name, values, spikes in (("A.n", numbers, [high, low, *[odd][: seed % 2]]), ("A.w", words, [odd])):
        (line,) = series[name].lines
        assert len(line.times) <= MAX_POINTS
        assert set(line.times) >= {0, *spikes, len(values) - 1}
        assert line.values == [values[round(t)] for t in line.times]


def test_a_line_ends_with_its_holder_and_a_crowd_is_bounded(tmp_path):
    events = [
        changed(1, {f"Slime#{number}": {"health": 5} for number in range(2, 40)}),
        changed(2, {"Slime#30": {"health": 4}}),
        changed(3, gone=["Slime#30"]),
    ]
    health = series_of(read_run(write_run(tmp_path / "run", events)).variables)["Slime.health"]
    assert health.holders == 38
    assert len(health.lines) == MAX_LINES
    assert health.lines[0].values == [5, 4, None]


def test_the_page_finds_plots_and_links_a_variable(report, new_page):
    def plotted():
        return page.evaluate("document.getElementById('variable-plot').data[0].y")

    with new_page(color_scheme="dark") as page:
        page.goto((report / "report.html").as_uri())
        rows, hint = page.locator("#variables tbody").first.locator("tr"), page.locator("#variable-hint")
        expect(rows).to_have_count(50)
        page.click(".changes a:has-text('Stats.gold')")
        expect(page.locator("#variable-plot .scatterlayer")).to_have_count(2)
        expect(page.locator("#filmstrip .current")).to_contain_text("10.0 s")
        assert plotted() == [100, 100, 90, 90]

        page.fill("#variable-search", "enemy.health")
        expect(rows).to_have_text(["Slime.healthCopy50"])
        page.fill("#variable-search", "50% off")
        rows.locator("a").click()
        expect(hint).to_contain_text(ODD_NAME)
        expect(page.locator("#variable-plot")).to_contain_text("<a href=")
        expect(page.locator("#variable-plot a, #variables td b, #left-out td a")).to_have_count(0)

        page.goto((report / "report.html").as_uri() + "#variable-Crowd.seats%5B7%5D")
        expect(hint).to_contain_text("has no line in this run")
        hint.get_by_role("link", name="b", exact=True).click()
        expect(page.locator("#variable-plot")).to_be_visible()
        assert plotted() == [7, 7, 8, 8]

        page.goto((report / "report.html").as_uri() + "#variable-Crowd.seats%5B9%5D")
        expect(hint).to_contain_text("never changed in a run. It held 9.")
        expect(page.locator("#variable-plot")).to_be_hidden()


def test_holders_that_take_turns_share_a_line(tmp_path):
    events = [changed(t, {f"Player#{t}": {"health": t}}, gone=[f"Player#{t - 1}"]) for t in range(2, 40)]
    (line,) = series_of(read_run(write_run(tmp_path / "run", events)).variables)["Player.health"].lines
    assert line.holder == "Player"
    assert line.values[::2] == list(range(2, 40))


def test_each_rules_fate_is_told(tmp_path):
    rules = ['always = "Stats.gold > 0"', 'sometimes = "Stats.gold > 500"']
    (tmp_path / "rules.toml").write_text("".join(f"[[expect]]\n{rule}\n" for rule in rules))
    printed = goblin(
        "report", shop(tmp_path / "run"), "--config", "rules.toml", "--out", "out", cwd=tmp_path
    ).stdout
    assert "Stats.gold > 0: held" in printed
    assert "Stats.gold > 500: not reached" in printed
    assert "Rules that were kept" in (tmp_path / "out" / "report.md").read_text("utf-8")
    assert "1 rule kept" in (tmp_path / "out" / "report.html").read_text("utf-8")
