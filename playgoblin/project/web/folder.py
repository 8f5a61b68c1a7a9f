"""A browser game's folder: its files, and the scripts in them, whether or not a page loads those."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote
from urllib.request import urlopen

import msgspec
from msgspec.structs import replace

from playgoblin.project.web.libraries import is_foreign_source, is_library
from playgoblin.project.web.outline import WebOutline, outline_of
from playgoblin.project.web.source_map import SourceMap, map_named_in
from playgoblin.protocol.code import Code, OutlinedFunction, key_of
from playgoblin.protocol.project import Project

MAX_SCRIPT_BYTES = 30 << 20
PAGES = (".html", ".htm")
SCRIPTS = (".js", ".mjs")
_DATA = ".css .json .tmj .tmx .xml .csv .txt .yaml .yml .glsl .vert .frag .wgsl .atlas .fnt .bin .data .pck"
_MEDIA = ".png .jpg .jpeg .gif .webp .avif .svg .ktx2 .hdr .gltf .glb .obj .fbx .mp3 .ogg .wav .m4a .webm"
LOADED = (*PAGES, *SCRIPTS, *f"{_DATA} {_MEDIA} .ttf .otf .woff .woff2 .wasm .gz .br".split())
"""The kinds of file that a page may load."""

_HASHED_BYTES = 4 << 20
_INLINE_SCRIPT = re.compile(
    r"<!--.*?-->|<script\b(?P<tag>[^>]*)>(?P<text>.*?)</script", re.DOTALL | re.IGNORECASE
)
_IS_NO_CODE = re.compile(r"""\bsrc\s*=|\btype\s*=\s*(?!["']?(module|\w+/javascript))""", re.IGNORECASE)
_QUOTED_NAME = re.compile(r"""(?<=["'`])(?:[\w.-]*/)*([\w .-]{1,60})(?=["'`?#])""")


@dataclass(frozen=True)
class Script:
    file: str
    text: str
    source_map: SourceMap | None = None
    first_line: int = 0
    """How many lines of its page come before it."""

    @cached_property
    def outline(self) -> WebOutline:
        return outline_of(self.file, self.text, self.source_map, self.first_line)


class WebFolder:
    def __init__(self, home: Path, files: Iterable[Path]) -> None:
        self.files = {file.relative_to(home).as_posix(): file for file in files}
        self.texts = {name: _text_of(file) for name, file in self.files.items() if is_code(name)}
        self.built_into: dict[str, Script] = {}
        """The sources that the scripts' maps hold, libraries' too."""
        scripts = [
            script
            for name, text in self.texts.items()
            for script in scripts_in(name, text, _map_of(self.files[name], text))
        ]
        for script in scripts:
            if source_map := script.source_map:
                self.built_into |= dict.fromkeys(filter(source_map.text_of, source_map.files), script)
        self.scripts = [one for one in scripts if one.source_map or one.file not in self.built_into]

    @cached_property
    def sources(self) -> dict[str, str]:
        """The texts of the game's own files that its scripts were built from."""
        maps = ((name, script.source_map) for name, script in self.built_into.items())
        return {name: found.text_of(name) for name, found in maps if found and not is_foreign_source(name)}

    def code(self) -> Code:
        """Its blocks have the numbers that they have in a run's outline."""
        functions = (function for script in self.scripts for function in script.outline.functions)
        mixed = (script.file for script in self.scripts if script.outline.is_mixed)
        return Code(0, (), (), "", is_whole=False).joined(functions, mixed)

    def project(self) -> Project:
        hashes = {name: digest for name, file in self.files.items() if (digest := _hash(file))}
        hashes |= {name: key_of(text.replace("\r\n", "\n")) for name, text in self.sources.items()}
        plain = {script.file for script in self.scripts if not (script.source_map or is_library(script.file))}
        texts = {name: text for name, text in self.texts.items() if name in plain or name.endswith(PAGES)}
        quoted = (name for text in (texts | self.sources).values() for name in _QUOTED_NAME.findall(text))
        return Project(files=hashes, is_only_listed=True, quoted=dict(Counter(map(key_of, quoted))))

    def functions_in(self, file: str, old_text: str) -> list[OutlinedFunction]:
        """The outline that a file had with that text."""
        if file not in self.sources:
            scripts = [] if self._is_built(file) else scripts_in(file, old_text, None)
            return [function for script in scripts for function in script.outline.functions]
        # A source may be in any language, so its outline is tonight's without the lines that are new.
        old_lines, lines = (
            ["".join(line.split()) for line in text.split("\n")] for text in (old_text, self.sources[file])
        )
        matches = SequenceMatcher(None, old_lines, lines, autojunk=False).get_matching_blocks()
        kept = {first + offset + 1 for _, first, size in matches for offset in range(size)}
        return [
            replace(function, statements=statements)
            for function in self.built_into[file].outline.functions
            if function.script == file
            and (statements := tuple(one for one in function.statements if one.line in kept))
        ]

    def _is_built(self, file: str) -> bool:
        return any(script.source_map and script.file == file for script in self.scripts)


def is_code(file: str) -> bool:
    return file.endswith((*PAGES, *SCRIPTS))


def scripts_in(file: str, text: str, source_map: SourceMap | None) -> Iterator[Script]:
    if file.endswith(SCRIPTS):
        yield Script(file, text, source_map)
    elif file.endswith(PAGES):
        page = text.replace("\r\n", "\n")  # As the browser gives it.
        for start, end in inline_spans(page):
            yield Script(file, page[start:end], None, page.count("\n", 0, start))


def inline_spans(page: str) -> list[tuple[int, int]]:
    scripts = (found for found in _INLINE_SCRIPT.finditer(page) if found["text"])
    return [found.span("text") for found in scripts if not _IS_NO_CODE.search(found["tag"])]


def _text_of(file: Path) -> str:
    with suppress(OSError):
        if file.stat().st_size <= MAX_SCRIPT_BYTES:
            return file.read_bytes().decode("utf-8-sig", "replace")
    return ""


def _map_of(script: Path, text: str) -> SourceMap | None:
    if script.suffix not in SCRIPTS:
        return None
    # A build often writes its maps and does not name them.
    address = map_named_in(text) or f"{script.name}.map"
    with suppress(ValueError, OSError, msgspec.DecodeError):
        if address.startswith("data:"):
            return SourceMap(urlopen(address).read())
        name = unquote(address.partition("?")[0])
        if (file := script.parent / name).is_file():
            return SourceMap(file.read_bytes())
    return None


def _hash(file: Path) -> str:
    """Line ends differ between checkouts. A large file is known by its size and its beginning."""
    with suppress(OSError), file.open("rb") as stream:
        head = stream.read(_HASHED_BYTES)
        rest = file.stat().st_size - len(head)
        return hashlib.sha256(b"%d " % rest + head.replace(b"\r\n", b"\n")).hexdigest()[:12]
    return ""
