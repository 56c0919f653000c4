import random

import pytest

from pu.text.passage import Passage, best_passage
from pu.text.tokenizer import query_terms, tokens

FILLER = "Nothing happened on that day. "


def shown(text, question, width):
    passage = best_passage(text, dict.fromkeys(query_terms(question), 1.0), width)
    return text[passage.start : passage.end], [text[start:end] for start, end in passage.marks]


def test_a_text_that_fits_is_shown_whole_with_its_matches_marked():
    assert shown("Zoë bought teas.", "zoe buys tea", 16) == ("Zoë bought teas.", ["Zoë", "bought", "teas"])


def test_overlapping_matches_make_one_mark():
    assert shown("终于打过弦一郎了", "弦一郎", 50) == ("终于打过弦一郎了", ["弦一郎"])


@pytest.mark.parametrize("repeats", [5, 5000])
def test_with_no_match_the_opening_is_shown(repeats):
    assert shown("Dear diary. " + FILLER * repeats, "tea", 50) == ("Dear diary. Nothing happened on that day.", [])


@pytest.mark.parametrize("repeats", [3, 5000])
def test_distinct_terms_beat_one_term_repeated(repeats):
    text = "Tea, tea, tea, tea. " + FILLER * repeats + "Mira likes green tea. " + FILLER * repeats
    assert shown(text, "green tea", 35) == ("Mira likes green tea.", ["green", "tea"])


def test_one_heavy_term_beats_two_light_ones():
    text = "Green tea. " + FILLER * 100 + "Oolong."
    assert best_passage(text, {"green": 1, "tea": 1, "oolong": 3}, 20).marks == ((len(text) - 7, len(text) - 1),)


def test_without_sentences_the_edges_fall_between_words():
    assert shown("alphabet " * 100 + "tea " + "alphabet " * 100, "tea", 40) == (
        "alphabet tea alphabet alphabet alphabet",
        ["tea"],
    )


@pytest.mark.parametrize("filler", [FILLER, "It’s a café day. ", "今天没有发生事情。", "Ничего не было. "])
@pytest.mark.parametrize(
    ("written", "asked"),
    [
        ("WENT", "go"),
        ("Zoë", "zoe"),
        ("Zoe\u0308", "zoe"),
        ("Đà", "da"),
        ("Lạt", "lat"),
        ("ＤＯＣＫＥＲ", "docker"),
        ("Ёлка", "елка"),
        ("巫师3", "巫师3"),
        ("ｶﾞｽ", "ガス"),
        ("🎉", "🎉"),
    ],
)
def test_any_spelling_is_found_deep_in_a_long_text(filler, written, asked):
    text = filler * (600_000 // len(filler)) + f" {written} " + filler * 100
    assert shown(text, asked, 80)[1] == [written]


def test_words_that_merely_start_alike_do_not_hide_the_match():
    assert shown("A carpet, a card. " * 20_000 + "My cars.", "car", 30)[1] == ["cars"]


def test_common_terms_are_found_where_they_finally_meet():
    text = ("Green. " + FILLER * 40 + "Tea. " + FILLER * 40) * 20 + "Green tea."
    assert shown(text, "green tea", 40)[1] == ["Green", "tea"]


def test_nothing_to_show_is_an_empty_passage():
    assert best_passage("", {"tea": 1}, 10) == Passage(0, 0, ())
    assert best_passage("tea " * 500, {"tea": 1}, 0) == Passage(0, 0, ())


def test_one_endless_word_is_cut_at_the_width():
    assert best_passage("x" * 5000, {"tea": 1}, 10) == Passage(0, 10, ())


def test_the_passage_is_as_heavy_as_any_window():
    chance = random.Random(2)
    weights = {"tea": 1, "go": 2, "zoe": 4, "部署": 8, "car": 16}
    words = ["tea", "went", "Zoë's", "部署", "cars", *["carpet", "day.", "so", "今天。", "\n", "team"] * 12]
    for _ in range(150):
        text = " ".join(chance.choices(words, k=chance.choice([10, 100, 600])))
        width = chance.choice([3, 10, 60, 300])
        matches = [token for token in tokens(text) if token.term in weights]

        def weight(start, end, matches=matches):
            return sum(weights[term] for term in {m.term for m in matches if start <= m.start and m.end <= end})

        start, end, marks = best_passage(text, weights, width)
        assert 0 <= start <= end <= min(len(text), start + width)
        assert weight(start, end) == max((weight(m.start, m.start + width) for m in matches), default=0)
        assert marks == tuple((m.start, m.end) for m in matches if start <= m.start and m.end <= end)


def test_a_coloured_word_is_found_in_a_long_text():
    text = FILLER * 200 + "\x1b[1mBerlin\x1b[0m. " + FILLER * 200
    assert [text[start:end] for start, end in best_passage(text, {"berlin": 1.0}, 100).marks] == ["Berlin"]
