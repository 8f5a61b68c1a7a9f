"""Readying a copy of a project, with a script in place of Godot."""

import os
import shutil

import pytest

from playgoblin.engines.godot import editor
from playgoblin.engines.godot.preparing import prepare
from playgoblin.errors import GoblinError
from tests.helpers import GAMES

PROJECT = """<Project DefaultTargets="Build"><Target Name="Restore"/><Target Name="Build">
<Error Condition="Exists('broken')" Text="CS1002"/><Touch Files="built" AlwaysCreate="true"/>
</Target></Project>"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    return shutil.copytree(GAMES / "meadow", tmp_path / "project")


def prepared(project, scratch, says=""):
    godot = project.with_name("godot")
    godot.write_text(f"#!/bin/sh\necho $@ >>$0.calls\ncat <<END\n{says}\n4.6.3.stable.mono\nEND\n")
    godot.chmod(0o755)
    return prepare(str(godot), project, project.with_name(scratch), [])


def test_a_folder_may_be_named_like_a_script(project):
    (project / "addons" / "log.gd").mkdir(parents=True)
    assert not prepared(project, "scratch").captures_mouse()


def test_an_asset_that_git_lfs_has_not_fetched_is_named(project):
    for name in ("sketch.psd", "hero.png"):
        (project / name).write_text("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n")
    prepared(project, "while unused")
    (project / "hero.png.import").touch()
    with pytest.raises(GoblinError, match=r"hero\.png is only a Git LFS pointer"):
        prepared(project, "once used")


def test_a_fresh_checkout_with_editor_plugins_is_imported_twice(project):
    def imports(scratch):
        prepared(project, scratch)
        return project.with_name("godot.calls").read_text().count(f"{scratch}/game --import")

    assert imports("plain") == 1
    with (project / "project.godot").open("a") as settings:
        settings.write('\n[editor_plugins]\nenabled=PackedStringArray("res://addons/talk/plugin.cfg")\n')
    assert imports("fresh") == 2
    (project / ".godot").mkdir()
    assert imports("opened") == 1


@pytest.fixture
def no_blender(tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "cat").symlink_to(shutil.which("cat"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))


def test_without_blender_only_a_blend_file_in_use_is_refused(project, no_blender):
    (project / "rock.blend").touch()
    (project / "notes.gd").write_text('# load("res://rock.blend")\n')
    assert "import/blender/enabled=false" in (prepared(project, "a").project / "project.godot").read_text()
    (project / "rock.tscn").write_text('[ext_resource type="PackedScene" path="res://rock.blend" id="1"]\n')
    with pytest.raises(GoblinError, match=r"rock\.blend, which rock\.tscn uses\. Put `blender` on the path"):
        prepared(project, "b")
    (project / "rock.blend.import").write_text('[deps]\ndest_files=["res://.godot/rock.scn"]\n')
    (project / ".godot").mkdir()
    (project / ".godot" / "rock.scn").touch()
    prepared(project, "imported by the editor")


@pytest.mark.parametrize("place", ["bin/blender", "opt/blender-4"])
def test_the_import_is_told_where_blender_and_other_programs_are(project, tmp_path, no_blender, place):
    (project / "rock.blend").touch()
    (blender := tmp_path / place).parent.mkdir(exist_ok=True)
    blender.touch(0o755)
    settings = '[resource]\npaint/command = "x"\n'
    settings += f'filesystem/import/blender/blender_path = "{tmp_path}/opt/blender-4"\n'
    (tmp_path / "config" / "godot").mkdir(parents=True)
    (tmp_path / "config" / "godot" / "editor_settings-4.6.tres").write_text(settings)
    copy = prepared(project, "scratch").project
    carried = (tmp_path / "scratch" / "editor" / "godot" / "editor_settings-4.6.tres").read_text()
    assert carried.startswith(settings) and carried.endswith(f'blender_path = "{blender}"\n')
    assert "import/blender/enabled" not in (copy / "project.godot").read_text()


def test_a_plugins_failed_import_is_named_and_godots_own_is_left_to_the_run(project):
    def fail(name, importer):
        (project / name).touch()
        (project / f"{name}.import").write_text(
            f'[remap]\nimporter="{importer}"\nuid="uid://{name[0]}"\nvalid=false\n'
        )

    fail("hero.ase", "paint.frames")
    fail("torn.png", "texture")
    for folder in (".", "old", "addons"):
        (project / folder).mkdir(exist_ok=True)
        (project / folder / "art.gd").write_text(
            f'var art = preload("uid://{"t" if folder == "." else "h"}")'
        )
    (project / "old" / ".gdignore").touch()
    prepared(project, "while unused")
    (project / "old" / ".gdignore").unlink()
    says = "ERROR: other\n   at: load\nERROR - paint was not found\nERROR: Error importing 'res://hero.ase'."
    with pytest.raises(GoblinError, match=r"hero\.ase, which art\.gd uses.*\n  ERROR - paint was not found$"):
        prepared(project, "once used", says)


def test_c_sharp_is_built_in_the_copy(project, monkeypatch):
    monkeypatch.setenv("PATH", os.environ["DOTNET_ROOT"], prepend=os.pathsep)
    with (project / "project.godot").open("a") as settings:
        settings.write('\n[dotnet]\nproject/assembly_name="My Game"\n')
    (project / "My Game.csproj").write_text(PROJECT)
    assert (prepared(project, "good").project / "built").exists() and not (project / "built").exists()
    (project / "broken").touch()
    with pytest.raises(GoblinError, match=r"does not build:\n.*CS1002"):
        prepared(project, "bad")


@pytest.mark.parametrize("trouble", ["exit 139", "exec sleep 600"])
@pytest.mark.parametrize("passes_needed", [2, 3])
def test_an_import_that_was_cut_short_is_taken_up_or_refused(project, monkeypatch, trouble, passes_needed):
    monkeypatch.setattr(editor, "IDLE_SECONDS", 0.3)
    (project / "hit.wav").write_text(f"{trouble} {passes_needed}")  # So that no kept import serves.
    (project / "hit.wav.import").write_text(
        '[remap]\nuid="uid://hit"\n[deps]\ndest_files=["res://hit.sample"]\n'
    )
    (project / "sounds.gd").write_text('var hit = preload("res://hit.wav")\n')
    (godot := project.with_name("godot")).write_text(
        f"""#!/bin/sh
echo 4.6.3.stable
[ "$4" = --import ] || exit 0
echo >>$0.passes
[ $(wc -l <$0.passes) -ge {passes_needed} ] || {trouble}
touch $3/hit.sample
"""
    )
    godot.chmod(0o755)
    if passes_needed == 2:
        assert (
            prepare(str(godot), project, project.with_name("scratch"), []).project / "hit.sample"
        ).exists()
    else:
        with pytest.raises(GoblinError, match=r"crashed or froze .* hit\.wav, which sounds\.gd uses"):
            prepare(str(godot), project, project.with_name("scratch"), [])
