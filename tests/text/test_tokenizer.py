import random
import string
import unicodedata

import pytest

from pu.text import tokenizer
from pu.text.lexicon.stopwords import STOP
from pu.text.tokenizer import fold, is_cjk, query_terms, terms, tokens

AWKWARD = [
    *"aeZ3 '’.-_\n\x00\x1f\x85\xa0ßİﬁ½™Ａ３éёЙΣς我的狼師がかｶﾞー・한ㅋน้ำकिো👍🏽🇯🇵❤ﷺ㍿≠",
    *"\u0301\u3099\u1112\u1161\u11ab\u09c7\u09be\u200d\u200b\ufe0f\xad\ud800",
    *["n't", "'s", "running", "x" * 70, "\u0e48\u0e38" * 20, "\u093c\u094d" * 20],
]


def awkward_texts():
    chance = random.Random(1)
    for _ in range(3000):
        yield "".join(chance.choices(AWKWARD, k=chance.randrange(12)))
    for _ in range(500):
        yield "".join(chr(chance.randrange(chance.choice([0x250, 0x3400, 0x20000]))) for _ in range(12))


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("Zoë", "zoe"),
        ("Zoe\u0308", "zoe"),
        ("Đà Lạt", "da lat"),
        ("Straße Łódź İzmir", "strasse lodz izmir"),
        ("Ёлка", "елка"),
        ("Οδός", "οδοσ"),
        ("ＡＢＣ１２３", "abc123"),
        ("I’m", "i'm"),
        ("ｶﾞｲﾄﾞ", "ガイド"),
        ("か\u3099", "が"),
        (unicodedata.normalize("NFD", "한국"), "한국"),
        ("co\xadoperate", "cooperate"),
    ],
)
def test_folding_removes_case_width_and_accents(text, folded):
    assert fold(text) == folded


@pytest.mark.parametrize("text", ["한국어 ㅋㅠ", "がぱガパ", "हिन्दी", "น้ำแข็ง", "தமிழ் கொடு", "汉字"])
def test_folding_keeps_marks_that_spell(text):
    assert fold(text) == text


def test_cjk_is_the_letters_of_scripts_that_are_cut_in_pairs():
    assert [char for char in "汉𠮷々かカー한นaя3。・，👍 " if is_cjk(char)] == list("汉𠮷々かカー한น")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The cats went; the cats ran.", "the cat go the cat run"),
        ("Mira's, Mira’s, the dogs' 'bowl'", "mira mira the dog bowl"),
        ("I'm sure they don't, won't, can't've", "i am sure they do not will not can not have"),
        ("O'Brien", "o brien"),
        ("snake_case a@b.org", "snake case a b org"),
        ("巫师3", "巫 巫师 师 师3 3"),
        ("用Docker部署", "用 用docker docker docker部 部 部署 署"),
        ("好，走", "好 走"),
        ("Привет—мир", "привет мир"),
        ("हिन्दी भाषा", "हिन्दी भाषा"),
        ("ok👍🏽❤️🇯🇵🇫🇷", "ok 👍 ❤ 🇯🇵 🇫🇷"),
        ("Acme™ 1½", "acm 1 1 2"),
        ("... '' \x00", ""),
    ],
)
def test_terms_come_in_order_with_repeats_and_stop_words(text, expected):
    assert terms(text) == expected.split()


def test_tokens_point_into_the_text_as_it_was_written():
    text = "Große ﬁsh, Zoe\u0308’s 'cafe\u0301' ｶﾞｽ3"
    assert [(term, text[start:end]) for term, start, end in tokens(text)] == [
        ("gross", "Große"),
        ("fish", "ﬁsh"),
        ("zoe", "Zoe\u0308’s"),
        ("cafe", "cafe\u0301"),
        ("ガ", "ｶﾞ"),
        ("ガス", "ｶﾞｽ"),
        ("ス", "ｽ"),
        ("ス3", "ｽ3"),
        ("3", "3"),
    ]


def test_tokens_and_terms_agree_on_any_text():
    for text in awkward_texts():
        found = list(tokens(text))
        assert [token.term for token in found] == terms(text), ascii(text)
        assert all(0 <= start < end <= len(text) for _, start, end in found), ascii(text)


def test_a_term_is_short_and_free_of_spaces_controls_and_punctuation():
    for text in awkward_texts():
        for term in terms(text):
            assert 0 < len(term) <= 64, ascii(text)
            assert not any(c.isspace() or c in string.punctuation or unicodedata.category(c) == "Cc" for c in term)


def test_a_text_asked_for_word_for_word_is_always_found():
    for text in awkward_texts():
        asked = query_terms(text)
        assert set(asked) <= set(terms(text)), ascii(text)
        assert bool(asked) == bool(terms(text)), ascii(text)


def test_the_cache_is_bounded_and_changes_no_answer(monkeypatch):
    monkeypatch.setattr(tokenizer, "_CACHE_ENTRIES", 10)
    words = [f"word{number}" for number in range(100)]
    assert terms(" ".join(words * 2)) == words * 2
    assert len(tokenizer._TERMS) <= 10


def test_every_stop_word_is_a_term():
    assert [word for word in STOP if word not in terms(word)] == []


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Where did Mira's cats go, and which cat?", "mira cat go"),
        ("Who are you? Who?", "who are you"),
        ("what happened in May", "happen may"),
        ("我妈", "妈"),
        ("我的", "我 我的 的"),
        ("只狼我怎么都打不过", "只狼 狼 都打 打 打不"),
        ("巫师3", "巫 巫师 师 师3"),
        ("2025年", "2025 2025年 年"),
        ("room 3", "room 3"),
        ("我30", "30"),
        ("ガイド", "ガイ イド"),
        ("집에 갑니다", "집 집에 갑 갑니"),
    ],
)
def test_a_question_is_searched_by_its_content(question, expected):
    assert query_terms(question) == expected.split()


@pytest.mark.parametrize(
    "word", ["只狼", "的士", "目的", "会议", "上海", "成都", "过敏", "酒吧", "吉他", "迷你", "哪吒"]
)
def test_a_word_that_holds_a_function_character_is_still_searched(word):
    assert word in query_terms(f"我说的{word}怎么样")


@pytest.mark.parametrize(
    ("stored", "asked"),
    [
        ("周六用docker部署新服务", "docker 部署"),
        ("我妈下周来", "妈"),
        ("终于打过弦一郎了", "弦一郎"),
        ("I'm allergic to peanuts", "allergy"),
        ("Zoë called", "zoe"),
        ("Купил ёлку", "елку"),
        ("東京でラーメンを食べた", "ラーメン"),
        ("서울에서 만났다", "서울"),
        ("ฉันชอบกาแฟมาก", "กาแฟ"),
    ],
)
def test_what_was_stored_holds_every_term_that_is_asked(stored, asked):
    assert set() < set(query_terms(asked)) <= set(terms(stored))


@pytest.mark.parametrize(
    ("stored", "asked"),
    [
        ("买了3个苹果", "巫师3"),
        ("我怎么知道", "只狼我怎么都打不过"),
        ("コーヒーです", "ラーメンです"),
        ("ฉันชอบแมว", "กาแฟ"),
    ],
)
def test_an_unrelated_text_holds_none(stored, asked):
    assert set(query_terms(asked)).isdisjoint(terms(stored))


def test_a_colour_code_is_no_part_of_the_word_after_it():
    text = "\x1b[1;31m\x1b[KBerlin\x1b[0m trip"
    assert terms(text) == query_terms(text) == ["berlin", "trip"]
    assert [text[start:end] for _, start, end in tokens(text)] == ["Berlin", "trip"]
