"""How large an archive is, and where."""

import os
from datetime import datetime
from typing import NamedTuple

from pu.model.time import utc
from pu.store import lines
from pu.store.index.view import View
from pu.store.store import Store
from pu.upkeep.backup import catalog


class LastSnapshot(NamedTuple):
    path: str
    created: datetime
    transactions: int


class Status(NamedTuple):
    home: str
    exists: bool
    format: int
    captures: int
    transactions: int
    head: str | None  # The hash of the last transaction.
    first_recorded: datetime | None
    last_recorded: datetime | None
    bytes: dict[str, int]
    damage: list[str]
    last_snapshot: LastSnapshot | None


def status(store: Store, view: View) -> Status:
    head, began = view.state.head, view.began()
    sizes = {
        "ledger": sum(segment["size"] for segment in view.state.segments.values()),
        "sources": sum(_size(store.blobs.path(name)) for name in store.blobs.names()),
        "index": _size(store.index_path),
    }
    first, last = (None, None) if began is None else (utc(began), utc(head.time))
    counts = (view.size()[0] if view.public else view.count, head.seq, head.hash if head.seq else None)
    exists = any(segment["size"] for segment in view.state.segments.values())
    latest = catalog.latest(store)
    snapshot = LastSnapshot(latest.path, utc(latest.created), latest.head.seq) if latest else None
    return Status(store.root, exists, lines.VERSION, *counts, first, last, sizes, view.state.damage, snapshot)


def _size(path: str) -> int:
    try:
        return os.stat(path).st_size
    except FileNotFoundError:
        return 0
