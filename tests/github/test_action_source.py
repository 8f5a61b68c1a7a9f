"""`goblin setup` writes a workflow that runs as it is, wherever PlayGoblin was installed from."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest
import yaml

from playgoblin.night.action_source import COPY
from tests.cli.test_packaging import call, git_url, installed, wheel
from tests.github.test_action import build
from tests.helpers import ROOT, goblin

COMMIT = "0123456789abcdef0123456789abcdef01234567"
HOSTILE_RULES = {".gitattributes": "* text eol=crlf\n*.zip filter=lfs\n", ".gitignore": "*.zip\n*.py\nrun\n"}


def git(folder, *words):
    return call("git", "-c", "user.name=A", "-c", "user.email=a@example.com", *words, cwd=folder).strip()


def night_of(repository):
    return yaml.safe_load((repository / ".github/workflows/playgoblin.yml").read_text())["jobs"]["night"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Holds the package, as pip installed it from the clone beside it."""
    home = tmp_path_factory.mktemp("installed")
    git_url(home / "my clone")
    call(sys.executable, "-m", "pip", "install", "--no-deps", "--target", home / "site", home / "my clone")
    return home / "site"


@pytest.fixture
def game(tmp_path):
    git(tmp_path, "init", "game")
    (tmp_path / "game" / "index.html").touch()
    return tmp_path / "game"


def action_for(game, package):
    """What a new workflow uses, when goblin is run from that folder."""
    shutil.rmtree(game / ".github", ignore_errors=True)
    call(sys.executable, "-m", "playgoblin", "setup", cwd=game, env=os.environ | {"PYTHONPATH": str(package)})
    return night_of(game)["steps"][-1]["uses"]


def from_git(url, **more):
    return {"url": url, "vcs_info": {"vcs": "git", "commit_id": COMMIT}, **more}


@pytest.mark.parametrize(
    ("record", "action"),
    [
        (from_git("https://github.com/studio/goblin.git"), f"studio/goblin@{COMMIT}"),
        (from_git("ssh://git@github.com/studio/goblin"), f"studio/goblin@{COMMIT}"),
        (from_git("https://${TOKEN}@github.com/studio/goblin"), COPY),
        (from_git("https://github.com/studio/tools", subdirectory="goblin"), COPY),
        (from_git("https://notgithub.com/studio/goblin"), COPY),
        ({"url": "file:///gone/playgoblin.whl", "archive_info": {}}, COPY),
        ({"url": "file:///gone/playgoblin", "dir_info": {}}, COPY),
        ({}, COPY),
    ],
)
def test_by_what_pip_noted(site, game, record, action):
    (file,) = site.glob("playgoblin-*.dist-info/direct_url.json")
    noted = file.read_text()
    file.write_text(json.dumps(record))
    try:
        assert action_for(game, site) == action
    finally:
        file.write_text(noted)


def test_a_clone_is_named_only_if_github_has_what_is_installed(site, game):
    clone = site.parent / "my clone"
    assert action_for(game, site) == COPY, "it has no remote"
    git(clone, "remote", "add", "origin", "git@github.com:studio/goblin.git")
    assert action_for(game, site) == COPY, "nothing is pushed"
    git(clone, "update-ref", "refs/remotes/origin/trunk", "HEAD")
    assert action_for(game, site) == f"studio/goblin@{git(clone, 'rev-parse', 'HEAD')}"

    (clone / "action" / "run").write_text("exit 1")
    assert action_for(game, clone) == COPY, "a change is not committed"
    git(clone, "commit", "--all", "-m", "Change")
    git(clone, "update-ref", "refs/remotes/origin/trunk", "HEAD")
    assert action_for(game, clone) == f"studio/goblin@{git(clone, 'rev-parse', 'HEAD')}"
    assert action_for(game, site) == COPY, "the clone has moved on since the install"


def test_the_copy_passes_actionlint_and_comes_through_git_whole(site, game, tmp_path):
    for name, rules in HOSTILE_RULES.items():
        (game / name).write_text(rules)
    goblin("setup", game, "--action", "copy")
    linted = subprocess.run(["actionlint"], cwd=game, capture_output=True, text=True)
    assert linted.returncode == 0, linted.stdout
    git(game, "add", "--all")
    git(game, "commit", "-m", "Play each night")
    git(tmp_path, "clone", "game", "checkout")
    for name in ("action.yml", "action/run", "action/engine.py"):
        assert (tmp_path / "checkout" / COPY / name).read_bytes() == (ROOT / name).read_bytes()
    assert git(game, "check-attr", "filter", f"{COPY}/playgoblin.zip").endswith("unset")
    with zipfile.ZipFile(tmp_path / "checkout" / COPY / "playgoblin.zip") as archive:
        from_checkout = archive.namelist()
    shutil.rmtree(game / ".github")
    call(
        site / "bin" / "goblin",
        "setup",
        "--action",
        "copy",
        cwd=game,
        env=os.environ | {"PYTHONPATH": str(site)},
    )
    with zipfile.ZipFile(game / COPY / "playgoblin.zip") as archive:
        assert archive.namelist() == from_checkout, "an installed package gives the same copy"


def test_the_copy_is_brought_up_to_date_and_an_edited_workflow_is_kept(game):
    goblin("setup", game, "--action", "copy")
    workflow = game / ".github" / "workflows" / "playgoblin.yml"
    workflow.write_text(edited := workflow.read_text().replace("30m", "20m"))
    (game / COPY / "action" / "run").write_text("an older one")
    said = goblin("setup", game).stdout
    assert "Copied this PlayGoblin" in said
    assert "differs, and was kept" in said
    assert (game / COPY / "action" / "run").read_bytes() == (ROOT / "action" / "run").read_bytes()
    assert workflow.read_text() == edited


def test_another_action_of_that_name_is_left_alone(game):
    (game / COPY).mkdir(parents=True)
    (game / COPY / "action.yml").write_text("mine")
    assert "is no copy of PlayGoblin" in goblin("setup", game).stderr
    assert (game / COPY / "action.yml").read_text() == "mine"
    assert not (game / ".github" / "workflows").exists()


@pytest.mark.long
@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_written_workflow_plays_a_night_as_it_is(runner, github, tmp_path, source):
    game = build(tmp_path / "game", "caves", '[run]\nargs = ["--faults=filler"]')
    git(game, "init")
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    call(installed(source, tmp_path) / "goblin", "setup", cwd=game, env=env)
    shutil.rmtree(tmp_path / "venv")
    git(game, "add", "--all")
    git(game, "commit", "-m", "Play each night")
    git(tmp_path, "clone", "game", "pushed")

    def night():
        runner.new_run()
        args = "--headless\n--minutes=0.4\n--runs=1"
        return runner.job(night_of(game), [tmp_path / "pushed"] * 2, args=args)

    assert night() == 0, runner.log
    assert len(github.issues) == 1
    assert list(tmp_path.glob("python/lib/*/site-packages/playgoblin/_bundled/action.yml"))
    assert night() == 0
    assert not (runner.workspace / "project.godot").exists(), "a skipped night fetches only the Action"
