"""Who an entity is, after its names, types and merges: a pure fold."""

from collections.abc import Iterable
from typing import NamedTuple

from pu.model.claims import made, reverted
from pu.model.names import name_key
from pu.model.records import Record
from pu.model.vocabulary import ME


class Entity(NamedTuple):
    id: str
    name: str
    type: str | None
    aliases: list[str]
    private: bool
    merged: list[str]  # The ids of the entities that were merged into it.

    @property
    def ids(self) -> list[str]:
        return [self.id, *self.merged]

    @property
    def names(self) -> list[str]:
        return [self.name, *self.aliases]


def fold(records: Iterable[Record]) -> dict[str, Entity]:
    """Each entity among `records` by id. The id of a merged one leads to the entity that it became part of."""
    ordered = sorted(records, key=made)
    gone = reverted(ordered)
    bodies = [record.body for record in ordered if record.body["id"] not in gone]
    parent = {ME: ME} | {body["id"]: body["id"] for body in bodies if body["type"] == "entity"}

    def root(id: str) -> str:
        while parent[id] != id:
            id = parent[id]
        return id

    for body in bodies:
        if body["type"] == "merge" and body["entity"] in parent and body["into"] in parent:
            absorbed, survivor = root(body["entity"]), root(body["into"])
            parent.update({survivor: ME} if absorbed == ME else {absorbed: survivor})

    names: dict[str, list[str]] = {ME: ["me"]}
    types: dict[str, str] = {ME: "person"}
    private = set()
    for body in sorted(bodies, key=lambda body: body["type"] != "entity"):
        id = body["id"] if body["type"] == "entity" else body.get("entity", "")
        if body["type"] in ("entity", "name", "trait") and id in parent:
            if "name" in body:
                known = names.setdefault(id, [])
                known.insert(0 if "primary" in body else len(known), body["name"])
            if "entity_type" in body:
                types[id] = body["entity_type"]
            if "private" in body:
                private.add(id)

    members: dict[str, list[str]] = {id: [id] for id in parent if parent[id] == id}
    for id in parent:
        if parent[id] != id:
            members[root(id)].append(id)
    entities = {}
    for first, ids in members.items():
        distinct: dict[str, str] = {}
        for name in (name for id in ids for name in names[id]):
            distinct.setdefault(name_key(name), name)
        name, *aliases = distinct.values()
        kind = next((types[id] for id in ids if id in types), None)
        entities.update(dict.fromkeys(ids, Entity(first, name, kind, aliases, not private.isdisjoint(ids), ids[1:])))
    return entities
