"""A broad question, searched along several lines of inquiry. Facts, counted patterns and hypotheses stay apart."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from pu.facts.entities import mentions
from pu.facts.state import FactState
from pu.model.claims import ClaimState
from pu.model.errors import UsageError
from pu.model.package_data import read_word_lists
from pu.model.time import When, local, utc
from pu.model.vocabulary import ME
from pu.recall import fact_search, hits, survey
from pu.recall import question as questions
from pu.recall.hits import Fact, Hit
from pu.recall.matches import FAINT
from pu.recall.question import Question
from pu.recall.rank import ranker
from pu.recall.rank.date_match import DateMatcher
from pu.recall.rank.ranker import Ranked
from pu.store.index import postings
from pu.store.index.columns import UNDATED
from pu.store.index.view import View
from pu.text.lexicon import concepts

BUDGET = 24_000
_MOST_LINES = 12
_BUILT_IN_LINES = ("feelings", "interests", "people")
_SUBJECT_LINE = "the subject"
_MAIN_ENTITIES = 15  # The people among these are searched for by name, on the line about people.

# How much is given for the question as a whole, and for each line.
_FACTS, _HYPOTHESES = 8, 5
_FACTS_PER_LINE, _HYPOTHESES_PER_LINE = 4, 3
_HITS_PER_LINE, _PATTERNS_PER_LINE = 5, 5
_UNMATCHED_HYPOTHESES = 3  # The latest ones, if none matched.

_LEAST_SUBJECT_WORTH = 0.5  # A lighter word of the question, such as "stay", is not its subject.
# A subject belongs to an area of life if so many of its best notes, and such a share of them, tell of that area.
_NOTES_READ_FOR_AREA, _LEAST_NOTES_IN_AREA, _LEAST_SHARE_IN_AREA = 20, 2, 0.3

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


class _Line(NamedTuple):
    name: str
    question: Question  # By which its captures are ranked.
    positions: set[int]  # The captures that are on it.
    words: Sequence[str]  # Those that are counted for patterns.


@cache
def _lists() -> dict[str, list[str]]:
    return read_word_lists(__package__, "gather_lines.txt")


def gather(state: FactState, text: str, given_lines: Sequence[str]) -> Gathered:
    """Search a question along the lines given, or else along the built-in ones. A string is one line."""
    text = questions.checked(text)
    given_lines = [given_lines] if isinstance(given_lines, str) else given_lines
    if len(given_lines) > _MOST_LINES:
        cause, hint = f"There are {len(given_lines)} lines.", f"Give at most {_MOST_LINES}."
        raise UsageError("usage", cause, hint, count=len(given_lines), limit=_MOST_LINES)
    whole = questions.read(state, text)
    facts, _ = fact_search.facts(state, whole, "fact", _FACTS)
    hypotheses, _ = fact_search.facts(state, whole, "hypothesis", _HYPOTHESES)

    lines: list[_Line] = []
    on_subject = None
    for name in dict.fromkeys(questions.checked(line, "line") for line in given_lines):
        alone = questions.read(state, name)
        lines.append(_Line(name, questions.read(state, f"{name} {text}"), _matching(alone), [name[:_LINE_WIDTH]]))
        facts += fact_search.facts(state, alone, "fact", _FACTS_PER_LINE)[0]
        hypotheses += fact_search.facts(state, alone, "hypothesis", _HYPOTHESES_PER_LINE)[0]
    if not lines:
        lines = _lines_of_subject(state, whole)
        on_subject = {position for line in lines for position in line.positions} if lines else None
        for line in _built_in_lines(state, whole, lines):
            lines.append(line if on_subject is None else line._replace(positions=line.positions & on_subject))
            if whole.entities or on_subject is None:
                facts += fact_search.holding_any(state, line.words, whole.entities, "fact", _FACTS_PER_LINE)
                hypotheses += fact_search.holding_any(
                    state, line.words, whole.entities, "hypothesis", _HYPOTHESES_PER_LINE
                )

    found_by_line = _found_by_line(state, lines)
    return Gathered(
        question=text,
        lines=[hits.clipped(line.name, _LINE_WIDTH) for line in lines],
        facts=_distinct_facts(state, facts),
        patterns=[pattern for line in lines for pattern in _patterns(state.view, whole, line, on_subject)],
        hypotheses=_distinct_facts(state, hypotheses or survey.hypotheses(state, _UNMATCHED_HYPOTHESES)),
        # One from each line in rotation, so that a tight budget thins every line instead of losing the last.
        found=[found[nth] for nth in range(_HITS_PER_LINE) for found in found_by_line if nth < len(found)],
        left_out={},
    )


def _matching(question: Question) -> set[int]:
    """The captures that hold a word of the question, or a near one."""
    firm = (match for match in question.matches if match.sufficient and match.relation not in FAINT)
    return {position for match in firm for position in postings.positions(match.postings)}


def _lines_of_subject(state: FactState, whole: Question) -> list[_Line]:
    """A line for what the question is about, and one for its area of life. None if it is about life as a whole."""
    topic = whole.topic
    places = {
        place
        for place, worth in topic.worth.items()
        if worth >= _LEAST_SUBJECT_WORTH and topic.words[place].form not in _lists()["no subject"]
    }
    holders = [one.postings for one in whole.found if one.relation not in FAINT and places.intersection(one.places)]
    holders += [match.postings for match in whole.matches if not match.terms]  # What a named speaker said.
    positions = {position for some in holders for position in postings.positions(some)}
    if not positions and not whole.entities:
        return []
    lines = [_Line(_SUBJECT_LINE, whole, positions, ())]
    # A person is part of many areas, and the rest of an area is not about them.
    if whole.is_about_owner and (area := _area_of(_best(state, lines[0], set(), _NOTES_READ_FOR_AREA))):
        names = " ".join(_lists()[f"area: {area}"])
        in_area = _matching(questions.read(state, names))
        lines.append(_Line(area, questions.read(state, f"{names} {whole.text}"), in_area, ()))
    return lines


def _area_of(notes: list[Ranked]) -> str | None:
    """The area of life that most of these notes tell of, as those that name an employer tell of work."""
    areas = [heading.removeprefix("area: ") for heading in _lists() if heading.startswith("area: ")]
    counts: Counter[str] = Counter()
    for note in notes:
        senses = [sense for phrase in concepts.segment(note.match.words) for sense in phrase.senses]
        told = {id for sense in senses for id in concepts.lineage(sense.concept)}
        counts.update(area for area in areas if area in told)
    least = max(_LEAST_NOTES_IN_AREA, _LEAST_SHARE_IN_AREA * len(notes))
    return next((area for area, count in counts.most_common(1) if count >= least), None)


def _built_in_lines(state: FactState, whole: Question, of_subject: list[_Line]) -> list[_Line]:
    entities, _ = survey.main_entities(state, _MAIN_ENTITIES)
    others = [entity for entity, _ in entities if entity.id != ME and entity not in whole.entities]
    people = [entity.name for entity in others if entity.type in (None, "person")]
    lines = []
    for name in _BUILT_IN_LINES:
        words = [*(people if name == "people" else ()), *_lists()[name]]
        positions = {position for word in words for position in mentions.holding(state.view, word)}
        question = of_subject[-1].question if of_subject else questions.read(state, " ".join([whole.text, *words]))
        lines.append(_Line(name, question, positions, words))
    return lines


def _best(state: FactState, line: _Line, skipped: set[int], most: int) -> list[Ranked]:
    positions = line.positions - skipped
    return ranker.rank(state, line.question, [], positions.__contains__, most).best if positions else []


def _found_by_line(state: FactState, lines: list[_Line]) -> list[list[Found]]:
    """The best captures of each line. Each is given once, and the subject's lines take what is left."""
    found: dict[str, list[Found]] = {}
    given: set[int] = set()
    for line in sorted(lines, key=lambda line: not line.words):
        best = _best(state, line, given, _HITS_PER_LINE)
        given.update(ranked.capture.position for ranked in best)
        label = hits.clipped(line.name, _LINE_WIDTH)
        found[line.name] = [Found(label, ranker.as_hit(state, one, line.question, _PASSAGE_WIDTH)) for one in best]
    return [found[line.name] for line in lines]


