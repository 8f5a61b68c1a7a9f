import json
import subprocess

import pytest
import yaml

from tests.helpers import goblin

PROJECTS = {
    "Godot 4.6 .NET": {"project.godot": '[application]\nconfig/features=PackedStringArray("4.6", "C#")'},
    "browser": {"package.json": '{"scripts": {"build": "vite build"}}'},
    "Unreal": {"Hero.uproject": "{}"},
}


def repository(root, engine):
    subprocess.run(["git", "init", root], check=True, capture_output=True)
    (game := root / "Ann's game: é").mkdir()
    for name, text in PROJECTS[engine].items():
        (game / name).write_text(text)
    return game


@pytest.mark.parametrize(
    ("engine", "flags", "played", "runner", "build"),
    [
        ("Godot 4.6 .NET", [], "", "ubuntu-latest", []),
        ("browser", [], "/dist", "ubuntu-latest", ["npm install && npm run build"]),
        ("Unreal", ["--build", 'make "it"', "--built", "Out"], "/Out", "self-hosted", ['make "it"']),
    ],
)
def test_the_workflow_fits_the_engine(tmp_path, engine, flags, played, runner, build):
    game = repository(tmp_path, engine)
    done = goblin("setup", game, "--json", "--action", "studio/playgoblin@v1", *flags)
    assert json.loads(done.stdout)["engine"] == engine
    file = tmp_path / ".github" / "workflows" / "playgoblin.yml"
    job = yaml.safe_load(file.read_text(encoding="utf-8"))["jobs"]["night"]
    assert job["runs-on"] == runner
    assert [step["run"] for step in job["steps"] if "run" in step] == build
    assert job["steps"][-1]["uses"] == "studio/playgoblin@v1"
    assert job["steps"][-1]["with"]["game"] == game.name + played
    linted = subprocess.run(["actionlint", file], capture_output=True, text=True)
    assert linted.returncode == 0, linted.stdout


def test_it_keeps_what_is_there(tmp_path):
    game = repository(tmp_path, "browser")
    (ignored := tmp_path / ".gitignore").write_bytes(b"dist/\r\nplaygoblin-demo/")
    assert "Wrote .github/workflows/playgoblin.yml and .gitignore" in goblin("setup", cwd=game).stdout
    assert "in place already" in goblin("setup", cwd=game).stdout
    lines = ["dist/", "playgoblin-demo/", "playgoblin-report/", "playgoblin-compare/", "PlayGoblinRuns/", ""]
    assert ignored.read_bytes() == "\r\n".join(lines).encode()
    (workflow := tmp_path / ".github" / "workflows" / "playgoblin.yml").write_text("mine")
    assert goblin("setup", cwd=game).returncode == 2
    assert workflow.read_text() == "mine"


def test_a_game_that_must_be_built_is_refused_without_the_command(tmp_path):
    assert "give --build and --built" in goblin("setup", repository(tmp_path, "Unreal")).stderr
    assert not (tmp_path / ".github").exists()
