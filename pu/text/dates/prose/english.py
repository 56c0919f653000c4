"""Reads English dates in prose. Each has a head word, as a month or "ago", and is read outwards from it."""

import re
from collections.abc import Callable
from datetime import date

from pu.text.dates import spans
from pu.text.dates.prose.english_words import (
    COUNTED,
    COUNTS,
    DAY_WORDS,
    DIRECTIONS,
    DIVISIONS,
    FESTIVALS,
    FOLLOWERS,
    FUTURE,
    LOOSE_LEADS,
    MONTHS,
    NAMED_DAYS,
    ORDINALS,
    PARTS,
    PARTS_OF,
    PIECES,
    PLAIN_MONTHS,
    QUARTERS,
    RANGE_LINKS,
    SEASONS,
    TIME_LEADS,
    UNITS,
    VAGUE_COUNTS,
    WEEKDAYS,
    YEAR_WORDS,
)
from pu.text.dates.spans import Days, Mention, Yearly, known

_TOKEN = re.compile(r"([0-9a-z]+(?:[.:][0-9]+|'[a-z]+)?|[^ ])")
# How many characters either side of a key word can belong to its date, and blank words so that no index runs out.
_REACH = 44
_MARGIN = [""] * 8
# Far more than are reported, since some are not dates and some join up; placing each costs a pass over its window.
_MOST_MENTIONS = 100

# Days, their first word and one past their last, and whether they are surely a date.
_Reading = tuple[Days, int, int, bool] | None


class _Window:
    """A stretch of text as words."""

    __slots__ = ("anchor", "offset", "pieces", "text", "words")

    def __init__(self, text: str, lower: str, start: int, end: int, anchor: date | None) -> None:
        self.text, self.offset, self.anchor = text, start, anchor
        self.pieces = _TOKEN.split(lower[start:end])
        self.words = _MARGIN + self.pieces[1::2] + _MARGIN

    def start(self, index: int) -> int:
        return self.offset + len("".join(self.pieces[: 2 * (index - len(_MARGIN)) + 1]))


def mentions(text: str, lower: str, places: list[int], anchor: date | None) -> list[Mention]:
    """The dates around `places`, which are in order."""
    found: list[Mention] = []
    start = end = max(0, places[0] - _REACH)
    for place in places:
        if place - _REACH > end:
            _read(_Window(text, lower, start, end, anchor), found)
            start = place - _REACH
        # A window ends between words: "mayor" cut short would be a month.
        end = lower.find(" ", place + _REACH)
        end = len(lower) if end < 0 else end
    _read(_Window(text, lower, start, end, anchor), found)
    return found


def _read(window: _Window, found: list[Mention]) -> None:
    words = window.words
    if window.offset:
        words[len(_MARGIN)] = ""  # It may be the tail of a longer word.
    done = 0
    for at in [at for at, word in enumerate(words) if word in _HEADS]:
        if at < done or len(found) >= _MOST_MENTIONS:
            continue
        try:
            reading = _HEADS[words[at]](window, at)
            if reading is None:
                continue
            days, first, after, sure = reading
            days, first = _narrowed(words, days, first)
        except ValueError:
            continue
        done = after
        found.append((days, window.start(first), window.start(after - 1) + len(words[after - 1]), sure))


def _narrowed(words: list[str], days: Days, first: int) -> tuple[Days, int]:
    """With "late", "the end of" or "the first week of" before it."""
    at = first - 1 - (words[first - 1] in ("-", "the", "in"))
    if words[at] in PARTS:
        name, index = PARTS[words[at]]
    elif words[at] == "of" and words[at - 1] in PARTS_OF:
        at -= 1
        name, index = PARTS_OF[words[at]]
    elif words[at] == "of" and words[at - 2] in ORDINALS and words[at - 1] in DIVISIONS:
        at -= 2
        name, index = words[at + 1], ORDINALS[words[at]]
    else:
        return days, first
    return spans.changed(days, lambda span: spans.part(span, name, index)), at


def _day_number(word: str) -> int:
    """The day of a month that a word is, or 0."""
    digits = word[:-2] if word.endswith(("st", "nd", "rd", "th")) else word
    if len(digits) <= 2 and digits.isdigit() and digits.isascii():
        return int(digits) if int(digits) <= 31 else 0
    return 0


