"""Bringing records in and taking them out: import, pull and export."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, BinaryIO

from pu.archive.base import Base, Path
from pu.model import limits
from pu.store import location
from pu.store.clock import Date

if TYPE_CHECKING:
    from pu.importers.pipeline.run import Imported, Progress
    from pu.importers.pipeline.undo import Import, Undone
    from pu.recall.inventory import Inventory
    from pu.upkeep.export.run import Exported
    from pu.upkeep.pull.transfer import Pulled


class ExchangeMethods(Base):
    def import_files(
        self,
        paths: Path | BinaryIO | Sequence[Path | BinaryIO],
        *,
        format: str | None = None,
        me: str | None = None,
        all: bool = False,
        mask: bool = True,
        keep_original: bool = False,
        encoding: str | None = None,
        date_order: str | None = None,
        private: bool = False,
        dry_run: bool = False,
        progress: Progress | None = None,
    ) -> Imported:
        """Add the messages in these files, folders or zips that the archive lacks.

        A malformed file is refused before anything is written.

        Args:
            paths: One or several paths or binary streams.
            format: The format's name, if it cannot be told from the files.
            me: The owner's name among the speakers.
            all: Take even what the capture gate or an excluded folder would leave out.
            mask: Mask the keys and passwords in chats.
            keep_original: Store each file itself too.
            encoding: The files' text encoding, if it cannot be told.
            date_order: "dmy", "mdy" or "ymd", if the order in a date such as 03/04/2024 cannot be told.
            private: Never show these messages to an agent, not even those that the archive has already.
            dry_run: Only say what would be done.
            progress: Called with the number of messages done and their total, which is None while files are being read.

        Returns:
            The id of the batch, how many messages were added, and why the others were skipped; also the dates that
            they cover, their speakers, and who was taken for the owner.

        Raises:
            PuError: `ambiguous-date`, `ambiguous-encoding`, `bad-date`, `bad-encoding`, `bad-format`, `bad-row`,
                `bad-zip`, `encrypted`, `encrypted-zip`, `manifest`, `no-file`, `no-messages`, `no-text-column`,
                `not-a-file`, `not-text`, `owner-only`, `unknown-format`, `unknown-speaker`, `unreadable`,
                `unsupported-export`, `usage`, `use-pull`.
        """
        from pu.facts.arguments import choice
        from pu.importers import reader_types
        from pu.importers.pipeline import prepare, run
        from pu.importers.readers import source

        several = paths if isinstance(paths, Sequence) and not isinstance(paths, str) else [paths]
        targets = [
            os.fspath(path) if isinstance(path, (str, os.PathLike)) else source.piped_source("stdin", path)
            for path in several
        ]
        self._check_files(target for target in targets if isinstance(target, str))
        if date_order:
            date_order = choice(date_order, reader_types.DATE_ORDERS, "date order")
        options = reader_types.ReadOptions(me=me, encoding=encoding, date_order=date_order, everything=all)
        choices = prepare.StorageOptions(
            everything=all, mask=mask, keep_original=keep_original, private=private, dry_run=dry_run
        )
        return run.run(self._store, targets, format, options, choices, progress)

    def imports(self) -> list[Import]:
        """List every import so far.

        Returns:
            The imports, each with its files' names and hashes.

        Raises:
            PuError: Only the codes that `Archive` lists for every method.
        """
        from pu.importers.pipeline.undo import imports

        return self._read(imports)

    def undo_import(self, batch: str, *, dry_run: bool = False) -> Undone:
        """Withdraw an import's captures, and the claims that rest only on them. Nothing is erased.

        Args:
            batch: The import's id.
            dry_run: Only say what would be done.

        Returns:
            How many captures and claims were withdrawn.

        Raises:
            PuError: `ambiguous-id`, `not-found`.
        """
        from pu.importers.pipeline.undo import undo

        return self._write(lambda draft: undo(draft, batch, dry_run), dry_run=dry_run)

    def pull(self, source: Path | BinaryIO, *, dry_run: bool = False) -> Pulled:
        """Append the records that another archive has and this one lacks.

        Args:
            source: The other archive's folder, or a snapshot of it as a path or a binary stream.
            dry_run: Only say what would be done.

        Returns:
            How many records were added or skipped, how many changes conflict, and how many places could not be read.

        Raises:
            PuError: `bad-snapshot`, `no-archive`, `no-snapshot`, `owner-only`, `same-archive`.
        """
        from pu.upkeep.pull.transfer import pull

        self._owner_only("pull")
        other = location.absolute(source) if isinstance(source, (str, os.PathLike)) else source
        return pull(self._store, other, dry_run=dry_run)

    def export(
        self, to: Path | BinaryIO, *, format: str | None = None, as_of: Date | None = None, force: bool = False
    ) -> Exported:
        """Write the archive out in a form that other programs read.

        Args:
            to: A file, a binary stream, or the folder for Markdown.
            format: "jsonl" or "csv" for the captures, "markdown" for everything, or "ics" for the follow-ups. By
                default it goes by the path's ending, or else is "jsonl".
            as_of: Read only what had been recorded by then.
            force: Write over a file, or into a folder, that is there already.

        Returns:
            The path, the format and how much was written.

        Raises:
            PuError: `ambiguous-date`, `bad-date`, `exists`, `no-archive`, `usage`.
        """
        from pu.upkeep.export.run import export

        self._store.require()
        return export(self._store, self._read, to, format, as_of, force)

    def inventory(self, n: int = 0) -> Inventory:
        """Read the captures whole, each with the claims that quote it, as an exported dashboard holds them.

        Args:
            n: How many of the latest; 0 for all.

        Returns:
            The captures in the order that they were said, the number of earlier ones, and the facts that hold now.

        Raises:
            PuError: `bad-number`.
        """
        from pu.recall.inventory import inventory

        limits.not_negative(n)
        return self._read_facts(lambda state: inventory(state, n))
