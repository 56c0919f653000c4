"""Refilling damaged and missing lines and blobs from snapshots. Hashes vouch for every byte that is put in."""

from __future__ import annotations

import errno
import os
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import NamedTuple

from pu.model.errors import PuError
from pu.model.records import Body
from pu.store import ledger, platform
from pu.store.blobs import digest_of
from pu.store.index import schema
from pu.store.index.schema import State
from pu.store.lines import Head
from pu.store.recovery import erase, restore_swap
from pu.store.store import INDEX_FAULTS, Store
from pu.upkeep.backup import catalog, ledger_scan, manifest, repair_plan, zip_file
from pu.upkeep.backup.catalog import Known
from pu.upkeep.findings import Finding
from pu.upkeep.forget import known_tombstones
from pu.upkeep.validate.integrity import REPAIR, validate

_BEYOND_REPAIR = "No snapshot in reach can refill it. Put one that can in backups/, or see `pu restore`."


class Mended(NamedTuple):
    location: str
    message: str
    set_aside: str | None  # Where what it replaced now is.


class Repaired(NamedTuple):
    status: str  # This and the next two are a validation's, made afterwards.
    findings: list[Finding]
    checked: dict[str, int]
    repaired: list[Mended]


def repair(store: Store) -> Repaired:
    """An archive that passes validation is not touched. Each file is replaced whole, so a killed repair is repeated."""
    with store.storage_errors("repair"):
        donors = _donors(store)
        before = validate(store) if store.exists() or not donors else None
        if before and before.status != "failed":
            return Repaired(*before, [])
        store.create_folders()
        with catalog.upkeep(store), store.locked():
            mended = _mend(store, _donors(store))
        status, findings, checked = validate(store)
        if before and any(finding.code == "index-differs" for finding in before.findings):
            mended.append(Mended(f"memory/{schema.NAME}", "Built anew from the ledger.", None))
        named = [finding._replace(fix=finding.fix.replace(REPAIR, _BEYOND_REPAIR)) for finding in findings]
        return Repaired(status, named, checked, mended)


def _donors(store: Store) -> list[Known]:
    """This archive's snapshots. With no ledger left to tell them by, they must all be of one archive."""
    found = catalog.known(catalog.own(store), ledger_scan.archive_id(store))
    return found if store.exists() or len({one.archive for one in found}) == 1 else []


def _mend(store: Store, donors: list[Known]) -> list[Mended]:
    scratch, reached = catalog.scratch(store), _reached(store)
    remembered, blanks = known_tombstones.remembered(store, donors), known_tombstones.blanks(store)
    mended = list(_mend_ledger(store, donors, ledger_scan.erased(remembered) | blanks, scratch))
    present = {body["id"] for body in ledger_scan.tombstones(store)}
    if lost := [body for body in remembered if body["id"] not in present]:
        store.write_locked(lambda draft: draft.extend(lost))
        mended.append(Mended("memory/", "Recorded again a tombstone that the ledger had lost.", None))
    # A blank whose tombstone is lost: the blob that is now missed may be the one that held its words.
    barred = _blobs_of(donors, blanks - ledger_scan.erased(remembered))
    mended += _mend_blobs(store, donors, remembered, barred, scratch)
    _reindex(store, reached)
    return mended


def _reached(store: Store) -> Head | None:
    """How far the index is sure that the ledger once went. A head that it read from damage is only a guess."""
    with suppress(*INDEX_FAULTS):
        if os.path.exists(store.index_path):
            with closing(schema.connect(store.index_path, store.timeout)) as db:
                if state := schema.load_state(db):
                    heads = [Head(*state.lost)] if state.lost else []
                    return max(heads + [state.head] * (not state.damage and state.head.seq > 0), default=None)
    return None


def _reindex(store: Store, reached: Head | None) -> None:
    """The index lacks the words of what was damaged. The new one still knows of lines that did not come back."""
    earlier = State()
    earlier.lost = list(reached) if reached else None
    schema.empty(store.index_path, store.timeout)
    with closing(schema.connect(store.index_path, store.timeout)) as db:
        schema.create(db, earlier)
    store.write_locked(lambda draft: None)


def _set_aside(store: Store, path: str) -> str | None:
    if not os.path.exists(path):
        return None
    name = f"{os.path.basename(path)}.{os.urandom(4).hex()}.damaged"
    target = os.path.join(store.memory, ledger.SET_ASIDE, name)
    try:
        platform.write_whole(target, platform.chunks(path))
    except OSError as error:
        if error.errno not in (errno.EIO, errno.EACCES) or ledger.is_segment(os.path.basename(path)):
            raise
        platform.move(path, target)  # A blob that cannot be read cannot be copied either.
    return f"memory/{ledger.SET_ASIDE}/{name}"


