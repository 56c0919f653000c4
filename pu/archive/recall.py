"""The ways to recall, and to look through the archive by the page."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pu.archive.base import Base
from pu.model import limits
from pu.store import clock
from pu.store.clock import Date

if TYPE_CHECKING:
    from pu.facts.entities.audit import ChangePoints, Dossier
    from pu.facts.feedback import Noted
    from pu.facts.state import FactState
    from pu.facts.timeline import Event
    from pu.recall.ask import Answer
    from pu.recall.browse import Activity, Agenda, Backlog, Paged, SourceContext
    from pu.recall.budget import Measure
    from pu.recall.gather import Gathered
    from pu.recall.hits import Hit
    from pu.recall.learned_words import Word
    from pu.recall.owner_lexicon import Entry
    from pu.recall.survey import Subject, Survey
    from pu.recall.trace import Trace


class Reads(Base):
    def ask(
        self,
        question: str,
        n: int = 10,
        *,
        since: Date | None = None,
        until: Date | None = None,
        as_of: Date | None = None,
        deep: bool = False,
        explain: bool = False,
        budget: int | None = None,
        measure: Measure | None = None,
    ) -> Answer:
        """The current facts that answer a question, the `n` captures that match it best, and associations.

        `deep` gives whole captures with the turns around them. The result is at most `budget` characters long as
        JSON, or by your own `measure`.
        """
        from pu.recall import ask
        from pu.recall.budget import fit

        limits.not_negative(n)

        def job(state: FactState) -> Answer:
            span = clock.span(since, until, state.view.now)
            return ask.ask(state, question, n, span, deep=deep, explain=explain, budget=budget)

        budget = ask.default_budget(n, deep, explain) if budget is None else budget
        return fit(self._recall(job, as_of), budget, measure)

    def survey(self, *, as_of: Date | None = None, budget: int | None = None, measure: Measure | None = None) -> Survey:
        """A map of the archive: its main entities, what holds now, its timeline and its open loops."""
        from pu.recall import survey
        from pu.recall.budget import fit
        from pu.recall.survey import BUDGET

        most = BUDGET if budget is None else min(budget, BUDGET)
        return fit(self._recall(survey.survey, as_of), most, measure)

    def gather(
        self,
        question: str,
        *,
        lines: Sequence[str] = (),
        as_of: Date | None = None,
        budget: int | None = None,
        measure: Measure | None = None,
    ) -> Gathered:
        """A broad question searched along several lines: feelings, interests and people, or the `lines` given."""
        from pu.recall import gather
        from pu.recall.budget import fit
        from pu.recall.gather import BUDGET

        found = self._recall(lambda state: gather.gather(state, question, lines), as_of)
        return fit(found, BUDGET if budget is None else budget, measure)

    def trace(
        self,
        clue: str,
        n: int = 10,
        *,
        as_of: Date | None = None,
        budget: int | None = None,
        measure: Measure | None = None,
    ) -> Trace:
        """From a name, a date, an id or some words: what is linked to it, and a window of `n` captures to browse."""
        from pu.recall import ask, trace
        from pu.recall.budget import fit

        limits.not_negative(n)
        found = self._recall(lambda state: trace.trace(state, clue, n or state.view.count), as_of)
        return fit(found, ask.default_budget(n, False, False) if budget is None else budget, measure)

    def lexicon(self) -> list[Entry]:
        """The person's own words and synonyms."""
        from pu.recall import owner_lexicon

        return self._recall(owner_lexicon.entries)

    def add_words(self, *words: str) -> Entry:
        """Say that these words mean the same, or that one is a word."""
        from pu.recall import owner_lexicon

        return self._write(lambda draft: owner_lexicon.add(draft, words))

    def remove_word(self, word: str) -> list[Entry]:
        from pu.recall import owner_lexicon

        return self._write(lambda draft: owner_lexicon.remove(draft, word))

    def learned_words(self, n: int = 50) -> list[Word]:
        """The names and words that recur in the archive, found by counting."""
        from pu.recall import learned_words

        limits.not_negative(n)
        return self._read(lambda view: learned_words.from_archive(view, n or view.words))

    def feedback(
        self, id: str, verdict: str, quote: str, *, source: str | None = None, key: str | None = None
    ) -> Noted:
        """Record that a capture or claim was `helpful`, `missed` or `corrected`, in the user's quoted words."""
        from pu.facts import feedback

        return self._write(lambda draft: feedback.add(draft, id, verdict, quote, source, key))

    def dossier(
        self, entity: str, *, page: int = 0, as_of: Date | None = None, on: Date | None = None
    ) -> Dossier | None:
        """An entity with each field's chain and what was turned down; None if it was not known at `as_of`."""
        from pu.facts.entities import audit

        return self._recall(lambda state: audit.dossier(state, entity, page), as_of, on)

    def stops(self, entity: str) -> ChangePoints:
        """The moments at which an entity's picture changes, on each clock."""
        from pu.facts.entities import audit

        return self._recall(lambda state: audit.stops(state, state.require_entity(entity)))

    def agenda(self, page: int = 0) -> Agenda:
        """A page of each thing that waits for the person."""
        from pu.recall import browse

        return self._recall(lambda state: browse.agenda(state, page))

    def backlog(self) -> Backlog:
        """How much waits for the person."""
        from pu.recall import browse

        return self._recall(browse.backlog)

    def head(self) -> str:
        """The hash of the last transaction. It changes with every write."""
        return self._read(lambda view: view.state.head.hash)

    def activity(self) -> Activity:
        """How much was said in each day, month or year."""
        from pu.recall import browse

        return self._read(browse.activity)

    def directory(self, search: str = "", page: int = 0) -> Paged[Subject]:
        """A page of entities, those with most claims first; or of those whose name holds `search`."""
        from pu.recall import browse

        return self._recall(lambda state: browse.directory(state, search, page))

    def events(self, *, layer: str = "fact", dated: bool = True, page: int = 0) -> Paged[Event]:
        """A page of the timeline, latest first."""
        from pu.recall import browse

        return self._recall(lambda state: browse.events(state, layer, dated, page))

    def latest(self, page: int = 0) -> Paged[Hit]:
        """A page of captures' openings, latest first."""
        from pu.recall import browse

        return self._recall(lambda state: browse.latest(state, page))

    def setting(self, capture: str, *, claim: str | None = None) -> SourceContext:
        """A capture with a claim's quotes marked in it, and all that rests on it or surrounds it."""
        from pu.recall import browse

        return self._recall(lambda state: browse.setting(state, capture, claim))
