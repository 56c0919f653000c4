"""Entities whose names suggest that they are one. Mark and Mary, or Berlin and Berlin Marathon, are not."""

import re
from collections.abc import Iterator

from pu.facts.state import FactState
from pu.model.entities import Entity
from pu.model.vocabulary import ME
from pu.store.index import keys
from pu.text.tokenizer import fold, is_cjk
from pu.upkeep.review import kinds
from pu.upkeep.review.word_lists import any_of, entries

Pair = tuple[Entity, Entity]
Names = list[tuple[Entity, list[str]]]  # Each name of each entity, as its words.

_PREFIX_OR_SUFFIX = re.compile(
    rf"^(?:{any_of('name-prefix')})\b|\b(?:{any_of('name-suffix.en')})\W*$|(?<=\w\w)(?:{any_of('name-suffix.zh')})$"
)
_RESPELLINGS = [entry.split("=>") for entry in entries("respelling")]
_NOT_SURNAME = re.compile(any_of("not-surname"))
_CHINESE_SURNAMES = frozenset(entries("chinese-surname"))
_CHINESE_FULL_NAME_LENGTH = 3
_SHORTEST_RESPELT_WORD = 3
_SHORTEST_MISTYPED_WORD = 6  # In a shorter word, a letter more or less usually makes another name.
_MOST_PAIRS_PER_SPELLING = 3


def likely(state: FactState) -> Iterator[Pair]:
    """Each pair once. Two that are linked, or are of different types, are known to be two."""
    seen: set[frozenset[str]] = set()
    for first, second in _candidates([entity for entity in state.everyone() if entity.id != ME]):
        pair = frozenset((first.id, second.id))
        types_differ = first.type and second.type and first.type != second.type
        if first.id == second.id or pair in seen or types_differ:
            continue
        seen.add(pair)
        if not _are_linked(state, first, second):
            yield first, second


def _are_linked(state: FactState, first: Entity, second: Entity) -> bool:
    links = state.active(state.view.records(*map(keys.links_of, first.ids)))
    return any(id in second.ids for link in links for id in link.body["entities"])


def _candidates(entities: list[Entity]) -> Iterator[Pair]:
    names = [(entity, _words(name)) for entity in entities for name in entity.names]
    by_unspaced_name: dict[str, list[Entity]] = {}
    for entity, words in names:
        by_unspaced_name.setdefault("".join(words), []).append(entity)
    yield from _spelt_alike(names)
    for entity, words in names:
        for typo in _typos(words):
            yield from ((entity, other) for other in by_unspaced_name.get(typo, ()))
    yield from _full_and_given_names(names, by_unspaced_name)


def _words(name: str) -> list[str]:
    """A name's words in lower case, without a title such as "Dr" or an ending such as "Ltd"."""
    return re.findall(r"[\w+#]+", _PREFIX_OR_SUFFIX.sub("", fold(name))) or [fold(name)]


def _spelt_alike(names: Names) -> Iterator[Pair]:
    """The pairs whose names differ only in spacing, word order, or a spelling that sounds the same."""
    by_spelling: dict[str, list[Entity]] = {}
    for entity, words in names:
        unspaced = "".join(words)
        by_sound = " ".join(sorted(map(_respelt, words)))
        for spelling in sorted({unspaced, by_sound}):
            earlier = by_spelling.setdefault(spelling, [])
            yield from ((other, entity) for other in earlier[:_MOST_PAIRS_PER_SPELLING])
            earlier.append(entity)


def _respelt(word: str) -> str:
    is_roman_numeral = not word.strip("ivx")
    if len(word) >= _SHORTEST_RESPELT_WORD and not is_roman_numeral:
        for pattern, replacement in _RESPELLINGS:
            word = re.sub(pattern, replacement, word)
    return word


def _typos(words: list[str]) -> Iterator[str]:
    """The name without spaces, in each way that one of its words may be mistyped."""
    for place, word in enumerate(words):
        for typo in _typos_of_word(word):
            yield "".join([*words[:place], typo, *words[place + 1 :]])


def _typos_of_word(word: str) -> Iterator[str]:
    """A long word with an inner letter dropped, or two inner letters swapped."""
    if len(word) < _SHORTEST_MISTYPED_WORD or not (word.isascii() and word.isalpha()):
        return
    last = len(word) - 1
    for at in range(1, last):
        yield word[:at] + word[at + 1 :]
        if at + 1 < last:
            yield word[:at] + word[at + 1] + word[at] + word[at + 2 :]


def _full_and_given_names(names: Names, by_unspaced_name: dict[str, list[Entity]]) -> Iterator[Pair]:
    """Pairs such as Sam Lee and Sam."""
    by_given_name: dict[str, dict[str, Entity]] = {}
    for entity, words in names:
        if given := _given_name(entity, words):
            by_given_name.setdefault(given, {})[entity.id] = entity
    for given, people in by_given_name.items():
        person, *namesakes = people.values()
        if not namesakes:  # Of two Sams, there is no telling which is meant.
            yield from ((person, other) for other in by_unspaced_name.get(given, ()) if _may_be_person(other))


def _may_be_person(entity: Entity) -> bool:
    return entity.type in (None, "person")


def _given_name(entity: Entity, words: list[str]) -> str | None:
    """What a person with this full name may be called for short. None if it does not look like a full name."""
    if not _may_be_person(entity):
        return None
    is_person = entity.type == "person"
    match words:
        case [name] if len(name) == _CHINESE_FULL_NAME_LENGTH and all(map(is_cjk, name)):
            surname, given = name[0], name[1:]
            return given if is_person or surname in _CHINESE_SURNAMES else None
        case [given, surname] if not _NOT_SURNAME.fullmatch(surname):
            # "Berlin Marathon" opens with a city, and ends with an everyday word.
            looks_like_thing = kinds.is_city(given) or kinds.is_everyday_word(surname)
            return given if is_person or not looks_like_thing else None
    return None
