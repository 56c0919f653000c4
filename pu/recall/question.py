"""Reading a question: its terms and other words for them, its dates, and the people that it names.

An idea is one term of the question together with whatever may stand for it. A capture is credited once for each idea.
"""

from collections.abc import Collection
from functools import lru_cache
from math import log
from typing import NamedTuple

from pu.facts.entities import mentions
from pu.facts.state import FactState
from pu.model import limits
from pu.model.entities import Entity
from pu.model.errors import UsageError
from pu.model.time import local, utc
from pu.model.vocabulary import ROLES
from pu.recall.learned_words import is_pair
from pu.store.index import keys, postings
from pu.store.index.columns import speaker_code
from pu.store.index.postings import Postings
from pu.store.index.view import View
from pu.text.dates.prose import prose_dates
from pu.text.dates.prose.prose_dates import Period
from pu.text.lexicon import synonyms
from pu.text.lexicon.weak_words import ASKING, LIGHT
from pu.text.tokenizer import is_cjk, query_terms, terms

# What a term is worth. A word of the question is worth 1.
_SYNONYM = 0.6
_CATEGORY_MEMBER = 0.8  # "Tennis", in a question about a sport.
_CHARACTER = 0.8  # One CJK character.
_SPEAKER_NAME = 0.6  # As the name of a capture's speaker, beside the same name in its text.
_WEAK = 0.25  # A word of a date, or a word such as "say" that is about the asking. It makes no hit by itself.

_MOST_TERMS = 64
_SHORTEST_DATE_WORD = 3
_SHORTEST_MISSPELLING = 4
_LONGEST_UNKNOWN_RUN = 3  # In a run of CJK characters that forms no known word, each is a word if it is this short.

# Shares of all captures that one person has said.
_MAIN_SPEAKER_SHARE = 0.1
_WORTHLESS_NAME_SHARE = 0.3  # The worth of their name as a word falls to nothing at this share.

# Another word for a term is not searched if it is in more than one capture in twenty, and in more than 500.
_COMMON_ONE_IN, _COMMON_AT_LEAST = 20, 500


class Alternatives:
    """A word of the question, the words that may stand for it, and what each of those is worth."""

    def __init__(self, word: str, others: list[str], worth: float) -> None:
        self.word = word
        self.others = others
        self.worth = worth


class Match(NamedTuple):
    """The captures that hold one idea of the question, by its own term or by others."""

    idea: int
    terms: list[str]  # Empty for the captures that someone with that name said.
    postings: Postings
    weight: float  # The terms' worth, times their rarity.
    sufficient: bool  # Whether this alone makes a capture a hit. One character of a longer word does not.


class Question(NamedTuple):
    text: str
    plain: str  # Its text without dates, and with names respelt.
    terms: dict[str, float]  # Every term that is looked for, with what it is worth.
    matches: list[Match]
    main_postings: list[Postings]  # Of each of its own words that says something about the subject.
    alternatives: list[Alternatives]
    periods: list[Period]
    speakers: set[int]  # The codes of the speakers that it is about.
    entities: list[Entity]
    respelt: dict[str, str]


def checked(text: str, what: str = "question") -> str:
    """`text` trimmed. It is refused if it is empty, too long, or not valid Unicode."""
    if len(limits.encodable(text, what)) > limits.QUESTION_BYTES:
        raise limits.over_limit(f"a {what}", limits.QUESTION_BYTES, "Use fewer words.")
    if not text.strip():
        raise UsageError("empty", f"The {what} is empty.", "Give some words to look for.", what=what)
    return text.strip()


@lru_cache(4096)
def required_terms(phrase: str) -> tuple[str, ...]:
    """The terms that a capture must hold to hold a word or phrase."""
    is_one_word = phrase.isascii() and phrase.isalpha()
    found = terms(phrase) if is_one_word else query_terms(phrase)
    return tuple([term for term in found if len(term) > 1] or found)


