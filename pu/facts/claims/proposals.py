"""The person's decisions: proposals that wait, confirming, rejecting, reverting, and what may apply unasked."""

from datetime import datetime
from typing import NamedTuple

from pu.facts.claims.request import choice, optional
from pu.facts.claims.result import Claim, present, present_all
from pu.facts.state import FactState
from pu.model import fields, limits
from pu.model.claims import PROPOSAL_LIFE, ClaimState
from pu.model.errors import NotFoundError, PuError, quoted
from pu.model.records import Record
from pu.model.time import utc
from pu.model.vocabulary import SOURCE_LAYERS
from pu.store.draft import Draft

CONFIDENT = 0.6
_REVERTIBLE = ("name", "trait", "link", "merge", "field", "lexicon", "step", "feedback", "weight")


class Proposal(NamedTuple):
    id: str
    status: str
    kind: str
    entity: str
    field: str | None
    value: str | None
    old_value: str | None
    quote: str | None
    source_layer: str
    confidence: float
    stale: bool  # What it would displace has changed since it was made.
    expires: datetime | None  # None for one that a pull brought, which waits until it is settled.
    claim: Claim
    displaced: list[Claim]


class Decided(NamedTuple):
    id: str
    status: str
    changed: bool  # False if this had been decided the same way already.
    type: str  # Of the record that was decided on.
    claim: Claim | None
    current: Claim | None  # What its field holds now.
    remarks: list[str]


def named_claim(state: FactState, typed: str, *, hidden: bool = False) -> ClaimState:
    claim = state.claim(state.view.resolve(typed))
    if claim is None or not (hidden or state.claim_visible(claim)):
        raise NotFoundError("not-found", f"{quoted(typed)} is not a claim.", "`pu history` shows claims' ids.")
    return claim


def is_sure(claim: ClaimState) -> bool:
    guessed_field = claim.kind == "PATCH" and claim.body["source_layer"] == "AGENT_INFERENCE"
    return claim.body["confidence"] >= CONFIDENT and not guessed_field


def policy(state: FactState) -> dict[str, bool]:
    """For each source layer, whether it may change a field unasked."""
    chosen = {r.body["source_layer"]: "allow" in r.body for r in state.active(state.view.records("type:policy"))}
    return dict.fromkeys(SOURCE_LAYERS, False) | chosen


def set_policy(draft: Draft, source_layer: str, allow: bool) -> dict[str, bool]:
    layer = choice(source_layer, SOURCE_LAYERS, "source layer")
    if allow and layer == "AGENT_INFERENCE":
        raise PuError("bad-policy", "An agent's guess never sets a field unasked.", "Confirm its proposals one by one.")
    if policy(FactState(draft.view))[layer] != allow:
        draft.add("policy", source_layer=layer, allow=bool(allow))
    return policy(FactState(draft.view))


def policy_allows(state: FactState, new: ClaimState, displaced: list[ClaimState]) -> bool:
    allowed = new.kind == "PATCH" and "corrects" not in new.body and policy(state)[new.body["source_layer"]]
    if not allowed or not is_sure(new):
        return False
    # A weak source that repeats a value with a later date must not lower the authority behind that value.
    backing = {claim.id: claim for claim in displaced}
    for claim in sorted(state.rivals(new), key=lambda claim: claim.applied, reverse=True):
        if claim.in_force and any(claim.id in c.displaces and c.value == claim.value for c in backing.values()):
            backing[claim.id] = claim
    return all(new.authority <= claim.authority for claim in backing.values())


def _is_stale(state: FactState, claim: ClaimState) -> bool:
    if claim.kind == "PATCH":
        return fields.is_stale(state.rivals(claim), claim)
    corrected = state.claim(claim.body["corrects"]) if "corrects" in claim.body else None
    return corrected is not None and not corrected.in_force


