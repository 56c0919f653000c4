"""Events and changes in the order that they happened. What has no date is kept apart, never placed by a guess."""

from typing import NamedTuple

from pu.facts import replay
from pu.facts.claims.request import choice
from pu.facts.claims.result import Claim, present
from pu.facts.state import FactState
from pu.model.claims import ClaimState
from pu.model.names import name_key
from pu.model.time import When
from pu.model.vocabulary import LAYERS


class Event(NamedTuple):
    id: str
    date: When | None
    precision: str
    basis: str | None
    phase: str | None
    text: str
    entities: list[str]
    before: str | None  # The ids of its neighbours in time, among the entity's events or all.
    after: str | None
    claim: Claim


class Timeline(NamedTuple):
    events: list[Event]
    undated: list[Event]


def date_of(claim: ClaimState) -> When | None:
    return claim.on or claim.since


def happenings(
    state: FactState, claims: list[ClaimState], layer: str = "fact"
) -> tuple[list[ClaimState], list[ClaimState]]:
    """The dated events and changes among `claims` in time order, and the statements with no date."""
    kept = [
        c
        for c in claims
        if c.in_force and c.kind in ("ASSERT", "PATCH") and c.body["layer"] == layer and state.claim_visible(c)
    ]
    dated = sorted((date.first, claim.record.order, claim) for claim in kept if (date := date_of(claim)))
    return [claim for _, _, claim in dated], [c for c in kept if c.kind == "ASSERT" and not date_of(c)]


def event(
    state: FactState, standing: ClaimState, before: ClaimState | None = None, after: ClaimState | None = None
) -> Event:
    claim = present(state, standing)
    text = claim.value or "" if claim.kind != "PATCH" else f"{claim.field}: {claim.value or '(unset)'}"
    when = (date_of(standing), claim.precision, claim.basis, claim.phase)
    return Event(
        claim.id, *when, text, claim.entities, before.id if before else None, after.id if after else None, claim
    )


def timeline(
    state: FactState, name: str | None, span: tuple[int, int] | None, phase: str | None, layer: str, page: slice
) -> Timeline:
    if name is None:
        claims = state.claims("type:claim")
    else:
        claims = [claim for entity in replay.chosen(state, name) for claim in state.about(entity)]
    dated, undated = happenings(state, claims, choice(layer, LAYERS, "layer"))

    def wanted(claim: ClaimState) -> bool:
        date = date_of(claim)
        in_span = span is None or (date is not None and date.last >= span[0] and date.first < span[1])
        return in_span and (phase is None or name_key(claim.body.get("phase", "")) == name_key(phase))

    placed = zip(dated, [None, *dated], [*dated[1:], None], strict=False)
    return Timeline(
        [event(state, *three) for three in [three for three in placed if wanted(three[0])][page]],
        [event(state, claim) for claim in list(filter(wanted, undated))[page]],
    )
