"""Fitting a result into a number of characters: passages are shortened first, and only then are items dropped.

A result is a NamedTuple with a `left_out` field and a `sections()` method. That names the fields that are lists, each
with its share: a list with twice the share keeps twice as many items. One with a negative share is thinned evenly,
where the others are cut from the end. An item that has a `shortened(width)` method can give up words.
"""

import json
from collections import Counter
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from pu.model.errors import UsageError
from pu.model.records import jsonable

Result = TypeVar("Result")
Measure = Callable[[Any], int]  # The length of a result as its reader will get it.

_NARROWEST = 80  # Passages are shortened no further than this.


def json_length(result: object) -> int:
    """The length of a result as one line of JSON, with its line end."""
    return len(json.dumps(jsonable(result), ensure_ascii=False, separators=(",", ":"))) + 1


def fit(result: Result, budget: int | None, measure: Measure | None = None) -> Result:
    """`result` within `budget`, with counts in its `left_out` of what was dropped or shortened."""
    length = measure or json_length
    if budget is None or length(result) <= budget:
        return result
    trimmer = _Trimmer(result)
    every_item = len(trimmer.priority)

    def fits(width: int, items: int) -> bool:
        return length(trimmer.trimmed(width, items)) <= budget

    if fits(_NARROWEST, every_item):
        fitted = trimmer.trimmed(_largest(_NARROWEST, budget, lambda width: fits(width, every_item)), every_item)
    else:
        fitted = trimmer.trimmed(_NARROWEST, _largest(0, every_item, lambda items: fits(_NARROWEST, items)))
    needed = length(fitted)
    if needed > budget:
        cause = f"Even an empty answer is longer than a budget of {budget}."
        raise UsageError("bad-number", cause, f"Give {needed} or more.", budget=budget, needed=needed)
    return fitted


def _largest(low: int, high: int, fits: Callable[[int], bool]) -> int:
    """The largest number from `low` to `high` that fits, or else `low`."""
    while low < high:
        middle = (low + high + 1) // 2
        if fits(middle):
            low = middle
        else:
            high = middle - 1
    return low


def _evenly_spread(count: int) -> list[int]:
    """The indexes of a list, ordered so that any first few are spread over all of it, starting with the last."""
    digits = count.bit_length()
    # Counting with the binary digits reversed halves the gaps again and again: 0, 4, 2, 6, 1, 5, 3, 7.
    return sorted(range(count), key=lambda index: f"{count - 1 - index:0{digits}b}"[::-1])


class _Trimmer(Generic[Result]):
    """Makes smaller copies of one result."""

    def __init__(self, result: Result) -> None:
        untyped: Any = result  # Its fields are reached by the names that `sections` gives.
        self._result = untyped
        self._shares: dict[str, float] = untyped.sections()
        ranked = []
        for section_number, (section, share) in enumerate(self._shares.items()):
            count = len(getattr(result, section))
            indexes = _evenly_spread(count) if share < 0 else range(count)
            ranked += [(nth / abs(share), section_number, section, index) for nth, index in enumerate(indexes, 1)]
        # Every item, as its section and its index there. The last is the first to be dropped.
        self.priority = [(section, index) for _, _, section, index in sorted(ranked)]

    def trimmed(self, width: int, items: int) -> Result:
        """A copy with only so many items, each shortened to `width`."""
        result = self._result
        wanted = set(self.priority[:items])
        left_out = Counter(result.left_out)
        changed: dict[str, object] = {}
        for section in self._shares:
            whole = getattr(result, section)
            kept = [item for index, item in enumerate(whole) if (section, index) in wanted]
            shortened = [item.shortened(width) if hasattr(item, "shortened") else item for item in kept]
            changed[section] = shortened
            if dropped := len(whole) - len(kept):
                left_out[section] += dropped
            if shorter := [new for new, old in zip(shortened, kept, strict=True) if new != old]:
                left_out["shortened"] += len(shorter)
        # Some results also repeat the question or give leads, which are in no section.
        question, leads = getattr(result, "question", ""), getattr(result, "leads", None)
        if len(question) > width:
            changed["question"] = question[:width] + "…" if items else "…"
        if leads and not items:
            changed["leads"] = leads._replace(entities=[], periods=[])
            left_out["leads"] = len(leads.entities) + len(leads.periods)
        copy: Result = result._replace(left_out=dict(left_out), **changed)
        return copy
