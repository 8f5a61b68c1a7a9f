"""A Godot project's sources, to be compared with another build's."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from pathlib import PurePosixPath

from playgoblin.project.build_sources import BuildSources, Part, lines_of, without_c_comments
from playgoblin.project.godot.files import is_games_own
from playgoblin.project.godot.model import RESOURCES, SETTINGS, GodotProject, decoded
from playgoblin.project.godot.outline import blocks_by_statement
from playgoblin.project.godot.resource_parts import names_in_resource, parts_of_resource
from playgoblin.project.godot.resources import TextResource
from playgoblin.project.godot.script_parts import names_in_script, parts_of_script
from playgoblin.protocol.code import Code

SIDECARS = (".import", ".uid")
_LIKE_C = (".cs", ".gdshader", ".gdshaderinc", ".glsl")
_ALWAYS_USED = (".gd", *_LIKE_C, *RESOURCES, ".scn", ".res", ".gdextension", ".so", ".dll", ".dylib")
_NAMING_UNREAD = (".scn", ".res", ".gltf", ".glb", ".obj", ".fbx", ".blend", ".dae", ".fnt", ".tmx", ".ldtk")
"""Files that may name other assets, and that the model does not read."""
_BESIDE_A_MODEL = (".bin", ".mtl")
_FOR_THE_EDITOR = {"test", "tests", "script_templates"}
_REPORT_SIGN = "findings.json"
_QUOTED = re.compile(r""""([^"\n]*)"|'([^'\n]*)'""")
_PATH_WORD = re.compile(r"[^/\\%{}*:]+")
_UID = re.compile(r"uid://\w+")


class GodotSources(BuildSources):
    def __init__(self, project: GodotProject, code: Code | None, also_used: Collection[str] = ()) -> None:
        files = {name: path for name, path in project.files.items() if not _is_made_by_import(name, project)}
        super().__init__(files, project.texts)
        self._project, self._code, self._also_used = project, code, also_used

    def parts(self, file: str) -> Sequence[Part] | None:
        if file.endswith(".gd"):
            return self._script_parts(file)
        if file == SETTINGS or file.endswith(RESOURCES):
            return parts_of_resource(self._project, file, self._script_parts)
        if file.endswith(_LIKE_C):
            return [lines_of(without_c_comments(self.text_of(file) or ""))]
        is_asset = f"{file}.import" in self._project.files and not file.endswith((".csv", *self._data_kinds))
        return None if is_asset else super().parts(file)

    def declared_in(self, file: str) -> Collection[str]:
        if script := self._project.script(file):
            return names_in_script(script)
        resource = self._project.resource(file)
        scripts = (self._project.script(f"{file}::{each.id}") for each in resource.built_in_scripts())
        return names_in_resource(resource).union(*(names_in_script(each) for each in scripts if each))

    def files_by_id(self) -> Mapping[str, str]:
        return self._project.by_uid

    def is_used(self, file: str) -> bool:
        path = PurePosixPath(file.removeprefix("res://"))
        if file in (SETTINGS, "res://override.cfg", *self._also_used):
            return True
        is_in_a_report = any(f"res://{folder}/{_REPORT_SIGN}" in self.files for folder in path.parents)
        if is_in_a_report:
            return False
        if not _FOR_THE_EDITOR.isdisjoint(path.parts[:-1]):
            return self._is_named(file)
        if file.endswith(_ALWAYS_USED):
            return True
        is_asset = f"{file}.import" in self._project.files or file.endswith(_BESIDE_A_MODEL)
        if is_asset and (self._has_unread_names or f"{path.stem}." in self.texts.get(SETTINGS, "")):
            return True
        # The game may put its path together, or list its folder.
        pieces = (path.stem, path.suffix, path.suffix[1:], *path.parts[:-1])
        return not self._words_in_strings.isdisjoint(pieces) or self._is_named(file)

    def has_same_settings(self, file: str, other: BuildSources, other_file: str) -> bool:
        assert isinstance(other, GodotSources)
        mine, theirs = self._import_record(file), other._import_record(other_file)
        return mine == theirs or _import_settings(mine) == _import_settings(theirs)

    def _script_parts(self, address: str) -> list[Part]:
        if not (script := self._project.script(address)):
            return []
        first = self._first_blocks.get(address)
        return parts_of_script(script, {} if first is None else blocks_by_statement(script, first))

    def _import_record(self, file: str) -> str:
        record = self._project.files.get(f"{file}.import")
        return decoded(record.read_bytes()) if record else ""

    def _is_named(self, file: str) -> bool:
        """By its name or its uid, in a file that is no test."""
        uid = _UID.search(self._import_record(file) or self.texts.get(file, "").partition("\n")[0])
        return PurePosixPath(file).name in self._all_text or bool(uid and uid[0] in self._all_text)

    @cached_property
    def _first_blocks(self) -> dict[str, int]:
        functions = reversed(self._code.functions) if self._code else ()
        return {function.script: function.statements[0].block for function in functions}

    @cached_property
    def _data_kinds(self) -> tuple[str, ...]:
        return tuple({PurePosixPath(name).suffix for name in self.texts})

    @cached_property
    def _has_unread_names(self) -> bool:
        return any(name.endswith(_NAMING_UNREAD) for name in self.files)

    @cached_property
    def _all_text(self) -> str:
        """The strings of every file, each once."""
        texts = (text for name, text in self.texts.items() if _FOR_THE_EDITOR.isdisjoint(name.split("/")))
        return "\n".join({one or other for text in texts for one, other in _QUOTED.findall(text)})

    @cached_property
    def _words_in_strings(self) -> set[str]:
        """The folders, names and endings that the game's code and data spell out, but not as a whole path."""
        texts = (text for name, text in self.texts.items() if is_games_own(name))
        strings = {one or other for text in texts for one, other in _QUOTED.findall(text)}
        return {word for string in strings - self.files.keys() for word in _PATH_WORD.findall(string)}


def _is_made_by_import(file: str, project: GodotProject) -> bool:
    is_from_a_table = file.endswith(".translation") and f"{file.rsplit('.', 2)[0]}.csv" in project.files
    return is_from_a_table or file.endswith(SIDECARS)


def _import_settings(record: str) -> tuple[str, dict[str, str]]:
    read = TextResource("", record.replace("\r\n", "\n"))
    params = {
        name: value.written for each in read.tagged("params") for name, value in each.properties.items()
    }
    return read.setting("remap/importer"), params
