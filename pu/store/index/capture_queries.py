"""Looking up captures. Unless a method says otherwise, it passes over the hidden ones."""

import heapq
import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from pu.model.messages import Message
from pu.model.records import SHORT_ID, Capture
from pu.model.time import DAY, decode_when, utc
from pu.store.index import keys
from pu.store.index.schema import ID_BLOCK, in_groups, listed, marks, unsealed
from pu.store.index.scope import Scope, totals_at

if TYPE_CHECKING:
    Relation = Literal["corrects", "derived_from", "attached_to"]
    # "recent" is "newest", except that a capture dated in the future sorts as when it was written.
    Order = Literal["ledger", "oldest", "newest", "recent"]

_COLUMNS = "n, id, time, blob, start, size, sha256, at, session, speaker, role, ref, private, batch, more, crc"
# Only a later capture counts as a correction, so that following corrections ends even in a damaged ledger.
_CORRECTS_IT = "relation = 'corrects' AND target = captures.id AND relations.n > captures.n"
_ORDERS = {"ledger": "n", "oldest": "moment, n", "newest": "moment DESC, n DESC", "recent": "moment DESC, n DESC"}
_OPENING_OF_IMPORT = 5000  # Captures.
_IS_ATTACHMENT = """instr(more, '"media": "')"""  # Inside a JSON string, quotes are escaped.
_FEW = 8  # So many rows are fetched one by one in less time than a statement for them all takes to compile.


class CaptureFilter(NamedTuple):
    """Conditions that a capture must all meet. One left at its default does not apply."""

    said: tuple[int, int] | None = None  # From the first instant, up to but not including the second.
    dated: bool = False
    session: str | None = None
    speaker: str | None = None  # In any case. "me" also stands for the user's role.
    batch: str | None = None
    underived: bool = False  # Nothing quotes it or is derived from it, and no reason was given for that.
    quoted: bool = False
    among: Collection[int] | None = None  # Positions.
    unread: bool = False  # It is text, has not been corrected, and no model has read it.
    undated: bool = False
    not_imported: bool = False
    before: tuple[int, int] | None = None  # These two are places in the order "oldest", as `place_of` gives.
    onward: tuple[int, int] | None = None  # At that place or after it.


EVERY_CAPTURE = CaptureFilter()


