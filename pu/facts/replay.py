"""What was believed about entities at any recorded time (`as_of`) and about any valid time (`on`)."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from pu.facts import followups
from pu.facts.claims.result import Claim, present, present_all
from pu.facts.entities import undeclared
from pu.facts.entities.links import Link, links_of
from pu.facts.entities.undeclared import NotesSummary
from pu.facts.followups import Followup
from pu.facts.state import FactState
from pu.model.claims import ClaimState
from pu.model.entities import Entity
from pu.model.errors import NotFoundError
from pu.model.messages import Message
from pu.model.time import utc
from pu.model.vocabulary import LAYERS, ME, EntityType
from pu.store.index import keys
from pu.store.index.view import View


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
    more_values: Sequence[
        Claim
    ] = ()  # Where a field has several values, those before the latest, which is in `fields`.

    def values(self) -> list[Claim]:
        """Every value that holds, with those of one field together."""
        every = [*self.more_values, *self.fields.values()]
        return [claim for field in self.fields for claim in every if claim.field == field]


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
    notes: NotesSummary | None = None  # What the captures hold, if no entity has a value or a statement.


def by_layer(claims: list[Claim]) -> dict[str, list[Claim]]:
    return {layer: [claim for claim in claims if claim.layer == layer] for layer in LAYERS}


def entity_state(state: FactState, entity: Entity) -> EntityState:
    claims = state.about(entity)
    current = present_all(state, filter(state.is_current, claims))
    values = [claim for claim in current if claim.kind == "PATCH" and claim.value is not None]
    latest_values = {claim.field or "": claim for claim in values}
    return EntityState(
        id=entity.id,
        name=entity.name,
        type=entity.type,
        aliases=entity.aliases,
        private=entity.private,
        fields=latest_values,
        statements=by_layer([claim for claim in current if claim.kind == "ASSERT"]),
        upcoming=present_all(state, (claim for claim in claims if _is_upcoming(claim, state.on))),
        notes=[claim for claim in current if claim.kind == "ANNOTATE"],
        flags=[claim for claim in current if claim.kind == "FLAG"],
        proposals=present_all(state, (claim for claim in claims if claim.state == "proposed")),
        links=links_of(state, entity),
        followups=followups.about_entity(state, entity),
        more_values=[claim for claim in values if latest_values[claim.field or ""] is not claim],
    )


def _is_upcoming(claim: ClaimState, on: int) -> bool:
    return claim.kind in ("PATCH", "ASSERT") and claim.in_force and claim.since is not None and claim.start > on


def _remark_if_too_early(view: View) -> None:
    if view.as_of is not None:
        began = view.began()
        if not began or view.as_of < began:
            view.notify(Message("facts.before-first-record"))


def select_subject(state: FactState, name: str) -> Entity | None:
    """An entity, or a stand-in for a name in the notes. None if it was not known yet at the view's `as_of`."""
    _remark_if_too_early(state.view)
    try:
        return undeclared.find(state, name)
    except NotFoundError:
        if state.view.as_of is None:
            raise
        return None


def select_entities(state: FactState, name: str | None) -> list[Entity]:
    """The entity with this name, or all. One that was not known yet at the view's `as_of` is absent, not an error."""
    view = state.view
    _remark_if_too_early(view)
    if name is None:
        entities = state.everyone()
    else:
        try:
            entities = [state.require_entity(name)]
        except NotFoundError as error:
            if view.as_of is not None:
                return []
            undeclared.find(state, name)  # This refuses a name that is in no note either.
            hint = Message("facts.only-in-notes")
            raise NotFoundError(error.code, error.cause, hint, **error.facts) from None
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
                is_further_value = claim.kind == "PATCH" and len(moment.holders(claim)) > 1 and key in holding
                holding[claim.id if is_further_value else key] = claim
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
    asks_for_everything = name is None and changed_since is None and state.on == state.view.now
    has_facts = any(entity.fields or any(entity.statements.values()) for entity in states)
    notes = undeclared.summary(state) if asks_for_everything and not has_facts else None
    return Replay(as_of=utc(state.view.now), on=utc(state.on), entities=states, changes=changes, notes=notes)


def history(state: FactState, name: str, field: str | None) -> list[Claim]:
    """Every claim ever made about an entity, or about one field with the remarks on its values, in ledger order."""
    found = [claim for entity in select_entities(state, name) for claim in state.about(entity)]
    if field is not None:
        group = state.field_group(field)
        ids = {claim.id for claim in found if "field" in claim.body and state.field_group(claim.body["field"]) == group}
        found = [claim for claim in found if claim.id in ids or claim.body.get("target") in ids]
    return present_all(state, found)
