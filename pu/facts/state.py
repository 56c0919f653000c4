"""The entities and claims of one view, fetched from the index and folded only as they are needed."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, TypeVar

from pu.facts.privacy.records import agent_may_see, secret_test, visible_entities
from pu.model import claims, entities, fields
from pu.model.claims import FOREVER, ClaimState, made, of_type, reverted
from pu.model.entities import Entity
from pu.model.errors import NotFoundError, PuError, quoted
from pu.model.messages import Message
from pu.model.names import OWNER_NAMES, edit_distance, field_key, name_key
from pu.model.records import SHORT_ID, Record
from pu.model.vocabulary import ME
from pu.store.index import keys
from pu.store.index.keys import content_terms
from pu.store.index.view import View

if TYPE_CHECKING:
    from pu.model.record_types import Body, ClaimBody, MergeBody
    from pu.store.index.keys import Identity, Key

    AnyBody = TypeVar("AnyBody", bound=Body)

_FULL_ID = 20

# For suggesting the entity that a mistyped name may mean.
_SHORT_NAME = 3  # From this length, a name may have one typo.
_LONG_NAME = 8  # From this length, two.
_MOST_SIMILAR_SPELLINGS = 20
_COMMON_NAME_TERM = 20  # A word that is in this many names says nothing about which is meant.
_MOST_SUGGESTIONS = 3


def looks_like_id(typed: str, length: int = SHORT_ID) -> bool:
    """Whether this could be an id, or at least the first `length` characters of one."""
    return length <= len(typed) <= _FULL_ID and not typed.lower().strip("0123456789abcdef")


def entity_id_of(body: Identity) -> str:
    """The entity that a record makes, names, describes or merges away."""
    return body["id"] if body["type"] == "entity" else body["entity"]


class FactState:
    """What a view's records amount to at the valid time `on`, which is the view's own moment unless it is given.

    It caches what it has folded, so make a new one after adding to a draft. Unless a method says otherwise, it
    includes private things: pass them through `visible_entities`, `claim_visible` or `redact` before showing them.
    """

    def __init__(self, view: View, on: int | None = None) -> None:
        self.view = view
        self.on = view.now if on is None else on
        self._entities: dict[str, Entity] = {}  # By id, those that were merged away included.
        self._claims: dict[str, ClaimState] = {}
        self._remarks: dict[str, list[ClaimState]] = {}  # By the id of the claim that they are about.
        self._fields: dict[tuple[str, str], list[ClaimState]] = {}  # By the entity's id and the field's first key.
        self._patches: dict[tuple[str, str], list[ClaimState]] = {}  # What `field` gave, by its arguments.
        self._holders: dict[str, list[ClaimState]] = {}  # By the id of the field's first claim.
        self._successors: dict[str, ClaimState] = {}
        self._secret_test: Callable[[str], bool] | None = None
        self._field_groups: dict[str, list[str]] | None = None

    def active(self, records: Iterable[Record[AnyBody]]) -> list[Record[AnyBody]]:
        """Those of these names, links, policies and the like that have not been reverted, oldest first."""
        ordered = sorted(records, key=made)
        reverted_ids = reverted(self.following(ordered))
        return [record for record in ordered if record.body["id"] not in reverted_ids]

    def following(self, records: Iterable[Record[Body]]) -> list[Record[keys.Following]]:
        """The decisions, evidence, steps, feedback, notes and corrections that refer to any of these records."""
        return self.view.records(*(keys.following(record.body["id"]) for record in records))

    # Entities

    def entities(self, ids: Iterable[str]) -> list[Entity]:
        """What these ids stand for after merges, each once. Ids of entities that do not exist are passed over."""
        wanted = list(dict.fromkeys(ids))
        if missing := {id for id in wanted if id not in self._entities}:
            self._load_entities(missing)
        found = (self._entities[id] for id in wanted if id in self._entities)
        return list({entity.id: entity for entity in found}.values())

    def _load_entities(self, ids: set[str]) -> None:
        """Fold these entities, and all those that a chain of merges joins them to."""
        fetched: set[str] = set()
        records: dict[int, Record[Body]] = {}
        to_fetch = ids
        while to_fetch:
            fetched |= to_fetch
            records.update((record.order, record) for record in self.view.records(*map(keys.identity_of, to_fetch)))
            merges: list[Record[MergeBody]] = of_type(records.values(), "merge")
            to_fetch = {id for merge in merges for id in (merge.body["entity"], merge.body["into"])} - fetched
        decisions = self.following(record for record in records.values() if record.body["type"] != "entity")
        folded = entities.fold([*records.values(), *decisions])
        for id, entity in folded.items():
            if id in fetched:
                named_by_hide = any(map(self.view.is_in_hide, entity.ids))
                self._entities[id] = entity._replace(private=True) if named_by_hide else entity

    def entity(self, id: str) -> Entity | None:
        return self._entities.get(id) or next(iter(self.entities([id])), None)

    def everyone(self) -> list[Entity]:
        """The entities that this view may show: the owner, then the others in the order that they were made."""
        ids = [record.body["id"] for record in self.view.records(keys.ENTITIES)]
        return self.visible_entities(self.entities([ME, *ids]))

    def filed_under(self, *wanted: Key[Identity]) -> list[Entity]:
        """The entities whose records the index files under any of these keys."""
        return self.entities(entity_id_of(record.body) for record in self.view.records(*wanted))

    def find_entities(self, typed: str) -> list[Entity]:
        """The entities with this name, or else the one with this id."""
        key = name_key(typed)
        if key in OWNER_NAMES:
            return self.entities([ME])
        # The index also leads to an entity by a name that has been reverted.
        found = [entity for entity in self.filed_under(keys.named(key)) if key in map(name_key, entity.names)]
        if not found and looks_like_id(key):
            return self.entities([ME] if ME.startswith(key) else self.view.ids(key))
        return found

    def find_entity(self, typed: str, *, hidden: bool = False) -> Entity | None:
        """The one visible entity with this name or id. With `hidden`, a private one is given if none is visible.

        A word for a relative that is nobody's name stands for the entity that has another word for them.
        """
        matches = self.find_entities(typed) or self.find_relative(typed)
        visible = self.visible_entities(matches)
        if len(visible) > 1:
            listed = "; ".join(
                f"{entity.name} ({entity.type or 'untyped'}, {self.view.short(entity.id)})" for entity in visible
            )
            cause = f"{quoted(typed)} fits more than one entity: {listed}."
            ids = [entity.id for entity in visible]
            raise PuError("ambiguous-entity", cause, Message("facts.ambiguous-entity"), name=typed, candidates=ids)
        if visible:
            return visible[0]
        return matches[0] if hidden and matches else None

    def find_relative(self, typed: str, *, by_link: bool = True) -> list[Entity]:
        """The one entity, if any, that a word for the owner's relative stands for. A visible one is preferred.

        It has another such word as a name. Or else, with `by_link`, it is the owner's only relative of that kind.
        """
        from pu.facts.entities.kin import kin_meant, names_of

        kin = kin_meant(typed)
        if kin is None:
            return []
        names = set(names_of(kin))
        filed = self.filed_under(*map(keys.named, names))
        found = [entity for entity in filed if not names.isdisjoint(map(name_key, entity.names))]
        if not found and by_link and kin.is_only_one:
            found = self._linked_to_owner(kin.words)[::-1]
        return (self.visible_entities(found) or found)[:1]

    def _linked_to_owner(self, labels: list[str]) -> list[Entity]:
        """A private link is passed over: filing a public fact by it would give it away."""
        links = (record.body for record in self.active(self.view.records(keys.links_of(ME))))
        return self.entities(
            link["entities"][1]
            for link in links
            if link["entities"][0] == ME and name_key(link.get("label", "")) in labels and "private" not in link
        )

    def require_entity(self, typed: str) -> Entity:
        """The one visible entity with this name or id. If there is none, the error suggests similar names."""
        entity = self.find_entity(typed)
        if entity is None:
            similar = [other.name for other in self.similar_entities(typed)]
            hint = f"Did you mean {' or '.join(similar)}?" if similar else Message("facts.list-entities")
            cause = f"There is no entity called {quoted(typed)}."
            raise NotFoundError("no-entity", cause, hint, name=typed, similar=similar)
        return entity

    def similar_entities(self, name: str) -> list[Entity]:
        """A few visible entities whose name is a typo or two away from `name`, or holds it, or is part of it."""
        found = self._spelt_like(name)
        found += [entity for entity in self._sharing_words_with(name) if entity not in found]
        return self.visible_entities(found)[:_MOST_SUGGESTIONS]

    def _spelt_like(self, name: str) -> list[Entity]:
        """Only the names with the same first letter are compared."""
        key = name_key(name)
        max_typos = 2 if len(key) >= _LONG_NAME else 1 if len(key) >= _SHORT_NAME else 0
        similar = [other for other in self.view.name_keys(key[:1]) if edit_distance(other, key, max_typos) <= max_typos]
        return self.filed_under(*map(keys.named, similar[:_MOST_SIMILAR_SPELLINGS]))

    def _sharing_words_with(self, name: str) -> list[Entity]:
        """The entities with a name that has all the words of `name`, or only words of it."""
        words = set(content_terms(name))

        def is_part_or_whole(other_name: str) -> bool:
            other_words = set(content_terms(other_name))
            return bool(other_words) and (other_words <= words or words <= other_words)

        word_keys = map(keys.names_holding, words)
        rare_keys = [key for key in word_keys if len(self.view.record_numbers(key)) < _COMMON_NAME_TERM]
        return [entity for entity in self.filed_under(*rare_keys) if any(map(is_part_or_whole, entity.names))]

    # Claims

    def claim_states(self, records: Iterable[Record[Body]]) -> list[ClaimState]:
        """The claims among `records`, each with all that has happened to it."""
        wanted: list[Record[ClaimBody]] = of_type(records, "claim")
        if missing := [record for record in wanted if record.body["id"] not in self._claims]:
            self._load_claims(missing)
        return [self._claims[record.body["id"]] for record in wanted]

    def _load_claims(self, records: list[Record[ClaimBody]]) -> None:
        gathered: dict[int, Record[Body]] = {record.order: record for record in records}
        to_follow = records
        while to_follow:  # A correction, note or doubt is itself a claim, with decisions of its own.
            later = self.following(to_follow)
            to_follow = of_type((record for record in later if record.order not in gathered), "claim")
            gathered.update((record.order, record) for record in later)
        for id, claim in claims.fold(gathered.values(), self.view.now).items():
            if id not in self._claims:  # Claims are compared by identity, so one that is cached is never replaced.
                self._claims[id] = claim
                if "target" in claim.body:
                    self._remarks.setdefault(claim.body["target"], []).append(claim)

    def claims(self, *wanted: Key[Body]) -> list[ClaimState]:
        """The claims that the index files under any of these keys, in ledger order."""
        return self.claim_states(self.view.records(*wanted))

    def claim(self, id: str) -> ClaimState | None:
        if id not in self._claims and (record := self.view.record(id)):
            self.claim_states([record])
        return self._claims.get(id)

    def about(self, entity: Entity) -> list[ClaimState]:
        """Every claim about an entity, of any status, in ledger order."""
        found = self.claims(*map(keys.claims_about, entity.ids))
        # These include all the claims of each of its fields. Caching them saves a query for each field later.
        by_field: dict[tuple[str, str], list[ClaimState]] = {}
        for claim in found:
            if "field" in claim.body and claim.body["entities"][0] in entity.ids:
                by_field.setdefault((entity.id, self.field_group(claim.body["field"])[0]), []).append(claim)
        self._fields.update(by_field)
        return found

    def is_current(self, claim: ClaimState) -> bool:
        """Whether a claim holds at the valid time `on`."""
        if claim.kind == "PATCH":
            return self.winner(claim) is claim
        if not claim.in_force or claim.resolved:
            return False
        # A note or a doubt is about the record, not about the world, so valid time does not hide it.
        return claim.kind != "ASSERT" or claim.covers(self.on)

    def all_remarks_on(self, claim_id: str) -> list[ClaimState]:
        """The notes and doubts of any status on a claim that has been folded."""
        return self._remarks.get(claim_id, [])

    def remarks_on(self, claim: ClaimState) -> list[ClaimState]:
        """The visible notes and open doubts on a claim, and on the field that it holds."""
        found = self._remarks.get(claim.id, [])
        if claim.kind == "PATCH" and self.winner(claim) is claim:
            found = found + self.values_and_doubts(claim.body["entities"][0], claim.body["field"])
        return [
            remark
            for remark in found
            if remark.kind != "PATCH" and self.is_current(remark) and self.claim_visible(remark)
        ]

    # Fields

    def field_group(self, field: str) -> list[str]:
        """The keys of all the names of a field. The first stands for the group."""
        if self._field_groups is None:
            self._field_groups = self._load_field_groups()
        key = field_key(field)
        return self._field_groups.get(key) or [key]

    def _load_field_groups(self) -> dict[str, list[str]]:
        """Each alias joins the groups of two names into one."""
        groups: dict[str, list[str]] = {}
        for record in self.active(self.view.records(keys.FIELD_ALIASES)):
            field, alias = field_key(record.body["field"]), field_key(record.body["alias"])
            joined = list(dict.fromkeys(groups.get(field, [field]) + groups.get(alias, [alias])))
            groups.update(dict.fromkeys(joined, joined))
        return groups

    def values_and_doubts(self, entity_id: str, field: str) -> list[ClaimState]:
        """Every claim that names one field of an entity, under any of the field's names."""
        entity = self.entity(entity_id)
        ids = entity.ids if entity else [entity_id]
        group = self.field_group(field)
        cache_key = (ids[0], group[0])
        if cache_key not in self._fields:
            self._fields[cache_key] = self.claims(*(keys.field_of(id, key) for id in ids for key in group))
        return self._fields[cache_key]

    def field(self, entity_id: str, field: str) -> list[ClaimState]:
        """Every PATCH of one field, under any of its names, in the order that they were first made."""
        if (entity_id, field) not in self._patches:
            patches = (claim for claim in self.values_and_doubts(entity_id, field) if claim.kind == "PATCH")
            self._patches[entity_id, field] = sorted(patches, key=lambda claim: claim.made)
        return self._patches[entity_id, field]

    def current_values(self, entity: Entity) -> dict[str, ClaimState]:
        """The visible claim that holds each of an entity's fields that is set, by the field's first key."""
        return {
            self.field_group(claim.body["field"])[0]: claim
            for claim in self.about(entity)
            if claim.kind == "PATCH" and claim.value and self.is_current(claim) and self.claim_visible(claim)
        }

    def rivals(self, claim: ClaimState) -> list[ClaimState]:
        """The PATCHes of the field that a claim sets, itself included; none for another kind."""
        return self.field(claim.body["entities"][0], claim.body["field"]) if claim.kind == "PATCH" else []

    def holders(self, claim: ClaimState) -> list[ClaimState]:
        """Of a claim's rivals, those that hold the field at the valid time `on`: one, unless several were kept."""
        rivals = self.rivals(claim)
        if not rivals:
            return []
        cache_key = rivals[0].id
        if cache_key not in self._holders:
            self._holders[cache_key] = fields.holders(rivals, self.on)
            self._successors.update(fields.successors(fields.contenders(rivals, self.on)))
        return self._holders[cache_key]

    def winner(self, claim: ClaimState) -> ClaimState | None:
        """The claim itself if it holds its field at the valid time `on`, or else the strongest one that does."""
        holders = self.holders(claim)
        return claim if claim in holders else next(reversed(holders), None)

    def successor(self, claim: ClaimState) -> ClaimState | None:
        """For a superseded value, the one that took over from it."""
        holders = self.holders(claim)  # Finding them also caches the successors.
        return None if claim in holders else self._successors.get(claim.id)

    # What this view may show. The rules are in pu.facts.privacy.records.

    def visible_entities(self, found: Iterable[Entity]) -> list[Entity]:
        return visible_entities(self.view, found)

    def claim_visible(self, claim: ClaimState) -> bool:
        return self.record_visible(claim.record)

    def record_visible(self, record: Record[Body]) -> bool:
        """Whether this view may show a claim, link or follow-up."""
        return not self.view.public or agent_may_see(self.view, record, self.is_secret)

    def is_secret(self, text: str | None) -> bool:
        """Whether a text names an entity that this view may not show, by any name that it has now."""
        if not text or not self.view.private_entities:
            return False
        if self._secret_test is None:
            latest = FactState(self.view.at(FOREVER))
            self._secret_test = secret_test(latest.entities(self.view.private_entities))
        return self._secret_test(text)

    def redact(self, text: str | None) -> str | None:
        """The text, or None if this view may not show it."""
        return None if self.is_secret(text) else text
