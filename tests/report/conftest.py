"""A real Chromium that opens pages from file://, with the network off."""

import shutil
from contextlib import contextmanager

import pytest


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    chromium = shutil.which("chromium")
    assert chromium, "these tests need chromium; tools/test installs it"
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


@pytest.fixture(scope="module")
def new_page(browser):
    """Any complaint of the page fails the test, and so does any request that leaves the disk."""

    @contextmanager
    def watched(**options):
        context = browser.new_context(offline=True, **options)
        page = context.new_page()
        page.complaints = complaints = []
        page.set_default_timeout(60_000)
        page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("dialog", lambda dialog: complaints.append(dialog.message))
        page.on(
            "request",
            lambda request: request.url.startswith(("file:", "data:")) or complaints.append(request.url),
        )
        yield page
        context.close()
        assert complaints == []

    return watched
