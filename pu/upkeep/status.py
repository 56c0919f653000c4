"""How large an archive is, and where."""

import os
from datetime import datetime
from typing import NamedTuple

from pu.derive.attachments.marks import count_unread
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
    format: int  # The latest version that this pu reads and writes.
    captures: int  # Without those of imports that were undone.
    transactions: int
    head: str | None  # The hash of the last transaction.
    first_recorded: datetime | None
    last_recorded: datetime | None
    bytes: dict[str, int]
    damage: list[str]
    last_snapshot: LastSnapshot | None
    unread_attachments: int = 0  # Those that nothing has tried to get the text of.
    withdrawn: int = 0  # The captures of imports that were undone. They are still on disk.


def status(store: Store, view: View) -> Status:
    head, began = view.state.head, view.began()
    ledger_sizes = [segment["size"] for segment in view.state.segments.values()]
    return Status(
        home=store.root,
        exists=any(ledger_sizes),
        format=lines.VERSION,
        captures=view.size()[0],
        transactions=head.seq,
        head=head.hash if head.seq else None,
        first_recorded=None if began is None else utc(began),
        last_recorded=None if began is None else utc(view.dating.written_by(head.time)),
        bytes={
            "ledger": sum(ledger_sizes),
            "sources": sum(_size(store.blobs.path(name)) for name in store.blobs.names()),
            "index": _size(store.index_path),
        },
        damage=view.state.damage,
        last_snapshot=_last_snapshot(store),
        unread_attachments=count_unread(view),
        withdrawn=0 if view.public else view.count - view.size()[0],
    )


def _last_snapshot(store: Store) -> LastSnapshot | None:
    latest = catalog.latest(store)
    return LastSnapshot(latest.path, utc(latest.created), latest.head.seq) if latest else None


def _size(path: str) -> int:
    try:
        return os.stat(path).st_size
    except FileNotFoundError:
        return 0
