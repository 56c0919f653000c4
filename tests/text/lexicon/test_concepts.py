"""The concept lexicon: its files, its compiled table, and looking things up."""

import pytest

from pu.text.lexicon import compiler, concepts, expansion
from pu.text.words import phrase_key, words


def test_the_table_is_what_the_files_compile_to():
    is_current = (compiler.FOLDER / concepts.TABLE).read_bytes() == compiler.compiled()
    assert is_current, "Run: python -m pu.text.lexicon.compiler"


def test_there_are_25_000_entries_in_each_language_and_every_name_can_be_looked_up():
    source = {id: concept for id, concept in compiler.read_concepts().items() if id not in concepts.WORD_LISTS}
    entries = {entry for one in source.values() for groups in one.lists.values() for group in groups for entry in group}
    english = sum(map(str.isascii, entries))
    assert min(english, len(entries) - english) >= 25_000
    for id in source:
        for key in concepts.concept(id).keys("names"):
            assert concepts.Sense(id, "names") in concepts.senses(key), key


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("names: tea", "line 1"),
        ("[tea]\n[tea]", "line 2"),
        ("[tea]\nkinds: oolong", "line 2"),
        ("[tea] < drnk", "drnk"),
    ],
)
def test_a_fault_in_a_file_is_named(tmp_path, text, fault):
    (tmp_path / "drinks.txt").write_text(text)
    with pytest.raises(ValueError, match=fault):
        compiler.read_concepts(tmp_path)


def test_the_longest_phrase_wins_in_any_inflection():
    assert [phrase.key for phrase in concepts.segment(words("mothers-in-law 记住"))] == ["mother in law", "记住"]
    assert concepts.senses("zzzz") == concepts.senses("") == ()


@pytest.mark.parametrize(
    ("asked", "written", "relation"),
    [
        ("mother", "妈妈", "same"),
        ("aubergine", "茄子", "same"),
        ("car", "Corolla", "member"),
        ("employer", "handed in my notice", "change"),
        ("公司", "入职", "change"),
        ("guitar", "piano", "distant"),
    ],
)
def test_a_word_leads_to_others_in_both_languages(asked, written, relation):
    (phrase,) = concepts.segment(words(asked))
    found = [one.relation for one in expansion.alternatives(phrase) if phrase_key(written) in one.keys]
    assert found[0] == relation
