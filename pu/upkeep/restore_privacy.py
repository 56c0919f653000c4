"""A restore takes back what was written since the snapshot, but makes nothing public that is private now."""

from pu.facts.privacy import preserve
from pu.model.messages import Message
from pu.store.draft import Draft
from pu.store.store import Store
from pu.upkeep.backup import ledger_scan


def may_hold_anything_private(store: Store) -> bool:
    """Whether the ledger has a `private` flag or a `hide` record. This needs no index, and parses no line."""
    return any(b'"private":true' in line or b'{"type":"hide"' in line for line in ledger_scan.raw_lines(store))


def keep_private(present: Store, staged: Store) -> None:
    """Hide in the staged archive whatever is hidden in the present one, whose lock the caller holds.

    What the staged one lacks is named too, since a pull or an import may bring it back.
    """
    if not may_hold_anything_private(present):
        return
    with present.private_view() as view:
        hidden_now = preserve.hidden_in(view)

    def job(draft: Draft) -> list[str]:
        hides = preserve.hide_record(hidden_now.except_for(preserve.hidden_in(draft.view)))
        draft.extend(hides)
        return [draft.view.short(hide["id"]) for hide in hides]

    for short_id in staged.write(job):
        present.notify(Message("upkeep.restored-stays-private", short=short_id))
