"""Which entity a name or a kin word stands for."""

from collections.abc import Collection, Iterator

from pu.facts.entities.kin import Kin, kin_of
from pu.facts.state import FactState
from pu.model.entities import Entity
from pu.model.names import OWNER_NAMES, name_key
from pu.store.index import keys

OWNER = "me"


def word_key(word: str) -> str:
    """The form in which names and relations are compared: "Mom" and 妈妈 both give "mother"."""
    kin = kin_of(word)
    return kin.words[0] if kin else name_key(word)


def subject_name(written: str, speaker: str) -> str:
    """The name for an entity that a speaker mentions. Another speaker's "mom" is not the owner's."""
    is_others_relative = speaker not in (OWNER, written) and kin_of(written)
    return f"{speaker}'s {word_key(written)}" if is_others_relative else written


def named_by_kin_word(state: FactState, kin: Kin) -> Entity | None:
    """The entity that has one of a relative's words as a name."""
    for entity in state.visible_entities(state.filed_under(*map(keys.named, kin.words))):
        if any(name_key(name) in kin.words for name in entity.names):
            return entity
    return None


def find(state: FactState, name: str) -> list[Entity]:
    """The visible entities that a name may stand for. A kin word is taken as the owner's."""
    kin = kin_of(name)
    if kin is None:
        return state.visible_entities(state.find_entities(name))
    if entity := named_by_kin_word(state, kin):
        return [entity]
    return state.visible_entities(state.find_relative(kin.words[0]))


class KnownPeople(Collection[str]):
    """The names of the archive's people, for the rules. An entity is fetched only when a text holds its name."""

    def __init__(self, state: FactState) -> None:
        self._state = state
        self._keys = set(state.view.name_keys()).difference(OWNER_NAMES)
        self._names_by_key: dict[str, list[str]] = {}

    def _spellings(self, key: str) -> list[str]:
        if key not in self._names_by_key:
            entities = [] if kin_of(key) else find(self._state, key)
            names = (name for entity in entities if entity.type == "person" for name in entity.names)
            self._names_by_key[key] = [name for name in names if name_key(name) == key]
        return self._names_by_key[key]

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and (key := name_key(name)) in self._keys and name in self._spellings(key)

    def __iter__(self) -> Iterator[str]:
        return (name for key in self._keys for name in self._spellings(key))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __bool__(self) -> bool:
        return bool(self._keys)
