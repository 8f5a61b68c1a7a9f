"""The rules for which addresses a browser game may reach, and with what."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from ipaddress import ip_address
from urllib.parse import parse_qsl, urlsplit

from playgoblin.project.web.spelled import Spelled

_TEXTS = "m?js|css|json|xml|txt|csv|atlas|fnt|tmx|tmj|tsj|ldtk|gltf|mtl|svg"
_TEXT = re.compile(rf"\.({_TEXTS})(\.gz)?$", re.IGNORECASE)
ASSET = re.compile(
    rf"\.({_TEXTS}|wasm|data|pck|bin|unityweb|zip|skel"
    r"|glb|obj|fbx|glsl|vert|frag|wgsl|png|jpe?g|webp|avif|gif|bmp|ico|ktx2?|basis|dds|hdr|exr"
    r"|mp3|ogg|opus|wav|m4a|aac|flac|mp4|webm|ogv|vtt|woff2?|ttf|otf)(\.gz|\.br)?$",
    re.IGNORECASE,
)
_CACHE_BUSTER = re.compile(
    r"((v|ver|version|rev|build|hash|t|ts|_|cb|(no)?cache(bust(er)?)?)=[\w.-]+|[\d.]+|v[\d.]+|[\da-f]{6,})?",
    re.IGNORECASE,
)
_CALLBACK = re.compile(r".*(callback|jsonp).*|cb", re.IGNORECASE)
_FILE_KINDS = ("image", "media", "texttrack", "xhr", "fetch", "other")
_THIS_MACHINE = ("127.0.0.1", "localhost")
_PORTS = {"http": 80, "ws": 80, "https": 443, "wss": 443}
# Either switch alone is ignored by some builds of Chromium.
_NO_UDP = [f"--{force}webrtc-ip-handling-policy=disable_non_proxied_udp" for force in ("", "force-")]


def host_of(url: str) -> str:
    """Returns the host, with the port if the address names one, and without a user or password."""
    return urlsplit(url).netloc.rpartition("@")[2]


def listed_address(url: str) -> str:
    """Returns an address for the report, without its query, which may hold anything and differ each time."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{host_of(url)}{parts.path}{'?…' if parts.query else ''}"


def may_spell_addresses(url: str, kind: str) -> bool:
    return kind in ("document", "script", "stylesheet") or bool(_TEXT.search(urlsplit(url).path))


def is_loopback(url: str) -> bool:
    name = urlsplit(url).hostname or ""
    try:
        return ip_address(name).is_loopback or ip_address(name).is_unspecified
    except ValueError:
        return name.rpartition(".")[2] == "localhost"


def stays_on_its_host(url: str, target: str) -> bool:
    """Whether a redirect keeps to its host. It may lead from http to https."""
    return host_of(url).lower() == host_of(target).lower()


def _endpoint(url: str) -> str:
    parts, host = urlsplit(url), host_of(url).lower()
    return host if parts.port else f"{host}:{_PORTS.get(parts.scheme, 0)}"


class Reach:
    def __init__(self, home: str, *, is_open: bool, offline: bool, allow_hosts: Sequence[str] = ()) -> None:
        self.home = home
        self.direct: list[str] | None = None
        """Each host or host:port that the browser itself may connect to. None stands for all."""
        if not is_open:
            self.direct = [_endpoint(home)] if is_loopback(home) else []
        elif offline:
            self.direct = list(_THIS_MACHINE)
        self.spelled = Spelled()
        self._offline = offline
        self._allowed = [host.lower() for host in allow_hosts]
        self._own = {_endpoint(home)}

    def switches(self, shelf: str) -> list[str]:
        """Returns the flags with which no part of Chromium finds another host, not even by its number."""
        if self.direct is None:
            return []
        rules = [*(f"MAP {place} {place}" for place in [*self.direct, shelf]), "MAP * ~NOTFOUND"]
        return [
            "--no-proxy-server",
            f"--host-resolver-rules={', '.join(rules)}",
            f"--ip-address-space-overrides={shelf}=public",  # A public page may not load from loopback.
            *_NO_UDP,
        ]

    def move_home(self, url: str) -> None:
        """Counts a site as the game's, because the game's address redirects there."""
        self._own.add(_endpoint(url))

    def is_own(self, url: str) -> bool:
        return _endpoint(url) in self._own

    def is_direct(self, url: str) -> bool:
        if self.direct is None or urlsplit(url).scheme not in _PORTS:
            return True
        return _endpoint(url) in self.direct or urlsplit(url).hostname in self.direct

    def may_download(self, method: str, url: str, kind: str, *, is_redirected: bool = False) -> bool:
        """Whether a request that the browser cannot make is made for it. `kind` is its resource type."""
        parts = urlsplit(url)
        if (
            method != "GET"
            or kind == "eventsource"
            or (self._offline and parts.hostname not in _THIS_MACHINE)
        ):
            return False
        if self.is_own(url):
            return True
        if kind == "document":  # The bot follows no page to another site.
            return False
        return is_redirected or self._is_allowed(url) or (is_file(url, kind) and url in self.spelled)

    def _is_allowed(self, url: str) -> bool:
        """Whether `allow_hosts` has the host. A host without a port stands for the usual ports."""
        spellings = (host_of(url).lower(), _endpoint(url))
        return any(fnmatchcase(host, allowed) for allowed in self._allowed for host in spellings)


def is_file(url: str, kind: str) -> bool:
    """Whether the request is for a plain file.

    A call to an API may change something, even where its address is spelled out.
    """
    parts = urlsplit(url)
    if kind in ("stylesheet", "font"):
        return True
    if kind == "script":
        return not any(
            _CALLBACK.fullmatch(key) and not value.isdigit() for key, value in parse_qsl(parts.query)
        )
    return kind in _FILE_KINDS and bool(ASSET.search(parts.path) and _CACHE_BUSTER.fullmatch(parts.query))
