"""A broad question, searched along several lines. Facts, counted patterns and guesses stay apart."""

from collections.abc import Sequence
from typing import NamedTuple

from pu.facts.entities import mentions
from pu.facts.state import FactState
from pu.model.errors import UsageError
from pu.model.time import When, local, utc
from pu.model.vocabulary import ME
from pu.recall import fact_search, hits, survey
from pu.recall import question as questions
from pu.recall.hits import Fact, Hit
from pu.recall.question import Question
from pu.recall.rank import ranker
from pu.recall.rank.date_match import Dating
from pu.store.index.postings import ASSISTANT, DERIVED, UNDATED
from pu.text.lexicon.synonyms import LINES

BUDGET = 24_000
_PER_LINE = 5
_MOST_LINES = 12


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
        return {"facts": 2, "found": 3, "patterns": 2, "hypotheses": 1}


def _patterns(state: FactState, question: Question, line: str, words: Sequence[str]) -> list[Pattern]:
    """Counted among people's own words, within the question's dates and about its entities if it names any."""
    view, columns = state.view, state.view.columns()
    dating = Dating(view, question.periods) if question.periods else None
    about = {
        p
        for entity in question.entities
        for name in mentions.spoken_names(entity)
        for p in mentions.holding(view, name)
    }
    named, found = any(map(mentions.spoken_names, question.entities)), []
    for word in dict.fromkeys(words):
        held = [p for p in mentions.holding(view, word) if not columns.flags[p] & (ASSISTANT | DERIVED)]
        held = [p for p in held if (not named or p in about) and (not dating or dating.nearness(p) > 0.65)]
        said = [columns.at[position] for position in held if columns.at[position] != UNDATED]
        first, last = (When(local(utc(pick(said))), "day") if said else None for pick in (min, max))
        if len(held) > 1:
            found.append(Pattern(line, word, len(held), first, last))
    return sorted(found, key=lambda pattern: -pattern.captures)[:_PER_LINE]


def gather(state: FactState, text: str, given: Sequence[str]) -> Gathered:
    text = questions.checked(text)
    if len(given) > _MOST_LINES:
        raise UsageError("usage", f"There are {len(given)} lines.", f"Give at most {_MOST_LINES}.")
    whole = questions.read(state, text)
    people = [
        entity.name
        for entity, _ in survey.main_entities(state, 15)[0]
        if entity.id != ME and entity.type in (None, "person")
    ]
    lines = {questions.checked(line, "line"): () for line in given} or LINES | {"people": (*people, *LINES["people"])}
    facts = fact_search.facts(state, whole, ("fact",), 8)[0]
    guesses = fact_search.facts(state, whole, ("hypothesis",), 5)[0]
    found: list[list[Found]] = []
    patterns: list[Pattern] = []
    seen: set[str] = set()
    for line, words in lines.items():
        question = questions.read(state, text, tuple(words)) if words else questions.read(state, f"{line} {text}")
        own = question if words else questions.read(state, line)
        if words:
            facts += fact_search.holding(state, words, whole.entities, "fact", 4)
            guesses += fact_search.holding(state, words, whole.entities, "hypothesis", 3)
        else:
            facts += fact_search.facts(state, own, ("fact",), 4)[0]
            guesses += fact_search.facts(state, own, ("hypothesis",), 3)[0]
        # A capture belongs to a line only if it holds one of the line's words.
        marks = set(own.terms) - set(whole.terms) or set(own.terms)
        holders = {p >> 8 for match in question.matches if marks.intersection(match.terms) for p in match.postings}
        best = ranker.rank(state, question, [], None, 4 * _PER_LINE).best
        best = [one for one in best if one.capture.position in holders and one.capture.id not in seen][:_PER_LINE]
        seen.update(one.capture.id for one in best)
        found.append([Found(hits.clipped(line, 60), ranker.as_hit(state, one, question, 300)) for one in best])
        patterns += _patterns(state, whole, hits.clipped(line, 60), words or [line[:60]])
    guesses = guesses or survey.of_kind(state, "layer = 'hypothesis'", 3)
    return Gathered(
        text,
        [hits.clipped(line, 60) for line in lines],
        [hits.fact(state, claim) for claim in {claim.id: claim for claim in facts}.values()],
        patterns,
        [hits.fact(state, claim) for claim in {claim.id: claim for claim in guesses}.values()],
        # Taken in turns, so that a tight budget thins every line instead of losing the last.
        [some[turn] for turn in range(_PER_LINE) for some in found if turn < len(some)],
        {},
    )
