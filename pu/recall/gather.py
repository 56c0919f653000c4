"""A broad question, searched along several lines of inquiry. Facts, counted patterns and hypotheses stay apart."""

from collections.abc import Sequence
from typing import NamedTuple

from pu.facts.entities import mentions
from pu.facts.state import FactState
from pu.model.claims import ClaimState
from pu.model.errors import UsageError
from pu.model.time import When, local, utc
from pu.model.vocabulary import ME
from pu.recall import fact_search, hits, survey
from pu.recall import question as questions
from pu.recall.hits import Fact, Hit
from pu.recall.question import Question
from pu.recall.rank import ranker
from pu.recall.rank.date_match import DateMatcher
from pu.recall.rank.ranker import Ranked
from pu.store.index import postings
from pu.store.index.columns import UNDATED
from pu.store.index.view import View
from pu.text.lexicon.synonyms import LINES

BUDGET = 24_000
_MOST_LINES = 12
_MAIN_ENTITIES = 15  # The people among these are searched for by name, on the line about people.

# How much is given for the question as a whole, and for each line.
_FACTS, _HYPOTHESES = 8, 5
_FACTS_PER_LINE, _HYPOTHESES_PER_LINE = 4, 3
_HITS_PER_LINE, _PATTERNS_PER_LINE = 5, 5
_RANKED_PER_LINE = 4 * _HITS_PER_LINE  # Many will be off the line, or given for another already.
_UNMATCHED_HYPOTHESES = 3  # The latest ones, if none matched.

_LINE_WIDTH, _PASSAGE_WIDTH = 60, 300
_WITHIN_DATES = 0.65  # A capture nearer than this was said in the question's period, or tells of it.


class Found(NamedTuple):
    line: str
    hit: Hit

    def shortened(self, width: int) -> "Found":
        return self._replace(hit=self.hit.shortened(width))


class Pattern(NamedTuple):
    """A count, and nothing more: how many captures hold a word."""

    line: str
    word: str
    captures: int
    first: When | None
    last: When | None


class Gathered(NamedTuple):
    question: str
    lines: list[str]
    facts: list[Fact]
    patterns: list[Pattern]
    hypotheses: list[Fact]
    found: list[Found]
    left_out: dict[str, int]

    def sections(self) -> dict[str, float]:
        """Each list's share of a budget, for `budget.fit`."""
        return {"facts": 2, "found": 3, "patterns": 2, "hypotheses": 1}


def gather(state: FactState, text: str, given_lines: Sequence[str]) -> Gathered:
    """Search a question along the lines given, or else along the built-in ones."""
    text = questions.checked(text)
    if len(given_lines) > _MOST_LINES:
        cause, hint = f"There are {len(given_lines)} lines.", f"Give at most {_MOST_LINES}."
        raise UsageError("usage", cause, hint, count=len(given_lines), limit=_MOST_LINES)
    whole = questions.read(state, text)
    # Each line, with the words that it is searched by. One that was given has none, and is read as a question.
    lines = {questions.checked(line, "line"): () for line in given_lines} or _built_in_lines(state)
    facts, _ = fact_search.facts(state, whole, "fact", _FACTS)
    hypotheses, _ = fact_search.facts(state, whole, "hypothesis", _HYPOTHESES)
    found_by_line: list[list[Found]] = []
    patterns: list[Pattern] = []
    given_already: set[str] = set()
    for line, words in lines.items():
        if words:
            question = of_line = questions.read(state, text, words)
            facts += fact_search.holding_any(state, words, whole.entities, "fact", _FACTS_PER_LINE)
            hypotheses += fact_search.holding_any(state, words, whole.entities, "hypothesis", _HYPOTHESES_PER_LINE)
        else:
            question, of_line = questions.read(state, f"{line} {text}"), questions.read(state, line)
            facts += fact_search.facts(state, of_line, "fact", _FACTS_PER_LINE)[0]
            hypotheses += fact_search.facts(state, of_line, "hypothesis", _HYPOTHESES_PER_LINE)[0]
        line_terms = set(of_line.terms) - set(whole.terms) or set(of_line.terms)
        best = _best_holding(state, question, line_terms, given_already)
        given_already.update(ranked.capture.id for ranked in best)
        label = hits.clipped(line, _LINE_WIDTH)
        found_by_line.append([Found(label, ranker.as_hit(state, ranked, question, _PASSAGE_WIDTH)) for ranked in best])
        patterns += _patterns(state.view, whole, label, words or [line[:_LINE_WIDTH]])
    return Gathered(
        question=text,
        lines=[hits.clipped(line, _LINE_WIDTH) for line in lines],
        facts=_distinct_facts(state, facts),
        patterns=patterns,
        hypotheses=_distinct_facts(state, hypotheses or survey.hypotheses(state, _UNMATCHED_HYPOTHESES)),
        # One from each line in rotation, so that a tight budget thins every line instead of losing the last.
        found=[found[nth] for nth in range(_HITS_PER_LINE) for found in found_by_line if nth < len(found)],
        left_out={},
    )


def _built_in_lines(state: FactState) -> dict[str, tuple[str, ...]]:
    entities, _ = survey.main_entities(state, _MAIN_ENTITIES)
    people = [entity.name for entity, _ in entities if entity.id != ME and entity.type in (None, "person")]
    return LINES | {"people": (*people, *LINES["people"])}


def _best_holding(state: FactState, question: Question, line_terms: set[str], skipped_ids: set[str]) -> list[Ranked]:
    """The best captures for a question among those that hold one of a line's terms."""
    holders: set[int] = set()
    for match in question.matches:
        if not line_terms.isdisjoint(match.terms):
            holders.update(postings.positions(match.postings))
    best = ranker.rank(state, question, [], None, _RANKED_PER_LINE).best
    on_line = [ranked for ranked in best if ranked.capture.position in holders]
    return [ranked for ranked in on_line if ranked.capture.id not in skipped_ids][:_HITS_PER_LINE]


def _patterns(view: View, question: Question, line: str, words: Sequence[str]) -> list[Pattern]:
    """The words that recur most in what people said, within the question's dates and about its entities."""
    columns = view.columns()
    dates = DateMatcher(view, question.periods) if question.periods else None
    names = [name for entity in question.entities for name in mentions.searchable_names(entity)]
    naming = {position for name in names for position in mentions.holding(view, name)}
    found = []
    for word in dict.fromkeys(words):
        holders = [position for position in mentions.holding(view, word) if columns.is_by_person(position)]
        if names:
            holders = [position for position in holders if position in naming]
        if dates:
            holders = [position for position in holders if dates.nearness(position) > _WITHIN_DATES]
        if len(holders) > 1:
            said = [moment for position in holders if (moment := columns.at[position]) != UNDATED]
            first, last = (_day_of(min(said)), _day_of(max(said))) if said else (None, None)
            found.append(Pattern(line, word, len(holders), first, last))
    return sorted(found, key=lambda pattern: -pattern.captures)[:_PATTERNS_PER_LINE]


def _day_of(moment: int) -> When:
    return When(local(utc(moment)), "day")


def _distinct_facts(state: FactState, claims: list[ClaimState]) -> list[Fact]:
    return [hits.fact(state, claim) for claim in {claim.id: claim for claim in claims}.values()]
