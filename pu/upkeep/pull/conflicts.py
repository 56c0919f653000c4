"""After a pull: one entity for a name made on both computers, and a proposal for a field changed on both.

A `hold` record turns a pulled claim back into a proposal. It is this computer's alone, and is never pulled. The
decision that settles it is pulled, so both computers end with the same claims in force.
"""

from __future__ import annotations

from collections.abc import Container
from copy import copy
from hashlib import sha256
from typing import TYPE_CHECKING

from pu.facts.state import FactState
from pu.model import fields
from pu.model.claims import ClaimState, made
from pu.model.entities import Entity
from pu.model.records import Record
from pu.model.vocabulary import ACCEPTED_SUGGESTION
from pu.store.draft import Draft, new_body
from pu.store.index import keys

if TYPE_CHECKING:
    from pu.model.record_types import Body, EntityBody, MergeBody

_ID_DIGITS = 20


def merge_namesakes(draft: Draft, pulled: list[Body], their_ids: Container[str]) -> None:
    """Merge each pulled entity with the one of its name here, if there is just one that the other side lacks."""
    view = draft.view
    for body in pulled:
        if body["type"] != "entity":
            continue
        namesakes = _namesakes(FactState(view), body, their_ids)
        if len(namesakes) == 1 and (ours := view.record(namesakes[0].id)) and (theirs := view.record(body["id"])):
            merge = _merge(ours, theirs)
            if not view.record(merge["id"]):
                draft.extend([merge])


def _namesakes(state: FactState, pulled: EntityBody, their_ids: Container[str]) -> list[Entity]:
    new = state.entity(pulled["id"])
    if new is None:
        return []
    others = [entity for entity in state.find_entities(pulled["name"]) if entity.id != new.id]
    only_here = [entity for entity in others if not any(id in their_ids for id in entity.ids)]
    return [entity for entity in only_here if not entity.type or not new.type or entity.type == new.type]


def _merge(ours: Record[Body], theirs: Record[Body]) -> MergeBody:
    """Both computers may write this before hearing of the other, so its direction and id depend on the pair alone."""
    older, newer = sorted((ours, theirs), key=lambda record: (made(record)[0], record.body["id"]))
    into, entity = older.body["id"], newer.body["id"]
    merge = new_body("merge", into=into, entity=entity)
    merge["id"] = sha256(f"merge {entity} {into}".encode()).hexdigest()[:_ID_DIGITS]
    return merge


def hold_conflicts(draft: Draft, pulled: list[Body], their_ids: Container[str], held_there: Container[str]) -> int:
    """Make a proposal of each pulled change that would override one made here, and return how many.

    `their_ids` are those of all the other side's records; `held_there` are the claims that it has not accepted.
    """
    state = FactState(draft.view)
    pulled_ids = {body["id"] for body in pulled}

    def has_just_arrived(claim: ClaimState) -> bool:
        undisputed = not claim.settled and claim.id not in held_there
        return claim.in_force and undisputed and _last_deciding_id(claim) in pulled_ids

    def is_unaccepted_there(claim: ClaimState) -> bool:
        return _last_deciding_id(claim) not in their_ids or (claim.id in held_there and not claim.settled)

    holds = 0
    for entity, field in _changed_fields(state, pulled):
        rivals = state.field(entity, field)
        arrived = list(filter(has_just_arrived, rivals))
        accepted = [claim for claim in rivals if not has_just_arrived(claim)]
        changed_here = {claim.id for claim in accepted if is_unaccepted_there(claim)}
        if not changed_here:
            continue
        for claim in sorted(arrived, key=lambda claim: claim.applied):
            effect = fields.effect(_without_pending_corrections(accepted, arrived), claim)
            disputed = changed_here.difference(rival.id for rival in accepted if _are_ordered_by_notes(claim, rival))
            if effect.changes and not disputed.isdisjoint(effect.displaces):
                draft.add("hold", target=claim.id, displaces=effect.displaces)
                holds += 1
            else:
                accepted.append(claim)
    return holds


def _are_ordered_by_notes(pulled: ClaimState, rival: ClaimState) -> bool:
    """An accepted suggestion starts when its note was said. It disputes neither a later value nor an earlier note."""

    def is_accepted_suggestion(claim: ClaimState) -> bool:
        return any(decision.body.get("reason") == ACCEPTED_SUGGESTION for decision in claim.decisions)

    if not is_accepted_suggestion(pulled):
        return False
    return rival.start > pulled.start or (rival.start < pulled.start and is_accepted_suggestion(rival))


def _last_deciding_id(claim: ClaimState) -> str:
    """The id of the record that gave a claim its present state: its last decision, or else itself."""
    return claim.decisions[-1].body["id"] if claim.decisions else claim.id


def _changed_fields(state: FactState, pulled: list[Body]) -> list[tuple[str, str]]:
    """The entity and name of each field that a pulled claim or decision bears on, once."""
    claim_ids = []
    for body in pulled:
        if body["type"] == "claim":
            claim_ids.append(body["id"])
        elif body["type"] == "decision":
            claim_ids.append(body["target"])
    # A field may have several names, and its entity several ids.
    by_field = {}
    for claim in state.claim_states(filter(None, map(state.view.record, dict.fromkeys(claim_ids)))):
        if claim.kind == "PATCH":
            entity_id, field = claim.body["entities"][0], claim.body["field"]
            entity = state.entity(entity_id)
            by_field[entity.id if entity else entity_id, state.field_group(field)[0]] = (entity_id, field)
    return list(by_field.values())


def _without_pending_corrections(accepted: list[ClaimState], arrived: list[ClaimState]) -> list[ClaimState]:
    """The accepted claims, as they stand while the pulled corrections that are not accepted yet have no effect."""
    pending = {claim.id for claim in arrived} - {claim.id for claim in accepted}
    return [_uncorrected(claim) if claim.corrected_by in pending else claim for claim in accepted]


def _uncorrected(claim: ClaimState) -> ClaimState:
    twin = copy(claim)
    twin.corrected_by = None
    return twin


def lift_settled(draft: Draft) -> None:
    """End each hold whose question the person has answered on the other computer."""
    state = FactState(draft.view)
    held_ids = dict.fromkeys(record.body["target"] for record in draft.view.records(keys.HOLDS))
    for claim in map(state.claim, held_ids):
        if claim and claim.held and (_lost_there(state, claim) or _won_there(state, claim)):
            draft.add("hold", target=claim.id, lifted=True)


def _lost_there(state: FactState, held: ClaimState) -> bool:
    """Whether the person has confirmed another value in place of the held one."""
    return any(rival.in_force and rival.settled and held.id in rival.displaces for rival in state.rivals(held))


def _won_there(state: FactState, held: ClaimState) -> bool:
    """Whether the person has rejected the change made here that it was held against, and no later one stands."""
    against = [rival for rival in state.rivals(held) if rival.id in held.displaces]
    rejected = [rival for rival in against if rival.settled and not rival.in_force]
    standing_here = [rival for rival in against if rival.in_force and "origin" not in rival.body]
    return bool(rejected) and not any(rival.applied > rejected[0].applied for rival in standing_here)
