"""The four ways to search: ask, survey, gather and trace. Nothing here writes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pu.archive.base import Base
from pu.model import limits
from pu.store import clock
from pu.store.clock import Date

if TYPE_CHECKING:
    from pu.facts.state import FactState
    from pu.recall.ask import Answer
    from pu.recall.budget import Measure
    from pu.recall.gather import Gathered
    from pu.recall.survey import Survey
    from pu.recall.trace import Trace


class RecallMethods(Base):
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
        speaker: str | None = None,
        sort: str = "score",
        associations: bool = True,
    ) -> Answer:
        """Find what answers a question.

        Args:
            question: In English, Chinese or a mix.
            n: How many hits; 0 for all.
            since: Only what was said from this date on.
            until: Only what was said up to the end of this date.
            as_of: Read only what had been recorded by then.
            deep: Give whole captures, with the turns around them.
            explain: Give each signal's share of a hit's score.
            budget: The most characters that the result may take as JSON. Its `left_out` says what was dropped to fit.
            measure: Gives a result's length, to count the budget in some form other than JSON.
            speaker: Only what this person said; "me" for the owner.
            sort: "score" lists the hits best first, and "date" lists the same hits oldest first.
            associations: Whether to look for any.

        Returns:
            The current `facts` that answer it, the `hits` among the captures with their `total`, `associations`, and
            the `intent` that the question was read with.

        Raises:
            PuError: `ambiguous-date`, `bad-date`, `bad-number`, `empty`, `usage`.
        """
        from pu.facts.arguments import choice
        from pu.recall import ask
        from pu.recall.budget import fit

        limits.not_negative(n)
        if budget is None:
            budget = ask.default_budget(n, deep, explain)

        def job(state: FactState) -> Answer:
            options = ask.Options(
                most=n,
                span=clock.span(since, until, state.view.now),
                speaker=limits.label(speaker, "speaker"),
                by_date=choice(sort, ("score", "date"), "order") == "date",
                associations=associations,
                deep=deep,
                explain=explain,
                budget=budget,
            )
            return ask.ask(state, question, options)

        return fit(self._read_facts(job, as_of), budget, measure)

    def survey(
        self,
        *,
        since: Date | None = None,
        until: Date | None = None,
        as_of: Date | None = None,
        budget: int | None = None,
        measure: Measure | None = None,
    ) -> Survey:
        """Map the whole archive, or one period of it.

        Args:
            since: Only what was said, and the events that happened, from this date on.
            until: Only those up to the end of this date.
            as_of: Read only what had been recorded by then.
            budget: The most characters that the result may take as JSON. Its `left_out` says what was dropped to fit.
            measure: Gives a result's length, to count the budget in some form other than JSON.

        Returns:
            Its main entities, what holds now, its timeline, what is still open and a sample of captures.

        Raises:
            PuError: `ambiguous-date`, `bad-date`, `bad-number`.
        """
        from pu.recall import survey
        from pu.recall.budget import fit

        budget = survey.BUDGET if budget is None else min(budget, survey.BUDGET)
        found = self._read_facts(lambda state: survey.survey(state, clock.span(since, until, state.view.now)), as_of)
        return fit(found, budget, measure)

    def gather(
        self,
        question: str,
        *,
        lines: Sequence[str] = (),
        as_of: Date | None = None,
        budget: int | None = None,
        measure: Measure | None = None,
    ) -> Gathered:
        """Search a broad question along several lines of inquiry.

        Args:
            question: In English, Chinese or a mix.
            lines: The topics to search along, or one topic; by default its subject, feelings, interests and people.
            as_of: Read only what had been recorded by then.
            budget: The most characters that the result may take as JSON. Its `left_out` says what was dropped to fit.
            measure: Gives a result's length, to count the budget in some form other than JSON.

        Returns:
            The facts, hypotheses and counted patterns, and the captures found along each line.

        Raises:
            PuError: `ambiguous-date`, `bad-date`, `bad-number`, `empty`, `usage`.
        """
        from pu.recall import gather
        from pu.recall.budget import fit

        found = self._read_facts(lambda state: gather.gather(state, question, lines), as_of)
        return fit(found, gather.BUDGET if budget is None else budget, measure)

    def trace(
        self,
        clue: str,
        n: int = 10,
        *,
        as_of: Date | None = None,
        budget: int | None = None,
        measure: Measure | None = None,
    ) -> Trace:
        """Browse outward from a clue.

        Args:
            clue: A name, a date, an id or some words.
            n: How many captures the window holds; 0 for all.
            as_of: Read only what had been recorded by then.
            budget: The most characters that the result may take as JSON. Its `left_out` says what was dropped to fit.
            measure: Gives a result's length, to count the budget in some form other than JSON.

        Returns:
            The entities and events that are linked to it, and a window of captures with those before and after.

        Raises:
            PuError: `ambiguous-date`, `ambiguous-entity`, `bad-date`, `bad-number`, `empty`.
        """
        from pu.recall import trace
        from pu.recall.budget import fit

        limits.not_negative(n)
        found = self._read_facts(lambda state: trace.trace(state, clue, n or state.view.count), as_of)
        if budget is None:
            from pu.recall import ask

            budget = ask.default_budget(n, deep=False, explain=False)
        return fit(found, budget, measure)
