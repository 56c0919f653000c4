"""Choosing, from the index alone, the captures that are worth reading for a question."""

from collections.abc import Collection, Iterable

from pu.recall.matches import FAINT
from pu.recall.question import LARGE_ARCHIVE, Question
from pu.recall.rank import bm25, time_order
from pu.recall.rank.bm25 import PositionFilter
from pu.recall.rank.date_match import DateMatcher
from pu.recall.rank.signals import Scorer
from pu.recall.rank.weights import Signals, score, weights
from pu.store.index import postings
from pu.store.index.postings import Postings
from pu.store.index.view import View

_LEAST_CANDIDATES, _LEAST_CANDIDATES_IF_LARGE = 110, 50
_CANDIDATES_PER_HIT = 2
_ONE_IN_WITH_TURNS = 5  # This share of the candidates, the best, make candidates of the turns around them too,
_TURN_STEPS = (-1, 1, 2)  # at these offsets.
_COMPLETE = 12  # The latest captures that hold every main word are candidates, however long they are.
_WEAK_WORDS_TOO = 0.5  # Added to `verbatim` for holding even the words of asking and of dates.
_BY_TIME = 12  # For a question about the latest or the earliest, so many from that end are read whatever they score.
_SORTED_BY_TIME = 100  # They are chosen among this many at that end of the ledger, whose order imports may disturb.


class Shortlist:
    def __init__(
        self, view: View, question: Question, allowed: PositionFilter | None, quoted: Collection[int], count: int
    ) -> None:
        """`quoted` are the sources of the facts that answer the question. `count` is how many hits are wanted."""
        self._view = view
        self._allowed = allowed
        self.on_topic = set(self._permitted(_on_whole_topic(question)))
        dates = DateMatcher(view, question.periods) if question.periods else None
        main, light = question.main_postings, question.light_postings
        with_main_words = _holding_all(self.on_topic, main)
        complete = with_main_words if len(main) > 1 else set()
        with_light_words = _holding_all(with_main_words, light)
        verbatim = dict.fromkeys(with_light_words, 1.0) if len(main) + len(light) > 1 else {}
        with_every_word = _holding_all(with_light_words, question.weak_postings) if question.weak_postings else set()
        verbatim |= {position: verbatim.get(position, 0) + _WEAK_WORDS_TOO for position in with_every_word}
        self._scorer = Scorer(view, question, dates, complete, verbatim)

        least = _LEAST_CANDIDATES_IF_LARGE if view.count > LARGE_ARCHIVE else _LEAST_CANDIDATES
        wanted = max(least, _CANDIDATES_PER_HIT * count)
        by_words = bm25.find(question, self._scorer.saturation_table, dates, allowed, wanted)
        turns = [
            position + step
            for position in by_words[: least // _ONE_IN_WITH_TURNS]
            for step in view.columns().steps_within_exchange(position, _TURN_STEPS)
        ]
        # These are read even if they score too little.
        self.required = {*quoted, *self._from_wanted_end(question)}
        found = dict.fromkeys(
            [*by_words, *turns, *sorted(with_every_word or verbatim or complete)[-_COMPLETE:], *sorted(self.required)]
        )
        self.signals: dict[int, Signals] = self._scorer.signals(self._permitted(found), set(quoted))

    def _permitted(self, positions: Iterable[int]) -> list[int]:
        if self._allowed is None and not self._view.hidden_runs():
            return list(positions)
        visible = (position for position in positions if not self._view.is_hidden(position))
        return list(filter(self._allowed, visible) if self._allowed else visible)

    def _from_wanted_end(self, question: Question) -> list[int]:
        if question.time_order in (None, "present"):
            return []
        latest = question.time_order in time_order.LATEST_FIRST
        near_end = sorted(self.on_topic, reverse=latest)[:_SORTED_BY_TIME]
        said_at = self._view.columns().at
        return sorted(near_end, key=lambda position: (said_at[position], position), reverse=latest)[:_BY_TIME]

    def best_first(self) -> list[int]:
        table = weights().shortlist
        scored = [(score(signals, table), position) for position, signals in self.signals.items()]
        return [position for _, position in sorted(scored, reverse=True)]

    def admit(self, positions: Iterable[int]) -> list[int]:
        """Make candidates of captures that were found in another way, and return those that are permitted."""
        permitted = self._permitted(positions)
        if new := [position for position in permitted if position not in self.signals]:
            self.signals |= {position: self._scorer.signals_without_words(position) for position in new}
        return permitted


def _on_whole_topic(question: Question) -> Collection[int]:
    """The captures that seem to hold every main word of the topic, or a firm stand-in for it, in text or cues."""
    by_word: list[list[Postings]] = []
    found = question.found + question.cued
    for place in question.main_places:
        by_word.append([one.postings for one in found if place in one.places and one.relation not in FAINT])
    held: set[int] | None = None
    for lists in sorted(by_word, key=lambda lists: sum(map(len, lists))):
        narrowed = lists if held is None else [postings.among(holders, held) for holders in lists]
        held = set().union(*map(postings.positions, narrowed))
    return held or ()


def _holding_all(held: set[int], lists: list[Postings]) -> set[int]:
    for holders in sorted(lists, key=len):
        held = set(postings.positions(postings.among(holders, held)))
    return held
