"""What is shown of entities: the list, one entity's page, what two have in common, and whatever an id names."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from itertools import islice
from typing import TYPE_CHECKING, Literal, NamedTuple

from pu.facts import followups, replay, typed_sources
from pu.facts.arguments import choice
from pu.facts.claims.result import Claim, present, present_all
from pu.facts.entities import undeclared
from pu.facts.entities.edit import same_entity_error
from pu.facts.entities.links import Link, links_of
from pu.facts.followups import Followup
from pu.facts.replay import EntityState
from pu.facts.state import FactState
from pu.model.claims import ClaimState, of_type
from pu.model.entities import Entity
from pu.model.errors import NotFoundError, quoted
from pu.model.messages import Message
from pu.model.names import name_key
from pu.model.records import Capture
from pu.model.time import utc
from pu.model.vocabulary import ENTITY_TYPES, ME
from pu.store.index import keys

if TYPE_CHECKING:
    from pu.model.record_types import ClaimBody

_MOST_CAPTURES = 10


class Name(NamedTuple):
    """A name that an entity gained after it was made: as an alias, or from an entity that was merged into it."""

    id: str  # What `revert` takes.
    type: Literal["name", "merge"]
    name: str


class EntityPage(NamedTuple):
    entity: EntityState
    names: list[Name]
    captures: list[Capture]  # The latest that name it, are quoted about it or were said by it.
    declared: bool = True  # False for a speaker or word that is only seen in notes. Its id is then empty.


class Card(NamedTuple):
    """What two entities have in common."""

    entities: list[Entity]
    links: list[Link]
    shared: dict[str, str]  # Fields in which they have the same value.
    common: list[str]  # Entities that both are linked to.
    claims: dict[str, list[Claim]]  # About both, or about one and naming the other; by layer.
    followups: list[Followup]
    captures: list[Capture]
    undeclared: Sequence[str] = ()  # Those of the two names that are only seen in notes. Their ids are empty.


class Stored(NamedTuple):
    """A record that has no other shape, as the ledger holds it."""

    id: str
    type: str
    recorded: datetime
    body: dict[str, object]


def listed(state: FactState, kind: str | None, where: Mapping[str, str]) -> list[Entity]:
    """Entities by name; only those of a type, and whose fields have these values, in any case."""
    found = replay.select_entities(state, None)
    if kind is not None:
        kind = choice(kind, ENTITY_TYPES, "entity type")
        found = [entity for entity in found if entity.type == kind]
    for field, value in where.items():
        holder_ids = _holders(state, field, value)
        found = [entity for entity in found if not holder_ids.isdisjoint(entity.ids)]
    return sorted(found, key=lambda entity: (entity.id != ME, name_key(entity.name)))


def _holders(state: FactState, field: str, value: str) -> set[str]:
    """The ids of the entities whose field has this value now."""
    claims = state.claims(*map(keys.field_of_anyone, state.field_group(field)))
    equal = (
        claim for claim in claims if claim.kind == "PATCH" and claim.value and name_key(claim.value) == name_key(value)
    )
    return {claim.body["entities"][0] for claim in equal if state.is_current(claim) and state.claim_visible(claim)}


def page(state: FactState, entity: Entity) -> EntityPage:
    captures = _latest(state, undeclared.captures_of(state, entity))
    if entity.id == ME and not captures:  # No note names the owner, who is "I" in all of theirs.
        captures = _latest(state, undeclared.dated_notes(state, entity, span=None))
    return EntityPage(
        entity=replay.entity_state(state, entity),
        names=_later_names(state, entity),
        captures=captures,
        declared=entity.id != undeclared.NO_ID,
    )


def _latest(state: FactState, latest_first: Iterator[Capture]) -> list[Capture]:
    return typed_sources.marked(state.view, list(islice(latest_first, _MOST_CAPTURES)))


def _later_names(state: FactState, entity: Entity) -> list[Name]:
    bodies = [record.body for record in state.active(state.view.records(*map(keys.identity_of, entity.ids)))]
    first_names = {body["id"]: body["name"] for body in bodies if body["type"] == "entity"}
    names = []
    for body in bodies:
        if body["type"] == "name":
            names.append(Name(body["id"], "name", body["name"]))
        elif body["type"] == "merge":  # No record makes the owner, so theirs is the one name that may be missing.
            names.append(Name(body["id"], "merge", first_names.get(body["entity"], "me")))
    return names


def card(state: FactState, first: str, second: str) -> Card:
    one, other = undeclared.find(state, first), undeclared.find(state, second)
    if (one.id, name_key(one.name)) == (other.id, name_key(other.name)):
        raise same_entity_error(first, second)
    joint_claims = {
        claim.record.order: claim for claim in _involving(state, one, other) + _involving(state, other, one)
    }
    links = links_of(state, one)
    linked_to_other = {link.entity_id for link in links_of(state, other)}
    joint_followups = [
        record
        for record in state.view.records(*map(keys.followups_about, one.ids))
        if not set(other.ids).isdisjoint(record.body["entities"])
    ]
    return Card(
        entities=[one, other],
        links=[link for link in links if link.entity_id == other.id],
        shared=_shared_values(state, one, other),
        common=list(dict.fromkeys(link.entity for link in links if link.entity_id in linked_to_other)),
        claims=replay.by_layer(present_all(state, (joint_claims[order] for order in sorted(joint_claims)))),
        followups=followups.among(state, joint_followups),
        captures=_latest(state, undeclared.captures_of_both(state, one, other)),
        undeclared=[entity.name for entity in (one, other) if entity.id == undeclared.NO_ID],
    )


def _involving(state: FactState, entity: Entity, other: Entity) -> list[ClaimState]:
    """The current values and statements of `entity` that are also about `other`, or name it."""
    names_other = undeclared.text_matcher(other)

    def involves_other(body: "ClaimBody") -> bool:
        if body["kind"] not in ("PATCH", "ASSERT") or not (value := body.get("value")):
            return False
        return not set(other.ids).isdisjoint(body["entities"]) or bool(names_other(value))

    # Working out a claim's status is slow, so it is done only for the few whose words fit.
    records = of_type(state.view.records(*map(keys.claims_about, entity.ids)), "claim")
    fitting = state.claim_states(record for record in records if involves_other(record.body))
    return list(filter(state.is_current, fitting))


def _shared_values(state: FactState, one: Entity, other: Entity) -> dict[str, str]:
    """The fields that hold the same value for both, in the order that `one` was given them."""
    shared = []
    for key in _field_keys(state, one) & _field_keys(state, other):
        others_values = {name_key(claim.value or "") for claim in _current_claims(state, other, key)}
        shared += [claim for claim in _current_claims(state, one, key) if name_key(claim.value or "") in others_values]
    return {claim.body["field"]: claim.value or "" for claim in sorted(shared, key=lambda claim: claim.record.order)}


def _field_keys(state: FactState, entity: Entity) -> set[str]:
    return {state.field_group(key)[0] for id in entity.ids for key in state.view.field_keys(id)}


def _current_claims(state: FactState, entity: Entity, key: str) -> list[ClaimState]:
    claims = state.field(entity.id, key)
    return [claim for claim in claims if claim.value and state.is_current(claim) and state.claim_visible(claim)]


def show(state: FactState, typed: str) -> Capture | Claim | EntityPage | Followup | Stored:
    """Whatever has this id, in its fullest form. An agent is never given a record as it is stored."""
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
        cause = f"No record has the id {quoted(typed)}."
        raise NotFoundError("not-found", cause, Message("facts.check-the-id"), id=typed)
    body = {name: value for name, value in record.body.items() if name not in ("id", "type", "salt")}
    return Stored(id, record.body["type"], utc(record.latest), body)
