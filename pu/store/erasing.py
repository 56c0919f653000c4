"""Carrying out tombstones. Every step may be repeated, so whoever writes next finishes a forget that was cut off."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from pu.model import bodies
from pu.model.records import Body
from pu.store import catchup, files, ledger, lines
from pu.store.blobs import Blobs, Reader, digest_of
from pu.store.index import State

if TYPE_CHECKING:
    from pu.store.store import Store

_SEARCHED_WHOLE = 64 << 20
_MOST_NEEDLES = 2000
_HEAD = 4096
_WORDS = ("value", "text", "name", "reason", "label")


def zeroed(path: str, ranges: list[list[int]]) -> Iterator[bytes]:
    """A file with these ranges, each a start and a size, filled with zero bytes."""
    offset = 0
    for piece in files.chunks(path):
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


def finish(store: "Store") -> None:
    """Leave no file that holds what a tombstone names. The caller holds the lock, and rebuilds the index after."""
    segments = store.segments()
    tombstones = list(catchup.tombstones(State(), store.memory, segments))
    erasures = catchup.Erasures(tombstones)
    used: set[str] = set()
    doomed: list[Body] = []
    touched: set[str] = set()
    for name, entry in ledger.walk(store.memory, segments):
        for transaction in entry.transactions:
            for digest, body in zip(transaction.digests, transaction.bodies, strict=True):
                if body is None or bodies.fault(body):
                    continue
                blob = blob_of(body)
                now = erasures.blob(blob, transaction.head.seq) if blob else None
                if digest in erasures.digests:
                    doomed.append(body | {"now": now})
                    touched.add(name)
                elif now:
                    used.add(now)
    moves = [move for _, tombstone in tombstones for move in tombstone["blobs"]]
    gone = {blob for body in doomed for blob in (blob_of(body), body["now"]) if blob} | {move["old"] for move in moves}
    # First, while the words can still be read, and so be looked for.
    _scrub(store, _needles(store.blobs, doomed, erasures), used, gone)
    for move in moves:
        old, new = store.blobs.path(move["old"]), store.blobs.path(move["new"])
        if os.path.exists(old) and not os.path.exists(new) and digest_of(zeroed(old, move["zeroed"])) == move["new"]:
            files.write_whole(new, zeroed(old, move["zeroed"]))
    for path in (store.blobs.path(blob) for blob in sorted(gone - used)):
        _remove(path)
    # Last: while a body is still there, the work is known to be unfinished.
    for segment in (segment for segment in segments if segment.name in touched):
        path = os.path.join(store.memory, segment.name)
        raw_lines = list(ledger.segment_lines(path, 0, segment.size))
        files.write_whole(path, (lines.blank(raw, erasures.digests) for raw in raw_lines))


def _remove(path: str) -> None:
    if os.path.exists(path):
        os.remove(path)
        files.sync_folder(os.path.dirname(path))


def _needles(blobs: Blobs, doomed: list[Body], erasures: catchup.Erasures) -> set[bytes]:
    """What a stray copy of these records would hold: their words, or the head of an attachment."""
    reader, earlier = Reader(blobs), erasures.earlier()
    needles = set()
    for body in doomed[: _MOST_NEEDLES + 1]:
        needles.add(body["id"].encode())
        needles.update(lines.spelt(body[name]) for name in _WORDS if isinstance(body.get(name), str))
        blob = body["now"]
        while blob and body["type"] == "capture":
            if "media" in body and os.path.exists(blobs.path(blob)):
                needles.add(b"".join(files.chunks(blobs.path(blob), 0, _HEAD)))
            elif "media" not in body:
                needles.add(reader.read(blob, body["start"], body["size"], body["sha256"]) or b"")
            blob = earlier.get(blob)
    reader.close()
    return needles - {b""}


def _strays(store: "Store", kept: set[str]) -> Iterator[str]:
    """Files that no record refers to: fragments, what a repair replaced, and what a killed writer left."""
    for top in (store.memory, store.blobs.folder):
        for folder, _, names in os.walk(top):
            for name in names:
                own = ledger.is_segment(name) or name.startswith("index.sqlite3") or name == "lock"
                if (
                    not (own and folder == store.memory)
                    and not (name in kept and top != store.memory)
                    and name[0:4] != ".git"
                ):
                    yield os.path.join(folder, name)


def _scrub(store: "Store", needles: set[bytes], used: set[str], gone: set[str]) -> None:
    """Take the words out of stray files. Whatever else those hold may be its only copy, so it is kept."""
    for path in list(_strays(store, used | gone)):
        try:
            size = os.path.getsize(path)
            data = b"".join(files.chunks(path, 0, size if size <= _SEARCHED_WHOLE else _HEAD))
        except FileNotFoundError:  # An attachment that was being staged has been given up.
            continue
        found = [needle for needle in needles if needle in data] if len(needles) <= _MOST_NEEDLES else None
        # A damaged copy of a blob may hold the words with a byte changed, where no search would find them.
        if (
            found is None
            or os.path.basename(path)[:64] in gone
            or (found and (size > len(data) or _HEAD in map(len, found)))
        ):
            _remove(path)
        elif found:
            for needle in sorted(found, key=len, reverse=True):
                data = data.replace(needle, bytes(len(needle)))
            if data.strip(b"\0"):
                files.write_whole(
                    os.path.join(store.memory, ledger.SET_ASIDE, f"{os.urandom(8).hex()}.scrubbed"), [data]
                )
            _remove(path)
