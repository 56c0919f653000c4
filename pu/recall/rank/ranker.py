"""Ordering captures for a question: candidates, their signals, and a closer reading of the best few."""

from math import exp, sqrt
from typing import NamedTuple

from pu.facts.state import FactState
from pu.model.claims import ClaimState
from pu.model.records import Capture
from pu.recall import hits
from pu.recall.associations import Graph
from pu.recall.hits import Hit
from pu.recall.question import Question
from pu.recall.rank import bm25
from pu.recall.rank.bm25 import Allowed
from pu.recall.rank.date_match import Dating
from pu.recall.rank.pagerank import Node, Walk
from pu.recall.rank.signals import WEIGHTS, Phrases, Scorer, Signals, score
from pu.store.index.view import View
from pu.text.tokenizer import terms

_CANDIDATES = 130
_WITH_TURNS = 25  # The best candidates bring the turns around them along.
_COMPLETE = 20  # The latest notes that hold every main word are candidates, however long they are.
_READ = 24
_SEEDS = 4
_WELL_REACHED = 0.003  # The rank at which the walk's signal is full.


class Ranked(NamedTuple):
    capture: Capture
    signals: Signals


class Ranking(NamedTuple):
    best: list[Ranked]
    signals: dict[int, Signals]  # Of every candidate, by position.
    graph: Graph
    walk: Walk


def permitted(view: View, span: tuple[int, int] | None) -> Allowed | None:
    """A test for the captures that may be given; None if all may."""
    if span is None:
        return (lambda position: not view.is_hidden(position)) if view.hidden_runs() else None
    said, (low, high) = view.columns().at, span
    return lambda position: low <= said[position] < high and not view.is_hidden(position)


def term_weights(question: Question) -> dict[str, float]:
    """What each term is worth when choosing a passage."""
    return {term: match.weight for match in reversed(question.matches) for term in match.terms}


class _CandidatePool:
    """The candidates of one question. Only those that come near the top are read."""

    def __init__(self, state: FactState, question: Question, signals: dict[int, Signals]) -> None:
        self._state, self._phrases = state, Phrases(question)
        self.signals = signals
        self.scores = {position: score(found) for position, found in signals.items()}
        self._captures: dict[int, Capture | None] = {}

    def add(self, position: int, more: Signals) -> None:
        self.signals[position].update(more)
        self.scores[position] = score(self.signals[position])

    def read(self, positions: list[int]) -> list[Capture]:
        """Those that may be given: not a damaged one, nor one whose correction is a candidate too."""
        from pu.recall.rank import claim_signals

        view = self._state.view
        for capture in view.captures(position for position in positions if position not in self._captures):
            corrected = any(position in self.signals for position in view.related("corrects", capture.id))
            self._captures[capture.position] = None if capture.damaged or corrected else capture
            judged = claim_signals.signals(self._state, capture) if view.has_judgements() else {}
            self.add(capture.position, {"phrase": self._phrases.share(hits.words_of(capture)), **judged})
        return [found for position in positions if (found := self._captures.get(position))]

    def best(self, most: int) -> list[Capture]:
        chosen: list[Capture] = []
        order = [position for _, position in sorted(zip(self.scores.values(), self.scores, strict=True), reverse=True)]
        while order and (room := most - len(chosen)):
            chosen += self.read(order[:room])
            del order[:room]
        return sorted(chosen, key=lambda capture: (self.scores[capture.position], capture.position), reverse=True)

    def favour(self, current: set[int], earlier: set[int]) -> None:
        """Raise the sources of a fact, and always above those of the values that it replaced."""
        current, earlier = current & self.scores.keys(), (earlier - current) & self.scores.keys()
        self.read(sorted(current | earlier))
        bar = max((self.scores[position] for position in earlier), default=None)
        for position in (position for position in current if "fact" not in self.signals[position]):
            behind = 0 if bar is None else bar + WEIGHTS["walk"] - self.scores[position]
            self.add(position, {"fact": max(1, behind / WEIGHTS["fact"] + 0.01)})


def _walk(state: FactState, question: Question, field: _CandidatePool, leaders: list[Capture]) -> tuple[Graph, Walk]:
    """Walk from the best hits and the question's entities, and credit the candidates that are reached."""
    weights, scores = term_weights(question), field.scores
    passages = {capture.position: (capture, hits.passage(capture, weights)) for capture in leaders}
    seeds: dict[Node, float] = {("capture", str(p)): exp(scores[p] - scores[leaders[0].position]) for p in passages}
    entities = question.entities[:_SEEDS]
    share = max(sum(seeds.values()), 1) / max(len(entities), 1)
    seeds |= {("entity", entity.id): share for entity in entities}
    graph = Graph(state, passages, set(question.terms))
    walk = graph.walk(seeds)
    ranks = ((int(key), value) for (kind, key), value in walk.rank.items() if kind == "capture")
    reached = {p: sqrt(min(value / _WELL_REACHED, 1)) for p, value in ranks if p in scores and p not in passages}
    # The walk began at the leaders, so that it reached them proves nothing.
    for position, value in (reached | dict.fromkeys(passages, max(reached.values(), default=0))).items():
        field.add(position, {"walk": value})
    return graph, walk


def rank(
    state: FactState, question: Question, facts: list[ClaimState], span: tuple[int, int] | None, count: int
) -> Ranking:
    """The best `count` captures. The sources of `facts` count as matching, whatever their words."""
    from pu.recall.rank import claim_signals

    view = state.view
    allowed = permitted(view, span)
    dating = Dating(view, question.periods) if question.periods else None
    scorer = Scorer(view, question, dating)
    found = bm25.find(question, scorer.shape, dating, allowed if span else None, max(_CANDIDATES, 2 * count))
    found += [position + step for position in found[:_WITH_TURNS] for step in scorer.turns(position, (-1, 1, 2))]
    found += scorer.complete[-_COMPLETE:]
    sources = [claim_signals.sources(state, fact, set(terms(question.plain))) for fact in facts]
    wanted = {position for current, earlier in sources for position in current | earlier}
    found = [p for p in dict.fromkeys([*found, *sorted(wanted)]) if allowed is None or allowed(p)]
    field = _CandidatePool(state, question, scorer.signals(found, wanted))
    for current, earlier in sources:
        field.favour(current, earlier)
    graph, walk = _walk(state, question, field, field.best(max(_READ, count))[:_SEEDS])
    best = [Ranked(capture, field.signals[capture.position]) for capture in field.best(count)]
    return Ranking(best, field.signals, graph, walk)


def as_hit(state: FactState, ranked: Ranked, question: Question, width: int = hits.WIDTH) -> Hit:
    found = hits.hit(state, ranked.capture, term_weights(question), width)
    return found._replace(score=round(score(ranked.signals), 3))
