"""Takes secrets and home paths out of a game's words, before they are stored or sent."""

import json
import os
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeGuard

from playgoblin.protocol.events import LawTested, Variables
from playgoblin.protocol.secret_names import HIDDEN as HIDDEN
from playgoblin.protocol.secret_names import LEAST_SECRET, secret_args
from playgoblin.protocol.source_secrets import hide_assigned_secrets
from playgoblin.protocol.variable_labels import Labels
from playgoblin.protocol.variable_secrets import VariableScrubber

WORDLESS_EVENTS = {"pos", "input", "frames", "ground", "code_reached", "code_counted"}
# A replay finds nodes and scenes again by the names in these.
WORDLESS_EVENTS |= {"player_found", "controls", "contact", "scene_change"}

_MAX_REMEMBERED = 1_000
_WORDLESS = frozenset((int, float, bool, type(None)))
_SEQUENCES = (list, tuple)
_SECRET_NAME = re.compile(
    r"TOKEN|SECRET|PASSW(OR)?D|CREDENTIAL|WEBHOOK|API_?KEY|_(KEY|PASS|PAT|DSN)$", re.IGNORECASE
)
_SECRET_FIELD = re.compile(r"(token|secret|password|api[_-]?key)$", re.IGNORECASE)
_SECRETS = re.compile(
    r"(?:gh[pousr]_|github_pat_|glpat-|xox[abp]-|AKIA)[\w-]{6,}"
    r"|\b(?:[sr]k_(?:live|test)_|sk-(?:proj|ant)-|AIza)[\w-]{16,}"
    r"|(?<=/api/webhooks/)\d+/[\w-]{16,}"
    r"|\beyJ[\w-]{10,}[\w.-]*"
    r"|(?<=://)[^\s/:@]{1,200}:[^\s/@]{1,500}(?=@)"
)
_NAMED_SECRETS = re.compile(
    r"(\bBearer\s|(?:token|secret|password|api[_-]?key)\\?[\"']?\s?[=:]\s?\\?[\"']?)[\w.~+/=%!-]{8,}",
    re.IGNORECASE,
)
_AFTER_A_FLAG = re.compile(
    r"((?<![\w-])--?[\w-]{0,40}(?:token|secret|password|api[_-]?key)(?: +[\"']?|\\?[\"'], ?\\?[\"']))"
    r"(?!-)[^\s\"'\\]{8,}",
    re.IGNORECASE,
)
"""In a command line that a game prints, as text or as a list."""
_HOMES = re.compile(
    r"(?<![A-Z])[A-Z]:[\\/]+Users[\\/]+(?:[^\\/\n\"]{1,60}(?=[\\/])|[^\\/\s\"]+)"
    r"|(?:(?<=file://)|(?<![\w/]))/(?:home|Users)/[^/\s\"]+",
    re.IGNORECASE,
)
_HINT = re.compile(
    r"gh[pousr]_|github_pat_|glpat-|xox[abp]-|akia|k_live_|k_test_|sk-|aiza|/webhooks/|eyj"
    r"|bearer|token|secret|password|ap.{1,3}key|users|/home/"
)
"""Each match of the four patterns above holds one of these once its case is folded, or is part of a URL."""
_OF_VARIABLES = {kind.TYPE: b'"%s"' % kind.TYPE.encode() for kind in (Variables, LawTested)}
_TYPE = re.compile(rb'"type": ?"(\w+)"')
_NOT_THE_GAMES_WORDS = (
    "type",
    "kind",
    "cause",
    "purpose",
    "severity",
    "status",
    "id",
    "fingerprint",
    "fault",
    "result",
    "last_status",
    "folder",
)
_NODE_PATHS = ("path", "source", "taken_by", "changes", "touching")
_NAMING_NODES = ("text", "click", "dead_button", "escape")
_WEB_PAGE = re.compile(r"/[^/]+/[^/]*")
"""A scene of a browser game, such as /home/index.html, is no file in somebody's home."""


