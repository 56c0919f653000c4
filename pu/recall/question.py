"""Reading a question: the ideas in it and other words for them, its dates, and the people that it names."""

from array import array
from functools import lru_cache
from itertools import chain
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
from pu.store.index.postings import SPEAKER, Postings, code, holding_all
from pu.store.index.view import View
from pu.text.dates.prose import prose_dates
from pu.text.lexicon import synonyms
from pu.text.lexicon.weak_words import ASKING, LIGHT
from pu.text.tokenizer import is_cjk, query_terms, terms

SYNONYM, MEMBER = 0.6, 0.8  # What another word for a term is worth, and what an example of a category is.
_CHARACTER = 0.8
_DATE_WORD = 0.25
_ASKING = 0.25
_MOST_TERMS = 64
_TALKATIVE = 0.3  # The name of someone who said this share of everything tells nothing as a word.


Others = tuple[str, list[str], float]  # A word, the words that may stand for it, and what those are worth.


class Match(NamedTuple):
    """The captures that hold one idea of the question, by its own term or by others."""

    idea: int
    terms: list[str]
    postings: Postings
    weight: float
    enough: bool  # Whether this alone makes a capture a hit. One character of a longer word does not.


class Question(NamedTuple):
    text: str
    terms: dict[str, float]  # Every term that is looked for, with what it is worth beside the question's own.
    matches: list[Match]
    periods: list[prose_dates.Period]
    speakers: set[int]  # The codes of the speakers that it is about.
    entities: list[Entity]
    respelt: dict[str, str]
    plain: str  # Its text without dates, and with names respelt.
    others: list[Others]
    main: list[Postings]  # Of each of its own words that says something.


def rarity(holders: int, captures: int) -> float:
    return log(1 + (max(captures - holders, 0) + 0.5) / (holders + 0.5))


def checked(text: str, what: str = "question") -> str:
    if len(limits.encodable(text, what)) > limits.QUESTION_BYTES:
        raise limits.over_limit(f"a {what}", limits.QUESTION_BYTES, "Use fewer words.")
    if not text.strip():
        raise UsageError("empty", f"The {what} is empty.", "Give some words to look for.")
    return text.strip()


@lru_cache(4096)
def telling_terms(phrase: str) -> tuple[str, ...]:
    """The terms that a capture must hold to hold a word or phrase."""
    found = terms(phrase) if phrase.isascii() and phrase.isalpha() else query_terms(phrase)
    return tuple([term for term in found if len(term) > 1] or found)


