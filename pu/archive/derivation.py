"""Having a model read the captures, under pu's checks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pu.archive.base import Base
from pu.model import limits
from pu.store import clock

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from pu.derive.model.apply import Derived
    from pu.derive.model.backlog import Unread
    from pu.derive.model.prompt import ModelPrompt
    from pu.derive.model.undo import Retracted
    from pu.store.clock import Date


class DerivationMethods(Base):
    def derive(
        self,
        command: str | None = None,
        *,
        n: int = 0,
        since: Date | None = None,
        until: Date | None = None,
        include_private: bool = False,
        batch_size: int = 25,
        timeout: float = 600,
        dry_run: bool = False,
        progress: Callable[[Derived, int, int], None] | None = None,
    ) -> Derived:
        """Give the unread captures to a model command, oldest first, and record what it says of them.

        The words go wherever the command sends them. Each batch is written as it is answered, so a run that is
        stopped loses nothing, and the next goes on from there.

        Args:
            command: A shell command that reads a prompt on stdin and prints a reply; by default the saved one.
            n: The most captures to read; 0 for all.
            since: Only what was said from this date on.
            until: Only what was said up to the end of this date.
            include_private: Send private captures and names too. An agent's archive never does.
            batch_size: The most captures in one prompt.
            timeout: How many seconds to wait for each reply; 0 for no limit.
            dry_run: Run the command, on one batch unless `n` is given, and write nothing.
            progress: Called before each batch with the result so far, the captures sent, and their total.

        Returns:
            The batch, what was recorded, and what was refused.

        Raises:
            PuError: `bad-date`, `bad-number`, `bad-settings`, `no-archive`, `usage`; and `bad-reply` and
                `model-failed`, whose fact `derived` has what was recorded before.
        """
        from pu.derive.model import run

        wanted = run.Selection(n, since, until, include_private and not self._public, batch_size)
        return run.derive(self._store, command, wanted, timeout=timeout, dry_run=dry_run, progress=progress)

    def derivation_prompt(
        self, n: int = 25, *, since: Date | None = None, until: Date | None = None, include_private: bool = False
    ) -> ModelPrompt:
        """Make the prompt for the oldest unread captures. Nothing is written, so it is the same until they are read.

        Args:
            n: The most captures in it; 0 for all. It has fewer if they are long.
            since: Only what was said from this date on.
            until: Only what was said up to the end of this date.
            include_private: Go on to the private captures when no others are left.

        Returns:
            The prompt, which is empty if all is read, and the ids of its captures.

        Raises:
            PuError: `bad-date`, `bad-number`.
        """
        from pu.derive.model import run

        return run.first_prompt(self._store, run.Selection(n, since, until, include_private and not self._public))

    def apply_derivation(
        self, reply: str | Sequence[object], *, include_private: bool = False, dry_run: bool = False
    ) -> Derived:
        """Record a model's reply. Each quote is checked, no claim is above `L2_CHAT`, and a change is only proposed.

        Args:
            reply: The reply as it was printed, or its items as dictionaries.
            include_private: Accept items about private captures too.
            dry_run: Only say what would be recorded.

        Returns:
            The batch, what was recorded, and what was refused.

        Raises:
            PuError: `over-limit`.
        """
        from pu.derive.model import run

        return run.apply_reply(
            self._store, reply, include_private=include_private and not self._public, dry_run=dry_run
        )

    def undo_derivation(self, batch: str, *, dry_run: bool = False) -> Retracted:
        """Take back what a model's reading recorded, so that its captures are unread again.

        Entities stay, and so do the claims that the owner has confirmed.

        Args:
            batch: The id that `derive`, `apply_derivation` or `derive_files` gave.
            dry_run: Only say what would be taken back.

        Returns:
            How many captures and claims it concerns.

        Raises:
            PuError: `ambiguous-id`, `not-found`.
        """
        from pu.archive.attachments import undo_files
        from pu.derive.model.undo import undo

        return self._write(
            lambda draft: undo_files(draft, batch, dry_run) or undo(draft, batch, dry_run), dry_run=dry_run
        )

    def unread(self, n: int = 25, *, offset: int = 0, since: Date | None = None, until: Date | None = None) -> Unread:
        """List the captures that no model has read, oldest first.

        Args:
            n: The most to give; 0 for all.
            offset: How many to pass over first.
            since: Only what was said from this date on.
            until: Only what was said up to the end of this date.

        Returns:
            The captures, whole, and how many are unread in all.

        Raises:
            PuError: `bad-date`, `bad-number`.
        """
        from pu.derive.model import backlog

        limits.not_negative(min(n, offset))
        return self._read(lambda view: backlog.page(view, clock.span(since, until, view.now), n, offset))
