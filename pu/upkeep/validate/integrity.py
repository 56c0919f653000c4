"""Proving that an archive is intact. Nothing here changes a file."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import zip_longest

from pu.model import bodies
from pu.model.errors import StorageError
from pu.store import ledger
from pu.store.blobs import Reader
from pu.store.index import sync
from pu.store.index.schema import State
from pu.store.index.view import View
from pu.store.ledger import Segment
from pu.store.store import INDEX_FAULTS, Store
from pu.upkeep.backup import catalog, ledger_scan
from pu.upkeep.findings import Finding, Report, report
from pu.upkeep.validate import records

REPAIR = "Run `pu validate --repair` to refill it from a snapshot."
_PROBLEMS = {
    "damaged-line": "This line does not match its hashes.",
    "broken-chain": "This line does not follow the one before it: lines are missing, repeated or out of order.",
}


def validate(store: Store, *, snapshots: bool = True) -> Report:
    """Every finding, with its place. Writers are kept waiting only if their work may be what looks wrong.

    Without `snapshots`, those are asked how far the ledger once reached, but are not themselves checked.
    """
    store.require()
    with store.storage_errors("read"):
        before = store.segments()
        try:
            result = _validate(store)
        except FileNotFoundError:  # A restore has taken a segment away.
            with store.locked():
                result = _validate(store)
        if result.findings and (store.segments() != before or result.findings[0].code == "torn-line"):
            with suppress(OSError, StorageError), store.locked():
                result = _validate(store)
        return report([*result.findings, *(check_snapshots(store) if snapshots else ())], result.checked)


def _validate(store: Store) -> Report:
    seen = catalog.witnesses(store)  # Before the ledger, or one that is cut meanwhile would seem to be ahead of it.
    try:
        kept, kept_state = store.private_index()
    except INDEX_FAULTS:  # A read meets the same error, and rebuilds the index by itself.
        kept, kept_state = store.private_index(rebuild=True)
    segments = [Segment(name, seen["size"], seen["modified"]) for name, seen in kept_state.segments.items()]
    with closing(kept):
        db, state = store.private_index(rebuild=True, segments=segments)
        with closing(db), closing(Reader(store.blobs)) as reader:
            view = View(db, state, reader, state.head.time, lambda _: None)
            blobs = list(store.blobs.names())
            findings = [
                *check_ledger(store, segments, view),
                *check_length(kept_state),
                *check_blobs(store, view, blobs),
            ]
            if not findings:  # Otherwise the index rightly differs: it was made before the damage.
                findings += check_index(kept, db)
            findings += check_reach(store, seen, state.head.seq, {finding.code for finding in findings})
            if not state.damage:  # Otherwise what a damaged line held would be missed everywhere.
                findings += (finding for check in records.CHECKS for finding in check(view))
            return report(findings, {"transactions": state.head.seq, "captures": state.captures, "blobs": len(blobs)})


def check_ledger(store: Store, segments: list[Segment], view: View) -> Iterator[Finding]:
    erased = sync.Erasures(list(sync.tombstones(State(), store.memory, segments))).digests
    for name, entry in ledger.walk(store.memory, segments):
        place = f"memory/{name}:{entry.line}"
        if entry.problem:
            yield Finding(entry.problem, "error", place, _PROBLEMS[entry.problem], REPAIR)
        for transaction in entry.transactions:
            for digest, body in zip(transaction.digests, transaction.bodies, strict=True):
                if body is None and digest not in erased:
                    message = "A record here is blank, and no tombstone allows that."
                    yield Finding("unauthorised-blank", "error", place, message, REPAIR)
                elif body is not None and (fault := bodies.fault(body)):
                    yield Finding("bad-record", "error", place, f"A record here {fault}.", REPAIR)
    if segments and (seen := view.state.segments[segments[-1].name])["size"] > seen["end"]:
        place = f"memory/{segments[-1].name}:{seen['lines'] + 1}"
        message = "The last line is torn: a write was cut off before it was acknowledged."
        yield Finding("torn-line", "warning", place, message, "The next write sets it aside.")


def check_length(state: State) -> Iterator[Finding]:
    if state.lost:
        fix = f"{REPAIR} To accept the loss, run `pu reindex`."
        if state.lost[0] > state.head.seq:
            message = f"The ledger ends at transaction {state.head.seq}, but the index saw it reach {state.lost[0]}."
            yield Finding("ledger-cut-short", "error", "memory/", message, fix)
        else:
            message = f"The index saw a transaction {state.lost[0]} that is not the one in the ledger now."
            yield Finding("ledger-rewritten", "warning", "memory/", message, fix)


def check_reach(store: Store, seen: list[catalog.Known], last: int, reported: set[str]) -> Iterator[Finding]:
    """The ledger against the heads that snapshots saw. These outlast the index."""
    hashes = ledger_scan.hashes_at(store, {one.head.seq for one in seen}) if seen else {}
    furthest = max(seen, key=lambda one: one.head.seq, default=None)
    accept = "To accept the loss, move that snapshot away."
    if furthest and furthest.head.seq > last and "ledger-cut-short" not in reported:
        message = f"The ledger ends at transaction {last}, but {furthest.path} saw it reach {furthest.head.seq}."
        yield Finding("ledger-cut-short", "error", "memory/", message, f"{REPAIR} {accept}")
    other = next((one for one in seen if hashes.get(one.head.seq, one.head.hash) != one.head.hash), None)
    if other and "ledger-rewritten" not in reported:
        message = f"{other.path} has a transaction {other.head.seq} that is not the one in the ledger now."
        yield Finding("ledger-rewritten", "warning", "memory/", message, f"`pu pull` or `pu restore` it. {accept}")


def check_snapshots(store: Store) -> Iterator[Finding]:
    """These are warnings: the archive is none the worse, and needs a new snapshot all the more."""
    for path in filter(catalog.is_named, catalog.own(store)):
        problem = catalog.problem(path)
        if problem and problem.code != "unknown-format" and os.path.exists(path):  # It may just have been pruned.
            place = f"backups/{os.path.basename(path)}" if os.path.dirname(path) == store.backups else path
            yield Finding(
                "damaged-snapshot", "warning", place, problem.cause, "Run `pu snapshot`, then delete this one."
            )


def check_blobs(store: Store, view: View, present: list[str]) -> Iterator[Finding]:
    """Every blob against its name, and every capture against its own hash."""
    unsound = {name for name in present if not store.blobs.is_sound(name)}
    harmed: dict[str, list[str]] = {name: [] for name in sorted(unsound)}
    whole = set(present) - unsound
    query = "SELECT id, lower(hex(blob)), start, size, lower(hex(sha256)) FROM captures ORDER BY n"
    for id, blob, start, size, digest in view.db.execute(query):
        if not (blob in whole if blob == digest else view.reader.read(blob, start, size, digest) is not None):
            harmed.setdefault(blob, []).append(id)
    if any("kept" in record.body for record in view.records("type:file")):
        for name in sorted(ledger_scan.needed_blobs(store).difference(present, view.state.earlier)):
            harmed.setdefault(name, [])
    for name, ids in harmed.items():
        if name in unsound:
            code, problem = "damaged-blob", "does not match its hash"
        elif name in whole:
            code, problem = "wrong-range", "does not hold the words that the ledger says"
        else:
            code, problem = "missing-blob", "is missing"
        more = f" and {len(ids) - 5:,} more" if len(ids) > 5 else ""
        lost = f" Captures affected: {', '.join(ids[:5])}{more}." if ids else ""
        place = os.path.relpath(store.blobs.path(name), store.root).replace(os.sep, "/")
        yield Finding(code, "error", place, f"This blob {problem}.{lost}", REPAIR)


def check_index(kept: sqlite3.Connection, fresh: sqlite3.Connection) -> Iterator[Finding]:
    """The index in use against one made just now."""
    for (table,) in fresh.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'state'").fetchall():
        keys = [row[1] for row in fresh.execute(f"PRAGMA table_info({table})") if row[5]] or ["1", "2"]
        query = f"SELECT * FROM {table} ORDER BY {', '.join(keys)}"
        try:
            same = all(ours == theirs for ours, theirs in zip_longest(kept.execute(query), fresh.execute(query)))
        except INDEX_FAULTS:
            continue  # A read meets the same error, and rebuilds the index by itself.
        if not same:
            message = f"The index's table of {table} does not match the ledger."
            yield Finding("index-differs", "error", "memory/index.sqlite3", message, "pu reindex")
