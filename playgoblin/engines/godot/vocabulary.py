"""Asks Godot for the names of its own classes, properties and keys."""

import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from playgoblin.engines.box.home import throwaway_home
from playgoblin.project.godot.files import PROJECT_FILE
from playgoblin.project.godot.rule_names import EngineVocabulary

PATIENCE_S = 60
_SCRIPT = """extends SceneTree

func _init() -> void:
    var names: Dictionary = {"parents": {}, "properties": {}, "keys": []}
    for type: String in ClassDB.get_class_list():
        names.parents[type] = ClassDB.get_parent_class(type)
        names.properties[type] = []
        for property: Dictionary in ClassDB.class_get_property_list(type, true):
            names.properties[type].append(property.name)
        for method: Dictionary in ClassDB.class_get_method_list(type, true):
            if method.name.begins_with("is_"):
                names.properties[type].append(method.name)
    for code: int in range(KEY_SPACE, 256) + range(KEY_SPECIAL + 1, KEY_SPECIAL + 256):
        names["keys"].append(OS.get_keycode_string(code))
    FileAccess.open("res://names.json", FileAccess.WRITE).store_string(JSON.stringify(names))
    quit()
"""


@cache
def vocabulary_of(godot: str) -> EngineVocabulary:
    """Runs the engine in an empty project. If that fails, the answer is empty, and refuses no name."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        project = Path(folder)
        (project / PROJECT_FILE).write_text("config_version=5\n")
        (project / "names.gd").write_text(_SCRIPT)
        command = [godot, "--headless", "--path", folder, "--script", "res://names.gd"]
        env = throwaway_home(project / "home")
        try:
            subprocess.run(
                command, env=env, stdin=subprocess.DEVNULL, capture_output=True, timeout=PATIENCE_S
            )
            return msgspec.json.decode((project / "names.json").read_bytes(), type=EngineVocabulary)
        except (OSError, subprocess.SubprocessError, msgspec.DecodeError):
            return EngineVocabulary()