def proposal(state: FactState, standing: ClaimState) -> Proposal:
    claim = present(state, standing)
    ids = fields.effect(state.rivals(standing), standing).displaces if claim.kind == "PATCH" else [claim.corrects or ""]
    old = present_all(state, filter(None, (state.claim(id) for id in ids if id)))
    old_value = max(reversed(old), key=lambda c: (c.id == claim.corrects, c.current)).value if old else None
    what = (claim.id, claim.status, claim.kind, claim.entity, claim.field, claim.value, old_value, claim.quote)
    expires = None if standing.held else utc(standing.made[0] + PROPOSAL_LIFE)
    return Proposal(*what, claim.source_layer, claim.confidence, _is_stale(state, standing), expires, claim, old)


def waiting(state: FactState) -> list[ClaimState]:
    """The proposals that wait, oldest first, with rivals for one field together and by authority."""
    query = (  # Most were confirmed as they were made, and need not be folded to find that out.
        "SELECT r FROM claims JOIN records AS claim USING (r) WHERE status = 'PROPOSED' AND claims.time > ?1"
        " AND +r <= ?2 AND NOT EXISTS (SELECT 1 FROM subjects AS later WHERE key = 'of:' || claim.id AND later.r <= ?2"
        " AND EXISTS (SELECT 1 FROM subjects WHERE key = 'type:decision' AND subjects.r = later.r))"
    )
    rows = state.view.db.execute(query, (state.view.now - PROPOSAL_LIFE, state.view.last_record))
    groups: dict[str, list[ClaimState]] = {}
    held = filter(None, (state.view.record(hold.body["target"]) for hold in state.view.records("type:hold")))
    records = {record.order: record for record in (*state.view.records_at([order for (order,) in rows]), *held)}
    for claim in state.claim_states(records[order] for order in sorted(records)):
        if claim.state == "proposed" and state.claim_visible(claim):
            groups.setdefault((state.rivals(claim) or [claim])[0].id, []).append(claim)
    return [claim for group in groups.values() for claim in sorted(group, key=lambda claim: claim.authority)]


def pending(state: FactState) -> list[Proposal]:
    return [proposal(state, claim) for claim in waiting(state)]


def why_not_current(state: FactState, claim: ClaimState) -> list[str]:
    """For an applied value that the field does not hold now: the reason, and what to do."""
    winner = state.winner(claim)
    if claim.kind != "PATCH" or not claim.in_force or winner is claim:
        return []
    if claim.start > state.on:
        return [f"It is not in effect yet: it starts {claim.since or claim.said}."]
    if claim.end <= state.on or winner is None or not state.claim_visible(winner):
        return []
    value = "its unsetting" if winner.value is None else quoted(winner.value)
    return [
        f"It is kept as history, because {value} starts later ({winner.since or winner.said or 'undated'})."
        f" To make it current, give a later --since, or --corrects {state.view.short(winner.id)} if that was wrong."
    ]


def _decided(draft: Draft, id: str, changed: bool) -> Decided:
    state = FactState(draft.view)
    standing = named_claim(state, id, hidden=True)
    claim, winner = present(state, standing), state.winner(standing)
    current = present(state, winner) if winner and winner.value is not None and state.claim_visible(winner) else None
    return Decided(id, claim.status, changed, "claim", claim, current, why_not_current(state, standing))


def _verdict(state: FactState, claim: ClaimState, action: str) -> bool:
    """Whether `action` is still to be done. The opposite of an earlier decision is refused."""
    short = state.view.short(claim.id)
    if claim.state == "proposed":
        return True
    if claim.state == "expired":
        raise PuError("expired", f"The proposal {short} expired after 30 days.", "Make it again if it still holds.")
    if (action == "confirm") == claim.in_force:
        return False
    if claim.in_force:
        raise PuError("already-decided", f"{short} is applied already.", f"`pu revert {short}` withdraws it.")
    hint = f"`pu revert {short}` brings it back." if claim.state == "reverted" else "Make it again with --yes."
    raise PuError("already-decided", f"{short} was {'corrected' if claim.corrected_by else claim.state}.", hint)


