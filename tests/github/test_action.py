import json
import shutil
import subprocess

import pytest

from playgoblin.night.limits import parse_duration
from tests.github.nights import environment
from tests.github.runner import workflow
from tests.github.test_engine import c_sharp_project
from tests.helpers import GAMES, ROOT, goblin
from tests.night.test_timing import UNTIMED

FREE_MINUTES, FREE_STORAGE_MB = 2000, 500


def build(folder, game, settings):
    shutil.copytree(GAMES / game, folder)
    (folder / "playgoblin.toml").write_text(settings)
    return folder


def test_the_workflows_pass_actionlint(tmp_path):
    """With the Action as a local one, so that its inputs are checked too."""
    workflows = shutil.copytree(ROOT / ".github" / "workflows", tmp_path / ".github" / "workflows")
    (tmp_path / ".git").mkdir()
    shutil.copy(ROOT / "action.yml", tmp_path)
    for example in (ROOT / "action").glob("*.yml"):
        (workflows / example.name).write_text(example.read_text().replace("OWNER/playgoblin@main", "./"))
    done = subprocess.run(["actionlint", "-verbose"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert "Found 0 errors in 4 files" in done.stderr, done.stdout


def test_the_nightly_workflow_fits_the_free_plan():
    (job,) = workflow("nightly.yml").values()
    given = job["steps"][-1]["with"]
    assert "strategy" not in job
    assert 31 * job["timeout-minutes"] < FREE_MINUTES
    assert parse_duration(given["for"]) + parse_duration(given["verify-for"]) < 60 * job["timeout-minutes"]
    assert given["artifact-budget-mb"] < FREE_STORAGE_MB


@pytest.mark.long
def test_nights_of_the_nightly_workflow(runner, github, tmp_path):
    (job,) = workflow("nightly.yml").values()
    broken = build(tmp_path / "broken", "caves", '[run]\nargs = ["--faults=filler"]')
    mended = build(tmp_path / "mended", "caves", '[run]\nargs = ["--faults="]')

    def night(game, commit, event="schedule", **changes):
        runner.new_run()
        context = {"github.sha": commit, "github.event_name": event}
        return runner.job(job, [game], context, args="--headless\n--minutes=0.4\n--runs=1", **changes)

    github.may_write = False
    assert night(broken, "a1") == 2, runner.log
    assert len(runner.caches) == 1, "a night whose filing failed is still carried on"
    assert runner.used["upload-artifact"]["retention-days"] == "7"
    assert not (runner.artifacts / "playgoblin-report" / "runs").exists()

    github.may_write, runner.is_storage_full = True, True
    assert night(broken, "a1") == 0, runner.log
    assert "::warning::The result was not uploaded" in runner.log
    (issue,) = github.issues
    assert "/artifacts/" not in issue["body"]
    assert len(runner.caches) == 2

    runner.is_storage_full = False
    assert night(broken, "a1") == 0
    assert list(runner.used) == ["cache/restore"]
    assert not any(runner.workspace.iterdir())

    assert night(broken, "a1", "workflow_dispatch", **{"artifact-budget-mb": 20}) == 0, runner.log
    assert 1 <= int(runner.used["upload-artifact"]["retention-days"]) <= 3

    assert night(mended, "b2", **{"artifact-budget-mb": 1}) == 0, runner.log
    assert "upload-artifact" not in runner.used
    assert len(github.issues) == 1
    assert issue["state"] == "closed"


@pytest.mark.long
def test_the_projects_own_engine_is_installed(runner, tmp_path, monkeypatch):
    monkeypatch.delenv("GODOT")
    game = c_sharp_project(tmp_path / "game", "Godot.NET.Sdk/4.5.1", "net9.0")
    runner.new_run()
    runner.job(workflow("nightly.yml")["night"] | {"runs-on": "self-hosted"}, [game])
    assert runner.used["setup-dotnet"]["DOTNET_INSTALL_DIR"] == str(tmp_path / "tools" / "dotnet")
    assert runner.used["setup-dotnet"]["dotnet-version"] == "9.0.x"
    godot = runner.used["chickensoft-games/setup-godot"]
    assert godot["version"] == "4.5.1"
    assert godot["use-dotnet"] == "true"
    assert all("playgoblin" in godot[emptied] for emptied in ("path", "bin-path"))


@pytest.mark.long
def test_two_nights_in_shards(runner, github, tmp_path):
    jobs = workflow("nightly-shards.yml")

    def night(faults, shards):
        game = build(tmp_path / f"game-{faults}", "caves", f'[run]\nargs = ["--faults={faults}"]')
        runner.new_run()
        args = f"--headless\n--minutes=0.4\n--runs={len(shards)}\n"
        for shard in shards:
            assert runner.job(jobs["play"], [game], {"matrix.shard": shard}, args=args) == 0, runner.log
        assert runner.job(jobs["report"], [game]) == 0, runner.log

    assert jobs["play"]["strategy"]["matrix"]["shard"] == ["1/4", "2/4", "3/4", "4/4"]
    night("filler", ["1/2", "2/2"])
    (issue,) = github.issues
    assert "Lorem ipsum" in issue["title"]
    assert f"({github.home}/artifacts/1)" in issue["body"]
    assert "1 confirmed finding" in runner.summary.read_text()

    for shard in runner.artifacts.glob("*-shard-*"):
        shutil.copytree(shard / "runs", tmp_path / "together" / "runs", dirs_exist_ok=True)
        shutil.copytree(shard / "replays", tmp_path / "together" / "replays" / shard.name)
    together = json.loads(goblin("report", "together", "--json", cwd=tmp_path).stdout)
    merged = json.loads((runner.artifacts / "playgoblin-report" / "findings.json").read_bytes())
    assert merged["findings"] == together["findings"]
    assert sorted(run["seed"] for run in merged["runs"]) == [100_000, 100_001]

    night("", ["1/1"])
    assert len(github.issues) == 1
    assert issue["state"] == "closed"
    assert issue["state_reason"] == "completed"

    runner.new_run()
    runner.is_storage_full = True
    args = "--headless\n--minutes=0.05\n--runs=1"
    assert runner.job(jobs["play"], [tmp_path / "game-"], {"matrix.shard": "1/1"}, args=args) == 2
    assert runner.used["upload-artifact"]["retention-days"] == "1"


@pytest.mark.long
def test_the_pull_request_workflow(runner, github, tmp_path):
    base = build(tmp_path / "base", "gallery", UNTIMED.replace("25", "3"))
    slower = shutil.copytree(base, tmp_path / "slower")
    (slower / "faults.txt").write_text("draws everywhere")

    def push(candidate):
        runner.new_run()
        context = {"github.event.pull_request.number": 7}
        return runner.job(
            workflow("pull-request.yml")["compare"], [base, candidate], context, args="--runs=1"
        )

    assert push(base) == 0, runner.log
    assert "# Pass" in github.comments[0]["body"]
    github.may_write = False
    assert push(slower) == 1
    assert "More draw calls" in runner.summary.read_text()
    assert "The token may not comment" in runner.log

    github.may_write = True
    flags = ("--repo", "studio/game", "--pull", 7, "--key", "playgoblin")
    goblin("comment", runner.artifacts / "playgoblin-compare", *flags, env=environment(github))
    (comment,) = github.comments
    assert "# Fail" in comment["body"]