class Scrubber:
    """Knows this machine's secrets and home folder."""

    def __init__(self, places: Mapping[str, str] | None = None, args: Sequence[str] = ()) -> None:
        """`places` maps other folders to their stand-ins. A secret in `args` is hidden everywhere."""
        values = {value.strip() for name, value in os.environ.items() if _SECRET_NAME.search(name)}
        values.update(secret_args(args).values())
        # A log is scrubbed line by line, and a key may have several.
        lines = {line.strip() for value in values for line in value.splitlines()}
        self._secrets = sorted((line for line in lines if len(line) >= LEAST_SECRET), key=len, reverse=True)
        self._places = places or {}
        self._home = _pattern_for(Path.home())
        self.text = lru_cache(4096)(self._scrub)
        self.variables = VariableScrubber(self.value, self._secrets)
        self._labels = Labels()

    def value(self, value: Any, kept: tuple[str, ...] = ()) -> Any:
        """Any JSON value, with the fields named in `kept` as they are."""
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, dict):
            return {
                self.text(name): field if type(field) in _WORDLESS else self._field(name, field, kept)
                for name, field in value.items()
            }
        if isinstance(value, _SEQUENCES):
            return [item if type(item) in _WORDLESS else self.value(item, kept) for item in value]
        return value

    def args(self, args: Sequence[str]) -> list[str]:
        """A command line, in which a flag may make a secret of the next argument."""
        secrets = secret_args(args)
        return [
            self.text(arg.removesuffix(secrets[index]) + HIDDEN if index in secrets else arg)
            for index, arg in enumerate(args)
        ]

    def source(self, code: str, *, is_gdscript: bool = False) -> str:
        """Source code, in which `token = next_token()` is no secret. It keeps its lines."""
        code = hide_assigned_secrets(code, scrub_by_shape, is_gdscript=is_gdscript)
        return "\n".join(_SECRETS.sub(HIDDEN, self._without_known(line)) for line in code.split("\n"))

    def report(self, document: Any) -> Any:
        """The contents of findings.json."""
        return self.value(document, _NOT_THE_GAMES_WORDS)

    def data(self, event_type: str, raw: bytes) -> bytes:
        """An event's data as JSON. What holds no secret comes back byte for byte."""
        if b'"' not in raw or (b"\\" not in raw and b'"args"' not in raw and self._is_clean(raw)):
            return raw
        kept = _NODE_PATHS if event_type in _NAMING_NODES else ()
        return self._json(raw, lambda data: self.value(data, kept))

    def event(self, line: bytes) -> bytes:
        """Scrubs the next line of an events.jsonl, without its line end."""
        event_type = found[1].decode() if (found := _TYPE.search(line)) else ""
        if event_type in WORDLESS_EVENTS and line.count(b'"type"') == 1:
            return line
        for kind, quoted in _OF_VARIABLES.items():
            if quoted in line and (scrubbed := self._variables_event(line, kind)) is not None:
                return scrubbed
        kept = _NODE_PATHS if event_type in _NAMING_NODES else ()
        return self._json(line, lambda event: self.value(event, ("type", *kept)))

    def _variables_event(self, line: bytes, kind: str) -> bytes | None:
        """Scrubs a line of variables. Returns None for a line of another type."""
        try:
            event = json.loads(line.decode("utf-8", "replace"), strict=False)
            if not isinstance(event, dict) or event.get("type") != kind:
                return None
            clean = {
                self.text(name): self.variables.data(field, self._labels)
                if name == "data"
                else self.value(field)
                for name, field in event.items()
            }
            return line if clean == event else json.dumps(clean, separators=(",", ":")).encode()
        except (ValueError, RecursionError):
            # Nothing tells which value has which name, and no reader could use them.
            return b'{"type":%s' % _OF_VARIABLES[kind]

    def _json(self, raw: bytes, scrubbed: Callable[[Any], Any]) -> bytes:
        text = raw.decode("utf-8", "replace")
        try:
            parsed = json.loads(text, strict=False)
            clean = scrubbed(parsed)
            return raw if clean == parsed else json.dumps(clean, separators=(",", ":")).encode()
        except (ValueError, RecursionError):
            return raw if self.text(text) == text else self.text(text).encode()

    def _is_clean(self, raw: bytes) -> bool:
        text = raw.decode("utf-8", "replace")
        # A scrubber may serve a whole night, and must not keep its long data.
        return (self.text if len(text) <= _MAX_REMEMBERED else self._scrub)(text) == text

    def _field(self, name: str, value: Any, kept: tuple[str, ...]) -> Any:
        if name in kept and not isinstance(value, dict):
            return value
        if name == "args" and _are_texts(value):
            return self.args(value)
        if name == "source" and isinstance(value, dict) and _are_texts(lines := value.get("lines")):
            return self.value(value | {"lines": None}, kept) | {
                "lines": self.source("\n".join(lines)).split("\n")
            }
        if not isinstance(value, str):
            return self.value(value, kept)
        if name == "scene" and _WEB_PAGE.fullmatch(value):
            return value
        return HIDDEN if len(value) >= LEAST_SECRET and _is_secret_field(name) else self.text(value)

    def _scrub(self, text: str) -> str:
        return scrub_by_shape(self._without_known(text))

    def _without_known(self, text: str) -> str:
        for secret in self._secrets:
            if secret[:LEAST_SECRET] in text:
                # A title or a long message may have been cut in the middle of it.
                cut_short = rf"{re.escape(secret[:LEAST_SECRET])}\S*…"
                text = re.sub(cut_short, HIDDEN, text.replace(secret, HIDDEN))
        for place, name in self._places.items():
            text = text.replace(place, name)
        return self._home.sub("~", text) if self._home else text


