"""Answering a question: current facts, then the captures that match best, then associations."""

from typing import NamedTuple

from pu.facts.state import FactState
from pu.model import limits
from pu.model.claims import ClaimState
from pu.model.records import Capture
from pu.recall import hits
from pu.recall import question as questions
from pu.recall.associations import Association, capture_node
from pu.recall.hits import Fact, Hit, Turn
from pu.recall.question import Question
from pu.recall.rank import ranker
from pu.recall.rank.ranker import Ranking
from pu.recall.rank.signals import WEIGHTS, Signals
from pu.store.index import keys, postings
from pu.store.index.view import View

# Budgets, in characters.
BUDGET, DEEP_BUDGET = 16_000, 48_000
_PER_HIT, _PER_EXPLAINED_HIT, _PER_DEEP_HIT = 1200, 1600, 3000

_MOST_FACTS = 6
_FACTS_WITH_SOURCES = 3  # The captures that this many facts quote are raised among the hits.
_MOST_ASSOCIATIONS = 5
_TURNS_EACH_SIDE = 2


class Leads(NamedTuple):
    """Where to `trace` from when no words matched."""

    entities: list[str]
    periods: list[str]


class Answer(NamedTuple):
    question: str
    facts: list[Fact]
    hits: list[Hit]
    associations: list[Association]
    respelt: dict[str, str]  # Words of the question that were read as a name.
    leads: Leads | None  # Set if nothing matched.
    left_out: dict[str, int]

    def sections(self) -> dict[str, float]:
        """Each list's share of a budget, for `budget.fit`."""
        return {"facts": 3, "hits": 2, "associations": 0.2}


def default_budget(count: int, deep: bool, explain: bool) -> int | None:
    """A budget that holds `count` hits; None if `count` is 0, which asks for all."""
    if not count:
        return None
    if deep:
        return max(DEEP_BUDGET, count * _PER_DEEP_HIT)
    return max(BUDGET, count * (_PER_EXPLAINED_HIT if explain else _PER_HIT))


def ask(
    state: FactState,
    text: str,
    count: int,
    span: tuple[int, int] | None,
    *,
    deep: bool = False,
    explain: bool = False,
    budget: int | None = None,
) -> Answer:
    """Answer with `count` hits, or all for 0, that were said within `span`.

    The answer is not fitted to `budget` here. That only spares a deep read from marking more than could be shown.
    """
    view = state.view
    question = questions.read(state, questions.checked(text))
    facts: list[ClaimState] = []
    facts_match_words = False
    # Facts say what holds now, which is not what a read of one period asks.
    if not span and view.has(keys.CLAIMS):
        from pu.recall import fact_search

        facts, facts_match_words = fact_search.facts(state, question, "fact", _MOST_FACTS)
    facts_to_source = facts[:_FACTS_WITH_SOURCES] if facts_match_words else []
    ranking = ranker.rank(state, question, facts_to_source, span, count or view.count)

    width = max(budget or limits.TEXT_BYTES, hits.WIDTH) if deep else hits.WIDTH
    found = []
    for ranked in ranking.best:
        hit = ranker.as_hit(state, ranked, question, width)
        if explain:
            hit = hit._replace(signals=_parts_of_score(ranked.signals))
        if deep:
            hit = hit._replace(turns=_turns_around(view, ranked.capture))
        found.append(hit)

    associations = _associations(view, question, ranking, facts, span)
    leads = None if found or facts else _leads(state, question)
    return Answer(
        question=text,
        facts=[hits.fact(state, claim) for claim in facts],
        hits=found,
        associations=associations,
        respelt=question.respelt,
        leads=leads,
        left_out={},
    )


def _parts_of_score(signals: Signals) -> dict[str, float]:
    parts = {name: round(WEIGHTS[name] * value, 3) for name, value in signals.items()}
    return {name: part for name, part in parts.items() if part}


def _turns_around(view: View, capture: Capture) -> list[Turn]:
    before, after = view.session_neighbours(capture, _TURNS_EACH_SIDE)
    return [
        Turn(turn.id, turn.speaker, turn.role, hits.searched_text(turn), before=turn.position < capture.position)
        for turn in before + after
        if not turn.damaged
    ]


def _associations(
    view: View, question: Question, ranking: Ranking, facts: list[ClaimState], span: tuple[int, int] | None
) -> list[Association]:
    shown = {capture_node(ranked.capture.position) for ranked in ranking.best}
    shown.update(("claim", claim.id) for claim in facts)
    allowed = ranker.position_filter(view, span)

    def may_be_association(position: int) -> bool:
        if allowed is not None and not allowed(position):
            return False
        # A capture that holds one of the question's words is not an association, only a lesser hit.
        return not any(postings.holds(holders, position) for holders in question.main_postings)

    return ranking.graph.associations(ranking.walk, shown, may_be_association, _MOST_ASSOCIATIONS)


def _leads(state: FactState, question: Question) -> Leads:
    from pu.recall import leads

    return Leads(entities=leads.nearest_names(state, question), periods=leads.nearest_months(state.view, question))
