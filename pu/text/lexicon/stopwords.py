"""Words that carry grammar rather than subject. They are indexed like any other, and left out of queries."""

from pu.model.package_data import read_word_lists

_LISTS = read_word_lists(__package__, "stopwords.txt")

ENGLISH = frozenset(_LISTS["english"])
DIVIDERS = frozenset(_LISTS["dividers"])
UNDIVIDED = frozenset(_LISTS["undivided"])
STOP = ENGLISH.union(_LISTS["characters"], _LISTS["pairs"], (word for word in DIVIDERS if len(word) <= 2))
