import os
import subprocess
import sys
from pathlib import Path

import pytest

from playgoblin.engines.godot.locate import find_godot
from playgoblin.engines.programs import find_program

PROGRAM, SCRIPT = b"MZ", b"#!/bin/sh\n"


@pytest.mark.parametrize("is_on_the_path", [False, True])
@pytest.mark.parametrize(
    ("files", "name", "found"),
    [
        ({"godot": PROGRAM}, "godot", "godot"),
        ({"godot.exe": PROGRAM}, "godot", "godot.exe"),
        ({"godot.exe": PROGRAM}, "godot.exe", "godot.exe"),
        ({"Godot_v4.6.3.exe": PROGRAM}, "Godot_v4.6.3", "Godot_v4.6.3.exe"),
        ({"Godot_v4.6.3": PROGRAM}, "Godot_v4.6.3", "Godot_v4.6.3"),
        ({"vite": SCRIPT, "vite.cmd": b"@echo off"}, "vite", "vite.cmd"),
        ({"vite": SCRIPT}, "vite", None),
        ({"notes.txt": b"notes"}, "notes.txt", None),
        ({}, "godot", None),
    ],
)
def test_what_a_name_stands_for_on_windows(tmp_path, monkeypatch, is_on_the_path, files, name, found):
    monkeypatch.setenv("PATHEXT", ".COM;.EXE;.BAT;.CMD;")
    monkeypatch.setenv("PATH", str(tmp_path if is_on_the_path else tmp_path / "elsewhere"))
    for file, data in files.items():
        (tmp_path / file).write_bytes(data)
        (tmp_path / file).chmod(0o755)
    given = name if is_on_the_path else str(tmp_path / name)
    assert find_program(given, windows=True) == (found and str(tmp_path / found))


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such right")
def test_elsewhere_a_program_is_a_file_that_may_be_run(tmp_path):
    (script := tmp_path / "godot").write_bytes(SCRIPT)
    assert find_program(str(script)) is None
    assert find_program(str(tmp_path)) is None
    script.chmod(0o755)
    assert find_program(str(script)) == str(script)


@pytest.mark.skipif(sys.platform != "win32", reason="it starts a Windows program")
def test_windows_starts_the_godot_that_has_no_ending(tmp_path, monkeypatch):
    (alias := tmp_path / "godot").write_bytes(Path(os.environ["COMSPEC"]).read_bytes())
    monkeypatch.setenv("GODOT", str(alias))
    assert subprocess.run([find_godot(None), "/c", "exit 7"]).returncode == 7