def _mend_ledger(store: Store, donors: list[Known], erased: set[str], scratch: str) -> Iterator[Mended]:
    plan, undone = repair_plan.Refill(store, os.path.join(scratch, "lines")), catalog.load(store).undone
    ours = ledger_scan.archive_id(store) is not None or (not plan.lines and len({one.archive for one in donors}) == 1)
    for donor in donors:
        plan.take(donor, extend=catalog.key(store, donor.path) not in undone, begin=ours)
    # All are written before any is replaced, since a line may move from one segment to another.
    written = {
        name: platform.write_temporary(scratch, repair_plan.content(pieces, erased)) for name, pieces in plan.segments()
    }
    for name in sorted({*written, *(segment.name for segment in store.segments() if segment.size)}, reverse=True):
        path, new = os.path.join(store.memory, name), written.get(name)
        if new and os.path.exists(path) and digest_of(platform.chunks(path)) == digest_of(platform.chunks(new)):
            continue
        kept = _set_aside(store, path)
        if new:
            platform.write_whole(path, platform.chunks(new))
        else:
            restore_swap.remove(path)
        sources = [line.source for line in plan.lines.values() if line.source and line.piece.segment == name]
        taken = f"Took {len(sources):,} line{'s' * (len(sources) > 1)} from {', '.join(dict.fromkeys(sources))}."
        yield Mended(f"memory/{name}", taken if sources else "Put its sound lines in order.", kept)


def _blobs_of(donors: list[Known], digests: set[str]) -> set[str]:
    """The blobs that held the words of the records with these digests, under every name that they have had."""
    names: set[str] = set()
    for donor in donors if digests else ():
        with suppress(PuError), zip_file.opened(donor.path) as snapshot:
            for transaction in snapshot.sound_lines(b""):
                for digest, body in zip(transaction.digests, transaction.bodies, strict=True):
                    if body and digest in digests:
                        names.update(filter(None, [erase.blob_of(body)]))
                    elif body and body["type"] == "tombstone":
                        names.update([move["new"] for move in body["blobs"] if move["old"] in names])
    return names


def _mend_blobs(
    store: Store, donors: list[Known], remembered: list[Body], barred: set[str], scratch: str
) -> Iterator[Mended]:
    needed = ledger_scan.needed_blobs(store)
    wanted = {name for name in needed.union(store.blobs.names()) if not store.blobs.is_sound(name)}
    moves = {move["new"]: move for body in remembered for move in body["blobs"]}
    for donor in donors:
        if not wanted & needed:
            break
        with suppress(PuError), zip_file.opened(donor.path) as snapshot:
            for name in sorted(wanted & needed - barred):
                if copy := _recover(snapshot, name, moves, scratch):
                    kept = _set_aside(store, store.blobs.path(name))
                    platform.write_whole(store.blobs.path(name), platform.chunks(copy), store.blobs.folder)
                    platform.discard(copy)
                    wanted.remove(name)
                    yield Mended(manifest.blob_member(name), f"Taken from {donor.path}.", kept)
    # A line that is still damaged may be the one that names it.
    if wanted - needed and not any(entry.problem for _, entry in ledger.walk(store.memory, store.segments())):
        for name in sorted(wanted - needed):
            if kept := _set_aside(store, store.blobs.path(name)):
                restore_swap.remove(store.blobs.path(name))
                yield Mended(manifest.blob_member(name), "Taken out: it is damaged, and no record names it.", kept)


def _recover(snapshot: zip_file.Snapshot, name: str, moves: dict[str, Body], scratch: str) -> str | None:
    """A file with this blob's bytes: the snapshot's own, or its copy from before a forget with the words zeroed."""
    source, ranges, passed = name, list[list[int]](), set[str]()
    while manifest.blob_member(source) not in snapshot.manifest.files:
        if source not in moves or source in passed:
            return None
        passed.add(source)
        source, ranges = moves[source]["old"], ranges + moves[source]["zeroed"]
    try:
        copy = platform.write_temporary(scratch, snapshot.read(manifest.blob_member(source)))
    except PuError:  # This one is damaged there too. Its others may be sound.
        return None
    if ranges:
        whole, copy = copy, platform.write_temporary(scratch, erase.zeroed(copy, ranges))
        platform.discard(whole)
    return copy if digest_of(platform.chunks(copy)) == name else None
