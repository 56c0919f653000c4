"""Ways of prompting that only Claude Code has."""

import json
import sys

import pytest

from tests.clients import terminal
from tests.clients.sandbox import ClientSandbox, needs

pytestmark = needs("claude-code")

FIRST, SECOND = "My dad died last week.", "My sister lives in Porto."
DONE = {"text": "Noted."}
READY = "❯"
ENTER = "\r"


@pytest.fixture
def person(tmp_path):
    person = ClientSandbox(tmp_path, "claude-code")
    # What a person answers at the first start, so that the interactive screen opens at its prompt.
    answered = {
        "hasCompletedOnboarding": True,
        "customApiKeyResponses": {"approved": [person.client.variables["ANTHROPIC_API_KEY"]]},
        "projects": {str(tmp_path / "project"): {"hasTrustDialogAccepted": True}},
    }
    person.home.mkdir()
    (person.home / ".claude.json").write_text(json.dumps(answered))
    person.pu("setup", "claude-code")
    return person


def at_the_screen(person, answers, steps):
    """Wait for each text of `answers` on the interactive screen, and type its keys."""
    client = [person.programs / "claude", "--allowedTools=CronCreate"]
    return person.with_model([sys.executable, terminal.__file__, json.dumps(answers), *client], steps)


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


def test_a_long_paste_is_kept_without_its_tags_and_once(person):
    diary = "\n".join(f"Day {day}: I walked with my sister, and we talked about my dad." for day in range(40))
    answers = [(READY, f"\x1b[200~{diary}\x1b[201~"), ("Pasted text", ENTER), (DONE["text"], "")]
    first, *_ = at_the_screen(person, answers, [DONE])
    assert "<pasted_content" in first.text
    assert person.prompts() == [diary]
    assert person.import_transcripts()["reasons"]["already captured"] == 1
    assert person.prompts() == [diary]


def test_a_prompt_that_the_model_schedules_is_not_the_persons(person):
    """It waits for the next whole minute."""
    schedule = {"tool": "CronCreate", "args": {"cron": "* * * * *", "prompt": SECOND, "recurring": False}}
    answers = [(READY, FIRST), (FIRST, ENTER), ("Reminded.", "")]
    requests = at_the_screen(person, answers, [schedule, DONE, {"text": "Reminded."}])
    assert requests[2].text.count(SECOND) > requests[1].text.count(SECOND)
    assert person.prompts() == [FIRST]
    assert person.import_transcripts()["reasons"]["already captured"] == 1
    assert person.prompts() == [FIRST]
