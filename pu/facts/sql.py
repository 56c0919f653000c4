"""Read-only SQL over the archive at one moment. A query runs on a private copy of only the tables that it reads."""

import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from itertools import islice
from typing import NamedTuple

from pu.facts import followups, replay
from pu.facts.claims.result import Claim, present_all
from pu.facts.entities.links import links_of
from pu.facts.state import FactState
from pu.model import limits
from pu.model.errors import PuError, UsageError
from pu.model.messages import Message
from pu.model.records import jsonable
from pu.model.vocabulary import KINDS, STATUSES
from pu.store.index import keys

Value = str | int | float | None
Row = dict[str, object]  # By column name. It may have more entries than its table has columns.

_READING_ACTIONS = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)
# What SQLite says when a query tries to do more than read.
_WRITE_ERRORS = ("not authorized", "authorization denied", "not be modified", "one statement")
_STEPS_BETWEEN_INTERRUPT_CHECKS = 100_000
_FIRST_BATCH = 16  # Rows, for a query that may need only the first few.
_BATCH_GROWTH = 4
_CLAIMS_AT_ONCE = 100
# One pass over one table that stops at a limit. A word that could make it anything else rules a query out.
_LIMITED_SCAN = r"\s*select\s.+\sfrom\s+(?P<table>\w+)\s+(?:where\s.+\s)?limit\s+(?P<limit>[0-9]{1,9})[\s;]*"
_NOT_IN_A_SCAN = r"\b(?:order|group|having|over|join|union|except|intersect)\b|--|/\*"
# Any other column is TEXT.
_COLUMN_TYPES = dict.fromkeys(("size", "private", "current", "salience"), "INTEGER") | {"confidence": "REAL"}
_CONSTRAINTS = {"claims": [f"CHECK (kind IN {KINDS})", f"CHECK (status IN {STATUSES})"]}


class Rows(NamedTuple):
    columns: list[str]
    rows: list[dict[str, Value]]


class Table(NamedTuple):
    columns: str  # Separated by spaces.
    rows: Callable[[FactState], Iterable[Row]]


def _capture_rows(state: FactState) -> Iterator[Row]:
    return (capture._asdict() for capture in state.view.find_captures())


def _claim_row(claim: Claim) -> Row:
    return claim._asdict() | {
        "entity_id": claim.entity_ids[0] if claim.entity_ids else None,
        "source": claim.quotes[0].capture if claim.quotes else None,
        "claim": claim.id,
        "happened": claim.on,
    }


def _claim_rows(state: FactState) -> Iterator[Row]:
    numbers = state.view.record_numbers(keys.CLAIMS)[::-1]
    for start in range(0, len(numbers), _CLAIMS_AT_ONCE):
        records = state.view.records_at(numbers[start : start + _CLAIMS_AT_ONCE])
        yield from map(_claim_row, present_all(state, state.claim_states(records)))


def _entity_rows(state: FactState) -> Iterator[Row]:
    return (entity._asdict() for entity in replay.select_entities(state, None))


def _field_rows(state: FactState) -> Iterator[Row]:
    values = (claim for claim in state.claims(keys.CLAIMS) if claim.kind == "PATCH" and claim.value is not None)
    return map(_claim_row, present_all(state, filter(state.is_current, values)))


def _alias_rows(state: FactState) -> Iterator[Row]:
    for entity in state.everyone():
        for alias in entity.aliases:
            yield {"entity": entity.name, "entity_id": entity.id, "alias": alias}


def _quote_rows(state: FactState) -> Iterator[Row]:
    for claim in present_all(state, state.claims(keys.CLAIMS)):
        for quote in claim.quotes:
            yield quote._asdict() | {"claim": claim.id}


def _link_rows(state: FactState) -> Iterator[Row]:
    for entity in state.everyone():
        for link in links_of(state, entity):
            if link.outward:
                yield link._asdict() | {
                    "entity": entity.name,
                    "entity_id": entity.id,
                    "other": link.entity,
                    "other_id": link.entity_id,
                }


def _followup_rows(state: FactState) -> Iterator[Row]:
    return (followup._asdict() for followup in followups.listed(state, closed=True))


TABLES = {
    "captures": Table(
        "id text speaker role at recorded session ref sha256 size name media private batch corrects derived_from",
        _capture_rows,
    ),
    "claims": Table(
        "id kind status current entity entity_id field value quote source layer source_layer confidence salience"
        " since until happened precision basis phase recorded target corrects superseded_by reason private",
        _claim_rows,
    ),
    "entities": Table("id name type private", _entity_rows),
    "fields": Table(
        "entity entity_id field value since until said quote source source_layer confidence claim", _field_rows
    ),
    "aliases": Table("entity entity_id alias", _alias_rows),
    "quotes": Table("claim capture text speaker role at", _quote_rows),
    "links": Table("id entity entity_id label other other_id", _link_rows),
    "followups": Table("id text status due every context", _followup_rows),
}


