"""The demo's archive, and dashboards served from threads."""

import shutil
import threading

import pytest

from pu import Archive
from pu.dashboard import demo_archive
from pu.dashboard.server import Server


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
