"""Games of Phaser, PixiJS and three.js with no hooks, bundled and minified as they are shipped."""

import os
import subprocess

import pytest

from playgoblin.protocol.events import Click, Learned, Text
from playgoblin.protocol.validate import validate_run
from tests.helpers import ROOT
from tests.playing import path_of, play


def built(framework, folder, *flags):
    source = ROOT / "fixtures" / "frameworks" / f"{framework}-game.js"
    esbuild = [os.path.join(os.environ["NODE_PATH"], ".bin", "esbuild"), source, "--bundle", "--minify"]  # noqa: PTH118
    subprocess.run([*esbuild, f"--outfile={folder / 'built.js'}", *flags], check=True, capture_output=True)
    (folder / "index.html").write_text('<body style="margin: 30px"><script src="built.js"></script>')
    return folder


@pytest.mark.parametrize(
    "framework", ["phaser", *(pytest.param(name, marks=pytest.mark.long) for name in ("pixi", "three"))]
)
def test_it_gets_past_the_title_steers_and_counts_the_games_own_code(tmp_path, framework):
    night = play(built(framework, tmp_path / "dist", "--sourcemap"), tmp_path, minutes=1)
    (run,) = night.runs
    assert "Play" in {click.detail for click in run.of(Click)}
    assert framework == "three" or "In the yard" in {text.detail for text in run.of(Text)}
    assert sorted(run.of(Learned)[0].data.moves.values()) == ["key:Down", "key:Left", "key:Right", "key:Up"]
    (error,) = night.confirmed()
    assert error["detail"].endswith("fixtures/frameworks/rules.js:7.")
    scripts = {function.script.rpartition("/")[2] for function in run.code.functions}
    assert scripts == {"rules.js", f"{framework}-game.js"}
    code = night.report["met"]["code"]
    assert code["met"] == code["of"]
    assert list(validate_run(run.folder)) == []


@pytest.mark.long
def test_a_bundle_with_no_map_is_played_but_not_counted_and_its_tape_repeats(tmp_path):
    night = play(game := built("phaser", tmp_path / "dist"), tmp_path, minutes=0.5)
    assert [visit.scene for visit in night.runs[0].visits][-1] == "Yard"
    assert night.report["met"]["code"] is None
    (again,) = play(game, tmp_path / "again", "--tape", night.runs[0].folder).runs
    assert path_of(again) == path_of(night.runs[0]) != ([], [])


@pytest.mark.long
def test_it_walks_up_to_another_body(tmp_path):
    runs = play(built("phaser-field", tmp_path / "dist"), tmp_path, "--headless", runs=4, minutes=0.7).runs
    assert sum("Rich" in {text.detail for text in run.of(Text)} for run in runs) >= 3
