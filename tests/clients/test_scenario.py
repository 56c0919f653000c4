"""One story, told in each client. Every step checks both the archive and what reached the model."""

import re

import pytest

from tests import running
from tests.clients.descriptions import CLIENTS
from tests.clients.sandbox import ClientSandbox, needs

PERSONAL = 'My sister Noor keeps bees, and 妈妈 says it’s "dangerous".\nI visit her every spring.'
TECHNICAL = "Fix the failing import in src/parser.py and rerun pytest."
FACT = "I live in Lisbon."
CHANGE = "I moved to Porto last week."
DECLINED_CHANGE = "I have settled in Braga now."
QUESTION = "Remind me, does my sister Noor keep bees?"
LEFT_OPEN = "My brother is getting married in June."
AFTER_REMOVAL = "My dog Biscuit died yesterday."

DONE = {"text": "Noted."}
SKILL = next((running.ROOT / "pu").rglob("SKILL.md")).read_text("utf-8")
# Some clients show the model a skill's description, and others only its path.
SKILL_SIGNS = (re.search(r"(?m)^description: \W*(.{40})", SKILL)[1], "pu/SKILL.md")


@pytest.mark.parametrize("name", [pytest.param(name, marks=needs(name)) for name in CLIENTS])
def test_from_set_up_to_removal(tmp_path, name):
    person = ClientSandbox(tmp_path, name)
    written = set_up(person)
    a_personal_prompt_is_captured_once(person)
    a_technical_prompt_is_skipped(person)
    a_fact_is_remembered(person)
    if person.client.declining:
        declined = a_change_is_left_to_the_person(person, DECLINED_CHANGE, "Braga", person.client.declining)
        person.pu("reject", declined)
    person.pu("confirm", a_change_is_left_to_the_person(person, CHANGE, "Porto"))
    a_new_conversation_recalls(person)
    if person.client.has_stop_hook:
        strict_mode_sends_the_model_back(person)
    an_import_repeats_no_prompt(person)
    removal_disconnects(person, written)
    an_import_brings_what_the_hook_missed(person)
    assert person.pu("validate", "--strict")["status"] == "clean"


def set_up(person):
    """Returns the files that were made or changed."""
    written = [change["path"] for change in person.pu("setup", person.name)["changes"]]
    assert written
    assert all(path.startswith(f"{person.home}/") for path in written)
    return written


def a_personal_prompt_is_captured_once(person):
    first, *_ = person.say(PERSONAL, DONE)
    [capture] = person.captures()
    assert (capture["text"], capture["role"], capture["via"]) == (PERSONAL, "user", "hook")
    assert PERSONAL in first.text
    assert f"as capture {capture['id'][:8]}" in first.text
    assert any(sign in first.text for sign in SKILL_SIGNS)


def a_technical_prompt_is_skipped(person):
    first, *_ = person.say(TECHNICAL, DONE)
    assert person.prompts() == [PERSONAL]
    assert TECHNICAL in first.text
    assert "as capture " not in first.text


def a_fact_is_remembered(person):
    *_, last = person.say(FACT, remember_city("Lisbon", FACT), DONE)
    assert person.prompts() == [PERSONAL, FACT]
    claim = city(person)
    assert claim["value"] == "Lisbon"
    assert [quote["capture"] for quote in claim["quotes"]] == [person.captures()[-1]["id"]]
    assert f"[{claim['id'][:8]}]" in last.text


def a_change_is_left_to_the_person(person, prompt, new_city, arguments=()):
    """Nobody is there to answer a dialog. Returns the id of the proposal."""
    *_, last = person.say(prompt, remember_city(new_city, prompt), DONE, arguments=arguments)
    [proposal] = person.pu("pending")["proposals"]
    assert (proposal["old_value"], proposal["value"]) == ("Lisbon", new_city)
    assert city(person)["value"] == "Lisbon"
    assert f"PROPOSED [{proposal['id'][:8]}]" in last.text
    assert "said no" not in last.text
    return proposal["id"]


def a_new_conversation_recalls(person):
    before = person.prompts()
    ask = {"tool": "personal_ask", "args": {"question": "Lisbon"}}
    first, *_, last = person.say(QUESTION, ask, DONE)
    assert '"city" = "Porto"' in first.text  # From the brief.
    assert "I visit her every spring." in first.text  # Recalled for this prompt.
    assert FACT not in first.text
    assert FACT in last.text  # From the tool.
    assert person.prompts() == [*before, QUESTION]  # With none of what was recalled.


def strict_mode_sends_the_model_back(person):
    before = person.prompts()
    person.pu("setup", "strict", "on")
    first, second = person.say(LEFT_OPEN, DONE, DONE)
    person.pu("setup", "strict", "off")
    short_id = person.captures()[-1]["id"][:8]
    assert second.text.count(short_id) > first.text.count(short_id)
    assert person.prompts() == [*before, LEFT_OPEN]  # Without the words by which pu sent it back.


def an_import_repeats_no_prompt(person):
    before = person.prompts()
    imported = person.import_transcripts()
    assert imported["formats"] == [person.name]
    assert imported["reasons"]["already captured"] == len(before)
    assert person.prompts() == before
    assert {capture["text"] for capture in person.captures()} <= {*before, DONE["text"]}


def removal_disconnects(person, written):
    before = person.captures()
    person.pu("setup", person.name, "--remove")
    for path in map(person.home.joinpath, written):
        assert not path.exists() or str(person.archive) not in path.read_text("utf-8")
    first, *_ = person.say(AFTER_REMOVAL, DONE)
    assert person.captures() == before
    assert AFTER_REMOVAL in first.text
    assert [sign for sign in ("pu-memory", "personal_remember", "Porto", *SKILL_SIGNS) if sign in first.text] == []


def an_import_brings_what_the_hook_missed(person):
    before = person.prompts()
    person.import_transcripts()
    assert person.prompts() == [*before, AFTER_REMOVAL]
    assert person.import_transcripts()["added"] == 0


def remember_city(name, quote):
    claim = {"entity": "me", "field": "city", "value": name, "quote": quote}
    return {"tool": "personal_remember", "args": {"capture": "$CAPTURE", "claims": [claim]}}


def city(person):
    return person.pu("show", "me")["entity"]["fields"]["city"]
