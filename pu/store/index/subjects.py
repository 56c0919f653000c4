"""Reading the numbers of the records under a key, with proof that none is missing.

A flipped bit in a key would move its row out of the range that a query reads, and no checksum of the rows in it
would show it. But SQLite's search then ends next to the damaged row, so the rows on both sides are checked too.
"""

import sqlite3
from binascii import crc32
from collections.abc import Iterator
from typing import Any

from pu.store.index.schema import malformed

_NEXT = "SELECT key, r, crc FROM subjects WHERE (key, r) > (?, ?) ORDER BY key, r LIMIT 1"
_BACKWARDS = "SELECT key, r, crc FROM subjects WHERE (key, r) <= (?, ?) ORDER BY key DESC, r DESC"
_PREVIOUS = "SELECT key, r, crc FROM subjects WHERE key < ? ORDER BY key DESC, r DESC LIMIT 1"
_FORWARDS = "SELECT key, r, crc FROM subjects WHERE key >= ? ORDER BY key, r"


def row_for(key: str, number: int) -> tuple[str, int, int]:
    """A row of the table. Its checksum joins the key's CRC and the number, so that a run of rows needs one CRC."""
    return key, number, crc32(key.encode()) ^ number


def _check(row: tuple[Any, ...]) -> None:
    key, number, _ = row
    if not isinstance(key, str) or not isinstance(number, int) or row != row_for(key, number):
        raise malformed()


def starting_with(db: sqlite3.Connection, start_of_key: str, last_record: int) -> Iterator[tuple[str, int]]:
    """Each key that begins so with each of its numbers up to `last_record`, sorted."""
    for row in db.execute(_PREVIOUS, (start_of_key,)).fetchall():
        _check(row)
    for row in db.execute(_FORWARDS, (start_of_key,)):
        _check(row)
        key, number, _ = row
        if not key.startswith(start_of_key):
            return
        if number <= last_record:
            yield key, number


def numbers_under(db: sqlite3.Connection, key: str, last_record: int) -> Iterator[int]:
    """The numbers up to `last_record`, latest first."""
    for row in db.execute(_NEXT, (key, last_record)).fetchall():
        _check(row)
    crc_of_key = crc32(key.encode())
    for found_key, number, checksum in db.execute(_BACKWARDS, (key, last_record)):
        if found_key != key or not isinstance(number, int) or checksum != crc_of_key ^ number:
            _check((found_key, number, checksum))  # It is either damaged, or a sound row of the key before.
            return
        yield number
