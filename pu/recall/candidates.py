"""The first stage of ranking: BM25 over packed postings. Rare terms find captures; common ones only rescore them."""

from bisect import bisect_left
from collections.abc import Callable
from heapq import nlargest

from pu.recall.dating import Dating
from pu.recall.question import Match, Question
from pu.store.postings import FREQUENCIES, LENGTHS
from pu.store.view import View

K1, B = 0.8, 0.6
FLOOR = 0.2  # What holding a term is worth however long the capture is, so that a long note is not lost.
_WALKED = 9000  # Postings that are read one by one before the remaining terms only rescore.
_RESCORED = 300

Allowed = Callable[[int], bool]


def saturation(frequency: float, relative_length: float) -> float:
    return FLOOR + (1 - FLOOR) * frequency * (K1 + 1) / (frequency + K1 * (1 - B + B * relative_length))


def shapes(view: View) -> list[float]:
    """The saturation for each value of a posting's low byte."""
    average = max(view.words / max(view.count, 1), 1)
    return [saturation(frequency, length / average) for frequency in FREQUENCIES for length in LENGTHS]


def _best(scores: dict[int, float], count: int) -> list[int]:
    """Of equal scores, the later capture comes first."""
    if len(scores) > count:
        least = sorted(scores.values())[-count]
        scores = {position: score for position, score in scores.items() if score >= least}
    return [position for _, position in nlargest(count, zip(scores.values(), scores, strict=True))]


def find(view: View, question: Question, dating: Dating | None, allowed: Allowed | None, count: int) -> list[int]:
    """The positions of the `count` likeliest captures, best first."""
    shape = shapes(view)
    scores: dict[int, float] = {}
    common: list[Match] = []
    get, walked = scores.get, 0
    for match in sorted(question.matches, key=lambda match: (len(match.postings) > _WALKED // 30, -match.weight)):
        postings = match.postings
        if walked + len(postings) > _WALKED and (common or len(scores) >= count):
            common.append(match)
            continue
        table = [match.weight * value for value in shape] if len(postings) > 256 else None
        for posting in postings:
            if allowed is None or allowed(posting >> 8):
                part = table[posting & 255] if table else match.weight * shape[posting & 255]
                scores[posting >> 8] = get(posting >> 8, 0) + part
        walked += len(postings)
    top = max(scores.values(), default=1)
    if dating:
        within = dating.within(32 if scores else 1 << 30, _RESCORED // 2)
        scores.update((p, 0) for p in within if p not in scores and (allowed is None or allowed(p)))
        scores = {position: score + 0.6 * top * dating.nearness(position) for position, score in scores.items()}
    scores = {position: scores[position] for position in _best(scores, max(_RESCORED, count))}
    for match in common:
        postings, size = match.postings, len(match.postings)
        for position in scores:
            place = bisect_left(postings, position << 8)
            if place < size and postings[place] >> 8 == position:
                scores[position] += match.weight * shape[postings[place] & 255]
    return _best(scores, count)
