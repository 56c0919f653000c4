"""Translating between recorded time, which orders the ledger, and the time of day."""

from __future__ import annotations

import sqlite3
from functools import cached_property

from pu.model.records import Written
from pu.store.clock_history import END_OF_TIME, ClockHistory, Sitting
from pu.store.index.schema import State, malformed, sealed, unsealed


class Dating:
    """The two are the same unless the clock has stepped back, so most archives never load their `ClockHistory`."""

    def __init__(self, db: sqlite3.Connection, state: State, now: int) -> None:
        self._db = db
        self._now = now
        self._head_time = state.head.time
        self._clock_was_steady = not state.stepped_back and state.head.time <= now
        self._written: dict[int, Written] = {}  # By recorded time.

    @cached_property
    def _history(self) -> ClockHistory:
        rows = self._db.execute("SELECT * FROM sittings ORDER BY start")
        return ClockHistory([Sitting._make(unsealed(row)) for row in rows], self._now)

    def written(self, recorded: int) -> Written:
        """When the transaction with this recorded time was written."""
        if self._clock_was_steady:
            return Written(recorded, recorded, recorded)
        if recorded > self._head_time:  # It is being drafted.
            return Written(self._now, self._now, self._now)
        if recorded not in self._written:
            row = self._db.execute("SELECT * FROM commits WHERE time = ?", (recorded,)).fetchone()
            if row is None:
                raise malformed()
            reading = unsealed(row)[-1]
            self._written[recorded] = Written(*self._history.bounds(recorded, reading), reading)
        return self._written[recorded]

    def written_by(self, recorded: int) -> int:
        """When the transaction with this recorded time was written or, if that is unknown, the latest it can be."""
        return recorded if self._clock_was_steady else self.written(recorded).latest

    def recorded_by(self, moment: int) -> int:
        """The recorded time up to which the ledger had been written at `moment`."""
        if self._clock_was_steady:
            return moment
        if moment >= self._now:
            return END_OF_TIME
        sitting = self._history.sitting_at(moment)
        rows = self._db.execute("SELECT * FROM commits WHERE time >= ? AND time < ?", (sitting.start, sitting.stop))
        return max((time for time, *_, reading in map(unsealed, rows) if reading <= moment), default=0)

    def doubted(self) -> list[range]:
        """The recorded times of the transactions whose readings are not believed."""
        return [] if self._clock_was_steady else self._history.doubted()


def add_reading(db: sqlite3.Connection, recorded: int, reading: int) -> None:
    """Add a new transaction to the last sitting, or begin another with it."""
    last = _last_sitting(db)
    _save(db, last._replace(last=reading) if last and last.takes(reading) else Sitting(recorded, reading, reading))


def stepped_back_by(db: sqlite3.Connection, recorded: int) -> bool:
    """What `State.stepped_back` was after the transaction with this recorded time."""
    return db.execute("SELECT 1 FROM commits WHERE time <= ? AND reading != time", (recorded,)).fetchone() is not None


def cut_back(db: sqlite3.Connection, before: State) -> None:
    """Make the sittings what they were at an earlier state."""
    db.execute("DELETE FROM sittings WHERE start > ?", (before.head.time,))
    if last := _last_sitting(db):
        _save(db, last._replace(last=before.reading))


def _last_sitting(db: sqlite3.Connection) -> Sitting | None:
    row = db.execute("SELECT * FROM sittings ORDER BY start DESC LIMIT 1").fetchone()
    return Sitting._make(unsealed(row)) if row else None


def _save(db: sqlite3.Connection, sitting: Sitting) -> None:
    db.execute("REPLACE INTO sittings VALUES (?, ?, ?, ?)", sealed(tuple(sitting)))
