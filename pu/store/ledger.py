"""The ledger's segment files: listing them, reading them in order, and setting a torn end aside."""

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pu.store import lines, platform
from pu.store.lines import Head, Transaction

SEGMENT_BYTES = 16 << 20
SET_ASIDE = "set-aside"


class Segment(NamedTuple):
    name: str
    size: int
    modified: int


class Entry(NamedTuple):
    """One sound line, or a run of damaged ones."""

    line: int
    raw: bytes
    transactions: list[Transaction]
    problem: str | None = None  # "damaged-line" or "broken-chain"


def segment_name(number: int) -> str:
    return f"ledger-{number:06}.jsonl"


def is_segment(name: str) -> bool:
    return name.isascii() and name[7:13].isdigit() and name == segment_name(int(name[7:13]))


def following(name: str | None) -> str:
    return segment_name(int(name[7:13]) + 1 if name else 1)


def segments(folder: str) -> list[Segment]:
    found = []
    for name in filter(is_segment, platform.names(folder)):
        try:
            status = os.stat(os.path.join(folder, name))
        except FileNotFoundError:  # A restore is replacing the ledger; the caller will see the change.
            continue
        found.append(Segment(name, status.st_size, status.st_mtime_ns))
    return found


def entries(raw_lines: Iterable[bytes], head: Head, *, line: int = 1, last: bool) -> Iterator[Entry]:
    """The entries of one segment from line number `line`, which follows `head`.

    In the `last` segment a torn end is passed over: it was never acknowledged.
    """
    damaged: list[bytes] = []

    def close_run() -> Entry:
        nonlocal head
        raw = b"".join(damaged)
        entry = Entry(line - len(damaged), raw, lines.salvage(raw, head), "damaged-line")
        head = entry.transactions[-1].head if entry.transactions else head
        damaged.clear()
        return entry

    for raw in raw_lines:
        # Bytes after the closing bracket mean that the line was whole, and its newline is damaged.
        if last and not raw.endswith(b"\n") and lines.END not in raw[:-1]:
            break
        transaction = lines.decode(raw)
        if transaction is None:
            damaged.append(raw)
        else:
            before = head
            excused = bool(damaged)
            if damaged:
                run = close_run()
                # A sound line knows its place better than a guess made from damaged ones.
                run = run._replace(transactions=[t for t in run.transactions if t.head.seq < transaction.head.seq])
                head = run.transactions[-1].head if run.transactions else before
                yield run
            if transaction.head.seq <= head.seq:
                yield Entry(line, raw, [], "broken-chain")
            else:
                linked = (transaction.prev, transaction.head.seq - 1) == (head.hash, head.seq)
                sound = (linked or excused) and transaction.head.time > head.time
                head = transaction.head
                yield Entry(line, raw, [transaction], None if sound else "broken-chain")
        line += 1
    if damaged:
        yield close_run()


def segment_lines(path: str, start: int, end: int) -> Iterator[bytes]:
    """The lines between two offsets, so that what a writer adds meanwhile is not seen."""
    with open(path, "rb", buffering=platform.CHUNK) as file:
        file.seek(start)
        while start < end and (raw := file.readline(end - start)):
            start += len(raw)
            yield raw


def walk(folder: str, found: list[Segment]) -> Iterator[tuple[str, Entry]]:
    """Every entry of the ledger, with the name of its segment."""
    head = Head()
    for segment in found:
        raw_lines = segment_lines(os.path.join(folder, segment.name), 0, segment.size)
        for entry in entries(raw_lines, head, last=segment is found[-1]):
            head = entry.transactions[-1].head if entry.transactions else head
            yield segment.name, entry


def set_aside(folder: str, name: str, end: int) -> str:
    """Move what follows offset `end` of a segment to a file of its own, and return that file's path."""
    path = os.path.join(folder, name)
    target = os.path.join(folder, SET_ASIDE, f"{name}.{end}.{os.urandom(4).hex()}.torn")
    platform.write_whole(target, platform.chunks(path, end))
    platform.truncate(path, end)
    return target
