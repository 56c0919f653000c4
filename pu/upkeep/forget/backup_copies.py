"""Finding the backups that still hold a record, since forgetting changes none of them."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress

from pu.model.errors import PuError
from pu.store import ledger
from pu.store.store import Store
from pu.upkeep.backup import catalog, upkeep_lock, zip_file

_RECORD_ID = re.compile(rb'\{"type":"[^"]*","id":"([0-9a-f]{20})"')


def holding(store: Store, ids: set[str]) -> list[str]:
    """The known snapshots and replaced archives whose ledger still holds a record with one of these ids.

    A snapshot too damaged to tell is included. A folder of snapshots that is out of reach is mentioned through
    `notify`. What a killed snapshot, pull or restore left behind is removed, since it may hold the records too.
    """
    store.remove_abandoned_copies()
    with suppress(OSError):
        upkeep_lock.clean_up_if_idle(store)
    if not ids:
        return []
    wanted = {id.encode() for id in ids}
    snapshots = catalog.all_zips(store)
    found = [path for path in snapshots if _snapshot_may_hold(path, wanted)]
    found += [root for root in catalog.replaced_archives(store) if _archive_may_hold(root, wanted)]
    folders_read = {os.path.dirname(path) for path in snapshots}
    for folder in catalog.other_folders(store):
        if folder not in folders_read:
            store.notify(f"The snapshots in {folder} are out of reach, and may hold these records too.")
    return found


def _snapshot_may_hold(path: str, ids: set[bytes]) -> bool:
    try:
        with zip_file.opened(path) as snapshot:
            return any(_lines_hold(snapshot.read(name, by_line=True), ids) for name in snapshot.manifest.segments)
    except PuError:
        return catalog.has_snapshot_name(path)  # Any other zip that cannot be read is probably no snapshot at all.


def _archive_may_hold(root: str, ids: set[bytes]) -> bool:
    memory = os.path.join(root, "memory")
    try:
        return any(
            _lines_hold(ledger.segment_lines(os.path.join(memory, segment.name), 0, segment.size), ids)
            for segment in ledger.segments(memory)
        )
    except OSError:
        return True


def _lines_hold(raw_lines: Iterable[bytes], ids: set[bytes]) -> bool:
    return any(not ids.isdisjoint(_RECORD_ID.findall(raw)) for raw in raw_lines)
