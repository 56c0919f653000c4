"""The latest notes that name an entity, at a cost that does not grow with how many there are."""

from itertools import islice

from pu.facts import typed_sources
from pu.facts.entities import mentions
from pu.facts.state import FactState
from pu.model.records import Capture
from pu.recall import hits
from pu.recall.hits import Hit
from pu.store.index.capture_queries import CaptureFilter
from pu.text.tokenizer import terms

_MOST_READ = 200  # Of the captures that hold the words of a name, those that were recorded last.


def mentioning(state: FactState, typed: str, most: int) -> list[Hit]:
    """The latest said first. Old versions are left out, and so are words that were typed as a claim."""
    view = state.view
    names = mentions.searchable_names(state.require_entity(typed))
    names_it = mentions.name_matcher(names)
    positions = {position for name in names for position in mentions.holding(view, name)[-_MOST_READ:]}

    def is_note_on_it(capture: Capture) -> bool:
        is_about = names_it(capture.text or capture.name or "")
        return is_about and not capture.corrected_by and typed_sources.record_typed_as(view, capture.id) is None

    found = filter(is_note_on_it, view.find_captures(CaptureFilter(among=positions), "recent"))
    weights = {term: 1.0 for name in names for term in terms(name)}
    return [hits.hit(state, capture, weights) for capture in islice(found, most)]
