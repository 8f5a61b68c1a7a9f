"""Holds each path that a project's files name against the files that it has, and that its export has."""

import posixpath
from collections.abc import Iterator, Set
from functools import cached_property

from msgspec.structs import replace

from playgoblin.analysis.derived.errors import folders_of
from playgoblin.project.godot.files import is_games_own
from playgoblin.project.godot.mentions import Mention
from playgoblin.project.godot.model import SETTINGS
from playgoblin.project.godot.reach.built_texts import ANYTHING, may_become
from playgoblin.project.godot.scripts import Script
from playgoblin.project.godot.sweep.code import SweptCode
from playgoblin.project.godot.sweep.flows import WRITERS, PathUse, destinations, written_path
from playgoblin.project.godot.sweep.values import Located
from playgoblin.project.godot.syntax import Binary, Call
from playgoblin.project.swept import Broken
from playgoblin.protocol.events import BrokenReference

_ONLY_LOADED = (
    *(".tscn", ".scn", ".tres", ".res", ".gd", ".cs", ".gdshader", ".glb", ".gltf", ".ttf", ".otf"),
    *(".png", ".jpg", ".jpeg", ".svg", ".webp", ".wav", ".ogg", ".mp3"),
)
"""A path to one of these is there to be loaded, wherever it is passed."""
_BINARY_WITH_A_UID = (".scn", ".res", ".material", ".mesh", ".theme")
_ASK_WHERE_IT_RUNS = ("has_feature", "is_editor_hint", "is_debug_build")
_MAY_BE_WRITTEN = "The game may write it, or never load it."
_MAY_BE_REPLACED = "It is the default of an exported variable, which a scene may replace."


