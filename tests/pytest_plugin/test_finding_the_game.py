import pytest

from playgoblin.errors import GoblinError
from playgoblin.pytest_plugin.finding_the_game import game_near


def found_among(folder, files, test, root=""):
    for name in files.split():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return game_near(folder / test, folder / root)


@pytest.mark.parametrize(
    ("files", "test", "root", "game"),
    [
        ("g/project.godot", "g/test_a.py", "g", "g"),
        ("g/project.godot", "g/tests/deep/test_a.py", "g", "g"),
        ("g/project.godot", "g/tests/test_a.py", "g/tests", "g"),
        ("g/project.godot h/project.godot", "h/tests/test_a.py", "", "h"),
        (".git g/project.godot", "tests/deep/test_a.py", "tests/deep", "g"),
        ("g/project.godot g/tests/htmlcov/index.html", "g/tests/test_a.py", "g", "g"),
        ("g/index.html g/docs/index.html", "g/tests/test_a.py", "g", "g"),
        ("g/index.html h/project.godot", "g/test_a.py", "g", "g"),
        ("index.html g/project.godot", "tests/test_a.py", "", "g"),
        ("g/index.html", "tests/test_a.py", "", "g"),
    ],
)
def test_the_game_around_or_beside_the_test(tmp_path, files, test, root, game):
    assert found_among(tmp_path, files, test, root) == tmp_path / game


def test_two_games_are_not_guessed_between(tmp_path):
    with pytest.raises(GoblinError, match="several games: g, h"):
        found_among(tmp_path, "g/project.godot h/project.godot", "tests/test_a.py")


def test_a_game_outside_the_repository_is_not_taken(tmp_path):
    with pytest.raises(GoblinError, match="--goblin-game"):
        found_among(tmp_path, "g/project.godot mine/.git", "mine/test_a.py", "mine")
