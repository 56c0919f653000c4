"""Making entities, and giving them names, types, links and merges."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pu.facts.claims.request import choice, required, several
from pu.facts.state import FactState, looks_like_id
from pu.model import limits
from pu.model.entities import Entity
from pu.model.errors import PuError, quoted
from pu.model.names import OWNER_NAMES, field_key, name_key
from pu.model.vocabulary import ENTITY_TYPES, ME
from pu.store.draft import Draft

_MOST_AT_NAMES = 30


class Named(NamedTuple):
    id: str  # Of the record that was written or was there already: what `revert` takes.
    name: str
    changed: bool
    entity: Entity
    remarks: list[str]


def at_names(text: str) -> list[str]:
    """The names written as @Name or @{two words}. Addresses, handles in links and decorators in code are not names."""
    if "@" not in text:
        return []
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`|(?m:^[ \t]*@[a-z_][\w.]*[ \t]*\r?$)", " ", text)
    names = []
    for braced, bare, after in re.findall(
        r"(?<![A-Za-z0-9_./@+-])@(?:\{([^{}\n]{1,80})\}|([^\W\d_][\w-]{0,39}))(\.\w|[(/@]|)", prose
    ):
        if bare and bare[0] < "\u2e80":  # A name in letters ends where Chinese begins.
            bare = re.split("[^\0-\u2e7f]", bare)[0].rstrip("-_")
        elif len(bare) > 4:  # Without spaces or braces, there is no telling where a Chinese name ends.
            continue
        if name := braced.strip() or ("" if after else bare):
            names.append(name)
    return list(dict.fromkeys(names))[:_MOST_AT_NAMES]


def make_at_names(draft: Draft, text: str, private: bool) -> list[str]:
    """Make an entity for each @Name that is new, and return remarks about them."""
    remarks: list[str] = []
    for name in at_names(text):
        if not FactState(draft.view).find_entities(name):
            _create(draft, name, remarks, private=private)
    return remarks


def _create(draft: Draft, name: str, remarks: list[str], kind: str | None = None, *, private: bool) -> Entity:
    if looks_like_id(name) and draft.view.ids(name.lower()):
        raise PuError("bad-name", f"{quoted(name)} is the id of something that is not an entity.", "Give a name.")
    close = FactState(draft.view).close_to(name)
    body = draft.add("entity", name=name, entity_type=kind, private=bool(private))
    if close:
        known = " and ".join(quoted(entity.name) for entity in close)
        merge = f"pu entity merge {draft.view.short(body['id'])} {draft.view.short(close[0].id)}"
        remarks.append(f"{quoted(name)} is a new entity, close to {known}. If they are one: `{merge}`.")
    return Entity(body["id"], name, kind, [], private, [])


def ensure(draft: Draft, name: str, remarks: list[str], *, private: bool = False) -> Entity:
    """The entity with this name, made now if there is none."""
    name = name[1:].strip("{} ") or name if name.startswith("@") else name
    if found := FactState(draft.view).find_entity(name, hidden=True):
        return found
    if private:
        remarks.append(f"The new entity {quoted(name)} is private too: agents see nothing that names it.")
    return _create(draft, name, remarks, private=private)


def _named(draft: Draft, id: str, entity: Entity, changed: bool, remarks: list[str]) -> Named:
    state = FactState(draft.view)
    now = state.entity(entity.id) or entity
    if not state.visible_entities([now]):
        raise PuError("bad-name", "That name is not open to an agent.", "Leave it to the owner.")
    return Named(id, now.name, changed, now, remarks)


def _add_name(draft: Draft, entity: Entity, name: str, remarks: list[str], *, primary: bool = False) -> str:
    if name_key(name) in OWNER_NAMES and entity.id != ME:
        raise PuError("bad-name", f"{quoted(name)} always means you.", "To say that this is you, merge it into `me`.")
    state = FactState(draft.view)
    for other in state.visible_entities(state.find_entities(name)):
        if other.id != entity.id:
            remarks.append(f"{quoted(name)} now fits two: it also names {other.name} ({draft.view.short(other.id)}).")
    return str(draft.add("name", entity=entity.id, name=name, primary=primary)["id"])


def _add_aliases(draft: Draft, entity: Entity, aliases: Sequence[str], remarks: list[str]) -> list[str]:
    new = {name_key(name): name for name in (required(alias, "alias") for alias in several(aliases))}
    known = set(map(name_key, entity.names))
    return [_add_name(draft, entity, name, remarks) for key, name in new.items() if key not in known]


def add(draft: Draft, name: str, kind: str | None, aliases: Sequence[str], private: bool) -> Named:
    """Make an entity, or fill in the one of that name. One of another type is a namesake, and is left alone."""
    name, kind = required(name, "name"), None if kind is None else choice(kind, ENTITY_TYPES, "entity type")
    state, before = FactState(draft.view), draft.view.last_record
    remarks: list[str] = []
    fitting = [
        entity for entity in state.find_entities(name) if not kind or entity.type in (None, kind) or entity.id == ME
    ]
    if not fitting:
        entity = _create(draft, name, remarks, kind, private=private)
    else:
        entity = fitting[0] if len(fitting) == 1 else state.require_entity(name)
        if (kind and not entity.type) or (private and not entity.private):
            trait = draft.add("trait", entity=entity.id, entity_type=kind, private=bool(private))
            if private and not entity.private:
                remarks.append(f"It is private from now on. To undo that: `pu revert {draft.view.short(trait['id'])}`.")
    _add_aliases(draft, entity, aliases, remarks)
    return _named(draft, entity.id, entity, draft.view.last_record > before, remarks)


def alias(draft: Draft, name: str, aliases: Sequence[str]) -> Named:
    entity = FactState(draft.view).require_entity(name)
    remarks: list[str] = []
    ids = _add_aliases(draft, entity, aliases, remarks)
    return _named(draft, ids[-1] if ids else entity.id, entity, bool(ids), remarks)


def rename(draft: Draft, name: str, new_name: str) -> Named:
    """The old name stays as an alias."""
    entity, new_name = FactState(draft.view).require_entity(name), required(new_name, "name")
    remarks: list[str] = []
    id = entity.id if entity.name == new_name else _add_name(draft, entity, new_name, remarks, primary=True)
    return _named(draft, id, entity, id != entity.id, remarks)


def retype(draft: Draft, name: str, kind: str) -> Named:
    entity, kind = FactState(draft.view).require_entity(name), choice(kind, ENTITY_TYPES, "entity type")
    if entity.id == ME and kind != "person":
        raise PuError("bad-type", "`me` is always a person.", "Name another entity.")
    id = entity.id if entity.type == kind else draft.add("trait", entity=entity.id, entity_type=kind)["id"]
    return _named(draft, id, entity, id != entity.id, [])


def link(draft: Draft, first: str, second: str, label: str | None) -> Named:
    remarks: list[str] = []
    a, b = (ensure(draft, required(name, "name"), remarks) for name in (first, second))
    if a.id == b.id:
        raise PuError("same-entity", f"{quoted(first)} and {quoted(second)} are the same entity.", "Name two.")
    state, label = FactState(draft.view), limits.label(label, "label")
    for record in state.active(draft.view.records(*(f"link:{id}" for id in a.ids))):
        ends = state.entities(record.body["entities"])
        if record.body.get("label") == label and (ends == [a, b] or (ends == [b, a] and not label)):
            return _named(draft, record.body["id"], a, False, remarks)
    return _named(draft, draft.add("link", entities=[a.id, b.id], label=label)["id"], a, True, remarks)


def merge(draft: Draft, name: str, into: str) -> Named:
    """The first entity becomes part of the second, whose name it takes. The owner always stays `me`."""
    state = FactState(draft.view)
    absorbed, survivor = state.require_entity(name), state.require_entity(into)
    if absorbed.id == survivor.id:
        return _named(draft, survivor.id, survivor, False, [])
    ours, theirs = (
        {
            state.field_group(c.body["field"])[0]: c
            for c in state.about(entity)
            if c.kind == "PATCH" and c.value and state.is_current(c) and state.claim_visible(c)
        }
        for entity in (absorbed, survivor)
    )
    remarks = [
        f"They differ on {claim.body['field']}: {quoted(claim.value)} and {quoted(theirs[key].value)}."
        " The one that starts later holds."
        for key, claim in ours.items()
        if key in theirs and claim.value != theirs[key].value
    ]
    return _named(draft, draft.add("merge", entity=absorbed.id, into=survivor.id)["id"], survivor, True, remarks)


def alias_field(draft: Draft, field: str, other: str) -> str | None:
    """Make two field names one field. Returns the new record's id, or None if they were one already."""
    field, other = required(field, "field name"), required(other, "field name")
    if field_key(other) in FactState(draft.view).field_group(field):
        return None
    return str(draft.add("field", field=field, alias=other)["id"])
