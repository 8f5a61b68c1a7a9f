"""Holds each path that a project's files name against the files that it has, and that its export has."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass
from functools import cached_property

from playgoblin.analysis.derived.errors import folders_of
from playgoblin.project.godot.sweep.scripts import Script
from playgoblin.project.godot.sweep.sources import SETTINGS, Mention, Sources
from playgoblin.project.swept import Broken
from playgoblin.protocol.events import BrokenReference

_ONLY_READ = re.compile(r"\.(t?scn|t?res|gd|cs|gdshader|png|jpe?g|svg|webp|wav|ogg|mp3|glb|gltf|[ot]tf)$")
_NO_LOAD = re.compile(
    r"exists\w*\(|WRITE|\bsave\w*\(|[=!]= *[\"']res|_with\(|\.(replace|trim_\w+|contains)\("
)
_DECLARED = re.compile(r"(@export\S*\s+)?(?:const|var) (\w+)")
_OF_THE_GAME = re.compile(r"run/main_scene|\w+=\"\*?(res|uid)://[^\"]*\"$")
_KNOWS_WHERE_IT_RUNS = re.compile(r"^@tool|has_feature\(|is_editor_hint|is_debug_build", re.M)


@dataclass(frozen=True)
class MissingFiles:
    sources: Sources
    scripts: Mapping[str, Script]
    left_out: Set[str]

    def broken(self) -> Iterator[Broken]:
        sources = self.sources
        for file in [SETTINGS, *sources.own(".gd", ".cs", ".tscn", ".tres")]:
            for mention in sources.mentions[file]:
                address = mention.address
                inside = (
                    address
                    if "://" not in address[:6]
                    else address[:6] + posixpath.normpath(address[6:]).lstrip("/")
                )
                is_hidden = "/." in inside or (sources.paths[SETTINGS].parent / inside[6:]).exists()
                is_at_home = inside in sources.paths and inside not in self.left_out
                if mention.is_part or is_at_home or _NO_LOAD.search(mention.text):
                    continue
                if inside in self.left_out:
                    yield from self._not_exported(file, mention)
                elif real := sources.by_folded_case.get(inside.casefold()):
                    yield (
                        address,
                        BrokenReference("letter_case", file, mention.line, real, self.sources.doubt(file)),
                    )
                elif not is_hidden and (file != SETTINGS or _OF_THE_GAME.match(mention.text)):
                    folder, doubt = self._missing_folder(inside), self._file_doubt(file, mention)
                    yield address, BrokenReference("file", file, mention.line, folder, doubt)

    def _missing_folder(self, address: str) -> str:
        """The highest on its path that holds nothing, as when git ignores it."""
        return next((folder for folder in folders_of(address) if folder not in self._folders), "")

    @cached_property
    def _folders(self) -> set[str]:
        return {folder for address in self.sources.paths for folder in folders_of(address)}

    def _not_exported(self, file: str, mention: Mention) -> Iterator[Broken]:
        is_shipped = _OF_THE_GAME.match(mention.text) if file == SETTINGS else file not in self.left_out
        if is_shipped and file in self.sources.used:
            script = self.scripts.get(file)
            doubt = self.sources.doubt(file, script.function_at(mention.line) if script else "")
            if script and _KNOWS_WHERE_IT_RUNS.search(script.text):
                doubt = doubt or "The script may only want it in the editor."
            yield mention.address, BrokenReference("not_exported", file, mention.line, "", doubt)

    def _file_doubt(self, file: str, mention: Mention) -> str:
        script, declared = self.scripts.get(file), _DECLARED.match(mention.text)
        is_uid = mention.address.startswith("uid")
        if is_uid and self._has_binary_resources:
            return "It may be the uid of a binary resource."
        if mention.text.startswith("[ext_") or "preload(" in mention.text:
            return self.sources.doubt(file)
        if not (is_uid or _ONLY_READ.search(mention.address)) or mention.text.startswith("load_path"):
            return "The game may write it, or never load it."
        if script is None:
            return self.sources.doubt(file)
        if declared and declared[1]:
            return "It is the default of an exported variable, which a scene may replace."
        if declared and self.sources.words[declared[2]] < 2:
            return f"Nothing uses {declared[2]}."
        is_written = re.search(r"exists\w*\(|WRITE|ResourceSaver|\bsave_(png|jpg|webp|to_wav)", script.text)
        if is_written and not mention.address.endswith(".tscn"):
            return "The script writes files, or asks whether they exist."
        return self.sources.doubt(file, script.function_at(mention.line))

    @cached_property
    def _has_binary_resources(self) -> bool:
        return any(
            name.endswith((".scn", ".res", ".material", ".mesh", ".theme")) for name in self.sources.paths
        )
