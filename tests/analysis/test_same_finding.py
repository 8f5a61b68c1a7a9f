"""A finding stays the same one when its code moves, and stays new while its build does."""

import itertools
import random

import msgspec
import pytest
from msgspec.structs import replace

from playgoblin import analyze, read_run
from playgoblin.protocol.build import write_build
from playgoblin.protocol.code import Code, OutlinedFunction, OutlinedStatement
from playgoblin.protocol.excerpts import Excerpt, write_excerpts
from playgoblin.protocol.project import Connection, Project, write_project
from playgoblin.protocol.traces import Trace, write_traces
from tests.helpers import event, found, write_run


def thrown(file="res://a.gd", function="use", line=9, message="No item in 'Node ({})'", callers=(), t=1):
    stack = [f"{function} ({file}:{line})", *callers]
    place = {"file": file, "line": line, "function": function, "stack": stack}
    return event(t, "error", message.format(file.rpartition("/")[2]), kind="exception", **place)


@pytest.fixture
def night(run):
    """Each function is a script, a name, a line and the hash of its one statement."""

    def play(events, functions=(), previous=None, **start):
        folder = run(events, **start)
        outline = tuple(
            OutlinedFunction(file, name, (OutlinedStatement(line, key, 0, -1),))
            for file, name, line, key in functions
        )
        if outline:
            (folder / "code.json").write_bytes(msgspec.json.encode(Code(1, outline, (), repr(functions))))
        return analyze([read_run(folder)], previous=previous)

    return play


def ids(analysis):
    return [(finding.id, finding.status) for finding in analysis.findings + analysis.absent]


@pytest.mark.parametrize("is_stored", [False, True])
@pytest.mark.parametrize(
    "place", [("res://a.gd", "consume", 9), ("res://bag.gd", "use", 9), ("res://items/a.gd", "use", 9)]
)
def test_a_renamed_function_or_moved_file_keeps_its_id(night, place, is_stored):
    first = night([thrown()], [("res://a.gd", "use", 9, "k")])
    if is_stored:  # As an earlier release wrote it.
        first.findings[0] = replace(first.findings[0], site=None)
    second = night([thrown(*place)], [(*place, "k")], first)
    is_told = is_stored and place[0] == "res://bag.gd"  # Nothing is left to know it by.
    assert (ids(second) == [(first.findings[0].id, "known")]) != is_told


def test_it_keeps_it_through_one_move_after_another(night):
    analysis = first = night([thrown()], [("res://a.gd", "use", 9, "k")])
    for place in (("res://b.gd", "take", 40), ("res://c.gd", "eat", 3), ("res://a.gd", "use", 12)):
        analysis = night([thrown(*place)], [(*place, "k")], analysis)
        assert ids(analysis) == [(first.findings[0].id, "known")]


@pytest.mark.parametrize(
    ("before", "now"),
    [
        ([], [("res://a.gd", "use", 9, "k"), ("res://a.gd", "drop", 20, "k")]),
        ([("res://a.gd", "drop", 20, "k")], [("res://a.gd", "drop", 20, "k")]),
        ([], [("res://a.gd", "drop", 20, "other")]),
    ],
    ids=["a copy", "an old twin", "another statement"],
)
def test_the_same_words_from_other_code_are_a_new_finding(night, before, now):
    first = night([thrown()], [("res://a.gd", "use", 9, "k"), *before])
    second = night([thrown(function="drop", line=20)], now, first)
    assert [status for _, status in ids(second)] == ["new", "not_seen"]


def test_without_an_outline_the_lines_around_it_tell(run):
    def night(function, line, failing, previous=None):
        folder = run([thrown("game.js", function, line, "x is null")], engine="web")
        write_excerpts(
            folder, {f"game.js:{line}": Excerpt(line, line - 1, (f"function {function}() {{", failing))}
        )
        return analyze([read_run(folder)], previous=previous)

    first = night("use", 9, "bag.items[3].use()")
    assert ids(night("consume", 70, "bag.items[3].use()", first)) == [(first.findings[0].id, "known")]
    assert ids(night("draw", 70, "hud.bar.paint(now)", first))[0][1] == "new"


