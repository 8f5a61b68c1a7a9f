"""A project's files as text: what each names, and which of them the game can reach."""

import posixpath
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from playgoblin.project.godot.files import INSTALLED, NOT_THE_GAMES_CODE, address_of, project_files
from playgoblin.project.godot.gdscript import COMMENT_OR_STRING

SETTINGS = "res://project.godot"
WRITER = f"res://{INSTALLED}"
_TEXTS = (".gd", ".cs", ".tscn", ".tres", ".gdshader", ".godot", ".json", ".cfg", ".dialogue", ".dtl")
_OWN_UID = re.compile(r'\A(?:\[gd_\w+ [^\n]*uid="|)(uid://\w+)|^uid="(uid://\w+)"', re.M)
_RESOURCE = re.compile(r'\[ext_resource (?:.*\buid="(uid://\w+)")?.*\bpath="(.+?)"')
_ADDRESS = re.compile(r"""(["'])\*?((?:res|uid)://.*?)\\?\1(\s*(?:\+|%|\.(?:format|path_join)\b))?""")
_RELATIVE = re.compile(r"""(?:\bpreload\(|^extends)\s*["'](?!\w+://)([^"'\n]+)["']""")
_FILLED_IN = re.compile(r"%\d*[ds]|\{\w*\}")
_FOR_THE_EDITOR = re.compile(
    r"^\[(file_customization|editor|debug)\]$.*?(?=^\[\w+\]$|\Z)|^locale/translations_pot_files=[^\n]*",
    re.M | re.S,
)
"""Settings that name files and folders which the game need not use, such as the folders' colours."""
_COMMENTS = re.compile(COMMENT_OR_STRING)
_WORD = re.compile(r"[^\W\d]\w*")
_ENGINES_CALLBACK = re.compile(r"_(?!on_)\w+|property_custom_\w+|lambda")


class Mention(NamedTuple):
    address: str
    line: int
    text: str
    """The whole line."""
    is_part: bool = False
    """The game adds to it or fills it in, or it is a folder."""


class Sources:
    def __init__(self, copy: Path, original: Path) -> None:
        """The imported copy knows every uid, but its calls and paths have been changed."""
        paths = {address_of(copy, path): path for path in project_files(copy)}
        self.paths = {name: path for name, path in paths.items() if not name.startswith(WRITER)}
        self.texts: dict[str, str] = {}
        """Scripts are without their comments."""
        self._by_uid: dict[str, str] = {}
        for name, path in self.paths.items():
            if path.suffix in (*_TEXTS, ".uid", ".import"):
                unchanged = original / path.relative_to(copy)
                path = unchanged if path.suffix in _TEXTS and unchanged.is_file() else path
                text = path.read_text(encoding="utf-8-sig", errors="replace")
                described = name.removesuffix(".uid").removesuffix(".import")
                if (uid := _OWN_UID.search(text, 0, 500)) and described in paths:
                    self._by_uid[uid[1] or uid[2]] = described
                if path.suffix in _TEXTS:
                    self.texts[name] = without_comments(text) if path.suffix == ".gd" else text
        self._sorted = sorted(self.paths)
        self.by_folded_case = {name.casefold(): name for name in self.paths}
        self.mentions = {name: list(self._mentions(name, text)) for name, text in self.texts.items()}

    @cached_property
    def used(self) -> dict[str, None]:
        """All that the settings lead to, by paths and by the names of classes."""
        classes = {
            found[1]: name
            for name, text in self.texts.items()
            if (found := re.search(r"^(?:@\w+ +)?class_name (\w+)|\bpartial class (\w+)", text, re.M))
        }
        used, queue = {SETTINGS: None}, [SETTINGS]
        for name in queue:
            words = _WORD.findall(self.texts.get(name, "")) if name.endswith(".gd") else ()
            named = [own for mention in self.mentions.get(name, ()) for own in self._meant_by(mention)]
            for own in (*named, *(classes[word] for word in words if word in classes)):
                if own not in used and own in self.paths:
                    used[own] = None
                    queue.append(own)
        return used

    @cached_property
    def words(self) -> Counter[str]:
        """How often each name stands in what is used, besides where a function of that name is defined."""
        text = "\n".join(self.texts.get(name, "") for name in self.used)
        return Counter(_WORD.findall(re.sub(r"\bfunc \w+", "", text)))

    @cached_property
    def all_code(self) -> str:
        return "\n".join(text for name, text in self.texts.items() if name.endswith((".gd", ".cs")))

    @cached_property
    def code_words(self) -> Counter[str]:
        return Counter(re.findall(r"\w+", self.all_code))

    def is_called(self, function: str) -> bool:
        return self.words[function] > 0 or bool(_ENGINES_CALLBACK.fullmatch(function))

    def doubt(self, file: str, function: str = "") -> str:
        """Why a fault in that place may do no harm."""
        if file not in self.used:
            return "Nothing in the game leads to this file."
        return f"Nothing calls {function}." if function and not self.is_called(function) else ""

    def own(self, *suffixes: str) -> list[str]:
        """The game's own files of these kinds, without add-ons and tests."""
        names = (name for name in self._sorted if name.endswith(suffixes))
        return [name for name in names if NOT_THE_GAMES_CODE.isdisjoint(name.split("/"))]

    def _mentions(self, name: str, text: str) -> Iterator[Mention]:
        if name == SETTINGS:
            text = _FOR_THE_EDITOR.sub(lambda found: "\n" * found[0].count("\n"), text)
        for number, line in enumerate(text.split("\n"), 1):
            if resource := _RESOURCE.match(line):
                # Godot goes by the uid, and only falls back on the path.
                yield Mention(self._by_uid.get(resource[1] or "") or _beside(name, resource[2]), number, line)
            elif "://" in line and not line.startswith(("[gd_", "metadata/")):
                for _, address, more in _ADDRESS.findall(line):
                    address = self._by_uid.get(address, address.partition("::")[0])
                    is_folder = address.startswith("res") and not posixpath.splitext(address)[1]
                    is_part = bool(more or is_folder or _FILLED_IN.search(address))
                    yield from [Mention(address, number, line, is_part)] * (not address.startswith(WRITER))
            if name.endswith(".gd"):
                yield from (Mention(_beside(name, own), number, line) for own in _RELATIVE.findall(line))

    def _meant_by(self, mention: Mention) -> Iterator[str]:
        prefix = _FILLED_IN.split(mention.address)[0]
        if not mention.is_part:
            is_exact = mention.address in self.paths
            yield mention.address if is_exact else self.by_folded_case.get(mention.address.casefold(), "")
        elif prefix.rstrip("/") != "res:":
            later = (self._sorted[at] for at in range(bisect_left(self._sorted, prefix), len(self._sorted)))
            yield from takewhile(lambda own: own.startswith(prefix), later)


def without_comments(source: str) -> str:
    return _COMMENTS.sub(lambda found: "" if found[0].startswith("#") else found[0], source)


def _beside(name: str, path: str) -> str:
    inside = posixpath.join(posixpath.dirname(name.removeprefix("res://")), path)
    return path if "://" in path else f"res://{posixpath.normpath(inside)}"
