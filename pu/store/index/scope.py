"""What one read may see. The as-of bound and the hiding of captures are applied here, and every query builds on it."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from typing import Any

from pu.model.records import Record
from pu.store.blobs import BlobReader
from pu.store.index import keys
from pu.store.index.columns import ColumnCache, Columns
from pu.store.index.dating import Dating
from pu.store.index.schema import State, unsealed


def totals_at(db: sqlite3.Connection, moment: int) -> tuple[int, int, int]:
    """How many captures, words and records had been recorded. The next row is checked too, as its time may be wrong."""
    for row in db.execute("SELECT * FROM commits WHERE time > ? ORDER BY time LIMIT 1", (moment,)).fetchall():
        unsealed(row)
    last = db.execute("SELECT * FROM commits WHERE time <= ? ORDER BY time DESC LIMIT 1", (moment,)).fetchone()
    if last is None:
        return 0, 0, 0
    _, _, captures, words, records, _ = unsealed(last)
    return captures, words, records


class Scope:
    """Captures are known by their position and other records by their number. Both rise along the ledger."""

    def __init__(
        self,
        db: sqlite3.Connection,
        state: State,
        reader: BlobReader,
        now: int,
        notify: Callable[[str], None],
        as_of: int | None = None,
    ) -> None:
        self.db = db  # For the store alone.
        self.state = state
        self.reader = reader
        reader.earlier = state.earlier
        self.notify = notify
        self.as_of = as_of
        self.now = now if as_of is None else as_of
        self.dating = Dating(db, state, now)
        self.public = False  # Whether an agent is reading, so that nothing private may be given.
        self.private_entities: set[str] = set()
        self.withheld_cues: set[int] = set()  # The positions of the captures whose cues this reader may not see.
        self.private_records: Set[str] = frozenset()  # Those that a `hide` record names.
        self.column_cache: dict[object, ColumnCache] = {}  # The store's own, which outlasts this view.
        self._hidden = bytearray()  # By position, 1 for a capture that is passed over. It may be short or empty.
        self._hidden_runs: list[range] | None = None
        self._hide_ids: dict[int, list[str]] = {}  # By the number of the last record.
        self._size: tuple[int, float] | None = None
        self._columns: Columns | None = None
        self._past: tuple[int, int, int] | None = None  # How many captures, words and records there were then.
        if as_of is not None:
            self._stop_at(self.dating.recorded_by(as_of))

    def _stop_at(self, recorded: int) -> None:
        """See no transaction with a later recorded time."""
        self._past = totals_at(self.db, recorded)

    @property
    def count(self) -> int:
        """The number of captures, hidden ones included. Their positions are below it."""
        return self._past[0] if self._past else self.state.captures

    @property
    def words(self) -> int:
        return self._past[1] if self._past else self.state.words

    @property
    def last_record(self) -> int:
        return self._past[2] if self._past else self.state.records

    # A unary plus before a column's name keeps SQLite from scanning by that column when another index serves better.

    def _captured(self, column: str = "+n") -> str:
        """The SQL condition that the capture at this position had been recorded."""
        return f"{column} < {self.count}"

    def _recorded(self, column: str = "r") -> str:
        """The SQL condition that the record with this number had been recorded."""
        return f"{column} <= {self.last_record}"

    def _standing_reading(self) -> str:
        """The SQL condition that a row of `readings` had been recorded, and had not been retracted."""
        return f"{self._recorded()} AND (until = 0 OR until > {self.last_record})"

    def hide_ids(self) -> list[str]:
        """The ids of the `hide` records that are not reverted. Their bodies may be very long, and are not read."""
        if self.last_record not in self._hide_ids:  # The view of a write gains records.
            filed = f"FROM subjects JOIN records USING (r) WHERE key = ? AND {self._recorded()}"
            ids = [id for (id,) in self.db.execute(f"SELECT id {filed}", (keys.HIDES,))]
            if ids:
                from pu.model.claims import reverted

                rows = (
                    row for id in ids for row in self.db.execute(f"SELECT r, time, body {filed}", (keys.following(id),))
                )
                reverted_ids = reverted(Record(order, time, json.loads(body)) for order, time, body in rows)
                ids = [id for id in ids if id not in reverted_ids]
            self._hide_ids[self.last_record] = ids
        return self._hide_ids[self.last_record]

    def _capture_rows(
        self, columns: str, where: str, values: Sequence[object] = (), order: str = "n", *, hidden_too: bool = False
    ) -> Iterator[tuple[Any, ...]]:
        """Rows of the captures table that this view may see. The first of the `columns` must be the position."""
        query = f"SELECT {columns} FROM captures WHERE ({where}) AND {self._captured()} ORDER BY {order}"
        rows = self.db.execute(query, values)
        return rows if hidden_too else (row for row in rows if not self.is_hidden(row[0]))

    def hide(self, positions: Iterable[int]) -> None:
        for position in positions:
            self.hide_run(range(position, position + 1))

    def hide_run(self, run: range) -> None:
        """Pass over these captures in every query from now on."""
        self._hidden += bytes(max(self.count - len(self._hidden), 0))
        self._hidden[run.start : run.stop] = b"\1" * len(self._hidden[run.start : run.stop])
        self._hidden_runs = self._size = None

    def hide_marked_private(self) -> None:
        """Pass over the captures that were themselves marked private, as well as those hidden already."""
        earlier = self.hidden_runs()
        self._hidden = self.columns().private_mask()
        self._hidden_runs = self._size = None
        for run in earlier:
            self.hide_run(run)

    def reveal(self, position: int) -> None:
        if self.is_hidden(position):
            self._hidden[position] = 0
            self._hidden_runs = self._size = None

    def is_hidden(self, position: int) -> bool:
        return position < len(self._hidden) and self._hidden[position] == 1

    def hidden_runs(self) -> list[range]:
        """The hidden positions, as rising ranges."""
        if self._hidden_runs is None:
            self._hidden_runs, end = [], 0
            hidden = self._hidden[: self.count] + b"\0"
            while (start := hidden.find(1, end)) >= 0:
                end = hidden.find(0, start)
                self._hidden_runs.append(range(start, end))
        return self._hidden_runs

    def size(self) -> tuple[int, float]:
        """How many captures are not hidden, and their average length in terms."""
        if self._size is None:
            runs = self.hidden_runs()
            count = self.count - sum(map(len, runs))
            words = self.words - sum(sum(self.columns().length.between(run.start, run.stop)) for run in runs)
            self._size = count, max(words / max(count, 1), 1)
        return self._size

    def columns(self) -> Columns:
        """The few numbers that are kept about each capture, by position."""
        if self._columns is None:
            ledger_end = (self.state.head, self.state.captures)
            cache = self.column_cache.get(ledger_end) or ColumnCache()
            self.column_cache.clear()
            self.column_cache[ledger_end] = cache
            self._columns = Columns(self.db, self.count, cache)
        return self._columns
