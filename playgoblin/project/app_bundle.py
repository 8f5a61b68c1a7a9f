"""Finding the programs of macOS `.app` bundles."""

import plistlib
from pathlib import Path


def bundled_programs(given: Path) -> list[Path]:
    """`given` is a bundle's program, a bundle, or a folder that holds bundles."""
    if given.is_file():
        return [given] if given.parent.name == "MacOS" else []
    return [program for bundle in (given, *sorted(given.glob("*.app"))) if (program := _program_of(bundle))]


def _program_of(bundle: Path) -> Path | None:
    programs = sorted(path for path in bundle.glob("Contents/MacOS/[!.]*") if path.is_file())
    try:
        named = plistlib.loads((bundle / "Contents" / "Info.plist").read_bytes())["CFBundleExecutable"]
    except Exception:  # The parser has many ways to fail.
        named = ""
    return min(programs, key=lambda path: path.name != named, default=None)
