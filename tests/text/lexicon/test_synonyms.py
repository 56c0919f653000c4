from pu.model.names import FIELD_NAMES
from pu.text.lexicon.actions import ACTS
from pu.text.lexicon.categories import FIELD_CUES, KINDS
from pu.text.lexicon.leisure import LEISURE
from pu.text.lexicon.people_work_home import THINGS
from pu.text.lexicon.synonyms import LINES, field_cues, kinds_in, same, same_in
from pu.text.tokenizer import query_terms, terms


def rows(table):
    """The entries that are looked up, and those that are only given, for each row."""
    halves = (row.partition("|")[::2] for row in table.replace("\n ", " ").splitlines() if row)
    return [[[word.replace("_", " ") for word in half.split()] for half in row] for row in halves]


def test_a_term_gives_the_other_words_of_both_languages():
    assert same("mother") == ["mom", "mum", "mama", "mommy", "mummy", "妈", "妈妈", "母亲", "老妈"]
    assert same("母亲") == ["mother", "mom", "mum", "mama", "mommy", "mummy", "妈", "妈妈", "老妈"]


def test_a_term_that_is_no_entry_gives_nothing():
    assert [same(term) for term in ("", "|", "the", "moth", "zebra", "母", "2024")] == [[]] * 7


def test_any_form_of_a_word_finds_its_entry():
    assert list(same_in("Who BOUGHT the children's bicycles?")) == ["buy", "child", "bicycle"]


def test_a_broad_word_is_given_but_not_looked_up():
    assert "get" in same("buy")
    assert same("get") == []


def test_the_longest_match_wins():
    assert list(same_in("My mother-in-law worked out, then passed away")) == ["mother in law", "work out", "pass away"]
    assert list(same_in("姑妈在银行记住了熊猫")) == ["姑妈", "银行"]
    assert list(same_in("我妈去健身房买iPad")) == ["ipad", "妈", "健身房", "买"]


def test_a_category_gives_its_members_and_not_the_reverse():
    assert {"guitar", "violin", "钢琴"} <= set(kinds_in("Which instruments?")["instrument"])
    assert list(kinds_in("家人喜欢什么水果")) == ["家人", "水果"]
    assert kinds_in("a guitar, 苹果, 酒店 and 秘书") == {}


def test_a_questions_terms_point_to_fields():
    asked = ["Where does Mei live?", "她在哪上班", "When was he born?", "his wife's number", "记住这个"]
    expected = [["city", "address"], ["employer", "role"], ["birthday", "hometown"], ["spouse", "phone"], []]
    assert [field_cues(query_terms(question)) for question in asked] == expected


def test_the_cues_reach_every_field_and_nothing_else():
    reached = set()
    for cues, fields in rows(FIELD_CUES):
        for cue in cues:
            assert set(fields) <= set(field_cues([max(terms(cue), key=len)])), cue
        reached.update(fields)
    assert reached == set(FIELD_NAMES)


def test_every_entry_can_be_found():
    for find, table in ((same_in, THINGS + LEISURE + ACTS), (kinds_in, KINDS)):
        assert [key for keys, _ in rows(table) for key in keys if key not in find(key)] == []


def test_changing_an_answer_does_not_change_the_next():
    same("dog").clear()
    same_in("dog")["dog"].clear()
    assert same("dog")[0] == same_in("dog")["dog"][0] == "puppy"


def test_each_line_has_probes_in_both_languages():
    counts = {line: (sum(map(str.isascii, words)), len(words)) for line, words in LINES.items()}
    assert counts == dict.fromkeys(("feelings", "interests", "people"), (15, 30))
