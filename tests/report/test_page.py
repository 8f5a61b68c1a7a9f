"""The pages as they are read: on a phone and on a desktop, in light and in dark, by touch and by keyboard."""

import os
import re
import shlex
import shutil
import tomllib
from itertools import count
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

from playgoblin.analysis.checks import built_in_checks
from tests.analysis.test_rules import DIPPED, simulate
from tests.helpers import RECORDINGS, ROOT, analysis_of, goblin
from tests.report.menu_game import PICTURED_S, RUN, UNPICTURED_S, write_menu_game
from tests.timed_runs import timed_runs

PHONE, DESKTOP = 360, 1280
LOOKS = [
    pytest.param((PHONE, "dark"), id="phone-dark"),
    pytest.param((DESKTOP, "light"), id="desktop-light", marks=pytest.mark.long),
    pytest.param((PHONE, "light"), id="phone-light", marks=pytest.mark.long),
    pytest.param((DESKTOP, "dark"), id="desktop-dark", marks=pytest.mark.long),
]
IS_UNCOVERED = """part => {
  const box = part.getClientRects()[0];
  return part.contains(document.elementFromPoint(box.left + 8, box.top + 4));
}"""


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    """Of a menu game, of a game with a map and clips, of two builds, and a page that was mailed alone."""
    folder = tmp_path_factory.mktemp("pages")
    goblin("report", write_menu_game(folder / "runs"), "--out", "menus", cwd=folder)
    replayed = shutil.copytree(ROOT / "fixtures" / "released" / "0.2.0", folder / "replayed")
    for replay in (replayed / "replays").iterdir():
        for name in ("clip.gif", "picture.jpg"):
            Image.new("RGB", (64, 36)).save(replay / name)
    goblin(
        "report", RECORDINGS / "keep", replayed / "runs", replayed / "replays", "--out", "keep", cwd=folder
    )
    old = timed_runs(folder / "old", start={"build": "1.4"})
    new = timed_runs(
        folder / "new", start={"build": "1.5"}, draws=200, extra=lambda frame: 90 if frame == 300 else 0
    )
    goblin("compare", "--base", old, "--candidate", new, "--out", "compared", cwd=folder)
    (folder / "mailed").mkdir()
    shutil.copy(folder / "keep" / "report.html", folder / "mailed")
    return folder


@pytest.fixture(scope="module", params=LOOKS)
def look(request):
    width, scheme = request.param
    return {
        "viewport": {"width": width, "height": 740},
        "has_touch": width == PHONE,
        "color_scheme": scheme,
        "permissions": ["clipboard-read", "clipboard-write"],
    }


@pytest.fixture(scope="module")
def visit(new_page, look, reports):
    visits = count()

    def opened(address="", file="menus/report.html"):
        # Another query makes it a new page, with no history of its own.
        page.goto(f"{(reports / file).as_uri()}?{next(visits)}{address}")
        return page

    with new_page(**look) as page:
        yield opened


@pytest.fixture(scope="module")
def mapped(new_page, look, reports):
    """It stays open, since the map's library takes seconds to load."""
    with new_page(**look) as page:
        page.goto((reports / "keep" / "report.html").as_uri())
        page.wait_for_selector("#frames .nsewdrag")
        yield page


def card_of(page, title):
    card = page.locator(".finding", has=page.locator(".title", has_text=title)).first
    card.evaluate("card => card.open = true")
    return card


def unfold(page):
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")


def expect_uncovered(locator):
    locator.page.wait_for_function(IS_UNCOVERED, arg=locator.element_handle())


def copied(page, button):
    button.press("Enter")
    expect(button).to_have_text("Copied")
    return page.evaluate("navigator.clipboard.readText()")


