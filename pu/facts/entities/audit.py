"""An entity as an auditor wants it: each field with its whole chain, what was turned down, and when anything changed.

Its fields, statements and links come a page at a time, so that ten thousand of them cost no more than a hundred.
"""

from datetime import datetime
from typing import NamedTuple

from pu.facts import followups, replay
from pu.facts.claims.result import Claim, present_all
from pu.facts.entities.links import Link, links_of
from pu.facts.followups import Followup
from pu.facts.state import FactState
from pu.model.claims import FOREVER, ClaimState
from pu.model.entities import Entity
from pu.model.time import utc

PAGE = 40
_CHAIN_LINKS = 200  # Shared among the fields of a page.
_FIELDS = 60
_STOPS = 120


class Field(NamedTuple):
    name: str
    current: Claim | None
    chain: list[Claim]  # Its latest claims of any status, the latest start first.
    earlier: int  # How many more there are.
    flags: list[Claim]


class Neighbour(NamedTuple):
    id: str
    name: str
    type: str | None
    how: str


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
    """The moments at which an entity's picture changes, on each clock."""

    recorded: list[datetime]
    valid: list[datetime]


def _field_claims(state: FactState, entity: Entity, page: int) -> tuple[list[list[ClaimState]], bool]:
    """The claims of one page of its fields, in the order that they were first set, and whether there is another."""
    query = "SELECT key, min(r) FROM subjects WHERE key >= ?1 AND key < ?1 || char(1114111) AND +r <= ?2 GROUP BY key"
    rows = [row for id in entity.ids for row in state.view.db.execute(query, (f"field:{id}:", state.view.last_record))]
    keys = (key.split(":", 2)[2] for key, _ in sorted(rows, key=lambda row: row[1]))
    names = list(dict.fromkeys(state.field_group(key)[0] for key in keys))[page * _FIELDS :]
    groups = [
        state.claims(*(f"field:{id}:{key}" for id in entity.ids for key in state.field_group(name)))
        for name in names[:_FIELDS]
    ]
    return groups, len(names) > _FIELDS


def _others(state: FactState, entity: Entity, page: int) -> tuple[list[ClaimState], bool]:
    """One page of its claims that belong to no field, latest first, and whether there is another."""
    view, keys = state.view, ",".join(f"'claim:{id}'" for id in entity.ids)
    query = (
        f"SELECT DISTINCT r FROM subjects JOIN claims USING (r) WHERE key IN ({keys}) AND kind != 'PATCH' AND r <= ?"
    )
    rows = view.db.execute(
        f"{query} ORDER BY r DESC LIMIT ? OFFSET ?", (view.last_record, PAGE + 1, page * PAGE)
    ).fetchall()
    found = state.claim_states(view.records_at([order for (order,) in rows[:PAGE]]))
    return [claim for claim in reversed(found) if "field" not in claim.body], len(rows) > PAGE


def _field(state: FactState, claims: list[ClaimState], most: int) -> Field | None:
    patches = [claim for claim in claims if claim.kind == "PATCH"]
    ranked = sorted(patches, key=lambda claim: (state.is_current(claim), claim.start, claim.applied), reverse=True)
    chain = present_all(state, sorted(ranked[:most], key=lambda claim: (claim.start, claim.applied), reverse=True))
    flags = present_all(state, (claim for claim in claims if claim.kind == "FLAG" and state.is_current(claim)))
    current = next((claim for claim in chain if claim.current and claim.value is not None), None)
    return Field((chain or flags)[0].field or "", current, chain, len(ranked[most:]), flags) if chain or flags else None


def _neighbours(state: FactState, entity: Entity, links: list[Link], claims: list[Claim]) -> list[Neighbour]:
    how = {link.entity_id: link.label or "" for link in links}
    for claim in claims:
        named = (
            [other.id for other in state.find_entities(claim.value or "")]
            if claim.kind == "PATCH"
            else claim.entity_ids
        )
        how |= {id: claim.field or "" for id in named if id not in how}
    found = (other for other in state.visible_entities(state.entities(how)) if other.id != entity.id)
    return [Neighbour(other.id, other.name, other.type, how.get(other.id, "")) for other in found]


def dossier(state: FactState, name: str, page: int) -> Dossier | None:
    """None if the entity was not known yet."""
    for entity in replay.chosen(state, name):
        groups, more_fields = _field_claims(state, entity, page)
        most = _CHAIN_LINKS // max(len(groups), 1)
        fields = [field for claims in groups if (field := _field(state, claims, most))]
        claim_states, more = _others(state, entity, page)
        others = present_all(state, claim_states)
        current = [claim for claim in others if claim.current]
        links = links_of(state, entity)[page * PAGE :]
        held = [field.current for field in fields if field.current]
        return Dossier(
            entity,
            fields,
            replay.by_layer([claim for claim in current if claim.kind == "ASSERT"]),
            [claim for claim in current if claim.kind == "ANNOTATE"],
            [claim for claim in current if claim.kind == "FLAG"],
            [claim for claim in others if claim.status == "PROPOSED"],
            [claim for claim in others if claim.status in ("REJECTED", "EXPIRED") or claim.reason],
            _neighbours(state, entity, links[:PAGE], [*held, *current]),
            followups.among(state, state.view.records(*(f"followup:{id}" for id in entity.ids))),
            more or more_fields or len(links) > PAGE,
        )
    return None


def stops(state: FactState, entity: Entity) -> ChangePoints:
    view = state.view
    claims = [claim for group in _field_claims(state, entity, 0)[0] for claim in group] + _others(state, entity, 0)[0]
    claims = [claim for claim in claims if state.claim_visible(claim)]
    records = view.records(*(f"{kind}:{id}" for kind in ("entity", "link", "followup") for id in entity.ids))
    records += view.records(*(f"of:{record.body['id']}" for record in records))
    recorded = {record.time for record in (*records, *(r for c in claims for r in (*c.evidence, *c.decisions)))}
    valid = {moment for claim in claims if claim.in_force for moment in (claim.start, claim.end) if moment < FOREVER}
    # On the recorded clock, valid time moves too, so a value that was entered ahead of its day starts there.
    recorded |= {moment for moment in valid if recorded and min(recorded) < moment < view.now}

    def thinned(moments: set[int]) -> list[datetime]:
        """Of moments within a minute of each other, the last stands for all, unless there are only a few."""
        ordered = sorted(moments)
        apart = [a for a, b in zip(ordered, [*ordered[1:], FOREVER], strict=False) if b - a > 60_000_000]
        kept = ordered if len(ordered) <= 24 and len(apart) < 3 else apart
        return [utc(moment) for moment in kept[-1 :: -(len(kept) // _STOPS + 1)][::-1]]

    return ChangePoints(thinned(recorded), thinned(valid))