def read(state: FactState, text: str, extra: tuple[str, ...] = ()) -> Question:
    """Work out what to search for, and fetch its postings. `extra` are further words, each at a synonym's worth."""
    view = state.view
    periods = prose_dates.in_question(text, local(utc(view.now)).date())
    plain = _without_periods(text, periods)
    all_terms = query_terms(text)
    own_terms = [term for term in query_terms(plain) if term in all_terms][:_MOST_TERMS]
    search = _Search(view, _initial_worth(own_terms, all_terms[:_MOST_TERMS]))

    respelt: dict[str, str] = {}
    if unknown := [term for term in own_terms if search.may_be_misspelt(term)]:
        from pu.recall.spelling import respell

        respelt = respell(state, text, unknown)
    if respelt:
        for typed, name in respelt.items():
            plain = plain.replace(typed, name)
        search = _Search(view, search.worth | {term: 1.0 for name in respelt.values() for term in terms(name)})

    entities = mentions.named_in(state, plain) if view.has(keys.ENTITIES) else []
    speaker_shares = search.speakers_named(plain)
    term_shares = {term: share for name, share in speaker_shares.items() for term in terms(name)}
    only_speakers = not periods and all(term in term_shares or not search.holders[term] for term in own_terms)
    alternatives = _alternatives(state, plain, entities) + [Alternatives(word, [word], _SYNONYM) for word in extra]

    own_matches = search.own_matches(_known_words(alternatives), term_shares, only_speakers=only_speakers)
    matches = own_matches + search.alternative_matches(alternatives[:_MOST_TERMS])
    return Question(
        text=text,
        plain=plain,
        terms=search.worth,
        matches=[match for match in matches if match.postings and match.weight],
        main_postings=[match.postings for match in own_matches if _is_main(match)],
        alternatives=alternatives,
        periods=periods,
        speakers=_speakers_asked_about(speaker_shares, plain),
        entities=entities,
        respelt=respelt,
    )


def _without_periods(text: str, periods: list[Period]) -> str:
    """`text` with spaces in place of its dates."""
    for period in periods:
        text = text[: period.start] + " " * (period.end - period.start) + text[period.end :]
    return text


def _initial_worth(own_terms: list[str], all_terms: list[str]) -> dict[str, float]:
    """What each term of the question is worth. `own_terms` are those outside its dates."""
    worth = {term: _CHARACTER if is_cjk(term) else 1.0 for term in own_terms or all_terms}
    if not ASKING.issuperset(worth):
        worth |= {term: _WEAK for term in worth if term in ASKING}
    # The words of a date are searched too, since a text may hold it in a form that is not read as a date.
    for term in all_terms:
        if term not in worth and term.isascii() and len(term) >= _SHORTEST_DATE_WORD:
            worth[term] = _WEAK
    return worth


def _alternatives(state: FactState, text: str, entities: list[Entity]) -> list[Alternatives]:
    """From the entities' other names, the owner's lexicon, synonyms and categories, in that order."""
    groups = [mentions.searchable_names(entity) for entity in entities]
    if state.view.has(keys.LEXICON):
        from pu.recall import owner_lexicon

        groups += [entry.words for entry in owner_lexicon.entries(state)]
    found = [Alternatives(word, group, 1.0) for group in groups for word in group if mentions.holds(text, word)]
    found += [Alternatives(word, others, _SYNONYM) for word, others in synonyms.same_in(text).items()]
    found += [Alternatives(word, members, _CATEGORY_MEMBER) for word, members in synonyms.kinds_in(text).items()]
    return found


def _known_words(alternatives: list[Alternatives]) -> list[str]:
    """The parts of the question that are known to be words, with their short forms of one character: 妈妈 and 妈."""
    words = [one.word for one in alternatives]
    return words + [other for one in alternatives for other in one.others if len(other) == 1 and other in one.word]


def _is_main(match: Match) -> bool:
    return bool(match.sufficient and match.postings and match.terms and match.terms[0] not in LIGHT)


def _speakers_asked_about(shares: dict[str, float], text: str) -> set[int]:
    """The codes of these speakers. Of those who talk a lot, a question is usually about the first that it names."""
    main_speakers = [name for name, share in shares.items() if share > _MAIN_SPEAKER_SHARE]
    main_speakers.sort(key=lambda name: terms(text).index(terms(name)[0]))
    return {speaker_code(name) for name in shares if name not in main_speakers[1:]}


