"""Cutting snapshots, and pruning, listing and unpacking them."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import closing, nullcontext
from datetime import datetime
from typing import NamedTuple

from pu import __version__
from pu.model.errors import PuError, StorageError, UsageError
from pu.model.messages import Message
from pu.model.time import DAY, utc
from pu.store import clock, location, platform
from pu.store.index.schema import State
from pu.store.ledger import Segment
from pu.store.store import Store
from pu.upkeep.backup import catalog, ledger_scan, manifest, pyz, upkeep_lock, zip_file
from pu.upkeep.backup.catalog import SnapshotInfo
from pu.upkeep.backup.manifest import Manifest
from pu.upkeep.validate.integrity import validate

DUE_AFTER = 7 * DAY
_UNLOCKED_TRIES = 2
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
        raise UsageError("usage", Message("upkeep.keep-too-few"), "The last good snapshot is never pruned.", keep=keep)
    folder = _target_folder(store, to)
    store.require()
    with store.storage_errors("cut a snapshot of"), upkeep_lock.held(store):
        result = _result_if_not_due(store, folder) if if_due else None
        if result is None:
            _require_valid(store)
            result = _cut(store, folder)
        return result._replace(pruned=_prune(store, folder, keep, result.latest)) if keep else result


def _target_folder(store: Store, to: str | None) -> str:
    if to is None:
        return store.backups
    folder = location.absolute(to)
    for inside in (store.memory, store.blobs.folder):
        if (os.path.realpath(folder) + os.sep).startswith(os.path.realpath(inside) + os.sep):
            cause = f"{folder} is part of the archive itself."
            raise UsageError("bad-path", cause, "Name a folder elsewhere.", path=folder)
    if os.path.exists(folder) and not os.path.isdir(folder):
        raise PuError("bad-path", f"{folder} is a file.", "Name a folder.", path=folder)
    return folder


def _ancestors(store: Store, paths: Iterable[str]) -> list[SnapshotInfo]:
    """The snapshots whose every transaction is in the ledger, newest first."""
    found = catalog.read_manifests(paths, ledger_scan.archive_id(store))
    hashes = ledger_scan.hashes_at(store, {info.head.seq for info in found})
    ancestors = [info for info in found if hashes.get(info.head.seq) == info.head.hash]
    return sorted(ancestors, key=lambda info: -info.head.seq)  # Not by date, as the clock may have been wrong for some.


def _result_if_not_due(store: Store, folder: str) -> SnapshotResult | None:
    """The result to give if the folder needs no new snapshot, or None if it does."""
    ancestors = _ancestors(store, catalog.zips_in(folder))
    last_good = next((info for info in ancestors if not catalog.problem(info.path)), None)
    if last_good is None:
        return None
    state = store.read(lambda view: view.state)
    cut_short = state.lost and state.lost[0] > state.head.seq
    if state.damage or cut_short:  # Go on as if one were due, so that validation reports the fault.
        return None
    if state.head.hash == last_good.head.hash:
        reason = "unchanged"
    elif 0 <= clock.now() - last_good.created < DUE_AFTER:
        reason = "too-soon"
    else:
        return None
    return SnapshotResult(path=None, size=None, transactions=None, reason=reason, latest=last_good.path, pruned=[])


def _require_valid(store: Store) -> None:
    if store.read(lambda view: view.state.unfinished):
        store.write(lambda draft: None)  # Any write finishes an interrupted forget.
    errors = [finding for finding in validate(store, snapshots=False).findings if finding.severity == "error"]
    if errors:
        first = errors[0]
        cause = f"No snapshot was cut, because the archive fails validation: {first.code} at {first.location}."
        hint = Message("upkeep.validate-before-snapshot")
        raise StorageError("validation-failed", cause, hint, finding=first.code, location=first.location)


def _cut(store: Store, folder: str) -> SnapshotResult:
    """Copy while writers go on, and start again if something is forgotten meanwhile. The last try keeps them out."""
    copier = _Copier(store, folder)
    for _ in range(_UNLOCKED_TRIES):
        if result := copier.attempt(already_locked=False):
            return result
    with store.locked():
        result = copier.attempt(already_locked=True)
    assert result, "Nothing can be forgotten while the lock is held."
    return result


class _Copier:
    """Writes a snapshot under a temporary name, and gives it its own once it is verified."""

    def __init__(self, store: Store, folder: str) -> None:
        self._store = store
        self._folder = folder
        self._archive = ledger_scan.archive_id(store) or ""
        self._code = pyz.build()
        self._temporary = upkeep_lock.temporary_snapshot_path(folder, self._archive)

    def attempt(self, *, already_locked: bool) -> SnapshotResult | None:
        """None if something was forgotten during the copy. The lock is taken only at the start and at the end."""
        store = self._store
        lock = nullcontext if already_locked else store.locked
        with lock():
            segments = store.write_locked(lambda draft: _without_torn_end(draft.view.state))
            tombstones_before = len(ledger_scan.tombstones(store))
        try:
            outcome = self._write_and_verify(segments)
            # Under the lock, a forget either is over and noticed here, or comes later and finds the snapshot.
            with lock():
                if not already_locked and len(ledger_scan.tombstones(store)) != tombstones_before:
                    return None
                if isinstance(outcome, StorageError):
                    raise outcome
                path = self._publish(outcome)
        finally:
            platform.discard(self._temporary)
        size = os.path.getsize(path)
        return SnapshotResult(path=path, size=size, transactions=outcome.head.seq, reason=None, latest=path, pruned=[])

    def _write_and_verify(self, segments: list[Segment]) -> Manifest | StorageError:
        """A failure is returned and not raised, since it is no fault if a forget changed the files meanwhile."""
        try:
            platform.make_folder(self._folder)
            upkeep_lock.remove_temporaries(self._folder, self._archive)
            written = self._write(segments)
            with zip_file.opened(self._temporary) as snapshot:
                snapshot.verify()
        except OSError as error:
            return platform.storage_error(error, "write a snapshot in", self._folder)
        except StorageError as error:
            cause = Message("upkeep.snapshot-failed-check", problem=error.cause)
            return StorageError(error.code, cause, Message("upkeep.validate-and-check-disk"), path=self._folder)
        return written

    def _write(self, segments: list[Segment]) -> Manifest:
        """Write the zip, and return its manifest without the list of files."""
        store = self._store
        contents = ledger_scan.contents(ledger_scan.transactions(store, segments))
        created = clock.now()
        with closing(zip_file.Writer(self._temporary, created)) as writer:
            writer.add(manifest.README, [_README], len(_README))
            writer.add(manifest.CODE, [self._code], len(self._code))
            for name, size, _ in segments:
                writer.add(f"memory/{name}", platform.chunks(os.path.join(store.memory, name), 0, size), size)
            for name in sorted(contents.blobs):
                source = store.blobs.path(name)
                writer.add(manifest.blob_member(name), platform.chunks(source), os.path.getsize(source))
            written = Manifest(
                archive=contents.archive or "",
                created=created,
                pu=__version__,
                head=contents.head,
                tombstones=[body["id"] for body in contents.tombstones],
                files=dict(writer.listed),
            )
            data = manifest.encode(written)
            writer.add(manifest.NAME, [data], len(data))
            writer.seal()
        return written._replace(files={})  # The list may be long, and verifying reads a second copy into memory.

    def _publish(self, written: Manifest) -> str:
        """Enter the snapshot in the catalog, give it its name, and return its path."""
        store = self._store
        name = f"pu-{catalog.timestamp(written.created)}-{written.archive[: catalog.ARCHIVE_ID_IN_NAME]}"
        path = catalog.unused_path(os.path.join(os.path.dirname(self._temporary), name), ".zip")
        current = catalog.load(store)
        undone = [other for other in current.undone if other != catalog.key(store, path)]
        catalog.save(store, catalog.including(store, current._replace(undone=undone), path))
        platform.move(self._temporary, path)
        return path


def _without_torn_end(state: State) -> list[Segment]:
    """The ledger's segments, up to the last whole line. The next write would cut off what follows it."""
    return [Segment(name, seen["end"], modified=0) for name, seen in state.segments.items() if seen["end"]]


