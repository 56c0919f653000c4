"""What claims, corrections and feedback say about a capture. An archive with none of them never loads this."""

from pu.facts.claims import salience
from pu.facts.state import Memory
from pu.model.claims import Standing
from pu.model.records import Capture
from pu.recall.rank.signals import Signals
from pu.text.tokenizer import terms

_QUOTES = 3
_EARLIER = 4


def replacement(memory: Memory, claims: list[Standing]) -> tuple[bool, str | None]:
    """Whether one of the claims that rest on a capture has given way to another, and what holds in its place."""
    for claim in claims:
        successor = memory.winner(claim) if claim.kind == "PATCH" else memory.claim(claim.corrected_by or "")
        seen = set()  # A damaged ledger can lead in a circle.
        while successor and successor.corrected_by and successor.id not in seen:
            seen.add(successor.id)
            successor = memory.claim(successor.corrected_by)
        outranked = claim.in_force and claim.kind == "PATCH" and claim.start <= memory.on
        if claim.corrected_by or (outranked and (successor is None or successor.value != claim.value)):
            return True, successor.value if successor and memory.shows(successor) else None
    return False, None


def signals(memory: Memory, capture: Capture) -> Signals:
    claims = salience.resting_on(memory, capture.id)
    return {
        "salience": salience.capture_salience(memory, capture, claims) - salience.NEUTRAL,
        "feedback": salience.favour(salience.feedback_on(memory, capture.id)),
        "superseded": replacement(memory, claims)[0],
    }


def _sources(memory: Memory, claims: list[Standing]) -> set[int]:
    found = (memory.view.position(quote["capture"]) for claim in claims for quote in claim.quotes[-_QUOTES:])
    return {position for position in found if position is not None}


def sources(memory: Memory, fact: Standing, asked: set[str]) -> tuple[set[int], set[int]]:
    """The positions of the captures that a fact quotes, and of those that the values before it did.

    If the `asked` terms name an earlier value, its sources are what is wanted, and they take the fact's place.
    """
    past = [c for c in memory.rivals(fact) if c.in_force and c.start <= memory.on and c.value != fact.value]
    earlier = [claim for claim in past if memory.shows(claim)]
    named = [claim for claim in earlier if claim.value and asked.issuperset(terms(claim.value))]
    if named and not asked.issuperset(terms(fact.value or "")):
        return _sources(memory, named[-_EARLIER:]), set()
    return _sources(memory, [fact]), _sources(memory, earlier[-_EARLIER:])
