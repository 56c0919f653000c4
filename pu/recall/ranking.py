"""Ordering captures for a question: candidates, their signals, and a closer reading of the best few."""

from math import exp
from typing import NamedTuple

from pu.facts import weights
from pu.facts.memory import Memory
from pu.model.claims import Standing
from pu.model.records import Capture
from pu.recall import candidates, hits
from pu.recall.candidates import Allowed
from pu.recall.dating import Dating
from pu.recall.graph import Graph
from pu.recall.hits import Hit
from pu.recall.pagerank import RESTART, Node, Walk
from pu.recall.question import Question
from pu.recall.signals import Phrases, Scorer, Signals, score
from pu.store.view import View

_CANDIDATES = 130
_WITH_TURNS = 25  # The best candidates bring the turns around them along.
_READ = 24
_SEEDS = 4


class Ranked(NamedTuple):
    capture: Capture
    signals: Signals
    replaced: bool
    current: str | None


class Ranking(NamedTuple):
    best: list[Ranked]
    signals: dict[int, Signals]  # Of every candidate, by position.
    graph: Graph
    walk: Walk
    scorer: Scorer


def permitted(view: View, span: tuple[int, int] | None) -> Allowed | None:
    """A test for the captures that may be given; None if all may."""
    if span is None:
        hidden = view.hidden
        return (lambda position: not hidden[position]) if 1 in hidden else None
    said, (low, high) = view.columns().at, span
    return lambda position: low <= said[position] < high and not view.is_hidden(position)


def term_weights(question: Question) -> dict[str, float]:
    """What each term is worth when choosing a passage."""
    return {term: match.weight for match in reversed(question.matches) for term in match.terms}


def _in_order(signals: dict[int, Signals]) -> list[int]:
    return sorted(signals, key=lambda position: (score(signals[position]), position), reverse=True)


def _replacement(memory: Memory, claims: list[Standing]) -> tuple[bool, str | None]:
    """Whether a claim that rests on a capture has given way to another, and what holds in its place."""
    for claim in claims:
        successor = memory.winner(claim) if claim.kind == "PATCH" else memory.claim(claim.corrected_by or "")
        outranked = claim.in_force and claim.kind == "PATCH" and claim.start <= memory.on
        if claim.corrected_by or (outranked and (successor is None or successor.value != claim.value)):
            return True, successor.value if successor and memory.shows(successor) else None
    return False, None


def _read(memory: Memory, capture: Capture, signals: Signals, phrases: Phrases) -> Ranked:
    signals["phrase"] = phrases.share(hits.words_of(capture))
    if not memory.view.has_judgements():
        return Ranked(capture, signals, False, None)
    claims = weights.resting_on(memory, capture.id)
    replaced, current = _replacement(memory, claims)
    signals["salience"] = weights.capture_salience(memory, capture, claims) - weights.NEUTRAL
    signals["feedback"] = weights.favour(weights.feedback_on(memory, capture.id))
    signals["superseded"] = replaced
    return Ranked(capture, signals, replaced, current)


def _sources(memory: Memory, facts: list[Standing]) -> tuple[set[int], set[int]]:
    """The positions of the captures that these facts quote, and of those that the values before them did."""

    def positions(claims: list[Standing]) -> set[int]:
        found = (memory.view.position(quote["capture"]) for claim in claims for quote in claim.quotes[-3:])
        return {position for position in found if position is not None}

    earlier = [c for fact in facts for c in memory.rivals(fact)[-4:] if c.in_force and c.start <= memory.on]
    return positions(facts), positions(earlier)


def rank(
    memory: Memory, question: Question, facts: list[Standing], span: tuple[int, int] | None, count: int
) -> Ranking:
    view = memory.view
    allowed = permitted(view, span)
    dating = Dating(view, question.periods) if question.periods else None
    scorer = Scorer(view, question, dating)
    found = candidates.find(view, question, dating, allowed, max(_CANDIDATES, 2 * count))
    found += [other for position in found[:_WITH_TURNS] for other in scorer.turns(position, (-1, 1, 2)).values()]
    current, earlier = _sources(memory, facts)
    found = [p for p in dict.fromkeys([*found, *sorted(current | earlier)]) if allowed is None or allowed(p)]
    signals = scorer.signals(found, current | earlier)
    for position in current.intersection(signals):
        signals[position]["fact"] = 1
    phrases = Phrases(question)
    read: dict[int, Ranked] = {}

    def best(most: int) -> list[Ranked]:
        """The first `most`, each read. A damaged one is passed over, and so is one whose correction is here too."""
        chosen: list[Ranked] = []
        order = _in_order(signals)
        while order and len(chosen) < most:
            some, order = order[: most - len(chosen)], order[most - len(chosen) :]
            for capture in view.captures(position for position in some if position not in read):
                read[capture.position] = _read(memory, capture, signals[capture.position], phrases)
            for ranked in (read[position] for position in some if not read[position].capture.damaged):
                corrections = [p for p in view.related("corrects", ranked.capture.id) if not view.is_hidden(p)]
                if not corrections:
                    chosen.append(ranked)
                elif not any(position in signals for position in corrections):
                    newer = hits.clipped(hits.words_of(view.captures(corrections[-1:])[0]), hits.WIDTH // 2)
                    chosen.append(ranked._replace(replaced=True, current=newer))
        return sorted(chosen, key=lambda ranked: (score(ranked.signals), ranked.capture.position), reverse=True)

    leaders = best(max(_READ, count))[:_SEEDS]
    passages = {r.capture.position: (r.capture, hits.hit(r.capture, term_weights(question)).text) for r in leaders}
    seeds: dict[Node, float] = {
        ("capture", str(r.capture.position)): exp(score(r.signals) - score(leaders[0].signals)) for r in leaders
    }
    entities = question.entities[:_SEEDS]
    share = max(sum(seeds.values()), 1) / max(len(entities), 1)
    seeds |= {("entity", entity.id): share for entity in entities}
    graph = Graph(memory, passages, set(question.terms))
    walk = graph.walk(seeds)
    reached = {p: walk.rank.get(("capture", str(p)), 0) for p in signals if p not in passages}
    for position, value in reached.items():
        signals[position]["walk"] = min(value / (RESTART * 0.02), 1) ** 0.5
    for position in passages:  # The walk began at these, so that it reached them proves nothing.
        signals[position]["walk"] = max((signals[other]["walk"] for other in reached), default=0)
    return Ranking(best(count), signals, graph, walk, scorer)


def as_hit(ranked: Ranked, question: Question, width: int = hits.WIDTH) -> Hit:
    found = hits.hit(ranked.capture, term_weights(question), width)
    return found._replace(score=round(score(ranked.signals), 3), superseded=ranked.replaced, current=ranked.current)
