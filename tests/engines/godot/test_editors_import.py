"""A project that its own editor has scanned, and that has not changed since, needs no import."""

import os
import shutil

import pytest

from playgoblin.engines.godot.editors_import import is_up_to_date
from playgoblin.engines.godot.importing import import_assets
from playgoblin.engines.godot.kept_imports import kept_import
from playgoblin.engines.godot.locate import find_godot, major_minor, version_of
from playgoblin.project.godot.model import GodotProject

PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"/>'


@pytest.fixture(scope="module")
def version():
    return version_of(find_godot(None) or pytest.skip("needs Godot"))


@pytest.fixture(scope="module")
def scanned(tmp_path_factory, version):
    (project := tmp_path_factory.mktemp("scanned") / "game").mkdir()
    features = "{}.{}".format(*major_minor(version))
    settings = f'config_version=5\n[application]\nconfig/features=PackedStringArray("{features}")\n'
    (project / "project.godot").write_text(settings)
    (project / "art").mkdir()
    (project / "art" / "hero.svg").write_text(PICTURE)
    (project / "hero.gd").write_text("class_name Hero\nextends Node\n")
    (project / "LICENSE").touch()
    assert import_assets(find_godot(None), project, project, GodotProject.read(project), isolate=False)
    return project


@pytest.fixture
def project(scanned, tmp_path):
    return shutil.copytree(scanned, tmp_path / "game")


def test_an_unchanged_project_is_not_imported(project, version):
    kept_import(project, version, GodotProject.read(project)).restore_or_make(
        lambda: pytest.fail("the editor was started")
    )


def test_another_version_of_godot_imports_it(project):
    assert not is_up_to_date(project, "9.1")


@pytest.mark.parametrize(
    "name", ["hero.gd", "art/hero.svg", "art/hero.svg.import", "project.godot", "new.ogg"]
)
def test_a_file_that_is_written_later_is_noticed(project, version, name):
    later = (project / ".godot/editor/filesystem_cache10").stat().st_mtime + 5
    (project / name).touch()
    os.utime(project / name, (later, later))
    assert not is_up_to_date(project, version)


@pytest.mark.parametrize("name", ["hero.gd", "art/foe.svg"])
def test_an_old_file_that_is_moved_in_is_noticed(project, version, name):
    (project / name).touch()
    os.utime(project / name, (1000, 1000))
    assert not is_up_to_date(project, version)


@pytest.mark.parametrize(
    "pattern", ["hero.gd", "art/*.import", ".godot/imported/*.ctex", ".godot/global_script*"]
)
def test_a_file_that_is_gone_is_noticed(project, version, pattern):
    next(project.glob(pattern)).unlink()
    assert not is_up_to_date(project, version)


def test_a_list_that_cannot_be_read_is_not_trusted(project, version):
    (project / ".godot/editor/filesystem_cache10").write_text("hash\nhero.gd::GDScript\n")
    assert not is_up_to_date(project, version)
