"""The second stage of ranking: named signals for each candidate, and one set of weights for every archive."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import pairwise
from math import log, sqrt

from pu.recall import candidates
from pu.recall.dating import Dating
from pu.recall.question import Question
from pu.store import postings as stored
from pu.store.view import View
from pu.text import prose_dates
from pu.text.stopwords import STOP
from pu.text.tokenizer import is_cjk, terms

# docs/recall.md explains each. tests/bench/fit.py fits the first group; the second is set by judgement, since
# no public set has claims, feedback or years of history.
FITTED = {
    "words": 1.52,
    "focus": 0.94,
    "nearby": 1.29,
    "reply": 1.38,
    "thread": 0.47,
    "session": 0.49,
    "best-in-session": 1.94,
    "opening": 0.66,
    "date": 3.62,
    "time-word": 1.37,
    "speaker": 1.18,
    "first-person": 0.45,
    "assistant": -1.1,
    "asks": -0.3,
    "length": -0.39,
    "phrase": 0.99,
    "walk": 1.08,
}
WEIGHTS = FITTED | {"fact": 3.0, "salience": 0.3, "feedback": 0.8, "superseded": -1.0, "recency": 0.1}

Signals = dict[str, float]

_NEARBY = {-3: 0.4, -2: 0.7, -1: 0.7, 1: 0.6, 2: 0.4, 3: 0.3}
_SAME_TALK = 15 * 60_000_000
_SAME_SITTING = 12 * 3_600_000_000
_SESSION_REACH = 60
_SHORTEST, _LONGEST = -1.2, 1.5
_TELLING = frozenset(
    terms("say tell recommend suggest advise mention explain describe give propose list 说 讲 推荐 建议 告诉 提到")
)
_REQUESTING = frozenset(("can", "could", "would", "will", "do", "请", "能"))
_HALF_LIFE = 2 * 365 * 86_400_000_000


def score(signals: Signals) -> float:
    # Rounding keeps the last bit of a logarithm from deciding an order.
    return round(sum([WEIGHTS[name] * value for name, value in signals.items()]), 5)


def _asks_what_you_said(question: str) -> bool:
    """Whether a question is about the assistant's own earlier words, as opposed to asking it for new ones."""
    words = ["", *terms(question[:2000].lower().replace("did ", ""))]
    return any(
        word in ("you", "your", "你")
        and _REQUESTING.isdisjoint(words[at - 1 : at + 3])
        and not _TELLING.isdisjoint(words[at : at + 9 if word == "你" else at + 4])
        for at, word in enumerate(words)
    )


