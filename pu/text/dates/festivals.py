"""The days of festivals. Those of the Chinese calendar are known from 1990 to 2050; other years raise ValueError."""

from datetime import date

from pu.text.dates.spans import Span, Yearly

_FIRST_YEAR = 1990
# A month and day, then for each year one base-36 digit: how many days later the festival falls.
_CHINESE = {
    "spring": (1, 21, "6pe2kath7qf3mb1j8sh5od2kati7qf4mb1k8rg5nd2lati7pe3mb1k9rg5oc2"),
    "qingming": (3, 31, "5545554555455545554455445544554455445544554455445544454445444"),
    "dragon boat": (5, 27, "1k9sh6od3matj8qf4nc1karg6od3mbti7qe4nd1k9sg5oe3mb0i7qf4nc2j8r"),
    "qixi": (7, 31, "qg5od2k9sh6pf4mb0j7qg6nd2k9sh7pe4matj8qg5oc1kash7qe3mb0j8rg5n"),
    "mid-autumn": (9, 7, "qf4nd2k9sh5oe4lbti7qf5nc1k8rh6oe3mati8qf5oc1k9rh6pd3lasi8rf4n"),
    "chongyang": (9, 30, "qg4ndwkash6pe4mbuj7qg5nd2l9sh7pe4nbti8qg5oc1k9rh7qe3mbti8rg5o"),
}


def festival(name: str, first: int = 0, last: int = 0) -> Yearly:
    """From `first` to `last` days after a festival whose date moves."""

    def days(year: int) -> Span:
        ordinal = _ordinal(name, year)
        return ordinal + first, ordinal + last

    return days


def fixed(month: int, number: int, length: int = 1) -> Yearly:
    def days(year: int) -> Span:
        ordinal = date(year, month, number).toordinal()
        return ordinal, ordinal + length - 1

    return days


def _ordinal(name: str, year: int) -> int:
    if name == "easter":
        return _easter(year)
    if name == "thanksgiving":
        earliest = date(year, 11, 22)
        return earliest.toordinal() + (3 - earliest.weekday()) % 7
    month, number, delays = _CHINESE[name]
    if not 0 <= year - _FIRST_YEAR < len(delays):
        raise ValueError("the year is outside the table")
    return date(year, month, number).toordinal() + int(delays[year - _FIRST_YEAR], 36)


def _easter(year: int) -> int:
    """The Sunday after the church's full moon, by the rule that holds from 1900 to 2199."""
    delay = (19 * (year % 19) + 24) % 30
    full_moon = date(year, 3, 21).toordinal() + delay - (delay >= 28)
    return full_moon + 7 - full_moon % 7
