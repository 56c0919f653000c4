"""Reading an index that may be stale or damaged, without bringing it level with the ledger."""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import zip_longest

from pu.store.index import keys, schema
from pu.store.index.schema import INDEX_FAULTS, State
from pu.store.index.view import View


def saved_state(path: str, seconds: float) -> State | None:
    """What the index file last knew of the ledger, or None if that cannot be read."""
    if os.path.exists(path):
        with suppress(*INDEX_FAULTS), closing(schema.connect(path, seconds)) as db:
            return schema.load_state(db)
    return None


def saved_tombstones(path: str, seconds: float) -> list[object]:
    """The tombstones in the index file, which may outlive their lines. The caller must check their shape."""
    if os.path.exists(path):
        with suppress(*INDEX_FAULTS), closing(schema.connect(path, seconds)) as db:
            query = "SELECT r, time, body, records.crc FROM subjects JOIN records USING (r) WHERE key = ? ORDER BY r"
            return [json.loads(schema.unsealed(row)[2]) for row in db.execute(query, (keys.TOMBSTONES,))]
    return []


def differing_tables(kept: View, fresh: View) -> Iterator[str]:
    """The tables in which the index in use differs from one that was made just now."""
    tables = fresh.db.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'state'").fetchall()
    for (table,) in tables:
        # An index that cannot be read is not reported: a read meets the same error, and rebuilds it.
        with suppress(*INDEX_FAULTS):
            if not _same_rows(kept.db, fresh.db, table):
                yield table


def _same_rows(kept: sqlite3.Connection, fresh: sqlite3.Connection, table: str) -> bool:
    columns = fresh.execute(f"PRAGMA table_info({table})")
    order = [name for _, name, _, _, _, in_primary_key in columns if in_primary_key] or ["1", "2"]
    query = f"SELECT * FROM {table} ORDER BY {', '.join(order)}"
    return all(ours == theirs for ours, theirs in zip_longest(kept.execute(query), fresh.execute(query)))
