"""Fetching the captures that hold a question's words, or phrases that may stand for them.

An idea is one term of the question together with whatever may stand for it. A capture is credited once for each idea.
"""

from collections.abc import Callable, Sequence
from math import log
from typing import NamedTuple

from pu.model.vocabulary import ROLES
from pu.recall.topic import StandIns, Topic, key_terms
from pu.store.index import postings
from pu.store.index.keys import READINGS
from pu.store.index.postings import Postings
from pu.store.index.view import View
from pu.text.lexicon.expansion import ALIAS, BROADER, CHANGE, CUE, DISTANT, MEMBER, NARROWER, OWN, PART, RELATED, SAME
from pu.text.tokenizer import is_cjk, terms

# What a term is worth. A word of the question is worth 1.
WEAK = 0.25  # A word of a date, or a word such as "say" that is about the asking. It makes no hit by itself.
_SPEAKER_NAME = 0.6  # As the name of a capture's speaker, beside the same name in its text.
_IN_A_CUE = 0.8  # In a cue that a model gave a capture, beside the same term in its text.
# A change such as "day 1 at" tells where one works as well as the word "work" does.
_WORTH_OF_RELATION = {
    OWN: 1.0,
    SAME: 0.7,
    MEMBER: 0.7,
    CHANGE: 1.0,
    CUE: 0.5,
    NARROWER: 0.6,
    ALIAS: 0.6,
    PART: 0.25,
    BROADER: 0.25,
    RELATED: 0.25,
    DISTANT: 0.15,
}
# These are too far from the question to make a hit. They may lead to an association.
FAINT = (BROADER, PART, RELATED, DISTANT)

_WORTHLESS_NAME_SHARE = 0.3  # A speaker's name is worth nothing as a word if they said this share of all captures.

# Bounds on the work that stand-ins can cause. The nearest are tried first.
_MOST_KEYS = 2500
_MOST_PROBES = 1200  # A term is probed once in each block of the index, so a large archive gets fewer stand-ins.
_LEAST_KEYS = 24
_MOST_POSTINGS = 3000  # Of all stand-ins together. A very common one would cost much and tell little.


class Match(NamedTuple):
    """The captures that hold one idea of the question, by its own term or by others."""

    idea: int
    terms: list[str]  # Empty for the captures that someone with that name said.
    postings: Postings
    weight: float  # The terms' worth, times their rarity.
    sufficient: bool  # Whether this alone makes a capture a hit. One character of a longer word does not.
    relation: str = OWN


class Found(NamedTuple):
    """Stand-ins of one relation for the same words, as far as the archive holds them."""

    places: range
    relation: str
    concepts: dict[str, str | None]  # By key, the concept in which each was listed.
    postings: Postings
    rarity: dict[str, float]  # By key.


class _TermCache(dict[str, Postings]):
    """The postings that have been fetched from one source: the captures' texts, or their cues."""

    def __init__(self, source: Callable[[Sequence[str]], dict[str, Postings]]) -> None:
        self._source = source

    def fetch(self, wanted: Sequence[str]) -> None:
        self.update(self._source([term for term in wanted if term not in self]))


