"""Writes a small project, and sweeps it with a stand-in for what the engine says of its scenes."""

from playgoblin.project.godot.model import GodotProject
from playgoblin.project.godot.reach.reachability import Reachability
from playgoblin.project.godot.sweep.calls import undefined_methods
from playgoblin.project.godot.sweep.code import SweptCode
from playgoblin.project.godot.sweep.references import broken_references
from playgoblin.protocol.messages import EngineNames, Inspection, TreeNode

SETTINGS = '[application]\nrun/main_scene="res://main.tscn"\n'
MAIN = """[gd_scene format=3]
[ext_resource type="Script" path="res://main.gd" id="1"]
[node name="Main" type="Node2D"]
script = ExtResource("1")
[node name="Door" type="Node2D" parent="."]
[node name="Sword" type="Node2D" parent="."]
[node name="Moves" type="AnimationPlayer" parent="."]
"""
UNKNOWN_TO_THE_ENGINE = {"wave"}


def code_of(folder, script, encode=str.encode, **others):
    """Each further file is named with an underscore for each dot."""
    files = {"project.godot": SETTINGS, "main.tscn": MAIN, "main.gd": script}
    for name, text in (files | {name.replace("_", "."): text for name, text in others.items()}).items():
        (folder / name).write_bytes(encode(text))
    return SweptCode(Reachability(GodotProject.read(folder)))


def faults_in(code, wires=()):
    scenes = [scene for scene in code.own_files(".tscn") if scene in code.used]
    inspections = {scene: Inspection(loaded=True, nodes=_nodes(code.model, scene)) for scene in scenes}
    inspections["res://main.tscn"].wires = list(wires)
    names = EngineNames(
        [name for name in undefined_methods(code) if name in UNKNOWN_TO_THE_ENGINE], {"jump": 1}
    )
    return broken_references(code, inspections, names, [], set())


def confirmed(code, wires=()):
    return list(dict.fromkeys(name for name, fault in faults_in(code, wires) if not fault.doubt))


def _nodes(model, scene):
    return [
        TreeNode(
            path,
            scene,
            list(filter(None, [model.script_at(scene, path)])),
            animations=["idle"] if node.attribute("type") == "AnimationPlayer" else None,
        )
        for path, node in model.resource(scene).nodes.items()
    ]
