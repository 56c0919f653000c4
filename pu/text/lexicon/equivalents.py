"""The phrases that mean the same as one of the lexicon. This is much less work than its whole expansion."""

from pu.text.lexicon import concepts
from pu.text.lexicon.concepts import NAMES, WORD_LISTS, Phrase
from pu.text.tokenizer import is_cjk, terms


def of(phrase: Phrase) -> list[str]:
    """Their keys, in any of the phrase's senses and in both languages. Its own key is left out."""
    found: list[str] = []
    for sense in phrase.senses:
        concept = concepts.concept(sense.concept)
        is_a_name = sense.listed_in == NAMES and sense.concept not in WORD_LISTS
        found += concept.keys(NAMES) if is_a_name else concept.equivalents(phrase.key, sense.listed_in)
    return [key for key in dict.fromkeys(found) if key != phrase.key]


def terms_of(key: str) -> list[str]:
    """Every term of the phrase with this key. Its English words are stems already, and must not be cut again."""
    return [term for part in key.split(" ") for term in (terms(part) if is_cjk(part[0]) else [part])]
