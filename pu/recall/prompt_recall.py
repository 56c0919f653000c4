"""What a prompt brings to mind unasked.

A ranking always has a best hit, however unrelated. So nothing is ranked here: a memory is given only if it covers
most of the weight of the prompt's words, or of one of its sentences. That also spares a prompt the cost of `ask`.
"""

import re
from heapq import nlargest
from math import log
from typing import NamedTuple

from pu.facts.state import FactState
from pu.model.names import field_key
from pu.recall import cue_words, hits
from pu.recall.hits import Fact, Hit
from pu.store.index import keys, postings
from pu.store.index.capture_queries import CaptureFilter
from pu.store.index.postings import Postings
from pu.text.lexicon import synonyms
from pu.text.lexicon.stopwords import STOP
from pu.text.tokenizer import is_cjk, query_terms, terms

_SENTENCE_END = r"(?<=[.!?])\s+|(?<=[。！？\n])"
_MOST_FACTS, _MOST_HITS = 4, 3

# Bounds on the work that one prompt can cause.
_CHARACTERS_AT_EACH_END = 600  # A long prompt is mostly pasted, with the person's own words before or after that.
_MOST_POSTINGS = 8000  # That may find new captures, over all sentences.
_MOST_CANDIDATES = 320
_MOST_CAPTURES_READ = 16
_MOST_QUESTIONS = 2
_FACTS_FETCHED = 2 * _MOST_FACTS

_NAME_FACTOR = 3.0  # How much more an entity's name weighs than another word as rare.
_CHARACTER_SIZE = 0.5  # How much of a word one CJK character is.

# What a memory must cover of a sentence: a share of its weight, and a number of its words.
_LEAST_SHARE_IF_PERSONAL, _LEAST_WORDS_IF_PERSONAL = 0.55, 2
_LEAST_SHARE_OTHERWISE, _LEAST_WORDS_OTHERWISE = 0.8, 3
_LEAST_SHARE_FOR_ONE_WORD = 0.8  # Of a personal question.


class Reminders(NamedTuple):
    facts: list[Fact]
    hits: list[Hit]


class _Word(NamedTuple):
    term: str
    weight: float
    size: float  # In words.
    forms: list[set[str]]  # A text covers the word if it holds all the terms of one of these.
    is_name: bool


class _Sentence(NamedTuple):
    text: str
    words: list[_Word]
    is_personal: bool  # It speaks of the owner or names an entity.
    is_question: bool

    @property
    def weight(self) -> float:
        return sum(word.weight for word in self.words)

    @property
    def least_share(self) -> float:
        return _LEAST_SHARE_IF_PERSONAL if self.is_personal else _LEAST_SHARE_OTHERWISE


class _Vocabulary(NamedTuple):
    """What the archive knows of the words of one prompt."""

    captures: int
    postings: dict[str, Postings]
    synonyms: list[tuple[set[str], set[str]]]  # The terms of one of its words, and those of another word for it.
    names: dict[str, set[str]]  # For each entity that it names, the terms of all that entity's names.


def remind(state: FactState, prompt: str, session: str | None) -> Reminders:
    """The few current facts and captures that bear strongly on a prompt. What its own session said is left out."""
    text = prompt
    if len(prompt) > 2 * _CHARACTERS_AT_EACH_END:
        text = f"{prompt[:_CHARACTERS_AT_EACH_END]}\n{prompt[-_CHARACTERS_AT_EACH_END:]}"
    if not state.view.count or not query_terms(text):
        return Reminders([], [])
    known = _vocabulary(state, text)
    # The whole text counts as one more sentence.
    parts = dict.fromkeys(part.strip() for part in (text, *re.split(_SENTENCE_END, text)))
    sentences = [sentence for part in parts if (sentence := _sentence(part, known)).words]
    facts = _facts(state, text, sentences, known)
    quoted = {fact.source for fact in facts}
    unquoted = [hit for hit in _hits(state, sentences, known, session) if hit.id not in quoted]
    return Reminders(facts, unquoted[:_MOST_HITS])


