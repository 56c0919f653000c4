"""An entity as an auditor wants it: each field's history, what was turned down, and when anything changed.

Its fields, statements and links come a page at a time, so that ten thousand of them cost no more than a hundred.
"""

from datetime import datetime
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from pu.facts import followups, replay
from pu.facts.claims.result import Claim, present_all
from pu.facts.entities.links import Link, links_of
from pu.facts.followups import Followup
from pu.facts.state import FactState
from pu.model.claims import FOREVER, ClaimState
from pu.model.entities import Entity
from pu.model.time import SECOND, utc
from pu.model.vocabulary import EntityType
from pu.store.index import keys

if TYPE_CHECKING:
    from pu.model.record_types import Body
    from pu.store.index.keys import Key

PAGE = 40  # Statements, or links.
_FIELDS_PER_PAGE = 60
_VALUES_PER_PAGE = 200  # Shared equally among the fields of the page.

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


class Neighbour(NamedTuple):
    id: str
    name: str
    type: EntityType | None
    how: str  # The link's label, or the field that names it; empty if there is neither.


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


class ChangePoints(NamedTuple):
    """The moments at which what is known of an entity changes, in recorded time and in valid time."""

    recorded: list[datetime]
    valid: list[datetime]


def _claims_by_field(state: FactState, entity: Entity, page: int) -> tuple[list[list[ClaimState]], bool]:
    """The claims of each field on one page, in the order that they were first set; and whether more pages follow."""
    first_records = [
        (record_number, key) for id in entity.ids for key, record_number in state.view.field_keys(id).items()
    ]
    field_keys = list(dict.fromkeys(state.field_group(key)[0] for _, key in sorted(first_records)))
    remaining = field_keys[page * _FIELDS_PER_PAGE :]
    claims_by_field = [
        state.claims(*(keys.field_of(id, key) for id in entity.ids for key in state.field_group(field)))
        for field in remaining[:_FIELDS_PER_PAGE]
    ]
    return claims_by_field, len(remaining) > _FIELDS_PER_PAGE


def _claims_of_no_field(state: FactState, entity: Entity, page: int) -> tuple[list[ClaimState], bool]:
    """One page of its statements, notes and doubts, latest first; and whether more pages follow."""
    numbers = state.view.statements_about(entity.ids, limit=PAGE + 1, skip=page * PAGE)
    claims = state.claim_states(state.view.records_at(numbers[:PAGE]))
    return [claim for claim in reversed(claims) if "field" not in claim.body], len(numbers) > PAGE


def _field(state: FactState, claims: list[ClaimState], most_values: int) -> Field | None:
    """One field, from all its claims; None if none of them can be shown. The current value is never cut off."""
    values = [claim for claim in claims if claim.kind == "PATCH"]
    values.sort(key=lambda claim: (state.is_current(claim), claim.start, claim.applied), reverse=True)
    shown, cut_off = values[:most_values], values[most_values:]
    chain = present_all(state, sorted(shown, key=lambda claim: (claim.start, claim.applied), reverse=True))
    flags = present_all(state, (claim for claim in claims if claim.kind == "FLAG" and state.is_current(claim)))
    if not chain and not flags:
        return None
    return Field(
        name=(chain or flags)[0].field or "",
        current=next((claim for claim in chain if claim.current and claim.value is not None), None),
        chain=chain,
        earlier=len(cut_off),
        flags=flags,
    )


def _neighbours(state: FactState, entity: Entity, links: list[Link], claims: list[Claim]) -> list[Neighbour]:
    """The entities that it is linked to, that are the value of one of its fields, or that share a claim with it."""
    how_related = {link.entity_id: link.label or "" for link in links}
    for claim in claims:
        if claim.kind == "PATCH":
            ids = [other.id for other in state.find_entities(claim.value or "")]
        else:
            ids = claim.entity_ids
        for id in ids:
            how_related.setdefault(id, claim.field or "")
    return [
        Neighbour(other.id, other.name, other.type, how_related.get(other.id, ""))
        for other in state.visible_entities(state.entities(how_related))
        if other.id != entity.id
    ]


def dossier(state: FactState, name: str, page: int) -> Dossier | None:
    """None if the entity was not known yet."""
    entities = replay.select_entities(state, name)
    if not entities:
        return None
    entity = entities[0]
    claims_by_field, more_fields = _claims_by_field(state, entity, page)
    values_per_field = _VALUES_PER_PAGE // max(len(claims_by_field), 1)
    fields = [field for claims in claims_by_field if (field := _field(state, claims, values_per_field))]
    current_values = [field.current for field in fields if field.current]

    other_states, more_others = _claims_of_no_field(state, entity, page)
    others = present_all(state, other_states)
    current = [claim for claim in others if claim.current]
    remaining_links = links_of(state, entity)[page * PAGE :]
    return Dossier(
        entity=entity,
        fields=fields,
        statements=replay.by_layer([claim for claim in current if claim.kind == "ASSERT"]),
        notes=[claim for claim in current if claim.kind == "ANNOTATE"],
        flags=[claim for claim in current if claim.kind == "FLAG"],
        proposals=[claim for claim in others if claim.status == "PROPOSED"],
        set_aside=[claim for claim in others if claim.status in ("REJECTED", "EXPIRED") or claim.reason],
        neighbours=_neighbours(state, entity, remaining_links[:PAGE], current_values + current),
        followups=followups.about_entity(state, entity),
        more=more_others or more_fields or len(remaining_links) > PAGE,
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
