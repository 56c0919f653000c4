"""Events and changes in the order that they happened. What has no date is kept apart, never placed by a guess."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from pu.facts import replay
from pu.facts.arguments import choice
from pu.facts.claims.result import Claim, present
from pu.facts.entities import undeclared
from pu.facts.state import FactState
from pu.model.claims import ClaimState
from pu.model.names import name_key
from pu.model.records import Capture
from pu.model.time import When
from pu.model.vocabulary import LAYERS, Basis
from pu.store.index import keys

_MOST_NOTES = 20  # Unless a number or a period is asked for.


class Event(NamedTuple):
    id: str
    date: When | None
    precision: str
    basis: Basis | None
    phase: str | None
    text: str
    entities: list[str]
    before: str | None  # The ids of its neighbours in time, among the entity's events or all.
    after: str | None
    claim: Claim


class Timeline(NamedTuple):
    events: list[Event]
    undated: list[Event]
    notes: Sequence[Capture] = ()  # Where there are no dated events: notes in the order that they were said.
    more_notes: bool = False  # Whether earlier notes were left out.


def date_of(claim: ClaimState) -> When | None:
    return claim.on or claim.since


def dated_and_undated(
    state: FactState, claims: list[ClaimState], layer: str = "fact"
) -> tuple[list[ClaimState], list[ClaimState]]:
    """The dated events and changes among `claims` in time order, and the statements with no date."""
    events = [claim for claim in claims if _is_event(claim, layer) and state.claim_visible(claim)]
    in_time_order = sorted((date.first, claim.record.order, claim) for claim in events if (date := date_of(claim)))
    dated = [claim for _, _, claim in in_time_order]
    undated = [claim for claim in events if claim.kind == "ASSERT" and not date_of(claim)]
    return dated, undated


def _is_event(claim: ClaimState, layer: str) -> bool:
    return claim.in_force and claim.kind in ("ASSERT", "PATCH") and claim.body["layer"] == layer


def event(
    state: FactState, standing: ClaimState, before: ClaimState | None = None, after: ClaimState | None = None
) -> Event:
    """A claim as an event. `before` and `after` are its neighbours in time."""
    claim = present(state, standing)
    text = f"{claim.field}: {claim.value or '(unset)'}" if claim.kind == "PATCH" else (claim.value or "")
    return Event(
        id=claim.id,
        date=date_of(standing),
        precision=claim.precision,
        basis=claim.basis,
        phase=claim.phase,
        text=text,
        entities=claim.entities,
        before=before.id if before else None,
        after=after.id if after else None,
        claim=claim,
    )


def timeline(
    state: FactState, name: str | None, span: tuple[int, int] | None, phase: str | None, layer: str, most: int
) -> Timeline:
    """The latest `most` events, or all for 0, of an entity or of everyone; or notes, where there is no dated event.

    An event's neighbours may be outside the span, the phase or that number.
    """
    entity = None
    if name is None:
        claims = state.claims(keys.CLAIMS)
    elif entity := replay.select_subject(state, name):
        claims = state.about(entity)
    else:
        claims = []
    dated, undated = dated_and_undated(state, claims, choice(layer, LAYERS, "layer"))

    def is_wanted(claim: ClaimState) -> bool:
        in_phase = phase is None or name_key(claim.body.get("phase", "")) == name_key(phase)
        return in_phase and (span is None or _overlaps(date_of(claim), span))

    def with_neighbours(index: int) -> Event:
        before = dated[index - 1] if index > 0 else None
        after = dated[index + 1] if index + 1 < len(dated) else None
        return event(state, dated[index], before, after)

    wanted_indexes = [index for index, claim in enumerate(dated) if is_wanted(claim)]
    wanted_undated = [claim for claim in undated if is_wanted(claim)]
    found = Timeline(
        events=[with_neighbours(index) for index in wanted_indexes[-most:]],
        undated=[event(state, claim) for claim in wanted_undated[-most:]],
    )
    is_unknown_name = name is not None and entity is None
    if found.events or phase is not None or layer != "fact" or is_unknown_name:
        return found
    latest_first = undeclared.dated_notes(state, entity, span)
    notes = list(islice(latest_first, most or (None if span else _MOST_NOTES)))
    return found._replace(notes=notes[::-1], more_notes=next(latest_first, None) is not None)


def _overlaps(date: When | None, span: tuple[int, int]) -> bool:
    start, end = span
    return date is not None and date.last >= start and date.first < end
