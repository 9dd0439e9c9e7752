"""A real Chromium, and visitors who each have a browser profile of their own."""

import os
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.visitor import HOST, PATIENCE, Visitor

NO_CHROMIUM = (
    "THE WEB TABLE IS NOT TESTED: install Chromium, or set ROLLBOOK_TEST_CHROMIUM to its path"
)
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    # Each new profile would also start the processes of an address bar that nobody sees.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess,"
    "PreloadTopChromeWebUI,HttpsUpgrades,MediaRouter,OptimizationHints,PaintHolding,Translate",
    # A name that is not localhost is not a secure context, like an address on a LAN.
    f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]

expect.set_options(timeout=PATIENCE)


# Not for the whole session: Playwright keeps an event loop running, which other tests would meet.
@pytest.fixture(scope="module")
def browser():
    names = [os.environ.get("ROLLBOOK_TEST_CHROMIUM"), "chromium", "chromium-browser"]
    path = next(filter(None, (shutil.which(name) for name in names if name)), None)
    if path is None:
        if os.environ.get("CI"):
            pytest.fail(NO_CHROMIUM, pytrace=False)
        pytest.skip(NO_CHROMIUM)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=FLAGS)
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser, one_server):
    """`visit()` is someone new. A console error that the test did not expect fails it."""
    visitors = []
    with ExitStack() as profiles:

        def arrive(server=one_server, **settings):
            visitors.append(visitor := Visitor(browser, server, **settings))
            profiles.callback(visitor.page.context.close)
            return visitor

        yield arrive
        assert [error for visitor in visitors for error in visitor.errors] == []
