"""Forgetting what another copy of the archive has forgotten, for a pull or a restore."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from pu.facts.privacy import preserve
from pu.model.bodies import erased_ids
from pu.model.message_identity import tombstone_digest
from pu.store.draft import Draft, new_body
from pu.store.index import keys
from pu.store.index.view import View
from pu.store.store import Store
from pu.upkeep.forget import build_tombstone
from pu.upkeep.forget.commit import write_and_erase
from pu.upkeep.forget.dependents import ErasureSet

if TYPE_CHECKING:
    from pu.model.record_types import TombstoneBody


def adopt_tombstones(store: Store, tombstones: Iterable[TombstoneBody], *, dry_run: bool = False) -> int:
    """Record and carry out those of these tombstones that erase something new here, and return how many they are."""
    offered = list({body["id"]: body for body in tombstones}.values())

    def job(draft: Draft) -> int:
        new = _new_here(draft.view, offered)
        if new:
            rewritten = _rewritten_for_here(store, draft.view, new)
            hides = preserve.hide_record(preserve.exposed_without(draft.view, erased_ids(rewritten)))
            draft.extend([*hides, *rewritten])
        return len(new)

    count = store.read(lambda view: len(_new_here(view, offered))) if offered else 0
    if dry_run or not count:
        return count
    with store.storage_errors("write to"):
        store.create_folders()
    return write_and_erase(store, job)


def _new_here(view: View, offered: list[TombstoneBody]) -> list[TombstoneBody]:
    present = {record.body["id"]: record.body for record in view.records(keys.TOMBSTONES)}
    already_erased = erased_ids(present.values())
    new = [body for body in offered if any(erased["id"] not in already_erased for erased in body["erased"])]
    # One that is here already may have taken more records along on the other side. It then comes again, as a new one.
    return [_with_new_id(body) if body["id"] in present else body for body in new]


def _with_new_id(body: TombstoneBody) -> TombstoneBody:
    fresh = new_body("tombstone", erased=[], blobs=[], pepper="", identities=[])
    return body | {"id": fresh["id"], "salt": fresh["salt"]}


def _rewritten_for_here(store: Store, view: View, foreign: list[TombstoneBody]) -> list[TombstoneBody]:
    """These tombstones with this archive's digests and blobs. The first also names whatever else has to go here."""
    plan = build_tombstone.plan(store, _erased_here(view, foreign))
    rewritten = []
    for original in foreign:
        body = original.copy()
        # Records that are absent here stay listed, so that they are refused if they arrive later.
        body["erased"] = [
            erased | {"digest": plan.digests.get(erased["id"], erased["digest"])} for erased in original["erased"]
        ]
        body["blobs"] = []
        rewritten.append(body)
    listed = erased_ids(rewritten)
    first = rewritten[0]
    first["erased"] += [{"id": id, "digest": digest} for id, digest in plan.digests.items() if id not in listed]
    first["blobs"] = plan.moves
    local_identities = [tombstone_digest(first["pepper"], identity) for identity in plan.identities]
    first["identities"] = list(dict.fromkeys(first["identities"] + local_identities))
    return rewritten


def _erased_here(view: View, foreign: list[TombstoneBody]) -> ErasureSet:
    erasing = ErasureSet(view)
    for id in (erased["id"] for body in foreign for erased in body["erased"]):
        record = view.record(id)
        if record and record.body["type"] == "batch":  # Its captures are listed, each for itself.
            erasing.add_records([record])
        else:
            erasing.add(id)
    erasing.add_captures(view.capture(id, text=False) for id in _imported_here_too(view, foreign))
    return erasing


def _imported_here_too(view: View, foreign: list[TombstoneBody]) -> list[str]:
    """The ids that the forgotten messages have here. A message has another id in each archive that imported it."""
    digests_by_pepper: dict[str, set[str]] = {}
    for body in foreign:
        if body["identities"]:
            digests_by_pepper.setdefault(body["pepper"], set()).update(body["identities"])
    if not digests_by_pepper:
        return []
    return [
        id
        for identity, id in view.scans.identities()
        if any(tombstone_digest(pepper, identity.hex()) in digests for pepper, digests in digests_by_pepper.items())
    ]
