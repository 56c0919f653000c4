"""The time, and dates as callers of the library give them."""

import os
import time
from datetime import date, datetime, timezone
from typing import NamedTuple

from pu.model.errors import UsageError, quoted
from pu.model.messages import Message
from pu.model.time import DAY, When, local

Date = str | datetime | date | When

# The ends of a span that is open on one side. Both are far beyond any date, and fit SQLite's integers.
_NO_START = -(1 << 61)
_NO_END = 1 << 62
_JITTER = 5 * DAY // (24 * 60)  # Five minutes. A clock that steps back by less is being adjusted, and was not wrong.


class Bookmark(NamedTuple):
    """What one read saw, for another to see the same whatever is written meanwhile."""

    now: int
    recorded: int  # The recorded time of the last transaction that it saw.


def now() -> int:
    """The system clock, or PU_NOW in its place."""
    fixed = os.environ.get("PU_NOW")
    if not fixed:
        return time.time_ns() // 1000
    from pu.text.dates.parse import parse_when

    try:
        return parse_when(fixed).first
    except UsageError:
        hint = "Set it to an ISO instant such as 2026-03-01T09:00:00Z, or unset it."
        raise UsageError("bad-date", f"PU_NOW is {quoted(fixed)}, which is not a date.", hint, date=fixed) from None


def not_before(last_reading: int, reading: int) -> int:
    """A reading of the clock, raised to the one before it if it is only slightly behind."""
    return last_reading if 0 < last_reading - reading <= _JITTER else reading


def when(value: Date | None, moment: int, lean: str | None = "past") -> When | None:
    """A date as typed, or as a Python value. Relative ones count from the instant `moment`.

    `lean` says whether one such as "Friday" lies in the past or the future.
    """
    if value is None or isinstance(value, When):
        return value
    if isinstance(value, str):
        from pu.text.dates.parse import parse_when

        return parse_when(value, moment, lean=lean)
    if isinstance(value, datetime):
        offset = value.utcoffset()
        if offset is None:
            return When(local(value), zoned=False)
        return When(value.replace(tzinfo=timezone(offset)))
    if isinstance(value, date):
        return When(local(datetime(value.year, value.month, value.day)), "day", zoned=False)
    raise UsageError("bad-date", f"{quoted(value)} is not a date.", "Pass a str, a date or a datetime.", date=value)


def end_of(value: Date | None, moment: int) -> int | None:
    """The instant that a read means by a date: a bare day, month or year stands for its local end."""
    found = when(value, moment)
    return None if found is None else found.local_last


def span(since: Date | None, until: Date | None, moment: int) -> tuple[int, int] | None:
    """The instants from the start of `since` up to `until`. A day, month or year in `until` is included whole."""
    first, last = when(since, moment), when(until, moment)
    if first is None and last is None:
        return None
    start = first.first if first else _NO_START
    if last is None:
        return start, _NO_END
    if start > last.local_last:
        raise UsageError(
            "bad-date", Message("store.since-after-until"), "Swap the two dates.", since=since, until=until
        )
    end = last.local_last if last.unit == "instant" else last.local_last + 1
    return start, end
