"""Every capture with what rests on it, in one read, for a copy that must answer without the archive."""

from itertools import islice
from typing import NamedTuple

from pu.facts.claims import salience
from pu.facts.claims.result import Claim, present_all
from pu.facts.state import FactState
from pu.model.records import Capture
from pu.model.time import DAY
from pu.recall import hits
from pu.recall.hits import Fact, Hit
from pu.store.index.capture_queries import EVERY_CAPTURE, CaptureFilter
from pu.store.index.view import View


class QuotedRange(NamedTuple):
    """Where a claim's quote lies in a capture's text, in characters."""

    claim: str
    start: int
    end: int


class InventoryItem(NamedTuple):
    capture: Capture
    hit: Hit  # As a list shows it.
    future: bool  # It is dated more than a day ahead.
    claims: list[Claim]  # Those that quote it.
    quoted: list[QuotedRange]


class Inventory(NamedTuple):
    items: list[InventoryItem]  # In the order that they were said. An undated one sorts as when it was recorded.
    earlier: int  # How many captures come before these.
    facts: list[Fact]  # The values and statements that hold now, and that quote one of these.


def inventory(state: FactState, most: int) -> Inventory:
    """The latest captures, or all if `most` is 0."""
    view = state.view
    captures = list(islice(view.find_captures(EVERY_CAPTURE, "newest"), most or None))
    quoted_positions = set(view.find_positions(CaptureFilter(quoted=True)))
    items = []
    facts: dict[str, Fact] = {}
    for capture in reversed(captures):
        resting = salience.claims_quoting(state, capture.id) if capture.position in quoted_positions else []
        for claim in resting:
            holds = claim.kind in ("PATCH", "ASSERT") and claim.value and state.is_current(claim)
            if holds and claim.id not in facts and state.claim_visible(claim):
                facts[claim.id] = hits.fact(state, claim)
        items.append(_item(state, capture, present_all(state, resting)))
    return Inventory(items, earlier=view.size()[0] - len(items), facts=list(facts.values()))


def _item(state: FactState, capture: Capture, claims: list[Claim]) -> InventoryItem:
    return InventoryItem(
        capture=capture,
        hit=hits.hit(state, capture, {}),
        future=hits.moment_of(capture) >= state.view.now + DAY,
        claims=claims,
        quoted=_quoted_ranges(state.view, capture, claims),
    )


def _quoted_ranges(view: View, capture: Capture, claims: list[Claim]) -> list[QuotedRange]:
    data = view.data(capture) if claims and capture.text else None
    if data is None:
        return []

    def characters_in(size: int) -> int:
        return len(data[:size].decode(capture.encoding, "replace"))

    return [
        QuotedRange(claim.id, characters_in(quote.start), characters_in(quote.start + quote.size))
        for claim in claims
        for quote in claim.quotes
        if quote.capture == capture.id
    ]