def test_an_error_that_was_placed_in_a_wrapper_keeps_its_id(run):
    callers = ("buy (res://a.gd:9)", "sell (res://a.gd:20)")
    errors = [thrown("res://log.gd", "tell", 4, "Oh", [frame]) for frame in callers]
    first = analyze([read_run(run(errors[1:]))])
    first.findings[0] = replace(first.findings[0], site=None)
    write_traces(folder := run(errors), {2: Trace(wrappers=1), 3: Trace(wrappers=1)})
    findings = {
        finding.site.function: finding for finding in analyze([read_run(folder)], previous=first).findings
    }
    assert findings["sell"].id == first.findings[0].id
    assert findings["sell"].status == "known"
    assert findings["buy"].status == "new"


@pytest.mark.parametrize(("commit", "next_commit"), [("", ""), ("abc-dirty", "abc-dirty"), ("abc", "def")])
def test_new_means_first_seen_on_this_build(run, commit, next_commit):
    def night(events, files, previous=None, commit=commit):
        write_build(folder := run(events, commit=commit), files)
        return analyze([read_run(folder)], previous=previous)

    analysis = night([], "clean", commit="first" if commit else "")
    for events in ([thrown()], [thrown()], [], [thrown()]):
        analysis = night(events, "broken", analysis)
        assert [finding.status for finding in analysis.findings] == ["new"] * len(events)
    assert ids(night([thrown()], "later", analysis, next_commit))[0][1] == "known"


def test_an_effect_that_any_run_meets_without_its_cause_stands_alone(run):
    cause, effect = thrown(message="Lost"), thrown(function="draw", line=30, message="Null", t=5)
    both, alone = run([cause, effect]), run([effect])
    write_traces(
        both, {2: Trace(spoils=["res://a.gd:9"]), 3: Trace(spoils=["res://a.gd:30"], kept=[["res://a.gd:9"]])}
    )
    assert [finding.title for finding in found("exception", both)] == ["Lost"]
    assert len(found("exception", both, alone)) == 2


def test_each_tree_of_effects_is_one_finding_and_no_error_is_lost(run):
    rng = random.Random(3)
    for _ in range(20):
        parents = [rng.choice([None, *range(number)]) for number in range(8)]
        folder = run([thrown(line=number, message=chr(65 + number)) for number in range(8)])
        traces = (Trace(spoils=[str(n)], kept=[[str(parent)]]) for n, parent in enumerate(parents))
        write_traces(folder, dict(zip(itertools.count(2), traces)))
        findings = found("exception", folder)
        assert {finding.title for finding in findings} == {
            chr(65 + n) for n, parent in enumerate(parents) if parent is None
        }
        assert sum(finding.occurrences for finding in findings) == 8


@pytest.mark.parametrize(("doubt", "rows"), [("It may be left over.", 2), ("", 3)])
def test_copies_of_a_connection_are_one_finding(run, doubt, rows):
    wires = [
        *(Connection(f"res://level{n}.tscn", ".", "ready", "res://level.gd", "_on_go") for n in range(30)),
        Connection("res://menu.tscn", ".", "ready", "res://menu.gd", "_on_go"),
        Connection("res://menu.tscn", ".", "ready", "res://menu.gd", "_on_stop"),
    ]
    folder = run(
        [event(1, "broken_reference", w.method, kind="signal", file=w.scene, doubt=doubt) for w in wires]
    )
    write_project(folder, Project(connections=wires))
    assert len(found("broken_reference", folder)) == rows


GLUE = "/root/godot/modules/mono/glue/GodotSharp/GodotSharp/Core"


