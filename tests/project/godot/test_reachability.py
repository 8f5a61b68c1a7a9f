"""Code is said to be unable to run only where the project's files prove it."""

import random
import re
import struct

import pytest
import zstandard

from playgoblin.project.godot.model import GodotProject
from playgoblin.project.godot.reach.built_texts import ANYTHING, may_become
from playgoblin.project.godot.reach.reachability import Reachability, callback_like_names

SETTINGS = '[application]\nrun/main_scene="res://main.tscn"\n'
SECRET = "func secret_move():\n\tfound()\n"
LOADED = "extends Node\nfunc _ready():\n\tfound()\n"


def scene(script, more=""):
    return (
        f'[gd_scene format=3]\n[ext_resource type="Script" path="res://{script}" id="1"]\n'
        f'[node name="Root" type="Node"]\nscript = ExtResource("1")\n{more}'
    )


def on_ready(*lines):
    return "func _ready():\n" + "".join(f"\t{line}\n" for line in lines)


def packed(*texts):
    """As Godot saves a compressed resource."""
    plain = b"".join(struct.pack("<I", len(text) + 1) + text.encode() + b"\0" for text in texts)
    block = zstandard.compress(plain)
    return struct.pack("<4sIIII", b"RSCC", 2, 4096, len(plain), len(block)) + block + b"RSCC"


@pytest.fixture
def reach(tmp_path):
    def of(main, files=None, starts=()):
        usual = {"project.godot": SETTINGS, "main.tscn": scene("main.gd"), "main.gd": f"extends Node\n{main}"}
        for name, content in (usual | (files or {})).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return Reachability(GodotProject.read(tmp_path), starts)

    return of


def found_in(reachability):
    """The one statement that calls `found`."""
    statements = (statement for script in reachability.project.scripts() for statement in script.statements)
    [found] = [statement for statement in statements if statement.text == "found ( )"]
    return found


BASE = "class_name Base\nextends Node\nfunc act():\n\tfound()\n"
DERIVED = "class_name Derived\nextends Base\nfunc act():\n\tpass\n"
FAMILY = {"base.gd": BASE, "derived.gd": DERIVED}
PARTS = 'var verb = "secret"\nvar noun = "move"\n'
EXTENSION = '[libraries]\nlinux.editor.x86_64 = "a.so"\n'
HANDLER = "func _on_timeout():\n\tfound()\n"
CONNECTED = '[connection signal="timeout" from="." to="." method="_on_timeout"]\n'

CANNOT_RUN = {
    "not named": ("never_called", SECRET, {}),
    "an expression with no base": ("never_called", on_ready("Expression.new().execute([1])") + SECRET, {}),
    "an extension of the editor": ("never_called", SECRET, {"a.gdextension": EXTENSION}),
    "a Callable's argument": ("never_called", PARTS + on_ready("callback.call(verb)") + SECRET, {}),
    "an add-on that only an unknown path could lead to": (
        "never_called",
        on_ready('load(folder + ".gd")') + SECRET,
        {"addons/a/a.gd": on_ready("other.get_method_list()")},
    ),
    "a local that is named like a script's path": (
        "unused_script",
        "func _init(resource_path):\n\tresource_path.get_basename()\n",
        {"a.gd": LOADED},
    ),
    "an add-on of the editor that names its own folder": (
        "never_called",
        SECRET,
        {
            "project.godot": SETTINGS + '[editor_plugins]\nenabled=["res://addons/a/plugin.cfg"]\n',
            "addons/a/plugin.cfg": "",
            "addons/a/state.json": '"res://addons/a/"',
            "addons/a/a.gd": on_ready("other.get_method_list()"),
        },
    ),
    "named in a comment": ("never_called", "# secret_move()\n" + SECRET, {}),
    "named in an ignored folder": ("never_called", SECRET, {"old/.gdignore": "", "old/a.gd": SECRET}),
    "called by what is not called": ("never_called", "func other():\n\tsecret_move()\n" + SECRET, {}),
    "a handler whose namesake is connected": (
        "never_called",
        'const A = preload("res://a.tscn")\n' + HANDLER,
        {"a.tscn": scene("a.gd", CONNECTED), "a.gd": "extends Node\nfunc _on_timeout():\n\tpass\n"},
    ),
    "a binary file that does not name it": (
        "never_called",
        'const A = preload("res://a.res")\n' + SECRET,
        {"a.res": packed("ArrayMesh")},
    ),
    "a scene that nothing names": ("unused_script", "", {"a.tscn": scene("a.gd"), "a.gd": LOADED}),
    "an editor's script": ("editor", "", {"a.gd": "@tool\nextends EditorScript\nfunc _run():\n\tfound()\n"}),
    "behind the hint": ("editor", on_ready("if Engine.is_editor_hint() and x:", "\tfound()"), {}),
    "after the hint": ("editor", on_ready("if not Engine.is_editor_hint():", "\treturn", "found()"), {}),
    "called behind the hint": (
        "editor",
        on_ready("if Engine.is_editor_hint():", "\tsecret_move()") + SECRET,
        {},
    ),
    "warnings": ("editor", "func _get_configuration_warnings():\n\tfound()\n", {}),
    "a tool button": ("editor", '@export_tool_button("Go") var go = secret_move\n' + SECRET, {}),
    "a stub": ("overridden", on_ready("var a: Base = Derived.new()", "a.act()"), FAMILY),
    "a constant": ("switched_off", "const DEBUG = false\n" + on_ready("if DEBUG:", "\tfound()"), {}),
    "an else": ("switched_off", on_ready("if true:", "\tpass", "else:", "\tfound()"), {}),
    "after a return": ("switched_off", on_ready("return", "found()"), {}),
}

