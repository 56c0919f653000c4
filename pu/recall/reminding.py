"""What a prompt brings to mind unasked.

A ranking always has a best hit, however unrelated. So a memory is given only if it holds most of what is telling in
the prompt, or in one of its sentences.
"""

import re
from typing import NamedTuple

from pu.facts import mentions
from pu.facts.memory import Memory
from pu.model.names import field_key
from pu.recall import ask
from pu.recall.hits import Fact, Hit
from pu.recall.question import rarity
from pu.text import synonyms
from pu.text.tokenizer import is_cjk, query_terms, terms

_EDGE = 600  # A long prompt is mostly pasted matter. The person's own words are before it or after it.
_SENTENCE_END = r"(?<=[.!?])\s+|(?<=[。！？\n])"
_OWNER = frozenset(("i", "me", "my", "mine", "myself", "我"))
_LOOKED_AT, _FACTS, _HITS = 8, 4, 3
_NAME = 3.0  # How much more an entity's name tells than another word as rare.
_CHARACTER = 0.5  # Of a word.
_ENOUGH = 0.55
_ENOUGH_IF_IMPERSONAL = 0.8


class Reminders(NamedTuple):
    facts: list[Fact]
    hits: list[Hit]


class _Word(NamedTuple):
    weight: float
    size: float
    forms: list[set[str]]  # A text covers the word if it holds all the terms of one of these.
    named: bool


class _Sentence(NamedTuple):
    words: list[_Word]
    personal: bool  # It speaks of the owner or names an entity.
    asks: bool


def _sentence(text: str, names: set[str], holders: dict[str, int], captures: int) -> _Sentence:
    asked = [term for term in query_terms(text) if term in holders]
    pairs = [term for term in asked if len(term) > 1 and (is_cjk(term[0]) or is_cjk(term[-1]))]
    others = [(set(terms(word)), group) for word, group in synonyms.same_in(text).items()]
    words = []
    for term in (term for term in asked if term not in pairs):
        # One character of a longer word is covered only with its neighbour. A pair that nobody wrote is no word.
        within = [pair for pair in pairs if term in pair and holders[pair]] if is_cjk(term) else []
        forms = [{form} for form in within or [term]]
        forms += [set(terms(other)) for own, group in others if term in own for other in group]
        forms += [{_field_term(field)} for field in synonyms.field_cues([*within, term])]
        size, named = _CHARACTER if is_cjk(term) else 1.0, term in names
        weight = rarity(max(holders[term], 1), captures + 1) * size * (_NAME if named else 1)
        words.append(_Word(weight, size, list(filter(None, forms)), named))
    personal = any(word.named for word in words) or not _OWNER.isdisjoint(terms(text))
    return _Sentence(words, personal, _is_question(text))


def _is_question(text: str) -> bool:
    opening = text.lower().lstrip().startswith(("what", "where", "when", "who", "which", "how"))
    return opening or text.rstrip().endswith(("?", "？", "吗", "呢", "什么", "哪", "哪里", "哪儿", "谁"))


def _field_term(field: str) -> str:
    """Stands among a fact's terms for its field, under any of that field's names. No real term has a space."""
    return f" {field_key(field)}"


def _coverage(sentence: _Sentence, held: set[str]) -> float:
    """The share of the sentence's weight that these terms cover; 0 if that could well be chance."""
    covered = [word for word in sentence.words if any(form <= held for form in word.forms)]
    if not covered:
        return 0
    share, size = sum(w.weight for w in covered) / sum(w.weight for w in sentence.words), sum(w.size for w in covered)
    if not sentence.personal:
        return share if share >= _ENOUGH_IF_IMPERSONAL and size >= 3 - sentence.asks else 0
    pointed = any(word.named for word in covered) or (sentence.asks and share >= _ENOUGH_IF_IMPERSONAL)
    return share if share >= _ENOUGH and (size >= 2 or pointed) else 0


def remind(memory: Memory, prompt: str, session: str | None) -> Reminders:
    """The few current facts and captures that bear strongly on a prompt. What its own session said is left out."""
    view = memory.view
    text = prompt if len(prompt) <= 2 * _EDGE else f"{prompt[:_EDGE]}\n{prompt[-_EDGE:]}"
    asked = query_terms(text)
    if not asked or not view.count:
        return Reminders([], [])
    answer = ask.ask(memory, text, _LOOKED_AT, None)
    found = [
        hit
        for hit in answer.hits
        if hit.role != "assistant" and (session is None or hit.session != session) and not _only_asks(hit, asked)
    ]
    if not found and not answer.facts:
        return Reminders([], [])
    holders = {term: len(held) for term, held in view.postings_of(asked).items()}
    entities = mentions.named_in(memory, text) if view.orders("type:entity", 1) else []
    names = {entity.name: [term for name in entity.names for term in terms(name)] for entity in entities}
    named = {term for own in names.values() for term in own} - _OWNER
    parts = dict.fromkeys(part.strip() for part in (text, *re.split(_SENTENCE_END, text)))
    sentences = [_sentence(part, named, holders, view.count) for part in parts if part]

    def coverage(held: list[str]) -> float:
        return max(_coverage(sentence, set(held)) for sentence in sentences)

    def of_fact(fact: Fact) -> float:
        field = [_field_term(fact.field)] if fact.field else []
        return coverage([*terms(f"{fact.entity} {fact.field or ''} {fact.value}"), *names.get(fact.entity, ()), *field])

    facts = list(filter(of_fact, answer.facts))[:_FACTS]
    quoted = {fact.source for fact in facts}
    hits = [hit for hit in found if hit.id not in quoted and coverage(terms(hit.text))]
    return Reminders(facts, list({hit.text: hit for hit in reversed(hits)}.values())[::-1][:_HITS])


def _only_asks(hit: Hit, asked: list[str]) -> bool:
    """The same question, put on an earlier day, covers the prompt whole and answers nothing."""
    return _is_question(hit.text) and set(query_terms(hit.text)) <= set(asked)
