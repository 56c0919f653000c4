"""Reading one date. ISO 8601 is read here, with no regular expression; the other forms are loaded on demand."""

from __future__ import annotations

import time
from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache

from pu.model.errors import UsageError, quoted
from pu.model.time import When, local

# Earlier years are typing mistakes or times of day ("0800"). The last one leaves room for the period that follows it.
FIRST_YEAR, LAST_YEAR = 1000, 9998
_LONGEST = 120  # Characters.
_THROUGH_MICROSECONDS = len("2024-03-05T14:05:06.000000")
# Gives the shape of an ISO date: every digit is a zero, and a space or a comma is the T or the dot that it stands for.
_SHAPE = bytes.maketrans(b"123456789 ,", b"000000000T.")


def parse_when(text: str, now: int | None = None, *, order: str | None = None, lean: str | None = None) -> When:
    """The moment or period that `text` names, or a UsageError: `ambiguous-date` or `bad-date`. It never guesses.

    Dates such as "yesterday" are read only if `now`, an instant, is given. `order` ("dmy" or "mdy") says how to read
    03/04/2024. `lean` ("past" or "future") says which "Friday" or "March 5" is meant; without it they are the
    coming Friday and this year's 5 March.
    """
    try:
        if len(text) <= _LONGEST:
            when = _iso(text) or _typed(text, now, order, lean)
            if FIRST_YEAR <= when.start.year <= LAST_YEAR:
                return when
    except (ValueError, OverflowError):
        pass
    examples = "2024, 2024-03, 2024-03-05, '5 March 2024 14:05', 2024年3月5日"
    if now is not None:
        examples += ", yesterday, 'next Friday', 'in 3 days'"
    cause = f"Cannot read {quoted(text)} as a date."
    raise UsageError("bad-date", cause, f"Write it like {examples} or ~2019.", text=text)


def date_order(texts: Iterable[str]) -> str | None:
    """The order, "dmy" or "mdy", that dates from one file prove they are in. None if they prove neither, or both."""
    from pu.text.dates.grammar import proven_order

    orders = {proven_order(text) for text in texts if len(text) <= _LONGEST} - {None}
    return orders.pop() if len(orders) == 1 else None


def _typed(text: str, now: int | None, order: str | None, lean: str | None) -> When:
    from pu.text.dates.grammar import parse_typed

    return parse_typed(text, now, order, lean)


def _iso(text: str) -> When | None:
    """The date if it is in ISO 8601, or None.

    `fromisoformat` accepts more with each Python, so it is only ever given the one spelling that all accept.
    """
    layout = _layout(text.encode().translate(_SHAPE))
    if layout is None:
        return None
    unit, end, padding, zone_start = layout
    wall_clock = text[:end].replace(",", ".") + padding
    day, hour = wall_clock[:10], wall_clock[11:13]
    if hour == "24":
        return None
    zone = text[zone_start:]
    offset = _offset(zone) if zone else _local_offsets.of_day(day)
    if offset is None:
        return When(local(datetime.fromisoformat(wall_clock)), unit, zoned=False)
    return When(datetime.fromisoformat(wall_clock + offset), unit, zoned=zone != "")


@lru_cache(maxsize=256)
def _layout(shape: bytes) -> tuple[str, int, str, int] | None:
    """For a shape of ISO date: its unit, where its wall clock ends, what completes that, and where its zone starts."""
    for unit, period in (("year", b"0000"), ("month", b"0000-00"), ("day", b"0000-00-00")):
        if shape == period:
            return unit, len(shape), "0000-01-01T00:00"[len(shape) :], len(shape)
    for start in (b"0000-00-00T00:00:00.0", b"0000-00-00T00:00:00", b"0000-00-00T00:00"):
        if shape.startswith(start):
            zone = shape[len(start) :]
            if b"." in start:
                zone = zone.lstrip(b"0")
            if zone.replace(b"-", b"+") not in (b"", b"Z", b"+00", b"+0000", b"+00:00"):
                return None
            zone_start = len(shape) - len(zone)
            # A fraction of a second is cut or padded to six digits.
            padding = "0" * (_THROUGH_MICROSECONDS - zone_start) if b"." in start else ""
            return "instant", min(zone_start, _THROUGH_MICROSECONDS), padding, zone_start
    return None


@lru_cache(maxsize=256)
def _offset(zone: str) -> str:
    """Z, +08 or +0800, written as +08:00."""
    if zone == "Z":
        return "+00:00"
    minutes = zone[3:].lstrip(":") or "00"
    if minutes >= "60":
        raise ValueError(zone)
    return f"{zone[:3]}:{minutes}"


class _LocalOffsets:
    """This computer's UTC offset by day, because asking the system costs more than all the rest of parsing."""

    def __init__(self) -> None:
        self._rules = time.tzname
        self._days: dict[str, str | None] = {}

    def of_day(self, day: str) -> str | None:
        """The offset as +08:00, or None if the clocks change on that day."""
        if self._rules is not time.tzname:  # Each time.tzset() makes a new tuple.
            self._rules, self._days = time.tzname, {}
        try:
            return self._days[day]
        except KeyError:
            first, last = _local_offset(f"{day}T00:00:00"), _local_offset(f"{day}T23:59:59")
            offset = self._days[day] = first if first == last else None
            return offset


def _local_offset(wall_clock: str) -> str:
    return local(datetime.fromisoformat(wall_clock)).isoformat()[len(wall_clock) :]


_local_offsets = _LocalOffsets()
