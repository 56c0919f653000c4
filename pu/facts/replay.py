"""What was believed about entities at any recorded time (`as_of`) and about any valid time (`on`)."""

from datetime import datetime
from typing import NamedTuple

from pu.facts import followups
from pu.facts.claims.result import Claim, present, present_all
from pu.facts.entities.links import Link, links_of
from pu.facts.followups import Followup
from pu.facts.state import FactState
from pu.model.claims import ClaimState
from pu.model.entities import Entity
from pu.model.errors import NotFoundError
from pu.model.messages import Message
from pu.model.time import utc
from pu.model.vocabulary import LAYERS, ME, EntityType
from pu.store.index import keys


class EntityState(NamedTuple):
    """Everything that holds about one entity."""

    id: str
    name: str
    type: EntityType | None
    aliases: list[str]
    private: bool
    fields: dict[str, Claim]
    statements: dict[str, list[Claim]]  # By layer. Layers are never mixed.
    upcoming: list[Claim]  # Values that are applied, and start later.
    notes: list[Claim]
    flags: list[Claim]
    proposals: list[Claim]
    links: list[Link]
    followups: list[Followup]


class Change(NamedTuple):
    entity: str
    field: str | None  # None for a statement, note or doubt.
    before: Claim | None
    after: Claim | None


class Replay(NamedTuple):
    as_of: datetime
    on: datetime
    entities: list[EntityState]
    changes: list[Change] | None  # None unless they were asked for.


def by_layer(claims: list[Claim]) -> dict[str, list[Claim]]:
    return {layer: [claim for claim in claims if claim.layer == layer] for layer in LAYERS}


def entity_state(state: FactState, entity: Entity) -> EntityState:
    claims = state.about(entity)
    current = present_all(state, filter(state.is_current, claims))
    return EntityState(
        id=entity.id,
        name=entity.name,
        type=entity.type,
        aliases=entity.aliases,
        private=entity.private,
        fields={claim.field or "": claim for claim in current if claim.kind == "PATCH" and claim.value is not None},
        statements=by_layer([claim for claim in current if claim.kind == "ASSERT"]),
        upcoming=present_all(state, (claim for claim in claims if _is_upcoming(claim, state.on))),
        notes=[claim for claim in current if claim.kind == "ANNOTATE"],
        flags=[claim for claim in current if claim.kind == "FLAG"],
        proposals=present_all(state, (claim for claim in claims if claim.state == "proposed")),
        links=links_of(state, entity),
        followups=followups.about_entity(state, entity),
    )


def _is_upcoming(claim: ClaimState, on: int) -> bool:
    return claim.kind in ("PATCH", "ASSERT") and claim.in_force and claim.since is not None and claim.start > on


def select_entities(state: FactState, name: str | None) -> list[Entity]:
    """The entity with this name, or all. One that was not known yet at the view's `as_of` is absent, not an error."""
    view = state.view
    if view.as_of is not None:
        began = view.began()
        if not began or view.as_of < began:
            view.notify(Message("facts.before-first-record"))
    if name is None:
        entities = state.everyone()
    else:
        try:
            entities = [state.require_entity(name)]
        except NotFoundError:
            if view.as_of is None:
                raise
            return []
    return [entity for entity in entities if entity.id != ME or _owner_is_known(state)]


def _owner_is_known(state: FactState) -> bool:
    """The owner needs no record to exist, and so is left out until something is said of them."""
    about_owner = (keys.claims_about(ME), keys.links_of(ME), keys.followups_about(ME), keys.identity_of(ME))
    return any(state.view.has(key) for key in about_owner)


def _holding(moment: FactState, latest: FactState, entity: Entity) -> dict[str, ClaimState]:
    """The claims that hold about an entity at one moment: values by their field's key, and the others by id.

    Fields are grouped as they are in `latest`, so that two moments can be compared.
    """
    holding = {}
    for part in moment.entities(entity.ids):  # Before a merge, it was several entities.
        for claim in moment.about(part):
            if not moment.is_current(claim) or claim.value is None:
                continue
            if moment.claim_visible(claim) and latest.claim_visible(claim):
                key = latest.field_group(claim.body["field"])[0] if claim.kind == "PATCH" else claim.id
                holding[key] = claim
    return holding


def _changes(state: FactState, past: FactState, entity: Entity) -> list[Change]:
    held_then, held_now = _holding(past, state, entity), _holding(state, state, entity)
    changes = []
    for key in held_then | held_now:
        old, new = held_then.get(key), held_now.get(key)
        if old and new and old.value == new.value:
            continue
        before = present(past, old) if old else None
        after = present(state, new) if new else None
        claim = after or before
        field = claim.field if claim and claim.kind == "PATCH" else None
        changes.append(Change(entity.name, field, before, after))
    return changes


def replay(state: FactState, name: str | None, changed_since: int | None) -> Replay:
    """The state of one entity, or of all. With `changed_since`, only those that have changed, with their changes."""
    entities = select_entities(state, name)
    changes = None
    if changed_since is not None:
        past = FactState(state.view.at(min(changed_since, state.view.now)))
        changes_by_id = {entity.id: _changes(state, past, entity) for entity in entities}
        entities = [entity for entity in entities if changes_by_id[entity.id]]
        changes = [change for entity in entities for change in changes_by_id[entity.id]]
    states = [entity_state(state, entity) for entity in entities]
    return Replay(as_of=utc(state.view.now), on=utc(state.on), entities=states, changes=changes)


def history(state: FactState, name: str, field: str | None) -> list[Claim]:
    """Every claim ever made about an entity, or about one field with the remarks on its values, in ledger order."""
    found = [claim for entity in select_entities(state, name) for claim in state.about(entity)]
    if field is not None:
        group = state.field_group(field)
        ids = {claim.id for claim in found if "field" in claim.body and state.field_group(claim.body["field"]) == group}
        found = [claim for claim in found if claim.id in ids or claim.body.get("target") in ids]
    return present_all(state, found)
