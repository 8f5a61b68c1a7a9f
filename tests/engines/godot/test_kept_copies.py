"""A project is prepared once for as long as it stays the same, with a script in place of Godot."""

import os
import random
import shutil
import subprocess
import sys
from contextlib import ExitStack

import pytest

from playgoblin.engines import listing
from playgoblin.engines.godot import kept_copies, preparing
from playgoblin.engines.godot.mirrors import LARGE_BYTES
from playgoblin.engines.godot.opening import opened_project
from playgoblin.errors import GoblinError


class Bench:
    def __init__(self, home, monkeypatch):
        self.project, self.godot, self.slots = (
            home / "project",
            home / "godot",
            home / "cache/playgoblin/copies",
        )
        self.preparations = 0
        monkeypatch.setenv("XDG_CACHE_HOME", str(home / "cache"))
        monkeypatch.setattr(preparing, "import_assets", lambda *_, **__: True)
        prepare = preparing.prepare

        def counted(*args):
            self.preparations += 1
            return prepare(*args)

        monkeypatch.setattr(preparing, "prepare", counted)
        self.install("4.6.3.stable")
        (self.project / "data").mkdir(parents=True)
        (self.project / "project.godot").write_text('[application]\nrun/main_scene="res://main.tscn"\n')
        (self.project / "main.gd").write_bytes(b"extends Node\n# caf\xe9\nfunc _ready():\n\tprint(1)\n")
        (self.project / "data" / "level.txt").write_text("one")

    def install(self, version):
        self.godot.write_text(f"#!/bin/sh\necho {version}\n")
        self.godot.chmod(0o755)

    def opened(self):
        return opened_project(str(self.godot), self.project, [])

    def is_prepared_anew(self):
        before = self.preparations
        with self.opened():
            return self.preparations > before

    def played_data(self):
        with self.opened() as game, game.mirrors.one(game.marks) as mirror:
            return contents(mirror / "data")


@pytest.fixture
def bench(tmp_path, monkeypatch):
    return Bench(tmp_path, monkeypatch)


def contents(folder):
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_the_kept_game_is_the_one_that_was_prepared(bench):
    with bench.opened() as first:
        pass
    with bench.opened() as second:
        assert second.scratch.is_dir()
    assert bench.preparations == 1
    assert second.code == first.code
    assert second.mirrors == first.mirrors
    assert second.model.texts == first.model.texts
    assert second.model.files == first.model.files


def test_no_change_to_the_project_is_missed(bench):
    rng, data = random.Random(1), bench.project / "data"
    for number in range(20):
        file = rng.choice(sorted(data.glob("*.txt")) or [None])
        way = rng.choice(["add", "folder", "rewrite", "rewrite", "rename", "remove"]) if file else "add"
        if way == "add":
            (data / f"{number}.txt").write_text("new")
        elif way == "folder":
            (data / str(number)).mkdir()
        elif way == "rewrite":  # To the same size and time.
            status = file.stat()
            file.write_text(f"{number:03}")
            os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
        elif way == "rename":
            file.rename(data / f"{number}.txt")
        else:
            file.unlink()
        assert bench.played_data() == contents(data)


def test_an_edit_within_one_tick_of_a_coarse_clock_is_seen(bench, monkeypatch):
    monkeypatch.setattr(listing, "_stamp", lambda _: "always the same")
    bench.played_data()
    (bench.project / "data" / "level.txt").write_text("two")
    assert bench.played_data() == contents(bench.project / "data")


def test_another_godot_or_another_writer_prepares_it_anew(bench, tmp_path, monkeypatch):
    (ours := tmp_path / "ours").mkdir()
    monkeypatch.setattr(kept_copies, "_OUR_SOURCES", [ours])
    bench.is_prepared_anew()
    bench.install("4.7.stable")
    assert bench.is_prepared_anew()
    (ours / "session.gd").touch()
    assert bench.is_prepared_anew()


def test_writing_and_running_tests_beside_the_game_does_not(bench):
    bench.is_prepared_anew()
    for name in ("test_shop.py", "playgoblin.toml", "__pycache__/a.pyc", "playgoblin-report/report.html"):
        (bench.project / name).parent.mkdir(exist_ok=True)
        (bench.project / name).touch()
    assert not bench.is_prepared_anew()


