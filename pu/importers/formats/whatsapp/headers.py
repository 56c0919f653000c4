"""The date and time that open a WhatsApp message, which the phone writes in its own language's way."""

from __future__ import annotations

import re
from datetime import date, datetime
from typing import NamedTuple

from pu.model.package_data import read_word_lists
from pu.model.time import When, local

# Invisible characters that set the direction of writing, which phones put around dates and names.
DIRECTION_MARKS = "\u200e\u200f\u061c\ufeff\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_HEADER_CHARACTERS = 80
_WORDS = read_word_lists(__package__, "headers.txt")
# For each word for a part of the day, the first of the twelve hours that it can mean.
_FIRST_HOURS = {
    word: int(heading.removeprefix("from "))
    for heading, words in _WORDS.items()
    if heading.startswith("from ")
    for word in words
}

_DATE = (
    r"(?P<date>\d{1,4}(?P<dot>[-/.]) ?\d{1,2}(?P=dot) ?\d{1,4}|\d{4}[年년] ?\d{1,2}[月월] ?\d{1,2}[日일])(?:\.| г\.)?"
)
_DAY_PART = r"[^\d\s\[\]:,–-][^\d\[\]:,–-]{0,16}?"
_CLOCK = (
    rf"(?:(?P<before>{_DAY_PART}) ?)?(?P<hour>\d{{1,2}})(?:[:.]| h )(?P<minute>\d\d)(?:[:.](?P<second>\d\d))?"
    rf"(?: ?(?P<after>{_DAY_PART}))?"
)
_LAYOUTS = {
    "ios": rf"\[{_DATE}[,،]? +{_CLOCK}\](?: |$)",
    "android": rf"{_DATE}[,،]? +{_CLOCK} [-–](?: |$)",
    "old ios": rf"{_DATE}[,،]? +{_CLOCK}: ",
    "ios, time first": rf"\[{_CLOCK},? {_DATE}\](?: |$)",
    "android, time first": rf"{_CLOCK},? {_DATE} [-–](?: |$)",
}
_PATTERNS = {layout: re.compile(pattern) for layout, pattern in _LAYOUTS.items()}
# With nothing between the time and the name, this fits journals and logs too. It is tried only when it is asked for.
UNMARKED_LAYOUT = "unmarked"
_AM_OR_PM = r"[AaPp]\.? ?[Mm]\.?"
_PATTERNS[UNMARKED_LAYOUT] = re.compile(
    rf"{_DATE}[,،]? +(?P<before>)(?P<hour>\d{{1,2}})[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d))?"
    rf"(?: ?(?P<after>{_AM_OR_PM}))? (?!{_AM_OR_PM}:)"
)
_TO_PLAIN_TEXT = str.maketrans("\xa0\u202f\u2009", "   ", DIRECTION_MARKS)
_FILLERS = ("", *_WORDS["fillers"])


class Header(NamedTuple):
    layout: str
    date: str  # As written.
    clock: tuple[int, int, int] | None  # None if it is no time of day.
    rest: str  # The line after the header.


def parse_header(line: str, layout: str | None = None) -> Header | None:
    """The header that opens `line`, in the given layout or else in any."""
    start = line[:_HEADER_CHARACTERS]
    plain = start if start.isascii() else start.translate(_TO_PLAIN_TEXT)
    for name in [layout] if layout else _LAYOUTS:
        if found := _PATTERNS[name].match(plain):
            end = found.end()
            if len(plain) < len(start):  # Marks were taken out, so the header ends further on in the line itself.
                kept = [offset for offset, character in enumerate(start) if character not in DIRECTION_MARKS]
                end = kept[end - 1] + 1
            return Header(name, found["date"], _clock(found), line[end:])
    return None


def message_time(day: date | None, clock: tuple[int, int, int] | None) -> When | None:
    """The wall-clock time; or only the day, if the time of day cannot be read."""
    if day is None:
        return None
    hour, minute, second = clock or (0, 0, 0)
    start = datetime(day.year, day.month, day.day, hour, minute, second)
    return When(local(start), "instant" if clock else "day", zoned=False)


def _clock(found: re.Match[str]) -> tuple[int, int, int] | None:
    """The hour of 24, the minute and the second. None if they are impossible, or an unknown word may mean "pm"."""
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
