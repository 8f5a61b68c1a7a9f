"""Collects the addresses that a browser game's files spell out whole. No data of the play can be in those."""

import html
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from urllib.parse import unquote, urljoin, urlsplit

_ADDRESS = re.compile(r"""(?<![\w/+])(?=(//[\w\[][^"`<>\\\r\n]{0,2000}))""")
_ENDS = (re.compile(r"[^']*"), re.compile(r"[^'\s]*"), re.compile(r"[^'\s)]*"))
"""An address may be in quotes, in a list such as `srcset`, or in `url(...)`."""
_ESCAPE = re.compile(r"\\/|\\u00[2-7][\da-fA-F]|&#?\w{2,6};")
_IN_A_STYLE = re.compile(r"""(?:url\(\s*|@import\s*(?=["']))(?:"([^"\n]+)"|'([^'\n]+)'|([^\s()"']+))""")
_IMPORTED = re.compile(r"""\b(?:from|import)\s*(?:\(\s*)?["'`]([^"'`\s]+)["'`]""")
_IMPORT_MAP = re.compile(r"""type=["']?importmap[^<>]*>([^<]*)""", re.IGNORECASE)
_BASE = re.compile(r"""<base\s[^<>]*?href=["']?([^"'\s>]+)""", re.IGNORECASE)
_LINKED = re.compile(r"""\b(?:src|href|poster)=(?:"([^"\n]+)"|'([^'\n]+)'|([^\s>"']+))""", re.IGNORECASE)


class Spelled:
    def __init__(self) -> None:
        self._addresses: set[str] = set()
        self._modules: set[str] = set()
        """Those imported by a name, such as three/addons/Sky.js."""
        self._module_folders: dict[str, str] = {}
        """From the import maps: where the modules lie whose names begin so."""
        self._unread: dict[str, tuple[str, Callable[[], bytes]]] = {}

    def __contains__(self, url: str) -> bool:
        key = _key(url)
        while not self._has(key) and self._unread:
            address, load = self._unread.pop(next(iter(self._unread)))
            self.read_own(address, load())
        return self._has(key)

    def read_own_later(self, url: str, load: Callable[[], bytes]) -> None:
        """Most games ask nothing of other hosts, and so have nothing read."""
        self._unread[urlsplit(url).path] = (url, load)

    def read_own(self, url: str, body: bytes) -> None:
        text = _ESCAPE.sub(_unescaped, body.decode("utf-8", "replace"))
        for found in _ADDRESS.findall(text):
            self._addresses.update(_key(match[0].strip()) for end in _ENDS if (match := end.match(found)))
        if base := _BASE.search(text):
            self._add(_joined(url, base[1]), _LINKED, text)
        self._modules.update(_IMPORTED.findall(text))
        for import_map in _IMPORT_MAP.findall(text):
            self._module_folders.update(_folders_in(import_map, url))

    def read_library(self, url: str, kind: str, body: bytes) -> None:
        """Another host's stylesheet brings the files that it names, and its module those that it imports."""
        if kind == "stylesheet":
            self._add(url, _IN_A_STYLE, body.decode("utf-8", "replace"))
        elif kind == "script":
            self._modules.update(names := _IMPORTED.findall(body.decode("utf-8", "replace")))
            self._addresses.update(_key(_joined(url, name)) for name in names)

    def _add(self, base: str, pattern: re.Pattern[str], text: str) -> None:
        self._addresses.update(_key(_joined(base, "".join(groups))) for groups in pattern.findall(text))

    def _has(self, key: str) -> bool:
        return bool(key) and (
            key in self._addresses
            or any(
                key.startswith(folder) and name + key.removeprefix(folder) in self._modules
                for name, folder in self._module_folders.items()
            )
        )


def _folders_in(import_map: str, page: str) -> Iterator[tuple[str, str]]:
    with suppress(ValueError, AttributeError, TypeError, RecursionError):  # The browser ignores it too.
        for name, target in json.loads(import_map).get("imports", {}).items():
            if name.endswith("/") and (folder := _key(_joined(page, target))):
                yield name, folder


def _unescaped(escape: re.Match[str]) -> str:
    return html.unescape(escape[0]) if escape[0].startswith("&") else str(json.loads(f'"{escape[0]}"'))


def _joined(base: str, address: str) -> str:
    try:
        return urljoin(base, address)
    except ValueError:
        return ""


def _key(url: str) -> str:
    """The same for a file's spelling and the browser's. Empty for what is no address."""
    try:
        parts = urlsplit(url)
        port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
    except ValueError:
        return ""
    path = urlsplit(urljoin("http://host/", f".{parts.path or '/'}")).path if parts.hostname else ""
    login = parts.netloc[: parts.netloc.rfind("@") + 1]
    return path and unquote(f"{login}{parts.hostname}{port}{path}{'?' if parts.query else ''}{parts.query}")
