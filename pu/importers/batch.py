"""One import: read and check everything first, then append what is new in transactions of about a thousand."""

from __future__ import annotations

import marshal
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from hashlib import sha256
from typing import IO, Any, NamedTuple

from pu.importers.message import Message, Skipped
from pu.importers.source import Source
from pu.model.errors import PuError
from pu.model.identity import identity, peppered
from pu.model.records import Body
from pu.store import files
from pu.store.capturing import file_name
from pu.store.draft import Draft, new_body
from pu.store.store import Store
from pu.store.view import View

Progress = Callable[[int, "int | None"], None]  # Messages done, and of how many; None while files are being read.
Row = tuple[int, bytes, bytes, dict[str, Any]]  # The number of its file, its identity, its words, its other fields.

_TRANSACTION, _TRANSACTION_BYTES = 1000, 4 << 20
_TURN, _TURN_BYTES = 8192, 4 << 20  # Written under one hold of the lock, with one commit of the index.


class Imported(NamedTuple):
    batch: str | None  # None if nothing was added.
    added: int
    skipped: int
    reasons: dict[str, int]  # Why messages were skipped.
    dry_run: bool


class Reading(NamedTuple):
    """One file, and the messages that its reader finds in it."""

    source: Source
    format: str
    items: Iterable[Message | Skipped]


class _Known:
    """The identities of the messages that the archive holds or has forgotten, kept level with it."""

    def __init__(self) -> None:
        self.held: set[bytes] = set()
        self._forgotten: dict[str, set[str]] = {}
        self._count = 0
        self._tombstones = 0

    def refresh(self, view: View) -> None:
        tombstones = view.records("type:tombstone")
        if len(tombstones) != self._tombstones or view.count < self._count:
            self.held, self._forgotten, self._count, self._tombstones = set(), {}, 0, len(tombstones)
            for tombstone in tombstones:
                self._forgotten.setdefault(tombstone.body["pepper"], set()).update(tombstone.body["identities"])
        query = "SELECT identity FROM captures WHERE n >= ? AND identity IS NOT NULL"
        self.held.update([found for (found,) in view.db.execute(query, (self._count,))])
        self._count = view.count

    def reason_to_skip(self, found: bytes) -> str | None:
        if found in self.held:
            return "already imported"
        for pepper, forgotten in self._forgotten.items():
            if peppered(pepper, found.hex()) in forgotten:
                return "forgotten"
        return None


def _rows(number: int, reading: Reading, reasons: Counter[str]) -> Iterator[Row]:
    occurrences: Counter[bytes] = Counter()
    for item in reading.items:
        if isinstance(item, Skipped):
            reasons[item.reason] += 1
            continue
        data = item.text.encode()
        found = identity(reading.format, item.session, item.ref, item.speaker, item.at, data)
        if item.ref is None:
            occurrences[found] += 1
            found = sha256(b"%s%d" % (found, occurrences[found])).digest()[:16]
        fields = {"role": item.role, "at": item.at and item.at.encode(), "session": item.session}
        fields |= {"speaker": item.speaker, "ref": item.ref}
        yield number, found, data, {name: value for name, value in fields.items() if value}


def _groups(rows: Iterable[Row], most: int, most_bytes: int) -> Iterator[list[Row]]:
    group: list[Row] = []
    size = 0
    for row in rows:
        group.append(row)
        size += len(row[2])
        if len(group) >= most or size >= most_bytes:
            yield group
            group, size = [], 0
    if group:
        yield group


def _file_body(reading: Reading, batch: str, private: bool) -> Body:
    digest = sha256()
    with reading.source.open() as stream:
        for piece in iter(partial(stream.read, files.CHUNK), b""):
            digest.update(piece)
    about = {"format": reading.format, "name": file_name(reading.source.name), "size": reading.source.size}
    return new_body("file", batch=batch, sha256=digest.hexdigest(), private=private, **about)


