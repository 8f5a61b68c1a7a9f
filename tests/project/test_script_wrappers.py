"""Wrappers in JavaScript, on a written run."""

import pytest

from playgoblin import read_run
from playgoblin.project.script_wrappers import wrappers_in
from playgoblin.protocol.traces import write_traces
from tests.helpers import event, found

SCRIPT = """function tell(words) { console.error(`[game] ${words}`) }
function must(ok, why) { if (!ok) throw new Error(why) }
function logError(id) { console.error("There is no item " + id) }
function weigh(id) { return items[id].weight }
tell("The shop is empty"); logError("axe")
must(hero, "No hero"); weigh("cannot read weight")
"""


@pytest.mark.parametrize(
    ("message", "kind", "lines", "place"),
    [
        ("[game] The shop is empty", "error", (1, 5), 5),
        ("Error: No hero", "exception", (2, 6), 6),
        ("There is no item axe", "error", (3, 5), 3),
        ("TypeError: cannot read weight", "exception", (4, 6), 4),
    ],
)
def test_an_error_is_placed_where_its_words_are(run, tmp_path, message, kind, lines, place):
    (tmp_path / "game.js").write_text(SCRIPT)
    stack = [f"at f (/game.js:{lines[0]}:9)", f"at /game.js:{lines[1]}:1"]
    folder = run(
        [event(1, "error", message, kind=kind, file="/game.js", line=lines[0], stack=stack)], engine="web"
    )
    write_traces(folder, wrappers_in(tmp_path, read_run(folder)))
    (finding,) = found("exception", folder)
    assert finding.detail == f"At /game.js:{place}."
