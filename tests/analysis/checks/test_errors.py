"""exception and engine_noise."""

import pytest

from tests.helpers import analysis_of, event, found, write_run


def error(message, line=10, file="res://a.gd", **data):
    return event(
        1, "error", message, **{"kind": "exception", "file": file, "line": line, "function": "f"} | data
    )


def test_numbers_and_addresses_do_not_split_an_error(run):
    folder = run([error("Index 3 of <Node#123> at 0x7ffe"), error("Index -12 of <Node#9> at 0x1a", count=9)])
    assert [finding.occurrences for finding in found("exception", folder)] == [10]


def test_another_place_in_the_code_is_another_finding(run):
    findings = found(
        "exception", run([error("Null"), error("Null", line=20), error("Null", file="res://b.gd")])
    )
    assert len({finding.id for finding in findings}) == 3


def test_an_id_outlives_a_moved_line(run):
    assert (
        found("exception", run([error("Null")]))[0].id
        == found("exception", run([error("Null", line=14)]))[0].id
    )


def test_noise_and_the_bots_errors_are_not_the_games(run):
    events = [
        error("3 resources still in use at exit", file="core/io/resource.cpp", kind="error"),
        error("Condition failed", file="drivers/alsa/audio.cpp", kind="error"),
        error(
            'Condition "!actions.custom_samplers.has(x)"', file="servers/shader_compiler.cpp", kind="error"
        ),
        error("No key", stack=["_get (res://a.gd:2)", "take (res://addons/playgoblin/sense/snapshot.gd:9)"]),
        error("Oops", file="res://addons/playgoblin/session.gd"),
    ]
    findings = analysis_of(run(events)).findings
    assert [(f.type, f.confirmed, f.fault) for f in findings] == [
        ("engine_noise", False, "game"),
        ("setup_error", True, "bot"),
    ]


def test_ignored_messages(run):
    folder = run([error("Steam is not running"), error("Null")])
    assert [f.title for f in found("exception", folder, ignore={"messages": ["^Steam"]})] == ["Null"]


def test_a_games_own_script_is_never_noise(run):
    events = [
        error("No lift", file="platform/lift.lua", kind="error"),
        error("Couldn't find car driver", kind="error"),
    ]
    assert len(found("exception", run(events))) == 2


def test_an_icon_that_a_fresh_import_cannot_find_is_noise_only_at_start_up(run):
    lost = error("Unrecognized UID", file="core/io/resource_uid.cpp", kind="error")
    assert [len(found("exception", run([lost | {"t": t}]))) for t in (0, 5)] == [0, 1]


@pytest.mark.parametrize(
    "echo", ['class "Notes", because of a parser error.', 'external class member "Notes".']
)
def test_a_script_that_does_not_parse_is_one_finding_whatever_follows_from_it(tmp_path, echo):
    def compiling(file, line, message):
        place = {"file": f"res://{file}", "line": line, "function": "GDScript::reload"}
        return event(0, "error", f"Parse Error: {message}", **place, kind="exception")

    def not_loaded(file):
        return event(0, "error", f'Failed to load script "res://{file}" with error "Parse error".')

    dependent = [
        compiling("main.gd", 5, f"Could not resolve {echo}"),
        compiling("main.gd", 6, 'Cannot infer the type of "bound".'),
        not_loaded("main.gd"),
    ]
    cause = [
        compiling("notes.gd", 28, "Unindent."),
        compiling("notes.gd", 30, "And."),
        not_loaded("notes.gd"),
    ]
    (finding,) = found("exception", write_run(tmp_path / "both", dependent + cause))
    assert "res://notes.gd:28" in finding.detail
    (finding,) = found("exception", write_run(tmp_path / "echo", dependent))
    assert "Notes" in finding.title


def test_a_missing_file_is_one_finding_however_much_uses_it(run):
    chain = [
        "Cannot open file 'res://.godot/imported/theme.ogg-1a.oggstr'.",
        "Failed loading resource: res://theme.ogg.",
        "res://menu.tscn:7 - Parse Error: [ext_resource] referenced non-existent resource at: res://theme.ogg.",
        "Failed loading scene: res://menu.tscn.",
    ]
    repeat, alone = event(2, "error", chain[1]), event(3, "error", "Failed loading resource: res://map.tres.")
    findings = found("exception", run([*map(error, chain), repeat, alone]))
    assert [finding.title for finding in findings] == [chain[0], alone["detail"]]


def test_an_error_during_a_load_belongs_to_the_scene_that_is_loading(run):
    stack = ["_ready (res://shop.gd:4)"]
    events = [
        event(5, "error", "Null instance", kind="exception", file="res://shop.gd", line=4, stack=stack),
        event(5.017, "scene_change", "res://shop.tscn"),
    ]
    (finding,) = found("exception", run(events))
    assert finding.scene == "res://shop.tscn"


def test_one_missing_file_is_one_finding_wherever_it_is_loaded_from(run):
    message = "Resource file not found: res://art/coin.png (expected type: unknown)"
    events = [event(t, "error", message, file=f"res://user{t}.gd", line=t) for t in (1, 2, 3)]
    (finding,) = found("exception", run(events))
    assert finding.occurrences == 3


def test_a_title_holds_no_instance_id(run):
    message = "Can't add child '@Node2D@4748' to <Map#30198989>"
    (finding,) = found("exception", run([event(1, "error", message, file="res://map.gd")]))
    assert finding.title == "Can't add child 'Node2D' to <Map>"


@pytest.mark.parametrize(("kind", "findings"), [("exception", 1), ("error", 2)])
def test_one_statement_that_throws_for_several_keys_is_one_finding(run, kind, findings):
    errors = [event(1, "error", f"No key '{key}'", kind=kind, file="res://a.gd", line=4) for key in "AB"]
    assert len(found("exception", run(errors))) == findings


@pytest.mark.parametrize(("t", "line", "findings"), [(1, 10, 1), (0.5, 10, 2), (1, 9, 2)])
def test_an_engine_error_is_part_of_the_exception_that_its_statement_then_throws(run, t, line, findings):
    missing = event(t, "error", 'Node not found: "Hero"', kind="error", file="res://a.gd", line=line)
    results = found("exception", run([missing, error("Invalid access on a null instance")]))
    assert len(results) == findings
    assert results[0].severity == "critical"


def test_a_missing_picture_and_its_imported_copy_are_one_finding(run):
    copy = f"Unable to open file: res://.godot/imported/a.png-{'b8' * 16}.ctex."
    said = [error(message, kind="error") for message in (copy, "Failed loading resource: res://art/a.png.")]
    assert [finding.title for finding in found("exception", run(said))] == [
        "Failed loading resource: res://art/a.png."
    ]
    assert len(found("exception", run(said[:1]))) == 1


def test_one_engine_error_about_several_nodes_is_one_finding(run):
    said = "Tween (bound to /root/Hand/{}): started with no Tweeners."
    errors = [error(said.format(name), kind="error", file="tween.cpp") for name in ("Card", "Button")]
    (finding,) = found("exception", run(errors))
    assert finding.occurrences == 2


def test_a_script_that_cannot_be_opened_is_one_finding_with_its_failed_load(run):
    said = ("Attempt to open script 'res://rot.gd' resulted in error", "Cannot open file 'res://rot.gd'.")
    assert len(found("exception", run([error(message, kind="error") for message in said]))) == 1
