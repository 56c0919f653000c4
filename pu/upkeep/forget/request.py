"""A person's request to forget something: the one change to what is already written."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from pu.facts import privacy
from pu.facts.privacy import preserve
from pu.facts.state import FactState, looks_like_id
from pu.model.bodies import erased_ids
from pu.model.errors import NotFoundError, PuError, StorageError, UsageError, quoted
from pu.model.message_identity import tombstone_digest
from pu.model.messages import Message
from pu.model.records import LAST, SHORT_ID
from pu.model.vocabulary import ME
from pu.store.draft import Draft, new_body
from pu.store.index import keys
from pu.store.index.view import View
from pu.store.store import Store
from pu.upkeep.forget import backup_copies, build_tombstone, known_tombstones, summary
from pu.upkeep.forget.commit import write_and_erase
from pu.upkeep.forget.dependents import ErasureSet, captures_naming, records_naming
from pu.upkeep.forget.summary import Item

if TYPE_CHECKING:
    from pu.model.record_types import Body, TombstoneBody

_SHORTEST_PREFIX = 6  # Of a forgotten id. A shorter word may fit one of a large import's by chance.


class Forgotten(NamedTuple):
    applied: bool
    id: str
    counts: dict[str, int]  # Of all that is erased, by type. Empty if it was forgotten already.
    erased: list[Item]  # The first few hundred.
    kept: list[Item]  # What holds the same or related words, and stays.
    snapshots: list[str]  # These still hold the words.
    tombstone: str | None


def forget(store: Store, typed: str, *, apply: bool, mentioning: bool = False) -> Forgotten:
    """Erase the record or entity that was typed, or without `apply` only say what that would erase.

    With `mentioning`, an entity takes along whatever names it.
    """
    notices: list[str] = []

    def job(draft: Draft) -> tuple[Forgotten, TombstoneBody]:
        result, tombstone = _plan(store, draft.view, typed, apply, mentioning)
        if result.counts:
            hides = preserve.hide_record(preserve.exposed_without(draft.view, erased_ids([tombstone])))
            notices[:] = [Message("upkeep.stays-private", short=hide["id"][:SHORT_ID]) for hide in hides]
            draft.extend([*hides, tombstone])
        return result, tombstone

    store.require()
    if apply:
        result, tombstone = write_and_erase(store, job)
        for notice in notices:
            store.notify(notice)
    else:
        result, tombstone = store.read(lambda view: _plan(store, view, typed, apply, mentioning))
    return result._replace(snapshots=backup_copies.holding(store, erased_ids([tombstone])))


def _plan(store: Store, view: View, typed: str, apply: bool, mentioning: bool) -> tuple[Forgotten, TombstoneBody]:
    """The result and the new tombstone; or, for something that was forgotten already, no counts and the old one."""
    erasing = ErasureSet(view)
    earlier = [record.body for record in view.records(keys.TOMBSTONES)]
    try:
        ids = _named_ids(erasing.state, typed)
    except NotFoundError:
        if found := _find_forgotten(earlier, typed):
            id, tombstone = found
            return Forgotten(apply, id, {}, erased=[], kept=[], snapshots=[], tombstone=tombstone["id"]), tombstone
        raise
    entities = erasing.state.entities(ids)
    if mentioning and not entities:
        hint = Message("upkeep.mentions-needs-entity")
        raise UsageError("usage", f"{quoted(typed)} is not an entity.", hint, id=typed)
    for id in ids:
        erasing.add(id)
    if mentioning:
        for entity in entities:
            erasing.add_captures(captures_naming(erasing.state, entity))
            erasing.add_records(records_naming(erasing.state, entity))

    plan = build_tombstone.plan(store, erasing)
    if plan.copies_damage and backup_copies.holding(store, set(erasing.captures)):
        cause = "Nothing was forgotten: other words in the same blob are damaged, and could not be mended afterwards."
        raise StorageError("damaged-blob", cause, Message("upkeep.repair-first"), id=typed)
    if view.state.damage:
        store.notify(Message("upkeep.damaged-record-stays"))
    tombstone = _tombstone(plan, pepper=earlier[0]["pepper"] if earlier else known_tombstones.new_pepper())
    result = Forgotten(
        applied=apply,
        id=ids[0],
        counts=summary.counts(erasing),
        erased=summary.erased_items(erasing, with_openings=not apply),
        kept=summary.kept_items(erasing, ids, plan.sharing),
        snapshots=[],
        tombstone=tombstone["id"] if apply else None,
    )
    return result, tombstone


def _tombstone(plan: build_tombstone.TombstonePlan, pepper: str) -> TombstoneBody:
    return new_body(
        "tombstone",
        erased=[{"id": id, "digest": digest} for id, digest in plan.digests.items()],
        blobs=plan.moves,
        pepper=pepper,
        identities=[tombstone_digest(pepper, identity) for identity in plan.identities],
    )


def _find_forgotten(tombstones: list[TombstoneBody], typed: str) -> tuple[str, TombstoneBody] | None:
    """The id of a forgotten record that begins with what was typed, and the tombstone that names it."""
    prefix = typed.strip().lower()
    if len(prefix) >= _SHORTEST_PREFIX:
        for tombstone in tombstones:
            for erased in tombstone["erased"]:
                if erased["id"].startswith(prefix):
                    return erased["id"], tombstone
    return None


def _named_ids(state: FactState, typed: str) -> list[str]:
    """The id of what was typed or, for an entity, the ids of all that were merged into it."""
    entity = state.find_entity(typed)
    if not entity and typed.strip().lower() == LAST:  # The owner's last, which is not one of an undone import.
        return [privacy.restrict(state.view.unrestricted(), public=False).resolve(typed)]
    if not entity and not looks_like_id(typed.strip(), 1):
        entity = state.require_entity(typed)
    id = entity.id if entity else state.view.resolve(typed)
    entity = entity or state.entity(id)
    if entity and entity.id == ME:
        hint = "Forget single claims or captures instead."
        raise PuError("not-forgettable", "`me` is the archive's owner.", hint, id=typed)
    if record := state.view.record(id):
        _require_forgettable(state.view, record.body, typed)
    return entity.ids if entity else [id]


def _require_forgettable(view: View, body: Body, typed: str) -> None:
    if body["type"] in ("archive", "tombstone", "hide"):
        cause = f"{quoted(typed)} is the archive's own {body['type']} record."
        hint = "Give a capture, a claim, an entity or an import's batch."
        raise PuError("not-forgettable", cause, hint, id=typed, type=body["type"])
    if body["type"] in ("decision", "evidence") and "target" in body and view.record(body["target"]):
        cause = f"{quoted(typed)} is part of the history of {view.short(body['target'])}."
        raise PuError("not-forgettable", cause, "Forget that instead.", id=typed, target=body["target"])
