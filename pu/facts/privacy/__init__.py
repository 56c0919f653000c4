"""What a reader may see. Nobody sees the captures of an import that was undone, and an agent sees nothing private.

`restrict` sets a view up for its reader. The rules for an agent are in the modules beside this one:

- `captures`: which captures are hidden. The view leaves them out of every query.
- `records`: which entities, claims, links, follow-ups and texts are withheld. `FactState` applies these rules.
- `preserve`: how something stays hidden when the reason for that is forgotten, restored away or left behind.
- `files`: which files an agent may not add.
"""

from pu.store.index import keys
from pu.store.index.view import View


def restrict(view: View, *, public: bool) -> View:
    """Hide what this reader may not see; `public` is for an agent. Every read and write of the library calls this."""
    view.public = public
    if public:
        hide_private(view)
    for withdrawal in view.records(keys.WITHDRAWALS):
        for run in view.batch_runs(withdrawal.body["batch"]):
            view.hide_run(run)
    return view


def hide_private(view: View) -> None:
    """What is private now is hidden at every `as_of`, even one before it was made private."""
    view.hide_marked_private()
    present = view.unrestricted()
    view.hide(position for position in present.made_private() if position < view.count)
    view.private_records = present.ids_in_hides()
    if view.private_records or present.has(keys.PRIVATE_ENTITIES) or present.has(keys.PRIVATE_CLAIMS):
        from pu.facts.privacy.captures import hide_private_subjects

        hide_private_subjects(view, present)
