"""What an agent is told beside an answer: waiting changes, earlier and weak hits, and the total."""

from mcp_wire import Agent

from pu.agent.hook import context
from pu.recall.prompt_recall import Reminders


def ask(question, **more):
    return Agent().ask(question=question, **more)


def test_a_waiting_change_is_given_with_its_fact_unless_it_is_private(archive):
    archive.set("me", "city", "Leeds", since="2020")
    archive.set("me", "city", "Bristol", since="2024")
    secret = archive.capture("off to Oslo for good", private=True)
    archive.set("me", "city", "Oslo", since="2025", sources=[(secret.id, "off to Oslo")])
    facts = archive.ask("what is my city").facts
    assert [change.value for change in facts[0].waiting] == ["Bristol", "Oslo"]
    reply = ask("what is my city")
    assert f'proposed, not yet true [{facts[0].waiting[0].id[:8]}]: "Bristol" (since 2024)' in reply
    assert "Oslo" not in reply
    assert '; proposed, not yet true: "Bristol"' in context.for_prompt(None, Reminders(facts, []))


def test_earlier_and_weak_hits_are_marked(archive):
    archive.capture("I live in Leeds", at="2021-01-01")
    archive.capture("I live in Bristol", at="2024-01-01")
    archive.capture("lost my retainer again")
    reply = ask("where do I live now")
    assert ('Leeds"\n  earlier:' in reply, reply.count("earlier:")) == (True, 1)
    assert 'again"\n  weak:' in ask("when did I see the dentist?")


def test_the_total_is_given_when_hits_are_left_out(archive):
    for number in range(12):
        archive.capture(f"kayak outing {number}")
    assert "3 of 12 notes. A larger n shows more." in ask("kayak", n=3)
