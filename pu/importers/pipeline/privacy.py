"""An import makes private what it meets again with `private`, and leaves private what was private before."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from pu.facts.privacy import preserve
from pu.model.messages import Message
from pu.store.draft import Draft
from pu.store.index.view import View

if TYPE_CHECKING:
    from pu.importers.pipeline.prepare import Row


def hide_existing(draft: Draft, names: set[str]) -> str | None:
    """Hide the captures that have these identities or ids and are not marked already. Returns a notice, if any."""
    view = draft.view
    marked = view.positions_in_hides()
    found = [
        capture
        for capture in view.scans.fingerprints(range(view.count))
        if (capture.identity in names or capture.id in names)
        and not capture.flagged_private
        and capture.position not in marked
    ]
    hidden = preserve.Hidden(
        captures={capture.id for capture in found if not capture.identity},
        identities={capture.identity for capture in found if capture.identity},
        records=set(),
    )
    short = _add(draft, hidden)
    return Message("importers.now-private", count=f"{len(found):,}", short=short) if short else None


def hide_returning(draft: Draft, rows: Iterable["Row"], once_private: set[str]) -> str | None:
    """Hide those of these rows that were private in an import that was undone. Returns a notice, if any."""
    returning = once_private.intersection(row.identity.hex() for row in rows)
    short = _add(draft, preserve.by_identity(returning))
    return Message("importers.still-private", count=f"{len(returning):,}", short=short) if short else None


def once_private(view: View) -> set[str]:
    """The identities that `hide_returning` must look out for, since no `hide` record has them yet."""
    return preserve.undone_identities(view) - {name for hide in view.standing_hides() for name in hide["identities"]}


def _add(draft: Draft, hidden: preserve.Hidden) -> str | None:
    """Add a `hide` record if there is anything to hide, and return its short id."""
    hides = preserve.hide_record(hidden)
    draft.extend(hides)
    return draft.view.short(hides[0]["id"]) if hides else None