class _Search:
    """The terms of one question, and the captures that hold each."""

    def __init__(self, view: View, worth: dict[str, float]) -> None:
        self._view = view
        self.worth = worth  # The methods that make matches adjust it, and add the terms of other words.
        self._ideas = {term: idea for idea, term in enumerate(worth)}
        as_speaker = {term: postings.speaker_term(term) for term in worth if not is_cjk(term)}
        found = view.postings_of([*worth, *as_speaker.values()])
        self.holders = {term: found[term] for term in worth}
        # For a term that is in some speaker's name, what they said.
        self._said_by = {term: found[posted] for term, posted in as_speaker.items() if found[posted]}

    def _rarity(self, holders: int) -> float:
        """BM25's inverse document frequency."""
        others = max(self._view.size()[0] - holders, 0)
        return log(1 + (others + 0.5) / (holders + 0.5))

    def may_be_misspelt(self, term: str) -> bool:
        could_be_name = len(term) >= _SHORTEST_MISSPELLING and term.isalpha()
        return could_be_name and not self.holders[term] and term not in self._said_by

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

    def own_matches(self, words: list[str], speaker_shares: dict[str, float], *, only_speakers: bool) -> list[Match]:
        """A match for each term of the question, and for a speaker's name another of what they said.

        `words` are the parts of the question that are known to be words, and `speaker_shares` is by the terms of
        the speakers' names. `only_speakers` says that nothing else in the question can be found.
        """
        matches = []
        for term, idea in self._ideas.items():
            if not only_speakers:
                self.worth[term] *= max(1 - speaker_shares.get(term, 0) / _WORTHLESS_NAME_SHARE, 0)
            worth, holders = self.worth[term], self.holders[term]
            sufficient = worth > _WEAK and (not is_cjk(term) or self._is_whole_word(term, words))
            matches.append(Match(idea, [term], holders, worth * self._rarity(len(holders)), sufficient))
            if term in speaker_shares and (said := self._said_by.get(term)):
                weight = _SPEAKER_NAME * worth * self._rarity(len(said))
                matches.append(Match(idea, [], said, weight, sufficient=only_speakers))
        return matches

    def _is_whole_word(self, character: str, words: Collection[str]) -> bool:
        """Whether a CJK character of the question is a word, rather than part of one."""
        if character in words:
            return True
        pairs = [term for term in self._ideas if len(term) > 1 and character in term]
        if any(self.holders[pair] for pair in pairs) or any(character in word for word in words):
            return False
        adjacent = set("".join(pairs))
        overlapping_pairs = [term for term in self._ideas if is_pair(term) and not adjacent.isdisjoint(term)]
        run = adjacent.union(*overlapping_pairs)
        return len(run) <= _LONGEST_UNKNOWN_RUN

    def alternative_matches(self, alternatives: list[Alternatives]) -> list[Match]:
        """For each word that has alternatives, one match of all of them together."""
        wanted = [term for one in alternatives for other in one.others for term in required_terms(other)]
        self.holders |= self._view.postings_of([term for term in wanted if term not in self.holders])
        matches = []
        for number, one in enumerate(alternatives):
            phrases = dict.fromkeys(required_terms(other) for other in one.others)
            new_phrases = [phrase for phrase in phrases if any(term not in self._ideas for term in phrase)]
            for phrase in new_phrases:
                if len(phrase) == 1:
                    self.worth.setdefault(phrase[0], one.worth)
            if found := self._holders_of(new_phrases):
                matches.append(self._alternative_match(one, found, spare_idea=len(self._ideas) + number))
        return matches

    def _holders_of(self, phrases: list[tuple[str, ...]]) -> dict[tuple[str, ...], Postings]:
        """The captures that hold each phrase. A very common one is left out, as it would cost much and tell little."""
        most = max(self._view.size()[0] // _COMMON_ONE_IN, _COMMON_AT_LEAST)
        found = {phrase: postings.holding_all(self.holders[term] for term in phrase) for phrase in phrases}
        return {phrase: holders for phrase, holders in found.items() if 0 < len(holders) <= most}

    def _alternative_match(self, one: Alternatives, found: dict[tuple[str, ...], Postings], spare_idea: int) -> Match:
        """The match shares the idea of the question's own term for the word. With no such term, it has `spare_idea`."""
        captures = self._view.size()[0]
        holders = postings.merged(list(found.values()))
        found_terms = [term for phrase in found for term in phrase]
        own_term = next((term for term in required_terms(one.word) if term in self._ideas), None)
        if own_term is None:
            weight = one.worth * self._rarity(min(len(holders), captures))
            return Match(spare_idea, found_terms, holders, weight, sufficient=True)
        # Rarity counts the word's own captures too, so that a rare synonym cannot outweigh the word itself.
        rarity = self._rarity(min(len(holders) + len(self.holders[own_term]), captures))
        own_worth = self.worth[own_term]
        weight = one.worth * own_worth * rarity
        return Match(self._ideas[own_term], found_terms, holders, weight, sufficient=own_worth > _WEAK)
