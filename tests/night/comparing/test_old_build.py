import os
import shutil
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

from playgoblin.engines.cache import cache_folder
from playgoblin.engines.godot import importing, preparing
from playgoblin.engines.old_builds import kept, laying_out
from playgoblin.engines.target import GameTarget
from playgoblin.engines.targets import find_target
from playgoblin.errors import NoOldBuildError
from playgoblin.night.comparing.builds import OpenBuild
from playgoblin.night.comparing.diffing import edits_between
from playgoblin.night.comparing.old_build import keep_for_next_night, opened_old_build
from tests.helpers import GAMES, ROOT

PAGE = {"index.html": '<script src="game.js"></script>', "game.js": "gold = 1"}


class FolderTarget(GameTarget):
    HAS_ITS_OWN_FOLDER = True


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def game(tmp_path):
    """In a folder of its repository."""
    folder = write(tmp_path / "repo" / "game", PAGE)
    git(folder.parent, "init")
    commit(folder)
    return folder


def git(folder, *words):
    settings = ["-c", "user.name=A", "-c", "user.email=a@example.com", "-c", "protocol.file.allow=always"]
    done = subprocess.run(["git", *settings, *map(str, words)], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def commit(folder):
    git(folder, "add", "-A")
    git(folder, "commit", "-m", "More")
    return git(folder, "rev-parse", "HEAD")


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def texts(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*") if path.is_file()
    }


@contextmanager
def old_build(folder, ref, report=None):
    target = FolderTarget.of_program(folder / "index.html")
    with target.opened() as new, opened_old_build(target, new, ref, report, [folder / "out"]) as old:
        yield old


def old_texts(folder, ref, report=None):
    with old_build(folder, ref, report) as old:
        return texts(old.target.folder)


def night(folder, run="run-1"):
    """Gives as much of its report as is read."""
    target = FolderTarget.of_program(folder / "index.html")
    with target.opened() as new:
        keep_for_next_night(target, new, [folder / "out"]).was_played_in([Path(run)])
    return SimpleNamespace(runs=[SimpleNamespace(id=run, commit=new.commit)])


def test_a_commit_gives_its_files_and_those_that_git_ignores(game):
    old = {
        ".gitattributes": "* export-ignore\n",
        ".gitignore": "*.ogg\n",
        "a/[b].txt": "b",
        "gone.png": "gone",
    }
    commit(write(game, old))
    (game / "gone.png").unlink()
    commit(write(game, {"game.js": "gold = 2", "added/level.txt": "new"}))
    extra = {"song.ogg": "song", "gone.png.import": "settings"}
    write(game, extra | {"a/[b].txt": "c", "loose.js": "", "out/x.txt": "", "last/findings.json": "{}"})
    with old_build(game, "HEAD^") as build:
        assert texts(build.target.folder) == PAGE | old | extra
        assert not (build.target.folder / "added").exists()
        assert build.game.commit == git(game, "rev-parse", "--short=12", "HEAD^")
        assert build.game.program == str(build.target.folder / "index.html")


def test_the_repository_is_left_as_it_was(game):
    target = FolderTarget.of_program(game / "index.html")
    with target.opened() as new:
        write(game, {"game.js": "gold = 2"})
        os.utime(game / "index.html", (1, 1))
        before = {path: path.stat().st_ctime_ns for path in game.parent.rglob("*")}
        with opened_old_build(target, new, "HEAD", None, []) as old:
            assert texts(old.target.folder) == PAGE
    assert {path: path.stat().st_ctime_ns for path in game.parent.rglob("*")} == before


def test_links_lead_where_they_led_and_to_what_was_there(game):
    write(game.parent, {"shared/a.js": "old a", "one/b.js": "old b", "two/b.js": "2", "two/c.js": "c"})
    (game / "lib").symlink_to("../shared")
    (game / "skin").symlink_to("../one")
    (game / "a.js").symlink_to("../shared/a.js")
    commit(game.parent)
    write(game.parent, {"shared/a.js": "new a", "one/b.js": "new b", "two/c.js": "new c"})
    (game / "skin").unlink()
    (game / "skin").symlink_to("../two")
    (game / "more").symlink_to("../one")
    assert old_texts(game, "HEAD") == PAGE | {"lib/a.js": "old a", "a.js": "old a", "skin/b.js": "old b"}


def test_a_submodule_is_as_the_commit_had_it(game, tmp_path):
    library = write(tmp_path / "library", {"a.js": "old", "b.js": "same"})
    git(library, "init")
    commit(library)
    git(game, "submodule", "add", library, "lib")
    commit(game)
    commit(write(game / "lib", {"a.js": "new", "c.js": "added"}))
    assert old_texts(game, "HEAD") == PAGE | {"lib/a.js": "old", "lib/b.js": "same"}
    shutil.rmtree(game / "lib")
    with pytest.raises(NoOldBuildError, match="of the submodule"):
        old_texts(game, "HEAD")


def test_files_go_through_gits_filters_and_a_bare_pointer_is_refused(game):
    commit(write(game, {"hero.png": "version https://git-lfs.github.com/spec/v1\n"}))
    write(game, {"hero.png": "new hero"})
    with pytest.raises(NoOldBuildError, match="git lfs fetch"):
        old_texts(game, "HEAD")
    write(game.parent, {".git/info/attributes": "*.png filter=large\n"})
    git(game, "config", "filter.large.smudge", "echo old hero")
    assert old_texts(game, "HEAD")["hero.png"] == "old hero\n"


def test_code_that_git_ignores_comes_only_from_a_kept_copy(game):
    git(game, "rm", "--cached", "game.js")
    commit(write(game, {".gitignore": "game.js\n"}))
    report = night(game)
    write(game, {"game.js": "gold = 2"})
    with pytest.raises(NoOldBuildError, match=r"Git ignores .*game\.js"):
        old_texts(game, "HEAD")
    assert old_texts(game, None, report)["game.js"] == "gold = 1"


def test_a_clean_night_keeps_nothing_and_comes_from_git(game):
    report = night(game)
    assert not (cache_folder() / "builds").exists()
    commit(write(game, {"game.js": "gold = 2"}))
    assert old_texts(game, "last-night", report) == PAGE


def test_each_report_finds_its_own_build_without_git(tmp_path):
    game = write(tmp_path / "game", PAGE | {"node_modules/a.js": ""})
    (game / "saves").mkdir()
    first = night(game, "run-1")
    second = night(write(game, {"game.js": "gold = 2"}), "run-2")
    write(game, {"game.js": "gold = 3"})
    assert old_texts(game, None, second)["game.js"] == "gold = 2"
    with old_build(game, None, first) as old:
        assert texts(old.target.folder) == PAGE
        assert (old.target.folder / "saves").is_dir()
    assert sorted(texts(cache_folder() / "builds" / "files").values()) == [
        PAGE["index.html"],
        "gold = 1",
        "gold = 2",
    ]


def test_the_oldest_builds_go_with_their_files(tmp_path, monkeypatch):
    game = write(tmp_path / "game", PAGE)
    reports = [night(write(game, {"game.js": f"gold = {number}"}), f"run-{number}") for number in range(6)]
    assert len(texts(cache_folder() / "builds" / "files")) == 1 + kept.MAX_OF_A_GAME
    with pytest.raises(NoOldBuildError, match="no copy of it"):
        old_texts(game, None, reports[0])
    monkeypatch.setattr(kept, "MAX_BYTES", 50)
    last = night(write(game, {"game.js": "gold = 1000000"}), "run-6")
    assert len(texts(cache_folder() / "builds" / "files")) == 2
    assert old_texts(game, None, last)["game.js"] == "gold = 1000000"


def test_the_same_old_build_is_not_written_again(game):
    def stamps():
        with old_build(game, "HEAD") as old:
            return {path: path.stat().st_ctime_ns for path in old.target.folder.iterdir()}

    first = stamps()
    write(game, {"game.js": "gold = 2"})
    assert stamps() == first


def test_commands_at_once_have_a_folder_each(game):
    with ExitStack() as stack:
        builds = [stack.enter_context(old_build(game, "HEAD")) for _ in range(laying_out.MAX_FOLDERS + 1)]
        assert len({old.target.folder for old in builds}) == len(builds)
        assert all(texts(old.target.folder) == PAGE for old in builds)


@pytest.mark.parametrize(
    ("ref", "played", "words"),
    [
        ("nowhere", None, "nowhere is no commit"),
        (None, None, "no earlier night"),
        (None, "0123456789ab", "this clone lacks"),
        (None, "0123456789ab-dirty", "no copy of it"),
    ],
)
def test_it_says_why_there_is_no_old_build(game, ref, played, words):
    report = played and SimpleNamespace(runs=[SimpleNamespace(id="run", commit=played)])
    with pytest.raises(NoOldBuildError, match=words):
        old_texts(game, ref, report)


@pytest.mark.parametrize("address", ["http://localhost/", "/games/program"])
def test_an_address_or_an_unknown_program_has_no_old_build(address):
    target = GameTarget(address, Path(), address)
    with pytest.raises(NoOldBuildError, match="goblin ab"), opened_old_build(target, None, "HEAD", None, []):
        pass


def test_the_action_fetches_the_last_nights_commit_into_a_shallow_clone(game, tmp_path):
    played = git(game, "rev-parse", "HEAD")
    commit(write(game, {"game.js": "gold = 2"}))
    git(tmp_path, "clone", "--depth=1", game.parent.as_uri(), "clone")
    report = write(tmp_path / "report", {"night-commit.txt": f"{played}\n"})
    env = os.environ | {"GAME": "game", "REPORT": str(report), "BASE": "", "TOKEN": ""}
    subprocess.run(["bash", ROOT / "action" / "fetch-old-build"], cwd=tmp_path / "clone", env=env, check=True)
    assert old_texts(tmp_path / "clone" / "game", played[:12]) == PAGE


@pytest.mark.long
def test_a_godot_project_is_imported_only_where_it_differs(tmp_path, monkeypatch):
    def picture(width):
        return f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="4"/>'

    def imported(game, name):
        (path,) = game.project.glob(f".godot/imported/{name}-*.ctex")
        return path.stat().st_mtime_ns, path.read_bytes()

    folder = write(
        shutil.copytree(GAMES / "shop", tmp_path / "shop"), {"a.svg": picture(4), "b.svg": picture(4)}
    )
    git(folder, "init")
    commit(folder)
    commit(write(folder, {"a.svg": picture(8)}))
    write(folder, {"shop.gd": (folder / "shop.gd").read_text().replace("swords += 1", "swords += 2")})
    target = find_target(folder, None)
    with target.opened() as new:
        with opened_old_build(target, new, "HEAD^", None, []) as old:
            assert imported(old.game, "b.svg") == imported(new, "b.svg")
            assert imported(old.game, "a.svg")[1] == imported(new, "b.svg")[1] != imported(new, "a.svg")[1]
        monkeypatch.setattr(importing, "run_editor", lambda *_: pytest.fail("imported again"))
        with opened_old_build(target, new, "HEAD", None, []) as old:
            (edit,) = edits_between(old, OpenBuild(target, new)).listed
            assert (edit.file, edit.line, edit.function) == ("res://shop.gd", 23, "buy")
            (buy,) = (function for function in new.code.functions if function.name == "buy")
            assert edit.new_blocks == {buy.statements[0].block}
    monkeypatch.setattr(preparing, "prepare", lambda *_: pytest.fail("copied again"))
    with target.opened() as new, opened_old_build(target, new, "HEAD", None, []) as old:
        assert "swords += 1" in old.game.model.texts["res://shop.gd"]


@pytest.mark.long
def test_an_edited_project_starts_from_its_last_import(tmp_path, monkeypatch):
    def imported(edits):
        write(folder, edits)
        with find_target(folder, None).opened() as game:
            paths = sorted(game.project.glob(".godot/imported/*.ctex"))
            return [(path.stat().st_mtime_ns, path.read_bytes()) for path in paths]

    picture = '<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="4"/>'.format
    folder = shutil.copytree(GAMES / "shop", tmp_path / "shop")
    a, b = imported({"a.svg": picture(4), "b.svg": picture(4)})
    wider, same = imported({"a.svg": picture(8)})
    assert wider[1] != a[1]
    assert same == b
    with monkeypatch.context() as patch:
        patch.setattr(importing, "run_editor", lambda *_: pytest.fail("imported again"))
        assert imported({"cave.tscn": (folder / "cave.tscn").read_text() + "\n"}) == [wider, b]
    (folder / "a.svg").unlink()
    assert [content for _, content in imported({})] == [b[1]]


def test_a_browser_folder_gives_its_edits(game):
    write(game, {"game.js": "gold = 2"})
    target = find_target(game, None)
    with target.opened() as new, opened_old_build(target, new, "HEAD", None, []) as old:
        (edit,) = edits_between(old, OpenBuild(target, new)).listed
    assert (edit.line, edit.old_text, edit.new_text) == (1, "gold = 1", "gold = 2")
