"""What the Action needs of a runner, and what it changes there."""

import os
import subprocess

import pytest

from tests.github.runner import workflow
from tests.helpers import ROOT

LIFTED = "sysctl -w kernel.apparmor_restrict_unprivileged_userns=0"


def start_goblin(runner, tmp_path, machine, context=None):
    """Runs the Action up to goblin itself, which finds no game."""
    (empty := tmp_path / "empty").mkdir()
    runner.new_run()
    assert runner.job(workflow("nightly.yml")["night"] | {"runs-on": machine}, [empty], context) == 2
    assert "is not a game" in runner.log


@pytest.fixture
def ready(runner):
    """A runner that takes the package from this checkout, with no wait for pip."""
    (packages,) = runner.home.glob("python/lib/*/site-packages")
    (packages / "playgoblin.pth").write_text(str(ROOT))
    runner.has_installed = True
    return runner


@pytest.mark.parametrize(("machine", "is_lifted"), [("ubuntu-latest", True), ("self-hosted", False)])
def test_python_starts_and_only_a_hosted_runner_has_its_kernel_changed(ready, tmp_path, machine, is_lifted):
    start_goblin(ready, tmp_path, machine)
    changes = ready.system_changes.read_text().splitlines()
    assert (LIFTED in changes) == is_lifted
    assert "apt-get install" in changes
    assert ready.env.get("LD_LIBRARY_PATH") == os.environ.get("LD_LIBRARY_PATH"), "later steps keep theirs"


def test_a_runner_without_sudo_goes_on_and_says_what_it_lacks(ready, tmp_path, monkeypatch):
    monkeypatch.setenv("SUDO_WANTS_PASSWORD", "yes")
    start_goblin(ready, tmp_path, "ubuntu-latest")
    assert ready.system_changes.read_text() == ""
    assert "Install on this runner: xvfb" in ready.log
    assert "::warning::The system may not keep the game off the network" in ready.log


def test_in_a_container_git_trusts_the_workspace(ready, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(settings := tmp_path / "gitconfig"))
    start_goblin(ready, tmp_path, "ubuntu-latest", {"job.container.id": "1f"})
    assert f"directory = {ready.workspace}" in settings.read_text()


def test_a_runner_with_no_python_at_all_says_so(tmp_path):
    script = ["/bin/bash", ROOT / "action" / "runners-python"]
    done = subprocess.run(script, env={"PATH": str(tmp_path)}, capture_output=True, text=True)
    assert done.returncode == 2
    assert "Install Python 3.11 or newer" in done.stderr


@pytest.mark.long
def test_the_runners_own_python_serves_where_setup_python_fails(runner, tmp_path):
    runner.can_set_up_python = False
    start_goblin(runner, tmp_path, "self-hosted")
    assert runner.env["PLAYGOBLIN_PYTHON"].startswith(str(runner.temp))