class Scorer:
    def __init__(self, view: View, question: Question, dating: Dating | None) -> None:
        self._view, self._question, self._dating = view, question, dating
        self._columns = view.columns()
        self._sittings: dict[int, tuple[int, int]] = {}

    def _sitting(self, position: int) -> tuple[int, int]:
        """The first and last of the captures around `position` that belong to one session without a long break."""
        if position not in self._sittings:
            session, at, first, last = self._columns.session, self._columns.at, position, position
            code, known = session[position], self._sittings
            low, high = max(position - _SESSION_REACH, 0), min(position + _SESSION_REACH, self._view.count - 1)
            while code and first > low and session[first - 1] == code and first - 1 not in known:
                if abs(at[first] - at[first - 1]) > _SAME_SITTING:
                    break
                first -= 1
            while code and last < high and session[last + 1] == code and last + 1 not in known:
                if abs(at[last + 1] - at[last]) > _SAME_SITTING:
                    break
                last += 1
            known.update(dict.fromkeys(range(first, last + 1), (first, last)))
        return self._sittings[position]

    def turns(self, position: int, steps: Iterable[int]) -> dict[int, int]:
        """For each of these steps that stays within one exchange, the position that it leads to."""
        (first, last), at = self._sitting(position), self._columns.at
        moment = at[position]
        return {
            s: position + s
            for s in steps
            if first <= position + s <= last and abs(at[position + s] - moment) <= _SAME_TALK
        }

    def _held(self, positions: set[int]) -> tuple[dict[int, float], dict[int, dict[int, float]], set[int]]:
        """For these captures: their BM25, the weight of each idea that they hold, and those that match enough."""
        ordered = sorted(positions)
        starts = [p << 8 for p in ordered if p - 1 not in positions]
        ends = [(p + 1) << 8 for p in ordered if p + 1 not in positions]
        shape = candidates.shapes(self._view)
        parts: dict[int, dict[int, float]] = {position: {} for position in ordered}
        ideas: dict[int, dict[int, float]] = {position: {} for position in ordered}
        enough = set()
        for idea, _, postings, weight, is_enough in self._question.matches:
            if len(postings) < 12 * len(starts):
                found = [posting for posting in postings if posting >> 8 in positions]
            else:
                spans = zip(starts, ends, strict=True)
                found = [p for a, b in spans for p in postings[bisect_left(postings, a) : bisect_left(postings, b)]]
            for posting in found:
                position, part = posting >> 8, weight * shape[posting & 255]
                if part > parts[position].get(idea, 0):
                    parts[position][idea], ideas[position][idea] = part, weight
            if is_enough:
                enough.update([posting >> 8 for posting in found])
        return {position: sum(found.values()) for position, found in parts.items()}, ideas, enough

    def _sessions(self, sittings: set[tuple[int, int]]) -> dict[tuple[int, int], float]:
        """BM25 with each sitting as one text."""
        lengths = {(first, last): sum(self._columns.length[first : last + 1]) + 1 for first, last in sorted(sittings)}
        average = sum(lengths.values()) / len(lengths)
        scores = dict.fromkeys(lengths, 0.0)
        bounds = [
            (sitting, sitting[0] << 8, (sitting[1] + 1) << 8, length / average) for sitting, length in lengths.items()
        ]
        for match in sorted(self._question.matches, key=lambda match: -match.weight)[:16]:
            postings = match.postings
            for sitting, first, end, length in bounds:
                place = bisect_left(postings, first)
                if place < len(postings) and postings[place] < end:
                    scores[sitting] += match.weight * candidates.saturation(
                        bisect_left(postings, end, place) - place, length
                    )
        top = max(scores.values()) or 1
        return {sitting: value / top for sitting, value in scores.items()}

    def signals(self, positions: list[int], wanted: set[int]) -> dict[int, Signals]:
        """The signals that need no text, for the candidates that are `wanted` or have a reason to be hits."""
        view, columns, question, dating = self._view, self._columns, self._question, self._dating
        around = {position: self.turns(position, _NEARBY) for position in positions}
        own, ideas, enough = self._held({*positions, *(other for turns in around.values() for other in turns.values())})
        top = max(own.values(), default=0) or 1
        root = {position: sqrt(value / top) for position, value in own.items()}
        dates = {position: dating.nearness(position) for position in positions} if dating else {}
        nearby = {}
        for position, turns in around.items():
            matched = (
                position in enough or position in wanted or dates.get(position, 0) > 0.55 or len(ideas[position]) > 2
            )
            if not matched and not any(turns.get(step) in enough for step in (-2, -1, 1)):
                continue
            held = dict(ideas[position])
            for step, other in turns.items():
                for idea, weight in ideas[other].items():
                    if _NEARBY[step] * weight > held.get(idea, 0):
                        held[idea] = _NEARBY[step] * weight
            nearby[position] = sum(held.values())
        if not nearby:
            return {}
        most_nearby = max(nearby.values()) or 1
        best: dict[tuple[int, int], float] = {}
        for position in nearby:
            best[self._sittings[position]] = max(best.get(self._sittings[position], 0), own[position] / top)
        sessions, asks_when = self._sessions(set(best)), prose_dates.asks_when(question.text)
        average = max(view.words / view.count, 1)
        voice = -0.5 if _asks_what_you_said(question.text) else 1
        found = {}
        for position, held_nearby in nearby.items():
            turns, sitting, flags = around[position], self._sittings[position], columns.flags[position]
            length, at = columns.length[position], columns.at[position]
            prompted = 1 if -1 in turns and columns.flags[turns[-1]] & stored.ASKS else 0.5
            found[position] = {
                "words": root[position],
                "focus": log(1 + own[position] / top * average / (length + 10)),
                "nearby": held_nearby / most_nearby,
                "reply": root[turns[-1]] * prompted / (1 + length / 60) if -1 in turns else 0,
                "thread": sum([root[turns[step]] for step in (-2, 1) if step in turns]),
                "session": sessions[sitting],
                "best-in-session": best[sitting],
                "opening": 1 / (1 + position - sitting[0]),
                "date": dates.get(position, 0),
                "time-word": bool(asks_when and flags & stored.TIMED),
                "speaker": columns.speaker[position] in question.speakers,
                "first-person": (flags >> stored.FIRST_PERSON) / 3,
                "assistant": voice if flags & stored.ASSISTANT else 0,
                "asks": bool(flags & stored.ASKS),
                "length": max(_SHORTEST, min(log((length + 1) / average), _LONGEST)),
                "recency": 0.5 if at == stored.UNDATED else 0.5 ** (max(view.now - at, 0) / _HALF_LIFE),
            }
        return found


def _content(text: str) -> list[str]:
    return [term for term in terms(text) if term not in STOP and (len(term) > 1 or not is_cjk(term))]


class Phrases:
    """How much of the question stands in a text word beside word, as it does in the question."""

    def __init__(self, question: Question) -> None:
        weights = {m.terms[0]: m.weight for m in reversed(question.matches) if len(m.terms) == 1}
        words = _content(question.text[:2000])
        total = sum(weights.get(word, 0) for word in dict.fromkeys(words)) or 1
        pairs = pairwise(words)
        self._pairs = {
            (a, b): 2 * min(weights[a], weights[b]) / total for a, b in pairs if a in weights and b in weights
        }

    def share(self, text: str) -> float:
        if not self._pairs:
            return 0
        words = _content(text[:4000])
        present = set(pairwise(words))
        return sum([weight for pair, weight in self._pairs.items() if pair in present])
