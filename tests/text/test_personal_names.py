"""Finding people's names in running text."""

import pytest

from pu.text import personal_names
from pu.text.words import words


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Anna Okafor rang", ["Anna Okafor"]),
        ("lent anna 400", ["anna"]),
        ("I saw Mark, then got a good mark", ["Mark"]),
        ("Dr. Green and dr rao", ["Dr. Green", "dr rao"]),
        ("dr says rest", []),
        ("ask the dr, Green or not", []),
        ("I miss home", []),
        ("Anna's Toyota", ["Anna's"]),
        ("meet Anna Friday", ["Anna"]),
        ("老周和陈晓梅", ["老周", "陈晓梅"]),
        ("去找何医生", ["何医生"]),
        ("去找张姐", ["张姐"]),
        ("小区的阳光", []),
    ],
)
def test_names_are_found_by_their_shape(text, wanted):
    row = words(text)
    found = [text[row[first].start : row[stop - 1].end] for first, stop in personal_names.names_in(text, row)]
    assert found == wanted
    assert personal_names.may_begin_a_name(text) or not wanted


@pytest.mark.parametrize(
    ("text", "place", "stop"),
    [("sister Zorvex rang", 1, 2), ("sister rang", 1, None), ("女儿朵朵在家", 2, 4), ("女儿今天在家", 2, None)],
)
def test_less_evidence_is_enough_where_a_name_is_expected(text, place, stop):
    row = words(text)
    assert personal_names.expected_name_at(text, row, place) == stop


def test_most_texts_are_ruled_out_at_once():
    assert not personal_names.may_begin_a_name("wind and soup")
