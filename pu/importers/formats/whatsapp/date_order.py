"""Which days the dates of a WhatsApp chat mean. The file does not say whether day, month or year comes first."""

from __future__ import annotations

import re
from collections.abc import Iterable
from datetime import date
from itertools import pairwise

from pu.importers.reader_types import DATE_ORDERS
from pu.model.errors import PuError, quoted
from pu.model.messages import Message

_POSSIBLE_YEARS = range(2009, 2100)  # WhatsApp began in 2009.
# Phones set to Thai count years in the Buddhist era, in which 2026 is 2569, or 69 for short.
_BUDDHIST_ERA_OFFSET = 543
_BUDDHIST_CENTURY = 2500
_FIRST_SHORT_BUDDHIST_YEAR = 60


def read_days(name: str, written: Iterable[str], order: str | None) -> dict[str, date | None]:
    """The day that each date of the chat `name` means; None for one that is impossible in every order.

    With no `order`, it must be the only one in which all are dates, or the only one in which time runs forward.
    """
    texts = list(dict.fromkeys(written))
    days_by_order = {each: {text: _day(text, each) for text in texts} for each in DATE_ORDERS}
    readable = [text for text in texts if any(days[text] for days in days_by_order.values())]
    if order is None:
        return days_by_order[_infer_order(name, readable, days_by_order)]
    for text in readable:
        if days_by_order[order][text] is None:
            cause = f"In {name}, the date {quoted(text)} is not in the order {order}."
            raise PuError("bad-date", cause, Message("importers.give-date-order"), path=name, date=text)
    return days_by_order[order]


def _infer_order(name: str, readable: list[str], days_by_order: dict[str, dict[str, date | None]]) -> str:
    complete = {}  # The days in each order that can read all of the readable dates.
    for order, day_of in days_by_order.items():
        days = [day for text in readable if (day := day_of[text])]
        if len(days) == len(readable):
            complete[order] = days
    if not complete:
        cause = f"The dates in {name} are not all in one order."
        raise PuError("bad-date", cause, "Import each chat by itself.", path=name)
    candidates = {order: days for order, days in complete.items() if _runs_forward(days)} or complete
    # Most two-digit dates can also be read year first, but then each day of the chat becomes a year.
    if "ymd" in candidates:
        other_spans = [_span(days) for order, days in candidates.items() if order != "ymd"]
        if other_spans and _span(candidates["ymd"]) >= min(other_spans):
            del candidates["ymd"]
    for index, text in enumerate(readable):
        meanings = dict.fromkeys(days[index] for days in candidates.values())
        if len(meanings) > 1:
            cause = f"In {name}, the date {quoted(text)} could be {' or '.join(map(str, meanings))}."
            if "ymd" in candidates:
                hint = Message("importers.give-date-order-or-year-first")
            else:
                hint = Message("importers.give-date-order")
            raise PuError("ambiguous-date", cause, hint, path=name, date=text)
    return next(iter(candidates))  # They all give the same days.


def _runs_forward(days: list[date]) -> bool:
    return all(earlier <= later for earlier, later in pairwise(days))


def _span(days: list[date]) -> int:
    return (max(days) - min(days)).days if days else 0


def _day(text: str, order: str) -> date | None:
    numbers = re.findall(r"\d+", text)
    if len(numbers[0]) == 4:  # Only a year has four digits.
        order = "ymd"
    year, month, day = (int(numbers[order.index(part)]) for part in "ymd")
    if year < 100:
        year += 2000 if year < _FIRST_SHORT_BUDDHIST_YEAR else _BUDDHIST_CENTURY
    if year > _BUDDHIST_CENTURY:
        year -= _BUDDHIST_ERA_OFFSET
    try:
        return date(year, month, day) if year in _POSSIBLE_YEARS else None
    except ValueError:
        return None
