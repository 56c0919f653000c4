"""What was believed about entities at any moment, on either clock."""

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
from pu.model.time import utc
from pu.model.vocabulary import LAYERS, ME


class EntityState(NamedTuple):
    """Everything that holds about one entity."""

    id: str
    name: str
    type: str | None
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


def picture(state: FactState, entity: Entity) -> EntityState:
    about = state.about(entity)
    current = present_all(state, filter(state.is_current, about))
    upcoming = (c for c in about if c.kind in ("PATCH", "ASSERT") and c.in_force and c.start > state.on and c.since)
    return EntityState(
        *entity[:5],
        fields={claim.field or "": claim for claim in current if claim.kind == "PATCH" and claim.value is not None},
        statements=by_layer([claim for claim in current if claim.kind == "ASSERT"]),
        upcoming=present_all(state, upcoming),
        notes=[claim for claim in current if claim.kind == "ANNOTATE"],
        flags=[claim for claim in current if claim.kind == "FLAG"],
        proposals=present_all(state, (claim for claim in about if claim.state == "proposed")),
        links=links_of(state, entity),
        followups=followups.among(state, state.view.records(*(f"followup:{id}" for id in entity.ids))),
    )


def chosen(state: FactState, name: str | None) -> list[Entity]:
    """The entity with this name, or all. One that was not known yet at `--as-of` is absent, not an error."""
    view = state.view
    if view.as_of is not None and view.as_of < (view.began() or view.as_of + 1):
        view.notify(
            "Nothing had been recorded by then. To ask what was true at that time, use --on instead of --as-of."
        )
    if name is None:
        everyone = state.everyone()
    else:
        try:
            everyone = [state.require_entity(name)]
        except NotFoundError:
            if view.as_of is None:
                raise
            return []
    return [entity for entity in everyone if entity.id != ME or _is_known(state, entity)]


def _is_known(state: FactState, owner: Entity) -> bool:
    """The owner needs no record to exist, and so is left out until something is said of them."""
    return any(state.view.record_numbers(f"{kind}:{owner.id}", 1) for kind in ("claim", "link", "followup", "entity"))


def _changes(state: FactState, past: FactState, entity: Entity) -> list[Change]:
    def holding(source: FactState) -> dict[str, ClaimState]:
        found = (
            claim for one in source.entities(entity.ids) for claim in source.about(one) if source.is_current(claim)
        )
        return {
            state.field_group(claim.body["field"])[0] if claim.kind == "PATCH" else claim.id: claim
            for claim in found
            if claim.value is not None and source.claim_visible(claim) and state.claim_visible(claim)
        }

    before, after = holding(past), holding(state)
    changes = []
    for key in before | after:
        old, new = before.get(key), after.get(key)
        if not (old and new and old.value == new.value):
            was, now = present(past, old) if old else None, present(state, new) if new else None
            claim = now or was
            changes.append(Change(entity.name, claim.field if claim and claim.kind == "PATCH" else None, was, now))
    return changes


def replay(state: FactState, name: str | None, changed_since: int | None) -> Replay:
    entities, changes = chosen(state, name), None
    if changed_since is not None:
        past = FactState(state.view.at(min(changed_since, state.view.now)))
        found = {entity.id: _changes(state, past, entity) for entity in entities}
        entities = [entity for entity in entities if found[entity.id]]
        changes = [change for some in found.values() for change in some]
    return Replay(utc(state.view.now), utc(state.on), [picture(state, entity) for entity in entities], changes)


def history(state: FactState, name: str, field: str | None) -> list[Claim]:
    """Every claim ever made about an entity, or about one field with the remarks on its values, in ledger order."""
    found = [claim for entity in chosen(state, name) for claim in state.about(entity)]
    if field is not None:
        group = state.field_group(field)
        ids = {claim.id for claim in found if "field" in claim.body and state.field_group(claim.body["field"]) == group}
        found = [claim for claim in found if claim.id in ids or claim.body.get("target") in ids]
    return present_all(state, found)
