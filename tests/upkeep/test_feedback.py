"""Feedback rests on the user's words, and moves a record in recall."""

import pytest
from faults import findings, truth

from pu import PuError


def test_feedback_moves_a_capture_up_or_down_until_it_is_reverted(archive):
    old, new = (archive.capture(f"the spare key is in the {place}", at="2026-01-01").id for place in ("shed", "car"))

    def order():
        return [hit.id for hit in archive.ask("spare key").hits]

    first, second = order()
    assert {first, second} == {old, new}
    noted = archive.feedback(first, "corrected", "no, not any more")
    assert (noted.weight, order()) == (-1, [second, first])
    archive.revert(noted.id)
    assert order() == [first, second]
    assert (archive.feedback(second, "helpful", "found it").weight, order()) == (1, [second, first])
    assert findings(archive) == []


def test_feedback_moves_a_claim(archive):
    ids = {text: archive.assert_("me", text).id for text in ("likes green tea", "likes black tea")}
    first, second = (fact.value for fact in archive.ask("tea").facts)
    archive.feedback(ids[second], "missed", "you forgot the other")
    assert [fact.value for fact in archive.ask("tea").facts] == [second, first]


def test_the_same_words_count_once(archive):
    target, said = archive.capture("a note").id, archive.capture("thanks, that helped").id
    assert len({archive.feedback(target, "helpful", "that helped", source=said) for _ in range(2)}) == 1


def test_feedback_without_the_users_words_is_refused(archive, home, pu):
    target, said = archive.capture("a note").id, archive.capture("thanks").id
    assistant, entity = archive.capture("good answer", role="assistant").id, archive.add_entity("Mei").id
    before = truth(home)
    for id, quote, source, code in (
        (target, " ", None, "empty"),
        (target, "great", said, "quote-not-in-source"),
        (target, "good", assistant, "not-the-user"),
        (target, "good", "", "usage"),
        (target, "note", target, "usage"),
        (entity, "good", None, "not-found"),
    ):
        with pytest.raises(PuError) as caught:
            archive.feedback(id, "helpful", quote, source=source)
        assert caught.value.code == code
    assert "--quote" in pu("feedback", target, "helpful", status=2).err
    assert truth(home) == before


def test_words_about_something_private_are_private(archive):
    archive.add_entity("Mei", private=True)
    archive.feedback(archive.set("Mei", "city", "Rome").id, "corrected", "she left Rome")
    assert archive.for_agent().log(0) == []
