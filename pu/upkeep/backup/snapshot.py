"""Cutting snapshots, listing and pruning them, and finding the ones that hold a record."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from contextlib import closing, nullcontext, suppress
from datetime import datetime
from typing import NamedTuple

from pu import __version__
from pu.model.errors import PuError, StorageError, UsageError
from pu.model.time import DAY, utc
from pu.store import clock, ledger, location, platform
from pu.store.index.schema import State
from pu.store.ledger import Segment
from pu.store.store import Store
from pu.upkeep.backup import catalog, ledger_scan, manifest, pyz, zip_file
from pu.upkeep.backup.catalog import Known
from pu.upkeep.backup.manifest import Manifest
from pu.upkeep.validate.integrity import validate

DUE_AFTER = 7 * DAY
_UNLOCKED_TRIES = 2
_RECORD_ID = re.compile(rb'\{"type":"[^"]*","id":"([0-9a-f]{20})"')
_README = b"""This is a snapshot of a pu archive, with the program that wrote it. It needs Python 3.10 or later.

To restore it, take pu.pyz out of this zip and run:

    python3 pu.pyz restore THIS_FILE.zip --home NEW_FOLDER --scope all --apply

Without pu: memory/ is the ledger, in JSON Lines. A record of the type "capture" stands for `size` bytes at `start`
in the file under sources/ that its `blob` names, or that a later "tombstone" record puts in that one's place.
manifest.json has the size and SHA-256 of every other file.
"""


class SnapshotResult(NamedTuple):
    path: str | None  # None if none was due.
    size: int | None
    transactions: int | None
    reason: str | None  # Why none was due: "unchanged" or "too-soon".
    latest: str | None  # The newest good snapshot in the folder.
    pruned: list[str]


class Listing(NamedTuple):
    path: str
    size: int
    created: datetime | None  # This and what follows are None if its manifest cannot be read.
    transactions: int | None
    archive: str | None
    state: str  # "good", "damaged", "diverged" if it holds transactions that the ledger lacks, or "other-archive".


def cut(store: Store, to: str | None = None, *, if_due: bool = False, keep: int | None = None) -> SnapshotResult:
    """Write and verify a snapshot. It has its name only once it is whole, and only then are others pruned."""
    if keep is not None and (type(keep) is not int or keep < 1):
        raise UsageError("usage", "--keep must be 1 or more.", "The last good snapshot is never pruned.")
    folder = _folder(store, to)
    store.require()
    with store.storage_errors("cut a snapshot of"), catalog.upkeep(store):
        result = _unless_due(store, folder) if if_due else None
        if result is None:
            _require_valid(store)
            path, written = _cut(store, folder)
            result = SnapshotResult(path, os.path.getsize(path), written.head.seq, None, path, [])
        return result._replace(pruned=_prune(store, folder, keep, result.latest)) if keep else result


def _folder(store: Store, to: str | None) -> str:
    if to is None:
        return store.backups
    folder = location.absolute(to)
    for inside in (store.memory, store.blobs.folder):
        if (os.path.realpath(folder) + os.sep).startswith(os.path.realpath(inside) + os.sep):
            raise UsageError("bad-path", f"{folder} is part of the archive itself.", "Name a folder elsewhere.")
    if os.path.exists(folder) and not os.path.isdir(folder):
        raise PuError("bad-path", f"{folder} is a file.", "Name a folder.")
    return folder


def _ancestors(store: Store, paths: Iterable[str]) -> list[Known]:
    """The snapshots whose every transaction is in the ledger, newest first."""
    found = catalog.known(paths, ledger_scan.archive_id(store))
    hashes = ledger_scan.hashes_at(store, {one.head.seq for one in found})
    found = [one for one in found if hashes.get(one.head.seq) == one.head.hash]
    return sorted(found, key=lambda one: -one.head.seq)  # The clock may have been wrong for some.


def _unless_due(store: Store, folder: str) -> SnapshotResult | None:
    last = next((one for one in _ancestors(store, catalog.zips(folder)) if not catalog.problem(one.path)), None)
    if last is None:
        return None
    state = store.read(lambda view: view.state)
    if state.damage or (state.lost and state.lost[0] > state.head.seq):  # Validation is about to say so.
        return None
    if state.head.hash == last.head.hash:
        return SnapshotResult(None, None, None, "unchanged", last.path, [])
    if 0 <= clock.now() - last.created < DUE_AFTER:
        return SnapshotResult(None, None, None, "too-soon", last.path, [])
    return None


def _require_valid(store: Store) -> None:
    if store.read(lambda view: view.state.unfinished):
        store.write(lambda draft: None)  # This finishes an interrupted forget.
    errors = [finding for finding in validate(store, snapshots=False).findings if finding.severity == "error"]
    if errors:
        cause = f"No snapshot was cut, because the archive fails validation: {errors[0].code} at {errors[0].location}."
        raise StorageError("validation-failed", cause, "Run `pu validate`; earlier snapshots are untouched.")


def _cut(store: Store, folder: str) -> tuple[str, Manifest]:
    """Copy without the lock, and start again if something is forgotten meanwhile. The last try keeps the lock."""
    archive, code = ledger_scan.archive_id(store) or "", pyz.build()
    temporary = os.path.join(folder, f"{catalog.UNFINISHED}{archive[:8]}-{os.urandom(4).hex()}")
    tries = 0
    while True:
        tries += 1
        last = tries > _UNLOCKED_TRIES
        lock = nullcontext if last else store.locked
        with store.locked() if last else nullcontext():
            with lock():
                segments = store.write_locked(lambda draft: _whole_lines(draft.view.state))
                forgotten = len(ledger_scan.tombstones(store))
            try:
                failure = None
                try:
                    platform.make_folder(folder)
                    catalog.clear_unfinished(folder, archive)
                    written = _write(store, segments, code, temporary)
                    with zip_file.opened(temporary) as snapshot:
                        snapshot.verify()
                except OSError as error:
                    failure = platform.refusal(error, "write a snapshot in", folder)
                except StorageError as error:
                    cause = f"No snapshot was cut, because it failed its check after writing. {error.cause}"
                    failure = StorageError(error.code, cause, "Run `pu validate`, and check the disk.")
                with lock():  # A forget comes wholly before this, or finds the snapshot and names it.
                    if last or len(ledger_scan.tombstones(store)) == forgotten:
                        if failure:
                            raise failure
                        return _publish(store, temporary, written), written
            finally:
                platform.discard(temporary)


def _whole_lines(state: State) -> list[Segment]:
    """The ledger without a torn end, which the next write would cut off."""
    return [Segment(name, seen["end"], 0) for name, seen in state.segments.items() if seen["end"]]


def _write(store: Store, segments: list[Segment], code: bytes, path: str) -> Manifest:
    found, created = ledger_scan.contents(ledger_scan.transactions(store, segments)), clock.now()
    with closing(zip_file.Writer(path, created)) as writer:
        writer.add(manifest.README, [_README], len(_README))
        writer.add(manifest.CODE, [code], len(code))
        for name, size, _ in segments:
            writer.add(f"memory/{name}", platform.chunks(os.path.join(store.memory, name), 0, size), size)
        for name in sorted(found.blobs):
            source = store.blobs.path(name)
            writer.add(manifest.blob_member(name), platform.chunks(source), os.path.getsize(source))
        tombstones = [body["id"] for body in found.tombstones]
        written = Manifest(found.archive or "", created, __version__, found.head, tombstones, dict(writer.listed))
        data = manifest.encode(written)
        writer.add(manifest.NAME, [data], len(data))
        writer.seal()
    return written._replace(files={})  # Verifying reads the list again, and it may be long.


def _publish(store: Store, temporary: str, written: Manifest) -> str:
    name = f"pu-{catalog.dated(written.created)}-{written.archive[:8]}"
    path, present = catalog.unused(os.path.join(os.path.dirname(temporary), name), ".zip"), catalog.load(store)
    undone = [other for other in present.undone if other != catalog.key(store, path)]
    catalog.save(store, catalog.including(store, present._replace(undone=undone), path))
    platform.move(temporary, path)
    return path


def _prune(store: Store, folder: str, keep: int, latest: str | None) -> list[str]:
    """Delete those older than the newest `keep` good ones. One that was renamed, or holds what they lack, stays."""
    pruned, good = [], 1
    for one in _ancestors(store, filter(catalog.is_named, catalog.zips(folder))):
        if one.path == latest:
            continue
        if good < keep:
            good += not catalog.problem(one.path)
            continue
        try:
            os.remove(one.path)
            pruned.append(one.path)
        except OSError as error:
            store.notify(platform.refusal(error, "prune", one.path).cause)
    if latest:
        catalog.save(store, catalog.including(store, catalog.load(store), latest))
    return pruned


def listed(store: Store, to: str | None = None) -> list[Listing]:
    """The snapshots in one folder, or else all that the archive knows of, oldest first. Each is checked."""
    with store.storage_errors("read"):
        paths = catalog.everywhere(store) if to is None else catalog.zips(location.absolute(to))
        if not paths:
            store.require()
        archive, readable = ledger_scan.archive_id(store), catalog.known(paths, None)[::-1]
        hashes = ledger_scan.hashes_at(store, {one.head.seq for one in readable})
        unreadable = filter(catalog.is_named, sorted(set(paths) - {one.path for one in readable}))
        rows = [Listing(path, os.path.getsize(path), None, None, None, "damaged") for path in unreadable]
        for path, of, created, head, _ in readable:
            if catalog.problem(path):
                state = "damaged"
            elif archive is None or hashes.get(head.seq) == head.hash:
                state = "good"
            else:
                state = "diverged" if of == archive else "other-archive"
            rows.append(Listing(path, os.path.getsize(path), utc(created), head.seq, of, state))
        return rows


def unpack(path: str, root: str) -> Manifest:
    """Make the empty or absent folder `root` an archive that holds the snapshot's data.

    The whole snapshot is verified first, so nothing is written if it is refused.
    """
    try:
        if platform.names(root):
            raise StorageError("bad-path", f"{root} is not empty.", "Name a new folder.")
        with zip_file.opened(path) as snapshot:
            snapshot.verify()
            snapshot.write_to(root)
            return snapshot.manifest
    except OSError as error:
        raise platform.refusal(error, f"unpack {path} into", root) from error


def holding(store: Store, ids: set[str]) -> list[str]:
    """The known snapshots and replaced archives whose ledger still holds a record with one of these ids.

    A snapshot too damaged to tell is included. A folder of snapshots that is out of reach is mentioned through
    `notify`. What a killed snapshot or restore left behind is removed, since it may hold the records too.
    """
    with suppress(OSError):
        catalog.tidy(store)
    if not ids:
        return []
    wanted = {id.encode() for id in ids}

    def holds(raw_lines: Iterable[bytes]) -> bool:
        return any(not wanted.isdisjoint(_RECORD_ID.findall(raw)) for raw in raw_lines)

    found, reached = [], catalog.everywhere(store)
    for path in reached:
        try:
            with zip_file.opened(path) as snapshot:
                held = any(holds(snapshot.read(name, by_line=True)) for name in snapshot.manifest.segments)
        except PuError:
            held = catalog.is_named(path)
        found += [path] * held
    for root in catalog.replaced(store):
        memory = os.path.join(root, "memory")
        try:
            kept = [(os.path.join(memory, name), size) for name, size, _ in ledger.segments(memory)]
            held = any(holds(ledger.segment_lines(path, 0, size)) for path, size in kept)
        except OSError:
            held = True
        found += [root] * held
    for folder in catalog.folders(store)[1:]:
        if folder not in map(os.path.dirname, reached):
            store.notify(f"The snapshots in {folder} are out of reach, and may hold these records too.")
    return found
