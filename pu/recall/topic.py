"""The topic of a question: its words that say something, and every phrase that may stand for them in a note.

Nothing here reads the archive.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from pu.text import personal_names
from pu.text.lexicon import concepts, expansion
from pu.text.lexicon.concepts import CHANGES, NAMES, Phrase
from pu.text.lexicon.expansion import CUE, MEMBER, OWN, PART, RELATIONS, SAME
from pu.text.lexicon.stopwords import DIVIDERS, STOP
from pu.text.lexicon.weak_words import ASKING, LIGHT
from pu.text.tokenizer import is_cjk
from pu.text.words import Word, growing_keys, joined, phrase_key, words

_MOST_WORDS = 80
# How much a word says, beside 1 for an ordinary one.
_CHARACTER = 0.5  # One character of a Chinese word.
_LONE_CHARACTER = 0.8  # A character that is a word by itself.
_LIGHT = 0.25  # A word that fits any subject, such as "get".
_ASKING = 0.1  # A word that is about the telling itself, such as "mention".


class StandIns(NamedTuple):
    """Phrases that may stand for some words of the question."""

    places: range  # Of those words, in the topic's row.
    relation: str  # One of `expansion.RELATIONS`.
    concept: str | None
    keys: list[str]


class OwnerGroup(NamedTuple):
    """Phrases that the owner has said mean the same, such as an entity's names; and others that tell of them."""

    same: Sequence[str]
    members: Sequence[str] = ()
    cues: Sequence[str] = ()


class Topic(NamedTuple):
    text: str
    words: list[Word]
    worth: dict[int, float]  # By place, how much each word says. Words of grammar are absent.
    stand_ins: list[StandIns]  # Nearest first, beginning with the question's own words.
    phrases: list[Phrase]  # Those of the lexicon that it is made of.
    people: set[int]  # The places of its words for people, and of their names.

    def written(self, places: range) -> str:
        return self.text[self.words[places.start].start : self.words[places.stop - 1].end]

    def key(self, places: range) -> str:
        return joined(word.stem for word in self.words[places.start : places.stop])

    def is_one_phrase(self) -> bool:
        return any(all(phrase.first <= place < phrase.stop for place in self.worth) for phrase in self.phrases)

    def has_subject(self) -> bool:
        """Whether any of its words is more than light."""
        return any(map(self.says_much, self.worth))

    def says_much(self, place: int) -> bool:
        return self.worth[place] >= _CHARACTER

    def concepts(self) -> set[str]:
        """The concepts that it names."""
        return {sense.concept for phrase in self.phrases for sense in phrase.senses if sense.listed_in == NAMES}

    def names_a_state(self) -> bool:
        """Whether it names something that changes over a life, as a home or a job does."""
        return any(map(_names_a_state, self.phrases))


@lru_cache(8192)
def key_terms(key: str) -> tuple[str, ...]:
    """The terms that a capture must hold in the index, to hold the phrase with this key."""
    found: list[str] = []
    for part in key.split(" "):
        is_a_run = len(part) > 2 and is_cjk(part[0])
        found += map("".join, pairwise(part)) if is_a_run else [part]
    return tuple([term for term in found if term not in STOP] or found)


def read(text: str, owner_groups: Iterable[OwnerGroup] = (), *, faint_too: bool = True) -> Topic:
    """`owner_groups` are lists of phrases that the owner has said mean the same, such as an entity's names."""
    row = words(text)[:_MOST_WORDS]
    phrases = [phrase for phrase in concepts.segment(row) if _says_something(row, phrase)]
    worth = _worth(row, phrases)
    stand_ins = [*_own_words(row, phrases, worth), *_from_owner(row, owner_groups)]
    for phrase in phrases:
        stand_ins += _from_lexicon(row, phrase, faint_too)
    stand_ins.sort(key=lambda one: RELATIONS.index(one.relation))
    return Topic(text, row, worth, stand_ins, phrases, _people(text, row, phrases))


def _names_a_state(phrase: Phrase) -> bool:
    return any(sense.listed_in == NAMES and concepts.concept(sense.concept).lists[CHANGES] for sense in phrase.senses)


def _says_something(row: list[Word], phrase: Phrase) -> bool:
    """Whether a phrase is more than grammar and light words. "Go to" is in the lexicon, but is no topic."""
    is_empty = all(word.stem in STOP or word.stem in LIGHT for word in row[phrase.first : phrase.stop])
    is_chinese_word = row[phrase.first].unspaced and phrase.key not in STOP
    return is_chinese_word or not is_empty or any(sense.listed_in in (NAMES, CHANGES) for sense in phrase.senses)