class Search:
    """The terms of one question, and the captures that hold each."""

    def __init__(self, view: View, worth: dict[str, float]) -> None:
        self._view = view
        self.worth = worth  # The methods that make matches adjust it, and add the terms of other words.
        self._ideas = {term: idea for idea, term in enumerate(worth)}
        as_speaker = {term: postings.speaker_term(term) for term in worth if not is_cjk(term)}
        found = view.postings_of([*worth, *as_speaker.values()])
        self.holders = _TermCache(view.postings_of)
        self.holders.update({term: found[term] for term in worth})
        self._in_cues = _TermCache(view.cue_postings_of)
        self._has_cues = view.has(READINGS)
        if self._has_cues:
            self._in_cues.fetch(list(worth))
        # For a term that is in some speaker's name, what they said.
        self._said_by = {term: found[posted] for term, posted in as_speaker.items() if found[posted]}

    def rarity(self, holders: int) -> float:
        """BM25's inverse document frequency."""
        others = max(self._view.size()[0] - holders, 0)
        return log(1 + (others + 0.5) / (holders + 0.5))

    def is_unknown(self, term: str) -> bool:
        """Whether a term of the question is in no capture, cue or speaker's name."""
        return not self.holders[term] and not self._in_cues.get(term) and term not in self._said_by

    def speakers_named(self, text: str) -> dict[str, float]:
        """The speakers whose whole name or first name is in the question, each with their share of all captures."""
        if not self._said_by:
            return {}
        # Postings do not give the name itself, so it is read from the first, middle and last capture of each term.
        sample = {
            postings.position_at(said, index) for said in self._said_by.values() for index in (0, len(said) // 2, -1)
        }
        names = dict.fromkeys(capture.speaker or "" for capture in self._view.captures(sorted(sample), text=False))
        present = set(terms(text))
        shares = {}
        for name in names:
            parts = terms(name)
            if parts and name.lower() not in ROLES and (present.issuperset(parts) or parts[0] in self._said_by):
                said = min(len(self._said_by[part]) for part in parts if part in self._said_by)
                shares[name] = said / self._view.size()[0]
        return shares

    def own_matches(self, words: set[str], speaker_shares: dict[str, float], *, only_speakers: bool) -> list[Match]:
        """A match for each term of the question, and for a speaker's name another of what they said.

        `words` are the characters that are words by themselves, and `speaker_shares` is by the terms of
        the speakers' names. `only_speakers` says that nothing else in the question can be found.
        """
        matches = []
        for term, idea in self._ideas.items():
            if not only_speakers:
                self.worth[term] *= max(1 - speaker_shares.get(term, 0) / _WORTHLESS_NAME_SHARE, 0)
            worth, holders = self.worth[term], self.holders[term]
            sufficient = worth > WEAK and (not is_cjk(term) or term in words)
            matches.append(Match(idea, [term], holders, worth * self.rarity(len(holders)), sufficient))
            if term in speaker_shares and (said := self._said_by.get(term)):
                weight = _SPEAKER_NAME * worth * self.rarity(len(said))
                matches.append(Match(idea, [], said, weight, sufficient=only_speakers))
        return matches

    def find_stand_ins(self, topic: Topic) -> list[Found]:
        """The phrases for the topic that some capture seems to hold. The index knows their words, but not the order."""
        return self._find(topic.stand_ins, self.holders)

    def find_in_cues(self, topic: Topic) -> list[Found]:
        """The same for cues. A cue is one step from its capture already, so faint relations are left out."""
        if not self._has_cues:
            return []
        return self._find([one for one in topic.stand_ins if one.relation not in FAINT], self._in_cues)

    def _find(self, stand_ins: list[StandIns], by_term: _TermCache) -> list[Found]:
        wanted = self._affordable(stand_ins)
        # Most phrases are absent, which one term of each is enough to show.
        by_term.fetch([max(key_terms(key), key=len) for one in wanted for key in one.keys])
        likely = [[key for key in one.keys if by_term[max(key_terms(key), key=len)]] for one in wanted]
        by_term.fetch([term for keys in likely for key in keys for term in key_terms(key)])

        found: dict[tuple[range, str], tuple[dict[str, str | None], list[Postings]]] = {}
        rarity: dict[str, float] = {}
        postings_left = _MOST_POSTINGS
        for one, keys in zip(wanted, likely, strict=True):
            for key in keys:
                lists = [by_term[term] for term in key_terms(key)]
                cost = 0 if key in self._ideas else min(map(len, lists))
                if cost > postings_left // 2:
                    continue
                postings_left -= cost
                if holders := postings.holding_all(lists):
                    concepts, merging = found.setdefault((one.places, one.relation), ({}, []))
                    rarity[key] = self.rarity(len(holders)) / self.rarity(1)
                    concepts[key] = one.concept
                    merging.append(holders)
        return [Found(*which, concepts, postings.merged(lists), rarity) for which, (concepts, lists) in found.items()]

    def _affordable(self, stand_ins: list[StandIns]) -> list[StandIns]:
        """The nearest stand-ins, each once for the words that it stands for. The question's own are always kept."""
        blocks = self._view.count // self._view.NEAR + 1
        room = min(max(_MOST_PROBES // blocks, _LEAST_KEYS), _MOST_KEYS) if blocks > 1 else _MOST_KEYS
        seen: dict[range, set[str]] = {}
        chosen = []
        for one in stand_ins:
            earlier = seen.setdefault(one.places, set())
            keys = [key for key in one.keys if key not in earlier]
            if one.relation != OWN:
                keys = keys[:room]
                room -= len(keys)
            earlier.update(keys)
            chosen.append(one._replace(keys=keys))
            if not room:
                break
        return chosen

    def stand_in_matches(self, topic: Topic, found: list[Found]) -> list[Match]:
        """A match for each group of stand-ins, other than the question's own terms."""
        matches = []
        for one in found:
            keys = [key for key in one.concepts if key not in self._ideas]
            if not keys:
                continue
            worth = _WORTH_OF_RELATION[one.relation]
            matches.append(self._match(topic, one, keys, worth))
            if one.relation not in FAINT:
                self.worth.update({key: worth for key in keys if key in self.holders and key not in self.worth})
        return matches

    def cue_matches(self, topic: Topic, cued: list[Found]) -> list[Match]:
        return [
            self._match(topic, one, list(one.concepts), _IN_A_CUE * _WORTH_OF_RELATION[one.relation]) for one in cued
        ]

    def _match(self, topic: Topic, one: Found, keys: list[str], worth: float) -> Match:
        asked = key_terms(topic.key(one.places))
        own_term = next((term for term in asked if term in self._ideas), None)
        own_worth = self.worth[own_term] if own_term else 1.0
        # Rarity counts the word's own captures too, so that a rare synonym cannot outweigh the word itself.
        own_holders = min(len(self.holders.get(term, ())) for term in asked)
        rarity = self.rarity(min(len(one.postings) + own_holders, self._view.size()[0]))
        return Match(
            idea=self._ideas[own_term] if own_term else len(self._ideas) + one.places.start,
            terms=[term for key in keys for term in key_terms(key)],
            postings=one.postings,
            weight=worth * own_worth * rarity,
            sufficient=own_worth > WEAK,
            relation=one.relation,
        )
