"""The scenes and screens that a night met, and the inputs between them."""

from playgoblin.analysis.derived import overview
from playgoblin.report.never_met import NeverMet
from playgoblin.report.overview_tree import MAX_DRAWN, OverviewTree
from tests.helpers import RECORDINGS, add_picture, analysis_of, event, goblin, walk
from tests.report.menu_game import SHOP, click, in_order, press, write_menu_game


def tree_of(*folders):
    analysis = analysis_of(*folders)
    return OverviewTree.of(analysis, NeverMet.of(analysis.meetings))


def ways(tiles, origin=""):
    return [way for tile in tiles for way in [(origin, tile.by, tile.name), *ways(tile.children, tile.name)]]


def test_a_recorded_game_has_its_menus_its_level_and_their_findings():
    tree = tree_of(*(RECORDINGS / "keep").iterdir())
    assert sorted(ways(tree.roots)) == [
        ("", "The game starts", "title"),
        ("keep", "Press Escape", "Paused"),
        ("title", "Click “Options”", "Options"),
        ("title", "Click “Start”", "keep"),
    ]
    shown = {tile.name: (tile.met.thumbnail.t, len(tile.findings)) for tile in tree.tile_of.values()}
    assert shown == {"title": (0.5, 1), "Options": (5.65, 1), "keep": (12.5, 6)}


def test_a_screen_has_its_way_in_its_way_out_and_the_error_of_its_button(tmp_path):
    tree = tree_of(write_menu_game(tmp_path))
    [shop] = {tile for tile in tree.tile_of.values() if tile.place.path == SHOP}
    assert ("table", "Press B", "shop") in ways(tree.roots)
    assert [(by, tile.name) for by, tile in shop.exits] == [("Click “Leave”", "title")]
    assert [finding.title for finding in shop.findings] == ["No gold"]
    assert shop.met.buttons == ["Buy", "Leave"]
    assert shop.met.thumbnail.t == 21
    assert tree.never_reached[0].name == "vault"


def test_a_button_that_is_named_after_its_scene_is_not_on_it(run):
    events = in_order(
        *click(1, "Shop", "/root/Level/Shop"),
        event(1.1, "scene_change", SHOP),
        event(1.5, "scene_met", SHOP, is_screen=True),
    )
    assert ways(tree_of(run(events)).roots)[1:] == [("level", "Click “Shop”", "shop")]


def test_a_door_is_walked_through_and_a_timer_needs_no_input(run):
    events = in_order(
        event(0, "controls", moves={"right": "key:D"}, jump="key:Space"),
        event(1, "input", frame=60, hold=["key:D"]),
        *walk(0, 5),
        event(4.8, "input", frame=288, hold=["key:D", "key:Space"]),
        event(5.1, "scene_change", "cave"),
        event(5.2, "input", frame=312),
        event(30, "scene_change", "credits"),
    )
    assert ways(tree_of(run(events)).roots)[1:] == [
        ("level", "Walk", "cave"),
        ("cave", "No input", "credits"),
    ]


def test_no_input_is_named_where_it_was_chance(run):
    shown = event(5.2, "scene_met", SHOP, is_screen=True)
    at_once = run(in_order(*press(4.8, "key:A"), *press(5, "key:B"), shown))
    each_another = [run([*press(5, f"key:{key}"), shown]) for key in "ABC"]
    for folders in ([at_once], each_another):
        assert ways(tree_of(*folders).roots)[1:] == [("level", "One of several inputs", "shop")]


def test_a_double_click_is_one_input(run):
    twice = [*click(5, "Shop", "/root/Level/Open"), *press(5.15, "mouse:left")]
    folder = run(in_order(*twice, event(5.5, "scene_met", SHOP, is_screen=True)))
    assert ways(tree_of(folder).roots)[1:] == [("level", "Click “Shop”", "shop")]


def test_a_start_in_a_level_is_drawn_only_where_play_never_led(run):
    starts = [
        run([event(5, "note")], scene=name, started_from={"scene": name}) for name in ("two", "two", "nine")
    ]
    played = run([*press(1, "key:E"), event(1.2, "scene_change", "two")])
    assert ways(tree_of(*starts, played).roots) == [
        ("", "The game starts", "level"),
        ("level", "Press E", "two"),
        ("", "The bot was started here", "nine"),
    ]


def test_a_fade_is_no_thumbnail(run):
    folder = run([event(9, "note")])
    add_picture(folder, 1, colour=(0, 0, 0))
    add_picture(folder, 5)
    assert tree_of(folder).roots[0].met.thumbnail.t == 5


def test_a_game_that_makes_up_names_fills_neither_memory_nor_the_page(run, tmp_path):
    folder = run([event(n, "scene_change", f"room {n}") for n in range(1, 2 * overview.MAX_PLACES)])
    assert len(analysis_of(folder).overview.places) == overview.MAX_PLACES
    goblin("report", folder, "--out", tmp_path / "out")
    page = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert page.count('class="place"') == MAX_DRAWN
    assert "more of them than are drawn" in page
