"""Windows Python under Wine, on the simulated C++ game, in a path that is hard to quote."""

import html
import json
import os
import re
import signal
import subprocess
from pathlib import Path
from subprocess import DEVNULL, PIPE

import psutil
import pytest
import yaml

from playgoblin.analysis.findings.stored import read_report
from playgoblin.engines.commands import split_command
from tests.engines.writers.building import CPP, SIMULATED, UNREAL, call
from tests.helpers import ROOT
from tests.playing import is_gone, settings, wait_for

pytestmark = pytest.mark.long

AWKWARD = "Zoë's 游戏 (2)"
PIPES = {"stdin": DEVNULL, "stdout": PIPE, "stderr": PIPE, "encoding": "utf-8", "errors": "replace"}
PLAY = ("run", "build", "--headless", "--jobs", 2)


def in_wine(path):
    return "Z:" + str(path).replace("/", "\\")


@pytest.fixture(scope="module")
def python():
    # The other tests' cache is thrown away.
    env = {name: value for name, value in os.environ.items() if name != "XDG_CACHE_HOME"}
    return subprocess.check_output([ROOT / "tools" / "install-wine"], text=True, env=env).strip()


@pytest.fixture(scope="module")
def home(python, tmp_path_factory):
    (folder := tmp_path_factory.mktemp("wine") / AWKWARD).mkdir()
    for name in ("build/Engine", "build/Yard/Binaries"):
        (folder / name).mkdir(parents=True)
    options = ("-O1", "-static", "-municode", "-I", UNREAL / "Private", "-o", folder / "build" / "Yard.exe")
    call("x86_64-w64-mingw32-g++-posix", *CPP[1:], *options, SIMULATED / "unreal" / "Game.cpp", "-lws2_32")
    return folder


@pytest.fixture(scope="module")
def windows(python, home):
    def run(*words):
        done = subprocess.run([python, *map(str, words)], cwd=home, timeout=1800, **PIPES)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run


@pytest.fixture(scope="module")
def goblin(windows):
    def run(*words, code=0):
        done = windows("-m", "playgoblin", *words)
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="module")
def night(goblin, home):
    """The confirmed findings by type."""
    out = in_wine(home / "qa")
    report = json.loads(
        goblin(*PLAY, "--runs", 4, "--minutes", 1, "--proof-minutes", 60, "--out", out, "--json")
    )
    return {finding["type"]: finding for finding in report["findings"] if finding["confirmed"]}


def test_run_finds_the_faults_and_clears_up(night, python):
    assert {"dead_button", "out_of_world"} <= set(night) <= {"dead_button", "out_of_world", "trapped"}
    assert all(finding["replay"]["happened"] == 3 for finding in night.values())
    (temporary,) = Path(python).parent.glob("prefix/drive_c/users/Zoë O'Brien/Temp")
    assert list(temporary.glob("playgoblin-*")) == []


def test_the_reports_own_command_replays(night, goblin, home):
    page = html.unescape((home / "qa" / "report.html").read_text(encoding="utf-8"))
    command = re.search(rf"goblin (replay {night['dead_button']['id']} .*?) --watch", page)[1]
    assert AWKWARD in command
    assert "still there" in goblin(*split_command(command, windows=True), "--headless", code=1)


def test_verify_tells_a_mended_build(night, goblin, home):
    verify = ("verify", "qa", night["dead_button"]["id"], night["out_of_world"]["id"], "--headless", "--json")
    assert json.loads(goblin(*verify, code=1))["still_there"] == 2
    assert json.loads(goblin(*verify, "--config", in_wine(settings(home, ""))))["fixed"] == 2


def test_report_prints_its_path_and_starts_a_command(night, goblin, python, home):
    (home / "it's.py").write_text("print('All is well.')")
    summary = f"{in_wine(Path(python).with_name('python') / 'python.exe')} it's.py"
    printed = goblin("report", "qa", "--out", in_wine(home / "again"), "--summary", summary)
    assert in_wine(home / "again" / "report.html") in printed
    assert "All is well." in printed
    assert night["dead_button"]["id"] in (home / "again" / "findings.json").read_text(encoding="utf-8")


@pytest.mark.parametrize("command", ["run", "verify", "conform"])
def test_ctrl_c_ends_a_game_that_hangs(night, python, home, tmp_path, command):
    words = {
        "run": (*PLAY, "--runs", 1, "--out", "stopped"),
        "verify": ("verify", "qa", "--headless", "--jobs", 1),
        "conform": ("conform", "build", "--headless", "--out", "conformance"),
    }[command]
    config = in_wine(settings(tmp_path, "hangs", "hang_seconds = 3600"))
    (sign := home / "build" / "hanging").unlink(missing_ok=True)
    env = os.environ | {"CTRL_C_TRIAL": str(tmp_path)}
    line = [python, "-m", "playgoblin", *map(str, words), "--config", config]
    started = subprocess.Popen(line, cwd=home, env=env, **PIPES)
    wait_for(sign.exists)
    # Wine's processes have no parent here, so they are known by the variable that they inherit.
    ours = [
        process
        for process in psutil.process_iter(["environ", "name"])
        if (process.info["environ"] or {}).get("CTRL_C_TRIAL") == str(tmp_path)
    ]
    games, pythons = (
        [child for child in ours if child.info["name"] == name] for name in ("Yard.exe", "python.exe")
    )
    try:
        for process in pythons:
            process.send_signal(signal.SIGINT)  # Wine makes a Ctrl-C of it.
        _, said = started.communicate(timeout=180)
        assert started.returncode == 130, said
        assert games
        wait_for(lambda: all(map(is_gone, games + pythons)))
    finally:
        for process in (child for child in games + pythons if not is_gone(child)):
            process.kill()
    assert "Traceback" not in said
    if command == "run":
        assert [run.end for run in read_report(home / "stopped").runs] == ["interrupted"]


def test_the_action_finds_the_bash_of_git(windows, tmp_path):
    git = tmp_path / "Program Files (x86)" / "Git"
    for name in ("bin", "cmd"):
        (git / name).mkdir(parents=True)
    (git / "bin" / "bash.exe").touch()
    (git / "cmd" / "git.bat").write_text(f"@echo Z:{git}/mingw64/libexec/git-core")
    script = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"][0]["run"]
    # Wine's cmd keeps a command's output in a temporary file, and cannot under this user's name.
    variables = {"PATH": git / "cmd;%PATH%", "GITHUB_PATH": tmp_path / "path.txt", "TMP": tmp_path}
    lines = [f'set "{name}={in_wine(path)}"' for name, path in variables.items()]
    (step := tmp_path / "step.cmd").write_text("\n".join([*lines, script]), newline="\r\n")
    windows("-c", "import subprocess, sys; subprocess.run(['cmd', '/c', sys.argv[1]])", in_wine(step))
    assert (tmp_path / "path.txt").read_text().strip() == in_wine(git / "bin")


def test_the_tests_that_need_no_engine(windows):
    flags = ("-q", "-p", "no:cacheprovider", "-m", "not programs and not long")
    done = windows("-m", "pytest", *flags, in_wine(ROOT / "tests"))
    print(done.stdout)
    assert done.returncode == 0
