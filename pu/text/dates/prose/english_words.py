"""The English words that dates in prose are made of, and those that tell a date from a look-alike."""

from pu.text.dates.festivals import festival, fixed
from pu.text.dates.spans import YEARS


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _numbered(names: str, first: int) -> dict[str, int]:
    return {name: number for number, group in enumerate(names.split(), first) for name in group.split(":")}


MONTHS = _numbered(
    "january:jan february:feb march:mar april:apr may june:jun july:jul august:aug september:sep:sept october:oct"
    " november:nov december:dec",
    1,
)
WEEKDAYS = _numbered(
    "monday:mon tuesday:tue:tues wednesday:wed thursday:thu:thur:thurs friday:fri saturday:sat sunday:sun", 0
)
COUNTS = _numbered("one:a:an two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen", 1)
COUNTS |= {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50}
VAGUE_COUNTS = {"couple": (2, 3), "few": (2, 5), "several": (3, 7), "some": (2, 7)}
ORDINALS = _numbered("first:1st second:2nd third:3rd fourth:4th fifth:5th", 0) | {"last": -1, "final": -1}
DAY_WORDS = _numbered("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth", 1)
DIRECTIONS = {"last": -1, "past": -1, "previous": -1, "this": 0, "next": 1, "coming": 1, "upcoming": 1}
NAMED_DAYS = {"yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1}
UNITS = {
    name + s: name for name in ("day", "week", "weekend", "fortnight", "month", "quarter", "year") for s in ("", "s")
}
SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
PARTS = {"early": ("third", 0), "mid": ("third", 1), "late": ("third", -1)}
PARTS_OF = {"beginning": ("edge", 0), "start": ("edge", 0), "middle": ("third", 1), "end": ("edge", -1)}
RANGE_LINKS = _set("- ~ to until till through")
DIVISIONS = _set("half quarter month week weekend day")
QUARTERS = {"q1": 1, "q2": 4, "q3": 7, "q4": 10}
YEAR_WORDS = frozenset(map(str, YEARS))
PIECES = DIVISIONS.union(PARTS_OF)
FESTIVALS = {
    "christmas": fixed(12, 24, 3),
    "xmas": fixed(12, 24, 3),
    "christmas eve": fixed(12, 24),
    "christmas day": fixed(12, 25),
    "halloween": fixed(10, 31),
    "easter": festival("easter", -2, 1),
    "thanksgiving": festival("thanksgiving"),
    "valentine's day": fixed(2, 14),
    "valentines day": fixed(2, 14),
    "new year's": fixed(12, 31, 2),
    "new year's eve": fixed(12, 31),
    "new years eve": fixed(12, 31),
    "new year's day": fixed(1, 1),
    "new years day": fixed(1, 1),
    "chinese new year": festival("spring", -1, 6),
    "lunar new year": festival("spring", -1, 6),
    "spring festival": festival("spring", -1, 6),
    "dragon boat festival": festival("dragon boat"),
    "mid autumn festival": festival("mid-autumn"),
    "mid - autumn festival": festival("mid-autumn"),
}

# Words after which a name or a number is a time.
TIME_LEADS = _set("in during since until till throughout early mid late")
LOOSE_LEADS = TIME_LEADS | _set("of on from by for around before after through between over")
PLAIN_MONTHS = _set("january february july september october november december")
# What may follow a date, and does not follow the verbs "may" and "march" or a count.
FOLLOWERS = _set(
    "and or but to at in on for with when while i we he she they you it my our his her the that so as after before"
    " did was were is has had about then because from until through last this next of"
)
COUNTED = _set(
    "dollars euros pounds yuan usd eur rmb bucks words steps people miles km meters metres feet calories kcal points"
    " times hours minutes seconds ms days weeks months years pages lines items users rows pieces pixels px mb gb"
    " characters tokens percent % am pm"
)
FUTURE = _set("will i'll we'll he'll she'll they'll you'll going gonna plan planning see let's due shall")
