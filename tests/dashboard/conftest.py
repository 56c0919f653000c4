"""The demo's archive, dashboards served from threads, and a real browser for the tests that ask for one."""

import os
import shutil
import threading

import pytest

from pu import Archive
from pu.dashboard import demo_archive
from pu.dashboard.server import Server

QUIET_CHROMIUM = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def built_story(tmp_path_factory):
    return tmp_path_factory.mktemp("story") / "archive"


@pytest.fixture
def story(built_story, home, unsynced):
    """The test's own copy of the demo's archive, where PU_HOME points."""
    if not built_story.exists():
        demo_archive.build(str(built_story))
    return Archive(shutil.copytree(built_story, home))


@pytest.fixture
def serve():
    """`serve(archive)` is a running dashboard."""
    running = []

    def start(archive, **options):
        server = Server(archive, **options)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        running.append(server)
        return server

    yield start
    for server in running:
        server.shutdown()
        server.server_close()


@pytest.fixture(scope="module")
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
def page(browser):
    """A tab. The test fails on a console message, a breach of the policy, a dialog or a request to elsewhere."""
    context = browser.new_context(viewport={"width": 1100, "height": 900}, locale="en-GB", timezone_id="UTC")
    tab, trouble = context.new_page(), []
    own = ("http://127.0.0.1:", "file:", "data:")
    tab.on("console", lambda message: trouble.append(message.text))
    tab.on("pageerror", lambda error: trouble.append(str(error)))
    tab.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    tab.on("request", lambda request: request.url.startswith(own) or trouble.append(request.url))
    yield tab
    context.close()
    assert trouble == []
