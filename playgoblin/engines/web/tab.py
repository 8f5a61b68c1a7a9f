"""One player's page in Chromium, which runs only when it is told to."""

import json
import time
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Struct
from playwright.sync_api import Error, ViewportSize

from playgoblin.bundled import WEB_SCRIPTS
from playgoblin.engines.web.box import Box
from playgoblin.engines.web.changes import PageReading
from playgoblin.engines.web.coverage import CodeCounter
from playgoblin.engines.web.options import Options
from playgoblin.engines.web.scopes import ScopeOpener
from playgoblin.engines.web.scripts import PageScripts
from playgoblin.engines.web.trouble import PageFault
from playgoblin.engines.web.variables import PageChange, for_the_page
from playgoblin.errors import GoblinError

DESKTOP: ViewportSize = {"width": 960, "height": 600}
PHONE: ViewportSize = {"width": 390, "height": 760}
PHONE_SLOWDOWN = 4
LOAD_S = 120
NAVIGATIONS_A_CALL = 5
HOOKED_PLAYER = "player"
QUIET_AFTER_PAGE_S, QUIET_AFTER_STEP_S, QUIET_AFTER_FAILURE_S = 0.3, 0.02, 0.005
"""Loading is over after this long with no request, since one file often asks for the next."""
KEPT_BYTES_A_CALL = 700
"""While it counts code, V8 keeps every script that has run, and each call of the writer is one."""
_PAGE_WAS_REPLACED = ("context was destroyed", "target navigated", "Cannot find default execution context")
_SCRIPTS = (
    "clock chance taps errors sockets workers webgl hooks objects stages phaser pixi three canvas screen "
    "numbers find scopes holders values variables facts scenery sounds changes writer"
)


class FollowedPlace(Struct, kw_only=True):
    """Where the followed body is."""

    pos: list[float] | None = None
    grounded: bool | None = None


class Sample(FollowedPlace, kw_only=True):
    """The page after one frame."""

    scene: str
    score: float | None = None
    events: list[tuple[str, Any, str]] = []
    """The type and data of each, and the scene that it was logged in."""
    ms: float = 0
    update_ms: float = 0
    draw_calls: int | None = None
    heap_mb: float | None = None
    triggers: list[str] = []
    variables: PageChange | None = None


class Stepped(Struct):
    frames: list[Sample]
    must_pause: bool = False
    captured: bool = False
    focus: str = ""
    done: bool = False


