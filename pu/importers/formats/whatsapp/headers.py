"""The date and time that open a WhatsApp message, which the phone writes in its own language's way."""

from __future__ import annotations

import re
from collections.abc import Iterable
from datetime import date, datetime
from itertools import pairwise
from typing import NamedTuple

from pu.model.errors import PuError, quoted
from pu.model.time import When, local

MARKS = "\u200e\u200f\u061c\ufeff\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_FIRST_YEAR = 2009  # Of WhatsApp.
_BUDDHIST_ERA = 543
# Words for a part of the day, without spaces and dots, and the first of the twelve hours that each can mean.
_DAY_PARTS = {
    0: "am vorm fm ap de dop öö pg sa πμ дп ص قظ 上午 凌晨 清晨 早上 半夜 午前 오전 पूर्वाह्न morgens vormittags"
    " damadrugada damanhã delamadrugada delamañana",
    11: "中午 mittags",
    12: "pm nachm em ip du odp ös ptg ch μμ пп م بظ 下午 傍晚 午後 오후 अपराह्न nachmittags abends datarde delatarde",
    17: "nachts 晚上 danoite delanoche",
}
_FIRST_HOURS = {word: hour for hour, words in _DAY_PARTS.items() for word in words.split()}

_DATE = (
    r"(?P<date>\d{1,4}(?P<dot>[-/.]) ?\d{1,2}(?P=dot) ?\d{1,4}|\d{4}[年년] ?\d{1,2}[月월] ?\d{1,2}[日일])(?:\.| г\.)?"
)
_PART = r"[^\d\s\[\]:,–-][^\d\[\]:,–-]{0,16}?"
_CLOCK = (
    rf"(?:(?P<before>{_PART}) ?)?(?P<hour>\d{{1,2}})(?:[:.]| h )(?P<minute>\d\d)(?:[:.](?P<second>\d\d))?"
    rf"(?: ?(?P<after>{_PART}))?"
)
_LAYOUTS = {
    "ios": rf"\[{_DATE}[,،]? +{_CLOCK}\](?: |$)",
    "android": rf"{_DATE}[,،]? +{_CLOCK} [-–](?: |$)",
    "old ios": rf"{_DATE}[,،]? +{_CLOCK}: ",
    "ios, time first": rf"\[{_CLOCK},? {_DATE}\](?: |$)",
    "android, time first": rf"{_CLOCK},? {_DATE} [-–](?: |$)",
}
_PATTERNS = {layout: re.compile(pattern) for layout, pattern in _LAYOUTS.items()}
_PLAIN = str.maketrans("\xa0\u202f\u2009", "   ", MARKS)
_FILLERS = ("", "klo", "kl", "à", "às", "um", "uhr", "at", "alle", "alas", "น", "ч", "h")


class Header(NamedTuple):
    layout: str
    date: str  # As written.
    clock: tuple[int, int, int] | None  # None if it is no time of day.
    rest: str


def header(line: str, layout: str | None = None) -> Header | None:
    """The header that opens `line`, in the given layout or else in any."""
    start = line[:80]
    plain = start if start.isascii() else start.translate(_PLAIN)
    for name in [layout] if layout else _PATTERNS:
        if found := _PATTERNS[name].match(plain):
            end = found.end()
            if len(plain) < len(start):
                end = [place for place, character in enumerate(start, 1) if character not in MARKS][end - 1]
            return Header(name, found["date"], _clock(found), line[end:])
    return None


def moment(day: date | None, clock: tuple[int, int, int] | None) -> When | None:
    """The wall-clock time; or only the day, if the time of day cannot be read."""
    if day is None:
        return None
    start = datetime(day.year, day.month, day.day, *(clock or (0, 0, 0)))
    return When(local(start), "instant" if clock else "day", zoned=False)


def read_days(name: str, written: Iterable[str], order: str | None) -> dict[str, date | None]:
    """The day that each date of one chat means; None for one that is impossible in every order.

    With no `order`, it must be the only one in which all are dates, or the only one in which time runs forward.
    """
    dates = list(dict.fromkeys(written))
    readings = {each: [_day(text, each) for text in dates] for each in ("dmy", "mdy", "ymd")}
    possible = [any(days) for days in zip(*readings.values(), strict=True)]
    whole = {each: list(filter(None, days)) for each, days in readings.items() if list(map(bool, days)) == possible}
    hint = "Pass --date-order dmy|mdy to say whether the day or the month comes first."
    if order is None:
        fitting = {each: days for each, days in whole.items() if all(a <= b for a, b in pairwise(days))} or whole
        # Most two-digit dates can also be read year first, but then each day of the chat becomes a year.
        if "ymd" in fitting and any(_span(fitting["ymd"]) >= _span(fitting[e]) for e in fitting if e != "ymd"):
            del fitting["ymd"]
        if not fitting:
            raise PuError("bad-date", f"The dates in {name} are not all in one order.", "Import each chat by itself.")
        for index, days in enumerate(zip(*fitting.values(), strict=True)):
            if len(set(days)) > 1:
                text = [text for text, usable in zip(dates, possible, strict=True) if usable][index]
                cause = f"In {name}, the date {quoted(text)} could be {' or '.join(map(str, dict.fromkeys(days)))}."
                raise PuError("ambiguous-date", cause, hint + " For the year first, pass ymd." * ("ymd" in fitting))
        order = next(iter(fitting))
    elif order not in whole:
        text = next(t for t, day, usable in zip(dates, readings[order], possible, strict=True) if usable and not day)
        raise PuError("bad-date", f"In {name}, the date {quoted(text)} is not in the order {order}.", hint)
    return dict(zip(dates, readings[order], strict=True))


def _span(days: list[date]) -> int:
    return (max(days) - min(days)).days if days else 0


def _day(text: str, order: str) -> date | None:
    numbers = re.findall(r"\d+", text)
    order = "ymd" if len(numbers[0]) == 4 else order
    year, month, day = (int(numbers[order.index(part)]) for part in "ymd")
    if year < 100:
        year += 2000 if year < 60 else 2500
    if year > 2500:  # Phones set to Thai count from the Buddha.
        year -= _BUDDHIST_ERA
    try:
        return date(year, month, day) if _FIRST_YEAR <= year < 2100 else None
    except ValueError:
        return None


def _clock(found: re.Match[str]) -> tuple[int, int, int] | None:
    hour, minute, second = int(found["hour"]), int(found["minute"]), int(found["second"] or 0)
    for words in filter(None, (found["before"], found["after"])):
        word = words.lower().replace(".", "").replace(" ", "")
        if word in _FIRST_HOURS:
            if hour <= 12:
                first = _FIRST_HOURS[word]
                hour = (first + (hour - first) % 12) % 24
        elif word not in _FILLERS and hour <= 12:
            return None
    return (hour, minute, second) if hour < 24 and minute < 60 and second < 60 else None
