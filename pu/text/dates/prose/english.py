"""Reads English dates in prose. Each has a head word, such as a month or a unit, and is read outwards from it.

Places such as `at`, `first` and `after` are indexes into the words of a window.
"""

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
    FESTIVAL_HEADS,
    FESTIVALS,
    FOLLOWERS,
    FUTURE_SIGNS,
    LOOSE_LEADS,
    MONTHS,
    NAMED_DAYS,
    ORDINALS,
    PARTS,
    PARTS_OF,
    PIECES,
    QUARTERS,
    RANGE_LINKS,
    SEASONS,
    TIME_LEADS,
    UNAMBIGUOUS_MONTHS,
    UNITS,
    VAGUE_LEAST,
    VAGUE_MOST,
    WEEKDAYS,
    YEAR_WORDS,
)
from pu.text.dates.spans import CURRENT, FUTURE, PAST, Days, Mention, Yearly, required

_TOKEN = re.compile(r"([0-9a-z]+(?:[.:][0-9]+|'[a-z]+)?|[^ ])")
_REACH = 44  # How many characters on either side of a cue can belong to its date.
_MARGIN = [""] * 8  # Blank words at each end of a window, so that a reader can look around without checking bounds.
_FUTURE_SIGN_REACH = 10  # Words.
_MOST_COUNT_DIGITS = 3
_NUMBER_SIGNS = ("$", "£", "€", "#")
# The words that a festival's name may cover, as offsets from its head word, the longest first.
_FESTIVAL_EXTENTS = ((-3, 1), (-2, 1), (-1, 2), (-1, 1), (0, 2), (0, 1))
# Far more than are reported, since some are not dates and some join up; placing each costs a pass over its window.
_MOST_MENTIONS = 100

# Days, their first word and one past their last, and whether they are surely a date.
_Reading = tuple[Days, int, int, bool] | None


class _Window:
    """A stretch of text as words."""

    __slots__ = ("anchor", "offset", "pieces", "text", "words")

    def __init__(self, text: str, lower: str, start: int, end: int, anchor: date | None) -> None:
        self.text, self.offset, self.anchor = text, start, anchor
        self.pieces = _TOKEN.split(lower[start:end])  # Gaps and words in turn.
        self.words = _MARGIN + self.pieces[1::2] + _MARGIN

    def start(self, index: int) -> int:
        """The offset in the text of a word."""
        return self.offset + len("".join(self.pieces[: 2 * (index - len(_MARGIN)) + 1]))

    def is_lower_case(self, index: int) -> bool:
        return self.text[self.start(index)].islower()


def english_mentions(text: str, lower: str, places: list[int], anchor: date | None) -> list[Mention]:
    """The dates around `places`, which are the offsets of the cues, in order. `lower` is `text` in lower case."""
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
    """Add the dates in a window to `found`."""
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


def _before(words: list[str], at: int, *skipped: str) -> int:
    """The place before `at`, or the one before that if the word there is one of `skipped`."""
    return at - 2 if words[at - 1] in skipped else at - 1


def _skip(words: list[str], at: int, *skipped: str) -> int:
    """`at`, or the next place if the word there is one of `skipped`."""
    return at + 1 if words[at] in skipped else at


def _narrowed(words: list[str], days: Days, first: int) -> tuple[Days, int]:
    """The days and their first word, taking in any "late", "the end of" or "the first week of" before them."""
    at = _before(words, first, "-", "the", "in")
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
    return direction, at - 2 if words[at - 2] == "this" else at - 1


def _year_after(window: _Window, at: int) -> tuple[int, int]:
    """The year that follows a date, or 0, and where the date then ends."""
    words = window.words
    place = _skip(words, at, ",", "of", "in", "-")
    word = words[place]
    if word in YEAR_WORDS and words[place + 1] not in COUNTED:
        return int(word), place + 1
    if word in DIRECTIONS and words[place + 1] == "year" and words[at] != ",":
        return required(window.anchor).year + DIRECTIONS[word], place + 2
    return 0, at


def _with_year(window: _Window, days: Yearly, first: int, after: int, *, sure: bool) -> _Reading:
    """Days that come every year, with the year after them or the "last" or "next" before them, if there is one."""
    year, end = _year_after(window, after)
    if year:
        return days(year), first, end, True
    direction, start = _direction(window.words, first)
    if direction is not None:
        return spans.occurrence(days, required(window.anchor), direction), start, after, True
    return days, first, after, sure


