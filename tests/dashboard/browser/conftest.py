"""One real Chromium for all of these tests, and its tabs."""

import os
import shutil
from pathlib import Path

import pytest

from pu.dashboard.export import export

QUIET_CHROMIUM = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="package")
def browser():
    """With REQUIRE_BROWSER set, as in CI, a missing browser fails the tests that it would otherwise skip."""
    give_up = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        give_up("needs the browser extra: tests/run --extra browser")
    if not chromium:
        give_up("needs chromium on PATH")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=QUIET_CHROMIUM)
        yield launched
        launched.close()


@pytest.fixture
def new_tab(browser, serve):  # It asks for `serve` so that tabs are closed before their servers stop.
    """`new_tab(**options)` is a tab with its own storage. The options are those of Playwright's `new_context`.

    The test fails on a console message, a breach of the policy, a dialog or a request to elsewhere. Chromium logs
    every refused request, so a test that expects refusals says `refusals=True`.
    """
    contexts, trouble = [], []
    defaults = {"viewport": {"width": 1100, "height": 900}, "locale": "en-GB", "timezone_id": "UTC"}
    own = ("http://127.0.0.1:", "file:", "data:", "blob:")

    def open_tab(refusals=False, **options):
        def note_message(message):
            if not (refusals and message.text.startswith("Failed to load resource")):
                trouble.append(message.text)

        contexts.append(browser.new_context(**defaults | options))
        tab = contexts[-1].new_page()
        tab.on("console", note_message)
        tab.on("pageerror", lambda error: trouble.append(str(error)))
        tab.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        tab.on("request", lambda request: request.url.startswith(own) or trouble.append(request.url))
        return tab

    yield open_tab
    for context in contexts:
        context.close()
    assert trouble == []


@pytest.fixture
def page(new_tab):
    return new_tab()


@pytest.fixture(params=["served", "exported"])
def address_of(request, serve, tmp_path):
    def address(archive):
        if request.param == "served":
            return serve(archive).url
        return Path(export(archive, str(tmp_path / "page.html")).path).as_uri()

    return address
