"""Birthdays and anniversaries: the fields that hold one, and the day on which it next falls. Nothing is stored."""

import re
from datetime import date, datetime
from functools import cache

from pu.facts.state import FactState
from pu.model.claims import ClaimState
from pu.model.errors import UsageError
from pu.model.names import name_key
from pu.model.package_data import read_word_lists
from pu.model.time import When, instant, local, utc
from pu.store.index import keys

_LEAP_YEAR = 2000
_LEAP_DAY, _LEAP_DAY_IN_COMMON_YEAR = (2, 29), (2, 28)
# A value is read as if on each of these days, so that one such as "Friday", which depends on the day, is told apart.
_READING_DAYS = (datetime(_LEAP_YEAR, 1, 10), datetime(2004, 6, 20))
_TWO_NUMBERS = r"(?:--)?(\d{1,2})([-/.])(\d{1,2})\.?"  # An address book writes --12-27.


@cache
def _field_names() -> list[str]:
    return read_word_lists("pu.facts", "anniversary_fields.txt")["fields"]


def _field_keys(state: FactState) -> set[str]:
    return {key for name in _field_names() for key in state.field_group(name)}


def month_and_day(value: str) -> tuple[int, int] | None:
    """The day of the year that a value names, with or without a year; None unless it names exactly one."""
    if numbers := re.fullmatch(_TWO_NUMBERS, name_key(value)):
        first, separator, second = int(numbers[1]), numbers[2], int(numbers[3])
        if separator == "-" and _exists(first, second):  # The order of ISO 8601. Either order is usual with a slash.
            return first, second
        readings = {reading for reading in ((first, second), (second, first)) if _exists(*reading)}
    else:
        from pu.text.dates.parse import parse_when

        try:
            dates = [parse_when(value, instant(local(day))) for day in _READING_DAYS]
        except UsageError:
            return None
        readings = {(when.start.month, when.start.day) for when in dates if when.precision in ("day", "instant")}
    return readings.pop() if len(readings) == 1 else None


def _exists(month: int, day: int, year: int = _LEAP_YEAR) -> bool:
    try:
        date(year, month, day)
    except ValueError:
        return False
    return True


def _next_occurrence(month_day: tuple[int, int], now: int) -> When:
    """Today, or else the next such day. In a common year, 29 February falls on the 28th."""
    today = local(utc(now))

    def in_year(year: int) -> tuple[int, int]:
        return _LEAP_DAY_IN_COMMON_YEAR if month_day == _LEAP_DAY and not _exists(*month_day, year) else month_day

    year = today.year if in_year(today.year) >= (today.month, today.day) else today.year + 1
    month, day = in_year(year)
    return When(local(datetime(year, month, day)), "day", zoned=False)


def falling_by(state: FactState, horizon: int) -> list[tuple[ClaimState, When]]:
    """The visible birthdays and anniversaries that fall from today up to an instant, each with its day."""
    found = []
    for claim in state.claims(*map(keys.field_of_anyone, _field_keys(state))):
        if claim.kind == "PATCH" and claim.value and (month_day := month_and_day(claim.value)):
            day = _next_occurrence(month_day, state.view.now)
            if day.first <= horizon and state.is_current(claim) and state.claim_visible(claim):
                found.append((claim, day))
    return found


def is_unreadable(state: FactState, claim: ClaimState) -> bool:
    """Whether a claim sets a birthday or an anniversary to something that can never come due."""
    if claim.kind != "PATCH" or claim.value is None:
        return False
    return state.field_group(claim.body["field"])[0] in _field_keys(state) and month_and_day(claim.value) is None
