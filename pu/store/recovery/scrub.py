"""Taking forgotten words out of the files that no record refers to: fragments, damaged copies and leftovers."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from pu.store import ledger, platform
from pu.store.index import schema

if TYPE_CHECKING:
    from pu.store.store import Store

HEAD = 4096  # As much of an attachment as is looked for.
_SEARCHED_WHOLE = 64 << 20
_MOST_WORK = 1 << 34  # Bytes compared for one file: a few seconds.
_TELLING = 12  # Shorter words occur by chance, so they count only where they stand alone.
_SHORTEST_START = 4
_EDGES = (b"", b"\n", b"\0", b'"')
_BOOKKEEPING = ("lock", "upkeep-lock", ".catalog.json", ".gitkeep")


class Traces(NamedTuple):
    """What a stray copy of the forgotten records would hold."""

    marks: set[bytes]  # Ids and salts. The body around one is forgotten, even if it is damaged.
    words: set[bytes]
    heads: set[bytes]  # How each attachment or kept original begins.


def find(store: "Store", blobs: set[str]) -> list[str]:
    """Every file under memory/ and sources/ that is neither the archive's own nor one of these blobs."""
    found = []
    for top in (store.memory, store.blobs.folder):
        for folder, _, names in os.walk(top):
            for name in names:
                path = os.path.join(folder, name)
                own = name in _BOOKKEEPING or (folder == store.memory and ledger.is_segment(name))
                if not (own or name.startswith(schema.NAME) or (name in blobs and path == store.blobs.path(name))):
                    found.append(path)
    return found


def remove(path: str) -> None:
    if os.path.lexists(path):
        os.remove(path)
        platform.sync_folder(os.path.dirname(path))


def scrub(store: "Store", path: str, traces: Traces, gone: set[str]) -> None:
    """Leave no trace in one file. Whatever else it holds may be the only copy, so that is kept in set-aside/."""
    try:
        size = os.path.getsize(path)
        data = b"".join(platform.chunks(path, 0, size if size <= _SEARCHED_WHOLE else HEAD))
    except FileNotFoundError:  # An attachment that was being staged has been given up.
        return
    # A damaged copy of a blob may hold the words with a byte changed, where no search would find them.
    unsearchable = os.path.basename(path)[:64] in gone or len(data) * sum(map(len, traces)) > _MOST_WORK
    if unsearchable or any(data and head.startswith(data[:HEAD]) for head in traces.heads):
        remove(path)
    elif (rest := _without(data, traces)) != data:
        if size <= len(data) and rest.strip(b"\0\n"):
            platform.write_whole(
                os.path.join(store.memory, ledger.SET_ASIDE, f"{os.urandom(8).hex()}.scrubbed"), [rest]
            )
        remove(path)


def _without(data: bytes, traces: Traces) -> bytes:
    copy = bytearray(data)
    for start, end in _places(data, traces):
        copy[start:end] = bytes(end - start)
    return bytes(copy)


def _places(data: bytes, traces: Traces) -> Iterator[tuple[int, int]]:
    for mark in traces.marks:
        for start in _starts(data, mark):
            end = data.find(b"\t", start)
            yield data.rfind(b"\t", 0, start) + 1, len(data) if end < 0 else end
    for word in traces.words:
        for start in _starts(data, word):
            end = start + len(word)
            if len(word) >= _TELLING or (data[start - 1 : start] in _EDGES and data[end : end + 1] in _EDGES):
                yield start, end
        # A write that was cut off ends in the first part of something.
        for start in _starts(data, word[:_SHORTEST_START], max(len(data) - len(word) + 1, 0)):
            if data[start - 1 : start] in _EDGES and word.startswith(data[start:]):
                yield start, len(data)


def _starts(data: bytes, needle: bytes, start: int = 0) -> Iterator[int]:
    while (start := data.find(needle, start)) >= 0:
        yield start
        start += len(needle)
