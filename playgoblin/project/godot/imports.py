"""The records that Godot's editor keeps of the assets that it imports, and who loads those assets."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from playgoblin.project.godot.files import address_of, project_files
from playgoblin.project.godot.mentions import Mentions
from playgoblin.project.godot.model import RESOURCES, GodotProject, decoded
from playgoblin.project.godot.resources import TextResource

_DECLARATION = re.compile(r"(?:\bclass_name\b|\bextends\b|@icon|@abstract)(?:.*\\\r?\n)*.*")
_CLASS_NAME = re.compile(r"^[^#\n]*\bclass_name\s+(\w+)", re.MULTILINE)
_IMPORTER = re.compile(r"\b(extends\s|:)\s*Editor\w*Import\w*")
_WORD = re.compile(r"\w+")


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


def declarations_for_import(project: GodotProject) -> dict[str, str]:
    """All that an import reads of each script file whose code the editor cannot run, by its address.

    The editor runs tool scripts, and those can call whatever they name.
    """
    sources = project.script_sources
    tools = [address for address in sources if "@tool" in sources[address]]
    files = project.files.keys() & _out_of_reach(project, [*tools, *project.addresses(".cs")])
    return {address: declarations_in(sources[address]) for address in files}


def scripts_that_import(project: GodotProject) -> set[str]:
    """Those that make assets, and all that they can call."""
    scripts = project.addresses(".gd", ".cs")
    importers = [address for address in scripts if _IMPORTER.search(project.texts[address])]
    return {*importers, *project.script_sources} - _out_of_reach(project, importers)


def _out_of_reach(project: GodotProject, callers: Collection[str]) -> set[str]:
    """The scripts that neither the callers name, nor a script that they name, and so on."""
    sources = project.script_sources
    resting = {address: _names_of(project, address) for address in sources if address not in callers}
    running = [sources.get(address) or project.texts[address] for address in callers]
    while running:
        words = set(_WORD.findall("\n".join(running)))
        named = [address for address, names in resting.items() if any(name <= words for name in names)]
        running = [sources[address] for address in named]
        for address in named:
            del resting[address]
    return set(resting)


def declarations_in(script: str) -> str:
    """What the editor's list of classes takes from it."""
    return "\n".join(_DECLARATION.findall(script))


def _names_of(project: GodotProject, script: str) -> list[set[str]]:
    """The words of each way to name a script: its class, its autoload, its file and its uid."""
    names = [PurePosixPath(script).name, *_CLASS_NAME.findall(project.script_sources[script])]
    names += [name for name, address in project.autoloads.items() if address == script]
    if uid := project.files.get(f"{script}.uid"):
        names.append(decoded(uid.read_bytes()))
    return [set(_WORD.findall(name)) for name in names]