def _speakers(view: View, text: str, spoken: dict[str, Postings]) -> tuple[set[int], dict[str, float]]:
    """The speakers that the question is about, and for each term of their names the share of captures they said."""
    present = set(terms(text))
    sample = {postings[at] >> 8 for postings in spoken.values() for at in (0, len(postings) // 2, -1)}
    named: dict[str, float] = {}
    for name in dict.fromkeys(c.speaker or "" for c in view.select(f"n IN ({','.join(map(str, sample))})", text=False)):
        parts = terms(name)
        if parts and name.lower() not in ROLES and (present.issuperset(parts) or SPEAKER + parts[0] in spoken):
            named[name] = (
                min(len(spoken[SPEAKER + part]) for part in parts if SPEAKER + part in spoken) / view.size()[0]
            )
    order = terms(text)
    # Of two people who both talk a lot, a question is usually about the first that it names.
    talkers = sorted((name for name in named if named[name] > 0.1), key=lambda name: order.index(terms(name)[0]))
    shares = {part: share for name, share in named.items() for part in terms(name)}
    return {code(name) for name in named if name not in talkers[1:]}, shares


def _other_words(state: FactState, text: str, entities: list[Entity]) -> list[Others]:
    """Words of the question, each with others that may stand for it and what those are worth."""
    from pu.recall import owner_lexicon

    groups = [mentions.spoken_names(entity) for entity in entities]
    if state.view.has("lexicon"):
        groups += [entry.words for entry in owner_lexicon.entries(state)]
    found = [(word, group, 1.0) for group in groups for word in group if mentions.holds(text, word)]
    found += [(word, others, SYNONYM) for word, others in synonyms.same_in(text).items()]
    return found + [(word, members, MEMBER) for word, members in synonyms.kinds_in(text).items()]


def _stands_alone(character: str, own: list[str], lists: dict[str, Postings], words: list[str]) -> bool:
    """Whether a single character of the question is a word, rather than part of one."""
    pairs = [term for term in own if len(term) > 1 and character in term]
    if character in words:
        return True
    if any(lists[pair] for pair in pairs) or any(character in word for word in words):
        return False
    run = {c for pair in pairs for c in pair}
    return len(run | {c for term in own if is_pair(term) and not run.isdisjoint(term) for c in term}) <= 3


def read(state: FactState, text: str, extra: tuple[str, ...] = ()) -> Question:
    """`extra` are further words to look for, at a synonym's worth."""
    view, plain = state.view, text
    periods = prose_dates.in_question(text, local(utc(view.now)).date())
    for period in periods:
        plain = plain[: period.start] + " " * (period.end - period.start) + plain[period.end :]
    everything = query_terms(text)
    own = [term for term in query_terms(plain) if term in everything][:_MOST_TERMS]
    worth = {term: _CHARACTER if is_cjk(term) else 1.0 for term in own or everything[:_MOST_TERMS]}
    worth |= {term: _ASKING for term in worth if term in ASKING and not ASKING.issuperset(worth)}
    # A date may also stand in a text in a form that is not read as one.
    worth |= {t: _DATE_WORD for t in everything[:_MOST_TERMS] if t not in worth and t.isascii() and len(t) > 2}
    lists = view.postings_of([*worth, *(SPEAKER + term for term in worth if not is_cjk(term))])
    respelt: dict[str, str] = {}
    if unknown := [t for t in own if len(t) >= 4 and t.isalpha() and not lists[t] and not lists[SPEAKER + t]]:
        from pu.recall.spelling import respell

        if respelt := respell(state, text, unknown):
            for wrong, right in respelt.items():
                plain = plain.replace(wrong, right)
            worth |= {term: 1.0 for right in respelt.values() for term in terms(right)}
            lists = view.postings_of([*worth, *(SPEAKER + term for term in worth if not is_cjk(term))])
    entities = mentions.named_in(state, plain) if view.has("entity") else []
    spoken = {term: postings for term, postings in lists.items() if term[0] == SPEAKER and postings}
    speakers, shares = _speakers(view, plain, spoken) if spoken else (set(), {})
    only_names = all(term in shares or not lists[term] for term in own) and not periods
    others = _other_words(state, plain, entities) + [(word, [word], SYNONYM) for word in extra]
    words = [word for word, _, _ in others]
    words += [other for word, group, _ in others for other in group if len(other) == 1 and other in word]  # 妈妈, 妈.
    ideas = {term: idea for idea, term in enumerate(worth)}
    matches = []
    for term, idea in ideas.items():
        if not only_names:
            worth[term] *= max(1 - shares.get(term, 0) / _TALKATIVE, 0)
        enough = worth[term] > _DATE_WORD and (not is_cjk(term) or _stands_alone(term, list(ideas), lists, words))
        matches.append(Match(idea, [term], lists[term], worth[term] * rarity(len(lists[term]), view.size()[0]), enough))
        if term in shares and (said := spoken.get(SPEAKER + term)):
            matches.append(Match(idea, [], said, SYNONYM * worth[term] * rarity(len(said), view.size()[0]), only_names))
    main = [m.postings for m in matches if m.enough and m.postings and m.terms and m.terms[0] not in LIGHT]
    matches += _by_other_words(view, others, ideas, lists, worth)
    matches = [match for match in matches if match.postings and match.weight]
    return Question(text, worth, matches, periods, speakers, entities, respelt, plain, others, main)


def _by_other_words(
    view: View,
    others: list[Others],
    ideas: dict[str, int],
    lists: dict[str, Postings],
    worth: dict[str, float],
) -> list[Match]:
    """One match for each word's other words together. Their terms are added to `worth`."""
    asked = set(ideas)
    phrases = {other: telling_terms(other) for _, group, _ in others[:_MOST_TERMS] for other in group}
    lists = lists | view.postings_of([term for needed in phrases.values() for term in needed if term not in lists])
    matches = []
    for number, (word, group, share) in enumerate(others[:_MOST_TERMS]):
        anchor = next((term for term in telling_terms(word) if term in asked), None)
        wanted = dict.fromkeys(phrases[other] for other in group if not asked.issuperset(phrases[other]))
        worth.update({term: share for needed in wanted if len(needed) == 1 for term in needed if term not in worth})
        held = {needed: found for needed in wanted if (found := holding_all(lists[term] for term in needed))}
        # In a large archive, a very common stand-in would cost much time and tell little.
        held = {needed: found for needed, found in held.items() if len(found) <= max(view.size()[0] // 20, 500)}
        if held:
            merged = array("I", sorted(chain(*held.values()))) if len(held) > 1 else next(iter(held.values()))
            holders = min(len(merged) + (len(lists[anchor]) if anchor else 0), view.size()[0])
            weight = share * (worth[anchor] if anchor else 1) * rarity(holders, view.size()[0])
            idea = ideas[anchor] if anchor else len(ideas) + number
            matches.append(Match(idea, [*chain(*held)], merged, weight, not anchor or worth[anchor] > _ASKING))
    return matches
