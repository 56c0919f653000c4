"""Bringing records in, taking them out, and keeping the archive sound."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, BinaryIO

from pu.archive.base import Base, Path
from pu.model.errors import PuError
from pu.store import location
from pu.store.clock import Date

if TYPE_CHECKING:
    from pu.importers.pipeline.run import Imported, Progress
    from pu.importers.pipeline.undo import Import, Undone
    from pu.upkeep.backup.repair import Repaired
    from pu.upkeep.backup.restore import Restored
    from pu.upkeep.backup.snapshot import Listing, SnapshotResult
    from pu.upkeep.export.run import Exported
    from pu.upkeep.findings import Report
    from pu.upkeep.forget.request import Forgotten
    from pu.upkeep.pull.transfer import Pulled
    from pu.upkeep.review.checks import Review
    from pu.upkeep.reweight import Reweighted
    from pu.upkeep.status import Status


class Care(Base):
    def _owner_only(self, job: str) -> None:
        """For the jobs that show or copy records whether or not they are private."""
        if self._public:
            raise PuError("owner-only", f"Only the archive's owner can {job}.", "Call it without `for_agent()`.")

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

        A malformed file is refused before anything is written. `all` passes over the capture gate.
        """
        from pu.facts.claims import request
        from pu.importers import message
        from pu.importers.pipeline import prepare, run
        from pu.importers.readers import source

        targets = [
            os.fspath(path) if isinstance(path, (str, os.PathLike)) else source.piped_source("stdin", path)
            for path in (paths if isinstance(paths, Sequence) and not isinstance(paths, str) else [paths])
        ]
        order = date_order and request.choice(date_order, message.DATE_ORDERS, "date order")
        options = message.ReadOptions(me, encoding, order, all)
        choices = prepare.Choices(all, mask, keep_original, private, dry_run)
        return run.run(self._store, targets, format, options, choices, progress)

    def imports(self) -> list[Import]:
        """Every import so far, with its files' names and hashes."""
        from pu.importers.pipeline.undo import imports

        return self._read(imports)

    def undo_import(self, batch: str, *, dry_run: bool = False) -> Undone:
        """Withdraw an import's captures, and the claims that rest only on them, by appending."""
        from pu.importers.pipeline.undo import undo

        return self._write(lambda draft: undo(draft, batch, dry_run), dry_run=dry_run)

    def pull(self, source: Path, *, dry_run: bool = False) -> Pulled:
        """Append the records that another archive's folder, or a snapshot, has and this archive lacks."""
        from pu.upkeep.pull.transfer import pull

        return pull(self._store, location.absolute(source), dry_run=dry_run)

    def export(
        self, to: Path | BinaryIO, *, format: str | None = None, as_of: Date | None = None, force: bool = False
    ) -> Exported:
        """Write the captures as "jsonl" or "csv", everything as a "markdown" folder, or the follow-ups as "ics"."""
        from pu.upkeep.export.run import export

        self._store.require()
        return export(self._store, self._read, to, format, as_of, force)

    def status(self) -> Status:
        from pu.upkeep.status import status

        return self._read(lambda view: status(self._store, view))

    def reindex(self) -> int:
        """Build the index anew from the ledger and the blobs, and return the number of captures in it."""
        self._store.require()
        with self._store.storage_errors("write to"), self._store.locked():
            return self._store.rebuild().captures

    def review(self) -> Review:
        """What a careful reader would query: weak support, contradictions, duplicates, and what has waited long."""
        from pu.upkeep.review.checks import review

        self._store.require()
        return self._recall(review)

    def reweight(self, *, apply: bool = False) -> Reweighted:
        """Let imported records that nothing confirmed for 180 days fade to salience 0. A dry run, unless `apply`."""
        from pu.upkeep.reweight import reweight

        self._owner_only("reweight")
        self._store.require()
        return self._store.write(lambda draft: reweight(draft, apply), dry_run=not apply)

    def forget(self, id: str, *, apply: bool = False, mentions: bool = False) -> Forgotten:
        """Erase a capture, claim, entity or import for good, with what rests only on it. A dry run, unless `apply`.

        With `mentions`, an entity takes along every capture that names it.
        """
        from pu.upkeep.forget.request import forget

        self._owner_only("forget")
        return forget(self._store, id, apply=apply, mentioning=mentions)

    def validate(self) -> Report:
        """Check the whole archive, and change nothing."""
        from pu.upkeep.validate.integrity import validate

        return validate(self._store)

    def repair(self) -> Repaired:
        """Refill damaged and missing lines and blobs from snapshots. Its `findings` are what is still wrong."""
        from pu.upkeep.backup.repair import repair

        return repair(self._store)

    def snapshot(self, to: Path | None = None, *, if_due: bool = False, keep: int | None = None) -> SnapshotResult:
        """Write a verified zip of the archive and of pu itself into the folder `to`, or else into backups/.

        With `if_due`, only if the last one there is seven days old and something has changed.
        """
        from pu.upkeep.backup.snapshot import cut

        self._owner_only("cut a snapshot")
        return cut(self._store, None if to is None else os.fspath(to), if_due=if_due, keep=keep)

    def snapshots(self, folder: Path | None = None) -> list[Listing]:
        """The snapshots in `folder`, or else all that the archive knows of, oldest first. Each is checked."""
        from pu.upkeep.backup.snapshot import listed

        return listed(self._store, None if folder is None else os.fspath(folder))

    def restore(self, snapshot: Path, *, scope: str = "data", apply: bool = False) -> Restored:
        """Say what putting back a snapshot's "data", "code" or "all" would change, or `apply` it.

        What is replaced is kept under backups/, and what was forgotten stays forgotten.
        """
        from pu.upkeep.backup.restore import restore

        self._owner_only("restore")
        return restore(self._store, os.fspath(snapshot), scope=scope, apply=apply)
