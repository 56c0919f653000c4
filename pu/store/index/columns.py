"""Reading the few numbers that the index keeps about each capture. A question needs few of them, far apart."""

import sqlite3
from array import array
from collections.abc import Sequence

from pu.store.index.postings import CHUNK, COLUMNS, PRIVATE, Postings, unpack

_WITHIN = (1 << CHUNK) - 1
_IS_PRIVATE = bytes(bool(flags & PRIVATE) for flags in range(256))
_SPARSE = ("at", "speaker", "length")


class ColumnCache:
    """What has been read of the columns while the ledger had one head. Threads may share it."""

    def __init__(self) -> None:
        self.flags: Postings | None = None
        self.chunks: dict[str, dict[int, Postings]] = {name: {} for name in _SPARSE}


def _malformed() -> sqlite3.DatabaseError:
    return sqlite3.DatabaseError("the columns of the index are malformed")


class Column:
    """One value for each capture, by position. A chunk is read when it is first needed."""

    def __init__(self, db: sqlite3.Connection, captures: int, column_cache: ColumnCache, name: str) -> None:
        self._db, self._captures, self._column_cache, self._name = db, captures, column_cache, name
        self._chunks = column_cache.chunks[name]

    def _read(self, names: Sequence[str], first: int, last: int) -> None:
        query = f"SELECT chunk, {', '.join(names)} FROM columns WHERE chunk BETWEEN ? AND ?"
        rows = 0
        for chunk, *pieces in self._db.execute(query, (first, last)):
            rows += 1
            for name, piece in zip(names, pieces, strict=True):
                values = unpack(COLUMNS[name], [piece])
                if len(values) < min(self._captures - (chunk << CHUNK), 1 << CHUNK):
                    raise _malformed()
                self._column_cache.chunks[name][chunk] = values
        if rows != last + 1 - first:
            raise _malformed()

    def __getitem__(self, position: int) -> int:
        try:
            return self._chunks[position >> CHUNK][position & _WITHIN]
        except KeyError:
            self._read(_SPARSE, position >> CHUNK, position >> CHUNK)  # The others are usually wanted next.
            return self._chunks[position >> CHUNK][position & _WITHIN]

    def between(self, start: int, stop: int) -> Postings:
        if start >> CHUNK == stop >> CHUNK and (whole := self._chunks.get(start >> CHUNK)):
            return whole[start & _WITHIN : stop & _WITHIN]
        values = array(COLUMNS[self._name])
        chunks = range(start >> CHUNK, (stop + _WITHIN) >> CHUNK)
        if missing := [chunk for chunk in chunks if chunk not in self._chunks]:
            self._read([self._name], missing[0], missing[-1])
        for chunk in chunks:
            values += self._chunks[chunk][max(start - (chunk << CHUNK), 0) : stop - (chunk << CHUNK)]
        return values


class Columns:
    def __init__(self, db: sqlite3.Connection, captures: int, column_cache: ColumnCache) -> None:
        self.at = Column(db, captures, column_cache, "at")
        self.speaker = Column(db, captures, column_cache, "speaker")  # The `code` of the name.
        self.length = Column(db, captures, column_cache, "length")  # In terms, up to the most that two bytes hold.
        if column_cache.flags is None:
            flags = unpack("B", [piece for (piece,) in db.execute("SELECT flags FROM columns ORDER BY chunk")])
            if len(flags) < captures:
                raise _malformed()
            column_cache.flags = flags
        self.flags = column_cache.flags
        self._captures = captures

    def private_mask(self) -> bytearray:
        """By position, 1 for a capture that was marked private and 0 for any other."""
        return bytearray(self.flags[: self._captures].tobytes().translate(_IS_PRIVATE))
