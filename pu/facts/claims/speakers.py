"""Whether a quote that is given for a claim about the owner is someone else's talk of themselves."""

from functools import cache

from pu.facts.entities.name_matching import name_matcher, searchable_names
from pu.facts.state import FactState
from pu.model.package_data import read_word_lists
from pu.model.records import Capture
from pu.model.vocabulary import ME
from pu.text.sentences import sentence_holding
from pu.text.words import Markers, words


@cache
def _pronouns() -> Markers:
    return Markers(read_word_lists(__package__, "pronouns.txt"))


def _persons_in(text: str) -> set[str]:
    return {marker.label for marker in _pronouns().find(words(text))}


def is_anothers_first_person(state: FactState, source: Capture, quote: str) -> bool:
    """Whether a speaker other than the owner says "I" in the quote, or in its sentence if the quote means nobody."""
    if source.role != "other" or any(entity.id == ME for entity in state.find_entities(source.speaker or "")):
        return False
    persons = _persons_in(quote)
    if "speaker" in persons:
        return True
    owner_names = [name for owner in state.entities([ME]) for name in searchable_names(owner)]
    if "listener" in persons or name_matcher(owner_names)(quote):
        return False
    return "speaker" in _persons_in(sentence_holding(source.text or "", quote) or "")
