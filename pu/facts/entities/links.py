"""The links between entities."""

from typing import NamedTuple

from pu.facts.state import Memory
from pu.model.entities import Entity


class Link(NamedTuple):
    id: str
    entity: str  # The name at the other end.
    entity_id: str
    label: str | None
    outward: bool  # Whether the label reads from this entity to the other.


def links_of(memory: Memory, entity: Entity) -> list[Link]:
    found = []
    for record in memory.active(memory.view.records(*(f"link:{id}" for id in entity.ids))):
        ends = memory.entities(record.body["entities"])
        if len(ends) == 2 and memory.may_show(record):
            outward = ends[0].id == entity.id
            found.append(
                Link(record.body["id"], ends[outward].name, ends[outward].id, record.body.get("label"), outward)
            )
    return found
