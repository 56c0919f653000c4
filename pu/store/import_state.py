"""What an archive knows of its imports: their sizes, which are undone, and the messages held or forgotten."""

from pu.model.bodies import erased_ids
from pu.model.message_identity import tombstone_digest
from pu.store.index import keys
from pu.store.index.view import View


def batch_size(view: View, batch: str) -> int:
    """How many captures an import brought."""
    return sum(map(len, view.batch_runs(batch)))


def undone_batches(view: View) -> set[str]:
    """The ids of the imports that were undone. What they brought may be imported again."""
    return {record.body["batch"] for record in view.records(keys.WITHDRAWALS)}


class KnownMessages:
    """The messages that an import or a pull must skip, by identity. It is empty until the first `refresh`."""

    def __init__(self) -> None:
        self.held: set[bytes] = set()  # The identities of the messages that are stored and not undone.
        self.erased: set[str] = set()  # The ids of forgotten records.
        self._forgotten_by_pepper: dict[str, set[str]] = {}  # The `tombstone_digest` of each forgotten identity.
        self._captures_read = 0
        self._removals: list[int] = []  # The record numbers of the tombstones and withdrawals.

    def refresh(self, view: View) -> None:
        """Bring it up to date. Only new captures are read, unless a forget, an undo or a restore has removed some."""
        removals = view.record_numbers(keys.TOMBSTONES) + view.record_numbers(keys.WITHDRAWALS)
        if removals != self._removals or view.count < self._captures_read:
            self._removals = removals
            self._start_again(view)
        new = view.scans.identities(start=self._captures_read, except_batches=undone_batches(view))
        self.held.update([identity for identity, _ in new])
        self._captures_read = view.count

    def _start_again(self, view: View) -> None:
        self.held = set()
        self._captures_read = 0
        tombstones = [record.body for record in view.records(keys.TOMBSTONES)]
        self.erased = erased_ids(tombstones)
        self._forgotten_by_pepper = {}
        for tombstone in tombstones:
            self._forgotten_by_pepper.setdefault(tombstone["pepper"], set()).update(tombstone["identities"])

    def is_forgotten(self, identity: bytes) -> bool:
        return any(
            tombstone_digest(pepper, identity.hex()) in digests for pepper, digests in self._forgotten_by_pepper.items()
        )

    def reason_to_skip(self, identity: bytes) -> str | None:
        if identity in self.held:
            return "already imported"
        return "forgotten" if self._forgotten_by_pepper and self.is_forgotten(identity) else None
