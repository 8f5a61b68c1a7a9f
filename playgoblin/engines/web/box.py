"""Answers every request of the browser: lets it pass, downloads the file for it, or refuses it.

Nothing gets out by going round this, since the browser itself finds no host beyond `Reach.direct`.
Playwright's routes would not do: they miss redirects, and turn the cache off.
"""

import base64
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import urljoin

import requests
from playwright.sync_api import APIRequestContext, Browser, Error

from playgoblin.engines.web.reach import Reach, may_spell_addresses, stays_on_its_host
from playgoblin.engines.web.shelf import Download, Shelf

DOWNLOAD_S = 120
SECOND_READING_S = 10
LARGE_BYTES = 2**20

_HEADERS_FOR_OTHERS = ("origin", "range", "user-agent")
_HEADERS_FOR_A_SECOND_READING = ("accept", "authorization", "cookie")
_HEADERS_OF_THE_TRANSFER = ("content-encoding", "content-length", "transfer-encoding")

Answer = tuple[str, dict[str, Any]]
"""A method of DevTools' Fetch domain, and its parameters."""


class Box:
    def __init__(self, browser: Browser, reach: Reach, downloader: APIRequestContext, shelf: Shelf) -> None:
        self.browser, self.reach = browser, reach
        self.on_refusal: Callable[[str], bool] = lambda url: True
        """Is given the address before the page learns of the failure. False leaves the call unanswered."""
        self._downloader, self._shelf = downloader, shelf
        self._opening: set[str] = set()
        """The first request for the game's page, and its redirects."""
        self._redirect_targets: set[str] = set()
        if reach.direct is not None:
            self._devtools = browser.new_browser_cdp_session()
            self._devtools.on("Fetch.requestPaused", self._on_request)
            self._devtools.send("Fetch.enable")

    def own_file(self, url: str) -> bytes:
        """Fetches a file from the game's site, unseen by the page. Empty where there is none."""
        with suppress(Error):
            if self.reach.is_own(url) and (
                self.reach.is_direct(url) or self.reach.may_download("GET", url, "")
            ):
                response = self._downloader.get(url, max_redirects=0, timeout=1000 * DOWNLOAD_S)
                return response.body() if response.ok else b""
        return b""

    def _on_request(self, paused: dict[str, Any]) -> None:
        with suppress(Error):  # The page has given the request up, or is closed.
            if answer := self._answer(paused):
                self._devtools.send(f"Fetch.{answer[0]}", {"requestId": paused["requestId"], **answer[1]})

    def _answer(self, paused: dict[str, Any]) -> Answer | None:
        key, cause = paused["requestId"], paused.get("redirectedRequestId")
        method, url = paused["request"]["method"], paused["request"]["url"]
        headers = {name.lower(): value for name, value in paused["request"]["headers"].items()}
        kind = _kind_of(paused["resourceType"], headers)
        if kind == "document" and (not self._opening or cause in self._opening):
            self._opening.add(key)
            self.reach.move_home(url)
        if self.reach.is_direct(url):
            if method == "GET" and self.reach.is_own(url) and may_spell_addresses(url, kind):
                self.reach.spelled.read_own_later(url, partial(_read_again, url, headers))
            return "continueRequest", {}
        if method == "OPTIONS" and "access-control-request-method" in headers:
            return _grant_preflight(headers)
        if self.reach.may_download(method, url, kind, is_redirected=url in self._redirect_targets):
            return self._download(url, kind, headers)
        return self._refuse(url, kind)

    def _download(self, url: str, kind: str, headers: dict[str, str]) -> Answer:
        if not self.reach.is_own(url):
            # A page can write data into its own address, so the referer names only the site.
            site = {"referer": urljoin(headers["referer"], "/")} if "referer" in headers else {}
            headers = _only(headers, _HEADERS_FOR_OTHERS) | site
        try:
            response = self._downloader.get(url, headers=headers, max_redirects=0, timeout=1000 * DOWNLOAD_S)
            body = response.body()
            response.dispose()
        except Error:
            return "failRequest", {"errorReason": "ConnectionFailed"}
        if "location" in response.headers:
            if stays_on_its_host(url, target := urljoin(url, response.headers["location"])):
                self._redirect_targets.add(target)
        elif not self.reach.is_own(url):
            self.reach.spelled.read_library(url, kind, body)
        elif may_spell_addresses(url, kind):
            self.reach.spelled.read_own(url, body)
        kept = [h for h in response.headers_array if h["name"].lower() not in _HEADERS_OF_THE_TRANSFER]
        if len(body) > LARGE_BYTES:
            download = Download(response.status, [(h["name"], h["value"]) for h in kept], body)
            return "continueRequest", {
                "url": self._shelf.put(download)
            }  # The page sees no change of address.
        return "fulfillRequest", {
            "responseCode": response.status,
            "responsePhrase": response.status_text or "Unknown",
            "responseHeaders": kept,
            "body": base64.b64encode(body).decode(),
        }

    def _refuse(self, url: str, kind: str) -> Answer | None:
        if not self.on_refusal(url):
            return None
        # Otherwise an error page would replace the game, and a stream would try again by the wall clock.
        is_called_off = kind in ("document", "eventsource")
        return "failRequest", {"errorReason": "Aborted" if is_called_off else "BlockedByClient"}


def _only(headers: dict[str, str], names: tuple[str, ...]) -> dict[str, str]:
    return {name: value for name, value in headers.items() if name in names}


def _read_again(url: str, headers: dict[str, str]) -> bytes:
    """Fetches a file that the browser has fetched itself.

    Playwright would let other requests be judged meanwhile.
    """
    with suppress(requests.RequestException), requests.Session() as session:
        session.trust_env = False
        headers = _only(headers, _HEADERS_FOR_A_SECOND_READING)
        return session.get(url, headers=headers, allow_redirects=False, timeout=SECOND_READING_S).content
    return b""


def _kind_of(resource_type: str, headers: dict[str, str]) -> str:
    if "prefetch" in headers.get("sec-purpose", ""):
        return "prefetch"
    return "eventsource" if headers.get("accept") == "text/event-stream" else resource_type.lower()


def _grant_preflight(headers: dict[str, str]) -> Answer:
    """Allows a CORS preflight. The request that follows is judged by itself."""
    granted = {
        "Origin": headers.get("origin", "*"),
        "Methods": headers["access-control-request-method"],
        "Headers": headers.get("access-control-request-headers", "*"),
        "Credentials": "true",
    }
    listed = [{"name": f"Access-Control-Allow-{name}", "value": value} for name, value in granted.items()]
    return "fulfillRequest", {"responseCode": 204, "responseHeaders": listed}
