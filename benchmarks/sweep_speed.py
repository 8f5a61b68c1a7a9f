"""Times the sweep of each game, and of generated projects of two sizes, to show how it grows."""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.games import imported
from playgoblin.config import Config
from playgoblin.engines.godot.sweeping import sweep
from playgoblin.engines.launch import RunPlan

ROOMS = (200, 2000)
_SCENE = """[gd_scene format=3]
[ext_resource type="Script" path="res://room{n}.gd" id="1"]
[node name="Room{n}" type="Node2D"]
script = ExtResource("1")
[node name="Clock" type="Timer" parent="."]
[connection signal="timeout" from="Clock" to="." method="leave_{n}"]
"""
_SCRIPT = """extends Node2D
func leave_{n}() -> void:
\tif Input.is_action_pressed("ui_accept") and $Clock.is_stopped() and $Gone{n}:
\t\tget_tree().change_scene_to_file("res://room{next}.tscn")
"""


def seconds_to_sweep(folder: Path) -> tuple[float, int]:
    with imported(folder) as game:
        began = time.perf_counter()
        plan = RunPlan(game, game.scratch / "run", Config(), "none")
        swept = sweep(plan, lambda: False, None)
        return time.perf_counter() - began, len(swept.project.files) if swept else 0


def generated(folder: Path, rooms: int) -> Path:
    (folder / "project.godot").write_text(
        'config_version=5\n[application]\nrun/main_scene="res://room0.tscn"\n'
    )
    for n in range(rooms):
        (folder / f"room{n}.tscn").write_text(_SCENE.format(n=n))
        (folder / f"room{n}.gd").write_text(_SCRIPT.format(n=n, next=(n + 1) % rooms))
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", type=Path)
    for game in parser.parse_args().games:
        seconds, files = seconds_to_sweep(game)
        print(f"{game}: {seconds:.1f} s for {files} files", flush=True)
    times = []
    for rooms in ROOMS:
        with TemporaryDirectory() as folder:
            times.append(seconds_to_sweep(generated(Path(folder), rooms))[0])
    print(f"{ROOMS[1]} scenes take {times[1]:.1f} s, {times[1] / times[0]:.1f} times as long as {ROOMS[0]}")


if __name__ == "__main__":
    main()
