"""Working out what a tombstone must say: the digests of the records that it erases, and what becomes of their blobs."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from pu.model.errors import StorageError
from pu.model.messages import Message
from pu.model.records import Capture
from pu.store.blobs import digest_of
from pu.store.index import keys, sync
from pu.store.index.schema import State
from pu.store.index.view import View
from pu.store.recovery import erase
from pu.store.store import Store
from pu.upkeep.backup import ledger_scan
from pu.upkeep.forget.dependents import ErasureSet

if TYPE_CHECKING:
    from pu.model.record_types import BlobMove, FileBody

_HOOK_TRANSCRIPT_FORMAT = "claude-code"  # A file of this format repeats the prompts that the hook captured.

Range = tuple[int, int]  # Of a blob's bytes: a start and a size.


class TombstonePlan(NamedTuple):
    digests: dict[str, str]  # Of the records to erase, by id.
    identities: list[str]  # Of the messages among them, so that none is imported again.
    moves: list[BlobMove]
    sharing: list[str]  # The captures that stay, and have some of the same bytes.
    # Whether a blob that is to be copied has damage in words that stay. The copy could never be repaired.
    copies_damage: bool


class FileTally:
    """Notes which imported files the erased captures came from, to tell which file records must go with them."""

    def __init__(self) -> None:
        self._losing: set[str] = set()  # The ids of the files that lose a capture.
        self._keeping: set[str] = set()  # Those of the files with a capture that stays.
        self._erased_hashes: set[str] = set()
        self._hook_capture_erased = False

    def note_origin(self, file_id: str, *, erased: bool) -> None:
        """Note that a capture came from this file."""
        (self._losing if erased else self._keeping).add(file_id)

    def note_erased(self, sha256: str, via: str | None) -> None:
        """Note a capture that is erased, whether or not it came from a file."""
        self._erased_hashes.add(sha256)
        if via == "hook":
            self._hook_capture_erased = True

    def revealing(self, files: dict[str, FileBody]) -> list[str]:
        """The ids of those of these file records that would give the erased words away, or have no capture left."""
        formats = {files[id]["format"] for id in self._losing & files.keys()}
        if self._hook_capture_erased:
            formats.add(_HOOK_TRANSCRIPT_FORMAT)
        format_unknown = not self._losing <= files.keys()  # An earlier forget took the record that said which.
        found = []
        for id, body in files.items():
            # A kept export that repeated earlier messages may hold these too, in a form that no search would find.
            may_repeat_them = "repeats" in body and (format_unknown or body["format"] in formats)
            holds_them = id in self._losing or may_repeat_them or body["sha256"] in self._erased_hashes
            emptied = id in self._losing and id not in self._keeping
            if ("kept" in body and holds_them) or emptied:
                found.append(id)
        return found


class _LedgerSurvey:
    """What the index does not hold, and so must be read from the ledger."""

    def __init__(self, store: Store, erasing: ErasureSet, start: State) -> None:
        """Only the lines that `start` has not read are surveyed."""
        self.digests: dict[str, str] = {}  # Of the records to erase, by id.
        self.identities: list[str] = []
        self.file_digests: dict[str, str] = {}  # Of the other file records, by id.
        self.files = FileTally()
        self.blobs_in_damage: set[str] = set()  # Those that an unreadable record may need.
        self._erasing = erasing

        segments = store.segments()
        earlier = sync.Erasures(list(sync.tombstones(start, store.memory, segments)))
        seq = start.head.seq
        for _, entry in sync.unread_entries(start, store.memory, segments):
            readable = {digest for transaction in entry.transactions for digest in transaction.digests}
            self.blobs_in_damage.update(earlier.blob(blob, seq) for blob in erase.hashes_in_damage(entry, readable))
            for transaction in entry.transactions:
                seq = transaction.head.seq
                for digest, body in ledger_scan.digests_and_bodies(transaction):
                    self._note(digest, body)
        for capture in erasing.captures.values():
            self.files.note_erased(capture.sha256, capture.via)

    def _note(self, digest: str, body: object) -> None:
        """`body` may be blank, or of any shape."""
        if not isinstance(body, dict) or not isinstance(id := body.get("id"), str):
            return
        if id in self._erasing:
            self.digests[id] = digest
            if "identity" in body:
                self.identities.append(body["identity"])
        elif body.get("type") == "file":
            self.file_digests[id] = digest
        if body.get("type") == "capture" and isinstance(body.get("file"), str):
            self.files.note_origin(body["file"], erased=id in self._erasing)


def plan(store: Store, erasing: ErasureSet) -> TombstonePlan:
    """This also completes `erasing`, with its dependents and the imported files that would give its words away."""
    erasing.add_dependents()
    files = {record.body["id"]: record.body for record in erasing.view.records(keys.FILES)}
    survey = _survey_recent(store, erasing, files) or _LedgerSurvey(store, erasing, State())
    for id in survey.files.revealing(files):
        if id in survey.file_digests:
            erasing.add_records([erasing.view.record(id)])
            survey.digests[id] = survey.file_digests[id]
    blobs = _BlobPlan(store, erasing, survey.blobs_in_damage)
    return TombstonePlan(
        digests=survey.digests,
        identities=survey.identities,
        moves=blobs.moves,
        sharing=list(dict.fromkeys(blobs.sharing)),
        copies_damage=blobs.copies_damage,
    )


def _survey_recent(store: Store, erasing: ErasureSet, files: dict[str, FileBody]) -> _LedgerSurvey | None:
    """A survey from the first erased record on, unless an imported file is involved, whose captures may be anywhere."""
    if any(capture.batch for capture in erasing.captures.values()):
        return None
    ids = {*erasing.captures, *erasing.records}
    start = erasing.view.scans.state_before(ids, store.memory)
    if start is None:
        return None
    survey = _LedgerSurvey(store, erasing, start)
    return survey if survey.digests.keys() == ids and not survey.files.revealing(files) else None


class _BlobPlan:
    """A blob in which something stays is replaced by a copy with the erased bytes zeroed. Any other is just deleted."""

    def __init__(self, store: Store, erasing: ErasureSet, blobs_in_damage: set[str]) -> None:
        self.moves: list[BlobMove] = []
        self.sharing: list[str] = []
        self.copies_damage = False
        self._store = store
        self._view = erasing.view

        erased_by_blob: dict[str, list[Capture]] = {}
        for capture in erasing.captures.values():
            erased_by_blob.setdefault(capture.blob, []).append(capture)
        if not erased_by_blob:
            return
        erased_hashes = {capture.sha256 for capture in erasing.captures.values()}
        # For each of those blobs that is still needed, the ids of the captures that stay, by their range in it.
        staying: dict[str, dict[Range, list[str]]] = {blob: {} for blob in erased_by_blob.keys() & blobs_in_damage}
        for id, blob, start, size, digest in erasing.view.scans.stored_ranges_in(erased_by_blob, erased_hashes):
            if id in erasing:
                continue
            if blob in erased_by_blob:
                staying.setdefault(blob, {}).setdefault((start, size), []).append(id)
            if digest in erased_hashes:
                self.sharing.append(id)
        for blob, others in staying.items():
            self._plan_blob(blob, erased_by_blob[blob], others)

    def _plan_blob(self, blob: str, erased: list[Capture], staying: dict[Range, list[str]]) -> None:
        # A capture that is a whole blob has no bytes of its own there, and a move would record its plain hash.
        erased_ranges = {(capture.start, capture.size) for capture in erased if capture.sha256 != blob}
        to_zero = sorted(part for erased_range in erased_ranges for part in _uncovered(erased_range, staying))
        some_bytes_stay = sum(size for _, size in to_zero) < sum(size for _, size in erased_ranges)
        if not erased_ranges or some_bytes_stay:
            for staying_range, ids in staying.items():
                if any(_overlap(staying_range, (capture.start, capture.size)) for capture in erased):
                    self.sharing += ids
        if not to_zero:
            return
        path = self._store.blobs.path(blob)
        if not os.path.exists(path):
            cause = f"Nothing was forgotten: {path} is missing, so the words cannot be told from others there."
            raise StorageError("missing-blob", cause, Message("upkeep.repair-or-forget-import"), path=path)
        if not self._store.blobs.is_sound(blob) and any(_is_damaged(self._view, ids[0]) for ids in staying.values()):
            self.copies_damage = True
        self.moves.append({"old": blob, "new": digest_of(erase.zeroed(path, to_zero)), "zeroed": to_zero})


def _overlap(first: Range, second: Range) -> bool:
    (first_start, first_size), (second_start, second_size) = first, second
    return first_start < second_start + second_size and second_start < first_start + first_size


def _uncovered(erased: Range, staying: Iterable[Range]) -> Iterator[list[int]]:
    """The parts of a range that are in none of the others. Ranges overlap if a typed text equals a whole blob."""
    start, size = erased
    end = start + size
    # `_overlap` is spelt out, since this runs for every pair of captures in a blob.
    overlapping = [(first, length) for first, length in staying if first < end and first + length > start]
    for first, length in sorted(overlapping):
        if first > start:
            yield [start, first - start]
        start = max(start, first + length)
    if start < end:
        yield [start, end - start]


def _is_damaged(view: View, capture_id: str) -> bool:
    capture = view.capture(capture_id, text=False)
    return capture is not None and view.data(capture) is None
