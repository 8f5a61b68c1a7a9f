"""The writer's flags, as every engine's writer takes them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit

import msgspec

from playgoblin.config import WebSettings
from playgoblin.engines.playable import FLAG
from playgoblin.protocol.watched import Watched


@dataclass(frozen=True)
class Options:
    game: str
    flags: dict[str, str]
    args: list[str]
    web: WebSettings

    @classmethod
    def parse(cls, words: Sequence[str]) -> "Options":
        ours = [word.removeprefix(f"{FLAG}-").partition("=") for word in words if word.startswith(f"{FLAG}-")]
        flags = {name: value for name, _, value in ours}
        args = [word for word in words[1:] if not word.startswith(FLAG)]
        return cls(words[0], flags, args, msgspec.json.decode(flags.get("web", "{}"), type=WebSettings))

    def text(self, name: str) -> str:
        return self.flags.get(name, "")

    @property
    def seed(self) -> int:
        return int(self.flags.get("seed", 1))

    @property
    def seconds(self) -> float:
        return 60 * float(self.flags.get("minutes", 5))

    @property
    def is_timed(self) -> bool:
        return self.text("purpose") == "timing"

    @property
    def is_compared(self) -> bool:
        return "compared" in self.flags

    @property
    def watched_blocks(self) -> frozenset[int]:
        return frozenset(map(int, filter(None, self.text("watch").split(","))))

    @property
    def records_variables(self) -> bool:
        return not (self.is_timed or self.is_compared or "no-variables" in self.flags)

    @cached_property
    def watched(self) -> Watched:
        if self.is_timed or not self.text("watched"):
            return Watched()
        return msgspec.json.decode(Path(self.text("watched")).read_bytes(), type=Watched)

    def address(self, home: str) -> str:
        """Returns the address to open, with the game's arguments as its query.

        A start scene is a page of that site.
        """
        start = urlsplit(urljoin(home, self.text("scene")))
        parts = start if start[:2] == urlsplit(home)[:2] else urlsplit(home)
        query = {"seed": str(self.seed), "test": "1"} | ({"autoplay": "1"} if self.web.autoplay else {})
        query |= dict(parse_qsl(parts.query, keep_blank_values=True))
        query |= dict(arg.lstrip("-").partition("=")[::2] for arg in self.args)
        return parts._replace(query=urlencode(query)).geturl()
