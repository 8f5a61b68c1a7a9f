"""Finds Chromium, and starts it inside the box."""

import shutil
from pathlib import Path

from playwright.sync_api import Error, Playwright

from playgoblin.engines.web.box import Box
from playgoblin.engines.web.options import Options
from playgoblin.engines.web.reach import Reach
from playgoblin.engines.web.shelf import Shelf
from playgoblin.errors import GoblinError

_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
_SWITCHES = (
    "--mute-audio --enable-precise-memory-info --js-flags=--expose-gc --enable-unsafe-swiftshader "
    "--autoplay-policy=no-user-gesture-required --disable-smooth-scrolling --disable-quic"
)


def launch(playwright: Playwright, home: str, options: Options) -> Box:
    """Starts Playwright's own Chromium, else the system's, else an installed Chrome or Edge."""
    bundled = playwright.chromium.executable_path
    program = bundled if Path(bundled).is_file() else next(filter(None, map(shutil.which, _BROWSERS)), None)
    is_open, web = options.text("network") == "open", options.web
    reach = Reach(home, is_open=is_open, offline=web.offline, allow_hosts=web.allow_hosts)
    shelf = Shelf()
    switches = [*_SWITCHES.split(), *reach.switches(shelf.host)]
    reason = ""
    for channel in [None] if program else ["chrome", "msedge"]:
        try:
            browser = playwright.chromium.launch(
                executable_path=program, channel=channel, headless=not options.text("window"), args=switches
            )
            return Box(browser, reach, playwright.request.new_context(), shelf)
        except Error as error:
            reason = error.message.partition("\n")[0]
    raise GoblinError(f"Chromium did not start; install it, or run `playwright install chromium`. {reason}")
