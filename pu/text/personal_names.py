"""Recognises a person's name in running text, by its shape and by the lists in personal_names.txt."""

from collections.abc import Sequence
from functools import cache

from pu.model.package_data import read_word_lists
from pu.text.lexicon import concepts
from pu.text.lexicon.concepts import GIVEN_NAME, MEMBERS, WORD_LIKE_NAME, Phrase
from pu.text.lexicon.stopwords import STOP
from pu.text.lexicon.weak_words import LIGHT
from pu.text.words import Word, joined

_LONGEST_NAME = 3  # Words, or Chinese characters.


@cache
def _lists() -> dict[str, frozenset[str]]:
    return {name: frozenset(entries) for name, entries in read_word_lists(__package__, "personal_names.txt").items()}


def name_at(text: str, row: Sequence[Word], place: int) -> int | None:
    """If a person's name begins at this place in the row of words, the place after it."""
    return _chinese_name_at(text, row, place) if row[place].unspaced else _latin_name_at(text, row, place)


def proper_names(text: str, row: Sequence[Word]) -> list[Phrase]:
    """What may be a name of any kind: a person's, a word with a capital inside a sentence, or one that is unknown.

    The key of a name in Latin letters is its first word other than a title.
    """
    found: list[Phrase] = []
    for place, word in enumerate(row):
        if found and place < found[-1].stop:
            continue
        if stop := name_at(text, row, place):
            first_word = row[place + 1] if word.form in _lists()["titles"] else word
            key = joined(part.stem for part in row[place:stop]) if word.unspaced else first_word.stem
            found.append(Phrase(key, place, stop, ()))
        elif _is_content_word(word) and (_has_capital_in_sentence(text, row, place) or not concepts.senses(word.stem)):
            found.append(Phrase(word.stem, place, place + 1, ()))
    return found


def people_and_places(text: str, row: Sequence[Word]) -> list[Phrase]:
    """The names that are surely of a person, a place or an organisation. An unknown word needs a capital to be one."""
    places = [phrase for phrase in concepts.segment(row) if _is_named_place(phrase)]
    in_place = {place for phrase in places for place in range(phrase.first, phrase.stop)}
    return places + [
        name
        for name in proper_names(text, row)
        if name.first not in in_place
        and (
            name_at(text, row, name.first) or (text[row[name.first].start].isupper() and not concepts.senses(name.key))
        )
    ]


def _is_named_place(phrase: Phrase) -> bool:
    kinds = [concepts.lineage(sense.concept) for sense in phrase.senses if sense.listed_in == MEMBERS]
    return any("city" in kind or "country" in kind for kind in kinds)


def _is_content_word(word: Word) -> bool:
    return len(word.form) > 2 and word.form.isalpha() and word.stem not in STOP and word.stem not in LIGHT


def _has_capital_in_sentence(text: str, row: Sequence[Word], place: int) -> bool:
    start = row[place].start
    return place > 0 and text[start].isupper() and text[row[place - 1].end : start] in ("", " ", ", ")


def _is_given_name(text: str, row: Sequence[Word], place: int) -> bool:
    listed_in = {sense.concept for sense in concepts.senses(row[place].stem)}
    return GIVEN_NAME in listed_in or (WORD_LIKE_NAME in listed_in and _has_capital_in_sentence(text, row, place))


def _latin_name_at(text: str, row: Sequence[Word], place: int) -> int | None:
    word = row[place]
    has_title = word.form in _lists()["titles"] and place + 1 < len(row) and not row[place + 1].unspaced
    if has_title and row[place + 1].form not in STOP:
        stop = place + 2
    elif _is_given_name(text, row, place):
        stop = place + 1
    else:
        return None
    while stop < min(len(row), place + _LONGEST_NAME) and _is_surname(text, row[stop - 1], row[stop]):
        stop += 1
    return stop


def _is_surname(text: str, before: Word, word: Word) -> bool:
    is_capitalised = text[word.start].isupper() and text[word.start + 1 : word.end].islower()
    return is_capitalised and text[before.end : word.start] in (" ", "-") and word.form not in STOP


def _chinese_name_at(text: str, row: Sequence[Word], place: int) -> int | None:
    lists, start = _lists(), row[place].start
    first, second, third = (text[at : at + 1] for at in range(start, start + _LONGEST_NAME))
    is_surname, given = first in lists["surnames"], lists["given name characters"]
    if is_surname and second + third in lists["chinese titles"]:
        return place + 3
    phrase = concepts.longest_at(row, place)
    if phrase and phrase.stop > place + 1:
        return None
    if first in lists["prefixes"] and (second in lists["surnames"] or (first != "老" and second in given)):
        length = 2
    elif is_surname and second in given:
        length = 3 if third in given and not _begins_a_word(row, place + 2) else 2
    elif (is_surname and second in lists["chinese titles"]) or (first == second and first in given):
        length = 2
    else:
        return None
    return place + length if length == _LONGEST_NAME or not _begins_a_word(row, place + 1) else None


def _begins_a_word(row: Sequence[Word], place: int) -> bool:
    """Whether the character here belongs with the next one, and so not with a name before it."""
    phrase = concepts.longest_at(row, place)
    return phrase is not None and phrase.stop > place + 1