@pytest.mark.parametrize("name", ["level.txt", "save.txt", "large.bin"])
def test_what_a_launch_wrote_is_gone_at_the_next_opening(bench, name):
    (bench.project / "data" / "large.bin").write_bytes(bytes(LARGE_BYTES))
    wanted = contents(bench.project / "data")
    with bench.opened() as game, game.mirrors.one(game.marks) as mirror:
        (mirror / "data" / name).write_text("written in play")
    assert bench.played_data() == wanted
    assert contents(bench.project / "data") == wanted


@pytest.mark.parametrize("lost", ["*/*/game/data/level.txt", "*/*/marked/main.gd", "*/record.*", "*/label.*"])
def test_a_damaged_copy_is_made_again_and_kept(bench, lost):
    bench.is_prepared_anew()
    next(bench.slots.glob(lost)).write_text("torn")
    assert bench.is_prepared_anew()
    assert not bench.is_prepared_anew()


def test_two_at_once_have_a_copy_each_and_keep_both(bench):
    for _ in range(2):
        with bench.opened() as first, bench.opened() as second:
            assert first.project != second.project
    assert bench.preparations == 2


def test_with_every_slot_taken_it_is_prepared_in_the_scratch_folder(bench, monkeypatch):
    monkeypatch.setattr(kept_copies, "MAX_KEPT", 1)
    with ExitStack() as stack:
        _, second = (stack.enter_context(bench.opened()) for _ in range(2))
        assert second.project.parent == second.scratch


def test_a_cache_that_cannot_be_written_only_costs_time(bench, tmp_path):
    (tmp_path / "cache").touch()
    assert bench.played_data() == contents(bench.project / "data")


def test_the_copy_of_a_killed_command_is_not_trusted(bench):
    bench.is_prepared_anew()
    script = """
import os, pathlib, sys
from playgoblin.engines.godot.opening import opened_project
with opened_project(sys.argv[1], pathlib.Path(sys.argv[2]), []) as game, game.mirrors.one(None):
    os._exit(0)
"""
    subprocess.run([sys.executable, "-c", script, bench.godot, bench.project], check=True)
    assert bench.is_prepared_anew()
    assert len(list(bench.slots.glob("*/*/game"))) == 1


def test_an_import_that_was_cut_short_or_refused_is_not_kept(bench, monkeypatch):
    monkeypatch.setattr(preparing, "import_assets", lambda *_, **__: False)
    bench.is_prepared_anew()
    assert bench.is_prepared_anew()
    (bench.project / "hero.res").write_text("version https://git-lfs.github.com/spec/v1\n")
    with pytest.raises(GoblinError, match="LFS"):
        bench.is_prepared_anew()
    assert not list(bench.slots.glob("*/*/"))


def test_the_copies_of_projects_that_are_gone_or_over_the_size_go(bench, tmp_path, monkeypatch):
    bench.is_prepared_anew()
    bench.project = bench.project.rename(tmp_path / "moved")
    bench.is_prepared_anew()
    assert len(list(bench.slots.glob("*/*/game"))) == 1
    monkeypatch.setattr(kept_copies, "GROWTH", 0)
    monkeypatch.setattr(kept_copies, "MAX_BYTES", kept_copies._slots()[-1].label.size * 3 // 2)
    bench.project = shutil.copytree(bench.project, tmp_path / "other")
    bench.is_prepared_anew()
    assert len(list(bench.slots.glob("*/*/game"))) == 1
    assert not bench.is_prepared_anew()


def test_a_copy_that_skips_the_import_has_the_settings_that_a_plugin_wrote_in_it(bench, monkeypatch):
    def import_assets(godot, copy, *_, **__):
        imports.append(copy)
        (copy / ".godot").mkdir(exist_ok=True)
        with (copy / "project.godot").open("a") as settings:
            settings.write("[talk]\nspeed=3\n")
        return True

    imports = []
    monkeypatch.setattr(preparing, "import_assets", import_assets)
    with bench.opened() as new, opened_project(str(bench.godot), bench.project, [], new) as old:
        settings = [(game.project / "project.godot").read_text() for game in (old, new)]
    assert len(imports) == 1
    assert "speed=3" in settings[0]
    assert settings[0] == settings[1]