class _ReadOnlyGuard:
    """Runs the user's SQL with leave only to read, and notes which tables it reads. Other SQL is not restricted."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.tables_read: set[str] = set()
        self._db = db
        self._is_users_query = False  # Python 3.10 cannot remove an authorizer, so it is switched off instead.
        db.set_authorizer(self._authorise)

    def _authorise(self, action: int, table: str | None, *_: str | None) -> int:
        if not self._is_users_query:
            return sqlite3.SQLITE_OK
        if action == sqlite3.SQLITE_READ and table:
            self.tables_read.add(table.lower())
        return sqlite3.SQLITE_OK if action in _READING_ACTIONS else sqlite3.SQLITE_DENY

    def execute(self, query: str) -> tuple[list[str], list[tuple[Value | bytes, ...]]]:
        """The names of the result's columns, and its rows. A statement that gives no result has no columns."""
        self._is_users_query = True
        try:
            cursor = self._db.execute(query)
            rows = cursor.fetchall()
        except (sqlite3.Error, sqlite3.Warning, ValueError, MemoryError, OverflowError) as error:
            raise _translated(error) from None
        finally:
            self._is_users_query = False
        return [name for name, *_ in cursor.description or ()], rows


def run(state: FactState, query: str) -> Rows:
    if len(limits.encodable(query, "query")) > limits.QUESTION_BYTES:
        raise limits.over_limit("a query", limits.QUESTION_BYTES, "Shorten it.")
    if not query.strip():
        raise UsageError("usage", "The query is empty.", Message("facts.sql-example"))
    # With no cache of statements, each one is compiled anew, and so passes the guard.
    with closing(sqlite3.connect("", cached_statements=0)) as db:
        _set_up(db)
        guard = _ReadOnlyGuard(db)
        # Explaining the query compiles it without running it, which shows the tables that it needs.
        is_explain = query.lstrip().lower().startswith("explain")
        guard.execute(query if is_explain else f"EXPLAIN {query}")
        tables = [name for name in TABLES if name in guard.tables_read]
        if limit := _limit_of_scan(guard, query, tables):
            _fill_until_enough(db, tables[0], state, lambda: len(guard.execute(query)[1]) >= limit)
        else:
            for name in tables:
                _insert(db, name, TABLES[name].rows(state))
        columns, rows = guard.execute(query)
    if not columns:
        raise _read_only_error()
    headings = _made_distinct(columns)
    return Rows(headings, [dict(zip(headings, map(_json_safe, row), strict=True)) for row in rows])


def _set_up(db: sqlite3.Connection) -> None:
    """Create every table, empty."""
    db.text_factory = lambda data: data.decode(errors="replace")
    for name, table in TABLES.items():
        columns = [f"[{column}] {_COLUMN_TYPES.get(column, 'TEXT')}" for column in table.columns.split()]
        db.execute(f"CREATE TABLE {name}({', '.join(columns + _CONSTRAINTS.get(name, []))})")
    # The first use of these functions counts as a write, which the guard would refuse. Some builds lack them.
    with suppress(sqlite3.OperationalError):
        db.execute("SELECT 1 FROM json_each('1'), json_tree('1')").fetchall()
    db.set_progress_handler(lambda: 0, _STEPS_BETWEEN_INTERRUPT_CHECKS)  # Lets Python notice Ctrl-C in a long query.


def _limit_of_scan(guard: _ReadOnlyGuard, query: str, tables: list[str]) -> int | None:
    """The limit of a query whose result no later row of its table can change. The tables must still be empty."""
    words = re.findall(r"\w+", query.lower())
    if len(tables) != 1 or any(words.count(word) != 1 for word in ("select", "from", "limit", tables[0])):
        return None
    scan = re.fullmatch(_LIMITED_SCAN, " ".join(query.lower().split()))
    if not scan or scan["table"] != tables[0] or re.search(_NOT_IN_A_SCAN, scan[0]):
        return None
    is_aggregate = bool(guard.execute(query)[1])  # Nothing else makes a row out of none.
    return None if is_aggregate else int(scan["limit"])


def _fill_until_enough(db: sqlite3.Connection, name: str, state: FactState, is_enough: Callable[[], bool]) -> None:
    rows, size = iter(TABLES[name].rows(state)), _FIRST_BATCH
    while _insert(db, name, islice(rows, size)) == size and not is_enough():
        size *= _BATCH_GROWTH


def _insert(db: sqlite3.Connection, name: str, rows: Iterable[Row]) -> int:
    """Add rows to a table, and return how many there were."""
    columns = TABLES[name].columns.split()
    values = ([jsonable(row[column]) for column in columns] for row in rows)
    return db.executemany(f"INSERT INTO {name} VALUES ({','.join('?' * len(columns))})", values).rowcount


def _read_only_error() -> PuError:
    return PuError("read-only", Message("facts.sql-only-reads"), "Use one SELECT statement.")


def _translated(error: Exception) -> BaseException:
    """What to raise for a query that SQLite would not finish."""
    reason = str(error).rstrip(".") or "its result is too large"
    if reason == "interrupted":  # sqlite3 swallows what the progress handler raised.
        return KeyboardInterrupt()
    if any(phrase in reason for phrase in _WRITE_ERRORS):
        return _read_only_error()
    hint = Message("facts.sql-tables", tables=", ".join(TABLES))
    return PuError("bad-sql", f"The query failed: {reason}.", hint, reason=reason)


def _made_distinct(columns: list[str]) -> list[str]:
    """The names of the columns with underscores added to repeats, since a row is a dictionary."""
    headings: list[str] = []
    for name in columns:
        while name in headings:
            name += "_"
        headings.append(name)
    return headings


def _json_safe(value: Value | bytes) -> Value:
    if isinstance(value, bytes):
        return value.hex()
    return str(value) if value in (float("inf"), float("-inf")) else value