def _month(window: _Window, at: int) -> _Reading:
    words = window.words
    word, month = words[at], MONTHS[words[at]]
    is_abbreviated = len(word) <= len("sept") and word not in ("may", "june", "july")
    after = _skip(words, at + 1, ".") if is_abbreviated else at + 1
    first_day, last_day, first, after = _days_beside(words, at, after)
    if not first_day and after > at + 1 and words[after] not in YEAR_WORDS:
        after -= 1  # The dot ends a sentence.
    lead = words[_before(words, first, "-", "the")]
    if word in ("may", "march", "mar") and not _year_after(window, after)[0]:
        following = words[after]
        if not window.is_lower_case(at) or not following.isalpha() or following in FOLLOWERS:
            asks_leave = not first_day and following in ("i", "we")  # "May I".
            is_verb = asks_leave and lead not in LOOSE_LEADS and lead not in DIRECTIONS
        else:
            # Only an ordinal after it, as in "may 5th works", makes this a month.
            is_ordinal = first_day and not words[first].isdigit() and not words[after - 1].isdigit()
            is_verb = not (is_ordinal and after > at + 1)
        if is_verb:
            return None
    if first_day:
        return _with_year(window, lambda year: _day_range(year, month, first_day, last_day), first, after, sure=True)
    return _with_year(window, spans.each_year(month), first, after, sure=_is_surely_a_month(window, at, lead))


def _is_surely_a_month(window: _Window, at: int, lead: str) -> bool:
    """Whether the name of a month, with no day beside it and `lead` before it, cannot be a person or a verb."""
    word = window.words[at]
    if word in UNAMBIGUOUS_MONTHS or lead in TIME_LEADS:
        return True
    if lead not in LOOSE_LEADS:
        return False
    if len(word) > len("jan") and lead not in ("from", "for", "by", "on", "between"):  # Not "a gift from April".
        return True
    if lead == "of" and window.words[at - 2] in PIECES:
        return True
    return word in ("may", "march") and window.text[window.start(at)].isupper()


def _day_range(year: int, month: int, first_day: int, last_day: int) -> spans.Span:
    return date(year, month, first_day).toordinal(), date(year, month, last_day).toordinal()


def _days_beside(words: list[str], at: int, after: int) -> tuple[int, int, int, int]:
    """The first and last day given beside the month at `at`, or zeros; then where the whole phrase starts and ends."""
    is_linked = words[at - 1] == "of" or words[at - 1] == words[at + 1] == "-"  # "5th of May", "5-May-2024".
    place_before = at - 2 if is_linked else at - 1
    day_before = _day_number(words[place_before])
    if not day_before and words[at - 1] == "of":
        day_before = DAY_WORDS.get(words[place_before], 0)
    place_after = _skip(words, after, "the")
    day_after = 0 if words[place_after + 1] in COUNTED else _day_number(words[place_after])

    # With a number on each side, as in "room 12 May 5", the one before is the day only if it is an ordinal.
    is_another_number = words[place_before - 1] in _NUMBER_SIGNS or (day_after and words[place_before].isdigit())
    if day_before and not is_another_number:
        link = _before(words, place_before, "the")
        earlier = _day_number(words[link - 1])
        between = words[link] == "and" and "between" in words[link - 3 : link - 1]
        if 0 < earlier < day_before and (words[link] in RANGE_LINKS or between):  # "3 to 9 May".
            return earlier, day_before, link - 1, after
        return day_before, day_before, place_before, after
    if not day_after:
        return 0, 0, at, after
    link = place_after + 1
    end = _skip(words, link + 1, "the")
    later = _day_number(words[end])
    is_range = words[link] in RANGE_LINKS or (words[link] == "and" and words[at - 1] == "between")
    if is_range and later > day_after and words[end + 1] not in MONTHS and words[end + 1] not in COUNTED:
        return day_after, later, at, end + 1  # "May 3 to 9".
    return day_after, day_after, at, place_after + 1