class _Run:
    def __init__(self, store: Store, private: bool, dry_run: bool) -> None:
        self.store = store
        self.dry_run = dry_run
        self.batch = new_body("batch", private=private)
        self.private = private
        self.files: list[Body] = []
        self.known = _Known()
        self.reasons: Counter[str] = Counter()
        self.added = 0
        self._draft: Draft | None = None
        self._sizes: list[int] = []  # Captures in each of the draft's transactions.

    def spool(self, readings: Iterable[Reading], spool: IO[bytes], progress: Progress) -> int:
        """Read every file to its end, so that a bad row is found before anything is written."""

        def rows() -> Iterator[Row]:
            for number, reading in enumerate(readings):
                yield from _rows(number, reading, self.reasons)
                self.files.append(_file_body(reading, self.batch["id"], self.private))

        total = 0
        for group in _groups(rows(), _TURN, _TURN_BYTES):
            packed = marshal.dumps(group)
            spool.write(len(packed).to_bytes(8, "big") + packed)
            total += len(group)
            progress(total, None)
        spool.seek(0)
        return total

    def _new(self, view: View, rows: list[Row]) -> tuple[list[Row], Counter[str]]:
        self.known.refresh(view)
        new: dict[bytes, Row] = {}
        reasons: Counter[str] = Counter()
        for row in rows:
            if reason := "already imported" if row[1] in new else self.known.reason_to_skip(row[1]):
                reasons[reason] += 1
            else:
                new[row[1]] = row
        return list(new.values()), reasons

    def _add(self, draft: Draft, rows: list[Row]) -> Counter[str]:
        self._draft, self._sizes = draft, []
        new, reasons = self._new(draft.view, rows)
        for group in _groups(new, _TRANSACTION, _TRANSACTION_BYTES):
            needed = [self.batch, *(self.files[number] for number in dict.fromkeys(row[0] for row in group))]
            bodies = [body for body in needed if not draft.view.record(body["id"])]
            blob, start = draft.keep(b"\n".join([row[2] for row in group])), 0
            shared = {"blob": blob, "batch": self.batch["id"]} | ({"private": True} if self.private else {})
            for number, found, data, fields in group:
                body = new_body("capture")
                body.update(shared, start=start, size=len(data), sha256=sha256(data).hexdigest())
                body.update(fields, file=self.files[number]["id"], identity=found.hex())
                bodies.append(body)
                start += len(data) + 1
            draft.extend(bodies)
            draft.cut()
            self._sizes.append(len(group))
        return reasons

    def take_turn(self, rows: list[Row]) -> None:
        if self.dry_run:
            new, reasons = self.store.read(lambda view: self._new(view, rows))
            self.known.held.update(row[1] for row in new)
            self.added += len(new)
        else:
            try:
                reasons = self.store.write(lambda draft: self._add(draft, rows), checked=True)
            finally:
                self.added += sum(self._sizes[: self._draft.landed if self._draft else 0])
                self._draft = None
        self.reasons += reasons

    def landed(self, total: int) -> str:
        return f"{self.added:,} of {total:,} messages landed; importing again adds the rest."


def run(
    store: Store, readings: Iterable[Reading], *, private: bool, dry_run: bool, progress: Progress | None
) -> Imported:
    """Import the messages that the archive lacks. If writing fails part-way, the error says how many landed."""
    progress = progress or (lambda done, total: None)
    job = _Run(store, private, dry_run)
    with tempfile.SpooledTemporaryFile(32 << 20) as spool:
        try:
            total, done = job.spool(readings, spool, progress), 0
        except OSError as error:
            raise files.refusal(error, "read the import through", tempfile.gettempdir()) from error
        while size := int.from_bytes(spool.read(8), "big"):
            rows = marshal.loads(spool.read(size))
            try:
                job.take_turn(rows)
            except PuError as error:
                if dry_run:
                    raise
                raise type(error)(error.code, f"{error.cause} {job.landed(total)}", error.hint) from error
            except KeyboardInterrupt:
                raise KeyboardInterrupt("" if dry_run else job.landed(total)) from None
            done += len(rows)
            progress(done, total)
    batch = job.batch["id"] if job.added and not dry_run else None
    return Imported(batch, job.added, job.reasons.total(), dict(sorted(job.reasons.items())), dry_run)
