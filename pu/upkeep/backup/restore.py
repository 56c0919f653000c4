"""Putting a snapshot's data or code back, and saying beforehand what that would change."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import datetime
from typing import NamedTuple

from pu.model import bodies
from pu.model.errors import StorageError, UsageError, quoted
from pu.model.records import Body
from pu.model.time import utc
from pu.store import clock, location, platform
from pu.store.blobs import Reader, digest_of
from pu.store.index import sync
from pu.store.index.schema import State
from pu.store.index.view import View
from pu.store.recovery import restore_swap
from pu.store.store import Store
from pu.upkeep.backup import catalog, ledger_scan, manifest, zip_file
from pu.upkeep.backup.zip_file import Snapshot
from pu.upkeep.findings import Finding
from pu.upkeep.forget import known_tombstones, request
from pu.upkeep.validate import integrity

SCOPES = ("data", "code", "all")
_WORDS = ("name", "field", "value", "text", "label", "action")


class FileChange(NamedTuple):
    action: str  # "add", "replace" or "remove"
    path: str  # From the archive's root.


class Newer(NamedTuple):
    id: str
    type: str
    recorded: datetime
    text: str  # Its opening.


class Restored(NamedTuple):
    applied: bool
    snapshot: str
    created: datetime
    scope: str
    changes: list[FileChange]
    set_aside: list[Newer]  # The records that are in the archive and not in the snapshot.
    still_forgotten: int  # How many of the snapshot's records have been forgotten since, and do not come back.
    other_archive: bool  # Whether the archive that is here is not the one that the snapshot was cut from.
    kept: str | None  # The folder that holds what was replaced.


def restore(store: Store, path: str, *, scope: str = "data", apply: bool = False) -> Restored:
    """Nothing is written before the whole snapshot is verified. If killed, it leaves the old archive or the new."""
    if scope not in SCOPES:
        raise UsageError("usage", f"There is no scope {quoted(scope)}.", "Choose data, code or all.")
    with store.storage_errors("restore" if apply else "read"), zip_file.opened(_locate(store, path)) as snapshot:
        snapshot.verify()
        if scope != "data" and manifest.CODE not in snapshot.manifest.files:
            raise snapshot.refusal(f"it has no {manifest.CODE}")
        if not apply:
            return _plan(store, snapshot, scope, None)
        store.create_folders()
        with catalog.upkeep(store):
            staged = None if scope == "code" else _stage(store, snapshot)
            with store.locked():
                return _apply(store, snapshot, scope, staged)


def _locate(store: Store, typed: str) -> str:
    """A bare name may be that of any snapshot that the archive knows."""
    path = location.absolute(typed)
    if os.path.exists(path):
        return path
    return next((other for other in catalog.everywhere(store) if os.path.basename(other) == typed), path)


def _stage(store: Store, snapshot: Snapshot) -> Store:
    """The snapshot as a checked archive beside the present one, which stays in use meanwhile."""
    needed = sum(listed.size for listed in snapshot.manifest.files.values())
    if needed > shutil.disk_usage(store.backups).free:
        cause = f"Restoring needs {needed:,} bytes in {store.backups}, and there are not as many free."
        raise StorageError("disk-full", cause, "Free some space and try again.")
    staged = Store(catalog.scratch(store), lambda _: None, store.timeout)
    snapshot.write_to(staged.root)
    _require_whole(staged, snapshot)
    _carry(store, staged, snapshot)
    return staged


def _require_whole(staged: Store, snapshot: Snapshot) -> None:
    """Only the bytes are judged: a later pu's stricter view of their meaning must not lock anyone out of a backup."""

    def first_fault(view: View) -> Finding | None:
        found = [
            *integrity.check_ledger(staged, staged.segments(), view),
            *integrity.check_blobs(staged, view, list(staged.blobs.names())),
        ]
        return found[0] if found else None

    if fault := staged.read(first_fault):
        raise snapshot.refusal(f"it fails validation with {fault.code} at {fault.location}")