def confirm(draft: Draft, typed: str, *, force: bool = False, by: str = "owner", reason: str | None = None) -> Decided:
    state = FactState(draft.view)
    claim = named_claim(state, typed)
    if not _verdict(state, claim, "confirm"):
        return _decided(draft, claim.id, False)
    displaces = claim.displaces if claim.held else None  # The other computer has no record of the hold.
    if _is_stale(state, claim):
        if not force:
            cause = f"The proposal {draft.view.short(claim.id)} is stale: what it would replace has changed since."
            raise PuError("stale", cause, "See `pu pending`; to apply it anyway, add --force.")
        displaces = fields.effect(state.rivals(claim), claim).displaces if claim.kind == "PATCH" else None
    reason = limits.label(reason, "reason")
    draft.add(
        "decision", target=claim.id, action="confirm", by=by, reason=reason, displaces=displaces, settles=claim.held
    )
    return _decided(draft, claim.id, True)


def reject(draft: Draft, typed: str, *, by: str = "owner", reason: str | None = None) -> Decided:
    state = FactState(draft.view)
    claim = named_claim(state, typed)
    if undecided := _verdict(state, claim, "reject"):
        reason = limits.label(reason, "reason")
        draft.add("decision", target=claim.id, action="reject", by=by, reason=reason, settles=claim.held)
    return _decided(draft, claim.id, undecided)


def resolve(draft: Draft, typed: str, *, by: str = "owner", reason: str | None = None) -> Decided:
    flag = named_claim(FactState(draft.view), typed)
    if flag.kind != "FLAG" or not flag.in_force:
        raise PuError("not-a-flag", f"{quoted(typed)} is not an open flag.", "`pu replay` shows the open ones.")
    if not flag.resolved:
        draft.add("decision", target=flag.id, action="resolve", by=by, reason=limits.label(reason, "reason"))
    return _decided(draft, flag.id, not flag.resolved)


def _revertible(state: FactState, typed: str) -> Record:
    """What an id stands for in `revert`: a decision for its target, a follow-up for the last step taken on it."""
    view = state.view
    record = view.record(view.resolve(typed))
    if record and record.body["type"] == "decision":
        record = view.record(record.body["target"])
    elif record and record.body["type"] == "followup":
        steps = state.active(r for r in view.records(f"of:{record.body['id']}") if r.body["type"] == "step")
        record = steps[-1] if steps else None
    if record is None or record.body["type"] not in ("claim", *_REVERTIBLE):
        hint = "Claims, names, links, merges and a follow-up's last snooze or close can be."
        raise PuError("not-revertible", f"{quoted(typed)} cannot be reverted.", hint)
    return record


def revert(
    draft: Draft, typed: str, *, by: str = "owner", reason: str | None = None, key: str | None = None
) -> Decided:
    """Withdraw an applied claim, a name, a link or a merge; or bring back one that was reverted."""
    state, key, reason = FactState(draft.view), optional(key, "key"), limits.label(reason, "reason")
    asked = ["revert", draft.view.resolve(typed)]
    earlier = draft.earlier_result(key, asked)
    record = _revertible(state, earlier[0] if earlier else typed)
    id = record.body["id"]
    claim = named_claim(state, id) if record.body["type"] == "claim" else None
    active = claim.in_force and not claim.resolved if claim else bool(state.active([record]))
    if not earlier:
        if claim and not (claim.in_force or claim.state in ("reverted", "withdrawn")):
            hints = {"proposed": "`pu reject` turns a proposal down.", "applied": "Revert the claim that corrected it."}
            hint = hints.get(claim.state, "Make it again with --yes if it holds.")
            raise PuError("not-applied", f"{quoted(typed)} is not applied.", hint)
        draft.add("decision", target=id, action="revert" if active else "restore", by=by, reason=reason)
        draft.name_write(key, asked, [id])
        active = not active
    if claim:
        return _decided(draft, id, not earlier)
    return Decided(id, "APPLIED" if active else "REJECTED", not earlier, record.body["type"], None, None, [])
