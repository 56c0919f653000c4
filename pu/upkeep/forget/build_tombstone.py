"""From what is doomed to the tombstone that says so: the records' digests, and what becomes of their blobs."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from pu.model.errors import StorageError
from pu.model.records import Body, Capture
from pu.store import ledger
from pu.store.blobs import digest_of
from pu.store.index import sync
from pu.store.index.schema import State
from pu.store.recovery import erase
from pu.store.store import Store
from pu.upkeep.forget.dependents import Doomed

_TRANSCRIPT = "claude-code"  # The format that repeats what the hook heard.

Range = tuple[int, int]  # A start and a size.


class Erasure(NamedTuple):
    digests: dict[str, str]  # By id.
    identities: list[str]
    moves: list[Body]
    sharing: list[str]  # The captures that stay, and have some of the same bytes.
    harmed: bool  # Surviving words in a blob that will be copied are damaged, and the copy would fix them so.


class _Ledger(NamedTuple):
    digests: dict[str, str]
    identities: list[str]
    files: dict[str, str]  # Each file record's digest.
    losing: set[str]  # The files that lose a capture.
    keeping: set[str]
    in_damage: set[str]  # Blobs that an unreadable record may be in.


def plan(store: Store, doomed: Doomed) -> Erasure:
    """This completes `doomed`, with its dependents and the imported files that would give its words away."""
    doomed.close()
    found = _read(store, doomed)
    records = {record.body["id"]: record.body for record in doomed.view.records("type:file")}
    going = {(capture.sha256, capture.via) for capture in doomed.captures.values()}
    for id in telling_files(records, going, found.losing, found.keeping):
        if id in found.files:
            doomed.add_records([doomed.view.record(id)])
            found.digests[id] = found.files[id]
    return Erasure(found.digests, found.identities, *_moves(store, doomed, found.in_damage))


def _read(store: Store, doomed: Doomed) -> _Ledger:
    found, segments, seq = _Ledger({}, [], {}, set(), set(), set()), store.segments(), 0
    earlier = sync.Erasures(list(sync.tombstones(State(), store.memory, segments)))
    for _, entry in ledger.walk(store.memory, segments):
        readable = {digest for transaction in entry.transactions for digest in transaction.digests}
        found.in_damage.update(earlier.blob(blob, seq) for blob in erase.hashes_in_damage(entry, readable))
        for transaction in entry.transactions:
            seq = transaction.head.seq
            for digest, body in zip(transaction.digests, transaction.bodies, strict=True):
                if not isinstance(body, dict) or not isinstance(id := body.get("id"), str):
                    continue
                if id in doomed:
                    found.digests[id] = digest
                    found.identities.extend([body["identity"]] if "identity" in body else [])
                elif body.get("type") == "file":
                    found.files[id] = digest
                if body.get("type") == "capture" and isinstance(body.get("file"), str):
                    (found.losing if id in doomed else found.keeping).add(body["file"])
    return found


def telling_files(
    records: dict[str, Body], going: set[tuple[str, str | None]], losing: set[str], keeping: set[str]
) -> list[str]:
    """Which of these file records would give away the captures that are `going`, each a hash and a `via`.

    `losing` are the ids of the files that those came from, and `keeping` those with a capture that stays.
    """
    hashes = {digest for digest, _ in going}
    formats = {records[id]["format"] for id in losing & records.keys()}
    formats.update(_TRANSCRIPT for _, via in going if via == "hook")
    any_format = not losing <= records.keys()  # An earlier forget took the record that said which.
    telling = []
    for id, body in records.items():
        # A kept export that repeated earlier messages may hold these too, in a form that no search would find.
        repeats = "repeats" in body and (any_format or body["format"] in formats)
        holds = "kept" in body and (id in losing or repeats or body["sha256"] in hashes)
        if holds or (id in losing and id not in keeping):
            telling.append(id)
    return telling


def _uncovered(going: Range, staying: dict[Range, list[str]]) -> Iterator[list[int]]:
    """The parts of a range that are in none of the others. A text that was typed may equal a whole pack."""
    start, end = going[0], sum(going)
    for first, size in sorted(other for other in staying if other[0] < end and sum(other) > start):
        if first > start:
            yield [start, first - start]
        start = max(start, first + size)
    if start < end:
        yield [start, end - start]


def _moves(store: Store, doomed: Doomed, in_damage: set[str]) -> tuple[list[Body], list[str], bool]:
    view = doomed.view
    going: dict[str, list[Capture]] = {}
    for capture in doomed.captures.values():
        going.setdefault(capture.blob, []).append(capture)
    hashes = {capture.sha256 for capture in doomed.captures.values()}
    staying: dict[str, dict[Range, list[str]]] = {blob: {} for blob in going.keys() & in_damage}
    sharing, moves, harmed = [], [], False
    query = "SELECT id, lower(hex(blob)), start, size, lower(hex(sha256)) FROM captures ORDER BY n"
    for id, blob, start, size, digest in view.db.execute(query) if going else ():
        if id not in doomed and blob in going:
            staying.setdefault(blob, {}).setdefault((start, size), []).append(id)
        if id not in doomed and digest in hashes:
            sharing.append(id)
    for blob, others in staying.items():
        # A capture that is a whole blob has no bytes of its own there, and a move would record its plain hash.
        parts = {(capture.start, capture.size) for capture in going[blob] if capture.sha256 != blob}
        ranges = sorted(part for going_range in parts for part in _uncovered(going_range, others))
        if not parts or sum(size for _, size in ranges) < sum(size for _, size in parts):
            spans = [(capture.start, capture.start + capture.size) for capture in going[blob]]
            sharing += [i for r, ids in others.items() if any(r[0] < b and sum(r) > a for a, b in spans) for i in ids]
        if not ranges:
            continue
        path = store.blobs.path(blob)
        if not os.path.exists(path):
            cause = f"Nothing was forgotten: {path} is missing, so the words cannot be told from others there."
            raise StorageError("missing-blob", cause, "Run `pu validate --repair` first, or forget the whole import.")
        if not store.blobs.is_sound(blob):
            harmed |= any((c := view.capture(ids[0], text=False)) and view.data(c) is None for ids in others.values())
        moves.append({"old": blob, "new": digest_of(erase.zeroed(path, ranges)), "zeroed": ranges})
    return moves, list(dict.fromkeys(sharing)), harmed
