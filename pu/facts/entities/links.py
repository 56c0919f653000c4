"""The links between entities."""

from typing import NamedTuple

from pu.facts.state import FactState
from pu.model.entities import Entity


class Link(NamedTuple):
    id: str
    entity: str  # The name at the other end.
    entity_id: str
    label: str | None
    outward: bool  # Whether the label reads from this entity to the other.


def links_of(state: FactState, entity: Entity) -> list[Link]:
    found = []
    for record in state.active(state.view.records(*(f"link:{id}" for id in entity.ids))):
        ends = state.entities(record.body["entities"])
        if len(ends) == 2 and state.record_visible(record):
            outward = ends[0].id == entity.id
            found.append(
                Link(record.body["id"], ends[outward].name, ends[outward].id, record.body.get("label"), outward)
            )
    return found
