"""The second stage of ranking: named signals for each candidate, and one set of weights for every archive."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import log, sqrt
from operator import mul

from pu.recall.question import Question
from pu.recall.rank import bm25
from pu.recall.rank.date_match import Dating
from pu.store.index import postings as stored
from pu.store.index.view import View
from pu.text.dates.prose import prose_dates
from pu.text.lexicon.stopwords import STOP
from pu.text.tokenizer import is_cjk, terms

# docs/recall.md explains each. tests/bench/fit.py fits the first group; the second is set by judgement, since
# no public set has claims, feedback or years of history.
FITTED = {
    "words": 1.51,
    "focus": 0.98,
    "nearby": 1.26,
    "reply": 1.4,
    "thread": 0.46,
    "session": 0.6,
    "best-in-session": 1.99,
    "opening": 0.63,
    "date": 3.7,
    "time-word": 1.39,
    "speaker": 1.18,
    "first-person": 0.45,
    "assistant": -1.1,
    "asks": -0.3,
    "length": -0.37,
    "phrase": 0.98,
    "walk": 1.04,
}
WEIGHTS = FITTED | {"complete": 0.5, "fact": 3.0, "salience": 0.3, "feedback": 0.8, "superseded": -1.0, "recency": 0.1}

Signals = dict[str, float]
Sitting = tuple[int, int]  # Its first position, and the one after its last.

_NEARBY = {-3: 0.4, -2: 0.7, -1: 0.7, 1: 0.6, 2: 0.4, 3: 0.3}
_SAME_TALK = 15 * 60_000_000
_REACH = max(_NEARBY)
_OPENS = bytes(bool(flags & stored.OPENS) for flags in range(256))
_LONGEST_SITTING = 120  # A longer one is scored in parts.
_OF_THE_DATE = 0.55  # So near to the question's date, a capture is a hit even if it holds none of its words.
_NOTE = 30  # Terms.
_SHORTEST, _LONGEST = -1.2, 1.5
_TELLING = "say tell recommend suggest advise mention explain describe give propose list 说 讲 推荐 建议 告诉 提到"
_REQUESTING = frozenset(("can", "could", "would", "will", "do", "请", "能"))
_HALF_LIFE = 2 * 365 * 86_400_000_000


def score(signals: Signals) -> float:
    total: float = sum(map(mul, map(WEIGHTS.__getitem__, signals), signals.values()))
    return round(total, 5)  # Or the last bit of a logarithm could decide an order.


def _asks_what_you_said(question: str) -> bool:
    """Whether a question is about the assistant's own earlier words, as opposed to asking it for new ones."""
    words = ["", *terms(question[:2000].lower().replace("did ", ""))]
    return any(
        word in ("you", "your", "你")
        and _REQUESTING.isdisjoint(words[at - 1 : at + 3])
        and not set(terms(_TELLING)).isdisjoint(words[at : at + 9 if word == "你" else at + 4])
        for at, word in enumerate(words)
    )


