"""Ways of prompting that only Claude Code has."""

import pytest

from tests.clients.sandbox import ClientSandbox, needs

pytestmark = needs("claude-code")

FIRST, SECOND = "My dad died last week.", "My sister lives in Porto."
DONE = {"text": "Noted."}


@pytest.fixture
def person(tmp_path):
    person = ClientSandbox(tmp_path, "claude-code")
    person.pu("setup", "claude-code")
    return person


def test_the_prompts_that_a_fork_copies_come_once(person):
    person.say(FIRST, DONE)
    first, *_ = person.say(SECOND, DONE, arguments=["--continue", "--fork-session"])
    assert FIRST in first.text
    assert len({capture["session"] for capture in person.captures()}) == 2
    assert person.import_transcripts()["reasons"]["already captured"] == 3
    assert person.prompts() == [FIRST, SECOND]


def test_the_hook_and_an_import_agree_on_the_words_after_a_skills_name(person):
    first, *_ = person.say(f"/pu {FIRST}", DONE)
    assert "Base directory for this skill" in first.text
    assert person.prompts() == [FIRST]
    assert person.import_transcripts()["reasons"]["already captured"] == 1
    assert person.prompts() == [FIRST]
