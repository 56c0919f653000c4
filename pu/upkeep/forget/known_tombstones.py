"""Everything that an archive is known to have forgotten, so that neither a restore nor a repair brings it back."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, TypeGuard

from pu.model import bodies
from pu.model.errors import PuError
from pu.model.message_identity import tombstone_digest
from pu.store.draft import new_body
from pu.store.index import inspection
from pu.store.lines import Transaction
from pu.store.store import Store
from pu.upkeep.backup import ledger_scan, zip_file
from pu.upkeep.backup.catalog import SnapshotInfo

if TYPE_CHECKING:
    from pu.model.record_types import Erased, TombstoneBody

_TOMBSTONE_OPENING = b'{"type":"tombstone"'
_INDEX_WAIT_SECONDS = 1
_PEPPER_BYTES = 16


def gather(store: Store, snapshots: Iterable[SnapshotInfo]) -> list[TombstoneBody]:
    """The ledger's tombstones, and those that it has lost but the index or one of these snapshots still has."""
    found = {body["id"]: body for body in ledger_scan.tombstones(store)}
    for info in snapshots:
        if any(id not in found for id in info.tombstones):
            for body in _in_snapshot(info.path):
                found.setdefault(body["id"], body)
    for body in filter(_is_tombstone, inspection.saved_tombstones(store.index_path, _INDEX_WAIT_SECONDS)):
        found.setdefault(body["id"], body)
    return list(found.values())


def _in_snapshot(path: str) -> Iterator[TombstoneBody]:
    with suppress(PuError), zip_file.opened(path) as snapshot:
        for transaction in snapshot.sound_lines(_TOMBSTONE_OPENING):
            yield from filter(_is_tombstone, transaction.bodies)


def _is_tombstone(body: object) -> TypeGuard[TombstoneBody]:
    return isinstance(body, dict) and body.get("type") == "tombstone" and not bodies.fault(body)


def new_pepper() -> str:
    """The random text that a tombstone mixes into the identities of the messages that it forgets."""
    return os.urandom(_PEPPER_BYTES).hex()


def replacement_for_lost(digests: set[str], transactions: Iterable[Transaction]) -> TombstoneBody | None:
    """A tombstone for the records with these digests, in place of one that is lost. None if none of them is there."""
    if not digests:
        return None
    pepper = new_pepper()
    erased: list[Erased] = []
    identities = []
    for transaction in transactions:
        for digest, body in ledger_scan.digests_and_bodies(transaction):
            if digest in digests and body and not bodies.fault(body):
                erased.append({"id": body["id"], "digest": digest})
                if "identity" in body:
                    identities.append(tombstone_digest(pepper, body["identity"]))
    return new_body("tombstone", erased=erased, blobs=[], pepper=pepper, identities=identities) if erased else None
