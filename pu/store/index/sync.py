"""Bringing an index level with the ledger, from where it stopped."""

from __future__ import annotations

import os
import sqlite3
from binascii import crc32
from collections.abc import Iterator

from pu.model import bodies
from pu.model.records import Body
from pu.store import ledger, lines, platform
from pu.store.blobs import Reader
from pu.store.index import schema
from pu.store.index.schema import State
from pu.store.index.writer import IndexWriter
from pu.store.ledger import Segment
from pu.store.recovery.lost_blobs import StandIns

_TOMBSTONE = b'{"type":"tombstone"'


def _pending(state: State, segments: list[Segment]) -> Iterator[tuple[Segment, dict[str, int]]]:
    """The segments that may hold unread lines, each with how far it was read."""
    for segment in segments[max(len(state.segments) - 1, 0) :]:
        yield segment, state.progress(segment.name)


def can_continue(state: State, folder: str, segments: list[Segment]) -> bool:
    """Whether every byte that the index has read is still in the ledger, unchanged."""
    if state.stamp != schema.STAMP or list(state.segments) != [s.name for s in segments[: len(state.segments)]]:
        return False
    for place, (segment, seen) in enumerate(zip(segments, state.segments.values(), strict=False), 1):
        if (segment.size, segment.modified) != (seen["size"], seen["modified"]):
            crc = 0
            for piece in platform.chunks(os.path.join(folder, segment.name), 0, seen["end"]):
                crc = crc32(piece, crc)
            grown_after_closing = place < len(state.segments) and segment.size != seen["end"]
            if segment.size < seen["end"] or crc != seen["crc"] or grown_after_closing:
                return False
    # What a new tombstone names must leave no trace in the file, so nothing read before it can be kept.
    return not state.head.seq or all(body["id"] in state.tombstones for _, body in tombstones(state, folder, segments))


def tombstones(state: State, folder: str, segments: list[Segment]) -> Iterator[tuple[int, Body]]:
    """The tombstones in the lines that `state` has not read, each with its transaction's number."""
    for segment, seen in _pending(state, segments):
        raw_lines = ledger.segment_lines(os.path.join(folder, segment.name), seen["end"], segment.size)
        for raw in raw_lines:
            if _TOMBSTONE in raw:
                for entry in ledger.entries([raw], lines.Head(), last=segment is segments[-1]):
                    for transaction in entry.transactions:
                        seq = transaction.head.seq if entry.problem != "damaged-line" else 1 << 62
                        for body in transaction.bodies:
                            if body and not bodies.fault(body) and body["type"] == "tombstone":
                                yield seq, body


class Erasures:
    """What tombstones say about the records before them."""

    def __init__(self, found: list[tuple[int, Body]]) -> None:
        self.ids = [body["id"] for _, body in found]
        self.digests = {erased["digest"] for _, body in found for erased in body["erased"]}
        self._moves: dict[str, list[tuple[int, str]]] = {}
        for seq, body in found:
            for move in body["blobs"]:
                self._moves.setdefault(move["old"], []).append((seq, move["new"]))

    def move(self, name: str, seq: int) -> tuple[int, str] | None:
        """The first transaction after `seq` that replaced blob `name`, and what with."""
        return next((move for move in self._moves.get(name, ()) if move[0] > seq), None)

    def blob(self, name: str, seq: int) -> str:
        """The blob that now holds what transaction `seq` put in blob `name`."""
        while move := self.move(name, seq):
            seq, name = move
        return name

    def earlier(self) -> dict[str, str]:
        return {new: old for old, moves in self._moves.items() for _, new in moves if new != old}


def catch_up(db: sqlite3.Connection, state: State, folder: str, segments: list[Segment], reader: Reader) -> None:
    """Index the unread lines. Progress is committed as it is made, so that an interrupted rebuild resumes."""
    erasures = Erasures(list(tombstones(state, folder, segments)))
    state.tombstones = list(dict.fromkeys(state.tombstones + erasures.ids))
    state.earlier |= erasures.earlier()
    reader.earlier = state.earlier
    indexer, stand_ins = IndexWriter(db, state, reader), StandIns(reader, folder, segments)
    db.execute("PRAGMA cache_size = -32000")
    db.execute("BEGIN IMMEDIATE")
    for segment, seen in list(_pending(state, segments)):
        raw_lines = ledger.segment_lines(os.path.join(folder, segment.name), seen["end"], segment.size)
        for entry in ledger.entries(raw_lines, state.head, line=seen["lines"] + 1, last=segment is segments[-1]):
            sound = [_add(indexer, state, transaction, erasures, stand_ins) for transaction in entry.transactions]
            if entry.problem or not all(sound):
                state.damage.append(f"{segment.name}, line {entry.line}")
            state.note_read(segment.name, entry.raw)
        state.note_seen(segment)
        if segment is not segments[-1]:
            indexer.commit()
            db.execute("BEGIN IMMEDIATE")
    for segment in segments:
        state.note_seen(segment)
    if state.lost and state.damage and state.lost[0] == state.head.seq:
        # The last line is damaged, not gone. Chaining on from its true hash lets a repair make the ledger whole.
        state.head, state.lost = lines.Head(*state.lost), None
    indexer.commit()


def _add(
    indexer: IndexWriter, state: State, transaction: lines.Transaction, erasures: Erasures, stand_ins: StandIns
) -> bool:
    """Index one transaction, and say whether all its records were well formed."""
    kept, sound = [], True
    for digest, body in zip(transaction.digests, transaction.bodies, strict=True):
        if digest in erasures.digests:
            state.unfinished |= body is not None
        elif body is None or bodies.fault(body):
            sound = False
        else:
            if body["type"] == "capture":
                if erasures.ids:
                    body["blob"] = erasures.blob(body["blob"], transaction.head.seq)
                stand_ins.find(body)
            kept.append(body)
    head = transaction.head._replace(time=max(transaction.head.time, state.head.time + 1))
    indexer.add(kept, head.time)
    indexer.end(head)
    return sound
