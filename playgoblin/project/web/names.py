"""Tells from a browser game's files whether it can have what a rule names.

JavaScript declares little, so the test is whether a word stands anywhere in them.
"""

import re
from collections.abc import Iterable
from pathlib import Path

from playgoblin.project.game_names import GameNames
from playgoblin.project.web.libraries import holds_a_library, is_library
from playgoblin.variables.names import SCREEN, SIZE, Name, keys_of
from playgoblin.variables.nearest import did_you_mean
from playgoblin.variables.triggers import TriggerWords

_SCRIPTS = (".js", ".mjs", ".html", ".htm")
_DATA = (".json", ".tmj", ".tmx", ".xml", ".csv", ".txt", ".yaml", ".yml", ".gltf")
"""A key may come from one of these."""
_UNREADABLE = (".wasm", ".gz", ".br")
SUFFIXES = (*_SCRIPTS, ".map", *_DATA, *_UNREADABLE)
"""Of the files that it needs."""

_GIVEN_BY_THE_WRITER = frozenset({"registry", "data", "userData", "length", "size", SIZE})
_WORD = re.compile(r"[^\W\d]\w*")
_SCRIPT_FROM_ELSEWHERE = re.compile(
    r"""(src\s*=|from|import\(?|":)\s*["']?((https?:)?//|[./]*node_modules/)"""
)


class WebNames(GameNames):
    def __init__(self, folder: Path, files: Iterable[Path]) -> None:
        self._words = set(_GIVEN_BY_THE_WRITER)
        self._game_words = set[str]()
        """Those of scripts in which the writer can tell the game's own code."""
        self._has_unread_code = False
        self._has_code_from_elsewhere = False
        for file in files:
            self._read(file, file.relative_to(folder).as_posix())

    def why_no_variable(self, name: Name) -> str:
        if name.root == SCREEN:
            return ""
        keys = [] if self._has_code_from_elsewhere else keys_of(name.path)
        return self._why_not(str(name), [name.root, *(key for key in keys if isinstance(key, str))])

    def why_no_function(self, call: TriggerWords) -> str:
        words = call.subject.split(".")
        if fault := self._why_not(call.subject, words):
            return fault
        if words[-1] in self._words - self._game_words:
            return f"`{call.subject}` is in a library or a bundle with no source map, so no call is seen"
        return ""

    def _why_not(self, written: str, words: list[str]) -> str:
        # A script may put a key together, as with "level" + 3.
        checked = (word for word in words if _WORD.fullmatch(word) and not word[-1].isdigit())
        missing = next((word for word in checked if word not in self._words), "")
        if not missing or self._has_unread_code:
            return ""
        within = "" if missing == written else f", of `{written}`"
        advice = did_you_mean(missing, self._game_words) or did_you_mean(missing, self._words)
        return f"no script of the game has the word `{missing}`{within}{advice}"

    def _read(self, file: Path, name: str) -> None:
        if name.endswith(_UNREADABLE):
            self._has_unread_code = True
            return
        try:
            text = file.read_text(encoding="utf-8", errors="replace")
        except OSError:
            self._has_unread_code = True
            return
        # A source map has its sources as JSON, where a line's first word follows an escape.
        words = set(_WORD.findall(re.sub(r"\\[nrt]", " ", text)))
        self._words |= words
        has_inline_map = "sourceMappingURL=data:" in text
        is_games_script = name.endswith(_SCRIPTS) and not is_library(name) and not holds_a_library(text)
        if is_games_script or name.endswith(".map") or has_inline_map:
            self._game_words |= words
        if is_games_script and _SCRIPT_FROM_ELSEWHERE.search(text):
            self._has_code_from_elsewhere = True
        if has_inline_map:
            self._has_unread_code = True
