"""What a prompt brings to mind unasked.

A ranking always has a best hit, however unrelated. So nothing is ranked here: a memory is given only if it holds most
of what is telling in the prompt, or in one of its sentences. That also spares a prompt the cost of `ask`.
"""

import re
from bisect import bisect_left
from heapq import nlargest
from math import log
from typing import NamedTuple

from pu.facts.state import FactState
from pu.model.names import field_key
from pu.recall import hits
from pu.recall.hits import Fact, Hit
from pu.store.index.postings import Postings
from pu.store.index.view import View
from pu.text.lexicon import synonyms
from pu.text.lexicon.stopwords import STOP
from pu.text.tokenizer import is_cjk, query_terms, terms

_EDGE = 600  # A long prompt is mostly pasted matter. The person's own words are before it or after it.
_SENTENCE_END = r"(?<=[.!?])\s+|(?<=[。！？\n])"
_OWNER = frozenset(("i", "me", "my", "mine", "myself", "我"))
_ASKS = ("what", "where", "when", "who", "which", "how")
_ASKS_IN_CHINESE = ("吗", "什么", "哪", "谁", "多少", "几点", "几号")
_WALKED = 8000  # Postings that are read one by one, over all sentences.
_READ, _QUESTIONS, _FACTS, _HITS = 16, 2, 4, 3
_NAME = 3.0  # How much more an entity's name tells than another word as rare.
_CHARACTER = 0.5  # Of a word.
_ENOUGH = 0.55
_ENOUGH_IF_IMPERSONAL = 0.8


class Reminders(NamedTuple):
    facts: list[Fact]
    hits: list[Hit]


class _Word(NamedTuple):
    term: str
    weight: float
    size: float
    forms: list[set[str]]  # A text covers the word if it holds all the terms of one of these.
    named: bool


class _Sentence(NamedTuple):
    text: str
    words: list[_Word]
    personal: bool  # It speaks of the owner or names an entity.
    asks: bool

    @property
    def weight(self) -> float:
        return sum(word.weight for word in self.words)

    @property
    def enough(self) -> float:
        return _ENOUGH if self.personal else _ENOUGH_IF_IMPERSONAL


class _Vocabulary(NamedTuple):
    """What the archive knows of the words of one prompt."""

    captures: int
    postings: dict[str, Postings]
    others: list[tuple[set[str], set[str]]]  # The terms of one of its words, and those of another word for it.
    names: dict[str, set[str]]  # For each entity that it names, the terms of all that entity's names.


def _vocabulary(state: FactState, text: str) -> _Vocabulary:
    view = state.view
    same = list(synonyms.same_in(text).items())
    names = {}
    if view.record_numbers("type:entity", 1) or view.record_numbers("type:lexicon", 1):
        from pu.facts.entities import mentions
        from pu.recall import owner_lexicon

        spoken = {entity.name: mentions.spoken_names(entity) for entity in mentions.named_in(state, text)}
        names = {name: {term for alias in group for term in terms(alias)} for name, group in spoken.items()}
        groups = [*spoken.values(), *(entry.words for entry in owner_lexicon.entries(state))]
        same += [(word, group) for group in groups for word in group if mentions.holds(text, word)]
    others = [(set(terms(word)), set(terms(other))) for word, group in same for other in group]
    wanted = {*query_terms(text), *(term for _, other in others for term in other)}
    return _Vocabulary(view.count, view.postings_of(sorted(wanted)), others, names)


def _sentence(text: str, known: _Vocabulary) -> _Sentence:
    asked = [term for term in query_terms(text) if term in known.postings and term not in STOP]
    pairs = [term for term in asked if len(term) > 1 and (is_cjk(term[0]) or is_cjk(term[-1]))]
    words = []
    for term in (term for term in asked if term not in pairs):
        # One character of a longer word is covered only with its neighbour. A pair that nobody wrote is no word.
        within = [pair for pair in pairs if term in pair and known.postings[pair]] if is_cjk(term) else []
        forms = [{form} for form in within or [term]] + [other for own, other in known.others if term in own and other]
        size, named = _CHARACTER if is_cjk(term) else 1.0, any(term in own for own in known.names.values())
        rarity = log(1 + known.captures / max(len(known.postings[term]), 1))
        words.append(_Word(term, rarity * size * (_NAME if named else 1), size, forms, named))
    personal = any(word.named for word in words) or not _OWNER.isdisjoint(terms(text))
    return _Sentence(text, words, personal, _is_question(text))


def _is_question(text: str) -> bool:
    words = text.lower().strip()
    return words.startswith(_ASKS) or words.endswith(("?", "？")) or any(word in words for word in _ASKS_IN_CHINESE)


def _coverage(sentence: _Sentence, held: set[str]) -> float:
    """The share of the sentence's weight that these terms cover; 0 if that could well be chance."""
    covered = [word for word in sentence.words if any(form <= held for form in word.forms)]
    if not covered:
        return 0
    share, size = sum(word.weight for word in covered) / sentence.weight, sum(word.size for word in covered)
    if sentence.personal:
        many = size >= 2 or any(word.named for word in covered) or (sentence.asks and share >= _ENOUGH_IF_IMPERSONAL)
    else:
        many = size >= 3
    return share if many and share >= sentence.enough else 0


