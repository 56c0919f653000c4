"""Finding claims by their words."""

from collections.abc import Mapping
from heapq import nlargest
from math import log

from pu.facts.state import FactState
from pu.model.claims import ClaimState
from pu.model.entities import Entity
from pu.store.index.keys import content_terms

_PER_TERM = 2000  # The latest claims that one term brings up.


def matching(
    state: FactState, weights: Mapping[str, float], about: list[Entity], most: int
) -> list[tuple[ClaimState, float]]:
    """The claims, of any status, that best match these terms; only those about one of `about`, if any is given."""
    view = state.view
    scores: dict[int, float] = {}
    subjects = [f"claim:{id}" for entity in about for id in entity.ids]
    for term, weight in weights.items():
        orders = view.record_numbers(f"term:{term}", _PER_TERM, also=subjects)
        worth = weight * log(2 + _PER_TERM / max(len(orders), 1))
        for order in orders:
            scores[order] = scores.get(order, 0) + worth
    rounded = {score: round(score, 6) for score in set(scores.values())}
    ranked = nlargest(most, zip(map(rounded.__getitem__, scores.values()), scores, strict=True))
    best = {order: scores[order] for _, order in ranked}
    records = view.records_at(list(best))
    found = {record.order: claim for record, claim in zip(records, state.claim_states(records), strict=True)}
    return [(found[order], score) for order, score in best.items()]


def alike(state: FactState, claim: ClaimState) -> list[ClaimState]:
    """Current claims about the same entity that share words with this one, closest first."""
    weights = dict.fromkeys(content_terms(claim.value or "")[:32], 1.0)
    found = matching(state, weights, state.entities(claim.body["entities"][:1]), 20)

    def on_the_subject(other: ClaimState) -> bool:
        if other.kind != "PATCH":
            return True
        # Whether a value is current takes its field's whole history to tell, so one shared word is not enough.
        name, value = (set(content_terms(other.body.get(part, ""))) for part in ("field", "value"))
        return any(part and part <= weights.keys() for part in (name, value)) or weights.keys() <= name | value

    same_layer = (other for other, _ in found if other.body["layer"] == claim.body["layer"])
    return [other for other in same_layer if on_the_subject(other) and state.is_current(other)]
