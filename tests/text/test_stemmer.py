import pytest

from pu.text.lexicon.stopwords import ENGLISH
from pu.text.stemmer import beginnings, stem

FAMILIES = """
    go goes going went gone | buy buys buying bought | child children | wife wives | person people
    allergy allergies allergic | run runs running ran | hope hopes hoped hoping hopeful | hop hops hopped hopping
    try tries tried trying | study studies studied studying | die dies died dying | movie movies | use uses used using
    agree agrees agreed agreeing agreement | need needs needed | feed feeds fed feeding | succeed succeeded succeeding
    box boxes | class classes | bus buses | virus viruses | hero heroes | add adds added adding | fill filled filling
    travel travels traveled travelled travelling traveler | argue argued arguing | sue sued suing | quote quoted quoting
    adopt adopted adoption | educate educated education educational | create created creating creation
    happy happiness happily | quick quickly | deep deeply | organize organise organized organization
    experience experiences experienced | photograph photography photographer | decide decided decision
    marry married marriage | ski skis skied skiing | wedding weddings | family families | apply applied applies
    play plays played playing | discuss discussed discussion | possible possibly possibility | care cared careful
    write wrote written writing | inspire inspired inspiring inspiration | stress stressed stressful | movement move
    thought thoughts think | realise realises realized
"""

STRANGERS = """
    university universe | organ organic organization | general generous generate | news new | policy police
    experiment experience | business busy | evening even | apartment apart | important import | Tim time | hop hope
    fill file | car care | plan plane | marry Mary Marie | Julie July | customer custom | several severe | early ear
    comment come | apply app | factory factor | notion note | intern internal international | winter wine win
    animal animate | community communicate | corner corn | mother moth | station state | founded find | string str
    comedy come | importance import | audition audit | increment incredible
"""


def groups(table):
    return [group.split() for line in table.lower().splitlines() for group in line.split("|") if group.strip()]


@pytest.mark.parametrize("words", groups(FAMILIES), ids=lambda words: words[0])
def test_the_forms_of_a_word_share_a_stem(words):
    assert {word: stem(word) for word in words} == dict.fromkeys(words, stem(words[0]))


@pytest.mark.parametrize("words", groups(STRANGERS), ids=lambda words: words[0])
def test_words_that_only_look_alike_stay_apart(words):
    assert len({stem(word) for word in words}) == len(words)


def test_stop_words_are_their_own_stems_and_nobody_elses():
    assert {word for word in ENGLISH if stem(word) != word} == set()
    assert ENGLISH.isdisjoint(map(stem, ["outing", "canned", "willing", "used", "theme", "note", "cans", "mines"]))


def test_an_ordinal_is_its_number():
    assert [stem(word) for word in ["1st", "22nd", "3rd", "8th"]] == ["1", "22", "3", "8"]


@pytest.mark.parametrize("word", ["", "s", "ps5", "1990s", "книги", "yyyy", "eed", "ing"])
def test_what_is_not_an_inflected_english_word_is_unchanged(word):
    assert stem(word) == word


def test_every_word_starts_with_one_of_the_beginnings_of_its_stem():
    words = [word for group in groups(FAMILIES + STRANGERS) for word in group]
    assert [word for word in words if not word.startswith(tuple(beginnings(stem(word))))] == []
