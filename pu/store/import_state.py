"""What an archive knows of its imports: their sizes, which are undone, and the messages held or forgotten."""

from pu.model.bodies import erased_ids
from pu.model.message_identity import tombstone_digest
from pu.store.index.view import View


def batch_size(view: View, batch: str) -> int:
    """How many captures an import brought."""
    return int(view.db.execute("SELECT total(last - first + 1) FROM runs WHERE batch = ?", (batch,)).fetchone()[0])


def undone_batches(view: View) -> set[str]:
    return {record.body["batch"] for record in view.records("type:withdraw")}


def not_undone(view: View) -> str:
    """An SQL condition on the captures table. What an undone import brought may be imported again."""
    undone = ",".join(f"'{batch}'" for batch in sorted(undone_batches(view)))
    return f"(batch IS NULL OR batch NOT IN ({undone}))"


class Known:
    """`refresh` keeps it level with the archive, reading only what is new."""

    def __init__(self) -> None:
        self.held: set[bytes] = set()
        self.erased: set[str] = set()  # The ids of forgotten records.
        self._forgotten: dict[str, set[str]] = {}
        self._count = 0
        self._removals: list[int] = []

    def refresh(self, view: View) -> None:
        removals = view.record_numbers("type:tombstone") + view.record_numbers("type:withdraw")
        if removals != self._removals or view.count < self._count:
            self.held, self._forgotten, self._count, self._removals = set(), {}, 0, removals
            tombstones = [record.body for record in view.records("type:tombstone")]
            self.erased = erased_ids(tombstones)
            for tombstone in tombstones:
                self._forgotten.setdefault(tombstone["pepper"], set()).update(tombstone["identities"])
        query = f"SELECT identity FROM captures WHERE n >= ? AND identity IS NOT NULL AND {not_undone(view)}"
        self.held.update([found for (found,) in view.db.execute(query, (self._count,))])
        self._count = view.count

    def is_forgotten(self, found: bytes) -> bool:
        return any(tombstone_digest(pepper, found.hex()) in stopped for pepper, stopped in self._forgotten.items())

    def reason_to_skip(self, found: bytes) -> str | None:
        if found in self.held:
            return "already imported"
        return "forgotten" if self._forgotten and self.is_forgotten(found) else None