def from_c_sharp(message, *more):
    stack = [f"void Godot.GD.PushError(string) ({GLUE}/GD.cs:366)", *more]
    place = {"file": f"{GLUE}/GD.cs", "line": 366, "function": "void Godot.GD.PushError(string)"}
    return event(1, "error", message, kind="error", stack=stack, **place)


def c_sharp_exception(folder, method="Player.Hit(Int32 amount)", end="\n"):
    lines = [
        "System.ArgumentOutOfRangeException: Index was out of range. (Parameter 'index')",
        "   at System.Collections.Generic.List`1.get_Item(Int32 index)",
        f"   at Game.{method} in {folder}Player.cs:line 42",
        f"   at Game.Player.InvokeGodotClassMethod(godot_string_name& m) in {folder}P.generated.cs:line 48",
        f"   at Godot.Bridge.CSharpInstanceBridge.Call(IntPtr handle) in {GLUE}/Bridge.cs:line 24",
    ]
    caught = f"void Godot.NativeInterop.ExceptionUtils.LogException(System.Exception) ({GLUE}/E.cs:113)"
    return from_c_sharp(end.join(lines), caught)


def test_a_c_sharp_exception_has_the_games_place_and_the_same_id_each_night(run):
    nights = (
        c_sharp_exception("/tmp/playgoblin-ab_cd/game/src/"),
        c_sharp_exception("C:\\Users\\Ann\\AppData\\Local\\Temp\\playgoblin-zyx\\game\\src\\", end="\r\n"),
    )
    (first,), (second,) = (found("exception", run([error])) for error in nights)
    assert first.id == second.id
    assert first.severity == "critical"
    assert first.detail == "At res://src/Player.cs:42, in Game.Player.Hit."
    assert first.stack == ["Game.Player.Hit (res://src/Player.cs:42)"]


@pytest.mark.parametrize(
    "method",
    ["Player.<>c__DisplayClass7_0.<Hit>b__0()", "Player.<Hit>d__12.MoveNext()", "Player.<Hit>b__8_2()"],
)
def test_a_c_sharp_lambda_is_named_by_its_method(run, method):
    (finding,) = found("exception", run([c_sharp_exception("/tmp/playgoblin-a/game/", method)]))
    assert finding.site.function == "Game.Player.Hit"


def test_what_c_sharp_logs_on_purpose_is_placed_in_the_game(run):
    said = from_c_sharp("No save", "void Menu._Ready() (/tmp/playgoblin-a/game/Menu.cs:7)")
    (finding,) = found("exception", run([said]))
    assert finding.severity == "high"
    assert finding.detail == "At res://Menu.cs:7, in Menu._Ready."


def test_a_stored_c_sharp_exception_keeps_its_id(run):
    error = c_sharp_exception("/tmp/playgoblin-a/game/")
    first = analyze([read_run(run([error], engine="read as it was logged"))])
    first.findings[0] = replace(first.findings[0], site=None)
    second = analyze([read_run(run([c_sharp_exception("/tmp/playgoblin-b/game/")]))], previous=first)
    assert ids(second) == [(first.findings[0].id, "known")]


@pytest.mark.parametrize(
    ("message", "stack", "calls", "is_confirmed"),
    [
        ("The network is offline: no socket", [], [], True),
        ("The network is offline: no socket", [], [1], True),
        ("No scores", [], [5], False),
        ("Cannot resolve blocked..invalid", [], [], False),
        ("SocketException: unreachable", ["System.Net.Sockets.Socket.Connect () (at <a>:0)"], [], False),
    ],
)
def test_the_network_excuses_only_what_follows_a_call(tmp_path, message, stack, calls, is_confirmed):
    events = [*(event(t, "call_blocked", "host") for t in calls), event(5, "error", message, stack=stack)]
    events.append(event(6, "process_exit", cause="completed", offline=True))
    (finding,) = found("exception", write_run(tmp_path / "run", events, engine="unity"))
    assert finding.confirmed == is_confirmed
