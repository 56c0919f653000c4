"""The exported page in Debian's Firefox, which Playwright cannot drive."""

import os
import shutil
from pathlib import Path

import pytest

from pu.dashboard.export import export
from tests.dashboard.browser.firefox import ENTER, running


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr")
    if not program:
        give_up = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
        give_up("needs firefox-esr on PATH")
    with running(program, tmp_path) as browser:
        yield browser


def ask(firefox, question):
    """The text of the best hit."""
    firefox.open(firefox.evaluate("location.href.split('#')[0]") + "#/entities")
    firefox.find(".tiles.loose")
    firefox.type("#top input", question + ENTER)
    return firefox.text(".hit .words")


def test_the_exported_page_opens_and_searches_in_firefox(firefox, story, tmp_path):
    story.capture("Tomás is moving to Łódź.")
    story.capture("妈妈最喜欢吃饺子。")
    firefox.open(Path(export(story, str(tmp_path / "page.html")).path).as_uri())
    assert firefox.text("h1") == "Overview"
    assert firefox.text(".health .tag") == "clean"

    assert ask(firefox, "has tomas moved to lodz yet?") == "Tomás is moving to Łódź."
    assert ask(firefox, "谁喜欢饺子") == "妈妈最喜欢吃饺子。"
    assert "Watched the sunset" in ask(firefox, "when did we watch sunsets by the river")
    firefox.click(".hit")
    firefox.find(".attachment img")
    picture = "document.querySelector('.attachment img')"
    assert firefox.evaluate(f"{picture}.decode().then(() => {picture}.naturalWidth)") == 320