def _holds(postings: Postings, position: int) -> bool:
    place = bisect_left(postings, position << 8)
    return place < len(postings) and postings[place] >> 8 == position


def _candidates(sentence: _Sentence, known: _Vocabulary, budget: int) -> dict[int, float]:
    """The positions of the captures that may cover a sentence, each with the share that it seems to."""
    lists = {
        word.term: [min((known.postings[term] for term in form), key=len) for form in word.forms]
        for word in sentence.words
    }
    scores: dict[int, float] = {}
    rest = whole = sentence.weight
    needed = whole * sentence.enough
    for word in sorted(sentence.words, key=lambda word: sum(map(len, lists[word.term]))):
        held = [postings for postings in lists[word.term] if postings]
        size = sum(map(len, held))
        # Once the words that are left could not be enough by themselves, they only add to what has been found.
        if rest >= needed and (size <= budget or not scores):
            found = {posting >> 8 for postings in held for posting in postings[-max(budget // len(held), 1) :]}
            budget -= size
        else:
            hopeful = (position for position, score in scores.items() if score + rest >= needed)
            scores = {p: scores[p] for p in nlargest(20 * _READ, hopeful, key=lambda p: (scores[p], p))}
            found = {position for postings in held for position in scores if _holds(postings, position)}
        for position in found:
            scores[position] = scores.get(position, 0) + word.weight
        rest -= word.weight
    return {position: score / whole for position, score in scores.items() if score >= needed}


def _own_positions(view: View, session: str | None) -> set[int]:
    return {position for (position,) in view.db.execute("SELECT n FROM captures WHERE session = ?", (session,))}


def _hits(state: FactState, sentences: list[_Sentence], known: _Vocabulary, session: str | None) -> list[Hit]:
    view = state.view
    shares: dict[int, float] = {}
    for sentence in sentences:
        for position, share in _candidates(sentence, known, _WALKED // len(sentences)).items():
            shares[position] = shares.get(position, 0) + share
    own = _own_positions(view, session) if shares else set()
    allowed = (position for position in shares if position not in own and not view.is_hidden(position))
    weights = {term: word.weight for s in sentences for word in s.words for form in word.forms for term in form}
    found: dict[str, tuple[float, Hit]] = {}
    for capture in view.captures(nlargest(_READ, allowed, key=lambda position: (round(shares[position], 6), position))):
        if capture.damaged or capture.role == "assistant":
            continue
        # A long text holds any few words somewhere. They must stand together.
        passage = hits.passage(capture, weights)
        held = set(terms(passage))
        # The same question, put on an earlier day, covers the prompt whole and answers nothing.
        echo = _is_question(passage) and known.postings.keys() >= set(query_terms(passage))
        if not echo and passage not in found and (share := max(_coverage(s, held) for s in sentences)):
            found[passage] = share, hits.hit(state, capture, weights)
    return [hit for _, hit in sorted(found.values(), key=lambda pair: (pair[1].superseded, -pair[0]))]


def _facts(state: FactState, text: str, sentences: list[_Sentence], known: _Vocabulary) -> list[Fact]:
    if not state.view.record_numbers("type:claim", 1):
        return []
    from pu.recall import fact_search, question

    def is_covering(fact: Fact) -> bool:
        held = {*terms(f"{fact.entity} {fact.field or ''} {fact.value}"), *known.names.get(fact.entity, ())}
        field = fact.field and field_key(fact.field)  # "live" is covered by a city.
        cues = [term for term, fields in cued.items() if field in fields]
        return any(_coverage(sentence, held.union(cues, *map(terms, cues))) for sentence in sentences)

    cued = {term: set(map(field_key, synonyms.field_cues([term]))) for term in query_terms(text)}
    # The rest of a prompt can mislead the reading of a question in it, as to whom it is about.
    asked = [sentence.text for sentence in sentences if sentence.asks and sentence.personal][-_QUESTIONS:]
    claims = {
        claim.id: claim
        for part in dict.fromkeys([*reversed(asked), text.strip()])
        for claim in fact_search.facts(state, question.read(state, part), ("fact",), 2 * _FACTS)[0]
    }
    return list(filter(is_covering, (hits.fact(state, claim) for claim in claims.values())))[:_FACTS]


def remind(state: FactState, prompt: str, session: str | None) -> Reminders:
    """The few current facts and captures that bear strongly on a prompt. What its own session said is left out."""
    text = prompt if len(prompt) <= 2 * _EDGE else f"{prompt[:_EDGE]}\n{prompt[-_EDGE:]}"
    if not state.view.count or not query_terms(text):
        return Reminders([], [])
    known = _vocabulary(state, text)
    parts = dict.fromkeys(part.strip() for part in (text, *re.split(_SENTENCE_END, text)))
    sentences = [sentence for part in parts if (sentence := _sentence(part, known)).words]
    facts = _facts(state, text, sentences, known)
    quoted = {fact.source for fact in facts}
    return Reminders(facts, [hit for hit in _hits(state, sentences, known, session) if hit.id not in quoted][:_HITS])
