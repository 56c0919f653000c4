"""The days of festivals, and of the other parts of a year that have a name."""

from datetime import date
from functools import cache

from pu.model.package_data import read_text, read_word_lists
from pu.text.dates.spans import Span, Yearly, each_year

_THURSDAY = 3


def read_named_days(package: str, name: str) -> dict[str, Yearly]:
    """The days of each name in a table. prose/english_festivals.txt explains the three forms that a row may have."""
    table: dict[str, Yearly] = {}
    for line in read_text(package, name).splitlines():
        if line and not line.startswith("#"):
            names, start, extent = line.split(" | ")
            table.update(dict.fromkeys(names.split(", "), _days_of_row(start, extent.split())))
    return table


def _days_of_row(start: str, extent: list[str]) -> Yearly:
    if extent[1] == "to":
        return festival(start, first=int(extent[0]), last=int(extent[2]))
    if extent[1] in ("month", "months"):
        return each_year(int(start), count=int(extent[0]))
    month, number = start.split("-")
    return _fixed(int(month), int(number), length=int(extent[0]))


def festival(name: str, first: int = 0, last: int = 0) -> Yearly:
    """From `first` to `last` days after a festival whose date moves.

    It is "easter", "thanksgiving", or a heading of chinese_calendar.txt. A year that is not there raises ValueError.
    """

    def days(year: int) -> Span:
        ordinal = _ordinal(name, year)
        return ordinal + first, ordinal + last

    return days


def _fixed(month: int, number: int, length: int) -> Yearly:
    def days(year: int) -> Span:
        ordinal = date(year, month, number).toordinal()
        return ordinal, ordinal + length - 1

    return days


def _ordinal(name: str, year: int) -> int:
    if name == "easter":
        return _easter(year)
    if name == "thanksgiving":  # The fourth Thursday of November.
        earliest = date(year, 11, 22)
        return earliest.toordinal() + (_THURSDAY - earliest.weekday()) % 7
    days = _chinese_calendar(name)
    if year not in days:
        raise ValueError("the year is outside the table")
    return days[year]


@cache
def _chinese_calendar(name: str) -> dict[int, int]:
    """The ordinal of this festival's day in each year."""
    days = map(date.fromisoformat, read_word_lists("pu.text.dates", "chinese_calendar.txt")[name])
    return {day.year: day.toordinal() for day in days}


def _easter(year: int) -> int:
    """The Sunday after the church's full moon, by Gauss's rule with the constants that hold from 1900 to 2199."""
    delay = (19 * (year % 19) + 24) % 30
    if delay >= 28:
        delay -= 1
    full_moon = date(year, 3, 21).toordinal() + delay
    return full_moon + 7 - full_moon % 7  # The ordinal of a Sunday is a multiple of seven.