def _vocabulary(state: FactState, text: str) -> _Vocabulary:
    view = state.view
    other_words = list(synonyms.same_in(text).items())
    name_terms = {}
    if view.has(keys.ENTITIES) or view.has(keys.LEXICON):
        from pu.facts.entities import mentions
        from pu.recall import owner_lexicon

        names = {entity.name: mentions.searchable_names(entity) for entity in mentions.named_in(state, text)}
        name_terms = {name: {term for alias in aliases for term in terms(alias)} for name, aliases in names.items()}
        groups = [*names.values(), *(entry.words for entry in owner_lexicon.entries(state))]
        other_words += [(word, group) for group in groups for word in group if mentions.holds(text, word)]
    pairs = [(set(terms(word)), set(terms(other))) for word, group in other_words for other in group]
    wanted = {*query_terms(text), *(term for _, other in pairs for term in other)}
    return _Vocabulary(captures=view.count, postings=view.postings_of(sorted(wanted)), synonyms=pairs, names=name_terms)


def _sentence(text: str, known: _Vocabulary) -> _Sentence:
    found = [term for term in query_terms(text) if term in known.postings and term not in STOP]
    cjk_pairs = [term for term in found if len(term) > 1 and (is_cjk(term[0]) or is_cjk(term[-1]))]
    words = [_word(term, cjk_pairs, known) for term in found if term not in cjk_pairs]
    is_personal = any(word.is_name for word in words) or cue_words.mentions_owner(text)
    return _Sentence(text, words, is_personal, cue_words.is_question(text))


def _word(term: str, cjk_pairs: list[str], known: _Vocabulary) -> _Word:
    # One character of a longer word is covered only with its neighbour. A pair that nobody wrote is no word.
    longer_words = [pair for pair in cjk_pairs if term in pair and known.postings[pair]] if is_cjk(term) else []
    forms = [{form} for form in longer_words or [term]]
    forms += [other for own, other in known.synonyms if term in own and other]
    size = _CHARACTER_SIZE if is_cjk(term) else 1.0
    is_name = any(term in name_terms for name_terms in known.names.values())
    rarity = log(1 + known.captures / max(len(known.postings[term]), 1))
    weight = rarity * size * (_NAME_FACTOR if is_name else 1)
    return _Word(term, weight, size, forms, is_name)


def _coverage(sentence: _Sentence, memory_terms: set[str]) -> float:
    """The share of the sentence's weight that these terms cover; 0 if that could well be chance."""
    covered = [word for word in sentence.words if any(form <= memory_terms for form in word.forms)]
    if not covered:
        return 0
    share = sum(word.weight for word in covered) / sentence.weight
    size = sum(word.size for word in covered)
    if sentence.is_personal:
        enough_words = (
            size >= _LEAST_WORDS_IF_PERSONAL
            or any(word.is_name for word in covered)
            or (sentence.is_question and share >= _LEAST_SHARE_FOR_ONE_WORD)
        )
    else:
        enough_words = size >= _LEAST_WORDS_OTHERWISE
    return share if enough_words and share >= sentence.least_share else 0


