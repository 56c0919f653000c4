"""Suggestions: the people, facts, events and follow-ups that plain notes state."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pu.archive.base import Base
from pu.store import clock
from pu.store.clock import Date

if TYPE_CHECKING:
    from pu.derive.suggestions.suggestion import Settled, Suggestions
    from pu.facts.state import FactState


class SuggestionMethods(Base):
    def suggest(
        self,
        n: int = 20,
        *,
        kind: str | None = None,
        since: Date | None = None,
        until: Date | None = None,
        as_of: Date | None = None,
        capture: str | None = None,
        newest: int | None = None,
    ) -> Suggestions:
        """List what captures state that is not yet known, accepted or dismissed. Nothing is written.

        Args:
            n: How many to give; 0 for all. A large archive is read newest first, and only until there are so many.
            kind: Only `entity`, `field`, `relation`, `event` or `followup`.
            since: Only from what was said from this date on.
            until: Only from what was said up to the end of this date.
            as_of: Read only what had been recorded by then.
            capture: Only from the capture with this id.
            newest: Read no more than so many captures, for a quick look.

        Returns:
            The suggestions, the most useful first.

        Raises:
            PuError: `ambiguous-date`, `ambiguous-id`, `bad-date`, `bad-number`, `not-found`, `usage`.
        """
        from pu.derive.suggestions import listing
        from pu.derive.suggestions.suggestion import KINDS
        from pu.facts.arguments import choice
        from pu.model import limits

        limits.not_negative(n)
        limits.not_negative(newest or 0)
        checked_kind = None if kind is None else choice(kind, KINDS, "kind")

        def job(state: FactState) -> Suggestions:
            span = clock.span(since, until, state.view.now)
            wanted = listing.Wanted(limit=n, kind=checked_kind, span=span, capture=capture, newest=newest)
            return listing.waiting(state, wanted)

        return self._read_facts(job, as_of)

    def suggestion_page(self, page: int = 0) -> Suggestions:
        """List the suggestions in one stretch of the captures, at a cost that does not grow with the archive.

        Args:
            page: Which stretch, counting from 0 for the newest. An archive of up to 500 captures has only one.

        Returns:
            Its suggestions, which may be none. They are `complete` if no older captures remain.

        Raises:
            PuError: `bad-number`.
        """
        from pu.derive.suggestions import listing
        from pu.model import limits

        limits.not_negative(page)
        return self._read_facts(lambda state: listing.in_stretch(state, page))

    def accept(self, ids: str | Sequence[str], *, value: str | None = None, due: Date | None = None) -> list[Settled]:
        """Accept suggestions as the owner, all or none. Accepting one a second time writes nothing.

        Args:
            ids: The id of a suggestion, or several.
            value: For one suggestion, the value to keep in place of the one offered; for an entity, the name.
            due: For follow-ups, another due date. One that has none falls due in a week.

        Returns:
            For each, the claim, link, entity or follow-up that holds it.

        Raises:
            PuError: `ambiguous-date`, `ambiguous-entity`, `ambiguous-id`, `bad-date`, `bad-name`, `empty`,
                `not-found`, `owner-only`, `same-entity`, `usage`.
        """
        from pu.derive.suggestions import decisions
        from pu.facts.arguments import several

        self._owner_only("accept a suggestion")
        return self._write(lambda draft: decisions.accept(draft, several(ids), decisions.Edit(value, due)))

    def dismiss(self, ids: str | Sequence[str]) -> list[Settled]:
        """Turn suggestions down, so that they are not offered again. `revert` takes a dismissal back.

        Args:
            ids: The id of a suggestion, or several.

        Returns:
            For each, its dismissal.

        Raises:
            PuError: `ambiguous-id`, `not-found`, `owner-only`.
        """
        from pu.derive.suggestions import decisions
        from pu.facts.arguments import several

        self._owner_only("dismiss a suggestion")
        return self._write(lambda draft: decisions.dismiss(draft, several(ids)))
