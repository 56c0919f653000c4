"""The entities and claims of one view, fetched from the index and folded only as they are needed."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, TypeVar

from pu.model import claims, entities, fields
from pu.model.claims import FOREVER, ClaimState, made, reverted
from pu.model.entities import Entity
from pu.model.errors import NotFoundError, PuError, quoted
from pu.model.names import OWNER_NAMES, edit_distance, field_key, name_key
from pu.model.records import SHORT_ID, Record
from pu.model.vocabulary import ME
from pu.store.index.keys import content_terms
from pu.store.index.view import View

if TYPE_CHECKING:
    from pu.model.record_types import Body
    from pu.store.index.keys import Identity, Key

    AnyBody = TypeVar("AnyBody", bound=Body)


def looks_like_id(typed: str, length: int = SHORT_ID) -> bool:
    return length <= len(typed) <= 20 and not typed.lower().strip("0123456789abcdef")


class FactState:
    """It remembers what it has folded, so make a new one after adding to a draft."""

    def __init__(self, view: View, on: int | None = None) -> None:
        self.view = view
        self.on = view.now if on is None else on
        self._entities: dict[str, Entity] = {}
        self._claims: dict[str, ClaimState] = {}
        self._remarks: dict[str, list[ClaimState]] = {}
        self._fields: dict[tuple[str, str], list[ClaimState]] = {}
        self._winners: dict[str, ClaimState | None] = {}
        self._successors: dict[str, ClaimState] = {}
        self._names_private: Callable[[str], bool] | None = None
        self._groups: dict[str, list[str]] | None = None

    def active(self, records: Iterable[Record[AnyBody]]) -> list[Record[AnyBody]]:
        """Those of these names, links, policies and the like that have not been reverted."""
        found = sorted(records, key=made)
        gone = reverted(self.view.records(*(f"of:{record.body['id']}" for record in found)))
        return [record for record in found if record.body["id"] not in gone]

    def entities(self, ids: Iterable[str]) -> list[Entity]:
        """What these ids stand for after merges, each once. Ids of entities that do not exist are passed over."""
        wanted = list(dict.fromkeys(ids))
        seen: set[str] = set()
        records: dict[int, Record] = {}
        unseen = {id for id in wanted if id not in self._entities}
        while unseen:
            seen |= unseen
            records.update((record.order, record) for record in self.view.records(*(f"entity:{id}" for id in unseen)))
            merges = (record.body for record in records.values() if record.body["type"] == "merge")
            unseen = {id for body in merges for id in (body["entity"], body["into"])} - seen
        if seen:
            revertible = (f"of:{record.body['id']}" for record in records.values() if record.body["type"] != "entity")
            folded = entities.fold([*records.values(), *self.view.records(*revertible)])
            self._entities.update((id, entity) for id, entity in folded.items() if id in seen)
        return list({self._entities[id].id: self._entities[id] for id in wanted if id in self._entities}.values())

    def entity(self, id: str) -> Entity | None:
        return self._entities.get(id) or next(iter(self.entities([id])), None)

    def visible_entities(self, found: Iterable[Entity]) -> list[Entity]:
        return [entity for entity in found if self.view.private_entities.isdisjoint(entity.ids)]

    def everyone(self) -> list[Entity]:
        """The owner, then every entity in the order that it was made."""
        return self.visible_entities(
            self.entities([ME, *(record.body["id"] for record in self.view.records("type:entity"))])
        )

    def filed_under(self, *keys: Key[Identity]) -> list[Entity]:
        return self.entities(str(record.body.get("entity", record.body["id"])) for record in self.view.records(*keys))

    def find_entities(self, typed: str) -> list[Entity]:
        """The entities with this name, or else the one with this id. Private ones are included."""
        key = name_key(typed)
        if key in OWNER_NAMES:
            return self.entities([ME])
        found = [entity for entity in self.filed_under(f"name:{key}") if key in map(name_key, entity.names)]
        if not found and looks_like_id(key):
            return self.entities([ME] if ME.startswith(key) else self.view.ids(key))
        return found

    def find_entity(self, typed: str, *, hidden: bool = False) -> Entity | None:
        """With `hidden`, a private entity is found even by a view that may not show it."""
        everyone = self.find_entities(typed)
        found = self.visible_entities(everyone) or (everyone[:1] if hidden else [])
        if len(found) > 1:
            listed = "; ".join(f"{e.name} ({e.type or 'untyped'}, {self.view.short(e.id)})" for e in found)
            hint = "Name one by its id, or join them with `pu entity merge`."
            raise PuError("ambiguous-entity", f"{quoted(typed)} fits more than one entity: {listed}.", hint)
        return found[0] if found else None

    def require_entity(self, typed: str) -> Entity:
        entity = self.find_entity(typed)
        if entity is None:
            close = " or ".join(entity.name for entity in self.close_to(typed))
            hint = f"Did you mean {close}?" if close else "`pu entity list` shows the known ones."
            raise NotFoundError("no-entity", f"There is no entity called {quoted(typed)}.", hint)
        return entity

    def close_to(self, name: str) -> list[Entity]:
        """A few entities whose name is a slip away from `name`, or holds it, or is part of it."""
        key, words = name_key(name), set(content_terms(name))
        most = (len(key) >= 3) + (len(key) >= 8)
        alike = [k for k in self.view.keys(f"name:{key[:1]}") if edit_distance(k[5:], key, most) <= most]
        found = self.filed_under(*alike[:20])
        for entity in self.filed_under(
            *(f"name-term:{w}" for w in words if len(self.view.record_numbers(f"name-term:{w}")) < 20)
        ):
            others = (set(content_terms(other)) for other in entity.names)
            if entity not in found and any(other and (other <= words or words <= other) for other in others):
                found.append(entity)
        return self.visible_entities(found)[:3]

    def field_group(self, field: str) -> list[str]:
        """The keys of all the names of a field. The first stands for the group."""
        if self._groups is None:
            self._groups = {}
            for record in self.active(self.view.records("type:field")):
                keys = (field_key(record.body["field"]), field_key(record.body["alias"]))
                group = list(dict.fromkeys(name for key in keys for name in self._groups.get(key, [key])))
                self._groups.update(dict.fromkeys(group, group))
        return self._groups.get(field_key(field)) or [field_key(field)]

    def claim_states(self, records: Iterable[Record[Body]]) -> list[ClaimState]:
        """The claims among `records`, each with all that has happened to it."""
        wanted = [record for record in records if record.body["type"] == "claim"]
        fresh = [record for record in wanted if record.body["id"] not in self._claims]
        gathered = {record.order: record for record in fresh}
        while fresh:  # A correction or a doubt is itself a claim, with decisions of its own.
            more = self.view.records(*(f"of:{record.body['id']}" for record in fresh))
            fresh = [record for record in more if record.body["type"] == "claim" and record.order not in gathered]
            gathered.update((record.order, record) for record in more)
        for id, claim in claims.fold(gathered.values(), self.view.now).items():
            if self._claims.setdefault(id, claim) is claim and "target" in claim.body:
                self._remarks.setdefault(claim.body["target"], []).append(claim)
        return [self._claims[record.body["id"]] for record in wanted]

    def claims(self, *keys: Key[Body]) -> list[ClaimState]:
        return self.claim_states(self.view.records(*keys))

    def claim(self, id: str) -> ClaimState | None:
        record = None if id in self._claims else self.view.record(id)
        return self._claims.get(id) or next(iter(self.claim_states([record] if record else [])), None)

    def about(self, entity: Entity) -> list[ClaimState]:
        found = self.claims(*(f"claim:{id}" for id in entity.ids))
        grouped: dict[tuple[str, str], list[ClaimState]] = {}
        for claim in found:
            if "field" in claim.body and claim.body["entities"][0] in entity.ids:
                grouped.setdefault((entity.id, self.field_group(claim.body["field"])[0]), []).append(claim)
        self._fields.update(grouped)
        return found

    def _filed_with(self, entity_id: str, field: str) -> list[ClaimState]:
        entity, group = self.entity(entity_id), self.field_group(field)
        ids = entity.ids if entity else [entity_id]
        if (ids[0], group[0]) not in self._fields:
            self._fields[ids[0], group[0]] = self.claims(*(f"field:{id}:{key}" for id in ids for key in group))
        return self._fields[ids[0], group[0]]

    def field(self, entity_id: str, field: str) -> list[ClaimState]:
        """Every PATCH of one field, under any of its names, in the order that they were first made."""
        return sorted((c for c in self._filed_with(entity_id, field) if c.kind == "PATCH"), key=lambda c: c.made)

    def rivals(self, claim: ClaimState) -> list[ClaimState]:
        """The PATCHes of the field that a claim sets, itself included; none for another kind."""
        return self.field(claim.body["entities"][0], claim.body["field"]) if claim.kind == "PATCH" else []

    def winner(self, claim: ClaimState) -> ClaimState | None:
        rivals = self.rivals(claim)
        if rivals and rivals[0].id not in self._winners:
            ranked = fields.contenders(rivals, self.on)
            self._winners[rivals[0].id] = ranked[-1] if ranked else None
            self._successors.update(fields.successors(ranked))
        return self._winners[rivals[0].id] if rivals else None

    def successor(self, claim: ClaimState) -> ClaimState | None:
        """For a superseded value, the next link in the chain that leads to the one that holds."""
        self.winner(claim)
        return self._successors.get(claim.id)

    def is_current(self, claim: ClaimState) -> bool:
        if claim.kind == "PATCH":
            return self.winner(claim) is claim
        # A remark or a doubt is about the record, not about the world, so valid time does not hide it.
        return claim.in_force and not claim.resolved and (claim.kind != "ASSERT" or claim.covers(self.on))

    def remarks_on(self, claim: ClaimState) -> list[ClaimState]:
        """The notes and open doubts on a claim, and on the field that it holds."""
        found = self._remarks.get(claim.id, [])
        if claim.kind == "PATCH" and self.winner(claim) is claim:
            found = found + self._filed_with(claim.body["entities"][0], claim.body["field"])
        return [
            remark
            for remark in found
            if remark.kind != "PATCH" and self.is_current(remark) and self.claim_visible(remark)
        ]

    def claim_visible(self, claim: ClaimState) -> bool:
        return self.record_visible(claim.record)

    def record_visible(self, record: Record[Body]) -> bool:
        """Whether a claim, link or follow-up may leave this view."""
        if not self.view.public:
            return True
        body = record.body
        if "private" in body or not self.view.private_entities.isdisjoint(body["entities"]):
            return False
        if any(self.is_secret(body.get(name)) for name in ("value", "field", "text", "label", "phase")):
            return False
        resting_on = (self.view.record(body[name]) for name in ("target", "corrects") if name in body)
        if not all(self.record_visible(other) for other in resting_on if other and other.order < record.order):
            return False
        sources = (self.view.position(quote["capture"]) for quote in body.get("quotes", ()))
        return not any(position is not None and self.view.is_hidden(position) for position in sources)

    def is_secret(self, text: str | None) -> bool:
        """Whether a text names an entity that this view may not show, by any name that it has now."""
        if not text or not self.view.private_entities:
            return False
        if self._names_private is None:
            from pu.facts.entities.mentions import names_in, spoken_names

            hidden = FactState(self.view.at(FOREVER)).entities(self.view.private_entities)
            self._names_private = names_in([name for entity in hidden for name in spoken_names(entity)])
        return self._names_private(text)

    def redact(self, text: str | None) -> str | None:
        return None if self.is_secret(text) else text
