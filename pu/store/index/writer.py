"""Turning records into rows of the index."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from pu.model.errors import PuError
from pu.model.records import EXTRACTED_VIA, Capture, heading
from pu.model.time import decode_when
from pu.store.blobs import BlobReader
from pu.store.index import dating, postings, subjects
from pu.store.index.keys import HIDES, keys_of
from pu.store.index.schema import State, sealed, unsealed
from pu.store.lines import Head

if TYPE_CHECKING:
    from pu.model.record_types import Body, CaptureBody, ClaimBody, ReadingBody, RetractionBody
    from pu.store.index.cues import CueBuilder
    from pu.store.index.old_titles import KeptOriginal
    from pu.store.index.scope import Scope

# The optional fields that few captures have. They share the column `more`.
_RARE_FIELDS = frozenset(Capture._field_defaults) - {"damaged", "corrected_by", "source_of"}
_RELATIONS = ("corrects", "derived_from", "attached_to")
_ROLE_FLAGS = {"assistant": postings.ASSISTANT, "derived": postings.DERIVED}
_INSERT_CAPTURE = "INSERT INTO captures VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"


class _Run:
    """Captures at consecutive positions that one import brought."""

    def __init__(self, batch: str, position: int) -> None:
        self.batch = batch
        self.first = self.last = position


class IndexWriter:
    """Adds records inside the caller's SQLite transaction, and keeps `state` in step."""

    def __init__(self, db: sqlite3.Connection, state: State, reader: BlobReader) -> None:
        self._db = db
        self._state = state
        self._reader = reader
        self._builder = postings.Builder(db, state.captures)
        self._cues: CueBuilder | None = None
        self._file_id: str | None = None  # Of the last file record that was looked up.
        self._original: KeptOriginal | None = None  # That file, if it is kept.

    @classmethod
    def for_view(cls, view: Scope) -> IndexWriter:
        """A writer whose records this view sees as soon as they are added."""
        return cls(view.db, view.state, view.reader)

    def add(self, bodies: Iterable[Body], time: int, clock_reading: int) -> None:
        """Index records that were recorded at `time`, when the clock showed `clock_reading`."""
        capture_rows = []
        first_position = self._state.captures
        runs: list[_Run] = []
        readings: list[tuple[ReadingBody | RetractionBody, int]] = []  # They wait for their captures' rows.
        for body in bodies:
            if body["type"] != "capture":
                self._add_record(body, time)
                if body["type"] == "reading" or body["type"] == "retraction":
                    readings.append((body, self._state.records))
                continue
            position = self._state.captures
            capture_rows.append(self._add_capture(body, time, clock_reading))
            if "batch" not in body:
                continue
            if runs and runs[-1].batch == body["batch"] and runs[-1].last == position - 1:
                runs[-1].last = position
            else:
                runs.append(_Run(body["batch"], position))
        self._db.executemany(_INSERT_CAPTURE, capture_rows)
        for run in runs:
            self._add_run(run)
        if capture_rows and self._db.execute("SELECT 1 FROM subjects WHERE key = ?", (HIDES,)).fetchone():
            from pu.store.index import hides

            hides.link_new_captures(self._db, first_position)
        for reading, number in readings:
            self._add_reading(reading, number)

    def _add_reading(self, body: ReadingBody | RetractionBody, number: int) -> None:
        if self._cues is None:
            from pu.store.index.cues import CueBuilder

            self._cues = CueBuilder(self._db)
        if body["type"] == "reading":
            self._cues.add(body, number, self._state.captures)
        else:
            self._cues.retract(body, number)

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """Take out the records that were added inside, if it raises `PuError`. None may be a capture or a reading."""
        records = self._state.records
        self._db.execute("SAVEPOINT part")
        try:
            yield
        except PuError:
            self._db.execute("ROLLBACK TO part")
            self._db.execute("RELEASE part")
            self._state.records = records
            raise
        self._db.execute("RELEASE part")

    def _add_run(self, run: _Run) -> None:
        """Lengthen the stored run that this one continues, or else store it as a new one."""
        values = (run.batch, run.first, run.last)
        if not self._db.execute("UPDATE runs SET last = ?3 WHERE batch = ?1 AND last = ?2 - 1", values).rowcount:
            self._db.execute("INSERT INTO runs VALUES (?, ?, ?)", values)

    def _add_capture(self, body: CaptureBody, time: int, clock_reading: int) -> tuple[object, ...]:
        """Index a capture's words and relations, and return its row of the captures table for the caller to insert."""
        state = self._state
        position = state.captures
        if position >= postings.MAX_CAPTURES:
            cause = f"The limit for one archive is {postings.MAX_CAPTURES:,} captures."
            raise PuError("over-limit", cause, "Start another archive.", limit=postings.MAX_CAPTURES)
        at, session, speaker = body.get("at"), body.get("session"), body.get("speaker")
        when = decode_when(at)
        if "media" in body:  # An attachment is found by the name of its file.
            text = body.get("name", "")
        else:
            data = self._reader.read(body["blob"], body["start"], body["size"], body["sha256"])
            if data is None:
                state.note_unread(self._reader.blobs, body["blob"])
            text = (data or b"").decode(body.get("encoding", "utf-8"), "replace")
        if "file" in body and "tags" not in body and (original := self._kept_original(body["file"])):
            body = original.completed(body, text)
        rare_fields = None
        if not _RARE_FIELDS.isdisjoint(body):
            rare_fields = json.dumps({name: body.get(name) for name in sorted(_RARE_FIELDS) if name in body})
            relations = [(name, body.get(name), position) for name in _RELATIONS if name in body]
            self._db.executemany("INSERT INTO relations VALUES (?, ?, ?)", relations)
            if "media" not in body:
                captured_name = None if body.get("via", "").startswith(EXTRACTED_VIA) else body.get("name")
                text = heading(body.get("title"), body.get("file_name", captured_name), body.get("tags", ())) + text
        if "open" in body:
            self._db.execute("INSERT INTO relations VALUES ('open', ?, ?)", (session or "", position))
        private = "private" in body
        flags = _ROLE_FLAGS.get(body["role"], 0)
        if private:
            flags |= postings.PRIVATE
        state.words += self._builder.add(text, when, session, speaker, flags)
        state.captures += 1
        # sqlite3 looks for an adapter for bytes and bool, but binds a bytearray or an int at once.
        checksummed_columns = (
            position, body["id"], time,
            bytearray.fromhex(body["blob"]), body["start"], body["size"], bytearray.fromhex(body["sha256"]),
            at, session, speaker, body["role"], body.get("ref"), int(private), body.get("batch"), rare_fields,
        )  # fmt: skip
        moment = when.first if when else clock_reading
        identity = bytearray.fromhex(body["identity"]) if "identity" in body else None
        return (*sealed(checksummed_columns), moment, identity)

    def _kept_original(self, file_id: str) -> KeptOriginal | None:
        if file_id != self._file_id:
            self._file_id, self._original = file_id, None
            row = self._db.execute("SELECT r, time, body, crc FROM records WHERE id = ?", (file_id,)).fetchone()
            file: Body | None = json.loads(unsealed(row)[2]) if row else None
            if file and file["type"] == "file" and "kept" in file:
                from pu.store.index.old_titles import KeptOriginal

                self._original = KeptOriginal(file, self._reader, self._state)
        return self._original

    def _add_record(self, body: Body, time: int) -> None:
        """Index a record that is not a capture."""
        self._state.records += 1
        number = self._state.records
        row = (*sealed((number, time, json.dumps(body))), body["id"])
        self._db.execute("INSERT INTO records VALUES (?, ?, ?, ?, ?)", row)
        if body["type"] == "claim":
            self._add_claim(body, number, time)
        elif body["type"] == "hide":
            from pu.store.index import hides

            hides.link_earlier_captures(self._db, body)
        subject_rows = [subjects.row_for(key, number) for key in keys_of(body)]
        self._db.executemany("INSERT OR IGNORE INTO subjects VALUES (?, ?, ?)", subject_rows)

    def _add_claim(self, body: ClaimBody, number: int, time: int) -> None:
        date = decode_when(body.get("on", body.get("since")))
        happened = date.first if date else None
        row = (number, time, body["kind"], body["status"], body["layer"], body["salience"], happened, body.get("phase"))
        self._db.execute("INSERT INTO claims VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)

    def end(self, head: Head, reading: int) -> None:
        """Note that a transaction is complete, so that a read can stop there."""
        state = self._state
        state.head, state.reading = head, reading
        state.stepped_back |= reading != head.time
        if (lost := state.lost_head) and lost.hash == head.hash:
            state.lost = None
        row = (head.time, head.seq, state.captures, state.words, state.records, reading)
        self._db.execute("REPLACE INTO commits VALUES (?, ?, ?, ?, ?, ?, ?)", sealed(row))
        dating.add_reading(self._db, head.time, reading)

    def commit(self) -> None:
        """Write the postings that are still in memory and the state, and end the SQLite transaction."""
        self._builder.flush()
        if self._cues:
            self._cues.flush()
        self._state.save(self._db)
        self._db.execute("COMMIT")

    def commit_if_possible(self) -> None:
        """`commit`, for records that are safe in the ledger. If it fails, the next read or write indexes them."""
        with suppress(sqlite3.Error, UnicodeDecodeError):
            self.commit()