def _direction(words: list[str], at: int) -> tuple[int | None, int]:
    """Which way "last", "this" or "next" before a word points, and where the phrase starts."""
    direction = DIRECTIONS.get(words[at - 1])
    if direction is None or words[at - 2] in ("my", "our", "his", "her", "their", "your", "its"):
        return None, at
    return direction, at - 1 - (words[at - 2] == "this")


def _year_after(window: _Window, at: int) -> tuple[int, int]:
    """The year that follows a date, or 0, and where the date then ends."""
    words = window.words
    place = at + (words[at] in (",", "of", "in", "-"))
    word = words[place]
    if word in YEAR_WORDS and words[place + 1] not in COUNTED:
        return int(word), place + 1
    if word in DIRECTIONS and words[place + 1] == "year" and words[at] != ",":
        return known(window.anchor).year + DIRECTIONS[word], place + 2
    return 0, at


def _placed(window: _Window, days: Yearly, first: int, after: int, sure: bool) -> _Reading:
    """Days that come every year, with the year after them or the "last" or "next" before them, if there is one."""
    year, end = _year_after(window, after)
    if year:
        return days(year), first, end, True
    direction, start = _direction(window.words, first)
    if direction is not None:
        return spans.occurrence(days, known(window.anchor), direction), start, after, True
    return days, first, after, sure


def _month(window: _Window, at: int) -> _Reading:
    words = window.words
    word, month = words[at], MONTHS[words[at]]
    after = at + 1 + (words[at + 1] == "." and len(word) <= 4 and word not in ("may", "june", "july"))
    one, two, first, after = _days_beside(words, at, after)
    if not one and after > at + 1 and words[after] not in YEAR_WORDS:
        after -= 1
    lead = words[first - 1 - (words[first - 1] in ("-", "the"))]
    if word in ("may", "march", "mar") and not _year_after(window, after)[0]:
        following = words[after]
        ordinal = one and not (words[first].isdigit() or words[after - 1].isdigit())
        if window.text[window.start(at)].islower() and following.isalpha() and following not in FOLLOWERS:
            if not (ordinal and after > at + 1):
                return None
        elif not one and following in ("i", "we") and lead not in LOOSE_LEADS and lead not in DIRECTIONS:
            return None
    if one:
        return _placed(window, lambda year: _day_range(year, month, one, two), first, after, True)
    sure = word in PLAIN_MONTHS or lead in TIME_LEADS
    sure = sure or (lead in LOOSE_LEADS and len(word) > 3 and lead not in ("from", "for", "by", "on", "between"))
    sure = sure or (lead == "of" and words[first - 2] in PIECES)
    sure = sure or (word in ("may", "march") and lead in LOOSE_LEADS and window.text[window.start(at)].isupper())
    return _placed(window, spans.each_year(month), first, after, sure)


def _day_range(year: int, month: int, one: int, two: int) -> spans.Span:
    first = date(year, month, one).toordinal()
    return first, first if one == two else date(year, month, two).toordinal()


def _days_beside(words: list[str], at: int, after: int) -> tuple[int, int, int, int]:
    """The first and last day given before or after a month, or zeros, and the words that the whole covers."""
    first = at - 1 - (words[at - 1] == "of" or (words[at - 1] == "-" and words[at + 1] == "-"))
    before = _day_number(words[first]) or (DAY_WORDS.get(words[first], 0) if words[at - 1] == "of" else 0)
    place = after + (words[after] == "the")
    behind = _day_number(words[place]) if words[place + 1] not in COUNTED else 0
    if before and words[first - 1] not in ("$", "#", "£", "€") and not (behind and words[first].isdigit()):
        link = first - 1 - (words[first - 1] == "the")
        earlier = _day_number(words[link - 1])
        between = words[link] == "and" and "between" in words[link - 3 : link - 1]
        if 0 < earlier < before and (words[link] in RANGE_LINKS or between):
            return earlier, before, link - 1, after
        return before, before, first, after
    if not behind:
        return 0, 0, at, after
    end = place + 2 + (words[place + 2] == "the")
    later = _day_number(words[end])
    linked = words[place + 1] in RANGE_LINKS or (words[place + 1] == "and" and words[at - 1] == "between")
    if linked and later > behind and words[end + 1] not in MONTHS and words[end + 1] not in COUNTED:
        return behind, later, at, end + 1
    return behind, behind, at, place + 1


