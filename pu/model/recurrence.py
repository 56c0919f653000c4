"""Due dates that repeat."""

from datetime import timedelta

from pu.model.errors import UsageError, quoted
from pu.model.time import When

_DAYS = {"day": 1, "week": 7}
_MONTHS = {"month": 1, "year": 12}
_WORDS = {
    "daily": "day", "weekly": "week", "monthly": "month", "yearly": "year", "annually": "year",
    "fortnight": "2 week", "fortnightly": "2 week", "quarter": "3 month", "quarterly": "3 month",
}  # fmt: skip
_UNITS = {
    "d": "day", "w": "week", "m": "month", "y": "year", "天": "day", "日": "day", "周": "week", "星期": "week",
    "个星期": "week", "月": "month", "个月": "month", "年": "year",
}  # fmt: skip


def interval(typed: str) -> str:
    """An interval as people type it ("weekly", "2 weeks", "每3个月") in the ledger's form, such as "2 week"."""
    text = typed.strip().lower().removeprefix("every").removeprefix("每").strip().replace("两", "2")
    text = _WORDS.get(text, text)
    unit = text.lstrip("0123456789")
    count = int(text[: len(text) - len(unit)][:5] or 1)
    unit = _UNITS.get(unit.strip(), unit.strip().removesuffix("s"))
    if unit not in _DAYS | _MONTHS or not 0 < count < 1000:
        raise UsageError("bad-interval", f"{quoted(typed)} is not an interval.", 'Try "week", "3 months" or "year".')
    return f"{count} {unit}"


def next_due(first: When, every: str, after: int) -> When | None:
    """The first occurrence that starts after `after`, if the calendar has one.

    Each counts from the first, so the 31st comes back after a short month.
    """
    count, unit = every.split()
    due, turn = first, 0
    try:
        while due.first <= after:
            turn += int(count)
            if unit in _DAYS:
                start = first.start + timedelta(days=_DAYS[unit] * turn)
            else:
                years, month = divmod(first.start.month - 1 + _MONTHS[unit] * turn, 12)
                opening = first.start.replace(year=first.start.year + years, month=month + 1, day=1)
                days = (When(opening, "month").following() - opening).days
                start = opening.replace(day=min(first.start.day, days))
            due = first._replace(start=start, unit="day" if first.unit != "instant" and unit in _DAYS else first.unit)
    except (OverflowError, ValueError):
        return None
    return due
