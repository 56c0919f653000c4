"""Projections of entities: the list, one entity's page, and what two share. A fact is stored once."""

from collections.abc import Mapping
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from pu.facts import followups, replay
from pu.facts.claims.request import choice
from pu.facts.claims.result import Claim, present, present_all
from pu.facts.entities import mentions
from pu.facts.entities.links import Link, links_of
from pu.facts.followups import Followup
from pu.facts.replay import EntityState
from pu.facts.state import FactState
from pu.model.entities import Entity
from pu.model.errors import NotFoundError, PuError, quoted
from pu.model.names import name_key
from pu.model.records import Body, Capture
from pu.model.time import utc
from pu.model.vocabulary import ENTITY_TYPES, ME

_CAPTURES = 10


class Name(NamedTuple):
    id: str  # What `revert` takes.
    type: str  # "name" or "merge"
    name: str


class EntityPage(NamedTuple):
    entity: EntityState
    names: list[Name]
    captures: list[Capture]  # The latest that name it, or are quoted about it.


class Card(NamedTuple):
    entities: list[Entity]
    links: list[Link]
    shared: dict[str, str]  # Fields in which they have the same value.
    common: list[str]  # Entities that both are linked to.
    claims: dict[str, list[Claim]]  # About both, or about one and naming the other; by layer.
    followups: list[Followup]
    captures: list[Capture]


class Stored(NamedTuple):
    """A record that has no other shape, as the ledger holds it."""

    id: str
    type: str
    recorded: datetime
    body: Body


def listed(state: FactState, kind: str | None, where: Mapping[str, str]) -> list[Entity]:
    """Entities by name; only those of a type, and whose fields have these values, in any case."""
    found = replay.chosen(state, None)
    if kind is not None:
        kind = choice(kind, ENTITY_TYPES, "entity type")
        found = [entity for entity in found if entity.type == kind]
    for field, value in where.items():
        claims = state.claims(*(f"fields:{key}" for key in state.field_group(field)))
        equal = (c for c in claims if c.kind == "PATCH" and c.value and name_key(c.value) == name_key(value))
        holders = {c.body["entities"][0] for c in equal if state.is_current(c) and state.claim_visible(c)}
        found = [entity for entity in found if not holders.isdisjoint(entity.ids)]
    return sorted(found, key=lambda entity: (entity.id != ME, name_key(entity.name)))


def page(state: FactState, entity: Entity) -> EntityPage:
    records = state.active(state.view.records(*(f"entity:{id}" for id in entity.ids)))
    called = {record.body["id"]: record.body["name"] for record in records if record.body["type"] == "entity"}
    names = [
        Name(body["id"], body["type"], body.get("name") or called.get(body["entity"], "me"))
        for body in (record.body for record in records)
        if body["type"] in ("name", "merge")
    ]
    return EntityPage(replay.picture(state, entity), names, list(islice(mentions.linked(state, entity), _CAPTURES)))


def card(state: FactState, first: str, second: str) -> Card:
    a, b = state.require_entity(first), state.require_entity(second)
    if a.id == b.id:
        raise PuError("same-entity", f"{quoted(first)} and {quoted(second)} are the same entity.", "Name two.")
    joint, values = {}, []
    for one, other in ((a, b), (b, a)):
        names_other = mentions.names_in(mentions.spoken_names(other))
        current = [c for c in state.about(one) if state.is_current(c) and c.value and state.claim_visible(c)]
        for claim in (claim for claim in current if claim.kind in ("PATCH", "ASSERT")):
            if not set(other.ids).isdisjoint(claim.body["entities"]) or names_other(claim.value or ""):
                joint[claim.record.order] = claim
        values.append({state.field_group(c.body["field"])[0]: c for c in current if c.kind == "PATCH"})
    shared = {
        claim.body["field"]: claim.value or ""
        for key, claim in values[0].items()
        if key in values[1] and name_key(claim.value or "") == name_key(values[1][key].value or "")
    }
    links, theirs = links_of(state, a), {link.entity_id for link in links_of(state, b)}
    loops = state.view.records(*(f"followup:{id}" for id in a.ids))
    return Card(
        [a, b],
        [link for link in links if link.entity_id == b.id],
        shared,
        list(dict.fromkeys(link.entity for link in links if link.entity_id in theirs)),
        replay.by_layer(present_all(state, (joint[order] for order in sorted(joint)))),
        followups.among(state, [loop for loop in loops if not set(b.ids).isdisjoint(loop.body["entities"])]),
        _together(state, *((b, a) if b.id == ME else (a, b))),
    )


def _together(state: FactState, a: Entity, b: Entity) -> list[Capture]:
    """The latest captures linked to both. The owner is in everything that they said."""
    if a.id == ME:
        return list(islice(mentions.linked(state, b, "role = 'user'"), _CAPTURES))
    named, cited = mentions.candidates(state, a)
    names_a = mentions.names_in(mentions.spoken_names(a))
    both = mentions.linked(state, b, f"n IN ({','.join(map(str, named | cited))})")
    return list(islice((c for c in both if c.position in cited or names_a(c.text or "")), _CAPTURES))


def show(state: FactState, typed: str) -> Capture | Claim | EntityPage | Followup | Stored:
    view = state.view
    id = view.resolve(typed)
    if capture := view.capture(id):
        return capture
    if (claim := state.claim(id)) and state.claim_visible(claim):
        return present(state, claim)
    if entities := state.visible_entities(state.entities([id])):
        return page(state, entities[0])
    record = view.record(id)
    if record and record.body["type"] == "followup" and state.record_visible(record):
        return followups.among(state, [record], closed=True)[0]
    if record is None or view.public:
        raise NotFoundError("not-found", f"No record has the id {quoted(typed)}.", "Check the id.")
    body = {name: value for name, value in record.body.items() if name not in ("id", "type", "salt")}
    return Stored(id, record.body["type"], utc(record.time), body)
