"""The tables that english.py reads by. english_words.txt holds their words, and explains them."""

from pu.model.package_data import read_word_lists
from pu.text.dates.festivals import read_named_days
from pu.text.dates.spans import YEARS
from pu.text.dates.word_tables import numbered

_LISTS = read_word_lists("pu.text.dates.prose", "english_words.txt")

MONTHS = numbered(_LISTS["months"])
WEEKDAYS = numbered(_LISTS["weekdays"])
SEASONS = numbered(_LISTS["seasons"])
QUARTERS = numbered(_LISTS["quarters"])
NAMED_DAYS = numbered(_LISTS["named days"])
UNITS = {word: unit for unit in _LISTS["units"] for word in (unit, unit + "s")}
DIRECTIONS = numbered(_LISTS["directions"])
COUNTS = numbered(_LISTS["counts"])
VAGUE_LEAST = numbered(_LISTS["vague counts, least"])
VAGUE_MOST = numbered(_LISTS["vague counts, most"])
ORDINALS = numbered(_LISTS["ordinals"])
DAY_WORDS = numbered(_LISTS["days of the month"])
YEAR_WORDS = frozenset(map(str, YEARS))

# The arguments of `spans.part` for "early May" and for "the end of May".
PARTS = {"early": ("third", 0), "mid": ("third", 1), "late": ("third", -1)}
PARTS_OF = {"beginning": ("edge", 0), "start": ("edge", 0), "middle": ("third", 1), "end": ("edge", -1)}
DIVISIONS = frozenset(_LISTS["divisions"])
PIECES = DIVISIONS.union(PARTS_OF)  # What may stand before "of May".

FESTIVALS = read_named_days("pu.text.dates.prose", "english_festivals.txt")
FESTIVAL_HEADS = _LISTS["festival head words"]

RANGE_LINKS = frozenset(_LISTS["range links"])
TIME_LEADS = frozenset(_LISTS["time leads"])
LOOSE_LEADS = TIME_LEADS.union(_LISTS["loose leads"])
UNAMBIGUOUS_MONTHS = frozenset(_LISTS["unambiguous months"])
FOLLOWERS = frozenset(_LISTS["followers"])
COUNTED = frozenset(_LISTS["counted"])
FUTURE_SIGNS = frozenset(_LISTS["future signs"])
