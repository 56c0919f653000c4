"""Answering a question about the owner's life that stands in a prompt. It is read and ranked as `ask` would do it.

Nobody asked the archive, so only what tells of nearly the whole question is given.
"""

from typing import NamedTuple

from pu.facts.state import FactState
from pu.model.claims import ClaimState
from pu.recall import cue_words, hits
from pu.recall import question as questions
from pu.recall.hits import Fact, Hit
from pu.recall.question import Question
from pu.recall.rank import ranker
from pu.recall.rank.ranker import Ranked
from pu.store.index import keys
from pu.text.lexicon.expansion import ALIAS, CHANGE, CUE, MEMBER, NARROWER, OWN, SAME

_MOST_FACTS, _MOST_RANKED = 4, 8
_FACTS_WITH_SOURCES = 3
_LEAST_FACT_SCORE = 0.82  # A field that answers only half of a question falls just short of this.
_LEAST_SHARE = 0.8  # Of the topic, that a capture must tell of.
_NEAR = (OWN, SAME, MEMBER, CHANGE, NARROWER, ALIAS)


class Answered(NamedTuple):
    facts: list[Fact]
    hits: list[Hit]
    refused: set[str]  # The ids of wishes, plans and other people's news, which must not stand in for a statement.


def answer(state: FactState, text: str, own_session: set[int]) -> Answered:
    """`own_session` holds the positions of the captures to leave out."""
    question = questions.read(state, text)
    facts: list[Fact] = []
    claims: list[ClaimState] = []
    if state.view.has(keys.LINKS):
        from pu.recall import link_search

        facts += link_search.facts(state, question)
    if state.view.has(keys.CLAIMS):
        from pu.recall import fact_search

        claims, _ = fact_search.facts(state, question, "fact", _MOST_FACTS, least=_LEAST_FACT_SCORE)
        facts += [hits.fact(state, claim) for claim in claims]
    if not question.topic.has_subject():
        return Answered(facts, [], set())

    allowed = (lambda position: position not in own_session) if own_session else None
    best = ranker.rank(state, question, claims[:_FACTS_WITH_SOURCES], allowed, _MOST_RANKED).best
    telling = [ranked for ranked in best if _may_answer(question, ranked)]
    wants_statement = question.intent == "now" or any(ranked.is_plain for ranked in telling)
    refused = {ranked.capture.id for ranked in best if wants_statement and not ranked.is_plain}
    found = [ranker.as_hit(state, ranked, question) for ranked in telling if ranked.capture.id not in refused]
    return Answered(facts, found, refused)


def _may_answer(question: Question, ranked: Ranked) -> bool:
    text = ranked.match.text
    if ranked.capture.role == "assistant" or (cue_words.is_question(text) and text.rstrip().endswith(("?", "？"))):
        return False
    # A cue tells of an occasion, as a filling does of a visit to the dentist. It seldom tells what holds now.
    asks_for_occasion = question.intent in ("last", "first") and question.reads_turns_as_notes
    relations = (*_NEAR, CUE) if asks_for_occasion else _NEAR
    told = {place for one in ranked.match.occurrences if one.relation in relations for place in one.asked}
    worth = question.topic.worth
    return sum(worth[place] for place in told & worth.keys()) >= _LEAST_SHARE * sum(worth.values())