def _year(window: _Window, at: int) -> _Reading:
    words = window.words
    lead = words[at - 1 - (words[at - 1] == "-" and words[at - 2] == "mid")]
    following = words[at + 1]
    if following in COUNTED or lead in ("$", "£", "€", "#") or (following in ("-", "/") and _day_number(words[at + 2])):
        return None
    closed = not following.isalnum() or following in FOLLOWERS
    sure = lead in TIME_LEADS or lead == "year" or (closed and lead in ("from", "before", "after", "around", "by"))
    sure = sure or (lead == "of" and words[at - 2] in (*PIECES, "class", "rest", "all", "as"))
    year = int(words[at])
    if words[at + 1] in QUARTERS:
        return spans.months(year, QUARTERS[words[at + 1]], 3), at, at + 2, True
    return spans.months(year, 1, 12), at, at + 1, sure


def _quarter(window: _Window, at: int) -> _Reading:
    days = spans.each_year(QUARTERS[window.words[at]], 3)
    return _placed(window, days, at, at + 1, window.words[at - 1] in TIME_LEADS)


def _season(window: _Window, at: int) -> _Reading:
    words = window.words
    if words[at + 1] == "festival":
        return None
    lead = words[at - 1 - (words[at - 1] in ("the", "-"))]
    sure = lead in TIME_LEADS or lead == "over" or (lead == "of" and words[at - 3] in PARTS_OF)
    if words[at] == "fall" and words[at + 1] in ("of", "from") and words[at + 2] not in YEAR_WORDS:
        return None
    return _placed(window, spans.each_year(SEASONS[words[at]], 3), at, at + 1, sure)


def _festival(window: _Window, at: int) -> _Reading:
    words = window.words
    for first, after in ((-3, 1), (-2, 1), (-1, 2), (-1, 1), (0, 2), (0, 1)):
        days = FESTIVALS.get(" ".join(words[at + first : at + after]))
        if days:
            return _placed(window, days, at + first, at + after, True)
    return None


def _named_day(window: _Window, at: int) -> _Reading:
    words = window.words
    steps, first = NAMED_DAYS[words[at].removesuffix("'s")], at
    if words[at - 2] in ("day", "night") and words[at - 1] == ("before" if steps < 0 else "after"):
        steps, first = 2 * steps, at - 2
    return spans.shifted(known(window.anchor), "day", steps), first, at + 1, True


def _time_of_day(window: _Window, at: int) -> _Reading:
    words = window.words
    if words[at - 1] != ("last" if words[at] == "night" else "this") or _direction(words, at)[0] is None:
        return None
    if words[at - 2] == "the":
        return None
    return spans.shifted(known(window.anchor), "day", DIRECTIONS[words[at - 1]]), at - 1, at + 1, True


def _weekday(window: _Window, at: int) -> _Reading:
    words, anchor = window.words, known(window.anchor)
    number = WEEKDAYS[words[at]]
    beside = at + 1 + (words[at + 1] == ",")
    beside += words[beside] == "the"
    if words[beside] in MONTHS or (_day_number(words[beside]) and words[beside + 1] in ("of", *MONTHS)):
        return None  # The date that follows says which.
    if words[at + 1] in DIRECTIONS and words[at + 2] == "week":
        monday = spans.shifted(anchor, "week", DIRECTIONS[words[at + 1]])[0]
        return (monday + number, monday + number), at, at + 3, True
    direction, first = _direction(words, at)
    if words[first - 1] == "the" and words[at - 1] != "past":
        return None
    if len(words[at]) < 6 and (direction is None or window.text[window.start(at)].islower()):
        return None
    if direction is None:
        if words[at - 1] not in ("on", "since", "until", "by"):
            return None
        ahead = words[at - 1] in ("until", "by") or not FUTURE.isdisjoint(words[max(0, at - 10) : at])
        direction = 0 if number == anchor.weekday() and not ahead else 1 if ahead else -1
    return spans.weekday(anchor, number, direction), first, at + 1, True