CAN_RUN = {
    "a variable that is off": ("var debug = false\n" + on_ready("if debug:", "\tfound()"), {}),
    "the hint or more": (on_ready("if Engine.is_editor_hint() or x:", "\tfound()"), {}),
    "after a return in a loop": (on_ready("for a in b:", "\treturn", "found()"), {}),
    "a callback": ("func _integrate_forces(state):\n\tfound()\n", {}),
    "a peer": ("@rpc\n" + SECRET, {}),
    "a setter": ("var hp = 0:\n\tset(value):\n\t\tfound()\n", {}),
    "a named setter": ("var hp = 0: set = secret_move\n" + SECRET, {}),
    "a default value": ("func _init(a = secret_move()):\n\tpass\n" + SECRET, {}),
    "a text": (on_ready('call_deferred("secret_move")') + SECRET, {}),
    "a sum": (on_ready('other.call("secret" + kind)') + SECRET, {}),
    "a format": (on_ready('run("%s_move" % kind)') + SECRET, {}),
    "a prefix in a variable": ('var prefix = "secret_"\n' + on_ready("other.call(prefix + a)") + SECRET, {}),
    "any name on itself": (on_ready("call(typed)") + SECRET, {}),
    "an enum's key": (
        "enum State {SECRET_MOVE}\n" + on_ready("other.call(State.keys()[0].to_lower())") + SECRET,
        {},
    ),
    "a node's name": (SECRET, {"main.tscn": scene("main.gd", '[node name="SecretMove" parent="."]\n')}),
    "a list of methods": (on_ready("other.get_method_list()") + SECRET, {}),
    "an expression with a base": (on_ready("Expression.new().execute([], self)") + SECRET, {}),
    "an expression's text": (on_ready('expression.parse("a.secret" + "_m" + "ove()")') + SECRET, {}),
    "a script made of text": (on_ready("script.source_code = typed") + SECRET, {}),
    "a sum of variables": (PARTS + on_ready("other.call(verb + noun)") + SECRET, {}),
    "a join": (PARTS + on_ready('other.call("_".join([verb, noun]))') + SECRET, {}),
    "a local that is added to": (PARTS + on_ready("var a = verb", "a += noun", "other.call(a)") + SECRET, {}),
    "parts joined elsewhere": (PARTS + on_ready("if other.has_method(a): other.call(a)") + SECRET, {}),
    "a label": (on_ready('for a in ["Secret move"]: other.call(a.to_snake_case())') + SECRET, {}),
    "a pattern's variable": (
        "const ON = false\n" + on_ready("match a:", "\tvar ON:", "\t\tif ON: found()"),
        {},
    ),
    "a connection": (HANDLER, {"main.tscn": scene("main.gd", CONNECTED)}),
    "a connection to a script that is swapped in": (
        on_ready('set_script(load("res://a.gd"))'),
        {"main.tscn": scene("main.gd", CONNECTED), "a.gd": f"extends Node\n{HANDLER}"},
    ),
    "a method track": (SECRET, {"main.tscn": scene("main.gd", 'keys = {"method": &"secret_move"}\n')}),
    "a dialogue": (SECRET, {"talk.yarn": "<<secret_move>>"}),
    "a mod in an ignored folder": (
        on_ready('go("res://mods/a.gd")') + SECRET,
        {"mods/.gdignore": "", "mods/a.gd": "Main.secret_move()"},
    ),
    "a native extension": (SECRET, {"a.gdextension": EXTENSION + 'linux.release = "a.so"\n'}),
    "C#": (SECRET, {"A.cs": 'node.Call("secret_move");'}),
    "a binary file": ('const A = preload("res://a.res")\n' + SECRET, {"a.res": packed("secret_move")}),
    "a torn binary file": ('const A = preload("res://a.res")\n' + SECRET, {"a.res": b"RSCC\2"}),
    "a part that does not parse": (SECRET + "func broken(:\n\tsecret_move()\n", {}),
    "an add-on": (
        'const A = preload("res://addons/a/a.gd")\n' + SECRET,
        {"addons/a/a.gd": on_ready("get_parent().secret_move()")},
    ),
    "an add-on in use, by an unknown path": (
        'const B = preload("res://addons/a/b.gd")\n' + on_ready('load(folder + ".gd")') + SECRET,
        {"addons/a/a.gd": on_ready("other.secret_move()"), "addons/a/b.gd": ""},
    ),
    "the data of an add-on that is guessed": (
        on_ready('load("res://%s/a.gd" % folder)') + SECRET,
        {"addons/a/a.gd": "", "addons/a/moves.json": '["secret_move"]'},
    ),
    "super": (
        on_ready("Derived.new().act()"),
        FAMILY | {"derived.gd": DERIVED.replace("pass", "super()")},
    ),
    "a base that is made too": (on_ready("Derived.new().act()", "spawn(Base)"), FAMILY),
    "a base's _notification": (
        on_ready("Derived.new()"),
        {name: text.replace("act()", "_notification(what)") for name, text in FAMILY.items()},
    ),
    "a variable that is given another scene": (
        'var kind := preload("res://main.tscn")\nfunc act():\n\tpass\n'
        + on_ready('kind = load("res://a.tscn")', "kind.instantiate().act()"),
        {"a.tscn": scene("base.gd"), "base.gd": BASE},
    ),
    "a static function": (on_ready("Base.act()"), {"base.gd": BASE.replace("func", "static func")}),
    "a built path": (on_ready('load("res://%s/a.gd" % folder)'), {"levels/a.gd": LOADED}),
    "a relative path": (on_ready('go("levels/" + file)'), {"levels/a.gd": LOADED}),
    "a listed folder": (on_ready('DirAccess.get_files_at("levels")'), {"levels/a.gd": LOADED}),
    "a path beside its own": (on_ready('go(scene_file_path.replace("1", "2"))'), {"a.gd": LOADED}),
    "a path in JSON": ("", {"a.json": '{"script": "my mods/a b.gd"}', "my mods/a b.gd": LOADED}),
    "a class in JSON": ("", {"a.json": '{"class": "Mod"}', "a.gd": f"class_name Mod\n{LOADED}"}),
    "what an importer attaches": (
        "",
        {
            "import.gd": "extends EditorScenePostImport\nfunc _post_import(scene):\n\tMod.new()\n",
            "a.gd": f"class_name Mod\n{LOADED}",
        },
    ),
}


