"""Fitting a read into a number of characters: passages are shortened first, and only then are items dropped."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

from pu.model.errors import UsageError
from pu.model.records import jsonable

T = TypeVar("T")
Measure = Callable[[Any], int]  # The length of a result as its reader will get it.

_NARROWEST = 80


def json_length(result: object) -> int:
    return len(json.dumps(jsonable(result), ensure_ascii=False, separators=(",", ":"))) + 1


def _largest(low: int, high: int, fits: Callable[[int], bool]) -> int:
    """The largest number from `low` to `high` that fits, or `low`."""
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if fits(middle) else (low, middle - 1)
    return low


def _spread(count: int) -> list[int]:
    """The places in a list, in an order whose every beginning is spread over all of it."""
    digits = count.bit_length()
    return sorted(range(count), key=lambda place: f"{count - 1 - place:0{digits}b}"[::-1])


def fit(result: T, budget: int | None, measure: Measure | None = None) -> T:
    """`result` within `budget`, saying in its `left_out` what that took.

    A result's `sections()` names its lists with their shares; one with a negative share is thinned evenly instead of
    being cut from the end. An item with a `shortened(width)` method can give up words.
    """
    whole: Any = result
    length = measure or json_length
    if budget is None or length(whole) <= budget:
        return result
    sections = {name: (getattr(whole, name), share) for name, share in whole.sections().items()}
    turns = sorted(
        ((turn + 1) / abs(share), number, name, place)
        for number, (name, (items, share)) in enumerate(sections.items())
        for turn, place in enumerate(_spread(len(items)) if share < 0 else range(len(items)))
    )

    def cut(width: int, keep: int) -> Any:
        kept = {turn[2:] for turn in turns[:keep]}
        left_out, lists = dict(whole.left_out), {}
        for name, (items, _) in sections.items():
            chosen = [item for place, item in enumerate(items) if (name, place) in kept]
            lists[name] = [item.shortened(width) if hasattr(item, "shortened") else item for item in chosen]
            shorter = sum(new != old for new, old in zip(lists[name], chosen, strict=True))
            for what, count in ((name, len(items) - len(chosen)), ("shortened", shorter)):
                if count:
                    left_out[what] = left_out.get(what, 0) + count
        if len(getattr(whole, "question", "")) > width:
            lists["question"] = whole.question[: width * bool(keep)] + "…"
        if not keep and getattr(whole, "leads", None):
            lists["leads"], left_out["leads"] = whole.leads._make(([], [])), sum(map(len, whole.leads))
        return whole._replace(left_out=left_out, **lists)

    if length(cut(_NARROWEST, len(turns))) <= budget:
        width = _largest(_NARROWEST, budget, lambda width: length(cut(width, len(turns))) <= budget)
        fitted: T = cut(width, len(turns))
    else:
        fitted = cut(_NARROWEST, _largest(0, len(turns), lambda keep: length(cut(_NARROWEST, keep)) <= budget))
    if length(fitted) > budget:
        hint = f"Give {length(fitted)} or more."
        raise UsageError("bad-number", f"Even an empty answer is longer than a budget of {budget}.", hint)
    return fitted