def _prune(store: Store, folder: str, keep: int, latest: str | None) -> list[str]:
    """Delete the snapshots that are older than the newest `keep` good ones, and return their paths.

    One that was renamed stays, and so does one with a transaction that the ledger lacks.
    """
    pruned = []
    good_kept = 1  # The latest.
    for info in _ancestors(store, filter(catalog.has_snapshot_name, catalog.zips_in(folder))):
        if info.path == latest:
            continue
        if good_kept < keep:
            if not catalog.problem(info.path):
                good_kept += 1
            continue
        try:
            os.remove(info.path)
            pruned.append(info.path)
        except OSError as error:
            store.notify(platform.storage_error(error, "prune", info.path).cause)
    if latest:  # This drops the pruned ones from the catalog.
        catalog.save(store, catalog.including(store, catalog.load(store), latest))
    return pruned


def listed(store: Store, to: str | None = None) -> list[Listing]:
    """The snapshots in one folder, or else all that the archive knows of, oldest first. Each is checked."""
    with store.storage_errors("read"):
        paths = catalog.all_zips(store) if to is None else catalog.zips_in(location.absolute(to))
        if not paths:
            store.require()
        archive = ledger_scan.archive_id(store)
        readable = catalog.read_manifests(paths, None)
        hashes = ledger_scan.hashes_at(store, {info.head.seq for info in readable})
        unreadable = sorted(set(paths) - {info.path for info in readable})
        rows = [
            Listing(path, os.path.getsize(path), created=None, transactions=None, archive=None, state="damaged")
            for path in unreadable
            if catalog.has_snapshot_name(path)
        ]
        for info in reversed(readable):
            if catalog.problem(info.path):
                state = "damaged"
            elif archive is None or hashes.get(info.head.seq) == info.head.hash:
                state = "good"
            else:
                state = "diverged" if info.archive == archive else "other-archive"
            size = os.path.getsize(info.path)
            rows.append(Listing(info.path, size, utc(info.created), info.head.seq, info.archive, state))
        return rows


def unpack(path: str, root: str) -> Manifest:
    """Make the empty or absent folder `root` an archive that holds the snapshot's data.

    The whole snapshot is verified first, so nothing is written if it is refused.
    """
    try:
        if platform.names(root):
            raise StorageError("bad-path", f"{root} is not empty.", "Name a new folder.", path=root)
        with zip_file.opened(path) as snapshot:
            snapshot.verify()
            snapshot.write_to(root)
            return snapshot.manifest
    except OSError as error:
        raise platform.storage_error(error, f"unpack {path} into", root) from error
