"""The scripts that a page has loaded: their outlines, and the sources that they were built from."""

import hashlib
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar
from urllib.parse import unquote, urljoin, urlsplit
from urllib.request import urlopen

import msgspec
from playwright.sync_api import Error as BrowserError
from playwright.sync_api import Page, Response

from playgoblin.engines.web.box import Box
from playgoblin.project.web.declarations import Declarations, declarations_of
from playgoblin.project.web.folder import MAX_SCRIPT_BYTES
from playgoblin.project.web.outline import WebOutline, lines_before, outline_of
from playgoblin.project.web.source_map import SourceMap, map_named_in
from playgoblin.protocol.code import Code
from playgoblin.protocol.events import Data, Error
from playgoblin.protocol.files import write_whole

Kept = TypeVar("Kept")

_FRAME = re.compile(r"(?P<file>[^\s(]+):(?P<line>\d{1,9}):(?P<column>\d{1,9})(?=\)?$)")


class PageScripts:
    def __init__(self, page: Page, box: Box, cache: str) -> None:
        self.code = Code(0, (), (), "", is_whole=False)
        """Of all that is outlined so far."""
        self.keys: list[str] = []
        self._page, self._box, self._cache = page, box, cache
        self._responses: dict[str, Response] = {}
        self._maps: dict[str, SourceMap | None] = {}
        self._outlined: dict[str, WebOutline] = {}
        page.on("response", self._on_response)

    def outline(self, url: str, length: int) -> WebOutline:
        """Outlines one of the game's scripts, and no library.

        `length` tells a page's inline scripts apart.
        """
        path = urlsplit(url).path
        if not self._box.reach.is_own(url) or path not in self._responses:
            return WebOutline()
        whole, first_line = self._text(path), 0
        if self._responses[path].request.resource_type == "document":
            inline = self._page.evaluate("window.__goblin.inlineScripts()")
            text = next((script for script in inline if _length(script) == length), "")
            first_line = lines_before(text, whole)
        else:
            text = whole if _length(whole) == length else ""
        key = _key(path, text)
        if key not in self._outlined:
            self._add(key, path, self._made(key, path, text, first_line))
        return self._outlined[key]

    def declarations(self, url: str, digest: str, read_text: Callable[[], str]) -> Declarations:
        """What one of the game's scripts declares. `digest` is a hash of its text."""
        if not self._box.reach.is_own(url):
            return Declarations()
        path = urlsplit(url).path

        def make() -> Declarations:
            if len(text := read_text()) > MAX_SCRIPT_BYTES:
                return Declarations()
            return declarations_of(_file_at(path), text, self._map(path, text))

        return self._cached(f"declarations-{_key(path, digest)}", Declarations, make)

    def at_its_source(self, data: Data) -> Data:
        """An error, with the places of its stack as the game's source has them."""
        if not isinstance(data, Error) or not data.stack:
            return data
        stack = [_FRAME.sub(self._mapped, line) for line in data.stack]
        if stack[0] == data.stack[0] or not (top := _FRAME.search(stack[0])):
            return msgspec.structs.replace(data, stack=stack)
        # A built script's names change with each build, and the function is part of a finding's id.
        return msgspec.structs.replace(
            data, stack=stack, file=top["file"], line=int(top["line"]), function=""
        )

    def _on_response(self, response: Response) -> None:
        if response.request.resource_type in ("script", "document") and self._box.reach.is_own(response.url):
            self._responses[urlsplit(response.url).path] = response

    def _text(self, path: str) -> str:
        with suppress(BrowserError):
            if len(body := self._responses[path].body()) <= MAX_SCRIPT_BYTES:
                return body.decode("utf-8-sig", "replace")
        return ""

    def _made(self, key: str, path: str, text: str, first_line: int) -> WebOutline:
        if not text:
            return WebOutline(is_mixed=True)
        return self._cached(
            f"outline-{key}",
            WebOutline,
            lambda: outline_of(_file_at(path), text, self._map(path), first_line),
        )

    def _cached(self, name: str, kind: type[Kept], make: Callable[[], Kept]) -> Kept:
        """Makes something, or reads it from the cache that a night's launches share."""
        kept = Path(self._cache, f"{name}.json")
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode(kept.read_bytes(), type=kind)
        made = make()
        with suppress(OSError):
            if self._cache:
                write_whole(kept, msgspec.json.encode(made))
        return made

    def _add(self, key: str, path: str, outline: WebOutline) -> None:
        self._outlined[key] = outline
        self.keys = sorted({*self.keys, *outline.keys})
        self.code = self.code.joined(outline.functions, (path,) if outline.is_mixed else ())

    def _map(self, path: str, text: str = "") -> SourceMap | None:
        if path not in self._maps and path in self._responses:
            self._maps[path], script = None, self._responses[path]
            if script.request.resource_type == "script":
                # A build often writes its maps and does not name them.
                address = urljoin(script.url, map_named_in(text or self._text(path)) or f"{path}.map")
                with suppress(ValueError, OSError, msgspec.DecodeError):
                    is_inline = address.startswith("data:")
                    data = urlopen(address).read() if is_inline else self._box.own_file(address)
                    self._maps[path] = SourceMap(data)
        return self._maps.get(path)

    def _mapped(self, frame: re.Match[str]) -> str:
        source_map = self._map(frame["file"])
        origin = source_map and source_map.origin(int(frame["line"]), int(frame["column"]) - 1)
        return f"{origin.file}:{origin.line}:{origin.column + 1}" if origin else frame[0]


def _file_at(path: str) -> str:
    return unquote(path).lstrip("/") or "index.html"


def _key(path: str, content: str) -> str:
    return hashlib.sha256(f"{path}\n{content}".encode(errors="replace")).hexdigest()[:16]


def _length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
