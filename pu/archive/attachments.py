"""Reading the text out of attachments."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pu.archive.base import Base
from pu.store import clock
from pu.store.clock import Date

if TYPE_CHECKING:
    from pu.derive.attachments.run import FilesDerived, Progress
    from pu.derive.model.undo import Retracted
    from pu.store.draft import Draft


class AttachmentMethods(Base):
    def derive_files(
        self,
        command: str | None = None,
        *,
        n: int = 0,
        since: Date | None = None,
        until: Date | None = None,
        timeout: float = 600,
        include_private: bool = False,
        retry: bool = False,
        dry_run: bool = False,
        progress: Progress | None = None,
    ) -> FilesDerived:
        """Keep the text of each attachment that is not yet read as a derived capture, so that `ask` finds it.

        Args:
            command: Prints the text of a file that pu gets none from. `{}` stands for a temporary copy of the file.
                No shell runs it.
            n: The most attachments to read; 0 for all.
            since: Only attachments from this date on.
            until: Only attachments up to the end of this date.
            timeout: How many seconds a program may take over one file; 0 for no limit.
            include_private: Give private attachments to `command` too.
            retry: Also read those that failed or gave no text before.
            dry_run: Only say what would be read.
            progress: Called before each attachment, with how many are done and how many there are.

        Returns:
            What became of each attachment, and the batch, which `undo_derivation` takes back. A file that fails is
            reported there and raises nothing.

        Raises:
            PuError: `ambiguous-date`, `bad-date`, `bad-number`, `usage`.
        """
        from pu.derive.attachments.run import Options, Run

        options = Options(
            command=command,
            timeout=timeout,
            limit=n,
            said=clock.span(since, until, clock.now()),
            include_private=include_private,
            retry=retry,
            dry_run=dry_run,
            public=self._public,
        )
        return Run(self._store, options).read_all(progress)


def undo_files(draft: Draft, typed: str, dry_run: bool) -> Retracted | None:
    """Withdraw a batch of extracted text as an import is withdrawn. Any other id gives None."""
    from pu.derive.attachments.marks import count_read_in
    from pu.derive.model.undo import Retracted
    from pu.importers.pipeline.undo import undo
    from pu.store.import_state import undone_batches

    batch = draft.view.resolve(typed)
    attachments = count_read_in(draft.view, batch)
    if not attachments:
        return None
    if batch in undone_batches(draft.view):
        return Retracted(batch, captures=0, claims=0, kept=0, dry_run=dry_run)
    withdrawn = undo(draft, batch, dry_run)
    return Retracted(batch, captures=attachments, claims=withdrawn.claims, kept=0, dry_run=dry_run)
