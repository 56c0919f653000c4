"""Queries that go through every capture, for imports and upkeep.

They include hidden captures: a message that was imported or must be erased counts whoever may see it.
"""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

from pu.model.records import heading
from pu.store.index.schema import VARIABLES, State, listed, marks
from pu.store.index.scope import Scope

if TYPE_CHECKING:
    from pu.store.index.capture_queries import Relation

_RANGE_COLUMNS = "id, lower(hex(blob)), start, size, lower(hex(sha256))"


class StoredRange(NamedTuple):
    """Where a capture's bytes are."""

    id: str
    blob: str
    start: int
    size: int
    sha256: str


class Fingerprint(NamedTuple):
    """What a capture is known by."""

    position: int
    id: str
    identity: str | None
    flagged_private: bool


class Scans:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def _rows(self, columns: str, where: str = "1", *values: object) -> Iterator[tuple[Any, ...]]:
        return self._scope._capture_rows(columns, where, values, hidden_too=True)

    def capture_ids(self) -> Iterator[str]:
        return (id for (id,) in self._rows("id"))

    def all_ids(self) -> set[str]:
        """The id of every record, of any type."""
        records = self._scope.db.execute(f"SELECT id FROM records WHERE {self._scope._recorded('+r')}")
        return {*self.capture_ids(), *(id for (id,) in records)}

    def headings(self, batch: str) -> Iterator[tuple[bytes, str]]:
        """The identity and the `Capture.heading` of each capture that an import brought."""
        in_batch = "n IN (SELECT c.n FROM runs JOIN captures c ON c.n BETWEEN first AND last WHERE runs.batch = ?)"
        for identity, more in self._rows("identity, more", in_batch, batch):
            fields = json.loads(more or "{}")
            yield identity, heading(fields.get("title"), fields.get("file_name"), fields.get("tags", ()))

    def stored_ranges(self) -> Iterator[StoredRange]:
        """In ledger order."""
        return map(StoredRange._make, self._rows(_RANGE_COLUMNS))

    def stored_ranges_in(self, blobs: Collection[str], hashes: Collection[str]) -> Iterator[StoredRange]:
        """Those of the `stored_ranges` that are in one of these blobs, or have one of these hashes."""
        blob_list, hash_list = (
            ",".join(f"x'{bytes.fromhex(name).hex()}'" for name in some) for some in (blobs, hashes)
        )
        is_short = len(blobs) + len(hashes) <= VARIABLES
        where = f"blob IN ({blob_list}) OR sha256 IN ({hash_list})" if is_short else "1"
        found = map(StoredRange._make, self._rows(_RANGE_COLUMNS, where))
        return (stored for stored in found if stored.blob in blobs or stored.sha256 in hashes)

    def state_before(self, ids: Collection[str], folder: str) -> State | None:
        """What the index had read before the first of these records, if they are recent and the archive is sound."""
        from pu.store.index import rewind

        db, state = self._scope.db, self._scope.state
        time = rewind.earliest_time(db, state, ids)
        return None if time is None else rewind.state_before(db, state, folder, time)

    def identities(self, *, start: int = 0, except_batches: Collection[str] = ()) -> Iterator[tuple[bytes, str]]:
        """The message identity and the id of each capture that has one, from position `start` on."""
        rows = self._rows("identity, id, batch", "n >= ? AND identity IS NOT NULL", start)
        return ((identity, id) for identity, id, batch in rows if batch not in except_batches)

    def identities_at(self, positions: Iterable[int]) -> dict[int, bytes | None]:
        return dict(self._rows("n, identity", f"n IN ({listed(positions)})"))

    def fingerprints(self, positions: Iterable[int]) -> Iterator[Fingerprint]:
        if isinstance(positions, range):
            where = f"n >= {positions.start} AND n < {positions.stop}"
        else:
            where = f"n IN ({listed(positions)})"
        for position, id, identity, private in self._rows("n, id, identity, private", where):
            yield Fingerprint(position, id, identity.hex() if identity else None, bool(private))

    @contextmanager
    def without(self, ids: Collection[str]) -> Iterator[None]:
        """For the length of the block, new views on this index find no record with these ids. It must be writable."""
        db = self._scope.db
        gone = [(position,) for position, id in self._rows("n, id") if id in ids]
        db.execute("SAVEPOINT lacking")
        try:
            db.executemany("DELETE FROM captures WHERE n = ?", gone)
            db.executemany("DELETE FROM records WHERE id = ?", [(id,) for id in ids])
            db.execute("DELETE FROM subjects WHERE r NOT IN (SELECT r FROM records)")
            yield
        finally:
            db.execute("ROLLBACK TO lacking")
            db.execute("RELEASE lacking")

    def relations(self, *wanted: Relation) -> list[tuple[Relation, str, str]]:
        """Each relation of these kinds: its kind, the id of the capture that has it, and the id that it points to."""
        where = f"relation IN ({marks(wanted)}) AND {self._scope._captured()}"
        query = f"SELECT relation, id, target FROM relations JOIN captures USING (n) WHERE {where}"
        return self._scope.db.execute(query, wanted).fetchall()

    def batches(self) -> list[tuple[str, str]]:
        """Each import that a capture names, with the id of one such capture."""
        query = f"SELECT batch, min(id) FROM captures WHERE batch NOT NULL AND {self._scope._captured()} GROUP BY batch"
        return self._scope.db.execute(query).fetchall()
