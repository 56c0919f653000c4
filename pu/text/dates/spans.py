"""Runs of days, and the calendar arithmetic that dates in prose need.

The anchor is the day on which a text was written. Weeks start on Monday and seasons are the northern ones.
A day that does not exist raises ValueError, as does a relative date with no anchor.
"""

from collections.abc import Callable, Iterator
from datetime import date

Span = tuple[int, int]  # The first and last day, as ordinals.
Yearly = Callable[[int], Span]  # The days in a given year.
Days = Span | Yearly
# Days, their start and end in the text, and whether they are surely a date: a lone "June" may be a person.
Mention = tuple[Days, int, int, bool]

YEARS = range(1900, 2100)
# The direction in which a date is looked for from an anchor. CURRENT is the anchor's own week, or the nearest year.
PAST, CURRENT, FUTURE = -1, 0, 1

_UNIT_DAYS = {"day": 1, "week": 7, "weekend": 7, "fortnight": 14, "month": 30.44, "quarter": 91.3, "year": 365.25}
_UNIT_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_PIECES = {"edge": 3, "third": 3, "half": 2, "quarter": 4}
_EDGES_OF_A_YEAR = 6
_SHORTEST_DIVIDED = 3  # Days. Every part of a shorter span is the whole of it.
_SHORTEST_IN_MONTHS = 81  # Days. A span as long as a season is divided into whole months if it can be.
_SATURDAY_ORDINAL = 6
# Leap days can be eight years apart, but four is enough within YEARS.
_YEARS_TRIED = 5
# Days from an anchor to both ends of a span, added up. No other year's span can be nearer than this.
_SURELY_NEAREST = 300


def required(anchor: date | None) -> date:
    if anchor is None:
        raise ValueError("a relative date needs an anchor")
    return anchor


def full_year(two_digits: int) -> int:
    """The year from 1970 to 2069 that ends in these digits."""
    return two_digits + (2000 if two_digits < 70 else 1900)


def day(year: int, month: int, number: int) -> Span:
    ordinal = date(year, month, number).toordinal()
    return ordinal, ordinal


