"""dead_button, placeholder_text and prototype_look."""

import pytest

from playgoblin import analyze, read_run
from tests.helpers import analysis_of, event, found

ALIVE = {"wired": True, "changes": ["scene"]}
CUT = {"path": "/Ticker", "hidden": 0.5, "by": "the window"}


@pytest.mark.parametrize(
    ("clicks", "confirmed", "cause"),
    [
        ([{"wired": False}] * 2, True, "Nothing is wired"),
        ([{"wired": True, "taken_by": "/root/Fade"}] * 2, True, "taken by /root/Fade"),
        ([{"wired": True, "paused": True}] * 2, True, "paused"),
        ([ALIVE, {"wired": True, "paused": True}, {"wired": True, "paused": True}], False, "paused"),
        ([{"wired": True}] * 2, False, "cannot see"),
    ],
)
def test_a_dead_button_says_why(run, clicks, confirmed, cause):
    (finding,) = found(
        "dead_button", run([event(1, "click", "Shop", path="/Shop", **click) for click in clicks])
    )
    assert finding.confirmed == confirmed
    assert cause in finding.detail


@pytest.mark.parametrize(
    "clicks",
    [
        [{"wired": False}],
        [ALIVE, {"wired": True}, {"wired": True}],
        [{"taken_by": "/Fade"}, {"taken_by": "/Fade"}, ALIVE],
        [{"taken_by": "/Dialog", "behind_dialog": True}] * 2,
    ],
    ids=["one click", "already chosen", "transition", "dialog"],
)
def test_buttons_that_are_not_dead(run, clicks):
    assert (
        found("dead_button", run([event(1, "click", "Shop", path="/Shop", **click) for click in clicks]))
        == []
    )


@pytest.mark.parametrize(("held", "is_dead"), [(["key:Escape"], True), (["mouse:left"], False)])
def test_what_a_key_changes_does_not_bring_a_covered_button_to_life(run, held, is_dead):
    covered = {"path": "/Resume", "wired": True, "taken_by": "/Fade"}
    events = [event(t, "click", "Resume", **covered) for t in (1, 3)]
    events += [
        event(4.5, "input", frame=270, hold=held),
        event(5, "click", "Resume", changes=["pause"], **covered),
    ]
    assert [finding.confirmed for finding in found("dead_button", run(events))] == ([True] if is_dead else [])


@pytest.mark.parametrize(
    "text",
    [
        "TODO",
        "TODO: name",
        "todo: fix this",
        "[todo]",
        "Level 3 TODO",
        "Lorem ipsum dolor",
        "FIXME",
        "tbd",
        "TODO ADD TEXT",
        "New Text",
        "Your text here",
        "<placeholder>",
    ],
)
def test_filler_is_found(run, text):
    assert [finding.confirmed for finding in found("placeholder_text", run([event(1, "text", text)]))] == [
        True
    ]


@pytest.mark.parametrize(
    "text",
    [
        "todo",
        "Todo",
        "Recoger todo",
        "VENDER TODO",
        "¡Lo quiero TODO!",
        "Todo: 12",
        "Todo: el botín",
        "Método",
        "Mastodon",
        "New text message",
        "Todo list",
        "Read the text here and press A",
    ],
)
def test_real_text_is_left_alone(run, text):
    assert found("placeholder_text", run([event(1, "text", text)])) == []


def test_a_lone_todo_in_a_spanish_menu_means_all(run):
    assert (
        found("placeholder_text", run([event(1, "text", text) for text in ("JUGAR", "OPCIONES", "TODO")]))
        == []
    )


def test_a_teams_own_filler_words(run):
    assert (
        len(
            found(
                "placeholder_text",
                run([event(1, "text", "ASDF sword")]),
                checks={"placeholder_words": ["asdf"]},
            )
        )
        == 1
    )


@pytest.mark.parametrize(("drawn", "expected"), [(100, [True, True]), (4, [False])])
def test_a_grey_box_level_is_one_unconfirmed_finding(run, drawn, expected):
    events = [event(1, "prototype_look", name, reason="basic_shape", total=2, drawn=drawn) for name in "AB"]
    assert [finding.confirmed for finding in found("prototype_look", run(events))] == expected


@pytest.mark.parametrize("text", ["Todo: feed the cat", "Release date: TBD", "Type your text here", "Button"])
def test_text_that_may_be_meant_is_unconfirmed(run, text):
    assert [finding.confirmed for finding in found("placeholder_text", run([event(1, "text", text)]))] == [
        False
    ]


def test_a_menu_left_paused_after_coming_back_is_confirmed(run):
    dead = event(9, "click", "Start", path="/Start", wired=True, paused=True)
    events = [
        event(1, "click", "Start", path="/Start", **ALIVE),
        event(5, "scene_change", "res://level.tscn"),
        dead,
        dead,
    ]
    assert [finding.confirmed for finding in found("dead_button", run(events))] == [True]


@pytest.mark.parametrize(
    "text",
    [
        "Gold: <null>",
        "Speed: NaN",
        "nan/10",
        "Time: nan",
        "Hello, %s",
        "%d coins",
        "Hi {name}!",
        "<Node2D#3019>",
        "caf\ufffd",
    ],
)
def test_a_value_that_was_not_filled_in_is_confirmed(run, text):
    (finding,) = found("placeholder_text", run([event(1, "text", text, path="/Label")]))
    assert finding.confirmed


@pytest.mark.parametrize(
    "text", ["100%", "50% done", "+10%speed", "Visit nan today", "{T}: add {2}", "20%s", "A_"]
)
def test_honest_percents_and_braces_are_no_finding(run, text):
    assert found("placeholder_text", run([event(1, "text", text, path="/Label")])) == []


