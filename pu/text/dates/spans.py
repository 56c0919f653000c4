"""Runs of days, and the calendar arithmetic that dates in prose need.

Weeks start on Monday and seasons are the northern ones. A day that does not exist raises ValueError, as does a
relative date with no anchor.
"""

from collections.abc import Callable, Iterator
from datetime import date

Span = tuple[int, int]  # The first and last day, as ordinals.
Yearly = Callable[[int], Span]  # The days in a given year.
Days = Span | Yearly
# Days, their start and end in the text, and whether they are surely a date: a lone "June" may be a person.
Mention = tuple[Days, int, int, bool]

YEARS = range(1900, 2100)
_UNIT_DAYS = {"day": 1, "week": 7, "weekend": 7, "fortnight": 14, "month": 30.44, "quarter": 91.3, "year": 365.25}
# Leap days can be eight years apart, but four is enough within YEARS.
_YEARS_TRIED = 5


def known(anchor: date | None) -> date:
    if anchor is None:
        raise ValueError("a relative date needs an anchor")
    return anchor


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
    size = {"month": 1, "quarter": 3, "year": 12}[unit]
    return months(anchor.year, anchor.month - (anchor.month - 1) % size + size * steps, size)


def weekday(anchor: date, number: int, direction: int) -> Span:
    """The nearest such weekday before (-1) or after (1) the anchor, or the one in its week (0)."""
    steps = number - anchor.weekday()
    if direction:
        steps = direction * (direction * steps % 7 or 7)
    return shifted(anchor, "day", steps)


def away(anchor: date, unit: str, least: float, most: float, direction: int) -> Span:
    """So many units ago (-1) or ahead (1), give or take the half unit that people round by."""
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
    """So many units that end (-1) or begin (1) on the anchor."""
    today = anchor.toordinal()
    other = today + direction * round(count * _UNIT_DAYS[unit])
    return min(today, other), max(today, other)


def changed(days: Days, change: Callable[[Span], Span]) -> Days:
    return (lambda year: change(days(year))) if callable(days) else change(days)


def part(span: Span, name: str, index: int) -> Span:
    """A "third", "half", "quarter", "month", "week", "weekend" or "day" of a span, from 0; -1 is the last.

    An "edge" is the beginning or the end: a third of a month, but only a sixth of a year.
    """
    first, last = span
    length = last - first + 1
    if length < 3:
        return span
    start = date.fromordinal(first)
    if name == "month" or (length > 80 and start.day == 1 and name in ("edge", "third", "half", "quarter")):
        total = max(1, round(length / 30.44))
        pieces = {"month": total, "edge": 6 if total == 12 else 3, "third": 3, "half": 2, "quarter": 4}[name]
        if total % pieces == 0:
            return months(start.year, start.month + index % pieces * total // pieces, total // pieces)
    if name in ("edge", "third", "half", "quarter"):
        pieces = {"half": 2, "quarter": 4}.get(name, 3)
        size, index = 30 // pieces if 28 <= length <= 31 else max(1, length // pieces), index % pieces
        return first + index * size, last if index == pieces - 1 else min(last, first + (index + 1) * size - 1)
    if name == "weekend":
        # Ordinal 6 is a Saturday.
        saturday = last - (last - 6) % 7 if index < 0 else first + (6 - first) % 7 + 7 * index
        return saturday, saturday + 1
    size = 7 if name == "week" else 1
    begin = max(first, last - size + 1) if index < 0 else first + size * index
    if begin > last:
        raise ValueError("the span is too short")
    return begin, min(last, begin + size - 1)


def occurrence(days: Yearly, anchor: date, direction: int) -> Span:
    """The last that ended before the anchor (-1), the first that begins after it (1), or the nearest (0)."""
    today = anchor.toordinal()
    if direction:
        for span in _occurrences(days, anchor.year - (direction > 0), direction):
            if span[1] < today if direction < 0 else span[0] > today:
                return span
        raise ValueError("no such days")
    spans = []
    for span in _occurrences(days, anchor.year, 0):
        if abs(span[0] - today) + abs(span[1] - today) < 300:
            return span  # Too near for another year's to be nearer.
        spans.append(span)
    return min(spans, key=lambda span: max(span[0] - today, today - span[1]))


def latest(days: Yearly, today: int) -> Span:
    """The last occurrence that has begun by `today`."""
    for span in _occurrences(days, date.fromordinal(today).year + 1, -1):
        if span[0] <= today:
            return span
    raise ValueError("no such days")


def through(opening: Days, closing: Days) -> Days:
    """From one to the other. An end with no year takes it from the other end."""
    if callable(opening):
        if callable(closing):
            return lambda year: _closed(opening(year), closing)
        return latest(opening, closing[1])[0], closing[1]
    return _closed(opening, closing)


def _closed(opening: Span, closing: Days) -> Span:
    if callable(closing):
        closing = occurrence(closing, date.fromordinal(opening[0] - 1), 1)
    if closing[1] < opening[0]:
        raise ValueError("the range runs backwards")
    return opening[0], closing[1]


def _occurrences(days: Yearly, year: int, direction: int) -> Iterator[Span]:
    """The days in `year` and in the years after (1), before (-1) or on both sides (0), where they exist."""
    for step in range(0, direction * (_YEARS_TRIED + 1), direction) if direction else (0, -1, 1, -2, 2):
        try:
            yield days(year + step)
        except ValueError:
            continue
