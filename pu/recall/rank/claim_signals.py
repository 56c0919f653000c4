"""What claims, corrections and feedback say about a capture. An archive with none of them never loads this."""

from pu.facts.claims import salience
from pu.facts.state import FactState
from pu.model.claims import ClaimState
from pu.model.records import Capture
from pu.recall.rank.signals import Signals
from pu.text.tokenizer import terms

_QUOTES = 3
_EARLIER = 4


def replacement(state: FactState, claims: list[ClaimState]) -> tuple[bool, str | None]:
    """Whether one of the claims that rest on a capture has given way to another, and what holds in its place."""
    for claim in claims:
        successor = state.winner(claim) if claim.kind == "PATCH" else state.claim(claim.corrected_by or "")
        seen = set()  # A damaged ledger can lead in a circle.
        while successor and successor.corrected_by and successor.id not in seen:
            seen.add(successor.id)
            successor = state.claim(successor.corrected_by)
        outranked = claim.in_force and claim.kind == "PATCH" and claim.start <= state.on
        if claim.corrected_by or (outranked and (successor is None or successor.value != claim.value)):
            return True, successor.value if successor and state.claim_visible(successor) else None
    return False, None


def signals(state: FactState, capture: Capture) -> Signals:
    claims = salience.resting_on(state, capture.id)
    return {
        "salience": salience.capture_salience(state, capture, claims) - salience.NEUTRAL,
        "feedback": salience.favour(salience.feedback_on(state, capture.id)),
        "superseded": replacement(state, claims)[0],
    }


def _sources(state: FactState, claims: list[ClaimState]) -> set[int]:
    found = (state.view.position(quote["capture"]) for claim in claims for quote in claim.quotes[-_QUOTES:])
    return {position for position in found if position is not None}


def sources(state: FactState, fact: ClaimState, asked: set[str]) -> tuple[set[int], set[int]]:
    """The positions of the captures that a fact quotes, and of those that the values before it did.

    If the `asked` terms name an earlier value, its sources are what is wanted, and they take the fact's place.
    """
    past = [c for c in state.rivals(fact) if c.in_force and c.start <= state.on and c.value != fact.value]
    earlier = [claim for claim in past if state.claim_visible(claim)]
    named = [claim for claim in earlier if claim.value and asked.issuperset(terms(claim.value))]
    if named and not asked.issuperset(terms(fact.value or "")):
        return _sources(state, named[-_EARLIER:]), set()
    return _sources(state, [fact]), _sources(state, earlier[-_EARLIER:])
