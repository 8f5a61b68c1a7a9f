"""A line that the sweep suspects is cleared by running without an error, in any run of the night."""

import msgspec
import pytest

from playgoblin.project.godot.outline import outline
from playgoblin.project.godot.parsing.scripts import parse_script
from playgoblin.protocol.code import Code
from playgoblin.protocol.project import Project, write_project
from tests.helpers import event, found

SCRIPT = "res://hero.gd"
SOURCE = """func dress():
\tprepare()
\t$Hat.show()
\tfinish()
\tif is_cold: $Coat.show()
"""


def night(run, line, events, *, always_fails=True, build="tonight's"):
    suspect = event(
        1, "broken_reference", "Hat", kind="node", file=SCRIPT, line=line, always_fails=always_fails
    )
    folders = run([suspect]), run(events)
    write_project(folders[0], Project())
    functions = tuple(outline(parse_script(SCRIPT, SOURCE)).functions)
    for folder, sources in zip(folders, ("tonight's", build), strict=True):
        (folder / "code.json").write_bytes(msgspec.json.encode(Code(2, functions, (), sources)))
    return found("broken_reference", *folders)


def reached(*blocks):
    return event(1, "code_reached", blocks=list(blocks))


def error_at(line):
    return event(2, "error", "Node not found", file="scene/main/node.cpp", stack=[f"dress ({SCRIPT}:{line})"])


@pytest.mark.parametrize(
    ("line", "events"), [(3, [reached(0)]), (3, [reached(0), error_at(4)]), (5, [reached(0, 1)])]
)
def test_a_line_that_ran_without_an_error_is_not_broken(run, line, events):
    assert night(run, line, events) == []


@pytest.mark.parametrize(
    ("line", "events"),
    [(3, []), (3, [reached(0), error_at(3)]), (3, [reached(0), error_at(2)]), (5, [reached(0)])],
    ids=["never ran", "failed", "cut short", "only its test ran"],
)
def test_one_that_failed_or_may_not_have_run_stays_confirmed(run, line, events):
    (finding,) = night(run, line, events)
    assert finding.confirmed


def test_so_does_one_that_can_run_without_failing(run):
    (finding,) = night(run, 3, [reached(0)], always_fails=False)
    assert finding.confirmed


def test_another_builds_blocks_clear_nothing(run):
    (finding,) = night(run, 3, [reached(0)], build="another")
    assert finding.confirmed