class MissingFiles:
    def __init__(self, code: SweptCode, left_out: Set[str]) -> None:
        self._code = code
        self._model = code.model
        self._left_out = left_out

    def broken(self) -> Iterator[Broken]:
        built_in = [name for name in self._model.script_sources if "::" in name and is_games_own(name)]
        for holder in [SETTINGS, *self._code.own_files(".gd", ".cs", ".tscn", ".tres"), *built_in]:
            for mention in self._code.mentions.within(holder):
                yield from self._at_mention(holder, mention)
        for address, path in self._joined_paths():
            if fault := self._fault(path.statement.script.file, address):
                yield from self._in_code(address, replace(fault, line=path.line), path)

    def _at_mention(self, holder: str, mention: Mention) -> Iterator[Broken]:
        fault = None if mention.is_part else self._fault(holder.partition("::")[0], mention.address)
        if fault is None:
            return
        fault, script = replace(fault, line=self._line(holder, mention.start)), self._model.script(holder)
        if mention.text and mention.statement:
            yield from self._in_code(mention.address, fault, Located(mention.text, mention.statement))
        elif script or holder.endswith(".cs"):
            yield self._outside_statements(mention, fault, script)
        else:
            yield from self._in_resource(mention, fault)

    def _fault(self, file: str, address: str) -> BrokenReference | None:
        """What is wrong with the address, if anything is."""
        scheme, _, path = address.partition("://")
        path = posixpath.normpath(path).lstrip("/")
        inside = f"{scheme}://{path}"
        if inside in self._left_out:
            is_shipped = file in self._code.used and file not in self._left_out
            return BrokenReference("not_exported", file) if is_shipped else None
        if real := self._code.mentions.real_address(inside):
            return None if real == inside else BrokenReference("letter_case", file, note=real)
        is_hidden = "/." in inside or (self._model.files[SETTINGS].parent / path).exists()
        if is_hidden or scheme not in ("res", "uid"):
            return None
        # The highest folder on its path that holds nothing, as when git ignores it.
        folder = next((folder for folder in folders_of(inside) if folder not in self._folders), "")
        if scheme == "uid" and any(name.endswith(_BINARY_WITH_A_UID) for name in self._model.files):
            return BrokenReference("file", file, doubt="It may be the uid of a binary resource.")
        return BrokenReference("file", file, note=folder)

    def _in_resource(self, mention: Mention, fault: BrokenReference) -> Iterator[Broken]:
        section = mention.section
        assert section
        key = section.key_at(mention.start)
        if fault.file == SETTINGS and fault.kind != "letter_case":
            if section.tag != "autoload" and key != "run/main_scene":
                return
        elif section.tag != "ext_resource" and fault.kind == "file":
            # A texture's load_path names what the import makes anew.
            is_loaded = _is_only_loaded(mention.address) and key != "load_path"
            if not is_loaded or self._may_be_written(mention.address):
                fault = _doubted(fault, _MAY_BE_WRITTEN)
        yield mention.address, _doubted(fault, self._code.doubt_of_file(fault.file))

    def _outside_statements(self, mention: Mention, fault: BrokenReference, script: Script | None) -> Broken:
        """It follows `extends`, is a parameter's default, or stands in code that is not parsed."""
        doubt = self._code.doubt_of_file(fault.file)
        if script is None or any(start <= mention.start < end for start, end in script.unread):
            doubt = doubt or "This code is not parsed, and may ask first whether the file is there."
        elif mention.text:
            doubt = doubt or "It is the default of a parameter, which each caller may replace."
        return mention.address, _doubted(fault, doubt)

    def _in_code(self, address: str, fault: BrokenReference, path: Located) -> Iterator[Broken]:
        """Yields the place where the path is spelled, and then each other line that loads it."""
        reached = destinations(self._code.values, path)
        if preloads := [each for each in reached if each.call and each.call.name == "preload"]:
            # A script does not compile without it, whether or not that line can run.
            yield address, _doubted(fault, self._code.doubt_of_file(preloads[0].at.statement.script.file))
            return
        if fault.kind == "file" and any(each.purpose == "write" for each in reached):
            return
        uses = [broken for each in reached for broken in self._at_use(address, fault, each, reached)]
        if variable := path.statement.variable:
            if not reached and not self._code.usages.of(variable.name):
                yield address, _doubted(fault, f"Nothing uses {variable.name}.")
            elif variable.is_exported and fault.kind == "file":
                fault = _doubted(fault, _MAY_BE_REPLACED)
        if not uses:
            return
        fault = _doubted(fault, self._doubt_of_path(address, fault, path))
        least_doubt = min((use.doubt for use in uses), key=bool)
        places = {(fault.file, fault.line): _doubted(fault, least_doubt)}
        if "::" not in path.statement.script.address:
            places |= {(use.file, use.line): _doubted(use, fault.doubt) for use in uses if use.always_fails}
        yield from ((address, place) for place in places.values())

    def _at_use(
        self, address: str, fault: BrokenReference, use: PathUse, reached: list[PathUse]
    ) -> Iterator[BrokenReference]:
        if use.purpose in ("question", "write"):
            return
        questions = {each.at for each in reached if each.purpose == "question"}
        questions |= self._code.questions(address, "exists", "file_exists")
        is_loaded = use.purpose == "load" or (use.purpose == "unknown" and _is_only_loaded(address))
        is_its_only_path = use.purpose == "load" and self._code.values.text(use.path) == address
        for _, broken in self._code.unless_guarded(
            fault.kind,
            address,
            use.at,
            # Where the letter case is wrong, the answer is yes for the maker and no for the player.
            questions if fault.kind != "letter_case" else (),
            note=fault.note,
            doubt=_MAY_BE_WRITTEN if fault.kind == "file" and not is_loaded else "",
            is_always_missing=fault.kind == "file" and is_its_only_path,
        ):
            yield broken

    def _doubt_of_path(self, address: str, fault: BrokenReference, path: Located) -> str:
        script = path.statement.script
        if doubt := self._code.doubt_at(path):
            return doubt
        if fault.kind == "not_exported":
            names = self._code.usages.within(script)
            if "tool" in script.top.annotations or any(name in names for name in _ASK_WHERE_IT_RUNS):
                return "The script may only want it in the editor."
        if fault.kind != "file":
            return ""
        if any(not self._code.doubt_at(at) for _, at in self._code.values.calls("load_resource_pack")):
            return "It may be in a pack that the game loads."
        return _MAY_BE_WRITTEN if self._may_be_written(address) else ""

    def _may_be_written(self, address: str) -> bool:
        return any(may_become(spelling, address) for spelling in self._written)

    def _joined_paths(self) -> Iterator[tuple[str, Located]]:
        """Those that are put together from constants, as in `FOLDER + "shop.tscn"`."""
        for statement in (each for script in self._code.scripts for each in script.statements):
            end_of_last = 0
            for expression in statement.expressions:
                match expression:
                    case Binary(operator="+") | Call(name="path_join") if expression.start >= end_of_last:
                        end_of_last, path = expression.end, Located(expression, statement)
                        text = self._code.values.text(path)
                        if text.startswith("res://") and posixpath.splitext(text)[1]:
                            yield text, path

    def _line(self, holder: str, offset: int) -> int:
        """In its file, which for a built-in script is the scene."""
        file, _, built_in = holder.partition("::")
        if not built_in:
            return self._model.texts[file].count("\n", 0, offset) + 1
        script = next(each for each in self._model.resource(file).built_in_scripts() if each.id == built_in)
        return self._line(file, script.value.start) + script.source.count("\n", 0, offset)

    @cached_property
    def _written(self) -> set[str]:
        """The spellings of the paths that the game writes to, where the start or the file's name is known."""
        values, reachability = self._code.values, self._code.reachability
        calls = ((call, at) for call, at in values.calls(*WRITERS) if not reachability.obstacle(at.statement))
        paths = (at.at(path) for call, at in calls if (path := written_path(call)))
        return {
            spelling
            for path in paths
            for spelling in values.spellings(path)
            if spelling.startswith("res://") or ANYTHING not in posixpath.basename(spelling)
        }

    @cached_property
    def _folders(self) -> set[str]:
        return {folder for address in self._model.files for folder in folders_of(address)}


def _doubted(fault: BrokenReference, doubt: str) -> BrokenReference:
    return replace(fault, doubt=fault.doubt or doubt)


def _is_only_loaded(address: str) -> bool:
    return address.startswith("uid://") or address.endswith(_ONLY_LOADED)
