"""Which captures a view passes over: those of an undone import and, for an agent, whatever is private."""

from pu.store.index import keys
from pu.store.index.view import View


def restrict(view: View, *, public: bool) -> View:
    """Hide what this reader may not see. Every read and write of the library passes through here."""
    view.public = public
    if public:
        view.hide_marked_private()
        view.hide(_about_private_entities(view))
    for withdrawal in view.records(keys.WITHDRAWALS):
        for run in view.batch_runs(withdrawal.body["batch"]):
            view.hide_run(run)
    return view


def _about_private_entities(view: View) -> set[int]:
    """What is private now is hidden at every `as_of`. Holding a name's words is enough: in doubt, it stays hidden."""
    present = view.unrestricted()
    if not present.has(keys.PRIVATE_ENTITIES) and not present.has(keys.PRIVATE_CLAIMS):
        return set()
    from pu.facts.entities import mentions
    from pu.facts.state import FactState

    state = FactState(present)
    found: set[int] = set()
    view.private_entities = {id for entity in state.filed_under("private") if entity.private for id in entity.ids}
    for entity in state.entities(view.private_entities):
        found.update(*mentions.candidates(state, entity), *(mentions.spoken_by(present, name) for name in entity.names))
    for claim in state.claims("private-claim"):
        found.update(position for quote in claim.quotes if (position := present.position(quote["capture"])) is not None)
    resting = found
    while resting:  # A paraphrase, a correction or an attachment is as private as the capture that it belongs to.
        resting = present.dependent_positions(resting) - found
        found |= resting
    return {position for position in found if position < view.count}
