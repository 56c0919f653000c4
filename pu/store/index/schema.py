"""The index file: its tables, and the state that says which ledger bytes it reflects."""

from __future__ import annotations

import json
import marshal
import os
import sqlite3
import sys
import unicodedata
from binascii import crc32
from collections.abc import Iterable, Iterator, Sequence, Sized
from typing import Any, TypeVar

from pu.model.vocabulary import KINDS, LAYERS, STATUSES
from pu.store import platform
from pu.store.ledger import Segment
from pu.store.lines import Head
from pu.text import tokenizer

NAME = "index.sqlite3"
# An index made by other rules is rebuilt. Raise the first number when the tables or their contents change.
STAMP = f"9 {tokenizer.VERSION} {unicodedata.unidata_version} {sys.byteorder}"

# Ids are random, so they are indexed within blocks of rows: an import then touches few pages however large the table.
ID_BLOCK = 16
# In `columns` the flags come first: all of them are read at once, and SQLite need then follow no overflow page.
TABLES = f"""
CREATE TABLE state(body TEXT NOT NULL, crc INTEGER NOT NULL);
CREATE TABLE commits(
    time INTEGER PRIMARY KEY, seq INTEGER NOT NULL,
    captures INTEGER NOT NULL, words INTEGER NOT NULL, records INTEGER NOT NULL);
CREATE TABLE captures(
    n INTEGER PRIMARY KEY, id TEXT NOT NULL, time INTEGER NOT NULL,
    blob BLOB NOT NULL, start INTEGER NOT NULL, size INTEGER NOT NULL, sha256 BLOB NOT NULL,
    at TEXT, session TEXT, speaker TEXT, role TEXT NOT NULL, ref TEXT, private INTEGER NOT NULL,
    batch TEXT, more TEXT, crc INTEGER NOT NULL, moment INTEGER NOT NULL, identity BLOB);
CREATE INDEX captures_by_id ON captures(n >> {ID_BLOCK}, id);
CREATE INDEX captures_by_moment ON captures(moment);
CREATE INDEX captures_by_session ON captures(session) WHERE session IS NOT NULL;
CREATE TABLE relations(relation TEXT, target TEXT, n INTEGER, PRIMARY KEY(relation, target, n)) WITHOUT ROWID;
CREATE TABLE runs(batch TEXT, first INTEGER, last INTEGER, PRIMARY KEY(batch, first)) WITHOUT ROWID;
CREATE TABLE postings(block INTEGER NOT NULL, term TEXT NOT NULL, data BLOB NOT NULL);
CREATE UNIQUE INDEX postings_by_term ON postings(block, term);
CREATE TABLE columns(chunk INTEGER PRIMARY KEY, flags BLOB, length BLOB, speaker BLOB, at BLOB);
CREATE TABLE records(
    r INTEGER PRIMARY KEY, time INTEGER NOT NULL, body TEXT NOT NULL, crc INTEGER NOT NULL, id TEXT NOT NULL);
CREATE INDEX records_by_id ON records(id);
CREATE TABLE claims(
    r INTEGER PRIMARY KEY, time INTEGER NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN {KINDS}), status TEXT NOT NULL CHECK (status IN {STATUSES}),
    layer TEXT NOT NULL CHECK (layer IN {LAYERS}), salience INTEGER NOT NULL CHECK (salience BETWEEN 0 AND 3),
    happened INTEGER, phase TEXT);
CREATE INDEX events ON claims(happened) WHERE happened IS NOT NULL;
CREATE INDEX proposals ON claims(time) WHERE status = 'PROPOSED';
CREATE TABLE subjects(key TEXT, r INTEGER, PRIMARY KEY(key, r)) WITHOUT ROWID
"""


VARIABLES = 900  # Older SQLite allows 999 in a statement.
# sqlite3 raises the second when its message quotes a damaged schema, and the third at a damaged length.
INDEX_FAULTS = (sqlite3.DatabaseError, UnicodeDecodeError, MemoryError)

T = TypeVar("T")


def marks(values: Sized) -> str:
    return ",".join("?" * len(values))


def listed(numbers: Iterable[int]) -> str:
    """Whole numbers as the inside of an SQL list. Unlike variables, any number of them may stand in a statement."""
    return ",".join(map(str, numbers))


def in_groups(values: Sequence[T]) -> Iterator[Sequence[T]]:
    """The values in groups that each fit the variables of one statement."""
    return (values[start : start + VARIABLES] for start in range(0, len(values), VARIABLES))


