"""What claims, corrections and feedback say about a capture. An archive with none of them never loads this."""

from pu.facts.claims import salience
from pu.facts.state import FactState
from pu.model.claims import ClaimState
from pu.model.records import Capture
from pu.text.tokenizer import terms

_LATEST_QUOTES = 3  # Of each claim.
_LATEST_EARLIER_VALUES = 4


def signals(state: FactState, capture: Capture) -> dict[str, float]:
    claims = salience.claims_quoting(state, capture.id)
    is_replaced, _ = replacement(state, claims)
    return {
        "salience": salience.capture_salience(state, capture, claims) - salience.NEUTRAL,
        "feedback": salience.feedback_weight(salience.feedback_on(state, capture.id)),
        "superseded": 1 if is_replaced else 0,
    }


def replacement(state: FactState, claims: list[ClaimState]) -> tuple[bool, str | None]:
    """Whether one of these claims has given way to another, and the value that holds in its place."""
    for claim in claims:
        successor = _successor(state, claim)
        has_held_field = claim.kind == "PATCH" and claim.in_force and claim.start <= state.on
        value_has_changed = has_held_field and (successor is None or successor.value != claim.value)
        if claim.corrected_by or value_has_changed:
            return True, successor.value if successor and state.claim_visible(successor) else None
    return False, None


def _successor(state: FactState, claim: ClaimState) -> ClaimState | None:
    """The current value of the claim's field, or else the last in the chain of its corrections."""
    successor = state.winner(claim) if claim.kind == "PATCH" else state.claim(claim.corrected_by or "")
    seen = set()  # In a damaged ledger, corrections can form a circle.
    while successor and successor.corrected_by and successor.id not in seen:
        seen.add(successor.id)
        successor = state.claim(successor.corrected_by)
    return successor


def sources(state: FactState, fact: ClaimState, question_terms: set[str]) -> tuple[set[int], set[int]]:
    """The positions of the captures that a fact quotes, and of those that the earlier values of its field quote.

    If the question names an earlier value and not the current one, the sources of that value take the fact's place.
    """
    earlier = [
        claim
        for claim in state.rivals(fact)
        if claim.in_force and claim.start <= state.on and claim.value != fact.value and state.claim_visible(claim)
    ]
    named = [claim for claim in earlier if claim.value and question_terms.issuperset(terms(claim.value))]
    if named and not question_terms.issuperset(terms(fact.value or "")):
        return _quoted_positions(state, named[-_LATEST_EARLIER_VALUES:]), set()
    return _quoted_positions(state, [fact]), _quoted_positions(state, earlier[-_LATEST_EARLIER_VALUES:])


def _quoted_positions(state: FactState, claims: list[ClaimState]) -> set[int]:
    found = (state.view.position(quote["capture"]) for claim in claims for quote in claim.quotes[-_LATEST_QUOTES:])
    return {position for position in found if position is not None}
