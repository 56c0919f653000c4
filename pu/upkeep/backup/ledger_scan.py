"""What snapshots, restoring and repair need to know about a ledger, read from its lines and never from the index."""

from __future__ import annotations

import os
import re
from collections.abc import Container, Iterable, Iterator
from hashlib import sha256

from pu.model import bodies
from pu.model.records import Body
from pu.store import ledger, lines
from pu.store.index import sync
from pu.store.index.schema import State
from pu.store.lines import Head, Transaction
from pu.store.store import Store

_HEADER = re.compile(rb'\{"hash":"([0-9a-f]{64})",("v":1,"seq":([0-9]{1,15}),[^\t\]]*\]),"records":\[')


class Contents:
    """Gathers, a transaction at a time, whose ledger it is, where it ends, and which blobs it needs."""

    def __init__(self, erased: Container[str] = ()) -> None:
        self.archive: str | None = None
        self.head = Head()
        self.blobs: set[str] = set()
        self.tombstones: list[Body] = []
        self._erased = erased

    def add(self, transaction: Transaction) -> None:
        self.head = transaction.head
        pairs = zip(transaction.digests, transaction.bodies, strict=True)
        kept = [body for digest, body in pairs if body and digest not in self._erased]
        named, moves = set[str](), dict[str, str]()
        for body in kept:
            kind = body.get("type") if type(body) is dict else None
            if kind == "capture" and type(body.get("blob")) is str:
                named.add(body["blob"])
            elif kind not in ("archive", "file", "tombstone") or bodies.fault(body):
                continue
            elif kind == "archive":
                self.archive = self.archive or body["id"]
            elif kind == "tombstone":
                self.tombstones.append(body)
                moves |= {move["old"]: move["new"] for move in body["blobs"]}
            elif "kept" in body:
                named.add(body["sha256"])
        moved = self.blobs & moves.keys()
        self.blobs -= moved
        self.blobs |= named | {moves[name] for name in moved}


def transactions(store: Store, segments: list[ledger.Segment] | None = None) -> Iterator[Transaction]:
    """All that can be read, damage or not."""
    for _, entry in ledger.walk(store.memory, store.segments() if segments is None else segments):
        yield from entry.transactions


def contents(found: Iterable[Transaction], erased: Container[str] = ()) -> Contents:
    gathered = Contents(erased)
    for transaction in found:
        gathered.add(transaction)
    return gathered


def tombstones(store: Store) -> list[Body]:
    return [body for _, body in sync.tombstones(State(), store.memory, store.segments())]


def erased(found: Iterable[Body]) -> set[str]:
    """The digests that these tombstones name."""
    return {entry["digest"] for tombstone in found for entry in tombstone["erased"]}


def needed_blobs(store: Store) -> set[str]:
    return contents(transactions(store), erased(tombstones(store))).blobs


def raw_lines(store: Store) -> Iterator[bytes]:
    for segment in store.segments():
        yield from ledger.segment_lines(os.path.join(store.memory, segment.name), 0, segment.size)


def archive_id(store: Store) -> str | None:
    """None if there is no ledger, or its first record is lost."""
    first = next(raw_lines(store), b"")
    sound = lines.decode(first)
    return contents([sound] if sound else lines.salvage(first, Head())).archive


def position(raw: bytes) -> tuple[int, str] | None:
    """A line's number and hash, if its header vouches for them. Its bodies may still be damaged."""
    found = _HEADER.match(raw)
    if found and sha256(found[2]).hexdigest().encode() == found[1]:
        return int(found[3]), found[1].decode()
    return None


def hashes_at(store: Store, numbers: Container[int]) -> dict[int, str]:
    """The hashes of those of these transactions that the ledger has."""
    return {place[0]: place[1] for place in map(position, raw_lines(store)) if place and place[0] in numbers}


def blanks(raw: bytes) -> set[str]:
    """The digests of the bodies that are blank in a line, which may be damaged elsewhere."""
    if b"\tnull" not in raw:
        return set()
    header, *stored = raw.split(b"\t")
    digests = header.rpartition(b'"digests"')[2].split(b",")
    return {
        digest.strip(b':["]').decode("latin-1")
        for digest, body in zip(digests, stored, strict=False)
        if body.rstrip(b",") == lines.BLANK
    }