def sealed(row: tuple[Any, ...]) -> tuple[object, ...]:
    """The row, then its checksum. SQLite does not notice a changed byte, which a read would give as the truth."""
    return (*row, crc32(marshal.dumps(row, 2)))  # Later versions of marshal spell one value in several ways.


def unsealed(row: tuple[Any, ...]) -> tuple[Any, ...]:
    if crc32(marshal.dumps(row[:-1], 2)) != row[-1]:
        raise sqlite3.DatabaseError("a row of the index is malformed")
    return row[:-1]


class State:
    """What the index has read. It is committed together with the rows."""

    def __init__(self) -> None:
        self.stamp = STAMP
        self.head = Head()
        self.captures = 0
        self.words = 0
        self.records = 0
        # By segment: its size and modification time when last seen; the end, line count and CRC of what was read.
        self.segments: dict[str, dict[str, int]] = {}
        self.damage: list[str] = []  # Places in the ledger that could not be read whole.
        self.tombstones: list[str] = []  # The ones that were known before the first line was read.
        self.earlier: dict[str, str] = {}  # What to read if a blob is missing, as `Reader.earlier`.
        self.unfinished = False  # A body that a tombstone names is not blank yet.
        self.lost: list[Any] | None = None  # A head that an earlier index saw, and this ledger has not reached.

    def reflects(self, segments: list[Segment]) -> bool:
        seen = [(name, segment["size"], segment["modified"]) for name, segment in self.segments.items()]
        return self.stamp == STAMP and seen == segments

    def progress(self, name: str) -> dict[str, int]:
        return self.segments.get(name) or {"size": -1, "modified": -1, "end": 0, "lines": 0, "crc": 0}

    def note_read(self, name: str, raw: bytes) -> None:
        seen = self.segments[name] = self.progress(name)
        seen.update(end=seen["end"] + len(raw), lines=seen["lines"] + raw.count(b"\n"), crc=crc32(raw, seen["crc"]))

    def note_seen(self, segment: Segment) -> None:
        self.segments[segment.name] = self.progress(segment.name) | {"size": segment.size, "modified": segment.modified}

    def save(self, db: sqlite3.Connection) -> None:
        # A write trusts this for the ledger's head and end.
        body = json.dumps(vars(self))
        db.execute("REPLACE INTO state(rowid, body, crc) VALUES (1, ?, ?)", (body, crc32(body.encode())))


def load_state(db: sqlite3.Connection) -> State | None:
    """None for an index that has no state yet."""
    try:
        rows = db.execute("SELECT CAST(body AS BLOB), crc FROM state").fetchall()
    except sqlite3.OperationalError as error:
        if "no such table" in str(error):
            return None
        raise
    state = State()
    try:
        if crc32(rows[0][0]) != rows[0][1]:
            raise ValueError("checksum")
        vars(state).update(json.loads(rows[0][0]))
        state.head = Head(*state.head)
    except (ValueError, TypeError, IndexError) as error:
        raise sqlite3.DatabaseError("the state of the index is malformed") from error
    return state


def connect(path: str, seconds: float) -> sqlite3.Connection:
    """Open an index. The empty path gives a private one that vanishes when closed."""
    return sqlite3.connect(path, timeout=seconds, isolation_level=None)


def create(db: sqlite3.Connection, earlier: State | None) -> State:
    """Set up an empty index, which remembers how far the `earlier` one saw the ledger reach."""
    state = State()
    if earlier and (earlier.lost or earlier.head.seq):
        state.lost = list(max(earlier.lost or [0], list(earlier.head)))
    db.execute("BEGIN IMMEDIATE")
    for statement in TABLES.split(";"):
        db.execute(statement)
    state.save(db)
    db.execute("COMMIT")
    return state


def empty(path: str, seconds: float) -> None:
    """Cut the file to nothing in place, leaving no old page and no journal. The caller holds the archive's lock."""
    platform.touch(path)
    db = connect(path, seconds)
    try:
        try:
            db.execute("BEGIN EXCLUSIVE")  # Wait for readers. One that outstays it meets an error and starts again.
        except sqlite3.DatabaseError:
            db.rollback()
        platform.discard(path + "-journal")
        os.truncate(path, 0)
    finally:
        db.close()


def is_corrupt(error: sqlite3.Error) -> bool:
    """Whether rebuilding would help, as it would not with a full disk or a busy or read-only file."""
    unavailable = ("locked", "is full", "readonly", "unable to open", "I/O error")
    return not any(phrase in str(error) for phrase in unavailable)
