"""Reading and scrubbing a game's variables."""

import json
import math

import msgspec
import pytest

from playgoblin import read_run
from playgoblin.analysis.derived.variable_changes import changes_before
from playgoblin.analysis.derived.variable_ranges import VariableRanges
from playgoblin.engines.box.relay import Relay
from playgoblin.protocol.events import Variables
from playgoblin.protocol.secrets import HIDDEN, Scrubber
from playgoblin.protocol.variable_decoding import decode_with_shared_values
from playgoblin.protocol.variable_labels import Labels
from playgoblin.report.variable_series import series_of
from tests.helpers import event, write_run

TOKEN = "ghp_" + "a1B2" * 9


def changed(t, values=None, **data):
    return event(t, "variables_changed", frame=round(t * 60), set=values or {}, **data)


def relayed(tmp_path, raw):
    (tmp_path / "kept").mkdir()
    Relay(raw, tmp_path / "kept", Scrubber()).finish()
    return (tmp_path / "kept" / "events.jsonl").read_text()


@pytest.mark.parametrize(
    ("holder", "path", "value"),
    [
        ("Net", "password", "hunter2"),
        ("Net", "apiKey", "two words"),
        ("Net", "credentials.user", "bob"),
        ("Net", 'headers["Authorization"]', "abc"),
        ("Net", "passwords[0]", "abc"),
        ("Net", "token", "abcdefghij"),
        ("Net", "key", "a1b2c3d4e5"),
        ("Net", "note", TOKEN),
        ("Secrets#2", "steam", "abc"),
        ("password", "", "abc"),
        ("PasswordEdit", "text", "abc"),
        ("Lock", "passcode", 48151),
        ("Lock", "passcode", 48151.0),
        ("Lock", "passcodes", 48151),
        ("Lock", "secrets[0]", 48151),
        ("Lock", "secrets", "abc"),
    ],
)
def test_a_secret_is_hidden_by_the_relay_the_reader_and_in_a_reply(tmp_path, holder, path, value):
    raw = write_run(tmp_path / "raw", [changed(1, {holder: {path: value}})])
    hidden = {holder: {path: HIDDEN}}
    assert json.loads(relayed(tmp_path, raw).splitlines()[1])["data"]["set"] == hidden
    assert read_run(raw).of(Variables)[0].data.set == hidden
    assert (
        Scrubber().variables.change(Variables(frame=1, set={holder: {path: value}}), Labels()).set == hidden
    )


@pytest.mark.parametrize(
    ("label", "path"),
    [
        ({"login[0]": "password"}, "login[1]"),
        ({"args[2]": "--api-key"}, "args[3]"),
        ({"headers[1][0]": "Authorization:"}, "headers[1][1]"),
        ({"rows[0]": "credentials"}, "rows[1].user"),
        ({"fields[0].name": "Password"}, "fields[0].value"),
        ({"key": "token"}, "value"),
    ],
)
def test_a_value_is_hidden_by_the_text_beside_it_also_when_it_changes_alone(tmp_path, label, path):
    events = [changed(1, {"Net": {path: "zq1x2y3one"} | label}), changed(2, {"Net": {path: "zq1x2y3two"}})]
    raw = write_run(tmp_path / "raw", events)
    assert "zq1" not in relayed(tmp_path, raw)
    record, ranges = read_run(raw).variables, VariableRanges()
    ranges.add(record)
    assert record.at(2)[f"Net.{path}"] == HIDDEN
    assert [change.new for change in changes_before(record, 2, 0)] == [HIDDEN]
    assert series_of(record)[f"Net.{path}"].lines[0].values == [HIDDEN, HIDDEN]
    assert ranges.listed().variables[0].values == [HIDDEN]


def test_a_value_is_shown_again_once_its_label_has_gone(tmp_path):
    events = [
        changed(t, {"Form": {"row[0]": text, "row[1]": "Ada"}}) for t, text in ((1, "pwd"), (2, "user"))
    ]
    assert read_run(write_run(tmp_path / "run", events)).variables.at(2)["Form.row[1]"] == "Ada"


def test_the_digits_of_a_known_secret_are_hidden_as_a_number(tmp_path, monkeypatch):
    monkeypatch.setenv("STEAM_TOKEN", "pin-0481516234-x100")
    raw = write_run(tmp_path / "raw", [changed(1, {"screen": {"Info[0]": 481516234, "Gold": 100}})])
    assert "481516234" not in relayed(tmp_path, raw)
    assert read_run(raw).variables.at(1) == {"screen.Info[0]": HIDDEN, "screen.Gold": 100}


def test_a_games_own_keys_and_tokens_stay_byte_for_byte(tmp_path):
    values = {"key": 1, "keys": 3, "tokens": 123456789012, "has_key": True, "password": False, "secrets": 4}
    values |= {"token": "X", "held_key": "red_key", "secrets.size()": 2000, "api_key": None, "type": "pos"}
    values |= {"found.secrets": 1500, "masterKeys": 2000, "user_tokens": 123456789}
    for number, pair in enumerate([("salt", "mushrooms"), ("secret", "boss"), ("Say the password", "No")]):
        values |= {f"lists[{number}][{index}]": text for index, text in enumerate(pair)}
    raw = write_run(tmp_path / "raw", [changed(1, {"Hero": values, "Secret": {"position.x": 1200.5}})])
    assert relayed(tmp_path, raw) == (raw / "events.jsonl").read_text()
    assert read_run(raw).of(Variables)[0].data.set["Hero"] == values


