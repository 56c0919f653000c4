"""Making entities, and giving them names, types, links and merges."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pu.facts.arguments import choice, required, several
from pu.facts.state import FactState, looks_like_id
from pu.model import limits
from pu.model.entities import Entity
from pu.model.errors import PuError, quoted
from pu.model.messages import Message
from pu.model.names import OWNER_NAMES, field_key, name_key
from pu.model.vocabulary import ENTITY_TYPES, ME, EntityType
from pu.store.draft import Draft
from pu.store.index import keys

# These patterns are compiled only when a text has an @ in it.
_CODE = (
    r"(?s)```.*?```"  # A fenced block.
    r"|`[^`\n]*`"  # Code within a line.
    r"|(?m:^[ \t]*@[a-z_][\w.]*[ \t]*\r?$)"  # A decorator on a line of its own.
)
_AT_NAME = (
    r"(?<![A-Za-z0-9_./@+-])@"  # Not inside an address or a link.
    r"(?:\{([^{}\n]{1,80})\}|([^\W\d_][\w-]{0,39}))"  # A name in braces, or a bare word that starts with a letter.
    r"(\.\w|[(/@]|)"  # What follows, if it shows the word to be a domain, a call or a path.
)
_FIRST_CJK = "\u2e80"
_CJK_OR_LATER = "[^\0-\u2e7f]"
_LONGEST_BARE_CJK_NAME = 4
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
    names = []
    for braced, bare, code_suffix in re.findall(_AT_NAME, re.sub(_CODE, " ", text)):
        if braced:
            names.append(braced.strip())
        elif not code_suffix:
            names.append(_bare_name(bare))
    return list(dict.fromkeys(name for name in names if name))[:_MOST_AT_NAMES]


def _bare_name(word: str) -> str:
    """The name that the word after an @ begins with; empty if there is no telling where it ends."""
    if word[0] < _FIRST_CJK:  # A name in letters ends where Chinese begins.
        return re.split(_CJK_OR_LATER, word)[0].rstrip("-_")
    # Chinese has no spaces, so a longer run is a name together with the words after it.
    return word if len(word) <= _LONGEST_BARE_CJK_NAME else ""


def make_at_names(draft: Draft, text: str, private: bool) -> list[str]:
    """Make an entity for each @Name that is new, and return remarks about them."""
    remarks: list[str] = []
    for name in at_names(text):
        if not FactState(draft.view).find_entities(name):
            _create(draft, name, remarks, private=private)
    return remarks


def _create(draft: Draft, name: str, remarks: list[str], kind: EntityType | None = None, *, private: bool) -> Entity:
    view = draft.view
    if looks_like_id(name) and view.ids(name.lower()):
        cause = f"{quoted(name)} is the id of something that is not an entity."
        raise PuError("bad-name", cause, "Give a name.", name=name)
    similar = FactState(view).similar_entities(name)
    id = draft.add("entity", name=name, entity_type=kind, private=bool(private))["id"]
    if similar:
        remarks.append(
            Message(
                "facts.similar-entity",
                name=quoted(name),
                similar=" and ".join(quoted(entity.name) for entity in similar),
                new=view.short(id),
                known=view.short(similar[0].id),
            )
        )
    return Entity(id=id, name=name, type=kind, aliases=[], private=private, merged=[])


def ensure(draft: Draft, name: str, remarks: list[str], *, private: bool = False) -> Entity:
    """The entity with this name or @Name, made now if there is none. It may be one that the view may not show."""
    if name.startswith("@"):
        name = name[1:].strip("{} ") or name
    if found := FactState(draft.view).find_entity(name, hidden=True):
        return found
    if private:
        remarks.append(f"The new entity {quoted(name)} is private too: agents see nothing that names it.")
    return _create(draft, name, remarks, private=private)


def _result(draft: Draft, record_id: str, entity: Entity, remarks: list[str], *, changed: bool) -> Named:
    """The result of an edit, with the entity as it is afterwards. An agent's edit of a private one is refused."""
    state = FactState(draft.view)
    edited = state.entity(entity.id) or entity
    if not state.visible_entities([edited]):
        raise PuError("bad-name", "That name is not open to an agent.", "Leave it to the owner.")
    return Named(record_id, edited.name, changed, edited, remarks)


def _add_name(draft: Draft, entity: Entity, name: str, remarks: list[str], *, primary: bool = False) -> str:
    """Returns the id of the new record."""
    if name_key(name) in OWNER_NAMES and entity.id != ME:
        hint = "To say that this is you, merge it into `me`."
        raise PuError("bad-name", f"{quoted(name)} always means you.", hint, name=name)
    state = FactState(draft.view)
    for other in state.visible_entities(state.find_entities(name)):
        if other.id != entity.id:
            remarks.append(f"{quoted(name)} now fits two: it also names {other.name} ({draft.view.short(other.id)}).")
    return draft.add("name", entity=entity.id, name=name, primary=primary)["id"]


def _add_aliases(draft: Draft, entity: Entity, aliases: Sequence[str], remarks: list[str]) -> list[str]:
    """Add those that it does not have yet, and return the ids of the new records."""
    names = [required(alias, "alias") for alias in several(aliases)]
    by_key = {name_key(name): name for name in names}
    known_keys = set(map(name_key, entity.names))
    return [_add_name(draft, entity, name, remarks) for key, name in by_key.items() if key not in known_keys]


