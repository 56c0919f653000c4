"""What each entity is called and what it is, once its names, traits and merges are applied: a pure fold."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from pu.model.claims import made, reverted
from pu.model.names import name_key
from pu.model.records import Record
from pu.model.vocabulary import ME, EntityType

if TYPE_CHECKING:
    from pu.model.record_types import Body, EntityBody, NameBody, TraitBody


class Entity(NamedTuple):
    id: str
    name: str
    type: EntityType | None
    aliases: list[str]
    private: bool
    merged: list[str]  # The ids of the entities that were merged into it.

    @property
    def ids(self) -> list[str]:
        return [self.id, *self.merged]

    @property
    def names(self) -> list[str]:
        return [self.name, *self.aliases]


class _Details:
    """The names, type and privacy that each entity has by itself, before any merge."""

    def __init__(self) -> None:
        self.names: dict[str, list[str]] = {ME: ["me"]}  # The primary name comes first.
        self.types: dict[str, EntityType] = {ME: "person"}
        self.private: set[str] = set()

    def apply(self, id: str, body: "EntityBody | NameBody | TraitBody") -> None:
        if body["type"] != "trait":
            names = self.names.setdefault(id, [])
            names.insert(0 if "primary" in body else len(names), body["name"])
        if body["type"] != "name" and "entity_type" in body:
            self.types[id] = body["entity_type"]
        if "private" in body:
            self.private.add(id)

    def combined(self, ids: list[str]) -> Entity:
        """The one entity that these have become. The first is the one that the others were merged into."""
        spellings: dict[str, str] = {}
        for id in ids:
            for name in self.names[id]:
                spellings.setdefault(name_key(name), name)
        name, *aliases = spellings.values()
        return Entity(
            id=ids[0],
            name=name,
            type=next((self.types[id] for id in ids if id in self.types), None),
            aliases=aliases,
            private=not self.private.isdisjoint(ids),
            merged=ids[1:],
        )


def fold(records: "Iterable[Record[Body]]") -> dict[str, Entity]:
    """Each entity among `records` by id. The id of a merged one leads to the entity that it became part of."""
    ordered = sorted(records, key=made)
    reverted_ids = reverted(ordered)
    bodies = [record.body for record in ordered if record.body["id"] not in reverted_ids]

    # The records that make entities go first: after a pull, a name may seem older than its entity.
    details = _Details()
    for body in bodies:
        if body["type"] == "entity":
            details.apply(body["id"], body)
    for body in bodies:
        if (body["type"] == "name" or body["type"] == "trait") and body["entity"] in details.names:
            details.apply(body["entity"], body)

    entities: dict[str, Entity] = {}
    for ids in _merged_groups(details.names, bodies):
        entities.update(dict.fromkeys(ids, details.combined(ids)))
    return entities


def _merged_groups(entity_ids: Iterable[str], bodies: "list[Body]") -> Iterable[list[str]]:
    """The ids in groups that the merges among `bodies` have made one entity, each group with its survivor first."""
    merged_into = {id: id for id in entity_ids}

    def survivor_of(id: str) -> str:
        while merged_into[id] != id:
            id = merged_into[id]
        return id

    for body in bodies:
        if body["type"] == "merge" and body["entity"] in merged_into and body["into"] in merged_into:
            absorbed, survivor = survivor_of(body["entity"]), survivor_of(body["into"])
            if absorbed == ME:  # The owner keeps their id, whichever way the merge was made.
                absorbed, survivor = survivor, ME
            merged_into[absorbed] = survivor

    groups = {id: [id] for id, parent in merged_into.items() if parent == id}
    for id, parent in merged_into.items():
        if parent != id:
            groups[survivor_of(id)].append(id)
    return groups.values()
