"""An entity as an auditor wants it: each field's history, what was turned down, and when anything changed.

Its fields, statements and links come a page at a time, so that ten thousand of them cost no more than a hundred.
"""

from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from pu.facts import followups, replay
from pu.facts.claims import proposals
from pu.facts.claims.proposals import Proposal
from pu.facts.claims.result import Claim, present_all, targets_of
from pu.facts.entities.neighbours import Neighbour, neighbours
from pu.facts.followups import Followup
from pu.facts.state import FactState
from pu.model.claims import FOREVER, ClaimState
from pu.model.entities import Entity
from pu.model.time import SECOND, utc
from pu.store.index import keys

if TYPE_CHECKING:
    from pu.model.record_types import Body
    from pu.store.index.keys import Key

PAGE = 40  # Statements.
_FIELDS_PER_PAGE = 60
_VALUES_PER_PAGE = 200  # Shared equally among the fields of the page.
_MOST_DOUBTS = 1000  # The latest so many are searched for those that are open.

_MOST_CHANGE_POINTS = 120
_BURST_GAP = 60 * SECOND  # Changes that follow each other within this time are one burst.
# A history that has no more changes, and no more bursts, than these is shown change by change.
_FEW_CHANGES = 24
_FEW_BURSTS = 2


class Field(NamedTuple):
    name: str
    current: Claim | None
    chain: list[Claim]  # Its latest claims of any status, the latest start first.
    earlier: int  # How many more there are.
    flags: list[Claim]
    waiting: Sequence[Proposal] = ()  # The proposals in `chain`, each with what it would displace.
    other_flags: Sequence[Claim] = ()  # The latest doubts about it that are not open: proposed, resolved and so on.


class ChangePoints(NamedTuple):
    """The moments at which what is known of an entity changes, in recorded time and in valid time."""

    recorded: list[datetime]
    valid: list[datetime]


class Dossier(NamedTuple):
    entity: Entity
    fields: list[Field]
    statements: dict[str, list[Claim]]
    notes: list[Claim]
    flags: list[Claim]
    proposals: list[Claim]
    set_aside: list[Claim]  # Statements and remarks that were rejected, reverted, resolved or have expired.
    neighbours: list[Neighbour]
    followups: list[Followup]
    more: bool
    upcoming: Sequence[Claim] = ()  # Statements that start later, and events that lie ahead.
    remarks: Sequence[Claim] = ()  # The notes and doubts, of any status, that are on a claim of this page.
    targets: Sequence[Claim] = ()  # The claims on other pages that a note or doubt of this page is on.
    closed_followups: Sequence[Followup] = ()  # The latest.
    stops: ChangePoints | None = None  # Only if they were asked for.


def _claims_by_field(state: FactState, entity: Entity, page: int) -> tuple[list[list[ClaimState]], bool]:
    """The claims of each field on one page, in the order that they were first set; and whether more pages follow."""
    first_records = [
        (record_number, key) for id in entity.ids for key, record_number in state.view.field_keys(id).items()
    ]
    field_keys = list(dict.fromkeys(state.field_group(key)[0] for _, key in sorted(first_records)))
    remaining = field_keys[page * _FIELDS_PER_PAGE :]
    claims_by_field = [state.values_and_doubts(entity.id, field) for field in remaining[:_FIELDS_PER_PAGE]]
    return claims_by_field, len(remaining) > _FIELDS_PER_PAGE


def _claims_of_no_field(state: FactState, entity: Entity, page: int) -> tuple[list[ClaimState], bool]:
    """One page of its statements, notes and doubts, latest first; and whether more pages follow."""
    numbers = state.view.statements_about(entity.ids, limit=PAGE + 1, skip=page * PAGE)
    claims = state.claim_states(state.view.records_at(numbers[:PAGE]))
    return [claim for claim in reversed(claims) if "field" not in claim.body], len(numbers) > PAGE


def _old_open_doubts(state: FactState, entity: Entity, on_page: list[ClaimState]) -> list[ClaimState]:
    """The open doubts that later statements have pushed off the first page, latest first."""
    doubts = state.claim_states(state.view.records_at(state.view.doubts_about(entity.ids, _MOST_DOUBTS)))
    is_open = [doubt for doubt in reversed(doubts) if "field" not in doubt.body and state.is_current(doubt)]
    return [doubt for doubt in is_open if doubt not in on_page][:PAGE]


def _field(state: FactState, claims: list[ClaimState], most_values: int) -> Field | None:
    """One field, from all its claims; None if none of them can be shown. Its history is cut off before all else."""
    values = [claim for claim in claims if claim.kind == "PATCH"]
    waiting = [claim for claim in values if claim.state == "proposed" and state.claim_visible(claim)][-PAGE:]
    kept = {claim.id for claim in values if state.is_current(claim)} | {claim.id for claim in waiting}
    if upcoming := [claim for claim in values if claim.in_force and claim.start > state.on]:
        kept.add(min(upcoming, key=lambda claim: claim.start).id)
    values.sort(key=lambda claim: (claim.id in kept, claim.start, claim.applied), reverse=True)
    shown = values[: max(most_values, len(kept))]
    chain = present_all(state, sorted(shown, key=lambda claim: (claim.start, claim.applied), reverse=True))
    doubts = [claim for claim in claims if claim.kind == "FLAG"]
    flags = present_all(state, filter(state.is_current, doubts))
    other_flags = present_all(state, [doubt for doubt in doubts if not state.is_current(doubt)][-PAGE:])
    if not (chain or flags or other_flags):
        return None
    return Field(
        name=(chain or flags or other_flags)[0].field or "",
        current=next((claim for claim in chain if claim.current and claim.value is not None), None),
        chain=chain,
        earlier=len(values) - len(shown),
        flags=flags,
        waiting=[proposals.proposal(state, claim) for claim in waiting],
        other_flags=other_flags,
    )


