"""Indexing `hide` records. Each capture that one names gets a row in `relations`, whichever of the two came first."""

from __future__ import annotations

import sqlite3
from typing import TYPE_CHECKING

from pu.store.index import keys

if TYPE_CHECKING:
    from pu.model.record_types import HideBody


def link_earlier_captures(db: sqlite3.Connection, hide: HideBody) -> None:
    """Note which of the captures so far a new `hide` names."""
    ids, identities = set(hide["captures"]), set(map(bytes.fromhex, hide["identities"]))
    captures = db.execute("SELECT n, id, identity FROM captures") if ids or identities else ()
    rows = [(hide["id"], position) for position, id, identity in captures if id in ids or identity in identities]
    db.executemany("INSERT OR IGNORE INTO relations VALUES ('hidden', ?, ?)", rows)


def link_new_captures(db: sqlite3.Connection, first_position: int) -> None:
    """Note which `hide` records name the captures from this position on."""
    names = "key IN (?1 || captures.id, ?1 || lower(hex(identity)))"
    db.execute(
        "INSERT OR IGNORE INTO relations SELECT 'hidden', records.id, n"
        f" FROM captures CROSS JOIN subjects CROSS JOIN records USING (r) WHERE n >= ?2 AND {names}",
        (keys.hiding_capture(""), first_position),
    )