def _worth(row: list[Word], phrases: list[Phrase]) -> dict[int, float]:
    in_phrase = {place: phrase for phrase in phrases for place in range(phrase.first, phrase.stop)}
    grammar = _grammar_places(row) - in_phrase.keys()
    worth = {}
    for place, word in enumerate(row):
        phrase = in_phrase.get(place)
        if place in grammar or (word.stem in STOP and not (phrase and word.unspaced)):
            continue
        key = phrase.key if phrase and word.unspaced else word.stem
        size = 1.0 if not word.unspaced else _LONE_CHARACTER if phrase and len(key) == 1 else _CHARACTER
        if key in ASKING:
            size *= _ASKING
        elif key in LIGHT and not (phrase and _names_a_state(phrase)):
            size *= _LIGHT
        worth[place] = size
    return worth


def _grammar_places(row: list[Word]) -> set[int]:
    """The characters of Chinese function words, such as 我们 and 什么."""
    places: set[int] = set()
    for first in (place for place, word in enumerate(row) if word.unspaced):
        for (key, stop), _ in zip(growing_keys(row, first), range(max(map(len, DIVIDERS))), strict=False):
            if key in STOP or key in DIVIDERS:
                places.update(range(first, stop))
    return places


def _ends_a_name(row: list[Word], place: int) -> bool:
    """Whether a word is a short number that belongs to the Chinese word before it, as in 巫师3."""
    is_short_number = row[place].stem.isdigit() and len(row[place].stem) <= 2
    return is_short_number and place > 0 and row[place - 1].unspaced and row[place - 1].end == row[place].start


def _own_words(row: list[Word], phrases: list[Phrase], worth: dict[int, float]) -> Iterator[StandIns]:
    """The question's words as they stand. In Chinese that is each pair, and each character that is a word alone."""
    in_longer_word = {place for phrase in phrases if len(phrase.key) > 1 for place in range(phrase.first, phrase.stop)}
    lone_words = {phrase.first for phrase in phrases if len(phrase.key) == 1}

    def touches_next(place: int) -> bool:
        both_count = place in worth and place + 1 in worth
        return both_count and row[place].unspaced and row[place + 1].unspaced and row[place].end == row[place + 1].start

    for place in worth:
        is_alone = place not in in_longer_word and not touches_next(place - 1) and not touches_next(place)
        if _ends_a_name(row, place):
            yield StandIns(range(place - 1, place + 1), OWN, None, [f"{row[place - 1].stem} {row[place].stem}"])
        elif not row[place].unspaced or place in lone_words or is_alone:
            yield StandIns(range(place, place + 1), OWN, None, [row[place].stem])
        elif row[place].stem not in STOP:
            yield StandIns(range(place, place + 1), PART, None, [row[place].stem])
        if touches_next(place):
            yield StandIns(range(place, place + 2), OWN, None, [row[place].stem + row[place + 1].stem])


def _from_owner(row: list[Word], groups: Iterable[OwnerGroup]) -> Iterator[StandIns]:
    stems = [word.stem for word in row]
    for group in groups:
        for phrase in group.same:
            wanted = [word.stem for word in words(phrase)]
            places = (range(first, first + len(wanted)) for first in range(len(row)))
            for found in (one for one in places if wanted and stems[one.start : one.stop] == wanted):
                for relation, phrases in ((OWN, group.same), (MEMBER, group.members), (CUE, group.cues)):
                    if others := [key for key in map(phrase_key, phrases) if key and key != joined(wanted)]:
                        yield StandIns(found, relation, None, others)


def _from_lexicon(row: list[Word], phrase: Phrase, faint_too: bool) -> Iterator[StandIns]:
    """What may stand for a phrase, and for the shorter phrases inside it: a "student loan" is also a loan."""
    for relation, concept, keys in expansion.alternatives(phrase, faint_too=faint_too):
        yield StandIns(range(phrase.first, phrase.stop), relation, concept, keys)
    is_a_name = any(sense.listed_in == NAMES for sense in phrase.senses)
    for first in range(phrase.first, phrase.stop):
        for inner in concepts.phrases_at(row, first):
            is_inside = inner.stop <= phrase.stop and inner.key != phrase.key
            if is_inside and len(inner.key) > 1 and _says_something(row, inner):
                for relation, concept, keys in expansion.alternatives(inner, faint_too=faint_too and not is_a_name):
                    if relation == SAME or not is_a_name:
                        yield StandIns(range(inner.first, inner.stop), relation, concept, keys)


def _people(text: str, row: list[Word], phrases: list[Phrase]) -> set[int]:
    places: set[int] = set()
    for phrase in phrases:
        if concepts.is_kind_of(phrase, "person"):
            places.update(range(phrase.first, phrase.stop))
    for place in range(len(row)):
        places.update(range(place, personal_names.name_at(text, row, place) or place))
    return places
