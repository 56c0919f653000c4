"""Keeping hidden what is hidden, when the reason for it goes away without the owner having asked for that.

A forget, a restore, a pull or an import may take away or leave behind the record that made something private. Each of
them then writes a `hide` record, which names what stays private and holds none of its words.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, NamedTuple

from pu.facts import privacy
from pu.facts.state import FactState
from pu.store.draft import new_body
from pu.store.index import keys
from pu.store.index.view import View

if TYPE_CHECKING:
    from pu.model.record_types import HideBody

_BOOKKEEPING = ("key", "close")  # Records of these types never make anything private.


class Hidden(NamedTuple):
    """What an agent may not see. What has the flag `private` takes it along, and is listed only by its identity."""

    captures: set[str]
    identities: set[str]  # Of the imported ones, which may have other ids in another archive or a later import.
    records: set[str]  # Entities, claims, links and follow-ups.

    def except_for(self, other: Hidden) -> Hidden:
        return Hidden(self.captures - other.captures, self.identities - other.identities, self.records - other.records)


def hide_record(hidden: Hidden) -> list[HideBody]:
    """The record that hides these, or none if there is nothing to hide."""
    if not any(hidden):
        return []
    captures, identities, records = map(sorted, hidden)
    return [new_body("hide", captures=captures, identities=identities, records=records)]


def by_identity(identities: Iterable[str]) -> Hidden:
    return Hidden(captures=set(), identities=set(identities), records=set())


def has_anything_private(view: View) -> bool:
    causes = (keys.PRIVATE_ENTITIES, keys.PRIVATE_CLAIMS, keys.HIDES)
    return any(map(view.has, causes)) or 1 in view.columns().private_mask()


def agents_view(view: View) -> View:
    """The present archive without what is private. Unlike an agent's real view, it keeps the undone imports."""
    restricted = view.unrestricted()
    restricted.public = True
    privacy.hide_private(restricted)
    return restricted


def hidden_in(view: View, apart_from: Collection[str] = ()) -> Hidden:
    """All that is private now, other than the records with the ids `apart_from`."""
    restricted = agents_view(view)
    hidden = Hidden(captures=set(), identities=set(), records=set())
    for capture in restricted.scans.fingerprints(position for run in restricted.hidden_runs() for position in run):
        if capture.id not in apart_from:
            if not capture.flagged_private:
                hidden.captures.add(capture.id)
            if capture.identity:
                hidden.identities.add(capture.identity)
    state = FactState(restricted)
    for record in restricted.records(*map(keys.of_type, ("claim", "link", "followup"))):
        if "private" not in record.body and not state.record_visible(record):
            hidden.records.add(record.body["id"])
    for id in restricted.private_entities:
        entity = restricted.record(id)
        if entity is None or "private" not in entity.body:
            hidden.records.add(id)
    hidden.records.difference_update(apart_from)
    return hidden


def exposed_without(view: View, ids: Collection[str]) -> Hidden:
    """What is private only through the records with these ids. The view must be a draft's, or on a private index."""
    if not has_anything_private(view) or not _may_hide_others(view, ids):
        return by_identity(())
    before = hidden_in(view, apart_from=ids)
    with view.scans.without(ids):
        return before.except_for(hidden_in(view))


def _may_hide_others(view: View, ids: Collection[str]) -> bool:
    """A quick test, which spares the forgetting of an ordinary note a pass over every claim."""
    restricted = agents_view(view)
    for id in ids:
        if (position := view.position(id)) is not None:
            if restricted.is_hidden(position):
                return True
        elif (record := view.record(id)) and record.body["type"] not in _BOOKKEEPING:
            return True
    return False


def undone_identities(view: View) -> set[str]:
    """The identities of the private messages of imports that were undone. They stay private if they come again."""
    runs = [run for undo in view.records(keys.WITHDRAWALS) for run in view.batch_runs(undo.body["batch"])]
    if not runs or not has_anything_private(view):
        return set()
    restricted = agents_view(view)
    positions = (position for run in runs for position in run if restricted.is_hidden(position))
    return {capture.identity for capture in view.scans.fingerprints(positions) if capture.identity}
