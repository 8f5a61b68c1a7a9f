"""A Godot project, and an exported pack.

Each method imports what only it needs, since a test that launches a kept copy would wait for all of it.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from playgoblin.engines import git
from playgoblin.engines.game_files import Files, own_files
from playgoblin.engines.godot.game import GodotGame
from playgoblin.engines.godot.opening import opened_project
from playgoblin.engines.playable import Playable
from playgoblin.engines.target import GameTarget
from playgoblin.project.godot.files import PROJECT_FILE
from playgoblin.project.godot.model import GodotProject
from playgoblin.protocol.project import Keys

if TYPE_CHECKING:
    from playgoblin.analysis.derived.met import LastNight
    from playgoblin.engines.launch import RunPlan
    from playgoblin.engines.target import Tracer
    from playgoblin.project.build_sources import BuildSources
    from playgoblin.project.game_names import GameNames
    from playgoblin.project.swept import Swept
    from playgoblin.protocol.code import OutlinedFunction


class GodotPackTarget(GameTarget):
    engine = "godot"
    IS_PACK = True
    RECORDS_A_PERSON = True

    def _open(self, scratch: Path, leave_out: Collection[Path]) -> Playable:
        from playgoblin.engines.godot.export import prepare_pack

        return prepare_pack(self.program, Path(self.address), scratch, git.commit_of(self.folder, leave_out))


class GodotProjectTarget(GameTarget):
    engine = "godot"
    HAS_ITS_OWN_FOLDER = True
    CAN_BE_EXPORTED = True
    RECORDS_A_PERSON = True

    @property
    def opening(self) -> str:
        return f"{'Exporting' if self.preset else 'Importing'} a copy of {self.folder.name}..."

    def exported(self, preset: str) -> GameTarget:
        from playgoblin.engines.godot.export import check_preset

        check_preset(self.folder, preset)
        return replace(self, preset=preset)

    @contextmanager
    def opened(self, leave_out: Collection[Path] = (), seed: GodotGame | None = None) -> Iterator[Playable]:
        with opened_project(self.program, self.folder, leave_out, seed) as game:
            if self.preset:
                from playgoblin.engines.godot.export import exported

                game = exported(game, self.preset)
            yield game

    def opened_beside(self, other: Playable) -> AbstractContextManager[Playable]:
        if isinstance(other, GodotGame) and other.has_sources and other.is_fully_imported:
            return self.opened(seed=other)
        return self.opened()

    def sweep(self, like: RunPlan, should_stop: Callable[[], bool], last: LastNight | None) -> Swept | None:
        from playgoblin.engines.godot.sweeping import sweep

        return sweep(like, should_stop, last)

    def tracer(self, game: Playable) -> Tracer:
        from playgoblin.project.godot.tracing.tracer import traces_of
        from playgoblin.project.script_wrappers import wrappers_in

        assert isinstance(game, GodotGame)
        return lambda run: wrappers_in(self.folder, run) | traces_of(game.model, run)

    def names(self) -> GameNames:
        from playgoblin.engines.godot.vocabulary import vocabulary_of
        from playgoblin.project.godot.rule_names import GodotNames

        return GodotNames(GodotProject.read(self.folder), partial(vocabulary_of, self.program))

    def sources(self, game: Playable) -> BuildSources:
        from playgoblin.engines.godot.export import PRESETS
        from playgoblin.project.godot.build_sources import GodotSources

        assert isinstance(game, GodotGame)
        return GodotSources(game.model, game.code, [self.address_of(PRESETS)] if self.preset else [])

    def address_of(self, path: str) -> str:
        return f"res://{path}"

    def functions_at(self, commit: str, files: Iterable[str]) -> list[OutlinedFunction]:
        from playgoblin.project.godot.outline import outline
        from playgoblin.project.godot.parsing.scripts import parse_script

        outlines = (
            outline(parse_script(name, text)) for name, text in self._scripts_at(commit, files).items()
        )
        return [function for script in outlines for function in script.functions]

    def keys_at(self, ref: str, files: Iterable[str]) -> Keys:
        from playgoblin.project.godot.parsing.scripts import parse_script
        from playgoblin.project.godot.sweep.keys import keys_by_function

        texts = self._scripts_at(git.revision(self.folder, ref), files)
        return Keys(keys_by_function(parse_script(name, text) for name, text in texts.items()))

    def build_files(self, out: Path) -> list[Path]:
        """None, since its sweep has a hash of every file."""
        return []

    @property
    def entry(self) -> Path:
        return self.folder / PROJECT_FILE

    def own_files(self, leave_out: Collection[Path]) -> Files:
        """Without the editor's import, which changes all the time."""
        return own_files(self.folder, [*leave_out, self.folder / ".godot"])

    def needed_code(self) -> list[Path]:
        """None, since C# is built for each copy."""
        return []

    def moved_to(self, folder: Path) -> GameTarget:
        moved = super().moved_to(folder)
        return moved.exported(self.preset) if self.preset else moved

    def _scripts_at(self, commit: str, files: Iterable[str]) -> dict[str, str]:
        scripts = (name for name in files if name.endswith(".gd"))
        return {name: git.text_at(self.folder, commit, name.removeprefix("res://")) for name in scripts}
