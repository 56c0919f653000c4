"""The few numbers that the index keeps about each capture: when it was said, its speaker, its length and its flags.

Each is a packed array, stored in chunks of positions. A question needs few values, far apart, so a chunk is read
only when it is first needed.

A sitting is a run of captures in one session with no long break. A capture with no session is a sitting by itself.
"""

from __future__ import annotations

import sqlite3
from array import array
from binascii import crc32
from collections.abc import Mapping, Sequence
from functools import cached_property

from pu.model.time import SECOND
from pu.store.index.schema import malformed, verified
from pu.text.dates.prose.prose_dates import TIME_TERMS

UNDATED = -(1 << 62)  # In the `at` column. It sorts before every instant.
MOST_FIRST_PERSON = 3  # The words "I", "my" and the like are counted up to this.

# The bits of a capture's flags. The first three are given by the writer, and the others are found in the capture.
PRIVATE, ASSISTANT, DERIVED = 1, 2, 4
_ASKS, _HAS_TIME_WORD, _OPENS_SITTING = 8, 16, 32
_FIRST_PERSON_SHIFT = 6  # The top two bits hold the count.

# Tables for `bytes.translate`, which tests one flag of every capture with no loop in Python.
_IS_PRIVATE = bytes(1 if flags & PRIVATE else 0 for flags in range(256))
_IS_OPENING = bytes(1 if flags & _OPENS_SITTING else 0 for flags in range(256))

_TYPECODES = {"at": "q", "speaker": "H", "length": "H", "flags": "B"}  # Of each column's array.
_READ_BY_CHUNK = ("at", "speaker", "length")  # The flags are small, and are read whole.
_CHUNK_BITS = 10
_CHUNK_SIZE = 1 << _CHUNK_BITS
_IN_CHUNK = _CHUNK_SIZE - 1  # The mask that gives a position's place in its chunk.
_MOST_IN_TWO_BYTES = 65_535
_LONG_BREAK = 12 * 3600 * SECOND
_SAME_EXCHANGE = 15 * 60 * SECOND


def speaker_code(name: str | None) -> int:
    """The hash that stands for a name in the `speaker` column; 0 for no name."""
    return crc32(name.encode()) % _MOST_IN_TWO_BYTES + 1 if name else 0


def unpack(typecode: str, pieces: list[bytes]) -> array[int]:
    """Stored pieces of an array, joined."""
    values: array[int] = array(typecode)
    try:
        for piece in pieces:
            values.frombytes(piece)
    except (ValueError, TypeError) as error:
        raise sqlite3.DatabaseError("a packed row of the index is malformed") from error
    return values


class ColumnCache:
    """What has been read of the columns while the ledger had one head. Threads may share it."""

    def __init__(self) -> None:
        self.flags: array[int] | None = None
        self.chunks: dict[str, dict[int, array[int]]] = {name: {} for name in _TYPECODES}


