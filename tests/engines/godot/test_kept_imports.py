"""An unchanged project is imported once."""

import shutil
from itertools import count

import pytest

from playgoblin.engines.godot import kept_imports
from playgoblin.project.godot.model import GodotProject


@pytest.fixture
def imported(tmp_path, monkeypatch):
    """Opens a fresh copy of a project of one file. Gives the copy, and whether the editor was started."""
    monkeypatch.setattr(kept_imports, "cache_folder", lambda: tmp_path / "cache")
    numbers = count()

    def open_copy(text="a", version="4.6", *, is_finished=True, files=None):
        (copy := tmp_path / f"copy{next(numbers)}").mkdir()
        (copy / "hero.png").write_text(text)
        (copy / "project.godot").touch()
        (copy / "stale.import").touch()
        for name, source in (files or {}).items():
            (copy / name).write_text(source)
        started = []

        def run_import():
            started.append(True)
            (copy / ".godot").mkdir(exist_ok=True)
            (copy / ".godot" / "hero.ctex").write_text(text.upper())
            (copy / "stale.import").unlink()
            return is_finished

        kept_imports.kept_import(copy, version, GodotProject.read(copy)).restore_or_make(run_import)
        assert (copy / ".godot" / "hero.ctex").read_text() == text.upper()
        assert not (copy / "stale.import").exists()
        return bool(started)

    return open_copy


def test_only_other_files_or_another_godot_are_imported_again(imported):
    assert [imported(), imported(), imported("b"), imported(), imported(version="4.7")] == [1, 0, 1, 0, 1]


def test_an_import_that_was_cut_short_is_not_kept(imported):
    imported(is_finished=False)
    assert imported()


def test_one_that_has_lost_a_file_is_made_again_and_kept(imported, tmp_path):
    imported()
    shutil.rmtree(next(tmp_path.glob("cache/imports/*/files")))
    assert [imported(), imported()] == [True, False]


def test_their_number_is_bounded(imported, tmp_path):
    for number in range(kept_imports.MAX_KEPT + 2):
        imported(str(number))
    assert len(list(tmp_path.glob("cache/imports/*"))) == kept_imports.MAX_KEPT


SCRIPTS = {
    "hero.gd": "class_name Hero\nextends Node\nvar speed = 1\n",
    "paint.gd": '@tool\nvar a = [Palette.RED, preload("the-brush.gd"), load("uid://ink"), Desk.SIZE]\n',
    "colours.gd": "class_name Palette\nconst RED = Light.RED\n",
    "light.gd": "class_name Light\n",
    "the-brush.gd": "",
    "pot.gd": "",
    "pot.gd.uid": "uid://ink\n",
    "table.gd": "",
    "project.godot": '[autoload]\nDesk="*res://table.gd"\n',
}


def test_an_edit_to_code_that_the_editor_never_runs_needs_no_import(imported):
    imported(files=SCRIPTS)
    assert not imported(files=SCRIPTS | {"hero.gd": "class_name Hero\nextends Node\n\nvar speed = 2\n"})


@pytest.mark.parametrize(
    "source",
    [
        "class_name Heroine\nextends Node\n",
        "class_name Hero\nextends Node2D\n",
        "@tool\nclass_name Hero\nextends Node\n",
        "@abstract\nclass_name Hero\nextends Node\n",
    ],
)
def test_an_edit_to_what_a_script_declares_needs_one(imported, source):
    imported(files=SCRIPTS)
    assert imported(files=SCRIPTS | {"hero.gd": source})


@pytest.mark.parametrize("name", ["paint.gd", "colours.gd", "light.gd", "the-brush.gd", "pot.gd", "table.gd"])
def test_so_does_an_edit_to_a_tool_script_or_to_what_it_can_call(imported, name):
    imported(files=SCRIPTS)
    assert imported(files=SCRIPTS | {name: SCRIPTS[name] + "const MORE = 1\n"})
