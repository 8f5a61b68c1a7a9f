"""Collects what goes wrong in a page: its errors, the files that do not come, and its blocked calls."""

import json
import re
import time
from collections import Counter
from typing import Literal
from urllib.parse import urlsplit

from playwright.sync_api import ConsoleMessage, Page, Request, Response, WebSocket
from playwright.sync_api import Error as PageError

from playgoblin.engines.web.engine_lines import EngineLines
from playgoblin.engines.web.reach import ASSET, Reach, host_of, listed_address
from playgoblin.protocol.events import CallBlocked, Data, Error, RequestFailed

LONGEST_LOAD_S = 10
MAX_STACK = 30
MAX_REFUSALS_A_FRAME = 100
"""Of one address. A game that tries again at once would otherwise keep the clock stopped for ever."""

_PLACE = re.compile(r"at (?:(?P<function>.+?) \()?(?P<file>\S+):(?P<line>\d{1,9}):\d+\)?$")
_NOTE = "__goblin"
"""Begins a console line of errors.js. JSON follows, and then what the game logged."""
_STREAMS = ("media", "eventsource", "websocket", "ping")
_NO_CONNECTION = re.compile(
    r"(?:WebSocket connection to '|Failed to establish a connection to )(\w+://[^/]+)"
)
_ASKED_BY_THE_BROWSER = re.compile(r"/(favicon\.ico|apple-touch-icon[^/]*)$|\.map$")
_OUR_DOING = re.compile("ERR_ABORTED|ERR_BLOCKED_BY_CLIENT")
_NOT_THE_GAMES = ("Failed to load resource", "net::ERR_", "blocked by CORS policy")
_REFUSED_TO_THE_BOT = re.compile(r"pointer lock|Permissions check failed|ServiceWorker", re.IGNORECASE)


class PageFault:
    def __init__(self, page: Page, reach: Reach) -> None:
        self.news: list[tuple[Data, str]] = []
        """Each event's data and detail, since they were last taken."""
        self._reach = reach
        self._origin = "://".join(urlsplit(reach.home)[:2])
        self._loading: dict[Request, float] = {}
        self._failed: set[str] = set()
        self._refusals: Counter[str] = Counter()
        self._engine_lines = EngineLines()
        page.on("pageerror", self._on_exception)
        page.on("console", self._on_console)
        page.on("request", self._on_request)
        page.on("response", self._on_response)
        page.on("requestfinished", self._on_finished)
        page.on("requestfailed", self._on_failed)
        page.on("websocket", self._on_socket)

    def take_news(self) -> list[tuple[Data, str]]:
        self._loading = {r: began for r, began in self._loading.items() if not self._is_unanswered(r.url)}
        self._refusals.clear()
        news, self.news = self.news, []
        return news

    def on_refusal(self, url: str) -> bool:
        """Returns whether the page is to be told."""
        self._refusals[url.partition("?")[0]] += 1
        self._add_blocked(url)
        return not self._is_unanswered(url)

    def has_blocked_call(self) -> bool:
        return any(isinstance(data, CallBlocked) for data, _ in self.news)

    def is_loading(self) -> bool:
        """Whether a file is still loading. A request that stays open is a stream, and no load."""
        return any(
            time.monotonic() - began < LONGEST_LOAD_S and not self._is_unanswered(request.url)
            for request, began in self._loading.items()
        )

    def _is_unanswered(self, url: str) -> bool:
        return self._refusals[url.partition("?")[0]] > MAX_REFUSALS_A_FRAME

    def _add_blocked(self, url: str) -> None:
        self.news.append((CallBlocked(listed_address(url)), host_of(url)))

    def _local(self, text: str) -> str:
        """Drops the origin and the query from addresses.

        The port differs in every run, and a query may hold the seed.
        """
        return re.sub(r"\?[^\s:)]*", "", text.replace(self._origin, "")) if "://" in text else text

    def _error_at(self, kind: Literal["exception", "error"], trace: str) -> Error:
        lines = (line.strip() for line in trace.splitlines())
        stack = [self._local(line) for line in lines if line.startswith("at ") and "://" in line][:MAX_STACK]
        data = Error(kind=kind, stack=stack)
        if place := _PLACE.match(stack[0] if stack else ""):
            data.file, data.line = place["file"], int(place["line"])
            # The function is part of a finding's id, and a logged error is known by its file alone.
            data.function = (place["function"] or "") if kind == "exception" else ""
        return data

    def _on_exception(self, error: PageError) -> None:
        if not _REFUSED_TO_THE_BOT.search(error.message):
            message = self._local(": ".join(filter(None, (error.name, error.message))))
            self.news.append((self._error_at("exception", error.stack or ""), message))

    def _on_console(self, message: ConsoleMessage) -> None:
        if message.type not in ("error", "assert"):
            return
        text = message.text
        if text.startswith(_NOTE + "{"):
            note, end = json.JSONDecoder().raw_decode(text, len(_NOTE))
            if "blocked" in note:
                self._add_blocked(note["blocked"])
            else:
                self._add_logged(self._error_at("error", note["stack"]), text[end + 1 :])
        elif (failed := _NO_CONNECTION.match(text)) and not self._reach.is_direct(failed[1]):
            self._add_blocked(failed[1])
        else:
            file, line = self._local(message.location["url"]), message.location["lineNumber"] + 1
            self._add_logged(Error(kind="error", file=file, line=line), text)

    def _add_logged(self, data: Error, text: str) -> None:
        if self._engine_lines.take(data, text) and not any(words in text for words in _NOT_THE_GAMES):
            self.news.append((data, self._local(text)))

    def _on_socket(self, socket: WebSocket) -> None:
        """Notes blocked sockets of frames and workers. sockets.js sees to the page's."""
        if not self._reach.is_direct(socket.url):
            socket.on("socketerror", lambda _: self._add_blocked(socket.url))

    def _on_request(self, request: Request) -> None:
        url, kind = request.url, request.resource_type
        is_refused = not self._reach.is_direct(url) and not self._reach.may_download(
            request.method, url, kind
        )
        if is_refused or kind not in _STREAMS:
            self._loading[request] = time.monotonic()

    def _on_response(self, response: Response) -> None:
        is_page = response.headers.get("content-type", "").startswith("text/html")
        if response.status >= 400:
            self._fail(response.request, f"was answered with {response.status}")
        elif response.status == 200 and is_page and ASSET.search(urlsplit(response.url).path):
            self._fail(
                response.request, "was answered with an HTML page, as a server does that has no such file"
            )

    def _on_finished(self, request: Request) -> None:
        self._loading.pop(request, None)

    def _on_failed(self, request: Request) -> None:
        self._on_finished(request)
        failure = request.failure or ""
        is_boxed_out = "ERR_NAME_NOT_RESOLVED" in failure and not self._reach.is_direct(request.url)
        if not is_boxed_out and not _OUR_DOING.search(failure):
            self._fail(request, f"failed with {failure}")

    def _fail(self, request: Request, reason: str) -> None:
        name = self._local(request.url)
        if (
            name not in self._failed
            and request.url.startswith("http")
            and not _ASKED_BY_THE_BROWSER.search(name)
        ):
            self._failed.add(name)
            # An API may well say no, as to a player who is not logged in.
            is_file = request.resource_type not in ("fetch", "xhr", "ping") or bool(ASSET.search(name))
            self.news.append((RequestFailed(reason, is_file and name.startswith("/")), name))
