"""One run of a browser game: python -m playgoblin.engines.web PAGE --playgoblin FLAGS."""

import os
import platform
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from playwright.sync_api import Browser, Error, sync_playwright

from playgoblin.engines.playable import FLAG
from playgoblin.engines.web.box import Box
from playgoblin.engines.web.browser import launch
from playgoblin.engines.web.link import obey
from playgoblin.engines.web.options import Options
from playgoblin.engines.web.recorder import Recorder
from playgoblin.engines.web.server import served
from playgoblin.engines.web.sources import play_tape, wander, watch
from playgoblin.engines.web.tab import Tab
from playgoblin.engines.web.touch_trial import needs_a_keyboard
from playgoblin.errors import GoblinError
from playgoblin.protocol.events import PROTOCOL, DeadInput, RunStart
from playgoblin.protocol.log import RunLog
from playgoblin.protocol.run import TAPE_FPS
from playgoblin.version import __version__

CRASHED = 70
KEYBOARD_ONLY = "Keys change the game, and no tap or swipe does. On a phone it cannot be played."


def play(box: Box, options: Options) -> None:
    open_tab = partial(Tab, box, options)
    is_keyboard_only = options.web.phone and not options.is_timed and needs_a_keyboard(open_tab)
    tab, folder = open_tab(), Path(options.text("out"))
    start = _describe(tab, box.browser, options, folder)
    game = Recorder(tab, RunLog(folder, start), options, start.scene)
    if is_keyboard_only:
        game.write(DeadInput(input="touch"), KEYBOARD_ONLY)
    tape, reason = Path(options.text("tape")), "completed"
    try:
        if start.source == "pilot":
            frames = int(options.text("tape-frames") or 0)
            prelude = partial(play_tape, game, tape, frames) if frames else lambda: None
            reason = obey(game, int(options.text("port")), options.text("token"), prelude)
        elif start.source == "tape":
            play_tape(game, tape)
        else:
            (watch if start.source == "game" else wander)(game, options)
    except Error as error:
        if "crashed" in error.message:
            print("The page crashed.", flush=True)
            sys.exit(CRASHED)
        if not tab.page.is_closed():
            game.write_any("setup_error", f"The browser failed: {error.message}", None, None)
        reason = "quit" if tab.page.is_closed() else "setup_error"
    except GoblinError as error:
        game.write_any("setup_error", str(error), None, None)
        reason = "setup_error"
    game.end(reason)


def _describe(tab: Tab, browser: Browser, options: Options, folder: Path) -> RunStart:
    given = "pilot" if options.text("port") else "tape" if options.text("tape") else ""
    origin = {"name": options.text("start"), "scene": options.text("scene"), "args": options.args}
    start: dict[str, Any] = {
        "protocol": PROTOCOL,
        "engine": "web",
        "run_id": folder.name,
        "engine_version": browser.version,
        "writer_version": __version__,
        "game": tab.page.title(),
        "commit": options.text("commit"),
        "seed": options.seed,
        "scene": tab.ask("scene"),
        "space": "2d",
        "px_per_m": options.web.px_per_m,
        "purpose": options.text("purpose") or ("replay" if given == "tape" else "explore"),
        "source": given or ("game" if options.web.autoplay else "wander"),
        "started_from": origin | {"tape": Path(options.text("tape")).parent.name},
        "drawn": "all" if options.is_timed else options.text("draw") or "pictures",
        "fast_forward": not options.web.real_time,
        "fixed_fps": TAPE_FPS,
        "machine": {"os": platform.system(), "cpu": platform.machine(), "cores": os.cpu_count()},
        "display": {**tab.size, "headless": not options.text("window")},
        "method": "scripts and WebGL, without layout or painting",
        "records": [
            "input",
            "error",
            "text",
            "click",
            "frames",
            "missing_asset",
            *(["variables_changed"] if options.records_variables else []),
            *(["dead_input"] if tab.is_phone else []),
        ],
    }
    return msgspec.convert(start, RunStart)


def main() -> None:
    if FLAG in sys.argv:
        options = Options.parse(sys.argv[1:])
        with served(options.game) as home, sync_playwright() as playwright:
            try:
                box = launch(playwright, home, options)
                play(box, options)
            except GoblinError as error:
                sys.exit(str(error))
            with suppress(Error):
                box.browser.close()


main()