def _candidates(sentence: _Sentence, known: _Vocabulary, postings_left: int) -> dict[int, float]:
    """The positions of the captures that may cover a sentence, each with the share that it seems to."""
    # Each form of a word is stood for by its rarest term.
    lists_by_word = {
        word.term: [min((known.postings[term] for term in form), key=len) for form in word.forms]
        for word in sentence.words
    }
    rarest_first = sorted(sentence.words, key=lambda word: sum(map(len, lists_by_word[word.term])))
    weight_left = total = sentence.weight
    needed = total * sentence.least_share
    scores: dict[int, float] = {}
    for word in rarest_first:
        lists = [holders for holders in lists_by_word[word.term] if holders]
        size = sum(map(len, lists))
        found: set[int] = set()
        # Once the words that are left could not be enough by themselves, they only add to what has been found.
        if weight_left >= needed and (size <= postings_left or not scores):
            for holders in lists:
                latest = max(postings_left // len(lists), 1)
                found.update(postings.positions(holders[-latest:]))
            postings_left -= size
        else:
            hopeful = ((score, position) for position, score in scores.items() if score + weight_left >= needed)
            scores = {position: score for score, position in nlargest(_MOST_CANDIDATES, hopeful)}
            for holders in lists:
                found.update(postings.positions(postings.among(holders, scores)))
        for position in found:
            scores[position] = scores.get(position, 0) + word.weight
        weight_left -= word.weight
    return {position: score / total for position, score in scores.items() if score >= needed}


def _hits(state: FactState, sentences: list[_Sentence], known: _Vocabulary, session: str | None) -> list[Hit]:
    """The captures that cover a sentence: the most covering first, and the superseded last."""
    view = state.view
    shares: dict[int, float] = {}
    for sentence in sentences:
        for position, share in _candidates(sentence, known, _MOST_POSTINGS // len(sentences)).items():
            shares[position] = shares.get(position, 0) + share
    if not shares:
        return []
    own_session = set() if session is None else set(view.find_positions(CaptureFilter(session=session)))
    allowed = (position for position in shares if position not in own_session and not view.is_hidden(position))
    likeliest = nlargest(_MOST_CAPTURES_READ, allowed, key=lambda position: (round(shares[position], 6), position))

    words = [word for sentence in sentences for word in sentence.words]
    weights = {term: word.weight for word in words for form in word.forms for term in form}
    found: dict[str, tuple[float, Hit]] = {}  # By passage, so that the same words are given once.
    for capture in view.captures(likeliest):
        if capture.damaged or capture.role == "assistant":
            continue
        # A long text holds any few words somewhere, so only those in one passage count.
        passage = hits.passage(capture, weights)
        # The same question, put on an earlier day, covers the prompt whole and answers nothing.
        is_same_question = cue_words.is_question(passage) and known.postings.keys() >= set(query_terms(passage))
        if is_same_question or passage in found:
            continue
        passage_terms = set(terms(passage))
        if share := max(_coverage(sentence, passage_terms) for sentence in sentences):
            found[passage] = share, hits.hit(state, capture, weights)
    return [hit for _, hit in sorted(found.values(), key=lambda pair: (pair[1].superseded, -pair[0]))]


def _facts(state: FactState, text: str, sentences: list[_Sentence], known: _Vocabulary) -> list[Fact]:
    """The current facts that answer the prompt or a question in it, and cover one of its sentences."""
    if not state.view.has(keys.CLAIMS):
        return []
    from pu.recall import fact_search, question

    # The last questions are also searched alone, since the rest of a prompt can mislead as to whom they are about.
    asked = [sentence.text for sentence in sentences if sentence.is_question and sentence.is_personal]
    claims = {}
    for part in dict.fromkeys([*reversed(asked[-_MOST_QUESTIONS:]), text.strip()]):
        found, _ = fact_search.facts(state, question.read(state, part), "fact", _FACTS_FETCHED)
        claims.update({claim.id: claim for claim in found})

    fields_pointed_to = {term: set(map(field_key, synonyms.field_cues([term]))) for term in query_terms(text)}
    covering = []
    for claim in claims.values():
        fact = hits.fact(state, claim)
        covered = _terms_covered(fact, known, fields_pointed_to)
        if any(_coverage(sentence, covered) for sentence in sentences):
            covering.append(fact)
    return covering[:_MOST_FACTS]


def _terms_covered(fact: Fact, known: _Vocabulary, fields_pointed_to: dict[str, set[str]]) -> set[str]:
    """A fact's own terms, those of its entity's names, and those that point to its field, as "live" does to a city."""
    covered = {*terms(f"{fact.entity} {fact.field or ''} {fact.value}"), *known.names.get(fact.entity, ())}
    if fact.field:
        field = field_key(fact.field)
        for term, fields in fields_pointed_to.items():
            if field in fields:
                covered.update([term, *terms(term)])
    return covered
