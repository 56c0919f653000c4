"""Everything that an archive is known to have forgotten, so that neither a restore nor a repair brings it back."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress

from pu.model import bodies
from pu.model.errors import PuError
from pu.model.message_identity import tombstone_digest
from pu.model.records import Body
from pu.store.draft import new_body
from pu.store.index import schema
from pu.store.lines import Transaction
from pu.store.store import INDEX_FAULTS, Store
from pu.upkeep.backup import catalog, ledger_scan, zip_file

_MARK = b'{"type":"tombstone"'


def remembered(store: Store, snapshots: Iterable[catalog.Known]) -> list[Body]:
    """The ledger's tombstones, and those that it has lost but the index or one of these snapshots still has."""
    found = {body["id"]: body for body in ledger_scan.tombstones(store)}
    for one in snapshots:
        if not found.keys() >= set(one.tombstones):
            with suppress(PuError), zip_file.opened(one.path) as snapshot:
                for transaction in snapshot.sound_lines(_MARK):
                    for body in filter(_is_tombstone, filter(None, transaction.bodies)):
                        found.setdefault(body["id"], body)
    for body in _indexed(store):
        found.setdefault(body["id"], body)
    return list(found.values())


def _is_tombstone(body: Body) -> bool:
    return not bodies.fault(body) and body["type"] == "tombstone"


def _indexed(store: Store) -> Iterator[Body]:
    if os.path.exists(store.index_path):
        with suppress(*INDEX_FAULTS), closing(schema.connect(store.index_path, 1)) as db:
            query = "SELECT r, time, body, crc FROM subjects JOIN records USING (r) WHERE key = ? ORDER BY r"
            rows = db.execute(query, ("type:tombstone",))
            yield from filter(_is_tombstone, [json.loads(schema.unsealed(row)[2]) for row in rows])


def blanks(store: Store) -> set[str]:
    """The digests of the ledger's blank bodies. No accident makes one, so each was forgotten, tombstone or not."""
    return {digest for raw in ledger_scan.raw_lines(store) for digest in ledger_scan.blanks(raw)}


def standing_in(digests: set[str], found: Iterable[Transaction]) -> list[Body]:
    """A tombstone for the records with these digests, in place of one that is lost. None if none of them is there."""
    doomed = [
        (digest, body)
        for transaction in (found if digests else ())
        for digest, body in zip(transaction.digests, transaction.bodies, strict=True)
        if digest in digests and body and not bodies.fault(body)
    ]
    pepper = os.urandom(16).hex()
    erased = [{"id": body["id"], "digest": digest} for digest, body in doomed]
    identities = [tombstone_digest(pepper, body["identity"]) for _, body in doomed if "identity" in body]
    return [new_body("tombstone", erased=erased, blobs=[], pepper=pepper, identities=identities)] if doomed else []
