"""Answering a question: current facts, then the captures that match best, then associations."""

from typing import NamedTuple

from pu.facts.state import FactState
from pu.model import limits
from pu.recall import hits
from pu.recall import question as questions
from pu.recall.associations import Association
from pu.recall.hits import Fact, Hit, Turn
from pu.recall.rank import ranker
from pu.recall.rank.ranker import Ranked
from pu.recall.rank.signals import WEIGHTS
from pu.store.index.postings import among

BUDGET, DEEP_BUDGET = 16_000, 48_000
_FACTS = 6
_QUOTED = 3  # The sources of this many facts are raised among the hits.
_ASSOCIATIONS = 5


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
        return {"facts": 3, "hits": 2, "associations": 0.2}


def default_budget(count: int, deep: bool, explain: bool) -> int | None:
    """Enough that as many hits as were asked for are not dropped."""
    return max(DEEP_BUDGET if deep else BUDGET, count * (3000 if deep else 1200 + 400 * explain)) if count else None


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
    """`budget` is not met here. It only spares a deep read the work of marking more than could be shown."""
    from pu.recall import fact_search, trace

    view, question = state.view, questions.read(state, questions.checked(text))
    # Facts say what holds now, which is not what a read of one period asks.
    has_facts = not span and view.has("claim")
    facts, answered = fact_search.facts(state, question, ("fact",), _FACTS) if has_facts else ([], False)
    ranked = ranker.rank(state, question, facts[:_QUOTED] * answered, span, count or view.count)
    width = max(budget or limits.TEXT_BYTES, hits.WIDTH) if deep else hits.WIDTH
    found = [_hit(state, one, question, width, deep, explain) for one in ranked.best]
    passed = {("capture", str(one.capture.position)) for one in ranked.best} | {("claim", fact.id) for fact in facts}
    allowed = ranker.permitted(view, span)

    def is_new(position: int) -> bool:  # One that holds the question's words is only a lesser hit.
        return (allowed is None or allowed(position)) and not any(among(held, [position]) for held in question.main)

    associations = ranked.graph.associations(ranked.walk, passed, is_new, _ASSOCIATIONS)
    leads = None if found or facts else Leads(*trace.leads_for(state, question))
    return Answer(text, [hits.fact(state, fact) for fact in facts], found, associations, question.respelt, leads, {})


def _hit(state: FactState, one: Ranked, question: questions.Question, width: int, deep: bool, explain: bool) -> Hit:
    found = ranker.as_hit(state, one, question, width)
    if explain:
        parts = {name: round(WEIGHTS[name] * value, 3) for name, value in one.signals.items()}
        found = found._replace(signals={name: part for name, part in parts.items() if part})
    if deep:
        view, position = state.view, one.capture.position
        session = (one.capture.session, position)
        before = list(view.select("session = ? AND n < ?", session, "n DESC LIMIT 2"))[::-1]
        beside = (c for c in (*before, *view.select("session = ? AND n > ?", session, "n LIMIT 2")) if not c.damaged)
        found = found._replace(
            turns=[Turn(c.id, c.speaker, c.role, hits.words_of(c), c.position < position) for c in beside]
        )
    return found
