"""The second half of an import: appending what is new, in transactions of about a thousand messages."""

from __future__ import annotations

from collections import Counter
from hashlib import sha256
from typing import TYPE_CHECKING

from pu.importers.pipeline import privacy
from pu.importers.pipeline.forks import Forks
from pu.importers.pipeline.originals import Originals
from pu.importers.pipeline.prepare import ALREADY_IMPORTED, FORGOTTEN, ImportedFile, Row, StorageOptions, in_groups
from pu.importers.pipeline.retitled import Retitled
from pu.importers.reader_types import Card
from pu.store import change_guard
from pu.store.blobs import Staged
from pu.store.draft import Draft, new_body
from pu.store.import_state import KnownMessages, undone_batches
from pu.store.index.view import View
from pu.store.store import Store

if TYPE_CHECKING:
    from pu.model.record_types import Body, CaptureBody
    from pu.store.index.capture_queries import Relation

    Attachments = dict[bytes, bytes | Staged]  # By the identity of the row.
    SkippedRows = list[tuple[Row, str]]  # Each with the reason.

_MESSAGES_PER_TRANSACTION = 1000  # Messages.
_BYTES_PER_TRANSACTION = 4 << 20
_RELATIONS: tuple[Relation, ...] = ("corrects", "derived_from", "attached_to")