def add(draft: Draft, name: str, kind: str | None, aliases: Sequence[str], private: bool) -> Named:
    """Make an entity, or fill in the one of that name. One of another type is a namesake, and is left alone."""
    name = required(name, "name")
    entity_type = None if kind is None else choice(kind, ENTITY_TYPES, "entity type")
    state = FactState(draft.view)
    last_record_before = draft.view.last_record
    remarks: list[str] = []
    fitting = [entity for entity in state.find_entities(name) if not _is_namesake(entity, entity_type)]
    if fitting:
        entity = fitting[0] if len(fitting) == 1 else state.require_entity(name)
        _fill_in(draft, entity, entity_type, private, remarks)
    else:
        entity = _create(draft, name, remarks, entity_type, private=private)
    _add_aliases(draft, entity, aliases, remarks)
    return _result(draft, entity.id, entity, remarks, changed=draft.view.last_record > last_record_before)


def add_namesake(draft: Draft, name: str, kind: EntityType, private: bool) -> Entity:
    """Make an entity although another has its name."""
    return _create(draft, required(name, "name"), [], kind, private=private)


def _is_namesake(entity: Entity, wanted_type: EntityType | None) -> bool:
    """Whether an entity with the wanted name is of another type. The owner has no namesakes."""
    return wanted_type is not None and entity.type not in (None, wanted_type) and entity.id != ME


def _fill_in(draft: Draft, entity: Entity, entity_type: EntityType | None, private: bool, remarks: list[str]) -> None:
    gains_type = entity_type is not None and entity.type is None
    becomes_private = private and not entity.private
    if gains_type or becomes_private:
        trait = draft.add("trait", entity=entity.id, entity_type=entity_type, private=bool(private))
        if becomes_private:
            remarks.append(Message("facts.now-private", short=draft.view.short(trait["id"])))


def alias(draft: Draft, name: str, aliases: Sequence[str]) -> Named:
    entity = FactState(draft.view).require_entity(name)
    remarks: list[str] = []
    record_ids = _add_aliases(draft, entity, aliases, remarks)
    return _result(draft, record_ids[-1] if record_ids else entity.id, entity, remarks, changed=bool(record_ids))


def rename(draft: Draft, name: str, new_name: str) -> Named:
    """The old name stays as an alias."""
    entity = FactState(draft.view).require_entity(name)
    new_name = required(new_name, "name")
    if entity.name == new_name:
        return _result(draft, entity.id, entity, [], changed=False)
    remarks: list[str] = []
    record_id = _add_name(draft, entity, new_name, remarks, primary=True)
    return _result(draft, record_id, entity, remarks, changed=True)


def retype(draft: Draft, name: str, kind: str) -> Named:
    entity = FactState(draft.view).require_entity(name)
    entity_type = choice(kind, ENTITY_TYPES, "entity type")
    if entity.id == ME and entity_type != "person":
        raise PuError("bad-type", "`me` is always a person.", "Name another entity.", type=entity_type)
    if entity.type == entity_type:
        return _result(draft, entity.id, entity, [], changed=False)
    trait = draft.add("trait", entity=entity.id, entity_type=entity_type)
    return _result(draft, trait["id"], entity, [], changed=True)


def same_entity_error(first: str, second: str) -> PuError:
    """For two names that were to be of two entities."""
    cause = f"{quoted(first)} and {quoted(second)} are the same entity."
    return PuError("same-entity", cause, "Name two.", first=first, second=second)


def link(draft: Draft, first: str, second: str, label: str | None) -> Named:
    """Link two entities, making them if need be. A label reads from the first to the second."""
    remarks: list[str] = []
    start = ensure(draft, required(first, "name"), remarks)
    end = ensure(draft, required(second, "name"), remarks)
    if start.id == end.id:
        raise same_entity_error(first, second)
    label = limits.label(label, "label")
    if known_id := _known_link(FactState(draft.view), start, end, label):
        return _result(draft, known_id, start, remarks, changed=False)
    body = draft.add("link", entities=[start.id, end.id], label=label)
    return _result(draft, body["id"], start, remarks, changed=True)


def _known_link(state: FactState, start: Entity, end: Entity, label: str | None) -> str | None:
    """The id of the same link, if it is there. One with no label has no direction."""
    for record in state.active(state.view.records(*map(keys.links_of, start.ids))):
        ends = state.entities(record.body["entities"])
        same_ends = ends == [start, end] or (not label and ends == [end, start])
        if same_ends and record.body.get("label") == label:
            return record.body["id"]
    return None


def merge(draft: Draft, name: str, into: str) -> Named:
    """The first entity becomes part of the second, whose name it takes. The owner always stays `me`."""
    state = FactState(draft.view)
    absorbed, survivor = state.require_entity(name), state.require_entity(into)
    if absorbed.id == survivor.id:
        return _result(draft, survivor.id, survivor, [], changed=False)
    survivors_values = state.current_values(survivor)
    remarks = []
    for key, claim in state.current_values(absorbed).items():
        other = survivors_values.get(key)
        if other and other.value != claim.value:
            remarks.append(
                f"They differ on {claim.body['field']}: {quoted(claim.value)} and {quoted(other.value)}."
                " The one that starts later holds."
            )
    body = draft.add("merge", entity=absorbed.id, into=survivor.id)
    return _result(draft, body["id"], survivor, remarks, changed=True)


def alias_field(draft: Draft, field: str, other: str) -> str | None:
    """Make two field names one field. Returns the new record's id, or None if they were one already."""
    field, other = required(field, "field name"), required(other, "field name")
    if field_key(other) in FactState(draft.view).field_group(field):
        return None
    return draft.add("field", field=field, alias=other)["id"]
