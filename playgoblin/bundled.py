"""Files that ship with the package but live beside it in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).parent
ROOT = PACKAGE / "_bundled" if (PACKAGE / "_bundled").is_dir() else PACKAGE.parent

GODOT_ADDON = ROOT / "engine_writers" / "godot" / "addons" / "playgoblin"
UNITY_PACKAGE = ROOT / "engine_writers" / "unity"
UNREAL_PLUGIN = ROOT / "engine_writers" / "unreal" / "PlayGoblin"
WEB_SCRIPTS = ROOT / "engine_writers" / "web"
DEMO_GAME = ROOT / "fixtures" / "games" / "keep"
DEMO_RECORDING = ROOT / "fixtures" / "runs" / "keep"
GODOT_INSTALLER = ROOT / "tools" / "install-godot"
NIGHTLY_WORKFLOW = ROOT / "action" / "nightly.yml"