def _remembered(store: Store, snapshot: Snapshot) -> list[Body]:
    """A lost ledger does not say whose it was, but the snapshots beside it do."""
    archives = {ledger_scan.archive_id(store), snapshot.manifest.archive}
    return known_tombstones.remembered(
        store, [one for one in catalog.known(catalog.own(store), None) if one.archive in archives]
    )


def _carry(store: Store, staged: Store, snapshot: Snapshot) -> None:
    carried = request.carry(staged, _remembered(store, snapshot))
    unexplained = known_tombstones.blanks(store) - ledger_scan.erased(ledger_scan.tombstones(staged))
    if carried + request.carry(staged, known_tombstones.standing_in(unexplained, ledger_scan.transactions(staged))):
        _require_whole(staged, snapshot)


def _apply(store: Store, snapshot: Snapshot, scope: str, staged: Store | None) -> Restored:
    if staged:
        if ledger_scan.erased(ledger_scan.tombstones(store)) - known_tombstones.blanks(store):
            store.write_locked(lambda draft: None)  # What is kept must not hold what was being forgotten.
        _carry(store, staged, snapshot)  # Something may have been forgotten while it was being staged.
    plan = _plan(store, snapshot, scope, staged)
    lost = [change.path for change in plan.changes if change.action != "add"]
    kept = _keep(store, data=any(path != manifest.CODE for path in lost), code=manifest.CODE in lost) if lost else None
    if any(change.path == manifest.CODE for change in plan.changes):  # First, so that an error leaves the data alone.
        target = os.path.join(store.root, manifest.CODE)
        platform.write_whole(target, snapshot.read(manifest.CODE))
        os.chmod(target, 0o700)
    if staged:
        _swap(store, staged, snapshot)
    return plan._replace(applied=True, kept=kept)


def _swap(store: Store, staged: Store, snapshot: Snapshot) -> None:
    present = catalog.load(store)
    others = catalog.known(catalog.own(store), snapshot.manifest.archive)
    hashes = ledger_scan.hashes_at(staged, {one.head.seq for one in others})
    reached = {snapshot.path, *(one.path for one in others if hashes.get(one.head.seq) == one.head.hash)}
    # One that is out of reach today may be ahead too.
    undone = {catalog.key(store, path) for path in present.elsewhere + catalog.own(store) if path not in reached}
    catalog.save(store, catalog.including(store, present._replace(undone=sorted(undone)), snapshot.path), staged)
    committed = False
    try:
        restore_swap.commit(store, staged)
        committed = True
        restore_swap.finish(store)
    except OSError as error:
        if not committed and not restore_swap.is_committed(store):
            with suppress(OSError):
                restore_swap.remove(store.restoring)
            raise
        refusal = platform.refusal(error, "finish restoring", store.root)
        raise StorageError("unsettled", refusal.cause, "The next pu command finishes it; nothing is lost.") from error


def _keep(store: Store, *, data: bool, code: bool) -> str:
    """Copy what is about to be replaced, damaged or not, into a folder that pu can open as an archive."""
    kept = Store(catalog.scratch(store), store.notify, store.timeout)
    for segment in store.segments() if data else ():
        platform.write_whole(
            os.path.join(kept.memory, segment.name), platform.chunks(os.path.join(store.memory, segment.name))
        )
    for name in filter(lambda name: os.path.isfile(store.blobs.path(name)), store.blobs.names() if data else ()):
        source, target = store.blobs.path(name), kept.blobs.path(name)
        platform.make_folder(os.path.dirname(target))
        try:
            os.link(source, target)  # A blob never changes, so this is as good as a copy and takes no room.
        except OSError:
            platform.write_whole(target, platform.chunks(source))
    for prefix in platform.names(kept.blobs.folder):
        platform.sync_folder(os.path.join(kept.blobs.folder, prefix))
    if code:
        platform.write_whole(
            os.path.join(kept.root, manifest.CODE), platform.chunks(os.path.join(store.root, manifest.CODE))
        )
    path = catalog.unused(os.path.join(store.backups, catalog.REPLACED + catalog.dated(clock.now())))
    platform.move(kept.root, path)
    return path


