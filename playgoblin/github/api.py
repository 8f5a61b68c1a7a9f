"""GitHub's REST API through PyGithub, without its retries: they repeat a POST, and so file duplicates."""

import os
import re
import time
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import urlsplit

import msgspec
from github import Auth, Github, GithubException
from msgspec import Struct
from requests import RequestException

from playgoblin.errors import GoblinError
from playgoblin.github.safe_text import plain

PUBLIC_API = "https://api.github.com"
TOKEN_NAMES = ("GITHUB_TOKEN", "GH_TOKEN")
TRIES = 4
MAX_WAIT_S = 3700
"""An hour's allowance may have to come round."""
RATE_LIMIT_PAUSE_S = 60.0
"""The first wait where a refusal names no time. It doubles with each try."""

_MEMBERS = ("OWNER", "MEMBER", "COLLABORATOR")
_NEXT_PAGE = re.compile(r'<([^>]+)>; rel="next"')

Reply = TypeVar("Reply")


class RefusedError(GoblinError):
    """GitHub did not carry out a request."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(f"GitHub answered {status}: {message}")
        self.status = status


class UnclearError(GoblinError):
    """GitHub may or may not have carried out a request."""


class User(Struct):
    login: str
    type: str = "User"


class Post(Struct, kw_only=True):
    """An issue, a pull request or a comment."""

    id: int
    html_url: str
    body: str | None = None
    user: User | None = None
    author_association: str = "NONE"


def token_in_environment() -> str | None:
    return next((value.strip() for name in TOKEN_NAMES if (value := os.environ.get(name, "")).strip()), None)


def check_repository(name: str) -> None:
    if not re.fullmatch(r"[\w-]+/(?!\.+$)[\w.-]+", name, re.ASCII):
        raise GoblinError(f"--repo is OWNER/NAME, not {plain(name)!r}")


class Api:
    """GitHub's REST API. Paths are relative to one repository."""

    def __init__(self, repository: str, token: str, url: str | None, say: Callable[[str], None]) -> None:
        check_repository(repository)
        url = (url or os.environ.get("GITHUB_API_URL") or PUBLIC_API).rstrip("/")
        parts = urlsplit(url)
        if parts.scheme != "https" and (parts.scheme, parts.hostname) != ("http", "127.0.0.1"):
            raise GoblinError("the API's address must begin with https://, as in https://HOST/api/v3")
        if not re.fullmatch(r"[!-~]+", token):
            raise GoblinError("the token has spaces or other characters that no token has")
        # Enterprise Server has no limits by default, and says so in its replies where it has.
        pause = 1.0 if (parts.hostname or "").endswith((".github.com", ".ghe.com")) else None
        client = Github(
            auth=Auth.Token(token),
            base_url=url,
            retry=None,
            timeout=30,
            seconds_between_requests=None,
            seconds_between_writes=pause,
        )
        self._requester, self._root, self._say = client.requester, f"/repos/{repository}", say
        self._waited = 0.0

    def get(self, path: str, shape: type[Reply]) -> Reply:
        return _read(self._request("GET", self._root + path, None)[1], shape)

    def pages(self, path: str, shape: type[Reply]) -> Iterator[Reply]:
        url: str | None = f"{self._root}{path}{'&' if '?' in path else '?'}per_page=100"
        while url:
            headers, page = self._request("GET", url, None)
            yield from (_read(item, shape) for item in _read(page, list))
            following = _NEXT_PAGE.search(headers.get("link", ""))
            url = urlsplit(following[1])._replace(fragment="").geturl() if following else None

    def send(self, verb: str, path: str, data: dict[str, Any], shape: type[Reply]) -> Reply:
        """Sends a request that may be repeated with no harm."""
        return _read(self._request(verb, self._root + path, data)[1], shape)

    def create(
        self, path: str, data: dict[str, Any], shape: type[Reply], find: Callable[[], Reply | None]
    ) -> Reply:
        """Sends a POST, and never twice.

        Where the reply is lost, `find` looks for what may have been made.
        """
        try:
            return _read(self._request("POST", self._root + path, data, repeatable=False)[1], shape)
        except UnclearError:
            self._wait(2)
            if (found := find()) is None:
                raise
            return found

    def is_trusted(self, post: Post) -> bool:
        """Whether a member, a bot or the token's owner wrote it.

        Anyone can write a marker into a public repository, and so silence a finding.
        """
        if post.author_association in _MEMBERS or (post.user and post.user.type == "Bot"):
            return True
        return post.user is not None and post.user.login == self._own_login

    @cached_property
    def _own_login(self) -> str:
        try:
            return _read(self._request("GET", "/user", None)[1], User).login
        except RefusedError:
            return ""  # A workflow's token is nobody's.

    def _request(
        self, verb: str, url: str, data: dict[str, Any] | None, *, repeatable: bool = True
    ) -> tuple[dict[str, Any], Any]:
        for tried in range(TRIES):
            try:
                return self._requester.requestJsonAndCheck(verb, url, input=data)
            except GithubException as error:
                message = plain(str(error.data.get("message", "")) if isinstance(error.data, dict) else "")
                pause, is_limit = _rate_limit_pause(error, message, tried), True
                if pause is None and error.status < 500:
                    raise RefusedError(error.status, message) from None
                if pause is None:
                    pause, is_limit, message = 2**tried, False, f"it answered {error.status}"
            except (RequestException, ValueError, RuntimeError) as error:
                pause, is_limit, message = 2**tried, False, type(error).__name__
            if not (is_limit or repeatable) or tried == TRIES - 1 or self._waited + pause > MAX_WAIT_S:
                break
            if is_limit:
                self._say(f"GitHub's rate limit was reached: waiting {pause:.0f} s.")
            self._wait(pause)
        if is_limit:
            raise GoblinError("GitHub's rate limit holds. Run this again later; nothing will be filed twice")
        raise UnclearError(f"no clear reply from GitHub ({message}). Run this again; nothing is filed twice")

    def _wait(self, seconds: float) -> None:
        self._waited += seconds
        time.sleep(seconds)


def _rate_limit_pause(error: GithubException, message: str, tried: int) -> float | None:
    headers = {name.lower(): str(value) for name, value in (error.headers or {}).items()}
    if error.status not in (403, 429):
        return None
    if headers.get("retry-after", "").isdecimal():
        return float(headers["retry-after"])
    if headers.get("x-ratelimit-remaining") == "0" and headers.get("x-ratelimit-reset", "").isdecimal():
        return max(0, float(headers["x-ratelimit-reset"]) - time.time()) + 1
    return RATE_LIMIT_PAUSE_S * 2**tried if error.status == 429 or "rate limit" in message.lower() else None


def _read(reply: object, shape: type[Reply]) -> Reply:
    try:
        return msgspec.convert(reply, shape)
    except msgspec.ValidationError as error:
        raise UnclearError(f"that server does not answer as GitHub's API does: {error}") from None


def connect(repo: str, url: str | None, say: Callable[[str], None], *, needs_token: bool) -> Api | None:
    check_repository(repo)
    if not (token := token_in_environment()) and needs_token:
        raise GoblinError("there is no token: set GITHUB_TOKEN or GH_TOKEN")
    return Api(repo, token, url, say) if token else None
