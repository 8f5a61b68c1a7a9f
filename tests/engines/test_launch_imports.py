"""A test's launch waits for Python's imports, so the slow ones stay out of its way."""

import subprocess
import sys

SLOW = ("numpy", "scipy", "shapely", "PIL", "jinja2", "typer", "psutil", "tree_sitter", "ctypes")
SLOW_OF_OURS = ("playgoblin.analysis.checks", "playgoblin.engines.godot.preparing")
SCRIPT = """
import sys, playgoblin, playgoblin.driving.game, playgoblin.engines.godot.target
playgoblin.launch
print(*sys.modules)
"""


def test_launching_a_kept_copy_imports_no_slow_library():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=True)
    assert set(done.stdout.split()) & {*SLOW, *SLOW_OF_OURS} == set()
