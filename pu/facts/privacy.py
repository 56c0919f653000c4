"""Which captures a view passes over: those of an undone import and, for an agent, whatever is private."""

from pu.store.index.postings import PRIVATE
from pu.store.index.view import View

_PRIVATE = bytes(bool(flags & PRIVATE) for flags in range(256))


def restrict(view: View, *, public: bool) -> View:
    undone = view.records("type:withdraw")
    if not undone and not public:
        return view
    hidden = bytearray(view.columns().flags[: view.count].tobytes().translate(_PRIVATE) if public else view.count)
    for record in undone:
        for first, last in view.db.execute("SELECT first, last FROM runs WHERE batch = ?", (record.body["batch"],)):
            hidden[first : last + 1] = b"\1" * len(hidden[first : last + 1])
    if public:
        for position in _about_private_entities(view):
            hidden[position] = 1
    view.public, view.hidden = public, hidden
    return view


def _about_private_entities(view: View) -> set[int]:
    """What is private now is hidden at every `as_of`. Holding a name's words is enough: in doubt, it stays hidden."""
    present = View(view.db, view.state, view.reader, view.now, view.notify)
    if not present.record_numbers("private", 1) and not present.record_numbers("private-claim", 1):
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
        ids = f"SELECT id FROM captures WHERE n IN ({','.join(map(str, resting))})"
        kinds = "'derived_from', 'corrects', 'attached_to'"
        query = f"SELECT n FROM relations WHERE relation IN ({kinds}) AND target IN ({ids})"
        resting = {n for (n,) in view.db.execute(query)} - found
        found |= resting
    return {position for position in found if position < view.count}
