"""The first stage of ranking: BM25 over packed postings. Rare terms find captures; common ones only rescore them."""

from collections.abc import Callable

from pu.recall.matches import Match
from pu.recall.question import Question
from pu.recall.rank.date_match import DateMatcher
from pu.store.index import postings
from pu.store.index.postings import ScoreTable
from pu.store.index.view import View

K1, B = 0.8, 0.6
FLOOR = 0.2  # What holding a term is worth however long the capture is, so that a long note is not lost.

_MOST_FINDING = 5000  # How many postings may find new captures, before the remaining terms only rescore.
_SHORT_LIST = 300  # Lists of no more postings than this are taken first.
# Rescoring may check this many postings, or this many for each that found captures. After that, only the best are kept.
_MOST_RESCORING, _RESCORING_PER_FINDING = 40_000, 4
_KEPT = 300

_DATE_BONUS = 0.6  # For being of the question's date, as a share of the best score.
_MOST_BY_DATE = 150  # How many captures are candidates by their date alone.
_SHORT_PERIOD_DAYS = 32  # A longer period brings no such candidates, unless no words matched.

PositionFilter = Callable[[int], bool]
Scores = dict[int, float]  # By position.


def saturation(frequency: float, relative_length: float) -> float:
    """BM25's factor for how often a text holds a term, given the text's length over the average."""
    return FLOOR + (1 - FLOOR) * frequency * (K1 + 1) / (frequency + K1 * (1 - B + B * relative_length))


def saturation_table(view: View) -> ScoreTable:
    average_length = view.size()[1]
    return postings.score_table(lambda frequency, length: saturation(frequency, length / average_length))


def find(
    question: Question, table: ScoreTable, dates: DateMatcher | None, allowed: PositionFilter | None, count: int
) -> list[int]:
    """The positions of the `count` likeliest captures, best first. `table` is the `saturation_table`."""
    scores: Scores = {}
    common: list[Match] = []
    postings_read = 0
    matches = question.matches + question.cue_matches
    for match in sorted(matches, key=lambda match: (len(match.postings) > _SHORT_LIST, -match.weight)):
        if postings_read + len(match.postings) > _MOST_FINDING and len(scores) >= count:
            common.append(match)
        else:
            postings_read += len(match.postings)
            _add_match(scores, match, table, allowed)
    if dates:
        scores = _with_dates(scores, dates, allowed)

    most_checked = max(_MOST_RESCORING, _RESCORING_PER_FINDING * postings_read)
    kept = max(_KEPT, count)
    checked = 0
    for match in common:
        checked += min(len(match.postings), postings.POSTINGS_PER_SEARCH * len(scores))
        if checked > most_checked and len(scores) > kept:
            scores = {position: scores[position] for position in _best(scores, kept)}
        weight = match.weight
        for position, factor in postings.scored(postings.among(match.postings, scores), table):
            scores[position] += weight * factor
    return _best(scores, count)


def _add_match(scores: Scores, match: Match, table: ScoreTable, allowed: PositionFilter | None) -> None:
    """Credit every allowed capture of a match, whether or not it has a score yet."""
    weight = match.weight
    is_long = len(match.postings) > max(len(scores), _SHORT_LIST)
    has_no_repeats = len(match.terms) == 1
    if allowed is None and is_long and has_no_repeats:
        # Overwriting in bulk needs no loop in Python. The few captures that had a score are then put right.
        weighted = [weight * factor for factor in table]
        scored_before = postings.scored(postings.among(match.postings, scores), weighted)
        sums = [(position, scores[position] + part) for position, part in scored_before]
        scores.update(postings.scored(match.postings, weighted))
        scores.update(sums)
        return
    score_of = scores.get
    for position, factor in postings.scored(match.postings, table):
        if allowed is None or allowed(position):
            scores[position] = score_of(position, 0) + weight * factor


def _with_dates(scores: Scores, dates: DateMatcher, allowed: PositionFilter | None) -> Scores:
    """The scores with the captures of the question's dates added, and each raised by its nearness to those dates."""
    bonus = _DATE_BONUS * max(scores.values(), default=1)
    for position in dates.latest_within(_MOST_BY_DATE, _SHORT_PERIOD_DAYS if scores else None):
        if position not in scores and (allowed is None or allowed(position)):
            scores[position] = 0
    return {position: score + bonus * dates.nearness(position) for position, score in scores.items()}


def _best(scores: Scores, count: int) -> list[int]:
    """The positions with the highest scores. Of equal scores, the later capture comes first."""
    least = sorted(scores.values())[-count] if len(scores) > count else 0
    best = sorted([(score, position) for position, score in scores.items() if score >= least], reverse=True)
    return [position for _, position in best[:count]]
