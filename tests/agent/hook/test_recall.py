"""A question in a prompt is read as `ask` reads it."""

import pytest


@pytest.fixture
def notes(archive):
    for at, text in [
        ("2024-01-08", "I work at Acme"),
        ("2025-03-03", "Started a new job at Tidewater"),
        ("2025-06-01", "I wish I worked at Pixar"),
        ("2025-07-01", "My sister works at Globex"),
        ("2025-08-01", "Did a 5k before breakfast"),
    ]:
        archive.capture(text, at=at)
    return archive


def test_the_current_note_comes_first_and_no_wish_or_other_persons_news_is_given(notes):
    recalled = [hit.text for hit in notes.remind("where do I work these days?").hits]
    assert recalled == ["Started a new job at Tidewater", "I work at Acme"]


def test_a_field_is_recalled_as_ask_gives_it(notes):
    notes.set("me", "city", "Lisbon")
    assert [fact.value for fact in notes.remind("what city do we live in").facts] == ["Lisbon"]


@pytest.mark.parametrize("prompt", ["how do I run this?", "why does my build not work?", "make the city list work"])
def test_a_prompt_about_something_else_recalls_nothing(notes, prompt):
    notes.set("me", "city", "Lisbon")
    assert notes.remind(prompt) == ([], [])
