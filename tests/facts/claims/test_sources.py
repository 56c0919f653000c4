"""A quote that pu finds, and the typed words that stand in for a source."""

import pytest


@pytest.mark.parametrize(
    ("note", "value", "quote"),
    [
        ("Long week. Day 1 at Tidewater today! Slept well.", "Tidewater", "Day 1 at Tidewater today!"),
        ("Tired\nsigned with  ACME   corp\nmore later", "Acme Corp", "signed with  ACME   corp"),
        ("Knee again. Saw Dr. J. Patel at 3.30. Fine.", "Patel", "Saw Dr. J. Patel at 3.30."),
        ("Ate a banana. Ana called.", "Ana", "Ana called."),
        ("今天好累。我对芒果过敏，别买了。明天见", "芒果", "我对芒果过敏，别买了。"),
    ],
)
def test_the_sentence_that_holds_the_value_is_the_quote(archive, pu, note, value, quote):
    id = archive.capture(note).id
    assert pu("set", "me", "topic", value, "--source", id, "--json").json["claim"]["quote"] == quote


def test_the_other_claims_find_their_quote_too(archive):
    sources = [(archive.capture("Sunny. Ana ran a marathon in Porto. Proud.").id, None)]
    for write in (archive.assert_, archive.note, archive.flag):
        assert write("Ana", "ran a marathon", sources=sources).claim.quote == "Ana ran a marathon in Porto."


def test_a_value_that_is_not_in_the_note_is_refused(archive, refused):
    sources = [(archive.capture("Ate a banana.").id, None)]
    with refused("no-quote") as caught:
        archive.set("me", "partner", "Ana", sources=sources)
    assert "'Ana' is not in" in caught.value.cause
    assert "--quote" in caught.value.hint


def test_a_rejected_value_stays_rejected_on_the_same_found_quote(archive):
    sources = [(archive.capture("Moved. Oslo is cold.").id, None)]
    archive.reject(archive.set("me", "city", "Oslo", sources=sources, confidence=0.1).id)
    assert archive.set("me", "city", "Oslo", sources=sources).outcome == "rejected"


def test_typed_words_are_marked_in_the_log_and_are_no_hit_beside_their_fact(archive, pu):
    note = archive.capture("Tidewater has a nice canteen, says Ana")
    fact = archive.set("me", "employer", "Tidewater")
    archive.set("me", "employer", "Tidewater")
    hobby = archive.set("Ana", "hobby", "climbing")
    assert [c["source_of"] for c in pu("log", "--json").json["captures"]] == [None, fact.id, fact.id, hobby.id]
    assert ["[source only]" in line for line in pu("log").out.splitlines()] == [False, True, True, True]
    for question in ("who is my employer", "Tidewater", "Ana"):
        answer = archive.ask(question)
        typed = {quote.capture for shown in answer.facts for quote in archive.show(shown.id).quotes}
        assert typed
        assert typed.isdisjoint(one.id for one in [*answer.hits, *answer.associations])
    answer = archive.ask("Tidewater")
    assert ([hit.id for hit in answer.hits], answer.total) == ([note.id], 1)


def test_typed_words_are_still_found_where_their_fact_is_not_shown(archive):
    archive.set("me", "employer", "Tidewater")
    answer = archive.ask("Tidewater", since="2026")
    assert (answer.facts, [hit.text for hit in answer.hits]) == ([], ["me employer Tidewater"])
