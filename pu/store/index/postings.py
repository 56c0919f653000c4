"""Which captures hold each term, and a few numbers about each capture, packed so that a query reads them in bulk.

A posting is 32 bits: the capture's position, 3 bits for how often the term occurs, and 5 for the capture's length.
"""

import sqlite3
import sys
from array import array
from binascii import crc32
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import compress
from typing import TYPE_CHECKING

from pu.model.time import When
from pu.store.index.schema import VARIABLES, marks
from pu.text.dates.prose.prose_dates import TIME_TERMS, in_message
from pu.text.tokenizer import terms

MAX_CAPTURES = 1 << 24
BLOCK = 14  # A row holds 2**14 positions, so that adding a capture rewrites little.
CHUNK = 10
COLUMNS = {"at": "q", "speaker": "H", "length": "H", "flags": "B"}  # With the type of each one's array.
FREQUENCIES = (1, 2, 3, 4, 6, 9, 14, 24)
LENGTHS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 18, 22, 27, 33, 40, 50, 62, 78, 100, 130, 170, 220, 290, 380, 500, 700,
           1000, 1500, 2500, 5000, 20_000, 100_000)  # fmt: skip
SPEAKER = "@"  # Opens a term of the speaker's name. No term of a text holds ASCII punctuation.
UNDATED = -(1 << 62)
DATE = "#"  # Opens a term for a period that the text tells of: its first day, and how many more it has.
PRIVATE, ASSISTANT, DERIVED, ASKS, TIMED = 1, 2, 4, 8, 16
OPENS = 32  # It begins a sitting: a run of captures in one session with no long break.
FIRST_PERSON = 6  # The flags from this bit up count "I", "my" and the like, to 3.

if TYPE_CHECKING:
    Postings = array[int]
else:  # Before Python 3.12, array takes no subscript.
    Postings = array

_FREQUENCY_BITS = [max(bisect_right(FREQUENCIES, count) - 1, 0) << 5 for count in range(FREQUENCIES[-1])]
_LONG_BREAK = 12 * 3_600_000_000
_TWO_BYTES = 65_535
_PIECE = 1 << 18
_LOW = 0 if sys.byteorder == "little" else 3  # Where in a posting its low byte is.


def code(name: str | None) -> int:
    return crc32(name.encode()) % _TWO_BYTES + 1 if name else 0


def speaker_term(term: str) -> str:
    """The term under which a capture is posted if its speaker's name holds `term`."""
    return SPEAKER + term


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
        self._postings: defaultdict[str, Postings] = defaultdict(lambda: array("I"))
        self._rows: list[tuple[int, int, int, int]] = []
        self._speakers: dict[str | None, tuple[int, list[str]]] = {None: (0, [])}
        self._last: tuple[int, str | None] | None = None

    def _opens(self, at: int, session: str | None) -> bool:
        if self._last is None:
            query = f"SELECT CASE WHEN at IS NULL THEN {UNDATED} ELSE moment END, session FROM captures WHERE n = ?"
            self._last = self._db.execute(query, (self._position - 1,)).fetchone() or (UNDATED, None)
        (last_at, last_session), self._last = self._last, (at, session)
        return not session or session != last_session or abs(at - last_at) > _LONG_BREAK

    def add(self, text: str, when: When | None, session: str | None, speaker: str | None, flags: int) -> int:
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
        day = when.start.date() if when and when.unit in ("instant", "day") else None
        for first, last in dict.fromkeys(period[:2] for period in in_message(text, day)):
            if not day or not first == last == day.toordinal():
                postings[f"{DATE}{first:07}{min(last - first, 9999):04}"].append(posting)
        get = counts.get
        flags |= min(get("i", 0) + get("my", 0) + get("we", 0) + get("我", 0), 3) << FIRST_PERSON
        flags |= ASKS * ("?" in text or "？" in text) | TIMED * (not TIME_TERMS.isdisjoint(counts))
        at = when.first if when else UNDATED
        self._rows.append((at, speaker_code, min(length, _TWO_BYTES), flags | OPENS * self._opens(at, session)))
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
            ((block, term, bytearray(self._postings[term])) for term in sorted(self._postings)),
        )
        joined = ", ".join(f"{name} = CAST({name} || excluded.{name} AS BLOB)" for name in COLUMNS)
        for chunk in range(self._first >> CHUNK, ((self._position - 1) >> CHUNK) + 1):
            rows = self._rows[max((chunk << CHUNK) - self._first, 0) : ((chunk + 1) << CHUNK) - self._first]
            self._db.execute(
                f"INSERT INTO columns(chunk, {', '.join(COLUMNS)}) VALUES (?, ?, ?, ?, ?)"
                f" ON CONFLICT(chunk) DO UPDATE SET {joined}",
                (chunk, *map(array, COLUMNS.values(), zip(*rows, strict=True))),
            )
        self._first = self._position
        self._postings.clear()
        self._rows.clear()


