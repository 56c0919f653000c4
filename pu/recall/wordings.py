"""The phrases by which a claim or a link may answer the words of a question."""

from collections.abc import Iterable
from typing import NamedTuple

from pu.model.entities import Entity
from pu.recall.topic import Topic, key_terms
from pu.text.lexicon.expansion import MEMBER, NARROWER, OWN, PART, SAME
from pu.text.lexicon.stopwords import DIVIDERS
from pu.text.lexicon.weak_words import LIGHT
from pu.text.tokenizer import terms

# How well a phrase answers a word, by how it stands to it. A mere cue is too loose to be given as a fact.
BY_CHARACTER = 0.5
_QUALITY = {OWN: 1.0, SAME: 0.8, MEMBER: 0.8, NARROWER: 0.8, PART: BY_CHARACTER}
_MOST_FROM_LEXICON = 300  # The nearest come first.
LIGHT_WORTH = 0.3  # Of a word that fits any subject. Even "live" is one, to a claim that merely holds it.
_LEAST_WORTH = 0.11  # Below this are the words about the asking itself, such as "mention".


class Wording(NamedTuple):
    terms: tuple[str, ...]  # A text must hold all of these.
    places: range  # It then answers these words of the topic,
    quality: float  # and this well.
    is_equivalent: bool  # It says what they say, and is not merely one kind of it.


class Wordings:
    """What a topic asks about some entities: its words other than their names, and the phrases that answer each."""

    def __init__(self, topic: Topic, entities: list[Entity]) -> None:
        self.name_terms = {term for entity in entities for name in entity.names for term in terms(name)}
        left_out = self.name_terms | DIVIDERS
        self.worth = {
            place: min(worth, LIGHT_WORTH) if topic.words[place].stem in LIGHT else worth
            for place, worth in topic.worth.items()
            if worth >= _LEAST_WORTH and topic.words[place].stem not in left_out
        }
        self.by_longest_term: dict[str, list[Wording]] = {}
        room = _MOST_FROM_LEXICON
        for one in topic.stand_ins:
            if one.relation not in _QUALITY or self.worth.keys().isdisjoint(one.places):
                continue
            is_own = one.relation in (OWN, PART)
            for key in one.keys if is_own else one.keys[:room]:
                wording = Wording(key_terms(key), one.places, _QUALITY[one.relation], one.relation in (OWN, SAME))
                self.by_longest_term.setdefault(max(wording.terms, key=len), []).append(wording)
                room -= 0 if is_own else 1

    def held_by(self, text_terms: Iterable[str]) -> list[Wording]:
        held = set(text_terms)
        likely = (wording for term in held & self.by_longest_term.keys() for wording in self.by_longest_term[term])
        return [wording for wording in likely if held.issuperset(wording.terms)]
