"""The failing line in an issue, and paths that can be copied."""

import subprocess

import pytest

from playgoblin.analysis.findings.folders import History, analyze_folders
from playgoblin.config import Config
from playgoblin.github.body import Links, section, titles
from playgoblin.night.excerpting import keep_excerpts
from playgoblin.protocol.excerpts import read_excerpts
from playgoblin.protocol.reader import read_run
from tests.helpers import event

SCRIPT = 'extends Node\r\nvar token = "ghp_' + "a1" * 18 + '"\r\nfunc open():\r\n\tdoor.swing()  # ```\r\n'


def error_at(file, line=4):
    return event(1, "error", "Cannot open res://art/big_door@2x.png", kind="exception", file=file, line=line)


@pytest.fixture
def game(tmp_path):
    (game := tmp_path / "repo" / "the game").mkdir(parents=True)
    (game / "oak_door.gd").write_bytes(SCRIPT.encode("utf-8-sig"))
    author = ["-c", "user.name=A", "-c", "user.email=a@example.com"]
    for words in (["init"], ["add", "."], [*author, "commit", "-m", "x"]):
        subprocess.run(["git", *words], cwd=game.parent, check=True, capture_output=True)
    subprocess.run(["git", "remote", "add", "origin", "git@github.com:studio/game.git"], cwd=game, check=True)
    return game


def issue(game, folder, repository):
    keep_excerpts(game, [read_run(folder)])
    report = analyze_folders([folder], Config(), History.of(game / "none", None)).as_report()
    (finding,) = report.findings
    return titles(report)[finding.id], section(finding, report, Links(repository=repository))


def test_the_line_is_shown_among_its_neighbours_and_linked_to_its_commit(game, run):
    title, body = issue(game, run([error_at("res://oak_door.gd")]), "Studio/Game")
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=game, text=True).strip()
    assert "  3  func open():\n> 4      door.swing()  # ```\n````" in body
    assert f"/studio/game/blob/{commit}/the%20game/oak_door.gd#L4)" in body
    assert "ghp_" not in body
    assert "`res://oak_door.gd:4`" in body
    assert "res://art/big_door@2x.png" in title
    assert "\u200b" not in title + body


def test_another_repository_gets_only_the_link(game, run):
    _, body = issue(game, run([error_at("res://oak_door.gd")]), "studio/public-tracker")
    assert "swing" not in body
    assert "/studio/game/blob/" in body


def test_a_file_that_differs_from_its_commit_is_not_linked(game, run):
    (game / "oak_door.gd").write_text(SCRIPT + "pass")
    _, body = issue(game, run([error_at("res://oak_door.gd")]), "studio/game")
    assert "swing" in body
    assert "/blob/" not in body


@pytest.mark.parametrize("file", ["res://../outside.gd", "res://notes.txt", "res://gone.gd", "res://\0.gd"])
def test_only_the_projects_own_code_is_read(game, run, file):
    for other in (game.parent / "outside.gd", game / "notes.txt"):
        other.write_text("private")
    folder = run([error_at(file, 1)])
    keep_excerpts(game, [read_run(folder)])
    assert read_excerpts(folder) == {}
