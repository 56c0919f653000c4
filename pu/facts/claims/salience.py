"""How much a record matters now: its salience, what feedback has made of it, and whether it has faded."""

from pu.facts.state import Memory
from pu.model.claims import Standing, made
from pu.model.records import Capture, Record
from pu.model.time import DAY

FADES_AFTER = 180 * DAY
NEUTRAL = 1  # The salience of a capture that nothing rests on.


def feedback_on(memory: Memory, id: str) -> list[Record]:
    if not memory.view.has("feedback"):
        return []
    return memory.active(r for r in memory.view.records(f"of:{id}") if r.body["type"] == "feedback")


def favour(feedback: list[Record]) -> int:
    """`helpful` and `missed` raise a record in recall, and `corrected` lowers it."""
    return max(-2, min(2, sum(-1 if record.body["verdict"] == "corrected" else 1 for record in feedback)))


def last_fading(memory: Memory, batch: str | None) -> int | None:
    """When `reweight` last let this import fade."""
    records = memory.active(memory.view.records(f"weight:{batch}")) if batch and memory.view.has("weight") else []
    return made(records[-1])[0] if records else None


def _is_owned(claim: Standing) -> bool:
    """Whether the owner typed or confirmed it."""
    upheld = (record.body for record in claim.decisions if record.body["action"] in ("confirm", "restore"))
    return claim.authority == 0 or any(body["by"] not in ("policy", "evidence") for body in upheld)


def claim_fades(memory: Memory, claim: Standing, moment: int) -> bool:
    """Whether a fading at `moment` reaches this claim. Whatever confirms it after that brings it back."""
    recent = any(made(record)[0] > moment - FADES_AFTER for record in claim.evidence)
    return "batch" in claim.body and not _is_owned(claim) and not recent and not feedback_on(memory, claim.id)


def capture_fades(memory: Memory, capture: Capture, moment: int) -> bool:
    if capture.batch is None or feedback_on(memory, capture.id):
        return False
    recent = any(made(record)[0] > moment - FADES_AFTER for record in memory.view.records(f"source:{capture.id}"))
    return not recent and not any(map(_is_owned, resting_on(memory, capture.id)))


def claim_salience(memory: Memory, claim: Standing) -> int:
    faded = last_fading(memory, claim.body.get("batch"))
    return 0 if faded and claim_fades(memory, claim, faded) else int(claim.body["salience"])


def resting_on(memory: Memory, capture_id: str) -> list[Standing]:
    """The claims that quote a capture, at first or as later evidence."""
    records = memory.view.records(f"source:{capture_id}")
    ids = (r.body["target"] if r.body["type"] == "evidence" else r.body["id"] for r in records)
    return [claim for claim in map(memory.claim, dict.fromkeys(ids)) if claim and memory.shows(claim)]


def capture_salience(memory: Memory, capture: Capture, claims: list[Standing]) -> int:
    """That of the weightiest of `claims`, which rest on it."""
    faded = last_fading(memory, capture.batch)
    if faded and capture_fades(memory, capture, faded):
        return 0
    return max((claim_salience(memory, claim) for claim in claims if claim.in_force), default=NEUTRAL)
