"""Reading captures in the order that they were said, as the dashboard's journal does. Nothing here writes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pu.archive.base import Base
from pu.model import limits
from pu.store import clock
from pu.store.clock import Date

if TYPE_CHECKING:
    from pu.facts.state import FactState
    from pu.recall.calendar import Calendar, Filters
    from pu.recall.journal import Journal
    from pu.store.index.view import View


class JournalMethods(Base):
    def journal(
        self,
        since: Date | None = None,
        *,
        before: str | None = None,
        after: str | None = None,
        around: str | None = None,
        speaker: str | None = None,
        source: str | None = None,
        session: str | None = None,
        undated: bool = False,
    ) -> Journal:
        """Read about 40 captures in the order that they were said; or with no date or id, the latest eight.

        Args:
            since: Begin at this date.
            before: End just before the capture with this id.
            after: Begin just after the capture with this id.
            around: Have the capture with this id in the middle.
            speaker: Only what this person said; "me" for the owner.
            source: Only what the import with this whole id brought; "direct" for what no import did.
            session: Only this conversation, with its undated captures.
            undated: Read the captures that have no date instead, in the order that they were recorded.

        Returns:
            The captures, oldest first, and whether there are earlier and later ones.

        Raises:
            PuError: `ambiguous-date`, `ambiguous-id`, `bad-date`, `not-found`, `usage`.
        """
        from pu.recall import journal

        limits.only_one(since=since, before=before, after=after, around=around)
        selection = journal.Selection(
            speaker=limits.label(speaker, "speaker"),
            source=limits.label(source, "source"),
            session=limits.label(session, "session"),
            undated=undated,
        )

        def job(state: FactState) -> Journal:
            view = state.view
            if start := clock.when(since, view.now):
                return journal.starting_at(state, selection, start.first)
            if before is not None:
                return journal.before(state, selection, view.named_capture(before))
            if after is not None:
                return journal.after(state, selection, view.named_capture(after))
            if around is not None:
                return journal.around(state, selection, view.named_capture(around))
            return journal.latest(state, selection)

        return self._read_facts(job)

    def surroundings(self, capture: str) -> Journal:
        """Read a capture among its neighbours: those of its conversation if it has one, and otherwise those in time.

        Args:
            capture: The capture's id.

        Returns:
            The capture and up to five on each side, with the `selection` under which `journal` reads on.

        Raises:
            PuError: `ambiguous-id`, `not-found`.
        """
        from pu.recall import journal

        return self._read_facts(lambda state: journal.surroundings(state, state.view.named_capture(capture)))

    def calendar(self, month: Date | None = None, *, speaker: str | None = None, source: str | None = None) -> Calendar:
        """Count the captures of every month, and of each day in one month.

        Args:
            month: A date in the month whose days are counted; by default the latest with a capture.
            speaker: Only what this person said; "me" for the owner.
            source: Only what the import with this whole id brought; "direct" for what no import did.

        Returns:
            The months and days that have any, oldest first, and the number with no date.

        Raises:
            PuError: `ambiguous-date`, `bad-date`.
        """
        from pu.recall import calendar, journal

        selection = journal.Selection(speaker=limits.label(speaker, "speaker"), source=limits.label(source, "source"))

        def job(view: View) -> Calendar:
            chosen = clock.when(month, view.now)
            return calendar.calendar(view, selection, chosen.first if chosen else None)

        return self._read(job)

    def journal_filters(self) -> Filters:
        """List what `journal` and `calendar` can be narrowed to.

        Returns:
            The 100 speakers who said most, and the imports that were not undone.

        Raises:
            PuError: Only the codes that `Archive` lists for every method.
        """
        from pu.recall import calendar

        return self._read(calendar.filters)
