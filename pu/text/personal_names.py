"""Recognises a person's name in running text, by its shape and by the lists in personal_names.txt."""

from collections.abc import Iterator, Sequence
from functools import cache

from pu.model.package_data import read_word_lists
from pu.text.lexicon import concepts
from pu.text.lexicon.concepts import GIVEN_NAME, MEMBERS, WORD_LIKE_NAME, Phrase
from pu.text.lexicon.stopwords import STOP
from pu.text.lexicon.weak_words import LIGHT
from pu.text.tokenizer import is_cjk, terms
from pu.text.words import Word, joined

_LONGEST_NAME = 3  # Words, or Chinese characters.


@cache
def _lists() -> dict[str, frozenset[str]]:
    return {name: frozenset(entries) for name, entries in read_word_lists(__package__, "personal_names.txt").items()}


def name_at(text: str, row: Sequence[Word], place: int) -> int | None:
    """If a person's name begins at this place in the row of words, the place after it."""
    return _chinese_name_at(text, row, place) if row[place].unspaced else _latin_name_at(text, row, place)


def expected_name_at(text: str, row: Sequence[Word], place: int) -> int | None:
    """Like `name_at`, where the words before call for a name, as "my sister" does. Less evidence is then enough."""
    if row[place].unspaced:
        return _expected_chinese_name_at(text, row, place)
    if stop := _latin_name_at(text, row, place):
        return stop
    word = row[place]
    if not word.form.isalpha() or word.stem in STOP or word.stem in LIGHT or word.form in _lists()["not names"]:
        return None
    written = text[word.start : word.end]
    if len(written) == 1 or (written[0].islower() and not written.islower()):  # "friend B", or two words run together.
        return None
    listed_in = {sense.concept for sense in concepts.senses(word.stem)}
    is_capitalised = text[word.start].isupper() and not text[word.start : word.end].isupper()
    if listed_in and not (is_capitalised and _has_capital_in_sentence(text, row, place)):
        return None
    return _after_surnames(text, row, place, place + 1)


def may_begin_a_name(text: str) -> bool:
    """False only if `name_at` finds nothing in the text."""
    if not _chinese_openings().isdisjoint(text):
        return True
    return not _latin_openings().isdisjoint(terms(text))


@cache
def _chinese_openings() -> frozenset[str]:
    return _lists()["surnames"] | _lists()["prefixes"] | _lists()["given name characters"]


@cache
def _latin_openings() -> frozenset[str]:
    given = [*concepts.concept(GIVEN_NAME).keys(MEMBERS), *concepts.concept(WORD_LIKE_NAME).keys(MEMBERS)]
    return frozenset(given + terms(" ".join(_lists()["titles"])))


def names_in(text: str, row: Sequence[Word]) -> Iterator[tuple[int, int]]:
    """The first place and the stop of each name, without the cost of asking `name_at` at every word."""
    stop = 0
    for place, word in enumerate(row):
        may_open = word.form in _chinese_openings() if word.unspaced else word.stem in _latin_openings()
        if may_open and place >= stop and (found := name_at(text, row, place)):
            stop = found
            yield place, stop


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
    is_grammar = word.stem in STOP or word.stem in LIGHT or word.form in _lists()["titles"]
    return len(word.form) > 2 and word.form.isalpha() and not is_grammar


def _has_capital_in_sentence(text: str, row: Sequence[Word], place: int) -> bool:
    start = row[place].start
    return place > 0 and text[start].isupper() and text[row[place - 1].end : start] in ("", " ", ", ")


def _is_given_name(text: str, row: Sequence[Word], place: int) -> bool:
    if row[place].form in _lists()["not names"]:
        return False
    listed_in = {sense.concept for sense in concepts.senses(row[place].stem)}
    return GIVEN_NAME in listed_in or (WORD_LIKE_NAME in listed_in and _has_capital_in_sentence(text, row, place))


