"""What users really bring. Each gets the right result, or a message that names the cause."""

import json
import os
import random
import struct
import zlib

import pytest

from playgoblin import GoblinError, read_run
from playgoblin.protocol.lines import MAX_LINE_BYTES
from tests.helpers import RECORDINGS, add_picture, analysis_of, event, found, goblin, walk

THROW = event(
    3,
    "exception",
    "NullReferenceException",
    pos=[1, 0, 1],
    hash="aa",
    stack="Door.Open () (at Assets/Door.cs:12)",
)


def rewrite(folder, change):
    path = folder / "events.jsonl"
    path.write_bytes(change(path.read_bytes()))
    return folder


def append(folder, line):
    return rewrite(folder, lambda text: text + line + b"\n")


def test_abrupt_end_keeps_the_exception_before_it(run):
    folder = rewrite(run([THROW, *walk(3, 2, grounded=None)], "unity", end=False), lambda text: text[:-20])
    analysis = analysis_of(folder)
    assert [(f.type, f.confirmed) for f in analysis.findings] == [("exception", True), ("crash", False)]
    assert analysis.runs[0].end == "abrupt"
    assert analysis.runs[0].problems == ["skipped a line that is cut short: line 7"]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: text.replace(b"\n", b"\n\n"),
        lambda text: text.rstrip(),
    ],
    ids=["byte-order mark", "CRLF", "blank lines", "no last newline"],
)
@pytest.mark.parametrize("dialect", ["unity", "godot"])
def test_other_ways_of_saving_change_nothing(run, change, dialect):
    folder = run([*walk(0, 3), event(3, "error", "Boom")], dialect)
    before = analysis_of(folder).to_json()
    assert b"Boom" in before
    assert analysis_of(rewrite(folder, change)).to_json() == before


def test_a_summary_with_a_byte_order_mark_is_read(run):
    folder = run([], "unreal")
    (folder / "run.json").write_text('{"run_id": "x", "scene": "Map"}', encoding="utf-8-sig")
    assert read_run(folder).start.scene == "Map"


def test_utf_16_is_refused_by_name(run):
    with pytest.raises(GoblinError, match="UTF-8"):
        read_run(rewrite(run([THROW], "unity"), lambda text: text.decode().encode("utf-16")))


@pytest.mark.parametrize("separator", ["\u2028", "\u0085", "\u2029"])
def test_unicode_line_separators_stay_inside_their_message(run, separator):
    folder = run([event(1, "error", f"one{separator}two")], "unity")
    assert read_run(folder).events[1].detail == f"one{separator}two"
    assert read_run(folder).problems == []


def test_broken_text_costs_only_its_characters(run):
    folder = run([])
    append(folder, b'{"seq":3,"t":1,"type":"error","detail":"caf\xe9"}')
    append(folder, b'{"seq":4,"t":1,"type":"error","detail":"half \\ud83d","data":{"file":"\\ud83d"}}')
    append(folder, b'{"seq":5,"t":1,"type":"error","detail":"stack","data":{"file":"caf\xe9"}}')
    assert {finding.title for finding in found("exception", folder)} == {"caf\ufffd", "half ?", "stack"}


def test_decimal_commas_in_strings_are_numbers(run):
    drop = event(9, "fps_drop", pos=["1,5", 0, 2], ms="52,5", seconds="1,5", budget_ms="16,7")
    summary = event(20, "error_summary", "Boom", hash="b", kind="error", count="2", first_t="4,25")
    exception, slow = analysis_of(run([drop, summary], "unity")).findings
    assert slow.detail == "Frames took 52.5 ms for 1.5 s."
    assert slow.position == (1.5, 0, 2)
    assert exception.evidence[0].t == 4.25


def test_a_bare_decimal_comma_is_named(run):
    folder = append(run([]), b'{"seq":3,"t":1,5,"type":"stuck"}')
    assert read_run(folder).problems == ["skipped a line with a decimal comma in a number: line 3"]