def _year(window: _Window, at: int) -> _Reading:
    words = window.words
    lead = "mid" if words[at - 2 : at] == ["mid", "-"] else words[at - 1]
    year, following = int(words[at]), words[at + 1]
    opens_date_in_figures = following in ("-", "/") and _day_number(words[at + 2])
    if following in COUNTED or lead in _NUMBER_SIGNS or opens_date_in_figures:
        return None
    if following in QUARTERS:
        return spans.months(year, QUARTERS[following], 3), at, at + 2, True
    counts_nothing = not following.isalnum() or following in FOLLOWERS
    sure = (
        lead in TIME_LEADS
        or lead == "year"
        or (counts_nothing and lead in ("from", "before", "after", "around", "by"))
        or (lead == "of" and words[at - 2] in (*PIECES, "class", "rest", "all", "as"))
    )
    return spans.months(year, 1, 12), at, at + 1, sure


def _quarter(window: _Window, at: int) -> _Reading:
    days = spans.each_year(QUARTERS[window.words[at]], 3)
    return _with_year(window, days, at, at + 1, sure=window.words[at - 1] in TIME_LEADS)


def _season(window: _Window, at: int) -> _Reading:
    words = window.words
    if words[at + 1] == "festival":
        return None
    lead = words[_before(words, at, "the", "-")]
    sure = lead in TIME_LEADS or lead == "over" or (lead == "of" and words[at - 3] in PARTS_OF)
    if words[at] == "fall" and words[at + 1] in ("of", "from") and words[at + 2] not in YEAR_WORDS:
        return None  # "The fall of Rome".
    return _with_year(window, spans.each_year(SEASONS[words[at]], 3), at, at + 1, sure=sure)


def _festival(window: _Window, at: int) -> _Reading:
    words = window.words
    for first, after in _FESTIVAL_EXTENTS:
        days = FESTIVALS.get(" ".join(words[at + first : at + after]))
        if days:
            return _with_year(window, days, at + first, at + after, sure=True)
    return None


def _named_day(window: _Window, at: int) -> _Reading:
    words = window.words
    steps, first = NAMED_DAYS[words[at].removesuffix("'s")], at
    if words[at - 2] in ("day", "night") and words[at - 1] == ("before" if steps < 0 else "after"):
        steps, first = 2 * steps, at - 2  # "The day before yesterday".
    return spans.shifted(required(window.anchor), "day", steps), first, at + 1, True


def _time_of_day(window: _Window, at: int) -> _Reading:
    """Reads "last night" and "this morning", but not "our last night" or "the last night"."""
    words = window.words
    if words[at - 1] != ("last" if words[at] == "night" else "this") or _direction(words, at)[0] is None:
        return None
    if words[at - 2] == "the":
        return None
    return spans.shifted(required(window.anchor), "day", DIRECTIONS[words[at - 1]]), at - 1, at + 1, True


def _weekday(window: _Window, at: int) -> _Reading:
    words, anchor = window.words, required(window.anchor)
    number = WEEKDAYS[words[at]]
    beside = _skip(words, _skip(words, at + 1, ","), "the")
    if words[beside] in MONTHS or (_day_number(words[beside]) and words[beside + 1] in ("of", *MONTHS)):
        return None  # The date that follows says which.
    if words[at + 1] in DIRECTIONS and words[at + 2] == "week":
        monday = spans.shifted(anchor, "week", DIRECTIONS[words[at + 1]])[0]
        return (monday + number, monday + number), at, at + 3, True
    direction, first = _direction(words, at)
    if words[first - 1] == "the" and words[at - 1] != "past":
        return None  # "The next Friday" is not counted from today.
    is_abbreviated = not words[at].endswith("day")
    if is_abbreviated and (direction is None or window.is_lower_case(at)):
        return None  # "Sat" and "sun" are words too.
    if direction is None:
        if words[at - 1] not in ("on", "since", "until", "by"):
            return None
        if words[at - 1] in ("until", "by") or _speaks_of_future(words, at):
            direction = FUTURE
        else:
            direction = CURRENT if number == anchor.weekday() else PAST
    return spans.weekday(anchor, number, direction), first, at + 1, True


def _speaks_of_future(words: list[str], at: int) -> bool:
    return not FUTURE_SIGNS.isdisjoint(words[max(0, at - _FUTURE_SIGN_REACH) : at])


