"""The captures that are hidden from an agent because they concern a private entity or a private claim."""

from pu.facts.entities import mentions
from pu.facts.state import FactState
from pu.store.index import keys
from pu.store.index.view import View


def hide_private_subjects(view: View, present: View) -> None:
    """Tell `view` which entities are private, and hide the captures about them. `present` is the whole archive now."""
    state = FactState(present)
    marked = state.filed_under(keys.PRIVATE_ENTITIES) + state.entities(view.private_records)
    view.private_entities = {id for entity in marked if entity.private for id in entity.ids}
    positions = _about_entities(state, view.private_entities) | _quoted_by_private_claims(state)
    view.hide(position for position in present.with_dependents(positions) if position < view.count)
    if view.has(keys.READINGS):
        names = [name for entity in state.entities(view.private_entities) for name in mentions.searchable_names(entity)]
        view.withheld_cues = {position for name in names for position in mentions.cued_with(view, name)}


def _about_entities(state: FactState, entity_ids: set[str]) -> set[int]:
    """The captures that may name one of these entities, are quoted about it, or were spoken by it.

    Holding all the words of a name is enough, in any order: a capture that is in doubt stays hidden.
    """
    positions: set[int] = set()
    for entity in state.entities(entity_ids):
        naming, quoted = mentions.candidates(state, entity)
        positions.update(naming, quoted)
        for name in entity.names:
            positions.update(mentions.spoken_by(state.view, name))
    return positions


def _quoted_by_private_claims(state: FactState) -> set[int]:
    sources = (quote["capture"] for claim in state.claims(keys.PRIVATE_CLAIMS) for quote in claim.quotes)
    return {position for position in map(state.view.position, sources) if position is not None}
