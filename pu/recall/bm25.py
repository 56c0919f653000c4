"""BM25 over packed postings: rare terms find candidates, and common ones only add to their scores."""

from array import array
from bisect import bisect_left
from collections.abc import Callable
from heapq import nlargest
from math import log

from pu.store.postings import FREQUENCIES, LENGTHS
from pu.store.view import View

K1, B = 1.2, 0.75
_WALKED = 12_000  # Postings read one by one before the remaining terms only rescore.


def rarity(holders: int, captures: int) -> float:
    """Inverse document frequency. A term in most captures counts for little, but never for nothing."""
    odds = (captures - holders + 0.5) / (holders + 0.5)
    return max(log(odds), 0.1 * log(1 + odds))


def search(
    view: View, lists: "list[array[int]]", count: int, allowed: Callable[[int], bool] | None
) -> list[tuple[int, float]]:
    """The best `count` positions with their scores. Of equal scores, the later capture comes first."""
    average = max(view.words / max(view.count, 1), 1)
    shape = [f * (K1 + 1) / (f + K1 * (1 - B + B * length / average)) for f in FREQUENCIES for length in LENGTHS]
    scores: dict[int, float] = {}
    walked = 0
    for postings in sorted(lists, key=len):
        weight = rarity(len(postings), view.count)
        if walked + len(postings) <= _WALKED or len(scores) < count:
            walked += len(postings)
            for posting in postings:
                position = posting >> 8
                if allowed is None or allowed(position):
                    scores[position] = scores.get(position, 0) + weight * shape[posting & 255]
            continue
        scores = dict(nlargest(max(count, 1000), scores.items(), key=lambda item: item[::-1]))
        for position in scores:
            place = bisect_left(postings, position << 8)
            if place < len(postings) and postings[place] >> 8 == position:
                scores[position] += weight * shape[postings[place] & 255]
    return nlargest(count, ((position, round(score, 6)) for position, score in scores.items()), key=lambda i: i[::-1])
