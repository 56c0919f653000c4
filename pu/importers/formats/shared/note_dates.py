"""The day that a note's path names."""

from __future__ import annotations

import re
from contextlib import suppress

from pu.importers.readers.timestamps import Timestamps
from pu.model.errors import PuError
from pu.model.time import When
from pu.text.dates.parse import parse_when
from pu.text.dates.words import MONTH, MONTHS

_YEAR = "(?:19|20)[0-9]{2}"
_DAY = "[0-9]{1,2}(?:st|nd|rd|th)?"
# Such as 2026-03-04, 2026年3月4日, or 20260304 with or without a time.
_YEAR_FIRST = (
    rf"(?<![0-9])({_YEAR})[-_. 年] ?([0-9]{{1,2}})[-_. 月] ?([0-9]{{1,2}})(?![0-9])",
    rf"(?<![0-9a-z])({_YEAR})([0-9]{{2}})([0-9]{{2}})(?:t?[0-9]{{4}}(?:[0-9]{{2}})?)?(?![0-9a-z])",
)
# Such as 2026/03/04 or 2026/03-march/04-wednesday.
_IN_FOLDERS = rf"(?:^|/)({_YEAR})年?[-/]([0-9]{{1,2}})(?:月|[-. ]+[^\W\d]+)?[-/]([0-9]{{1,2}})(?:日|[-, ]+[a-z]+day)?$"
_NAMED_MONTH = (
    rf"\b(?:{_DAY}[-. ]+(?:{MONTH})[-., ]+{_YEAR}|(?:{MONTH})[-. ]+{_DAY}[-, ]+{_YEAR}"
    rf"|{_YEAR}[- ](?:{MONTH})[- ]{_DAY})\b"
)
_YEAR_LAST = rf"(?<![0-9])([0-9]{{1,2}})([-_.])([0-9]{{1,2}})\2({_YEAR})(?![0-9])"
# The tokens of Moment.js, in which Obsidian keeps the pattern of its daily notes.
_TOKEN = r"\[[^][]*\]|Y{4}|YY|M{1,4}|Do|DD?|d{1,4}|[Ww]{1,2}|g{4}|G{4}|Q|."
_PARTS = {
    "YYYY": ("year", "[0-9]{4}"),
    "YY": ("year", "[0-9]{2}"),
    "MMMM": ("month", MONTH),
    "MMM": ("month", MONTH),
    "MM": ("month", "[0-9]{2}"),
    "M": ("month", "[0-9]{1,2}"),
    "DD": ("day", "[0-9]{2}"),
    "D": ("day", "[0-9]{1,2}"),
    "Do": ("day", _DAY),
}
_MOST_PATTERN_TOKENS = 16  # A longer pattern is ignored, since matching it could take very long.
_WEEKDAY_NAME = r"[^\W\d]+\.?"


def day_of(path: str, pattern: str | None, timestamps: Timestamps) -> When | None:
    """The day in `path`, by the vault's daily-note `pattern` or else by any usual spelling.

    A name such as 03-04-2026 raises a PuError unless `timestamps` can tell the order.
    """
    path = path.rpartition(".")[0].lower() or path.lower()  # Without its suffix.
    name = path.rpartition("/")[2].replace("_", "-")
    if pattern and (day := _by_pattern(path, pattern)):
        return day
    matches = [re.search(form, name) for form in _YEAR_FIRST] + [re.search(_IN_FOLDERS, path)]
    for found in matches:
        if found and (day := _day(year=found[1], month=found[2], day=found[3])):
            return day
    if found := re.search(_NAMED_MONTH, name):
        with suppress(PuError):
            return parse_when(found[0])
    return written_date(year_last(name), timestamps)


def year_last(path: str) -> str | None:
    """The date such as 03/04/2026 in a file's name."""
    found = re.search(_YEAR_LAST, path.rpartition("/")[2])
    return f"{found[1]}/{found[3]}/{found[4]}" if found else None


def written_date(value: str | None, timestamps: Timestamps) -> When | None:
    """The date in `value`, or None if it is something else. Only an ambiguous date is an error."""
    try:
        return timestamps.read(value)
    except PuError as error:
        if error.code == "ambiguous-date":
            raise
        return None


def _by_pattern(path: str, pattern: str) -> When | None:
    """The day in `path`, if it ends as a Moment.js pattern such as YYYY/MM/DD-dddd says."""
    tokens = re.findall(_TOKEN, pattern)
    if len([token for token in tokens if token[0].isalpha()]) > _MOST_PATTERN_TOKENS:
        return None
    expression = ""
    parts = []  # What each group of the expression holds: "year", "month" or "day".
    for token in tokens:
        if token in _PARTS:
            part, digits_or_name = _PARTS[token]
            parts.append(part)
            expression += f"({digits_or_name})"
        elif token in ("dd", "ddd", "dddd"):
            if not expression.endswith(_WEEKDAY_NAME):  # Two in a row would match the same, only far more slowly.
                expression += _WEEKDAY_NAME
        elif token[0] in "dWwgGQ":  # The number of a weekday, a week, a week's year or a quarter.
            expression += "[0-9]{4}" if len(token) == 4 else "[0-9]{1,2}"
        else:
            expression += re.escape(token.strip("[]").lower())
    found = re.search(f"(?:^|/){expression}$", path)
    if found is None or set(parts) != {"year", "month", "day"}:
        return None
    values = dict(zip(parts, found.groups(), strict=True))
    return _day(values["year"], values["month"], values["day"])


def _day(year: str, month: str, day: str) -> When | None:
    """The day with these parts as written, such as "26", "march" and "4th". None if there is no such day."""
    full_year = f"20{year}" if len(year) == 2 else year
    month_number = MONTHS.get(month[:3]) or int(month)
    day_number = int(day.rstrip("stndrh"))  # The letters of st, nd, rd and th.
    try:
        return parse_when(f"{full_year}-{month_number:02}-{day_number:02}")
    except PuError:
        return None
