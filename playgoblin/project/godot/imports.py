"""The records that Godot's editor keeps of the assets that it imports, and who loads those assets."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from playgoblin.project.godot.files import address_of, project_files
from playgoblin.project.godot.mentions import Mentions
from playgoblin.project.godot.model import RESOURCES, GodotProject, decoded
from playgoblin.project.godot.resources import TextResource


class ImportRecord(NamedTuple):
    address: str
    """The asset's."""
    importer: str
    is_valid: bool
    results: list[Path]


def import_records(folder: Path) -> Iterator[ImportRecord]:
    for path in project_files(folder):
        if path.suffix == ".import" and (asset := path.with_suffix("")).is_file():
            record = TextResource(address_of(folder, path), decoded(path.read_bytes()))
            listed = (section.value("dest_files").strings() for section in record.tagged("deps"))
            results = [folder / result.removeprefix("res://") for strings in listed for result, _ in strings]
            is_valid = record.setting("remap/valid") != "false"
            yield ImportRecord(address_of(folder, asset), record.setting("remap/importer"), is_valid, results)


def first_loaded(project: GodotProject, assets: Collection[str]) -> tuple[str, str] | None:
    """One of the assets, and a file that loads it. The examples of an add-on do not count."""
    mentions = Mentions(project)
    for user in project.addresses(".gd", ".cs", *RESOURCES) if assets else ():
        for mention in () if user.startswith("res://addons/") else mentions.within(user):
            if mention.address in assets and (mention.is_loaded or user.endswith(".cs")):
                return mention.address, user
    return None
