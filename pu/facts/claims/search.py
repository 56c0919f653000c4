"""Finding claims by their words."""

from collections.abc import Mapping
from heapq import nlargest
from math import log
from typing import TYPE_CHECKING

from pu.facts.state import FactState
from pu.model.claims import ClaimState
from pu.model.entities import Entity
from pu.model.vocabulary import Layer
from pu.store.index import keys
from pu.store.index.keys import content_terms

if TYPE_CHECKING:
    from pu.model.record_types import ClaimBody
    from pu.model.records import Record

_CLAIMS_PER_TERM = 2000  # Only the latest so many that hold a term are scored for it.
_SCORE_DIGITS = 6  # Scores that differ only beyond this are a tie.
_MOST_TERMS_COMPARED = 32
_MOST_ALIKE = 20


def matching(
    state: FactState, weights: Mapping[str, float], about: list[Entity], most: int
) -> list[tuple[ClaimState, float]]:
    """The claims of any status that best match these weighted terms, with their scores, best first.

    If `about` has any entities, only claims about one of them count.
    """
    scores = _scores(state, weights, about)
    numbers = _best(scores, most)
    records = state.view.records_at(numbers)
    # A claim that a damaged ledger holds twice has two record numbers and one state.
    claims = {record.order: claim for record, claim in zip(records, state.claim_states(records), strict=True)}
    return [(claims[number], scores[number]) for number in numbers]


def matching_records(
    state: FactState, weights: Mapping[str, float], about: list[Entity], most: int
) -> "list[Record[ClaimBody]]":
    """As `matching`, but only the claims as they were written, in ledger order. That is much less work."""
    return state.view.claims_at(_best(_scores(state, weights, about), most))


def may_be_given(state: FactState, claim: ClaimState, layer: Layer) -> bool:
    """Whether a claim states something that holds, in this layer, and the reader may see it."""
    states_something = claim.value is not None and claim.kind != "FLAG"
    return states_something and claim.body["layer"] == layer and state.is_current(claim) and state.claim_visible(claim)


def _scores(state: FactState, weights: Mapping[str, float], about: list[Entity]) -> dict[int, float]:
    """By record number. Each term that a claim holds adds its weight, scaled by how rare the term is."""
    subject_keys = [keys.claims_about(id) for entity in about for id in entity.ids]
    scores: dict[int, float] = {}
    in_use = state.view.keys_in_use([keys.claims_holding(term) for term in weights])
    for term, weight in weights.items():
        if keys.claims_holding(term) not in in_use:
            continue
        numbers = state.view.record_numbers(keys.claims_holding(term), _CLAIMS_PER_TERM, also=subject_keys)
        rarity = log(2 + _CLAIMS_PER_TERM / max(len(numbers), 1))
        term_score = weight * rarity
        for number in numbers:
            scores[number] = scores.get(number, 0) + term_score
    return scores


def _best(scores: dict[int, float], most: int) -> list[int]:
    """The record numbers with the highest scores. The later record wins a tie."""
    # Thousands of claims share a few scores, and rounding is slow, so each score is rounded once.
    rounded = {score: round(score, _SCORE_DIGITS) for score in set(scores.values())}
    ranked = nlargest(most, [(rounded[score], number) for number, score in scores.items()])
    return [number for _, number in ranked]


def alike(state: FactState, claim: ClaimState) -> list[ClaimState]:
    """Current claims about the same entity and in the same layer that share words with this one, closest first."""
    words = content_terms(claim.value or "")[:_MOST_TERMS_COMPARED]
    subject = state.entities(claim.body["entities"][:1])
    return [
        other
        for other, _ in matching(state, dict.fromkeys(words, 1.0), subject, _MOST_ALIKE)
        if other.body["layer"] == claim.body["layer"] and _shares_enough(other, set(words)) and state.is_current(other)
    ]


def _shares_enough(claim: ClaimState, words: set[str]) -> bool:
    """Whether a claim that holds one of these words is worth a closer look.

    Telling whether a field's value is current takes the field's whole history, so one shared word is not enough there.
    """
    if claim.kind != "PATCH":
        return True
    field_words = set(content_terms(claim.body.get("field", "")))
    value_words = set(content_terms(claim.value or ""))
    has_whole_field_or_value = any(part and part <= words for part in (field_words, value_words))
    return has_whole_field_or_value or words <= field_words | value_words
