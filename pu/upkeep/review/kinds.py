"""What the concept lexicon can tell of a name or a short statement."""

from pu.text.lexicon import concepts
from pu.text.lexicon.concepts import MEMBERS, NAMES, WORD_LISTS
from pu.text.words import phrase_key, words


def is_city(name: str) -> bool:
    row = words(name)
    phrase = concepts.longest_at(row, 0) if row else None
    return phrase is not None and phrase.stop == len(row) and concepts.is_kind_of(phrase, "city")


def is_everyday_word(word: str) -> bool:
    """Whether it is the name of a concept, as "marathon" is."""
    return any(sense.listed_in == NAMES for sense in concepts.senses(phrase_key(word)))


def names_an_example(text: str, *, of: str) -> bool:
    """Whether `text` names a member of a category that `of` names, as "latte" is of "coffee"."""
    senses = [sense for phrase in concepts.segment(words(of)) for sense in phrase.senses]
    categories = {sense.concept for sense in senses if sense.listed_in == NAMES}.difference(WORD_LISTS)
    for phrase in concepts.segment(words(text)):
        # The category's own name is no example of it.
        own = {sense.concept for sense in phrase.senses if sense.listed_in == NAMES}
        own -= {sense.concept for sense in phrase.senses if sense.listed_in == MEMBERS}
        if any(concepts.is_kind_of(phrase, category) for category in categories - own):
            return True
    return False