@pytest.mark.parametrize(("obstacle", "main", "files"), CANNOT_RUN.values(), ids=CANNOT_RUN)
def test_code_that_cannot_run_has_its_reason(reach, obstacle, main, files):
    reachability = reach(main, files)
    assert reachability.obstacle(found_in(reachability)) == obstacle


@pytest.mark.parametrize(("main", "files"), CAN_RUN.values(), ids=CAN_RUN)
def test_code_that_may_run_is_not_set_apart(reach, main, files):
    reachability = reach(main, files)
    assert reachability.obstacle(found_in(reachability)) is None


def test_a_scene_in_which_a_run_starts_can_run_though_the_game_does_not_use_it(reach):
    reachability = reach("", {"a.tscn": scene("a.gd"), "a.gd": LOADED}, starts=["res://a.tscn"])
    assert reachability.obstacle(found_in(reachability)) is None
    assert not reachability.is_used("res://a.gd")


@pytest.mark.parametrize(
    ("name", "more", "obstacle"),
    [
        ("_helper", "", "never_called"),
        ("_helper", on_ready("_helper()"), None),
        ("_helper", on_ready('other.call("_" + "helper")'), None),
        ("_static_init", "", None),
        ("_draw", "", None),
    ],
)
def test_a_private_function_that_the_engine_does_not_know_needs_a_caller(reach, name, more, obstacle):
    project = reach(f"func {name}():\n\tfound()\n{more}").project
    unknown = set(callback_like_names(project)) - {"_ready", "_draw"}
    reachability = Reachability(project, unknown_methods=unknown)
    assert reachability.obstacle(found_in(reachability)) == obstacle


def test_a_guess_is_no_plain_call(reach):
    reachability = reach(on_ready("call(typed)") + SECRET)
    assert not reachability.is_called(found_in(reachability).function)


def test_only_callers_that_can_run_lead_to_a_function(reach):
    reachability = reach(on_ready("secret_move()") + "func other():\n\tsecret_move()\n" + SECRET)
    causes = reachability.causes(found_in(reachability).function)
    assert [cause.function.name for cause in causes] == ["_ready"]


def test_a_template_matches_as_a_regular_expression_would():
    rng = random.Random(1)
    for _ in range(2000):
        template = "".join(rng.choices(["a", "b", ANYTHING], k=rng.randrange(6)))
        text = "".join(rng.choices("ab", k=rng.randrange(6)))
        assert may_become(template, text) == bool(re.fullmatch(template.replace(ANYTHING, ".*"), text))