def unpack(kind: str, pieces: list[bytes]) -> Postings:
    values = array(kind)
    try:
        for piece in pieces:
            values.frombytes(piece)
    except (ValueError, TypeError) as error:
        raise sqlite3.DatabaseError("a packed row of the index is malformed") from error
    return values


def positions(postings: Postings) -> Postings:
    """Each posting shifted down by its low byte, with no loop in Python."""
    data = bytearray(postings)
    data[_LOW::4] = bytes(len(postings))
    return array("I", data[-1:] + data[:-1] if _LOW else data[1:] + data[:1])


def low_bytes(postings: Postings) -> bytes:
    return postings.tobytes()[_LOW::4]


def truncate(postings: Postings, captures: int) -> None:
    """Drop the postings of all but the first `captures` positions."""
    del postings[bisect_left(postings, captures << 8) :]


def among(postings: Postings, wanted: Collection[int]) -> list[int]:
    """The postings of the captures at these positions."""
    if len(postings) < 10 * len(wanted):
        return list(compress(postings, map(wanted.__contains__, positions(postings))))
    last = len(postings) - 1
    return sorted([near for p in wanted if (near := postings[bisect_left(postings, p << 8, 0, last)]) >> 8 == p])


def holding_all(lists: Iterable[Postings]) -> Postings:
    """The postings of the shortest list whose captures are in all the others."""
    rarest, *others = sorted(lists, key=len)
    held = set(positions(rarest)) if others else set()
    for other in others:
        held = {posting >> 8 for posting in among(other, held)}
    return array("I", among(rarest, held)) if others else rarest


def without(postings: Postings, runs: Sequence[range], hidden: bytearray) -> Postings:
    """The postings that are not `hidden`. `runs` are the same positions, in rising order."""
    if len(postings) < 8 * len(runs):
        return array("I", [p for p in postings if p >> 8 >= len(hidden) or not hidden[p >> 8]])
    kept, start = array("I"), 0
    for run in runs:
        kept += postings[start : bisect_left(postings, run.start << 8, start)]
        start = bisect_left(postings, run.stop << 8, start)
    return kept + postings[start:]


def _blocks(captures: int) -> str:
    return f"block IN ({','.join(map(str, range((captures >> BLOCK) + 1)))})"


def read(db: sqlite3.Connection, wanted: Sequence[str], captures: int) -> dict[str, Postings]:
    """The postings of each term, in rising order, from the blocks that hold the first `captures` positions."""
    pieces: dict[str, list[bytes]] = {term: [] for term in wanted}
    distinct = list(pieces)
    for some in (distinct[start : start + VARIABLES] for start in range(0, len(distinct), VARIABLES)):
        query = f"SELECT term, data FROM postings WHERE {_blocks(captures)} AND term IN ({marks(some)}) ORDER BY block"
        for term, data in db.execute(query, some):
            pieces.setdefault(term, []).append(data)
    return {term: unpack("I", rows) for term, rows in pieces.items()}


def mentioning(db: sqlite3.Connection, first: int, last: int, captures: int) -> Postings:
    """The captures that tell of a time within these days, and not much vaguer than they are or than a week."""
    longest = max((last - first) * 5 // 4, 7)
    query = f"SELECT term, data FROM postings WHERE {_blocks(captures)} AND term >= ? AND term < ?"
    rows = db.execute(query, (f"{DATE}{max(first - longest, 0):07}", f"{DATE}{last + 1:07}"))
    pieces = [data for term, data in rows if first - int(term[1:8]) <= int(term[8:]) <= longest]
    return unpack("I", pieces)


def count_near(
    db: sqlite3.Connection,
    terms: Sequence[str],
    position: int,
    captures: int,
    kept: Callable[[Postings], Postings] | None,
) -> dict[str, int]:
    """Counts in the block of `position`, and in the one before if that is still filling.

    `kept` gives the postings of a row that the reader may see. If all may be seen, the rows' lengths are enough.
    """
    block = position >> BLOCK
    blocks = f"{block - 1}, {block}" if block == captures >> BLOCK else str(block)
    counts: dict[str, int] = {}
    for some in (terms[start : start + VARIABLES] for start in range(0, len(terms), VARIABLES)):
        where = f"block IN ({blocks}) AND term IN ({marks(some)})"
        for term, data in db.execute(
            f"SELECT term, {'data' if kept else 'length(data)'} FROM postings WHERE {where}", some
        ):
            if count := len(kept(unpack("I", [data]))) if kept else data // 4:
                counts[term] = counts.get(term, 0) + count
    return counts
