"""A Godot project, and an exported pack."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from playgoblin.analysis.derived.met import LastNight
from playgoblin.engines import git
from playgoblin.engines.godot.export import check_preset, exported, prepare_pack
from playgoblin.engines.godot.game import GodotGame, prepare
from playgoblin.engines.godot.sweeping import sweep
from playgoblin.engines.godot.vocabulary import vocabulary_of
from playgoblin.engines.launch import RunPlan
from playgoblin.engines.playable import Playable
from playgoblin.engines.target import GameTarget, Tracer
from playgoblin.project.game_names import GameNames
from playgoblin.project.godot.model import GodotProject
from playgoblin.project.godot.outline import outline
from playgoblin.project.godot.parsing.scripts import parse_script
from playgoblin.project.godot.rule_names import GodotNames
from playgoblin.project.godot.sweep.keys import keys_by_function
from playgoblin.project.godot.tracing.tracer import traces_of
from playgoblin.project.script_wrappers import wrappers_in
from playgoblin.project.swept import Swept
from playgoblin.protocol.code import OutlinedFunction
from playgoblin.protocol.project import Keys


class GodotPackTarget(GameTarget):
    engine = "godot"
    IS_PACK = True
    RECORDS_A_PERSON = True

    def _open(self, scratch: Path, leave_out: Collection[Path]) -> Playable:
        return prepare_pack(self.program, Path(self.address), scratch, git.commit_of(self.folder, leave_out))


class GodotProjectTarget(GameTarget):
    engine = "godot"
    CAN_BE_EXPORTED = True
    RECORDS_A_PERSON = True

    @property
    def opening(self) -> str:
        return f"{'Exporting' if self.preset else 'Importing'} a copy of {self.folder.name}..."

    def exported(self, preset: str) -> GameTarget:
        check_preset(self.folder, preset)
        return replace(self, preset=preset)

    def sweep(self, like: RunPlan, should_stop: Callable[[], bool], last: LastNight | None) -> Swept | None:
        return sweep(like, should_stop, last)

    def tracer(self, game: Playable) -> Tracer:
        assert isinstance(game, GodotGame)
        return lambda run: wrappers_in(self.folder, run) | traces_of(game.model, run)

    def names(self) -> GameNames:
        return GodotNames(GodotProject.read(self.folder), partial(vocabulary_of, self.program))

    def address_of(self, path: str) -> str:
        return f"res://{path}"

    def functions_at(self, commit: str, files: Iterable[str]) -> list[OutlinedFunction]:
        outlines = (
            outline(parse_script(name, text)) for name, text in self._scripts_at(commit, files).items()
        )
        return [function for script in outlines for function in script.functions]

    def keys_at(self, ref: str, files: Iterable[str]) -> Keys:
        texts = self._scripts_at(git.revision(self.folder, ref), files)
        return Keys(keys_by_function(parse_script(name, text) for name, text in texts.items()))

    def build_files(self, out: Path) -> list[Path]:
        """None, since its sweep has a hash of every file."""
        return []

    def _open(self, scratch: Path, leave_out: Collection[Path]) -> Playable:
        game = prepare(self.program, self.folder, scratch, leave_out)
        return exported(game, self.preset) if self.preset else game

    def _scripts_at(self, commit: str, files: Iterable[str]) -> dict[str, str]:
        scripts = (name for name in files if name.endswith(".gd"))
        return {name: git.text_at(self.folder, commit, name.removeprefix("res://")) for name in scripts}
