"""Which captures hold each term, and a few numbers about each capture, packed so that a query reads them in bulk.

A posting is 32 bits: the capture's position, 3 bits for how often the term occurs, and 5 for the capture's length.
"""

from __future__ import annotations

import sqlite3
from array import array
from binascii import crc32
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from typing import NamedTuple

from pu.text.tokenizer import terms

MAX_CAPTURES = 1 << 24
BLOCK = 14  # A row holds 2**14 positions, so that adding a capture rewrites little.
CHUNK = 10
FREQUENCIES = (1, 2, 3, 4, 6, 9, 14, 24)
LENGTHS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 18, 22, 27, 33, 40, 50, 62, 78, 100, 130, 170, 220, 290, 380, 500, 700,
           1000, 1500, 2500, 5000, 20_000, 100_000)  # fmt: skip
SPEAKER = "@"  # Opens a term of the speaker's name. No term of a text holds ASCII punctuation.
UNDATED = -(1 << 62)
PRIVATE, ASSISTANT, DERIVED = 1, 2, 4

_FREQUENCY_BITS = [max(bisect_right(FREQUENCIES, count) - 1, 0) << 5 for count in range(FREQUENCIES[-1])]
_PIECE = 1 << 18
_TYPES = "qIIIB"


class Columns(NamedTuple):
    """One value for each capture, by position."""

    at: array[int]
    session: array[int]  # The `code` of its name.
    speaker: array[int]
    length: array[int]
    flags: array[int]


def code(name: str | None) -> int:
    return (crc32(name.encode()) or 1) if name else 0


def count_terms(text: str) -> tuple[Counter[str], int]:
    """How often each term occurs, and the total. A long text is cut up, so that its terms are never all in memory."""
    if len(text) <= _PIECE:
        found = terms(text)
        return Counter(found), len(found)
    counts: Counter[str] = Counter()
    start = 0
    while start < len(text):
        end = start + _PIECE
        end = max(text.rfind(gap, start + _PIECE // 2, end) for gap in " \n。") + 1 or end
        counts.update(terms(text[start:end]))
        start = end
    return counts, counts.total()


class Builder:
    """Collects postings and columns in memory. The stored rows are the same wherever the flushes fall."""

    def __init__(self, db: sqlite3.Connection, position: int) -> None:
        self._db = db
        self._first = self._position = position
        self._postings: defaultdict[str, array[int]] = defaultdict(lambda: array("I"))
        self._rows: list[tuple[int, int, int, int, int]] = []
        self._speakers: dict[str | None, tuple[int, list[str]]] = {None: (0, [])}

    def add(self, text: str, at: int, session: str | None, speaker: str | None, flags: int) -> int:
        """Add the next capture, and return its length in terms."""
        counts, length = count_terms(text)
        if speaker not in self._speakers:
            self._speakers[speaker] = code(speaker), [SPEAKER + term for term in dict.fromkeys(terms(speaker or ""))]
        speaker_code, speaker_terms = self._speakers[speaker]
        posting = self._position << 8 | min(bisect_left(LENGTHS, length), 31)
        postings, bits = self._postings, _FREQUENCY_BITS
        for term, count in counts.items():
            postings[term].append(posting if count == 1 else posting | (bits[count] if count < 24 else 7 << 5))
        for term in speaker_terms:
            postings[term].append(posting)
        self._rows.append((at, code(session), speaker_code, length, flags))
        self._position += 1
        if self._position % (1 << BLOCK) == 0:
            self.flush()
        return length

    def flush(self) -> None:
        if not self._rows:
            return
        block = self._first >> BLOCK
        self._db.executemany(
            "INSERT INTO postings VALUES (?, ?, ?)"
            " ON CONFLICT(block, term) DO UPDATE SET data = CAST(data || excluded.data AS BLOB)",
            ((block, term, self._postings[term]) for term in sorted(self._postings)),
        )
        joined = ", ".join(f"{name} = CAST({name} || excluded.{name} AS BLOB)" for name in Columns._fields)
        for chunk in range(self._first >> CHUNK, ((self._position - 1) >> CHUNK) + 1):
            rows = self._rows[max((chunk << CHUNK) - self._first, 0) : ((chunk + 1) << CHUNK) - self._first]
            self._db.execute(
                f"INSERT INTO columns VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT(chunk) DO UPDATE SET {joined}",
                (chunk, *map(array, _TYPES, zip(*rows, strict=True))),
            )
        self._first = self._position
        self._postings.clear()
        self._rows.clear()


def _unpack(kind: str, pieces: list[bytes]) -> array[int]:
    values = array(kind)
    try:
        for piece in pieces:
            values.frombytes(piece)
    except (ValueError, TypeError) as error:
        raise sqlite3.DatabaseError("a packed row of the index is malformed") from error
    return values


def read(db: sqlite3.Connection, term: str, captures: int) -> array[int]:
    """The postings of `term` among the first `captures` positions, in rising order."""
    blocks = ",".join(map(str, range((captures >> BLOCK) + 1)))
    rows = db.execute(f"SELECT data FROM postings WHERE block IN ({blocks}) AND term = ? ORDER BY block", (term,))
    postings = _unpack("I", [data for (data,) in rows])
    del postings[bisect_left(postings, captures << 8) :]
    return postings


def read_columns(db: sqlite3.Connection, captures: int) -> Columns:
    rows = db.execute("SELECT * FROM columns ORDER BY chunk").fetchall()
    columns = Columns(*(_unpack(kind, [row[place] for row in rows]) for place, kind in enumerate(_TYPES, 1)))
    if any(len(column) < captures for column in columns):
        raise sqlite3.DatabaseError("the columns of the index are malformed")
    return columns
