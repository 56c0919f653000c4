"""Validation as a whole, and its checks of the stored bytes: ledger, blobs, index and snapshots. No file is changed."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress

from pu.model import bodies
from pu.model.errors import StorageError
from pu.model.messages import Message
from pu.store import ledger
from pu.store.index import inspection, keys
from pu.store.index.schema import State
from pu.store.index.view import View
from pu.store.ledger import Segment
from pu.store.store import Store
from pu.upkeep.backup import catalog, ledger_scan
from pu.upkeep.backup.catalog import SnapshotInfo
from pu.upkeep.findings import Finding, Report, report
from pu.upkeep.validate import records

_REPAIR = "upkeep.repair"
_IDS_LISTED = 5
_LINE_PROBLEMS = {
    "damaged-line": "This line does not match its hashes.",
    "broken-chain": "This line does not follow the one before it: lines are missing, repeated or out of order.",
}


def validate(store: Store, *, snapshots: bool = True) -> Report:
    """Every finding, with its place.

    The archive is checked without the writers' lock, and checked again under it only if a write in progress may be
    what looks wrong. Without `snapshots`, the snapshots still tell how far the ledger once reached, but their own
    bytes are not checked.
    """
    store.require()
    with store.storage_errors("read"):
        segments_before = store.segments()
        try:
            result = _validate(store)
        except FileNotFoundError:  # A restore has taken a segment away.
            with store.locked():
                result = _validate(store)
        if result.findings and (store.segments() != segments_before or result.findings[0].code == "torn-line"):
            with suppress(OSError, StorageError), store.locked():
                result = _validate(store)
        snapshot_findings = list(check_snapshots(store)) if snapshots else []
        return report(result.findings + snapshot_findings, result.checked)


def after_failed_repair(finding: Finding) -> Finding:
    """The same finding, with a fix that no longer advises the repair that has just been tried."""
    fix = finding.fix
    if isinstance(fix, Message) and fix.name == _REPAIR:
        return finding._replace(fix=Message("upkeep.beyond-repair"))
    if isinstance(fix, Message) and "repair" in fix.facts:
        return finding._replace(fix=Message(fix.name, repair=Message("upkeep.beyond-repair")))
    return finding


def _validate(store: Store) -> Report:
    # These are read before the ledger, or a snapshot that is cut meanwhile would seem to be ahead of it.
    snapshots = catalog.expected_in_ledger(store)
    with store.private_view() as in_use:
        segments = [Segment(name, seen["size"], seen["modified"]) for name, seen in in_use.state.segments.items()]
        with store.private_view(rebuild=True, segments=segments) as rebuilt:
            state = rebuilt.state
            blobs = list(store.blobs.names())
            findings = [
                *check_ledger(store, segments, rebuilt),
                *check_head_seen_by_index(in_use.state),
                *check_blobs(store, rebuilt, blobs),
            ]
            if not findings:  # After damage the index rightly differs, since it was made before.
                findings += check_index(in_use, rebuilt)
            reported = {finding.code for finding in findings}
            findings += check_heads_seen_by_snapshots(store, snapshots, state.head.seq, reported)
            if not state.damage:  # Otherwise every reference to a record in a damaged line would be reported.
                for check in records.CHECKS:
                    findings += check(rebuilt)
            return report(findings, {"transactions": state.head.seq, "captures": state.captures, "blobs": len(blobs)})


def _repairable(code: str, place: str, message: str) -> Finding:
    return Finding(code, "error", place, message, Message(_REPAIR))


def check_ledger(store: Store, segments: list[Segment], view: View) -> Iterator[Finding]:
    """Each line against its hashes and the line before it, and each record against the shape of its type."""
    erased = ledger_scan.erasures(store, segments).digests
    for name, entry in ledger.walk(store.memory, segments):
        place = f"memory/{name}:{entry.line}"
        if entry.problem:
            yield _repairable(entry.problem, place, _LINE_PROBLEMS[entry.problem])
        for transaction in entry.transactions:
            for digest, body in ledger_scan.digests_and_bodies(transaction):
                if body is None and digest not in erased:
                    message = "A record here is blank, and no tombstone allows that."
                    yield _repairable("unauthorised-blank", place, message)
                elif body is not None and (fault := bodies.fault(body)):
                    yield _repairable("bad-record", place, f"A record here {fault}.")
    if segments:
        last_name = segments[-1].name
        progress = view.state.segments[last_name]
        if progress["size"] > progress["end"]:
            place = f"memory/{last_name}:{progress['lines'] + 1}"
            message = "The last line is torn: a write was cut off before it was acknowledged."
            yield Finding("torn-line", "warning", place, message, "The next write sets it aside.")


def check_head_seen_by_index(state: State) -> Iterator[Finding]:
    """The ledger must still have the last transaction that the index once read."""
    if not state.lost:
        return
    lost_seq = state.lost[0]
    fix = Message("upkeep.repair-or-reindex", repair=Message(_REPAIR))
    if lost_seq > state.head.seq:
        message = f"The ledger ends at transaction {state.head.seq}, but the index saw it reach {lost_seq}."
        yield Finding("ledger-cut-short", "error", "memory/", message, fix)
    else:
        message = f"The index saw a transaction {lost_seq} that is not the one in the ledger now."
        yield Finding("ledger-rewritten", "warning", "memory/", message, fix)


def check_heads_seen_by_snapshots(
    store: Store, snapshots: list[SnapshotInfo], last_seq: int, reported: set[str]
) -> Iterator[Finding]:
    """The ledger must still have each snapshot's last transaction. This finds a loss even if the index is lost too.

    No finding is made whose code is among those `reported` already.
    """
    if not snapshots:
        return
    hashes = ledger_scan.hashes_at(store, {info.head.seq for info in snapshots})
    furthest = max(snapshots, key=lambda info: info.head.seq)
    if furthest.head.seq > last_seq and "ledger-cut-short" not in reported:
        message = f"The ledger ends at transaction {last_seq}, but {furthest.path} saw it reach {furthest.head.seq}."
        fix = Message("upkeep.repair-or-move-snapshot", repair=Message(_REPAIR))
        yield Finding("ledger-cut-short", "error", "memory/", message, fix)
    diverged = [info for info in snapshots if info.head.seq in hashes and hashes[info.head.seq] != info.head.hash]
    if diverged and "ledger-rewritten" not in reported:
        first = diverged[0]
        message = f"{first.path} has a transaction {first.head.seq} that is not the one in the ledger now."
        yield Finding("ledger-rewritten", "warning", "memory/", message, Message("upkeep.pull-or-restore"))


def check_snapshots(store: Store) -> Iterator[Finding]:
    """A damaged snapshot is only a warning, since an error would stop the new snapshot that it calls for."""
    for path in filter(catalog.has_snapshot_name, catalog.own_zips(store)):
        problem = catalog.problem(path)
        if problem and problem.code != "unknown-format" and os.path.exists(path):  # It may just have been pruned.
            place = f"backups/{os.path.basename(path)}" if os.path.dirname(path) == store.backups else path
            yield Finding("damaged-snapshot", "warning", place, problem.cause, Message("upkeep.replace-snapshot"))


def check_blobs(store: Store, view: View, present: list[str]) -> Iterator[Finding]:
    """Every blob against its name, and every capture against its own hash."""
    damaged = {name for name in present if not store.blobs.is_sound(name)}
    sound = set(present) - damaged
    captures_lost: dict[str, list[str]] = {name: [] for name in sorted(damaged)}  # By each blob that is at fault.
    for id, blob, start, size, digest in view.scans.stored_ranges():
        is_whole_blob = blob == digest
        readable = blob in sound if is_whole_blob else view.reader.read(blob, start, size, digest) is not None
        if not readable:
            captures_lost.setdefault(blob, []).append(id)
    # The kept original of an import is a blob that no capture names.
    if any("kept" in record.body for record in view.records(keys.FILES)):
        for name in sorted(ledger_scan.needed_blobs(store).difference(present, view.state.earlier)):
            captures_lost.setdefault(name, [])
    for name, ids in captures_lost.items():
        if name in damaged:
            code, problem = "damaged-blob", "does not match its hash"
        elif name in sound:
            code, problem = "wrong-range", "does not hold the words that the ledger says"
        else:
            code, problem = "missing-blob", "is missing"
        more = f" and {len(ids) - _IDS_LISTED:,} more" if len(ids) > _IDS_LISTED else ""
        affected = f" Captures affected: {', '.join(ids[:_IDS_LISTED])}{more}." if ids else ""
        place = os.path.relpath(store.blobs.path(name), store.root).replace(os.sep, "/")
        yield _repairable(code, place, f"This blob {problem}.{affected}")._replace(records=ids[:_IDS_LISTED])


def check_index(in_use: View, rebuilt: View) -> Iterator[Finding]:
    """The index in use against one made just now."""
    for table in inspection.differing_tables(in_use, rebuilt):
        message = f"The index's table of {table} does not match the ledger."
        yield Finding("index-differs", "error", "memory/index.sqlite3", message, "pu reindex")
