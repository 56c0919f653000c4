"""What upkeep needs to know about a ledger, read from its lines and never from the index."""

from __future__ import annotations

import os
import re
from collections.abc import Container, Iterable, Iterator
from hashlib import sha256
from typing import TYPE_CHECKING, NamedTuple

from pu.model import bodies
from pu.store import ledger, lines
from pu.store.index import sync
from pu.store.index.schema import State
from pu.store.ledger import Segment
from pu.store.lines import Head, Transaction
from pu.store.store import Store

if TYPE_CHECKING:
    from pu.model.record_types import Body, TombstoneBody

_HEADER = re.compile(
    rb'\{"hash":"(?P<hash>[0-9a-f]{64})",(?P<hashed>"v":[12],"seq":(?P<seq>[0-9]{1,15}),[^\t\]]*\]),"records":\['
)


class LineHeader(NamedTuple):
    seq: int
    hash: str


class Contents:
    """Gathers, a transaction at a time, whose ledger it is, where it ends, and which blobs it needs."""

    def __init__(self, erased: Container[str] = ()) -> None:
        """The records whose digests are among `erased` are passed over."""
        self.archive: str | None = None
        self.head = Head()
        self.blobs: set[str] = set()
        self.tombstones: list[TombstoneBody] = []
        self.has_erased_bodies = False  # Whether one of those is not blank yet.
        self._erased = erased

    def add(self, transaction: Transaction) -> None:
        self.head = transaction.head
        new_blobs: set[str] = set()
        moves: dict[str, str] = {}
        for digest, body in digests_and_bodies(transaction):
            if not isinstance(body, dict) or "type" not in body:
                continue
            if digest in self._erased:
                self.has_erased_bodies = True
            elif body["type"] == "capture":
                if isinstance(body.get("blob"), str):  # Checking the whole shape of each capture would be slow.
                    new_blobs.add(body["blob"])
            elif body["type"] == "archive" and not bodies.fault(body):
                self.archive = self.archive or body["id"]
            elif body["type"] == "tombstone" and not bodies.fault(body):
                self.tombstones.append(body)
                moves |= {move["old"]: move["new"] for move in body["blobs"]}
            elif body["type"] == "file" and "kept" in body and not bodies.fault(body):
                new_blobs.add(body["sha256"])
        # A tombstone replaces only the blobs of earlier transactions.
        replaced = self.blobs & moves.keys()
        self.blobs -= replaced
        self.blobs |= new_blobs | {moves[name] for name in replaced}


def digests_and_bodies(transaction: Transaction) -> Iterator[tuple[str, Body | None]]:
    """Each record's digest with its body, which is None if it is blank. A body's shape is not checked."""
    return zip(transaction.digests, transaction.bodies, strict=True)


def transactions(store: Store, segments: list[Segment] | None = None) -> Iterator[Transaction]:
    """Every transaction that can be read, with what can be salvaged from damaged lines."""
    for _, entry in ledger.walk(store.memory, store.segments() if segments is None else segments):
        yield from entry.transactions


def contents(found: Iterable[Transaction], erased: Container[str] = ()) -> Contents:
    gathered = Contents(erased)
    for transaction in found:
        gathered.add(transaction)
    return gathered


def tombstones(store: Store) -> list[TombstoneBody]:
    found = sync.tombstones(State(), store.memory, store.segments())
    return [body for _, body in found if body["type"] == "tombstone"]


def erasures(store: Store, segments: list[Segment]) -> sync.Erasures:
    """What the tombstones in these segments say about the records and blobs before them."""
    return sync.Erasures(list(sync.tombstones(State(), store.memory, segments)))


def erased_digests(found: Iterable[TombstoneBody]) -> set[str]:
    return {erased["digest"] for tombstone in found for erased in tombstone["erased"]}


def needed_blobs(store: Store) -> set[str]:
    """The blobs that the records which are not forgotten need."""
    return contents(transactions(store), erased_digests(tombstones(store))).blobs


def raw_lines(store: Store) -> Iterator[bytes]:
    for segment in store.segments():
        yield from ledger.segment_lines(os.path.join(store.memory, segment.name), 0, segment.size)


def readable_in(raw: bytes) -> list[Transaction]:
    """The transaction of a sound line, or else what can be salvaged from these bytes."""
    sound = lines.decode(raw)
    return [sound] if sound else list(lines.salvage(raw, Head()))


def archive_id(store: Store) -> str | None:
    """The id of the `archive` record. None if there is no ledger, or its first record is lost."""
    first_line = next(raw_lines(store), b"")
    return contents(readable_in(first_line)).archive


def header(raw: bytes) -> LineHeader | None:
    """A line's number and hash, if its header matches that hash. Its bodies may still be damaged."""
    match = _HEADER.match(raw)
    if match and sha256(match["hashed"]).hexdigest().encode() == match["hash"]:
        return LineHeader(int(match["seq"]), match["hash"].decode())
    return None


def hashes_at(store: Store, numbers: Container[int]) -> dict[int, str]:
    """The hash of each transaction that the ledger has with one of these numbers."""
    return {found.seq: found.hash for found in map(header, raw_lines(store)) if found and found.seq in numbers}


def blank_digests(store: Store) -> set[str]:
    """The digests of the blank bodies. No accident makes one, so each was forgotten, even if its tombstone is lost."""
    return {digest for raw in raw_lines(store) for digest in _blank_digests_in(raw)}


def _blank_digests_in(raw: bytes) -> set[str]:
    """The line is split at its tabs and not parsed, since it may be damaged elsewhere."""
    if b"\tnull" not in raw:
        return set()
    raw_header, *raw_bodies = raw.split(b"\t")
    digests = raw_header.rpartition(b'"digests"')[2].split(b",")
    return {
        digest.strip(b':["]').decode("latin-1")
        for digest, body in zip(digests, raw_bodies, strict=False)
        if body.rstrip(b",") == lines.BLANK
    }