def months(year: int, month: int, count: int = 1) -> Span:
    """`count` whole months. A month outside 1 to 12 runs into a neighbouring year."""
    first = year * 12 + month - 1
    after = first + count
    return date(first // 12, first % 12 + 1, 1).toordinal(), date(after // 12, after % 12 + 1, 1).toordinal() - 1


def each_year(month: int, count: int = 1) -> Yearly:
    return lambda year: months(year, month, count)


def shifted(anchor: date, unit: str, steps: int) -> Span:
    """The whole day, week, weekend, month, quarter or year that is `steps` from the anchor's."""
    today = anchor.toordinal()
    if unit == "day":
        return today + steps, today + steps
    if unit in ("week", "weekend"):
        monday = today - anchor.weekday() + 7 * steps
        return monday + (5 if unit == "weekend" else 0), monday + 6
    size = _UNIT_MONTHS[unit]
    first_month = anchor.month - (anchor.month - 1) % size
    return months(anchor.year, first_month + size * steps, size)


def weekday(anchor: date, number: int, direction: int) -> Span:
    """The nearest such weekday in the PAST or the FUTURE, or the one in the CURRENT week. Monday is 0."""
    steps = number - anchor.weekday()
    if direction == FUTURE:
        steps = steps % 7 or 7
    elif direction == PAST:
        steps = -(-steps % 7 or 7)
    return shifted(anchor, "day", steps)


def away(anchor: date, unit: str, least: float, most: float, direction: int) -> Span:
    """From `least` to `most` units into the PAST or the FUTURE, give or take the half unit that people round by."""
    if unit == "year" and least % 1:
        unit, least, most = "month", least * 12, most * 12
    if unit in ("year", "weekend"):
        near, far = shifted(anchor, unit, direction * int(least)), shifted(anchor, unit, direction * int(most))
        return min(near[0], far[0]), max(near[1], far[1])
    size = _UNIT_DAYS[unit]
    slack = int(size * min(least, 1) / 2)
    ends = [anchor.toordinal() + direction * days for days in (round(least * size) - slack, round(most * size) + slack)]
    return min(ends), max(ends)


def stretch(anchor: date, unit: str, count: float, direction: int) -> Span:
    """So many units that run from the anchor into the PAST or the FUTURE."""
    today = anchor.toordinal()
    other = today + direction * round(count * _UNIT_DAYS[unit])
    return min(today, other), max(today, other)


def changed(days: Days, change: Callable[[Span], Span]) -> Days:
    """The days with `change` applied: now if they have a year, and otherwise once they are given one."""
    return (lambda year: change(days(year))) if callable(days) else change(days)


def part(span: Span, name: str, index: int) -> Span:
    """A "third", "half", "quarter", "month", "week", "weekend" or "day" of a span, from 0; -1 is the last.

    An "edge" is the beginning or the end: a third of a month, but only a sixth of a year.
    """
    first, last = span
    length = last - first + 1
    if length < _SHORTEST_DIVIDED:
        return span
    start = date.fromordinal(first)
    month_count = max(1, round(length / _UNIT_DAYS["month"]))
    if name == "month":
        return months(start.year, start.month + index % month_count)
    if name == "weekend":
        return _weekend_of(span, index)
    if name not in _PIECES:
        return _run_of(span, 7 if name == "week" else 1, index)
    if length >= _SHORTEST_IN_MONTHS and start.day == 1:
        pieces = _EDGES_OF_A_YEAR if name == "edge" and month_count == 12 else _PIECES[name]
        size, left_over = divmod(month_count, pieces)
        if not left_over:
            return months(start.year, start.month + (index % pieces) * size, size)
    return _piece_of(span, _PIECES[name], index)


def _piece_of(span: Span, pieces: int, index: int) -> Span:
    """One of so many equal pieces. Any month is divided as one of 30 days, and the last piece takes what is left."""
    first, last = span
    length = last - first + 1
    size = 30 // pieces if 28 <= length <= 31 else max(1, length // pieces)
    index %= pieces
    begin = first + index * size
    return begin, last if index == pieces - 1 else min(last, begin + size - 1)


def _weekend_of(span: Span, index: int) -> Span:
    first, last = span
    if index < 0:
        saturday = last - (last - _SATURDAY_ORDINAL) % 7
    else:
        saturday = first + (_SATURDAY_ORDINAL - first) % 7 + 7 * index
    return saturday, saturday + 1


def _run_of(span: Span, size: int, index: int) -> Span:
    """A run of `size` days. Runs are counted from the span's first day, but the last one ends on its last."""
    first, last = span
    begin = max(first, last - size + 1) if index < 0 else first + size * index
    if begin > last:
        raise ValueError("the span is too short")
    return begin, min(last, begin + size - 1)


def occurrence(days: Yearly, anchor: date, direction: int) -> Span:
    """The last that ended before the anchor (PAST), the first that begins after it (FUTURE), or else the nearest."""
    today = anchor.toordinal()
    if direction == CURRENT:
        return _nearest(days, anchor)
    # A part of last year's days, such as the end of its winter, may still lie ahead.
    first_year = anchor.year - 1 if direction == FUTURE else anchor.year
    for first, last in _occurrences(days, first_year, direction):
        if (direction == PAST and last < today) or (direction == FUTURE and first > today):
            return first, last
    raise ValueError("no such days")


def _nearest(days: Yearly, anchor: date) -> Span:
    today = anchor.toordinal()
    spans = []
    for span in _occurrences(days, anchor.year, CURRENT):
        if abs(span[0] - today) + abs(span[1] - today) < _SURELY_NEAREST:
            return span
        spans.append(span)
    return min(spans, key=lambda span: max(span[0] - today, today - span[1]))


def latest(days: Yearly, today: int) -> Span:
    """The last occurrence that has begun by `today`."""
    for span in _occurrences(days, date.fromordinal(today).year + 1, PAST):
        if span[0] <= today:
            return span
    raise ValueError("no such days")


def through(opening: Days, closing: Days) -> Days:
    """From one to the other. An end with no year takes it from the other end."""
    if callable(opening):
        if callable(closing):
            return lambda year: _range_from(opening(year), closing)
        return latest(opening, closing[1])[0], closing[1]
    return _range_from(opening, closing)


def _range_from(opening: Span, closing: Days) -> Span:
    if callable(closing):
        closing = occurrence(closing, date.fromordinal(opening[0] - 1), FUTURE)
    if closing[1] < opening[0]:
        raise ValueError("the range runs backwards")
    return opening[0], closing[1]


def _occurrences(days: Yearly, year: int, direction: int) -> Iterator[Span]:
    """The days in `year` and then in FUTURE years, PAST years or (CURRENT) those on both sides, where they exist."""
    steps = (0, -1, 1, -2, 2) if direction == CURRENT else range(0, direction * (_YEARS_TRIED + 1), direction)
    for step in steps:
        try:
            yield days(year + step)
        except ValueError:
            continue
