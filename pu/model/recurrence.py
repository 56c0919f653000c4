"""Due dates that repeat."""

from datetime import datetime, timedelta
from functools import cache

from pu.model.errors import UsageError, quoted
from pu.model.package_data import read_word_lists
from pu.model.time import When

_DAYS_IN = {"day": 1, "week": 7}
_MONTHS_IN = {"month": 1, "year": 12}
_MAX_COUNT = 999
_DIGITS_READ = 5  # Enough to see that a count is too large. `int` refuses a very long number.


@cache
def _meanings(kind: str) -> dict[str, str]:
    """What each word stands for, in the lists of interval_words.txt whose heading starts with `kind`."""
    meanings = {}
    for heading, words in read_word_lists("pu.model", "interval_words.txt").items():
        heading_kind, _, meaning = heading.partition(" ")
        if heading_kind == kind:
            meanings.update(dict.fromkeys(words, meaning))
    return meanings


def interval(typed: str) -> str:
    """An interval as people type it ("weekly", "2 weeks", "每3个月") in the ledger's form, such as "2 week"."""
    text = typed.strip().lower().removeprefix("every").removeprefix("每").strip().replace("两", "2")
    text = _meanings("every").get(text, text)
    after_digits = text.lstrip("0123456789")
    digits = text.removesuffix(after_digits)
    count = int(digits[:_DIGITS_READ]) if digits else 1
    word = after_digits.strip()
    unit = _meanings("unit").get(word, word.removesuffix("s"))
    if unit not in _DAYS_IN | _MONTHS_IN or not 1 <= count <= _MAX_COUNT:
        hint = 'Try "week", "3 months" or "year".'
        raise UsageError("bad-interval", f"{quoted(typed)} is not an interval.", hint, interval=typed)
    return f"{count} {unit}"


def next_due(first: When, every: str, after: int) -> When | None:
    """The first occurrence that starts later than the instant `after`, or None if the calendar ends before it.

    Every occurrence is counted from `first`, so one on the 31st returns to the 31st after a shorter month.
    """
    count, unit = every.split()
    due, units_passed = first, 0
    try:
        while due.first <= after:
            units_passed += int(count)
            if unit in _DAYS_IN:
                start = first.start + timedelta(days=_DAYS_IN[unit] * units_passed)
                due = first._replace(start=start, unit="instant" if first.unit == "instant" else "day")
            else:
                due = first._replace(start=_add_months(first.start, _MONTHS_IN[unit] * units_passed))
    except (OverflowError, ValueError):
        return None
    return due


def _add_months(start: datetime, months: int) -> datetime:
    """The same day of a later month, or that month's last day if it is too short."""
    years, month_from_zero = divmod(start.month - 1 + months, 12)
    first_day = start.replace(year=start.year + years, month=month_from_zero + 1, day=1)
    days_in_month = (When(first_day, "month").following() - first_day).days
    return first_day.replace(day=min(start.day, days_in_month))