def serious_faults(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(Path(os.environ["NODE_PATH"], "axe-core", "axe.min.js").read_text(encoding="utf-8"))
    found = page.evaluate("axe.run({resultTypes: ['violations']}).then(results => results.violations)")
    return [
        (fault["id"], fault["nodes"][0]["html"])
        for fault in found
        if fault["impact"] in ("serious", "critical")
    ]


def expect_to_fit(page):
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
    cut_off = "boxes => boxes.filter(box => box.scrollWidth > box.clientWidth).map(box => box.ariaLabel)"
    assert page.locator(".scroll:has(> table)").evaluate_all(cut_off) == []


@pytest.mark.parametrize(
    "file", ["menus/report.html", "menus/report-files/never-met.html", "compared/compare.html"]
)
def test_a_page_fits_its_window_and_axe_finds_nothing_serious(visit, file):
    page = visit(file=file)
    unfold(page)
    expect_to_fit(page)
    assert serious_faults(page) == []


@pytest.mark.long
def test_so_does_a_page_with_a_map(mapped):
    unfold(mapped)
    expect_to_fit(mapped)
    assert serious_faults(mapped) == []


@pytest.mark.long
def test_so_does_a_second_night_with_its_trend_and_balance(visit, tmp_path):
    for night in range(2):
        runs = [simulate(tmp_path / "runs", 3 * night + seed, DIPPED, locks=False) for seed in range(3)]
        goblin("report", *runs, "--out", tmp_path / "out")
    page = visit(file=tmp_path / "out" / "report.html")
    expect(page.locator("#trend, #balance")).to_have_count(2)
    unfold(page)
    expect_to_fit(page)
    assert serious_faults(page) == []


def test_titles_have_most_of_the_width(mapped):
    expect_to_fit(mapped)
    widths = mapped.locator(".title").evaluate_all("titles => titles.map(title => title.offsetWidth)")
    assert min(widths) > 0.6 * mapped.viewport_size["width"]


def test_the_header_has_the_date_and_the_build(visit):
    expect(visit().locator("#played")).to_have_text(
        "Played on 4 March 2026 at 02:15 UTC · build 1.4, commit cc02daa2ae1c, Godot"
    )
    expect(visit(file="compared/compare.html").locator("#played")).to_have_text(
        re.compile(r"Reported on \d+ \w+ \d{4} .* Base: build 1\.4.* Candidate: build 1\.5")
    )


def test_the_copied_lines_set_that_finding_aside_and_no_other(visit, reports):
    page = visit()
    card = card_of(page, "Café")
    card.get_by_text("Mark as intended").press("Enter")
    lines = copied(page, card.locator(".intend .copy"))
    analysis = analysis_of(reports / "runs" / RUN, **tomllib.loads(lines))
    assert [f"finding-{item.finding.id}" for item in analysis.intended] == [card.get_attribute("id")]
    command = shlex.split(copied(page, card.get_by_label("Copy the replay command")))
    assert command[:5] == ["goblin", "replay", analysis.intended[0].finding.id, "--report", "menus"]


def test_an_error_shows_its_line(visit):
    expect(card_of(visit(), "No gold").locator(".source")).to_contain_text('> 3 pay(gold["<b>"])')


def test_search_takes_what_a_keyboard_has(visit):
    page = visit()
    for typed, title in [('"Louder"', "“Louder”"), ('can\'t "cafe" -', "Can\u2019t load “Café”")]:
        page.fill("#search", typed)
        expect(page.locator(".title:visible")).to_contain_text([title])
        expect(page.locator("#shown")).to_have_text("1 of 12")
    page.fill("#search", "copy")
    expect(page.locator("#shown")).to_have_text("0 of 12")


def test_every_check_is_listed_and_leads_to_its_findings(visit):
    page = visit("#checks")
    rows = dict(
        page.locator("#checks tr:has(td)").evaluate_all(
            "rows => rows.map(row => [...row.cells].map(cell => cell.textContent.trim()))"
        )
    )
    assert rows.keys() == {check.name for check in built_in_checks()}
    assert {"1 finding", "Found nothing", "Skipped", "Not used"} <= {
        outcome.split(":")[0] for outcome in rows.values()
    }
    page.locator("#checks").get_by_role("link", name="1 finding", exact=True).click()
    expect(page.locator("#type")).to_have_value("dead_button")
    expect_uncovered(page.locator(".title:visible"))


def test_the_filters_cover_nothing_that_a_link_leads_to(visit):
    page = visit("#confirmed")
    page.wait_for_function("scrollY > 0")
    expect_uncovered(page.locator("#confirmed h2"))
    page.locator("#met").click()
    expect_uncovered(page.locator("#overview h2"))
    page.locator("#overview").get_by_role("link", name="No gold").click()
    expect_uncovered(page.locator(".finding.target > summary"))


@pytest.mark.parametrize(
    "address", ["#finding-0123456789", "#map-0123456789", "#moment-20250101-000000-s1-5"]
)
def test_a_link_to_what_is_gone_says_so(visit, address):
    page = visit(address)
    expect(page.get_by_role("alert")).to_contain_text(f"“{address.partition('-')[2]}” is not in this report")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    page.locator("#met").click()
    expect(page.locator("#gone")).to_be_hidden()


def test_a_moment_is_scrolled_to_and_shows_its_own_picture_or_none(visit):
    page = visit(f"#moment-{RUN}-{PICTURED_S}")
    current = page.locator("#filmstrip .current")
    expect(current).to_be_in_viewport(ratio=0.99)
    expect(current.locator("img")).to_have_attribute("alt", "The game at")
    expect(current).to_have_text(f"{PICTURED_S}.0 s")
    card = card_of(page, "a_folder_with_a_long_name")
    card.get_by_text("Evidence").click()
    card.locator(".evidence a").first.click()
    expect(current).to_have_text(f"No picture of this moment{UNPICTURED_S}.0 s")
    expect(current).to_be_in_viewport(ratio=0.99)


def test_back_returns_to_the_finding_and_the_filters_that_were_left(visit):
    page = visit()
    card_of(page, "No gold").locator('a[href^="#finding-"]').click()
    page.fill("#search", "card null")
    card = card_of(page, "Card F")
    card.get_by_text("Evidence").click()

    def leave_and_return(link, has_left):
        link.scroll_into_view_if_needed()
        top = round(card.bounding_box()["y"])
        link.click()
        has_left()
        page.go_back()
        expect(page.locator("#search")).to_have_value("card null")
        expect(page.locator(".finding:visible")).to_have_count(8)
        expect(link).to_be_focused()
        assert card.bounding_box()["y"] == pytest.approx(top, abs=2)

    def on_to_a_hidden_finding():
        page.locator("#overview").get_by_role("link", name="Louder").click()
        expect(page.locator("#search")).to_have_value("")
        page.go_back()
        expect(page.locator("#search")).to_have_value("card null")

    leave_and_return(card.get_by_text("Show the way"), on_to_a_hidden_finding)
    leave_and_return(card.get_by_role("link", name="picture"), lambda: page.wait_for_url("**/*.jpg"))


def test_a_page_without_its_folder_says_why_it_has_no_pictures(visit):
    page = visit(file="mailed/report.html")
    expect(page.locator("#alone")).to_contain_text("send the whole folder")
    expect(page.locator("#alone")).to_be_in_viewport()
    page.locator(".shot").first.scroll_into_view_if_needed()
    expect(page.locator(".shot").first).to_contain_text("This picture is missing")
    expect(page.locator("#map-hint")).to_contain_text("missing")
    expect(page.locator("#map")).to_be_hidden()
    page.goto("about:blank")
    page.complaints[:] = [complaint for complaint in page.complaints if "ERR_FILE_NOT_FOUND" not in complaint]


def test_a_menu_game_has_its_screens_in_the_maps_place(visit):
    page = visit("#overview")
    assert page.locator("#maps").count() == 0
    shop = page.locator(".place", has=page.get_by_role("heading", name="shop"))
    expect(shop.locator(".by")).to_have_text("Press B")
    expect(page.locator(".never")).to_contain_text("vault")
    shop.scroll_into_view_if_needed()
    page.wait_for_function("img => img.naturalWidth > 0", arg=shop.locator("img").element_handle())
    shop.get_by_role("link", name="No gold").click()
    page.locator(".finding.target").get_by_text("Show the way to “shop”").click()
    expect(shop).to_be_in_viewport(ratio=0.99)
    shop.locator("img").click()
    expect(page.locator("#filmstrip .current")).to_have_text("21.0 s")


def test_the_keyboard_goes_on_from_where_a_link_led(visit):
    page = visit()
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#overview h2")).to_be_focused()
    for _ in range(20):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.hash?.startsWith('#finding-')"):
            break
    page.keyboard.press("Enter")
    summary = page.locator(".finding.target > summary")
    expect(summary).to_be_focused()
    expect(summary).to_have_css("outline-style", "solid")
    page.keyboard.press("Enter")
    expect(page.locator(".finding.target .body")).to_be_hidden()


def test_a_clip_opens_as_a_clip(mapped, reports):
    link = mapped.locator("a:has(.clip)").first
    assert link.get_attribute("href") == link.locator("img").get_attribute("src")
    assert Image.open(reports / "keep" / link.get_attribute("href")).format == "GIF"


def test_the_plots_let_the_page_scroll(mapped):
    is_phone = mapped.viewport_size["width"] == PHONE
    session, address = mapped.context.new_cdp_session(mapped), mapped.url
    for plot in (mapped.locator("#map"), mapped.locator("#frames")):
        plot.evaluate("plot => plot.scrollIntoView({block: 'center'})")
        box, before = plot.locator(".nsewdrag").bounding_box(), mapped.evaluate("scrollY")
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        if is_phone:
            for kind, down in [("touchStart", 0), ("touchMove", 40), ("touchMove", 80), ("touchMove", 120)]:
                session.send(
                    "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y + down}]}
                )
            session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        else:
            mapped.mouse.move(x, y)
            mapped.mouse.wheel(0, -120)
        mapped.wait_for_function("before => scrollY < before - 50", arg=before)
        assert mapped.url == address


def test_a_tap_on_a_mark_leads_to_its_finding_and_presses_nothing_else(mapped):
    is_phone = mapped.viewport_size["width"] == PHONE
    mapped.locator("#whole").click()
    mapped.evaluate("""() => {
      window.pressed = [];
      addEventListener('click', ({target}) => target.closest('#map') || pressed.push(target.tagName), true);
    }""")
    links = mapped.evaluate("byId('map').data.at(-2).customdata")
    marks = mapped.locator("#map .scatterlayer .trace:has(.point)").last.locator(".point")
    assert marks.count() == len(links) > 1
    for mark, link in zip(marks.all(), links, strict=True):
        mapped.locator("#map").evaluate("plot => plot.scrollIntoView({block: 'center'})")
        mapped.wait_for_timeout(350)  # Or Plotly takes this and the last for a double click.
        box = mark.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        if is_phone:
            mapped.touchscreen.tap(x + 10, y)  # A finger is not exact.
        else:
            mapped.mouse.click(x, y)
        expect(mapped.locator(f"{link} > summary")).to_be_focused()
    assert mapped.evaluate("pressed") == []


def test_a_wide_table_names_each_figure_on_a_phone(mapped):
    share = mapped.get_by_label("Ground covered").locator("td").nth(4)
    name = share.evaluate("cell => getComputedStyle(cell, '::before').content")
    assert name == ('"Share"' if mapped.viewport_size["width"] == PHONE else "none")
    expect_to_fit(mapped)


def test_the_map_moves_by_keyboard_and_a_link_brings_its_place_into_view(mapped):
    is_in_view = """() => {
      const trace = byId('map').data.find(trace => [trace.marker?.size].flat().includes(26));
      const holds = (axis) => {
        const [from, to] = byId('map').layout[`${axis}axis`].range;
        const at = trace[axis][trace.marker.size.indexOf(26)];
        return (at - from) * (at - to) < 0;
      };
      return Boolean(trace) && holds('x') && holds('y');
    }"""
    link = card_of(mapped, "Trapped").get_by_text("Show on the map")
    link.click()
    mapped.wait_for_function(is_in_view)
    for key in "+++++-":
        mapped.locator("#map").press(key)
    mapped.wait_for_function("Math.abs(rangesOfMap()[0].reduce((from, to) => to - from)) < 15")
    assert mapped.evaluate(is_in_view)
    for key in [*["ArrowRight"] * 4, "+"]:
        mapped.locator("#map").press(key)
    mapped.wait_for_function(f"!({is_in_view})()")
    link.click()
    mapped.wait_for_function(is_in_view)
    expect(mapped.locator("#map")).to_be_in_viewport(ratio=0.99)
