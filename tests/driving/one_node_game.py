"""The least Godot project: one node, called Main, with a script."""

SCENE = """[gd_scene format=3]
[ext_resource type="Script" path="res://main.gd" id="1"]
[node name="Main" type="Node"]
script = ExtResource("1")
"""


def write_one_node_game(folder, script):
    folder.mkdir(exist_ok=True)
    (folder / "project.godot").write_text(
        'config_version=5\n[application]\nrun/main_scene="res://main.tscn"\n'
    )
    (folder / "main.tscn").write_text(SCENE)
    (folder / "main.gd").write_text(script)
    return folder
