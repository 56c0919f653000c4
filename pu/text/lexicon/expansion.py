"""The other phrases by which a note may tell of what a question names, and how near each is to it."""

from collections.abc import Iterator
from typing import NamedTuple

from pu.text.lexicon import concepts
from pu.text.lexicon.concepts import CHANGES, CUES, MEMBERS, NAMES, Concept, Phrase

# How a phrase may stand to a word of the question, nearest first. For the word "dentist":
OWN = "own"  # dentist
SAME = "same"  # dental clinic, 牙医
MEMBER = "member"  # orthodontist
CHANGE = "change"  # new dentist
CUE = "cue"  # filling
NARROWER = "narrower"  # braces
ALIAS = "alias"  # Dr Patel, whom the archive calls the dentist
BROADER = "broader"  # health care
PART = "part"  # 牙, one character of 牙医
RELATED = "related"  # retainer, which is a cue of the narrower concept of braces
DISTANT = "distant"  # toothbrush, of a concept that shares words with this one
RELATIONS = (OWN, SAME, MEMBER, CHANGE, CUE, NARROWER, ALIAS, BROADER, PART, RELATED, DISTANT)

_RELATION_OF_LIST = {NAMES: SAME, MEMBERS: MEMBER, CHANGES: CHANGE, CUES: CUE}
_MOST_NARROWER = 100  # Concepts.
_SMALL_CONCEPT = 1500  # Characters of members. The members of a larger one, such as cities, say nothing of each other.


class Alternatives(NamedTuple):
    relation: str
    concept: str
    keys: list[str]


def _narrower(concept: Concept) -> list[Concept]:
    """The concepts under one, nearest first."""
    found = [concept]
    for known in found:
        found += [concepts.concept(id) for id in known.children[: _MOST_NARROWER - len(found)]]
    return found[1:]


def _details(concept: Concept) -> list[str]:
    members = concept.keys(MEMBERS) if len(concept.lists[MEMBERS]) <= _SMALL_CONCEPT else []
    return concept.keys(CHANGES) + concept.keys(CUES) + members


def _firm(key: str, concept: Concept, listed_in: str) -> Iterator[Alternatives]:
    if listed_in != NAMES or concept.id in concepts.WORD_LISTS:
        yield Alternatives(SAME, concept.id, concept.equivalents(key, listed_in))
        if listed_in == CHANGES:
            yield Alternatives(CUE, concept.id, concept.keys(CHANGES))
        return
    for name, relation in _RELATION_OF_LIST.items():
        yield Alternatives(relation, concept.id, concept.keys(name))
    for narrower in _narrower(concept):
        yield Alternatives(MEMBER, narrower.id, narrower.keys(MEMBERS))
        yield Alternatives(NARROWER, narrower.id, narrower.keys(NAMES))


def _faint(concept: Concept, listed_in: str) -> Iterator[Alternatives]:
    if listed_in == NAMES:
        for narrower in _narrower(concept):
            yield Alternatives(RELATED, narrower.id, narrower.keys(CHANGES) + narrower.keys(CUES))
        for parent in map(concepts.concept, concept.parents):
            yield Alternatives(BROADER, parent.id, parent.keys(NAMES))
            yield Alternatives(RELATED, parent.id, parent.keys(CHANGES))
    else:
        yield Alternatives(BROADER, concept.id, concept.keys(NAMES))
        yield Alternatives(RELATED, concept.id, _details(concept))
    for other in map(concepts.concept, concept.neighbours):
        yield Alternatives(DISTANT, other.id, other.keys(NAMES) + _details(other))


def alternatives(phrase: Phrase, *, faint_too: bool = True) -> list[Alternatives]:
    """What may stand for a phrase in any of its senses, nearest first. A key may be in several lists."""
    found: list[Alternatives] = []
    for sense in phrase.senses:
        concept = concepts.concept(sense.concept)
        found += _firm(phrase.key, concept, sense.listed_in)
        if faint_too and sense.concept not in concepts.WORD_LISTS:
            found += _faint(concept, sense.listed_in)
    return sorted((one for one in found if one.keys), key=lambda one: RELATIONS.index(one.relation))
