"""Serves a build's folder on loopback."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from os import PathLike
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

_ENCODINGS = {".gz": "gzip", ".br": "br"}
# The system's own table is wrong for these on many Windows machines.
_TYPES = {
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".wasm": "application/wasm",
    ".css": "text/css",
}
_EXPORTED = (*_TYPES, ".data", ".mem", ".pck", ".symbols.json")
"""Engines compress these, and expect the server to say so. A game unpacks other .gz files itself."""
# Threads need shared memory, which needs these. Unlike require-corp, this lets other hosts' files load.
_ISOLATION = {"Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "credentialless"}


class _GameFileHandler(SimpleHTTPRequestHandler):
    def translate_path(self, path: str) -> str:
        """Finds the file that is asked for, or its compressed form, which may be all that a build holds."""
        plain = super().translate_path(path)
        return next((form for form in (plain, f"{plain}.br", f"{plain}.gz") if os.path.exists(form)), plain)  # noqa: PTH110

    def guess_type(self, path: str | PathLike[str]) -> str:
        plain = Path(path).with_suffix("") if self._encoding() else Path(path)
        return _TYPES.get(plain.suffix) or super().guess_type(plain)

    def send_response(self, code: int, message: str | None = None) -> None:
        super().send_response(code, message)
        encoding = self._encoding() if code == HTTPStatus.OK else ""
        for name, value in (_ISOLATION | ({"Content-Encoding": encoding} if encoding else {})).items():
            self.send_header(name, value)

    def _encoding(self) -> str:
        file = Path(self.translate_path(self.path))
        is_meant = file.suffix == ".br" or file.stem.endswith(_EXPORTED)
        is_stand_in = str(file) != str(Path(super().translate_path(self.path)))
        return _ENCODINGS.get(file.suffix, "") if is_meant or is_stand_in else ""

    def log_message(self, format: str, *args: Any) -> None:
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


@contextmanager
def served(game: str) -> Iterator[str]:
    """Yields the address of a page's file. An address stays as it is."""
    if urlsplit(game).scheme in ("http", "https"):
        yield game
        return
    page = Path(game)
    with _Server(("127.0.0.1", 0), partial(_GameFileHandler, directory=str(page.parent))) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{quote(page.name)}"
        finally:
            server.shutdown()