class Column:
    """One value for each capture, by position."""

    def __init__(self, db: sqlite3.Connection, captures: int, cache: ColumnCache, name: str) -> None:
        self._db = db
        self._captures = captures
        self._cache = cache
        self._name = name
        self._chunks = cache.chunks[name]

    def _read(self, names: Sequence[str], first_chunk: int, last_chunk: int) -> None:
        """Put these chunks of these columns in the cache. Raises DatabaseError if one is missing or short."""
        selected = ", ".join(f"{name}, {name}_crc" for name in names)
        query = f"SELECT chunk, {selected} FROM columns WHERE chunk BETWEEN ? AND ?"
        rows = self._db.execute(query, (first_chunk, last_chunk)).fetchall()
        for chunk, *stored in rows:
            expected = min(self._captures - chunk * _CHUNK_SIZE, _CHUNK_SIZE)
            for name, piece, checksum in zip(names, stored[::2], stored[1::2], strict=True):
                values = unpack(_TYPECODES[name], [verified(piece, chunk, checksum)])
                if len(values) < expected:
                    raise malformed()
                self._cache.chunks[name][chunk] = values
        if len(rows) != last_chunk + 1 - first_chunk:
            raise malformed()

    def __getitem__(self, position: int) -> int:
        try:
            return self._chunks[position >> _CHUNK_BITS][position & _IN_CHUNK]
        except KeyError:
            chunk = position >> _CHUNK_BITS
            self._read(_READ_BY_CHUNK, chunk, chunk)  # The other columns are usually wanted next.
            return self._chunks[chunk][position & _IN_CHUNK]

    def between(self, start: int, stop: int) -> array[int]:
        """The values from position `start`, up to but not including `stop`."""
        first_chunk = start >> _CHUNK_BITS
        if first_chunk == stop >> _CHUNK_BITS and (cached := self._chunks.get(first_chunk)):
            return cached[start & _IN_CHUNK : stop & _IN_CHUNK]
        chunks = range(first_chunk, (stop + _IN_CHUNK) >> _CHUNK_BITS)
        if missing := [chunk for chunk in chunks if chunk not in self._chunks]:
            self._read([self._name], missing[0], missing[-1])
        values: array[int] = array(_TYPECODES[self._name])
        for chunk in chunks:
            offset = chunk * _CHUNK_SIZE
            values += self._chunks[chunk][max(start - offset, 0) : stop - offset]
        return values


class Columns:
    """The columns of the first `captures` positions, hidden captures included."""

    def __init__(self, db: sqlite3.Connection, captures: int, cache: ColumnCache) -> None:
        self.at = Column(db, captures, cache, "at")  # The instant that it was said, or UNDATED.
        self.speaker = Column(db, captures, cache, "speaker")  # The `speaker_code` of the name.
        self.length = Column(db, captures, cache, "length")  # In terms, up to the most that two bytes hold.
        if cache.flags is None:
            rows = db.execute("SELECT flags, flags_crc FROM columns ORDER BY chunk")
            pieces = [verified(piece, chunk, checksum) for chunk, (piece, checksum) in enumerate(rows)]
            flags = unpack(_TYPECODES["flags"], pieces)
            if len(flags) < captures:
                raise malformed()
            cache.flags = flags
        self._flags = cache.flags
        self._captures = captures

    def private_mask(self) -> bytearray:
        """By position, 1 for a capture that was marked private and 0 for any other."""
        return bytearray(self._flags[: self._captures].tobytes().translate(_IS_PRIVATE))

    def is_assistant(self, position: int) -> bool:
        return self._flags[position] & ASSISTANT != 0

    def is_by_person(self, position: int) -> bool:
        """Whether these are someone's own words, and neither an assistant's nor derived from another capture."""
        return not self._flags[position] & (ASSISTANT | DERIVED)

    def asks(self, position: int) -> bool:
        """Whether it holds a question mark."""
        return self._flags[position] & _ASKS != 0

    def has_time_word(self, position: int) -> bool:
        return self._flags[position] & _HAS_TIME_WORD != 0

    def first_person_words(self, position: int) -> int:
        """How often it says "I", "my" and the like, up to MOST_FIRST_PERSON."""
        return self._flags[position] >> _FIRST_PERSON_SHIFT

    @cached_property
    def _openings(self) -> bytes:
        """By position, 1 for a capture that opens a sitting. A last 1 stands for the end of the archive."""
        return self._flags.tobytes()[: self._captures].translate(_IS_OPENING) + b"\1"

    def sitting(self, position: int) -> tuple[int, int]:
        """The first position of the sitting that a capture is in, and the position after its last."""
        openings = self._openings
        return max(openings.rfind(1, 0, position + 1), 0), openings.find(1, position + 1)

    def standalone(self, positions: Sequence[int]) -> list[int]:
        """Those of these captures that are a sitting by themselves: notes, as opposed to turns of a conversation."""
        openings = self._openings
        return [position for position in positions if openings[position] and openings[position + 1]]

    def steps_within_exchange(self, position: int, steps: Sequence[int]) -> list[int]:
        """Those of these offsets from `position` that lead to a turn of the same sitting, said within minutes of it."""
        if not steps:
            return []
        first, end = self.sitting(position)
        at = self.at
        said = at[position]
        return [
            step
            for step in steps
            if first <= position + step < end and abs(at[position + step] - said) <= _SAME_EXCHANGE
        ]