def _count_before(words: list[str], unit_at: int) -> tuple[float, float, int]:
    """The least and most of the count before a unit, or zeros, and where it starts."""
    at = unit_at - 2 if words[unit_at - 2 : unit_at] == ["couple", "of"] else unit_at - 1
    word = words[at]
    if word in VAGUE_LEAST:
        return VAGUE_LEAST[word], VAGUE_MOST[word], at - 1 if words[at - 1] == "a" else at
    if word == "a" and words[at - 1] == "half":
        return 0.5, 0.5, at - 1
    in_figures = len(word) <= _MOST_COUNT_DIGITS and word.isdigit() and word.isascii()
    count = int(word) if in_figures else COUNTS.get(word, 0)
    if not count:
        return 0, 0, at + 1
    tens_at = _before(words, at, "-")
    tens = COUNTS.get(words[tens_at], 0)
    if count < 10 and tens >= 20:  # "Twenty-five".
        return tens + count, tens + count, tens_at
    least = COUNTS.get(words[at - 2]) or _day_number(words[at - 2])
    if words[at - 1] in ("or", "to", "-") and 0 < least < count:  # "Two or three".
        return least, count, at - 2
    return count, count, at


def _unit(window: _Window, at: int) -> _Reading:
    words = window.words
    word, following = words[at].removesuffix("'s"), words[at + 1]
    unit = UNITS[word]
    if unit == "year" and words[at - 1] == "new":
        return _festival(window, at)
    if unit == "quarter" and ORDINALS.get(words[at - 1]) in range(4) and following != "of":  # "The third quarter".
        days = spans.each_year(3 * ORDINALS[words[at - 1]] + 1, 3)
        return _with_year(window, days, at - 1, at + 1, sure=words[at - 3] in TIME_LEADS)
    anchor = required(window.anchor)
    least, most, first = _count_before(words, at)
    if least:
        if most > 2 * least and unit == "day":
            most = 7  # "A few days" is anything under a week.
        if following in ("ago", "back"):
            return spans.away(anchor, unit, least, most, PAST), first, at + 2, True
        if following == "from" and words[at + 2] in ("now", "today"):
            return spans.away(anchor, unit, least, most, FUTURE), first, at + 3, True
        if words[first - 1] == "in" and _speaks_of_future(words, first):
            return spans.away(anchor, unit, least, most, FUTURE), first - 1, at + 1, True
    if word == "day" and words[at - 2 : at] == ["the", "other"]:
        return spans.away(anchor, unit, 1, 7, PAST), at - 2, at + 1, True
    if word == "weekend" and words[at - 2 : at] == ["over", "the"] and following != "of":
        steps = 0 if anchor.weekday() >= WEEKDAYS["friday"] else -1
        return spans.shifted(anchor, unit, steps), at - 2, at + 1, True

    # What is left has "last", "this" or "next" before it. "The last week of May" is read from its month.
    direction, start = _direction(words, first)
    if direction is None or following == "of" or word in ("day", "fortnight"):
        return None
    if least:  # "The last three weeks".
        return None if direction == CURRENT else (spans.stretch(anchor, unit, most, direction), start, at + 1, True)
    if word != unit:
        return None  # A plural with no count: "the last days".
    if unit != "weekend" and (words[at - 1] == "past" or (words[start - 1] == "the" and direction == PAST)):
        return spans.stretch(anchor, unit, 1, PAST), start, at + 1, True  # "The past week" runs up to today.
    if words[start - 1] == "the" and words[at - 1] == "next":
        return None  # The next week of a story is not the next week from now.
    if words[at - 1] in ("coming", "upcoming") and unit == "weekend":
        direction = CURRENT
    return spans.shifted(anchor, unit, direction), start, at + 1, True


# The function that reads a date around each head word.
_HEADS: dict[str, Callable[[_Window, int], _Reading]] = {
    **dict.fromkeys(MONTHS, _month),
    **dict.fromkeys(YEAR_WORDS, _year),
    **dict.fromkeys(QUARTERS, _quarter),
    **dict.fromkeys(SEASONS, _season),
    **dict.fromkeys(WEEKDAYS, _weekday),
    **dict.fromkeys([*NAMED_DAYS, *(name + "'s" for name in NAMED_DAYS)], _named_day),
    **dict.fromkeys([*UNITS, "week's", "weekend's", "month's", "year's"], _unit),
    **dict.fromkeys(("night", "morning", "afternoon", "evening"), _time_of_day),
    **dict.fromkeys(FESTIVAL_HEADS, _festival),
}
