"""A mark of the state of an archive's files, which tells whether an earlier check of them is out of date."""

import os
from hashlib import sha256

from pu.store.store import Store
from pu.upkeep.backup import catalog


def fingerprint(store: Store) -> str:
    """A digest of the name, size and time of each file that validation reads. No file is opened to make it."""
    with store.storage_errors("read"):
        segments = [os.path.join(store.memory, segment.name) for segment in store.segments()]
        blobs = [store.blobs.path(name) for name in store.blobs.names()]
        paths = sorted([*segments, *blobs, store.index_path, *catalog.own_zips(store)])
    return sha256(repr([(path, _signature(path)) for path in paths]).encode()).hexdigest()


def _signature(path: str) -> tuple[int, ...]:
    try:
        status = os.stat(path)
    except OSError:
        return ()
    return status.st_size, status.st_mtime_ns, status.st_mode
