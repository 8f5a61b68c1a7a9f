"""Holds large downloads on loopback, for the browser to pick up. Through Playwright, 35 MB take 20 s."""

import secrets
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple


class Download(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: bytes


class Shelf(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _ShelfHandler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.downloads: dict[str, Download] = {}
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def put(self, download: Download) -> str:
        """Returns an address that works once."""
        path = f"/{secrets.token_hex()}"
        self.downloads[path] = download
        return f"http://{self.host}{path}"


class _ShelfHandler(BaseHTTPRequestHandler):
    server: Shelf

    def do_GET(self) -> None:
        status, headers, body = self.server.downloads.pop(self.path, Download(404, [], b""))
        self.send_response_only(status)
        for name, value in [*headers, ("Content-Length", str(len(body)))]:
            if name.lower() != "set-cookie":  # It would be taken for a cookie of this machine.
                self.send_header(name, value)
        with suppress(ConnectionError):
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass
