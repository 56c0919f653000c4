"""Which captures have each term in their cues, and which have been read by a model.

Cues come long after their capture, in any order, and may be retracted. So they have tables of their own, in which an
entry is 64 bits: a posting as in postings.py, then the number of the reading that gave it. That number bounds a read of
the past. A retraction moves entries to rows marked with its own number, so a read of the present filters nothing.
"""

from __future__ import annotations

import sqlite3
import sys
from array import array
from binascii import crc32
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from pu.store.index import keys, postings
from pu.store.index.columns import unpack
from pu.store.index.schema import ID_BLOCK, in_groups, listed, malformed, marks, verified
from pu.text.tokenizer import terms

if TYPE_CHECKING:
    from pu.model.record_types import ReadingBody, RetractionBody
    from pu.store.index.postings import Postings

_STANDING = 0  # As `until`, for what is not retracted.
_NUMBER_BITS = 32
_NUMBER_MASK = (1 << _NUMBER_BITS) - 1
_POSTING_HALF = 1 if sys.byteorder == "little" else 0  # Its place among the two halves of an entry.
_NOMINAL_LENGTH = 15  # In terms. More cues do not make each worth less, so all count as a text of this length.
_MOST_UNSTORED = 200_000  # Entries.


def read(db: sqlite3.Connection, wanted: Sequence[str], captures: int, last_record: int | None) -> dict[str, Postings]:
    """The postings of each term, as they stood at `last_record` if that is given."""
    pieces: dict[str, list[bytes]] = {term: [] for term in wanted}
    standing = f"until = {_STANDING}" + ("" if last_record is None else f" OR until > {last_record}")
    for some in in_groups(list(pieces)):
        where = f"{postings.in_blocks(captures)} AND term IN ({marks(some)}) AND ({standing})"
        for term, _, data in _checked_rows(db, where, some):
            pieces.setdefault(term, []).append(data)
    if last_record is None:
        return {term: unpack("I", rows)[_POSTING_HALF::2] for term, rows in pieces.items()}
    return {term: _postings_up_to(unpack("Q", rows), last_record) for term, rows in pieces.items()}


def _postings_up_to(entries: Iterable[int], last_record: int) -> Postings:
    return array("I", sorted([entry >> _NUMBER_BITS for entry in entries if entry & _NUMBER_MASK <= last_record]))


def _seed(block: int, term: str, until: int) -> int:
    """What a row's checksum starts from."""
    return crc32(f"{block} {term} {until}".encode())


def _checked_rows(db: sqlite3.Connection, where: str, values: Sequence[object]) -> list[tuple[str, int, bytes]]:
    """The term, `until` and data of some rows, by rising block."""
    rows = []
    query = f"SELECT block, term, until, data, crc FROM cues WHERE {where} ORDER BY block"
    for block, term, until, data, checksum in db.execute(query, values):
        if not isinstance(term, str):
            raise malformed()
        rows.append((term, until, verified(data, _seed(block, term, until), checksum)))
    return rows


def _store(db: sqlite3.Connection, block: int, term: str, until: int, entries: array[int]) -> None:
    if entries:
        checksum = crc32(entries, _seed(block, term, until))
        db.execute("REPLACE INTO cues VALUES (?, ?, ?, ?, ?)", (block, term, until, checksum, entries.tobytes()))
    else:
        db.execute("DELETE FROM cues WHERE block = ? AND term = ? AND until = ?", (block, term, until))


def cut_back(db: sqlite3.Connection, last_record: int) -> None:
    """Drop the readings after this record, and let those that were retracted after it stand again."""
    changed = f"SELECT DISTINCT n >> {postings.BLOCK} FROM readings WHERE r > ?1 OR until > ?1"
    for (block,) in db.execute(changed, (last_record,)).fetchall():
        kept: defaultdict[tuple[str, int], list[int]] = defaultdict(list)
        for term, until, data in _checked_rows(db, "block = ?", (block,)):
            earlier = [entry for entry in unpack("Q", [data]) if entry & _NUMBER_MASK <= last_record]
            kept[term, until if until <= last_record else _STANDING] += earlier
        db.execute("DELETE FROM cues WHERE block = ?", (block,))
        for (term, until), entries in kept.items():
            _store(db, block, term, until, array("Q", sorted(entries)))
    db.execute("DELETE FROM readings WHERE r > ?", (last_record,))
    db.execute(f"UPDATE readings SET until = {_STANDING} WHERE until > ?", (last_record,))


class CueBuilder:
    """Collects entries in memory. The stored rows are the same wherever the flushes fall."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._entries: defaultdict[tuple[int, str], list[int]] = defaultdict(list)  # By block and term.
        self._unstored = 0

    def add(self, body: ReadingBody, number: int, captures: int) -> None:
        """Index a reading, unless its capture was forgotten, or a pull has brought it after its retraction."""
        id_blocks = listed(range((captures >> ID_BLOCK) + 1))
        query = f"SELECT n FROM captures WHERE n >> {ID_BLOCK} IN ({id_blocks}) AND id = ?"
        row = self._db.execute(query, (body["target"],)).fetchone()
        retraction = (keys.retraction_of(body.get("derivation", "")), number)
        if row is None or self._db.execute("SELECT 1 FROM subjects WHERE key = ? AND r < ?", retraction).fetchone():
            return
        (position,) = row
        self._db.execute("INSERT INTO readings VALUES (?, ?, ?)", (position, number, _STANDING))
        entry = postings.single(position, _NOMINAL_LENGTH) << _NUMBER_BITS | number
        cue_terms = {term for cue in body.get("cues", ()) for term in terms(cue)}
        for term in cue_terms:
            self._entries[position >> postings.BLOCK, term].append(entry)
        self._unstored += len(cue_terms)
        if self._unstored > _MOST_UNSTORED:
            self.flush()

    def retract(self, body: RetractionBody, number: int) -> None:
        """End, at this record's number, the readings of its derivation that still stand."""
        self.flush()
        of_derivation = f"until = {_STANDING} AND r IN (SELECT r FROM subjects WHERE key = ?1 AND r < ?2)"
        values = (keys.readings_in(body["derivation"]), number)
        ended = self._db.execute(f"SELECT n, r FROM readings WHERE {of_derivation}", values).fetchall()
        self._db.execute(f"UPDATE readings SET until = ?2 WHERE {of_derivation}", values)
        numbers = {reading for _, reading in ended}
        for block in sorted({position >> postings.BLOCK for position, _ in ended}):
            for term, _, data in _checked_rows(self._db, f"block = ? AND until = {_STANDING}", (block,)):
                entries = unpack("Q", [data])
                if gone := [entry for entry in entries if entry & _NUMBER_MASK in numbers]:
                    kept = [entry for entry in entries if entry & _NUMBER_MASK not in numbers]
                    _store(self._db, block, term, number, array("Q", gone))
                    _store(self._db, block, term, _STANDING, array("Q", kept))

    def flush(self) -> None:
        where = f"block = ? AND term = ? AND until = {_STANDING}"
        for (block, term), new in sorted(self._entries.items()):
            stored = unpack("Q", [data for _, _, data in _checked_rows(self._db, where, (block, term))])
            follows_on = not stored or stored[-1] < min(new)
            entries = stored + array("Q", sorted(new)) if follows_on else array("Q", sorted([*stored, *new]))
            _store(self._db, block, term, _STANDING, entries)
        self._entries.clear()
        self._unstored = 0
