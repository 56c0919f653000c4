"""The archive that is pulled from. It is read straight from its files, so that not even an index is written there."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple, cast

from pu.model import bodies
from pu.model.time import stamp
from pu.model.vocabulary import ME
from pu.store import ledger
from pu.store.blobs import BlobReader
from pu.store.clock_history import reading_of
from pu.store.index import sync
from pu.store.index.schema import State
from pu.store.lines import Head, Transaction
from pu.store.store import Store
from pu.upkeep.backup import ledger_scan
from pu.upkeep.restore_privacy import may_hold_anything_private

if TYPE_CHECKING:
    from pu.model.record_types import Body, Origin

# These types of record belong to one archive alone. Tombstones do travel, but before the rest and by another way.
NOT_PULLED = ("archive", "clock", "key", "hold", "tombstone")


class LinePlace(NamedTuple):
    """Where a line of a ledger is, and which it is."""

    segment: str
    offset: int
    hash: str


class OtherArchive:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._segments = store.segments()
        tombstones = list(sync.tombstones(State(), store.memory, self._segments))
        self.tombstones = [body for _, body in tombstones if body["type"] == "tombstone"]
        self.erased_ids = bodies.erased_ids(self.tombstones)
        self._erasures = sync.Erasures(tombstones)
        self.reader = BlobReader(store.blobs)
        self.reader.earlier = self._erasures.earlier()
        self.archive_id = ledger_scan.archive_id(store)
        self.undone_batches = {body["batch"] for body in self._few("withdraw") if body["type"] == "withdraw"}
        # `bodies` fills these in as it reads.
        self.record_ids: set[str] = set()  # Of its records other than captures.
        self.held_claims: set[str] = set()  # The claims that it has pulled and not accepted.
        self.damaged = 0  # How many lines and records could not be read.
        self.last_line: LinePlace | None = None

    def close(self) -> None:
        self.reader.close()

    def may_hold_anything_private(self) -> bool:
        return may_hold_anything_private(self.store)

    def hides(self) -> list[Body]:
        return list(self._few("hide"))

    def _few(self, record_type: str) -> Iterator[Body]:
        """The records of a type that few lines hold, each with an `origin`. The other lines are not parsed."""
        opening = f'{{"type":"{record_type}"'.encode()
        for segment in self._segments:
            for raw in ledger.segment_lines(os.path.join(self.store.memory, segment.name), 0, segment.size):
                entries = ledger.entries([raw], Head(), last=segment is self._segments[-1]) if opening in raw else ()
                for transaction in (transaction for entry in entries for transaction in entry.transactions):
                    origin = _origin_of(transaction, self.archive_id or ME)
                    for digest, body in ledger_scan.digests_and_bodies(transaction):
                        is_sound = digest not in self._erasures.digests and not bodies.fault(body)
                        if body and is_sound and body["type"] == record_type:
                            yield _with_origin(body, origin)

    def bodies(self) -> Iterator[Body]:
        """The records that may be pulled, in order. Each has an `origin`, and a capture names its present blob."""
        archive_id = ME  # This stands in if the archive's own record is lost.
        self.damaged = 0
        offsets: Counter[str] = Counter()  # By segment, where its next line starts.
        for segment, entry in ledger.walk(self.store.memory, self._segments):
            if entry.problem:
                self.damaged += 1
            else:
                self.last_line = LinePlace(segment, offsets[segment], entry.transactions[0].head.hash)
            offsets[segment] += len(entry.raw)
            for transaction in entry.transactions:
                origin: Origin | None = None
                for digest, body in ledger_scan.digests_and_bodies(transaction):
                    if body is None or digest in self._erasures.digests:
                        continue
                    if bodies.fault(body):
                        self.damaged += 1
                        continue
                    if body["type"] == "capture":
                        body["blob"] = self._erasures.blob(body["blob"], transaction.head.seq)
                    else:
                        self.record_ids.add(body["id"])
                    if body["type"] == "archive":
                        archive_id = body["id"]
                    elif body["type"] == "hold" and "lifted" in body:
                        self.held_claims.discard(body["target"])
                    elif body["type"] == "hold":
                        self.held_claims.add(body["target"])
                    elif body["type"] not in NOT_PULLED:
                        origin = origin or _origin_of(transaction, archive_id)
                        yield _with_origin(body, origin)


def _origin_of(transaction: Transaction, archive_id: str) -> Origin:
    recorded = transaction.head.time
    origin: Origin = {"archive": archive_id, "time": stamp(recorded)}
    last = [body for _, body in ledger_scan.digests_and_bodies(transaction)][-1:]  # A `clock` record comes last.
    reading = reading_of((body for body in last if body and not bodies.fault(body)), recorded)
    if reading != recorded:
        origin["clock"] = stamp(reading)
    return origin


def _with_origin(body: Body, origin: Origin) -> Body:
    """A copy that has an origin, and whose first field is its type: scans of the ledger's bytes rely on that order."""
    fields: dict[str, object] = {"type": body["type"], **body}
    fields.setdefault("origin", origin)
    return cast("Body", fields)  # Its shape has just been checked.