@pytest.mark.parametrize(("facts", "is_sure"), [({}, False), ({"like_key": "SMITH_HELLO"}, True)])
def test_what_looks_like_a_key_is_only_confirmed_in_a_game_with_such_keys(run, facts, is_sure):
    (finding,) = found("placeholder_text", run([event(1, "text", "SMITH_BYE", path="/Label", **facts)]))
    assert finding.confirmed == is_sure


def test_a_missing_glyph_is_confirmed(run):
    (finding,) = found("placeholder_text", run([event(1, "text", "Grüße", path="/Label", no_glyph="üß")]))
    assert finding.confirmed
    assert "has no ü ß" in finding.detail


def test_text_that_is_whole_at_another_time_is_not_clipped(run):
    cut = event(1, "text_cut", "Inventory", path="/Drawer", hidden=0.5, by="the window")
    assert [finding.confirmed for finding in found("clipped_text", run([cut, cut | {"t": 12}]))] == [True]
    whole = cut | {"t": 3, "data": {"path": "/Drawer", "hidden": 0}}
    assert found("clipped_text", run([cut, whole])) == []


@pytest.mark.parametrize(
    ("later", "is_confirmed"),
    [
        ([], False),
        ([event(20, "text", "Onward")], True),
        ([event(3, "input", frame=180, hold=["mouse:left"]), event(20, "text", "Onward")], False),
        ([event(3, "input", frame=180, hold=["key:A"]), event(12, "text_cut", "News", **CUT)], True),
        ([event(12, "text_cut", "News", **CUT | {"hidden": 0.2})], False),
    ],
    ids=["the run ends", "left alone", "clicked away", "still cut", "still moving"],
)
def test_cut_text_is_confirmed_only_once_it_has_had_time_to_move(run, later, is_confirmed):
    (finding,) = found("clipped_text", run([event(1, "text_cut", "News", **CUT), *later]))
    assert finding.confirmed == is_confirmed


def test_one_cover_over_many_buttons_is_one_finding_that_keeps_its_id(run):
    def clicks(*labels):
        facts = {"taken_by": "/root/Fade", "wired": True}
        twice = enumerate(label for label in labels for _ in range(2))
        return run([event(1 + t, "click", label, path=f"/root/{label}", **facts) for t, label in twice])

    first = analysis_of(clicks("Options", "Start"))
    (finding,) = first.findings
    assert "“Start”" in finding.detail
    (later,) = analyze([read_run(clicks("Credits", "Options", "Start"))], previous=first).findings
    assert later.id == finding.id
    assert later.status == "known"


@pytest.mark.parametrize(("clicked", "is_lost"), [("Back", True), ("Cancel", False), ("Defaults", False)])
def test_an_option_may_go_back_when_the_player_says_so(run, clicked, is_lost):
    def option(t, value, change):
        data = {"path": "/root/Options/Music", "value": value, "change": change}
        return {"t": t, "type": "option_value", "detail": "Music", "data": data}

    click = event(4, "click", clicked, path="/root/Options/Leave", changes=["scene"])
    events = [option(1, 1, "shown"), option(2, 0, "by_player"), click, option(6, 1, "shown")]
    assert len(found("lost_setting", run(events))) == is_lost


@pytest.mark.parametrize(("opener", "titles"), [("Options", ["Hail"]), ("Level editor", [])])
def test_a_page_that_is_built_in_code_is_known_by_its_button_and_its_captions(run, opener, titles):
    def option(t, number, caption, value, change="shown"):
        path = f"/root/Menu/@Box@{number // 10}/@HSlider@{number}"
        return event(t, "option_value", caption, path=path, value=value, change=change)

    def visit(t, number, hail, lives):
        click = event(t + 0.5, "click", opener, path=f"/root/Menu/@Button@{number}", changes=["screen"])
        return [option(t, number + 1, "Hail", hail), option(t, number + 2, "Lives", lives), click]

    changes = [option(3, 11, "Hail", 0.9, "by_player"), option(4, 12, "Lives", 0.8, "by_player")]
    findings = found("lost_setting", run([*visit(1, 10, 0.5, 0.2), *changes, *visit(9, 20, 0.5, 0.8)]))
    assert [finding.title.split("“")[1].split("”")[0] for finding in findings] == titles


@pytest.mark.parametrize(
    ("scene", "facts", "confirmed"),
    [
        ("res://village.tscn", {}, [True]),
        ("res://village.tscn", {"texts": ["Vous avez gagné"]}, [False]),
        ("res://the_end.tscn", {}, []),
    ],
)
def test_a_game_that_stops_answering_is_a_softlock_unless_it_may_have_ended(run, scene, facts, confirmed):
    folder = run([event(60, "no_answer", since=20, tries=60, **facts)], scene=scene)
    assert [finding.confirmed for finding in found("softlock", folder)] == confirmed


def test_a_cut_signal_and_the_dead_button_that_it_leaves_are_one_finding(run):
    source = "res://menu.tscn:Back"
    clicks = [event(t, "click", "Back", path="/root/Menu/Back", source=source, wired=False) for t in (2, 4)]
    facts = {"label": "back", "met_before": 1, "runs_before": 8, "fresh_runs": 1, "cause": "disconnected"}
    cut = event(5, "old_way", "function:res://menu.gd:back", **facts, source=source)
    (finding,) = analysis_of(run([*clicks, cut])).findings
    assert "“Back” does nothing" in finding.title
    assert "back no longer runs" in finding.detail
