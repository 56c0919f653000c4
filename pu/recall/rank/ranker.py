"""Ordering captures for a question: BM25 finds candidates, signals score them, and the best few are read closely."""

from math import exp, sqrt
from typing import NamedTuple

from pu.facts.state import FactState
from pu.model.claims import ClaimState
from pu.model.records import Capture
from pu.recall import hits
from pu.recall.associations import Graph, capture_node
from pu.recall.hits import Hit
from pu.recall.question import Question
from pu.recall.rank import bm25
from pu.recall.rank.bm25 import PositionFilter
from pu.recall.rank.date_match import DateMatcher
from pu.recall.rank.pagerank import Walk
from pu.recall.rank.signals import WEIGHTS, PhraseMatcher, Scorer, Signals, score
from pu.store.index.view import View
from pu.text.tokenizer import terms

_LEAST_CANDIDATES = 130
_CANDIDATES_PER_HIT = 2
_CANDIDATES_WITH_TURNS = 25  # So many of the best make candidates of the turns around them too,
_TURN_STEPS = (-1, 1, 2)  # at these offsets.
_COMPLETE_NOTES = 20  # The latest notes that hold every main word are candidates, however long they are.
_LEAST_READ = 24  # Candidates whose text is read, however few hits are wanted.
_MOST_SEEDS = 4  # Of captures, and of entities.
_FULL_WALK_RANK = 0.003  # The rank at which the walk's signal is 1.
_FACT_MARGIN = 0.01  # By which a fact's source is put ahead of an earlier value's, in units of the `fact` signal.


class Ranked(NamedTuple):
    capture: Capture
    signals: Signals


class Ranking(NamedTuple):
    best: list[Ranked]
    signals: dict[int, Signals]  # Of every candidate, by position.
    graph: Graph
    walk: Walk


def rank(
    state: FactState, question: Question, facts: list[ClaimState], span: tuple[int, int] | None, count: int
) -> Ranking:
    """The best `count` captures said within `span`. The sources of `facts` count as matching, whatever their words."""
    view = state.view
    allowed = position_filter(view, span)
    dates = DateMatcher(view, question.periods) if question.periods else None
    scorer = Scorer(view, question, dates)
    sources = _sources(state, question, facts)
    quoted = {position for current, earlier in sources for position in current | earlier}

    # Postings hold no hidden captures, so BM25 needs the filter only for a span.
    wanted = max(_LEAST_CANDIDATES, _CANDIDATES_PER_HIT * count)
    by_words = bm25.find(question, scorer.saturation_table, dates, allowed if span else None, wanted)
    turns = [
        position + step
        for position in by_words[:_CANDIDATES_WITH_TURNS]
        for step in view.columns().steps_within_exchange(position, _TURN_STEPS)
    ]
    found = dict.fromkeys([*by_words, *turns, *scorer.complete_notes[-_COMPLETE_NOTES:], *sorted(quoted)])
    candidates = [position for position in found if allowed is None or allowed(position)]

    pool = _CandidatePool(state, question, scorer.signals(candidates, quoted))
    for current, earlier in sources:
        pool.raise_sources(current, earlier)
    leaders = pool.best(max(_LEAST_READ, count))[:_MOST_SEEDS]
    graph, walk = _walk(state, question, pool, leaders)
    _credit_walk(pool, walk, leaders)
    best = [Ranked(capture, pool.signals[capture.position]) for capture in pool.best(count)]
    return Ranking(best, pool.signals, graph, walk)


def as_hit(state: FactState, ranked: Ranked, question: Question, width: int = hits.WIDTH) -> Hit:
    found = hits.hit(state, ranked.capture, term_weights(question), width)
    return found._replace(score=round(score(ranked.signals), 3))


def position_filter(view: View, span: tuple[int, int] | None) -> PositionFilter | None:
    """A test for the captures that are not hidden and were said within `span`; None if all would pass."""
    if span is None:
        return (lambda position: not view.is_hidden(position)) if view.hidden_runs() else None
    said_at = view.columns().at
    start, end = span
    return lambda position: start <= said_at[position] < end and not view.is_hidden(position)


def term_weights(question: Question) -> dict[str, float]:
    """What each term is worth when choosing a passage: the weight of the first match that has it."""
    return {term: match.weight for match in reversed(question.matches) for term in match.terms}


