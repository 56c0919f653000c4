"""Carrying out tombstones. Every step may be repeated, so whoever writes next finishes a forget that was cut off."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import TYPE_CHECKING, NamedTuple

from pu.model import bodies
from pu.model.records import Body
from pu.store import ledger, lines, platform
from pu.store.blobs import Reader
from pu.store.index import schema, sync
from pu.store.index.schema import State
from pu.store.index.sync import Erasures
from pu.store.ledger import Segment
from pu.store.recovery import scrub

if TYPE_CHECKING:
    from pu.store.store import Store

_READER_PATIENCE = 5.0
_TELLING_FIELDS = ("value", "text", "name", "reason", "label", "sha256", "identity")


class _Survey(NamedTuple):
    used: set[str]  # Blobs that a surviving record needs.
    released: set[str]  # Blobs that a forgotten record was in.
    touched: set[str]  # Segments that may hold a forgotten body.


def zeroed(path: str, ranges: list[list[int]]) -> Iterator[bytes]:
    """A file with these ranges, each a start and a size, filled with zero bytes."""
    offset = 0
    for piece in platform.chunks(path):
        copy = bytearray(piece)
        for start, size in ranges:
            first, end = max(start - offset, 0), min(start + size - offset, len(copy))
            if first < end:
                copy[first:end] = bytes(end - first)
        offset += len(copy)
        yield bytes(copy)


def blob_of(body: Body) -> str | None:
    """The blob that a record was written with, if it has one."""
    if body["type"] == "capture":
        return str(body["blob"])
    return str(body["sha256"]) if body["type"] == "file" and "kept" in body else None


def hashes_in_damage(entry: ledger.Entry, erased: set[str]) -> set[str]:
    """Whatever may name a blob in a damaged line, apart from the bodies with these digests."""
    raw = lines.blank(entry.raw, erased) if entry.problem == "damaged-line" else b""
    return {found.decode() for found in re.findall(rb"[0-9a-f]{64}", raw)}


def finish(store: "Store") -> None:
    """Leave no file that holds what a tombstone names. The caller holds the lock, and rebuilds the index after."""
    segments = store.segments()
    tombstones = list(sync.tombstones(State(), store.memory, segments))
    erasures = Erasures(tombstones)
    used, released, touched = _survey(store, segments, erasures)
    moves = [(seq, move) for seq, tombstone in tombstones for move in tombstone["blobs"]]
    gone = released | {move["old"] for _, move in moves}
    if leftovers := scrub.find(store, used | gone):  # First, while the words can be read, and so be looked for.
        traces = _traces(store, segments, erasures)
        for path in leftovers:
            scrub.scrub(store, path, traces, gone)
    for seq, move in moves:
        old, new = store.blobs.path(move["old"]), store.blobs.path(move["new"])
        if os.path.exists(old) and not os.path.exists(new) and erasures.blob(move["new"], seq) in used:
            platform.write_whole(new, zeroed(old, move["zeroed"]), store.blobs.folder)
    _let_readers_finish(store)
    for blob in sorted(gone - used):
        scrub.remove(store.blobs.path(blob))
        with suppress(OSError):  # An empty folder would still tell how the hash began.
            os.rmdir(os.path.dirname(store.blobs.path(blob)))
    # Last: while a body is still there, the work is known to be unfinished.
    for name, size, _ in (segment for segment in segments if segment.name in touched):
        path = os.path.join(store.memory, name)
        before = list(ledger.segment_lines(path, 0, size))
        if (after := [lines.blank(raw, erasures.digests) for raw in before]) != before:
            platform.write_whole(path, [b"".join(after)])


def _records(entry: ledger.Entry) -> Iterator[tuple[int, str, Body]]:
    for transaction in entry.transactions:
        for digest, body in zip(transaction.digests, transaction.bodies, strict=True):
            if body is not None and not bodies.fault(body):
                yield transaction.head.seq, digest, body


def _survey(store: "Store", segments: list[Segment], erasures: Erasures) -> _Survey:
    found, last = _Survey(set(), set(), set()), 0
    for name, entry in ledger.walk(store.memory, segments):
        if entry.problem:  # A repair may bring back the record that cannot be read now, so its blob must stay.
            found.used.update(erasures.blob(blob, last) for blob in hashes_in_damage(entry, erasures.digests))
            found.touched.add(name)
        for last, digest, body in _records(entry):
            blob = blob_of(body)
            if digest in erasures.digests:
                found.touched.add(name)
                found.released.update(_names(erasures, blob, last) if blob else ())
            elif blob:
                found.used.add(erasures.blob(blob, last))
    return found


def _names(erasures: Erasures, blob: str, seq: int) -> list[str]:
    """Every name that the blob of transaction `seq` has had, oldest first."""
    names = [blob]
    while move := erasures.move(names[-1], seq):
        seq = move[0]
        names.append(move[1])
    return names


def _traces(store: "Store", segments: list[Segment], erasures: Erasures) -> scrub.Traces:
    marks, words, heads = traces = scrub.Traces(set(), set(), set())
    records = (record for _, entry in ledger.walk(store.memory, segments) for record in _records(entry))
    with closing(Reader(store.blobs)) as reader:
        for seq, _, body in (record for record in records if record[1] in erasures.digests):
            marks.update((b'"id":"%s"' % body["id"].encode(), b'"salt":"%s"' % lines.spelt(body["salt"])))
            words.update(lines.spelt(body[name]) for name in _TELLING_FIELDS if isinstance(body.get(name), str))
            blob = blob_of(body)
            for name in _names(erasures, blob, seq) if blob else ():
                if body["type"] == "capture" and "media" not in body:
                    words.add(reader.read(name, body["start"], body["size"], body["sha256"]) or b"")
                elif os.path.exists(store.blobs.path(name)):
                    heads.add(b"".join(platform.chunks(store.blobs.path(name), 0, scrub.HEAD)))
    words.discard(b"")
    return traces


def _let_readers_finish(store: "Store") -> None:
    """A read that began before the tombstone still looks for surviving words in the old blobs."""
    if os.path.exists(store.index_path):
        patience = min(store.timeout, _READER_PATIENCE)
        with suppress(sqlite3.Error, UnicodeDecodeError), closing(schema.connect(store.index_path, patience)) as db:
            db.execute("BEGIN EXCLUSIVE")