def _lies_ahead(state: FactState, claim: ClaimState) -> bool:
    begins = claim.on.first if claim.on else claim.start
    return claim.kind == "ASSERT" and claim.in_force and begins > state.on


def dossier(state: FactState, name: str, page: int, *, stops: bool = False) -> Dossier | None:
    """None if the entity was not known yet."""
    entities = replay.select_entities(state, name)
    if not entities:
        return None
    entity = entities[0]
    claims_by_field, more_fields = _claims_by_field(state, entity, page)
    values_per_field = _VALUES_PER_PAGE // max(len(claims_by_field), 1)
    fields = [field for claims in claims_by_field if (field := _field(state, claims, values_per_field))]
    values = [value for field in fields for value in field.chain]

    other_states, more_others = _claims_of_no_field(state, entity, page)
    if page == 0:
        other_states += _old_open_doubts(state, entity, other_states)
    others = present_all(state, other_states)
    current = [claim for claim in others if claim.current]
    ahead = {claim.id for claim in other_states if _lies_ahead(state, claim)}
    on_page = dict.fromkeys(claim.id for claim in values + others)
    found, more_neighbours = neighbours(state, entity, [value for value in values if value.current] + current, page)
    open_followups, closed = followups.open_and_closed(followups.about_entity(state, entity, closed=True))
    return Dossier(
        entity=entity,
        fields=fields,
        statements=replay.by_layer([claim for claim in current if claim.kind == "ASSERT"]),
        notes=[claim for claim in current if claim.kind == "ANNOTATE"],
        flags=[claim for claim in current if claim.kind == "FLAG"],
        proposals=[claim for claim in others if claim.status == "PROPOSED"],
        set_aside=[claim for claim in others if claim.status in ("REJECTED", "EXPIRED") or claim.reason],
        neighbours=found,
        followups=open_followups,
        more=more_others or more_fields or more_neighbours,
        upcoming=[claim for claim in others if claim.id in ahead],
        remarks=present_all(state, (remark for id in on_page for remark in state.all_remarks_on(id)[-PAGE:])),
        targets=targets_of(state, (claim for claim in others if claim.target not in on_page)),
        closed_followups=closed[:PAGE],
        stops=change_points(state, entity) if stops else None,
    )


def change_points(state: FactState, entity: Entity) -> ChangePoints:
    """The moments at which the first page of an entity's dossier changes."""
    claims_by_field, _ = _claims_by_field(state, entity, page=0)
    others, _ = _claims_of_no_field(state, entity, page=0)
    claims = [claim for group in (*claims_by_field, others) for claim in group if state.claim_visible(claim)]

    valid = {moment for claim in claims if claim.in_force for moment in (claim.start, claim.end) if moment < FOREVER}
    recorded = _recording_times(state, entity, claims)
    if recorded:
        # As recorded time passes so does valid time, so a value that was entered ahead of its day starts on that day.
        first_recorded = min(recorded)
        recorded |= {moment for moment in valid if first_recorded < moment < state.view.now}
    return ChangePoints(recorded=_thinned(recorded), valid=_thinned(valid))


def _recording_times(state: FactState, entity: Entity, claims: list[ClaimState]) -> set[int]:
    """When these claims and the entity's names, links and follow-ups were recorded, and all that followed on them."""
    times: set[int] = set()
    for claim in claims:
        times.update(record.latest for record in claim.evidence)
        times.update(record.latest for record in claim.decisions)
    entity_keys: list[Key[Body]] = []
    for id in entity.ids:
        entity_keys += [keys.identity_of(id), keys.links_of(id), keys.followups_about(id)]
    records = state.view.records(*entity_keys)
    times.update(record.latest for record in records)
    times.update(record.latest for record in state.following(records))
    return times


def _thinned(moments: set[int]) -> list[datetime]:
    """Few enough moments to step through, in order: the last of each burst, and evenly fewer if those are too many."""
    ordered = sorted(moments)
    burst_ends = [moment for moment, following in pairwise([*ordered, FOREVER]) if following - moment > _BURST_GAP]
    is_short_history = len(ordered) <= _FEW_CHANGES and len(burst_ends) <= _FEW_BURSTS
    kept = ordered if is_short_history else burst_ends
    step = len(kept) // _MOST_CHANGE_POINTS + 1
    latest_first = kept[::-step]  # Counted from the end, so that the latest is always kept.
    return [utc(moment) for moment in reversed(latest_first)]
