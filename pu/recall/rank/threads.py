"""Following a thread from the best notes to others that name the same person or thing.

"Lent my brother Kevin $600" answers half of "did my brother pay me back". The other half is in a later note that says
only "Kevin". This is pseudo-relevance feedback: the best notes' names and rare words are searched in turn.
"""

from collections.abc import Iterator
from itertools import pairwise
from math import exp, sqrt
from typing import NamedTuple

from pu.recall.matches import Found
from pu.recall.question import Question
from pu.recall.rank.topic_signals import TopicMatch
from pu.recall.rank.weights import Signals
from pu.recall.topic import key_terms
from pu.store.index import postings
from pu.store.index.postings import Postings
from pu.store.index.view import View
from pu.text import personal_names
from pu.text.lexicon import concepts
from pu.text.lexicon.concepts import Phrase
from pu.text.lexicon.expansion import ALIAS, MEMBER, NARROWER, OWN, SAME
from pu.text.lexicon.stopwords import STOP
from pu.text.lexicon.weak_words import LIGHT

MOST_LEADERS = 8
_LEAST_FOR_WORDS = 0.1  # A leader that is less likely than this, beside the best, lends only its names.
_MOST_HOLDERS = 20  # A word that is in more captures is no thread.
_ALIAS_REACH = 2  # How many words may stand between "sister" and her name.
_ALIAS_RARITY = 0.7
_FOLLOWS = {"outcome": 1.0, "last": 0.3, "now": 0.3, "present": 0.3}  # By time order, the worth of a later note.


class Leader(NamedTuple):
    position: int
    score: float
    match: TopicMatch


class Threads(NamedTuple):
    aliases: list[Found]  # Names that stand for words of the question, as Kevin does for "brother".
    signals: dict[int, Signals]  # For the captures that share something with a leader, by position.


def follow(view: View, question: Question, leaders: list[Leader]) -> Threads:
    """`leaders` are the best notes, best first."""
    leads: list[tuple[str, str, float, int]] = []  # A key, the signal that it gives, its likelihood, and its leader.
    aliases: dict[range, dict[str, str | None]] = {}
    for leader in leaders:
        likelihood = exp(leader.score - leaders[0].score)
        names = [
            name
            for name in personal_names.proper_names(leader.match.text, leader.match.words)
            if name.key not in question.terms
        ]
        leads += [(name.key, "shared-name", likelihood, leader.position) for name in names]
        for name in names:
            for places in _introduced_as(leader.match, name):
                aliases.setdefault(places, {})[name.key] = None
        if likelihood > _LEAST_FOR_WORDS:
            words = _telling_words(leader.match) - {name.key for name in names} - question.terms.keys()
            leads += [(key, "shared-word", likelihood, leader.position) for key in sorted(words)]

    by_term = view.postings_of([term for key, *_ in leads for term in key_terms(key)])
    holders = {key: _holders(key, by_term) for key, *_ in leads}
    said_at = view.columns().at
    signals: dict[int, Signals] = {}
    for key, signal, likelihood, source in leads:
        others = [position for position in postings.positions(holders[key][: _MOST_HOLDERS + 1]) if position != source]
        for position in others if len(holders[key]) <= _MOST_HOLDERS else ():
            found, strength = signals.setdefault(position, {}), likelihood / sqrt(len(others))
            found[signal] = max(found.get(signal, 0), strength)
            if said_at[position] > said_at[source]:
                found["follows"] = max(found.get("follows", 0), strength * _FOLLOWS.get(question.time_order or "", 0))
    return Threads(
        aliases=[
            Found(
                places, ALIAS, keys, postings.merged([holders[key] for key in keys]), dict.fromkeys(keys, _ALIAS_RARITY)
            )
            for places, keys in aliases.items()
        ],
        signals=signals,
    )


def _holders(key: str, by_term: dict[str, Postings]) -> Postings:
    return postings.holding_all(by_term[term] for term in key_terms(key))


def _introduced_as(match: TopicMatch, name: Phrase) -> Iterator[range]:
    """The words of the question for a person or a pet that a note puts just before a name."""
    for one in match.occurrences:
        if one.relation in (OWN, SAME, MEMBER, NARROWER) and 0 <= name.first - one.stop <= _ALIAS_REACH:
            phrase = Phrase(one.key, one.first, one.stop, concepts.senses(one.key))
            if concepts.is_kind_of(phrase, "person") or concepts.is_kind_of(phrase, "pet"):
                yield one.asked


def _telling_words(match: TopicMatch) -> set[str]:
    """The keys of a note's words and phrases, other than light ones and those that the question has."""
    asked = {place for one in match.occurrences if one.relation == OWN for place in range(one.first, one.stop)}
    keys = {
        phrase.key for phrase in concepts.segment(match.words) if asked.isdisjoint(range(phrase.first, phrase.stop))
    }
    for first, second in pairwise(match.words):  # Chinese words that the lexicon lacks.
        if (
            first.unspaced
            and second.unspaced
            and first.end == second.start
            and STOP.isdisjoint((first.stem, second.stem))
        ):
            keys.add(first.stem + second.stem)
    return {key for key in keys if len(key) > 1 and key not in LIGHT and key not in STOP}