def _latin_name_at(text: str, row: Sequence[Word], place: int) -> int | None:
    word = row[place]
    has_title = word.form in _lists()["titles"] and place + 1 < len(row) and not row[place + 1].unspaced
    if has_title and _may_follow_a_title(text, word, row[place + 1]):
        stop = place + 2
    elif _is_given_name(text, row, place):
        stop = place + 1
    else:
        return None
    return _after_surnames(text, row, place, stop)


def _after_surnames(text: str, row: Sequence[Word], place: int, stop: int) -> int:
    while stop < min(len(row), place + _LONGEST_NAME) and _is_surname(text, row[stop - 1], row[stop]):
        stop += 1
    return stop


def _may_follow_a_title(text: str, title: Word, word: Word) -> bool:
    """Whether a word is a name as in "Dr Green" and "dr rao", unlike "dr says" and "miss home"."""
    if text[title.end : word.start] not in (" ", ". ", ".") or word.form in STOP or not word.form.isalpha():
        return False
    if title.form in _lists()["titles that are words"] and not text[title.start].isupper():
        return False
    listed_in = {sense.concept for sense in concepts.senses(word.stem)}
    return text[word.start].isupper() or not listed_in or not listed_in.isdisjoint((GIVEN_NAME, WORD_LIKE_NAME))


def _is_surname(text: str, before: Word, word: Word) -> bool:
    is_capitalised = text[word.start].isupper() and not text[word.start : word.end].isupper()
    is_adjacent = text[before.end : word.start] in (" ", "-") and not text.endswith(("'s", "’s"), 0, before.end)
    return is_capitalised and is_adjacent and word.form not in STOP and word.form not in _lists()["not names"]


def _chinese_name_at(text: str, row: Sequence[Word], place: int) -> int | None:
    lists, start = _lists(), row[place].start
    first, second, third = (text[at : at + 1] for at in range(start, start + _LONGEST_NAME))
    is_surname, given = first in lists["surnames"], lists["given name characters"]
    if is_surname and third and second + third in lists["chinese titles"]:
        return place + 3
    if first in lists["prefixes"] and (second in lists["surnames"] or (first != "老" and second in given)):
        length = 2
    elif is_surname and second in given:
        is_verb = third in lists["not names"] and text.startswith(tuple(lists["after a verb"]), start + _LONGEST_NAME)
        length = 3 if third in given and not is_verb and not _begins_a_word(row, place + 2) else 2
    elif (is_surname and second in lists["chinese titles"]) or (first == second and first in given):
        length = 2
    else:
        return None
    if _begins_a_word(row, place):
        return None
    return place + length if length == _LONGEST_NAME or not _begins_a_word(row, place + 1) else None


def _expected_chinese_name_at(text: str, row: Sequence[Word], place: int) -> int | None:
    lists, start = _lists(), row[place].start
    first, second, third = (text[at : at + 1] for at in range(start, start + _LONGEST_NAME))
    if stop := _chinese_name_at(text, row, place):
        return stop
    if not is_cjk(second or " ") or not lists["not names"].isdisjoint((first, second, first + second)):
        return None
    given = lists["given name characters"]
    is_pet_name = first == second or (first in given and second in lists["suffixes"])
    if is_pet_name or (first in given and second in given):
        return place + 2
    if _begins_a_word(row, place) and not (first in lists["prefixes"] and second in given):
        return None
    if first in lists["surnames"] and third in given and not _begins_a_word(row, place + 2):
        return place + 3
    has_name_part = first in lists["surnames"] or first in lists["prefixes"] or second in lists["suffixes"]
    return place + 2 if has_name_part and not _begins_a_word(row, place + 1) else None


def _begins_a_word(row: Sequence[Word], place: int) -> bool:
    """Whether the character here belongs with the next one, and so not with a name before it."""
    phrase = concepts.longest_at(row, place)
    return phrase is not None and phrase.stop > place + 1
