"""What has to go when a record is forgotten, so that nothing is left that rests only on it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from pu.facts.entities import edit, mentions
from pu.facts.state import FactState
from pu.model.claims import made
from pu.model.entities import Entity
from pu.model.records import Capture, Record
from pu.model.time import instant
from pu.model.vocabulary import ME
from pu.store.index import keys
from pu.store.index.capture_queries import CaptureFilter
from pu.store.index.view import View
from pu.upkeep.body_fields import entities_of, quotes_of, values_of

if TYPE_CHECKING:
    from pu.model.record_types import Body
    from pu.store.index.keys import Quoting

_FIELDS_WITH_WORDS = ("name", "field", "alias", "value", "text", "label", "reason", "phase")
# These types hold words too, but unlike claims they are not indexed by them.
_UNINDEXED_TYPES_WITH_WORDS = ("followup", "step", "link", "lexicon", "close", "reading")


def own_words(record: Record[Body]) -> str:
    """The words that a record holds itself, as against those that it quotes."""
    words = values_of(record.body, _FIELDS_WITH_WORDS)
    if "words" in record.body:
        words += [*record.body["words"], *record.body.get("members", ()), *record.body.get("cues", ())]
    if "cues" in record.body:
        words += record.body["cues"]
    return " ".join(words)


def records_about(view: View, entity_id: str) -> list[Record[Body]]:
    """An entity's own record, with its names, traits, merges, claims, links and follow-ups."""
    return view.records(
        keys.identity_of(entity_id),
        keys.claims_about(entity_id),
        keys.links_of(entity_id),
        keys.followups_about(entity_id),
    )


def captures_naming(state: FactState, entity: Entity) -> Iterator[Capture]:
    """The captures that name an entity, are quoted about it, or have it as their speaker."""
    yield from mentions.linked(state, entity)
    names = mentions.searchable_names(entity)
    positions = {position for name in names for position in mentions.spoken_by(state.view, name)}
    for capture in state.view.captures(sorted(positions)):
        if entity in state.find_entities(capture.speaker or ""):
            yield capture


def records_naming(state: FactState, entity: Entity) -> list[Record[Body]]:
    """The records that have one of an entity's names in their own words, as "my sister is Mira" has."""
    names = mentions.searchable_names(entity)
    claim_keys = [keys.claims_holding(term) for name in names for term in keys.content_terms(name)]
    candidates = state.view.records(*claim_keys, *map(keys.of_type, _UNINDEXED_TYPES_WITH_WORDS))
    holds_a_name = mentions.name_matcher(names)
    return [record for record in candidates if holds_a_name(own_words(record))]


