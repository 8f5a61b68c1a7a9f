"""The schema, its page, the validator and the reference writer agree with each other."""

import json
import re

import jsonschema
import pytest
from PIL import Image

from playgoblin import GoblinError, RunWriter, __version__, read_run
from playgoblin.bundled import GODOT_ADDON
from playgoblin.protocol.events import DATA_TYPES
from playgoblin.protocol.schema import json_schema
from playgoblin.protocol.validate import validate_run
from tests.helpers import RECORDINGS, ROOT, analysis_of, event, found, goblin, walk

SCHEMA = jsonschema.Draft202012Validator(json_schema())
PAGE = (ROOT / "docs" / "PROTOCOL.md").read_text(encoding="utf-8")


def test_the_published_schema_is_the_generated_one():
    assert json.loads((ROOT / "docs" / "protocol.schema.json").read_bytes()) == json.loads(
        json.dumps(json_schema())
    )


@pytest.mark.parametrize("kind", DATA_TYPES.values(), ids=DATA_TYPES)
def test_the_page_names_every_field(kind):
    row = "".join(line for line in PAGE.splitlines() if line.startswith(f"| `{kind.TYPE}` "))
    text = PAGE if kind.TYPE == "run_start" else row
    assert row
    assert [field for field in kind.__struct_fields__ if f"`{field}`" not in text] == []


def test_the_pages_example_is_a_valid_run(tmp_path):
    (tmp_path / "events.jsonl").write_text(re.search(r"```jsonl\n(.*?)```", PAGE, re.DOTALL)[1])
    assert list(validate_run(tmp_path)) == []
    assert len(found("exception", tmp_path)) == 1


def test_the_godot_writer_knows_the_same_types_and_version():
    listed = re.search(
        r"PROTOCOL_TYPES.*?\[(.*?)\]", (GODOT_ADDON / "record" / "run_log.gd").read_text(), re.DOTALL
    )[1]
    assert set(re.findall(r"\w+", listed)) == set(DATA_TYPES)
    assert all(
        f'"{__version__}"' in (GODOT_ADDON / name).read_text()
        for name in ("plugin.cfg", "record/run_start.gd")
    )


@pytest.mark.parametrize(
    "events", sorted(RECORDINGS.glob("*/*/events.jsonl")), ids=lambda path: path.parent.parent.name
)
def test_recordings_are_valid(events):
    assert list(validate_run(events.parent)) == []
    for line in {line["type"]: line for line in map(json.loads, events.read_bytes().splitlines())}.values():
        SCHEMA.validate(line)


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        (event(1, "pos", grounded=True), "pos needs pos"),
        (event(1, "pos", pos=[1, 2], grounded=True), "length 3"),
        (event(1, "pos", pos=[1, 2, 3]), "`grounded`"),
        (event(1, "error", "x", kind="fatal"), "data.kind"),
        (event(1, "mine") | {"extra": 1}, "`extra`"),
    ],
)
def test_validator_and_schema_reject_the_same_lines(run, line, fault):
    (message,) = validate_run(run([line]))
    assert message.startswith("events.jsonl:2: ")
    assert fault in message
    assert not SCHEMA.is_valid({"seq": 2} | line)


def test_validate_lists_every_fault_at_once(run):
    events = [
        *walk(0, 1),
        *walk(5, 0),
        event(2, "picture", "f00000_t2.00.png"),
        event(2, "mine", any={"json": [1]}),
    ]
    done = goblin("validate", run(events, end=False))
    assert done.returncode == 1
    assert done.stdout.splitlines() == [
        "events.jsonl:5: no pos for 4.00 s; write two a game-second",
        "events.jsonl:6: t steps back from 5.0 to 2.0",
        "events.jsonl:6: the picture 'f00000_t2.00.png' is not in frames/",
        "events.jsonl: stops without run_end or process_exit",
    ]


def test_protocol_1_is_held_to_its_own_rules(run):
    assert goblin("validate", run(walk(0, 1, grounded=None), "unity")).returncode == 0
    assert "not a string" in next(validate_run(run([event(1, "fps_drop", ms=50)], "unity")))


def test_run_writer_writes_a_valid_run_and_logs_what_escapes_it(tmp_path):
    with pytest.raises(KeyError), RunWriter(tmp_path / "sim", scene="arena", space="2d") as writer:
        for step in range(5):
            writer.position(step / 2, (step, 1))
        writer.picture(2, Image.new("RGB", (64, 36), "magenta"))
        writer.event(2, "wave", data={"enemies": [1, 2]})
        raise KeyError("boss")
    assert list(validate_run(tmp_path / "sim")) == []
    assert next(e.data for e in read_run(tmp_path / "sim").events if e.type == "wave") == {"enemies": [1, 2]}
    assert [(f.type, f.scene) for f in analysis_of(tmp_path / "sim").findings] == [
        ("exception", "arena"),
        ("missing_material", "arena"),
    ]


def test_run_writer_refuses_what_would_break_the_folder(tmp_path):
    with RunWriter(tmp_path) as writer:
        writer.position(5, (0, 0, 0))
        for wrong in (
            lambda: writer.position(4, (0, 0, 0)),
            lambda: writer.position(5, (float("nan"), 0, 0)),
            lambda: writer.position(5, (0, 0)),
            lambda: writer.event(5, "click"),
            lambda: writer.event(5, "mine", data=object()),
            lambda: RunWriter(tmp_path),
        ):
            with pytest.raises(GoblinError):
                wrong()
    assert list(validate_run(tmp_path)) == []