class Tab:
    def __init__(self, box: Box, options: Options) -> None:
        self.is_phone = phone = options.web.phone
        self.size = PHONE if phone else DESKTOP
        self.page_loads = 0
        self._kept_bytes = 0
        self.followed = HOOKED_PLAYER
        self.skipped_frames = 0
        context = box.browser.new_context(
            viewport=self.size,
            is_mobile=phone,
            has_touch=phone,
            accept_downloads=False,
            service_workers="block",
        )
        given = {
            "seed": options.seed,
            "realTime": options.web.real_time,
            "timed": options.is_timed,
            "phone": phone,
            "isWatched": bool(options.text("window")),
            "direct": box.reach.direct,
            "recordsVariables": options.records_variables,
            "compared": options.is_compared,
            "extraDraws": int(options.text("extra-draws") or 0),
            "extraDrawsFrom": int(options.text("extra-draws-from") or 0),
            "watched": for_the_page(options.watched.names),
        }
        source = "\n".join(
            (WEB_SCRIPTS / f"{name}.js").read_text(encoding="utf-8") for name in _SCRIPTS.split()
        )
        self.page = context.new_page()
        self.page.add_init_script(
            f"if (window === top) ((options) => {{\n{source}\n}})({json.dumps(given)});"
        )
        self.scripts = PageScripts(self.page, box, options.text("cache"))
        self.trouble = PageFault(self.page, box.reach)
        box.on_refusal = self.trouble.on_refusal
        self.page.on("popup", lambda popup: popup.close())
        self.page.on("domcontentloaded", self._count_load)
        self.devtools = context.new_cdp_session(self.page)
        self.coverage = (
            None if options.is_timed else CodeCounter(self.devtools, self.scripts, options.watched_blocks)
        )
        if not options.is_timed:
            ScopeOpener(self.devtools, self.scripts, options.watched.blocks)
        try:
            answer = self.page.goto(
                options.address(box.reach.home), wait_until="domcontentloaded", timeout=1000 * LOAD_S
            )
        except Error as error:
            raise GoblinError(f"the page did not open: {error.message.partition(chr(10))[0]}") from None
        if answer and not answer.ok:
            raise GoblinError(f"the page was answered with {answer.status}")
        self.wait_for_loads(quiet_s=QUIET_AFTER_PAGE_S)
        if phone:
            self.devtools.send("Emulation.setCPUThrottlingRate", {"rate": PHONE_SLOWDOWN})

    def ask(self, question: str, argument: object = None) -> Any:
        """Calls the writer in the page, and again where the page was replaced meanwhile."""
        for _ in range(NAVIGATIONS_A_CALL):
            try:
                return self._evaluate(f"window.__goblin.{question}({json.dumps(argument)})")
            except Error as error:
                if not any(words in error.message for words in _PAGE_WAS_REPLACED):
                    raise
                self.page.wait_for_load_state("domcontentloaded")
                self.wait_for_loads(quiet_s=QUIET_AFTER_PAGE_S)
        raise GoblinError("the page does nothing but load other pages")

    def step(self, first: int, frames: int, *, is_looked_at: bool = True) -> Stepped:
        """Runs frames: fewer if the page begins a load or logs an error. WebGL draws only the last."""
        stepped = msgspec.json.decode(
            self.ask("step", [first, frames, is_looked_at, self.followed, self.skipped_frames]), type=Stepped
        )
        for sample in stepped.frames if self.coverage else ():
            if sample.heap_mb:
                sample.heap_mb = max(0, sample.heap_mb - self._kept_bytes / 2**20)
        if stepped.must_pause or self.trouble.is_loading():
            self.wait_for_loads(quiet_s=QUIET_AFTER_STEP_S)
        return stepped

    def first_variables(self) -> PageChange | None:
        return msgspec.json.decode(self.ask("firstVariables"), type=PageChange | None)

    def read_variables(self, names: list[str]) -> PageChange:
        return msgspec.json.decode(self.ask("readVariables", for_the_page(names)), type=PageChange)

    def read_changes(self) -> PageReading:
        return msgspec.json.decode(self.ask("readChanges"), type=PageReading)

    def wait_for_what_input_began(self) -> None:
        if self.ask("mustPause"):
            self.wait_for_loads(quiet_s=QUIET_AFTER_STEP_S)

    def catch_up(self) -> None:
        """Lets the page act on the calls that have failed, so that what follows is seen in the same frame."""
        self.wait_for_loads(quiet_s=QUIET_AFTER_FAILURE_S)
        self.ask("catchUp")

    def wait_for_loads(self, quiet_s: float) -> None:
        """Waits for loads with game time standing still, so that a slow server changes no play."""
        quiet_since = time.monotonic()
        while time.monotonic() - quiet_since < quiet_s:
            self.page.wait_for_timeout(5)
            quiet_since = time.monotonic() if self.trouble.is_loading() else quiet_since

    def close(self) -> None:
        with suppress(Error):
            self.page.context.close()

    def _evaluate(self, expression: str) -> Any:
        """Runs JavaScript in the page. With the debugger on, Playwright's way costs five times as much."""
        self._kept_bytes += KEPT_BYTES_A_CALL + len(expression)
        asked = {"expression": expression, "returnByValue": True, "awaitPromise": True, "userGesture": True}
        answer = self.devtools.send("Runtime.evaluate", asked)
        if "exceptionDetails" in answer:
            raise Error(answer["result"].get("description", "the writer failed in the page"))
        return answer["result"].get("value")

    def _count_load(self, _: object) -> None:
        self.page_loads += 1
        self._kept_bytes = 0