@pytest.mark.parametrize(
    "pos", ["null", "[1, 2]", "[null, 0, 0]", "[NaN, 0, 0]", "[1,5,0,0,2,5]", '"x"', "[1e30,0,0]"]
)
def test_a_bad_position_costs_only_the_position(run, pos):
    folder = run(walk(0, 1, grounded=None), "unity")
    append(folder, b'{"seq":9,"t":1,"type":"pos","pos":%s}' % pos.encode())
    append(folder, b'{"seq":10,"t":1,"type":"error","detail":"Boom","pos":%s}' % pos.encode())
    assert len(read_run(folder).track) == 3
    assert "skipped a pos event with no position: event 9" in read_run(folder).problems
    assert [(f.title, f.position) for f in found("exception", folder)] == [("Boom", None)]


def test_two_numbers_are_a_position_in_a_2d_run(run):
    folder = run([event(1, "pos", pos=[3, 4], grounded=True)], space="2d")
    assert read_run(folder).track.point(0) == (3, 4, 0)


def test_a_wrong_field_costs_only_that_field(run):
    folder = run([event(1, "error", "Boom", line="twelve", file="a.gd")])
    assert found("exception", folder)[0].detail == "At a.gd:0."
    assert "error.line" in read_run(folder).problems[0]


@pytest.mark.parametrize("suffix", ["png", "jpg"])
def test_a_half_written_picture_is_skipped(run, suffix):
    folder = run(walk(0, 5))
    add_picture(folder, 1, suffix=suffix)
    torn = add_picture(folder, 2, suffix=suffix)
    torn.write_bytes(torn.read_bytes()[: torn.stat().st_size // 2])
    assert [picture.t for picture in read_run(folder).pictures] == [1]
    assert read_run(folder).problems == [f"skipped a picture that is half-written or damaged: {torn.name}"]


@pytest.mark.parametrize("side", [7000, 100_000])
def test_a_huge_picture_is_refused_from_its_header(run, side):
    folder = run([])
    path = add_picture(folder, 1)
    png = path.read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    path.write_bytes(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])
    assert "more than 36 million pixels" in read_run(folder).problems[0]


@pytest.mark.parametrize("extra", [1, 3 * MAX_LINE_BYTES])
def test_a_line_past_the_limit_is_skipped_and_the_next_is_read(run, extra):
    start = b'{"seq":3,"t":1,"type":"error","detail":"'
    folder = append(run([]), start + b"x" * (MAX_LINE_BYTES - len(start) - 2 + extra) + b'"}')
    append(folder, b'{"seq":4,"t":1,"type":"error","detail":"after"}\nnonsense')
    assert [finding.title for finding in found("exception", folder)] == ["after"]
    assert read_run(folder).problems == [
        "skipped a line longer than 1 MiB: line 3",
        "skipped a line that is not JSON: line 5",
    ]


@pytest.mark.parametrize(("depth", "kept"), [(60, True), (70, False), (200_000, False)])
def test_nesting_has_a_limit(run, depth, kept):
    folder = append(run([]), b'{"seq":3,"t":1,"type":"mine","data":' + b"[" * depth + b"]" * depth + b"}")
    result = read_run(folder)
    assert any(e.type == "mine" and e.data for e in result.events) == kept
    assert any("nested more than 64 deep" in problem for problem in result.problems) != kept


def test_time_that_steps_back_starts_another_level(run):
    stuck = event(4, "stuck", pos=[5, 0, 5])
    events = [
        *walk(0, 4, grounded=None),
        stuck,
        *walk(4, 26, grounded=None),
        *walk(0, 4, grounded=None),
        stuck,
    ]
    folder = run(events, "unreal", summary={"run_id": "r", "scene": "First"})
    for t in (29, 3):
        add_picture(folder, t)
    result = read_run(folder)
    assert result.seconds == pytest.approx(34, abs=0.01)
    assert [round(picture.t) for picture in result.pictures] == [29, 33]
    assert {(f.scene, f.confirmed) for f in found("stuck", folder)} == {
        ("First", False),
        ("level 2 after First", False),
    }


def test_time_that_steps_back_at_a_named_scene_change(run):
    folder = run([*walk(0, 30), event(0, "scene_change", "Second"), *walk(0, 5)], "unity")
    assert [visit.scene for visit in read_run(folder).visits] == ["Level1", "Second"]
    assert read_run(folder).position_at(33) == (2.5, 0, 0)


def test_a_newer_protocol_is_refused_with_advice(run):
    with pytest.raises(GoblinError, match=r"protocol 3.*upgrade PlayGoblin"):
        read_run(run([], protocol=3))


@pytest.mark.skipif(os.name != "posix", reason="Windows has no named pipes in folders, and links need rights")
def test_links_out_of_the_folder_are_not_followed(run, tmp_path):
    secret = run([event(1, "error", "secret")], "unity", summary={"run_id": "s", "scene": "secret"})
    picture = add_picture(secret, 1)
    linked_picture, linked_frames, linked_events = (
        run([event(1, "error", "own")], "unreal") for _ in range(3)
    )
    (linked_picture / "frames").mkdir()
    (linked_picture / "frames" / picture.name).symlink_to(picture)
    (linked_picture / "run.json").symlink_to(secret / "run.json")
    os.mkfifo(linked_picture / "frames" / "f00001_t1.10.png")
    (linked_frames / "frames").symlink_to(secret / "frames")
    (linked_events / "events.jsonl").unlink()
    (linked_events / "events.jsonl").symlink_to(secret / "events.jsonl")
    named = run(
        [event(1, "picture", f"../../{secret.name}/frames/{picture.name}"), event(1, "error", "own")],
        run_id="../../x",
    )
    out = tmp_path / "out"
    assert goblin("report", linked_picture, linked_frames, linked_events, named, "--out", out).returncode == 0
    assert "secret" not in (out / "findings.json").read_text()
    assert list(out.rglob("*.png")) == []
    assert {path.name for path in tmp_path.iterdir()} == {"runs", "out"}


def test_one_bad_folder_never_costs_the_others(run, tmp_path):
    run([THROW], "unity")
    rewrite(run([]), lambda text: b"")
    run([], protocol=9)
    done = goblin("report", tmp_path / "runs", tmp_path / "absent", "--out", tmp_path / "out", "--json")
    result = json.loads(done.stdout)
    assert done.returncode == 0
    assert len(result["findings"]) == 1
    assert len(result["unreadable"]) == 3
    assert "it is empty" in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")


JUNK = [None, True, -1, 1e308, 2**70, "", "1,5", "x", [], [1], [None] * 3, {}, {"a": [1]}]


@pytest.mark.parametrize("seed", range(12))
def test_damaged_recordings_never_raise(tmp_path, seed):
    rng = random.Random(seed)
    source = rng.choice(sorted(RECORDINGS.glob("*/*/events.jsonl")))
    lines = [json.loads(line) for line in source.read_bytes().splitlines()]
    by_type = {line["type"]: line for line in lines}
    lines = lines[:150] + [json.loads(json.dumps(line)) for line in [*by_type.values()] * 12]
    if seed % 2:
        del lines[0]["data"]["protocol"]
    for line in lines[1:]:
        target = (
            line["data"]
            if line.get("data") and isinstance(line["data"], dict) and rng.random() < 0.7
            else line
        )
        if rng.random() < 0.6:
            target[rng.choice(sorted(target))] = rng.choice(JUNK)
    text = bytearray("\n".join(map(json.dumps, lines)).encode())
    for _ in range(20):
        text[rng.randrange(2000, len(text))] = rng.randrange(256)
    (tmp_path / "events.jsonl").write_bytes(text)
    analysis = analysis_of(tmp_path)
    assert analysis.runs[0].problems
    assert all(finding.evidence for finding in analysis.findings)
    assert goblin("report", tmp_path, "--out", tmp_path / "out").returncode == 0


@pytest.mark.parametrize("seed", range(10))
def test_a_log_cut_anywhere_keeps_every_whole_line(run, seed):
    folder = run([event(t, "error", f"é {t}") for t in range(30)])
    text = (folder / "events.jsonl").read_bytes()
    cut = text[: random.Random(seed).randrange(text.index(b"\n") + 1, len(text) - 2)]
    whole = cut.count(b"\n") + cut.endswith(b'"}')
    assert len(read_run(rewrite(folder, lambda _: cut)).events) == whole


def test_one_stray_time_is_no_level_change(run):
    result = read_run(run([*walk(0, 30), event(0, "mine"), *walk(30, 30)]))
    assert result.seconds == 60
    assert len(result.visits) == 1


def test_a_run_start_without_an_engine_keeps_the_rest(run):
    assert read_run(run([], engine=None, purpose="replay")).start.purpose == "replay"