def _sources(state: FactState, question: Question, facts: list[ClaimState]) -> list[tuple[set[int], set[int]]]:
    """For each fact, the positions of the captures that it quotes and of those that earlier values quote."""
    if not facts:
        return []
    from pu.recall.rank import claim_signals

    question_terms = set(terms(question.plain))
    return [claim_signals.sources(state, fact, question_terms) for fact in facts]


class _CandidatePool:
    """The candidates of one question, by position. Only those that come near the top are read."""

    def __init__(self, state: FactState, question: Question, signals: dict[int, Signals]) -> None:
        self._state = state
        self._phrases = PhraseMatcher(question)
        self.signals = signals
        self.scores = {position: score(found) for position, found in signals.items()}
        self._read_already: dict[int, Capture | None] = {}  # None for one that may not be given.

    def add_signals(self, position: int, more: Signals) -> None:
        self.signals[position].update(more)
        self.scores[position] = score(self.signals[position])

    def _read(self, positions: list[int]) -> list[Capture]:
        """Fetch these candidates, and add the signals that need their text or their claims.

        One that is damaged, or whose correction is a candidate too, is not returned.
        """
        view = self._state.view
        for capture in view.captures(position for position in positions if position not in self._read_already):
            corrected = any(position in self.signals for position in view.related("corrects", capture.id))
            self._read_already[capture.position] = None if capture.damaged or corrected else capture
            more = {"phrase": self._phrases.share(hits.searched_text(capture))}
            if view.has_judgements():
                from pu.recall.rank import claim_signals

                more |= claim_signals.signals(self._state, capture)
            self.add_signals(capture.position, more)
        return [found for position in positions if (found := self._read_already.get(position))]

    def best(self, most: int) -> list[Capture]:
        """Read the `most` candidates that score highest so far, and order them by their scores after reading."""
        by_score = sorted(zip(self.scores.values(), self.scores, strict=True), reverse=True)
        waiting = [position for _, position in by_score]
        chosen: list[Capture] = []
        while waiting and (room := most - len(chosen)):
            chosen += self._read(waiting[:room])
            del waiting[:room]
        return sorted(chosen, key=lambda capture: (self.scores[capture.position], capture.position), reverse=True)

    def raise_sources(self, current: set[int], earlier: set[int]) -> None:
        """Give the `fact` signal to a fact's sources: enough to put them above those of the values that it replaced."""
        earlier = (earlier - current) & self.scores.keys()
        current = current & self.scores.keys()
        self._read(sorted(current | earlier))
        best_earlier = max((self.scores[position] for position in earlier), default=None)
        for position in current:
            if "fact" in self.signals[position]:
                continue
            # The walk comes later, and may add its whole weight to the earlier value's source.
            behind = 0 if best_earlier is None else best_earlier + WEIGHTS["walk"] - self.scores[position]
            self.add_signals(position, {"fact": max(1, behind / WEIGHTS["fact"] + _FACT_MARGIN)})


def _walk(state: FactState, question: Question, pool: _CandidatePool, leaders: list[Capture]) -> tuple[Graph, Walk]:
    """Walk from the leading captures, each by its score, and from the question's entities, which weigh as much."""
    weights = term_weights(question)
    passages = {capture.position: (capture, hits.passage(capture, weights)) for capture in leaders}
    top_score = pool.scores[leaders[0].position] if leaders else 0
    seeds = {capture_node(position): exp(pool.scores[position] - top_score) for position in passages}
    if entities := question.entities[:_MOST_SEEDS]:
        share = max(sum(seeds.values()), 1) / len(entities)
        seeds |= {("entity", entity.id): share for entity in entities}
    graph = Graph(state, passages, set(question.terms))
    return graph, graph.walk(seeds)


def _credit_walk(pool: _CandidatePool, walk: Walk, leaders: list[Capture]) -> None:
    """Give the `walk` signal to the candidates that were reached."""
    starts = {capture.position for capture in leaders}
    ranks = {int(key): value for (kind, key), value in walk.rank.items() if kind == "capture"}
    credit = {
        position: sqrt(min(value / _FULL_WALK_RANK, 1))
        for position, value in ranks.items()
        if position in pool.scores and position not in starts
    }
    # The walk began at the leaders, so their own ranks prove nothing. They get as much as the best of the others.
    credit |= dict.fromkeys(starts, max(credit.values(), default=0))
    for position, value in credit.items():
        pool.add_signals(position, {"walk": value})
