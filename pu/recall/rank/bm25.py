"""The first stage of ranking: BM25 over packed postings. Rare terms find captures; common ones only rescore them."""

from collections.abc import Callable

from pu.recall.question import Match, Question
from pu.recall.rank.date_match import Dating
from pu.store.index.postings import FREQUENCIES, LENGTHS, Postings, among, low_bytes, positions
from pu.store.index.view import View

K1, B = 0.8, 0.6
FLOOR = 0.2  # What holding a term is worth however long the capture is, so that a long note is not lost.
_WALKED = 5000  # Postings that may find captures before the remaining terms only rescore.
_SCANNED = 40_000  # Postings of those terms that are checked against all that was found, before only the best are kept.
_KEPT = 300
_DATE = 0.6  # What being of the question's date is worth, beside the best score.

Allowed = Callable[[int], bool]


def saturation(frequency: float, relative_length: float) -> float:
    return FLOOR + (1 - FLOOR) * frequency * (K1 + 1) / (frequency + K1 * (1 - B + B * relative_length))


def shapes(view: View) -> list[float]:
    """The saturation for each value of a posting's low byte."""
    average = view.size()[1]
    return [saturation(frequency, length / average) for frequency in FREQUENCIES for length in LENGTHS]


def _best(scores: dict[int, float], count: int) -> list[int]:
    """Of equal scores, the later capture comes first."""
    least = sorted(scores.values())[-count] if len(scores) > count else 0
    best = sorted([(score, position) for position, score in scores.items() if score >= least], reverse=True)
    return [position for _, position in best[:count]]


def _add_term(scores: dict[int, float], postings: Postings, worth: list[float]) -> None:
    """Score a long list, in which no capture is twice, with no loop over it in Python."""
    shared = [(p >> 8, scores[p >> 8] + worth[p & 255]) for p in among(postings, scores)]
    scores.update(zip(positions(postings), map(worth.__getitem__, low_bytes(postings)), strict=True))
    scores.update(shared)


def find(
    question: Question, shape: list[float], dating: Dating | None, allowed: Allowed | None, count: int
) -> list[int]:
    """The positions of the `count` likeliest captures, best first."""
    scores: dict[int, float] = {}
    common: list[Match] = []
    get, walked = scores.get, 0
    for match in sorted(question.matches, key=lambda match: (len(match.postings) > _KEPT, -match.weight)):
        postings, weight = match.postings, match.weight
        if walked + len(postings) > _WALKED and len(scores) >= count:
            common.append(match)
            continue
        walked += len(postings)
        if allowed is None and len(postings) > max(len(scores), _KEPT) and len(match.terms) == 1:
            _add_term(scores, postings, [weight * value for value in shape])
            continue
        for posting in postings if allowed is None else [p for p in postings if allowed(p >> 8)]:
            position = posting >> 8
            scores[position] = get(position, 0) + weight * shape[posting & 255]
    if dating:
        bonus = _DATE * max(scores.values(), default=1)
        within = dating.within(32 if scores else 1 << 30, _KEPT // 2)
        scores.update((p, 0) for p in within if p not in scores and (allowed is None or allowed(p)))
        scores = {position: score + bonus * dating.nearness(position) for position, score in scores.items()}
    scanned = 0
    for match in common:
        scanned += min(len(match.postings), 10 * len(scores))
        if scanned > max(_SCANNED, 4 * walked) and len(scores) > max(_KEPT, count):
            scores = {position: scores[position] for position in _best(scores, max(_KEPT, count))}
        for posting in among(match.postings, scores):
            scores[posting >> 8] += match.weight * shape[posting & 255]
    return _best(scores, count)