def _patterns(view: View, question: Question, line: _Line, on_subject: set[int] | None) -> list[Pattern]:
    """The words that recur most in what people said, within the question's dates and about its subject."""
    columns = view.columns()
    dates = DateMatcher(view, question.periods) if question.periods else None
    names = [name for entity in question.entities for name in mentions.searchable_names(entity)]
    if names:
        on_subject = {position for name in names for position in mentions.holding(view, name)}
    found = []
    for word in dict.fromkeys(line.words):
        holders = [position for position in mentions.holding(view, word) if columns.is_by_person(position)]
        if on_subject is not None:
            holders = [position for position in holders if position in on_subject]
        if dates:
            holders = [position for position in holders if dates.nearness(position) > _WITHIN_DATES]
        if len(holders) > 1:
            said = [moment for position in holders if (moment := columns.at[position]) != UNDATED]
            first, last = (_day_of(min(said)), _day_of(max(said))) if said else (None, None)
            found.append(Pattern(hits.clipped(line.name, _LINE_WIDTH), word, len(holders), first, last))
    return sorted(found, key=lambda pattern: -pattern.captures)[:_PATTERNS_PER_LINE]


def _day_of(moment: int) -> When:
    return When(local(utc(moment)), "day")


def _distinct_facts(state: FactState, claims: list[ClaimState]) -> list[Fact]:
    return [hits.fact(state, claim) for claim in {claim.id: claim for claim in claims}.values()]
