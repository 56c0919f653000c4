"""Whom a clause is about, and in what mood."""

import pytest

from pu.text import statements
from pu.text.words import words


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("moved to Leeds", [(None, "states")]),
        ("My cousin moved, but I will stay", [("cousin", "states"), (None, "plans")]),
        ("My sister Anna rang. She wants to move", [("sister Anna", "states"), ("sister Anna", "wishes")]),
        ("Anna and I moved", [(None, "states")]),
        ("Do I live here?", [(None, "asks")]),
        ("I do not drive", [(None, "denies")]),
        ("I no longer drive", [(None, "ends")]),
        ("If I win, I quit", [(None, "supposes"), (None, "supposes")]),
        ("I quit. jk", [(None, "supposes"), (None, "supposes")]),
        ("同事想搬家", [("同事", "wishes")]),
        ("不吃素了", [(None, "ends")]),
        ("味道不错", [(None, "states")]),
        ("", []),
    ],
)
def test_each_clause_has_a_subject_and_a_mood(text, wanted):
    reading = statements.read(text)
    assert [(reading.about(clause), clause.mood) for clause in reading.clauses] == wanted


def test_the_words_before_a_denial_are_stated():
    reading = statements.read("I eat fish not meat")
    assert reading.written(0, reading.clauses[0].mood_from) == "I eat fish"


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Dr. Rao came, late. Fine", ["Dr", "late", "Fine"]),
        ("It cost 1,200 at 10.15", ["It"]),
        ("They said no. We left", ["They", "We"]),
        ("At St. Mary today", ["At"]),
        ("At 9 Elm St. Rent is due", ["At", "Rent"]),
        ("到了，很累。睡", ["到", "很", "睡"]),
    ],
)
def test_punctuation_parts_clauses_but_not_numbers_or_titles(text, wanted):
    row = words(text)
    marks = statements.punctuation(text, row)
    assert [text[word.start : word.end] for word, mark in zip(row, marks, strict=False) if mark] == wanted