def _plan(store: Store, snapshot: Snapshot, scope: str, staged: Store | None) -> Restored:
    listed = snapshot.manifest
    wanted: dict[str, str | None]
    wanted = {name: entry.sha256 for name, entry in listed.files.items() if "/" in name and scope != "code"}
    present, newer, forgotten = [], [], 0
    if scope != "code":
        remembered = _remembered(store, snapshot)
        erased, hashes = ledger_scan.erased(remembered) | known_tombstones.blanks(store), set()
        for transaction in snapshot.transactions():
            hashes.add(transaction.head.hash)
            pairs = zip(transaction.digests, transaction.bodies, strict=True)
            forgotten += sum(body is not None and digest in erased for digest, body in pairs)
        if staged:
            wanted = {name: _hash(staged, name) if name[0] == "m" else name[-64:] for name in _members(staged)}
        elif forgotten:
            wanted = _after_forgetting(wanted, snapshot, remembered, erased)
        present, newer = _members(store), list(_newer(store, hashes))
    if scope != "data":
        wanted[manifest.CODE] = listed.files[manifest.CODE].sha256
    changes = [FileChange("remove", name) for name in present if name not in wanted]
    for name, digest in wanted.items():
        if (found := _hash(store, name)) != digest:
            changes.append(FileChange("add" if found is None else "replace", name))
    changes.sort(key=lambda change: change.path)
    other = ledger_scan.archive_id(store) not in (None, listed.archive)
    return Restored(False, snapshot.path, utc(listed.created), scope, changes, newer, forgotten, other, None)


def _after_forgetting(
    wanted: dict[str, str | None], snapshot: Snapshot, remembered: list[Body], erased: set[str]
) -> dict[str, str | None]:
    """The files that a restore would leave, as far as that is known without carrying the tombstones out."""
    later = sync.Erasures(
        [(n, body) for n, body in enumerate(remembered) if body["id"] not in snapshot.manifest.tombstones]
    )
    blobs = {later.blob(name, -1) for name in ledger_scan.contents(snapshot.transactions(), erased).blobs}
    segments = {name: digest for name, digest in wanted.items() if name.startswith("memory/")}
    return segments | {manifest.blob_member(name): name for name in blobs}


def _members(store: Store) -> list[str]:
    return [
        *(f"memory/{segment.name}" for segment in store.segments()),
        *map(manifest.blob_member, store.blobs.names()),
    ]


def _hash(store: Store, member: str) -> str | None:
    """None if the file is absent, and empty if it cannot be read."""
    try:
        return digest_of(platform.chunks(os.path.join(store.root, *member.split("/"))))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError:
        return ""


def _newer(store: Store, hashes: set[str]) -> Iterator[Newer]:
    erasures = sync.Erasures(list(sync.tombstones(State(), store.memory, store.segments())))
    with closing(Reader(store.blobs)) as reader:
        for transaction in ledger_scan.transactions(store):
            if transaction.head.hash in hashes:
                continue
            for digest, body in zip(transaction.digests, transaction.bodies, strict=True):
                if not body or digest in erasures.digests or bodies.fault(body) or body["type"] == "tombstone":
                    continue
                text = " ".join(str(body[name]) for name in _WORDS if name in body)
                if body["type"] == "capture" and "media" not in body:
                    blob = erasures.blob(body["blob"], transaction.head.seq)
                    data = reader.read(blob, body["start"], body["size"], body["sha256"]) or b""
                    text = data[:400].decode(body.get("encoding", "utf-8"), "ignore")
                yield Newer(body["id"], body["type"], utc(transaction.head.time), " ".join(text[:400].split())[:80])