def _count_before(words: list[str], at: int) -> tuple[float, float, int]:
    """The least and most of the count before a unit, or zeros, and where it starts."""
    at -= 1 + (words[at - 1] == "of" and words[at - 2] == "couple")
    word = words[at]
    if word in VAGUE_COUNTS:
        return *VAGUE_COUNTS[word], at - (words[at - 1] == "a")
    if word == "a" and words[at - 1] == "half":
        return 0.5, 0.5, at - 1
    count = COUNTS.get(word) or (int(word) if len(word) <= 3 and word.isdigit() and word.isascii() else 0)
    if not count:
        return 0, 0, at + 1
    tens = at - 1 - (words[at - 1] == "-")
    if count < 10 and COUNTS.get(words[tens], 0) >= 20:
        return count + COUNTS[words[tens]], count + COUNTS[words[tens]], tens
    least = COUNTS.get(words[at - 2]) or _day_number(words[at - 2])
    if words[at - 1] in ("or", "to", "-") and 0 < least < count:
        return least, count, at - 2
    return count, count, at


def _unit(window: _Window, at: int) -> _Reading:
    words = window.words
    word, following = words[at].removesuffix("'s"), words[at + 1]
    if word.startswith("year") and words[at - 1] == "new":
        return _festival(window, at)
    unit = UNITS[word]
    if unit == "quarter" and ORDINALS.get(words[at - 1], -1) in range(4) and following != "of":
        days = spans.each_year(3 * ORDINALS[words[at - 1]] + 1, 3)
        return _placed(window, days, at - 1, at + 1, words[at - 3] in TIME_LEADS)
    anchor = known(window.anchor)
    least, most, first = _count_before(words, at)
    if most > 2 * least and unit == "day":
        most = 7  # "A few days" is anything under a week.
    if least and following in ("ago", "back"):
        return spans.away(anchor, unit, least, most, -1), first, at + 2, True
    if least and following == "from" and words[at + 2] in ("now", "today"):
        return spans.away(anchor, unit, least, most, 1), first, at + 3, True
    if least and words[first - 1] == "in" and not FUTURE.isdisjoint(words[max(0, first - 10) : first]):
        return spans.away(anchor, unit, least, most, 1), first - 1, at + 1, True
    if word == "day" and words[at - 2 : at] == ["the", "other"]:
        return spans.away(anchor, unit, 1, 7, -1), at - 2, at + 1, True
    if word == "weekend" and words[at - 2 : at] == ["over", "the"] and following != "of":
        return spans.shifted(anchor, unit, 0 if anchor.weekday() >= 4 else -1), at - 2, at + 1, True
    direction, start = _direction(words, first)
    if direction is None or following == "of" or word in ("day", "fortnight") or (not least and word != unit):
        return None
    if least:
        return (spans.stretch(anchor, unit, most, direction), start, at + 1, True) if direction else None
    if unit != "weekend" and (words[at - 1] == "past" or (words[start - 1] == "the" and direction < 0)):
        return spans.stretch(anchor, unit, 1, -1), start, at + 1, True
    if words[start - 1] == "the" and words[at - 1] == "next":
        return None  # The next week of a story is not the next week from now.
    if words[at - 1] in ("coming", "upcoming") and unit == "weekend":
        direction = 0
    return spans.shifted(anchor, unit, direction), start, at + 1, True


_HEADS: dict[str, Callable[[_Window, int], _Reading]] = {
    **dict.fromkeys(MONTHS, _month),
    **dict.fromkeys(YEAR_WORDS, _year),
    **dict.fromkeys(QUARTERS, _quarter),
    **dict.fromkeys(SEASONS, _season),
    **dict.fromkeys(WEEKDAYS, _weekday),
    **dict.fromkeys([*NAMED_DAYS, *(name + "'s" for name in NAMED_DAYS)], _named_day),
    **dict.fromkeys([*UNITS, "week's", "weekend's", "month's", "year's"], _unit),
    **dict.fromkeys(("night", "morning", "afternoon", "evening"), _time_of_day),
    **dict.fromkeys(
        ("christmas", "xmas", "easter", "thanksgiving", "halloween", "valentine's", "valentines", "festival"), _festival
    ),
}
