"""A prepared copy of a Godot project, and the command that plays it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from playgoblin.engines.box.save_clock import date_save
from playgoblin.engines.box.saves import saves_in
from playgoblin.engines.godot.mirrors import Mirrors
from playgoblin.engines.godot.project_saves import ProjectSaves
from playgoblin.engines.godot.shader_cache import shared_shaders
from playgoblin.engines.godot.writer import AS_INSTALLED, leave_flags
from playgoblin.engines.playable import FLAG, Launch, Playable
from playgoblin.project.godot.model import GodotProject
from playgoblin.project.meaning import Meanings
from playgoblin.protocol.run import TAPE_FPS
from playgoblin.variables.triggers import TriggerWords


@dataclass(frozen=True, kw_only=True)
class GodotGame(Playable):
    project: Path
    """An imported copy of the source, with the writer in it."""
    model: GodotProject
    """What the project's files say, without the copy's changes."""
    mirrors: Mirrors
    marks: Path | None = None
    """Holds the marked scripts, which take the place of the copy's own."""
    reads_sound_positions: bool = False
    may_capture_mouse: bool = True
    asks_for_the_bot: bool = True
    has_sources: bool = True
    is_fully_imported: bool = True
    """False where the editor crashed over files that the game does not seem to use."""
    left_out: frozenset[str] = frozenset()
    """The project's files that its export lacks."""
    custom_user_folder: str = ""
    made_with: str = ""
    """The version of Godot that saved the project, if that is older than this one."""

    @contextmanager
    def readied(self, launch: Launch) -> Iterator[Playable]:
        is_marked = self.code is not None and not launch.is_timed
        with ExitStack() as stack:
            if launch.display != "none" and not launch.is_timed:
                stack.enter_context(shared_shaders(self.scratch / "shaders", launch.home, self.save_folder))
            mirror = stack.enter_context(self.mirrors.one(self.marks if is_marked else None))
            leave_flags(mirror, self.writer_flags(launch))
            if launch.save:
                save = Path(str(launch.flags["save"]))
                ProjectSaves(self.model, self.mirrors.copy, mirror).put_in(save)
                date_save(save, launch.save)
            yield replace(self, project=mirror, code=self.code if is_marked else None)

    def places(self) -> dict[str, str]:
        return {f"{self.project.as_posix()}/": "res://"} | AS_INSTALLED

    def command(self, launch: Launch) -> list[str]:
        engine = ["--path", str(self.project), "--fixed-fps", str(TAPE_FPS)]
        if not launch.sound:
            engine += ["--audio-driver", "Dummy"]
        if launch.scene:
            engine += ["--scene", launch.scene]
        if launch.display == "none":
            engine.append("--headless")
        else:
            engine += ["--windowed", "--disable-vsync"]
        if launch.display == "virtual":
            engine += ["--display-driver", "x11"]
        return [self.program, *engine, "--", *launch.args]

    def writer_flags(self, launch: Launch) -> list[str]:
        more = {
            "copy": True,
            "draw": "pictures" if "draw" not in launch.flags else "",
            "own-display": launch.display == "virtual",
            "sound-positions": self.reads_sound_positions,
            "unasked": not self.asks_for_the_bot,
            "made-with": self.made_with,
        }
        ours = [f"{FLAG}-{name}={value}" for name, value in more.items() if value]
        return super().writer_flags(launch) + ours

    def saved_files(self, home: Path) -> dict[str, Path]:
        in_project = ProjectSaves(self.model, self.mirrors.copy, self.project).written()
        folder = self.save_folder(home)
        return in_project | (saves_in(folder) if folder else {})

    def save_folder(self, home: Path) -> Path | None:
        data = home / "Library" / "Application Support"
        data = data if data.is_dir() else home
        if not self.custom_user_folder:
            return next(data.glob("[Gg]odot/app_userdata/*/"), None)
        folder = data / self.custom_user_folder
        return folder if folder.is_dir() and folder.resolve().is_relative_to(home) else None

    def meanings(self) -> Meanings:
        from playgoblin.project.godot.meaning.statements import meanings_in

        return meanings_in(self.model)

    def blocks_of(self, call: TriggerWords) -> list[int]:
        from playgoblin.project.godot.holder_classes import HolderClasses
        from playgoblin.project.godot.outline import first_blocks

        return first_blocks(HolderClasses(self.model).functions(call), self.code) if self.code else []

    def captures_mouse(self) -> bool:
        return self.may_capture_mouse
