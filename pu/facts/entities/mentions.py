"""The captures that name an entity, and the entities that a text names.

Mentions are not stored but looked up, so it does not matter whether the capture or the entity came first.
"""

from collections.abc import Iterator, Sequence

from pu.facts.entities.name_matching import holds, is_single_cjk, name_matcher, searchable_names
from pu.facts.state import FactState, entity_id_of
from pu.model.entities import Entity
from pu.model.names import name_key
from pu.model.records import Capture
from pu.store.index import keys, postings
from pu.store.index.capture_queries import EVERY_CAPTURE, CaptureFilter
from pu.store.index.view import View
from pu.text.tokenizer import fold, terms

__all__ = ["candidates", "holding", "holds", "linked", "name_matcher", "named_in", "searchable_names", "spoken_by"]

_CHARACTERS_SEARCHED = 20_000  # How much of a long text is searched for names.


def holding(view: View, name: str) -> Sequence[int]:
    """The positions of the captures that hold every term of `name`, in rising order. Most of them name it."""
    return sorted(_holding_terms_of(view, name))


def _telling_terms(name: str) -> list[str]:
    every_term = list(dict.fromkeys(terms(name)))
    return [term for term in every_term if not is_single_cjk(term)] or every_term


def _holding_terms_of(view: View, name: str) -> set[int]:
    wanted = _telling_terms(name)
    return view.positions_holding(wanted) if wanted else set()


def cued_with(view: View, name: str) -> Sequence[int]:
    """The positions of the captures whose cues hold every term of `name`."""
    wanted = _telling_terms(name)
    return postings.positions(postings.holding_all(view.cue_postings_of(wanted).values())) if wanted else []


def spoken_by(view: View, name: str) -> Sequence[int]:
    """The positions of the captures whose speaker has every term of `name`, in rising order."""
    wanted = list(dict.fromkeys(terms(name)))
    return sorted(view.positions_spoken_by(wanted)) if wanted else []


def candidates(state: FactState, entity: Entity) -> tuple[set[int], set[int]]:
    """The positions of the captures that may name an entity, and of those that its claims and follow-ups quote."""
    view = state.view
    naming: set[int] = set()
    for name in searchable_names(entity):
        naming |= _holding_terms_of(view, name)
    source_ids = {quote["capture"] for claim in state.about(entity) for quote in claim.quotes}
    for followup in view.records(*map(keys.followups_about, entity.ids)):
        source_ids.update(quote["capture"] for quote in followup.body["quotes"])
    quoted = {position for position in map(view.position, source_ids) if position is not None}
    return naming, quoted


def linked(state: FactState, entity: Entity, wanted: CaptureFilter = EVERY_CAPTURE) -> Iterator[Capture]:
    """The captures that name an entity or are quoted about it, and pass a filter; the latest said first."""
    naming, quoted = candidates(state, entity)
    positions = naming | quoted
    if wanted.among is not None:
        positions.intersection_update(wanted.among)
    names_entity = name_matcher(searchable_names(entity))
    return (
        capture
        for capture in state.view.find_captures(wanted._replace(among=positions), "recent")
        if capture.position in quoted or names_entity(capture.searched)
    )


def named_in(state: FactState, text: str) -> list[Entity]:
    """The entities that a text names. Of two overlapping names, such as Mei and Mei Lin, the longer counts."""
    by_name = _entities_by_name_in(state, text)
    unmatched_text = fold(name_key(text))
    entities: dict[str, Entity] = {}
    for name in sorted(by_name, key=len, reverse=True):
        if name in unmatched_text:
            unmatched_text = unmatched_text.replace(name, " ")
            entities.update((entity.id, entity) for entity in by_name[name])
    return state.visible_entities(entities.values())


def relatives_in(state: FactState, text: str) -> list[Entity]:
    """The entities that go by a word for a relative of which the text has another, each with that one as an alias."""
    from pu.facts.entities.kin import kin_words_in

    return [
        entity._replace(aliases=[*entity.aliases, word])
        for word in kin_words_in(text[:_CHARACTERS_SEARCHED])
        for entity in state.visible_entities(state.find_relative(word, by_link=False))
    ]


def _entities_by_name_in(state: FactState, text: str) -> dict[str, list[Entity]]:
    """Each name that occurs in a text, folded, with the entities that still have that name."""
    text_terms = set(terms(text[:_CHARACTERS_SEARCHED]))
    by_name: dict[str, list[Entity]] = {}
    for record in state.view.records(*map(keys.names_marked_by, text_terms)):
        name = record.body["name"]
        if text_terms.issuperset(terms(name)) and name_matcher([name])(text):
            entity = state.entity(entity_id_of(record.body))
            if entity and name_key(name) in map(name_key, searchable_names(entity)):
                by_name.setdefault(fold(name_key(name)), []).append(entity)
    return by_name
