"""The captures that name an entity. They are found when asked for, so it does not matter which came first."""

from collections.abc import Callable, Iterator, Sequence

from pu.facts.state import FactState
from pu.model.entities import Entity
from pu.model.names import OWNER_NAMES, name_key
from pu.model.records import Capture
from pu.store.index.postings import SPEAKER, holding_all, positions
from pu.store.index.view import View
from pu.text.ansi import blanked
from pu.text.lexicon.stopwords import STOP
from pu.text.tokenizer import fold, is_cjk, terms


def spoken_names(entity: Entity) -> list[str]:
    """Its names as they may stand in a text. "me" is anyone's word for themselves."""
    return [name for name in entity.names if name_key(name) not in OWNER_NAMES]


def names_in(names: list[str]) -> Callable[[str], bool]:
    """A test for whether a text holds one of these names as whole words."""
    # A name that is also a function word, such as Will, counts only as it is written.
    exact = [name for name in names if STOP.issuperset(terms(name))]
    folded = [" ".join(fold(name).split()) for name in names if name not in exact]

    def test(text: str) -> bool:
        text = blanked(text)
        plain = fold(text)
        if any(" " in name for name in folded):
            plain = " ".join(plain.split())
        return any(_stands_in(name, text) for name in exact) or any(_stands_in(name, plain) for name in folded)

    return test


def holds(text: str, phrase: str) -> bool:
    """Whether `text` has the words of `phrase` one after another, in any of their forms."""
    wanted = " ".join(term for term in terms(phrase) if len(term) > 1 or len(phrase) == 1 or not is_cjk(term))
    present = " ".join(term for term in terms(text) if len(term) > 1 or len(phrase) == 1 or not is_cjk(term))
    return bool(wanted) and f" {wanted} " in f" {present} "


def _stands_in(name: str, text: str) -> bool:
    def runs_on(edge: str, beyond: str) -> bool:
        return all(character.isalnum() and not is_cjk(character) for character in (edge, beyond))

    start = text.find(name) if name else -1
    while start >= 0:
        end = start + len(name)
        if not runs_on(name[0], text[max(start - 1, 0) : start]) and not runs_on(name[-1], text[end : end + 1]):
            return True
        start = text.find(name, start + 1)
    return False


def holding(view: View, name: str) -> Sequence[int]:
    """The positions of the captures that hold every term of `name`, in rising order. Most of them name it."""
    wanted = list(dict.fromkeys(terms(name)))
    pairs = [term for term in wanted if len(term) > 1 or not is_cjk(term)]
    return _with_all(view, pairs or wanted)


def spoken_by(view: View, name: str) -> Sequence[int]:
    return _with_all(view, [SPEAKER + term for term in dict.fromkeys(terms(name))])


def _with_all(view: View, wanted: list[str]) -> Sequence[int]:
    return positions(holding_all(view.postings_of(wanted).values())) if wanted else []


def candidates(state: FactState, entity: Entity) -> tuple[set[int], set[int]]:
    """The positions of the captures that may name an entity, and of those that its claims and follow-ups quote."""
    view = state.view
    named = {position for name in spoken_names(entity) for position in holding(view, name)}
    sources = {quote["capture"] for claim in state.about(entity) for quote in claim.quotes}
    loops = view.records(*(f"followup:{id}" for id in entity.ids))
    sources.update(quote["capture"] for loop in loops for quote in loop.body["quotes"])
    return named, {position for position in map(view.position, sources) if position is not None}


def linked(
    state: FactState, entity: Entity, condition: str = "1", values: tuple[object, ...] = ()
) -> Iterator[Capture]:
    """The captures that name an entity or are quoted about it, and meet an SQL condition; the latest said first."""
    named, quoted = candidates(state, entity)
    is_named = names_in(spoken_names(entity))
    among = f"n IN ({','.join(map(str, named | quoted))}) AND {condition}"
    found = state.view.select(among, values, "+moment DESC, n DESC")
    return (capture for capture in found if capture.position in quoted or is_named(capture.text or capture.name or ""))


def named_in(state: FactState, text: str) -> list[Entity]:
    """The entities that a text names. Of two overlapping names, such as Mei and Mei Lin, the longer counts."""
    present = set(terms(text[:20_000]))
    found: dict[str, list[Entity]] = {}
    for record in state.view.records(*(f"name-mark:{term}" for term in present)):
        name = record.body["name"]
        if present.issuperset(terms(name)) and names_in([name])(text):
            entity = state.entity(str(record.body.get("entity", record.body["id"])))
            if entity and name_key(name) in map(name_key, spoken_names(entity)):
                found.setdefault(fold(name_key(name)), []).append(entity)
    rest = fold(name_key(text))
    entities: dict[str, Entity] = {}
    for name in sorted(found, key=len, reverse=True):
        if name in rest:
            rest = rest.replace(name, " ")
            entities.update((entity.id, entity) for entity in found[name])
    return state.visible_entities(entities.values())