def _are_texts(value: Any) -> TypeGuard[Sequence[str]]:
    return isinstance(value, _SEQUENCES) and all(isinstance(item, str) for item in value)


@lru_cache(256)
def _is_secret_field(name: str) -> bool:
    return bool(_SECRET_FIELD.search(name))


def copy_scrubbed(events: Path, target: Path, scrubber: Scrubber, *, with_variables: bool = True) -> None:
    """Copies an events.jsonl that may not have come through the launcher."""
    with events.open("rb") as source, target.open("wb") as copy:
        lines = (line for line in source if with_variables or not _is_of_variables(line))
        copy.writelines(scrubber.event(line.rstrip(b"\n")) + b"\n" for line in lines)


def _is_of_variables(line: bytes) -> bool:
    found = _TYPE.search(line)
    return found is not None and found[1].decode() == Variables.TYPE


def scrub(text: str) -> str:
    return Scrubber().text(text)


def stored_args(args: Sequence[str]) -> tuple[str, ...]:
    """As the run of a launch with these arguments holds them."""
    return tuple(Scrubber(args=args).args(args)) if args else ()


def scrub_by_shape(text: str) -> str:
    """The part that is the same on every machine."""
    if not (_HINT.search(text.casefold()) or ("@" in text and "://" in text)):
        return text  # Many times faster than the patterns themselves.
    text = _NAMED_SECRETS.sub(rf"\1{HIDDEN}", _SECRETS.sub(HIDDEN, text))
    return _HOMES.sub("~", _AFTER_A_FLAG.sub(rf"\1{HIDDEN}", text))


@lru_cache(1)
def _pattern_for(home: Path) -> re.Pattern[str] | None:
    if len(home.parts) < 2:
        return None
    path_pattern = r"[\\/]+".join(map(re.escape, home.as_posix().split("/")))
    if home.as_posix() != "/root":
        return re.compile(rf"{path_pattern}(?![\w-])")
    # Godot's node paths begin with /root too, so only what really lies there counts.
    names = [r"\.\w", r"[\w-]+\.\w"]
    with suppress(OSError):
        names += [rf"{re.escape(path.name)}\b" for path in home.iterdir()]
    return re.compile(rf"(?<![\w/])/root(?=/(?:{'|'.join(names)}))")


def scrubbed_pattern(pattern: str, scrub_text: Callable[[str], str] = scrub_by_shape) -> str:
    """A regular expression that was written for raw messages, as it must be for scrubbed ones."""
    scrubbed = scrub_text(pattern).replace(HIDDEN, re.escape(HIDDEN))
    try:
        return re.compile(scrubbed).pattern
    except re.error:
        return pattern