class Batch:
    """One import: the files that it read, and what it has written so far."""

    def __init__(self, store: Store, choices: StorageOptions) -> None:
        self.store = store
        self.choices = choices
        self._body = new_body("batch", private=choices.private)
        self.id = self._body["id"]
        self.files: list[ImportedFile] = []
        self.known = KnownMessages()
        self.retitled = Retitled(store)
        self.forks = Forks(store)
        self.added = 0
        self.claim_statuses: Counter[str] = Counter()  # Of the claims made from contact cards.
        self.notices: list[str] = []
        self._watch = store.read(change_guard.ChangeGuard)
        self._originals = Originals(store, self.id, choices, self.notices)
        self._once_private = set() if choices.private else store.read(privacy.once_private)

    def hide_existing(self) -> None:
        """In a private import, make private those of its messages that the archive has already."""
        names = {name for file in self.files for name in file.met}
        if names and self.choices.private and not self.choices.dry_run:
            self._add_notice(self.store.write(lambda draft: privacy.hide_existing(draft, names)))

    def _add_notice(self, notice: str | None) -> None:
        if notice and notice not in self.notices:
            self.notices.append(notice)

    def write(self, rows: list[Row]) -> None:
        """Write these under one hold of the lock. What reached the disk is counted even if the rest then fails."""
        rows = list(self.forks.without_copies(self.files, rows))
        skipped = self._count_only(rows) if self.choices.dry_run else self._append(rows)
        for row, reason in skipped:
            self.files[row.file_number].skip_reasons[reason] += 1

    def close(self) -> None:
        self._originals.close()

    def _count_only(self, rows: list[Row]) -> SkippedRows:
        new, skipped = self.store.read(lambda view: self._still_new(view, rows))
        self.known.held.update(row.identity for row in new)
        self.added += len(new)
        return skipped

    def _append(self, rows: list[Row]) -> SkippedRows:
        attachments = self._read_files(rows)
        last_draft: Draft | None = None
        transactions: list[tuple[int, Counter[str]]] = []  # Of each, how many captures, and its claims' statuses.
        notice: str | None = None

        def fill(draft: Draft) -> SkippedRows:
            nonlocal last_draft, notice
            last_draft = draft
            transactions.clear()  # The store may start again with a new draft.
            new, skipped = self._still_new(draft.view, rows)
            notice = privacy.hide_returning(draft, new, self._once_private) if self._once_private else None
            for group in in_groups(new, _MESSAGES_PER_TRANSACTION, _BYTES_PER_TRANSACTION):
                statuses = self._add_transaction(draft, group, attachments)
                transactions.append((len(group), statuses))
                draft.end_transaction()
            return skipped

        try:
            skipped = self.store.write(fill, checked=True)
            self._add_notice(notice)
            if last_draft:
                self._watch.note_head(last_draft.view)
        finally:
            on_disk = last_draft.committed if last_draft else 0
            for count, statuses in transactions[:on_disk]:
                self.added += count
                self.claim_statuses += statuses
        return skipped

    def _read_files(self, rows: list[Row]) -> Attachments:
        """Hash and copy the originals and attachments of these rows. That is slow, so it precedes taking the lock."""
        attachments: Attachments = {}
        with self.store.storage_errors("write to"):
            for file in self._files_of(rows):
                self._originals.prepare(file, self.files)
            for row in rows:
                if row.attachment_number is not None:
                    source = self.files[row.file_number].attachments[row.attachment_number]
                    attachments[row.identity] = self._originals.content(source)
        return attachments

    def _files_of(self, rows: list[Row]) -> list[ImportedFile]:
        return [self.files[number] for number in dict.fromkeys(row.file_number for row in rows)]

    def _still_new(self, view: View, rows: list[Row]) -> tuple[list[Row], SkippedRows]:
        """Check the rows again: another writer may have added some since they were read, and a file may repeat one."""
        self.known.refresh(view)
        if self.id in self.known.erased or self._watch.went_back(view):
            raise change_guard.archive_changed("import")
        new: dict[bytes, Row] = {}
        skipped = []
        held_cards = set() if self.choices.private else self._held_cards(view, rows)
        for row in rows:
            reason = ALREADY_IMPORTED if row.identity in new else self.known.reason_to_skip(row.identity)
            if not reason and row.card and row.data in held_cards:
                reason = ALREADY_IMPORTED
            if not reason and row.exported:
                reason = self._reason_to_skip_id(view, row.fields["id"])
            if reason:
                skipped.append((row, reason))
            else:
                new[row.identity] = row
        return list(new.values()), skipped

    def _held_cards(self, view: View, rows: list[Row]) -> set[bytes]:
        """The texts of the cards that were imported under another ref, as when a namesake is added before them."""
        by_hash = {sha256(row.data).hexdigest(): row.data for row in rows if row.card}
        same_bytes = list(view.scans.stored_ranges_in((), by_hash)) if by_hash else []
        found = (view.capture(id, text=False) for id, *_ in same_bytes)
        not_imports = {None, *undone_batches(view)} if same_bytes else set()
        return {by_hash[capture.sha256] for capture in found if capture and capture.batch not in not_imports}

    def _reason_to_skip_id(self, view: View, capture_id: str) -> str | None:
        if capture_id in self.known.erased:
            return FORGOTTEN
        existing = view.capture(capture_id, text=False)
        if existing and existing.batch not in undone_batches(view):
            return ALREADY_IMPORTED
        return None

    def _add_transaction(self, draft: Draft, rows: list[Row], attachments: Attachments) -> Counter[str]:
        """Add the captures of these rows, and the records that they need. Returns the statuses of the new claims."""
        bodies: list[Body] = [] if draft.view.record(self.id) else [self._body]
        bodies += self._new_file_bodies(draft, rows)
        captures = self._capture_bodies(draft, rows)
        pairs = list(zip(rows, captures, strict=True))
        if exported := [(row, body) for row, body in pairs if row.exported]:
            _complete_exported(draft, exported, attachments)
        if versioned := [(row, body) for row, body in pairs if row.versioned]:
            self._link_versions(draft.view, versioned)
        bodies += captures
        draft.extend(bodies)
        statuses: Counter[str] = Counter()
        for row, body in pairs:
            if row.card:
                statuses.update(self._add_claims(draft, Card._make(row.card), body))
        return statuses

    def _new_file_bodies(self, draft: Draft, rows: list[Row]) -> list[Body]:
        """The records of the rows' zips and files that are not yet in the ledger. Their copies join the draft."""
        files = self._files_of(rows)
        zips = dict.fromkeys(file.container for file in files if file.container)
        records = [self._originals.of_zips[container] for container in zips]
        records += [self._originals.of_files[file.number] for file in files]
        bodies: list[Body] = []
        for record in records:
            body = record.body
            if draft.view.record(body["id"]) or body["id"] in self.known.erased:
                continue
            if record.content and self._watch.forgot(draft.view):
                self._originals.note_not_kept(body["name"], "may hold what was forgotten just now")
                body = body.copy()
                body.pop("kept", None)
                body.pop("repeats", None)
            elif record.content:
                draft.add_blob(record.content)
            bodies.append(body)
        return bodies

    def _capture_bodies(self, draft: Draft, rows: list[Row]) -> list[CaptureBody]:
        """A body for each row. Their texts share one blob, with a line feed between each two."""
        texts = [row.data for row in rows]
        blob = draft.add_blob(b"\n".join(texts)) if any(texts) else ""  # Attachments get blobs of their own.
        bodies = []
        start = 0
        for row in rows:
            size = len(row.data)
            body = new_body(
                "capture",
                blob=blob,
                batch=self.id,
                private=self.choices.private,
                start=start,
                size=size,
                sha256=sha256(row.data).hexdigest(),
                role=row.fields["role"],
            )
            body = {**body, **row.fields}
            body["file"] = self._originals.of_files[row.file_number].body["id"]
            if not row.exported:
                body["identity"] = row.identity.hex()
            bodies.append(body)
            start += size + 1
        return bodies

    def _link_versions(self, view: View, pairs: list[tuple[Row, CaptureBody]]) -> None:
        """Make each edited note, entry or card correct its previous version, and stay private if that was."""
        from pu.importers.pipeline.versions import Versions

        versions = Versions(view, [row for row, _ in pairs], self.id)
        for row, body in pairs:
            if previous := versions.previous(row, self._originals.of_files[row.file_number].body):
                body["corrects"] = previous.id
                if previous.private:
                    body["private"] = True

    def _add_claims(self, draft: Draft, card: Card, capture: CaptureBody) -> list[str]:
        from pu.importers.pipeline.contact_claims import add_claims

        draft.batch = self.id
        statuses, notice = add_claims(draft, card, capture)
        self._add_notice(notice)
        return statuses


def _complete_exported(draft: Draft, pairs: list[tuple[Row, CaptureBody]], attachments: Attachments) -> None:
    """Fit captures from pu's own export into this archive: their attachments, their ids and their relations."""
    earlier_ids: set[str] = set()  # Of this transaction, which the view does not show yet.
    for row, body in pairs:
        if content := attachments.get(row.identity):
            body["blob"] = body["sha256"] = draft.add_blob(content)
            body["start"] = 0
            body["size"] = content.size if isinstance(content, Staged) else len(content)
        if draft.view.position(body["id"]) is not None:  # An undone import holds that id.
            body["id"] = new_body("batch")["id"]  # Ids are random, and alike for every type of record.
        for relation in _RELATIONS:
            target = body.get(relation)
            if target is not None and target not in earlier_ids and draft.view.position(target) is None:
                del body[relation]
        earlier_ids.add(body["id"])
