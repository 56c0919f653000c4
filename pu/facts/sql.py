"""Read-only SQL over the archive at one moment. A query runs on a private copy of only the tables that it reads."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from typing import NamedTuple

from pu.facts import followups, replay
from pu.facts.claims.result import Claim, present_all
from pu.facts.entities.links import links_of
from pu.facts.state import FactState
from pu.model import limits
from pu.model.errors import PuError, UsageError
from pu.model.records import jsonable
from pu.model.vocabulary import KINDS, STATUSES

Value = str | int | float | None
_READING = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)
_TYPES = dict.fromkeys(("size", "private", "current", "salience"), "INTEGER") | {"confidence": "REAL"}
_CHECKS = {"claims": f", CHECK (kind IN {KINDS}), CHECK (status IN {STATUSES})"}


class Rows(NamedTuple):
    columns: list[str]
    rows: list[dict[str, Value]]


def _claims(state: FactState) -> list[Claim]:
    return present_all(state, state.claims("type:claim"))


def _claim_row(claim: Claim) -> dict[str, object]:
    first = {
        "entity_id": next(iter(claim.entity_ids), None),
        "source": claim.quotes[0].capture if claim.quotes else None,
    }
    return claim._asdict() | first | {"claim": claim.id, "happened": claim.on}


def _fields(state: FactState) -> Iterator[dict[str, object]]:
    patches = (claim for claim in state.claims("type:claim") if claim.kind == "PATCH" and claim.value is not None)
    return map(_claim_row, present_all(state, filter(state.is_current, patches)))


def _links(state: FactState) -> Iterator[dict[str, object]]:
    for entity in state.everyone():
        for link in links_of(state, entity):
            if link.outward:
                yield link._asdict() | {
                    "entity": entity.name,
                    "entity_id": entity.id,
                    "other": link.entity,
                    "other_id": link.entity_id,
                }


# For each table, its columns and where its rows come from.
TABLES: dict[str, tuple[str, Callable[[FactState], Iterable[dict[str, object]]]]] = {
    "captures": (
        "id text speaker role at recorded session ref sha256 size name media private batch corrects derived_from",
        lambda state: (capture._asdict() for capture in state.view.select()),
    ),
    "claims": (
        "id kind status current entity entity_id field value quote source layer source_layer confidence salience"
        " since until happened precision basis phase recorded target corrects superseded_by reason private",
        lambda state: map(_claim_row, _claims(state)),
    ),
    "entities": ("id name type private", lambda state: (e._asdict() for e in replay.chosen(state, None))),
    "fields": ("entity entity_id field value since until said quote source source_layer confidence claim", _fields),
    "aliases": (
        "entity entity_id alias",
        lambda state: ({"entity": e.name, "entity_id": e.id, "alias": a} for e in state.everyone() for a in e.aliases),
    ),
    "quotes": (
        "claim capture text speaker role at",
        lambda state: (q._asdict() | {"claim": claim.id} for claim in _claims(state) for q in claim.quotes),
    ),
    "links": ("id entity entity_id label other other_id", _links),
    "followups": (
        "id text status due every context",
        lambda state: (followup._asdict() for followup in followups.listed(state, closed=True)),
    ),
}


def _only_reads() -> PuError:
    return PuError("read-only", "`pu sql` only reads.", "Use one SELECT statement.")


def _refusal(error: Exception) -> BaseException:
    reason = str(error).rstrip(".") or "its result is too large"
    if reason == "interrupted":  # sqlite3 swallows what the progress handler raised.
        return KeyboardInterrupt()
    if any(
        phrase in reason for phrase in ("not authorized", "authorization denied", "not be modified", "one statement")
    ):
        return _only_reads()
    hint = f"The tables are {', '.join(TABLES)}; `pu sql --help` lists their columns."
    return PuError("bad-sql", f"The query failed: {reason}.", hint)


def run(state: FactState, query: str) -> Rows:
    if len(limits.encodable(query, "query")) > limits.QUESTION_BYTES:
        raise limits.over_limit("a query", limits.QUESTION_BYTES, "Shorten it.")
    if not query.strip():
        raise UsageError("usage", "The query is empty.", 'Try `pu sql "SELECT * FROM fields"`.')
    read: set[str | None] = set()
    guarded = False

    def authorise(action: int, table: str | None, *_: str | None) -> int:
        if guarded and action == sqlite3.SQLITE_READ:
            read.add(table and table.lower())
        return sqlite3.SQLITE_OK if not guarded or action in _READING else sqlite3.SQLITE_DENY

    with closing(sqlite3.connect("", cached_statements=0)) as db:
        db.text_factory = lambda data: data.decode(errors="replace")
        for table, (columns, _) in TABLES.items():
            typed = ", ".join(f"[{column}] {_TYPES.get(column, 'TEXT')}" for column in columns.split())
            db.execute(f"CREATE TABLE {table}({typed}{_CHECKS.get(table, '')})")
        with suppress(sqlite3.OperationalError):  # Their first use counts as a write. Some builds lack them.
            db.execute("SELECT 1 FROM json_each('1'), json_tree('1')").fetchall()
        db.set_authorizer(authorise)
        db.set_progress_handler(lambda: 0, 100_000)  # Lets Python notice Ctrl-C in an endless query.
        for filled in (False, True):
            guarded = True
            try:
                cursor = db.execute(query if filled or query.lstrip()[:7].lower() == "explain" else f"EXPLAIN {query}")
                rows = cursor.fetchall()
            except (sqlite3.Error, sqlite3.Warning, ValueError, MemoryError, OverflowError) as error:
                raise _refusal(error) from None
            guarded = False
            for table in (table for table in TABLES if table in read and not filled):
                names = TABLES[table][0].split()
                values = ([jsonable(row[name]) for name in names] for row in TABLES[table][1](state))
                db.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * len(names))})", values)
    if cursor.description is None:
        raise _only_reads()
    headings: list[str] = []
    for name, *_ in cursor.description:
        while name in headings:  # Two columns of one name would be one key.
            name += "_"
        headings.append(name)
    return Rows(headings, [dict(zip(headings, map(_plain, row), strict=True)) for row in rows])


def _plain(value: Value | bytes) -> Value:
    if isinstance(value, bytes):
        return value.hex()
    return str(value) if value in (float("inf"), float("-inf")) else value
