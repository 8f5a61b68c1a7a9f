"""Finds the game that a test lies in or beside."""

from itertools import product
from pathlib import Path

from playgoblin.errors import GoblinError

SIGNS = ("project.godot", "*.uproject", "[!.]*/project.godot", "[!.]*/*.uproject", "index.html")
"""What marks a game in a folder or just below it, the surest first."""
LAST_RESORT = "[!.]*/index.html"
"""Reports and manuals have such a page too."""
_ADVICE = "Name one with --goblin-game, with goblin_game in pytest's settings, or with @pytest.mark.goblin"


def game_near(test_file: Path, root: Path) -> Path:
    """Looks in the test's folder, and then in each above it, up to the top of its repository."""
    folders = _folders_above(test_file, root)
    for folder, sign in (*product(folders, SIGNS), *product(folders, [LAST_RESORT])):
        games = sorted({file.parent for file in folder.glob(sign)})
        if len(games) == 1:
            return games[0]
        if games:
            raise GoblinError(
                f"{folder} has several games: {', '.join(game.name for game in games)}. {_ADVICE}"
            )
    raise GoblinError(f"no game lies around or beside {test_file}. {_ADVICE}")


def _folders_above(test_file: Path, root: Path) -> list[Path]:
    """Outside a repository, they end one above pytest's root, which may be the folder of tests itself."""
    folders = list(test_file.parents)
    repository = next((folder for folder in folders if (folder / ".git").exists()), None)
    top = repository or (root.parent if root == test_file.parent else root)
    return folders[: folders.index(top) + 1] if top in folders else folders[:2]
