"""Finds the game that a test lies in or beside."""

from pathlib import Path

from playgoblin.errors import GoblinError

SIGNS = ("project.godot", "*.uproject", "index.html")
"""What marks a game's folder, the surest first: reports and exports have an index.html too."""


def game_near(test_file: Path, root: Path) -> Path:
    """Looks in the test's folder, and then in each above it, up to the top of its repository."""
    folders = _folders_above(test_file, root)
    for sign in SIGNS:
        for folder in folders:
            games = sorted({file.parent for file in [*folder.glob(sign)] or folder.glob(f"[!.]*/{sign}")})
            if len(games) == 1:
                return games[0]
            if games:
                names = ", ".join(game.name for game in games)
                raise GoblinError(f"{folder} has several games: {names}. {_ADVICE}")
    raise GoblinError(f"no game lies around or beside {test_file}. {_ADVICE}")


_ADVICE = "Name one with --goblin-game, with goblin_game in pytest's settings, or with @pytest.mark.goblin"


def _folders_above(test_file: Path, root: Path) -> list[Path]:
    """Outside a repository, they end one above pytest's root, which may be the folder of tests itself."""
    folders = list(test_file.parents)
    repository = next((folder for folder in folders if (folder / ".git").exists()), None)
    top = repository or (root.parent if root == test_file.parent else root)
    return folders[: folders.index(top) + 1] if top in folders else folders[:2]
