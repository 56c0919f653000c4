"""A pull shows an agent nothing that either archive hides, not even for the moment between two of its writes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pu.facts.privacy import preserve
from pu.store.draft import Draft
from pu.store.index import keys
from pu.store.index.view import View
from pu.store.store import Store
from pu.upkeep.body_fields import entities_of, quotes_of, values_of
from pu.upkeep.pull.other_archive import OtherArchive
from pu.upkeep.pull.selection import ALREADY_HERE, FORGOTTEN, Selection

if TYPE_CHECKING:
    from pu.model.record_types import Body

_TYPES_OF_ENTITIES = ("entity", "name", "trait", "merge", "batch")  # An imported entity refers to its batch.
_RELATIONS = ("corrects", "derived_from", "attached_to")


def take_hides(store: Store, other: OtherArchive, *, dry_run: bool) -> set[str]:
    """Append the other side's `hide` records, which depend on no other record, and return the new ones' ids."""
    offered = other.hides()

    def job(draft: Draft) -> set[str]:
        new = [body for body in offered if not draft.view.holds(body["id"])]
        draft.extend(new)
        return {body["id"] for body in new}

    return store.write(job, dry_run=dry_run) if offered else set()


class Survey:
    """One pass over the other archive, to find what must land before its captures, and which of those must wait."""

    def __init__(self, other: OtherArchive, selection: Selection) -> None:
        self.entity_records: list[Body] = []  # The new ones. A private entity hides the captures that name it.
        self._other = other
        self._entity_record_ids: set[str] = set()
        self._left_behind: set[str] = set()  # The records that are forgotten here.
        self._private_there: set[str] = set()  # The identities of private messages that are here under other ids.
        self._arriving: set[str] = set()  # The identities of the new messages that have no flag `private`.
        self._quoting: list[Body] = []
        self._related: list[Body] = []  # The captures that correct, paraphrase or are attached to another.
        for body in other.bodies():
            self._note(body, selection)

    def _note(self, body: Body, selection: Selection) -> None:
        reason = selection.reason_to_skip(body)
        if reason == FORGOTTEN:
            self._left_behind.add(body["id"])
        elif body["type"] == "capture":
            if "identity" in body and "private" in body and reason == ALREADY_HERE:
                self._private_there.add(body["identity"])
            elif "identity" in body and "private" not in body and not reason:
                self._arriving.add(body["identity"])
            if values_of(body, _RELATIONS):
                self._related.append(body)
        elif "quotes" in body:
            self._quoting.append(body)
        elif body["type"] in _TYPES_OF_ENTITIES or (
            body["type"] == "decision" and body["target"] in self._entity_record_ids
        ):
            self._entity_record_ids.add(body["id"])
            if not reason:
                self.entity_records.append(selection.localise(body))

    def to_hide(self, store: Store) -> preserve.Hidden:
        """What the pulled records would not keep private by themselves."""
        hidden = preserve.by_identity(())
        if self._left_behind and self._other.may_hold_anything_private():
            with self._other.store.private_view(rebuild=True) as theirs:
                hidden = preserve.exposed_without(theirs, self._left_behind)

        def with_twins(view: View) -> preserve.Hidden:
            returning = self._arriving & preserve.undone_identities(view)
            captures = view.scans.fingerprints(range(view.count)) if self._private_there else ()
            public_here = {capture.identity for capture in captures if not capture.flagged_private}
            identities = hidden.identities | returning | self._private_there.intersection(public_here)
            return hidden._replace(identities=identities).except_for(_ever_named(view))

        return store.read(with_twins)

    def waiting_captures(self, view: View) -> set[str]:
        """The ids there of the captures that are hidden only by a later record, and so must be written with it.

        `view` must already have the `entity_records`.
        """
        private_entities = preserve.agents_view(view).private_entities
        hiding: set[str] = set()  # The claims, evidence and follow-ups that hide what they quote.
        waiting: set[str] = set()
        for body in self._quoting:
            is_evidence_of_one = body["type"] == "evidence" and body["target"] in hiding
            if "private" in body or is_evidence_of_one or not private_entities.isdisjoint(entities_of(body)):
                hiding.add(body["id"])
                waiting.update(quote["capture"] for quote in quotes_of(body))
        corrections: set[str] = set()  # The private ones, and every version before them.
        for body in reversed(self._related):
            if "corrects" in body and ("private" in body or body["id"] in corrections):
                corrections.update((body["id"], body["corrects"]))
        waiting |= corrections
        for body in self._related:
            if not waiting.isdisjoint(values_of(body, _RELATIONS)):
                waiting.add(body["id"])
        return waiting


def _ever_named(view: View) -> preserve.Hidden:
    """What any `hide` here names. If the owner has reverted one, pulling again must not undo their decision."""
    hides = [record.body for record in view.records(keys.HIDES)]
    return preserve.Hidden(
        captures={id for hide in hides for id in hide["captures"]},
        identities={identity for hide in hides for identity in hide["identities"]},
        records={id for hide in hides for id in hide["records"]},
    )
