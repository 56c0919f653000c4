"""After a pull: one entity for a name made on both computers, and a proposal for a field changed on both.

A hold is this computer's alone, and never travels. What settles it does, so both end with the same records in force.
"""

from collections.abc import Container
from hashlib import sha256

from pu.facts.state import FactState
from pu.model import fields
from pu.model.claims import ClaimState, made
from pu.model.records import Body, Record
from pu.store.draft import Draft, new_body


def join_namesakes(draft: Draft, pulled: list[Body], theirs: Container[str]) -> None:
    """Merge each new entity with the one of its name that the other side did not know of."""
    view = draft.view
    for body in (body for body in pulled if body["type"] == "entity"):
        state = FactState(view)
        new = state.entity(body["id"])
        others = [
            e
            for e in state.find_entities(body["name"])
            if new and e.id != new.id and not any(id in theirs for id in e.ids)
        ]
        fitting = [e for e in others if not (e.type and new and new.type and e.type != new.type)]
        if len(fitting) == 1 and (ours := view.record(fitting[0].id)) and (other := view.record(body["id"])):
            # Both computers may do this before hearing of the other, so both must write the very same record.
            first, second = sorted((ours, other), key=lambda record: (made(record)[0], record.body["id"]))
            ids = {"into": first.body["id"], "entity": second.body["id"]}
            id = sha256(f"merge {ids['entity']} {ids['into']}".encode()).hexdigest()[:20]
            if not view.record(id):
                draft.extend([new_body("merge", **ids) | {"id": id}])


def _applying(claim: ClaimState) -> str:
    """The id of the record that last put a claim in force."""
    return str(claim.decisions[-1].body["id"]) if claim.decisions else claim.id


def _touched(state: FactState, pulled: list[Body]) -> list[tuple[str, str]]:
    ids = (
        body["id"] if body["type"] == "claim" else body["target"]
        for body in pulled
        if body["type"] in ("claim", "decision")
    )
    patches = (claim for claim in map(state.claim, dict.fromkeys(ids)) if claim and claim.kind == "PATCH")
    return list({state.rivals(c)[0].id: (c.body["entities"][0], c.body["field"]) for c in patches}.values())


def hold_conflicts(draft: Draft, pulled: list[Body], theirs: Container[str], held_there: Container[str]) -> int:
    """Make a proposal of each pulled change that would override one made here. Returns how many.

    `theirs` are the ids of all the other side's records; `held_there` are the claims that it has not accepted.
    """
    state, new = FactState(draft.view), {body["id"] for body in pulled}
    holds = 0
    for entity, field in _touched(state, pulled):
        rivals = state.field(entity, field)
        arrived = [c for c in rivals if c.in_force and _applying(c) in new and not c.settled and c.id not in held_there]
        ours = {
            c.id
            for c in rivals
            if c not in arrived and (_applying(c) not in theirs or (c.id in held_there and not c.settled))
        }
        accepted = [claim for claim in rivals if claim not in arrived]
        for claim in sorted(arrived, key=lambda claim: claim.applied):
            effect = fields.effect(_as_before(accepted, arrived), claim)
            if effect.changes and not ours.isdisjoint(effect.displaces):
                draft.add("hold", target=claim.id, displaces=effect.displaces)
                holds += 1
            else:
                accepted.append(claim)
    return holds


def _as_before(accepted: list[ClaimState], arrived: list[ClaimState]) -> list[ClaimState]:
    """A claim that only a correction still in question has retired stands, for now."""
    from copy import copy

    waiting = {claim.id for claim in arrived if claim not in accepted}
    before = [copy(claim) if claim.corrected_by in waiting else claim for claim in accepted]
    for claim in before:
        claim.corrected_by = None if claim.corrected_by in waiting else claim.corrected_by
    return before


def lift_settled(draft: Draft) -> None:
    """End each hold whose question the person has answered on the other computer."""
    state = FactState(draft.view)
    for claim in (state.claim(id) for id in dict.fromkeys(r.body["target"] for r in draft.view.records("type:hold"))):
        if claim and claim.held:
            rivals = [rival for rival in state.rivals(claim) if rival.in_force]
            lost = any(rival.settled and claim.id in rival.displaces for rival in rivals)
            if lost or _was_turned_down(state, claim):
                draft.add("hold", target=claim.id, lifted=True)


def _was_turned_down(state: FactState, claim: ClaimState) -> bool:
    """Whether the change made here, which this one was held against, has been rejected there."""
    against = [rival for rival in state.rivals(claim) if rival.id in claim.displaces]
    rejected = [rival for rival in against if rival.settled and not rival.in_force]
    return bool(rejected) and not any(
        rival.in_force and _is_local(rival.record) and rival.applied > rejected[0].applied for rival in against
    )


def _is_local(record: Record) -> bool:
    return "origin" not in record.body
