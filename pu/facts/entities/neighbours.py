"""The entities next to one: by a link, by a field of either that names the other, or by a statement about both."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Literal, NamedTuple

from pu.facts.claims.result import Claim
from pu.facts.entities.links import Link, links_of
from pu.facts.state import FactState
from pu.model.claims import ClaimState
from pu.model.entities import Entity
from pu.model.names import name_key
from pu.model.time import utc
from pu.model.vocabulary import EntityType
from pu.store.index import keys

PAGE = 40  # Links, and values that name the entity.
_MOST_VALUES_READ = 2000  # Of those that share a word with one of its names, the latest.


class Connection(NamedTuple):
    """One way in which a neighbour is next to an entity."""

    kind: Literal["link", "field"]
    label: str | None  # The link's label, or the field's name.
    outward: bool  # Whether it reads from the entity to the neighbour.
    recorded: datetime | None  # Of a link, which has no other date.


class Neighbour(NamedTuple):
    id: str
    name: str
    type: EntityType | None
    how: str  # The link's label, or the field that names it; empty if there is neither.
    connections: Sequence[Connection] = ()  # None, if the two only share a statement.


def neighbours(state: FactState, entity: Entity, claims: list[Claim], page: int) -> tuple[list[Neighbour], bool]:
    """One page of them, and whether more follow. `claims` are the entity's current claims on that page."""
    links = links_of(state, entity)[page * PAGE :]
    naming = _values_naming(state, entity)[page * PAGE :]
    connections: dict[str, list[Connection]] = {}
    for id, connection in (
        *(_by_link(state, link) for link in links[:PAGE]),
        *_by_own_fields(state, claims),
        *_by_their_fields(state, naming[:PAGE]),
    ):
        connections.setdefault(id, []).append(connection)
    for claim in claims:
        for id in claim.entity_ids:
            connections.setdefault(id, [])
    found = []
    for other in state.visible_entities(state.entities(connections)):
        if other.id != entity.id:
            own = list(dict.fromkeys(connections.get(other.id, ())))
            how = next((one.label for one in own if one.label), "")
            found.append(Neighbour(other.id, other.name, other.type, how, own))
    return found, len(links) > PAGE or len(naming) > PAGE


def _by_link(state: FactState, link: Link) -> tuple[str, Connection]:
    record = state.view.record(link.id)
    return link.entity_id, Connection("link", link.label, link.outward, utc(record.latest) if record else None)


def _by_own_fields(state: FactState, claims: list[Claim]) -> Iterator[tuple[str, Connection]]:
    for claim in claims:
        if claim.kind == "PATCH":
            for other in state.find_entities(claim.value or ""):
                yield other.id, Connection("field", claim.field, outward=True, recorded=None)


def _by_their_fields(state: FactState, values: list[ClaimState]) -> Iterator[tuple[str, Connection]]:
    for claim in values:
        if state.is_current(claim) and (owner := state.entity(claim.body["entities"][0])):
            yield owner.id, Connection("field", claim.body["field"], outward=False, recorded=None)


def _values_naming(state: FactState, entity: Entity) -> list[ClaimState]:
    """The visible values in force, of anyone's fields, that are one of an entity's names; the latest first."""
    numbers: set[int] = set()
    for name in entity.names:
        if terms := keys.content_terms(name):
            numbers.update(state.view.values_holding(max(terms, key=len), _MOST_VALUES_READ))
    names = set(map(name_key, entity.names))
    records = [record for record in state.view.claims_at(numbers) if name_key(record.body.get("value", "")) in names]
    return [claim for claim in reversed(state.claim_states(records)) if claim.in_force and state.claim_visible(claim)]
