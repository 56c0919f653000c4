"""Working out what a damaged ledger should be, from its own sound lines and the lines of snapshots that fit them."""

from __future__ import annotations

import os
from bisect import bisect
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from pu.model.errors import PuError
from pu.store import ledger, lines, platform
from pu.store.lines import Head, Transaction
from pu.store.store import Store
from pu.upkeep.backup import catalog, ledger_scan, zip_file

_OPENING = b'{"hash":"'
_ORIGIN = Head().hash
# Damage may add a few bytes. More than this, and it may cover another line as well: none is so short.
_SLACK = 200


class Piece(NamedTuple):
    """Where some bytes are now, and which segment they belong in."""

    segment: str
    path: str
    start: int
    size: int

    def read(self) -> bytes:
        return b"".join(platform.chunks(self.path, self.start, self.size))


class Line(NamedTuple):
    hash: str
    prev: str
    piece: Piece
    source: str | None = None  # The snapshot that gave it.


class Refill:
    """Only the places of lines are held in memory. Those taken from snapshots wait in the file `spool`."""

    def __init__(self, store: Store, spool: str) -> None:
        self.lines: dict[int, Line] = {}
        self._rubble: dict[int, list[Piece]] = {}  # What is not a sound line, by the number of the line before it.
        self._spool = spool
        platform.touch(spool)
        self._last = 0
        for segment in store.segments():
            self._read(segment.name, os.path.join(store.memory, segment.name), segment.size)

    def _read(self, name: str, path: str, size: int) -> None:
        start = damaged = 0
        for raw in ledger.segment_lines(path, 0, size):
            if transaction := lines.decode(raw):
                self._sift(Piece(name, path, damaged, start - damaged))
                self._place(transaction, Piece(name, path, start, len(raw)))
                damaged = start + len(raw)
            start += len(raw)
        self._sift(Piece(name, path, damaged, start - damaged))

    def _place(self, transaction: Transaction, piece: Piece) -> None:
        seq, digest, _ = transaction.head
        if seq not in self.lines:
            self.lines[seq], self._last = Line(digest, transaction.prev, piece), seq
        elif self.lines[seq].hash != digest:  # A plain repeat is dropped, but a rival may be anyone's only copy.
            self._rubble.setdefault(self._last, []).append(piece)

    def _sift(self, run: Piece) -> None:
        """Cut a run of damage where lines begin. One that lacks only its newline needs no snapshot."""
        first, *rest = run.read().split(_OPENING) if run.size else [b""]
        start = run.start
        for part in [first, *(_OPENING + part for part in rest)]:
            size, end = len(part), part.find(lines.END) + len(lines.END)
            # With nothing after it, it is a torn line, which was never acknowledged.
            if end < size and (transaction := lines.decode(part[:end] + b"\n")):
                self._place(transaction, self._hold(run.segment, part[:end] + b"\n"))
                part = part[end + 1 :].lstrip(b"\r\n")
            if part:
                self._rubble.setdefault(self._last, []).append(
                    run._replace(start=start + size - len(part), size=len(part))
                )
            start += size

    def _hold(self, segment: str, raw: bytes) -> Piece:
        with open(self._spool, "ab") as spool:
            start = spool.tell()
            spool.write(raw)
        return Piece(segment, self._spool, start, len(raw))

    def take(self, donor: catalog.Known, *, extend: bool, begin: bool) -> None:
        """Fill gaps from one snapshot. Unless it may `extend` the ledger, a later line must vouch for what it gives.

        Any first line would fit, so one is taken only if it may `begin` the ledger or the damage still has its hash.
        """
        if all(seq in self.lines for seq in range(1, donor.head.seq + 1)):
            return
        offered = {}
        with suppress(PuError), zip_file.opened(donor.path) as snapshot:
            for name, raw in snapshot.readable_lines():
                place = ledger_scan.position(raw)
                if place and place[0] not in self.lines and (transaction := lines.decode(raw)):
                    offered[place[0]] = Line(place[1], transaction.prev, self._hold(name, raw), donor.path)
        present, fitting = sorted(self.lines), dict[int, Line]()

        def line(seq: int) -> Line | None:
            return self.lines.get(seq) or fitting.get(seq)

        for seq in sorted(offered, reverse=True):
            if (after := line(seq + 1)) and after.prev == offered[seq].hash:
                fitting[seq] = offered[seq]
        for seq in sorted(offered) if extend else ():
            before, after = line(seq - 1), line(seq + 1)
            if seq == 1:
                follows = begin or any(offered[1].hash.encode() in piece.read() for piece in self._rubble.get(0, ()))
            else:
                follows = before is not None and offered[seq].prev == before.hash
            if follows and (not after or after.prev == offered[seq].hash):
                fitting[seq] = offered[seq]
        for place, run in groupby(sorted(fitting), lambda seq: bisect(present, seq)):
            low, high = present[place - 1] if place else 0, present[place] if place < len(present) else None
            self._fill(low, high, {seq: fitting[seq] for seq in run}, offered)

    def _fill(self, low: int, high: int | None, found: dict[int, Line], offered: dict[int, Line]) -> None:
        """Put lines into the gap between two, and drop the damaged bytes that they stand for."""
        if high and high - 1 in offered and high - 1 not in found:
            return  # The snapshot went another way from here.
        rubble = self._rubble.get(low, [])
        if high is None or len(found) < high - low - 1:
            hashes = {line.hash for line in found.values()}
            digests = {digest for line in found.values() for digest in _digests(line.piece.read())}
            room, staying = sum(line.piece.size for line in found.values()) + _SLACK, []
            for piece in rubble:
                raw = piece.read()
                place, proven = ledger_scan.position(raw), set(_digests(raw))
                if piece.size <= room and proven <= digests and (not place or place[1] in hashes):
                    room -= piece.size
                elif proven & digests:
                    return  # It holds more than these lines do, and with both its records would be read twice.
                else:
                    staying.append(piece)
            end = low
            while end + 1 in found:
                end += 1
            self._rubble[low] = []
            self._rubble.setdefault(end, []).extend(staying)
        self.lines |= found

    def segments(self) -> Iterator[tuple[str, list[Piece]]]:
        """Each segment as it should be."""
        for name, pieces in groupby(self._pieces(), lambda piece: piece.segment):
            yield name, list(pieces)

    def _pieces(self) -> Iterator[Piece]:
        hashes = {line.hash for line in self.lines.values()}
        numbers = sorted(self.lines)
        # A snapshot's line goes in the segment that it had there, unless the next line here is in an earlier one.
        limits, limit = {}, ledger.segment_name(999_999)
        for seq in reversed(numbers):
            limits[seq] = limit = limit if self.lines[seq].source else self.lines[seq].piece.segment
        name = ""
        for seq in [0, *numbers]:
            line, after = self.lines.get(seq), self.lines.get(seq + 1)
            closed = after and after.prev == (line.hash if line else _ORIGIN)
            rubble = [piece for piece in self._rubble.get(seq, ()) if not closed or _is_rival(piece.read(), hashes)]
            placed = [line.piece._replace(segment=min(line.piece.segment, limits[seq]))] if line else []
            for piece in placed + rubble:
                name = max(name, piece.segment)
                yield piece._replace(segment=name)


def _digests(raw: bytes) -> list[str]:
    sound = lines.decode(raw)
    return [digest for found in ([sound] if sound else lines.salvage(raw, Head())) for digest in found.digests]


def _is_rival(raw: bytes, hashes: Container[str]) -> bool:
    place = ledger_scan.position(raw)
    return place is not None and place[1] not in hashes


def content(pieces: Iterable[Piece], erased: set[str]) -> Iterator[bytes]:
    """A segment's bytes, with forgotten bodies blank."""
    ended = True
    for piece in pieces:
        raw = piece.read()
        sound = lines.decode(raw) is not None if erased or not ended else False
        if sound and not ended:
            yield b"\n"  # Or it would run into the damage before it.
        yield lines.blank(raw, erased) if sound and erased else raw
        ended = raw.endswith(b"\n")
