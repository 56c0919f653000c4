"""How much a record matters now: its salience, what feedback has made of it, and whether it has faded."""

from pu.facts.state import FactState
from pu.model.claims import ClaimState, made
from pu.model.records import Capture, Record
from pu.model.time import DAY

FADES_AFTER = 180 * DAY
NEUTRAL = 1  # The salience of a capture that nothing rests on.


def feedback_on(state: FactState, id: str) -> list[Record]:
    if not state.view.has("feedback"):
        return []
    return state.active(r for r in state.view.records(f"of:{id}") if r.body["type"] == "feedback")


def favour(feedback: list[Record]) -> int:
    """`helpful` and `missed` raise a record in recall, and `corrected` lowers it."""
    return max(-2, min(2, sum(-1 if record.body["verdict"] == "corrected" else 1 for record in feedback)))


def last_fading(state: FactState, batch: str | None) -> int | None:
    """When `reweight` last let this import fade."""
    records = state.active(state.view.records(f"weight:{batch}")) if batch and state.view.has("weight") else []
    return made(records[-1])[0] if records else None


def _is_owned(claim: ClaimState) -> bool:
    """Whether the owner typed or confirmed it."""
    upheld = (record.body for record in claim.decisions if record.body["action"] in ("confirm", "restore"))
    return claim.authority == 0 or any(body["by"] not in ("policy", "evidence") for body in upheld)


def claim_fades(state: FactState, claim: ClaimState, moment: int) -> bool:
    """Whether a fading at `moment` reaches this claim. Whatever confirms it after that brings it back."""
    recent = any(made(record)[0] > moment - FADES_AFTER for record in claim.evidence)
    return "batch" in claim.body and not _is_owned(claim) and not recent and not feedback_on(state, claim.id)


def capture_fades(state: FactState, capture: Capture, moment: int) -> bool:
    if capture.batch is None or feedback_on(state, capture.id):
        return False
    recent = any(made(record)[0] > moment - FADES_AFTER for record in state.view.records(f"source:{capture.id}"))
    return not recent and not any(map(_is_owned, resting_on(state, capture.id)))


def claim_salience(state: FactState, claim: ClaimState) -> int:
    faded = last_fading(state, claim.body.get("batch"))
    return 0 if faded and claim_fades(state, claim, faded) else int(claim.body["salience"])


def resting_on(state: FactState, capture_id: str) -> list[ClaimState]:
    """The claims that quote a capture, at first or as later evidence."""
    records = state.view.records(f"source:{capture_id}")
    ids = (r.body["target"] if r.body["type"] == "evidence" else r.body["id"] for r in records)
    return [claim for claim in map(state.claim, dict.fromkeys(ids)) if claim and state.claim_visible(claim)]


def capture_salience(state: FactState, capture: Capture, claims: list[ClaimState]) -> int:
    """That of the weightiest of `claims`, which rest on it."""
    faded = last_fading(state, capture.batch)
    if faded and capture_fades(state, capture, faded):
        return 0
    return max((claim_salience(state, claim) for claim in claims if claim.in_force), default=NEUTRAL)
