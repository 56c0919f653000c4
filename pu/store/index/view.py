"""Reading the archive as it stood at one moment. Every query stops at that moment's last record."""

from __future__ import annotations

import json
import sqlite3
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from pu.model.errors import NotFoundError, PuError, quoted
from pu.model.records import SHORT_ID, Capture, Record
from pu.model.time import decode_when, utc
from pu.store.blobs import Reader
from pu.store.index import postings
from pu.store.index.columns import ColumnCache, Columns
from pu.store.index.postings import Postings
from pu.store.index.schema import ID_BLOCK, VARIABLES, State, marks, unsealed

_CAPTURE = "n, id, time, blob, start, size, sha256, at, session, speaker, role, ref, private, batch, more, crc"
_FEW = 8  # So many rows are fetched one by one in less time than a statement for them takes to compile.


class View:
    NEAR = 1 << postings.BLOCK

    def __init__(
        self,
        db: sqlite3.Connection,
        state: State,
        reader: Reader,
        now: int,
        notify: Callable[[str], None],
        as_of: int | None = None,
    ) -> None:
        self.db = db
        self.state = state
        self.reader = reader
        reader.earlier = state.earlier
        self.notify = notify
        self.as_of = as_of
        self.now = now if as_of is None else as_of
        self.public = False  # Whether an agent is reading, so that nothing private may be given.
        self.hidden = bytearray()  # By position, 1 for a capture that is passed over; empty if none is.
        self.private_entities: set[str] = set()
        self.column_cache: dict[object, ColumnCache] = {}  # Given by the store, it outlasts this view.
        self._runs: list[range] | None = None
        self._size: tuple[int, float] | None = None
        self._kinds: dict[tuple[str, int], bool] = {}
        self._columns: Columns | None = None
        self._past: tuple[int, int, int] | None = None
        if as_of is not None:
            query = "SELECT captures, words, records FROM commits WHERE time <= ? ORDER BY time DESC LIMIT 1"
            self._past = db.execute(query, (as_of,)).fetchone() or (0, 0, 0)

    def at(self, moment: int) -> View:
        """The same archive as of another moment."""
        view = View(self.db, self.state, self.reader, moment, self.notify, moment)
        view.public, view.hidden, view.private_entities = self.public, self.hidden, self.private_entities
        return view

    def before(self, record: Record) -> View:
        """The records as they stood when this one was being written."""
        view = self.at(record.time)
        view._past = (view.count, view.words, record.order - 1)
        return view

    @property
    def count(self) -> int:
        """The number of captures; their positions are below it."""
        return self._past[0] if self._past else self.state.captures

    @property
    def words(self) -> int:
        return self._past[1] if self._past else self.state.words

    @property
    def last_record(self) -> int:
        return self._past[2] if self._past else self.state.records

    def began(self) -> int | None:
        """When the archive's first transaction was recorded."""
        first: int | None = self.db.execute("SELECT min(time) FROM commits").fetchone()[0]
        return first

    def postings(self, term: str) -> Postings:
        return self.postings_of([term])[term]

    def postings_of(self, terms: Sequence[str]) -> dict[str, Postings]:
        """Hidden captures are left out, so that their words can neither be found nor sway a statistic."""
        return {term: self._visible(found) for term, found in postings.read(self.db, terms, self.count).items()}

    def _visible(self, found: Postings) -> Postings:
        runs = self.hidden_runs()
        return postings.without(found, runs, self.hidden) if runs else found

    def hidden_runs(self) -> list[range]:
        if self._runs is None:
            self._runs, end, hidden = [], 0, self.hidden[: self.count] + b"\0"
            while (start := hidden.find(1, end)) >= 0:
                end = hidden.find(0, start)
                self._runs.append(range(start, end))
        return self._runs

    def size(self) -> tuple[int, float]:
        """How many captures are not hidden, and their average length in terms."""
        if self._size is None:
            runs = self.hidden_runs()
            count = self.count - sum(map(len, runs))
            words = self.words - sum(sum(self.columns().length.between(run.start, run.stop)) for run in runs)
            self._size = count, max(words / max(count, 1), 1)
        return self._size

    def mentioning(self, first_day: int, last_day: int) -> list[int]:
        return postings.mentioning(self.db, first_day, last_day, self.count)

    def has_judgements(self) -> bool:
        """Whether there is any claim, feedback or fading, which could bear on how a capture ranks."""
        return self.has("claim") or self.has("feedback") or self.has("weight")

    def has(self, kind: str) -> bool:
        """Whether there is any record of this type. It spares a look-up for each candidate of a question."""
        key = (kind, self.last_record)
        if key not in self._kinds:
            self._kinds[key] = bool(self.record_numbers(f"type:{kind}", 1))
        return self._kinds[key]

    def counts_near(self, position: int, terms: Sequence[str]) -> dict[str, int]:
        """How many captures hold each term, among the `NEAR` or so around `position`."""

        def kept(found: Postings) -> int:
            return bisect_left(self._visible(found), self.count << 8)

        whole = self.as_of is None and not self.hidden_runs()
        return postings.count_near(self.db, terms, position, self.count, None if whole else kept)

    def columns(self) -> Columns:
        if self._columns is None:
            key = (self.state.head, self.state.captures)
            column_cache = self.column_cache.get(key) or ColumnCache()
            self.column_cache.clear()
            self.column_cache[key] = column_cache
            self._columns = Columns(self.db, self.count, column_cache)
        return self._columns

    def select(
        self, where: str = "1", values: Sequence[object] = (), order: str = "n", *, text: bool = True
    ) -> Iterator[Capture]:
        """The captures that meet a condition on the captures table, each with its words checked against its hash."""
        # The plus sign keeps SQLite from scanning by position when an index would serve better.
        query = f"SELECT {_CAPTURE} FROM captures WHERE ({where}) AND +n < ? ORDER BY {order}"
        rows = self.db.execute(query, (*values, self.count))
        return (self._capture(row, text) for row in rows if not self.is_hidden(row[0]))

    def is_hidden(self, position: int) -> bool:
        return position < len(self.hidden) and self.hidden[position] == 1

    def captures(self, positions: Iterable[int]) -> list[Capture]:
        """The captures at these positions, in the same order."""
        wanted = list(positions)
        if len(wanted) <= _FEW:
            return [capture for position in wanted for capture in self.select("n = ?", (position,))]
        found = {capture.position: capture for capture in self.select(f"n IN ({','.join(map(str, wanted))})")}
        return [found[position] for position in wanted if position in found]

    def capture(self, id: str, *, text: bool = True) -> Capture | None:
        return next(self.select(f"{self._id_blocks()} AND id = ?", (id,), text=text), None)

    def position(self, id: str) -> int | None:
        query = f"SELECT n FROM captures WHERE {self._id_blocks()} AND id = ? AND +n < ?"
        return next((n for (n,) in self.db.execute(query, (id, self.count))), None)

    def _capture(self, row: tuple[Any, ...], text: bool) -> Capture:
        n, id, time, blob, start, size, digest, at, session, speaker, role, ref, private, batch, more = unsealed(row)
        capture = Capture(
            id, None, speaker, role, decode_when(at), utc(time), session, ref, digest.hex(), size, blob.hex(),
            start, n, bool(private), batch, **(json.loads(more) if more else {}),
        )  # fmt: skip
        if capture.media or not text:
            return capture
        data = self.data(capture)
        if data is None:
            self.notify(f"The words of capture {id[:SHORT_ID]} are damaged, so they are not shown. Run `pu validate`.")
            return capture._replace(damaged=True)
        return capture._replace(text=data.decode(capture.encoding, "replace"))

    def data(self, capture: Capture) -> bytes | None:
        return self.reader.read(capture.blob, capture.start, capture.size, capture.sha256)

    def related(self, relation: str, target: str) -> list[int]:
        """The positions of the captures that correct, are derived from or are attached to `target`."""
        query = "SELECT n FROM relations WHERE relation = ? AND target = ? AND n < ? ORDER BY n"
        return [n for (n,) in self.db.execute(query, (relation, target, self.count))]

    def records(self, *keys: str) -> list[Record]:
        """The records filed under any of these keys of `subjects`, each once, in ledger order."""
        rows: dict[int, tuple[Any, ...]] = {}
        for start in range(0, len(keys), VARIABLES):
            some = keys[start : start + VARIABLES]
            where = f"key IN ({marks(some)}) AND r <= ?"
            query = f"SELECT r, time, body, crc FROM subjects JOIN records USING (r) WHERE {where}"
            rows.update((row[0], row) for row in self.db.execute(query, (*some, self.last_record)))
        return [_record(rows[order]) for order in sorted(rows)]

    def record_numbers(self, key: str, latest: int = -1, also: Sequence[str] = ()) -> list[int]:
        """Where the records under `key` are, latest first; given `also`, only those filed under one of these too."""
        others = also[:VARIABLES]
        both = f"AND EXISTS (SELECT 1 FROM subjects WHERE key IN ({marks(others)}) AND r = s.r)" if also else ""
        query = f"SELECT r FROM subjects s WHERE key = ? AND r <= ? {both} ORDER BY r DESC LIMIT ?"
        return [order for (order,) in self.db.execute(query, (key, self.last_record, *others, latest))]

    def records_at(self, orders: Iterable[int]) -> list[Record]:
        query = f"SELECT r, time, body, crc FROM records WHERE r IN ({','.join(map(str, orders))}) ORDER BY r"
        return list(map(_record, self.db.execute(query)))

    def keys(self, prefix: str) -> list[str]:
        query = "SELECT DISTINCT key FROM subjects WHERE key >= ?1 AND key < ?1 || char(1114111) AND +r <= ?2"
        return [key for (key,) in self.db.execute(query, (prefix, self.last_record))]

    def record(self, id: str) -> Record | None:
        query = "SELECT r, time, body, crc FROM records WHERE id = ? AND +r <= ? ORDER BY r"
        return next(map(_record, self.db.execute(query, (id, self.last_record))), None)

    def _id_blocks(self) -> str:
        return f"n >> {ID_BLOCK} IN ({','.join(map(str, range((self.count >> ID_BLOCK) + 1)))})"

    def ids(self, prefix: str) -> list[str]:
        """A few of the ids that begin with `prefix`."""
        query = (
            f"SELECT id FROM captures WHERE {self._id_blocks()} AND id >= ?1 AND id < ?1 || 'g' AND +n < ?2"
            " UNION SELECT id FROM records WHERE id >= ?1 AND id < ?1 || 'g' AND +r <= ?3 LIMIT 6"
        )
        return [id for (id,) in self.db.execute(query, (prefix, self.count, self.last_record))]

    def resolve(self, typed: str) -> str:
        """The one id that begins with what was typed."""
        prefix = typed.strip().lower()
        found = self.ids(prefix) if len(prefix) >= 4 and prefix.isascii() and prefix.isalnum() else []
        if not found:
            hint = "Give at least the first four characters of an id, as `pu log` shows it."
            if len(prefix) >= 4 and not prefix.strip("0123456789abcdef"):
                hint = "It may be mistyped, forgotten, or of another archive; `pu log` shows ids."
            raise NotFoundError("not-found", f"No record has the id {quoted(typed)}.", hint)
        if len(found) > 1:
            raise PuError("ambiguous-id", f"{quoted(typed)} begins {', '.join(found)}.", "Type more of the id.")
        return found[0]

    def short(self, id: str) -> str:
        """The shortest prefix, of the usual length or more, that names only this record."""
        length = SHORT_ID
        while length < len(id) and len(self.ids(id[:length])) > 1:
            length += 1
        return id[:length]

    def named_capture(self, typed: str) -> Capture:
        capture = self.capture(self.resolve(typed))
        if capture is None:
            raise NotFoundError("not-found", f"{quoted(typed)} is not a capture.", "Give an id that `pu log` shows.")
        return capture


def _record(row: tuple[Any, ...]) -> Record:
    order, time, body = unsealed(row)
    return Record(order, time, json.loads(body))
