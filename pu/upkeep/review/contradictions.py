"""Pairs of current claims that should not both stand."""

import re
from collections.abc import Iterator

from pu.facts.state import FactState
from pu.model.claims import ClaimState
from pu.model.names import field_key, name_key
from pu.store.index import keys
from pu.text.tokenizer import terms
from pu.upkeep.review import kinds, word_lists
from pu.upkeep.review.stance import Stance, key_words, stance_of

Pair = tuple[ClaimState, ClaimState]  # The earlier, then the later.

# For each field that has one value at a time, the pattern of a statement that gives its value.
_STATEMENTS_OF_FIELD = word_lists.patterns_under("states.")
_CITY_FIELDS = ("city", "birthplace")
# Two topics are much the same if they share this much of the shorter, and this much of the longer.
_SHARE_OF_SHORTER = 0.75
_SHARE_OF_LONGER = 0.5


def hypotheses_repeated_as_facts(state: FactState, current: list[ClaimState]) -> Iterator[Pair]:
    """Each hypothesis with a later fact that says much the same."""
    for claims in _by_subject(state, current):
        hypotheses = [(claim, stance_of(claim.value or "")) for claim in claims if claim.body["layer"] == "hypothesis"]
        if not hypotheses:
            continue
        for fact in _facts(claims):
            stated = stance_of(fact.value or "")
            for hypothesis, guessed in hypotheses:
                if hypothesis.record.order < fact.record.order and _say_much_the_same(stated, guessed):
                    yield hypothesis, fact


def _say_much_the_same(first: Stance, second: Stance) -> bool:
    shared = len(first.topic & second.topic)
    shorter, longer = sorted((len(first.topic), len(second.topic)))
    alike = shared > 0 and shared >= _SHARE_OF_SHORTER * shorter and shared >= _SHARE_OF_LONGER * longer
    return alike and first.negative == second.negative


def among(state: FactState, current: list[ClaimState]) -> Iterator[Pair]:
    """The pairs of facts that contradict each other."""
    for claims in _by_subject(state, current):
        lasting = [claim for claim in _facts(claims) if not claim.on]  # Events on different days may all be so.
        yield from _opposites(lasting)
        yield from _two_values_of_one_field(lasting)
    for claim in current:
        if claim.kind == "PATCH":
            yield from _met_by_merging(state, claim)


def _by_subject(state: FactState, current: list[ClaimState]) -> list[list[ClaimState]]:
    """The field values and statements, grouped by the first entity that each is about."""
    groups: dict[str, list[ClaimState]] = {}
    for claim in current:
        if claim.kind in ("PATCH", "ASSERT") and claim.value:
            for entity in state.entities(claim.body["entities"][:1]):
                groups.setdefault(entity.id, []).append(claim)
    return list(groups.values())


def _facts(claims: list[ClaimState]) -> list[ClaimState]:
    return [claim for claim in claims if claim.body["layer"] == "fact"]


def _opposites(claims: list[ClaimState]) -> Iterator[Pair]:
    """The pairs with the same key words, of which one says yes and the other no."""
    seen: dict[tuple[frozenset[str], bool], list[tuple[ClaimState, Stance]]] = {}
    for claim in claims:
        stance, words = stance_of(claim.value or ""), key_words(claim.value or "")
        if not words:
            continue
        for earlier, earlier_stance in seen.get((words, not stance.negative), ()):
            if _are_comparable(stance, earlier_stance) and "ASSERT" in (earlier.kind, claim.kind):
                yield earlier, claim
        seen.setdefault((words, stance.negative), []).append((claim, stance))


def _are_comparable(first: Stance, second: Stance) -> bool:
    """Liking is compared only with liking, since "likes cake" and "does not eat cake" can both be so."""
    if first.about_liking or second.about_liking:
        return first.about_liking and second.about_liking
    return first.topic == second.topic


def _two_values_of_one_field(claims: list[ClaimState]) -> Iterator[Pair]:
    """Pairs such as "lives in Berlin" and "city: Paris"."""
    latest: dict[str, tuple[ClaimState, str]] = {}
    for claim in claims:
        if stated := _field_and_value(claim):
            field, value = stated
            if field in latest:
                earlier, earlier_value = latest[field]
                if _surely_differ(field, earlier_value, value):
                    yield earlier, claim
            latest[field] = claim, value


def _field_and_value(claim: ClaimState) -> tuple[str, str] | None:
    """What a claim says of a field that has one value at a time, if it says anything."""
    value = claim.value or ""
    if claim.kind == "PATCH":
        field = field_key(claim.body["field"])
        return (field, value) if field in _STATEMENTS_OF_FIELD else None
    for field, pattern in _STATEMENTS_OF_FIELD.items():
        if match := re.fullmatch(pattern, value.rstrip(".。")):
            return field, match[match.lastindex or 0]
    return None


def _surely_differ(field: str, first: str, second: str) -> bool:
    may_be_translation = first.isascii() != second.isascii()
    share_a_word = any(len(term) > 1 for term in set(terms(first)) & set(terms(second)))
    if may_be_translation or share_a_word:
        return False
    if field not in _CITY_FIELDS:
        return True
    # A district or a country is no rival to a city, and only a list of cities can tell which is which.
    return kinds.is_city(first) == kinds.is_city(second)


def _met_by_merging(state: FactState, claim: ClaimState) -> Iterator[Pair]:
    """After a merge or a field alias, two values may meet in one field that nobody ever chose between."""
    rivals = state.rivals(claim)
    from_elsewhere = [rival for rival in rivals if _field_as_written(rival) != _field_as_written(claim)]
    if not from_elsewhere or claim.record.order >= _last_merge_or_alias(state, claim):
        return
    displaced = {id for rival in rivals if rival.in_force for id in rival.displaces}
    for rival in from_elsewhere:
        stands = rival.in_force and rival.covers(state.on) and rival.id not in displaced
        is_history = rival.since is not None and rival.start != claim.start
        if stands and not is_history and name_key(rival.value or "") != name_key(claim.value or ""):
            yield rival, claim


def _field_as_written(claim: ClaimState) -> tuple[str, str]:
    return claim.body["entities"][0], field_key(claim.body["field"])


def _last_merge_or_alias(state: FactState, claim: ClaimState) -> int:
    """The record number of the last merge of the claim's entity, or of the last field alias. 0 if there is none."""
    entity = state.entities(claim.body["entities"])[0]
    identity = state.view.records(*map(keys.identity_of, entity.ids))
    merges = [record.order for record in identity if record.body["type"] == "merge"]
    return max(merges + state.view.record_numbers(keys.FIELD_ALIASES, 1), default=0)
