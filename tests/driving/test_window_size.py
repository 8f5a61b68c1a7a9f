"""A play repeats with and without a display, though the project's window then has another size."""

import shutil
from dataclasses import replace

import pytest

import playgoblin
from playgoblin import read_run
from playgoblin.protocol.start import Start
from tests.helpers import GAMES

pytestmark = [pytest.mark.programs, pytest.mark.long]

WINDOWS = {
    "full screen": "window/size/mode=4",
    "override": "window/size/window_width_override=1600\nwindow/size/window_height_override=1200",
}


@pytest.fixture(params=WINDOWS)
def project(request, tmp_path):
    folder = shutil.copytree(GAMES / "workbench", tmp_path / "game")
    settings = folder / "project.godot"
    display = f'[display]\nwindow/stretch/mode="viewport"\n{WINDOWS[request.param]}'
    settings.write_text(settings.read_text().replace("[display]", display))
    return folder


def test_a_headless_game_is_pictured_after_a_click(project):
    with playgoblin.launch(project) as game:
        game.click("Video")
        game.click("Summon")
        game.wait_for("Late")
        assert game.picture().is_file()


@pytest.mark.parametrize(("recorded", "replayed"), [("none", "virtual"), ("virtual", "none")])
def test_a_tape_clicks_the_same_button_on_the_other_display(project, tmp_path, recorded, replayed):
    with playgoblin.launch(project, out=tmp_path / "out") as game:
        game.restart(replace(game.plan, folder=game.plan.beside("first"), display=recorded))
        game.click("last Buy")
        frames = game.session.state.frame
    start = Start.from_tape(read_run(game.folder), frames)
    with playgoblin.launch(project) as game:
        game.restart(replace(game.plan, folder=game.plan.beside("again"), display=replayed, start=start))
        assert game.read("Workbench.last") == "bought 2"
