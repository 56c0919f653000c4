"""Pairs of current claims that should not both stand."""

import re
from collections.abc import Iterator

from pu.facts.state import FactState
from pu.model.claims import ClaimState
from pu.model.names import field_key, name_key
from pu.text.lexicon import synonyms
from pu.text.tokenizer import fold, terms
from pu.upkeep.review import stance as statements

Pair = tuple[ClaimState, ClaimState]  # The earlier, then the later.

# Statements that say what a field would, of which there is one at a time.
_SINGLE = {
    "city": r"(?:I |now )?(?:[Ll]ives?|is living|is based) in ([A-Z][\w ]*)|我?(?:现在)?住在(\w{2,4})",
    "employer": r"(?:I |now )?(?:[Ww]orks?|is working) (?:at|for) ([A-Z][\w &]*)|我?(?:现在)?在(\w{2,8})(?:工作|上班)",
    "birthplace": r"(?:I )?(?:was )?[Bb]orn in ([A-Z][\w ]*)|我?出生[在于](\D{2,4})",
    "spouse": r"(?:is |I am )?[Mm]arried to ([A-Z][\w ]*)",
}


def _by_subject(state: FactState, current: list[ClaimState]) -> list[list[ClaimState]]:
    groups: dict[str, list[ClaimState]] = {}
    for claim in (claim for claim in current if claim.kind in ("PATCH", "ASSERT") and claim.value):
        for entity in state.entities(claim.body["entities"][:1]):
            groups.setdefault(entity.id, []).append(claim)
    return list(groups.values())


def _facts(claims: list[ClaimState]) -> Iterator[tuple[ClaimState, str]]:
    return ((claim, claim.value or "") for claim in claims if claim.body["layer"] == "fact")


def promoted_guesses(state: FactState, current: list[ClaimState]) -> Iterator[Pair]:
    """Each hypothesis with a later fact that says much the same."""
    for claims in _by_subject(state, current):
        guesses = [(c, statements.stance(c.value or "")) for c in claims if c.body["layer"] == "hypothesis"]
        for fact, value in _facts(claims if guesses else []):
            stated = statements.stance(value)
            for guess, guessed in guesses:
                shared, sizes = len(stated.topic & guessed.topic), sorted((len(stated.topic), len(guessed.topic)))
                alike = shared > 0 and shared >= 0.75 * sizes[0] and shared >= 0.5 * sizes[1]
                if alike and stated.against == guessed.against and guess.record.order < fact.record.order:
                    yield guess, fact


def among(state: FactState, current: list[ClaimState]) -> Iterator[Pair]:
    for claims in _by_subject(state, current):
        standing = [(claim, value) for claim, value in _facts(claims) if not claim.on]
        yield from _opposites(standing)
        yield from _rival_statements(standing)
    for claim in (claim for claim in current if claim.kind == "PATCH"):
        yield from _met_by_merging(state, claim)


def _opposites(claims: list[tuple[ClaimState, str]]) -> Iterator[Pair]:
    seen: dict[tuple[frozenset[str], bool], list[tuple[ClaimState, statements.Stance]]] = {}
    for claim, value in claims:
        stance, gist = statements.stance(value), statements.gist(value)
        for other, theirs in seen.get((gist, not stance.against), ()) if gist else ():
            # "hates running" and "runs" can both be so, and so can "likes cake" and "does not eat cake".
            comparable = stance.feeling == theirs.feeling and (stance.feeling or stance.topic == theirs.topic)
            if comparable and "ASSERT" in (other.kind, claim.kind):
                yield other, claim
        seen.setdefault((gist, stance.against), []).append((claim, stance))


def _slot(claim: ClaimState, value: str) -> tuple[str, str] | None:
    if claim.kind == "PATCH":
        return (field, value) if (field := field_key(claim.body["field"])) in _SINGLE else None
    for field, pattern in _SINGLE.items():
        if found := re.fullmatch(pattern, value.rstrip(".。")):
            return field, found[found.lastindex or 0]
    return None


def _rival_statements(claims: list[tuple[ClaimState, str]]) -> Iterator[Pair]:
    seen: dict[str, tuple[ClaimState, str]] = {}
    for claim, value in claims:
        if slot := _slot(claim, value):
            field, name = slot
            if field in seen and _differ(field, seen[field][1], name):
                yield seen[field][0], claim
            seen[field] = claim, name


def _differ(field: str, first: str, second: str) -> bool:
    if first.isascii() != second.isascii() or {term for term in terms(first) if len(term) > 1} & set(terms(second)):
        return False
    # A district or a country is no rival to a city, and only a list of cities can tell which is which.
    cities = synonyms.kinds_in("city")["city"]
    return field not in ("city", "birthplace") or (fold(first) in cities) == (fold(second) in cities)


def _met_by_merging(state: FactState, claim: ClaimState) -> Iterator[Pair]:
    """After a merge or a field alias, two values may meet that nobody ever chose between."""

    def place(one: ClaimState) -> tuple[str, str]:
        return one.body["entities"][0], field_key(one.body["field"])

    rivals = state.rivals(claim)
    apart = [rival for rival in rivals if place(rival) != place(claim)]
    if not apart:
        return
    entity = state.entities(claim.body["entities"])[0]
    joins = state.view.records("type:field", *(f"entity:{id}" for id in entity.ids))
    joined = max((r.order for r in joins if r.body["type"] in ("merge", "field")), default=0)
    displaced = {id for rival in rivals if rival.in_force for id in rival.displaces}
    for rival in apart if claim.record.order < joined else ():
        holds = rival.in_force and rival.covers(state.on) and rival.id not in displaced
        is_history = rival.since is not None and rival.start != claim.start
        if holds and not is_history and name_key(rival.value or "") != name_key(claim.value or ""):
            yield rival, claim