class ColumnsBuilder:
    """Collects the values of new captures in memory, until `flush` appends them to the stored columns."""

    def __init__(self, db: sqlite3.Connection, position: int) -> None:
        self._db = db
        self._first = position  # Of the first capture that is not yet stored.
        self._rows: list[tuple[int, int, int, int]] = []  # In the order of _TYPECODES.
        self._previous: tuple[int, str | None] | None = None  # When the last capture was said, and its session.

    def add(
        self, text: str, counts: Mapping[str, int], length: int, at: int, session: str | None, speaker: int, flags: int
    ) -> None:
        """Add the next capture. `counts` says how often each term occurs in it, and `speaker` is a `speaker_code`."""
        count = counts.get
        first_person = count("i", 0) + count("my", 0) + count("we", 0) + count("我", 0)
        flags |= min(first_person, MOST_FIRST_PERSON) << _FIRST_PERSON_SHIFT
        if "?" in text or "？" in text:
            flags |= _ASKS
        if not TIME_TERMS.isdisjoint(counts):
            flags |= _HAS_TIME_WORD
        previous_at, previous_session = self._previous or self._last_stored()
        if not session or session != previous_session or abs(at - previous_at) > _LONG_BREAK:
            flags |= _OPENS_SITTING
        self._previous = at, session
        self._rows.append((at, speaker, min(length, _MOST_IN_TWO_BYTES), flags))

    def _last_stored(self) -> tuple[int, str | None]:
        """When the capture before the first new one was said, and its session."""
        query = f"SELECT CASE WHEN at IS NULL THEN {UNDATED} ELSE moment END, session FROM captures WHERE n = ?"
        return self._db.execute(query, (self._first - 1,)).fetchone() or (UNDATED, None)

    def flush(self) -> None:
        if not self._rows:
            return
        end = self._first + len(self._rows)
        stored = ", ".join(f"{name}, {name}_crc" for name in _TYPECODES)
        new = ", ".join(f":{name}, crc32(:{name}, :chunk)" for name in _TYPECODES)
        appended = ", ".join(
            f"{name} = CAST({name} || :{name} AS BLOB), {name}_crc = crc32(:{name}, {name}_crc)" for name in _TYPECODES
        )
        statement = (
            f"INSERT INTO columns(chunk, {stored}) VALUES (:chunk, {new}) ON CONFLICT(chunk) DO UPDATE SET {appended}"
        )
        for chunk in range(self._first // _CHUNK_SIZE, (end - 1) // _CHUNK_SIZE + 1):
            offset = chunk * _CHUNK_SIZE - self._first
            rows = self._rows[max(offset, 0) : offset + _CHUNK_SIZE]
            packed = map(array, _TYPECODES.values(), zip(*rows, strict=True))
            self._db.execute(statement, dict(zip(_TYPECODES, packed, strict=True), chunk=chunk))
        self._first = end
        self._rows.clear()


def cut_back(db: sqlite3.Connection, captures: int) -> None:
    """Keep the values of only the first `captures` positions."""
    chunk, kept = divmod(captures, _CHUNK_SIZE)
    db.execute("DELETE FROM columns WHERE chunk >= ?", (chunk + 1 if kept else chunk,))
    for name in _TYPECODES if kept else ():
        values = Column(db, captures, ColumnCache(), name).between(captures - kept, captures)
        db.execute(f"UPDATE columns SET {name} = ?1, {name}_crc = crc32(?1, chunk) WHERE chunk = ?2", (values, chunk))
