"""When a row was said: a date in any written form, or a Unix time in seconds or finer."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

from pu.model.errors import PuError, UsageError, quoted
from pu.model.messages import Message
from pu.model.package_data import read_word_lists
from pu.model.time import When, local, utc
from pu.text.dates.parse import date_order, parse_when

_NO_DATE = frozenset(["", *read_word_lists(__package__, "timestamps.txt")["no date"]])
_LONGEST_NO_DATE = max(map(len, _NO_DATE))
_NUMBER = re.compile(r"([0-9]{9,19})(?:[.,]([0-9]+))?")
# Such as 202403011030, with or without seconds.
_COMPACT = re.compile("(?:19|20)[0-9]{2}(?:0[1-9]|1[0-2])[0-3][0-9][0-2][0-9][0-5][0-9](?:[0-5][0-9])?")
# By its length, how many of a Unix time's digits lie below the second. This covers the years 1973 to 2286.
_FRACTION_DIGITS = {9: 0, 10: 0, 12: 3, 13: 3, 15: 6, 16: 6, 18: 9, 19: 9}
_MICROSECOND_DIGITS = 6
# A count of days cannot be told from seconds into a recording, and 1.7E+12 has lost its digits.
_SPREADSHEET_NUMBER = r"[0-9]{5}(?:[.,][0-9]+)?|[0-9][.,][0-9]+[Ee]\+?[0-9]+"


class Timestamps:
    """Reads the dates of one file.

    `order` is one of `DATE_ORDERS`, or None if the person gave none. At the first date such as 03/04/2024, the order
    is then worked out from `every_value()`, which gives all the dates of the file.
    """

    def __init__(self, order: str | None, every_value: Callable[[], Iterable[object]] = tuple) -> None:
        self._order = order
        self._every_value = every_value

    def read(self, value: object) -> When | None:
        """None if the value says that the date is unknown. Relative dates are refused: the file has no "now"."""
        if value is None:
            return None
        text = str(value).strip()
        if len(text) <= _LONGEST_NO_DATE and text.lower() in _NO_DATE:
            return None
        looks_iso = text[4:5] == "-"  # The usual case, which is spared the patterns for numbers.
        if not looks_iso and (number := _NUMBER.fullmatch(text)):
            if _COMPACT.fullmatch(text):
                return parse_when(text.ljust(len("YYYYMMDDhhmmss"), "0"))
            if len(number[1]) in _FRACTION_DIGITS:
                return _unix_time(number[1], number[2] or "")
        try:
            return parse_when(text, order=self._order)
        except UsageError as error:
            if error.code == "ambiguous-date":
                return self._read_ambiguous(text, error)
            if self._order and date_order([text]) not in (None, self._order):
                cause = f"The date {quoted(text)} is not in the order {self._order}."
                hint = Message("importers.check-date-order")
                raise PuError(error.code, cause, hint, date=text, problem="date-order") from None
            if re.fullmatch(_SPREADSHEET_NUMBER, text):
                cause = f"The date {quoted(text)} looks like a spreadsheet's number."
                advice = "Format that column as dates and save the file again."
                raise PuError(error.code, cause, advice, date=text, problem="spreadsheet-number") from None
            raise

    def _read_ambiguous(self, text: str, error: UsageError) -> When:
        self._order = date_order(str(value) for value in self._every_value())
        if self._order is None:
            hint = Message("importers.give-date-order")
            raise PuError(error.code, error.cause, hint, date=text, problem="date-order") from None
        return parse_when(text, order=self._order)


def needs_date_order(error: PuError) -> bool:
    """Whether `Timestamps.read` failed because the order of day and month is unknown, or does not fit."""
    return error.facts.get("problem") == "date-order"


def is_spreadsheet_number(error: PuError) -> bool:
    """Whether `Timestamps.read` failed because a spreadsheet has turned the date into a number."""
    return error.facts.get("problem") == "spreadsheet-number"


def machine_time(value: object) -> When | None:
    """A time that a program wrote. One in UTC is shown on this computer's clock: UTC says nothing of the place."""
    return on_local_clock(Timestamps(None).read(value))


def on_local_clock(when: When | None) -> When | None:
    """A time in UTC as the same instant in this computer's zone. Any other time is left as it is."""
    if when and when.zoned and not when.start.utcoffset():
        return when._replace(start=local(when.start))
    return when


def _unix_time(whole: str, fraction: str) -> When:
    """The time with these digits before and after its decimal point, in whichever unit their number implies."""
    second_digits = len(whole) - _FRACTION_DIGITS[len(whole)]
    padded = whole + fraction + "0" * _MICROSECOND_DIGITS
    microseconds = int(padded[: second_digits + _MICROSECOND_DIGITS])
    return When(local(utc(microseconds)))
