"""Looking up the records that are not captures. `pu.facts` folds them, and decides which an agent may see."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

from pu.model.records import Record
from pu.store.index import keys, subjects
from pu.store.index.schema import VARIABLES, listed, malformed, marks, unsealed
from pu.store.index.scope import Scope

if TYPE_CHECKING:
    from pu.model.record_types import Body, ClaimBody, HideBody, KeyBody
    from pu.model.records import BodyType
    from pu.model.vocabulary import Kind, Layer
    from pu.store.index.keys import Key

_COLUMNS = "r, time, body, crc"
_WITH_PREFIX = "key >= ?1 AND key < ?1 || char(1114111)"
_YEAR = 31_556_952_000_000  # The calendar's average, in microseconds.
ALL = -1  # As a limit.


class RecordQueries(Scope):
    def _record(self, row: tuple[Any, ...]) -> Record[Any]:
        order, time, body = unsealed(row)
        return Record(order, time, json.loads(body), self.dating.written(time))

    def records(self, *wanted: Key[BodyType]) -> list[Record[BodyType]]:
        """The records filed under any of these keys, each once, in ledger order."""
        return self._filed_records({number for key in wanted for number in self._numbers_under(key)})

    def _numbers_under(self, key: Key[object], latest: int = ALL) -> list[int]:
        return list(islice(subjects.numbers_under(self.db, key, self.last_record), None if latest < 0 else latest))

    def _filed_records(self, numbers: Collection[int]) -> list[Record[Any]]:
        """`records_at`, for numbers that must each have a record."""
        found = self.records_at(numbers) if numbers else []
        if len(found) != len(numbers):
            raise malformed()
        return found

    def record_numbers(self, key: Key[object], latest: int = ALL, also: Sequence[Key[object]] = ()) -> list[int]:
        """The numbers of the `latest` records under a key, latest first.

        Given `also`, only the records that are filed under one of those keys too are counted.
        """
        if not also:
            return self._numbers_under(key, latest)
        others = also[:VARIABLES]
        both = f"AND EXISTS (SELECT 1 FROM subjects WHERE key IN ({marks(others)}) AND r = s.r)"
        query = f"SELECT r FROM subjects s WHERE key = ? AND {self._recorded()} {both} ORDER BY r DESC LIMIT ?"
        return [number for (number,) in self.db.execute(query, (key, *others, latest))]

    def keys_in_use(self, wanted: Sequence[Key[object]]) -> set[str]:
        """Those of these keys that some record is filed under."""
        return {key for key in wanted if self._numbers_under(key, 1)}

    def records_at(self, numbers: Iterable[int]) -> list[Record[Body]]:
        """The records with these numbers, in ledger order."""
        query = f"SELECT {_COLUMNS} FROM records WHERE r IN ({listed(numbers)}) AND {self._recorded('+r')} ORDER BY r"
        return list(map(self._record, self.db.execute(query)))

    def record_at(self, number: int) -> Record[Body]:
        """The record with a number that the index has just given."""
        return self._record(self.db.execute(f"SELECT {_COLUMNS} FROM records WHERE r = ?", (number,)).fetchone())

    def latest_records(self, key: Key[BodyType], count: int) -> list[Record[BodyType]]:
        """The last few records under a key, in ledger order."""
        return self._filed_records(self._numbers_under(key, count))

    def record(self, id: str) -> Record[Body] | None:
        query = f"SELECT {_COLUMNS} FROM records WHERE id = ? AND {self._recorded('+r')} ORDER BY r"
        return next(map(self._record, self.db.execute(query, (id,))), None)

    def standing_hides(self) -> list[HideBody]:
        return [record.body for record in self.records(keys.HIDES) if record.body["id"] in self.hide_ids()]

    def ids_in_hides(self) -> set[str]:
        """The entities, claims, links and follow-ups that a standing `hide` record names."""
        standing = set(self.hide_ids())
        prefix = keys.hiding_record("")
        query = f"SELECT key, id FROM subjects JOIN records USING (r) WHERE {_WITH_PREFIX}"
        rows = self.db.execute(query, (prefix,)) if standing else ()
        return {key.removeprefix(prefix) for key, hide_id in rows if hide_id in standing}

    def is_in_hide(self, record_id: str) -> bool:
        """Whether `ids_in_hides` has this id."""
        standing = self.hide_ids()
        query = "SELECT id FROM subjects JOIN records USING (r) WHERE key = ?"
        rows = self.db.execute(query, (keys.hiding_record(record_id),)) if standing else ()
        return any(hide_id in standing for (hide_id,) in rows)

    def _key_endings(self, start_of_key: str, start_of_ending: str = "") -> list[str]:
        rows = subjects.starting_with(self.db, start_of_key + start_of_ending, self.last_record)
        return list(dict.fromkeys(key.removeprefix(start_of_key) for key, _ in rows))

    def name_keys(self, start: str = "") -> list[str]:
        """The `name_key` of every entity's name that begins so, sorted. Look one up with `keys.named`."""
        return self._key_endings(keys.named(""), start)

    def name_terms(self, start: str) -> list[str]:
        """The terms of entities' names that begin so, sorted. Look one up with `keys.names_holding`."""
        return self._key_endings(keys.names_holding(""), start)

    def field_keys(self, entity_id: str) -> dict[str, int]:
        """The `field_key` of each of an entity's fields, sorted, with the number of the first record about it."""
        prefix = keys.field_of(entity_id, "")
        first_numbers: dict[str, int] = {}
        for key, number in subjects.starting_with(self.db, prefix, self.last_record):
            first_numbers.setdefault(key.removeprefix(prefix), number)
        return first_numbers

    def named_writes(self) -> list[Record[KeyBody]]:
        """Every write that was given an idempotency key."""
        return self.records(*map(keys.write_named, self._key_endings(keys.write_named(""))))

    def entity_ids(self) -> list[str]:
        """The id of every entity that was made, oldest first, before any merge is applied."""
        query = f"SELECT id FROM subjects JOIN records USING (r) WHERE key = ? AND {self._recorded()} ORDER BY r"
        return [id for (id,) in self.db.execute(query, (keys.ENTITIES,))]

    def _counts(self, prefix: str) -> dict[str, int]:
        query = f"SELECT key, count(*) FROM subjects WHERE {_WITH_PREFIX} AND {self._recorded('+r')} GROUP BY key"
        return {key.removeprefix(prefix): count for key, count in self.db.execute(query, (prefix,))}

    def claim_counts(self) -> dict[str, int]:
        """How many claims were made about each entity, by its id."""
        return self._counts(keys.claims_about(""))

    def link_counts(self) -> dict[str, int]:
        return self._counts(keys.links_of(""))

    # The queries below give record numbers of claims as they were written. What became of each is for a fold to say.

    def claims_at(self, numbers: Iterable[int]) -> list[Record[ClaimBody]]:
        """`records_at`, for numbers that are known to be those of claims."""
        found: list[Record[Any]] = self.records_at(numbers)
        return found

    def _claim_numbers(
        self, where: str, values: Sequence[object], order: str, limit: int, skip: int = 0, *, bound: str = "+r"
    ) -> list[int]:
        query = f"SELECT r FROM claims WHERE {where} AND {self._recorded(bound)} ORDER BY {order} LIMIT ? OFFSET ?"
        return [number for (number,) in self.db.execute(query, (*values, limit, skip))]

    def latest_claims(self, limit: int, *, kind: Kind | None = None, layer: Layer | None = None) -> list[int]:
        where = "kind = coalesce(?, kind) AND layer = coalesce(?, layer)"
        return self._claim_numbers(where, (kind, layer), "r DESC", limit, bound="r")

    def undecided_proposals(self, recorded_after: int) -> list[int]:
        """Claims that were written as proposals and have no decision. Most are confirmed as they are made."""
        is_decision = f"EXISTS (SELECT 1 FROM subjects WHERE key = '{keys.DECISIONS}' AND subjects.r = later.r)"
        follows = f"key = '{keys.following('')}' || claim.id AND {self._recorded('later.r')}"
        query = (
            "SELECT r FROM claims JOIN records AS claim USING (r) WHERE status = 'PROPOSED' AND claims.time > ?"
            f" AND {self._recorded('+r')}"
            f" AND NOT EXISTS (SELECT 1 FROM subjects AS later WHERE {follows} AND {is_decision})"
        )
        return [number for (number,) in self.db.execute(query, (self.dating.recorded_by(recorded_after),))]

    def _claims_about(self, entity_ids: Sequence[str], where: str, limit: int, skip: int = 0) -> list[int]:
        about = f"key IN ({marks(entity_ids)}) AND {where} AND {self._recorded()}"
        query = f"SELECT DISTINCT r FROM subjects JOIN claims USING (r) WHERE {about} ORDER BY r DESC LIMIT ? OFFSET ?"
        return [number for (number,) in self.db.execute(query, (*map(keys.claims_about, entity_ids), limit, skip))]

    def statements_about(self, entity_ids: Sequence[str], limit: int, skip: int) -> list[int]:
        """The claims about these entities other than field values, latest first."""
        return self._claims_about(entity_ids, "kind != 'PATCH'", limit, skip)

    def doubts_about(self, entity_ids: Sequence[str], limit: int) -> list[int]:
        """The doubts about these entities, open or not, latest first."""
        return self._claims_about(entity_ids, "kind = 'FLAG'", limit)

    def values_holding(self, term: str, limit: int) -> list[int]:
        """The field values with this term in their field or value, latest first."""
        where = f"key = ? AND kind = 'PATCH' AND {self._recorded()}"
        query = f"SELECT r FROM subjects JOIN claims USING (r) WHERE {where} ORDER BY r DESC LIMIT ?"
        return [number for (number,) in self.db.execute(query, (keys.claims_holding(term), limit))]

    def pivotal_claims_about(self, entity_id: str, limit: int) -> list[int]:
        """Its claims of the highest salience, latest first."""
        return self._claims_about([entity_id], "salience = 3", limit)

    def events(self, layer: Layer, *, dated: bool, limit: int, skip: int) -> list[int]:
        """Statements and changes that have a date, latest first; or else the statements that have none."""
        where = (
            "happened IS NOT NULL AND kind IN ('ASSERT', 'PATCH')" if dated else "happened IS NULL AND kind = 'ASSERT'"
        )
        return self._claim_numbers(f"{where} AND layer = ?", (layer,), "happened DESC, r DESC", limit, skip)

    def claims_dated(
        self, start: int, end: int, limit: int, *, latest_first: bool = False, layer: Layer | None = None
    ) -> list[int]:
        """The claims that happened or began from `start`, up to but not including `end`, in order of date."""
        where = "happened >= ? AND happened < ? AND layer = coalesce(?, layer)"
        return self._claim_numbers(
            where, (start, end, layer), "happened DESC, r" if latest_first else "happened, r", limit
        )

    def dated_facts_by_phase(self) -> list[tuple[int, str | int, int]]:
        """Each dated fact of some salience, in order of date: its number, its phase or else its year, its salience."""
        where = f"happened IS NOT NULL AND layer = 'fact' AND salience > 0 AND {self._recorded('+r')}"
        query = (
            f"SELECT r, coalesce(phase, happened / {_YEAR}), salience FROM claims WHERE {where} ORDER BY happened, r"
        )
        return self.db.execute(query).fetchall()
