"""The starts that the settings list."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from playgoblin.analysis.derived.game_events import LISTED_START, TAPED_START
from playgoblin.config import Config, ListedScenario, ListedScreen
from playgoblin.errors import GoblinError
from playgoblin.project.godot.files import PROJECT_FILE
from playgoblin.protocol.saved_start import SavedStart, saved_start_folders
from playgoblin.protocol.secrets import HIDDEN, stored_args
from playgoblin.protocol.start import Start

_Clue = str | tuple[int | str, ...]


def listed_starts(config: Config, project: Path) -> list[Start]:
    """The game's own start, then each [[start]] of the settings."""
    usual = Start(scene=config.pilot.start_scene, args=config.run.args)
    starts = [usual] + [
        Start(
            f"{LISTED_START}{number}",
            s.scene or usual.scene,
            project / s.save.removeprefix("res://") if s.save else None,
            usual.args + s.args,
        )
        for number, s in enumerate(config.start, 1)
    ]
    return [checked(start, project) for start in starts]


def saved_starts(project: Path) -> dict[str, Path]:
    """The folder of each saved start, by the name that a run from it is given."""
    return {TAPED_START + folder.name: folder for folder in saved_start_folders(project)}


def with_steps_of(name: str, config: Config, project: Path) -> Config:
    """The settings for a run from the start of that name, whose steps take the place of `start_steps`."""
    listed = {f"{LISTED_START}{number}": start.steps for number, start in enumerate(config.start, 1)}
    if folder := saved_starts(project).get(name):
        with suppress(GoblinError):  # The night has said what is wrong with it.
            listed[name] = SavedStart.read(folder).steps
    if not (steps := listed.get(name)):
        return config
    return structs.replace(config, pilot=structs.replace(config.pilot, start_steps=steps))


def unscrubbed_args(args: Sequence[str], config: Config, name: str | None = None) -> tuple[str, ...]:
    """A tape's arguments are stored without their secrets and home paths, which the settings still have.

    Where starts differ only in a secret, the start's `name` decides. Without one, that secret stays hidden.
    """
    added = [(f"{LISTED_START}{number}", start.args) for number, start in enumerate(config.start, 1)]
    added += [(scenario.name, scenario.args) for scenario in config.scenario]
    added += [(screen.name, screen.args) for screen in config.screen]
    added = sorted([("", ()), *added], key=lambda entry: entry[0] != name)
    originals: dict[_Clue, list[str]] = {}
    for _, more in added:
        stored = stored_args(given := config.run.args + more)
        for index, arg in enumerate(given):
            for clue in _clues(stored, index):
                originals.setdefault(clue, []).append(arg)

    def original(index: int) -> str:
        found = next(filter(None, map(originals.get, _clues(tuple(args), index))), [args[index]])
        return found[0] if name is not None or len(set(found)) == 1 else args[index]

    return tuple(map(original, range(len(args))))


def _clues(stored: tuple[str, ...], index: int) -> list[_Clue]:
    """What tells which argument this was, the surest first: the whole line, or else its flag."""
    return [
        (index, *stored),
        stored[max(0, index - 1) : index + 1] if stored[index] == HIDDEN else stored[index],
    ]


def scenario_start(listed: ListedScenario | ListedScreen, config: Config, project: Path) -> Start:
    usual = listed_starts(config, project)[0]
    return checked(replace(usual, scene=listed.scene or usual.scene, args=usual.args + listed.args), project)


def checked(start: Start, project: Path) -> Start:
    is_there = start.scene.startswith("res://") and (project / start.scene[6:]).is_file()
    if start.scene and not is_there and (project / PROJECT_FILE).is_file():
        hint = "" if start.scene.startswith("res://") else "; write it like res://levels/two.tscn"
        raise GoblinError(f"the start scene {start.scene} is not in {project}{hint}")
    if start.save and not start.save.is_dir():
        raise GoblinError(f"the save {start.save} is not a folder; name a copy of the game's save folder")
    return start