class CaptureQueries(Scope):
    def _select(
        self, where: str, values: Sequence[object] = (), order: str = "n", *, text: bool = True
    ) -> Iterator[Capture]:
        columns = f"{_COLUMNS}, EXISTS (SELECT 1 FROM relations WHERE {_CORRECTS_IT})"
        rows = self._capture_rows(columns, where, values, order)
        return (self._capture(row[:-1], text, may_be_corrected=row[-1]) for row in rows)

    def _capture(self, row: tuple[Any, ...], text: bool, *, may_be_corrected: bool) -> Capture:
        n, id, time, blob, start, size, digest, at, session, speaker, role, ref, private, batch, more = unsealed(row)
        capture = Capture(
            id=id,
            text=None,
            speaker=speaker,
            role=role,
            at=decode_when(at),
            recorded=utc(self.dating.written_by(time)),
            session=session,
            ref=ref,
            sha256=digest.hex(),
            size=size,
            blob=blob.hex(),
            start=start,
            position=n,
            private=bool(private),
            batch=batch,
            **(json.loads(more) if more else {}),
        )
        if may_be_corrected:
            capture = capture._replace(corrected_by=self._correction_of(capture))
        is_related = may_be_corrected or capture.corrects or capture.derived_from or capture.attached_to
        if not private and (n in self.made_private() if is_related else self._is_in_hide(n)):
            capture = capture._replace(private=True)
        if capture.media or not text:
            return capture
        data = self.data(capture)
        if data is None:
            self.notify(Message("index.damaged-capture", id=id[:SHORT_ID]))
            return capture._replace(damaged=True)
        return capture._replace(text=data.decode(capture.encoding, "replace"))

    def transaction_time(self, capture: Capture) -> int:
        """The recorded time of a capture's transaction, as `Record.time` is for other records."""
        row = self.db.execute(f"SELECT {_COLUMNS} FROM captures WHERE n = ?", (capture.position,)).fetchone()
        time: int = unsealed(row)[2]
        return time

    def place_of(self, capture: Capture) -> tuple[int, int]:
        """What the order "oldest" sorts a capture by: when it was said, or else recorded, and then its position."""
        (moment,) = self.db.execute("SELECT moment FROM captures WHERE n = ?", (capture.position,)).fetchone()
        return moment, capture.position

    def captures_recorded(self, times: range) -> Iterator[Capture]:
        """The captures of the transactions with these recorded times, without text."""
        first, end = (totals_at(self.db, time - 1)[0] for time in (times.start, times.stop))
        return self._select("n >= ? AND n < ?", (first, end), text=False)

    def _correction_of(self, capture: Capture) -> str | None:
        """The id of the latest capture that corrects this one directly."""
        later = [position for position in self.related("corrects", capture.id) if position > capture.position]
        return next((id for _, id in self._capture_rows("n, id", f"n IN ({listed(later)})", order="n DESC")), None)

    def latest_version(self, capture: Capture) -> Capture:
        """The end of a capture's chain of corrections, which is the capture itself if it has none."""
        while capture.corrected_by and (correction := self.capture(capture.corrected_by)):
            capture = correction
        return capture

    @cached_property
    def _made_private_by_size(self) -> dict[tuple[int, int], set[int]]:
        return {}

    def made_private(self) -> set[int]:
        """The positions of the captures that a private correction or a `hide` made private, with their dependents."""
        size = (self.count, self.last_record)  # The view of a write gains captures and records.
        if size not in self._made_private_by_size:
            made_private = self._privately_corrected() | self.positions_in_hides()
            self._made_private_by_size[size] = self.with_dependents(made_private)
        return self._made_private_by_size[size]

    def positions_in_hides(self) -> set[int]:
        """The captures that a standing `hide` record names, by id or by identity."""
        return {position for id in self.hide_ids() for position in self.related("hidden", id)}

    def _is_in_hide(self, position: int) -> bool:
        query = "SELECT 1 FROM relations WHERE relation = 'hidden' AND target = ? AND n = ?"
        return any(self.db.execute(query, (id, position)).fetchone() for id in self.hide_ids())

    def _privately_corrected(self) -> set[int]:
        """The positions of the versions that come before a private correction. Hidden ones too."""
        corrections = f"relations CROSS JOIN captures USING (n) WHERE relation = 'corrects' AND {self._captured()}"
        corrected = [id for (id,) in self.db.execute(f"SELECT target FROM {corrections} AND private")]
        previous_version = dict(self.db.execute(f"SELECT id, target FROM {corrections}")) if corrected else {}
        earlier: set[str] = set()
        for id in corrected:
            while id and id not in earlier:
                earlier.add(id)
                id = previous_version.get(id)
        return {position for position in map(self.position, earlier) if position is not None}

    def data(self, capture: Capture) -> bytes | None:
        """A capture's exact bytes, or None if they do not match its hash."""
        return self.reader.read(capture.blob, capture.start, capture.size, capture.sha256)

    def _by_id(self) -> str:
        """The SQL condition that lets the index of ids be used. That index is kept in blocks of positions."""
        return f"n >> {ID_BLOCK} IN ({listed(range((self.count >> ID_BLOCK) + 1))})"

    def _filed(self, *key_prefixes: str) -> str:
        """The SQL condition that a record is filed under one of these prefixes and the capture's id."""
        wanted = ", ".join(f"'{prefix}' || captures.id" for prefix in key_prefixes)
        return f"EXISTS (SELECT 1 FROM subjects WHERE key IN ({wanted}) AND {self._recorded()})"

    def _underived(self) -> str:
        derived = f"relation = 'derived_from' AND target = captures.id AND {self._captured('relations.n')}"
        quoted_or_closed = self._filed(keys.quoting(""), keys.closing(""))
        return f"NOT {quoted_or_closed} AND NOT EXISTS (SELECT 1 FROM relations WHERE {derived})"

    def _unread(self) -> str:
        read = f"SELECT 1 FROM readings WHERE readings.n = captures.n AND {self._standing_reading()}"
        correction = f"relation = 'corrects' AND target = captures.id AND {self._captured('relations.n')}"
        is_text = f"(more IS NULL OR NOT {_IS_ATTACHMENT})"
        return f"NOT EXISTS ({read}) AND NOT EXISTS (SELECT 1 FROM relations WHERE {correction}) AND {is_text}"

    def _where(self, wanted: CaptureFilter) -> tuple[str, list[object]]:
        conditions = ["1"]
        values: list[object] = []
        if wanted.among is not None:
            conditions.append(f"n IN ({listed(wanted.among)})")
        if wanted.dated or wanted.said:
            conditions.append("at IS NOT NULL")
        if wanted.said:
            conditions.append("moment >= ? AND moment < ?")
            values += wanted.said
        if wanted.undated:
            conditions.append("at IS NULL")
        if wanted.not_imported:
            conditions.append("batch IS NULL")
        if wanted.before:
            conditions.append("(moment, n) < (?, ?)")
            values += wanted.before
        if wanted.onward:
            conditions.append("(moment, n) >= (?, ?)")
            values += wanted.onward
        if wanted.session is not None:
            conditions.append("session = ?")
            values.append(wanted.session)
        if wanted.speaker is not None:
            conditions.append("(speaker = ? COLLATE NOCASE OR (? = 'me' AND role = 'user'))")
            values += [wanted.speaker, wanted.speaker]
        if wanted.batch is not None:
            conditions.append("batch = ?")
            values.append(wanted.batch)
        if wanted.underived:
            conditions.append(self._underived())
        if wanted.unread:
            conditions.append(self._unread())
        if wanted.quoted:
            conditions.append(self._filed(keys.quoting("")))
        return " AND ".join(conditions), values

    def _order(self, wanted: CaptureFilter, order: "Order") -> str:
        # Given positions are fetched and then sorted. Walking the whole index of moments for them would be slower.
        return _ORDERS[order] if wanted.among is None or order == "ledger" else f"+{_ORDERS[order]}"

    def find_captures(
        self, wanted: CaptureFilter = EVERY_CAPTURE, order: "Order" = "ledger", *, text: bool = True
    ) -> Iterator[Capture]:
        """The captures that pass a filter, read as they are needed. An undated one sorts as when it was recorded.

        With `text`, each one's words are read and checked against their hash.
        """
        if order == "recent" and self._has_future_captures():
            return (capture for n in self._most_recent(wanted) for capture in self.captures([n], text=text))
        return self._select(*self._where(wanted), self._order(wanted, order), text=text)

    def _has_future_captures(self) -> bool:
        return self.db.execute("SELECT 1 FROM captures WHERE moment > ?", (self.now + DAY,)).fetchone() is not None

    def _most_recent(self, wanted: CaptureFilter) -> Iterator[int]:
        """Positions in the order "recent", which keeps notes from a clock that was ahead from burying newer ones."""
        where, values = self._where(wanted)
        values, order = [*values, self.now + DAY], self._order(wanted, "newest")
        past = ((moment, n) for n, moment in self._capture_rows("n, moment", f"{where} AND moment <= ?", values, order))
        future = self._capture_rows("n, time", f"{where} AND moment > ?", values, order)
        as_written = sorted(((self.dating.written_by(time), n) for n, time in future), reverse=True)
        return (n for _, n in heapq.merge(past, as_written, reverse=True))

    def attachments(self, wanted: CaptureFilter = EVERY_CAPTURE) -> list[Capture]:
        """The attachments that pass a filter, in ledger order."""
        where, values = self._where(wanted)
        return list(self._select(f"{_IS_ATTACHMENT} AND {where}", values, text=False))

    def find_positions(self, wanted: CaptureFilter, order: "Order" = "ledger") -> Iterator[int]:
        """Where `find_captures` would find them."""
        if order == "recent" and self._has_future_captures():
            return self._most_recent(wanted)
        return (row[0] for row in self._capture_rows("n", *self._where(wanted), self._order(wanted, order)))

    def captures(self, positions: Iterable[int], *, text: bool = True) -> list[Capture]:
        """The captures at these positions, in the same order."""
        wanted = list(positions)
        if len(wanted) <= _FEW:
            return [capture for position in wanted for capture in self._select("n = ?", (position,), text=text)]
        found = {capture.position: capture for capture in self._select(f"n IN ({listed(wanted)})", text=text)}
        return [found[position] for position in wanted if position in found]

    def capture(self, id: str, *, text: bool = True) -> Capture | None:
        return next(self._select(f"{self._by_id()} AND id = ?", (id,), text=text), None)

    def position(self, id: str) -> int | None:
        """Where the capture with this id is, even if it is hidden."""
        rows = self._capture_rows("n", f"{self._by_id()} AND id = ?", (id,), "+n", hidden_too=True)
        return next((position for (position,) in rows), None)

    def related(self, relation: "Relation | Literal['hidden']", capture_id: str) -> list[int]:
        """The positions of the captures with this relation to a record, as a correction has. Hidden ones too."""
        query = f"SELECT n FROM relations WHERE relation = ? AND target = ? AND {self._captured('n')} ORDER BY n"
        return [position for (position,) in self.db.execute(query, (relation, capture_id))]

    def with_dependents(self, positions: Iterable[int]) -> set[int]:
        """These captures with their corrections, paraphrases and attachments, and theirs in turn. Hidden ones too."""
        found = set(positions)
        added = set(found)
        while added:
            added = self._dependent_positions(added) - found
            found |= added
        return found

    def _dependent_positions(self, positions: Iterable[int]) -> set[int]:
        ids = f"SELECT id FROM captures WHERE n IN ({listed(positions)})"
        where = f"relation IN ('derived_from', 'corrects', 'attached_to') AND target IN ({ids}) AND {self._captured()}"
        return {position for (position,) in self.db.execute(f"SELECT n FROM relations WHERE {where}")}

    def session_neighbours(self, capture: Capture, count: int) -> tuple[list[Capture], list[Capture]]:
        """Up to `count` captures before one in its session, and as many after it, both in ledger order."""
        place = (capture.session, capture.position)
        before = self._select("session = ? AND n < ?", place, f"n DESC LIMIT {count}")
        after = self._select("session = ? AND n > ?", place, f"n LIMIT {count}")
        return list(before)[::-1], list(after)

    def said_before(self, moment: int, position: int, count: int) -> list[Capture]:
        """The last few dated captures before a moment, oldest first. `position` breaks a tie."""
        found = self._select("(moment, n) < (?, ?) AND at IS NOT NULL", (moment, position), _ORDERS["newest"])
        return list(islice(found, count))[::-1]

    def said_after(self, moment: int, position: int, count: int) -> list[Capture]:
        """The first few dated captures after a moment, oldest first. `position` breaks a tie."""
        found = self._select("(moment, n) > (?, ?) AND at IS NOT NULL", (moment, position), _ORDERS["oldest"])
        return list(islice(found, count))

    def open_positions(self, session: str | None = None) -> list[int]:
        """The captures that were made in a session, or in this one, and are not yet closed; in ledger order."""
        in_session, values = ("1", []) if session is None else ("target = ?", [session])
        made_open = f"n IN (SELECT n FROM relations WHERE relation = 'open' AND {in_session})"
        return [position for (position,) in self._capture_rows("n", f"{made_open} AND {self._underived()}", values)]

    def is_open(self, position: int) -> bool:
        """Whether a capture, even a hidden one, was made in a session and is not yet closed."""
        made_open = "EXISTS (SELECT 1 FROM relations WHERE relation = 'open' AND target = session AND n = captures.n)"
        return any(
            self._capture_rows("n", f"n = ? AND {made_open} AND {self._underived()}", [position], hidden_too=True)
        )

    def recently_relayed(self, role: str, among_last: int, recorded_after: int) -> Iterator[Capture]:
        """What the hook or an agent has just captured and is not private; latest first, without text."""
        where = "n >= ? AND time > ? AND role = ? AND NOT private AND more IS NOT NULL"
        after = self.dating.recorded_by(recorded_after)
        found = self._select(where, (self.count - among_last, after, role), "n DESC", text=False)
        return (capture for capture in found if capture.via and not capture.private)

    def batch_runs(self, batch: str) -> list[range]:
        """The positions of the captures that an import brought. Hidden ones too."""
        query = f"SELECT first, last FROM runs WHERE batch = ? AND {self._captured('first')}"
        return [range(first, min(last + 1, self.count)) for first, last in self.db.execute(query, (batch,))]

    def has_other_speakers(self, batch: str) -> bool:
        """Whether an import gave the role `other` to any of its first captures. Hidden ones too."""
        start = min((run.start for run in self.batch_runs(batch)), default=0)
        where = "n >= ? AND n < ? AND batch = ? AND role = 'other'"
        return any(self._capture_rows("n", where, (start, start + _OPENING_OF_IMPORT, batch), hidden_too=True))

    def referred_to_in_batch(self, batch: str) -> list[Capture]:
        """The captures of an import that a record quotes or gives feedback on, without text."""
        inside = "n IN (SELECT c.n FROM runs JOIN captures c ON c.n BETWEEN first AND last WHERE runs.batch = ?)"
        referred_to = self._filed(keys.quoting(""), keys.following(""))
        return list(self._select(f"{inside} AND {referred_to}", (batch,), text=False))

    def imported_with_refs(self, refs: Sequence[str], except_batches: Collection[str]) -> Iterator[Capture]:
        """The imported captures that have one of these refs, other than those of some imports."""
        for some in in_groups(refs):
            found = self._select(f"ref IN ({marks(some)}) AND batch IS NOT NULL", some)
            yield from (capture for capture in found if capture.batch not in except_batches)
