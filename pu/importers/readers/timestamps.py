"""When a row was said: a date in any written form, or a Unix time in seconds or finer."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

from pu.model.errors import PuError, UsageError, quoted
from pu.model.time import When, local, utc
from pu.text.dates.parse import date_order, parse_when

_UNKNOWN = frozenset(("", "-", "0", "n/a", "#n/a", "na", "nan", "nat", "none", "null", "unknown", "未知"))
_NUMBER = re.compile(r"([0-9]{9,19})(?:[.,]([0-9]+))?")
_COMPACT = re.compile("(?:19|20)[0-9]{2}(?:0[1-9]|1[0-2])[0-3][0-9][0-2][0-9][0-5][0-9](?:[0-5][0-9])?")
# By its length, how many of a Unix time's digits lie below the second. This covers the years 1973 to 2286.
_FRACTION_DIGITS = {9: 0, 10: 0, 12: 3, 13: 3, 15: 6, 16: 6, 18: 9, 19: 9}


class Timestamps:
    """Reads the dates of one file. Only if one is like 03/04/2024 is `every_value` called, to learn their order."""

    def __init__(self, order: str | None, every_value: Callable[[], Iterable[object]]) -> None:
        self._order = order
        self._every_value = every_value

    def read(self, value: object) -> When | None:
        """None if the value says that the date is unknown. Relative dates are refused: the file has no "now"."""
        if value is None:
            return None
        text = str(value).strip()
        if len(text) < 8 and text.lower() in _UNKNOWN:
            return None
        if text[4:5] != "-" and (number := _NUMBER.fullmatch(text)):
            if _COMPACT.fullmatch(text):
                return parse_when(text.ljust(14, "0"))
            if len(number[1]) in _FRACTION_DIGITS:
                return _unix_time(number[1], number[2] or "")
        try:
            return parse_when(text, order=self._order)
        except UsageError as error:
            if error.code == "ambiguous-date":
                self._order = date_order(str(each) for each in self._every_value())
                if self._order is None:
                    hint = "Pass --date-order dmy|mdy to say whether the day or the month comes first."
                    raise PuError(error.code, error.cause, hint) from None
                return parse_when(text, order=self._order)
            if self._order and date_order([text]) not in (None, self._order):
                cause = f"The date {quoted(text)} is not in the order {self._order}."
                raise PuError(error.code, cause, "Check --date-order dmy|mdy, or mend the date.") from None
            # A count of days cannot be told from seconds into a recording, and 1.7E+12 has lost its digits.
            if re.fullmatch(r"[0-9]{5}(?:[.,][0-9]+)?|[0-9][.,][0-9]+[Ee]\+?[0-9]+", text):
                cause = f"The date {quoted(text)} looks like a spreadsheet's number."
                raise PuError(error.code, cause, "Format that column as dates and save the file again.") from None
            raise


def machine_time(value: object) -> When | None:
    """A time that a program wrote. One in UTC is shown on this computer's clock: UTC says nothing of the place."""
    return on_local_clock(Timestamps(None, tuple).read(value))


def on_local_clock(when: When | None) -> When | None:
    return when._replace(start=local(when.start)) if when and when.zoned and not when.start.utcoffset() else when


def _unix_time(whole: str, fraction: str) -> When:
    seconds = len(whole) - _FRACTION_DIGITS[len(whole)]
    return When(local(utc(int((whole + fraction + "000000")[: seconds + 6]))))