class ErasureSet:
    """The captures and other records that one forget erases."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.state = FactState(view)
        self.captures: dict[str, Capture] = {}
        self.records: dict[str, Record[Body]] = {}
        self._unexamined: list[str] = []  # The ids whose dependents have not been looked for yet.
        self._candidate_entities: set[str] = set()  # Those that may have been made only for what is erased.

    def __contains__(self, id: str) -> bool:
        return id in self.captures or id in self.records

    def add_captures(self, captures: Iterable[Capture | None]) -> None:
        for capture in captures:
            if capture and capture.id not in self:
                self.captures[capture.id] = capture._replace(text=None)
                self._unexamined.append(capture.id)

    def add_records(self, records: Iterable[Record[Body] | None]) -> None:
        for record in records:
            if record and record.body["id"] not in self:
                self.records[record.body["id"]] = record
                self._unexamined.append(record.body["id"])

    def add(self, id: str) -> None:
        """Add one record with what is part of it: an entity's claims and names, or an import's captures."""
        record = self.view.record(id)
        if record is None:
            self.add_captures([self.view.capture(id, text=False)])
            return
        self.add_records([record])
        if record.body["type"] == "entity":
            self.add_records(records_about(self.view, id))
        elif record.body["type"] == "batch":
            self._add_contents_of_import(id)
        elif record.body["type"] == "derivation":
            self.add_records(self.view.records(keys.readings_in(id), keys.retraction_of(id)))

    def _add_contents_of_import(self, batch: str) -> None:
        """Its claims and entities are not added here. They go only if nothing else has come to rest on them."""
        self.add_captures(self.view.find_captures(CaptureFilter(batch=batch), text=False))
        self.add_records([name for name in self.view.records(keys.identity_of(ME)) if name.body.get("batch") == batch])
        for record in self.view.records(keys.in_batch(batch), keys.weights_of(batch)):
            if record.body["type"] in ("file", "link", "withdraw", "weight", "close"):
                self.add_records([record])
            elif record.body["type"] == "entity":
                self._candidate_entities.add(record.body["id"])

    def add_dependents(self) -> None:
        """Add whatever depends on what has been added, until nothing more does."""
        view = self.view
        paraphrased = {target for _, _, target in view.scans.relations("derived_from")}
        while self._unexamined:
            ids, self._unexamined = self._unexamined, []
            following: list[Record[Body]] = view.records(*map(keys.following, ids), *map(keys.closing, ids))
            self.add_records(record for record in following if self._targets_erased(record))
            for record in view.records(*(keys.quoting(id) for id in ids if id in self.captures)):
                self._add_unless_quoted_elsewhere(record)
            for id in ids:
                if id in paraphrased:
                    self.add_captures(view.captures(view.related("derived_from", id)))
                if id in self.records:
                    self._add_own_sources(self.records[id])
                    self._add_made_by_reading(self.records[id].body)
                self._candidate_entities.update(self._entities_named_by(id))
            if not self._unexamined:
                self._add_unused_entities()
        self._add_idempotency_keys()

    def _targets_erased(self, record: Record[Body]) -> bool:
        """A decision, remark or feedback goes with its target. A correction has none, and stands by itself."""
        return any(id in self for id in values_of(record.body, ("target", "capture")))

    def _has_no_source_left(self, record: Record[Quoting]) -> bool:
        sources = (quote["capture"] for quote in record.body["quotes"])
        return all(id in self or self.view.position(id) is None for id in sources)

    def _add_unless_quoted_elsewhere(self, record: Record[Quoting]) -> None:
        """A claim stays for as long as it, or any later evidence for it, has a source left."""
        body = record.body
        if body["type"] != "claim" and self._has_no_source_left(record):
            self.add_records([record])
        claim = self.state.claim(body["target"] if body["type"] == "evidence" else body["id"])
        if claim and all(map(self._has_no_source_left, claim.evidence)):
            self.add_records([claim.record])

    def _add_own_sources(self, record: Record[Body]) -> None:
        """Add each capture that was made only to be this record's source, unless a record that stays quotes it."""
        for source in [quote["capture"] for quote in quotes_of(record.body) if "own" in quote]:
            if all(quoting.body["id"] in self for quoting in self.view.records(keys.quoting(source))):
                self.add_captures([self.view.capture(source, text=False)])

    def _add_made_by_reading(self, body: Body) -> None:
        """The links and aliases that a model took from an erased capture quote nothing, so its reading lists them."""
        if body["type"] == "reading" and body["target"] in self:
            for record in filter(None, map(self.view.record, body.get("made", ()))):
                if record.body["type"] in ("link", "name"):
                    self.add_records([record])
                elif record.body["type"] == "entity":
                    self._candidate_entities.add(record.body["id"])

    def _entities_named_by(self, id: str) -> list[str]:
        """The entities that a record is about, or that a typed capture names with "@"."""
        if id in self.records:
            return entities_of(self.records[id].body)
        capture = self.captures[id]
        data = None if capture.batch or capture.media else self.view.data(capture)
        names = edit.at_names((data or b"").decode(errors="replace"))
        return [part for name in names for entity in self.state.find_entities(name) for part in entity.ids]

    def _transaction_times(self) -> set[int]:
        """When the transactions that lose a record were written."""
        times = {instant(capture.recorded) for capture in self.captures.values()}
        return times | {record.time for record in self.records.values()}

    def _add_unused_entities(self) -> None:
        """Add each entity that was made only for what is erased, since its name holds some of the same words."""
        times = self._transaction_times() | {_first_made(record) for record in self.records.values()}
        positions = {capture.position for capture in self.captures.values()}
        for id in sorted(self._candidate_entities - {ME}):
            entity = self.view.record(id)
            if entity is None or entity.body["type"] != "entity" or id in self:
                continue
            made_with_erased = _first_made(entity) in times or entity.body.get("batch", "") in self
            if not made_with_erased:
                continue
            remaining = [record for record in records_about(self.view, id) if record.body["id"] not in self]
            unused_since = all(
                record.body["type"] in ("entity", "name", "trait") and _first_made(record) == _first_made(entity)
                for record in remaining
            )
            if unused_since and positions.issuperset(mentions.holding(self.view, entity.body["name"])):
                self.add_records(remaining)

    def _add_idempotency_keys(self) -> None:
        """A key holds a hash of its write's request, against which a guess at the words could be tested."""
        times = self._transaction_times()
        for record in self.view.named_writes():
            if record.time in times or any(id in self for id in record.body["result"]):
                self.add_records([record])


def _first_made(record: Record[Body]) -> int:
    return made(record)[0]
