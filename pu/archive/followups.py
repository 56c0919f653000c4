"""Follow-ups: things to come back to at a date."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pu.archive.base import Base
from pu.store.clock import Date

if TYPE_CHECKING:
    from pu.facts.followups import Followup


class FollowupMethods(Base):
    def add_followup(
        self,
        text: str,
        due: Date,
        *,
        about: Sequence[str] = (),
        source: str | None = None,
        quote: str | None = None,
        every: str | None = None,
        private: bool = False,
        key: str | None = None,
    ) -> Followup:
        """Record something to come back to.

        Args:
            text: What to come back to.
            due: When.
            about: The entities that it concerns. A new name makes an entity.
            source: The id of the capture that gives its context.
            quote: The words in that capture; all of it by default.
            every: How often it repeats, such as "week" or "3 months".
            private: Never show it to an agent.
            key: A name for this write. Repeating the call with it writes nothing more.

        Returns:
            The follow-up.

        Raises:
            PuError: `ambiguous-date`, `ambiguous-entity`, `ambiguous-id`, `bad-date`, `bad-interval`, `bad-name`,
                `damaged`, `empty`, `key-reused`, `no-quote`, `not-found`, `quote-not-in-source`, `usage`.
        """
        from pu.facts import followups

        request = followups.FollowupRequest(
            text, due, about=about, source=source, quote=quote, every=every, private=private, key=key
        )
        return self._write(lambda draft: followups.add(draft, request))

    def followups(self, *, closed: bool = False, as_of: Date | None = None) -> list[Followup]:
        """List the open follow-ups.

        Args:
            closed: List the closed ones too.
            as_of: Read only what had been recorded by then.

        Returns:
            The follow-ups, by due date.

        Raises:
            PuError: `ambiguous-date`, `bad-date`.
        """
        from pu.facts import followups

        return self._read_facts(lambda state: followups.listed(state, closed=closed), as_of)

    def due(self) -> list[Followup]:
        """List the follow-ups that are overdue or fall due within three days, unless they are snoozed.

        Returns:
            The follow-ups, by due date. Birthdays and anniversaries are among them, marked `computed`.

        Raises:
            PuError: Only the codes that `Archive` lists for every method.
        """
        from pu.facts import followups

        return self._read_facts(followups.due)

    def snooze(self, id: str, until: Date = "tomorrow") -> Followup:
        """Keep a follow-up out of `due` for a time.

        Args:
            id: The follow-up's id.
            until: When it comes back, which must be in the future.

        Returns:
            The follow-up as it is now.

        Raises:
            PuError: `ambiguous-date`, `ambiguous-id`, `bad-date`, `closed`, `not-found`.
        """
        from pu.facts import followups

        return self._write(lambda draft: followups.snooze(draft, id, until))

    def close_followup(
        self, id: str, *, reason: str | None = None, stop: bool = False, key: str | None = None
    ) -> Followup:
        """Mark a follow-up as done. One that repeats moves on to its next date.

        Args:
            id: The follow-up's id.
            reason: How it ended.
            stop: End one that repeats.
            key: A name for this write. Repeating the call with it writes nothing more.

        Returns:
            The follow-up as it is now.

        Raises:
            PuError: `ambiguous-id`, `key-reused`, `not-found`, `usage`.
        """
        from pu.facts import followups

        return self._write(lambda draft: followups.close(draft, id, reason, stop, key))
