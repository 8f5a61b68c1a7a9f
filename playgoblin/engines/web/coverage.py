"""Which blocks of a page's scripts have run, by V8's own count."""

import hashlib
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import CDPSession, Error

from playgoblin.engines.web.scripts import PageScripts
from playgoblin.project.web.outline import WebOutline


class CodeCounter:
    def __init__(self, devtools: CDPSession, scripts: PageScripts, watched: frozenset[int]) -> None:
        """Starts counting.

        Call it before the page loads, since V8 counts only in what it compiles afterwards.
        """
        self._devtools, self._scripts = devtools, scripts
        self._outlines: dict[tuple[str, str], WebOutline] = {}
        self._ran: set[int] = set()
        self.watched = watched
        self._watched_ran: set[int] = set()
        self._ranges: set[tuple[str, int]] = set()
        devtools.send("Profiler.enable")
        devtools.send("Profiler.startPreciseCoverage", {"callCount": True, "detailed": True})

    def take_new(self) -> tuple[list[int], list[int]]:
        """The blocks that have first run: those that are outlined, and those of mixed bundles."""
        outlined, others = set[int](), list[int]()
        for script in self._devtools.send("Profiler.takePreciseCoverage")["result"]:
            outline = self._outline(script)
            for ranges in (function["ranges"] for function in script["functions"]):
                if outline.is_mixed:
                    others += self._new_ranges(urlsplit(script["url"]).path, ranges)
                for start, block in outline.blocks.get(ranges[0]["endOffset"], ()):
                    if block in self._ran and block not in self.watched:
                        continue
                    # The ranges of a function nest, and the innermost comes last.
                    around = [span for span in ranges if span["startOffset"] <= start < span["endOffset"]]
                    if around and around[-1]["count"]:
                        outlined.add(block)
        self._watched_ran |= outlined & self.watched
        outlined -= self._ran
        self._ran |= outlined
        return sorted(outlined), others

    def take_watched(self) -> list[int]:
        """The watched blocks that `take_new` has seen run since the last call, first or again."""
        ran, self._watched_ran = self._watched_ran, set()
        return sorted(ran)

    def _outline(self, script: dict[str, Any]) -> WebOutline:
        """Returns a script's outline. A script's first report begins with the script as a whole."""
        if (key := (script["scriptId"], script["url"])) not in self._outlines:
            self._outlines[key] = WebOutline()
            with suppress(Error):  # The page is gone.
                length = script["functions"][0]["ranges"][0]["endOffset"]
                self._outlines[key] = self._scripts.outline(script["url"], length)
            script["functions"].pop(0)
        return self._outlines[key]

    def _new_ranges(self, path: str, ranges: list[dict[str, int]]) -> list[int]:
        new = {(path, span["startOffset"]) for span in ranges if span["count"]} - self._ranges
        self._ranges |= new
        return [int(hashlib.sha256(repr(key).encode()).hexdigest()[:12], 16) for key in sorted(new)]
