"""The links between entities."""

from typing import NamedTuple

from pu.facts.state import FactState
from pu.model.entities import Entity
from pu.store.index import keys


class Link(NamedTuple):
    id: str
    entity: str  # The name at the other end.
    entity_id: str
    label: str | None
    outward: bool  # Whether the label reads from this entity to the other.


def links_of(state: FactState, entity: Entity) -> list[Link]:
    """The visible links to and from an entity, oldest first."""
    links = []
    for record in state.active(state.view.records(*map(keys.links_of, entity.ids))):
        ends = state.entities(record.body["entities"])
        # A link has only one end left if its two were merged, or one was forgotten.
        if len(ends) == 2 and state.record_visible(record):
            first, second = ends
            outward = first.id == entity.id
            other = second if outward else first
            links.append(Link(record.body["id"], other.name, other.id, record.body.get("label"), outward))
    return links