@pytest.mark.parametrize(
    ("path", "clean"),
    [
        (f"seen.{TOKEN}.size()", f'seen["{HIDDEN}"].size()'),
        ('files["/home/ada/save.dat"].slot', 'files["~/save.dat"].slot'),
        ('files["C:\\\\Users\\\\ada\\\\save.dat"]', 'files["~\\\\save.dat"]'),
        ("tokens.f3a9c1d7e5b2", f'tokens["{HIDDEN}"]'),
    ],
)
def test_a_key_is_scrubbed_wherever_its_name_stands(tmp_path, path, clean):
    def record(path):
        name = f"Net.{path}"
        return changed(1, {"Net": {path: 1}}, unset={"Net": [path]}, watched=[name], left_out={name: "deep"})

    raw = write_run(tmp_path / "raw", [record(path)])
    assert json.loads(relayed(tmp_path, raw).splitlines()[1])["data"] == record(clean)["data"]
    assert read_run(raw).variables.at(1) == {f"Net.{clean}": 1}


@pytest.mark.parametrize(
    "line",
    [
        '{"data":{"set":{"Net":{"type":"input","password":"abc"}}},"seq":2,"t":1,"type":"variables_changed"}',
        '{"seq":2,"t":1,"type":"variables_changed","data":{"set":{"Net":{"password":["abc"]}}}}',
        '{"seq":2,"t":1,"type":"variables_changed","data":{"set":{"password":"abc"}}}',
        '{"seq":2,"t":1,"type":"variables_changed","data":{"set":{"Net":{"password":"abc","x":nan}}}}',
    ],
)
def test_a_misshapen_line_leaks_nothing(line):
    assert b"abc" not in Scrubber().event(line.encode())


def test_a_list_or_dictionary_that_was_read_is_scrubbed_too():
    shown = Scrubber().variables.shown("Net.users", [{"name": "Ada", "password": "abc"}], lambda path: ())
    assert shown == ("Net.users", [{"name": "Ada", "password": HIDDEN}])


def test_variables_are_kept_apart_from_the_other_events(tmp_path):
    events = [event(1, "scene_change", "shop"), event(2, "text", "Hi"), changed(3, {"Stats": {"gold": 5}})]
    run = read_run(write_run(tmp_path / "run", events, end=False))
    assert [each.type for each in run.events] == ["run_start", "scene_change", "text"]
    assert run.last_event.type == "text"
    assert [(each.seq, each.t, each.scene) for each in run.of(Variables)] == [(4, 3, "shop")]


def test_a_check_reads_values_and_histories(tmp_path):
    events = [
        changed(1, {"Slime": {"health": 5}, "Bat": {"health": 2}}, came={"Slime": ["Enemy"]}),
        changed(2, {"Slime#2": {"health": 4}}, gone=["Bat"]),
    ]
    variables = read_run(write_run(tmp_path / "run", events)).variables
    assert variables.at(1.5) == {"Slime.health": 5, "Bat.health": 2}
    assert variables.at(2) == {"Slime.health": 5, "Slime#2.health": 4}
    assert variables.history("Slime.health") == [(1, "Slime", 5), (2, "Slime#2", 4)]
    assert variables.history("Enemy.health") == [(1, "Slime", 5)]


def test_a_wrong_part_costs_only_itself(tmp_path):
    events = [
        changed(1, {"A": {"list": [1], "kept": 1, "huge": "HUGE"}, "B": 7}, gone=3),
        event(2, "variables_changed") | {"data": "nothing"},
        changed(3, {"A": {"later": 2, "torn": "TORN"}}, gone=["Nobody"], unset={"Nobody": ["x"]}),
    ]
    path = write_run(tmp_path / "run", events) / "events.jsonl"
    path.write_text(path.read_text().replace('"HUGE"', "1e999").replace("TORN", "\\ud800"))
    run = read_run(path.parent)
    assert run.variables.at(3) == {"A.kept": 1, "A.huge": math.inf, "A.torn": "?", "A.later": 2}
    assert len(run.problems) == 3


def test_variables_are_read_as_such_without_the_first_line(tmp_path):
    path = write_run(tmp_path / "run", [changed(1, {"Net": {"password": "abc"}})]) / "events.jsonl"
    path.write_text(path.read_text().partition("\n")[2])
    assert read_run(path.parent).variables.at(1) == {"Net.password": HIDDEN}


def test_a_long_event_is_decoded_like_a_short_one():
    holders = {f"Slime#{number}": {"health": number % 3} for number in range(99)}
    change = Variables(
        frame=1,
        gone=["A"],
        came={"B": ["C"]},
        unset={"D": ["e"]},
        set=holders,
        watched=["F"],
        left_out={"G": "h"},
    )
    assert len(msgspec.to_builtins(change)) == len(Variables.__struct_fields__)
    assert decode_with_shared_values(msgspec.Raw(msgspec.json.encode(change))) == change


def test_values_are_shared_once_they_have_come_twice():
    room = {f"Crate#{number}": {"planks": 7, "maker": "this test"} for number in range(40)}
    decoded = decode_with_shared_values(msgspec.Raw(msgspec.json.encode({"frame": 0, "set": room})))
    first, second, *others = decoded.set.values()
    assert decoded.set == room
    assert first is not second
    assert all(other is second for other in others)
