"""Turning records into rows of the index."""

from __future__ import annotations

import json
import sqlite3

from pu.model.errors import PuError
from pu.model.records import Body, Capture
from pu.model.time import decode_when
from pu.store.blobs import Reader
from pu.store.index import postings
from pu.store.index.keys import subjects
from pu.store.index.schema import State, sealed
from pu.store.lines import Head

# Fields that few captures have share one column.
_RARE = frozenset(Capture._field_defaults) - {"damaged"}
_RELATIONS = ("corrects", "derived_from", "attached_to")
_ROLE_FLAGS = {"assistant": postings.ASSISTANT, "derived": postings.DERIVED}


class IndexWriter:
    """Adds records inside the caller's SQLite transaction, and keeps `state` in step."""

    def __init__(self, db: sqlite3.Connection, state: State, reader: Reader) -> None:
        self._db = db
        self._state = state
        self._reader = reader
        self._builder = postings.Builder(db, state.captures)

    def add(self, bodies: list[Body], time: int) -> None:
        rows = []
        runs: list[list[str | int]] = []
        for body in bodies:
            if body["type"] != "capture":
                self._record(body, time)
                continue
            position = self._state.captures
            rows.append(self._capture(body, time))
            if "batch" not in body:
                continue
            if runs and runs[-1][0] == body["batch"] and runs[-1][2] == position - 1:
                runs[-1][2] = position
            else:
                runs.append([body["batch"], position, position])
        self._db.executemany(f"INSERT INTO captures VALUES ({','.join('?' * 18)})", rows)
        for run in runs:
            if not self._db.execute("UPDATE runs SET last = ?3 WHERE batch = ?1 AND last = ?2 - 1", run).rowcount:
                self._db.execute("INSERT INTO runs VALUES (?, ?, ?)", run)

    def _capture(self, body: Body, time: int) -> tuple[object, ...]:
        state, get = self._state, body.get
        position = state.captures
        if position >= postings.MAX_CAPTURES:
            raise PuError("over-limit", "The limit for one archive is 16,777,216 captures.", "Start another archive.")
        when = decode_when(get("at"))
        more = None
        if not _RARE.isdisjoint(body):
            more = json.dumps({name: body[name] for name in sorted(_RARE) if name in body})
            related = [(name, body[name], position) for name in _RELATIONS if name in body]
            self._db.executemany("INSERT INTO relations VALUES (?, ?, ?)", related)
        if "open" in body:
            self._db.execute("INSERT INTO relations VALUES ('open', ?, ?)", (get("session", ""), position))
        if "media" in body:
            text = get("name", "")
        else:
            data = self._reader.read(body["blob"], body["start"], body["size"], body["sha256"]) or b""
            text = data.decode(get("encoding", "utf-8"), "replace")
        private = "private" in body
        flags = private * postings.PRIVATE | _ROLE_FLAGS.get(body["role"], 0)
        state.words += self._builder.add(text, when, get("session"), get("speaker"), flags)
        state.captures += 1
        # sqlite3 looks for an adapter for bytes and bool, but binds a bytearray or an int at once.
        shown = (
            position, body["id"], time,
            bytearray.fromhex(body["blob"]), body["start"], body["size"], bytearray.fromhex(body["sha256"]),
            get("at"), get("session"), get("speaker"), body["role"], get("ref"), int(private), get("batch"), more,
        )  # fmt: skip
        identity = bytearray.fromhex(body["identity"]) if "identity" in body else None
        return (*sealed(shown), when.first if when else time, identity)

    def _record(self, body: Body, time: int) -> None:
        self._state.records += 1
        order = self._state.records
        shown = sealed((order, time, json.dumps(body)))
        self._db.execute("INSERT INTO records VALUES (?, ?, ?, ?, ?)", (*shown, body["id"]))
        if body["type"] == "claim":
            date = decode_when(body.get("on", body.get("since")))
            row = (order, time, body["kind"], body["status"], body["layer"], body["salience"])
            when = (date.first if date else None, body.get("phase"))
            self._db.execute("INSERT INTO claims VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (*row, *when))
        self._db.executemany("INSERT OR IGNORE INTO subjects VALUES (?, ?)", [(key, order) for key in subjects(body)])

    def end(self, head: Head) -> None:
        """Note that a transaction is complete, so that a read can stop there."""
        state = self._state
        state.head = head
        if state.lost and state.lost[1] == head.hash:
            state.lost = None
        row = (head.time, head.seq, state.captures, state.words, state.records)
        self._db.execute("REPLACE INTO commits VALUES (?, ?, ?, ?, ?)", row)

    def flush(self) -> None:
        self._builder.flush()

    def commit(self) -> None:
        self.flush()
        self._state.save(self._db)
        self._db.execute("COMMIT")