class Scorer:
    def __init__(self, view: View, question: Question, dating: Dating | None) -> None:
        self._view, self._question, self._dating = view, question, dating
        self._columns = view.columns()
        self._opens = self._columns.flags.tobytes()[: view.count].translate(_OPENS) + b"\1"
        self.shape = bm25.shapes(view)
        whole = stored.positions(stored.holding_all(question.main)) if len(question.main) > 1 else ()
        # The notes, as opposed to turns of a conversation, that hold every main word.
        self.complete = [position for position in whole if self._opens[position] and self._opens[position + 1]]

    def _sitting(self, position: int) -> Sitting:
        return max(self._opens.rfind(1, 0, position + 1), 0), self._opens.find(1, position + 1)

    def turns(self, position: int, steps: Sequence[int]) -> list[int]:
        """Those of these steps from `position` that stay within one exchange."""
        if not steps:
            return []
        (first, end), at = self._sitting(position), self._columns.at
        said = at[position]
        return [s for s in steps if first <= position + s < end and abs(at[position + s] - said) <= _SAME_TALK]

    def _held(self, around: list[int]) -> tuple[dict[int, float], dict[int, dict[int, float]], set[int]]:
        """For these captures and their neighbours: BM25, the weight of each idea held, and those that match enough."""
        spans: list[list[int]] = []
        for position in sorted(around):
            first, end = (position - _REACH) << 8, (position + _REACH + 1) << 8
            if spans and first <= spans[-1][1]:
                spans[-1][1] = end
            else:
                spans.append([first, end])
        near = {position + step for step in range(-_REACH, _REACH + 1) for position in around}
        parts: defaultdict[int, dict[int, float]] = defaultdict(dict)
        ideas: defaultdict[int, dict[int, float]] = defaultdict(dict)
        enough, shape = set(), self.shape
        for idea, _, postings, weight, is_enough in self._question.matches:
            if len(postings) < 12 * len(spans):
                found = [posting for posting in postings if posting >> 8 in near]
            else:
                found, size, place = [], len(postings), 0
                for first, end in spans:
                    place = bisect_left(postings, first, place)
                    while place < size and postings[place] < end:
                        found.append(postings[place])
                        place += 1
            for posting in found:
                position, part = posting >> 8, weight * shape[posting & 255]
                if part > parts[position].get(idea, 0):
                    parts[position][idea], ideas[position][idea] = part, weight
            if is_enough:
                enough.update([posting >> 8 for posting in found])
        return {position: sum(found.values()) for position, found in parts.items()}, dict(ideas), enough

    def _sessions(self, sittings: Iterable[Sitting]) -> dict[Sitting, float]:
        """BM25 with each sitting as one text."""
        lengths = {(first, end): sum(self._columns.length.between(first, end)) + 1 for first, end in sittings}
        average = sum(lengths.values()) / len(lengths)
        scores = dict.fromkeys(lengths, 0.0)
        bounds = [(sitting, sitting[0] << 8, sitting[1] << 8, length / average) for sitting, length in lengths.items()]
        for _, _, postings, weight, _ in sorted(self._question.matches, key=lambda match: -match.weight)[:16]:
            size = len(postings)
            for sitting, first, end, length in bounds:
                place = bisect_left(postings, first)
                if place < size and postings[place] < end:
                    scores[sitting] += weight * bm25.saturation(bisect_left(postings, end, place) - place, length)
        top = max(scores.values()) or 1
        return {sitting: value / top for sitting, value in scores.items()}

    def signals(self, positions: list[int], wanted: set[int]) -> dict[int, Signals]:
        """The signals that need no text, for the candidates that are `wanted` or have a reason to be hits."""
        view, columns, question, dating = self._view, self._columns, self._question, self._dating
        own, ideas, enough = self._held(positions)
        # A note has no conversation to speak for it, so its length is forgiven if it holds every main word.
        complete = own.keys() & self.complete
        own |= {position: max(own[position], sum(ideas[position].values())) for position in complete}
        top = max(own.values(), default=0) or 1
        root = {position: sqrt(value / top) for position, value in own.items()}
        kept = []
        best: dict[Sitting, float] = {}
        for position in positions:
            turns = self.turns(position, [step for step in _NEARBY if position + step in own])
            held, date = ideas.get(position, {}), dating.nearness(position) if dating else 0
            matched = position in enough or position in wanted or date > _OF_THE_DATE or len(held) > 2
            if not matched and not any(step in turns and position + step in enough for step in (-2, -1, 1)):
                continue
            nearby = dict(held)
            for step in turns:
                for idea, weight in ideas[position + step].items():
                    if _NEARBY[step] * weight > nearby.get(idea, 0):
                        nearby[idea] = _NEARBY[step] * weight
            opening, end = self._sitting(position)
            first = position - (position - opening) % _LONGEST_SITTING
            sitting = first, min(first + _LONGEST_SITTING, end)
            best[sitting] = max(best.get(sitting, 0), own.get(position, 0) / top)
            kept.append((position, turns, date, sum(nearby.values()), opening, sitting))
        if not kept:
            return {}
        most_nearby = max(row[3] for row in kept) or 1
        sessions, asks_when, average = self._sessions(best), prose_dates.asks_when(question.text), view.size()[1]
        voice = -0.5 if _asks_what_you_said(question.text) else 1
        found = {}
        for position, turns, date, weight_nearby, opening, sitting in kept:
            length, at, flags = columns.length[position], columns.at[position], columns.flags[position]
            length = min(length, _NOTE) if position in complete else length
            prompted = 1 if columns.flags[position - 1] & stored.ASKS else 0.5
            found[position] = {
                "words": root.get(position, 0),
                "complete": position in complete,
                "focus": log(1 + own.get(position, 0) / top * average / (length + 10)),
                "nearby": weight_nearby / most_nearby,
                "reply": root[position - 1] * prompted / (1 + length / 60) if -1 in turns else 0,
                "thread": (root[position - 2] if -2 in turns else 0) + (root[position + 1] if 1 in turns else 0),
                "session": sessions[sitting],
                "best-in-session": best[sitting],
                "opening": 1 / (1 + position - opening),
                "date": date,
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
