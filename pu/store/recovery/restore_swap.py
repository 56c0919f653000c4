"""Putting a staged archive in the place of the present one, so that a crash leaves one or the other.

The lock lives in memory/, so that folder cannot be renamed. Instead the staged archive is moved to
memory/restoring. A plan written there decides the matter, and whoever holds the lock next moves the files into place.
"""

from __future__ import annotations

import errno
import json
import os
import shutil
import sqlite3
from contextlib import closing, suppress
from typing import TYPE_CHECKING

from pu.store import ledger, platform
from pu.store.blobs import Blobs
from pu.store.index import schema

if TYPE_CHECKING:
    from pu.store.store import Store

_PLAN = "plan.json"


def commit(store: Store, staged: Store) -> None:
    """From here on `staged` is the archive. The caller holds the lock, and calls `finish` next."""
    plan = {"segments": [segment.name for segment in staged.segments()], "blobs": list(staged.blobs.names())}
    try:
        platform.move(staged.root, store.restoring)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        for folder, _, names in os.walk(staged.root):  # backups/ may be a link to another disk.
            for path in (os.path.join(folder, name) for name in names):
                platform.write_whole(
                    os.path.join(store.restoring, os.path.relpath(path, staged.root)), platform.chunks(path)
                )
    platform.write_whole(os.path.join(store.restoring, _PLAN), [json.dumps(plan).encode()])


def is_committed(store: Store) -> bool:
    return os.path.exists(os.path.join(store.restoring, _PLAN))


def finish(store: Store) -> None:
    """Carry a committed swap through, or drop one that is not. It may be repeated. The caller holds the lock."""
    path = os.path.join(store.restoring, _PLAN)
    if os.path.exists(path):
        try:
            plan = json.loads(b"".join(platform.chunks(path)))
            segments, blobs = set(plan["segments"]), set(plan["blobs"])
        except (ValueError, TypeError, LookupError) as error:
            raise OSError(errno.EIO, "The plan of an interrupted restore is damaged", path) from error
        platform.sync_folder(store.restoring)  # Whoever committed may have died before this.
        schema.empty(store.index_path, min(store.timeout, 5))  # This waits for those who are reading the old archive.
        _move_blobs(store, blobs)
        _move_ledger(store, segments)
        for name in platform.names(os.path.join(store.restoring, "backups")):
            _bring(os.path.join(store.restoring, "backups", name), os.path.join(store.backups, name))
            platform.sync_folder(store.backups)
        _copy_index(store)
        os.remove(path)
        platform.sync_folder(store.restoring)
    remove(store.restoring)
    platform.sync_folder(store.memory)


def _move_blobs(store: Store, wanted: set[str]) -> None:
    staged = Blobs(os.path.join(store.restoring, "sources"))
    for name in staged.names():
        _bring(staged.path(name), store.blobs.path(name))
    for name in store.blobs.names():
        if name not in wanted:
            remove(store.blobs.path(name))
    for prefix in platform.names(store.blobs.folder):
        if len(prefix) == 2:
            platform.sync_folder(os.path.join(store.blobs.folder, prefix))


def _move_ledger(store: Store, wanted: set[str]) -> None:
    staged = os.path.join(store.restoring, "memory")
    for name in platform.names(staged):
        if ledger.is_segment(name):
            _bring(os.path.join(staged, name), os.path.join(store.memory, name))
    for name in platform.names(store.memory):
        if ledger.is_segment(name) and name not in wanted:
            remove(os.path.join(store.memory, name))
    platform.sync_folder(store.memory)


def _bring(source: str, target: str) -> None:
    platform.make_folder(os.path.dirname(target))
    try:
        platform.replace(source, target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        platform.write_whole(target, platform.chunks(source))  # sources/ may be a link to another disk.


def _copy_index(store: Store) -> None:
    """Spare the next reader a rebuild. If this fails, that reader rebuilds as usual."""
    staged = os.path.join(store.restoring, "memory", schema.NAME)
    if os.path.exists(staged):
        with (
            suppress(sqlite3.Error),
            closing(schema.connect(staged, 0)) as source,
            closing(schema.connect(store.index_path, 1)) as target,
        ):
            source.backup(target, progress=_unless_busy)


def _unless_busy(status: int, remaining: int, total: int) -> None:
    if status in (5, 6):  # SQLITE_BUSY and SQLITE_LOCKED, at which a backup would try again for ever.
        raise sqlite3.OperationalError("database is locked")


def remove(path: str) -> None:
    """A file or a whole folder, if it is there."""
    with suppress(FileNotFoundError):
        if os.path.isdir(path) and not os.path.islink(path):
            shutil.rmtree(path)
        else:
            os.remove(path)
