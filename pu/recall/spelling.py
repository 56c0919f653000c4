"""Finding the name that a misspelt word was meant to be. Other words are left alone: a guess would invent hits."""

from pu.facts.state import FactState
from pu.model.names import edit_distance
from pu.recall.learned_words import before_apostrophe
from pu.store.index import keys, postings
from pu.store.index.view import View
from pu.text.lexicon import synonyms
from pu.text.lexicon.weak_words import LIGHT
from pu.text.tokenizer import fold, tokens

_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_SHORTEST_NAME, _LONGEST_NAME = 3, 16
_LONG_WORD = 8  # From this length a word may have two typos, and below it one.
_MOST_TYPOS = 2

# Bounds on the work that one question can cause.
_MOST_WORDS = 2
_MOST_ENTITY_TERMS = 20
_STRETCHES_IF_CAPITALISED = 8  # A capital says that a name was meant, which is worth looking further back for.
_VARIANTS_TRIED = 4
_CAPTURES_READ = 3
_CHARACTERS_READ = 5000


def respell(state: FactState, text: str, unknown: list[str]) -> dict[str, str]:
    """For the words of `text` whose terms are `unknown`, the names that are a typo away."""
    typed = {term: before_apostrophe(text[start:end]) for term, start, end in tokens(text) if term in unknown}
    doubtful = [term for term, word in typed.items() if _may_be_typo(state, word, term)]
    capitalised_first = sorted(doubtful, key=lambda term: not typed[term][0].isupper())
    names = {}
    for term in capitalised_first[:_MOST_WORDS]:
        word = typed[term]
        if name := _entity_name(state, word, term) or _name_in_captures(state.view, word, term):
            names[word] = name
    return names


def _may_be_typo(state: FactState, typed: str, term: str) -> bool:
    if len(term) > _LONGEST_NAME or term in LIGHT or synonyms.same(term):
        return False
    return not state.visible_entities(state.find_entities(typed))


def _is_close(name: str, typed: str) -> bool:
    word = fold(typed)
    most_typos = _MOST_TYPOS if len(word) >= _LONG_WORD else 1
    return edit_distance(fold(name), word, most_typos) <= most_typos


def _entity_name(state: FactState, typed: str, term: str) -> str | None:
    """A word of some entity's name that is close to what was typed, and begins with the same letter."""
    known = state.view.name_terms(term[0])
    similar = [other for other in known if edit_distance(other, term, _MOST_TYPOS) <= _MOST_TYPOS]
    entities = state.visible_entities(state.filed_under(*map(keys.names_holding, similar[:_MOST_ENTITY_TERMS])))
    words = (word for entity in entities for name in entity.names for word in name.split())
    return next((word for word in words if _is_close(word, typed)), None)


def _variants(term: str) -> list[str]:
    """The terms one typo away that begin with the same letter."""
    splits = [(term[:at], term[at:]) for at in range(1, len(term) + 1)]
    deleted = [head + tail[1:] for head, tail in splits]
    swapped = [head + tail[:2][::-1] + tail[2:] for head, tail in splits]
    inserted = [head + letter + tail for head, tail in splits for letter in _LETTERS]
    replaced = [head + letter + tail[1:] for head, tail in splits for letter in _LETTERS]
    variants = dict.fromkeys(deleted + swapped + inserted + replaced)
    return [variant for variant in variants if variant != term and len(variant) >= _SHORTEST_NAME]


def _name_in_captures(view: View, typed: str, term: str) -> str | None:
    """A speaker's name, or a word that is always capitalised, close to what was typed. Recent captures come first."""
    variants = _variants(term)
    speaker_variants = {postings.speaker_term(variant): variant for variant in variants}
    stretches = _STRETCHES_IF_CAPITALISED if typed[0].isupper() else 1
    for position in range(view.count - 1, -1, -view.NEAR)[:stretches]:
        counts = view.counts_near(position, variants) | view.counts_near(position, list(speaker_variants))
        for posted in sorted(counts, key=lambda posted: (-counts[posted], posted))[:_VARIANTS_TRIED]:
            captures = view.captures(postings.positions(view.postings(posted)[-_CAPTURES_READ:]))
            if posted in speaker_variants:
                spellings = _spellings(speaker_variants[posted], [capture.speaker or "" for capture in captures])
            else:
                spellings = _spellings(posted, [capture.text or "" for capture in captures])
                if not all(spelling[0].isupper() for spelling in spellings):
                    continue
            if spellings and _is_close(spellings[0], typed):
                return spellings[0]
    return None


def _spellings(term: str, texts: list[str]) -> list[str]:
    """How a term is written at each place where these texts hold it."""
    return [
        before_apostrophe(text[token.start : token.end])
        for text in texts
        for token in tokens(text[:_CHARACTERS_READ])
        if token.term == term
    ]
